//! Plays a run while making timed edits, as an edit list or a take asks. This is the one play loop.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;

use super::event::Event;
use super::queue::Refusal;
use super::run::Run;
use crate::base::words::grouped;
use crate::json::limits;
use crate::model::scene::Scene;
use crate::model::scene::edits::TimedEdit;

#[derive(Clone)]
enum Cue {
    Edit(Arc<TimedEdit>),
    /// Where a take was saved, with its hash if that can be compared.
    Pause {
        tick: u32,
        hash: Option<String>,
    },
}

impl Cue {
    fn tick(&self) -> u32 {
        match self {
            Self::Edit(edit) => edit.tick,
            Self::Pause { tick, .. } => *tick,
        }
    }
}

/// Something that the user should hear about.
pub(crate) enum Notice {
    Refused(Arc<TimedEdit>, Refusal),
    Diverged {
        expected: String,
        actual: String,
    },
    /// From this tick on.
    Overcrowded,
}

/// What users are told of a run that is overcrowded.
pub(crate) fn overcrowding() -> String {
    let limit = grouped(limits::OVERLAPS_IN_A_RUN);
    format!(
        "more than the limit of {limit} pairs of objects overlap, so the run stops there; spread them out"
    )
}

#[derive(Clone, Copy)]
pub(crate) enum Until {
    Tick(u32),
    /// Every edit is made and the run is idle, or else this tick.
    Rest {
        limit: u32,
    },
}

/// A tick that has been played, after its edits.
pub(crate) struct Moment<'a> {
    pub run: &'a Run,
    pub events: Vec<Event>,
    pub notices: Vec<Notice>,
}

#[derive(Clone)]
pub(crate) struct Player {
    pub run: Run,
    /// In order of their ticks. Those of one tick keep the order that they were given in.
    cues: VecDeque<Cue>,
    /// Whether the tick that it starts from has been shown to an observer.
    has_begun: bool,
}

impl From<Run> for Player {
    fn from(run: Run) -> Self {
        Self { run, cues: VecDeque::new(), has_begun: false }
    }
}

impl Player {
    pub fn new(scene: &Scene) -> Self {
        Run::start(scene).into()
    }

    pub fn schedule(&mut self, edits: impl IntoIterator<Item = Arc<TimedEdit>>) {
        self.cues.extend(edits.into_iter().map(Cue::Edit));
        self.cues.make_contiguous().sort_by_key(Cue::tick);
    }

    /// Plays at least to a tick, and checks the hash there, after the edits that are scheduled so far.
    pub(super) fn pause_at(&mut self, tick: u32, hash: Option<String>) {
        self.cues.insert(self.cues.partition_point(|cue| cue.tick() <= tick), Cue::Pause { tick, hash });
    }

    /// The edits that are still to come.
    pub fn upcoming(&self) -> impl Iterator<Item = &Arc<TimedEdit>> {
        self.cues.iter().filter_map(|cue| if let Cue::Edit(edit) = cue { Some(edit) } else { None })
    }

    /// The tick of the last edit that is still to come, or else the present one.
    pub fn last_edit_tick(&self) -> u32 {
        self.upcoming().last().map_or(self.run.tick(), |edit| edit.tick)
    }

    pub fn is_finished(&self) -> bool {
        self.cues.is_empty() && (self.run.is_idle() || self.run.is_played_out())
    }

    /// Shows `observe` each tick once, beginning with the one that the player was made at.
    pub fn play(&mut self, until: Until, mut observe: impl FnMut(Moment<'_>)) {
        let Ok(()) = self.try_play::<Infallible>(until, |moment| {
            observe(moment);
            Ok(())
        });
    }

    /// Like [`Player::play`], stopping at the observer's first error.
    pub fn try_play<E>(
        &mut self,
        until: Until,
        mut observe: impl FnMut(Moment<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.has_begun {
            self.has_begun = true;
            let notices = self.make_due_edits();
            observe(Moment { run: &self.run, events: Vec::new(), notices })?;
        }
        while !self.has_reached(until) {
            let had_room = !self.run.is_overcrowded();
            let events = self.run.step();
            let mut notices = self.make_due_edits();
            if had_room && self.run.is_overcrowded() {
                notices.push(Notice::Overcrowded);
            }
            observe(Moment { run: &self.run, events, notices })?;
        }
        Ok(())
    }

    fn has_reached(&self, until: Until) -> bool {
        match until {
            _ if self.run.is_out_of_time() => true,
            Until::Tick(tick) => self.run.tick() >= tick,
            Until::Rest { limit } => self.run.tick() >= limit || self.is_finished(),
        }
    }

    fn make_due_edits(&mut self) -> Vec<Notice> {
        let mut notices = Vec::new();
        while let Some(cue) = self.cues.pop_front_if(|cue| cue.tick() <= self.run.tick()) {
            match cue {
                Cue::Edit(edit) => {
                    if let Err(refusal) = self.run.apply(&edit) {
                        notices.push(Notice::Refused(edit, refusal));
                    }
                }
                Cue::Pause { hash: None, .. } => {}
                Cue::Pause { hash: Some(expected), .. } => {
                    let actual = self.run.state_hash();
                    if actual != expected {
                        notices.push(Notice::Diverged { expected, actual });
                    }
                }
            }
        }
        notices
    }
}
