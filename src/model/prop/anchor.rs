//! Anchors: named points with a role and a direction, and the maths of attaching by one.

use std::ops::RangeInclusive;

use crate::base::geometry::{Transform, Vec2, tidy, vec2, wrap_degrees};
use crate::base::words::keywords;

/// The ID of the fixed pivot that every prop has.
pub(crate) const ORIGIN: &str = "origin";
/// The ID of the grip that is preferred to any other, wherever it stands in the file.
pub(crate) const PRIMARY_GRIP: &str = "primary_grip";
pub(crate) const Z_RANGE: RangeInclusive<i8> = -5..=5;
/// The smallest scale of an attached prop, which keeps its transform invertible.
const MIN_SCALE: f64 = 0.0001;

keywords! {
    /// What an anchor is for.
    #[non_exhaustive]
    pub enum Role {
        /// The prop's origin and point of balance. Only `origin` has this role.
        Pivot = "pivot",
        /// Where a hand holds the prop. Its +X runs from the elbow towards the wrist.
        Grip = "grip",
        /// Where a beam, spray or shot leaves, along its +X.
        Emitter = "emitter",
        /// Where the prop strikes.
        Impact = "impact",
        /// Where another prop is fixed.
        Mount = "mount",
        /// Anything else.
        Custom = "custom",
    }
}

keywords! {
    /// One of a figure's own hands, whichever way it faces.
    pub enum Hand {
        /// Its left hand.
        Left = "left",
        /// Its right hand.
        Right = "right",
    }
}

keywords! {
    /// Which hands may use a grip.
    #[non_exhaustive]
    pub enum AllowedHands {
        /// Either hand.
        Both = "both",
        /// Only the left.
        LeftOnly = "left_only",
        /// Only the right.
        RightOnly = "right_only",
    }
}

impl Role {
    /// Whether anything is placed or sent along the +X of such an anchor.
    pub(crate) fn has_direction(self) -> bool {
        matches!(self, Self::Grip | Self::Emitter | Self::Mount)
    }
}

impl Hand {
    pub(crate) fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

impl AllowedHands {
    /// Whether `hand` is one of them.
    pub fn allows(self, hand: Hand) -> bool {
        !matches!((self, hand), (Self::LeftOnly, Hand::Right) | (Self::RightOnly, Hand::Left))
    }
}

/// A named point on a prop.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Anchor {
    /// Lowercase snake case, at most 32 characters, and unique in its prop.
    pub id: String,
    /// What it is for.
    pub role: Role,
    /// In the prop's own pixels.
    pub position: Vec2,
    /// The direction of its +X axis, in [-180, 180).
    pub rotation_deg: f64,
    /// From -5 to 5. A prop held by this anchor is in front of the figure if it is positive.
    pub z_index_offset: i8,
    /// Which hands may use it.
    pub allowed_hands: AllowedHands,
}

impl Anchor {
    pub(crate) fn is_secondary_grip(&self) -> bool {
        self.role == Role::Grip && self.id.starts_with("secondary")
    }

    /// An anchor with the values that a field gets when it is left out.
    pub(crate) fn new(id: &str) -> Self {
        Self {
            id: id.into(),
            role: if id == ORIGIN { Role::Pivot } else { Role::Custom },
            position: Vec2::ZERO,
            rotation_deg: 0.0,
            z_index_offset: 0,
            allowed_hands: AllowedHands::Both,
        }
    }

    /// Whether this is a grip that `hand` may take.
    pub fn is_grip_for(&self, hand: Hand) -> bool {
        self.role == Role::Grip && self.allowed_hands.allows(hand)
    }

    /// The anchor as it lies on art that is mirrored left to right.
    pub fn mirrored(&self) -> Self {
        Self {
            position: self.position.mirrored(),
            rotation_deg: wrapped(180.0 - self.rotation_deg),
            ..self.clone()
        }
    }

    /// The prop transform that puts this anchor on `target`, with its +X at `target_deg`.
    ///
    /// The result never mirrors: the scale's signs are ignored, and for mirrored art you attach by
    /// [`Anchor::mirrored`]. Under a non-uniform scale the position matches but the direction may not.
    ///
    /// ```
    /// use stickstage::{Prop, Vec2};
    ///
    /// let (sword, _) = Prop::load("props/sword.prop")?;
    /// let grip = sword.anchor("primary_grip").unwrap();
    /// let placed = grip.solve(Vec2::new(100.0, 50.0), 30.0, Vec2::new(1.0, 1.0));
    /// assert!((placed.apply(grip.position).x - 100.0).abs() < 1e-9);
    /// # Ok::<(), stickstage::Error>(())
    /// ```
    pub fn solve(&self, target: Vec2, target_deg: f64, scale: Vec2) -> Transform {
        let positive = |scale: f64| if scale.is_finite() { scale.abs().max(MIN_SCALE) } else { 1.0 };
        let scale = vec2(positive(scale.x), positive(scale.y));
        let basis = Transform::new(Vec2::ZERO, target_deg - self.rotation_deg, scale);
        Transform { origin: target - basis.turn(self.position), ..basis }
    }

    /// Where its +X points on a placed prop, scaled as the prop is.
    pub(crate) fn heading(&self, placed: &Transform) -> Vec2 {
        placed.turn(Vec2::from_degrees(self.rotation_deg))
    }

    /// Whether a prop that is held by it is drawn in front of the figure.
    pub(crate) fn is_in_front(&self) -> bool {
        self.z_index_offset > 0
    }
}

/// A computed angle, tidied and in [-180, 180). The second wrap catches rounding up to 180.
pub(super) fn wrapped(degrees: f64) -> f64 {
    wrap_degrees(tidy(wrap_degrees(degrees)))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::base::geometry::tests::godot_cases;

    #[test]
    fn attachment_agrees_with_godot() {
        let number = |value: &Value| value.as_f64().unwrap();
        let pair = |value: &Value| vec2(number(&value[0]), number(&value[1]));
        let pose =
            |value: &Value| (vec2(number(&value["x"]), number(&value["y"])), number(&value["rotation_deg"]));
        for case in godot_cases("attach") {
            let input = &case["input"];
            let expected = &case["expected"];
            let (position, rotation_deg) = pose(&input["anchor"]);
            let anchor = Anchor { position, rotation_deg, ..Anchor::new("grip") };
            let anchor = if input["mirror_x"] == true { anchor.mirrored() } else { anchor };
            let (target, target_deg) = pose(&input["target"]);
            let solved = anchor.solve(target, target_deg, pair(&input["scale"]));
            assert!(solved.origin.distance(pair(&expected["origin"])) < 1e-3, "{case}");
            assert!(solved.x_axis.distance(pair(&expected["x_axis"])) < 3e-5, "{case}");
            assert!(solved.y_axis.distance(pair(&expected["y_axis"])) < 3e-5, "{case}");
        }
    }
}
