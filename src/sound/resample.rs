//! Changing the sample rate, with a windowed sinc.

use std::f64::consts::PI;

use super::units::Stereo;

/// Zero crossings of the sinc on each side.
const CROSSINGS: f64 = 10.0;
/// The share of the lower rate's band that is kept. The filter falls off over the rest.
const BAND: f64 = 0.92;
/// Places between two samples that have weights of their own. The usual rates need no more to be exact.
const MOST_PHASES: u64 = 1280;

pub(super) fn resampled(audio: &[Stereo], from: u32, to: u32) -> Vec<Stereo> {
    if from == to {
        return audio.into();
    }
    let [from, to] = [from, to].map(u64::from);
    let cutoff = BAND * (to as f64 / from as f64).min(1.0);
    let reach = (CROSSINGS / cutoff).ceil() as usize;
    let phases = (to / greatest_common_divisor(from, to)).min(MOST_PHASES);
    let kernels: Vec<_> =
        (0..phases).map(|phase| kernel(phase as f64 / phases as f64, reach, cutoff)).collect();
    let padding = vec![[0.0; 2]; reach];
    let padded = [&padding[1..], audio, &padding[..]].concat();
    let silence = vec![[0.0; 2]; 2 * reach];
    let sample = |index: u64| {
        let near = &padded[(index * from / to) as usize..][..2 * reach];
        if near == silence {
            return [0.0; 2];
        }
        let weights = &kernels[(index * from % to * phases / to) as usize][..];
        let [mut left, mut right] = [0.0; 2];
        // An iterator here makes a build without optimization three times slower.
        let mut tap = 0;
        while tap < 2 * reach {
            left += near[tap][0] * weights[tap];
            right += near[tap][1] * weights[tap];
            tap += 1;
        }
        [left, right]
    };
    (0..audio.len() as u64 * to / from).map(sample).collect()
}

/// The weights of the samples around a place, which is `offset` past the one numbered `reach - 1`.
fn kernel(offset: f64, reach: usize, cutoff: f64) -> Vec<f32> {
    let weight = |tap: usize| {
        let distance = tap as f64 - (reach - 1) as f64 - offset;
        let turn = PI * distance / reach as f64;
        let blackman = 0.42 + 0.5 * libm::cos(turn) + 0.08 * libm::cos(2.0 * turn);
        let angle = PI * distance * cutoff;
        blackman * if angle == 0.0 { 1.0 } else { libm::sin(angle) / angle }
    };
    let weights: Vec<_> = (0..2 * reach).map(weight).collect();
    let sum: f64 = weights.iter().sum();
    weights.iter().map(|weight| (weight / sum) as f32).collect()
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
