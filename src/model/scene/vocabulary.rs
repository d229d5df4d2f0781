//! The words for what happens in a run, which rules and expectations use too.

use super::role::ObjectRole::{self, Area, Prop, Stickman, Terrain};
use crate::base::words::keywords;

keywords! {
    pub(crate) enum EventKind {
        ActionStarted = "action_started",
        ActionFinished = "action_finished",
        ActionInterrupted = "action_interrupted",
        Arrived = "arrived",
        Blocked = "blocked",
        SpeechFinished = "speech_finished",
        EnteredArea = "entered_area",
        Collided = "collided",
        Landed = "landed",
        FellOut = "fell_out",
        RuleFired = "rule_fired",
        ActionFailed = "action_failed",
        Equipped = "equipped",
        Released = "released",
        EmitterHit = "emitter_hit",
        Impact = "impact",
        Parried = "parried",
        JointBroken = "joint_broken",
        Fired = "fired",
    }
}

/// The types of object that an event can be about.
#[derive(Default)]
pub(crate) struct EventRoles {
    /// Empty for an event whose source is a joint.
    pub sources: &'static [ObjectRole],
    /// Empty for an event that has no target.
    pub targets: &'static [ObjectRole],
}

impl EventKind {
    pub(crate) fn roles(self) -> EventRoles {
        const SOLIDS: &[ObjectRole] = &[Stickman, Prop, Terrain];
        let (sources, targets): (&[_], &[_]) = match self {
            Self::EnteredArea => (&[Stickman, Prop], &[Area]),
            Self::Collided => (SOLIDS, SOLIDS),
            Self::EmitterHit | Self::Impact => (&[Prop, Stickman], SOLIDS),
            Self::Parried => (&[Stickman], &[Stickman]),
            Self::Fired => (&[Prop, Stickman], &[]),
            Self::JointBroken => (&[], &[]),
            Self::Landed => (&[Stickman], &[Prop, Terrain]),
            Self::Equipped | Self::Released => (&[Stickman], &[Prop]),
            Self::FellOut | Self::RuleFired => (&[Stickman, Prop], &[]),
            _ => (&[Stickman], &[]),
        };
        EventRoles { sources, targets }
    }
}

keywords! {
    /// Why an action could not be done.
    pub(crate) enum Reason {
        NoGrip = "no_grip",
        AlreadyHeld = "already_held",
        Mounted = "mounted",
        Fixed = "fixed",
        Missing = "missing",
        OutOfReach = "out_of_reach",
        NothingHeld = "nothing_held",
        NoEmitter = "no_emitter",
        Empty = "empty",
        NoRoom = "no_room",
        NotUnderstood = "not_understood",
        Obstacle = "obstacle",
        NoRoute = "no_route",
        HandsFull = "hands_full",
        NotStanding = "not_standing",
        Missed = "missed",
        Parried = "parried",
        Hit = "hit",
        TooHeavy = "too_heavy",
        Timeout = "timeout",
        FellOut = "fell_out",
    }
}

keywords! {
    /// What moves a stickman's body.
    #[non_exhaustive]
    pub enum Posture {
        /// It is on its feet, and follows its actions.
        Animated = "animated",
        /// It is limp, and follows physics.
        Ragdoll = "ragdoll",
        /// It is getting up.
        Recovering = "recovering",
    }
}

keywords! {
    /// How a stickman holds itself. It lasts until an action changes it.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Stance {
        /// On its feet. A stickman that has gone limp has this too, since it gets up to stand.
        #[default]
        Standing = "standing",
        /// On a seat or on the ground.
        Sitting = "sitting",
        /// Down on its heels.
        Crouching = "crouching",
        /// On its back.
        Lying = "lying",
    }
}
