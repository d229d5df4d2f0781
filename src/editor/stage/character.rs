//! The inspector's rows for how a figure looks and sounds.

use serde_json::{Value, json};

use super::StageEditor;
use crate::base::geometry::Color;
use crate::base::words::{Keyword, advice};
use crate::editor::property::NONE;
use crate::editor::stepping::next_choice;
use crate::editor::{Outcome, Property, PropertyEdit, Refused, refuse};
use crate::json::Node;
use crate::model::builtin::Builtin;
use crate::model::rig::{BoneName, Figure, Mood};
use crate::model::scene::{Object, ObjectKind};
use crate::model::sound::VoiceKind;

const KIT: &str = "kit://";

#[derive(Clone, Copy)]
pub(super) enum Trait {
    Color,
    Mood,
    Wears,
    Voice,
}

impl Trait {
    pub const ALL: [Self; 4] = [Self::Color, Self::Mood, Self::Wears, Self::Voice];
}

/// An entry of `wears` as it is shown and typed: `hat`, or `props/pan.prop on head #FF0000`.
fn described(entry: &Value) -> String {
    let name = entry.as_str().or(entry["asset_id"].as_str()).unwrap_or_default();
    let bone = entry["on"].as_str().map(|bone| format!(" on {bone}")).unwrap_or_default();
    let color = entry["color"].as_str().map(|color| format!(" {color}")).unwrap_or_default();
    format!("{}{bone}{color}", name.strip_prefix(KIT).unwrap_or(name))
}

fn costumes() -> impl Iterator<Item = &'static str> + Clone {
    let wearable = Builtin::ALL.iter().filter(|builtin| builtin.seen_from_front().is_some());
    wearable.map(|builtin| builtin.stem())
}

/// The entry that is [`described`] so.
fn typed_entry(typed: &str) -> Outcome<Value> {
    let (typed, color) = match typed.rsplit_once(' ') {
        Some((rest, color)) if Color::parse(color).is_some() => (rest.trim_end(), Some(color)),
        _ => (typed, None),
    };
    let (name, bone) = match typed.rsplit_once(" on ") {
        Some((name, bone)) if !bone.contains('.') => (
            name.trim_end(),
            Some(BoneName::parse(bone.trim()).ok_or_else(|| Refused(BoneName::advice(bone)))?),
        ),
        _ => (typed, None),
    };
    let asset_id = match Builtin::parse(&format!("{KIT}{name}")).or(Builtin::parse(name)) {
        Some(builtin) if bone.is_none() && builtin.prop().worn_on().is_none() => {
            return refuse(format!("say where it is worn, as in \"{name} on head\""));
        }
        Some(builtin) => builtin.name(),
        None if name.contains('.') => name,
        None => return refuse(format!("{}, or the path of a .prop file", advice(name, costumes()))),
    };
    let keys = [("asset_id", Some(asset_id)), ("on", bone.map(BoneName::name)), ("color", color)];
    Ok(keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
}

/// An entry that is typed as it was shown keeps its other keys. A step tries the kit's next piece as the last entry.
fn changed_outfit(mut outfit: Vec<Value>, input: PropertyEdit<'_>) -> Outcome<Vec<Value>> {
    match input {
        PropertyEdit::Typed(text) => {
            let entry = |typed: &str| match outfit.iter().find(|old| described(old) == typed) {
                Some(old) => Ok(old.clone()),
                None => typed_entry(typed),
            };
            text.split(',').map(str::trim).filter(|typed| !["", NONE].contains(typed)).map(entry).collect()
        }
        PropertyEdit::Stepped(by) => {
            let last = outfit.pop_if(|last| costumes().any(|name| name == described(last)));
            let is_free = |name: &&str| outfit.iter().all(|entry| described(entry) != *name);
            let names = Vec::from_iter([NONE].into_iter().chain(costumes().filter(is_free)));
            let now: String = last.map_or(NONE.into(), |last| described(&last));
            let next = next_choice(&names, Some(now.as_str()), by);
            if next != NONE {
                outfit.push(typed_entry(next)?);
            }
            Ok(outfit)
        }
    }
}

fn figure_of(object: &Object) -> &Figure {
    let ObjectKind::Stickman { figure, .. } = &object.kind else {
        unreachable!("only a figure has these rows")
    };
    figure
}

impl StageEditor {
    /// What the scene's own text says of it, without what its file says.
    fn written(&self, object: &Object, key: &str) -> Value {
        let find = |root: Node<'_>| {
            let entry = root.as_object()?.get("objects")?.item(object.entry)?;
            Some(entry.as_object()?.get(key)?.to_value())
        };
        self.scene.contents().document.read(|root, _| Ok(find(root))).value.flatten().unwrap_or_default()
    }

    fn outfit(&self, object: &Object) -> Vec<Value> {
        self.written(object, "wears").as_array().cloned().unwrap_or_default()
    }

    pub(super) fn trait_of(&self, object: &Object, row: Trait) -> Property {
        let figure = figure_of(object);
        match row {
            Trait::Color => {
                Property::new("Colour", figure.color.map_or(NONE.into(), |color| color.to_string()))
            }
            Trait::Mood => Property::new("Mood", figure.mood),
            Trait::Voice => Property::new("Voice", figure.voice.kind),
            // This spares a large scene from being parsed for each frame.
            Trait::Wears if figure.costume.wears.is_empty() => Property::new("Wears", NONE),
            Trait::Wears => match Vec::from_iter(self.outfit(object).iter().map(described)) {
                names if names.is_empty() => Property::new("Wears", NONE),
                names => Property::new("Wears", names.join(", ")),
            },
        }
    }

    pub(super) fn set_trait(&mut self, object: &Object, row: Trait, input: PropertyEdit<'_>) -> Outcome {
        let figure = figure_of(object);
        match row {
            Trait::Color => self.set_color(object, input),
            Trait::Mood => self.set_member(object, "mood", json!(input.choice(figure.mood, Mood::ALL)?)),
            Trait::Voice => {
                let kind = json!(input.choice(figure.voice.kind, VoiceKind::ALL)?);
                let mut voice = self.written(object, "voice");
                if voice.is_object() {
                    voice["kind"] = kind;
                } else {
                    voice = kind;
                }
                self.set_member(object, "voice", voice)
            }
            Trait::Wears => match changed_outfit(self.outfit(object), input)? {
                outfit if outfit.is_empty() => self.remove_member(object, "wears"),
                outfit => self.set_member(object, "wears", outfit.into()),
            },
        }
    }
}
