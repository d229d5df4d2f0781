//! Enumerated words, suggestions for slips, and counts.

use super::escape::excerpt;

/// Among up to this many IDs, an unknown one comes with the nearest. The search is linear.
pub(crate) const MAX_IDS_TO_SUGGEST: usize = 500;
/// The most of a word that is compared, since the work grows with the product of two lengths.
const LONGEST_COMPARED: usize = 64;
/// How alike two words must be for one to be suggested, from 0 to 1.
const LEAST_LIKENESS: f64 = 0.6;
/// A word that starts with another is at least this like it, if the shorter has this many bytes.
const SHARED_START_LIKENESS: f64 = 0.7;
const LEAST_SHARED_START: usize = 3;

/// An enum whose variants are written as fixed words.
pub(crate) trait Keyword: Copy + 'static {
    const ALL: &'static [Self];
    const NAMES: &'static [&'static str];

    fn name(self) -> &'static str;

    /// The variant's documentation, if it has any.
    fn meaning(self) -> &'static str;

    fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| spells(text, word.name()))
    }

    /// A remedy for an unknown word: the nearest known one, or else all of them.
    fn advice(text: &str) -> String {
        advice(text, Self::NAMES.iter().copied())
    }
}

/// Whether a text is a word, forgiving letter case, outer spaces, and a space or hyphen in place of `_`.
pub(crate) fn spells(text: &str, word: &str) -> bool {
    let fold = |byte: u8| if matches!(byte, b' ' | b'-') { b'_' } else { byte.to_ascii_lowercase() };
    word.bytes().map(fold).eq(text.trim().bytes().map(fold))
}

/// Declares an enum with its words, and implements `Keyword`, `Display` and `Serialize` for it.
macro_rules! keywords {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$($attribute:tt)+])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        $vis enum $name { $($(#[$($attribute)+])* #[serde(rename = $word)] $variant,)+ }

        impl $crate::base::words::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const NAMES: &'static [&'static str] = &[$($word),+];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $word,)+ }
            }

            fn meaning(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($crate::base::words::doc_line!($($attribute)+)),*).trim(),)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::base::words::Keyword::name(*self))
            }
        }
    };
}
pub(crate) use keywords;

/// The text of an attribute that is a line of documentation.
macro_rules! doc_line {
    (doc = $line:expr) => {
        $line
    };
    ($($other:tt)+) => {
        ""
    };
}
pub(crate) use doc_line;

fn comparable(text: &str) -> String {
    text.trim().chars().take(LONGEST_COMPARED).collect::<String>().to_lowercase()
}

/// The known word that `text` is most likely a slip for.
pub(crate) fn nearest<'a>(text: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let text = comparable(text);
    let scored = known.into_iter().filter(|word| word.len() <= LONGEST_COMPARED).map(|word| {
        let shares_start = text.len().min(word.len()) >= LEAST_SHARED_START
            && (word.starts_with(&text) || text.starts_with(word));
        let score = strsim::normalized_damerau_levenshtein(&text, word);
        (if shares_start { score.max(SHARED_START_LIKENESS) } else { score }, word)
    });
    scored
        .filter(|(score, _)| *score >= LEAST_LIKENESS)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, word)| word)
}

/// The known key that `key` is a slip for: a letter or two off, or only its first or last words. This is
/// stricter than [`nearest`], because most keys that we don't know are somebody's own.
pub(crate) fn near_miss<'a>(key: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let key = comparable(key).replace([' ', '-'], "_");
    let slips = |word: &str| {
        let is_part = word.strip_prefix(&key).is_some_and(|rest| rest.starts_with('_'))
            || word.strip_suffix(&key).is_some_and(|rest| rest.ends_with('_'));
        let allowed = match word.len() {
            0..4 => 0,
            4..9 => 1,
            _ => 2,
        };
        let distance = strsim::damerau_levenshtein(&key, word);
        (distance <= allowed || (is_part && key.len() >= 4)).then_some(distance)
    };
    known
        .into_iter()
        .filter_map(|word| Some((slips(word)?, word)))
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, word)| word)
}

/// A remedy for an unknown word: the nearest of `known`, or else all of them.
pub(crate) fn advice<'a>(text: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(text, known.clone()) {
        Some(word) => format!("write \"{}\" if you meant that", excerpt(word)),
        None => format!("use one of {}", excerpt(&known.into_iter().collect::<Vec<_>>().join(", "))),
    }
}

/// `12,345`.
pub(crate) fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 file`, `2 files`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_find_their_word_and_strangers_find_none() {
        let known = ["grip", "emitter", "left_only", "right_only"];
        assert_eq!(nearest("girp", known), Some("grip"));
        assert_eq!(nearest("Emiter", known), Some("emitter"));
        assert_eq!(nearest("left", known), Some("left_only"));
        assert_eq!(nearest("banana", known), None);
    }
}
