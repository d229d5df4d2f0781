//! A line as pitched blips, one for each syllable.

use xxhash_rust::xxh3::xxh3_64;

use super::delivery::{Delivery, MIDDLE_PITCH, Speaker};
use super::dice::Dice;
use super::synth::{Part, buzz, noise};
use super::units::{gain, interval};
use crate::model::sound::Timbre;
use crate::model::sound::syllables::{self, Beat, Syllable, Tune, Vowel};

/// Hertz. A blip has no harmonic above this.
const BRIGHTEST: f64 = 4_500.0;

pub(super) struct Blip {
    /// Seconds from the start of the line.
    pub start: f64,
    /// Together they have the power of a sine, times the square of their level.
    pub parts: Vec<Part>,
}

/// The same words always have the same tune.
pub(super) fn of(text: &str, seconds: f64, speaker: &Speaker, delivery: Delivery) -> Vec<Blip> {
    let mut dice = Dice(xxh3_64(text.as_bytes()));
    let blip = |beat: Beat| Blip {
        start: beat.start,
        parts: parts(&beat.syllable, beat.seconds, speaker, delivery, &mut dice),
    };
    syllables::timed(text, seconds, delivery.pace).into_iter().map(blip).collect()
}

fn parts(
    syllable: &Syllable,
    beat: f64,
    speaker: &Speaker,
    delivery: Delivery,
    dice: &mut Dice,
) -> Vec<Part> {
    let is_last = syllable.progress == 1.0;
    let stress = if syllable.begins_word { 0.4 } else { -0.3 };
    // A sentence sinks as it goes on, and a question rises at its end.
    let (contour, last_bend) = match syllable.tune {
        Tune::Statement => (1.0 - 3.0 * syllable.progress, -2.0),
        Tune::Question => (5.0 * (3.0 * syllable.progress - 2.0).max(0.0), 5.0),
        Tune::Exclamation => (3.0 - 1.5 * syllable.progress, -3.0),
    };
    let hertz =
        speaker.hertz * interval(delivery.lift + contour + delivery.range * (stress + 0.6 * dice.signed()));
    let bend = if is_last { last_bend + delivery.bend / 2.0 } else { delivery.bend };
    let hold = beat * delivery.held;
    let loudness = if syllable.tune == Tune::Exclamation { 1.5 } else { 0.0 };
    let level = gain(delivery.decibels + loudness + 2.0 * stress);
    // A smaller throat has higher formants.
    let formants =
        formants(syllable.vowel).map(|formant| formant * libm::pow(speaker.hertz / MIDDLE_PITCH, 0.3));
    let mut parts = if delivery.is_whispered {
        formants.map(|formant| noise(formant * 1.2, 5.0).attack(0.02).level(0.7)).into()
    } else {
        let voiced = buzz(hertz, harmonics(hertz, formants, speaker.timbre, delivery.edge));
        vec![voiced.gliding(hertz * interval(bend), beat * 0.8).wobbling(delivery.tremor, 19.0).attack(0.008)]
    };
    parts = parts.into_iter().map(|part| part.hold(hold).decay(beat * 0.7)).collect();
    parts.extend(syllable.onset.and_then(consonant));
    parts.into_iter().map(|part| part.level(level)).collect()
}

/// The two pitches that the mouth favours.
fn formants(vowel: Vowel) -> [f64; 2] {
    match vowel {
        Vowel::A => [800.0, 1250.0],
        Vowel::E => [520.0, 1950.0],
        Vowel::I => [320.0, 2450.0],
        Vowel::O => [500.0, 880.0],
        Vowel::U => [340.0, 780.0],
    }
}

fn harmonics(hertz: f64, formants: [f64; 2], timbre: Timbre, edge: f64) -> impl Iterator<Item = f64> {
    /// Hertz from a formant at which its boost has halved.
    const WIDTH: f64 = 140.0;
    const BOOST: f64 = 3.0;
    let (slope, even_share) = match timbre {
        Timbre::Soft => (2.0, 1.0),
        Timbre::Bright => (1.2, 1.0),
        Timbre::Hollow => (1.2, 0.05),
    };
    (1..=((BRIGHTEST / hertz) as u32).max(1)).map(move |number| {
        let multiple = f64::from(number);
        let boosts =
            formants.map(|formant| (multiple * hertz - formant) / WIDTH).map(|off| BOOST / (1.0 + off * off));
        let share = if number % 2 == 0 { even_share } else { 1.0 };
        share * (1.0 + boosts[0] + boosts[1]) * libm::pow(multiple, edge - slope)
    })
}

/// A hiss or a click before the vowel.
fn consonant(letter: char) -> Option<Part> {
    if "szcxfjсзшщчцжфσζξφ".contains(letter) {
        Some(noise(5500.0, 1.5).attack(0.008).decay(0.07).level(0.25))
    } else if "ptkbdgqпткбдгπτκ".contains(letter) {
        Some(noise(2400.0, 1.0).decay(0.025).level(0.45))
    } else {
        None
    }
}
