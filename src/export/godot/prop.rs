//! A prop as a Godot scene: a rigid body with its art, its collider and a marker for each anchor.

use serde_json::{Map, Value};

use super::tscn::{Property, ROOT, Tscn, Version, property};
use super::value::{self, positive};
use crate::base::geometry::{Vec2, mass_moments};
use crate::base::words::Keyword;
use crate::model::prop::{Anchor, Collider, Field, Geometry, Physics, Prop, Shape, USUAL_DRAG};

/// Godot's number for a centre of mass that is given. It is (0, 0) unless it is set.
const CUSTOM_CENTER: u8 = 1;
/// Godot's number for damping that takes the place of the project's.
const REPLACING_DAMP: u8 = 1;
/// Godot 3's `RigidBody2D.MODE_STATIC`.
const STATIC_MODE: u8 = 1;

/// `metadata` is that of the prop's file. A prop without a hull is only art, on a `Node2D`.
pub(crate) fn prop(prop: &Prop, metadata: &Value, version: Version) -> String {
    let collider = prop.collider();
    let mut scene =
        Tscn::new(version, &prop.name, "Prop", if collider.is_some() { "RigidBody2D" } else { "Node2D" });
    if let Some(collider) = &collider {
        for (key, value) in physics(&mut scene, collider, prop.physics(collider)) {
            scene.set_on_root(&key, value);
        }
        if prop.fixing.is_fixed {
            match version {
                Version::Three => scene.set_on_root("mode", STATIC_MODE),
                Version::Four => scene.set_on_root("freeze", true),
            }
        }
        // Godot 3 always balances there.
        if version == Version::Four {
            scene.set_on_root("center_of_mass_mode", CUSTOM_CENTER);
        }
    }
    for (key, value) in metadata_properties(version, metadata_of(prop, metadata)) {
        scene.set_on_root(&key, value);
    }
    for (index, shape) in prop.shapes.iter().enumerate() {
        add_shape(&mut scene, index, shape);
    }
    if let Some(collider) = &collider {
        for (index, part) in collider.parts().iter().enumerate() {
            let name = if collider.outline.is_some() { format!("Part{index}") } else { "Hull".into() };
            scene.node(ROOT, &name, "CollisionPolygon2D");
            scene.set_points("polygon", part);
        }
    }
    for anchor in &prop.anchors {
        add_marker(&mut scene, anchor);
    }
    scene.finish()
}

/// The script that attaches a prop to a node.
pub(crate) fn helper(version: Version) -> String {
    match version {
        Version::Three => include_str!("scripts/attach_3.gd"),
        Version::Four => include_str!("scripts/attach.gd"),
    }
    .replace("\r\n", "\n")
}

/// Godot's own estimate of the inertia can be out by a factor of 50.
pub(super) fn physics(scene: &mut Tscn, collider: &Collider, physics: Physics) -> Vec<Property> {
    let moment = collider.parts().iter().map(|part| mass_moments(part).1).sum();
    let surface = [
        property("friction", format!("{:?}", physics.friction)),
        property("bounce", format!("{:?}", physics.bounce)),
    ];
    let mut properties = vec![
        property("mass", positive(physics.mass)),
        property("physics_material_override", scene.resource("PhysicsMaterial", &surface)),
    ];
    if physics.gravity_scale != 1.0 {
        properties.push(property("gravity_scale", format!("{:?}", physics.gravity_scale)));
    }
    if physics.drag != USUAL_DRAG as f32 {
        properties.push(property("linear_damp", format!("{:?}", physics.drag)));
        if scene.version == Version::Four {
            properties.push(property("linear_damp_mode", REPLACING_DAMP));
        }
    }
    // Godot 3 stores none in a scene.
    if scene.version == Version::Four {
        properties.push(property("inertia", positive(physics.inertia(collider.area(), moment))));
    }
    properties
}

/// The file's metadata is there whole, and each key that Godot allows is there by itself too.
fn metadata_of(prop: &Prop, written: &Value) -> Map<String, Value> {
    let mut entries = Map::new();
    entries.insert("prop_name".into(), prop.name.as_str().into());
    entries.insert("material_preset".into(), prop.material.name().into());
    if prop.fixing.is_passable {
        entries.insert("passable".into(), true.into());
    }
    if !prop.emitters.is_empty() {
        entries.insert(
            "emitters".into(),
            prop.emitters.iter().map(|it| (&it.anchor_id, it.to_json())).collect(),
        );
    }
    let mut own = written.as_object().cloned().unwrap_or_default();
    // The record of an import is of no use to a game.
    own.shift_remove("import");
    if own.is_empty() {
        return entries;
    }
    entries.insert("metadata".into(), own.clone().into());
    let is_allowed = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_alphabetic())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !key.starts_with("stickstage_")
    };
    for (key, value) in own.into_iter().filter(|(key, value)| is_allowed(key) && !value.is_null()) {
        entries.entry(key).or_insert(value);
    }
    entries
}

fn metadata_properties(version: Version, entries: Map<String, Value>) -> Vec<Property> {
    match version {
        Version::Three => vec![property("__meta__", value::json(&entries.into()))],
        Version::Four => {
            entries.iter().map(|(key, entry)| (format!("metadata/{key}"), value::json(entry))).collect()
        }
    }
}

fn add_shape(scene: &mut Tscn, index: usize, shape: &Shape) {
    let mut points: Vec<Vec2> = shape.geometry.points().into_owned();
    if let Some(fill) = shape.fill {
        scene.node(ROOT, &format!("Fill{index}"), "Polygon2D");
        scene.set("color", value::color(fill));
        scene.set_filled(&points);
    }
    let Some(outline) = shape.outline else { return };
    let is_closed = !matches!(shape.geometry, Geometry::Line(_));
    if is_closed && scene.version == Version::Three {
        points.push(points[0]);
    }
    scene.node(ROOT, &format!("Outline{index}"), "Line2D");
    scene.set_points("points", &points);
    scene.set("default_color", value::color(outline.color));
    scene.set_stroke(outline.width, is_closed);
}

/// An anchor's ID is lowercase, so it is never the name of another child.
fn add_marker(scene: &mut Tscn, anchor: &Anchor) {
    scene.node(ROOT, &anchor.id, scene.choose("Position2D", "Marker2D"));
    scene.set("position", format!("Vector2({}, {})", anchor.position.x, anchor.position.y));
    scene.set("rotation", value::radians(anchor.rotation_deg));
    let fields = Field::ALL.iter().map(|field| (field.name().into(), field.get(anchor))).collect();
    for (key, value) in metadata_properties(scene.version, fields) {
        scene.set(&key, value);
    }
}
