//! What the parameters of an action can be, and the values that they take.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::entity::EntityId;
use super::role::ObjectRole;
use super::trigger::Trigger;
use crate::base::geometry::{Color, Vec2};
use crate::base::words::{Keyword, keywords};
use crate::json::Document;
use crate::model::clip::Clip;
use crate::model::prop::Role;
use crate::model::sound::AudioFile;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub key: &'static str,
    /// In the schema.
    pub description: &'static str,
    pub kind: ParameterKind,
    /// An action is skipped if this is missing or unusable.
    pub is_required: bool,
    /// An action has none or two of these, and takes exactly one of the two.
    pub is_alternative: bool,
    /// Whether it takes `"auto"` for the time that the action's text takes to read.
    pub may_be_auto: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ParameterKind {
    /// A point in the scene.
    Place,
    Seconds {
        /// Without one, the action decides.
        default: Option<f64>,
    },
    /// From 0 to 1.
    Share,
    Text,
    Flag,
    /// How a bubble looks.
    Visual,
    /// One of these.
    Word(&'static [&'static str]),
    /// The ID of an object of one of these types.
    Object(&'static [ObjectRole]),
    /// The ID of an anchor with this role, on the prop that the action handles.
    Anchor(Role),
    /// A built-in clip's name, or a path.
    Clip,
    /// The path of a sound file.
    Audio,
    /// An event to listen for.
    Trigger,
}

impl Parameter {
    pub(super) const fn optional(key: &'static str, kind: ParameterKind, description: &'static str) -> Self {
        Self { key, description, kind, is_required: false, is_alternative: false, may_be_auto: false }
    }

    pub(super) const fn required(key: &'static str, kind: ParameterKind, description: &'static str) -> Self {
        Self { key, description, kind, is_required: true, is_alternative: false, may_be_auto: false }
    }

    pub(super) const fn or_auto(self) -> Self {
        Self { may_be_auto: true, ..self }
    }

    pub(super) const fn as_optional(self) -> Self {
        Self { is_required: false, ..self }
    }

    pub(super) const fn as_alternative(self) -> Self {
        Self { is_required: false, is_alternative: true, ..self }
    }
}

/// An object of the scene.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ObjectRef {
    pub index: EntityId,
    pub id: Arc<str>,
}

keywords! {
    #[derive(Default)]
    /// How fast a stickman travels.
    #[non_exhaustive]
    pub enum Pace {
        /// The default.
        #[default]
        Walk = "walk",
        /// Faster, with longer strides.
        Run = "run",
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ClipRef {
    /// As it is written.
    pub name: Arc<str>,
    /// `None` if its file can't be used.
    pub clip: Option<Arc<Clip>>,
    /// `None` for a built-in one.
    pub file: Option<Arc<Document>>,
    /// Of the clip's motion, whatever it is called.
    pub checksum: u64,
}

impl ClipRef {
    pub(super) fn new(name: &str, clip: Option<Arc<Clip>>, file: Option<Arc<Document>>) -> Self {
        let checksum = clip.as_ref().map_or(0, |clip| xxh3_64(clip.without_moods().values().as_bytes()));
        Self { name: name.into(), clip, file, checksum }
    }

    /// What people call it: a file's `clip_name`, or else its name without a folder or an extension.
    pub fn title(&self) -> &str {
        match (&self.file, &self.clip) {
            (Some(_), Some(clip)) if !clip.name.trim().is_empty() => &clip.name,
            _ => self.name.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".clip"),
        }
    }
}

impl PartialEq for ClipRef {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.checksum == other.checksum
    }
}

/// Overrides the theme for one bubble. A name that the theme doesn't know falls back to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Visual {
    pub bubble_style: Option<String>,
    pub font_preset: Option<String>,
    pub size_preset: Option<String>,
    pub color: Option<Color>,
}

/// The value of one parameter, for code that treats all actions alike.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Argument {
    Absent,
    Place(Vec2),
    Ticks(u32),
    Number(f64),
    Text(String),
    Flag(bool),
    Visual(Visual),
    Word(&'static str),
    Object(ObjectRef),
    Clip(ClipRef),
    Audio(AudioFile),
    Trigger(Trigger),
}

/// The type of a field of an action.
pub(super) trait Field: Sized {
    fn from_argument(argument: Argument) -> Option<Self>;
    fn to_argument(&self) -> Argument;
}

macro_rules! fields {
    ($($variant:ident($type:ty)),+) => {$(
        impl Field for $type {
            fn from_argument(argument: Argument) -> Option<Self> {
                if let Argument::$variant(value) = argument { Some(value) } else { None }
            }

            fn to_argument(&self) -> Argument {
                Argument::$variant(self.clone())
            }
        }
    )+};
}

fields!(
    Place(Vec2),
    Ticks(u32),
    Text(String),
    Flag(bool),
    Visual(Visual),
    Object(ObjectRef),
    Number(f64),
    Clip(ClipRef),
    Audio(AudioFile),
    Trigger(Trigger)
);

impl<K: Keyword> Field for K {
    fn from_argument(argument: Argument) -> Option<Self> {
        if let Argument::Word(word) = argument { K::parse(word) } else { None }
    }

    fn to_argument(&self) -> Argument {
        Argument::Word(self.name())
    }
}

impl<T: Field> Field for Option<T> {
    fn from_argument(argument: Argument) -> Option<Self> {
        Some(T::from_argument(argument))
    }

    fn to_argument(&self) -> Argument {
        self.as_ref().map_or(Argument::Absent, T::to_argument)
    }
}
