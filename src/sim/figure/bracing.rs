//! A figure that begins to fall is not yet limp. Its knees buckle, and its arms reach for the ground.

use crate::base::geometry::curve;
use crate::model::prop::Hand;
use crate::model::rig::{Bone, Facing, PerSide};

/// Ticks that its joints pull for. By then it is down, or nearly so.
pub(in crate::sim) const BRACING_TICKS: u32 = 42;

/// How hard they pull after some ticks, from 0 to 1.
pub(super) fn tone(ticks: u32) -> f32 {
    curve(&[(0.0, 0.0), (12.0, 1.0), (30.0, 1.0), (BRACING_TICKS.into(), 0.0)], ticks.into()) as f32
}

/// The degrees that each joint is pulled to, clockwise from its parent bone, for a figure that faces right.
pub(super) struct Brace {
    head: f64,
    upper_arms: PerSide<f64>,
    forearms: PerSide<f64>,
    thighs: PerSide<f64>,
    shins: PerSide<f64>,
}

const fn sides(left: f64, right: f64) -> PerSide<f64> {
    PerSide { left, right }
}

/// Onto the knees, with the hands out and the face held up.
const FORWARD: Brace = Brace {
    head: -25.0,
    upper_arms: sides(62.0, 84.0),
    forearms: sides(-34.0, -22.0),
    thighs: sides(138.0, 166.0),
    shins: sides(92.0, 66.0),
};
/// Onto the seat, with the chin tucked in. One arm is thrown out, and the other reaches back.
const BACKWARD: Brace = Brace {
    head: 28.0,
    upper_arms: sides(78.0, 235.0),
    forearms: sides(-42.0, -24.0),
    thighs: sides(104.0, 128.0),
    shins: sides(52.0, 88.0),
};
/// Seen from the front. These are for the side that is on our right.
const SIDEWAYS: Brace = Brace {
    head: -20.0,
    upper_arms: sides(95.0, 135.0),
    forearms: sides(-20.0, -50.0),
    thighs: sides(132.0, 165.0),
    shins: sides(96.0, 40.0),
};

impl Brace {
    /// `direction` is positive for a fall to the right.
    pub fn for_fall(direction: f64, facing: Facing) -> &'static Self {
        match facing {
            Facing::Forward => &SIDEWAYS,
            _ if direction * facing.sign() >= 0.0 => &FORWARD,
            _ => &BACKWARD,
        }
    }

    pub fn degrees(&self, bone: Bone, facing: Facing) -> f64 {
        let (side, degrees) = match bone {
            Bone::Torso | Bone::Head => (Hand::Left, self.head),
            Bone::UpperArm(side) => (side, self.upper_arms[side]),
            Bone::Forearm(side) => (side, self.forearms[side]),
            Bone::Thigh(side) => (side, self.thighs[side]),
            Bone::Shin(side) => (side, self.shins[side]),
        };
        if facing.mirrors(side) { -degrees } else { degrees }
    }
}
