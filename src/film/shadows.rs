//! Where figures and loose props shade the terrain under them.

use crate::base::geometry::{Vec2, vec2};
use crate::model::scene::{EntityId, ObjectRole};
use crate::sim::Run;

/// Scene pixels: how high a thing still casts a shadow from, and how thick that is.
const REACH: f64 = 420.0;
const DEPTH: f64 = 15.0;
/// Steps along a shadow.
const STEPS: u8 = 12;

#[derive(Clone)]
pub(crate) struct Shadow {
    pub caster: EntityId,
    pub outline: Vec<Vec2>,
    /// 1 while the caster is on the ground. The shadow shrinks and fades with it.
    pub nearness: f64,
}

impl Shadow {
    pub(super) fn all_of(run: &Run) -> Vec<Self> {
        let casts = |id: &EntityId| match run.entities()[*id].role() {
            ObjectRole::Stickman => run.is_subject(*id),
            ObjectRole::Prop => !run.is_carried(*id) && run.is_subject(*id),
            ObjectRole::Terrain | ObjectRole::Area => false,
        };
        run.entities().ids().filter(casts).filter_map(|caster| Self::of(caster, run)).collect()
    }

    fn of(caster: EntityId, run: &Run) -> Option<Self> {
        let bounds = run.steady_bounds(caster);
        let ground = run.terrain_below(bounds.center(), bounds.size().y / 2.0 + REACH)?;
        let nearness = (1.0 - (ground.y - bounds.max.y) / REACH).clamp(0.0, 1.0);
        let half_width = (bounds.size().x / 2.0 + 18.0) * (0.5 + 0.5 * nearness);
        // It follows the surface, and ends at an edge or a step.
        let on_surface = |step: u8| {
            let across = Vec2::from_degrees(180.0 * f64::from(step) / f64::from(STEPS));
            let slack = (across.x * half_width).abs() * 0.7 + 2.0;
            let surface = run.terrain_below(ground + vec2(across.x * half_width, -slack), 2.0 * slack)?;
            Some((surface, surface + vec2(0.0, across.y * DEPTH * nearness)))
        };
        let (top, bottom): (Vec<_>, Vec<_>) = (0..=STEPS).filter_map(on_surface).unzip();
        if top.len() < 2 {
            return None;
        }
        Some(Self { caster, outline: top.into_iter().chain(bottom.into_iter().rev()).collect(), nearness })
    }
}
