//! The ten bones of a figure.

use crate::prop::Hand::{self, Left, Right};

/// Limbs are told apart by the hand on their side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bone {
    Torso,
    Head,
    UpperArm(Hand),
    Forearm(Hand),
    Thigh(Hand),
    Shin(Hand),
}

impl Bone {
    /// Parents come before their children.
    pub const ALL: [Self; 10] = [
        Self::Torso,
        Self::Head,
        Self::UpperArm(Left),
        Self::UpperArm(Right),
        Self::Forearm(Left),
        Self::Forearm(Right),
        Self::Thigh(Left),
        Self::Thigh(Right),
        Self::Shin(Left),
        Self::Shin(Right),
    ];

    /// Its place in [`Bone::ALL`].
    pub fn index(self) -> usize {
        match self {
            Self::Torso => 0,
            Self::Head => 1,
            Self::UpperArm(side) => 2 + side as usize,
            Self::Forearm(side) => 4 + side as usize,
            Self::Thigh(side) => 6 + side as usize,
            Self::Shin(side) => 8 + side as usize,
        }
    }

    /// The bone at whose end this one starts. The torso and thighs start at the hip.
    pub fn follows(self) -> Option<Self> {
        match self {
            Self::Torso | Self::Thigh(_) => None,
            Self::Head | Self::UpperArm(_) => Some(Self::Torso),
            Self::Forearm(side) => Some(Self::UpperArm(side)),
            Self::Shin(side) => Some(Self::Thigh(side)),
        }
    }

    pub fn is_leg(self) -> bool {
        matches!(self, Self::Thigh(_) | Self::Shin(_))
    }
}
