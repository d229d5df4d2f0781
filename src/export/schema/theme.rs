//! The schema of themes, which is the default theme with every component's inherited keys written out.

use serde_json::{Value, json};

use super::parts::{color, list, object, with};
use crate::model::theme::Bundled;

pub(super) fn theme() -> Value {
    let mut schema = like(Bundled::Dark.theme().resolved("").unwrap_or(&Value::Null));
    schema["properties"]["version"] = json!({"examples": ["2.0"], "type": ["string", "number"]});
    schema
}

/// The schema of a value that has the type of `default`.
fn like(default: &Value) -> Value {
    let schema = match default {
        Value::Object(members) => {
            return object(&[], members.iter().map(|(key, value)| (key, like(value))).collect());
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
