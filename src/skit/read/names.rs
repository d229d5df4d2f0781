//! Finding the member that some words name.

use std::collections::{BTreeMap, BTreeSet};

use super::words::{Word, key_of};
use crate::base::words::nearest;
use crate::skit::script::Who;

/// Words in a name, at most.
pub(super) const LONGEST_NAME: usize = 8;

#[derive(Default)]
pub(super) struct Names {
    by_key: BTreeMap<String, Who>,
    /// Those that are unknown for a reason that has been reported.
    excused: BTreeSet<String>,
    /// Whether the set could not be read, so that any name may be one of its objects.
    pub is_open: bool,
}

impl Names {
    pub fn add(&mut self, key: String, who: Who) {
        self.by_key.entry(key).or_insert(who);
    }

    pub fn get(&self, key: &str) -> Option<Who> {
        self.by_key.get(key).copied()
    }

    pub fn find(&self, words: &[Word]) -> Option<Who> {
        self.get(&key_of(words))
    }

    /// The longest name that some words start with, and how many of them it takes.
    pub fn at_start_of(&self, words: &[Word]) -> Option<(Who, usize)> {
        (1..=words.len().min(LONGEST_NAME + 1))
            .rev()
            .find_map(|count| Some((self.find(&words[..count])?, count)))
    }

    pub fn nearest(&self, key: &str, is_wanted: impl Fn(Who) -> bool) -> Option<Who> {
        let keys = self.by_key.iter().filter(|(_, who)| is_wanted(**who)).map(|(key, _)| key.as_str());
        let has_word = |known: &&str| known.split(' ').any(|word| key.split(' ').any(|own| own == word));
        let is_one_off =
            |known: &&str| known.chars().count() > 1 && strsim::damerau_levenshtein(key, known) == 1;
        let near = nearest(key, keys.clone()).or_else(|| keys.clone().find(is_one_off));
        self.get(near.or_else(|| keys.clone().find(has_word))?)
    }

    /// Those that some words name, or nearly name.
    pub fn among(&self, words: &[Word]) -> Vec<Who> {
        let words = &words[..words.len().min(4 * LONGEST_NAME)];
        let at = |start: usize| match self.at_start_of(&words[start..]) {
            Some((who, _)) => Some(who),
            None if words[start].is_article() => None,
            None => self.nearest(&words[start].folded, |_| true),
        };
        (0..words.len()).filter_map(at).collect()
    }

    /// Returns whether an unknown name is news.
    pub fn excuse(&mut self, key: String) -> bool {
        self.excused.insert(key) && !self.is_open
    }
}
