//! A run with its camera, to be looked at from any time.

use std::sync::Arc;

use super::camera::Camera;
use super::cues::CueSheet;
use super::dialogue::{self, Line};
use super::plans::Overlay;
use super::set::Set;
use super::still::Still;
use super::tempo::Tempo;
use crate::base::geometry::Transform;
use crate::model::scene::Scene;
use crate::model::scene::presentation::Title;
use crate::sim::{Event, Player, Until};

/// The short side of the picture whose pixels a shake is given in.
const SHAKE_SIDE: f64 = 720.0;

/// It plays the run as its frames are asked for, and holds no more than two stills.
#[derive(Clone)]
pub(crate) struct Film {
    /// For going back in time.
    start: Player,
    player: Player,
    set: Arc<Set>,
    pub camera: Camera,
    pub cues: Arc<CueSheet>,
    pub tempo: Tempo,
    pub overlay: Overlay,
    /// The latest, in order.
    stills: [Option<Still>; 2],
}

pub(crate) struct Frame {
    pub still: Still,
    /// From the scene to the picture's pixels.
    pub view: Transform,
    /// How far it has faded to black, from 0 to 1.
    pub darkness: f64,
    /// Each with a number that it has in every frame.
    pub titles: Vec<(usize, Title)>,
}

impl Film {
    /// With no titles or effects. `player` is at time zero.
    pub fn new(player: Player, camera: Camera, overlay: Overlay) -> Self {
        let set = Set::of(&player.run);
        Self {
            start: player.clone(),
            player,
            set,
            camera,
            cues: Arc::default(),
            tempo: Tempo::default(),
            overlay,
            stills: [None, None],
        }
    }

    pub(super) fn with_cues(self, cues: CueSheet) -> Self {
        Self { tempo: cues.tempo(), cues: Arc::new(cues), ..self }
    }

    /// Saves playing the run again up to where `player` has got with it.
    pub fn skip_to(&mut self, player: Player) {
        self.player = player;
    }

    /// `ticks` may fall between two. Going back plays the run again from its start.
    pub fn frame(&mut self, ticks: f64, size: [u32; 2]) -> Frame {
        let mut still = self.still(ticks as u32);
        if ticks.fract() > 0.0 {
            still = still.blended(&self.still(ticks as u32 + 1), ticks.fract());
        }
        let titles = self.cues.titles_at(ticks as u32).map(|(index, title)| (index, title.clone())).collect();
        Frame { still, view: self.view(ticks, size), darkness: self.cues.darkness(ticks), titles }
    }

    /// From the scene to the picture's pixels, at any time and without playing the run.
    pub fn view(&self, ticks: f64, size: [u32; 2]) -> Transform {
        let view = self.camera.view(ticks, size);
        let shake = self.cues.shake(ticks) * (f64::from(size[0].min(size[1])) / SHAKE_SIDE);
        Transform { origin: view.origin + shake, ..view }
    }

    /// Whether the camera jumps between this tick and the one before.
    pub fn cuts_at(&self, tick: u32) -> bool {
        matches!(&self.camera, Camera::Directed(track) if track.cuts_at(tick))
    }

    /// Those up to a tick, found by playing the run again.
    pub fn events(&self, last_tick: u32) -> Vec<Event> {
        let mut events = Vec::new();
        self.start.clone().play(Until::Tick(last_tick), |moment| events.extend(moment.events));
        events
    }

    /// Likewise.
    pub fn lines(&self, last_tick: u32) -> Vec<Line> {
        dialogue::lines(self.start.clone(), last_tick)
    }

    pub fn player_at_start(&self) -> Player {
        self.start.clone()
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
        self.player.play(Until::Tick(tick), |_| {});
        let mut still = Still::on(&self.set, &self.player.run);
        if self.overlay == Overlay::Shown {
            still = still.with_plans(&self.player.run);
        }
        self.stills = [self.stills[1].take(), Some(still.clone())];
        still
    }
}
