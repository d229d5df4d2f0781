//! Anchor IDs: which are valid, and what the others are renamed to.

use std::collections::{HashMap, HashSet};

use super::ORIGIN;

const MAX_LENGTH: usize = 32;

pub(super) fn is_valid(id: &str) -> bool {
    id.len() <= MAX_LENGTH
        && id.starts_with(|c: char| c.is_ascii_lowercase())
        && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// Whether an ID has every letter and digit of the text that it was made from.
pub(super) fn keeps_letters(text: &str, id: &str) -> bool {
    let letters =
        |text: &str| text.to_lowercase().replace(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric(), "");
    letters(id).contains(&letters(text))
}

/// The ID that some text comes to, before it is cut to length and made unique.
pub(super) fn stem(text: &str) -> String {
    if is_valid(text) {
        return text.into();
    }
    collapsed(text)
}

/// The ASCII words of some text, with one `_` between each two.
pub(super) fn collapsed(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.take(MAX_LENGTH).collect::<Vec<_>>().join("_").to_ascii_lowercase();
    match stem.bytes().next() {
        None => "anchor".into(),
        Some(b'0'..=b'9') => format!("anchor_{stem}"),
        Some(_) => stem,
    }
}

/// Hands out IDs that are not in use.
pub(super) struct Namer {
    taken: HashSet<String>,
    /// The last suffix given for each stem, so that many copies don't each count up from 2.
    last_suffix: HashMap<String, usize>,
}

impl Namer {
    pub fn new<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            taken: taken.into_iter().chain([ORIGIN]).map(String::from).collect(),
            last_suffix: HashMap::new(),
        }
    }

    pub fn fresh(&mut self, text: &str) -> String {
        let stem = stem(text);
        let number = self.last_suffix.entry(stem.clone()).or_insert(0);
        loop {
            *number += 1;
            let suffix = if *number == 1 { String::new() } else { format!("_{number}") };
            let cut = &stem[..stem.len().min(MAX_LENGTH - suffix.len())];
            let id = if *number == 1 && cut == text {
                cut.into()
            } else {
                format!("{}{suffix}", cut.trim_end_matches('_'))
            };
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}

/// The ID of each key. Valid keys keep their names, the last copy where one is repeated, and the
/// rest are renamed in order.
pub(super) fn assign(keys: &[&str]) -> Vec<String> {
    let keepers: HashMap<&str, usize> =
        keys.iter().enumerate().filter(|(_, key)| is_valid(key)).map(|(index, key)| (*key, index)).collect();
    let mut namer = None;
    let name = |(index, key): (usize, &&str)| match keepers.get(key) == Some(&index) {
        true => key.to_string(),
        false => namer.get_or_insert_with(|| Namer::new(keepers.keys().copied())).fresh(key),
    };
    keys.iter().enumerate().map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invalid_keys_are_rebuilt_from_their_ascii_words() {
        let keys = ["  Primary Grip! ", "2nd", "", "日本", "Épée", "Origin", "_tip_", "a__b_"];
        let ids = ["primary_grip", "anchor_2nd", "anchor", "anchor_2", "p_e", "origin_2", "tip", "a__b_"];
        assert_eq!(assign(&keys), ids);
    }

    #[test]
    fn valid_keys_win_wherever_they_stand() {
        assert_eq!(assign(&["Grip", "grip", "grip_2", "grip"]), ["grip_3", "grip_4", "grip_2", "grip"]);
    }

    #[test]
    fn long_stems_are_cut_to_fit_their_suffix() {
        let long = format!("{}_bcdef", "a".repeat(29));
        let ids = assign(&[&long, &long]);
        assert_eq!(ids, [format!("{}_bc", "a".repeat(29)), format!("{}_2", "a".repeat(29))]);
    }
}
