//! The files that hold snapshots.
//!
//! Every file carries a stamp with its own name. That is how a snapshot is told from a file that
//! somebody else put in the folder, or copied, which must never be removed.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use super::provenance::Provenance;
use super::seal;
use crate::fs::output::{SNAPSHOT_STAMP as STAMP, has_extension};
use crate::raster::Image;

/// The key of the provenance: in a PNG's notes, or in the last line of a text.
const MADE_BY: &str = "made by stickstage";
/// The most bytes of a text that are read to find its stamp.
const MAX_STAMP_BYTES: u64 = 8192;

#[derive(Clone)]
pub(crate) enum Artifact {
    Picture(Image),
    Text(String),
}

fn first_line(name: &str) -> String {
    format!("<!-- {STAMP}: {} -->", name.escape_default())
}

impl Artifact {
    /// A baseline has a provenance, and a file of a report has none.
    pub fn to_bytes(&self, name: &str, provenance: Option<&Provenance>) -> Vec<u8> {
        let provenance = provenance.map(Provenance::to_string);
        match self {
            Self::Picture(image) => {
                let mut notes = vec![(STAMP, name)];
                notes.extend(provenance.as_deref().map(|provenance| (MADE_BY, provenance)));
                seal::added(image.to_small_png(&notes), image)
            }
            Self::Text(text) => {
                let last_line = provenance.map(|provenance| format!("<!-- {MADE_BY}: {provenance} -->\n"));
                format!("{}\n{text}{}", first_line(name), last_line.unwrap_or_default()).into_bytes()
            }
        }
    }

    /// Reads a baseline of the same kind as this. Line ends don't count, since git may convert them.
    pub(super) fn decode_like(&self, bytes: &[u8]) -> Option<(Self, Provenance)> {
        let (artifact, provenance) = match self {
            Self::Picture(_) => {
                let note = Image::png_note(Cursor::new(bytes), MADE_BY);
                (Self::Picture(Image::from_png(bytes)?), note.as_deref().and_then(Provenance::parse))
            }
            Self::Text(_) => {
                let text = String::from_utf8_lossy(bytes);
                let mut lines: Vec<_> = text.lines().skip(1).collect();
                let provenance = lines.last().and_then(|line| {
                    Provenance::parse(line.strip_prefix(&format!("<!-- {MADE_BY}: "))?.strip_suffix(" -->")?)
                });
                if provenance.is_some() {
                    lines.pop();
                }
                (Self::Text(lines.into_iter().flat_map(|line| [line, "\n"]).collect()), provenance)
            }
        };
        Some((artifact, provenance.unwrap_or(Provenance::UNRECORDED)))
    }
}

/// The same baseline, stamped with another name. `None` if it can't be read.
pub(super) fn restamped(bytes: &[u8], name: &str) -> Option<Vec<u8>> {
    if name.ends_with(".png") {
        let provenance = Image::png_note(Cursor::new(bytes), MADE_BY).as_deref().and_then(Provenance::parse);
        return Some(Artifact::Picture(Image::from_png(bytes)?).to_bytes(name, provenance.as_ref()));
    }
    let stamp_end = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n'))?;
    Some([first_line(name).as_bytes(), &bytes[stamp_end..]].concat())
}

/// The name under which the file at `path` was written as a snapshot or a report file.
pub(super) fn stamp_of(path: &Path) -> Option<String> {
    let file = BufReader::new(File::open(path).ok()?);
    if has_extension(path, &["png"]) {
        return Image::png_note(file, STAMP);
    }
    let line = file.take(MAX_STAMP_BYTES).lines().next()?.ok()?;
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
            std::fs::write(&file, Artifact::Text("text".into()).to_bytes(name, None)).unwrap();
            assert_eq!(stamp_of(file.path()).as_deref(), Some(name));
        }
    }
}
