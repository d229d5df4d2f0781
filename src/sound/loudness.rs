//! Measuring loudness as ITU-R BS.1770 does, and bringing a film to one loudness without clipping.
//!
//! The samples are measured once, a millisecond at a time. The gain and the limiter are then worked out on those
//! measurements alone, and applied once.

use super::units::{RATE, Stereo, gain};

/// LUFS: what video sites and podcasts ask for.
const TARGET: f64 = -16.0;
/// Decibels below full scale that no peak passes. A lossy encoder needs the rest.
const CEILING: f64 = -2.0;
/// Decibels that a mix is raised by at most, so that a film with one faint tap doesn't make a bang of it.
const MOST_GAIN: f64 = 30.0;
/// Decibels that the limiter may take off the highest peak. More would flatten every knock into a buzz.
const MOST_LIMITING: f64 = 18.0;
/// Decibels in a millisecond by which the limiter closes before a peak, and opens after it.
const CLOSING: f64 = 2.0;
const OPENING: f64 = 0.25;

/// Samples in a millisecond.
const SLICE: usize = RATE as usize / 1000;
/// Loudness is taken over blocks of four hops, and a hop is so many slices.
const HOP: usize = 100;
const HOPS_IN_A_BLOCK: usize = 4;
/// LUFS. A quieter block is silence.
const ABSOLUTE_GATE: f64 = -70.0;
/// A block with less than this share of the mean power is a pause.
const RELATIVE_GATE: f64 = 0.1;

#[derive(Clone, Copy)]
struct Biquad {
    zeros: [f64; 3],
    poles: [f64; 2],
    state: [f64; 2],
}

/// The standard's filters for 48 kHz: a shelf for the head, and a high pass.
const K_WEIGHTING: [Biquad; 2] = [
    Biquad {
        zeros: [1.535_124_859_586_97, -2.691_696_189_406_38, 1.198_392_810_852_85],
        poles: [-1.690_659_293_182_41, 0.732_480_774_215_85],
        state: [0.0; 2],
    },
    Biquad { zeros: [1.0, -2.0, 1.0], poles: [-1.990_047_454_833_98, 0.990_072_250_366_21], state: [0.0; 2] },
];

impl Biquad {
    fn pass(&mut self, input: f64) -> f64 {
        let output = self.zeros[0] * input + self.state[0];
        self.state[0] = self.zeros[1] * input - self.poles[0] * output + self.state[1];
        self.state[1] = self.zeros[2] * input - self.poles[1] * output;
        output
    }
}

#[derive(Clone, Copy, Default)]
struct Slice {
    /// Weighted, and of both channels.
    energy: f64,
    /// With an estimate of what lies between the samples.
    peak: f64,
}

/// What one channel's measurement carries from sample to sample.
#[derive(Clone, Copy)]
struct Meter {
    filters: [Biquad; 2],
    /// The oldest first.
    recent: [f64; 3],
}

impl Meter {
    const AT_REST: Self = Self { filters: K_WEIGHTING, recent: [0.0; 3] };

    fn take(&mut self, sample: f64, slice: &mut Slice) {
        let shelved = self.filters[0].pass(sample);
        let weighted = self.filters[1].pass(shelved);
        slice.energy += weighted * weighted;
        let [first, second, third] = self.recent;
        let between = 0.625 * (second + third) - 0.125 * (first + sample);
        slice.peak = slice.peak.max(sample.abs()).max(between.abs());
        self.recent = [second, third, sample];
    }
}

fn slices(audio: &[Stereo]) -> Vec<Slice> {
    let [mut left, mut right] = [Meter::AT_REST; 2];
    let measure = |samples: &[Stereo]| {
        let mut slice = Slice::default();
        if *samples == [[0.0; 2]; SLICE] {
            [left, right] = [Meter::AT_REST; 2];
            return slice;
        }
        for sample in samples {
            left.take(sample[0].into(), &mut slice);
            right.take(sample[1].into(), &mut slice);
        }
        slice
    };
    audio.chunks(SLICE).map(measure).collect()
}

fn lufs(power: f64) -> f64 {
    10.0 * libm::log10(power) - 0.691
}

/// From the energy of each slice. `None` for silence.
fn gated(energies: &[f64]) -> Option<f64> {
    let mut hops: Vec<f64> = energies.chunks(HOP).map(|hop| hop.iter().sum()).collect();
    hops.resize(hops.len().max(HOPS_IN_A_BLOCK), 0.0);
    let power = |block: &[f64]| block.iter().sum::<f64>() / (HOPS_IN_A_BLOCK * HOP * SLICE) as f64;
    let mean = |powers: &[f64]| powers.iter().sum::<f64>() / powers.len() as f64;
    let mut powers: Vec<_> = hops.windows(HOPS_IN_A_BLOCK).map(power).collect();
    powers.retain(|power| lufs(*power) > ABSOLUTE_GATE);
    if powers.is_empty() {
        return None;
    }
    let least = mean(&powers) * RELATIVE_GATE;
    powers.retain(|power| *power > least);
    Some(lufs(mean(&powers)))
}

/// In LUFS, or `None` for silence.
pub(super) fn integrated(audio: &[Stereo]) -> Option<f64> {
    gated(&Vec::from_iter(slices(audio).iter().map(|slice| slice.energy)))
}

/// The gain at the start of each slice and at the end of the last: `wanted`, but for where that would pass the ceiling.
fn limited(slices: &[Slice], wanted: f64) -> Vec<f64> {
    let ceiling = gain(CEILING);
    let mut gains = vec![wanted; slices.len() + 1];
    for (index, slice) in slices.iter().enumerate().filter(|(_, slice)| slice.peak * wanted > ceiling) {
        let most = ceiling / slice.peak;
        gains[index] = gains[index].min(most);
        gains[index + 1] = most;
    }
    let [closing, opening] = [CLOSING, OPENING].map(gain);
    for index in (0..slices.len()).rev() {
        gains[index] = gains[index].min(gains[index + 1] * closing);
    }
    for index in 0..slices.len() {
        gains[index + 1] = gains[index + 1].min(gains[index] * opening);
    }
    gains
}

/// Brings a mix to the target, or as near as the limits allow.
pub(super) fn master(audio: &mut [Stereo]) {
    /// Limiting takes back a part of each rise, so the gain is found in rounds.
    const ROUNDS: usize = 12;
    const CLOSE_ENOUGH: f64 = 0.05;
    let slices = slices(audio);
    let peak = slices.iter().map(|slice| slice.peak).fold(0.0, f64::max);
    let most = gain(MOST_GAIN).min(gain(CEILING + MOST_LIMITING) / peak);
    let mut wanted = most.min(1.0);
    let mut gains = limited(&slices, wanted);
    for _ in 0..ROUNDS {
        let energies =
            slices.iter().zip(gains.windows(2)).map(|(slice, ends)| slice.energy * ends[0] * ends[1]);
        let Some(loudness) = gated(&Vec::from_iter(energies)) else { break };
        if (TARGET - loudness).abs() < CLOSE_ENOUGH {
            break;
        }
        wanted = most.min(wanted * gain(TARGET - loudness));
        gains = limited(&slices, wanted);
    }
    for ((samples, slice), ends) in audio.chunks_mut(SLICE).zip(&slices).zip(gains.windows(2)) {
        if slice.peak == 0.0 {
            continue;
        }
        let mut gain = ends[0] as f32;
        let rise = (ends[1] - ends[0]) as f32 / SLICE as f32;
        for sample in samples {
            *sample = [sample[0] * gain, sample[1] * gain];
            gain += rise;
        }
    }
}
