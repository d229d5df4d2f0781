//! A film's sound, held in its page.
//!
//! The player's `loadAudio` reads it. It is in blocks, as the mean of the two sides and half their difference. A sample is
//! the number of steps by which it misses a guess from the two before it, and a louder block has larger steps. Those
//! numbers are small, and so compress well.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::sound::Track;

/// Samples that share a step: a hundredth of a second.
const BLOCK: usize = 240;
/// The weights of the last sample, and of the one before it, in a guess.
const GUESS: [f64; 2] = [1.6, -0.7];
/// Steps in a block's root mean square. This keeps the noise some 35 dB under the sound.
const STEPS_IN_LEVEL: f64 = 18.0;
/// Steps that a sample may miss by, with room left for the guess's own error.
const MOST_STEPS: f64 = 120.0;
/// The root of the smallest step, out of 32,768.
const FINEST: f64 = 3.0;

/// The button that turns it on, with the samples in it.
pub(super) fn button(track: &Track) -> String {
    let track = track.compact();
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    let zipped = encoder.write_all(&coded(&track.pcm())).and_then(|()| encoder.finish());
    format!(
        "<button id=\"sound\" title=\"Sound on or off (M)\" aria-pressed=\"false\" data-rate=\"{}\" \
         data-samples=\"{}\">Sound</button>\n",
        track.rate,
        BASE64_STANDARD.encode(zipped.expect("writing to memory doesn't fail"))
    )
}

fn guess([last, before]: [f64; 2]) -> f64 {
    GUESS[0] * last + GUESS[1] * before
}

/// The root of a block's step, which fits in a byte. `recent` has the two samples before it, of each channel.
fn step_root(block: &[[f64; 2]], mut recent: [[f64; 2]; 2]) -> f64 {
    let mut largest_miss = 0.0_f64;
    for samples in block {
        for (recent, &sample) in recent.iter_mut().zip(samples) {
            largest_miss = largest_miss.max((sample - guess(*recent)).abs());
            *recent = [sample, recent[0]];
        }
    }
    let level = (block.iter().map(|[mean, _]| mean * mean).sum::<f64>() / BLOCK as f64).sqrt();
    (level / STEPS_IN_LEVEL).max(largest_miss / MOST_STEPS).sqrt().ceil().max(FINEST)
}

/// The root of each block's step, then all the misses of the means, and then those of the differences.
fn coded(pcm: &[u8]) -> Vec<u8> {
    let of_frame = |&[a, b, c, d]: &[u8; 4]| {
        let [left, right] = [[a, b], [c, d]].map(|bytes| f64::from(i16::from_le_bytes(bytes)));
        [(left + right) / 2.0, (left - right) / 2.0]
    };
    let mut roots = Vec::new();
    let mut misses = [Vec::new(), Vec::new()];
    let mut recent = [[0.0; 2]; 2];
    for frames in pcm.as_chunks().0.chunks(BLOCK) {
        let mut block = Vec::from_iter(frames.iter().map(of_frame));
        block.resize(BLOCK, [0.0; 2]);
        let root = step_root(&block, recent);
        roots.push(root as u8);
        for (channel, recent) in recent.iter_mut().enumerate() {
            for samples in &block {
                let miss = ((samples[channel] - guess(*recent)) / (root * root)).round() as i8;
                *recent = [guess(*recent) + f64::from(miss) * root * root, recent[0]];
                misses[channel].push(miss.cast_unsigned());
            }
        }
    }
    [roots, misses.concat()].concat()
}
