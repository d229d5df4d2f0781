//! Editing and directing one scene.
//!
//! The text holds what is authored. While a run is live, queue and rule edits go to the run first,
//! under its policy, and the text follows what the run then says is authored.

mod character;
mod checking;
mod dressing;
mod forecasting;
mod inspector;
mod joints;
mod objects;
pub(crate) mod placement;
mod rebase;
mod resting;
mod timeline;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::json;

pub(crate) use crate::check::forecast::Bar;
use checking::FullCheck;
pub(crate) use dressing::KeyChange;
pub(crate) use forecasting::film_end;
pub(crate) use inspector::SCALE_STEP;
use rebase::Conflict;
use timeline::Script;
pub(crate) use timeline::Timeline;

use super::file::{StepId, fresh_revision};
use super::{Editor, OpenFile, Outcome, Workspace, refuse};
use crate::base::words::keywords;
use crate::json::{Diagnostic, Document, Error, Patch};
use crate::model::scene::edits::Op;
use crate::model::scene::{Assets, EntityId, Object, Scene};
use crate::review::changes::{self, Change};
use crate::sim::{Actor, Notice, Player, QueueEntryId, Run, Timing, Until, take};
use crate::sources::Locator;

keywords! {
    pub(crate) enum Mode {
        Edit = "Edit",
        Direct = "Direct",
        Play = "Play",
    }
}

/// Where the run stood when a step of history was made.
#[derive(Clone, Copy)]
struct StepOrigin {
    step_before: StepId,
    tick: u32,
    horizon: u32,
}

/// An edit that the run allows, worked out but not yet made.
pub(crate) struct Plan {
    text: Document,
    script: Script,
    /// The later edits that would be dropped.
    pub conflicts: Vec<Conflict>,
}

pub(crate) struct OpenedTake {
    pub editor: StageEditor,
    /// What to tell the user about its replay.
    pub message: Option<Outcome<String>>,
}

pub(crate) struct StageEditor {
    file: OpenFile,
    /// The text as it stands. A live run's own scene is the one from before its edits.
    scene: Scene,
    pub findings: Vec<Diagnostic>,
    full_check: FullCheck,
    pub timeline: Timeline,
    /// The run that gave the text at each step of the history, so that undo brings that run back.
    scripts: HashMap<StepId, Script>,
    origins: HashMap<StepId, StepOrigin>,
    /// The step of the history whose script the timeline plays.
    timeline_step: StepId,
    mode: Mode,
    /// The indexes of the objects that start inside terrain, sorted.
    buried: Vec<EntityId>,
    /// A place among the scene's objects.
    pub selected: Option<EntityId>,
}

impl Editor for StageEditor {
    fn file(&self) -> &OpenFile {
        &self.file
    }

    fn file_mut(&mut self) -> &mut OpenFile {
        &mut self.file
    }

    fn changes(&self, old: &Document, new: &Document) -> Vec<Change> {
        changes::in_scene(old, new)
    }

    fn reread(&mut self) -> Outcome {
        self.read_with(self.scene.contents().assets.clone())?;
        if self.mode == Mode::Edit {
            self.reset();
        } else {
            self.replay_present_step();
        }
        Ok(())
    }

    fn live_run(&self) -> Option<Document> {
        (self.mode != Mode::Edit).then(|| take::of(&self.timeline.player))
    }

    fn paused_at(&self) -> Option<u32> {
        (self.mode == Mode::Direct).then(|| self.run().tick())
    }

    fn resume_run(&mut self, take: &Document) {
        let Some(mut take) = take.read(take::read).value else { return };
        play_all_edits(&mut take.player, 0);
        let run = &take.player.run;
        let leads_to_text = |timing| run.authored(timing).text() == self.file.document().text();
        if !leads_to_text(Timing::Kept) && !leads_to_text(Timing::Dropped) {
            return;
        }
        let assets = run.scene().contents().assets.moved(self.locator()).refreshed();
        let scene = Scene::read(&run.scene().contents().document, assets).value;
        if let Some(script) = scene.and_then(|scene| Script::of(run).moved_to(scene)) {
            self.adopt_run(script, take.tick);
        }
    }

    fn save_as(&mut self, path: &Path) -> Outcome {
        let there = self.file.workspace.roots.locator(path);
        let text = self.scene.relocated(self.file.document(), &there);
        self.file.save_text_as(path, &text)?;

        // The run goes on, with its own scene's references mended in the same way.
        let script = self.timeline.script();
        let assets = self.scene.contents().assets.moved(there.clone());
        let start = self.scene.relocated(&script.scene.contents().document, &there);
        let moved = Scene::read(&start, assets.clone()).value.and_then(|scene| script.moved_to(scene));
        self.read_with(assets)?;
        match moved {
            Some(script) => self.commit(&text, script),
            None => self.replace_text(&text),
        }
    }
}

/// Plays to a tick, and on until every edit has been made.
fn play_all_edits(player: &mut Player, tick: u32) -> Vec<Notice> {
    let mut notices = Vec::new();
    player.play(Until::Tick(tick.max(player.last_edit_tick())), |moment| notices.extend(moment.notices));
    notices
}

impl StageEditor {
    /// A file that doesn't exist yet, or is empty, starts as an empty scene.
    pub fn open(path: &Path, workspace: &Workspace) -> Result<Self, Error> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let blank = || {
            Document::new(format!(
                "{:#}\n",
                json!({"version": "1.0", "scene_name": name, "objects": [], "rules": []})
            ))
        };
        Self::new(OpenFile::open(path, blank, workspace)?, Assets::beside(workspace.roots.locator(path)))
    }

    /// Opens a take where it was paused. Its scene is saved beside it, under a name of its own.
    pub fn open_take(path: &Path, workspace: &Workspace) -> Result<OpenedTake, Error> {
        let (mut take, _) = Document::open(path)?.read(take::read).usable(path)?;
        let notices = play_all_edits(&mut take.player, take.tick);
        let run = &take.player.run;
        let scene_path = path.with_added_extension("scene");
        let assets = run.scene().contents().assets.moved(workspace.roots.locator(path));
        let mut editor =
            Self::new(OpenFile::unsaved(&scene_path, run.authored(Timing::Kept), workspace), assets)?;
        editor.adopt_run(Script::of(run), take.tick);
        if notices.iter().any(|notice| matches!(notice, Notice::Diverged { .. })) {
            let warning =
                "Replaying this take doesn't give the hash that it was saved with, so the run may differ.";
            return Ok(OpenedTake { editor, message: Some(refuse(warning)) });
        }
        Ok(OpenedTake { editor, message: take.revision_note().map(|note| Ok(format!("Note: {note}"))) })
    }

    fn new(file: OpenFile, assets: Assets) -> Result<Self, Error> {
        let (scene, findings) = checking::quickly(&file, assets)?;
        let timeline = Timeline::new(&scene);
        Ok(Self {
            findings,
            full_check: FullCheck::default(),
            scripts: HashMap::from([(file.step, timeline.script())]),
            origins: HashMap::new(),
            timeline_step: file.step,
            buried: resting::buried(timeline.run()),
            file,
            scene,
            timeline,
            mode: Mode::Edit,
            selected: None,
        })
    }

    /// Gives the timeline the script of the present step of history. After an undo or a redo, it goes to
    /// the tick at which that edit was made.
    fn replay_present_step(&mut self) {
        let previous = self.timeline_step;
        let step = self.file.step;
        // A step from before this run has no edits of its own, and is played to the same time.
        let unedited = || Script { scene: self.scene.clone(), edits: Vec::new() };
        let script = self.scripts.entry(step).or_insert_with(unedited).clone();
        let undone = self.origins.get(&previous).filter(|origin| origin.step_before == step).copied();
        let made = self.origins.get(&step).filter(|origin| origin.step_before == previous).copied();
        let tick = undone.or(made).map_or(self.run().tick(), |origin| origin.tick);
        self.timeline.rewrite(script, tick);
        if let Some(origin) = undone {
            self.timeline.seek_within(origin.tick, origin.horizon);
        }
        self.timeline_step = step;
    }

    /// Makes a run that leads to the present text the live one, paused at a tick.
    fn adopt_run(&mut self, script: Script, tick: u32) {
        self.scripts.insert(self.file.step, script.clone());
        self.timeline.rewrite(script, tick);
        self.seek(tick);
    }

    /// Makes one step of history out of a text and the run that leads to it.
    fn commit(&mut self, text: &Document, script: Script) -> Outcome {
        let patch = Patch::between(self.file.document().text(), text.text());
        if patch.is_empty() {
            self.scripts.insert(self.file.step, script);
            return self.reread();
        }
        let step = StepId(fresh_revision());
        let tick = self.run().tick();
        let horizon = self.timeline.played.horizon;
        self.scripts.insert(step, script);
        self.origins.insert(step, StepOrigin { step_before: self.file.step, tick, horizon });
        self.apply_as(&patch, step)
    }

    fn read_with(&mut self, assets: Assets) -> Outcome {
        let id = self.selected_object().map(|object| object.id.clone());
        let (scene, findings) = checking::quickly(&self.file, assets)?;
        self.scene = scene;
        self.findings = findings;
        self.selected = id.and_then(|id| self.scene.find(&id));
        Ok(())
    }

    /// Loads the props and figures from disk again, which starts the run over.
    pub fn refresh_assets(&mut self) -> Outcome {
        self.file.renew_checker();
        self.read_with(self.scene.contents().assets.refreshed())?;
        self.reset();
        Ok(())
    }

    /// Takes in the findings of the checks that play the scene. Says whether they are still to come.
    pub fn complete_findings(&mut self, waits: bool) -> bool {
        if let Some(findings) = self.full_check.poll(&self.file, &self.scene, waits) {
            self.findings = findings;
        }
        !self.full_check.is_done_with(&self.scene)
    }

    pub fn locator(&self) -> Locator {
        self.file.workspace.roots.locator(self.file.path())
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn run(&self) -> &Run {
        self.timeline.run()
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Edit goes back to time zero. Direct freezes a run, and Play lets it go on.
    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        match mode {
            Mode::Edit => self.reset(),
            Mode::Direct => self.timeline.player.run.pause(),
            Mode::Play => self.timeline.player.run.resume(),
        }
        if mode != Mode::Edit && self.selected_actor().is_none() {
            self.selected = self.run().actors().first().map(|actor| actor.object());
        }
    }

    /// Starts over from the text, which has every edit that was made.
    fn reset(&mut self) {
        self.timeline = Timeline::new(&self.scene);
        self.buried = resting::buried(self.run());
        self.scripts = HashMap::from([(self.file.step, self.timeline.script())]);
        self.origins.clear();
        self.timeline_step = self.file.step;
        if self.mode == Mode::Play {
            self.mode = Mode::Direct;
        }
    }

    /// Pauses at a tick.
    pub fn seek(&mut self, tick: u32) {
        self.set_mode(Mode::Direct);
        self.timeline.seek(tick);
    }

    pub fn selected_object(&self) -> Option<&Object> {
        self.scene.objects().get(self.selected?)
    }

    pub fn selected_actor(&self) -> Option<&Actor> {
        self.run().actor(self.selected?)
    }

    /// Whether an object is a figure or a prop that starts inside terrain.
    pub fn is_buried(&self, object: EntityId) -> bool {
        self.buried.binary_search(&object).is_ok()
    }

    /// Works out an edit of a queue or a rule at the present tick. Later edits are kept where they can be.
    pub fn plan(&self, op: Op) -> Outcome<Plan> {
        let rebase::Rebased { run, conflicts } = rebase::rebase(&self.timeline.player, op)?;
        Ok(Plan { text: run.authored(Timing::Kept), script: Script::of(&run), conflicts })
    }

    pub fn carry_out(&mut self, plan: &Plan) -> Outcome {
        self.commit(&plan.text, plan.script.clone())
    }

    /// Where an action is in a figure's queue now.
    pub fn place_of(&self, actor: EntityId, id: QueueEntryId) -> Outcome<usize> {
        let place = self.run().actor(actor).and_then(|actor| actor.queue.place_of(id));
        place.map_or_else(|| refuse("that action is no longer in the queue"), Ok)
    }

    /// An ID that no rule has, now or after a later edit.
    pub fn free_rule_id(&self) -> String {
        let later = self.timeline.player.upcoming().filter_map(|edit| match &edit.op {
            Op::AddRule(rule) | Op::ReplaceRule(_, rule) => Some(rule),
            _ => None,
        });
        let taken: HashSet<_> = self.run().rules().iter().chain(later).map(|rule| &*rule.id).collect();
        (1..)
            .map(|number| format!("rule_{number}"))
            .find(|id| !taken.contains(id.as_str()))
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests;
