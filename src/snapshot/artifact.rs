//! What is recorded of an asset, and the files that hold it.
//!
//! Every file carries a stamp with its own name. That is how a snapshot is told from a file that
//! somebody else put in the folder, or copied, which must never be removed.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::project::output::{SNAPSHOT_STAMP as STAMP, has_extension};
use crate::prop::Prop;
use crate::render::{self, Filming, Image, Preview, TooMany};
use crate::rig::Figure;
use crate::scene::Scene;
use crate::scene::time::TICKS_PER_SECOND;
use crate::sim::{History, Player, summary};
use crate::theme::Theme;

/// Pixels along a thumbnail, and along each cell of a holding sheet.
const SIZE: u32 = 256;
const FRAME_SIZE: [u32; 2] = [640, 360];
const KEY_FRAMES: u32 = 4;
/// A scene that is still moving is cut off after a minute.
const SCENE_TICKS: u32 = 60 * TICKS_PER_SECOND;

#[derive(Clone)]
pub(crate) enum Artifact {
    Picture(Image),
    Text(String),
}

/// A prop's snapshots, each with what follows the prop's file name in its own.
pub(crate) fn of_prop(prop: &Prop, theme: &Theme) -> Result<Vec<(String, Artifact)>, TooMany> {
    let holding = Preview::new(prop, &Figure::default(), theme).sheet(SIZE)?;
    let pictures = [("holding.png", holding), ("thumbnail.png", render::thumbnail(prop, SIZE))];
    Ok(pictures.map(|(suffix, image)| (suffix.into(), Artifact::Picture(image))).into())
}

/// A scene's snapshots: its timeline with the final hash, and frames at equal steps through the run.
pub(crate) fn of_scene(scene: &Scene, theme: &Theme) -> Vec<(String, Artifact)> {
    let start = Player::new(scene);
    let (mut player, mut history) = (start.clone(), History::default());
    while !player.is_finished() && player.run.tick() < SCENE_TICKS {
        history.extend(player.step().0);
    }
    let mut filming = Filming::fitted(start, player.run.tick(), theme, FRAME_SIZE, true);
    let frames = (0..KEY_FRAMES).map(|index| {
        (
            format!("frame-{index}.png"),
            Artifact::Picture(filming.shoot(player.run.tick() * index / (KEY_FRAMES - 1))),
        )
    });
    frames.chain([("timeline.txt".into(), Artifact::Text(summary::text(&player.run, &history)))]).collect()
}

fn first_line(name: &str) -> String {
    format!("<!-- {STAMP}: {} -->", name.escape_default())
}

impl Artifact {
    pub fn to_bytes(&self, name: &str) -> Vec<u8> {
        match self {
            Self::Picture(image) => image.to_small_png(STAMP, name),
            Self::Text(text) => format!("{}\n{text}", first_line(name)).into_bytes(),
        }
    }

    /// Reads a baseline of the same kind as this. Line ends don't count, since git may convert them.
    pub(super) fn decode_like(&self, bytes: &[u8]) -> Option<Self> {
        match self {
            Self::Picture(_) => Image::from_png(bytes).map(Self::Picture),
            Self::Text(_) => Some(Self::Text(
                String::from_utf8_lossy(bytes).lines().skip(1).flat_map(|line| [line, "\n"]).collect(),
            )),
        }
    }
}

/// The name under which the file at `path` was written as a snapshot or a report file.
pub(super) fn stamp_of(path: &Path) -> Option<String> {
    let file = BufReader::new(File::open(path).ok()?);
    if has_extension(path, &["png"]) {
        return Image::png_note(file, STAMP);
    }
    let line = file.take(8192).lines().next()?.ok()?;
    let escaped = line.strip_prefix(&format!("<!-- {STAMP}: "))?.strip_suffix(" -->")?;
    unescaped(escaped)
}

/// The inverse of [`str::escape_default`].
fn unescaped(mut escaped: &str) -> Option<String> {
    let mut text = String::new();
    while let Some((plain, escape)) = escaped.split_once('\\') {
        let (code, rest) = escape.split_at_checked(1)?;
        let (character, rest) = match code {
            "u" => {
                let (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
                (char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest)
            }
            "n" => ('\n', rest),
            "r" => ('\r', rest),
            "t" => ('\t', rest),
            _ => (code.chars().next()?, rest),
        };
        text.push_str(plain);
        text.push(character);
        escaped = rest;
    }
    Some(text + escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_is_read_back_from_its_stamp() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for name in ["a.txt", "é/🗡 \"x\" 'y'\\u{41}\t\r\n --> .txt"] {
            std::fs::write(&file, Artifact::Text("text".into()).to_bytes(name)).unwrap();
            assert_eq!(stamp_of(file.path()).as_deref(), Some(name));
        }
    }
}
