//! The beats of a line of text, found without knowing its language.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A line has time for no more.
const MOST: usize = 2_000;
const MOST_CHARACTERS: usize = 10 * MOST;
/// Seconds for a syllable: at the usual pace, and at the fastest. What doesn't fit even then is left out.
const USUAL_BEAT: f64 = 0.17;
const FASTEST_BEAT: f64 = 0.065;
/// The share of a bubble's time that its line may take.
const FILL: f64 = 0.92;
/// In syllables: the pause after a word, a comma and a sentence.
const WORD_GAP: f64 = 0.25;
const COMMA_GAP: f64 = 1.2;
const SENTENCE_GAP: f64 = 1.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Vowel {
    A,
    E,
    I,
    O,
    U,
}

/// How a sentence ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tune {
    Statement,
    Question,
    Exclamation,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Syllable {
    pub vowel: Vowel,
    /// The letter before its vowel, if there is one.
    pub onset: Option<char>,
    pub begins_word: bool,
    /// The pause after it, in syllables.
    pub gap: f64,
    pub tune: Tune,
    /// Where it is in its sentence, from 0 to 1 for the last.
    pub progress: f64,
}

/// Of the Latin, Greek and Cyrillic alphabets, in lower case and without accents.
fn vowel_of(letter: char) -> Option<Vowel> {
    let letters = [
        ("aæαая", Vowel::A),
        ("eœεηеэє", Vowel::E),
        ("iyıιиыі", Vowel::I),
        ("oøοωо", Vowel::O),
        ("uυую", Vowel::U),
    ];
    letters.into_iter().find(|(letters, _)| letters.contains(letter)).map(|(_, vowel)| vowel)
}

/// For a character whose sound isn't known. The same one always gets the same.
fn some_vowel(character: char) -> Vowel {
    [Vowel::A, Vowel::E, Vowel::I, Vowel::O, Vowel::U][character as usize % 5]
}

/// Chinese, Japanese and Korean have one or more syllables to a character, and a digit is one too.
fn is_a_syllable(character: char) -> bool {
    character.is_numeric() || ('\u{2e80}'..='\u{d7af}').contains(&character)
}

/// Each run of vowels is a syllable. A word without any has one for every two letters.
fn of_word(word: &[char]) -> Vec<(Vowel, Option<char>)> {
    let plain = |character: &char| character.to_lowercase().nfd().next().unwrap_or(*character);
    let letters: Vec<_> = word.iter().map(plain).collect();
    let mut found = Vec::new();
    for (index, letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| letters[before]);
        if is_a_syllable(word[index]) {
            found.push((some_vowel(word[index]), None));
        } else if let Some(vowel) = vowel_of(*letter)
            && before.and_then(vowel_of).is_none()
        {
            found.push((vowel, before));
        }
    }
    if found.is_empty() {
        found.extend(letters.chunks(2).map(|pair| (some_vowel(pair[0]), Some(pair[0]))));
    }
    found
}

/// A syllable in time, which a voice and a mouth both follow.
pub(crate) struct Beat {
    pub syllable: Syllable,
    /// Seconds from the start of the line.
    pub start: f64,
    pub seconds: f64,
}

/// Those of a line that shows for some seconds. `pace` is a factor on the usual one, which quickens to fit.
pub(crate) fn timed(text: &str, seconds: f64, pace: f64) -> Vec<Beat> {
    let syllables = of(text);
    let length: f64 = syllables.iter().map(|syllable| 1.0 + syllable.gap).sum();
    let beat = (USUAL_BEAT / pace).min(seconds * FILL / length).max(FASTEST_BEAT);
    let mut beats = Vec::new();
    let mut start = 0.0;
    for syllable in syllables {
        if start + beat > seconds {
            break;
        }
        beats.push(Beat { syllable, start, seconds: beat });
        start += beat * (1.0 + syllable.gap);
    }
    beats
}

pub(crate) fn of(text: &str) -> Vec<Syllable> {
    let characters: Vec<_> = text
        .chars()
        .take(MOST_CHARACTERS)
        .filter(|it| !is_combining_mark(*it) && !"'’".contains(*it))
        .collect();
    let mut syllables = Vec::<Syllable>::new();
    let mut sentence_start = 0;
    for run in characters.chunk_by(|a, b| a.is_alphanumeric() == b.is_alphanumeric()) {
        if run[0].is_alphanumeric() {
            let syllable = |(index, (vowel, onset))| Syllable {
                vowel,
                onset,
                begins_word: index == 0,
                gap: 0.0,
                tune: Tune::Statement,
                progress: 0.0,
            };
            syllables.extend(of_word(run).into_iter().enumerate().map(syllable));
            if syllables.len() > MOST {
                syllables.truncate(MOST);
                break;
            }
            continue;
        }
        let has = |marks: &str| run.iter().any(|mark| marks.contains(*mark));
        let endings = [("?？؟", Tune::Question), ("!！", Tune::Exclamation), (".。…।", Tune::Statement)];
        let mut gap = if has(",;:—–、，،") { COMMA_GAP } else { WORD_GAP };
        if let Some((_, tune)) = endings.into_iter().find(|(marks, _)| has(marks)) {
            end_sentence(&mut syllables[sentence_start..], tune);
            sentence_start = syllables.len();
            gap = SENTENCE_GAP;
        }
        if let Some(last) = syllables.last_mut() {
            last.gap = gap;
        }
    }
    end_sentence(&mut syllables[sentence_start..], Tune::Statement);
    if let Some(last) = syllables.last_mut() {
        last.gap = 0.0;
    }
    syllables
}

fn end_sentence(syllables: &mut [Syllable], tune: Tune) {
    let count = syllables.len() as f64;
    for (number, syllable) in (1..).zip(syllables) {
        syllable.tune = tune;
        syllable.progress = f64::from(number) / count;
    }
}
