//! What an output may replace: nothing, an empty file, or a file of its own kind.
//!
//! A file's kind is told from its content, since a name can be a slip or a link.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, is_separator};

use super::paths::written_place;
use super::{special, write};
use crate::json::{Document, Error, Object, lfs};

/// Bytes at the start of a file that tell a picture or a text output from anything else.
const HEAD_BYTES: u64 = 1 << 16;
/// What the first line of a baseline or a report starts with, in a comment.
pub(crate) const SNAPSHOT_STAMP: &str = "stickstage snapshot";
/// The comment near the start of a recording that is a page or an SVG.
pub(crate) const RECORDING_STAMP: &str = "Recorded by stickstage";
/// The software that a WAV file names, straight after its format.
pub(crate) const SOUND_STAMP: &[u8] = b"stickstage\0\0";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OutputKind {
    Png,
    Gif,
    Mp4,
    Webm,
    /// A WAV file of ours. Any other may be a voice or music that can't be made again.
    Wav,
    /// A page that plays a run, or an animated SVG.
    VectorRecording,
    Subtitles,
    Trace,
    Take,
    Scene,
    ManPage,
    KnownFindings,
    /// A baseline or a report that is text.
    SnapshotText,
}

impl OutputKind {
    fn description(self) -> &'static str {
        match self {
            Self::Png => "a PNG image",
            Self::Gif => "a GIF image",
            Self::Mp4 => "an MP4 video",
            Self::Webm => "a WebM video",
            Self::Wav => "a sound that stickstage recorded",
            Self::VectorRecording => "a recording that stickstage made",
            Self::Subtitles => "a subtitle file",
            Self::Trace => "a trace",
            Self::Take => "a take",
            Self::Scene => "a scene",
            Self::KnownFindings => "a baseline of findings",
            Self::ManPage => "a manual page of stickstage",
            Self::SnapshotText => "a file that `snapshot` wrote",
        }
    }

    /// Whether the file at `path` has content of this kind.
    fn matches_file(self, path: &Path) -> Result<bool, Error> {
        let mut head = Vec::new();
        let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        read.map_err(|cause| Error::read(path, cause))?;
        lfs::refuse_pointer(path, &head)?;
        // A batch checks thousands of pictures, and decoding each as text would take most of its time.
        let text = LazyCell::new(|| String::from_utf8_lossy(&head));
        let first_line = || text.trim_start_matches('\u{feff}').lines().next().unwrap_or_default();
        let holds_object = |test: fn(Object<'_>) -> bool| {
            let reading =
                Document::open(path).map(|file| file.read(|root, _| Ok(root.as_object().map(test))));
            reading.is_ok_and(|reading| reading.value == Some(Some(true)))
        };
        Ok(match self {
            Self::Png => head.starts_with(b"\x89PNG"),
            Self::Gif => head.starts_with(b"GIF8"),
            Self::Mp4 => head.get(4..8) == Some(b"ftyp"),
            Self::Webm => head.starts_with(b"\x1a\x45\xdf\xa3"),
            Self::Wav => {
                head.starts_with(b"RIFF") && head.get(56..).is_some_and(|it| it.starts_with(SOUND_STAMP))
            }
            Self::VectorRecording => text.lines().take(2).any(|line| line.contains(RECORDING_STAMP)),
            Self::Subtitles => {
                let has_a_time = text.lines().nth(1).is_some_and(|line| line.contains(" --> "));
                first_line().starts_with("WEBVTT") || (first_line().trim() == "1" && has_a_time)
            }
            // The summary of a run and a take have a tick and a hash too.
            Self::Trace => serde_json::from_str::<serde_json::Value>(first_line()).is_ok_and(|line| {
                line["tick"] == 0
                    && line["hash"].is_string()
                    && line["objects"].is_null()
                    && line["scene"].is_null()
            }),
            Self::Take => {
                holds_object(|root| ["tick", "hash", "scene"].iter().all(|key| root.get(key).is_some()))
            }
            Self::Scene => holds_object(|root| {
                let has_objects = root.get("objects").is_some_and(|objects| objects.as_array().is_some());
                root.get("version").is_some() && (has_objects || root.get("scene_name").is_some())
            }),
            Self::KnownFindings => holds_object(|root| root.get("known_findings").is_some()),
            Self::ManPage => text.lines().any(|line| line.starts_with(".TH stickstage")),
            Self::SnapshotText => first_line().starts_with(&format!("<!-- {SNAPSHOT_STAMP}")),
        })
    }

    /// Refuses to put this kind of output at `path`, if that would destroy a file of another kind.
    pub fn check(self, path: &Path, force: bool) -> Result<(), Error> {
        if force || is_vacant(path)? || self.matches_file(path)? {
            return Ok(());
        }
        Err(occupied(path, &format!("the file that is there is not {}", self.description())))
    }
}

/// Whether writing at `path` replaces nothing.
pub(crate) fn is_vacant(path: &Path) -> Result<bool, Error> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(Error::refusal(path, "it is a folder")),
        Ok(found) => Ok(found.len() == 0 || special::is_stream(path)),
        Err(_) => Ok(true),
    }
}

/// The error for a file that only `--force` replaces.
pub(crate) fn occupied(path: &Path, reason: &str) -> Error {
    Error::refusal(path, format!("{reason}; give another path, or use --force to replace it"))
}

/// Fails now where a write would fail after long work, or after other outputs were written.
pub(crate) fn check_writable(path: &Path) -> Result<(), Error> {
    if special::is_stream(path) {
        return Ok(());
    }
    write::open_to_replace(path).map(drop).map_err(|cause| Error::write(path, cause))
}

/// Whether two paths name one file, which may not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    let are_linked = || a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false);
    !special::is_stream(a) && (written_place(a) == written_place(b) || are_linked())
}

/// Refuses outputs of which one would replace another.
pub(crate) fn check_distinct<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<(), Error> {
    let mut places = HashSet::new();
    let mut hard_links = Vec::new();
    for path in paths.into_iter().filter(|path| !special::is_stream(path)) {
        let is_new = places.insert(written_place(path));
        if !is_new || hard_links.iter().any(|other: &&Path| is_same_file(path, other)) {
            return Err(Error::refusal(path, "two outputs go there; give each its own path"));
        }
        if special::has_other_names(path) {
            hard_links.push(path);
        }
    }
    Ok(())
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// What a path means where either one file or a folder of them may be given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Destination {
    File,
    Folder,
}

impl Destination {
    /// `extensions` are those that the one file may have. A new folder with any other needs a slash after its name.
    pub fn of(path: &Path, extensions: &[&str]) -> Result<Self, Error> {
        let ends_in_slash = path.to_string_lossy().ends_with(is_separator);
        let is_new = path.components().as_path().symlink_metadata().is_err();
        if path.is_dir() || (is_new && (ends_in_slash || path.extension().is_none())) {
            Ok(Self::Folder)
        } else if has_extension(path, extensions) || special::is_stream(path) {
            Ok(Self::File)
        } else {
            let kinds = extensions.join(" or .");
            Err(Error::refusal(
                path,
                format!("the output must be a .{kinds} file, or a folder that ends in /"),
            ))
        }
    }
}
