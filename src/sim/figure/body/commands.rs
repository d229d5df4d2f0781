//! What an action or a blow can do to a body.

use super::{Base, Body, Stagger, Surroundings};
use crate::base::geometry::{Transform, Vec2, vec2, wrap_degrees};
use crate::model::prop::Hand;
use crate::model::rig::{Bone, Facing, PerSide};
use crate::model::scene::time::TICK;
use crate::model::scene::{ByEntity, EntityId, Object, Posture};
use crate::sim::event::EventKind;
use crate::sim::figure::arms::{Arms, Holder};
use crate::sim::figure::controls::{Controls, Offer, Quarry};
use crate::sim::figure::flinch::Flinch;
use crate::sim::figure::held::{Held, Hold};
use crate::sim::physics::World;
use crate::sim::props::Carrier;

/// Ticks that a figure staggers back for after a blow. Going limp in that time sends it flying.
const STAGGER_TICKS: u32 = 10;
/// In arm lengths from the shoulders: a jointed prop that is held farther back slips from the hand.
const LEASH: f64 = 1.3;
/// In arm lengths from the shoulders: how far away a towed prop's grip is kept, and how low and how near it may be.
const TOWING_REACH: f64 = 0.9;
const LOWEST_TOW: f64 = 0.95;
const NEAREST_TOW: f64 = 0.4;
/// Pixels a second. A wrist only seems faster in the tick of a turn, which mirrors the arm.
const FASTEST_HAND: f64 = 3000.0;

impl Body {
    /// Turns to a place, unless it is side-on already and the place is right under it. On its back it can't turn.
    pub(in crate::sim) fn face(&mut self, x: f64) {
        let apart = x - self.whereabouts().x;
        if apart.abs() > 1.0 || self.facing == Facing::Forward {
            self.facing = self.facing_for(x);
        }
    }

    /// Wakes whatever sleeps against it.
    pub(in crate::sim) fn wake_neighbours(&self, world: &mut World) {
        match &self.base {
            Base::Animated(legs) | Base::Recovering(legs, _) => legs.walker.wake_neighbours(world),
            Base::Ragdoll(ragdoll) => ragdoll.wake_neighbours(world),
            Base::Gone(_) => {}
        }
    }

    /// A figure that faces forward turns to the right. Any other stays as it is.
    pub(in crate::sim) fn turn_side_on(&mut self) {
        self.face(self.whereabouts().x);
    }

    /// Holds a prop out to it for one tick. Returns whether it is reaching for that giver's prop.
    pub(in crate::sim) fn offer(&mut self, offer: Offer) -> bool {
        let is_free_for_giver = |giver: Option<EntityId>| giver.is_none_or(|giver| giver == offer.giver);
        let is_open = self.is_unoccupied()
            && is_free_for_giver(self.giver)
            && is_free_for_giver(self.offer.map(|it| it.giver));
        if is_open {
            self.offer = Some(offer);
        }
        is_open
    }

    pub(in crate::sim) fn aim_at(&mut self, target: Option<Vec2>) {
        self.layers.arms.aim_at(target);
        self.quarry = None;
    }

    /// Moves its aim with no easing, and notes what it is to follow.
    pub(in crate::sim) fn track(&mut self, quarry: Option<Quarry>, target: Vec2) {
        self.layers.arms.track(target);
        self.quarry = quarry;
    }

    pub(in crate::sim) fn shove(&mut self, velocity: Vec2) {
        if self.posture() == Posture::Animated {
            self.stagger = Some(Stagger { velocity, ticks_left: STAGGER_TICKS });
        }
    }

    /// `force` is 1 for a usual blow that goes to the right, and -1 for one to the left.
    pub(in crate::sim) fn flinch(&mut self, point: Vec2, force: f64) {
        self.wounds += 1;
        if self.posture() == Posture::Animated {
            self.layers.flinches.push(Flinch::new(point, force, &self.pose, &self.figure));
        }
    }

    /// Takes back the end of this tick's move, for a blow that met something after `share` of it.
    pub(in crate::sim) fn cut_short(&mut self, share: f64, around: &mut Surroundings<'_>) {
        let moved = self.pose;
        self.pose = self.previous.blended(&moved, share);
        let ankles = PerSide::from_fn(|side| {
            self.previous.ankle(&self.figure, side).lerp(moved.ankle(&self.figure, side), share)
        });
        self.pose.place_feet(&self.figure, ankles, self.facing);
        let holder = Holder { figure: &self.figure, facing: self.facing, entities: around.log.entities };
        let placed = self.layers.cut_short(share, &self.pose, holder);
        if let (Some(held), Some(placed)) = (self.held(), placed) {
            around.props.place(held.prop, placed, around.world);
        }
    }

    /// The kick of a shot.
    pub(in crate::sim) fn recoil(&mut self) {
        self.layers.arms.kick();
    }

    fn take_hold(&self, held: Held, around: &mut Surroundings<'_>) {
        let Surroundings { props, world, log, .. } = around;
        if props.is_tethered(held.prop) {
            props.release(held.prop, self.chest(), world);
        }
        let jointed_cradle = if props.connections.is_jointed(held.prop) { held.cradle } else { None };
        match jointed_cradle {
            Some(cradle) => {
                let level_deg = (cradle.hold != Hold::Towing).then_some(cradle.level_deg);
                props.tether(held.prop, self.object, held.point(&log.entities[held.prop]), level_deg, world);
            }
            None => props.carry(held.prop, Carrier::Hand(self.object), world),
        }
    }

    /// After physics. Its hand stays on a jointed prop that lags, and loses one that is held back.
    pub(super) fn keep_hand_on_tether(&mut self, around: &mut Surroundings<'_>) {
        let Some(held) = self.held().filter(|held| around.props.is_tethered(held.prop)) else { return };
        let placed = around.props.transform(held.prop, around.world);
        let grip = placed.apply(held.point(&around.log.entities[held.prop]));
        if grip.distance(self.shoulder()) > LEASH * self.figure.arm() {
            return self.release(around);
        }
        if let (Some(Hold::Towing), Some(body)) =
            (held.cradle.map(|it| it.hold), around.props.body(held.prop))
        {
            around.world.tow(
                body,
                grip,
                self.towing_place(grip, placed.origin),
                (self.pose.hip - self.previous.hip) / TICK,
            );
        }
        if grip.distance(self.pose.wrist(&self.figure, held.hand)) > 0.5 {
            self.pose = self.pose.reaching(&self.figure, held.hand, self.facing, grip);
        }
    }

    /// Where it wants the grip of a prop that it tows: at arm's length on the prop's side, whichever way it faces, so
    /// that it pushes the prop one way and pulls it the other.
    fn towing_place(&self, grip: Vec2, origin: Vec2) -> Vec2 {
        let arm = self.figure.arm();
        let drop = (grip.y - self.shoulder().y).min(LOWEST_TOW * arm);
        let aside =
            (TOWING_REACH * TOWING_REACH * arm * arm - drop * drop).max(0.0).sqrt().max(NEAREST_TOW * arm);
        vec2(self.feet().x + aside.copysign(origin.x - self.feet().x), self.shoulder().y + drop)
    }

    /// Puts a prop in its hand before the run starts.
    pub(in crate::sim) fn start_holding(&mut self, held: Held, around: &mut Surroundings<'_>) {
        self.take_hold(held, around);
        let holder = Holder { figure: &self.figure, facing: self.facing, entities: around.log.entities };
        self.layers.arms = Arms::holding(held, holder);
        self.compose(self.pose, &Controls::default(), around);
        self.previous = self.pose;
    }

    /// Where its hand has to be, to take a prop that is placed so.
    pub(in crate::sim) fn hand_place(
        &self,
        held: Held,
        placed: &Transform,
        entities: &ByEntity<Object>,
    ) -> Vec2 {
        let object = &entities[held.prop];
        held.as_taken(object, placed, self.facing).apply(held.point(object))
    }

    /// Takes a prop from where it lies.
    pub(in crate::sim) fn pick_up(&mut self, held: Held, around: &mut Surroundings<'_>) {
        let placed = around.props.transform(held.prop, around.world);
        let from = held.as_taken(&around.log.entities[held.prop], &placed, self.facing);
        self.take_hold(held, around);
        let holder = Holder { figure: &self.figure, facing: self.facing, entities: around.log.entities };
        self.layers.take(held, from, &self.pose, holder);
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
        let was_tethered = around.props.is_tethered(held.prop);
        around.props.release(held.prop, self.chest(), around.world);
        if !was_tethered {
            let (velocity, spin) = self.hand_motion(held.hand);
            around.props.launch(held.prop, velocity, spin, around.world);
        }
        around.log.add(EventKind::Released, self.object, Some(held.prop));
    }

    /// Lets go of whatever is held, at rest in a place that the hand has brought it to.
    pub(in crate::sim) fn set_down(&mut self, placed: Transform, around: &mut Surroundings<'_>) {
        let Some(held) = self.layers.arms.held else { return };
        around.props.place(held.prop, placed, around.world);
        self.release(around);
        around.props.launch(held.prop, Vec2::ZERO, 0.0, around.world);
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
