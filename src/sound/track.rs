//! Finished sound, and the bytes of it.

use std::io::{self, Write};

use super::resample::resampled;
use super::units::{self, RATE, Stereo};
use crate::fs::output::SOUND_STAMP;

/// Samples a second where the sound is held in a text file. It keeps everything up to 11 kHz.
const COMPACT_RATE: u32 = RATE / 2;
const BYTES_PER_SAMPLE: u32 = 4;
/// Samples that are turned into bytes at a time.
const BATCH: usize = 1 << 14;

pub(crate) struct Track {
    pub audio: Vec<Stereo>,
    pub rate: u32,
}

impl Track {
    pub fn is_silent(&self) -> bool {
        self.audio.iter().all(|sample| *sample == [0.0; 2])
    }

    /// With silence added, or its end cut off.
    pub fn lasting(mut self, seconds: f64) -> Self {
        self.audio.resize(units::samples(seconds * f64::from(self.rate) / f64::from(RATE)), [0.0; 2]);
        self
    }

    /// At half the size, for a web page or a Godot resource.
    pub fn compact(&self) -> Self {
        Self { audio: resampled(&self.audio, self.rate, COMPACT_RATE), rate: COMPACT_RATE }
    }

    /// Left and right in turn, each as 16 bits with the low byte first.
    pub fn pcm(&self) -> Vec<u8> {
        pcm(&self.audio)
    }

    pub fn write_wav(&self, out: &mut dyn Write) -> io::Result<()> {
        const PCM: u16 = 1;
        const CHANNELS: u16 = 2;
        const BITS: u16 = 16;
        let data_bytes = self.audio.len() as u32 * BYTES_PER_SAMPLE;
        let format = [
            &PCM.to_le_bytes()[..],
            &CHANNELS.to_le_bytes(),
            &self.rate.to_le_bytes(),
            &(self.rate * BYTES_PER_SAMPLE).to_le_bytes(),
            &(BYTES_PER_SAMPLE as u16).to_le_bytes(),
            &BITS.to_le_bytes(),
        ]
        .concat();
        let software = [&b"INFO"[..], &chunk(b"ISFT", SOUND_STAMP)].concat();
        let head = [&b"WAVE"[..], &chunk(b"fmt ", &format), &chunk(b"LIST", &software), b"data"].concat();
        let size = head.len() as u32 + 4 + data_bytes;
        out.write_all(&[&b"RIFF"[..], &size.to_le_bytes(), &head, &data_bytes.to_le_bytes()].concat())?;
        self.audio.chunks(BATCH).try_for_each(|batch| out.write_all(&pcm(batch)))
    }
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body].concat()
}

fn pcm(audio: &[Stereo]) -> Vec<u8> {
    let mut bytes = vec![0; audio.len() * BYTES_PER_SAMPLE as usize];
    for (pair, sample) in bytes.as_chunks_mut::<2>().0.iter_mut().zip(audio.as_flattened()) {
        *pair = ((sample * f32::from(i16::MAX)).round() as i16).to_le_bytes();
    }
    bytes
}
