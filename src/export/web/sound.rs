//! A film's sound, held in its page.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::sound::Track;

/// The button that turns it on, with the samples in it.
pub(super) fn button(track: &Track) -> String {
    let track = track.compact();
    format!(
        "<button id=\"sound\" title=\"Sound on or off (M)\" aria-pressed=\"false\" data-rate=\"{}\" \
         data-samples=\"{}\">Sound</button>\n",
        track.rate,
        BASE64_STANDARD.encode(packed(&track.pcm()))
    )
}

/// Each sample is given as its difference from the last on its side. All the low bytes come first, and then the high
/// ones, which are mostly alike and so compress well.
fn packed(pcm: &[u8]) -> Vec<u8> {
    let samples = pcm.as_chunks::<2>().0;
    let mut planes = vec![0; pcm.len()];
    let mut last = [0; 2];
    for (index, sample) in samples.iter().enumerate() {
        let sample = i16::from_le_bytes(*sample);
        let difference = sample.wrapping_sub(std::mem::replace(&mut last[index % 2], sample));
        [planes[index], planes[samples.len() + index]] = difference.to_le_bytes();
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&planes).and_then(|()| encoder.finish()).expect("writing to memory doesn't fail")
}
