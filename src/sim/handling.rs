//! The actions that handle props: equip, drop, throw, aim, use and swing.

use super::actor::Intent;
use super::event::{Log, Reason};
use super::hands::{ArmGoal, EASE_TICKS, Gesture, Held};
use super::perform::{Done, Task};
use super::props::{Carrier, Props};
use super::world::{GRAVITY, LINEAR_DAMPING, World};
use super::{Actor, EventKind, Posture};
use crate::geometry::{Transform, Vec2, smoothstep, vec2, wrap_degrees};
use crate::prop::{Anchor, Hand, Role};
use crate::rig::{Bone, Facing, Pose, choose_grip};
use crate::scene::time::TICK;
use crate::scene::{Action, Equip};

/// How far from a grip a figure stops to pick it up, in arm lengths.
const STAND_OFF: f64 = 0.58;
const REACH_TICKS: u32 = 24;
/// Degrees a second, forwards.
const THROW_SPIN: f64 = 480.0;
/// Pixels a second. A target that needs more is fallen short of.
const FASTEST_THROW: f64 = 3000.0;

/// Each part of a gesture: its ticks, and at its end the upper arm's and forearm's directions and the stoop.
type Script = [(u32, [f64; 2], f64); 2];
const SWING: Script = [(20, [-70.0, -125.0], 0.0), (14, [78.0, 82.0], 0.55)];
const THROW: Script = [(16, [-105.0, -170.0], 0.0), (6, [-40.0, -55.0], 0.0)];

/// What an action that handles a prop works with.
pub(super) struct Workshop<'a, 'b> {
    pub actor: &'a mut Actor,
    pub world: &'a mut World,
    pub props: &'a mut Props,
    pub log: &'a mut Log<'b>,
}

/// The share of what is left that brings an eased move from one tick to the next.
fn eased_share(tick: u32, of: u32) -> f64 {
    let [before, after] = [tick, tick + 1].map(|tick| smoothstep(f64::from(tick) / f64::from(of)));
    (after - before) / (1.0 - before)
}

impl Workshop<'_, '_> {
    fn face(&mut self, x: f64) {
        let apart = x - self.actor.feet().x;
        if apart.abs() > 1.0 || self.actor.facing == Facing::Forward {
            self.actor.facing = if apart < 0.0 { Facing::Left } else { Facing::Right };
        }
    }

    /// Lets go of whatever is held. Without a launch it keeps the hand's motion.
    pub fn release(&mut self, launch: Option<(Vec2, f64)>) -> Option<Held> {
        let held = self.actor.hands.let_go()?;
        let (velocity, spin) = launch.unwrap_or_else(|| self.actor.hand_motion(held.hand));
        // A held prop is not solid, and may have been poked through a wall. It stays on this side.
        let (placed, shoulder) =
            (self.props.transform(held.prop, self.world), self.actor.pose.shoulder(&self.actor.figure));
        if self.world.wall_between(shoulder, placed.origin).is_some() {
            self.props.place(
                held.prop,
                Transform { origin: vec2(shoulder.x, placed.origin.y), ..placed },
                self.world,
            );
        }
        self.props.release(held.prop, velocity, spin, self.world);
        self.log.add(EventKind::Released, self.actor.object, Some(held.prop));
        Some(held)
    }

    /// Plays a tick of a script. Returns how many ticks ago it ended, once it has.
    fn play(&mut self, script: Script, held: Held, tick: u32) -> Option<u32> {
        let mut left = tick;
        for (ticks, degrees, stoop) in script {
            if left < ticks {
                self.actor.hands.aim_at(None);
                self.actor.hands.gesture = Some(Gesture {
                    hand: held.hand,
                    goal: ArmGoal::Degrees(degrees),
                    stoop,
                    share: eased_share(left, ticks),
                });
                return None;
            }
            left -= ticks;
        }
        Some(left)
    }

    /// The grip and hand that an equip would use, if it can be done at all.
    pub fn plan(&self, equip: &Equip) -> Result<Held, Reason> {
        let prop = self.log.scene.objects()[equip.prop].prop().ok_or(Reason::Missing)?;
        let (grip, hand) =
            choose_grip(prop, equip.grip.as_deref(), equip.hand).ok().flatten().ok_or(Reason::NoGrip)?;
        match self.props.get(equip.prop).and_then(|state| state.carried) {
            Some((Carrier::Mount, _)) => Err(Reason::Mounted),
            Some((Carrier::Hand(_), _)) => Err(Reason::AlreadyHeld),
            None => Ok(Held {
                prop: equip.prop,
                grip: prop.anchors.iter().position(|anchor| anchor.id == grip.id).unwrap_or(0),
                hand,
            }),
        }
    }
}

/// The velocity that carries a body through `offset` on an arc a little steeper than 45°, allowing for damping.
fn arc(offset: Vec2) -> Vec2 {
    let (seconds, damping) = ((3.0 * offset.length() / GRAVITY).sqrt().max(0.3), f64::from(LINEAR_DAMPING));
    let terminal = vec2(0.0, GRAVITY / damping);
    let velocity =
        terminal + (offset - terminal * seconds) * (damping / (1.0 - libm::exp(-damping * seconds)));
    velocity * (FASTEST_THROW / velocity.length()).min(1.0)
}

impl Task {
    /// Does one tick of an action that handles a prop, and says what the body should do.
    pub(super) fn handle(&mut self, shop: &mut Workshop<'_, '_>) -> Intent {
        let action = self.action.clone();
        let step = match &*action {
            Action::Equip(equip) => return self.equip(equip, shop),
            action => self.wield(action, shop),
        };
        self.phase += 1;
        self.ended = step.map_or_else(|reason| Some(Done::failed(reason)), |done| done.then(Done::plain));
        Intent::Stay
    }

    pub(super) fn is_mid_swing(&self) -> bool {
        *self.action == Action::Swing && self.phase < SWING[0].0 + SWING[1].0
    }

    /// Returns whether the action is over.
    fn wield(&mut self, action: &Action, shop: &mut Workshop<'_, '_>) -> Result<bool, Reason> {
        let (tick, object) = (self.phase, shop.actor.object);
        let Some(held) = shop.actor.hands.held else {
            // A throw goes on while the empty arm comes down.
            return if tick > 0 { Ok(shop.actor.hands.is_settled()) } else { Err(Reason::NothingHeld) };
        };
        match *action {
            Action::Aim(target) => {
                shop.face(target.x);
                shop.actor.hands.aim_at(Some(target));
                Ok(tick + 1 >= EASE_TICKS)
            }
            Action::Throw(target) => {
                shop.face(target.x);
                if shop.play(THROW, held, tick).is_some() {
                    let spin = shop.actor.facing.sign() * THROW_SPIN;
                    shop.release(Some((
                        arc(target - shop.props.transform(held.prop, shop.world).origin),
                        spin,
                    )));
                    shop.props.strike(held.prop, object, shop.world);
                }
                Ok(false)
            }
            Action::Swing => {
                shop.face(shop.actor.feet().x);
                let since = shop.play(SWING, held, tick);
                if tick == SWING[0].0 {
                    shop.props.strike(held.prop, object, shop.world);
                }
                Ok(since.is_some_and(|ticks| ticks + 1 >= EASE_TICKS))
            }
            Action::Use { ref anchor, ticks } => {
                let is_wanted =
                    |it: &Anchor| it.role == Role::Emitter && anchor.as_ref().is_none_or(|id| *id == it.id);
                self.emitter =
                    Some(shop.props.anchors(held.prop).iter().position(is_wanted).ok_or(Reason::NoEmitter)?);
                Ok(tick + 1 >= ticks)
            }
            Action::Drop => Ok(shop.release(None).is_some()),
            // These never come here.
            Action::Equip(_)
            | Action::WalkTo(_)
            | Action::Speak(_)
            | Action::Wait { .. }
            | Action::Ragdoll
            | Action::Recover
            | Action::Skipped(_) => Ok(true),
        }
    }

    /// Walks up to the grip, stoops and reaches for it, takes it, and straightens up.
    fn equip(&mut self, equip: &Equip, shop: &mut Workshop<'_, '_>) -> Intent {
        let stand = Intent::Stand { toward_x: None };
        if self.phase > REACH_TICKS {
            self.ended = shop.actor.hands.is_settled().then(Done::plain);
            return stand;
        }
        let planned = shop
            .plan(equip)
            .and_then(|held| if shop.actor.has_fallen_out() { Err(Reason::OutOfReach) } else { Ok(held) });
        let Ok(held) = planned.map_err(|reason| self.ended = Some(Done::failed(reason))) else {
            return Intent::Stay;
        };
        if shop.actor.posture() != Posture::Animated {
            return stand;
        }
        let (placed, figure) = (shop.props.transform(held.prop, shop.world), shop.actor.figure.clone());
        let grip = shop.props.anchors(held.prop)[held.grip].clone();
        let (at, feet, arm) =
            (placed.apply(grip.position), shop.actor.feet(), figure.upper_arm + figure.forearm);
        // It must not kick away what it has come for.
        shop.props.ignore(held.prop, Some(shop.actor.object), shop.world);

        let too_far = (at.x - feet.x).abs() - STAND_OFF * arm;
        if self.phase == 0 && (too_far > 0.5 || shop.actor.is_airborne()) {
            if too_far.is_nan() || (!shop.actor.is_airborne() && self.is_stuck(too_far)) {
                self.ended = Some(Done::failed(Reason::OutOfReach));
            }
            return Intent::Stand {
                toward_x: (too_far > 0.5).then(|| feet.x + (at.x - feet.x).signum() * too_far),
            };
        }
        shop.release(None);
        shop.face(at.x);
        let standing = Pose::standing(&figure, shop.actor.facing).moved(feet);
        let distance =
            |stoop: f64| standing.stooped(&figure, shop.actor.facing, stoop).shoulder(&figure).distance(at);
        let stoops = (0..=20).map(|step| f64::from(step) / 20.0);
        let Some(stoop) = stoops
            .clone()
            .find(|stoop| distance(*stoop) <= arm * 0.92)
            .or_else(|| stoops.clone().find(|stoop| distance(*stoop) <= arm))
        else {
            self.ended = Some(Done::failed(Reason::OutOfReach));
            return stand;
        };
        if self.phase < REACH_TICKS {
            shop.actor.hands.gesture = Some(Gesture {
                hand: held.hand,
                goal: ArmGoal::Point(at),
                stoop,
                share: eased_share(self.phase, REACH_TICKS),
            });
        } else {
            let twist = wrap_degrees(
                grip.heading(&placed).degrees() - shop.actor.pose[Bone::Forearm(held.hand)].degrees(),
            );
            shop.props.carry(held.prop, Carrier::Hand(shop.actor.object), shop.world);
            shop.actor.hands.take(held, Some(shop.actor.facing.sign() * twist));
            shop.log.add(EventKind::Equipped, shop.actor.object, Some(held.prop));
        }
        self.phase += 1;
        stand
    }
}

impl Actor {
    /// A hand's velocity, and its forearm's spin in degrees a second.
    fn hand_motion(&self, hand: Hand) -> (Vec2, f64) {
        let [before, now] = [&self.previous, &self.pose];
        let turn = wrap_degrees(now[Bone::Forearm(hand)].degrees() - before[Bone::Forearm(hand)].degrees());
        // The tick of a turn mirrors the arm, which is no motion to hand on.
        let velocity = (now.wrist(&self.figure, hand) - before.wrist(&self.figure, hand)) / TICK;
        if velocity.length() > FASTEST_THROW { (Vec2::ZERO, 0.0) } else { (velocity, turn / TICK) }
    }
}
