//! The rows of the prop editor's inspector, and changing them.

use super::{Mode, PropEditor};
use crate::document::words::{Keyword, keywords};
use crate::editor::{Entry, Outcome, Property, cycled, refuse};
use crate::geometry::{Color, vec2};
use crate::prop::edit::Values;
use crate::prop::edit_art::ArtChange;
use crate::prop::{AllowedHands, Collision, Material, ORIGIN, Role, Shape, Z_RANGE};

#[derive(Clone, Copy)]
enum Row {
    Role,
    X,
    Y,
    Rotation,
    ZOffset,
    Hands,
    Fill,
    Outline,
    Width,
    Name,
    Material,
    Solid,
    Collider,
}

keywords! {
    enum YesNo {
        Yes = "yes",
        No = "no",
    }
}

impl PropEditor {
    fn rows(&self) -> &'static [Row] {
        match (self.mode, self.shape) {
            (Mode::Attach, _) => {
                &[Row::Role, Row::X, Row::Y, Row::Rotation, Row::ZOffset, Row::Hands, Row::Material]
            }
            (_, None) => &[Row::Name, Row::Material, Row::Collider],
            (Mode::Arrange, _) => &[
                Row::X,
                Row::Y,
                Row::Fill,
                Row::Outline,
                Row::Width,
                Row::Name,
                Row::Material,
                Row::Solid,
                Row::Collider,
            ],
            (Mode::Reshape, _) => &[Row::X, Row::Y],
        }
    }

    /// Of several, the frontmost stands for them all.
    fn inspected_shape(&self) -> Option<&Shape> {
        self.prop.shapes.get(self.selection().pop()?)
    }

    /// The selected shape's fill or outline colour, if it has one.
    fn color(&self, row: Row) -> Option<Color> {
        let shape = self.inspected_shape()?;
        if matches!(row, Row::Fill) { shape.fill } else { shape.outline.map(|outline| outline.color) }
    }

    fn solid(&self) -> YesNo {
        if self.inspected_shape().is_some_and(|shape| shape.is_solid) { YesNo::Yes } else { YesNo::No }
    }

    fn outline_width(&self) -> f64 {
        self.inspected_shape().and_then(|shape| shape.outline).map_or(0.0, |outline| outline.width)
    }

    pub fn properties(&self) -> Vec<Property> {
        let (anchor, at) = (self.selected_anchor(), self.position().unwrap_or_default());
        let locked = self.mode == Mode::Attach && anchor.id == ORIGIN;
        let color = |label, row| {
            Property::new(label, self.color(row).map_or("none".into(), |color| color.to_string()))
        };
        let property = |row: &Row| {
            let (property, matters) = match row {
                Row::Role => (Property::new("Role", anchor.role), !locked),
                Row::X => (Property::new("X", at.x), !locked),
                Row::Y => (Property::new("Y", at.y), !locked),
                Row::Rotation => {
                    (Property::new("Rotation", anchor.rotation_deg), anchor.role.has_direction())
                }
                Row::ZOffset => (Property::new("Z offset", anchor.z_index_offset), anchor.role == Role::Grip),
                Row::Hands => (Property::new("Hands", anchor.allowed_hands), anchor.role == Role::Grip),
                Row::Fill => (
                    color("Fill", *row),
                    self.inspected_shape().is_some_and(|shape| shape.geometry.is_closed()),
                ),
                Row::Outline => (color("Outline", *row), true),
                Row::Width => (Property::new("Width", self.outline_width()), true),
                Row::Name => (Property::new("Name", &self.prop.name), true),
                Row::Material => (Property::new("Material", self.prop.material), true),
                Row::Solid => (Property::new("Solid", self.solid()), true),
                Row::Collider => (Property::new("Collider", self.prop.collision), true),
            };
            Property { muted: !matters, ..property }
        };
        self.rows().iter().map(property).collect()
    }

    /// Stepping a colour goes through `swatches`.
    pub fn enter(&mut self, row: usize, entry: Entry<'_>, swatches: &[Color]) -> Outcome {
        let Some(&row) = self.rows().get(row) else { return Ok(()) };
        let (anchor, at, none) =
            (self.selected_anchor().clone(), self.position().unwrap_or_default(), Values::default());
        let color = || match entry {
            Entry::Typed(text) if text.trim().eq_ignore_ascii_case("none") => Ok(Color::hex(0)),
            Entry::Typed(text) => Color::parse(text)
                .map_or_else(|| refuse("type 3, 4, 6 or 8 hex digits, such as #8b5a2b, or none"), Ok),
            Entry::Stepped(by) => Ok(swatches[cycled(
                swatches.iter().position(|it| Some(*it) == self.color(row)),
                by.signum() as isize,
                swatches.len(),
            )]),
        };
        match row {
            Row::X => self.move_to(vec2(entry.number(at.x)?, at.y)),
            Row::Y => self.move_to(vec2(at.x, entry.number(at.y)?)),
            Row::Role if anchor.id == ORIGIN => self.set(none),
            Row::Role => self.set(Values { role: Some(entry.choice(anchor.role, &Role::ALL[1..])?), ..none }),
            Row::Rotation => {
                self.set(Values { rotation_deg: Some(entry.number(anchor.rotation_deg)?), ..none })
            }
            Row::ZOffset => {
                let whole = if let Entry::Stepped(by) = entry { Entry::Stepped(by.signum()) } else { entry };
                match whole.number(anchor.z_index_offset.into())? {
                    z if z.fract() == 0.0 && Z_RANGE.contains(&(z as i8)) => {
                        self.set(Values { z_index_offset: Some(z as i8), ..none })
                    }
                    _ => refuse("the z offset is a whole number from -5 to 5"),
                }
            }
            Row::Hands => self.set(Values {
                allowed_hands: Some(entry.choice(anchor.allowed_hands, AllowedHands::ALL)?),
                ..none
            }),
            Row::Fill => color().and_then(|color| self.change_each(|shape| ArtChange::Fill(shape, color))),
            Row::Outline => {
                color().and_then(|color| self.change_each(|shape| ArtChange::Outline(shape, color)))
            }
            Row::Solid => {
                let is_solid = entry.choice(self.solid(), YesNo::ALL)? == YesNo::Yes;
                self.change_each(|shape| ArtChange::Solid(shape, is_solid))
            }
            Row::Collider => {
                self.change_art(&ArtChange::Collision(entry.choice(self.prop.collision, Collision::ALL)?))
            }
            Row::Width => match entry.number(self.outline_width())? {
                ..0.0 => refuse("the width can't be negative"),
                width => self.change_each(|shape| ArtChange::Width(shape, width)),
            },
            Row::Name => match entry {
                Entry::Typed(name) => self.change_art(&ArtChange::Name(name.trim())),
                Entry::Stepped(_) => refuse("a name has to be typed"),
            },
            Row::Material => {
                self.change_art(&ArtChange::Material(entry.choice(self.prop.material, Material::ALL)?))
            }
        }
    }
}
