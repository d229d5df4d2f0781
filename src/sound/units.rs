//! Samples, seconds and decibels.

/// Samples a second. A tick has a whole number of them.
pub(super) const RATE: u32 = 48_000;

/// One sample for the left and one for the right, from -1 to 1.
pub(super) type Stereo = [f32; 2];

/// The nearest number of samples, and none for a time below zero.
pub(super) fn samples(seconds: f64) -> usize {
    (seconds * f64::from(RATE)).round() as usize
}

pub(super) fn seconds(samples: usize) -> f64 {
    samples as f64 / f64::from(RATE)
}

/// The factor on an amplitude.
pub(super) fn gain(decibels: f64) -> f64 {
    libm::exp10(decibels / 20.0)
}

/// The factor on a pitch.
pub(super) fn interval(semitones: f64) -> f64 {
    libm::exp2(semitones / 12.0)
}
