//! Finding the part of a scene in which everything happens.

use super::plans::{Overlay, waypoints};
use super::speech::{BubbleMeasurer, BubbleSizes, crown};
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::model::scene::ObjectRole;
use crate::sim::Run;

/// Scene pixels of surroundings that are shown beyond the action, where there is terrain.
const SURROUNDINGS: f64 = 70.0;
/// The least that a picture shows, in scene pixels, so that one small prop doesn't fill it.
const SMALLEST_VIEW: Vec2 = vec2(640.0, 360.0);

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
        let all = run.entities().with_ids().map(|(index, object)| (object.role(), run.bounds(index)));
        let floor_y = run.scene().lowest_y();
        let fixed = all.filter(|(role, _)| matches!(role, ObjectRole::Terrain | ObjectRole::Area)).collect();
        Self { action: None, fixed, floor_y, bubbles: vec![BubbleMeasurer::default(); run.actors().len()] }
    }

    /// The part of the scene to show of a run as it stands, with where its figures are going.
    pub fn at_a_glance(run: &Run, sizes: &dyn BubbleSizes) -> Rect {
        let mut survey = Self::new(run);
        survey.observe(run, sizes);
        let targets =
            run.actors().iter().flat_map(|actor| waypoints(run, actor)).map(|waypoint| Rect::at(waypoint.at));
        survey.action = targets.chain(survey.action).reduce(Rect::union);
        survey.bounds(Overlay::Shown)
    }

    pub fn observe(&mut self, run: &Run, sizes: &dyn BubbleSizes) {
        let moving = run
            .entities()
            .with_ids()
            .filter(|(_, object)| matches!(object.role(), ObjectRole::Prop | ObjectRole::Stickman));
        let pegs = run.joints().flat_map(|(_, ends)| ends).map(Rect::at);
        let mut seen: Vec<_> = moving
            .filter(|(index, _)| {
                run.is_subject(*index) || (run.tick() == 0 && run.entities()[*index].entrance().is_hidden)
            })
            .map(|(index, _)| run.bounds(index))
            .chain(pegs)
            .filter(|bounds| bounds.center().y <= self.floor_y)
            .collect();
        for (actor, bubble) in run.actors().iter().zip(&mut self.bubbles) {
            if actor.body.pose().hip.y <= self.floor_y
                && !actor.is_hidden()
                && let Some(speech) = actor.speech()
            {
                seen.push(bubble.bounds(speech, crown(actor), sizes));
            }
        }
        self.action = seen.into_iter().chain(self.action).reduce(Rect::union);
    }

    /// The part of the scene that holds everything seen, with the ground under it, and any areas that are shown.
    pub fn bounds(&self, overlay: Overlay) -> Rect {
        let fixed =
            |wanted| self.fixed.iter().filter(move |(role, _)| *role == wanted).map(|(_, bounds)| *bounds);
        let areas = if overlay == Overlay::Shown { fixed(ObjectRole::Area).collect() } else { Vec::new() };
        let action = areas
            .into_iter()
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
