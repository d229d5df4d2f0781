//! JSON Schemas, for completion in editors.
//!
//! They describe the tidy spelling of each format and allow other keys, since files keep those. Most
//! words and keys come from the readers' own tables. `validate` checks far more, and forgives more.

mod clip;
mod prop;
mod scene;
mod theme;

use serde_json::{Value, json};

use crate::document::limits;
use crate::document::words::{Keyword, keywords};

keywords! {
    pub(crate) enum Subject {
        Prop = "prop",
        Scene = "scene",
        Figure = "figure",
        Clip = "clip",
        Theme = "theme",
        Edits = "edits",
    }
}

impl Subject {
    /// In draft 7, which editors know best.
    pub fn schema(self) -> Value {
        let head = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": format!("stickstage {self}")});
        let body = match self {
            Self::Prop => prop::prop(),
            Self::Scene => scene::scene(),
            Self::Figure => prop::figure(),
            Self::Clip => clip::clip(),
            Self::Theme => theme::theme(),
            Self::Edits => scene::edits(),
        };
        with(head, body)
    }
}

/// The members of both objects.
fn with(mut schema: Value, more: Value) -> Value {
    more.as_object().into_iter().flatten().for_each(|(key, value)| schema[key] = value.clone());
    schema
}

fn described(schema: Value, description: &str) -> Value {
    with(json!({"description": description}), schema)
}

fn object(required: &[&str], properties: Value) -> Value {
    json!({"type": "object", "required": required, "properties": properties})
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn text(description: &str) -> Value {
    json!({"description": description, "type": "string"})
}

fn number(description: &str, [minimum, maximum]: [f64; 2]) -> Value {
    json!({"description": description, "type": "number", "minimum": minimum, "maximum": maximum})
}

fn words<K: Keyword>(description: &str) -> Value {
    json!({"description": description, "enum": K::NAMES})
}

fn point(description: &str) -> Value {
    let axis = |description| number(description, [-limits::COORDINATE, limits::COORDINATE]);
    described(object(&["x", "y"], json!({"x": axis("To the right"), "y": axis("Down")})), description)
}

fn color() -> Value {
    with(
        text("3, 4, 6 or 8 hex digits, alpha last"),
        json!({"pattern": "^#?([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$"}),
    )
}

fn version() -> Value {
    json!({"enum": ["1.0", 1.0]})
}

/// An object whose other keys depend on the word under `key`.
fn tagged<K: Keyword>(key: &str, common: Value, variant: impl Fn(K) -> Value) -> Value {
    let case = |word: &K| json!({"if": object(&[key], json!({key: {"const": word.name()}})), "then": variant(*word)});
    with(common, json!({"allOf": K::ALL.iter().map(case).collect::<Value>()}))
}
