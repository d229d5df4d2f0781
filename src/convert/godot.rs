//! A prop as a Godot scene: a rigid body with its art, its hull and a marker for each anchor.

use std::fmt::Write;

use serde_json::Value;

use crate::document::escape::{self, is_unsafe};
use crate::document::words::{Keyword, keywords};
use crate::geometry::{Color, Vec2, mass_moments, snap, tidy};
use crate::prop::{Anchor, Field, Geometry, Prop, Shape};

keywords! {
    pub(crate) enum Version {
        Three = "3",
        Four = "4",
    }
}

/// Godot's number for round joints and for round caps.
const ROUND: u8 = 2;

struct Scene {
    version: Version,
    text: String,
}

/// `None` for a prop without a hull, which can't be a body.
pub(crate) fn export(prop: &Prop, version: Version) -> Option<String> {
    let (hull, physics) = (prop.hull()?, prop.material.physics());
    let mut scene = Scene { version, text: String::new() };
    let (format, id, reference) =
        scene.choose((2, "1", "SubResource( 1 )"), (3, "\"1\"", "SubResource(\"1\")"));
    scene.line(format!("[gd_scene load_steps=2 format={format}]\n\n; Exported by stickstage\n"));
    scene.line(format!("[sub_resource type=\"PhysicsMaterial\" id={id}]"));
    scene.line(format!("friction = {:?}\nbounce = {:?}", physics.friction, physics.bounce));
    scene.line(format!("\n[node name=\"{}\" type=\"RigidBody2D\"]", node_name(&prop.name)));
    scene.line(format!("mass = {:?}", tidy(snap(physics.mass_of(mass_moments(&hull).0), 0.001)).max(0.01)));
    scene.line(format!("physics_material_override = {reference}"));
    if version == Version::Four {
        // A custom centre of mass, which is (0, 0) unless set. Godot 3 always balances there.
        scene.line("center_of_mass_mode = 1");
    }
    scene.metadata(&[
        ("prop_name", prop.name.as_str().into()),
        ("material_preset", prop.material.name().into()),
    ]);
    prop.shapes.iter().enumerate().for_each(|(index, shape)| scene.layer(index, shape));
    scene.node("Hull", "CollisionPolygon2D");
    scene.points("polygon", &hull);
    prop.anchors.iter().for_each(|anchor| scene.marker(anchor));
    Some(scene.text)
}

/// Without what Godot forbids in a node's name, or what would need escaping.
fn node_name(name: &str) -> String {
    let kept = name.replace(|c: char| is_unsafe(c) || ".:@/\"%\\".contains(c), "");
    if kept.trim().is_empty() { "Prop".into() } else { kept.trim().into() }
}

impl Scene {
    fn choose<T>(&self, three: T, four: T) -> T {
        if self.version == Version::Three { three } else { four }
    }

    fn line(&mut self, line: impl std::fmt::Display) {
        let _ = writeln!(self.text, "{line}");
    }

    fn node(&mut self, name: &str, kind: &str) {
        self.line(format!("\n[node name=\"{name}\" type=\"{kind}\" parent=\".\"]"));
    }

    fn points(&mut self, key: &str, points: &[Vec2]) {
        let numbers: Vec<_> = points.iter().map(|Vec2 { x, y }| format!("{x}, {y}")).collect();
        self.line(format!(
            "{key} = {}({})",
            self.choose("PoolVector2Array", "PackedVector2Array"),
            numbers.join(", ")
        ));
    }

    fn color(&mut self, key: &str, color: Color) {
        let [r, g, b, a] =
            [color.r, color.g, color.b, color.a].map(|channel| tidy(snap(f64::from(channel) / 255.0, 1e-6)));
        self.line(format!("{key} = Color({r}, {g}, {b}, {a})"));
    }

    /// JSON's strings and numbers are Godot's too.
    fn metadata(&mut self, entries: &[(&str, Value)]) {
        let entries = entries.iter().map(|(key, value)| (key, escape::json(&value.to_string()).into_owned()));
        if self.version == Version::Four {
            return entries.for_each(|(key, value)| self.line(format!("metadata/{key} = {value}")));
        }
        let entries: Vec<_> = entries.map(|(key, value)| format!("\"{key}\": {value}")).collect();
        self.line(format!("__meta__ = {{\n{}\n}}", entries.join(",\n")));
    }

    fn layer(&mut self, index: usize, shape: &Shape) {
        let mut points = shape.geometry.points().into_owned();
        if let Some(fill) = shape.fill {
            self.node(&format!("Fill{index}"), "Polygon2D");
            self.color("color", fill);
            self.points("polygon", &points);
        }
        let Some(outline) = shape.outline else { return };
        self.node(&format!("Outline{index}"), "Line2D");
        match (&shape.geometry, self.version) {
            (Geometry::Line(_), _) => {}
            (_, Version::Three) => points.push(points[0]),
            (_, Version::Four) => self.line("closed = true"),
        }
        self.points("points", &points);
        self.line(format!("width = {:?}", outline.width));
        self.color("default_color", outline.color);
        self.line(format!("joint_mode = {ROUND}\nbegin_cap_mode = {ROUND}\nend_cap_mode = {ROUND}"));
    }

    /// An anchor's ID is lowercase, so it is never the name of another child.
    fn marker(&mut self, anchor: &Anchor) {
        self.node(&anchor.id, self.choose("Position2D", "Marker2D"));
        self.line(format!("position = Vector2({}, {})", anchor.position.x, anchor.position.y));
        self.line(format!("rotation = {}", tidy(anchor.rotation_deg.to_radians())));
        self.metadata(&Field::ALL.iter().map(|field| (field.name(), field.get(anchor))).collect::<Vec<_>>());
    }
}
