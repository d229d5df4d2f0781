//! A run with its camera, to be looked at from any time.

use std::sync::Arc;

use super::camera::Camera;
use super::plans::Overlay;
use super::set::Set;
use super::still::Still;
use crate::base::geometry::Transform;
use crate::sim::{Player, Until};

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
        Self { start: player.clone(), player, set, camera, overlay, stills: [None, None] }
    }

    /// `ticks` may fall between two. Going back plays the run again from its start.
    pub fn frame(&mut self, ticks: f64, size: [u32; 2]) -> Frame {
        let mut still = self.still(ticks as u32);
        if ticks.fract() > 0.0 {
            still = still.blended(&self.still(ticks as u32 + 1), ticks.fract());
        }
        Frame { still, view: self.camera.view(ticks, size) }
    }

    fn still(&mut self, tick: u32) -> Still {
        if let Some(known) = self.stills.iter().flatten().find(|still| still.tick == tick) {
            return known.clone();
        }
        if tick < self.player.run.tick() {
            self.player = self.start.clone();
        }
        self.player.play(Until::Tick(tick), |_| {});
        let mut still = Still::on(&self.set, &self.player.run);
        if self.overlay == Overlay::Shown {
            still = still.with_plans(&self.player.run);
        }
        self.stills = [self.stills[1].take(), Some(still.clone())];
        still
    }
}
