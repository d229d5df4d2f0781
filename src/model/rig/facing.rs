//! Which way a figure looks, and what that mirrors.

use crate::base::geometry::Vec2;
use crate::base::words::keywords;
use crate::model::prop::Hand::{self, Left, Right};

keywords! {
    /// Which way a figure looks. Left is the exact mirror of right.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Facing {
        /// Towards the viewer.
        #[default]
        Forward = "forward",
        /// Side-on, towards greater X.
        Right = "right",
        /// Side-on, towards lesser X.
        Left = "left",
    }
}

impl Facing {
    /// The facing that this one is drawn from: right for left, and otherwise itself.
    pub(crate) fn unmirrored(self) -> Self {
        if self == Self::Left { Self::Right } else { self }
    }

    pub(crate) fn mirrored(self) -> Self {
        if self == Self::Right { Self::Left } else { self.unmirrored() }
    }

    /// -1 for left, and otherwise 1: the way ahead along X, and the sense of a forward turn.
    pub(crate) fn sign(self) -> f64 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }

    /// Mirrors a point or direction for a figure that faces left.
    pub(crate) fn flip(self, vector: Vec2) -> Vec2 {
        if self == Self::Left { vector.mirrored() } else { vector }
    }

    /// Whether the limbs on one side bend as the mirror image of a right-facing figure's do.
    pub(crate) fn mirrors(self, side: Hand) -> bool {
        self == Self::Left || (self == Self::Forward && side == Right)
    }

    /// The way that the limbs on one side point. For a figure that faces forward, that is outward.
    pub(crate) fn of_limbs(self, side: Hand) -> Self {
        if self.mirrors(side) { Self::Left } else { Self::Right }
    }

    /// Side-on, the way that a distance along X goes.
    pub(crate) fn along(distance: f64) -> Self {
        if distance < 0.0 { Self::Left } else { Self::Right }
    }
}

/// Which way is away from the body for a figure that faces forward: its left hand is on our right.
pub(crate) fn outward(side: Hand) -> f64 {
    if side == Left { 1.0 } else { -1.0 }
}
