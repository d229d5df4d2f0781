//! The menu and the forms for a scene's frame, backdrop, titles, fades and scenery.

use serde_json::{Value, json};

use super::fields::{Field, Input, field, form, part, plain};
use super::selector;
use super::state::StageScreen;
use crate::base::escape::excerpt;
use crate::base::words::Keyword;
use crate::editor::Outcome;
use crate::editor::stage::KeyChange;
use crate::json::limits;
use crate::model::scene::MIN_SCALE;
use crate::model::scene::presentation::{FadeTarget, FrameShape, TitleKind};
use crate::model::scene::scenery::{Depth, PARALLAXES};
use crate::model::scene::time;
use crate::tui::context::Context;
use crate::tui::dialog::{Form, Gallery, Menu};

/// One of the scene's lists.
#[derive(Clone, Copy)]
enum List {
    Titles,
    Fades,
    Scenery,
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

impl StageScreen {
    pub(super) fn show_film_menu(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let scene = self.editor.scene().contents().document.to_value().unwrap_or_default();
        let now = time::short_seconds(self.editor.run().tick());
        let top = scene.clone();
        let mut menu = Menu::new("Film", "")
            .item('b', "Sky, wall, frame and length", move |_: &mut Self, cx| {
                let save =
                    |screen: &mut Self, changes: Vec<KeyChange>| screen.editor.set_scene_keys(&changes);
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
        // A list of shots is changed a shot at a time.
        let other_camera = match &scene["camera"] {
            Value::Null => Some(("Use the automatic camera", Some(json!("auto")))),
            Value::String(_) => Some(("Show the whole scene, with no camera", None)),
            _ => None,
        };
        if let Some((label, camera)) = other_camera {
            menu = menu.item('c', label, move |screen, _| {
                screen.editor.set_scene_keys(&[("camera", camera.clone())])
            });
        }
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

    /// Its origin goes where a figure would stand.
    fn add_scenery(&mut self, asset: &str) -> Outcome {
        let middle = self.viewport.visible().center();
        let position = self.editor.footing(middle).snapped(1.0).to_json();
        let changes = [("asset_id", Some(json!(asset))), ("position", Some(position))];
        self.editor.set_entry(List::Scenery.key(), None, &changes)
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
            cx.ask(form(list.noun(), list.fields(&entry), entry.clone(), move |screen, changes| {
                screen.editor.set_entry(list.key(), Some(index), &changes)
            }))
        })
        .item('x', "Delete it", move |screen, _| screen.editor.remove_entry(list.key(), index))
        .cancel()
}
