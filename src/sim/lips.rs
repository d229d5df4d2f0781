//! The shape of a mouth as it says a line, in time with its voice. This is only drawn.

use crate::base::geometry::{Vec2, vec2};
use crate::model::rig::Mood;
use crate::model::scene::{Speech, time};
use crate::model::sound::syllables::{self, Vowel};

/// As [`Face::saying`](crate::model::rig::Face::saying) takes it.
fn shape(vowel: Vowel) -> Vec2 {
    match vowel {
        Vowel::A => vec2(0.1, 0.34),
        Vowel::E | Vowel::I => vec2(0.3, 0.2),
        Vowel::O | Vowel::U => vec2(-0.3, 0.3),
    }
}

impl Speech {
    /// Whether its bubble is a thought, which other figures don't hear.
    pub(super) fn is_silent(&self) -> bool {
        self.visual.bubble_style.as_deref() == Some("thought")
    }

    /// After some ticks of it.
    pub(super) fn lips(&self, ticks: u32, mood: Mood) -> Vec2 {
        let loudness = match self.visual.bubble_style.as_deref() {
            _ if self.is_silent() => return Vec2::ZERO,
            Some("yell") => 1.4,
            Some("whisper") => 0.5,
            _ => 1.0,
        };
        // A recording is taken to last as long as its bubble.
        let pace = if self.audio.is_some() { f64::MIN_POSITIVE } else { mood.pace() };
        let now = time::seconds(ticks);
        let beats = syllables::timed(&self.text, time::seconds(self.ticks), pace);
        let current = beats.iter().find(|beat| (beat.start..beat.start + beat.seconds).contains(&now));
        current.map_or(Vec2::ZERO, |beat| {
            let opening = 1.0 - (2.0 * (now - beat.start) / beat.seconds - 1.0).abs();
            shape(beat.syllable.vowel) * (loudness * opening)
        })
    }
}
