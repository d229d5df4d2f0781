//! What is already at the place of an export, and whether replacing it would lose anything.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use serde_json::Value;

use super::godot::fingerprint::{self, Fingerprint};
use crate::fs::checksum::{self, Comment};
use crate::fs::output::is_vacant;
use crate::import::marker::EXPORTED;
use crate::json::{Document, Error, lfs};
use crate::raster::Image;

/// Keys under an atlas's `meta`: of the rest of the JSON, and of the picture's pixels.
const DATA_CHECKSUM: &str = "checksum";
const IMAGE_CHECKSUM: &str = "image_checksum";
/// The keyword of a PNG's note that has the checksum of its pixels.
const PNG_CHECKSUM: &str = "stickstage checksum";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Existing {
    Nothing,
    /// What would be exported now.
    Current,
    /// An export that is as it was written, from other props or by another release.
    Stale,
    /// An export that has changed since.
    Edited,
    /// An export without a checksum, which is not what would be exported now.
    Unverifiable,
    /// A file that is no export.
    Foreign,
}

impl Existing {
    /// `new` is the export, without its checksum.
    pub fn of_text(path: &Path, comment: Comment, new: &str) -> Result<Self, Error> {
        if is_vacant(path)? {
            return Ok(Self::Nothing);
        }
        let old = read_text(path)?;
        if checksum::same_text(&old, &comment.seal(new)) || checksum::same_text(&old, new) {
            return Ok(Self::Current);
        }
        Ok(if checksum::is_sealed(&old) {
            if comment.is_intact(&old) { Self::Stale } else { Self::Edited }
        } else if let Some(saved) = saved_by_godot(&old) {
            let wanted = fingerprint::of(new).map(|found| found.actual);
            match saved.recorded {
                Some(recorded) if recorded != saved.actual => Self::Edited,
                recorded if recorded == wanted => Self::Current,
                _ => Self::Stale,
            }
        } else if old.contains(EXPORTED) {
            Self::Unverifiable
        } else {
            Self::Foreign
        })
    }

    pub fn of_png(path: &Path, new: &Image) -> Result<Self, Error> {
        if is_vacant(path)? {
            return Ok(Self::Nothing);
        }
        let bytes = read_export(path)?;
        let Some(old) = Image::from_png(&bytes) else { return Ok(Self::Foreign) };
        let recorded = png_checksum(&bytes).map(Value::from);
        Ok(Checksums { recorded, on_disk: checksum::of(old.rgba()), new: checksum::of(new.rgba()) }.verdict())
    }

    /// For an atlas's JSON and its picture. `new_data` is without its checksums.
    pub fn of_atlas(
        data: &Path,
        image: &Path,
        new_data: &Value,
        new_image: &Image,
    ) -> Result<[Self; 2], Error> {
        let has_image = !is_vacant(image)?;
        if is_vacant(data)? {
            // A picture that has no description of ours beside it is someone else's.
            return Ok([Self::Nothing, if has_image { Self::Foreign } else { Self::Nothing }]);
        }
        let text = read_text(data)?;
        let mut old: Value = serde_json::from_str(&text).unwrap_or_default();
        if old["meta"]["app"] != "stickstage" {
            return Ok([Self::Foreign; 2]);
        }
        let mut take = |key| old["meta"].as_object_mut()?.shift_remove(key);
        let data_recorded = take(DATA_CHECKSUM);
        let image_recorded = take(IMAGE_CHECKSUM);
        let new_pixels = checksum::of(new_image.rgba());
        let new = json_checksum(new_data);
        // A git merge can bring the right frames together under one branch's checksums.
        let is_sealed_otherwise = data_recorded.as_ref().is_some_and(|recorded| *recorded != new)
            || image_recorded.as_ref().is_some_and(|recorded| *recorded != new_pixels);
        let of_data =
            match (Checksums { recorded: data_recorded, on_disk: json_checksum(&old), new }).verdict() {
                Self::Current if is_sealed_otherwise => Self::Stale,
                verdict => verdict,
            };
        if !has_image {
            return Ok([of_data, Self::Nothing]);
        }
        let bytes = read_export(image)?;
        let on_disk = Image::from_png(&bytes).map(|old| checksum::of(old.rgba())).unwrap_or_default();
        let of_image = Checksums {
            recorded: png_checksum(&bytes).map(Value::from).or(image_recorded),
            on_disk,
            new: new_pixels,
        }
        .verdict();
        Ok([of_data, of_image])
    }
}

/// `None` unless the text is one of our Godot exports, with or without its comments.
fn saved_by_godot(text: &str) -> Option<Fingerprint> {
    fingerprint::of(text).filter(|found| found.recorded.is_some())
}

fn png_checksum(bytes: &[u8]) -> Option<String> {
    Image::png_note(Cursor::new(bytes), PNG_CHECKSUM)
}

pub(crate) fn sealed_png(image: &Image) -> Vec<u8> {
    image.to_small_png(&[(PNG_CHECKSUM, &checksum::of(image.rgba()))])
}

pub(super) fn is_export(path: &Path) -> bool {
    let Ok(bytes) = read_export(path) else { return false };
    let text = || encoding_rs::UTF_8.decode(&bytes).0;
    png_checksum(&bytes).is_some() || checksum::is_sealed(&text()) || saved_by_godot(&text()).is_some()
}

/// Whether a file is an export of any kind that nobody has edited.
pub(crate) fn is_as_exported(bytes: &[u8]) -> bool {
    if let Some(recorded) = png_checksum(bytes) {
        return Image::from_png(bytes).is_some_and(|image| checksum::of(image.rgba()) == recorded);
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if checksum::is_sealed(&text) {
        return [Comment::Xml, Comment::Godot, Comment::Script]
            .iter()
            .any(|comment| comment.is_intact(&text));
    }
    match serde_json::from_str::<Value>(&text) {
        Ok(mut atlas) => {
            let mut take = |key| atlas.get_mut("meta")?.as_object_mut()?.shift_remove(key);
            take(IMAGE_CHECKSUM);
            take(DATA_CHECKSUM).is_some_and(|recorded| recorded == json_checksum(&atlas))
        }
        Err(_) => saved_by_godot(&text).is_some_and(|saved| saved.recorded == Some(saved.actual)),
    }
}

/// A new Godot file, with the unique ID that Godot has given the one at `path`. Other scenes refer to it by that.
pub(crate) fn with_uid_of(path: &Path, new: String) -> String {
    let old = if path.is_file() { read_text(path).unwrap_or_default() } else { String::new() };
    let uid = fingerprint::of(old.lines().next().unwrap_or_default()).and_then(|found| found.uid);
    match uid.filter(|uid| uid.chars().all(|c| c.is_ascii_alphanumeric() || ":/".contains(c))) {
        Some(uid) => new.replacen("]\n", &format!(" uid=\"{uid}\"]\n"), 1),
        None => new,
    }
}

/// Of an atlas's JSON, or of a picture's pixels.
struct Checksums {
    /// What was written down when it was exported.
    recorded: Option<Value>,
    on_disk: String,
    new: String,
}

impl Checksums {
    fn verdict(self) -> Existing {
        if self.on_disk == self.new {
            return Existing::Current;
        }
        match self.recorded {
            Some(recorded) if recorded == self.on_disk => Existing::Stale,
            Some(_) => Existing::Edited,
            None => Existing::Unverifiable,
        }
    }
}

/// An atlas's JSON, with the checksums added.
pub(crate) fn seal_atlas(mut data: Value, image: &Image) -> Value {
    data["meta"][DATA_CHECKSUM] = json_checksum(&data).into();
    data["meta"][IMAGE_CHECKSUM] = checksum::of(image.rgba()).into();
    data
}

/// Of the values as a new file holds them, whatever their layout is now.
fn json_checksum(value: &Value) -> String {
    checksum::of(Document::of(value).text().as_bytes())
}

/// An export can be larger than the limit for an asset, so it is not read as a document.
fn read_export(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = fs::read(path).map_err(|cause| Error::read(path, cause))?;
    lfs::refuse_pointer(path, &bytes)?;
    Ok(bytes)
}

fn read_text(path: &Path) -> Result<String, Error> {
    Ok(encoding_rs::UTF_8.decode(&read_export(path)?).0.into_owned())
}
