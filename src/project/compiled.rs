//! The file that a skit is compiled to. It has a checksum of itself, so that compiling again never undoes an edit.

use std::path::Path;

use serde_json::{Value, json};

use crate::fs::output;
use crate::json::{Document, Error};
use crate::model::scene::Scene;
use crate::sources::Roots;

const SEAL: &str = "/metadata/compiled";

/// Of all but the `metadata`, however the text is laid out.
fn checksum(mut scene: Value) -> Value {
    scene.as_object_mut().and_then(|members| members.shift_remove("metadata"));
    json!(format!("{:032x}", Document::of(&scene).meaning().unwrap_or_default()))
}

/// The text of a skit's scene, for a file at `path`.
pub(crate) fn text_of(scene: &Scene, path: &Path, roots: &Roots) -> Document {
    let moved = scene.relocated(&scene.contents().document, &roots.locator(path));
    let mut json = moved.to_value().unwrap_or_default();
    let seal = checksum(json.clone());
    if !json["metadata"].is_object() {
        json["metadata"] = json!({});
    }
    json["metadata"]["compiled"] = seal;
    Document::of(&json)
}

/// The text that writing at `path` would replace. Without `force`, it has to be as it was compiled.
pub(crate) fn replaced_at(path: &Path, force: bool) -> Result<Option<Document>, Error> {
    if output::is_vacant(path)? {
        return Ok(None);
    }
    let old = Document::open(path).ok();
    let json = old.as_ref().and_then(Document::to_value).unwrap_or_default();
    match json.pointer(SEAL) {
        _ if force => Ok(old),
        Some(seal) if *seal == checksum(json.clone()) => Ok(old),
        Some(_) => Err(output::occupied(path, "it has been edited since it was compiled")),
        None => Err(output::occupied(path, "the file that is there was not compiled from a skit")),
    }
}
