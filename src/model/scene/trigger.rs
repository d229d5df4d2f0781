//! Which events a rule or a `wait_for` listens for.

use std::sync::Arc;

use super::entity::{EntityId, JointId};
use super::vocabulary::{EventKind, EventRoles};
use crate::base::geometry::Vec2;
use crate::base::words::{Keyword, keywords};

keywords! {
    /// The kinds of event that a trigger can listen for.
    #[non_exhaustive]
    pub enum TriggerKind {
        /// A stickman reached the place that it was going to.
        Arrived = "arrived",
        /// An action ended.
        ActionFinished = "action_finished",
        /// A speech bubble ran out.
        SpeechFinished = "speech_finished",
        /// An object entered an area.
        EnteredArea = "entered_area",
        /// Two objects began to touch.
        Collided = "collided",
        /// An emitter's beam, light or spray met an object.
        EmitterHit = "emitter_hit",
        /// A swung or thrown prop, or a blow, struck an object.
        Impact = "impact",
        /// A stickman took a prop in hand.
        Equipped = "equipped",
        /// A stickman let go of a prop.
        Released = "released",
        /// A stickman landed.
        Landed = "landed",
        /// A stickman could not reach the place that it was going to.
        Blocked = "blocked",
        /// An action could not be done.
        ActionFailed = "action_failed",
        /// An object fell out of the world.
        FellOut = "fell_out",
        /// A stickman stopped another's blow or throw.
        Parried = "parried",
        /// An action began.
        ActionStarted = "action_started",
        /// A joint was pulled harder than its `break_force`.
        JointBroken = "joint_broken",
        /// An emitter shot a projectile.
        Fired = "fired",
        /// The scene reached a time.
        Time = "time",
    }
}

impl TriggerKind {
    /// The trigger that listens for a kind of event, if there is one.
    pub(crate) fn of(event: EventKind) -> Option<Self> {
        Self::ALL.iter().copied().find(|trigger| trigger.event_kind() == Some(event))
    }

    /// The kind of event that it listens for. A time is no event.
    pub(crate) fn event_kind(self) -> Option<EventKind> {
        Some(match self {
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
            Self::Parried => EventKind::Parried,
            Self::ActionStarted => EventKind::ActionStarted,
            Self::JointBroken => EventKind::JointBroken,
            Self::Fired => EventKind::Fired,
            Self::Time => return None,
        })
    }

    pub(crate) fn roles(self) -> EventRoles {
        self.event_kind().map(EventKind::roles).unwrap_or_default()
    }

    /// The keys that narrow it, besides `source_id`.
    pub(crate) fn filter_keys(self) -> &'static [&'static str] {
        match self {
            Self::Arrived => &["position", "action_id"],
            Self::ActionStarted | Self::ActionFinished | Self::ActionFailed => &["action_type", "action_id"],
            Self::SpeechFinished | Self::Blocked => &["action_id"],
            Self::FellOut | Self::JointBroken | Self::Fired => &[],
            Self::Time => &["at"],
            Self::EnteredArea
            | Self::Collided
            | Self::EmitterHit
            | Self::Impact
            | Self::Equipped
            | Self::Released
            | Self::Parried
            | Self::Landed => &["target_id"],
        }
    }
}

/// A filter that is left out matches anything.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trigger {
    pub kind: TriggerKind,
    pub source: Option<EntityId>,
    pub target: Option<EntityId>,
    pub position: Option<Vec2>,
    /// The `type` of an action.
    pub action: Option<&'static str>,
    pub action_id: Option<Arc<str>>,
    /// The source of a `joint_broken`.
    pub joint: Option<JointId>,
    /// The tick of a `time`.
    pub at: Option<u32>,
}

impl Trigger {
    /// Whether its `position`, if it has one, is within a pixel of a walk's target.
    pub fn covers(&self, waypoint: Vec2) -> bool {
        self.position.is_none_or(|position| position.distance(waypoint) <= 1.0)
    }
}
