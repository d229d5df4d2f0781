//! A clip that plays on the upper body, while the figure's queue goes on.

use std::sync::Arc;

use super::play::{fitted, ticks_of};
use crate::model::clip::{Clip, Playback};
use crate::model::rig::{Facing, Mood};
use crate::model::scene::action::Play;
use crate::model::scene::{NamedAction, time};
use crate::sim::figure::{Body, GestureStep};
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(in crate::sim) struct BackgroundClip {
    pub action: NamedAction,
    /// As it is played. It may have changed hands.
    clip: Arc<Clip>,
    ticks: u32,
    played: u32,
    /// As the figure faced at the last step.
    facing: Facing,
}

// The clip follows from the action and the hand that holds a prop.
hash_fields!(BackgroundClip { action, ticks, played, facing } except { clip });

impl BackgroundClip {
    /// `None` if the clip's file is missing.
    pub fn new(action: NamedAction, request: &Play, body: &Body) -> Option<Self> {
        let clip = fitted(request.clip.clip.as_ref()?, body);
        Some(Self { action, ticks: ticks_of(request, &clip), clip, played: 0, facing: body.facing })
    }

    pub fn advance(&mut self, body: &Body) -> GestureStep {
        self.played += 1;
        let playback = Playback::new(&self.clip, time::seconds(self.ticks));
        let gesture = playback.gesture(time::seconds(self.played), body.facing).above_the_hip();
        let has_turned = self.facing != body.facing;
        self.facing = body.facing;
        GestureStep { gesture, is_first: self.played == 1, has_turned }
    }

    pub fn mood(&self) -> Option<Mood> {
        Playback::new(&self.clip, time::seconds(self.ticks)).mood(time::seconds(self.played), self.facing)
    }

    pub fn is_over(&self) -> bool {
        self.played >= self.ticks
    }
}
