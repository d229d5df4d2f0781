//! Watching a run before it is filmed, so that the camera knows what is coming.

use super::camera::{Camera, followed_center};
use super::cues::CueSheet;
use super::plans::Overlay;
use super::playback::Film;
use super::speech::BubbleSizes;
use super::survey::Survey;
use super::track::TrackRehearsal;
use crate::base::geometry::Vec2;
use crate::model::scene::EntityId;
use crate::sim::{Player, Run, Until};

/// Works out a film while a run is played, perhaps for some other purpose too.
pub(crate) struct Rehearsal {
    /// At time zero.
    start: Player,
    pub cues: CueSheet,
    survey: Survey,
    aim: Aim,
}

enum Aim {
    Everything,
    Entity { id: EntityId, centers: Vec<Vec2> },
    Shots(Box<TrackRehearsal>),
}

impl Rehearsal {
    /// For the scene's own camera. `start` is at time zero, and `limit` is as for [`CueSheet::of`].
    pub fn new(start: &Player, limit: u32, aspect: f64) -> Self {
        let cues = CueSheet::of(start, limit);
        let aim = match TrackRehearsal::new(&start.run, &cues, aspect) {
            Some(track) => Aim::Shots(Box::new(track)),
            None => Aim::Everything,
        };
        Self { start: start.clone(), cues, survey: Survey::new(&start.run), aim }
    }

    pub fn following(self, id: EntityId) -> Self {
        Self { aim: Aim::Entity { id, centers: Vec::new() }, ..self }
    }

    /// The film up to a tick, for a run that has no other use.
    pub fn film(
        start: &Player,
        last_tick: u32,
        aspect: f64,
        sizes: &dyn BubbleSizes,
        overlay: Overlay,
    ) -> Film {
        Self::new(start, last_tick, aspect).finish(start.clone(), last_tick, sizes, overlay)
    }

    /// Call this on every tick from zero.
    pub fn observe(&mut self, run: &Run, sizes: &dyn BubbleSizes) {
        if run.scene().contents().presentation.duration.is_none_or(|end| run.tick() <= end) {
            self.survey.observe(run, sizes);
        }
        match &mut self.aim {
            Aim::Everything => {}
            Aim::Shots(track) => track.observe(run, sizes),
            Aim::Entity { id, centers } => {
                centers.push(followed_center(centers.last().copied(), run.transform(*id).origin));
            }
        }
    }

    /// `player` is the one that has been observed. It is played on as far as the camera needs to see.
    pub fn finish(
        mut self,
        mut player: Player,
        last_tick: u32,
        sizes: &dyn BubbleSizes,
        overlay: Overlay,
    ) -> Film {
        // A part of a film has the shots that the whole has.
        if matches!(self.aim, Aim::Shots(_)) {
            player.play(Until::Rest { limit: self.cues.limit }, |moment| self.observe(moment.run, sizes));
        }
        player.play(Until::Tick(last_tick), |moment| self.observe(moment.run, sizes));
        let overview = self.survey.bounds(overlay);
        let camera = match self.aim {
            Aim::Everything => Camera::Fixed(overview),
            Aim::Entity { centers, .. } => Camera::Following(centers),
            Aim::Shots(track) => Camera::Directed(track.finish(last_tick, overview)),
        };
        Film::new(self.start, camera, overlay).with_cues(self.cues)
    }
}
