//! What a blow can meet: solids, the limbs of figures as they are posed, and the props in their hands.

use crate::base::geometry::{Rect, Vec2, distance_to_polygon};
use crate::model::scene::{EntityId, Posture};
use crate::sim::figure::{Body, Surroundings};
use crate::sim::physics::Hit;

/// A blow meets what comes within this many pixels of it. A held prop has to be nearer than that.
pub(super) const IMPACT_RADIUS: f64 = 12.0;
const GUARD_RADIUS: f64 = 4.0;

/// A held prop that is large enough to stop a blow.
struct Guard {
    prop: EntityId,
    holder: EntityId,
    outline: Vec<Vec2>,
}

/// Those around one strike, in one tick.
pub(super) struct Targets<'a> {
    figures: Vec<&'a Body>,
    guards: Vec<Guard>,
    /// What the blow is meant for.
    target: Option<EntityId>,
}

impl<'a> Targets<'a> {
    /// Leaves out the striker, and the figures that are far from `area`.
    pub fn near(
        area: Rect,
        striker: EntityId,
        target: Option<EntityId>,
        bodies: &[&'a Body],
        around: &Surroundings<'_>,
    ) -> Self {
        let mut targets = Self { figures: Vec::new(), guards: Vec::new(), target };
        for body in bodies.iter().filter(|body| body.object != striker && !body.has_fallen_out()) {
            // The world has the limbs of a ragdoll.
            let is_near = Rect::at(body.pose().hip).grown(2.0 * body.figure.height()).overlaps(area);
            if !is_near || body.posture() == Posture::Ragdoll {
                continue;
            }
            targets.figures.push(body);
            let Some(held) = body.held() else { continue };
            let outline =
                around.log.entities[held.prop].placed(&around.props.transform(held.prop, around.world));
            let size = Rect::around(outline.iter().copied()).unwrap_or_default().longest_side();
            if size >= body.figure.forearm {
                targets.guards.push(Guard { prop: held.prop, holder: body.object, outline });
            }
        }
        targets
    }

    /// Held props come first, since they shield what is behind them.
    pub fn at(&self, point: Vec2, around: &Surroundings<'_>) -> Vec<Hit> {
        let mut hits = self.guards_at(point);
        // A blow goes by in front of passable furniture, unless it is meant for that.
        let is_met = |hit: &Hit| {
            !around.log.entities[hit.owner].fixing().is_passable || self.target == Some(hit.owner)
        };
        hits.extend(around.world.within(point, IMPACT_RADIUS).into_iter().filter(is_met));
        let figures = self.figures.iter().filter(|body| body.distance_to(point) <= IMPACT_RADIUS);
        hits.extend(figures.map(|body| Hit { distance: 0.0, owner: body.object, body: None }));
        hits
    }

    pub fn guards_at(&self, point: Vec2) -> Vec<Hit> {
        let guards = self.guards.iter().filter(|it| distance_to_polygon(point, &it.outline) <= GUARD_RADIUS);
        guards.map(|guard| Hit { distance: 0.0, owner: guard.prop, body: None }).collect()
    }

    /// The figure that guards itself with a prop.
    pub fn holder_of(&self, prop: EntityId) -> Option<EntityId> {
        self.guards.iter().find(|guard| guard.prop == prop).map(|guard| guard.holder)
    }
}
