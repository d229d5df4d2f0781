//! How each mood stands and walks. It is laid over a pose, and leaves the feet where they are.

use super::{ArmAngles, ArmDegrees, Bone, Facing, Figure, Mood, PerSide, Pose};
use crate::base::geometry::{Vec2, vec2};
use crate::model::prop::Hand::{Left, Right};

/// From the front, a lean would be a tilt to one side. It gets this share.
const TILT_SHARE: f64 = 0.3;
/// Leg lengths between the feet at the end of a step.
const STRIDE: f64 = 0.7;
/// Degrees of each part of an arm, in the middle of its swing.
const MID_SWING: ArmDegrees = arm(96.0, 68.0);

const fn arm(upper: f64, fore: f64) -> ArmDegrees {
    ArmDegrees { upper, fore }
}

const fn both(arm: ArmDegrees) -> PerSide<ArmDegrees> {
    PerSide { left: arm, right: arm }
}

/// Angles are in degrees forward, and lengths in leg lengths, for a figure that faces right.
#[derive(Clone, Copy)]
pub(crate) struct Demeanour {
    lean: f64,
    /// From the torso.
    head: f64,
    hip: Vec2,
    /// How far the torso shakes.
    tremble: f64,
    arms: PerSide<ArmDegrees>,
    arms_from_front: PerSide<ArmDegrees>,
    /// How far its arms go there, from 0 to 1: at ease, and against the gestures of speech.
    arms_at_ease: f64,
    arms_in_speech: f64,
    walk: WalkStyle,
}

#[derive(Clone, Copy)]
struct WalkStyle {
    lean: f64,
    /// How much lower the hip is all along, and how much lower again at the end of each step.
    sink: f64,
    bounce: f64,
    /// Times the usual.
    arm_swing: f64,
    /// How far its arms stay as they are at ease, from 0 to 1.
    arms_held: f64,
}

/// How much of a demeanour shows, each from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Showing {
    pub at_ease: f64,
    pub walking: f64,
    pub speaking: f64,
    /// It is 0 for a hand that is busy.
    pub arms: PerSide<f64>,
    /// From -1 to 1: where it is in a tremble.
    pub shiver: f64,
    pub is_on_foot: bool,
}

impl Showing {
    pub const STANDING: Self = Self {
        at_ease: 1.0,
        walking: 0.0,
        speaking: 0.0,
        arms: PerSide { left: 1.0, right: 1.0 },
        shiver: 0.0,
        is_on_foot: true,
    };
}

impl Demeanour {
    /// A neutral figure has none.
    pub fn of(mood: Mood) -> Option<Self> {
        Some(match mood {
            Mood::Neutral => return None,
            Mood::Happy => Self {
                lean: -4.0,
                head: -6.0,
                hip: vec2(0.02, 0.0),
                tremble: 0.0,
                arms: PerSide { left: arm(72.0, 22.0), right: arm(112.0, 62.0) },
                arms_from_front: both(arm(56.0, 18.0)),
                arms_at_ease: 0.9,
                arms_in_speech: 0.0,
                walk: WalkStyle { lean: -7.0, sink: 0.0, bounce: 0.07, arm_swing: 1.55, arms_held: 0.0 },
            },
            Mood::Sad => Self {
                lean: 11.0,
                head: 9.0,
                hip: vec2(-0.04, 0.03),
                tremble: 0.0,
                arms: PerSide { left: arm(84.0, 84.0), right: arm(92.0, 90.0) },
                arms_from_front: both(arm(80.0, 93.0)),
                arms_at_ease: 1.0,
                arms_in_speech: 0.85,
                walk: WalkStyle { lean: 12.0, sink: 0.05, bounce: 0.0, arm_swing: 1.0, arms_held: 0.85 },
            },
            Mood::Angry => Self {
                lean: 12.0,
                head: -8.0,
                hip: vec2(-0.03, 0.04),
                tremble: 0.0,
                arms: PerSide { left: arm(112.0, 38.0), right: arm(140.0, 66.0) },
                arms_from_front: both(arm(48.0, 128.0)),
                arms_at_ease: 1.0,
                arms_in_speech: 0.45,
                walk: WalkStyle { lean: 13.0, sink: 0.03, bounce: 0.05, arm_swing: 1.7, arms_held: 0.35 },
            },
            Mood::Scared => Self {
                lean: -9.0,
                head: 6.0,
                hip: vec2(-0.06, 0.11),
                tremble: 0.9,
                arms: PerSide { left: arm(42.0, -68.0), right: arm(68.0, -62.0) },
                arms_from_front: both(arm(58.0, -104.0)),
                arms_at_ease: 1.0,
                arms_in_speech: 0.9,
                walk: WalkStyle { lean: -7.0, sink: 0.1, bounce: 0.0, arm_swing: 1.0, arms_held: 0.95 },
            },
            Mood::Surprised => Self {
                lean: -10.0,
                head: -2.0,
                hip: vec2(-0.02, 0.0),
                tremble: 0.0,
                arms: PerSide { left: arm(38.0, -32.0), right: arm(142.0, 112.0) },
                arms_from_front: both(arm(32.0, -52.0)),
                arms_at_ease: 1.0,
                arms_in_speech: 0.85,
                walk: WalkStyle { lean: -9.0, sink: 0.0, bounce: 0.0, arm_swing: 1.0, arms_held: 0.55 },
            },
            Mood::Suspicious => Self {
                lean: 7.0,
                head: 3.0,
                hip: vec2(-0.05, 0.01),
                tremble: 0.0,
                arms: PerSide { left: arm(104.0, 8.0), right: arm(52.0, -108.0) },
                arms_from_front: PerSide { left: arm(62.0, 176.0), right: arm(60.0, -112.0) },
                arms_at_ease: 1.0,
                arms_in_speech: 0.95,
                walk: WalkStyle { lean: 15.0, sink: 0.13, bounce: 0.02, arm_swing: 1.0, arms_held: 0.9 },
            },
        })
    }

    pub fn apply(&self, pose: &mut Pose, figure: &Figure, facing: Facing, showing: Showing) {
        let Showing { at_ease, walking, .. } = showing;
        let either = (at_ease + walking).min(1.0);
        let profile = if facing == Facing::Forward { TILT_SHARE } else { 1.0 };
        let lean = profile * (self.lean * at_ease + self.walk.lean * walking)
            + self.tremble * showing.shiver * either;
        for (bone, degrees) in [(Bone::Torso, lean), (Bone::Head, lean + profile * self.head * either)] {
            pose[bone] = Vec2::from_degrees(pose[bone].degrees() + facing.sign() * degrees);
        }
        self.move_arms(pose, facing, showing);
        if showing.is_on_foot {
            let ankles = pose.ankles(figure);
            let step = ((ankles.left.x - ankles.right.x).abs() / (STRIDE * figure.leg())).min(1.0);
            let dip = self.walk.sink + self.walk.bounce * step * step;
            let offset = vec2(self.hip.x * profile, self.hip.y) * at_ease + vec2(0.0, dip * walking);
            pose.hip += facing.flip(offset) * figure.leg();
            pose.lower_hip_to_reach(figure, ankles);
            pose.place_feet(figure, ankles, facing);
        }
    }

    fn move_arms(&self, pose: &mut Pose, facing: Facing, showing: Showing) {
        let goals = if facing == Facing::Forward { self.arms_from_front } else { self.arms };
        let standing = self.arms_at_ease + (self.arms_in_speech - self.arms_at_ease) * showing.speaking;
        let held = (standing * showing.at_ease + self.walk.arms_held * showing.walking).min(1.0);
        for side in [Left, Right] {
            let outward = facing.of_limbs(side);
            let free = showing.arms[side];
            let damping = (1.0 - self.walk.arm_swing) * showing.walking * free;
            let swung = ArmAngles::unwrapped(pose, side, outward).toward(MID_SWING, damping);
            swung.toward(goals[side], held * free).write(pose, outward);
        }
    }
}

impl Pose {
    /// Like [`Pose::standing`], in a mood.
    pub fn feeling(figure: &Figure, facing: Facing, mood: Mood) -> Self {
        let mut pose = Self::standing(figure, facing);
        if let Some(demeanour) = Demeanour::of(mood) {
            demeanour.apply(&mut pose, figure, facing, Showing::STANDING);
        }
        pose
    }
}
