//! What is already at the place of an export, and whether replacing it would lose anything.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::fs::checksum::{self, Comment};
use crate::fs::output::is_vacant;
use crate::json::{Document, Error, lfs};
use crate::raster::Image;

/// The comment in every SVG, Godot scene and script that stickstage writes.
const MAKER: &str = "Exported by stickstage";
/// Keys under an atlas's `meta`: of the rest of the JSON, and of the picture's pixels.
const DATA_CHECKSUM: &str = "checksum";
const IMAGE_CHECKSUM: &str = "image_checksum";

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
        Ok(if checksum::same_text(&old, &comment.seal(new)) || checksum::same_text(&old, new) {
            Self::Current
        } else if checksum::is_sealed(&old) {
            if comment.is_intact(&old) { Self::Stale } else { Self::Edited }
        } else if old.contains(MAKER) {
            Self::Unverifiable
        } else {
            Self::Foreign
        })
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
        let of_data =
            Checksums { recorded: data_recorded, on_disk: json_checksum(&old), new: json_checksum(new_data) }
                .verdict();
        if !has_image {
            return Ok([of_data, Self::Nothing]);
        }
        let bytes = read_export(image)?;
        let on_disk = Image::from_png(&bytes).map(|old| checksum::of(old.rgba())).unwrap_or_default();
        let of_image =
            Checksums { recorded: image_recorded, on_disk, new: checksum::of(new_image.rgba()) }.verdict();
        Ok([of_data, of_image])
    }
}

/// Of an atlas's JSON, or of its picture.
struct Checksums {
    /// What the JSON on disk says that it was when it was exported.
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
