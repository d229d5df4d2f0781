//! The sound files in a take.
//!
//! Each has its length, which the run and the film depend on. It has its bytes too, if they fit in the file.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use crate::json::Member;
use crate::model::scene::time::MAX_TICKS;
use crate::model::sound::AudioFile;

/// `room` is how many bytes of text they may take. The smallest files have the first claim on it.
pub(super) fn written<'a>(files: impl Iterator<Item = &'a AudioFile>, mut room: usize) -> Map<String, Value> {
    let distinct: BTreeMap<_, _> =
        files.filter(|file| file.ticks > 0).map(|file| (&file.reference, file)).collect();
    let mut by_size: Vec<_> = distinct.into_values().collect();
    by_size.sort_by_key(|file| file.bytes.as_ref().map(|bytes| bytes.len()));
    let mut entries = Map::new();
    for file in by_size {
        let mut entry = json!({"ticks": file.ticks});
        if let Some(bytes) = &file.bytes
            && let Some(left) = room.checked_sub(bytes.len().div_ceil(3) * 4)
        {
            entry["base64"] = BASE64_STANDARD.encode(bytes).into();
            room = left;
        }
        entries.insert(file.reference.to_string(), entry);
    }
    entries
}

/// `None` if it is damaged.
pub(super) fn read(member: Member<'_>) -> Option<AudioFile> {
    let entry = member.value.as_object()?;
    if let Some(text) = entry.text("base64") {
        return AudioFile::new(member.key, BASE64_STANDARD.decode(text).ok()?).ok();
    }
    let ticks = entry.get("ticks")?.as_f64().filter(|ticks| (0.0..=MAX_TICKS.into()).contains(ticks))?;
    Some(AudioFile::absent(member.key, ticks as u32))
}
