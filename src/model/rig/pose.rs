//! A pose: where the hip is, and which way each of the ten bones points.
//!
//! Joints follow from that, so bones keep their lengths however a pose is made or blended.

use std::ops::{Index, IndexMut};

use super::ik::{self, Bend};
use super::{Bone, Facing, Figure, PerSide, outward};
use crate::base::geometry::{Rect, Transform, Vec2, vec2, wrap_degrees};
use crate::model::prop::Hand::{self, Left, Right};

/// In leg lengths: the height of a standing hip, which leaves the knees a little bent.
const STANDING_HIP: f64 = 0.98;
/// In leg lengths: how far from the middle each foot stands, seen from the front and from the side.
const STANCE_FROM_FRONT: f64 = 0.19;
const STANCE_FROM_SIDE: f64 = 0.13;
/// At a full stoop: leg lengths that the hip goes back and down, and degrees that the torso leans.
const STOOP_HIP_BACK: f64 = 0.16;
const STOOP_HIP_DOWN: f64 = 0.6;
const STOOP_TORSO_LEAN: f64 = 64.0;
/// The share of the back's bend that the head follows.
const STOOP_HEAD_SHARE: f64 = 52.0 / 64.0;
/// Leg lengths that the hip goes back and down for each degree of a lean, which keeps the weight over the feet.
const LEAN_HIP: Vec2 = vec2(-0.003, 0.0006);
/// In leg lengths, at a full lunge: how far the hip goes forward and down, how far the front foot steps, and how high.
const LUNGE_HIP: Vec2 = vec2(0.36, 0.13);
const LUNGE_STEP: f64 = 0.6;
const LUNGE_LIFT: f64 = 0.1;

/// How far a figure bends over or forward, with its back foot where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stoop {
    /// From 0 to 1, at which the knees are bent so far that the hands reach the ground.
    pub depth: f64,
    /// Degrees more that the back is bent by, as over a table.
    pub lean: f64,
    /// From 0 to 1. The front foot steps ahead, and then the weight comes onto it.
    pub lunge: f64,
}

impl Stoop {
    /// The lunge at which the front foot is down again.
    pub const FOOT_DOWN: f64 = 0.55;

    pub const fn to_depth(depth: f64) -> Self {
        Self { depth, lean: 0.0, lunge: 0.0 }
    }

    /// From upright.
    pub fn back_degrees(self) -> f64 {
        STOOP_TORSO_LEAN * self.depth + self.lean
    }

    /// In leg lengths, for a figure that faces right.
    pub fn hip_offset(self) -> Vec2 {
        vec2(-STOOP_HIP_BACK, STOOP_HIP_DOWN) * self.depth + LEAN_HIP * self.lean + LUNGE_HIP * self.lunge
    }

    /// As [`Stoop::hip_offset`], for the front foot.
    fn step(self) -> Vec2 {
        let share = (self.lunge / Self::FOOT_DOWN).min(1.0);
        vec2(LUNGE_STEP * share, -LUNGE_LIFT * Vec2::from_degrees(180.0 * share).y)
    }

    pub fn toward(self, goal: Self, share: f64) -> Self {
        Self {
            depth: self.depth + (goal.depth - self.depth) * share,
            lean: self.lean + (goal.lean - self.lean) * share,
            lunge: self.lunge + (goal.lunge - self.lunge) * share,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Pose {
    pub hip: Vec2,
    /// Unit vectors, from each bone's start to its end.
    pub directions: [Vec2; 10],
}

impl Index<Bone> for Pose {
    type Output = Vec2;
    fn index(&self, bone: Bone) -> &Vec2 {
        &self.directions[bone.index()]
    }
}

impl IndexMut<Bone> for Pose {
    fn index_mut(&mut self, bone: Bone) -> &mut Vec2 {
        &mut self.directions[bone.index()]
    }
}

impl Pose {
    pub fn standing_hip(figure: &Figure) -> Vec2 {
        vec2(0.0, -figure.line_width / 2.0 - figure.leg() * STANDING_HIP)
    }

    /// At ease, with the ground under its feet at (0, 0).
    pub fn standing(figure: &Figure, facing: Facing) -> Self {
        if facing == Facing::Left {
            return Self::standing(figure, Facing::Right).mirrored();
        }
        let forward = facing == Facing::Forward;
        let ankle_y = -figure.line_width / 2.0;
        let mut pose = Self { hip: Self::standing_hip(figure), directions: [vec2(0.0, -1.0); 10] };
        for side in [Left, Right] {
            let out = outward(side);
            let (stance, arm) = match forward {
                true => (STANCE_FROM_FRONT, [90.0 - 25.0 * out, 90.0 - 12.0 * out]),
                false => (STANCE_FROM_SIDE, [95.0 - 14.0 * out, 80.0 - 16.0 * out]),
            };
            pose.place_foot(figure, side, vec2(out * stance * figure.leg(), ankle_y), facing);
            [pose[Bone::UpperArm(side)], pose[Bone::Forearm(side)]] = arm.map(Vec2::from_degrees);
        }
        pose
    }

    /// Mirrored about x = 0.
    pub fn mirrored(&self) -> Self {
        Self { hip: self.hip.mirrored(), directions: self.directions.map(Vec2::mirrored) }
    }

    pub fn moved(&self, by: Vec2) -> Self {
        Self { hip: self.hip + by, ..*self }
    }

    /// Turned clockwise about a point.
    pub fn turned(&self, about: Vec2, degrees: f64) -> Self {
        let turn = Transform::new(about, degrees, Vec2::ONE);
        Self {
            hip: turn.apply(self.hip - about),
            directions: self.directions.map(|direction| turn.turn(direction)),
        }
    }

    /// This much of the way to another pose, each bone turning the short way round.
    pub fn blended(&self, other: &Self, amount: f64) -> Self {
        let turn = |index: usize| {
            let [from, to] = [self, other].map(|pose| pose.directions[index].degrees());
            Vec2::from_degrees(from + wrap_degrees(to - from) * amount)
        };
        Self { hip: self.hip.lerp(other.hip, amount), directions: std::array::from_fn(turn) }
    }

    pub fn start(&self, figure: &Figure, bone: Bone) -> Vec2 {
        bone.follows().map_or(self.hip, |parent| self.end(figure, parent))
    }

    pub fn end(&self, figure: &Figure, bone: Bone) -> Vec2 {
        self.start(figure, bone) + self[bone] * figure.length(bone)
    }

    pub fn shoulder(&self, figure: &Figure) -> Vec2 {
        self.end(figure, Bone::Torso)
    }

    pub fn wrist(&self, figure: &Figure, hand: Hand) -> Vec2 {
        self.end(figure, Bone::Forearm(hand))
    }

    pub fn ankle(&self, figure: &Figure, side: Hand) -> Vec2 {
        self.end(figure, Bone::Shin(side))
    }

    pub fn ankles(&self, figure: &Figure) -> PerSide<Vec2> {
        PerSide::from_fn(|side| self.ankle(figure, side))
    }

    /// Leans the torso `degrees` forward from upright, and the head by a share of that.
    pub fn set_lean(&mut self, facing: Facing, degrees: f64, head_share: f64) {
        self[Bone::Torso] = facing.flip(Vec2::from_degrees(degrees - 90.0));
        self[Bone::Head] = facing.flip(Vec2::from_degrees(degrees * head_share - 90.0));
    }

    /// Lowers the hip as far as it takes for both legs to reach these ankles.
    pub fn lower_hip_to_reach(&mut self, figure: &Figure, ankles: PerSide<Vec2>) {
        for ankle in ankles.iter() {
            self.hip.y = self.hip.y.max(figure.highest_hip(self.hip.x, *ankle));
        }
    }

    pub fn place_feet(&mut self, figure: &Figure, ankles: PerSide<Vec2>, facing: Facing) {
        for side in [Left, Right] {
            self.place_foot(figure, side, ankles[side], facing);
        }
    }

    pub fn place_foot(&mut self, figure: &Figure, side: Hand, ankle: Vec2, facing: Facing) {
        let bend = if facing.mirrors(side) { Bend::Clockwise } else { Bend::Anticlockwise };
        [self[Bone::Thigh(side)], self[Bone::Shin(side)]] =
            ik::solve([figure.thigh, figure.shin], ankle - self.hip, bend);
    }

    /// With one wrist on a point, or as near as the arm goes.
    pub fn reaching(mut self, figure: &Figure, hand: Hand, facing: Facing, point: Vec2) -> Self {
        let offset = point - self.shoulder(figure);
        let is_mirrored = if facing == Facing::Forward { offset.x < 0.0 } else { facing == Facing::Left };
        let bend = if is_mirrored { Bend::Anticlockwise } else { Bend::Clockwise };
        [self[Bone::UpperArm(hand)], self[Bone::Forearm(hand)]] =
            ik::solve([figure.upper_arm, figure.forearm], offset, bend);
        self
    }

    /// With one wrist where another pose has it, and the elbow bent the same way.
    pub fn with_wrist_of(mut self, other: &Self, figure: &Figure, hand: Hand) -> Self {
        let [upper, fore] = [Bone::UpperArm(hand), Bone::Forearm(hand)];
        let bend = if other[upper].cross(other[fore]) < 0.0 { Bend::Clockwise } else { Bend::Anticlockwise };
        let offset = other.wrist(figure, hand) - self.shoulder(figure);
        [self[upper], self[fore]] = ik::solve([figure.upper_arm, figure.forearm], offset, bend);
        self
    }

    pub fn stooped(&self, figure: &Figure, facing: Facing, stoop: Stoop) -> Self {
        if stoop == Stoop::default() {
            return *self;
        }
        let mut pose = self.moved(facing.flip(stoop.hip_offset()) * figure.leg());
        for (bone, share) in [(Bone::Torso, 1.0), (Bone::Head, STOOP_HEAD_SHARE)] {
            pose[bone] =
                Vec2::from_degrees(self[bone].degrees() + facing.sign() * stoop.back_degrees() * share);
        }
        let mut ankles = self.ankles(figure);
        if stoop.lunge > 0.0 {
            ankles.left += facing.flip(stoop.step()) * figure.leg();
            pose.lower_hip_to_reach(figure, ankles);
        }
        pose.place_feet(figure, ankles, facing);
        pose
    }

    /// The bounds of what is drawn for some of the bones.
    pub fn bounds(&self, figure: &Figure, wanted: impl Fn(Bone) -> bool) -> Rect {
        let ends = Bone::ALL.into_iter().filter(|bone| wanted(*bone)).map(|bone| {
            Rect::at(self.end(figure, bone)).grown(match bone {
                Bone::Head => figure.head_radius.max(figure.line_width / 2.0),
                Bone::Forearm(_) => figure.hand_radius(),
                _ => figure.line_width / 2.0,
            })
        });
        ends.fold(Rect::at(self.hip).grown(figure.line_width / 2.0), Rect::union)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::words::Keyword;

    #[test]
    fn the_built_in_figure_stands_on_the_ground_about_300_px_tall() {
        for facing in Facing::ALL {
            let bounds = Pose::standing(&Figure::default(), *facing).bounds(&Figure::default(), |_| true);
            assert!(bounds.max.y.abs() < 1e-9 && (bounds.min.y + 300.0).abs() < 3.0, "{bounds:?}");
        }
        assert!(Bone::ALL.iter().enumerate().all(|(index, bone)| bone.index() == index));
    }
}
