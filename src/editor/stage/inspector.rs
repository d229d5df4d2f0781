//! The rows of the stage's inspector, and changing them.

use serde_json::json;

use super::StageEditor;
use crate::document::words::Keyword;
use crate::editor::{Editor, Entry, Outcome, Property, refuse};
use crate::geometry::{Vec2, vec2, wrap_degrees};
use crate::prop::Material;
use crate::rig::Facing;
use crate::scene::{Kind, Object};

#[derive(Clone, Copy)]
enum Row {
    X,
    Y,
    Rotation,
    ScaleX,
    ScaleY,
    Material(Material),
    Facing(Facing),
    Width(Vec2),
    Height(Vec2),
}

fn rows(object: &Object) -> Vec<Row> {
    let shared = [Row::X, Row::Y, Row::Rotation, Row::ScaleX, Row::ScaleY];
    match object.kind {
        Kind::Prop { material, .. } => [&shared[..], &[Row::Material(material)]].concat(),
        Kind::Area { size } => [&shared[..3], &[Row::Width(size), Row::Height(size)]].concat(),
        Kind::Stickman { facing, .. } => vec![Row::X, Row::Y, Row::ScaleY, Row::Facing(facing)],
        Kind::Terrain(_) | Kind::Placeholder { .. } => shared.into(),
    }
}

impl StageEditor {
    pub fn properties(&self) -> Vec<Property> {
        let Some(object) = self.selected_object() else { return Vec::new() };
        let property = |row| match row {
            Row::X => Property::new("X", object.position.x),
            Row::Y => Property::new("Y", object.position.y),
            Row::Rotation => Property::new("Rotation", object.rotation_deg),
            Row::ScaleX => Property::new("Scale X", object.scale.x),
            Row::ScaleY => Property::new("Scale Y", object.scale.y),
            Row::Material(material) => Property::new("Material", material),
            Row::Facing(facing) => Property::new("Facing", facing),
            Row::Width(size) => Property::new("Width", size.x),
            Row::Height(size) => Property::new("Height", size.y),
        };
        rows(object).into_iter().map(property).collect()
    }

    /// A step of 1 is a pixel, a degree, or a tenth of the scale.
    pub fn enter(&mut self, row: usize, entry: Entry<'_>) -> Outcome {
        let mut object = self.editable()?;
        let Some(&row) = rows(&object).get(row) else { return Ok(()) };
        let tenths = if let Entry::Stepped(by) = entry { Entry::Stepped(by.signum() / 10.0) } else { entry };
        let (key, value) = match row {
            Row::Material(now) => ("material_preset", json!(entry.choice(now, Material::ALL)?)),
            // The file's facing is the one before a negative scale mirrors it.
            Row::Facing(now) => (
                "facing",
                json!(entry.choice(now, Facing::ALL).map(|facing| if object.scale.x < 0.0 {
                    facing.mirrored()
                } else {
                    facing
                })?),
            ),
            Row::Width(size) => return self.resize(vec2(entry.number(size.x)?, size.y)),
            Row::Height(size) => return self.resize(vec2(size.x, entry.number(size.y)?)),
            Row::X | Row::Y | Row::Rotation | Row::ScaleX | Row::ScaleY => {
                match row {
                    Row::X => object.position.x = entry.number(object.position.x)?,
                    Row::Y => object.position.y = entry.number(object.position.y)?,
                    Row::Rotation => object.rotation_deg = wrap_degrees(entry.number(object.rotation_deg)?),
                    Row::ScaleX => object.scale.x = tenths.number(object.scale.x)?,
                    _ => object.scale.y = tenths.number(object.scale.y)?,
                }
                return self.transform(|old| *old = object);
            }
        };
        self.apply(
            &self.scene.changing(&object, |edit, entry| edit.set(entry, key, value, &[key, "action_queue"])),
        )
    }

    fn resize(&mut self, size: Vec2) -> Outcome {
        if size.x.min(size.y) < 1.0 {
            return refuse("an area is at least 1 px each way");
        }
        self.apply(
            &self
                .scene
                .changing(&self.editable()?, |edit, entry| edit.set_point(entry, "size", size, Vec2::ZERO)),
        )
    }
}
