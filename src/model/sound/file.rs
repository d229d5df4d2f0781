//! Users' own sound files.

use std::fmt;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::header;
use super::named::NamedSound;
use crate::json::limits;
use crate::model::scene::time::TICKS_PER_SECOND;

pub(crate) const EXTENSIONS: &[&str] = &["wav", "ogg", "oga", "mp3"];

#[derive(Clone)]
pub(crate) struct AudioFile {
    /// As the scene writes it.
    pub reference: Arc<str>,
    /// How long it lasts, by its headers.
    pub ticks: u32,
    /// `None` if it is missing, or was too large for the take that it comes from.
    pub bytes: Option<Arc<[u8]>>,
    /// Of the bytes.
    pub checksum: u64,
}

impl AudioFile {
    /// The error says what is wrong with it, and quotes none of it.
    pub fn new(reference: &str, bytes: Vec<u8>) -> Result<Self, String> {
        let ticks = (header::seconds(&bytes)? * f64::from(TICKS_PER_SECOND)).ceil() as u32;
        if ticks > limits::SOUND_MINUTES * 60 * TICKS_PER_SECOND {
            return Err(format!("it is longer than the limit of {} minutes", limits::SOUND_MINUTES));
        }
        Ok(Self { reference: reference.into(), ticks, checksum: xxh3_64(&bytes), bytes: Some(bytes.into()) })
    }

    /// One that can't be played.
    pub fn absent(reference: &str, ticks: u32) -> Self {
        Self { reference: reference.into(), ticks, bytes: None, checksum: 0 }
    }
}

impl PartialEq for AudioFile {
    fn eq(&self, other: &Self) -> bool {
        self.reference == other.reference && self.checksum == other.checksum
    }
}

impl fmt::Debug for AudioFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AudioFile({:?})", self.reference)
    }
}

/// What a cue plays.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SoundRef {
    Named(NamedSound),
    File(AudioFile),
}

impl SoundRef {
    pub fn ticks(&self) -> u32 {
        match self {
            Self::Named(sound) => sound.ticks(),
            Self::File(file) => file.ticks,
        }
    }
}
