//! What a name says of a thing: how long it is, how it is held and what it does.

mod table;
mod words;

use toml::de::DeTable;

use super::values::{self, Fault, entries, unknown_key};
use crate::base::words::{Keyword, keywords};
use crate::json::Span;
use crate::model::prop::Size;
use words::Name;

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
    names: Vec<Name>,
    pub length_cm: f64,
    /// Any of these will do.
    pub holds: Vec<Hold>,
    pub ends: Vec<End>,
    pub work: Work,
    pub takes_two_hands: bool,
    /// From the settings, and not from the built-in table.
    pub is_own: bool,
}

/// A thing that a text names.
#[derive(Clone, Copy)]
pub(crate) struct Named<'a> {
    pub name: &'a str,
    pub thing: &'a Thing,
}

/// What each text names, in their order. `own` come before the built-in things.
pub(crate) fn named<'a>(texts: &[&str], own: &'a [Thing]) -> Vec<Named<'a>> {
    let among = |things| texts.iter().flat_map(|text| words::best_named(text, things)).collect::<Vec<_>>();
    let found = among(own);
    if found.is_empty() { among(table::built_in()) } else { found }
}

impl Thing {
    /// A `[[thing]]` of the settings. `header` is where to report a missing key.
    pub(super) fn read(table: &DeTable<'_>, header: Span) -> Result<Self, Fault> {
        const KEYS: [&str; 6] = ["names", "length", "hold", "end", "role", "hands"];
        let start = entries(table).map(|(_, span, _)| span).min_by_key(|span| span.start).unwrap_or(header);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_among_the_words_that_people_put_around_it() {
        for (text, expected) in [
            ("art_017", vec![]),
            ("Layer 1", vec![]),
            ("monkey", vec![]),
            ("password", vec![]),
            ("IronSword02", vec!["sword"]),
            ("sword_iron_v2", vec!["sword"]),
            ("firesword", vec!["sword"]),
            ("pack-emoji-flat-kitchen-knife", vec!["kitchen knife"]),
            ("axe-battle", vec!["battle axe"]),
            ("babybottle", vec!["baby bottle"]),
            ("BASEBALL BAT", vec!["baseball bat"]),
            ("Shopping Bags", vec!["shopping bag"]),
            ("torches", vec!["torch", "torch"]),
            ("wine", vec!["wine"]),
            ("bottle of wine", vec!["wine bottle"]),
            ("basket with a teapot", vec!["basket"]),
            ("guitar case", vec!["case"]),
            ("magnifying-glass-tilted-left", vec!["magnifying glass"]),
        ] {
            let found: Vec<_> = named(&[text], &[]).iter().map(|it| it.name).collect();
            assert_eq!(found, expected, "{text}");
        }
    }

    #[test]
    fn every_built_in_name_finds_its_own_thing() {
        let things = table::built_in();
        assert!(things.len() > 300);
        for thing in things {
            assert_eq!(thing.holds.contains(&Hold::Shaft), !thing.ends.is_empty(), "{thing:?}");
            for name in &thing.names {
                assert!(named(&[&name.text], &[]).iter().any(|it| std::ptr::eq(it.thing, thing)), "{name:?}");
            }
        }
    }
}
