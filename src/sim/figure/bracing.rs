//! A figure that begins to fall is not yet limp. Its knees buckle, and its arms reach for the ground. Then its limbs
//! slide out from under it, or it would come to rest on all fours.

use crate::base::geometry::curve;
use crate::model::prop::Hand;
use crate::model::rig::{Bone, Facing, PerSide};
use crate::sim::hash::hash_fields;

/// Ticks that its joints pull for: to brace it, and in all.
const BRACING_TICKS: u32 = 42;
pub(in crate::sim) const FALLING_TICKS: u32 = 84;

/// How far a fall has got.
#[derive(Clone, Copy)]
pub(super) struct Fall {
    is_forward: bool,
    pub facing: Facing,
    ticks: u32,
}

hash_fields!(Fall { is_forward, facing, ticks });

impl Fall {
    /// `direction` is positive for a fall to the right.
    pub fn new(direction: f64, facing: Facing) -> Self {
        Self { is_forward: direction * facing.sign() >= 0.0, facing, ticks: 0 }
    }

    /// A tick later. `None` once the figure is limp.
    pub fn advanced(self) -> Option<Self> {
        let ticks = self.ticks + 1;
        (ticks < FALLING_TICKS).then_some(Self { ticks, ..self })
    }

    /// How hard its joints pull, from 0 to 1.
    pub fn tone(self) -> f32 {
        let [braced, limp] = [BRACING_TICKS, FALLING_TICKS].map(f64::from);
        let bracing = [(0.0, 0.0), (12.0, 1.0), (30.0, 1.0), (braced, 0.0)];
        let sprawling = [(braced, 0.0), (braced + 8.0, 1.0), (limp - 8.0, 1.0), (limp, 0.0)];
        curve(if self.ticks < BRACING_TICKS { &bracing } else { &sprawling }, self.ticks.into()) as f32
    }

    /// The degrees that a bone is pulled to, clockwise from its parent.
    pub fn degrees(self, bone: Bone) -> f64 {
        let [bracing, sprawling] = match self.facing {
            Facing::Forward => [&SIDEWAYS, &SPREAD],
            _ if self.is_forward => [&FORWARD, &PRONE],
            _ => [&BACKWARD, &SUPINE],
        };
        let brace = if self.ticks < BRACING_TICKS { bracing } else { sprawling };
        let (side, degrees) = match bone {
            Bone::Torso | Bone::Head => (Hand::Left, brace.head),
            Bone::UpperArm(side) => (side, brace.upper_arms[side]),
            Bone::Forearm(side) => (side, brace.forearms[side]),
            Bone::Thigh(side) => (side, brace.thighs[side]),
            Bone::Shin(side) => (side, brace.shins[side]),
        };
        if self.facing.mirrors(side) { -degrees } else { degrees }
    }
}

/// The degrees that each joint is pulled to, clockwise from its parent bone, for a figure that faces right.
struct Brace {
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

/// Flat on the front, on the back, and on the side.
const PRONE: Brace = Brace {
    head: -15.0,
    upper_arms: sides(18.0, 24.0),
    forearms: sides(-20.0, -10.0),
    thighs: sides(180.0, 186.0),
    shins: sides(4.0, 16.0),
};
const SUPINE: Brace = Brace {
    head: 10.0,
    upper_arms: sides(150.0, 185.0),
    forearms: sides(-25.0, -10.0),
    thighs: sides(165.0, 178.0),
    shins: sides(30.0, 6.0),
};
const SPREAD: Brace = Brace {
    head: 0.0,
    upper_arms: sides(170.0, 170.0),
    forearms: sides(0.0, 0.0),
    thighs: sides(172.0, 178.0),
    shins: sides(12.0, 4.0),
};
