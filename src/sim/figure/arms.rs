//! The layer of a pose for carrying and aiming a prop, and easing an arm back to the gait.

use super::carry::{Carry, Grasp};
use super::held::Held;
use super::reaching::{EASE_TICKS, ReachStep};
use crate::base::geometry::{Transform, Vec2, curve, smoothstep, tidy, vec2, wrap_degrees};
use crate::model::prop::{Anchor, Hand, Role};
use crate::model::rig::{ArmAngles, ArmDegrees, Bone, Facing, Figure, Pose, second_grip};
use crate::model::scene::{ByEntity, Object};
use crate::sim::hash::hash_fields;

/// How much of the way the free hand comes to a second grip each tick, or goes from it.
const SECOND_HAND_STEP: f64 = 0.0625;
/// In arm lengths from the first hand: where the second one is, when both do the same.
const BESIDE_FIRST_HAND: Vec2 = vec2(0.1, -0.09);
/// Degrees that a figure leans back under a full burden, and the share of that which it takes up in a tick.
const BURDENED_LEAN: f64 = 13.0;
const BURDEN_STEP: f64 = 0.05;
/// Degrees that a shot drives the upper arm back by, and how much of that there is in each tick.
const RECOIL: f64 = 30.0;
const RECOIL_TICKS: u32 = 12;
const RECOIL_CURVE: &[(f64, f64)] = &[(0.0, 0.0), (3.0, 1.0), (RECOIL_TICKS as f64, 0.0)];
/// Degrees that the free arm is flung back in a full lunge.
const LUNGE_COUNTERSWING: f64 = 62.0;

#[derive(Clone, Default)]
pub(super) struct Arms {
    pub held: Option<Held>,
    /// For the held prop, once it is known.
    carry: Option<Carry>,
    /// Where the held prop points, until the figure does something else with its body.
    aim: Option<Vec2>,
    /// The arm that is not left to the gait.
    pub posed: Option<ArmAngles>,
    /// Degrees that the prop is turned in the hand, and as that was a tick ago.
    twist: f64,
    last_twist: f64,
    /// How far the free hand has come to its place, from 0 to 1, and that place from the shoulders.
    second_hand: f64,
    second_place: Vec2,
    /// How much of a prop's weight it shows, from 0 to 1.
    burden: f64,
    /// Ticks left of the kick of a shot.
    recoil: u32,
    /// Ticks left of easing. At zero the arm is exactly where it should be.
    easing: u32,
    /// Whether the figure faced forward when the arm was last posed.
    faced_forward: bool,
}

hash_fields!(Arms { held, aim, posed, twist, second_hand, second_place, burden, recoil, easing, faced_forward } except { carry, last_twist });

/// The figure that the arms belong to.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    pub figure: &'a Figure,
    pub facing: Facing,
    pub entities: &'a ByEntity<Object>,
}

/// What the layers under the arms have done in one tick.
#[derive(Clone, Copy)]
pub(super) struct Underlay {
    /// A step of a reach, and the arm as that leaves it.
    pub scripted: Option<(ReachStep, ArmAngles)>,
    /// How far the figure has lain back, and how far it has lunged. Both are from 0 to 1.
    pub recline: f64,
    pub lunge: f64,
}

impl Arms {
    /// With a prop that is in hand already.
    pub fn holding(held: Held, holder: Holder<'_>) -> Self {
        let carry = Carry::of(held, &holder.entities[held.prop], holder.figure, holder.facing);
        let mut arms = Self { held: Some(held), carry: Some(carry), burden: carry.burden, ..Self::default() };
        let mut pose = Pose::standing(holder.figure, holder.facing);
        arms.apply(&mut pose, Underlay { scripted: None, recline: 0.0, lunge: 0.0 }, holder);
        Self { second_hand: arms.second_hand.ceil(), ..arms }
    }

    pub fn is_settled(&self) -> bool {
        self.easing == 0 && self.recoil == 0 && (self.second_hand == 0.0 || self.second_hand == 1.0)
    }

    /// Picks up a prop, which turns by `twist` degrees from how it lies as the arm comes up.
    pub fn take(&mut self, held: Held, twist: f64) {
        *self = Self { held: Some(held), carry: None, aim: None, twist, easing: EASE_TICKS, ..*self };
    }

    pub fn let_go(&mut self) {
        let easing = if self.posed.is_some() { EASE_TICKS } else { 0 };
        *self = Self { held: None, carry: None, aim: None, twist: 0.0, easing, ..*self };
    }

    pub fn aim_at(&mut self, target: Option<Vec2>) {
        if self.aim != target {
            self.aim = target;
            self.easing = EASE_TICKS;
        }
    }

    pub fn kick(&mut self) {
        self.recoil = RECOIL_TICKS;
    }

    /// Moves the place that it aims at, with no easing.
    pub fn track(&mut self, target: Vec2) {
        self.aim = self.aim.and(Some(target));
    }

    /// Leans back against the weight of what it carries, if it is free to.
    pub fn counterbalance(&mut self, pose: &mut Pose, facing: Facing, is_free: bool) {
        let goal =
            if is_free && facing != Facing::Forward { self.carry.map_or(0.0, |it| it.burden) } else { 0.0 };
        self.burden = goal.clamp(self.burden - BURDEN_STEP, self.burden + BURDEN_STEP);
        if self.burden > 0.0 {
            let degrees = facing.sign() * BURDENED_LEAN * smoothstep(self.burden);
            pose[Bone::Torso] = Vec2::from_degrees(pose[Bone::Torso].degrees() - degrees);
        }
    }

    pub fn apply(&mut self, pose: &mut Pose, under: Underlay, holder: Holder<'_>) {
        let facing = holder.facing;
        let scripted_hand = under.scripted.map(|(_, arm)| arm.hand);
        let holding_hand = self.held.map(|held| held.hand);
        let posed_hand = self.posed.map(|arm| arm.hand);
        let Some(hand) = scripted_hand.or(holding_hand).or(posed_hand) else { return };
        let faces_forward = facing == Facing::Forward;
        if under.scripted.is_some() || (self.posed.is_some() && self.faced_forward != faces_forward) {
            self.easing = EASE_TICKS;
        }
        self.faced_forward = faces_forward;
        self.last_twist = self.twist;
        let arm = match under.scripted {
            Some((step, arm)) => self.follow(step, arm),
            None => self.ease(pose, hand, under.recline, holder),
        };
        // The elbow gives, and the forearm keeps its aim.
        let kick = RECOIL * curve(RECOIL_CURVE, f64::from(RECOIL_TICKS - self.recoil) + 1.0);
        let degrees =
            ArmDegrees { upper: arm.degrees.upper + if self.recoil > 0 { kick } else { 0.0 }, ..arm.degrees };
        self.recoil = self.recoil.saturating_sub(1);
        ArmAngles { degrees, ..arm }.write(pose, facing);
        self.posed = Some(arm);
        if under.lunge > 0.0 {
            let free = ArmAngles::unwrapped(pose, hand.other(), facing);
            free.toward(free.degrees.turned(LUNGE_COUNTERSWING), under.lunge).write(pose, facing);
        }
        let is_two_handed = under.scripted.is_some_and(|(step, _)| step.is_two_handed);
        self.bring_second_hand(pose, hand, is_two_handed, holder);
        if self.held.is_none() && self.easing == 0 {
            *self = Self { burden: self.burden, ..Self::default() };
        }
    }

    /// The degrees of a held prop's heading that come from the arm.
    fn heading_of(&self, arm: ArmAngles) -> f64 {
        if self.is_cradling() { 0.0 } else { arm.degrees.fore }
    }

    /// Turns the prop in the hand as a reach asks.
    fn follow(&mut self, step: ReachStep, arm: ArmAngles) -> ArmAngles {
        if let (Some(before), Some(_)) = (self.posed, self.held) {
            self.twist = step.heading_after(self.heading_of(before) + self.twist) - self.heading_of(arm);
        }
        arm
    }

    /// One tick of the way to carrying or aiming the prop, or else back to the gait.
    fn ease(&mut self, pose: &Pose, hand: Hand, recline: f64, holder: Holder<'_>) -> ArmAngles {
        let share = 1.0 / f64::from(self.easing.max(1));
        self.easing = self.easing.saturating_sub(1);
        let goal = match self.grasp(pose, holder) {
            Some(Grasp { arm, twist }) => {
                self.twist = wrap_degrees(self.twist + wrap_degrees(twist - self.twist) * share);
                // On its back, it rests the arm on the ground.
                arm.toward(ArmDegrees { upper: arm.upper.min(0.0), fore: arm.fore.min(-10.0) }, recline)
            }
            None => ArmAngles::of(pose, hand, holder.facing).degrees,
        };
        ArmAngles::resumed(self.posed, pose, hand, holder.facing).toward(goal, share)
    }

    /// Takes back all but `share` of this tick's turn of the prop. `arm` is as that leaves the arm.
    pub fn cut_short(&mut self, arm: ArmAngles, share: f64) {
        self.posed = Some(arm);
        self.twist = self.last_twist + (self.twist - self.last_twist) * share;
    }

    pub fn is_free(&self, hand: Hand) -> bool {
        self.held.is_none_or(|held| held.hand != hand && self.second_hand == 0.0)
    }

    pub fn is_aiming(&self) -> bool {
        self.aim.is_some()
    }

    pub fn is_cradling(&self) -> bool {
        self.held.is_some_and(|held| held.cradle.is_some())
    }

    /// Where a pose puts the held prop.
    pub fn placed(&self, pose: &Pose, holder: Holder<'_>) -> Option<Transform> {
        let held = self.held?;
        Some(held.placed(&holder.entities[held.prop], pose, holder.figure, holder.facing, self.twist))
    }

    /// How it carries or aims the held prop, over the pose of its gait.
    fn grasp(&mut self, gait: &Pose, Holder { figure, facing, entities }: Holder<'_>) -> Option<Grasp> {
        let held = self.held?;
        let object = &entities[held.prop];
        self.carry.take_if(|carry| carry.facing != facing);
        let carry = *self.carry.get_or_insert_with(|| Carry::of(held, object, figure, facing));
        let Some(target) = self.aim else {
            let upper_arm = |pose: &Pose| ArmAngles::unwrapped(pose, held.hand, facing).degrees.upper;
            let swing = upper_arm(gait) - upper_arm(&Pose::standing(figure, facing));
            let ankles = gait.ankles(figure);
            let shoulder_height = ankles.left.y.max(ankles.right.y) - gait.shoulder(figure).y;
            return Some(carry.grasp(swing, shoulder_height, figure));
        };
        let mut pose = *gait;
        ArmAngles { hand: held.hand, degrees: carry.aiming_arm }.write(&mut pose, facing);
        let placed = held.placed(object, &pose, figure, facing, 0.0);
        let ray = aiming_ray(&placed, &object.prop()?.anchors, held.anchor(object), &object.outline());
        let turn = turn_to_aim(pose.shoulder(figure), ray, target);
        Some(Grasp { arm: carry.aiming_arm.turned(facing.sign() * turn), twist: 0.0 })
    }

    /// Brings the free hand beside the first, or to the prop's second grip if that is in reach, or else back.
    fn bring_second_hand(&mut self, pose: &mut Pose, first: Hand, is_two_handed: bool, holder: Holder<'_>) {
        let Holder { figure, facing, .. } = holder;
        let place = if is_two_handed || self.held.is_some_and(|held| held.takes_both_arms()) {
            Some(pose.wrist(figure, first) + facing.flip(BESIDE_FIRST_HAND) * figure.arm())
        } else {
            self.second_grip(pose, holder)
        };
        let shoulder = pose.shoulder(figure);
        if let Some(place) = place {
            self.second_place = facing.flip(place - shoulder);
        }
        let step = if place.is_some() { SECOND_HAND_STEP } else { -SECOND_HAND_STEP };
        self.second_hand = tidy(self.second_hand + step).clamp(0.0, 1.0);
        if self.second_hand == 0.0 {
            return;
        }
        let hand = first.other();
        let there = pose.reaching(figure, hand, facing, shoulder + facing.flip(self.second_place));
        let goal = ArmAngles::unwrapped(&there, hand, facing).degrees;
        ArmAngles::unwrapped(pose, hand, facing)
            .toward(goal, smoothstep(self.second_hand))
            .write(pose, facing);
    }

    fn second_grip(&self, pose: &Pose, holder: Holder<'_>) -> Option<Vec2> {
        let held = self.held.filter(|held| held.cradle.is_none())?;
        let object = &holder.entities[held.prop];
        let placed = self.placed(pose, holder)?;
        let second =
            second_grip(object.prop()?, (held.anchor(object), held.hand), &placed, pose, holder.figure)?;
        Some(placed.apply(second.position))
    }
}

/// Where a prop points from, and which way: its emitter, or else from its grip to its far end.
fn aiming_ray(placed: &Transform, anchors: &[Anchor], grip: &Anchor, hull: &[Vec2]) -> (Vec2, Vec2) {
    let far_end = || {
        hull.iter()
            .map(|corner| *corner - grip.position)
            .max_by(|a, b| a.length().total_cmp(&b.length()))
            .unwrap_or_default()
    };
    let emitter = anchors.iter().find(|anchor| anchor.role == Role::Emitter);
    let (from, along) = emitter.map_or_else(
        || (grip.position, far_end()),
        |emitter| (emitter.position, Vec2::from_degrees(emitter.rotation_deg)),
    );
    (placed.apply(from), placed.turn(along).direction().unwrap_or(vec2(1.0, 0.0)))
}

/// How far to turn a ray about the shoulder so that it passes through the target.
fn turn_to_aim(shoulder: Vec2, (from, along): (Vec2, Vec2), target: Vec2) -> f64 {
    let sine = along.cross(from - shoulder) / target.distance(shoulder).max(1e-9);
    wrap_degrees(
        (target - shoulder).degrees() - libm::asin(sine.clamp(-1.0, 1.0)).to_degrees() - along.degrees(),
    )
}
