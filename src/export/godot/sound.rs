//! A cutscene's sound as a Godot resource, which needs no import.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::fingerprint;
use crate::sound::Track;

/// Godot's number for samples of 16 bits.
const PCM_16: u8 = 1;

pub(super) fn stream(track: &Track) -> String {
    let track = track.compact();
    let text = format!(
        "[gd_resource type=\"AudioStreamWAV\" format=4]\n\n; Exported by stickstage\n\n[resource]\n\
         data = PackedByteArray(\"{}\")\n\
         format = {PCM_16}\n\
         mix_rate = {}\n\
         stereo = true\n",
        BASE64_STANDARD.encode(track.pcm()),
        track.rate
    );
    let fingerprint = fingerprint::of(&text).map(|found| found.actual).unwrap_or_default();
    format!("{text}{} = \"{fingerprint}\"\n", fingerprint::KEY)
}
