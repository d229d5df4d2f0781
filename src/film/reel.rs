//! A run with its camera, to be looked at from any time.

use std::sync::Arc;

use super::camera::Camera;
use super::plans::Overlay;
use super::set::Set;
use super::still::Still;
use crate::base::geometry::Transform;
use crate::model::scene::Scene;
use crate::sim::{Event, Player, Until};

/// It plays the run as its frames are asked for, and holds no more than two stills.
#[derive(Clone)]
pub(crate) struct Film {
    /// For going back in time.
    start: Player,
    player: Player,
    set: Arc<Set>,
    camera: Camera,
    pub overlay: Overlay,
    /// The latest, in order.
    stills: [Option<Still>; 2],
    /// Of the tick that was played last.
    events: Vec<Event>,
}

pub(crate) struct Frame {
    pub still: Still,
    /// From the scene to the picture's pixels.
    pub view: Transform,
}

impl Film {
    /// It can show any time from where `player` is.
    pub fn new(player: Player, camera: Camera, overlay: Overlay) -> Self {
        let set = Set::of(&player.run);
        Self { start: player.clone(), player, set, camera, overlay, stills: [None, None], events: Vec::new() }
    }

    /// `ticks` may fall between two. Going back plays the run again from its start.
    pub fn frame(&mut self, ticks: f64, size: [u32; 2]) -> Frame {
        let mut still = self.still(ticks as u32);
        if ticks.fract() > 0.0 {
            still = still.blended(&self.still(ticks as u32 + 1), ticks.fract());
        }
        Frame { still, view: self.camera.view(ticks, size) }
    }

    /// Whether the camera jumps between this tick and the one before.
    pub fn cuts_at(&self, tick: u32) -> bool {
        matches!(&self.camera, Camera::Directed(track) if track.cuts_at(tick))
    }

    /// Those of the latest tick that a frame has been asked of.
    pub fn latest_events(&self) -> &[Event] {
        &self.events
    }

    pub fn scene(&self) -> &Scene {
        self.player.run.scene()
    }

    fn still(&mut self, tick: u32) -> Still {
        if let Some(known) = self.stills.iter().flatten().find(|still| still.tick == tick) {
            return known.clone();
        }
        if tick < self.player.run.tick() {
            self.player = self.start.clone();
        }
        self.player.play(Until::Tick(tick), |moment| self.events = moment.events);
        let mut still = Still::on(&self.set, &self.player.run);
        if self.overlay == Overlay::Shown {
            still = still.with_plans(&self.player.run);
        }
        self.stills = [self.stills[1].take(), Some(still.clone())];
        still
    }
}
