//! A cutscene's sound as a Godot resource, which needs no import.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::resource;
use crate::sound::Track;

/// Godot's number for samples of 16 bits.
const PCM_16: u8 = 1;

pub(super) fn stream(track: &Track) -> String {
    let track = track.compact();
    let properties = format!(
        "data = PackedByteArray(\"{}\")\n\
         format = {PCM_16}\n\
         mix_rate = {}\n\
         stereo = true\n",
        BASE64_STANDARD.encode(track.pcm()),
        track.rate
    );
    resource::file("AudioStreamWAV", &properties)
}
