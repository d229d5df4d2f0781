//! Questions about a run as it is now.

use std::sync::Arc;

use super::{ImpactMark, Run};
use crate::base::geometry::{Rect, Transform, Vec2, vec2};
use crate::model::prop::EmitterKind;
use crate::model::rig::{Bearing, Bone, Pose};
use crate::model::scene::edits::TimedEdit;
use crate::model::scene::{ByEntity, EntityId, JointId, Object, Posture, RuleEntry, Scene};
use crate::sim::actor::Actor;
use crate::sim::emitters::{Glow, Outlet, Spray};
use crate::sim::figure::Body;
use crate::sim::queue::{QueueEntry, Status};

impl Run {
    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(crate) fn find(&self, name: &str) -> Option<EntityId> {
        let mut spawned = self.entities.ids().skip(self.scene.objects().len());
        self.scene.find(name).or_else(|| spawned.find(|id| &*self.entities[*id].id == name))
    }

    pub(crate) fn entities(&self) -> &ByEntity<Object> {
        &self.entities
    }

    /// The edits that have been made, in order.
    pub(crate) fn edits(&self) -> &[Arc<TimedEdit>] {
        &self.edits
    }

    pub(crate) fn rules(&self) -> &[RuleEntry] {
        self.rules.entries()
    }

    pub(crate) fn actors(&self) -> &[Actor] {
        &self.actors
    }

    pub(crate) fn actor(&self, object: EntityId) -> Option<&Actor> {
        Actor::index_in(&self.actors, object).map(|index| &self.actors[index])
    }

    /// An entry's status as users see it: before the first tick, nothing has started.
    pub(crate) fn status(&self, entry: &QueueEntry) -> Status {
        if self.tick == 0 { Status::NotStarted } else { entry.status }
    }

    /// Where an object is now, with its authored scale.
    pub(crate) fn transform(&self, index: EntityId) -> Transform {
        let object = &self.entities[index];
        match self.actor(index) {
            Some(actor) => Transform::new(actor.body.feet(), actor.body.lean_deg(), Vec2::ONE),
            None if self.tick > 0 || self.props.is_carried(index) => self.props.transform(index, &self.world),
            None => object.transform(),
        }
    }

    /// Pixels a second, of a loose prop.
    pub(crate) fn velocity(&self, index: EntityId) -> Option<Vec2> {
        self.props.flight(index, &self.world).map(|flight| flight.velocity)
    }

    pub(crate) fn bounds(&self, index: EntityId) -> Rect {
        let outline = || self.entities[index].bounds_at(&self.transform(index));
        self.actor(index).map_or_else(outline, |actor| actor.body.bounds())
    }

    /// Like [`Run::bounds`], without the swing of the limbs of a figure that is on its feet.
    pub(crate) fn steady_bounds(&self, index: EntityId) -> Rect {
        match self.actor(index).map(|actor| &actor.body).filter(|body| body.posture() == Posture::Animated) {
            Some(body) if body.is_resting() => {
                body.pose().bounds(&body.figure, |bone| bone.is_leg() || bone == Bone::Head)
            }
            Some(body) => {
                let hat = body.figure.headroom() - body.figure.head_radius;
                let size = vec2(body.figure.leg() * 0.5, body.figure.height() + hat);
                Rect::centered(body.feet() - vec2(0.0, size.y / 2.0), size)
            }
            None => self.bounds(index),
        }
    }

    /// The joints that hold, each with where its ends are. One whose prop is hidden is left out.
    pub(crate) fn joints(&self) -> impl Iterator<Item = (JointId, [Vec2; 2])> {
        let shown = self.linkage.intact().filter(|(_, joint)| joint.is_shown(&self.entities));
        shown.map(|(id, joint)| (id, joint.ends.map(|end| end.place(|prop| self.transform(prop)))))
    }

    /// The emitters that are going.
    pub(crate) fn firings(&self) -> impl Iterator<Item = (Outlet, EmitterKind)> {
        self.emitters.going().map(|outlet| (outlet, outlet.emitter(&self.entities).kind))
    }

    pub(crate) fn glows(&self) -> impl Iterator<Item = (Outlet, &Glow)> {
        self.emitters.glows()
    }

    pub(crate) fn sprays(&self) -> impl Iterator<Item = (Outlet, &Spray)> {
        self.emitters.sprays()
    }

    /// Whether an object is worth keeping in the picture: it is neither hidden nor a projectile.
    pub(crate) fn is_subject(&self, object: EntityId) -> bool {
        !self.is_hidden(object) && self.entities[object].entrance().fired_from.is_none()
    }

    /// What a hidden figure holds is hidden with it.
    pub(crate) fn is_hidden(&self, object: EntityId) -> bool {
        match (self.actor(object), self.props.holder(object)) {
            (Some(actor), _) => actor.is_hidden(),
            (None, Some(holder)) => self.is_hidden(holder),
            (None, None) => self.entities[object].is_hidden(),
        }
    }

    pub(crate) fn recent_impacts(&self) -> &[ImpactMark] {
        &self.recent_impacts
    }

    /// The surface of the terrain under a point that is in the open.
    pub(crate) fn terrain_below(&self, from: Vec2, reach: f64) -> Option<Vec2> {
        let hit = self.world.below(from, reach, |hit| hit.body.is_none()).filter(|hit| hit.distance > 0.0)?;
        Some(from + vec2(0.0, hit.distance))
    }

    /// Whether an object is a prop that is held or mounted.
    pub(crate) fn is_carried(&self, index: EntityId) -> bool {
        self.props.is_carried(index)
    }

    /// Whether an object is a prop that figures walk in front of.
    pub(crate) fn is_behind_figures(&self, index: EntityId) -> bool {
        self.props.is_behind_figures(index, &self.world)
    }

    /// How a figure's head and feet are drawn.
    pub(crate) fn bearing(&self, actor: &Actor, pose: &Pose) -> Bearing {
        Bearing {
            wind: actor.expression.wind(self.tick),
            ..actor.turning.bearing(&actor.body, pose, &self.world)
        }
    }

    pub(crate) fn is_terrain(&self, point: Vec2) -> bool {
        self.world.is_terrain(point)
    }

    /// The terrain under a figure that is off its feet, if there is any.
    pub(crate) fn ground_below(&self, body: &Body) -> Option<Vec2> {
        if !body.is_airborne() && body.posture() == Posture::Animated {
            return None;
        }
        let from = body.pose().hip;
        self.world
            .below(from, self.heights.end() - from.y, |hit| hit.body.is_none())
            .map(|hit| from + vec2(0.0, hit.distance))
    }
}
