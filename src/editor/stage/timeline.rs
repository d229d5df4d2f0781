//! A run that can be rewound: what has been played, and checkpoints to replay it from.

use std::sync::Arc;

use crate::document::Document;
use crate::editor::file::fresh_revision;
use crate::scene::Scene;
use crate::scene::edits::TimedEdit;
use crate::sim::{Event, EventKind, Player, Refusal, Run};

/// Bytes that checkpoints may take. When they would take more, every other one is dropped.
const CHECKPOINT_BUDGET: usize = 96 << 20;
/// Ticks between checkpoints, until the budget spreads them out.
const CHECKPOINT_SPACING: u32 = 30;
/// Events that are kept for marks. A rule that sets itself off would otherwise fill the memory.
const MAX_MARKS: usize = 50_000;

/// All that decides a run.
#[derive(Clone)]
pub(super) struct Script {
    pub scene: Scene,
    pub edits: Vec<Arc<TimedEdit>>,
}

impl Script {
    /// The same edits, for another reading of the scene. `None` if one of them doesn't fit it.
    pub fn moved_to(self, scene: Scene) -> Option<Self> {
        let reread = |edit: &Arc<TimedEdit>| {
            let text = Document::new(edit.json.to_string());
            text.read(|root, findings| scene.read_edit(root, edit.tick, findings)).value?.map(Arc::new)
        };
        let edits = self.edits.iter().map(reread).collect::<Option<_>>()?;
        Some(Self { scene, edits })
    }
}

pub(crate) struct Timeline {
    pub player: Player,
    /// Every edit of the run, those after the present tick too.
    script: Vec<Arc<TimedEdit>>,
    /// In order. The first is at time zero, before any edit.
    checkpoints: Vec<Run>,
    spacing: u32,
    /// The latest tick that has been played.
    pub horizon: u32,
    /// The notable events up to the horizon.
    pub marks: Vec<Event>,
    /// Changes whenever what a tick looks like may have.
    pub revision: u64,
}

impl Timeline {
    /// Paused at time zero.
    pub fn new(scene: &Scene) -> Self {
        let mut player = Player::new(scene);
        player.run.pause();
        let checkpoints = vec![player.run.clone()];
        Self {
            player,
            script: Vec::new(),
            checkpoints,
            spacing: CHECKPOINT_SPACING,
            horizon: 0,
            marks: Vec::new(),
            revision: fresh_revision(),
        }
    }

    pub fn run(&self) -> &Run {
        &self.player.run
    }

    pub(super) fn script(&self) -> Script {
        Script { scene: self.run().scene().clone(), edits: self.script.clone() }
    }

    pub fn step(&mut self) {
        let (events, _) = self.player.step();
        let tick = self.run().tick();
        if tick <= self.horizon {
            return;
        }
        self.horizon = tick;
        let notable = events
            .into_iter()
            .filter(|event| !matches!(event.kind, EventKind::ActionStarted | EventKind::ActionFinished));
        self.marks.extend(notable.take(MAX_MARKS - self.marks.len()));
        if tick.is_multiple_of(self.spacing) {
            self.checkpoints.push(self.player.run.clone());
            while self.checkpoint_bytes() > CHECKPOINT_BUDGET && self.checkpoints.len() > 1 {
                self.spacing *= 2;
                self.checkpoints.retain(|checkpoint| checkpoint.tick().is_multiple_of(self.spacing));
            }
        }
    }

    pub(super) fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.iter().map(Run::footprint).sum()
    }

    /// Goes to a tick, playing on if that is past the horizon.
    pub fn seek(&mut self, tick: u32) {
        let nearest = self.checkpoints.partition_point(|checkpoint| checkpoint.tick() <= tick) - 1;
        if !(self.checkpoints[nearest].tick()..=tick).contains(&self.run().tick()) {
            self.restore(nearest);
        }
        (self.run().tick()..tick).for_each(|_| self.step());
    }

    fn restore(&mut self, checkpoint: usize) {
        let mut run = self.checkpoints[checkpoint].clone();
        if self.run().is_paused() {
            run.pause()
        } else {
            run.resume()
        }
        let made = run.edits().len();
        self.player = run.into();
        self.player.schedule(self.script[made..].iter().cloned());
        self.player.catch_up();
    }

    /// Edits the present. What had been played after it is dropped, with its edits.
    pub(super) fn edit(&mut self, edit: &serde_json::Value) -> Result<(), Refusal> {
        let mut run = self.run().clone();
        run.edit(&edit.to_string())?;
        self.script = run.edits().to_vec();
        self.forget_after(run.tick());
        self.player = run.into();
        Ok(())
    }

    /// Replays to the present tick with another script.
    pub(super) fn rewrite(&mut self, script: Script) {
        if self.run().scene().is(&script.scene) {
            return self.rewrite_edits(script.edits);
        }
        let (now, is_paused) = (self.run().tick(), self.run().is_paused());
        *self = Self::new(&script.scene);
        self.rewrite_edits(script.edits);
        self.seek(now);
        if !is_paused {
            self.player.run.resume();
        }
    }

    fn rewrite_edits(&mut self, script: Vec<Arc<TimedEdit>>) {
        let same = self.script.iter().zip(&script).take_while(|(old, new)| Arc::ptr_eq(old, new)).count();
        let Some(first_change) =
            self.script.get(same).into_iter().chain(script.get(same)).map(|edit| edit.tick).min()
        else {
            return;
        };
        let now = self.run().tick();
        self.script = script;
        self.forget_after(first_change.min(self.horizon));
        self.checkpoints.retain(|checkpoint| checkpoint.edits().len() <= same);
        self.restore(self.checkpoints.len() - 1);
        self.seek(now);
    }

    fn forget_after(&mut self, tick: u32) {
        self.checkpoints.retain(|checkpoint| checkpoint.tick() <= tick);
        self.marks.retain(|event| event.tick() <= tick);
        (self.horizon, self.revision) = (tick, fresh_revision());
    }
}
