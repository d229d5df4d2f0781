//! What a run will do from start to rest, found by playing a copy of it ahead.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use crate::base::geometry::Rect;
use crate::film;
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::model::scene::{Action, EntityId, Reason};
use crate::sim::{Ending, Event, EventKind, Moment, Player, QueueEntryId, Run, Status, Until};

/// A run that never rests is played ahead to the next multiple of this many ticks.
pub(super) const STRETCH: u32 = 120 * TICKS_PER_SECOND;
/// A rule that sets itself off would otherwise fill the memory.
const MAX_BARS: usize = 50_000;
/// Ticks between the partial forecasts of a scene that is slow to play.
const REPORT_SPACING: u32 = 20 * TICKS_PER_SECOND;

/// Scene pixels below the lowest object. A figure that reaches further down is falling out of the scene.
const FALL_MARGIN: f64 = 10.0;

/// One action, from its start to its end.
#[derive(Clone, Debug)]
pub(crate) struct Bar {
    /// The figure's place among the objects.
    pub actor: EntityId,
    /// `None` for an action of a rule.
    pub entry: Option<QueueEntryId>,
    pub action: Arc<Action>,
    /// At `start`, the action has not yet begun.
    pub ticks: Range<u32>,
    /// Such as `failed: out of reach`.
    pub trouble: Option<String>,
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

    fn observe(&mut self, Moment { run, events, .. }: Moment<'_>, floor_y: f64) {
        self.end = run.tick();
        for &index in &self.running {
            self.bars[index].ticks.end = run.tick();
        }
        for event in &events {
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
        let is_about = |bar: &Bar| bar.actor == actor.object() && Arc::ptr_eq(&bar.action, action);
        match event.kind {
            EventKind::ActionStarted if self.bars.len() < MAX_BARS => {
                let entry =
                    actor.queue.entries().iter().find(|entry| Arc::ptr_eq(&entry.step.action, action));
                self.running.push(self.bars.len());
                self.bars.push(Bar {
                    actor: actor.object(),
                    entry: entry.map(|entry| entry.id),
                    action: action.clone(),
                    ticks: event.tick - 1..event.tick,
                    trouble: None,
                });
            }
            EventKind::ActionFinished | EventKind::ActionInterrupted => {
                self.running.retain(|index| !is_about(&self.bars[*index]));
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

/// The tick at which the film of a run ends, found by playing a copy of it at once.
pub(crate) fn film_end(player: &Player) -> u32 {
    let mut copy = player.clone();
    copy.play(Until::Rest { limit: STRETCH }, |_| {});
    film::last_tick(copy.run.scene(), copy.run.tick())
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

/// A forecast that is being made. Dropping it stops the work.
pub(crate) struct Forecasting {
    reports: Receiver<Option<Forecast>>,
    /// Whether the last report has been received.
    pub is_finished: bool,
}

impl Forecasting {
    /// `player` is at time zero.
    pub(super) fn start(mut player: Player, limit: u32) -> Self {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut forecast = Forecast::default();
            let floor_y = player.run.scene().lowest_y();
            // A message is sent on every tick, since a failed send is how the thread learns to stop.
            let played = player.try_play(Until::Rest { limit }, |moment| {
                forecast.observe(moment, floor_y);
                let is_due = forecast.end > 0 && forecast.end.is_multiple_of(REPORT_SPACING);
                sender.send(is_due.then(|| forecast.clone())).map_err(drop)
            });
            if played.is_ok() {
                let _ = sender.send(Some(Forecast { is_complete: true, ..forecast }));
            }
        });
        Self { reports: receiver, is_finished: false }
    }

    /// The newest forecast that has come since the last call. With `waits`, that is the complete one.
    pub(super) fn newest(&mut self, waits: bool) -> Option<Forecast> {
        let mut newest = None;
        loop {
            let next =
                if waits { self.reports.recv().map_err(TryRecvError::from) } else { self.reports.try_recv() };
            match next {
                Ok(None) => {}
                Ok(forecast) => newest = forecast,
                Err(error) => {
                    self.is_finished = error == TryRecvError::Disconnected;
                    return newest;
                }
            }
        }
    }
}
