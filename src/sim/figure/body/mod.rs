//! Controls in, pose out. This is the only writer of a figure's pose: a base, and the layers over it.

mod commands;
mod stances;
mod status;

use std::sync::Arc;

use super::arms::Holder;
use super::build::WALK_SPEED;
use super::controls::{Controls, Defence, Motion, Offer, Quarry};
use super::layers::{BasePose, Layers};
use super::locomotion::{Drive, Locomotion};
use super::ragdoll::{Ragdoll, untangled};
use super::recovery::{Recovery, StandingPlace, standing_place};
use super::rest::Rest;
use super::walker::{Encounters, Walker};
use crate::base::geometry::Vec2;
use crate::model::rig::{Facing, Figure, Pose};
use crate::model::scene::time::TICK;
use crate::model::scene::{EntityId, ObjectRole, Posture};
use crate::sim::contacts::Contacts;
use crate::sim::event::{EventKind, Log};
use crate::sim::hash::{HashState, StateHasher, hash_fields};
use crate::sim::physics::World;
use crate::sim::props::Props;

/// A figure that is told to get up in mid-air waits this many ticks for the ground at most.
const MAX_MID_AIR_TICKS: u32 = 180;

/// What a body moves in, and reports to.
pub(in crate::sim) struct Surroundings<'a> {
    pub world: &'a mut World,
    pub props: &'a mut Props,
    pub contacts: &'a mut Contacts,
    pub log: Log<'a>,
}

/// What gives the base of the pose.
#[derive(Clone)]
enum Base {
    Animated(Locomotion),
    Ragdoll(Ragdoll),
    Recovering(Locomotion, Recovery),
    /// It fell out of the world in this posture, and has stopped.
    Gone(Posture),
}

impl HashState for Base {
    fn hash_state(&self, hasher: &mut StateHasher) {
        match self {
            Self::Animated(legs) => hasher.add("animated").add(legs),
            Self::Ragdoll(ragdoll) => hasher.add("ragdoll").add(ragdoll),
            Self::Recovering(legs, recovery) => hasher.add("recovering").add(legs).add(recovery),
            Self::Gone(posture) => hasher.add("gone").add(posture),
        };
    }
}

#[derive(Clone, Copy)]
struct Stagger {
    velocity: Vec2,
    ticks_left: u32,
}

hash_fields!(Stagger { velocity, ticks_left });

#[derive(Clone)]
pub(crate) struct Body {
    pub object: EntityId,
    pub figure: Arc<Figure>,
    pub facing: Facing,
    pose: Pose,
    /// The pose of the tick before, which gives a new ragdoll and a dropped prop their velocity.
    previous: Pose,
    base: Base,
    /// `None` while it stands.
    rest: Option<Rest>,
    layers: Layers,
    /// What another figure holds out to it, for its next tick.
    offer: Option<Offer>,
    /// The figure whose offer it took up in its last tick.
    giver: Option<EntityId>,
    /// Whether its own action asked nothing of it in its last tick.
    is_unoccupied: bool,
    /// What its last tick's controls had.
    destination_x: Option<f64>,
    defence: Option<Defence>,
    /// What it follows for as long as it aims.
    quarry: Option<Quarry>,
    stagger: Option<Stagger>,
    /// How many blows and thrown things have hit it.
    wounds: u32,
    /// Ticks that it has been asked to get up for, without finding a place to stand.
    ticks_seeking_footing: u32,
    is_trapped: bool,
}

hash_fields!(Body { object, facing, pose, previous, base, rest, layers, offer, giver, is_unoccupied, destination_x, defence, quarry, stagger, wounds, ticks_seeking_footing, is_trapped } except { figure });

impl Body {
    pub(in crate::sim) fn new(
        world: &mut World,
        object: EntityId,
        figure: Arc<Figure>,
        at: Vec2,
        facing: Facing,
    ) -> Self {
        let feet = Walker::surface(world, &figure, at);
        let pose = Pose::standing(&figure, facing).moved(feet);
        Self {
            object,
            base: Base::Animated(Locomotion::new(world, object, &figure, feet, facing)),
            figure,
            facing,
            pose,
            previous: pose,
            rest: None,
            layers: Layers::new(facing),
            offer: None,
            giver: None,
            is_unoccupied: true,
            destination_x: None,
            defence: None,
            quarry: None,
            stagger: None,
            wounds: 0,
            ticks_seeking_footing: 0,
            is_trapped: false,
        }
    }

    /// Before physics: changes posture if the controls ask for it, moves, and takes its new pose.
    pub(in crate::sim) fn advance(&mut self, mut controls: Controls, around: &mut Surroundings<'_>) {
        self.is_trapped = false;
        self.is_unoccupied = controls.are_idle();
        self.destination_x = controls.motion.goal_x();
        self.defence = controls.defence;
        let offer = if self.is_unoccupied() { self.offer } else { None };
        self.offer = None;
        self.giver = offer.map(|offer| offer.giver);
        if let Some(offer) = offer {
            self.facing = offer.facing;
            controls.reach = offer.reach;
        }
        self.change_posture(controls.motion, around);
        if controls.reach.is_some() || controls.gesture.is_some() {
            self.layers.arms.aim_at(None);
        }
        self.previous = self.pose;
        self.keep_stance(controls.motion, around);
        let plays_on_legs = controls.gesture.is_some_and(|step| step.gesture.moves_legs());
        let is_held_back = self.is_resting() || (self.are_legs_busy() && !plays_on_legs);
        let motion = if is_held_back { Motion::Stay } else { controls.motion };
        let mut base =
            self.ride_seat(around).or_else(|| self.move_on_foot(motion, around)).unwrap_or(self.pose);
        if let Some(rest) = &self.rest {
            base = rest.pose(&base, self.feet(), &self.figure);
        }
        self.compose(base, &controls, around);
    }

    fn change_posture(&mut self, motion: Motion, around: &mut Surroundings<'_>) {
        match self.base {
            Base::Animated(_) if motion == Motion::Collapse => self.collapse(around),
            Base::Animated(_) if motion.sets_off() => self.layers.arms.aim_at(None),
            Base::Ragdoll(_) if motion.needs_feet() => self.get_up(around.world),
            _ => self.ticks_seeking_footing = 0,
        }
    }

    /// After physics: reads a ragdoll's pose, and stops below `kill_plane_y`.
    pub(in crate::sim) fn conclude(&mut self, kill_plane_y: f64, around: &mut Surroundings<'_>) {
        if let Base::Ragdoll(ragdoll) = &mut self.base {
            let base = ragdoll.observe(around.world, &self.figure);
            self.compose(base, &Controls::default(), around);
        }
        self.keep_hand_on_tether(around);
        if self.pose.hip.y > kill_plane_y && !self.has_fallen_out() {
            self.empty_hands(around);
            self.rest = None;
            self.leave_world(around.world);
            self.base = Base::Gone(self.posture());
            around.log.add(EventKind::FellOut, self.object, None);
        }
        self.stagger = self.stagger.filter(|stagger| stagger.ticks_left > 0);
        if let Some(stagger) = &mut self.stagger {
            stagger.ticks_left -= 1;
        }
    }

    fn compose(&mut self, base: Pose, controls: &Controls, around: &mut Surroundings<'_>) {
        let holder = Holder { figure: &self.figure, facing: self.facing, entities: around.log.entities };
        let base = BasePose {
            pose: base,
            style: self.style(),
            recline: self.rest.map(|rest| rest.recline()),
            is_sudden: self.legs().is_some_and(Locomotion::is_catching_up),
        };
        let (pose, placed) = self.layers.apply(base, &self.pose, controls, holder);
        if let (Some(held), Some(placed)) = (self.held(), placed) {
            around.props.place(held.prop, placed, around.world);
        }
        self.pose = pose;
    }

    /// The base pose of a figure that is on its feet or getting there.
    fn move_on_foot(&mut self, motion: Motion, around: &mut Surroundings<'_>) -> Option<Pose> {
        let may_turn = self.may_turn() && self.stagger.is_none();
        let (legs, recovery) = match &mut self.base {
            Base::Animated(legs) => (legs, None),
            Base::Recovering(legs, recovery) => (legs, Some(recovery)),
            Base::Ragdoll(_) | Base::Gone(_) => return None,
        };
        let x = legs.walker.feet.x;
        let motion = if recovery.is_some() { Motion::Stay } else { motion };
        if let Some(heading) = motion.heading(x)
            && may_turn
        {
            self.facing = heading;
        }
        // A blow stops a walk towards it, and adds to one away from it.
        let stagger = self.stagger.map(|Stagger { velocity, .. }| {
            let is_fleeing = motion.goal_x().is_some_and(|goal_x| (goal_x - x) * velocity.x > 0.0);
            velocity.x.clamp(-WALK_SPEED, WALK_SPEED)
                + if is_fleeing { WALK_SPEED.copysign(velocity.x) } else { 0.0 }
        });
        let drive = match self.rest {
            Some(rest) => Drive { figure: &self.figure, facing: rest.facing, motion, stagger: None },
            None => Drive { figure: &self.figure, facing: self.facing, motion, stagger },
        };
        let (pose, met) = legs.advance(around.world, drive);
        report_encounters(self.object, &met, legs.walker.ground(), around);

        let Some(recovery) = recovery else { return Some(pose) };
        let ground_y = |x| legs.walker.ground_y(around.world, &self.figure, x);
        let pose = recovery.advance(&self.figure, &pose, legs.walker.feet, ground_y);
        if recovery.is_done() {
            self.base = Base::Animated(legs.clone());
        }
        Some(pose)
    }

    fn empty_hands(&mut self, around: &mut Surroundings<'_>) {
        self.release(around);
        self.layers = Layers::new(self.facing);
    }

    fn collapse(&mut self, around: &mut Surroundings<'_>) {
        self.empty_hands(around);
        self.rest = None;
        if let Some(Stagger { velocity, .. }) = self.stagger.take() {
            // The head goes faster than the feet, so that it topples instead of sliding upright.
            let degrees = (velocity.x / self.figure.height()).to_degrees();
            self.previous = self.pose.turned(self.feet(), -degrees * TICK).moved(-velocity * (TICK / 2.0));
        }
        self.go_limp(around.world);
    }

    fn go_limp(&mut self, world: &mut World) {
        self.leave_world(world);
        let free = untangled(world, &self.figure, &self.pose);
        if free != self.pose {
            // A limb that is brought back through a wall is not moving that fast.
            self.previous = Pose { hip: self.previous.hip, ..free };
            self.pose = free;
        }
        let ragdoll = Ragdoll::new(world, self.object, &self.figure, self.facing, &self.pose, &self.previous);
        self.base = Base::Ragdoll(ragdoll);
    }

    fn get_up(&mut self, world: &mut World) {
        let has_timed_out = self.ticks_seeking_footing >= MAX_MID_AIR_TICKS;
        let place = standing_place(
            world,
            self.object,
            &self.figure,
            &self.pose,
            &self.previous,
            self.facing,
            has_timed_out,
        );
        let StandingPlace::At(feet) = place else {
            self.ticks_seeking_footing += 1;
            self.is_trapped = has_timed_out || (place == StandingPlace::NoRoom && self.is_still());
            return;
        };
        self.ticks_seeking_footing = 0;
        self.leave_world(world);
        let legs = Locomotion::new(world, self.object, &self.figure, feet, self.facing);
        self.base = Base::Recovering(legs, Recovery::new(&self.pose, feet, self.facing, &self.figure));
    }

    fn leave_world(&self, world: &mut World) {
        match &self.base {
            Base::Animated(legs) | Base::Recovering(legs, _) => legs.walker.remove(world),
            Base::Ragdoll(ragdoll) => ragdoll.remove(world),
            Base::Gone(_) => {}
        }
    }
}

/// Walking from one piece of terrain onto the next is no collision. Landing on it is.
fn report_encounters(
    figure: EntityId,
    met: &Encounters,
    ground: Option<EntityId>,
    around: &mut Surroundings<'_>,
) {
    let Surroundings { contacts, log, .. } = around;
    for object in met.bumped.into_iter().chain(met.landing.map(|landing| landing.ground)) {
        contacts.touch(figure, object, log.tick);
    }
    match ground {
        Some(prop) if log.entities[prop].role() == ObjectRole::Prop => contacts.touch(figure, prop, log.tick),
        Some(terrain) => contacts.keep(figure, terrain, log.tick),
        None => {}
    }
    if let Some(landing) = met.landing.filter(|landing| landing.is_hard) {
        log.add(EventKind::Landed, figure, Some(landing.ground));
    }
}
