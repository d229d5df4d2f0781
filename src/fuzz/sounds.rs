//! Sound files: our reading of their headers, and then the decoder.

use std::fs;

use fastrand::Rng;

use super::harness::{File, QUICK_CASES, fuzz_cases};
use super::mutation::damage_bytes;
use super::samples::in_repository;
use crate::model::sound::AudioFile;
use crate::sound::{Track, decoded};

/// Most of what a reader trusts is within this many bytes of the start.
const HEADER_BYTES: usize = 120;

#[test]
fn files() {
    let mut wav = Vec::new();
    Track { audio: vec![[0.25, -0.5]; 2000], rate: 8000 }.write_wav(&mut wav).unwrap();
    let read = |name| (name, fs::read(in_repository("tests/fixtures/sound").join(name)).unwrap());
    let samples = [("tone.wav", wav), read("tone.ogg"), read("tone.mp3")];
    let generate = |rng: &mut Rng| {
        let (name, sound) = rng.choice(&samples).unwrap();
        let mut parts = [sound[..HEADER_BYTES].to_vec(), sound[HEADER_BYTES..].to_vec()];
        for _ in 0..rng.u8(1..5) {
            damage_bytes(&mut parts[usize::from(rng.bool())], rng);
        }
        File { name, bytes: parts.concat() }
    };
    fuzz_cases(QUICK_CASES, generate, |file, _| {
        let bytes = AudioFile::new(file.name, file.bytes.clone()).ok()?.bytes?;
        let audio = decoded(bytes, 0.05).ok()?;
        assert!(audio.as_flattened().iter().all(|sample| sample.is_finite()));
        Some(())
    });
}
