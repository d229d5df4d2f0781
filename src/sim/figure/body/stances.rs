//! Taking a stance, keeping it, and leaving it.

use super::{Base, Body, Surroundings};
use crate::base::geometry::{Vec2, vec2};
use crate::model::rig::{Bone, Facing, Pose};
use crate::model::scene::{EntityId, Seat, Stance};
use crate::sim::figure::build::Build;
use crate::sim::figure::controls::{Controls, Motion};
use crate::sim::figure::rest::{Rest, Support};
use crate::sim::figure::stoop::Stoops;
use crate::sim::physics::Rider;

/// Pixels that a seat with no joint may move, before the figure on it gets up.
const STEADY_SEAT: f64 = 6.0;
/// Pixels that a seat with a joint must move, to take its rider along. Less is the solver's noise.
const STILL_SEAT: f64 = 0.05;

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
    pub fn is_settled_in_stance(&self) -> bool {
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
        let support = object.map(|object| {
            // Where there is no floor beside a seat, only the seat can bear it.
            let is_ridden = around.props.connections.is_jointed(object) || self.is_airborne();
            Support {
                object,
                point: around.props.transform(object, around.world).inverse().apply(seat.surface),
                ridden_height: is_ridden.then_some(feet.y - seat.surface.y),
            }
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
        let is_lost = |Support { object, point, ridden_height }| {
            let place = around.props.transform(object, around.world).apply(point);
            let has_moved = self.seat().is_some_and(|seat| seat.surface.distance(place) > STEADY_SEAT);
            let is_lifted = around.props.is_carried(object) && !around.props.is_tethered(object);
            (has_moved && ridden_height.is_none()) || is_lifted || around.log.entities[object].is_hidden()
        };
        let is_falling = self.is_airborne() && around.log.tick > 1;
        let has_lost_seat = before.support.is_some_and(is_lost);
        if motion.sets_off() || (is_falling && !self.rides_seat()) || has_lost_seat {
            self.rise();
        }
        let Some(rest) = &mut self.rest else { return };
        if has_lost_seat && let Some(support) = rest.support.as_mut() {
            support.ridden_height = None;
        }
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

    fn rides_seat(&self) -> bool {
        self.rest.and_then(|rest| rest.support?.ridden_height).is_some()
    }

    /// Goes with a seat that it rides, and weighs on it. Returns the pose of its gait, or `None` if it rides none.
    pub(super) fn ride_seat(&mut self, around: &mut Surroundings<'_>) -> Option<Pose> {
        let seat = self.seat()?;
        let feet = self.feet();
        let (Some(rest), Base::Animated(legs)) = (&mut self.rest, &mut self.base) else { return None };
        let Support { object, point, ridden_height } = rest.support?;
        let height = ridden_height?;
        let place = around.props.transform(object, around.world).apply(point);
        let x = feet.x + place.x - seat.surface.x;
        let floor = around.world.below(vec2(x, place.y), height.max(0.0), |hit| hit.body.is_none());
        let moved = vec2(x, place.y + floor.map_or(height, |floor| floor.distance));
        let to = if moved.distance(feet) < STILL_SEAT { feet } else { moved };
        if (place.y - to.y - (seat.surface.y - feet.y)).abs() >= STILL_SEAT {
            rest.shift_seat(place.y - to.y - (seat.surface.y - feet.y));
        }
        if around.props.connections.is_jointed(object) && !around.props.is_tethered(object) {
            around.props.let_assembly_pass(object, self.object, around.world);
        }
        if rest.is_settled()
            && let Some(prop) = around.props.body(object)
        {
            let point = around.world.frame(prop)?.inverse().apply(place);
            around.world.bear(Rider {
                prop,
                point,
                mass: Build::of(&self.figure).mass(),
                landing_speed: 0.0,
            });
        }
        Some(legs.be_seated(object, to, &self.figure, rest.facing, around.world))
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
