//! The poses of getting up, from the front or from the back. In each, the hands, the knees, the seat or the feet are on
//! the ground under the weight.
//!
//! Places are from the ground under where the figure will stand, and for a figure that faces right.

use crate::base::geometry::{Vec2, curve, vec2};
use crate::base::words::keywords;
use crate::model::prop::Hand::{Left, Right};
use crate::model::rig::{ArmAngles, Bone, Facing, Figure, PerSide, Pose};

/// The share of the time that goes to coming from wherever it lies to the first pose.
pub(super) const FIRST_POSE_AT: f64 = 0.22;
/// In leg lengths: how far behind its place a figure sits, before it gets its feet under it.
pub(super) const SEAT_BEHIND: f64 = 0.4;

keywords! {
    pub(super) enum Lying {
        OnFront = "on_front",
        OnBack = "on_back",
    }
}

struct KeyPose {
    /// From 0 to 1.
    time: f64,
    hip: Vec2,
    /// Degrees forward from upright.
    lean: f64,
    ankles: PerSide<Vec2>,
    /// Where the hands are put down, and how much they are there rather than hanging, from 0 to 1.
    hands_x: f64,
    planted: f64,
}

/// Pushing up, onto all fours, one foot forward, and up.
fn from_front(figure: &Figure, standing: &Pose) -> Vec<KeyPose> {
    let leg = figure.leg();
    let floor = -figure.line_width / 2.0;
    let on_floor = |x: f64| vec2(x, floor);
    let stance = standing.ankles(figure);
    // The lean at which the shoulders are this share of an arm above the ground.
    let lean_for = |hip: Vec2, share: f64| {
        let rise = ((share * figure.arm() + hip.y) / figure.torso).clamp(-0.3, 0.8);
        libm::acos(rise).to_degrees()
    };
    let hands_x = 0.62 * figure.torso;
    let flat = on_floor(-0.1 * leg);
    let stretched = PerSide::both(on_floor(flat.x - 0.99 * leg));
    let knee_x = flat.x - 0.75 * figure.thigh;
    let kneeling = PerSide::both(on_floor(knee_x - figure.shin));
    let on_knees = vec2(knee_x, floor) + Vec2::from_degrees(-78.0) * figure.thigh;
    let stepping = vec2(on_knees.x + 0.04 * leg, on_knees.y - 0.07 * leg);
    let crouched = vec2(-0.26 * leg, floor - 0.52 * leg);
    let pushing = PerSide { right: on_floor(-0.84 * leg), ..stance };
    let stepping_up = PerSide { right: vec2(-0.42 * leg, floor - 0.1 * leg), ..stance };
    let key = |time, hip, lean, ankles, planted| KeyPose { time, hip, lean, ankles, hands_x, planted };
    vec![
        key(FIRST_POSE_AT, flat, lean_for(flat, 0.45), stretched, 1.0),
        key(0.42, on_knees, lean_for(on_knees, 0.8), kneeling, 1.0),
        key(
            0.53,
            stepping,
            lean_for(stepping, 0.88),
            PerSide { left: vec2(-0.3 * leg, floor - 0.13 * leg), ..kneeling },
            1.0,
        ),
        key(0.63, crouched, lean_for(crouched, 0.92), pushing, 1.0),
        key(0.76, vec2(-0.14 * leg, floor - 0.64 * leg), 48.0, pushing, 0.0),
        key(0.87, vec2(-0.02 * leg, floor - 0.86 * leg), 24.0, stepping_up, 0.0),
        key(1.0, standing.hip, 0.0, stance, 0.0),
    ]
}

/// Up on the hands, drawing the feet in, rocking forward over them, and up.
fn from_back(figure: &Figure, standing: &Pose) -> Vec<KeyPose> {
    let leg = figure.leg();
    let floor = -figure.line_width / 2.0;
    let stance = standing.ankles(figure);
    let seat = vec2(-SEAT_BEHIND * leg, floor);
    let hands_x = seat.x - 0.42 * figure.torso;
    let out = PerSide { left: vec2(0.45 * leg, floor), right: vec2(0.3 * leg, floor) };
    let tucked = PerSide { right: vec2(-0.04 * leg, floor), ..stance };
    let key = |time, hip, lean, ankles, planted| KeyPose { time, hip, lean, ankles, hands_x, planted };
    vec![
        key(FIRST_POSE_AT, seat, -52.0, out, 1.0),
        key(0.44, seat, 8.0, tucked, 1.0),
        key(0.55, seat + vec2(0.03, -0.02) * leg, 44.0, tucked, 0.7),
        key(0.7, vec2(-0.22 * leg, floor - 0.34 * leg), 54.0, tucked, 0.0),
        key(0.86, vec2(-0.13 * leg, floor - 0.76 * leg), 28.0, tucked, 0.0),
        key(1.0, standing.hip, 0.0, stance, 0.0),
    ]
}

impl Lying {
    /// The pose at a time from [`FIRST_POSE_AT`] to 1. `ground` gives the ground's Y at an X.
    pub fn pose(self, time: f64, figure: &Figure, ground: impl Fn(f64) -> f64) -> Pose {
        let standing = Pose::standing(figure, Facing::Right);
        let keys = match self {
            Self::OnFront => from_front(figure, &standing),
            Self::OnBack => from_back(figure, &standing),
        };
        // A curve depends on two keys to each side, and each key costs a look at the ground.
        let next = keys.partition_point(|key| key.time <= time).clamp(1, keys.len() - 1);
        let near = &keys[next.saturating_sub(2)..keys.len().min(next + 2)];
        let number = |of: &dyn Fn(&KeyPose) -> f64| {
            curve(&Vec::from_iter(near.iter().map(|key| (key.time, of(key)))), time)
        };
        let place = |of: &dyn Fn(&KeyPose) -> Vec2| {
            let x = number(&|key| of(key).x);
            // The ground is looked at only where a key puts something, so that an edge between two is no jolt.
            vec2(x, number(&|key| of(key).y + ground(of(key).x)))
        };
        let mut pose = Pose { hip: place(&|key| key.hip), ..standing };
        let lean = number(&|key| key.lean);
        pose.set_lean(Facing::Right, lean, 0.6);
        let ankles = PerSide::from_fn(|side| place(&|key| key.ankles[side]));
        pose.place_feet(figure, ankles, Facing::Right);
        // A knee that would be under the ground bears the hip up.
        for _ in 0..4 {
            let knees = [Left, Right].map(|side| pose.end(figure, Bone::Thigh(side)));
            let lowest = ankles.left.y.max(ankles.right.y);
            pose.hip.y -= (knees[0].y.max(knees[1].y) - lowest).max(0.0);
            pose.place_feet(figure, ankles, Facing::Right);
        }
        let planted = number(&|key| key.planted);
        for (side, aside) in [(Left, 0.08), (Right, -0.04)] {
            let x = keys[0].hands_x + aside * figure.arm();
            let down = vec2(x, ground(x) - figure.hand_radius());
            // A free arm swings ahead, for balance.
            let hanging = ArmAngles::unwrapped(&standing, side, Facing::Right);
            let free = ArmAngles { degrees: hanging.degrees.turned(-0.8 * lean.max(0.0)), ..hanging };
            free.write(&mut pose, Facing::Right);
            let mut wrist = pose.wrist(figure, side).lerp(down, planted);
            wrist.y = wrist.y.min(down.y.max(-figure.hand_radius()));
            pose = pose.reaching(figure, side, Facing::Right, wrist);
        }
        pose
    }
}
