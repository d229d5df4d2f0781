//! A paused run on disk.
//!
//! A take holds the text of the scene and of its assets, the edits, a tick and a hash. It holds
//! nothing of the engine: opening one replays it, so it outlives any change to the simulation.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::player::Player;
use super::run::{FIRST_REVISION, REVISION};
use super::take_sounds;
use crate::base::geometry::tidy;
use crate::json::{Diagnostic, Document, Finding, Findings, Node, limits};
use crate::model::scene::time::{self, MAX_TICKS};
use crate::model::scene::{Assets, Scene, lints};
use crate::model::sound::AudioFile;

pub(crate) struct Take {
    /// At time zero, with the take's edits scheduled. Its hash is expected if it is of this revision.
    pub player: Player,
    /// Of the simulation that saved it.
    pub revision: u32,
    /// Where it was paused.
    pub tick: u32,
    /// Of the run there.
    pub hash: String,
    /// What reading the scene in it had to forgive. Lines are those of the scene's own text.
    pub scene_diagnostics: Vec<Diagnostic>,
}

impl Take {
    /// What to tell the user, if it is from another revision.
    pub fn revision_note(&self) -> Option<String> {
        (self.revision != REVISION).then(|| {
            format!(
                "this take is from revision {} of the simulation and is replayed by revision {REVISION}, so its \
                 hash is not compared",
                self.revision
            )
        })
    }
}

/// The take of a run as it stands. Edits that are still to come are kept, for when it plays on.
pub(crate) fn of(player: &Player) -> Document {
    let muted = muted(player);
    if sound_files(player).next().is_none() {
        return muted;
    }
    // Each entry gains a key and a line besides its bytes.
    let keys = 64 * sound_files(player).count();
    with_room_for_sound(player, (limits::FILE_BYTES as usize).saturating_sub(muted.text().len() + keys))
}

/// Like [`of`], with only the length of each sound file.
pub(crate) fn muted(player: &Player) -> Document {
    with_room_for_sound(player, 0)
}

/// The sound files whose bytes a take doesn't have, as its scene names them.
pub(crate) fn sounds_left_out(take: &Document) -> Vec<String> {
    let reading = take.read(|root, _| {
        let sounds = root.as_object().and_then(|root| root.child("sounds"));
        let entries = sounds.into_iter().flat_map(|sounds| sounds.members());
        let has_bytes =
            |entry: Node<'_>| entry.as_object().is_some_and(|entry| entry.get("base64").is_some());
        Ok(entries.filter(|entry| !has_bytes(entry.value)).map(|entry| entry.key.to_owned()).collect())
    });
    reading.value.unwrap_or_default()
}

fn sound_files(player: &Player) -> impl Iterator<Item = &AudioFile> {
    let edits = player.run.edits().iter().chain(player.upcoming());
    player.run.scene().contents().assets.sounds().chain(edits.flat_map(|edit| edit.op.audio_files()))
}

/// `room` is in bytes of text.
fn with_room_for_sound(player: &Player, room: usize) -> Document {
    let run = &player.run;
    let scene = player.run.scene().contents();
    let all_edits = || run.edits().iter().chain(player.upcoming());
    let edits = all_edits().map(|edit| {
        let at = ("at".to_owned(), json!(tidy(time::seconds(edit.tick))));
        [at].into_iter().chain(edit.json.as_object().cloned().unwrap_or_default()).collect::<Value>()
    });
    let mut files: BTreeMap<_, _> = scene.assets.files().collect();
    files.extend(all_edits().flat_map(|edit| edit.op.clip_files()));
    let mut take = json!({
        "version": "1.0",
        "made_with": concat!("stickstage ", env!("CARGO_PKG_VERSION")),
        "revision": REVISION,
        "tick": run.tick(),
        "hash": run.state_hash(),
        "edits": edits.collect::<Value>(),
        "scene": scene.document.marked_text(),
        "assets": files,
    });
    let sounds = take_sounds::written(sound_files(player), room);
    if !sounds.is_empty() {
        take["sounds"] = sounds.into();
    }
    Document::new(format!("{take:#}\n"))
}

fn whole_number(node: Node<'_>, most: u32) -> Option<u32> {
    let number = node.as_f64().filter(|number| number.fract() == 0.0 && (0.0..=most.into()).contains(number));
    number.map(|number| number as u32)
}

pub(crate) fn read(root: Node<'_>, findings: &mut Findings) -> Result<Take, Finding> {
    let root = root.envelope("take", findings)?;
    root.report_near_misses(
        &["version", "made_with", "revision", "tick", "hash", "edits", "scene", "assets", "sounds"],
        findings,
    );
    let damaged = |key: &str, cause: &str| {
        let span = root.get(key).map_or(root.opening(), Node::span);
        lints::INVALID_VALUE.at(
            span,
            format!("this take's \"{key}\" {cause}"),
            "restore the file, or save the take again",
        )
    };
    let text =
        |key| root.get(key).and_then(Node::as_str).ok_or_else(|| damaged(key, "is missing or not text"));
    let tick = root.get("tick").and_then(|node| whole_number(node, MAX_TICKS));
    let tick =
        tick.ok_or_else(|| damaged("tick", "is not a whole number of ticks within the limit of one hour"))?;

    let mut files = Vec::new();
    if let Some(assets) = root.given("assets") {
        let mut report = |cause| findings.push(damaged("assets", cause));
        match assets.as_object() {
            Some(assets) => {
                for file in assets.members() {
                    match file.value.as_str() {
                        Some(text) => files.push((file.key.into(), Document::new(text))),
                        None => report("has an entry that is not a file's text"),
                    }
                }
            }
            None => report("is not an object"),
        }
    }
    let mut sounds = Vec::new();
    for entry in root.child("sounds").into_iter().flat_map(|sounds| sounds.members()) {
        match take_sounds::read(entry) {
            Some(file) => sounds.push(file),
            None => findings.push(damaged("sounds", "has an entry that is not a sound file")),
        }
    }
    let assets = Assets::embedded(files.into_iter()).with_sounds(sounds);
    let reading = Scene::read(&Document::from_marked_text(text("scene")?), assets);
    let (scene, scene_diagnostics) = reading
        .usable(Path::new("scene"))
        .map_err(|error| damaged("scene", &format!("can't be read: {error}")))?;

    let mut player = Player::new(&scene);
    if let Some(list) = root.given("edits") {
        let (edits, _unusable) = scene.read_edits(list, findings)?;
        player.schedule(edits.into_iter().map(Arc::new));
    }
    let hash = text("hash")?;
    let revision = match root.given("revision") {
        Some(node) => {
            whole_number(node, u32::MAX).ok_or_else(|| damaged("revision", "is not a whole number"))?
        }
        None => FIRST_REVISION,
    };
    player.pause_at(tick, (revision == REVISION).then(|| hash.into()));
    Ok(Take { player, revision, tick, hash: hash.into(), scene_diagnostics })
}
