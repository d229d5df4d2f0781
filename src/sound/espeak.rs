//! Words spoken by `espeak-ng`, which is run as a program and need not be installed.

use std::io::{ErrorKind, Seek, Write};
use std::process::Command;

use super::decode::decoded;
use super::units::{self, Stereo};
use crate::base::escape::excerpt;

const PROGRAM: &str = "espeak-ng";
const NOT_INSTALLED: &str = "espeak-ng is not on the PATH";
/// Words a minute: its usual pace, and the fastest at which it can be followed.
const USUAL_PACE: f64 = 170.0;
const FASTEST_PACE: f64 = 400.0;
/// Characters of a line that are spoken, and seconds of that which are kept.
const LONGEST_TEXT: usize = 1_000;
const LONGEST_SPEECH: f64 = 120.0;

pub(super) struct Request<'a> {
    pub text: &'a str,
    pub language: &'a str,
    /// Semitones above its usual pitch.
    pub semitones: f64,
    /// A factor on its usual pace.
    pub pace: f64,
    /// It speaks faster if it would take longer.
    pub seconds: f64,
}

/// The error says why there is no speech.
pub(super) fn speak(request: &Request<'_>) -> Result<Vec<Stereo>, String> {
    let pace = USUAL_PACE * request.pace;
    let speech = speak_at(pace, request)?;
    let excess = units::seconds(speech.len()) / request.seconds;
    // Pauses shrink less than words do.
    if excess > 1.0 { speak_at((pace * excess * 1.05).min(FASTEST_PACE), request) } else { Ok(speech) }
}

fn speak_at(pace: f64, request: &Request<'_>) -> Result<Vec<Stereo>, String> {
    let failed = |cause: std::io::Error| format!("espeak-ng can't be started: {cause}");
    let mut input = tempfile::tempfile().map_err(failed)?;
    input.write_all(plain(request.text).as_bytes()).and_then(|()| input.rewind()).map_err(failed)?;
    // Its pitch goes from 0 to 99, at about five steps to a semitone.
    let pitch = (50.0 + 5.0 * request.semitones).clamp(0.0, 99.0);
    let output = Command::new(PROGRAM)
        .args(["--stdin", "--stdout", "-z", "-b", "1", "-v", request.language])
        .args(["-s", &format!("{pace:.0}"), "-p", &format!("{pitch:.0}")])
        .stdin(input)
        .output()
        .map_err(
            |cause| if cause.kind() == ErrorKind::NotFound { NOT_INSTALLED.into() } else { failed(cause) },
        )?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let cause = said.lines().next().map_or(output.status.to_string(), |line| excerpt(line).to_string());
        return Err(format!("espeak-ng failed for the language \"{}\": {cause}", request.language));
    }
    decoded(output.stdout.into(), LONGEST_SPEECH)
        .map_err(|cause| format!("espeak-ng gave no speech: {cause}"))
}

/// It would take control characters for commands, and what is in double brackets for phonemes.
fn plain(text: &str) -> String {
    let spoken = |it: char| if it.is_control() || it == '[' || it == ']' { ' ' } else { it };
    text.chars().take(LONGEST_TEXT).map(spoken).chain(['\n']).collect()
}
