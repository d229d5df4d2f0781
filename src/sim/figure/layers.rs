//! What is laid over the base of a pose, in order: a stance, carrying a prop, a clip, and a transition.

use super::arms::{Arms, Bearer, Held};
use super::controls::Controls;
use super::gestures::Gestures;
use super::stance::StanceLayer;
use super::transition::{Flip, Style, Transition};
use crate::geometry::{Transform, wrap_degrees};
use crate::prop::Hand::{Left, Right};
use crate::rig::{ArmAngles, Bone, Facing, Pose};
use crate::sim::hash::hash_fields;

/// Ticks that the upper body takes to turn round or to change its style, and the hands to go to a ledge or from it.
const TURN_TICKS: u32 = 13;
const GRIP_TICKS: u32 = 18;
const CATCH_UP_TICKS: u32 = 7;
/// Ticks that a prop takes to turn in the hand that has just taken it.
const TAKE_TICKS: u32 = 17;

#[derive(Clone, Default)]
pub(super) struct Layers {
    stance: StanceLayer,
    pub arms: Arms,
    pub gestures: Gestures,
    transition: Option<Transition>,
    flip: Option<Flip>,
    /// As they were in the last tick.
    pub facing: Facing,
    style: Style,
    was_sudden: bool,
    prop: Option<Transform>,
}

hash_fields!(Layers { stance, arms, gestures, transition, flip, facing, style, was_sudden, prop });

/// The pose under the layers.
pub(super) struct BasePose {
    pub pose: Pose,
    pub style: Style,
    /// Whether it has jumped since the last tick.
    pub is_sudden: bool,
    /// Whether it has blended its own turn.
    pub is_plain: bool,
}

impl Layers {
    pub fn new(facing: Facing) -> Self {
        Self { facing, ..Self::default() }
    }

    pub fn is_stooping(&self) -> bool {
        self.stance.is_stooping()
    }

    pub fn is_turning(&self) -> bool {
        self.transition.is_some() || self.flip.is_some()
    }

    pub fn is_settled(&self) -> bool {
        self.arms.is_settled() && self.gestures.is_settled() && !self.is_turning()
    }

    /// Takes a prop that is placed as `from`. It turns in the hand as the arm comes back.
    pub fn take(&mut self, held: Held, from: Transform, pose: &Pose, bearer: Bearer<'_>) {
        self.arms.take(held, 0.0);
        self.prop = Some(from);
        self.flip = None;
        if self.arms.placed(pose, bearer).is_some_and(|to| to.handedness() != from.handedness()) {
            self.flip = Some(Flip::new(from, TAKE_TICKS));
        } else if let Some(grip) = self.arms.grip(bearer) {
            let twist =
                wrap_degrees(grip.heading(&from).degrees() - pose[Bone::Forearm(held.hand)].degrees());
            self.arms.take(held, bearer.facing.sign() * twist);
        }
    }

    /// Returns the pose, and where that puts the held prop. `last` is the pose of the tick before.
    pub fn apply(
        &mut self,
        base: BasePose,
        last: &Pose,
        controls: &Controls,
        bearer: Bearer<'_>,
    ) -> (Pose, Option<Transform>) {
        let Bearer { figure, facing, .. } = bearer;
        let (mut pose, scripted) =
            self.stance.apply(&base.pose, controls.stance, self.arms.posed, figure, facing);
        self.arms.apply(&mut pose, scripted, bearer);
        self.gestures.apply(&mut pose, controls.gesture, figure, facing);
        if base.style == Style::Gripping {
            for bone in [Left, Right].into_iter().flat_map(ArmAngles::bones) {
                pose[bone] = base.pose[bone];
            }
        }

        let sudden = pose;
        let ticks_were_left = self.transition.map_or(0, |transition| transition.ticks_left());
        if (facing != self.facing && !base.is_plain) || base.style != self.style {
            let ticks =
                if [base.style, self.style].contains(&Style::Gripping) { GRIP_TICKS } else { TURN_TICKS };
            self.transition = Some(Transition::new(last, &sudden, facing, ticks));
        } else if base.is_sudden && !self.was_sudden && (scripted.is_none() || self.transition.is_none()) {
            let ticks = ticks_were_left.max(CATCH_UP_TICKS);
            self.transition =
                Some(Transition::new(last, &sudden, facing, ticks).without(scripted.map(|arm| arm.hand)));
        }
        self.was_sudden = base.is_sudden;
        // A flip ends with the transition, even if that has begun again.
        let ticks_left = self.transition.map_or(0, |transition| transition.ticks_left());
        if facing.sign() != self.facing.sign() || (self.flip.is_some() && ticks_left > ticks_were_left) {
            self.flip = self.prop.map(|from| Flip::new(from, ticks_left));
        }
        (self.facing, self.style) = (facing, base.style);
        if let Some(transition) = &mut self.transition {
            transition.apply(&mut pose, facing);
        }
        self.transition.take_if(|transition| transition.ticks_left() == 0);
        self.prop = self.place_prop(&pose, &sudden, bearer);
        (pose, self.prop)
    }

    /// `sudden` is the pose without its transition.
    fn place_prop(&mut self, pose: &Pose, sudden: &Pose, bearer: Bearer<'_>) -> Option<Transform> {
        let Some(mut flip) = self.flip.take() else { return self.arms.placed(pose, bearer) };
        let wrist = pose.wrist(bearer.figure, self.arms.held?.hand);
        let placed = flip.apply(&self.arms.placed(sudden, bearer)?, self.arms.grip(bearer)?.position, wrist);
        self.flip = (!flip.is_over()).then_some(flip);
        Some(placed)
    }
}
