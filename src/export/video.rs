//! MP4 and WebM files, encoded by `ffmpeg` from frames that are piped to it and a WAV file.
//!
//! `ffmpeg` writes to a scratch folder under a fixed name, so it never sees a user's path and a failure
//! leaves nothing behind.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;

use super::frame_rate::FrameRate;
use super::yuv::YuvFrame;
use crate::base::escape::excerpt;
use crate::sound::Track;

const PROGRAM: &str = "ffmpeg";
const NOT_INSTALLED: &str = "video needs ffmpeg, which is not on the PATH; install it (`apt install ffmpeg`, \
                             `brew install ffmpeg` or `winget install ffmpeg`), or record a .gif";
/// Says which colours the frames have. Newer versions of ffmpeg take that only from the filter.
const COLOURS: &str = "-vf setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
/// Frames that may wait for the encoder, so that drawing goes on while it reads.
const WAITING_FRAMES: usize = 4;
/// Choosing the type of each frame would be a quarter of its work, and gains less than one step of `crf`.
const X264: &str = "-c:v libx264 -preset superfast -crf 19 -x264-params b-adapt=0:scenecut=0";
/// For a build under the LGPL, which has no x264.
const OPENH264: &str = "-c:v libopenh264 -rc_mode quality -b:v 50M -qmin 20 -qmax 24";
const VP9: &str = "-c:v libvpx-vp9 -deadline realtime -cpu-used 6 -row-mt 1 -crf 28 -b:v 0";
/// The noise that it would substitute for some bands can burst past full scale.
const AAC: &str = "-c:a aac -b:a 192k -aac_pns 0";
const OPUS: &str = "-c:a libopus -b:a 128k";
/// For a build without libopus.
const OWN_OPUS: &str = "-c:a opus -strict experimental -b:a 160k";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Codec {
    Mp4,
    Webm,
}

impl Codec {
    fn options(self, has_sound: bool) -> io::Result<String> {
        let listing = Command::new(PROGRAM).args(["-v", "error", "-encoders"]).stdin(Stdio::null()).output();
        let listing = String::from_utf8_lossy(&listing.map_err(explained)?.stdout).into_owned();
        let has = |encoder| listing.split_whitespace().any(|word| word == encoder);
        let picture = match self {
            Self::Mp4 if !has("libx264") && has("libopenh264") => OPENH264,
            Self::Mp4 => X264,
            Self::Webm => VP9,
        };
        let sound = match self {
            _ if !has_sound => "",
            Self::Mp4 => AAC,
            Self::Webm if has("libopus") => OPUS,
            Self::Webm => OWN_OPUS,
        };
        let container = if self == Self::Mp4 { "-movflags +faststart -f mp4" } else { "-f webm" };
        Ok(format!("{picture} {sound} {container}"))
    }
}

fn explained(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::NotFound => io::Error::other(NOT_INSTALLED),
        _ => io::Error::other(format!("ffmpeg can't be started: {error}")),
    }
}

pub(super) fn check_installed() -> io::Result<()> {
    Command::new(PROGRAM).arg("-version").stdin(Stdio::null()).output().map(drop).map_err(explained)
}

pub(super) fn write(
    out: &mut dyn Write,
    codec: Codec,
    [width, height]: [u32; 2],
    rate: FrameRate,
    frames: impl IntoIterator<Item = YuvFrame>,
    sound: Option<&Track>,
) -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let video = scratch.path().join("video");
    let log = scratch.path().join("log");
    let input = format!("-v error -f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {rate} -i pipe:0");
    let mut command = Command::new(PROGRAM);
    command.args(input.split_whitespace());
    if let Some(track) = sound {
        let wav = scratch.path().join("sound");
        track.write_wav(&mut File::create(&wav)?)?;
        command.args(["-f", "wav", "-i"]).arg(as_file_url(&wav));
    }
    let mut encoder = command
        .args([COLOURS, &codec.options(sound.is_some())?].into_iter().flat_map(str::split_whitespace))
        .arg(as_file_url(&video))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(&log)?)
        .spawn()
        .map_err(explained)?;
    let piped = feed(encoder.stdin.take().ok_or(ErrorKind::BrokenPipe)?, frames);
    let status = encoder.wait()?;
    if !status.success() || piped.is_err() || !video.is_file() {
        let said = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
        let cause = said
            .lines()
            .find(|line| !line.trim().is_empty())
            .map_or(status.to_string(), |line| excerpt(line).to_string());
        return Err(io::Error::other(format!("ffmpeg failed: {cause}")));
    }
    io::copy(&mut File::open(video)?, out).map(drop)
}

/// Closes the pipe afterwards.
fn feed(mut pipe: impl Write + Send, frames: impl IntoIterator<Item = YuvFrame>) -> io::Result<()> {
    let (sender, waiting) = mpsc::sync_channel::<YuvFrame>(WAITING_FRAMES);
    thread::scope(|scope| {
        let writer = scope.spawn(move || waiting.into_iter().try_for_each(|frame| pipe.write_all(&frame.0)));
        // Sending fails once the writer has, which then has the cause.
        let _ = frames.into_iter().try_for_each(|frame| sender.send(frame));
        drop(sender);
        writer.join().expect("writing to a pipe doesn't panic")
    })
}

fn as_file_url(path: &Path) -> std::ffi::OsString {
    let mut url = std::ffi::OsString::from("file:");
    url.push(path);
    url
}
