//! The rows of the stage's inspector, and changing them.

use serde_json::{Value, json};

use super::StageEditor;
use super::character::Trait;
use crate::base::geometry::{Color, Vec2, vec2, wrap_degrees};
use crate::base::words::{Keyword, advice};
use crate::editor::property::{NONE, YesNo, quality_row};
use crate::editor::{Editor, Outcome, Property, PropertyEdit, Refused, cycled, refuse};
use crate::model::prop::{Material, Quality, Role};
use crate::model::rig::Facing;
use crate::model::scene::{EntityId, Entrance, MAX_SPEED, Object, ObjectKind, Stance};

/// How much one step changes a scale.
pub(crate) const SCALE_STEP: f64 = 0.1;

/// One choice of the Holding or Mount row.
struct Attachment {
    name: String,
    /// What is written in the file. There is none for the choice of nothing.
    value: Option<Value>,
}

#[derive(Clone, Copy)]
enum Row {
    X,
    Y,
    Rotation,
    ScaleX,
    ScaleY,
    Material(Material),
    Facing(Facing),
    Stance(Stance),
    Width(Vec2),
    Height(Vec2),
    Holding,
    Mount,
    Fixed,
    Passable,
    On,
    Color,
    Hidden,
    Quality(Quality),
    VelocityX,
    VelocityY,
    Spin,
    Trait(Trait),
}

fn rows(object: &Object) -> Vec<Row> {
    let shared = [Row::X, Row::Y, Row::Rotation, Row::ScaleX, Row::ScaleY];
    match object.kind {
        ObjectKind::Prop { material, .. } => {
            let placing = [Row::Material(material), Row::Mount, Row::Fixed, Row::Passable, Row::On];
            let qualities = [Quality::Mass, Quality::Friction, Quality::Bounce].map(Row::Quality);
            [&shared[..], &placing, &qualities, &[Row::Hidden, Row::VelocityX, Row::VelocityY, Row::Spin]]
                .concat()
        }
        ObjectKind::Area { size } => vec![Row::X, Row::Y, Row::Rotation, Row::Width(size), Row::Height(size)],
        ObjectKind::Stickman { facing, stance, .. } => {
            let placed = [
                Row::X,
                Row::Y,
                Row::ScaleY,
                Row::Facing(facing),
                Row::Holding,
                Row::Stance(stance),
                Row::On,
            ];
            [&placed[..], &Trait::ALL.map(Row::Trait)].concat()
        }
        ObjectKind::Terrain(_) => [&shared[..], &[Row::Color]].concat(),
        ObjectKind::Placeholder { .. } => shared.into(),
    }
}

/// The place in a list of the name that is typed, or of the one beside `now`.
fn choose(names: &[&str], now: &str, input: PropertyEdit<'_>) -> Outcome<usize> {
    let find = |name: &str| names.iter().position(|choice| *choice == name);
    match input {
        PropertyEdit::Stepped(by) => Ok(cycled(find(now), by.signum() as isize, names.len())),
        PropertyEdit::Typed(name) => {
            find(name.trim()).ok_or_else(|| Refused(advice(name, names.iter().copied())))
        }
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
            Row::Stance(stance) => Property::new("Stance", stance),
            Row::Width(size) => Property::new("Width", size.x),
            Row::Height(size) => Property::new("Height", size.y),
            Row::Holding => Property::new("Holding", self.attached()),
            Row::Mount => Property::new("Mount", self.attached()),
            Row::Color => {
                Property::new("Colour", self.terrain_color().map_or(NONE.into(), |color| color.to_string()))
            }
            Row::Trait(row) => self.trait_of(object, row),
            Row::Fixed => Property::new("Fixed", YesNo::of(object.fixing().is_fixed)),
            Row::Passable => Property::new("Passable", YesNo::of(object.fixing().is_passable)),
            Row::Hidden => Property::new("Hidden", YesNo::of(object.is_hidden())),
            Row::Quality(quality) => quality_row(quality, object.physics()),
            Row::VelocityX => Property::new("Speed X", object.entrance().velocity.x),
            Row::VelocityY => Property::new("Speed Y", object.entrance().velocity.y),
            Row::Spin => Property::new("Spin", object.entrance().spin),
            Row::On => Property::new("On", self.scene.host_of(object).as_deref().unwrap_or(NONE)),
        };
        rows(object).into_iter().map(property).collect()
    }

    /// A step of 1 is a pixel, a degree, or a tenth of the scale.
    pub fn set_property(&mut self, row: usize, input: PropertyEdit<'_>) -> Outcome {
        let mut object = self.editable()?;
        let Some(&row) = rows(&object).get(row) else { return Ok(()) };
        let Entrance { velocity, spin, is_hidden, .. } = object.entrance();
        match row {
            Row::X => object.position.x = input.number(object.position.x)?,
            Row::Y => object.position.y = input.number(object.position.y)?,
            Row::Rotation => object.rotation_deg = wrap_degrees(input.number(object.rotation_deg)?),
            Row::ScaleX => object.scale.x = input.with_step(SCALE_STEP).number(object.scale.x)?,
            Row::ScaleY => object.scale.y = input.with_step(SCALE_STEP).number(object.scale.y)?,
            Row::Material(now) => {
                let material = input.choice(now, Material::ALL)?;
                return self.set_member(&object, "material_preset", json!(material));
            }
            Row::Facing(now) => {
                let shown = input.choice(now, Facing::ALL)?;
                // The file's facing is the one before a negative scale mirrors it.
                let written = if object.scale.x < 0.0 { shown.mirrored() } else { shown };
                return self.set_member(&object, "facing", json!(written));
            }
            Row::Stance(now) => {
                return self.set_member(&object, "stance", json!(input.choice(now, Stance::ALL)?));
            }
            Row::Holding => return self.attach(&object, "holding", Role::Grip, input),
            Row::Mount => return self.attach(&object, "mounted_on", Role::Mount, input),
            Row::Fixed => return self.set_flag(&object, "fixed", object.fixing().is_fixed, input),
            Row::Passable => return self.set_flag(&object, "passable", object.fixing().is_passable, input),
            Row::Hidden => return self.set_flag(&object, "hidden", is_hidden, input),
            Row::Quality(quality) => {
                return match input.quality(quality, object.physics())? {
                    Some(value) => self.set_member(&object, quality.name(), json!(value)),
                    None => self.remove_member(&object, quality.name()),
                };
            }
            Row::VelocityX => return self.set_velocity(&object, vec2(input.number(velocity.x)?, velocity.y)),
            Row::VelocityY => return self.set_velocity(&object, vec2(velocity.x, input.number(velocity.y)?)),
            Row::Spin => {
                return self.set_member(&object, "spin", json!(input.within(spin, -MAX_SPEED..=MAX_SPEED)?));
            }
            Row::On => return self.put_on(&object, input),
            Row::Color => return self.set_color(&object, input),
            Row::Trait(row) => return self.set_trait(&object, row, input),
            Row::Width(size) => return self.resize(vec2(input.number(size.x)?, size.y)),
            Row::Height(size) => return self.resize(vec2(size.x, input.number(size.y)?)),
        }
        self.transform(|old| *old = object)
    }

    pub(super) fn set_member(&mut self, object: &Object, key: &str, value: Value) -> Outcome {
        let patch =
            self.scene.changing(object, |edit, entry| edit.set(entry, key, value, &[key, "action_queue"]));
        self.apply(&patch)
    }

    fn set_velocity(&mut self, object: &Object, velocity: Vec2) -> Outcome {
        if velocity.length() > MAX_SPEED {
            return refuse(format!("a prop starts at {MAX_SPEED} px a second at most"));
        }
        self.set_member(object, "velocity", velocity.to_json())
    }

    fn terrain_color(&self) -> Option<Color> {
        self.scene.contents().scenery.terrain_colors.get(&self.selected?).copied()
    }

    pub(super) fn set_color(&mut self, object: &Object, input: PropertyEdit<'_>) -> Outcome {
        match input {
            PropertyEdit::Typed(text) if ["", NONE].contains(&text.trim()) => {
                self.remove_member(object, "color")
            }
            PropertyEdit::Typed(text) if Color::parse(text.trim()).is_some() => {
                self.set_member(object, "color", json!(text.trim()))
            }
            _ => refuse("type a colour such as #8A6A4A, or none for the usual one"),
        }
    }

    fn set_flag(&mut self, object: &Object, key: &str, now: bool, input: PropertyEdit<'_>) -> Outcome {
        let answer = input.choice(YesNo::of(now), YesNo::ALL)?;
        self.set_member(object, key, json!(answer == YesNo::Yes))
    }

    pub(super) fn remove_member(&mut self, object: &Object, key: &str) -> Outcome {
        let patch = self.scene.changing(object, |edit, entry| edit.remove_key(entry, key));
        self.apply(&patch)
    }

    /// The choice of holding a prop, or of being mounted on one of its anchors.
    fn attachment(&self, prop: EntityId, anchor: Option<usize>) -> Attachment {
        let object = &self.scene.objects()[prop];
        match object.prop().zip(anchor).map(|(prop, anchor)| &prop.anchors[anchor].id) {
            Some(anchor) => Attachment {
                name: format!("{}.{anchor}", object.id),
                value: Some(json!({"prop_id": *object.id, "anchor": anchor})),
            },
            None => Attachment { name: object.id.to_string(), value: Some(json!({"prop_id": *object.id})) },
        }
    }

    /// The name of what the selected object holds or is mounted on.
    fn attached(&self) -> String {
        let contents = self.scene.contents();
        if let Some((_, equip)) = contents.holdings.iter().find(|(holder, _)| Some(*holder) == self.selected)
        {
            return self.attachment(equip.prop.index, None).name;
        }
        match contents.mounts.iter().find(|mount| Some(mount.prop) == self.selected) {
            Some(mount) => self.attachment(mount.host, Some(mount.anchor.into())).name,
            None => NONE.into(),
        }
    }

    /// Nothing, and then each other prop with a grip, or each mount anchor of the other props.
    fn attachments(&self, role: Role) -> Vec<Attachment> {
        let mut choices = vec![Attachment { name: NONE.into(), value: None }];
        let others = self.scene.objects().with_ids().filter(|(index, _)| Some(*index) != self.selected);
        for (index, prop) in others.filter_map(|(index, object)| Some((index, object.prop()?))) {
            let mut places = (0..prop.anchors.len()).filter(|place| prop.anchors[*place].role == role);
            match role {
                Role::Grip => choices.extend(places.next().map(|_| self.attachment(index, None))),
                _ => choices.extend(places.map(|place| self.attachment(index, Some(place)))),
            }
        }
        choices
    }

    /// Changes the member `key`, which names an anchor of another prop that has `role`.
    fn attach(&mut self, object: &Object, key: &str, role: Role, input: PropertyEdit<'_>) -> Outcome {
        let choices = self.attachments(role);
        if choices.len() == 1 {
            return refuse(format!("no other prop in the scene has a {role} anchor"));
        }
        let names = Vec::from_iter(choices.iter().map(|choice| choice.name.as_str()));
        let chosen = choose(&names, &self.attached(), input)?;
        match choices[chosen].value.clone() {
            Some(value) => self.set_member(object, key, value),
            None => self.remove_member(object, key),
        }
    }

    /// Changes what an object starts on top of.
    fn put_on(&mut self, object: &Object, input: PropertyEdit<'_>) -> Outcome {
        let hosts = self.scene.objects().iter().filter(|host| host.prop().is_some() && host.id != object.id);
        let names = Vec::from_iter([NONE].into_iter().chain(hosts.map(|host| &*host.id)));
        let chosen = choose(&names, self.scene.host_of(object).as_deref().unwrap_or(NONE), input)?;
        self.apply(&self.scene.stacking(object, (chosen > 0).then(|| names[chosen])))
    }

    fn resize(&mut self, size: Vec2) -> Outcome {
        if size.x.min(size.y) < 1.0 {
            return refuse("an area is at least 1 px each way");
        }
        let area = self.editable()?;
        self.apply(&self.scene.changing(&area, |edit, entry| edit.set_point(entry, "size", size, Vec2::ZERO)))
    }
}
