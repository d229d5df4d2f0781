//! Choosing what part of a scene the picture shows.

use super::bubble::BubbleMeasurer;
use super::canvas::fit;
use super::overlay::{Overlay, waypoints};
use super::stage::crown;
use super::track::{Framing, Track};
use crate::base::geometry::{Rect, Transform, Vec2, vec2};
use crate::model::scene::ObjectRole;
use crate::model::theme::Theme;
use crate::sim::{Player, Run, Until};

/// Scene pixels of surroundings that are shown beyond the action, where there is terrain.
const SURROUNDINGS: f64 = 70.0;
/// The least that a picture shows, in scene pixels, so that one small prop doesn't fill it.
const SMALLEST_VIEW: Vec2 = vec2(640.0, 360.0);
/// Scene pixels from the top to the bottom of a picture that follows something.
const FOLLOW_HEIGHT: f64 = 720.0;
/// How much of the way to its subject a following camera moves each tick.
const FOLLOW_EASING: f64 = 0.12;
/// Scene pixels: how far above its subject's origin a following camera aims, and how far it may lag behind that.
const FOLLOW_RISE: f64 = FOLLOW_HEIGHT * 0.3;
const FOLLOW_LAG: f64 = FOLLOW_HEIGHT * 0.15;

/// Watches a run tick by tick, and gathers the bounds of everything that moves or speaks.
pub(crate) struct Survey {
    action: Option<Rect>,
    /// Terrain and areas.
    fixed: Vec<(ObjectRole, Rect)>,
    /// What has dropped below this is falling out of the scene, and is not followed.
    floor_y: f64,
    /// By actor.
    bubbles: Vec<BubbleMeasurer>,
}

impl Survey {
    pub fn new(run: &Run) -> Self {
        let all = run
            .scene()
            .objects()
            .iter()
            .enumerate()
            .map(|(index, object)| (object.role(), run.bounds(index)));
        let floor_y = run.scene().lowest_y();
        let fixed = all.filter(|(role, _)| matches!(role, ObjectRole::Terrain | ObjectRole::Area)).collect();
        Self { action: None, fixed, floor_y, bubbles: vec![BubbleMeasurer::default(); run.actors().len()] }
    }

    /// The part of the scene to show of a run as it stands, with where its figures are going.
    pub fn at_a_glance(run: &Run, theme: &Theme) -> Rect {
        let mut survey = Self::new(run);
        survey.observe(run, theme);
        let targets =
            run.actors().iter().flat_map(|actor| waypoints(run, actor)).map(|waypoint| Rect::at(waypoint.at));
        survey.action = targets.chain(survey.action).reduce(Rect::union);
        survey.bounds(Overlay::Shown)
    }

    pub fn observe(&mut self, run: &Run, theme: &Theme) {
        let moving = run
            .scene()
            .objects()
            .iter()
            .enumerate()
            .filter(|(_, object)| matches!(object.role(), ObjectRole::Prop | ObjectRole::Stickman));
        let mut seen: Vec<_> = moving
            .map(|(index, _)| run.bounds(index))
            .filter(|bounds| bounds.center().y <= self.floor_y)
            .collect();
        for (actor, bubble) in run.actors().iter().zip(&mut self.bubbles) {
            if actor.body.pose().hip.y <= self.floor_y
                && let Some(speech) = actor.speech()
            {
                seen.push(bubble.bounds(speech, crown(actor), theme));
            }
        }
        self.action = seen.into_iter().chain(self.action).reduce(Rect::union);
    }

    /// The part of the scene that holds everything seen, with the ground under it, and any areas that are shown.
    pub fn bounds(&self, overlay: Overlay) -> Rect {
        let fixed =
            |wanted| self.fixed.iter().filter(move |(role, _)| *role == wanted).map(|(_, bounds)| *bounds);
        let areas = fixed(ObjectRole::Area).filter(|_| overlay == Overlay::Shown);
        let action = areas
            .chain(self.action)
            .reduce(Rect::union)
            .or_else(|| fixed(ObjectRole::Terrain).reduce(Rect::union))
            .unwrap_or_default();
        let under = fixed(ObjectRole::Terrain)
            .filter(|ground| ground.min.x < action.max.x && ground.max.x > action.min.x);
        // Ground that is far below the action is left out.
        let ground_y = under
            .map(|ground| ground.min.y)
            .filter(|top| *top < action.max.y + action.longest_side().max(SMALLEST_VIEW.x))
            .fold(action.max.y, f64::max);
        let bounds = Rect {
            min: action.min - vec2(SURROUNDINGS, SURROUNDINGS / 2.0),
            max: vec2(action.max.x + SURROUNDINGS, ground_y + SURROUNDINGS * 0.8),
        };
        bounds.union(Rect::sized(
            vec2(bounds.center().x - SMALLEST_VIEW.x / 2.0, bounds.max.y - SMALLEST_VIEW.y),
            SMALLEST_VIEW,
        ))
    }
}

pub(crate) enum Camera {
    /// Shows these bounds, with any spare height as sky.
    Fixed(Rect),
    Following {
        object: usize,
        center: Option<Vec2>,
    },
    /// The scene's own.
    Directed {
        track: Track,
        tick: u32,
    },
}

impl Camera {
    /// The scene's own if it has one, and otherwise one that holds still and shows everything that happens up
    /// to a tick. `player` is at time zero.
    pub fn of_scene(player: &Player, last_tick: u32, aspect: f64, theme: &Theme, overlay: Overlay) -> Self {
        let (mut rehearsal, mut survey) = (player.clone(), Survey::new(&player.run));
        rehearsal.play(Until::Tick(last_tick), |moment| survey.observe(moment.run, theme));
        Self::directed_or(survey.bounds(overlay), player, last_tick, aspect, theme)
    }

    /// Like [`Camera::of_scene`], given the bounds of everything that happens.
    pub fn directed_or(overview: Rect, player: &Player, last_tick: u32, aspect: f64, theme: &Theme) -> Self {
        if player.run.scene().contents().shots.is_empty() {
            return Self::Fixed(overview);
        }
        let height = overview.size().y.max(overview.size().x / aspect);
        let overview = Framing { center: vec2(overview.center().x, overview.max.y - height / 2.0), height };
        Self::Directed { track: Track::new(player, last_tick, overview, aspect, theme), tick: 0 }
    }

    /// Call this on every tick, so that the camera's path doesn't depend on the frame rate.
    pub fn track(&mut self, run: &Run) {
        match self {
            Self::Fixed(_) => {}
            Self::Directed { tick, .. } => *tick = run.tick(),
            Self::Following { object, center } => {
                let subject = run.transform(*object).origin - vec2(0.0, FOLLOW_RISE);
                let eased = center.unwrap_or(subject).lerp(subject, FOLLOW_EASING);
                // However fast the subject falls, it stays in the picture.
                *center = Some(Rect::at(eased).moved_into(Rect::at(subject).grown(FOLLOW_LAG)).min);
            }
        }
    }

    pub fn view(&self, [width, height]: [u32; 2]) -> Transform {
        let frame = Rect::sized(Vec2::ZERO, vec2(width.into(), height.into()));
        match *self {
            Self::Following { center, .. } => fit(
                Rect::centered(center.unwrap_or_default(), vec2(FOLLOW_HEIGHT * 0.75, FOLLOW_HEIGHT)),
                frame,
            ),
            Self::Directed { ref track, tick } => {
                fit(track.at(tick).bounds(frame.max.x / frame.max.y), frame)
            }
            Self::Fixed(bounds) => {
                let view = fit(bounds, frame);
                Transform { origin: view.origin + vec2(0.0, frame.max.y - view.apply(bounds.max).y), ..view }
            }
        }
    }
}
