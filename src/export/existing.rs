//! What is already at the place of an export, and whether replacing it would lose anything.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{bleed, godot};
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
    /// A file that mentions stickstage, and is not an export.
    Foreign,
    /// Any other file.
    Unrelated,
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
            if checksum::same_text(&old, &godot::without_triangles(new)) {
                Self::Stale
            } else {
                Self::Unverifiable
            }
        } else {
            Self::of_non_export(&old)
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
            return Ok([Self::Nothing, if has_image { Self::Unrelated } else { Self::Nothing }]);
        }
        let text = read_text(data)?;
        let mut old: Value = serde_json::from_str(&text).unwrap_or_default();
        if old["meta"]["app"] != "stickstage" {
            return Ok([Self::of_non_export(&text); 2]);
        }
        let mut take = |key| old["meta"].as_object_mut()?.shift_remove(key);
        let data_recorded = take(DATA_CHECKSUM);
        let image_recorded = take(IMAGE_CHECKSUM);
        let first_data = || json_checksum(&without_frame_anchors(new_data.clone()));
        let of_data =
            Checksums { recorded: data_recorded, on_disk: json_checksum(&old), new: json_checksum(new_data) }
                .verdict(first_data);
        if !has_image {
            return Ok([of_data, Self::Nothing]);
        }
        let bytes = read_export(image)?;
        let on_disk = Image::from_png(&bytes).map(|old| checksum::of(old.rgba())).unwrap_or_default();
        let first_image = || checksum::of(bleed::unbled(new_image).rgba());
        let of_image = Checksums { recorded: image_recorded, on_disk, new: checksum::of(new_image.rgba()) }
            .verdict(first_image);
        Ok([of_data, of_image])
    }

    fn of_non_export(text: &str) -> Self {
        if text.contains("stickstage") { Self::Foreign } else { Self::Unrelated }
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
    /// `of_first_release` is the checksum that the first release's export of the same props would have. That
    /// release recorded none.
    fn verdict(self, of_first_release: impl Fn() -> String) -> Existing {
        if self.on_disk == self.new {
            return Existing::Current;
        }
        match self.recorded {
            Some(recorded) if recorded == self.on_disk => Existing::Stale,
            Some(_) => Existing::Edited,
            None if self.on_disk == of_first_release() => Existing::Stale,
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

fn without_frame_anchors(mut data: Value) -> Value {
    let frames = data["frames"].as_object_mut().into_iter().flat_map(|frames| frames.values_mut());
    for frame in frames.filter_map(Value::as_object_mut) {
        frame.shift_remove("anchor");
    }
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
