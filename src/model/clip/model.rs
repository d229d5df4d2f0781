//! What a clip holds. Every value is for a figure that faces right.

use std::fmt::Write;
use std::ops::RangeInclusive;

use crate::base::geometry::{Vec2, smoothstep};
use crate::base::words::{Keyword, keywords};
use crate::model::prop::Hand;
use crate::model::rig::{Bone, Mood, PerSide};

keywords! {
    /// The easing curve of the move to a key.
    #[derive(Default)]
    pub(crate) enum Ease {
        #[default]
        InOut = "in_out",
        In = "in",
        Out = "out",
        Linear = "linear",
    }
}

impl Ease {
    pub(super) fn share(self, time: f64) -> f64 {
        match self {
            Self::InOut => smoothstep(time),
            Self::In => time * time,
            Self::Out => time * (2.0 - time),
            Self::Linear => time,
        }
    }
}

keywords! {
    /// What points or strikes.
    pub(crate) enum Limb {
        LeftHand = "left_hand",
        RightHand = "right_hand",
        LeftFoot = "left_foot",
        RightFoot = "right_foot",
    }
}

impl Limb {
    pub fn side(self) -> Hand {
        if matches!(self, Self::LeftHand | Self::LeftFoot) { Hand::Left } else { Hand::Right }
    }

    pub fn is_hand(self) -> bool {
        matches!(self, Self::LeftHand | Self::RightHand)
    }

    /// The bone that ends in it.
    pub fn bone(self) -> Bone {
        if self.is_hand() { Bone::Forearm(self.side()) } else { Bone::Shin(self.side()) }
    }

    fn with_hands_swapped(self) -> Self {
        match self {
            Self::LeftHand => Self::RightHand,
            Self::RightHand => Self::LeftHand,
            foot => foot,
        }
    }
}

keywords! {
    pub(crate) enum PosePart {
        Torso = "torso",
        Head = "head",
        LeftUpperArm = "left_upper_arm",
        LeftForearm = "left_forearm",
        RightUpperArm = "right_upper_arm",
        RightForearm = "right_forearm",
        Hip = "hip",
        LeftFoot = "left_foot",
        RightFoot = "right_foot",
        Look = "look",
    }
}

/// A part that is left out stays as the figure has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PartialPose {
    /// Degrees of forward lean.
    pub torso: Option<f64>,
    /// Degrees forward from the torso.
    pub head: Option<f64>,
    /// Directions in degrees: 0 is ahead, 90 is down and -90 is up.
    pub upper_arms: PerSide<Option<f64>>,
    pub forearms: PerSide<Option<f64>>,
    /// Leg lengths from where it would be.
    pub hip: Option<Vec2>,
    pub feet: PerSide<Option<Vec2>>,
    /// Where the eyes go, from -1 to 1 on each axis.
    pub look: Option<Vec2>,
}

impl PartialPose {
    pub fn moves_arm(&self, side: Hand) -> bool {
        self.upper_arms[side].or(self.forearms[side]).is_some()
    }

    fn described(&self, part: PosePart) -> Option<String> {
        let angle = |degrees: Option<f64>| Some(format!("{part} {}", degrees?));
        let point = |point: Option<Vec2>| Some(format!("{part} ({}, {})", point?.x, point?.y));
        match part {
            PosePart::Torso => angle(self.torso),
            PosePart::Head => angle(self.head),
            PosePart::LeftUpperArm => angle(self.upper_arms.left),
            PosePart::RightUpperArm => angle(self.upper_arms.right),
            PosePart::LeftForearm => angle(self.forearms.left),
            PosePart::RightForearm => angle(self.forearms.right),
            PosePart::Hip => point(self.hip),
            PosePart::LeftFoot => point(self.feet.left),
            PosePart::RightFoot => point(self.feet.right),
            PosePart::Look => point(self.look),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Key {
    /// Seconds.
    pub time: f64,
    pub ease: Ease,
    pub pose: PartialPose,
    /// It shows from the move to this key, until another key has one or the clip ends.
    pub mood: Option<Mood>,
}

/// Times are in seconds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clip {
    pub name: String,
    /// In order of time. There is at least one.
    pub keys: Vec<Key>,
    /// What a figure that faces forward plays instead, if there are any.
    pub front_keys: Vec<Key>,
    /// Whether a figure that faces forward turns side-on first.
    pub is_side_on: bool,
    /// Whether it moves an arm that holds a prop.
    pub moves_prop: bool,
    /// From the last key until the figure has its own pose back.
    pub release: f64,
    /// How long it plays for unless it is told otherwise.
    pub duration: f64,
    /// The part that is played again to fill a longer time.
    pub repeat: Option<RangeInclusive<f64>>,
    pub limb: Option<Limb>,
    /// When the limb hits what it meets.
    pub strike: Option<RangeInclusive<f64>>,
}

impl Clip {
    pub(super) fn last_time(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.time)
    }

    /// Every value that decides how it plays, as text, with a line for each key.
    pub fn values(&self) -> String {
        let Self {
            name: _,
            keys,
            front_keys,
            is_side_on,
            moves_prop,
            release,
            duration,
            repeat,
            limb,
            strike,
        } = self;
        let mut text = format!(
            "duration {duration}\nrelease {release}\nside_on {is_side_on}\nmoves_prop {moves_prop}\n"
        );
        if let Some(limb) = limb {
            let _ = writeln!(text, "limb {limb}");
        }
        for (name, part) in [("repeat", repeat), ("strike", strike)] {
            if let Some(part) = part {
                let _ = writeln!(text, "{name} {} to {}", part.start(), part.end());
            }
        }
        for (name, keys) in [("key", keys), ("front key", front_keys)] {
            for Key { time, ease, pose, mood } in keys {
                let mut parts: Vec<_> =
                    PosePart::ALL.iter().filter_map(|part| pose.described(*part)).collect();
                parts.extend(mood.map(|mood| format!("mood {mood}")));
                let _ = writeln!(text, "{name} {time} {ease}: {}", parts.join(", "));
            }
        }
        text
    }

    pub fn without_moods(&self) -> Self {
        let mut plain = self.clone();
        for key in plain.keys.iter_mut().chain(&mut plain.front_keys) {
            key.mood = None;
        }
        plain
    }

    /// The same clip for a figure with a prop in one hand. A move of that arm alone is given to the free
    /// arm. The busy arm keeps carrying, unless the clip has `moves_prop`: then a move of one arm goes to that one.
    pub fn with_prop_in(&self, busy: Hand) -> Self {
        let moves = |side| self.keys.iter().any(|key| key.pose.moves_arm(side));
        let swaps = match self.limb {
            Some(limb) => limb.is_hand() && limb.side() == busy,
            None if self.moves_prop => moves(busy.other()) && !moves(busy),
            None => moves(busy) && !moves(busy.other()),
        };
        let mut fitted = self.clone();
        if swaps {
            fitted.limb = self.limb.map(Limb::with_hands_swapped);
        }
        for key in fitted.keys.iter_mut().chain(&mut fitted.front_keys) {
            for angles in [&mut key.pose.upper_arms, &mut key.pose.forearms] {
                if swaps {
                    angles.swap_sides();
                }
                if !self.moves_prop {
                    angles[busy] = None;
                }
            }
        }
        fitted
    }
}
