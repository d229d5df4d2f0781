//! What a scene or a figure says about sound. No sample is made or decoded here.

mod file;
mod header;
mod named;
pub(crate) mod syllables;
mod voice;

pub(crate) use file::{AudioFile, EXTENSIONS, SoundRef};
pub(crate) use named::NamedSound;
pub(crate) use voice::{PITCHES, Timbre, Voice, VoiceKind};
