//! What a blow can meet: solids, the limbs of figures as they are posed, and the props in their hands.

use super::blow::{IMPACT_RADIUS, moments};
use crate::base::geometry::{Rect, Vec2, distance_to_polygon, edges};
use crate::model::rig::Bone;
use crate::model::scene::EntityId;
use crate::sim::figure::{Body, DefenceKind, Surroundings};
use crate::sim::physics::Hit;

/// Pixels within which a blow meets a held prop.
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
    striker: EntityId,
    /// What the blow is meant for.
    target: Option<EntityId>,
}

impl<'a> Targets<'a> {
    /// Leaves out the striker, the figures that dodge it, and those that are far from `area`.
    pub fn near(
        area: Rect,
        striker: EntityId,
        target: Option<EntityId>,
        bodies: &[&'a Body],
        around: &Surroundings<'_>,
    ) -> Self {
        let mut targets = Self { figures: Vec::new(), guards: Vec::new(), striker, target };
        for body in bodies.iter().filter(|body| body.object != striker) {
            if body.defence_against(striker) != Some(DefenceKind::Evasion) {
                targets.add_if_near(body, area, around);
            }
        }
        targets
    }

    pub fn add_if_near(&mut self, body: &'a Body, area: Rect, around: &Surroundings<'_>) {
        if !body.is_posed_near(area) {
            return;
        }
        self.figures.push(body);
        let Some(held) = body.held() else { return };
        let outline = around.props.outline(held.prop, around.world);
        let size = Rect::around(outline.iter().copied()).unwrap_or_default().longest_side();
        if size >= body.figure.forearm {
            self.guards.push(Guard { prop: held.prop, holder: body.object, outline });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.figures.is_empty()
    }

    /// A held prop or a figure that an outline touches, and where.
    pub fn touching(&self, outline: &[Vec2], spared: &[EntityId]) -> Option<(EntityId, Vec2)> {
        let bounds = Rect::around(outline.iter().copied())?;
        let on_line = |([start, end], radius): ([Vec2; 2], f64)| {
            let is_near = Rect::at(start).union(Rect::at(end)).grown(radius).overlaps(bounds);
            if !is_near {
                return None;
            }
            let mut points = moments(start.distance(end)).map(|share| start.lerp(end, share));
            points.find(|point| distance_to_polygon(*point, outline) <= radius)
        };
        let mut guards = self.guards.iter().filter(|guard| !spared.contains(&guard.holder));
        let mut figures = self.figures.iter().filter(|body| !spared.contains(&body.object));
        let on_guard =
            |guard: &Guard| edges(&guard.outline).find_map(|(a, b)| on_line(([a, b], GUARD_RADIUS)));
        guards.find_map(|guard| Some((guard.prop, on_guard(guard)?))).or_else(|| {
            figures.find_map(|body| Some((body.object, body.strokes(Bone::ALL).find_map(on_line)?)))
        })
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

    /// Whether an object is a figure that has its guard up against the striker.
    pub fn is_blocking(&self, object: EntityId) -> bool {
        let mut blockers =
            self.figures.iter().filter(|it| it.defence_against(self.striker) == Some(DefenceKind::Guard));
        blockers.any(|body| body.object == object)
    }

    /// The figure that parries a blow which meets this object.
    pub fn defender(&self, object: EntityId) -> Option<EntityId> {
        if self.is_blocking(object) { Some(object) } else { self.holder_of(object) }
    }

    /// The figure that guards itself with a prop.
    pub fn holder_of(&self, prop: EntityId) -> Option<EntityId> {
        self.guards.iter().find(|guard| guard.prop == prop).map(|guard| guard.holder)
    }
}
