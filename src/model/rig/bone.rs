//! The ten bones of a figure.

use crate::model::prop::Hand::{self, Left, Right};

/// A part of a stickman. Limbs are told apart by the hand on their side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bone {
    /// From the hip to the neck.
    Torso,
    /// From the neck to the centre of the head.
    Head,
    /// From the neck to an elbow.
    UpperArm(Hand),
    /// From an elbow to a wrist.
    Forearm(Hand),
    /// From the hip to a knee.
    Thigh(Hand),
    /// From a knee to an ankle.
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
    pub(crate) fn index(self) -> usize {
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
    pub(crate) fn follows(self) -> Option<Self> {
        match self {
            Self::Torso | Self::Thigh(_) => None,
            Self::Head | Self::UpperArm(_) => Some(Self::Torso),
            Self::Forearm(side) => Some(Self::UpperArm(side)),
            Self::Shin(side) => Some(Self::Thigh(side)),
        }
    }

    pub(crate) fn side(self) -> Option<Hand> {
        match self {
            Self::Torso | Self::Head => None,
            Self::UpperArm(side) | Self::Forearm(side) | Self::Thigh(side) | Self::Shin(side) => Some(side),
        }
    }

    pub(crate) fn is_leg(self) -> bool {
        matches!(self, Self::Thigh(_) | Self::Shin(_))
    }
}
