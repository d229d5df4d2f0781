//! The prompt book of a staged skit: when each beat plays, and what each of the scene's expectations is there for.

use std::ops::Range;

use super::script::{Claim, Who};
use crate::json::Span;
use crate::model::scene::Reason;

#[derive(Clone, Debug)]
pub(crate) struct Timing {
    pub span: Span,
    pub line: usize,
    pub ticks: Range<u32>,
    /// The ID of the action that it ends with. There is none before anybody has acted.
    pub last_action: Option<String>,
}

/// Why a scene has an expectation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// The action with this ID is what a beat tells a figure to do.
    Succeeds { figure: Who, action: String },
    /// What is thrown or shot gets there.
    Hits { target: Who },
    /// The script has `expect`, after the action with this ID.
    Holds(Claim, Option<String>),
    /// The script is played to its end.
    Ends,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PromptBook {
    /// One for each beat.
    pub timings: Vec<Timing>,
    /// One for each expectation, with the part of the script that it is for.
    pub purposes: Vec<(Span, Purpose)>,
}

impl PromptBook {
    /// The beat that plays in a tick, or else the last.
    pub fn beat_at(&self, tick: u32) -> Option<usize> {
        let last = self.timings.len().checked_sub(1)?;
        Some(self.timings.partition_point(|timing| timing.ticks.end <= tick).min(last))
    }
}

/// Why a figure's action went wrong, in a script's words. An action that is blocked has no reason.
pub(crate) fn cause(name: &str, reason: Option<Reason>) -> String {
    match reason {
        None | Some(Reason::Obstacle | Reason::NoRoute) => format!("{name} finds no way to get there"),
        Some(Reason::OutOfReach) => format!("{name} can't reach it"),
        Some(Reason::NoRoom) => "there is no room".into(),
        Some(Reason::NothingHeld) => format!("{name} is holding nothing by then"),
        Some(Reason::AlreadyHeld) => "somebody has it in hand".into(),
        Some(Reason::HandsFull) => "the other has no hand free".into(),
        Some(Reason::NotStanding) => "the other is down".into(),
        Some(Reason::Missed) => format!("{name} misses"),
        Some(Reason::Parried) => "the blow is stopped by what the other holds".into(),
        Some(Reason::Hit) => format!("{name} is hit all the same"),
        Some(Reason::Timeout) => format!("{name} waits for it in vain"),
        Some(Reason::FellOut) => format!("{name} has fallen out of the set"),
        Some(Reason::NoGrip | Reason::TooHeavy | Reason::Fixed | Reason::Mounted) => {
            "it can't be picked up".into()
        }
        Some(Reason::NoEmitter | Reason::Empty) => "it has nothing to fire".into(),
        Some(Reason::Missing | Reason::NotUnderstood) => "what it needs is missing".into(),
    }
}
