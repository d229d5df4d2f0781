//! A prop as a Godot scene: a rigid body with its art, its collider and a marker for each anchor.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::Value;

use crate::base::escape::{self, is_unsafe};
use crate::base::geometry::{Color, Mesh, Region, Vec2, snap, tidy};
use crate::base::words::{Keyword, keywords};
use crate::model::prop::{Anchor, Field, Geometry, Prop, Shape};

keywords! {
    pub(crate) enum Version {
        Three = "3",
        Four = "4",
    }
}

/// Godot's number for round joints and for round caps.
const ROUND: u8 = 2;
pub(crate) const HELPER_NAME: &str = "stickstage_attach.gd";

struct Scene {
    version: Version,
    text: String,
}

/// `None` for a prop without a hull, which can't be a body.
pub(crate) fn export(prop: &Prop, version: Version) -> Option<String> {
    let collider = prop.collider()?;
    let physics = prop.material.physics();
    let mut scene = Scene { version, text: String::new() };
    let format = scene.choose(2, 3);
    let id = scene.choose("1", "\"1\"");
    let reference = scene.choose("SubResource( 1 )", "SubResource(\"1\")");
    scene.line(format!("[gd_scene load_steps=2 format={format}]\n\n; Exported by stickstage\n"));
    scene.line(format!("[sub_resource type=\"PhysicsMaterial\" id={id}]"));
    scene.line(format!("friction = {:?}\nbounce = {:?}", physics.friction, physics.bounce));
    scene.line(format!("\n[node name=\"{}\" type=\"RigidBody2D\"]", node_name(&prop.name)));
    scene.line(format!("mass = {:?}", tidy(snap(physics.mass_of(collider.area()), 0.001)).max(0.01)));
    scene.line(format!("physics_material_override = {reference}"));
    if version == Version::Four {
        // A custom centre of mass, which is (0, 0) unless set. Godot 3 always balances there.
        scene.line("center_of_mass_mode = 1");
    }
    scene.metadata(&[
        ("prop_name", prop.name.as_str().into()),
        ("material_preset", prop.material.name().into()),
    ]);
    for (index, shape) in prop.shapes.iter().enumerate() {
        scene.layer(index, shape);
    }
    for (index, part) in collider.parts().iter().enumerate() {
        let name = if collider.outline.is_some() { format!("Part{index}") } else { "Hull".into() };
        scene.node(&name, "CollisionPolygon2D");
        scene.points("polygon", part);
    }
    for anchor in &prop.anchors {
        scene.marker(anchor);
    }
    Some(scene.text)
}

/// The script that attaches a prop to a node.
pub(crate) fn helper(version: Version) -> String {
    let (hold, release) = match version {
        Version::Three => ("prop.mode = RigidBody2D.MODE_KINEMATIC", "prop.mode = RigidBody2D.MODE_RIGID"),
        Version::Four => ("prop.freeze = true", "prop.freeze = false"),
    };
    include_str!("attach.gd").replace("HOLD_BODY", hold).replace("RELEASE_BODY", release)
}

/// The triangles that fill an outline. The mesh's points start with the outline's own, so that Godot's editor
/// shows the outline. The points where it crosses itself follow.
fn mesh_of(outline: &[Vec2]) -> Option<Mesh> {
    let found = Region::covered_by(&[outline.to_vec()])?.mesh();
    let key = |point: Vec2| [point.x, point.y].map(|pixels| (pixels * 1000.0).round() as i64);
    let mut points = outline.to_vec();
    let mut places: HashMap<_, _> = outline.iter().map(|point| key(*point)).zip(0..).collect();
    let mut place = |corner: u32| {
        let point = found.points[corner as usize];
        *places.entry(key(point)).or_insert_with(|| {
            points.push(point);
            points.len() as u32 - 1
        })
    };
    let triangles: Vec<_> = found.triangles.iter().map(|corners| corners.map(&mut place)).collect();
    (!triangles.is_empty()).then_some(Mesh { points, triangles })
}

/// Without what Godot forbids in a node's name, or what would need escaping.
fn node_name(name: &str) -> String {
    let kept = name.replace(|c: char| is_unsafe(c) || ".:@/\"%\\".contains(c), "");
    if kept.trim().is_empty() { "Prop".into() } else { kept.trim().into() }
}

impl Scene {
    /// The one for this version of Godot.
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
            for (key, value) in entries {
                self.line(format!("metadata/{key} = {value}"));
            }
        } else {
            let entries: Vec<_> = entries.map(|(key, value)| format!("\"{key}\": {value}")).collect();
            self.line(format!("__meta__ = {{\n{}\n}}", entries.join(",\n")));
        }
    }

    /// Godot's own triangulator gives up on an outline that touches or crosses itself, and draws nothing.
    fn filled(&mut self, outline: &[Vec2]) {
        let Some(Mesh { points, triangles }) = mesh_of(outline) else {
            return self.points("polygon", outline);
        };
        self.points("polygon", &points);
        let array = self.choose("PoolIntArray", "PackedInt32Array");
        let triangles: Vec<_> = triangles.iter().map(|[a, b, c]| format!("{array}({a}, {b}, {c})")).collect();
        self.line(format!("polygons = [{}]", triangles.join(", ")));
        if points.len() > outline.len() {
            self.line(format!("internal_vertex_count = {}", points.len() - outline.len()));
        }
    }

    fn layer(&mut self, index: usize, shape: &Shape) {
        let mut points = shape.geometry.points().into_owned();
        if let Some(fill) = shape.fill {
            self.node(&format!("Fill{index}"), "Polygon2D");
            self.color("color", fill);
            self.filled(&points);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::{vec2, winding};

    #[test]
    fn triangles_cover_a_fill_once_even_if_its_outline_crosses_itself() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut anywhere = || vec2(rng.f64(), rng.f64()) * 100.0;
        let mut inside = 0;
        let mut wrong = 0;
        for corners in (3..13).cycle().take(60) {
            let outline: Vec<_> = (0..corners).map(|_| anywhere().snapped(1.0)).collect();
            let mesh = mesh_of(&outline).unwrap();
            assert_eq!(mesh.points[..corners], outline);
            for point in (0..100).map(|_| anywhere()) {
                let covers = |triangle: &&[u32; 3]| {
                    winding(point, &triangle.map(|corner| mesh.points[corner as usize])) != 0
                };
                let expected = usize::from(winding(point, &outline) != 0);
                inside += expected;
                wrong += usize::from(mesh.triangles.iter().filter(covers).count() != expected);
            }
        }
        assert!(inside > 1000 && wrong == 0, "{wrong} points are wrong, with {inside} inside");
    }
}
