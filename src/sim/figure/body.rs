//! Controls in, pose out. This is the only writer of a figure's pose: a base, and the layers over it.

use std::sync::Arc;

use super::arms::{Arms, Bearer, Held};
use super::build::WALK_SPEED;
use super::controls::{Controls, Motion, Offer};
use super::layers::{BasePose, Layers};
use super::locomotion::{Drive, Locomotion};
use super::ragdoll::{Ragdoll, untangled};
use super::recovery::{Recovery, StandingPlace, standing_place};
use super::transition::Style;
use super::walker::{Encounters, Walker};
use crate::geometry::{Rect, Vec2, vec2, wrap_degrees};
use crate::prop::Hand;
use crate::rig::{Bone, Facing, Figure, Pose};
use crate::scene::time::TICK;
use crate::scene::{ObjectRole, Posture};
use crate::sim::contacts::Contacts;
use crate::sim::event::{EventKind, Log};
use crate::sim::hash::{HashState, StateHasher, hash_fields};
use crate::sim::physics::World;
use crate::sim::props::{Carrier, Props};

/// A figure that is told to get up in mid-air waits this many ticks for the ground at most.
const MID_AIR_PATIENCE: u32 = 180;
/// Ticks that a figure staggers back for after a blow. Going limp in that time sends it flying.
const STAGGER_TICKS: u32 = 10;
/// Pixels a second. A wrist only seems faster in the tick of a turn, which mirrors the arm.
const FASTEST_HAND: f64 = 3000.0;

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
    /// Its place among the scene's objects.
    pub object: usize,
    pub figure: Arc<Figure>,
    pub facing: Facing,
    pose: Pose,
    /// The pose of the tick before, which gives a new ragdoll and a dropped prop their velocity.
    previous: Pose,
    base: Base,
    layers: Layers,
    /// What another figure holds out to it, for its next tick.
    offer: Option<Offer>,
    /// The figure whose offer it took up in its last tick.
    giver: Option<usize>,
    /// Whether its own action asked nothing of it in its last tick.
    is_unoccupied: bool,
    stagger: Option<Stagger>,
    /// Ticks that it has been asked to get up for, without finding a place to stand.
    ticks_down: u32,
    is_trapped: bool,
}

hash_fields!(Body { object, facing, pose, previous, base, layers, offer, giver, is_unoccupied, stagger, ticks_down, is_trapped } except { figure });

impl Body {
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The pose of the tick before.
    pub(in crate::sim) fn previous_pose(&self) -> &Pose {
        &self.previous
    }

    pub fn held(&self) -> Option<Held> {
        self.layers.arms.held
    }

    pub fn posture(&self) -> Posture {
        match self.base {
            Base::Animated(_) => Posture::Animated,
            Base::Ragdoll(_) => Posture::Ragdoll,
            Base::Recovering(..) => Posture::Recovering,
            Base::Gone(posture) => posture,
        }
    }

    pub fn bounds(&self) -> Rect {
        self.pose.bounds(&self.figure, |_| true)
    }

    pub fn shoulder(&self) -> Vec2 {
        self.pose.shoulder(&self.figure)
    }

    /// Where it stands. Off its feet, that is under its hip and level with its lowest part.
    pub fn feet(&self) -> Vec2 {
        match &self.base {
            Base::Animated(legs) => legs.walker.feet,
            _ => vec2(self.pose.hip.x, self.bounds().max.y),
        }
    }

    /// How far its torso is from upright, in degrees clockwise, when it is off its feet.
    pub fn lean_deg(&self) -> f64 {
        if self.posture() == Posture::Animated {
            0.0
        } else {
            self.pose[Bone::Torso].perpendicular().degrees()
        }
    }

    fn legs(&self) -> Option<&Locomotion> {
        match &self.base {
            Base::Animated(legs) | Base::Recovering(legs, _) => Some(legs),
            Base::Ragdoll(_) | Base::Gone(_) => None,
        }
    }

    /// The object that it stands on.
    pub fn ground(&self) -> Option<usize> {
        self.legs()?.walker.ground()
    }

    pub fn is_airborne(&self) -> bool {
        self.legs().is_some_and(|legs| legs.walker.ground().is_none())
    }

    pub fn is_landing(&self) -> bool {
        self.legs().is_some_and(Locomotion::is_landing)
    }

    /// Where a leap or a climb that is under way will end.
    pub fn bound_for(&self) -> Option<Vec2> {
        self.legs()?.bound_for()
    }

    /// Whether a leap has begun, and could still be called off.
    pub fn is_crouching(&self) -> bool {
        self.legs().is_some_and(Locomotion::is_crouching)
    }

    pub fn is_climbing(&self) -> bool {
        matches!(self.style(), Style::Gripping | Style::Rising)
    }

    fn style(&self) -> Style {
        self.legs().map_or(Style::Walking, Locomotion::style)
    }

    /// Whether it is up and on the ground, and is not being moved by a blow.
    pub fn has_footing(&self) -> bool {
        matches!(self.base, Base::Animated(_)) && !self.is_airborne() && !self.is_staggering()
    }

    /// Whether it has its footing and is done with any run, leap or climb, so that it could turn.
    pub fn is_standing(&self) -> bool {
        self.has_footing() && self.may_turn()
    }

    /// Not in a run, a leap or a climb, nor while its knees are bent for something else.
    fn may_turn(&self) -> bool {
        self.legs().is_some_and(Locomotion::may_turn) && !self.is_held_up() && !self.layers.is_stooping()
    }

    /// Whether a clip has its legs, or is still giving them back, so that it can't set off.
    pub fn is_held_up(&self) -> bool {
        self.layers.gestures.moves_legs()
    }

    /// Whether it stands, and its own action asks nothing of its body.
    pub fn is_unoccupied(&self) -> bool {
        self.is_unoccupied && self.has_footing() && (self.may_turn() || self.giver.is_some())
    }

    /// Whether it stands still, with nothing to do and nothing to aim at.
    pub fn is_at_ease(&self) -> bool {
        self.is_unoccupied()
            && self.giver.is_none()
            && !self.layers.arms.is_aiming()
            && self.layers.is_settled()
    }

    pub fn is_hand_free(&self, hand: Hand) -> bool {
        self.layers.arms.is_free(hand)
    }

    pub fn is_turning(&self) -> bool {
        self.layers.is_turning() || self.layers.facing != self.facing
    }

    /// Pixels before a take-off at which it has to begin its crouch.
    pub fn run_up(&self) -> f64 {
        self.legs().map_or(0.0, Locomotion::run_up)
    }

    /// Where its eyes go, from -1 to 1 on each axis.
    pub fn look(&self) -> Vec2 {
        self.layers.gestures.look()
    }

    pub fn has_fallen_out(&self) -> bool {
        matches!(self.base, Base::Gone(_))
    }

    pub fn is_staggering(&self) -> bool {
        self.stagger.is_some()
    }

    /// Whether it has been asked to get up, and there is no room to.
    pub fn is_trapped(&self) -> bool {
        self.is_trapped
    }

    pub fn are_arms_settled(&self) -> bool {
        self.layers.arms.is_settled()
    }

    pub fn is_still(&self) -> bool {
        match &self.base {
            Base::Animated(legs) => legs.is_still() && self.layers.is_settled() && self.stagger.is_none(),
            Base::Ragdoll(ragdoll) => ragdoll.is_at_rest(),
            Base::Recovering(..) => false,
            Base::Gone(_) => true,
        }
    }

    /// How far apart the two sides of its worst joint are, in pixels.
    #[cfg(test)]
    pub(in crate::sim) fn joint_gap(&self, world: &World) -> f64 {
        if let Base::Ragdoll(ragdoll) = &self.base { ragdoll.joint_gap(world, &self.figure) } else { 0.0 }
    }
}

/// What an action or a blow can do to it.
impl Body {
    /// Turns to a place, unless it is side-on already and the place is right under it.
    pub(in crate::sim) fn face(&mut self, x: f64) {
        let apart = x - self.feet().x;
        if apart.abs() > 1.0 || self.facing == Facing::Forward {
            self.facing = Facing::along(apart);
        }
    }

    /// Holds a prop out to it for one tick. Returns whether it is reaching for that giver's prop.
    pub(in crate::sim) fn offer(&mut self, offer: Offer) -> bool {
        let is_first = |giver: Option<usize>| giver.is_none_or(|giver| giver == offer.giver);
        let is_open = self.is_unoccupied() && is_first(self.giver) && is_first(self.offer.map(|it| it.giver));
        if is_open {
            self.offer = Some(offer);
        }
        is_open
    }

    pub(in crate::sim) fn aim_at(&mut self, target: Option<Vec2>) {
        self.layers.arms.aim_at(target);
    }

    pub(in crate::sim) fn shove(&mut self, velocity: Vec2) {
        if self.posture() == Posture::Animated {
            self.stagger = Some(Stagger { velocity, ticks_left: STAGGER_TICKS });
        }
    }

    /// Puts a prop in its hand before the run starts.
    pub(in crate::sim) fn start_holding(&mut self, held: Held, around: &mut Surroundings<'_>) {
        around.props.carry(held.prop, Carrier::Hand(self.object), around.world);
        self.layers.arms = Arms::holding(held);
        self.compose(self.pose, &Controls::default(), around);
        self.previous = self.pose;
    }

    /// Takes a prop from where it lies.
    pub(in crate::sim) fn pick_up(&mut self, held: Held, around: &mut Surroundings<'_>) {
        let from = around.props.transform(held.prop, around.world);
        around.props.carry(held.prop, Carrier::Hand(self.object), around.world);
        let bearer = Bearer { figure: &self.figure, facing: self.facing, scene: around.log.scene };
        self.layers.take(held, from, &self.pose, bearer);
        self.offer = None;
        around.log.add(EventKind::Equipped, self.object, Some(held.prop));
    }

    /// Lets go of a prop that another figure takes in this tick.
    pub(in crate::sim) fn hand_over(&mut self, around: &mut Surroundings<'_>) {
        let Some(held) = self.layers.arms.held else { return };
        self.layers.arms.let_go();
        around.log.add(EventKind::Released, self.object, Some(held.prop));
    }

    /// Lets go of whatever is held, which keeps the hand's motion.
    pub(in crate::sim) fn release(&mut self, around: &mut Surroundings<'_>) {
        let Some(held) = self.layers.arms.held else { return };
        self.layers.arms.let_go();
        around.props.release(held.prop, self.chest(), around.world);
        let (velocity, spin) = self.hand_motion(held.hand);
        around.props.launch(held.prop, velocity, spin, around.world);
        around.log.add(EventKind::Released, self.object, Some(held.prop));
    }

    /// A point that is on the figure's own side of every wall, even when it stoops.
    pub(in crate::sim) fn chest(&self) -> Vec2 {
        match &self.base {
            Base::Animated(legs) => vec2(legs.walker.feet.x, self.pose.hip.lerp(self.shoulder(), 0.5).y),
            _ => self.pose.hip,
        }
    }

    /// A hand's velocity, and its forearm's spin in degrees a second.
    fn hand_motion(&self, hand: Hand) -> (Vec2, f64) {
        let [before, now] = [&self.previous, &self.pose];
        let turn = wrap_degrees(now[Bone::Forearm(hand)].degrees() - before[Bone::Forearm(hand)].degrees());
        let velocity = (now.wrist(&self.figure, hand) - before.wrist(&self.figure, hand)) / TICK;
        if velocity.length() > FASTEST_HAND { (Vec2::ZERO, 0.0) } else { (velocity, turn / TICK) }
    }

    /// A figure that is stopped halfway up goes limp again, in the pose that it had reached.
    pub(in crate::sim) fn abandon_recovery(&mut self, world: &mut World) {
        if matches!(self.base, Base::Recovering(..)) {
            self.previous = self.pose;
            self.go_limp(world);
        }
    }
}

/// A tick.
impl Body {
    pub(in crate::sim) fn new(
        world: &mut World,
        object: usize,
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
            layers: Layers::new(facing),
            offer: None,
            giver: None,
            is_unoccupied: true,
            stagger: None,
            ticks_down: 0,
            is_trapped: false,
        }
    }

    /// Before physics: changes posture if the controls ask for it, moves, and takes its new pose.
    pub(in crate::sim) fn advance(&mut self, mut controls: Controls, around: &mut Surroundings<'_>) {
        self.is_trapped = false;
        self.is_unoccupied = controls.are_idle();
        let offer = self.offer.take().filter(|_| self.is_unoccupied());
        self.giver = offer.map(|offer| offer.giver);
        if let Some(offer) = offer {
            self.facing = offer.facing;
            controls.stance = offer.reach;
        }
        match (controls.motion, &self.base) {
            (Motion::Collapse, Base::Animated(_)) => self.collapse(around),
            (Motion::Stay | Motion::Collapse, _) | (Motion::Stand, Base::Animated(_)) => self.ticks_down = 0,
            (_, Base::Animated(_)) => self.layers.arms.aim_at(None),
            (_, Base::Ragdoll(_)) => self.get_up(around.world),
            _ => self.ticks_down = 0,
        }
        if controls.stance.is_some() || controls.gesture.is_some() {
            self.layers.arms.aim_at(None);
        }
        self.previous = self.pose;
        let motion =
            if self.is_held_up() && controls.gesture.is_none() { Motion::Stay } else { controls.motion };
        let base = self.move_on_foot(motion, around).unwrap_or(self.pose);
        self.compose(base, &controls, around);
    }

    /// After physics: reads a ragdoll's pose, and stops below `abyss_y`.
    pub(in crate::sim) fn conclude(&mut self, abyss_y: f64, around: &mut Surroundings<'_>) {
        if let Base::Ragdoll(ragdoll) = &mut self.base {
            let base = ragdoll.observe(around.world, &self.figure);
            self.compose(base, &Controls::default(), around);
        }
        if self.pose.hip.y > abyss_y && !self.has_fallen_out() {
            self.empty_hands(around);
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
        let bearer = Bearer { figure: &self.figure, facing: self.facing, scene: around.log.scene };
        let base = BasePose {
            pose: base,
            style: self.style(),
            is_sudden: self.legs().is_some_and(Locomotion::is_catching_up),
        };
        let (pose, placed) = self.layers.apply(base, &self.pose, controls, bearer);
        if let Some((held, placed)) = self.layers.arms.held.zip(placed) {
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
        if let Some(heading) = motion.heading(x).filter(|_| may_turn) {
            self.facing = heading;
        }
        // A blow stops a walk towards it, and adds to one away from it.
        let stagger = self.stagger.map(|Stagger { velocity, .. }| {
            let is_fleeing = motion.goal_x().is_some_and(|goal_x| (goal_x - x) * velocity.x > 0.0);
            velocity.x.clamp(-WALK_SPEED, WALK_SPEED)
                + if is_fleeing { WALK_SPEED.copysign(velocity.x) } else { 0.0 }
        });
        let drive = Drive { figure: &self.figure, facing: self.facing, motion, stagger };
        let (pose, met) = legs.advance(around.world, drive);
        report(self.object, &met, legs.walker.ground(), around);

        let Some(recovery) = recovery else { return Some(pose) };
        let pose = recovery.advance(&self.figure, self.facing, &pose, legs.walker.feet);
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
        let is_impatient = self.ticks_down >= MID_AIR_PATIENCE;
        let feet = match standing_place(
            world,
            self.object,
            &self.figure,
            &self.pose,
            &self.previous,
            is_impatient,
        ) {
            StandingPlace::At(feet) => feet,
            place => {
                self.ticks_down += 1;
                self.is_trapped = is_impatient || (place == StandingPlace::NoRoom && self.is_still());
                return;
            }
        };
        self.ticks_down = 0;
        self.leave_world(world);
        let legs = Locomotion::new(world, self.object, &self.figure, feet, self.facing);
        self.base = Base::Recovering(legs, Recovery::new(&self.pose, feet));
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
fn report(figure: usize, met: &Encounters, ground: Option<usize>, around: &mut Surroundings<'_>) {
    let Surroundings { contacts, log, .. } = around;
    for object in met.bumped.into_iter().chain(met.landing.map(|landing| landing.ground)) {
        contacts.touch(figure, object, log.tick);
    }
    match ground {
        Some(prop) if log.scene.objects()[prop].role() == ObjectRole::Prop => {
            contacts.touch(figure, prop, log.tick)
        }
        Some(terrain) => contacts.keep(figure, terrain, log.tick),
        None => {}
    }
    if let Some(landing) = met.landing.filter(|landing| landing.is_hard) {
        log.add(EventKind::Landed, figure, Some(landing.ground));
    }
}
