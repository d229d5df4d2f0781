//! Editing and directing one scene.
//!
//! The text holds what is authored. While a run is live, queue and rule edits go to the run first,
//! under its policy, and the text follows what the run then says is authored.

mod inspector;
pub(crate) mod placement;
mod timeline;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

pub(crate) use timeline::Timeline;

use super::{Editor, OpenFile, Outcome, Store, cycled, refuse};
use crate::document::words::{Keyword, keywords};
use crate::document::{Diagnostic, Document, Error};
use crate::geometry::{Vec2, distance_to_path, distance_to_polygon};
use crate::library::{Builtin, Locator, Roots};
use crate::rig::Bone;
use crate::scene::edits::TimedEdit;
use crate::scene::{Assets, MIN_SCALE, Object, ObjectRole, Scene};
use crate::sim::{Actor, Notice, Run, take};

keywords! {
    pub(crate) enum Mode {
        Edit = "Edit",
        Direct = "Direct",
        Play = "Play",
    }
}

pub(crate) struct StageEditor {
    file: OpenFile,
    roots: Roots,
    /// The text as it stands. A live run's own scene is the one from before its edits.
    scene: Scene,
    pub findings: Vec<Diagnostic>,
    pub timeline: Timeline,
    /// The edits that lead from the run's scene to each text it has had, so that undo keeps the run.
    scripts: HashMap<u128, Vec<Arc<TimedEdit>>>,
    mode: Mode,
    /// A place among the scene's objects.
    pub selected: Option<usize>,
}

fn fingerprint(document: &Document) -> u128 {
    xxh3_128(document.text().as_bytes())
}

impl Editor for StageEditor {
    fn file(&self) -> &OpenFile {
        &self.file
    }

    fn file_mut(&mut self) -> &mut OpenFile {
        &mut self.file
    }

    fn reread(&mut self) -> Outcome {
        self.read_with(self.scene.contents().assets.clone())?;
        match self.scripts.get(&fingerprint(self.file.document())).filter(|_| self.mode != Mode::Edit) {
            Some(script) => self.timeline.rewrite(script.clone()),
            None => self.reset(),
        }
        Ok(())
    }

    fn prepare_move(&mut self, to: &Path) -> Outcome {
        let there = self.roots.locator(to);
        let moved = self.scene.relocated(self.file.document(), &there);
        self.read_with(self.scene.contents().assets.moved(there))?;
        self.replace_text(&moved)
    }
}

impl StageEditor {
    /// A file that doesn't exist yet, or is empty, starts as an empty scene.
    pub fn open(path: &Path, roots: &Roots, store: &Store) -> Result<Self, Error> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let blank = || {
            Document::new(format!(
                "{:#}\n",
                json!({"version": "1.0", "scene_name": name, "objects": [], "rules": []})
            ))
        };
        Self::new(OpenFile::open(path, blank, store)?, Assets::on_disk(roots.locator(path)), roots)
    }

    /// Opens a take where it was paused. Its scene is saved beside it, under a name of its own.
    /// Also says whether replaying it gave the hash that it was saved with.
    pub fn open_take(path: &Path, roots: &Roots, store: &Store) -> Result<(Self, bool), Error> {
        let (mut take, _) = take::open(path)?;
        let mut notices = take.player.catch_up();
        while take.player.run.tick() < take.tick || take.player.upcoming().next().is_some() {
            notices.extend(take.player.step().1);
        }
        let (run, scene_path) = (&take.player.run, path.with_added_extension("scene"));
        let assets = run.scene().contents().assets.moved(roots.locator(path));
        let mut editor = Self::new(OpenFile::unsaved(&scene_path, run.authored(), store), assets, roots)?;
        editor.timeline = Timeline::new(run.scene());
        editor.timeline.rewrite(run.edits().to_vec());
        editor.timeline.seek(take.tick);
        editor.scripts = HashMap::from([(fingerprint(editor.file.document()), run.edits().to_vec())]);
        editor.set_mode(Mode::Direct);
        Ok((editor, !notices.iter().any(|notice| matches!(notice, Notice::Diverged { .. }))))
    }

    fn new(file: OpenFile, assets: Assets, roots: &Roots) -> Result<Self, Error> {
        let (scene, findings) = Scene::read(file.document(), assets).usable(file.path())?;
        let (timeline, scripts) =
            (Timeline::new(&scene), HashMap::from([(fingerprint(file.document()), Vec::new())]));
        Ok(Self {
            file,
            roots: roots.clone(),
            scene,
            findings,
            timeline,
            scripts,
            mode: Mode::Edit,
            selected: None,
        })
    }

    fn read_with(&mut self, assets: Assets) -> Outcome {
        let id = self.selected_object().map(|object| object.id.clone());
        (self.scene, self.findings) = Scene::read(self.file.document(), assets).usable(self.file.path())?;
        self.selected = id.and_then(|id| self.scene.find(&id));
        Ok(())
    }

    /// Loads the props and figures from disk again, which starts the run over.
    pub fn refresh_assets(&mut self) -> Outcome {
        self.read_with(self.scene.contents().assets.refreshed()).map(|()| self.reset())
    }

    pub fn locator(&self) -> Locator {
        self.roots.locator(self.file.path())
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
            self.selected = self.run().actors().first().map(|actor| actor.object);
        }
    }

    /// Starts over from the text, which has every edit that was made.
    fn reset(&mut self) {
        self.timeline = Timeline::new(&self.scene);
        self.scripts = HashMap::from([(fingerprint(self.file.document()), Vec::new())]);
        self.mode = self.mode.min(Mode::Direct);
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

    /// The file of the selected custom prop.
    pub fn selected_prop_file(&self) -> Outcome<PathBuf> {
        let entry = self
            .selected_object()
            .filter(|object| object.role() == ObjectRole::Prop)
            .map(|object| self.scene.asset_of(object));
        match entry.flatten().filter(|reference| Builtin::parse(reference).is_none()) {
            Some(reference) => Ok(self.locator().locate(&reference)),
            None => refuse("select a custom prop first; the built-in ones have no file"),
        }
    }

    /// The next or previous object of some kinds.
    pub fn next_object(&self, from: Option<usize>, by: isize, roles: &[ObjectRole]) -> Option<usize> {
        let objects = self.scene.objects();
        let candidates: Vec<_> =
            (0..objects.len()).filter(|index| roles.contains(&objects[*index].role())).collect();
        candidates
            .get(cycled(candidates.iter().position(|index| Some(*index) == from), by, candidates.len()))
            .copied()
    }

    /// The frontmost object of some kinds within `reach` of a point. Any limb stands for its figure.
    pub fn object_at(&self, point: Vec2, reach: f64, roles: &[ObjectRole]) -> Option<usize> {
        let run = self.run();
        let distance = |index: usize| match run.actor(index) {
            Some(Actor { pose, figure, .. }) => {
                let to_bone = |bone| {
                    distance_to_path(point, &[pose.start(figure, bone), pose.end(figure, bone)])
                        - if bone == Bone::Head { figure.head_radius } else { figure.line_width }
                };
                Bone::ALL.into_iter().map(to_bone).fold(f64::MAX, f64::min)
            }
            None => distance_to_polygon(point, &self.scene.objects()[index].placed(&run.transform(index))),
        };
        let depth = |role| {
            [ObjectRole::Stickman, ObjectRole::Prop, ObjectRole::Area]
                .iter()
                .take_while(|front| **front != role)
                .count()
        };
        let objects = self.scene.objects().iter().enumerate().rev();
        objects
            .filter(|(index, object)| roles.contains(&object.role()) && distance(*index) <= reach)
            .min_by_key(|(_, object)| depth(object.role()))
            .map(|(index, _)| index)
    }

    fn editable(&self) -> Outcome<Object> {
        match self.selected_object() {
            _ if self.mode != Mode::Edit => {
                refuse("objects can only be changed in Edit, which starts the run over")
            }
            Some(object) => Ok(object.clone()),
            None => refuse("nothing is selected"),
        }
    }

    /// Changes the selected object's position, rotation or scale.
    pub fn transform(&mut self, change: impl FnOnce(&mut Object)) -> Outcome {
        let mut object = self.editable()?;
        change(&mut object);
        if object.scale.x.abs().min(object.scale.y.abs()) < MIN_SCALE {
            return refuse("the scale can't be that close to zero");
        }
        let contents = self.scene.contents();
        let carried = contents
            .mounts
            .iter()
            .map(|mount| mount.prop)
            .chain(contents.holdings.iter().map(|(_, equip)| equip.prop));
        if object.scale == self.editable()?.scale && carried.map(Some).any(|prop| prop == self.selected) {
            return refuse("this prop is held or mounted, and goes where its carrier does");
        }
        if object.role() == ObjectRole::Stickman && object.rotation_deg != self.editable()?.rotation_deg {
            return refuse("a stickman always stands upright");
        }
        self.apply(&self.scene.placing(&object))
    }

    pub fn delete_object(&mut self) -> Outcome {
        self.apply(&self.scene.removing(&self.editable()?))
    }

    /// Edits a queue or a rule at the present tick. `edit` is an entry of an edit list.
    pub fn direct(&mut self, edit: &Value) -> Outcome {
        self.timeline.edit(edit)?;
        let authored = self.run().authored();
        self.scripts.insert(fingerprint(&authored), self.timeline.script().to_vec());
        self.replace_text(&authored)
    }

    /// Where the action with this ID is in a figure's queue now.
    pub fn place_of(&self, actor: usize, action_id: u32) -> Outcome<usize> {
        let place = self
            .run()
            .actor(actor)
            .and_then(|actor| actor.queue.entries().iter().position(|entry| entry.id == action_id));
        place.map_or_else(|| refuse("that action is no longer in the queue"), Ok)
    }

    /// Like [`StageEditor::direct`], for a figure's queue.
    pub fn direct_actor(&mut self, actor: usize, mut edit: Value) -> Outcome {
        let Some(object) = self.scene.objects().get(actor) else { return refuse("that figure is gone") };
        edit["actor"] = json!(*object.id);
        self.direct(&edit)
    }
}

#[cfg(test)]
mod tests;
