//! A run that can be rewound: what has been played, and checkpoints to replay it from.

use std::sync::Arc;

use super::forecasting::{Forecasting, STRETCH};
use crate::check::forecast::Forecast;
use crate::editor::file::fresh_revision;
use crate::model::scene::Scene;
use crate::model::scene::edits::TimedEdit;
use crate::sim::{Event, EventKind, Moment, Player, Run, Until};

/// Bytes that checkpoints may take. When they would take more, their spacing is doubled.
const CHECKPOINT_BUDGET: usize = 96 << 20;
/// Ticks between checkpoints, until the budget spreads them out.
const CHECKPOINT_SPACING: u32 = 30;
/// How many times as close they are while the physics is strained, since such ticks are slow to replay.
const STRAINED_DENSITY: u32 = 3;
/// Events that are kept to mark the timeline. A rule that sets itself off would otherwise fill the memory.
const MAX_EVENTS: usize = 50_000;

/// The inputs of a run: its scene and its timed edits.
#[derive(Clone)]
pub(super) struct Script {
    pub scene: Scene,
    pub edits: Vec<Arc<TimedEdit>>,
}

impl Script {
    /// The scene of a run, and the edits that it has made so far.
    pub fn of(run: &Run) -> Self {
        Self { scene: run.scene().clone(), edits: run.edits().to_vec() }
    }

    /// The same edits, for another reading of the scene. `None` if one of them doesn't fit it.
    pub fn moved_to(self, scene: Scene) -> Option<Self> {
        let reread =
            |edit: &Arc<TimedEdit>| scene.read_edit(&edit.json.to_string(), edit.tick).ok().map(Arc::new);
        let edits = self.edits.iter().map(reread).collect::<Option<_>>()?;
        Some(Self { scene, edits })
    }
}

/// What has been played of a run.
pub(crate) struct Played {
    /// The latest tick.
    pub horizon: u32,
    /// The notable events.
    pub events: Vec<Event>,
    /// In order. The first is at time zero, before any edit.
    checkpoints: Vec<Run>,
    spacing: u32,
}

fn is_checkpoint(run: &Run, spacing: u32) -> bool {
    run.tick().is_multiple_of(spacing)
        || (run.tick().is_multiple_of(spacing / STRAINED_DENSITY) && run.is_strained())
}

impl Played {
    fn record(&mut self, Moment { run, events, .. }: Moment<'_>) {
        if run.tick() <= self.horizon {
            return;
        }
        self.horizon = run.tick();
        let is_notable =
            |event: &Event| !matches!(event.kind, EventKind::ActionStarted | EventKind::ActionFinished);
        self.events.extend(events.into_iter().filter(is_notable).take(MAX_EVENTS - self.events.len()));
        if is_checkpoint(run, self.spacing) {
            self.checkpoints.push(run.clone());
            while self.checkpoint_bytes() > CHECKPOINT_BUDGET && self.checkpoints.len() > 1 {
                self.spacing *= 2;
                self.checkpoints.retain(|checkpoint| is_checkpoint(checkpoint, self.spacing));
            }
        }
    }

    #[cfg(test)]
    pub(super) fn checkpoints(&self) -> &[Run] {
        &self.checkpoints
    }

    pub(super) fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.iter().map(Run::footprint).sum()
    }

    fn forget_after(&mut self, tick: u32) {
        self.checkpoints.retain(|checkpoint| checkpoint.tick() <= tick);
        self.events.retain(|event| event.tick() <= tick);
        self.horizon = self.horizon.min(tick);
    }
}

pub(crate) struct Timeline {
    pub player: Player,
    pub played: Played,
    /// Every edit of the run, those after the present tick too.
    script: Vec<Arc<TimedEdit>>,
    /// Changes whenever what a tick looks like may have.
    pub revision: u64,
    /// It may be of an earlier revision, until the one that is being made comes.
    pub forecast: Forecast,
    forecasting: Option<Forecasting>,
    /// The revision and the limit that the last forecast was asked for with.
    forecast_for: Option<(u64, u32)>,
}

impl Timeline {
    /// Paused at time zero.
    pub fn new(scene: &Scene) -> Self {
        let mut player = Player::new(scene);
        player.run.pause();
        let checkpoints = vec![player.run.clone()];
        let played = Played { horizon: 0, events: Vec::new(), checkpoints, spacing: CHECKPOINT_SPACING };
        Self {
            player,
            played,
            script: Vec::new(),
            revision: fresh_revision(),
            forecast: Forecast::default(),
            forecasting: None,
            forecast_for: None,
        }
    }

    pub fn run(&self) -> &Run {
        &self.player.run
    }

    pub(super) fn script(&self) -> Script {
        Script { scene: self.run().scene().clone(), edits: self.script.clone() }
    }

    /// The whole run at time zero, with every edit to come.
    pub fn replay(&self) -> Player {
        let mut player = Player::from(self.played.checkpoints[0].clone());
        player.schedule(self.script.iter().cloned());
        player
    }

    /// Asks for a forecast if the run has changed, and takes in any that has come. Returns whether one did.
    pub fn update_forecast(&mut self, waits: bool) -> bool {
        let limit = (self.played.horizon / STRETCH + 1) * STRETCH;
        if self.forecast_for != Some((self.revision, limit)) {
            self.forecast_for = Some((self.revision, limit));
            self.forecast.is_complete = false;
            self.forecasting = Some(Forecasting::start(self.replay(), limit));
        }
        let Some(forecasting) = &mut self.forecasting else { return false };
        let newest = forecasting.newest(waits);
        if forecasting.is_finished {
            self.forecasting = None;
        }
        let Some(newest) = newest else { return false };
        self.forecast = newest;
        true
    }

    pub fn is_forecasting(&self) -> bool {
        self.forecasting.is_some()
    }

    pub fn step(&mut self) {
        self.play_to(self.run().tick() + 1);
    }

    fn play_to(&mut self, tick: u32) {
        self.player.play(Until::Tick(tick), |moment| self.played.record(moment));
    }

    /// Goes to a tick, playing on if that is past the horizon.
    pub fn seek(&mut self, tick: u32) {
        let checkpoints = &self.played.checkpoints;
        let nearest = checkpoints.partition_point(|checkpoint| checkpoint.tick() <= tick) - 1;
        if !(checkpoints[nearest].tick()..=tick).contains(&self.run().tick()) {
            self.restore(nearest);
        }
        self.play_to(tick);
    }

    /// Goes to a tick, having played at least as far as `horizon`.
    pub(super) fn seek_within(&mut self, tick: u32, horizon: u32) {
        if self.played.horizon < horizon {
            self.seek(horizon);
        }
        self.seek(tick);
    }

    fn restore(&mut self, checkpoint: usize) {
        let mut run = self.played.checkpoints[checkpoint].clone();
        if self.run().is_paused() {
            run.pause()
        } else {
            run.resume()
        }
        let made = run.edits().len();
        self.player = run.into();
        self.player.schedule(self.script[made..].iter().cloned());
    }

    /// Replays with another script, through all of its edits, and goes to a tick.
    pub(super) fn rewrite(&mut self, script: Script, tick: u32) {
        if !self.run().scene().is(&script.scene) {
            let is_paused = self.run().is_paused();
            *self = Self::new(&script.scene);
            if !is_paused {
                self.player.run.resume();
            }
        }
        let edits = script.edits;
        let same = self.script.iter().zip(&edits).take_while(|(old, new)| Arc::ptr_eq(old, new)).count();
        let first_change =
            self.script.get(same).into_iter().chain(edits.get(same)).map(|edit| edit.tick).min();
        if let Some(first_change) = first_change {
            self.script = edits;
            self.revision = fresh_revision();
            self.played.forget_after(first_change);
            self.played.checkpoints.retain(|checkpoint| checkpoint.edits().len() <= same);
            self.restore(self.played.checkpoints.len() - 1);
        }
        self.seek_within(tick, self.script.last().map_or(0, |edit| edit.tick));
    }
}
