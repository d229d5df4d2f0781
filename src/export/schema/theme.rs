//! The schema of themes, which is the default theme with every component's inherited keys written out.

use serde_json::{Value, json};

use super::parts::{color, list, object, with};
use super::text_kind::TextKind;
use crate::model::references::names_a_font;
use crate::model::theme::Bundled;

pub(super) fn theme() -> Value {
    let mut schema = like(Bundled::Dark.theme().resolved("").unwrap_or(&Value::Null));
    schema["properties"]["version"] = json!({"description": "The version of the format", "examples": ["2.0"], "type": ["string", "number"]});
    schema
}

fn member(key: &str, default: &Value) -> Value {
    let mut schema = like(default);
    if default.is_string() && names_a_font(key) {
        return with(schema, TextKind::Font.schema("The path of a font file"));
    }
    if let Some(meaning) = meaning(key) {
        schema["description"] = meaning.into();
    }
    schema
}

/// Of the sections, and of the keys that every component inherits.
fn meaning(key: &str) -> Option<&'static str> {
    Some(match key {
        "global" => "What every component has, unless it or its group says otherwise",
        "fonts" => "Font files, sizes and weights",
        "mode_colors" => "The accent of each of the editor's modes",
        "grid" => "Snapping in the editor",
        "chrome" => "The editor's bars, badges and tooltips",
        "popups" => "The editor's menus and dialogs",
        "palette" => "The editor's list of things to place",
        "overlays" => "Paths, waypoints and guides over the scene",
        "widgets" => "The colours, sizes and emoji that forms offer",
        "speech_bubbles" => "The styles that `speak` can use",
        "stage" => "The background, figures, terrain, areas and beams",
        "dot_faces" => "Whether a face is two dots, in place of brows, eyes and a mouth",
        "gizmos" => "The marks for anchors and the hull",
        "style_defaults" => "What each component of this group has, unless it says otherwise",
        "font_preset" => "One of `fonts.presets`",
        "size_preset" => "One of `widgets.size_presets`",
        "geometry" => "The bubble's outline: `rounded`, `burst`, `cloud` or `dashed`",
        "bg_color" => "The colour of the background",
        "surface_color" => "The colour of what is raised from the background",
        "text_color" => "The colour of text",
        "muted_text_color" => "The colour of text that matters less",
        "border_color" => "The colour of the border",
        "border_width" => "How thick the border is, in pixels",
        "corner_radius" => "How round the corners are, in pixels",
        "padding" => "Pixels between the border and the content",
        _ => return None,
    })
}

/// The schema of a value that has the type of `default`.
fn like(default: &Value) -> Value {
    let schema = match default {
        Value::Object(members) => {
            return object(&[], members.iter().map(|(key, value)| (key, member(key, value))).collect());
        }
        Value::Array(items) => return list(items.first().map_or(json!({}), like)),
        Value::String(text) if text.starts_with('#') => color(),
        Value::String(_) => json!({"type": "string"}),
        Value::Number(_) => json!({"type": "number", "minimum": 0}),
        Value::Bool(_) => json!({"type": "boolean"}),
        Value::Null => json!({}),
    };
    with(schema, json!({"default": default}))
}
