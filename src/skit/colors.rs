//! The colours that a skit names. The plain ones are chosen to read well on every stock set.

use crate::base::geometry::Color;

/// How many of the first colours of [`PALETTE`] figures get in turn, when the script gives them none.
const FIGURE_COLORS: usize = 10;
const PALETTE: [(&str, u32); 13] = [
    ("white", 0xf5f7faff),
    ("orange", 0xff9a3cff),
    ("blue", 0x4a9dffff),
    ("pink", 0xff8fc0ff),
    ("yellow", 0xffd84aff),
    ("green", 0x4fd36fff),
    ("red", 0xf2524fff),
    ("purple", 0xb183f7ff),
    ("cyan", 0x52e0e8ff),
    ("brown", 0xb07a4aff),
    ("grey", 0xaab1bdff),
    ("black", 0x20222bff),
    ("gray", 0xaab1bdff),
];

pub(crate) const NAMES: [&str; PALETTE.len()] = {
    let mut names = [""; PALETTE.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = PALETTE[index].0;
        index += 1;
    }
    names
};

/// A name in lower case, or `#` and hex digits.
pub(crate) fn named(text: &str) -> Option<Color> {
    if let Some((_, rgba)) = PALETTE.iter().find(|(name, _)| *name == text) {
        return Some(Color::hex(*rgba));
    }
    // Without its `#`, "bed" or "face" is a word.
    let is_word_of_digits = !text.starts_with('#') && Color::parse(text).is_some();
    Color::parse_or_name(text).filter(|color| !is_word_of_digits && color.a > 0).map(Color::opaque)
}

/// Those that are not `taken`, and then all of them over and over.
pub(super) fn spare(taken: Vec<Color>) -> impl Iterator<Item = Color> {
    let all = PALETTE[..FIGURE_COLORS].iter().map(|(_, rgba)| Color::hex(*rgba));
    all.clone().filter(move |color| !taken.contains(color)).chain(all.cycle())
}
