//! What a string stands for, where a schema can't list the choices. The language server looks those up.

use serde_json::{Value, json};

use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::model::prop::Role;
use crate::model::scene::ObjectRole;

/// The key of a schema that has one. Validators pass over keys that they don't know.
const KEY: &str = "x-stickstage";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TextKind {
    /// The ID of an object of one of these types.
    Object(Vec<ObjectRole>),
    /// The ID of an anchor, with this role if there is one.
    Anchor(Option<Role>),
    Rule,
    /// The ID of a joint.
    Joint,
    /// The path of an asset.
    File(FileKind),
    /// The path of a font.
    Font,
    /// The path of a sound file.
    Sound,
    Color,
}

impl TextKind {
    /// The schema of such a string.
    pub(super) fn schema(&self, description: &str) -> Value {
        let note = match self {
            Self::Object(types) => json!({"is": "object", "types": types}),
            Self::Anchor(role) => json!({"is": "anchor", "role": role}),
            Self::Rule => json!({"is": "rule"}),
            Self::Joint => json!({"is": "joint"}),
            Self::File(kind) => json!({"is": "file", "kind": kind}),
            Self::Font => json!({"is": "font"}),
            Self::Sound => json!({"is": "sound"}),
            Self::Color => json!({"is": "color"}),
        };
        json!({"description": description, "type": "string", KEY: note})
    }

    /// The inverse of [`Self::schema`].
    pub fn of(schema: &Value) -> Option<Self> {
        let note = schema.get(KEY)?;
        Some(match note["is"].as_str()? {
            "object" => Self::Object(note["types"].as_array()?.iter().filter_map(word).collect()),
            "anchor" => Self::Anchor(word(&note["role"])),
            "rule" => Self::Rule,
            "joint" => Self::Joint,
            "file" => Self::File(word(&note["kind"])?),
            "font" => Self::Font,
            "sound" => Self::Sound,
            "color" => Self::Color,
            _ => return None,
        })
    }
}

fn word<K: Keyword>(value: &Value) -> Option<K> {
    K::parse(value.as_str()?)
}
