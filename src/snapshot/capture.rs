//! What is recorded of an asset.

use super::artifact::Artifact;
use crate::prop::Prop;
use crate::render::{self, Filming, Preview, TooMany};
use crate::rig::Figure;
use crate::scene::Scene;
use crate::scene::time::TICKS_PER_SECOND;
use crate::sim::{History, Player, Run, Until, summary};
use crate::theme::Theme;

/// Pixels along a thumbnail, and along each cell of a holding sheet.
const SIZE: u32 = 256;
const FRAME_SIZE: [u32; 2] = [640, 360];
const KEY_FRAMES: u32 = 4;
/// A scene that is still moving is cut off after a minute.
const SCENE_TICKS: u32 = 60 * TICKS_PER_SECOND;

pub(crate) struct Snapshot {
    /// What follows the asset's file name in its own.
    pub suffix: String,
    pub artifact: Artifact,
    pub(super) subject: Subject,
}

/// What a snapshot shows, as far as comparing it with another revision's depends on that.
pub(super) enum Subject {
    Prop,
    Frame,
    Timeline(Box<(Run, History)>),
}

pub(crate) fn of_prop(prop: &Prop, theme: &Theme) -> Result<Vec<Snapshot>, TooMany> {
    let holding = Preview::new(prop, &Figure::default(), theme).sheet(SIZE)?;
    let pictures = [("holding.png", holding), ("thumbnail.png", render::thumbnail(prop, SIZE))];
    let snapshot = |(suffix, image): (&str, _)| Snapshot {
        suffix: suffix.into(),
        artifact: Artifact::Picture(image),
        subject: Subject::Prop,
    };
    Ok(pictures.map(snapshot).into())
}

/// Frames at equal steps through the run, and its timeline with the final hash.
pub(crate) fn of_scene(scene: &Scene, theme: &Theme) -> Vec<Snapshot> {
    let start = Player::new(scene);
    let (mut player, mut history) = (start.clone(), History::default());
    player.play(Until::Rest { limit: SCENE_TICKS }, |moment| history.extend(moment.events));
    let last_tick = player.run.tick();
    let mut filming = Filming::fitted(start, last_tick, theme, FRAME_SIZE, true);
    let frames = (0..KEY_FRAMES).map(|index| Snapshot {
        suffix: format!("frame-{index}.png"),
        artifact: Artifact::Picture(filming.shoot(last_tick * index / (KEY_FRAMES - 1))),
        subject: Subject::Frame,
    });
    let timeline = Snapshot {
        suffix: "timeline.txt".into(),
        artifact: Artifact::Text(summary::text(&player.run, &history)),
        subject: Subject::Timeline(Box::new((player.run, history))),
    };
    frames.chain([timeline]).collect()
}
