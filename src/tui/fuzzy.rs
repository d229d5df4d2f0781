//! Loose matching, by which `hmr` finds the hammer.

use std::cmp::Reverse;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

/// The places of the texts that have the letters of each typed word in order, the best match first.
pub(super) fn ranked(typed: &str, texts: impl Iterator<Item = impl AsRef<str>>) -> Vec<usize> {
    let pattern = Pattern::new(typed, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
    let mut matcher = Matcher::new(Config::DEFAULT);
    let mut letters = Vec::new();
    let mut found = Vec::new();
    for (place, text) in texts.enumerate() {
        if let Some(score) = pattern.score(Utf32Str::new(text.as_ref(), &mut letters), &mut matcher) {
            found.push((Reverse(score), place));
        }
    }
    found.sort_unstable();
    found.into_iter().map(|(_, place)| place).collect()
}
