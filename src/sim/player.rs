//! Plays a run while making timed edits, as an edit list or a take asks.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Event, Refusal, Run};
use crate::scene::Scene;
use crate::scene::edits::TimedEdit;

#[derive(Clone)]
enum Cue {
    Edit(Arc<TimedEdit>),
    /// The hash that a take was saved with.
    Expect(String),
}

/// Something that the user should hear about.
pub(crate) enum Notice {
    Refused(Arc<TimedEdit>, Refusal),
    Diverged { expected: String, actual: String },
}

#[derive(Clone)]
pub(crate) struct Player {
    pub run: Run,
    /// In order of their ticks. Those of one tick keep the order that they were given in.
    cues: VecDeque<(u32, Cue)>,
}

impl From<Run> for Player {
    fn from(run: Run) -> Self {
        Self { run, cues: VecDeque::new() }
    }
}

impl Player {
    pub fn new(scene: &Scene) -> Self {
        Run::start(scene).into()
    }

    pub fn schedule(&mut self, edits: impl IntoIterator<Item = Arc<TimedEdit>>) {
        self.cues.extend(edits.into_iter().map(|edit| (edit.tick, Cue::Edit(edit))));
        self.cues.make_contiguous().sort_by_key(|(tick, _)| *tick);
    }

    /// Checks the hash at a tick, after the edits that are scheduled so far.
    pub(super) fn expect(&mut self, tick: u32, hash: String) {
        self.cues.insert(self.cues.partition_point(|(at, _)| *at <= tick), (tick, Cue::Expect(hash)));
    }

    /// The edits that are still to come.
    pub fn upcoming(&self) -> impl Iterator<Item = &Arc<TimedEdit>> {
        self.cues.iter().filter_map(|(_, cue)| if let Cue::Edit(edit) = cue { Some(edit) } else { None })
    }

    /// Makes the edits that are due. [`Player::step`] does this itself, so it is only needed at time zero.
    pub fn catch_up(&mut self) -> Vec<Notice> {
        let mut notices = Vec::new();
        while let Some((_, cue)) = self.cues.pop_front_if(|(tick, _)| *tick <= self.run.tick()) {
            notices.extend(match cue {
                Cue::Edit(edit) => self.run.apply(&edit).err().map(|refusal| Notice::Refused(edit, refusal)),
                Cue::Expect(expected) => Some(self.run.state_hash())
                    .filter(|actual| *actual != expected)
                    .map(|actual| Notice::Diverged { expected, actual }),
            });
        }
        notices
    }

    pub fn step(&mut self) -> (Vec<Event>, Vec<Notice>) {
        let mut notices = self.catch_up();
        let events = self.run.step();
        notices.extend(self.catch_up());
        (events, notices)
    }

    pub fn is_finished(&self) -> bool {
        self.cues.is_empty() && self.run.is_idle()
    }
}
