//! Finding a thing's name among the words of a file's name or a title.

/// What follows one of these is not the thing itself, as in "basket with a teapot".
const ASIDES: [&str; 7] = ["with", "of", "on", "in", "for", "and", "without"];
/// These end as a thing's name does, and are no such thing.
const FALSE_ENDINGS: [&str; 2] = ["password", "crossword"];
/// The fewest letters of a name that counts at the end of a longer word, as in "firesword".
const LEAST_ENDING: usize = 5;
/// Only this many words of a text are read.
const MOST_WORDS: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub text: String,
    pub words: Vec<String>,
    /// The words with nothing between them.
    pub glued: String,
    /// It is also a material, a filling or a common word, so any other name wins over it.
    pub is_weak: bool,
}

/// How well a name fits a text. The fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    is_strong: bool,
    is_whole_word: bool,
    is_before_any_aside: bool,
    word_count: usize,
    /// In English the thing comes last: a sword cane is a cane.
    place: usize,
    letters: usize,
}

/// In lower case. A word ends at anything but a letter, and before a capital that follows a small letter.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_small_letter = false;
    for letter in text.chars() {
        if follows_small_letter && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        follows_small_letter = letter.is_lowercase();
    }
    spaced.split_whitespace().take(MOST_WORDS).map(str::to_lowercase).collect()
}

fn is_one_or_many(word: &str, of: &str) -> bool {
    matches!(word.strip_prefix(of), Some("" | "s" | "es"))
}

pub(super) struct Text {
    words: Vec<String>,
    /// The place of the first of [`ASIDES`], or else the end.
    first_aside: usize,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let words = words(text);
        let first_aside =
            words.iter().position(|word| ASIDES.contains(&word.as_str())).unwrap_or(words.len());
        Self { words, first_aside }
    }
}

impl Name {
    /// `None` if it has no letter.
    pub fn new(text: &str) -> Option<Self> {
        let words = words(text);
        let glued = words.concat();
        (!words.is_empty()).then(|| Self { text: text.trim().into(), words, glued, is_weak: false })
    }

    /// Its words may be in any order, as in "axe-battle".
    pub fn fit(&self, Text { words: text, first_aside }: &Text) -> Option<Fit> {
        let place_of = |wanted: &String| text.iter().rposition(|word| is_one_or_many(word, wanted));
        let apart = || self.words.iter().map(place_of).collect::<Option<Vec<_>>>();
        let as_words = place_of(&self.glued).map(|place| vec![place]).or_else(apart);
        let is_ending = |word: &String| {
            self.glued.len() >= LEAST_ENDING
                && word.ends_with(&self.glued)
                && !FALSE_ENDINGS.contains(&&**word)
        };
        let is_whole_word = as_words.is_some();
        let places = as_words.or_else(|| Some(vec![text.iter().rposition(is_ending)?]))?;
        Some(Fit {
            is_strong: !self.is_weak,
            is_whole_word,
            is_before_any_aside: places.iter().any(|place| place < first_aside),
            word_count: places.len(),
            place: places.into_iter().max()?,
            letters: self.glued.len(),
        })
    }
}
