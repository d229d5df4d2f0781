//! One moment of a clip, laid over a figure's own pose.

use super::model::{Limb, PartialPose};
use crate::base::geometry::{Vec2, vec2};
use crate::model::prop::Hand::{self, Left, Right};
use crate::model::rig::{ArmAngles, ArmDegrees, Bone, Facing, Figure, PerSide, Pose, Stoop};

/// A foot that moves along the ground is lifted, so that it steps instead of sliding: by this many times
/// the distance that it moves in a tick, and by this many leg lengths at most.
const LIFT_FOR_SPEED: f64 = 6.0;
const HIGHEST_LIFT: f64 = 0.08;
/// Leg lengths off the ground at which a foot no longer follows the gait.
const FREE_FOOT: f64 = 0.25;
/// Degrees of aim that bring a kick down to the ground.
const KICK_TO_GROUND: f64 = 90.0;

/// How a clip is bent to point at something or to hit it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Aim {
    /// Degrees that the limb is lowered by.
    pub lowered: f64,
    /// From 0 to 1.
    pub stoop: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gesture {
    pub pose: PartialPose,
    /// The blend weight, from 0 to 1.
    pub weight: f64,
    pub stoop: f64,
    /// How far each arm has been given back to the figure, from 0 to 1, whatever the weight.
    pub arms_released: PerSide<f64>,
}

/// How much is left of each part of a gesture, from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Remains<'a> {
    /// A pose of the clip that comes next.
    pub next: &'a PartialPose,
    /// Of the parts that the next clip moves too. An arm stays whole until the next clip has covered it.
    pub shared: f64,
    pub others: f64,
}

impl Gesture {
    pub fn reduced(mut self, Remains { next, shared, others }: Remains<'_>) -> Self {
        let left = |is_shared: bool| if is_shared { shared } else { others };
        let pose = &mut self.pose;
        pose.torso = pose.torso.map(|degrees| degrees * left(next.torso.is_some()));
        pose.head = pose.head.map(|degrees| degrees * left(next.head.is_some()));
        pose.hip = pose.hip.map(|offset| offset * left(next.hip.is_some()));
        pose.look = pose.look.map(|offset| offset * left(next.look.is_some()));
        for side in [Left, Right] {
            pose.feet[side] = pose.feet[side].map(|offset| offset * left(next.feet[side].is_some()));
            let arm_left = if next.moves_arm(side) { shared.ceil() } else { others };
            self.arms_released[side] = 1.0 - (1.0 - self.arms_released[side]) * arm_left;
        }
        self.stoop *= others;
        self
    }

    pub fn aimed(mut self, limb: Limb, aim: Aim) -> Self {
        let side = limb.side();
        if limb.is_hand() {
            let angles = self.pose.upper_arms[side].iter_mut().chain(&mut self.pose.forearms[side]);
            for degrees in angles {
                *degrees += aim.lowered;
            }
        } else if let Some(foot) = &mut self.pose.feet[side] {
            foot.y *= 1.0 - aim.lowered / KICK_TO_GROUND;
        }
        Self { stoop: aim.stoop, ..self }
    }

    /// Without what it does to the hip and the legs.
    pub fn above_the_hip(self) -> Self {
        Self { pose: PartialPose { hip: None, feet: PerSide::both(None), ..self.pose }, stoop: 0.0, ..self }
    }

    pub fn look(&self) -> Vec2 {
        self.pose.look.unwrap_or_default() * self.weight
    }

    pub fn moves_legs(&self) -> bool {
        self.pose.hip.is_some() || self.pose.feet != PerSide::both(None) || self.stoop > 0.0
    }

    fn foot(&self, side: Hand) -> Vec2 {
        self.pose.feet[side].unwrap_or_default() * self.weight
    }

    /// `before` is the gesture of a tick ago.
    pub fn apply(&self, before: &Self, base: &Pose, figure: &Figure, facing: Facing) -> Pose {
        let mut pose = base.stooped(figure, facing, Stoop::to_depth(self.stoop * self.weight));
        let lean = self.pose.torso.unwrap_or(0.0);
        for (bone, degrees) in [(Bone::Torso, lean), (Bone::Head, lean + self.pose.head.unwrap_or(0.0))] {
            pose[bone] = Vec2::from_degrees(pose[bone].degrees() + facing.sign() * degrees * self.weight);
        }
        for side in [Left, Right].into_iter().filter(|side| self.pose.moves_arm(*side)) {
            let outward = facing.of_limbs(side);
            let own = ArmAngles::unwrapped(base, side, outward);
            let upper = self.pose.upper_arms[side].unwrap_or(own.degrees.upper);
            // A forearm that the clip leaves out keeps its bend.
            let fore = self.pose.forearms[side].unwrap_or(upper + own.degrees.fore - own.degrees.upper);
            let weight = self.weight * (1.0 - self.arms_released[side]);
            own.toward(ArmDegrees { upper, fore }, weight).write(&mut pose, outward);
        }
        if self.moves_legs() {
            self.move_legs(before, &mut pose, figure, facing);
        }
        pose
    }

    fn move_legs(&self, before: &Self, pose: &mut Pose, figure: &Figure, facing: Facing) {
        let ankles = PerSide::from_fn(|side| {
            let offset = self.foot(side);
            let speed = (offset.x - before.foot(side).x).abs();
            let lift = (speed * LIFT_FOR_SPEED).min(HIGHEST_LIFT);
            let lifted = vec2(offset.x, offset.y.min(-lift));
            // As a foot rises, it moves from where the gait has it to its standing position.
            let stance = Pose::standing(figure, facing).ankle(figure, side);
            let mut own = pose.ankle(figure, side);
            own.x += (pose.hip.x + stance.x - own.x) * (-offset.y / FREE_FOOT).clamp(0.0, 1.0);
            own + facing.of_limbs(side).flip(lifted) * figure.leg()
        });
        pose.hip += facing.flip(self.pose.hip.unwrap_or_default()) * (self.weight * figure.leg());
        pose.lower_hip_to_reach(figure, ankles);
        pose.place_feet(figure, ankles, facing);
    }
}
