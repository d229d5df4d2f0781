//! Choosing what part of a scene the picture shows. The run is rehearsed first, so the camera knows what is coming.

use super::plans::Overlay;
use super::speech::BubbleSizes;
use super::survey::Survey;
use super::track::{Framing, Track, TrackRehearsal};
use crate::base::geometry::{Rect, Transform, Vec2, fit, vec2};
use crate::model::scene::time::{MAX_TICKS, TICKS_PER_SECOND};
use crate::model::scene::{EntityId, Scene};
use crate::sim::{Player, Run, Until};

/// Scene pixels from the top to the bottom of a picture that follows something.
const FOLLOW_HEIGHT: f64 = 720.0;
/// How much of the way to its subject a following camera moves each tick.
const FOLLOW_EASING: f64 = 0.12;
/// Scene pixels: how far above its subject's origin a following camera aims, and how far it may lag behind that.
const FOLLOW_RISE: f64 = FOLLOW_HEIGHT * 0.3;
const FOLLOW_LAG: f64 = FOLLOW_HEIGHT * 0.15;
/// Ticks for which a film's last shot is held at least, once the camera has got there.
const LAST_SHOT_TICKS: u32 = 2 * TICKS_PER_SECOND;

#[derive(Clone)]
pub(crate) enum Camera {
    /// Shows these bounds, with any spare height as sky.
    Fixed(Rect),
    /// The middle of the picture in each tick from zero.
    Following(Vec<Vec2>),
    /// The scene's own.
    Directed(Track),
}

pub(crate) fn aspect([width, height]: [u32; 2]) -> f64 {
    f64::from(width) / f64::from(height)
}

/// Where the film of a run that rests at `rest_tick` ends: there, or else once its last shot has been seen.
pub(crate) fn last_tick(scene: &Scene, rest_tick: u32) -> u32 {
    let later_shots = scene.contents().shots.iter().filter(|shot| shot.at > 0);
    later_shots
        .map(|shot| shot.at + shot.move_ticks + LAST_SHOT_TICKS)
        .fold(rest_tick, u32::max)
        .min(MAX_TICKS)
}

impl Camera {
    /// The scene's own if it has one, and otherwise one that holds still and shows everything that happens up
    /// to a tick. `player` is at time zero.
    pub fn of_scene(
        player: &Player,
        last_tick: u32,
        aspect: f64,
        sizes: &dyn BubbleSizes,
        overlay: Overlay,
    ) -> Self {
        Rehearsal::new(&player.run).finish(player.clone(), last_tick, aspect, sizes, overlay)
    }

    /// From the scene to a picture's pixels. `ticks` may fall between two.
    pub fn view(&self, ticks: f64, [width, height]: [u32; 2]) -> Transform {
        let frame = Rect::sized(Vec2::ZERO, vec2(width.into(), height.into()));
        match self {
            Self::Fixed(bounds) => {
                let view = fit(*bounds, frame);
                Transform { origin: view.origin + vec2(0.0, frame.max.y - view.apply(bounds.max).y), ..view }
            }
            Self::Following(centers) => {
                let at = |ticks: f64| centers[(ticks as usize).min(centers.len() - 1)];
                let center = at(ticks).lerp(at(ticks + 1.0), ticks.fract());
                fit(Rect::centered(center, vec2(FOLLOW_HEIGHT * 0.75, FOLLOW_HEIGHT)), frame)
            }
            Self::Directed(track) => fit(track.between(ticks).bounds(frame.max.x / frame.max.y), frame),
        }
    }
}

/// Works out a camera while a run is played, perhaps for some other purpose too.
pub(crate) struct Rehearsal {
    survey: Survey,
    aim: Aim,
}

enum Aim {
    Everything,
    Entity { id: EntityId, centers: Vec<Vec2> },
    Shots(Box<TrackRehearsal>),
}

impl Rehearsal {
    /// For the scene's own camera. `run` is at time zero.
    pub fn new(run: &Run) -> Self {
        let has_shots = !run.scene().contents().shots.is_empty();
        let aim = if has_shots { Aim::Shots(Box::new(TrackRehearsal::new(run))) } else { Aim::Everything };
        Self { survey: Survey::new(run), aim }
    }

    pub fn following(run: &Run, id: EntityId) -> Self {
        Self { survey: Survey::new(run), aim: Aim::Entity { id, centers: Vec::new() } }
    }

    /// Call this on every tick from zero.
    pub fn observe(&mut self, run: &Run, sizes: &dyn BubbleSizes) {
        self.survey.observe(run, sizes);
        match &mut self.aim {
            Aim::Everything => {}
            Aim::Shots(track) => track.observe(run, sizes),
            Aim::Entity { id, centers } => {
                let subject = run.transform(*id).origin - vec2(0.0, FOLLOW_RISE);
                let eased = centers.last().unwrap_or(&subject).lerp(subject, FOLLOW_EASING);
                // However fast the subject falls, it stays in the picture.
                centers.push(Rect::at(eased).moved_into(Rect::at(subject).grown(FOLLOW_LAG)).min);
            }
        }
    }

    /// `player` is the one that has been observed. It is played on as far as the camera needs to see.
    pub fn finish(
        mut self,
        mut player: Player,
        last_tick: u32,
        aspect: f64,
        sizes: &dyn BubbleSizes,
        overlay: Overlay,
    ) -> Camera {
        player.play(Until::Tick(last_tick), |moment| self.observe(moment.run, sizes));
        let overview = self.survey.bounds(overlay);
        match self.aim {
            Aim::Everything => Camera::Fixed(overview),
            Aim::Entity { centers, .. } => Camera::Following(centers),
            Aim::Shots(track) => {
                let height = overview.size().y.max(overview.size().x / aspect);
                let center = vec2(overview.center().x, overview.max.y - height / 2.0);
                Camera::Directed(track.finish(player, last_tick, Framing { center, height }, aspect, sizes))
            }
        }
    }
}
