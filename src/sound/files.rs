//! The sound files of a film, each decoded once and brought to the loudness of speech.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::decode::decoded;
use super::loudness;
use super::units::{Stereo, gain};
use crate::base::escape::excerpt;
use crate::model::sound::AudioFile;

/// LUFS, of a line of blips before it is mixed.
const SPEECH_LOUDNESS: f64 = -3.0;
/// Decibels that a recording is raised by at most. One that needs more has only noise in it.
const MOST_GAIN: f64 = 50.0;

pub(super) struct Files {
    /// Seconds of each that could be heard.
    seconds: f64,
    /// By checksum. `None` for one that can't be decoded.
    known: BTreeMap<u64, Option<Rc<[Stereo]>>>,
}

impl Files {
    pub fn new(seconds: f64) -> Self {
        Self { seconds, known: BTreeMap::new() }
    }

    /// `warn` hears why there are none. Reading the scene has already told of a file that is missing.
    pub fn samples(&mut self, file: &AudioFile, mut warn: impl FnMut(String)) -> Option<Rc<[Stereo]>> {
        let name = excerpt(&file.reference);
        let Some(bytes) = &file.bytes else {
            if file.ticks > 0 {
                warn(format!("\"{name}\" is left out, since it was too large to keep in the take"));
            }
            return None;
        };
        let decode = || match decoded(bytes.clone(), self.seconds) {
            Ok(audio) => Some(as_loud_as_speech(audio).into()),
            Err(cause) => {
                warn(format!("\"{name}\" is left out, since it can't be decoded: {cause}"));
                None
            }
        };
        self.known.entry(file.checksum).or_insert_with(decode).clone()
    }
}

pub(super) fn as_loud_as_speech(mut audio: Vec<Stereo>) -> Vec<Stereo> {
    // The mixer takes 3 dB off each side of what is in the middle.
    let Some(loudness) = loudness::integrated(&audio).map(|loudness| loudness - 3.0) else { return audio };
    let factor = gain((SPEECH_LOUDNESS - loudness).min(MOST_GAIN)) as f32;
    for sample in audio.as_flattened_mut() {
        *sample *= factor;
    }
    audio
}
