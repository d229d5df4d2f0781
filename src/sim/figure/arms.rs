//! The layer of a pose for carrying and aiming a prop, and easing an arm back to the gait.

use super::reaching::EASE_TICKS;
use crate::base::geometry::{Transform, Vec2, distance_to_polygon, tidy, vec2, wrap_degrees};
use crate::model::prop::{Anchor, Hand, Role};
use crate::model::rig::{ArmAngles, ArmDegrees, Facing, Figure, Holding, Pose, Reach, in_hand, second_grip};
use crate::model::scene::{AnchorIndex, ByEntity, EntityId, Object};
use crate::sim::hash::hash_fields;

/// How much of the way the free hand comes to a second grip each tick.
const SECOND_HAND_STEP: f64 = 0.125;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Held {
    pub prop: EntityId,
    pub grip: AnchorIndex,
    pub hand: Hand,
}

// The grip's index depends on the order of the file's keys. Where it puts the prop is hashed with the props.
hash_fields!(Held { prop, hand } except { grip });

#[derive(Clone, Default)]
pub(super) struct Arms {
    pub held: Option<Held>,
    /// Where the held prop points, until the figure does something else with its body.
    aim: Option<Vec2>,
    /// The arm that is not left to the gait.
    pub posed: Option<ArmAngles>,
    /// Degrees that the prop is turned in the hand, to stay level or since it has just been picked up.
    pub twist: f64,
    /// How far the free hand has come to a second grip, from 0 to 1.
    second_hand: f64,
    /// Ticks left of easing. At zero the arm is exactly where it should be.
    easing: u32,
    /// Whether the figure faced forward when the arm was last posed.
    faced_forward: bool,
}

hash_fields!(Arms { held, aim, posed, twist, second_hand, easing, faced_forward });

/// The figure that the arms belong to.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    pub figure: &'a Figure,
    pub facing: Facing,
    pub entities: &'a ByEntity<Object>,
}

impl Arms {
    /// With a prop that is in hand already.
    pub fn holding(held: Held) -> Self {
        Self { held: Some(held), second_hand: 1.0, ..Self::default() }
    }

    pub fn is_settled(&self) -> bool {
        self.easing == 0 && (self.second_hand == 0.0 || self.second_hand == 1.0)
    }

    /// Picks up a prop, which turns by `twist` degrees from how it lies as the arm comes up.
    pub fn take(&mut self, held: Held, twist: f64) {
        *self = Self { held: Some(held), aim: None, twist, second_hand: 0.0, easing: EASE_TICKS, ..*self };
    }

    pub fn let_go(&mut self) {
        let easing = if self.posed.is_some() { EASE_TICKS } else { 0 };
        *self = Self { held: None, aim: None, twist: 0.0, second_hand: 0.0, easing, ..*self };
    }

    pub fn aim_at(&mut self, target: Option<Vec2>) {
        if self.aim != target {
            self.aim = target;
            self.easing = EASE_TICKS;
        }
    }

    /// `scripted` is an arm that a reach moves. `recline` is how far the figure has lain back, from 0 to 1.
    pub fn apply(&mut self, pose: &mut Pose, scripted: Option<ArmAngles>, recline: f64, holder: Holder<'_>) {
        let facing = holder.facing;
        let scripted_hand = scripted.map(|arm| arm.hand);
        let holding_hand = self.held.map(|held| held.hand);
        let posed_hand = self.posed.map(|arm| arm.hand);
        let Some(hand) = scripted_hand.or(holding_hand).or(posed_hand) else { return };
        let faces_forward = facing == Facing::Forward;
        if scripted.is_some() || (self.posed.is_some() && self.faced_forward != faces_forward) {
            self.easing = EASE_TICKS;
        }
        self.faced_forward = faces_forward;
        let share = 1.0 / f64::from(self.easing.max(1));
        self.twist -= self.twist * share;

        let arm = match scripted {
            Some(arm) => arm,
            None => {
                self.easing = self.easing.saturating_sub(1);
                // On its back, it rests the arm on the ground.
                let resting =
                    |arm: ArmDegrees| ArmDegrees { upper: arm.upper.min(0.0), fore: arm.fore.min(-10.0) };
                let carrying = self.carrying(*pose, holder).map(|arm| arm.toward(resting(arm), recline));
                let goal = carrying.unwrap_or(ArmAngles::of(pose, hand, facing).degrees);
                ArmAngles::resumed(self.posed, pose, hand, facing).toward(goal, share)
            }
        };
        arm.write(pose, facing);
        self.posed = Some(arm);
        if self.held.is_none() && self.easing == 0 {
            *self = Self::default();
        }
        self.take_second_grip(pose, holder);
    }

    /// Turns the prop in the hand by as much as a reach has just turned the forearm the other way.
    pub fn keep_level(&mut self, before: Option<ArmAngles>, twist_before: f64) {
        if let (Some(before), Some(now), Some(_)) = (before, self.posed, self.held) {
            self.twist = wrap_degrees(twist_before + before.degrees.fore - now.degrees.fore);
        }
    }

    pub fn is_free(&self, hand: Hand) -> bool {
        self.held.is_none_or(|held| held.hand != hand && self.second_hand == 0.0)
    }

    pub fn is_aiming(&self) -> bool {
        self.aim.is_some()
    }

    pub fn grip<'a>(&self, holder: Holder<'a>) -> Option<&'a Anchor> {
        let held = self.held?;
        Some(&holder.entities[held.prop].prop()?.anchors[held.grip])
    }

    /// Where a pose puts the held prop.
    pub fn placed(&self, pose: &Pose, holder: Holder<'_>) -> Option<Transform> {
        let Held { prop, hand, .. } = self.held?;
        let scale = holder.entities[prop].scale;
        Some(in_hand(pose, holder.figure, holder.facing, (self.grip(holder)?, hand), scale, self.twist))
    }

    /// The angles of an arm that carries or aims the held prop.
    fn carrying(
        &self,
        mut pose: Pose,
        Holder { figure, facing, entities }: Holder<'_>,
    ) -> Option<ArmDegrees> {
        let Held { prop, grip, hand } = self.held?;
        let object = &entities[prop];
        let anchors = &object.prop()?.anchors;
        let grip = &anchors[grip];
        let carrying = Holding::new(figure, grip, hand, facing, Reach::Carry).pose;
        for bone in ArmAngles::bones(hand) {
            pose[bone] = carrying[bone];
        }
        let turn = self.aim.map_or(0.0, |target| {
            let placed = in_hand(&pose, figure, facing, (grip, hand), object.scale, 0.0);
            turn_to_aim(pose.shoulder(figure), aiming_ray(&placed, anchors, grip, &object.outline()), target)
        });
        Some(ArmAngles::of(&pose, hand, facing).degrees.turned(facing.sign() * turn))
    }

    /// Brings the free hand to the prop's second grip, if it has one in reach.
    fn take_second_grip(&mut self, pose: &mut Pose, holder: Holder<'_>) {
        let Holder { figure, facing, entities } = holder;
        let Some((Held { prop, grip, hand }, placed)) = self.held.zip(self.placed(pose, holder)) else {
            return;
        };
        let prop = entities[prop].prop();
        let Some(second) =
            prop.and_then(|prop| second_grip(prop, (&prop.anchors[grip], hand), &placed, pose, figure))
        else {
            self.second_hand = 0.0;
            return;
        };
        self.second_hand = tidy(self.second_hand + SECOND_HAND_STEP).min(1.0);
        let both = pose.reaching(figure, hand.other(), facing, placed.apply(second.position));
        let blend = if self.second_hand < 1.0 { pose.blended(&both, self.second_hand) } else { both };
        for bone in ArmAngles::bones(hand.other()) {
            pose[bone] = blend[bone];
        }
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

/// Pixels that a prop may be from its own mirror image, to pass for it. That is about the handle of a mug.
const LOPSIDEDNESS: f64 = 16.0;

/// A prop as a figure takes it. One that lies the wrong way round for that figure, and looks much the same from
/// both sides, changes sides at once. Any other has to be turned over in the hand.
pub(super) fn as_taken(prop: &Object, placed: &Transform, facing: Facing) -> Transform {
    let turned_over = placed.after(&Transform::MIRROR);
    let outline = prop.placed(placed);
    let is_near = |corner: &Vec2| distance_to_polygon(*corner, &outline) <= LOPSIDEDNESS;
    let is_wrong_way = placed.handedness() != facing.sign();
    if is_wrong_way && prop.placed(&turned_over).iter().all(is_near) { turned_over } else { *placed }
}
