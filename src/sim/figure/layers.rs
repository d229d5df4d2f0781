//! What is laid over the base of a pose, in order: a reach, carrying a prop, a clip, a flinch, and a transition.

use super::arms::{Arms, Holder, Underlay};
use super::controls::Controls;
use super::flinch::Flinch;
use super::gestures::Gestures;
use super::held::Held;
use super::reaching::ReachLayer;
use super::transition::{Flip, Style, Transition};
use crate::base::geometry::{Transform, wrap_degrees};
use crate::model::prop::Hand::{self, Left, Right};
use crate::model::rig::{ArmAngles, Bone, Facing, Pose};
use crate::sim::hash::hash_fields;

/// Ticks that the upper body takes to turn round or to change its style, and the hands to go to a ledge or from it.
const TURN_TICKS: u32 = 13;
/// Arms that a clip has raised have further to go.
const TURN_IN_CLIP_TICKS: u32 = 24;
const GRIP_TICKS: u32 = 18;
const CATCH_UP_TICKS: u32 = 7;
/// Ticks that a prop takes to turn in the hand that has just taken it.
const TAKE_TICKS: u32 = 17;

#[derive(Clone, Default)]
pub(super) struct Layers {
    reach: ReachLayer,
    pub arms: Arms,
    pub gestures: Gestures,
    pub flinches: Vec<Flinch>,
    transition: Option<Transition>,
    flip: Option<Flip>,
    /// As they were in the last tick.
    pub facing: Facing,
    style: Style,
    was_sudden: bool,
    prop: Option<Transform>,
}

hash_fields!(Layers { reach, arms, gestures, flinches, transition, flip, facing, style, was_sudden, prop });

/// The pose under the layers.
pub(super) struct BasePose {
    pub pose: Pose,
    pub style: Style,
    /// How far it has lain back, from 0 to 1. `None` on its feet, and otherwise no layer moves the hip or the legs.
    pub recline: Option<f64>,
    /// Whether it has changed abruptly since the last tick.
    pub is_sudden: bool,
}

impl Layers {
    pub fn new(facing: Facing) -> Self {
        Self { facing, ..Self::default() }
    }

    pub fn is_stooping(&self) -> bool {
        self.reach.is_stooping()
    }

    pub fn is_flinching(&self) -> bool {
        !self.flinches.is_empty()
    }

    pub fn is_turning(&self) -> bool {
        self.transition.is_some() || self.flip.is_some()
    }

    pub fn is_settled(&self) -> bool {
        self.arms.is_settled() && self.gestures.is_settled() && !self.is_flinching() && !self.is_turning()
    }

    /// Takes a prop that is placed as `from`. It turns in the hand as the arm comes back.
    pub fn take(&mut self, held: Held, from: Transform, pose: &Pose, holder: Holder<'_>) {
        self.arms.take(held, 0.0);
        self.prop = Some(from);
        self.flip = None;
        let Some(to) = self.arms.placed(pose, holder) else { return };
        if to.handedness() == from.handedness() {
            let heading = |placed| held.heading(&holder.entities[held.prop], placed, holder.facing);
            self.arms.take(held, wrap_degrees(heading(&from) - heading(&to)));
        } else {
            self.flip = Some(Flip::new(from, TAKE_TICKS));
        }
    }

    /// Returns the pose, and where that puts the held prop. `last` is the pose of the tick before.
    pub fn apply(
        &mut self,
        base: BasePose,
        last: &Pose,
        controls: &Controls,
        holder: Holder<'_>,
    ) -> (Pose, Option<Transform>) {
        let Holder { figure, facing, .. } = holder;
        let mut upright = base.pose;
        let is_on_foot = matches!(base.style, Style::Walking | Style::Running) && base.recline.is_none();
        self.arms.counterbalance(
            &mut upright,
            facing,
            is_on_foot && controls.reach.is_none() && controls.gesture.is_none(),
        );
        let (mut pose, scripted) = self.reach.apply(
            &upright,
            base.recline.is_some(),
            controls.reach,
            self.arms.posed,
            figure,
            facing,
        );
        let under = Underlay {
            scripted: controls.reach.zip(scripted),
            recline: base.recline.unwrap_or(0.0),
            lunge: self.reach.lunge(),
        };
        self.arms.apply(&mut pose, under, holder);
        // A clip is written for an upright figure.
        let lying_back = facing.sign() * 90.0 * base.recline.unwrap_or(0.0);
        if lying_back != 0.0 {
            pose = pose.turned(pose.hip, lying_back);
        }
        self.gestures.apply(&mut pose, controls.gesture, figure, facing);
        for flinch in &mut self.flinches {
            flinch.apply(&mut pose, figure, facing, base.style == Style::Walking && base.recline.is_none());
        }
        self.flinches.retain(|flinch| !flinch.is_over());
        if lying_back != 0.0 {
            pose = pose.turned(pose.hip, -lying_back);
        }
        if base.recline.is_some() {
            pose.hip = base.pose.hip;
            for bone in Bone::ALL.into_iter().filter(|bone| bone.is_leg()) {
                pose[bone] = base.pose[bone];
            }
        }
        if base.style == Style::Gripping {
            for bone in [Left, Right].into_iter().flat_map(ArmAngles::bones) {
                pose[bone] = base.pose[bone];
            }
        }

        let unblended = pose;
        let turns_in_clip = controls.gesture.is_some_and(|step| step.has_turned);
        self.start_transition(&base, last, &unblended, facing, turns_in_clip, scripted.map(|arm| arm.hand));
        self.was_sudden = base.is_sudden;
        self.facing = facing;
        self.style = base.style;
        if let Some(transition) = &mut self.transition {
            transition.apply(&mut pose, facing);
        }
        self.transition.take_if(|transition| transition.ticks_left() == 0);
        self.prop = self.place_prop(&pose, &unblended, holder);
        (pose, self.prop)
    }

    /// Takes back all but `share` of the last step of a reach. Returns where `pose` puts the held prop.
    pub fn cut_short(&mut self, share: f64, pose: &Pose, holder: Holder<'_>) -> Option<Transform> {
        if let Some(arm) = self.reach.cut_short(share) {
            self.arms.cut_short(arm, share);
        }
        if self.flip.is_none() {
            self.prop = self.arms.placed(pose, holder);
        }
        self.prop
    }

    /// Starts a transition from `last` to `next`, and a flip of the held prop, after a sudden change.
    fn start_transition(
        &mut self,
        base: &BasePose,
        last: &Pose,
        next: &Pose,
        facing: Facing,
        turns_in_clip: bool,
        scripted_arm: Option<Hand>,
    ) {
        let ticks_were_left = self.transition_ticks_left();
        let has_turned = facing != self.facing;
        let has_snapped = base.is_sudden && !self.was_sudden;
        if turns_in_clip && base.style != Style::Gripping {
            self.transition = Some(Transition::new(last, next, facing, TURN_IN_CLIP_TICKS));
        } else if has_turned || base.style != self.style {
            let ticks =
                if [base.style, self.style].contains(&Style::Gripping) { GRIP_TICKS } else { TURN_TICKS };
            self.transition = Some(Transition::new(last, next, facing, ticks));
        } else if has_snapped && (scripted_arm.is_none() || self.transition.is_none()) {
            let ticks = ticks_were_left.max(CATCH_UP_TICKS);
            self.transition = Some(Transition::new(last, next, facing, ticks).without(scripted_arm));
        }
        // A flip ends with the transition, even if that has begun again.
        let ticks_left = self.transition_ticks_left();
        let is_mirrored = facing.sign() != self.facing.sign() && !self.arms.is_cradling();
        if is_mirrored || (self.flip.is_some() && ticks_left > ticks_were_left) {
            self.flip = self.prop.map(|from| Flip::new(from, ticks_left));
        }
    }

    fn transition_ticks_left(&self) -> u32 {
        self.transition.map_or(0, |transition| transition.ticks_left())
    }

    /// `unblended` is the pose without its transition.
    fn place_prop(&mut self, pose: &Pose, unblended: &Pose, holder: Holder<'_>) -> Option<Transform> {
        let Some(mut flip) = self.flip.take() else { return self.arms.placed(pose, holder) };
        let held = self.arms.held?;
        let wrist = pose.wrist(holder.figure, held.hand);
        let placed =
            flip.apply(&self.arms.placed(unblended, holder)?, held.point(&holder.entities[held.prop]), wrist);
        self.flip = (!flip.is_over()).then_some(flip);
        Some(placed)
    }
}
