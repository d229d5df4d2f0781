//! Enumerated words, and making text from a file safe and short enough to show.

use std::borrow::Cow;
use std::path::{MAIN_SEPARATOR, Path};

/// Characters of a value that a message quotes.
const EXCERPT_CHARS: usize = 240;
/// Among up to this many IDs, an unknown one comes with the nearest. The search is linear.
pub(crate) const MAX_IDS_TO_SUGGEST: usize = 500;

/// An enum whose variants are written as fixed words.
pub(crate) trait Keyword: Copy + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;

    /// Forgives letter case, outer spaces, and a space or hyphen in place of `_`.
    fn parse(text: &str) -> Option<Self> {
        let fold = |byte: u8| if matches!(byte, b' ' | b'-') { b'_' } else { byte.to_ascii_lowercase() };
        let text = text.trim();
        Self::ALL.iter().copied().find(|word| word.name().bytes().map(fold).eq(text.bytes().map(fold)))
    }

    /// A remedy for an unknown word: the nearest known one, or else all of them.
    fn advice(text: &str) -> String {
        advice(text, Self::ALL.iter().map(|word| word.name()))
    }
}

/// Declares an enum with its words, and implements `Keyword`, `Display` and `Serialize` for it.
macro_rules! keywords {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        $vis enum $name { $($(#[$doc])* #[serde(rename = $word)] $variant,)+ }

        impl $crate::document::words::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $word,)+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::document::words::Keyword::name(*self))
            }
        }
    };
}
pub(crate) use keywords;

/// The known word that `text` is most likely a slip for.
pub(crate) fn nearest<'a>(text: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let text = text.trim().chars().take(64).collect::<String>().to_lowercase();
    let scored = known.into_iter().filter(|word| word.len() <= 64).map(|word| {
        let shares_start =
            text.len().min(word.len()) >= 3 && (word.starts_with(&text) || text.starts_with(word));
        let score = strsim::normalized_damerau_levenshtein(&text, word);
        (if shares_start { score.max(0.7) } else { score }, word)
    });
    scored.filter(|(score, _)| *score >= 0.6).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, word)| word)
}

/// A remedy for an unknown word: the nearest of `known`, or else all of them.
pub(crate) fn advice<'a>(text: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(text, known.clone()) {
        Some(word) => format!("write \"{word}\" if you meant that"),
        None => format!("use one of {}", excerpt(&known.into_iter().collect::<Vec<_>>().join(", "))),
    }
}

/// Whether a terminal would act on a character, or reorder text around it, instead of showing it.
pub(crate) fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes whatever a terminal would act on.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let escape = |c: char| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect::<String>().into()
}

/// Text for XML or HTML content, or an attribute in quotes. What XML can't hold at all is spelled out.
pub(crate) fn xml(text: &str) -> String {
    let escape = |c: char| match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        '\n' | '\t' => c.to_string(),
        _ if is_unsafe(c) || matches!(c, '\u{fffe}' | '\u{ffff}') => c.escape_default().to_string(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// JSON text on one line, cut short if it is very long.
pub(crate) fn excerpt(text: &str) -> String {
    // Looking no further keeps the cost fixed, however long the value is.
    let start = &text[..text.floor_char_boundary(EXCERPT_CHARS * 16)];
    let mut chars = start.lines().enumerate().flat_map(|(index, line)| {
        let joint = (index > 0).then_some(' ');
        joint.into_iter().chain(line.trim_start().chars())
    });
    let mut short: String = chars.by_ref().take(EXCERPT_CHARS).collect();
    short.extend((chars.next().is_some() || start.len() < text.len()).then_some('…'));
    printable(&short).into_owned()
}

/// A path as reports give it: with forward slashes on every platform.
pub(crate) fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A path that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(&portable(path)).into_owned()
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

    #[test]
    fn terminal_controls_are_escaped() {
        assert_eq!(printable("a\x1b[31m\n\u{9b}\u{202e}é"), "a\\u{1b}[31m\\n\\u{9b}\\u{202e}é");
    }
}
