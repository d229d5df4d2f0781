//! JSON Schemas, for editors, and for the completions and hovers of the language server.
//!
//! They describe the tidy spelling of each format and allow other keys, since files keep those. Most
//! words and keys come from the readers' own tables. `validate` checks far more, and forgives more.

mod clip;
mod costume;
mod machines;
mod parts;
mod prop;
mod scene;
mod text_kind;
mod theme;

use serde_json::{Value, json};

use crate::base::kind::FileKind;
use crate::base::words::keywords;
use parts::with;
pub(crate) use text_kind::TextKind;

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
    pub fn of(kind: FileKind) -> Option<Self> {
        match kind {
            FileKind::Prop => Some(Self::Prop),
            FileKind::Scene => Some(Self::Scene),
            FileKind::Figure => Some(Self::Figure),
            FileKind::Clip => Some(Self::Clip),
            FileKind::Theme => Some(Self::Theme),
            FileKind::Edits => Some(Self::Edits),
            FileKind::Skit | FileKind::Take | FileKind::Svg | FileKind::Png => None,
        }
    }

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
