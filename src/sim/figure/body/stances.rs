//! Taking a stance, keeping it, and leaving it.

use super::{Base, Body, Surroundings};
use crate::base::geometry::{Vec2, vec2};
use crate::model::rig::{Bone, Facing, Pose};
use crate::model::scene::{EntityId, Seat, Stance};
use crate::sim::figure::build::Build;
use crate::sim::figure::controls::{Controls, Motion};
use crate::sim::figure::rest::{Rest, Support};
use crate::sim::figure::stoop::Stoops;

/// Pixels that a seat may move, before the figure on it gets up.
const STEADY_SEAT: f64 = 6.0;

impl Body {
    /// What it is in, or on its way to.
    pub fn stance(&self) -> Stance {
        self.rest.map_or(Stance::Standing, |rest| rest.stance)
    }

    /// Whether it sits, crouches or lies, or is on its way down or up.
    pub fn is_resting(&self) -> bool {
        self.rest.is_some()
    }

    /// Whether it has come all the way down into its stance.
    pub fn is_at_rest(&self) -> bool {
        self.rest.is_some_and(|rest| rest.is_settled())
    }

    /// On a seat, it turns only above the hip.
    pub fn facing_of_legs(&self) -> Facing {
        self.rest.map_or(self.facing, |rest| rest.facing)
    }

    /// Where it sits or lies.
    pub fn seat(&self) -> Option<Seat> {
        self.rest?.seat(self.feet())
    }

    /// What it sits or lies on, unless that is the ground.
    pub fn support(&self) -> Option<EntityId> {
        Some(self.rest?.support?.object)
    }

    /// The ground under its trunk, which on a seat is behind its feet.
    pub fn whereabouts(&self) -> Vec2 {
        if self.is_resting() { vec2(self.pose.hip.x, self.feet().y) } else { self.feet() }
    }

    /// The way that it would turn to a place from its stance. On its back it can't turn.
    pub(in crate::sim) fn facing_for(&self, x: f64) -> Facing {
        if self.stance() == Stance::Lying { self.facing } else { Facing::along(x - self.whereabouts().x) }
    }

    /// The ways that it can bend from its stance, if it faces one way.
    pub(in crate::sim) fn stoops(&self, facing: Facing) -> Stoops {
        let build = Build::of(&self.figure);
        let Some(rest) = self.rest else { return Stoops::of(&build) };
        let feet = self.feet();
        let pose = rest.pose(&Pose::standing(&self.figure, rest.facing).moved(feet), feet, &self.figure);
        Stoops::from_the_hip(&build, facing.flip(pose.hip - feet), facing.flip(pose[Bone::Torso]))
    }

    /// Begins to stand up, if it isn't standing.
    pub(in crate::sim) fn rise(&mut self) {
        if let Some(rest) = &mut self.rest {
            rest.stance = Stance::Standing;
            self.facing = rest.facing;
        }
    }

    /// Changes to another stance on the same object, or on the ground. Returns whether that can be done from here.
    pub(in crate::sim) fn shift_stance(&mut self, stance: Stance, object: Option<EntityId>) -> bool {
        let Some(rest) = self.rest.as_mut().filter(|rest| rest.leads_to(stance, object)) else {
            return false;
        };
        rest.stance = stance;
        true
    }

    /// How it would crouch where it stands.
    pub(in crate::sim) fn crouched(&self, facing: Facing) -> Pose {
        let standing = Pose::standing(&self.figure, facing).moved(self.feet());
        Rest::crouch(facing).settled().pose(&standing, self.feet(), &self.figure)
    }

    pub(in crate::sim) fn crouch(&mut self) {
        self.rest = Some(Rest::crouch(self.facing));
    }

    /// Begins to sit or lie down from where it stands. `object` is `None` for the ground.
    pub(in crate::sim) fn get_onto(
        &mut self,
        seat: &Seat,
        stance: Stance,
        object: Option<EntityId>,
        around: &Surroundings<'_>,
    ) {
        let feet = self.feet();
        let support = object.map(|object| Support {
            object,
            offset: around.props.transform(object, around.world).origin - feet,
        });
        self.rest = Some(Rest::on(seat, stance, support, feet));
    }

    /// Puts it in a stance before the run starts.
    pub(in crate::sim) fn start_in(
        &mut self,
        stance: Stance,
        seat: Option<(EntityId, Seat)>,
        around: &mut Surroundings<'_>,
    ) {
        match (stance, seat) {
            (Stance::Standing, _) => return,
            (Stance::Crouching, _) => self.crouch(),
            (_, Some((object, seat))) => self.get_onto(&seat, stance, Some(object), around),
            (_, None) => {
                self.get_onto(&Seat::on_ground(&self.figure, self.feet(), self.facing), stance, None, around)
            }
        }
        self.rest = self.rest.map(Rest::settled);
        self.fit_to_stance(around);
        let feet = self.feet();
        let base = self.rest.map_or(self.pose, |rest| rest.pose(&self.pose, feet, &self.figure));
        self.compose(base, &Controls::default(), around);
        self.previous = self.pose;
    }

    /// One tick of its stance. It stands up to go somewhere, and if it loses its seat or its floor.
    pub(super) fn keep_stance(&mut self, motion: Motion, around: &mut Surroundings<'_>) {
        let Some(before) = self.rest else { return };
        let feet = self.feet();
        let has_moved = |Support { object, offset }| {
            let origin = around.props.transform(object, around.world).origin;
            origin.distance(feet + offset) > STEADY_SEAT || around.props.is_carried(object)
        };
        let sets_off = !matches!(motion, Motion::Stay | Motion::Stand | Motion::Collapse);
        let is_falling = self.is_airborne() && around.log.tick > 1;
        if sets_off || is_falling || before.support.is_some_and(has_moved) {
            self.rise();
        }
        let Some(rest) = &mut self.rest else { return };
        // On its back it can't twist round.
        if rest.stance == Stance::Lying || rest.recline() > 0.0 {
            self.facing = rest.facing;
        }
        if rest.is_settled() && rest.stance != Stance::Standing {
            return;
        }
        rest.advance();
        self.rest.take_if(|rest| rest.stance == Stance::Standing && rest.is_settled());
        self.fit_to_stance(around);
    }

    /// Makes what props and areas meet of it go with its trunk.
    fn fit_to_stance(&mut self, around: &mut Surroundings<'_>) {
        let standing = Pose::standing(&self.figure, self.facing_of_legs());
        let pose = self.rest.map(|rest| rest.pose(&standing, Vec2::ZERO, &self.figure));
        if let Base::Animated(legs) = &self.base {
            legs.walker.fit_to(pose.as_ref(), &self.figure, around.world);
        }
    }
}
