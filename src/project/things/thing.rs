//! One kind of thing, and reading it from the settings.

use toml::de::DeTable;

use super::words::Name;
use crate::base::words::{Keyword, keywords};
use crate::json::Span;
use crate::model::prop::Size;
use crate::project::values::{self, Fault, entries, unknown_key};

keywords! {
    pub(crate) enum Hold {
        /// In the fist, with its working end up and leaning forward.
        Shaft = "shaft",
        /// In line with the forearm, as a flashlight is.
        Pointer = "pointer",
        Pistol = "pistol",
        /// Level, by a stick at its side.
        Pan = "pan",
        /// Level, by a loop at its side.
        Side = "side",
        /// Hanging from a handle.
        Top = "top",
        /// Upright, with no handle.
        Body = "body",
        /// As a guitar is.
        Neck = "neck",
        /// By the middle of its limb, with its string towards its holder.
        Bow = "bow",
    }
}

keywords! {
    /// The working end of a shaft.
    pub(crate) enum End {
        Face = "face",
        Edge = "edge",
        Blade = "blade",
        Point = "point",
        Head = "head",
        Disc = "disc",
        Prongs = "prongs",
        Bristles = "bristles",
        Bit = "bit",
    }
}

keywords! {
    /// The anchor that its working end gets.
    pub(crate) enum Work {
        None = "none",
        Impact = "impact",
        Emitter = "emitter",
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Thing {
    pub(super) names: Vec<Name>,
    pub length_cm: f64,
    /// Any of these will do.
    pub holds: Vec<Hold>,
    pub ends: Vec<End>,
    pub work: Work,
    pub takes_two_hands: bool,
    /// From the settings, and not from the built-in table.
    pub is_own: bool,
}

impl Thing {
    /// A `[[thing]]` of the settings. `header` is where to report a missing key.
    pub(in crate::project) fn read(table: &DeTable<'_>, header: Span) -> Result<Self, Fault> {
        const KEYS: [&str; 6] = ["names", "length", "hold", "end", "role", "hands"];
        let start = values::start_of(table, header);
        let mut thing = Self {
            names: Vec::new(),
            length_cm: 0.0,
            holds: Hold::ALL.into(),
            ends: End::ALL.into(),
            work: Work::None,
            takes_two_hands: false,
            is_own: true,
        };
        for (key, span, value) in entries(table) {
            match key {
                "names" | "name" => {
                    for (text, span) in values::one_or_more(value)? {
                        let name =
                            Name::new(text).ok_or_else(|| Fault::at(span, "a name needs a letter".into()));
                        thing.names.push(name?);
                    }
                }
                "length" => match values::size(value) {
                    Ok(Size::Centimetres(length)) => thing.length_cm = length,
                    _ => return Err(values::expected(value, "a length with its unit, as in \"30cm\"")),
                },
                "hold" => thing.holds = values::words(value, "hold")?,
                "end" => thing.ends = values::words(value, "working end")?,
                "role" => thing.work = values::word(value, "role for a working end")?,
                "hands" => match values::number(value) {
                    Ok(hands @ (1.0 | 2.0)) => thing.takes_two_hands = hands == 2.0,
                    _ => return Err(values::expected(value, "1 or 2")),
                },
                _ => return Err(unknown_key(key, span, &KEYS)),
            }
        }
        if thing.names.is_empty() || thing.length_cm == 0.0 {
            return Err(Fault::at(start, "a [[thing]] needs \"names\" and a \"length\"".into()));
        }
        Ok(thing)
    }
}
