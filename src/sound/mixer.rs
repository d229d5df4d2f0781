//! Adding sounds up, each at its time and on its side.

use std::f64::consts::FRAC_PI_4;
use std::ops::Range;

use super::units::{Stereo, gain, samples, seconds};

/// Decibels below full scale that a sound of level 1 is mixed at. The whole is brought to its loudness afterwards.
pub(super) const SPEECH_DECIBELS: f64 = -18.0;
/// Seconds that a sound takes to stop when it is cut off, which would otherwise click.
const CUT_SECONDS: f64 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Seconds into the film. What comes before zero is not heard.
    pub start: f64,
    /// Likewise. It is cut off there.
    pub end: f64,
    /// A factor on its amplitude, where speech has 1.
    pub level: f64,
    /// From -1 on the left to 1 on the right.
    pub pan: f64,
}

impl Placement {
    /// In the middle, and for as long as it lasts.
    pub fn at(start: f64, level: f64) -> Self {
        Self { start, end: f64::INFINITY, level, pan: 0.0 }
    }

    /// The power of the two together is the same for any pan.
    fn gains(self) -> Stereo {
        let (right, left) = libm::sincos((self.pan + 1.0) * FRAC_PI_4);
        [left, right].map(|side| (side * self.level * gain(SPEECH_DECIBELS)) as f32)
    }
}

pub(super) struct Mixer {
    pub audio: Vec<Stereo>,
}

impl Mixer {
    pub fn new(seconds: f64) -> Self {
        Self { audio: vec![[0.0; 2]; samples(seconds)] }
    }

    pub fn add_mono(&mut self, wave: &[f32], placement: Placement) {
        self.add(wave.len(), |index| [wave[index]; 2], placement);
    }

    pub fn add_stereo(&mut self, audio: &[Stereo], placement: Placement) {
        self.add(audio.len(), |index| audio[index], placement);
    }

    /// `sample` gives each of a sound's own, of which there are `length`.
    pub fn add(&mut self, length: usize, sample: impl Fn(usize) -> Stereo, placement: Placement) {
        let first = samples(placement.start);
        let missed = samples(-placement.start);
        let cut = samples(placement.end).min(self.audio.len());
        let end = cut.min(first + length.saturating_sub(missed));
        let fading: Range<usize> = cut.saturating_sub(samples(CUT_SECONDS))..cut;
        let [left, right] = placement.gains();
        for index in first..end {
            let own = sample(index - first + missed);
            let share = if index < fading.start { 1.0 } else { (cut - index) as f32 / fading.len() as f32 };
            let sum = &mut self.audio[index];
            *sum = [sum[0] + own[0] * left * share, sum[1] + own[1] * right * share];
        }
    }

    pub fn seconds(&self) -> f64 {
        seconds(self.audio.len())
    }
}
