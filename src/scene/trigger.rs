//! Which events a rule or a `wait_for` listens for.

use super::ids::ObjectIndex;
use super::vocabulary::{EventKind, EventRoles};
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
    /// The kind of event that it listens for.
    pub fn event_kind(self) -> EventKind {
        match self {
            Self::Arrived => EventKind::Arrived,
            Self::ActionFinished => EventKind::ActionFinished,
            Self::SpeechFinished => EventKind::SpeechFinished,
            Self::EnteredArea => EventKind::EnteredArea,
            Self::Collided => EventKind::Collided,
            Self::EmitterHit => EventKind::EmitterHit,
            Self::Impact => EventKind::Impact,
            Self::Equipped => EventKind::Equipped,
            Self::Released => EventKind::Released,
            Self::Landed => EventKind::Landed,
            Self::Blocked => EventKind::Blocked,
            Self::ActionFailed => EventKind::ActionFailed,
            Self::FellOut => EventKind::FellOut,
        }
    }

    pub fn roles(self) -> EventRoles {
        self.event_kind().roles()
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
    pub source: Option<ObjectIndex>,
    pub target: Option<ObjectIndex>,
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
