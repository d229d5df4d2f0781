//! What is drawn of a figure beyond its ten bones: a turn that is under way, a spine that bends, and feet.

use super::{Bone, Facing, Figure, PerSide, Pose, outward};
use crate::base::geometry::{Vec2, vec2};
use crate::model::prop::Hand;

/// In shin lengths.
const FOOT_LENGTH: f64 = 0.27;
/// The share of its length that is seen of a foot from the front, where it points outward.
const FOOT_FROM_FRONT: f64 = 0.6;
/// The share of its length by which a foot that bears no weight hangs along its shin.
const FOOT_DROOP: f64 = 0.3;
/// In torso lengths: how far the back is bowed by thighs, and by a head, at a right angle to it.
const BOW_FROM_HIPS: f64 = 0.1;
const BOW_FROM_HEAD: f64 = 0.1;
const SPINE_PIECES: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bearing {
    /// From -1 for left, through 0 for the front, to 1 for right. On a seat, the head can turn without the feet.
    pub head_turn: f64,
    pub feet_turn: f64,
    /// Pixels that each toe can be below its ankle, before it meets the ground.
    pub toe_room: PerSide<f64>,
    /// How far cloth streams, from -1 for left to 1 for right.
    pub wind: f64,
}

impl Facing {
    /// As [`Bearing::head_turn`].
    pub(crate) fn turn(self) -> f64 {
        if self == Self::Forward { 0.0 } else { self.sign() }
    }
}

impl Figure {
    pub fn foot(&self) -> f64 {
        FOOT_LENGTH * self.shin
    }
}

impl Bearing {
    /// For a figure that is not turning, with level ground under its lower foot.
    pub fn settled(pose: &Pose, figure: &Figure, facing: Facing) -> Self {
        let ankles = pose.ankles(figure);
        let ground_y = ankles.left.y.max(ankles.right.y);
        Self {
            head_turn: facing.turn(),
            feet_turn: facing.turn(),
            toe_room: ankles.map(|it| ground_y - it.y),
            wind: 0.0,
        }
    }

    pub fn blended(&self, other: &Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Self {
            head_turn: mix(self.head_turn, other.head_turn),
            feet_turn: mix(self.feet_turn, other.feet_turn),
            toe_room: PerSide::from_fn(|side| mix(self.toe_room[side], other.toe_room[side])),
            wind: mix(self.wind, other.wind),
        }
    }

    /// A foot is at about a right angle to its shin, as far as the ground lets it be.
    pub fn toe(&self, pose: &Pose, figure: &Figure, side: Hand) -> Vec2 {
        let shin = pose[Bone::Shin(side)];
        let ahead = self.feet_turn + (1.0 - self.feet_turn.abs()) * FOOT_FROM_FRONT * outward(side);
        let free = (shin * FOOT_DROOP - shin.perpendicular() * ahead) * figure.foot();
        pose.ankle(figure, side) + vec2(free.x, free.y.min(self.toe_room[side]))
    }
}

impl Pose {
    /// From the hip to the shoulders. The back rounds as the thighs and the head come forward, and arches as they go
    /// back.
    pub fn spine(&self, figure: &Figure) -> Vec<Vec2> {
        let across = self[Bone::Torso].perpendicular();
        let thighs = self[Bone::Thigh(Hand::Left)].lerp(self[Bone::Thigh(Hand::Right)], 0.5);
        // Standing, the knees are bent a little and the back is straight.
        let flexed = thighs.dot(across) * thighs.dot(across).abs();
        let bow = -(BOW_FROM_HIPS * flexed + BOW_FROM_HEAD * self[Bone::Head].dot(across)) * figure.torso;
        let shoulder = self.shoulder(figure);
        let at = |share: f64| self.hip.lerp(shoulder, share) + across * (4.0 * bow * share * (1.0 - share));
        (0..=SPINE_PIECES).map(|piece| at(f64::from(piece) / f64::from(SPINE_PIECES))).collect()
    }
}
