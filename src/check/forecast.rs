//! What a run will do from start to rest, gathered while a copy of it is played ahead.

use std::ops::Range;

use crate::base::geometry::Rect;
use crate::model::scene::{EntityId, NamedAction, Reason};
use crate::sim::{Ending, Event, EventKind, Moment, QueueEntryId, Run, Status};

/// A rule that sets itself off would otherwise fill the memory.
const MAX_BARS: usize = 50_000;
/// Scene pixels below the lowest object. A figure that reaches further down is falling out of the scene.
const FALL_MARGIN: f64 = 10.0;

/// One action, from its start to its end.
#[derive(Clone, Debug)]
pub(crate) struct Bar {
    /// The figure's place among the objects.
    pub actor: EntityId,
    /// `None` for an action of a rule.
    pub entry: Option<QueueEntryId>,
    pub action: NamedAction,
    /// At `start`, the action has not yet begun.
    pub ticks: Range<u32>,
    /// Such as `failed: out of reach`.
    pub trouble: Option<String>,
    /// Whether a rule took over before it ended.
    pub is_interrupted: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Forecast {
    /// In order of their starts.
    pub bars: Vec<Bar>,
    /// The places in `bars` of the actions that are running.
    running: Vec<usize>,
    /// Everywhere that a figure is, until it falls out of the scene.
    pub figures: Option<Rect>,
    /// The last tick that was played.
    pub end: u32,
    /// Whether `end` is where the run rests, or the limit.
    pub is_complete: bool,
}

impl Forecast {
    pub fn bar_of(&self, actor: EntityId, entry: QueueEntryId) -> Option<&Bar> {
        self.bars.iter().rfind(|bar| bar.actor == actor && bar.entry == Some(entry))
    }

    /// Whether the action at a place in `bars` had not ended by the last tick.
    pub fn is_running(&self, index: usize) -> bool {
        self.running.contains(&index)
    }

    /// Takes in the next tick. `floor_y` is the bottom of the scene's lowest object.
    pub fn observe(&mut self, Moment { run, events, .. }: &Moment<'_>, floor_y: f64) {
        self.end = run.tick();
        for &index in &self.running {
            self.bars[index].ticks.end = run.tick();
        }
        for event in events {
            self.note(event, run);
        }
        // An edit ends an action without an event.
        self.running.retain(|index| is_running(&self.bars[*index], run));
        let figures = run.actors().iter().map(|actor| actor.body.bounds());
        let on_stage = figures.filter(|bounds| bounds.max.y <= floor_y + FALL_MARGIN);
        self.figures = on_stage.chain(self.figures).reduce(Rect::union);
    }

    fn note(&mut self, event: &Event, run: &Run) {
        let (Some(action), Some(actor)) = (&event.action, run.actor(event.source.object)) else { return };
        let is_about = |bar: &Bar| bar.actor == actor.object() && bar.action.address() == action.address();
        match event.kind {
            EventKind::ActionStarted if self.bars.len() < MAX_BARS => {
                let entry = actor
                    .queue
                    .entries()
                    .iter()
                    .find(|entry| entry.step.action.address() == action.address());
                self.running.push(self.bars.len());
                self.bars.push(Bar {
                    actor: actor.object(),
                    entry: entry.map(|entry| entry.id),
                    action: action.clone(),
                    ticks: event.tick - 1..event.tick,
                    trouble: None,
                    is_interrupted: false,
                });
            }
            EventKind::ActionFinished | EventKind::ActionInterrupted => {
                let ended: Vec<_> =
                    self.running.extract_if(.., |index| is_about(&self.bars[*index])).collect();
                for index in ended {
                    self.bars[index].is_interrupted = event.kind == EventKind::ActionInterrupted;
                }
            }
            EventKind::ActionFailed | EventKind::Blocked => {
                let Some(&index) = self.running.iter().find(|index| is_about(&self.bars[**index])) else {
                    return;
                };
                let bar = &mut self.bars[index];
                // An action of a rule has no queue entry to say how it ended.
                let from_event = match event.kind {
                    EventKind::Blocked => Some(Ending::Blocked(Reason::Obstacle)),
                    _ => event.reason.map(Ending::Failed),
                };
                let entry = bar.entry.and_then(|id| actor.queue.entries().get(actor.queue.place_of(id)?));
                bar.trouble = entry.and_then(|entry| entry.ending).or(from_event).and_then(Ending::trouble);
            }
            _ => {}
        }
    }
}

fn is_running(bar: &Bar, run: &Run) -> bool {
    let Some(actor) = run.actor(bar.actor) else { return false };
    match bar.entry {
        Some(id) => {
            actor.queue.place_of(id).is_some_and(|at| actor.queue.entries()[at].status == Status::Active)
        }
        None => actor.reactive().next().is_some() || actor.speech().is_some(),
    }
}
