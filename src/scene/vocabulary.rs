//! The words for what happens in a run, which rules and expectations use too.

use crate::document::words::keywords;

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
    }
}

keywords! {
    /// Why an action could not be done.
    pub(crate) enum Reason {
        NoGrip = "no_grip",
        AlreadyHeld = "already_held",
        Mounted = "mounted",
        Missing = "missing",
        OutOfReach = "out_of_reach",
        NothingHeld = "nothing_held",
        NoEmitter = "no_emitter",
        NoRoom = "no_room",
        NotUnderstood = "not_understood",
        Obstacle = "obstacle",
        NoRoute = "no_route",
        HandsFull = "hands_full",
        NotStanding = "not_standing",
        Missed = "missed",
        Timeout = "timeout",
        FellOut = "fell_out",
    }
}

keywords! {
    pub(crate) enum Posture {
        Animated = "animated",
        Ragdoll = "ragdoll",
        Recovering = "recovering",
    }
}
