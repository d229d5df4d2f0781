//! The pieces that every schema is built from.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Value, json};

use super::text_kind::TextKind;
use crate::base::words::Keyword;
use crate::json::limits;
use crate::model::sound::{PITCHES, Timbre, VoiceKind};

/// The pattern of a colour.
pub(super) const HEX: &str = "#?([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})";
pub(super) const FIXED: &str = "Whether nothing moves it";
pub(super) const PASSABLE: &str = "Whether figures walk in front of it, and of what rests on it";

/// The members of both objects.
pub(super) fn with(mut schema: Value, more: Value) -> Value {
    for (key, value) in more.as_object().into_iter().flatten() {
        schema[key] = value.clone();
    }
    schema
}

pub(super) fn described(schema: Value, description: &str) -> Value {
    with(json!({"description": description}), schema)
}

pub(super) fn object(required: &[&str], properties: Value) -> Value {
    json!({"type": "object", "required": required, "properties": properties})
}

/// Exactly one of some keys.
pub(super) fn one_of(keys: &[&str]) -> Value {
    json!({"oneOf": keys.iter().map(|key| json!({"required": [key]})).collect::<Value>()})
}

pub(super) fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

pub(super) fn text(description: &str) -> Value {
    json!({"description": description, "type": "string"})
}

/// A flag that has no default of its own.
pub(super) fn switch(description: &str) -> Value {
    json!({"description": description, "type": "boolean"})
}

pub(super) fn number(description: &str, [minimum, maximum]: [f64; 2]) -> Value {
    json!({"description": description, "type": "number", "minimum": minimum, "maximum": maximum})
}

pub(super) fn words<K: Keyword>(description: &str) -> Value {
    words_meaning::<K>(description, K::meaning)
}

pub(super) fn words_meaning<K: Keyword>(description: &str, meaning: impl Fn(K) -> &'static str) -> Value {
    let mut schema = json!({"description": description, "enum": K::NAMES});
    let meanings: Vec<_> = K::ALL.iter().map(|word| meaning(*word).trim_end_matches('.')).collect();
    if meanings.iter().any(|meaning| !meaning.is_empty()) {
        schema["enumDescriptions"] = meanings.into();
    }
    schema
}

pub(super) fn flag(description: &str, default: bool) -> Value {
    json!({"description": description, "type": "boolean", "default": default})
}

/// With the value that counts if it is left out.
pub(super) fn or(schema: Value, default: impl Serialize) -> Value {
    with(schema, json!({"default": default}))
}

pub(super) fn point(description: &str) -> Value {
    let axis = |description| number(description, [-limits::COORDINATE, limits::COORDINATE]);
    described(object(&["x", "y"], json!({"x": axis("To the right"), "y": axis("Down")})), description)
}

pub(super) fn color() -> Value {
    with(
        TextKind::Color.schema("3, 4, 6 or 8 hex digits, alpha last"),
        json!({"pattern": format!("^{HEX}$")}),
    )
}

/// A colour, and what it is for.
pub(super) fn color_of(subject: &str) -> Value {
    with(color(), json!({"description": format!("{subject}, as 3, 4, 6 or 8 hex digits with alpha last")}))
}

pub(super) fn version() -> Value {
    json!({"description": "The version of the format", "enum": ["1.0", 1.0]})
}

/// A key for each word, whose value is a number in a range.
pub(super) fn amounts<K: Keyword>(range: impl Fn(K) -> RangeInclusive<f64>) -> Value {
    let schema =
        |word: K| number(word.meaning().trim_end_matches('.'), [*range(word).start(), *range(word).end()]);
    K::ALL.iter().map(|word| (word.name(), schema(*word))).collect()
}

pub(super) fn voice() -> Value {
    let kind = || words::<VoiceKind>("How its lines are voiced");
    let properties = json!({
        "kind": or(kind(), VoiceKind::default()),
        "pitch": number("Hertz. Left out, it follows the figure's size and ID", [*PITCHES.start(), *PITCHES.end()]),
        "timbre": words::<Timbre>("The tone of its blips. Left out, it follows the figure's ID"),
        "language": or(text("The name of an espeak-ng voice, such as de or en-us+f3"), "en"),
    });
    json!({"description": "How it sounds when it speaks", "anyOf": [kind(), object(&[], properties)]})
}

/// An object whose other keys depend on the word under `key`.
pub(super) fn tagged<K: Keyword>(key: &str, common: Value, variant: impl Fn(K) -> Value) -> Value {
    with(
        common,
        json!({"allOf": K::ALL.iter().map(|word| case(key, *word, variant(*word))).collect::<Value>()}),
    )
}

/// What holds if `key` has a word.
pub(super) fn case(key: &str, word: impl Keyword, then: Value) -> Value {
    json!({"if": object(&[key], json!({key: {"const": word.name()}})), "then": then})
}
