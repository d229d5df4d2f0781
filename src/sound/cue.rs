//! What a run gives the ear.

use std::ops::Range;

use super::effects::{Effect, Stuff};
use crate::base::geometry::Vec2;
use crate::model::rig::Mood;
use crate::model::scene::{EntityId, ObjectKind, Speech};
use crate::sim::Run;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cue {
    pub tick: u32,
    /// In the scene.
    pub place: Vec2,
    pub effect: Effect,
    /// From 0 to 1.
    pub strength: f64,
}

/// One `speak`.
pub(super) struct Line {
    pub speaker: EntityId,
    pub speech: Speech,
    /// The speaker's, as it begins.
    pub mood: Mood,
    /// Those in which its bubble shows. They are fewer than the speech's own if it is interrupted.
    pub ticks: Range<u32>,
    /// Where the speaker's head is in each of them.
    pub places: Vec<Vec2>,
}

impl Line {
    pub fn place_at(&self, tick: f64) -> Vec2 {
        let index = (tick - f64::from(self.ticks.start)) as usize;
        self.places[index.min(self.places.len() - 1)]
    }

    pub fn is_cut_short(&self) -> bool {
        self.ticks.len() + 1 < self.speech.ticks as usize
    }
}

impl Stuff {
    pub fn of(object: EntityId, run: &Run) -> Self {
        match run.entities()[object].kind {
            ObjectKind::Prop { material, .. } => Self::Prop(material),
            ObjectKind::Stickman { .. } => Self::Body,
            _ if run.scene().contents().scenery.wall.is_some() => Self::Floor,
            _ => Self::Earth,
        }
    }
}
