//! The take that is kept beside a scene's baselines, so that a report can play the scene as it was.
//!
//! It is never compared, and nothing fails for lack of it.

use super::artifact::Artifact;
use crate::json::Document;
use crate::model::scene::Scene;
use crate::sim::{Player, take};

/// What follows the scene's name in its own.
pub(super) const SUFFIX: &str = "take.txt";

pub(super) fn of(scene: &Scene) -> Artifact {
    Artifact::Text(take::muted(&Player::new(scene)).text().into())
}

/// `None` if it is damaged.
pub(super) fn scene_in(bytes: &[u8]) -> Option<Scene> {
    let (_stamp, text) = str::from_utf8(bytes).ok()?.split_once('\n')?;
    Some(Document::new(text).read(take::read).value?.player.run.scene().clone())
}
