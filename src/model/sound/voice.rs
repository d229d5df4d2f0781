//! How a figure's lines sound.

use std::fmt;
use std::ops::RangeInclusive;

use crate::base::words::{Keyword, keywords};
use crate::json::Member;

/// Hertz.
pub(crate) const PITCHES: RangeInclusive<f64> = 60.0..=800.0;
const LONGEST_LANGUAGE: usize = 40;

keywords! {
    #[derive(Default)]
    pub(crate) enum VoiceKind {
        /// A pitched blip for each syllable.
        #[default]
        Blips = "blips",
        /// Words, spoken by the program espeak-ng.
        Espeak = "espeak",
        /// Silence.
        None = "none",
    }
}

keywords! {
    pub(crate) enum Timbre {
        /// Round, like a flute.
        Soft = "soft",
        /// Clear, like a reed.
        Bright = "bright",
        /// Hollow, like an old video game.
        Hollow = "hollow",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Voice {
    pub kind: VoiceKind,
    /// Hertz. Without one, it follows the figure's size and ID, as the timbre follows its ID.
    pub pitch: Option<f64>,
    pub timbre: Option<Timbre>,
    /// The name of one of espeak-ng's voices. It can't be taken for an option or a path.
    pub language: Option<String>,
}

impl Voice {
    pub const USUAL: Self = Self { kind: VoiceKind::Blips, pitch: None, timbre: None, language: None };
    pub const KEYS: &[&str] = &["kind", "pitch", "timbre", "language"];

    /// Takes what a `voice` gives, which is a kind or an object, and keeps the rest. `reject` hears of each value that
    /// can't be used, and of what was expected.
    pub fn read(&mut self, voice: Member<'_>, mut reject: impl FnMut(Member<'_>, &str)) {
        let Some(keys) = voice.value.as_object() else { return self.read_kind(voice, &mut reject) };
        if let Some(member) = keys.given_member("kind") {
            self.read_kind(member, &mut reject);
        }
        if let Some(member) = keys.given_member("pitch") {
            match member.value.as_f64().filter(|pitch| PITCHES.contains(pitch)) {
                Some(pitch) => self.pitch = Some(pitch),
                None => reject(
                    member,
                    &format!("a number of hertz from {} to {}", PITCHES.start(), PITCHES.end()),
                ),
            }
        }
        if let Some(member) = keys.given_member("timbre") {
            match member.value.as_keyword() {
                Some(timbre) => self.timbre = Some(timbre),
                None => reject(member, &one_of::<Timbre>()),
            }
        }
        if let Some(member) = keys.given_member("language") {
            match member.value.as_str().filter(|name| is_language(name)) {
                Some(name) => self.language = Some(name.into()),
                None => reject(member, "the name of an espeak-ng voice, such as \"de\" or \"en-us+f3\""),
            }
        }
    }

    fn read_kind(&mut self, member: Member<'_>, reject: &mut impl FnMut(Member<'_>, &str)) {
        match member.value.as_keyword() {
            Some(kind) => self.kind = kind,
            None => reject(member, &one_of::<VoiceKind>()),
        }
    }
}

impl fmt::Display for Voice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pitch = self.pitch.map(|hertz| format!("{hertz} Hz"));
        let traits =
            [Some(self.kind.to_string()), pitch, self.timbre.map(|it| it.to_string()), self.language.clone()];
        f.write_str(&Vec::from_iter(traits.into_iter().flatten()).join(", "))
    }
}

fn one_of<K: Keyword>() -> String {
    format!("one of {}", K::NAMES.join(", "))
}

fn is_language(name: &str) -> bool {
    name.len() <= LONGEST_LANGUAGE
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_+".contains(it))
}
