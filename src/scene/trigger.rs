//! Which events a rule or a `wait_for` listens for.

use super::role::ObjectRole;
use crate::document::words::keywords;
use crate::geometry::Vec2;

keywords! {
    pub(crate) enum TriggerKind {
        Arrived = "arrived",
        ActionFinished = "action_finished",
        SpeechFinished = "speech_finished",
        EnteredArea = "entered_area",
        Collided = "collided",
        EmitterHit = "emitter_hit",
        Impact = "impact",
        Equipped = "equipped",
        Released = "released",
        Landed = "landed",
        Blocked = "blocked",
        ActionFailed = "action_failed",
        FellOut = "fell_out",
    }
}

impl TriggerKind {
    /// What may be its source, and its target.
    pub fn roles(self) -> [&'static [ObjectRole]; 2] {
        use ObjectRole::{Area, Prop, Stickman, Terrain};
        match self {
            Self::Arrived
            | Self::ActionFinished
            | Self::SpeechFinished
            | Self::Blocked
            | Self::ActionFailed => [&[Stickman], &[]],
            Self::Equipped | Self::Released => [&[Stickman], &[Prop]],
            Self::Landed => [&[Stickman], &[Prop, Terrain]],
            Self::FellOut => [&[Stickman, Prop], &[]],
            Self::EnteredArea => [&[Stickman, Prop], &[Area]],
            Self::Collided => [&[Stickman, Prop, Terrain]; 2],
            Self::EmitterHit | Self::Impact => [&[Prop, Stickman], &[Stickman, Prop, Terrain]],
        }
    }

    /// The key that narrows it, besides `source_id`.
    pub fn filter_key(self) -> &'static [&'static str] {
        match self {
            Self::Arrived => &["position"],
            Self::ActionFinished | Self::ActionFailed => &["action_type"],
            Self::SpeechFinished | Self::Blocked | Self::FellOut => &[],
            Self::EnteredArea
            | Self::Collided
            | Self::EmitterHit
            | Self::Impact
            | Self::Equipped
            | Self::Released
            | Self::Landed => &["target_id"],
        }
    }
}

/// A filter that is left out matches anything.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trigger {
    pub kind: TriggerKind,
    pub source: Option<usize>,
    pub target: Option<usize>,
    pub position: Option<Vec2>,
    /// The `type` of an action.
    pub action: Option<&'static str>,
}

impl Trigger {
    /// Whether its `position`, if it has one, is within a pixel of a walk's target.
    pub fn covers(&self, waypoint: Vec2) -> bool {
        self.position.is_none_or(|position| position.distance(waypoint) <= 1.0)
    }
}
