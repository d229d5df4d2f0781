//! Music under a film: it repeats, makes way for speech, and fades out.

use std::ops::Range;

use super::mixer::{Mixer, Placement};
use super::units::{Stereo, gain, samples, seconds};

/// Against speech: by itself, and how much lower it goes while someone speaks.
const DECIBELS: f64 = -5.0;
const DUCKED_DECIBELS: f64 = -11.0;
/// Seconds that it takes to go down before a line, and to come back after it. It stays down through a shorter pause
/// than those take together.
const DUCKING: f64 = 0.2;
const RETURNING: f64 = 0.6;
/// Seconds that it takes to fade out, or a quarter of its time if that is less.
const FADE_OUT: f64 = 1.5;
/// Samples that share one level: a millisecond.
const STEP: usize = 48;

/// Its times are seconds into the film.
pub(super) struct Stretch {
    /// It starts before zero in a recording that leaves out the beginning.
    pub time: Range<f64>,
    pub volume: f64,
}

/// `speech` has the times in which someone speaks, in order of their starts.
pub(super) fn add(mixer: &mut Mixer, music: &[Stereo], stretch: &Stretch, speech: &[Range<f64>]) {
    let Range { start, end } = stretch.time;
    if music.is_empty() || end <= start {
        return;
    }
    let length = samples(end - start);
    let fade_out = FADE_OUT.min((end - start) / 4.0);
    let speech = joined(speech);
    let level_at = |step: usize| {
        let time = start + seconds(step * STEP);
        (gain(DUCKED_DECIBELS * ducked(time, &speech)) * ((end - time) / fade_out).min(1.0)) as f32
    };
    let levels: Vec<_> = (0..length.div_ceil(STEP)).map(level_at).collect();
    let sample = |index: usize| {
        let [left, right] = music[index % music.len()];
        let level = levels[index / STEP];
        [left * level, right * level]
    };
    mixer.add(length, sample, Placement::at(start, stretch.volume * gain(DECIBELS)));
}

fn joined(speech: &[Range<f64>]) -> Vec<Range<f64>> {
    let mut joined = Vec::<Range<f64>>::new();
    for time in speech {
        match joined.last_mut() {
            Some(last) if time.start < last.end + RETURNING + DUCKING => last.end = last.end.max(time.end),
            _ => joined.push(time.clone()),
        }
    }
    joined
}

/// From 0 to 1 while someone speaks.
fn ducked(time: f64, speech: &[Range<f64>]) -> f64 {
    let Some(near) = speech.get(speech.partition_point(|speech| speech.end + RETURNING <= time)) else {
        return 0.0;
    };
    let going_down = 1.0 - (near.start - time) / DUCKING;
    let coming_back = 1.0 - (time - near.end) / RETURNING;
    going_down.min(coming_back).clamp(0.0, 1.0)
}
