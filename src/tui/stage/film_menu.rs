//! The menu and the forms for a scene's frame, backdrop, titles, fades and scenery.

use serde_json::{Value, json};

use super::selector;
use super::state::StageScreen;
use crate::base::escape::excerpt;
use crate::base::geometry::Color;
use crate::base::words::Keyword;
use crate::editor::stage::Setting;
use crate::editor::{Outcome, refuse};
use crate::json::limits;
use crate::model::scene::MIN_SCALE;
use crate::model::scene::presentation::{FadeTarget, FrameShape, TitleKind};
use crate::model::scene::scenery::{Depth, PARALLAXES};
use crate::model::scene::time;
use crate::tui::context::Context;
use crate::tui::dialog::{Choice, Form, Gallery, Menu};

/// One of the scene's lists.
#[derive(Clone, Copy)]
enum List {
    Titles,
    Fades,
    Scenery,
}

/// What a field takes.
#[derive(Clone, Copy)]
enum Input {
    Prose,
    Time,
    Color,
    Number([f64; 2]),
    /// The first is the default.
    Word(&'static [&'static str]),
}

/// One row of a form. If it is left blank, its key is removed.
#[derive(Clone, Copy)]
struct Field {
    label: &'static str,
    key: &'static str,
    /// The member of the key's object that it is for, if it is not for the whole value.
    part: Option<&'static str>,
    input: Input,
}

const fn field(label: &'static str, key: &'static str, input: Input) -> Field {
    Field { label, key, part: None, input }
}

const fn part(label: &'static str, key: &'static str, part: &'static str, input: Input) -> Field {
    Field { label, key, part: Some(part), input }
}

const COORDINATE: Input = Input::Number([-limits::COORDINATE, limits::COORDINATE]);
const SCALE: Input = Input::Number([-1.0 / MIN_SCALE, 1.0 / MIN_SCALE]);
const SCENE_FIELDS: &[Field] = &[
    part("Sky", "sky", "top", Input::Color),
    part("Horizon", "sky", "bottom", Input::Color),
    field("Wall", "wall", Input::Color),
    field("Frame", "frame", Input::Word(FrameShape::NAMES)),
    field("Length", "duration", Input::Time),
];
const TITLE_FIELDS: &[Field] = &[
    field("Text", "text", Input::Prose),
    field("Kind", "kind", Input::Word(TitleKind::NAMES)),
    field("At", "at", Input::Time),
    field("Seconds", "duration", Input::Time),
];
const FADE_FIELDS: &[Field] = &[
    field("To", "to", Input::Word(FadeTarget::NAMES)),
    field("At", "at", Input::Time),
    field("Seconds", "duration", Input::Time),
];
const SCENERY_FIELDS: &[Field] = &[
    part("X", "position", "x", COORDINATE),
    part("Y", "position", "y", COORDINATE),
    part("Scale X", "scale", "x", SCALE),
    part("Scale Y", "scale", "y", SCALE),
    field("Layer", "layer", Input::Word(Depth::NAMES)),
    field("Parallax", "parallax", Input::Number([*PARALLAXES.start(), *PARALLAXES.end()])),
];

impl List {
    fn key(self) -> &'static str {
        match self {
            Self::Titles => "titles",
            Self::Fades => "fades",
            Self::Scenery => "scenery",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Titles => "Title",
            Self::Fades => "Fade",
            Self::Scenery => "Scenery",
        }
    }

    /// An entry that waits for an event has no time to fill in.
    fn fields(self, entry: &Value) -> Vec<Field> {
        let all = match self {
            Self::Titles => TITLE_FIELDS,
            Self::Fades => FADE_FIELDS,
            Self::Scenery => SCENERY_FIELDS,
        };
        all.iter().copied().filter(|field| field.key != "at" || entry["when"].is_null()).collect()
    }

    fn summary(self, entry: &Value) -> String {
        let what = match self {
            Self::Titles => plain(&entry["text"]),
            Self::Fades => format!("to {}", entry["to"].as_str().unwrap_or(FadeTarget::default().name())),
            Self::Scenery => return excerpt(&plain(&entry["asset_id"])),
        };
        let start = match (&entry["when"], &entry["at"]) {
            (Value::Null, Value::Null) => "at 0".into(),
            (Value::Null, at) => format!("at {}", plain(at)),
            (when, _) => format!("on {}", plain(&when["type"])),
        };
        format!("{}, {}", excerpt(&what), excerpt(&start))
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

impl Field {
    /// A sky of one colour has that for both of its parts.
    fn shown(&self, holder: &Value) -> String {
        let value = &holder[self.key];
        match (self.part, self.input) {
            (Some(part), _) if value.is_object() => plain(&value[part]),
            (_, Input::Word(words)) if value.is_null() => words[0].into(),
            _ => plain(value),
        }
    }

    fn read(&self, typed: &str) -> Outcome<Option<Value>> {
        let trimmed = typed.trim();
        let (value, wanted) = match self.input {
            Input::Prose => return Ok(Some(json!(typed))),
            _ if trimmed.is_empty() => return Ok(None),
            Input::Word(_) => return Ok(Some(json!(trimmed))),
            Input::Time => (
                time::parse(trimmed).map(|tick| json!(time::short_seconds(tick))),
                "seconds, such as 1.5".into(),
            ),
            Input::Color => {
                (Color::parse(trimmed).map(|_| json!(trimmed)), "a colour, such as #87CEEB".into())
            }
            Input::Number([least, most]) => {
                let number = trimmed.parse().ok().filter(|number: &f64| (least..=most).contains(number));
                (number.map(|number| json!(number)), format!("a number from {least} to {most}"))
            }
        };
        match value {
            Some(value) => Ok(Some(value)),
            None => refuse(format!("{} takes {wanted}", self.label)),
        }
    }
}

/// The settings that make `holder` what the answers say. Keys whose fields are as they were shown are left alone.
fn answered(fields: &[Field], holder: &Value, answer: impl Fn(&Field) -> String) -> Outcome<Vec<Setting>> {
    let mut settings = Vec::new();
    for group in fields.chunk_by(|a, b| a.key == b.key) {
        if group.iter().all(|field| answer(field) == field.shown(holder)) {
            continue;
        }
        let values = group.iter().map(|field| field.read(&answer(field))).collect::<Outcome<Vec<_>>>()?;
        if group[0].key == "position" && values.contains(&None) {
            return refuse("X and Y each take a number");
        }
        // A part that is left blank is the same as the other.
        let value = values.iter().flatten().next().map(|first| match group[0].part {
            None => first.clone(),
            Some(_) => {
                let parts = group.iter().filter_map(|field| field.part).zip(&values);
                parts.map(|(part, value)| (part, value.as_ref().unwrap_or(first).clone())).collect()
            }
        });
        settings.push((group[0].key, value));
    }
    Ok(settings)
}

/// A form for some keys of `holder`.
fn form(
    title: &str,
    fields: Vec<Field>,
    holder: Value,
    save: impl Fn(&mut StageScreen, Vec<Setting>) -> Outcome + 'static,
) -> Form<StageScreen> {
    let rows: Vec<_> = fields.iter().map(|field| (*field, field.shown(&holder))).collect();
    let mut form = Form::new(title, move |screen: &mut StageScreen, _, answers| {
        save(screen, answered(&fields, &holder, |field| answers.of(field.label).into())?)
    });
    for (Field { label, input, .. }, shown) in rows {
        form = match input {
            Input::Prose => form.prose(label, &shown),
            Input::Word(words) => {
                let choice =
                    |word: &&str| Choice { value: word.to_string(), label: word.to_string(), swatch: None };
                form.choices(label, words.iter().map(choice).collect(), &shown)
            }
            Input::Time | Input::Color | Input::Number(_) => form.text(label, &shown),
        };
    }
    form
}

impl StageScreen {
    pub(super) fn show_film_menu(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let scene = self.editor.scene().contents().document.to_value().unwrap_or_default();
        let now = time::short_seconds(self.editor.run().tick());
        let top = scene.clone();
        let mut menu = Menu::new("Film", "")
            .item('b', "Sky, wall, frame and length", move |_: &mut Self, cx| {
                let save =
                    |screen: &mut Self, settings: Vec<Setting>| screen.editor.set_scene_keys(&settings);
                cx.ask(form("Sky, wall, frame and length", SCENE_FIELDS.into(), top.clone(), save))
            })
            .item('t', "Add a title at this time", move |_, cx| {
                let start = [
                    ("at", json!(now)),
                    ("duration", json!(2)),
                    ("text", json!("")),
                    ("kind", json!("card")),
                ];
                cx.ask(new_entry_form(List::Titles, start.into()))
            })
            .item('f', "Add a fade at this time", move |_, cx| {
                let start = [("at", json!(now)), ("duration", json!(1)), ("to", json!("black"))];
                cx.ask(new_entry_form(List::Fades, start.into()))
            })
            .item('s', "Add scenery in the middle of the view", |screen, cx| {
                cx.ask(Gallery::new(selector::PROPS, screen, "", Self::add_scenery))
            });
        for list in [List::Titles, List::Fades, List::Scenery] {
            let entries = scene[list.key()].as_array().into_iter().flatten().cloned();
            for (index, entry) in entries.enumerate().filter(|(_, entry)| entry.is_object()) {
                menu = menu.row(list.noun().into(), list.summary(&entry), move |_, cx| {
                    cx.ask(entry_menu(list, index, entry.clone()))
                });
            }
        }
        cx.ask(menu)
    }

    fn add_scenery(&mut self, asset: &str) -> Outcome {
        let position = self.viewport.visible().center().snapped(1.0).to_json();
        let settings = [("asset_id", Some(json!(asset))), ("position", Some(position))];
        self.editor.set_entry(List::Scenery.key(), None, &settings)
    }
}

fn new_entry_form(list: List, start: Vec<(&'static str, Value)>) -> Form<StageScreen> {
    let entry: Value = start.iter().cloned().collect();
    form(list.noun(), list.fields(&entry), entry, move |screen, changes| {
        let with_change = |(key, value): &(&'static str, Value)| {
            changes.iter().find(|(changed, _)| changed == key).cloned().unwrap_or((*key, Some(value.clone())))
        };
        screen.editor.set_entry(list.key(), None, &Vec::from_iter(start.iter().map(with_change)))
    })
}

fn entry_menu(list: List, index: usize, entry: Value) -> Menu<StageScreen> {
    Menu::new(list.noun(), list.summary(&entry))
        .item('e', "Edit it", move |_: &mut StageScreen, cx| {
            cx.ask(form(list.noun(), list.fields(&entry), entry.clone(), move |screen, settings| {
                screen.editor.set_entry(list.key(), Some(index), &settings)
            }))
        })
        .item('x', "Delete it", move |screen, _| screen.editor.remove_entry(list.key(), index))
        .cancel()
}
