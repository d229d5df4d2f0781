//! A face as numbers, so that any two can be blended. Lengths are in head radii.

use super::Mood;
use crate::base::geometry::{Vec2, vec2};

/// Declares a struct of numbers, with a constant in which all are zero and a way to blend two.
macro_rules! blendable {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) struct $name { $($(#[$doc])* pub $field: f64,)+ }

        impl $name {
            const ZERO: Self = Self { $($field: 0.0,)+ };

            pub fn blended(&self, other: &Self, share: f64) -> Self {
                Self { $($field: self.$field + (other.$field - self.$field) * share,)+ }
            }
        }
    };
}

blendable! {
    /// A slant is how far the end by the nose is below the middle. What has no unit goes from 0 to 1.
    struct Face {
        brow_raise,
        brow_slant,
        brow_arch,
        /// How much higher one brow is than the other.
        brow_cock,
        eye_width,
        eye_height,
        /// How much of the top of each eye its lid covers.
        lid,
        eye_slant,
        /// How far the middle of an eye is above its corners, which shows most when it is shut.
        eye_arch,
        /// How much white shows round the pupils.
        whites,
        mouth_width,
        /// How far the corners of the mouth are above its middle.
        smile,
        mouth_open,
        /// How much higher one corner is than the other.
        smirk,
        quiver,
        teeth,
        blush,
        tear,
        vein,
        sweat,
        rays,
        query,
        /// How far the eyes have moved in the head: to the right and down, from -1 to 1.
        gaze_x,
        gaze_y,
        /// Added to [`Bearing::head_turn`](super::Bearing::head_turn).
        turn,
        /// How far the whole face has tipped down, from -1 to 1.
        pitch,
    }
}

impl Face {
    pub const NEUTRAL: Self = Self {
        brow_arch: 0.025,
        eye_width: 0.19,
        eye_height: 0.3,
        mouth_width: 0.42,
        smile: 0.03,
        ..Self::ZERO
    };

    /// When it has just been hit.
    pub const WINCING: Self = Self {
        brow_raise: -0.04,
        brow_slant: -0.07,
        eye_width: 0.36,
        eye_slant: 0.09,
        mouth_width: 0.8,
        smile: -0.1,
        mouth_open: 0.26,
        smirk: 0.1,
        teeth: 1.0,
        ..Self::ZERO
    };

    /// When it lies limp.
    pub const OUT_COLD: Self = Self {
        brow_slant: -0.04,
        eye_width: 0.36,
        eye_arch: -0.09,
        mouth_width: 0.36,
        smile: -0.03,
        mouth_open: 0.1,
        smirk: 0.08,
        ..Self::ZERO
    };

    pub fn of(mood: Mood) -> Self {
        match mood {
            Mood::Neutral => Self::NEUTRAL,
            Mood::Happy => Self {
                brow_raise: 0.07,
                brow_arch: 0.06,
                eye_width: 0.34,
                eye_height: 0.07,
                eye_arch: 0.14,
                mouth_width: 0.98,
                smile: 0.22,
                mouth_open: 0.3,
                blush: 1.0,
                pitch: -0.15,
                ..Self::ZERO
            },
            Mood::Sad => Self {
                brow_slant: -0.11,
                brow_arch: -0.02,
                eye_width: 0.22,
                eye_height: 0.28,
                lid: 0.25,
                eye_slant: -0.04,
                mouth_width: 0.6,
                smile: -0.2,
                tear: 1.0,
                pitch: 0.25,
                ..Self::ZERO
            },
            Mood::Angry => Self {
                brow_raise: -0.13,
                brow_slant: 0.14,
                eye_width: 0.24,
                eye_height: 0.28,
                lid: 0.3,
                eye_slant: 0.05,
                mouth_width: 0.76,
                smile: -0.12,
                mouth_open: 0.22,
                teeth: 1.0,
                vein: 1.0,
                ..Self::ZERO
            },
            Mood::Scared => Self {
                brow_raise: 0.08,
                brow_slant: -0.1,
                eye_width: 0.08,
                eye_height: 0.08,
                whites: 1.0,
                mouth_width: 0.84,
                smile: -0.07,
                mouth_open: 0.08,
                quiver: 0.06,
                sweat: 1.0,
                ..Self::ZERO
            },
            Mood::Surprised => Self {
                brow_raise: 0.12,
                brow_arch: 0.09,
                eye_width: 0.14,
                eye_height: 0.16,
                whites: 1.0,
                mouth_width: 0.34,
                mouth_open: 0.42,
                rays: 1.0,
                ..Self::ZERO
            },
            Mood::Suspicious => Self {
                brow_raise: -0.08,
                brow_cock: 0.22,
                eye_width: 0.4,
                eye_height: 0.2,
                lid: 0.55,
                mouth_width: 0.42,
                smile: -0.03,
                smirk: 0.16,
                query: 1.0,
                ..Self::ZERO
            },
        }
    }

    /// With its eyes shut, by a share from 0 to 1.
    pub fn blinking(self, share: f64) -> Self {
        let shut = Self { eye_width: self.eye_width.max(0.28), eye_height: 0.0, whites: 0.0, ..self };
        self.blended(&shut, share)
    }

    /// With its lips shaped for a sound. `lips` is how much wider they are, as a share, and how much more open.
    pub fn saying(self, lips: Vec2) -> Self {
        // A mouth that is open already moves less, so that it stays on the face and keeps its mood.
        let room = 1.0 - (self.mouth_open / 0.55).min(1.0);
        Self {
            mouth_width: self.mouth_width * (1.0 + lips.x * room),
            mouth_open: self.mouth_open + lips.y * room,
            ..self
        }
    }

    pub fn gaze(&self) -> Vec2 {
        vec2(self.gaze_x, self.gaze_y)
    }
}
