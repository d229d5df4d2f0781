//! The rows of the prop editor's inspector, and changing them.

use serde_json::{Value, json};

use super::{Mode, PropEditor};
use crate::base::geometry::{Color, vec2};
use crate::base::words::Keyword;
use crate::editor::property::{NONE, YesNo, quality_row};
use crate::editor::stepping::next_choice;
use crate::editor::{Outcome, Property, PropertyEdit, Refused, refuse};
use crate::model::builtin::Builtin;
use crate::model::prop::edit::Values;
use crate::model::prop::edit_art::ArtChange;
use crate::model::prop::{
    AllowedHands, Collision, Emitter, EmitterKind, Material, ORIGIN, Physics, Quality, Role, Setting, Shape,
    Z_RANGE,
};

/// Fully transparent, which is how "no colour" is written.
const NO_COLOR: Color = Color::hex(0);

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
    Quality(Quality),
    Emits,
    Projectile,
    Tint,
    Setting(Setting),
}

/// Its label, and how much one step changes it.
fn label_and_step(setting: Setting) -> (&'static str, f64) {
    match setting {
        Setting::Speed => ("Speed", 50.0),
        Setting::Rate => ("Rate", 1.0),
        Setting::Spread => ("Spread", 1.0),
        Setting::Lifetime => ("Lifetime", 0.1),
        Setting::Range => ("Range", 50.0),
        Setting::Scale => ("Scale", 0.05),
        Setting::GravityScale => ("Gravity", 0.05),
    }
}

impl PropEditor {
    fn rows(&self) -> Vec<Row> {
        let rows: &[Row] = match (self.mode, self.shape) {
            (Mode::Attach, _) if self.selected_anchor().role == Role::Emitter => return self.emitter_rows(),
            (Mode::Attach, _) => {
                &[Row::Role, Row::X, Row::Y, Row::Rotation, Row::ZOffset, Row::Hands, Row::Material]
            }
            (_, None) => &[
                Row::Name,
                Row::Material,
                Row::Collider,
                Row::Quality(Quality::Mass),
                Row::Quality(Quality::Friction),
                Row::Quality(Quality::Bounce),
            ],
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
        };
        rows.into()
    }

    fn emitter_rows(&self) -> Vec<Row> {
        let kind = self.emitter().kind;
        let look = if kind == EmitterKind::Projectile { Row::Projectile } else { Row::Tint };
        let settings = kind.settings().iter().map(|(setting, _)| Row::Setting(*setting));
        [Row::Role, Row::X, Row::Y, Row::Rotation, Row::Emits, look].into_iter().chain(settings).collect()
    }

    /// That of the selected anchor.
    fn emitter(&self) -> Emitter {
        self.prop.emitter(&self.selected_anchor().id).cloned().unwrap_or_default()
    }

    fn set_emitter(&mut self, key: &str, value: Value) -> Outcome {
        let anchor_id = self.selected_anchor().id.clone();
        self.change_art(&ArtChange::Emitter { anchor_id: &anchor_id, key, value })
    }

    fn physics(&self) -> Option<Physics> {
        Some(self.prop.physics(&self.prop.collider()?))
    }

    /// The frontmost of the selected shapes.
    fn inspected_shape(&self) -> Option<&Shape> {
        self.prop.shapes.get(self.selection().pop()?)
    }

    /// The selected shape's fill or outline colour, if it has one.
    fn color(&self, row: Row) -> Option<Color> {
        if matches!(row, Row::Tint) {
            return self.emitter().color;
        }
        let shape = self.inspected_shape()?;
        if matches!(row, Row::Fill) { shape.fill } else { shape.outline.map(|outline| outline.color) }
    }

    fn solid(&self) -> YesNo {
        YesNo::of(self.inspected_shape().is_some_and(|shape| shape.is_solid))
    }

    fn outline_width(&self) -> f64 {
        self.inspected_shape().and_then(|shape| shape.outline).map_or(0.0, |outline| outline.width)
    }

    pub fn properties(&self) -> Vec<Property> {
        let anchor = self.selected_anchor();
        let at = self.position().unwrap_or_default();
        let is_locked = self.mode == Mode::Attach && anchor.id == ORIGIN;
        let is_grip = anchor.role == Role::Grip;
        let is_closed = self.inspected_shape().is_some_and(|shape| shape.geometry.is_closed());
        let color = |row| self.color(row).map_or(NONE.into(), |color| color.to_string());
        let property = |row: &Row| match row {
            Row::Role => Property::new("Role", anchor.role).muted_if(is_locked),
            Row::X => Property::new("X", at.x).muted_if(is_locked),
            Row::Y => Property::new("Y", at.y).muted_if(is_locked),
            Row::Rotation => {
                Property::new("Rotation", anchor.rotation_deg).muted_if(!anchor.role.has_direction())
            }
            Row::ZOffset => Property::new("Z offset", anchor.z_index_offset).muted_if(!is_grip),
            Row::Hands => Property::new("Hands", anchor.allowed_hands).muted_if(!is_grip),
            Row::Fill => Property::new("Fill", color(Row::Fill)).muted_if(!is_closed),
            Row::Outline => Property::new("Outline", color(Row::Outline)),
            Row::Width => Property::new("Width", self.outline_width()),
            Row::Name => Property::new("Name", &self.prop.name),
            Row::Material => Property::new("Material", self.prop.material),
            Row::Solid => Property::new("Solid", self.solid()),
            Row::Collider => Property::new("Collider", self.prop.collision),
            Row::Quality(quality) => quality_row(*quality, self.physics()),
            Row::Emits => Property::new("Emits", self.emitter().kind),
            Row::Projectile => Property::new("Fires", self.emitter().projectile().unwrap_or_default()),
            Row::Tint => {
                Property::new("Colour", self.emitter().color.map_or("usual".into(), |it| it.to_string()))
            }
            Row::Setting(setting) => {
                let (label, _) = label_and_step(*setting);
                Property::new(label, self.emitter().get(*setting))
            }
        };
        self.rows().iter().map(property).collect()
    }

    fn edited_color(&self, row: Row, input: PropertyEdit<'_>, swatches: &[Color]) -> Outcome<Color> {
        match input {
            PropertyEdit::Typed(text) if text.trim().eq_ignore_ascii_case(NONE) => Ok(NO_COLOR),
            PropertyEdit::Typed(text) => Color::parse_or_name(text).ok_or_else(|| {
                Refused("type 3, 4, 6 or 8 hex digits, such as #8b5a2b, a name, or none".into())
            }),
            PropertyEdit::Stepped(by) => Ok(next_choice(swatches, self.color(row), by)),
        }
    }

    /// Stepping a colour goes through `swatches`.
    pub fn set_property(&mut self, row: usize, input: PropertyEdit<'_>, swatches: &[Color]) -> Outcome {
        let Some(&row) = self.rows().get(row) else { return Ok(()) };
        let anchor = self.selected_anchor().clone();
        let at = self.position().unwrap_or_default();
        let unchanged = Values::default();
        match row {
            Row::X => self.move_to(vec2(input.number(at.x)?, at.y)),
            Row::Y => self.move_to(vec2(at.x, input.number(at.y)?)),
            // Any change to the origin is refused, with the reason.
            Row::Role if anchor.id == ORIGIN => self.set(unchanged),
            Row::Role => {
                let all_but_pivot = &Role::ALL[1..];
                self.set(Values { role: Some(input.choice(anchor.role, all_but_pivot)?), ..unchanged })
            }
            Row::Rotation => {
                self.set(Values { rotation_deg: Some(input.number(anchor.rotation_deg)?), ..unchanged })
            }
            Row::ZOffset => {
                let z = input.with_step(1.0).number(anchor.z_index_offset.into())?;
                if z.fract() != 0.0 || !Z_RANGE.contains(&(z as i8)) {
                    return refuse("the z offset is a whole number from -5 to 5");
                }
                self.set(Values { z_index_offset: Some(z as i8), ..unchanged })
            }
            Row::Hands => {
                let hands = input.choice(anchor.allowed_hands, AllowedHands::ALL)?;
                self.set(Values { allowed_hands: Some(hands), ..unchanged })
            }
            Row::Fill => {
                let color = self.edited_color(row, input, swatches)?;
                self.change_each(|shape| ArtChange::Fill(shape, color))
            }
            Row::Outline => {
                let color = self.edited_color(row, input, swatches)?;
                self.change_each(|shape| ArtChange::Outline(shape, color))
            }
            Row::Solid => {
                let is_solid = input.choice(self.solid(), YesNo::ALL)? == YesNo::Yes;
                self.change_each(|shape| ArtChange::Solid(shape, is_solid))
            }
            Row::Collider => {
                self.change_art(&ArtChange::Collision(input.choice(self.prop.collision, Collision::ALL)?))
            }
            Row::Width => match input.number(self.outline_width())? {
                ..0.0 => refuse("the width can't be negative"),
                width => self.change_each(|shape| ArtChange::Width(shape, width)),
            },
            Row::Quality(quality) => {
                self.change_art(&ArtChange::Quality(quality, input.quality(quality, self.physics())?))
            }
            Row::Emits => {
                self.set_emitter("kind", json!(input.choice(self.emitter().kind, EmitterKind::ALL)?))
            }
            Row::Projectile => match input {
                PropertyEdit::Typed(asset) => self.set_emitter("asset_id", json!(asset.trim())),
                PropertyEdit::Stepped(by) => {
                    let now = self.emitter().projectile().and_then(Builtin::parse);
                    self.set_emitter("asset_id", json!(next_choice(Builtin::ALL, now, by)))
                }
            },
            Row::Tint => {
                self.set_emitter("color", json!(self.edited_color(row, input, swatches)?.to_string()))
            }
            Row::Setting(setting) => {
                let (_, step) = label_and_step(setting);
                let value = input.with_step(step).within(self.emitter().get(setting), setting.range())?;
                self.set_emitter(setting.name(), json!(value))
            }
            Row::Name => match input {
                PropertyEdit::Typed(name) => self.change_art(&ArtChange::Name(name.trim())),
                PropertyEdit::Stepped(_) => refuse("a name has to be typed"),
            },
            Row::Material => {
                self.change_art(&ArtChange::Material(input.choice(self.prop.material, Material::ALL)?))
            }
        }
    }
}
