//! A file that is being edited: its text, its history, and its copies on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use similar::TextMerge;

use super::autosave::{Slot, Work};
use super::renames::Renames;
use super::workspace::Workspace;
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::check::{Checker, Request, Settings};
use crate::fs::output::is_same_file;
use crate::fs::read::read_file;
use crate::fs::transaction::Replacement;
use crate::fs::write;
use crate::json::{Document, Error, Patch};

/// Names a place in a file's history. Undo and redo come back to the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StepId(pub u64);

/// An entry of the undo or redo stack.
pub(super) struct Step {
    pub patch: Patch,
    pub leads_to: StepId,
    /// What the patch renames.
    renames: Renames,
}

/// How far a drag has come. A whole drag makes one step of history.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    Inactive,
    /// It has not changed the text yet.
    Begun,
    /// Its change is the top of the undo stack.
    Applied,
}

/// History is linear, and lasts until the file is closed.
pub(crate) struct OpenFile {
    path: PathBuf,
    document: Document,
    /// The text when it was last opened or saved.
    clean: Document,
    /// The text on disk that the changes started from. `None` if there was none, or it is not known.
    base: Option<Document>,
    /// Since the last save.
    renames: Renames,
    pub(super) step: StepId,
    pub(super) undo: Vec<Step>,
    pub(super) redo: Vec<Step>,
    pub(super) gesture: Gesture,
    revision: u64,
    pub(super) workspace: Workspace,
    pub(super) checker: Arc<Checker>,
    autosave: Option<Slot>,
}

/// Unsaved work that an earlier session left. No other editor is offered it while this is held.
pub(crate) struct Leftover {
    pub(super) slot: Slot,
    pub(super) work: Work,
}

/// How recovered work relates to the file on disk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Recovery {
    /// The file is as the work left it.
    Plain,
    /// The file has changed since, and the recovered text has those changes too.
    Merged,
    /// The file has changes that the recovered text lacks, so saving will ask first.
    Conflicting,
}

/// A number that no other text has had in this process, for keying pictures.
pub(crate) fn fresh_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Leftover {
    pub fn discard(self) {
        self.slot.discard();
    }
}

impl OpenFile {
    /// Opens a file, or starts from `blank` if there is none or it is empty.
    pub fn open(path: &Path, blank: impl FnOnce() -> Document, workspace: &Workspace) -> Result<Self, Error> {
        let base = path.exists().then(|| Document::open(path)).transpose()?;
        let document = base.clone().filter(|file| !file.text().trim().is_empty()).unwrap_or_else(blank);
        Ok(Self { base, ..Self::unsaved(path, document, workspace) })
    }

    /// Text that is meant for `path`, whatever is there now.
    pub fn unsaved(path: &Path, document: Document, workspace: &Workspace) -> Self {
        Self {
            path: path.into(),
            clean: document.clone(),
            document,
            base: None,
            renames: Renames::default(),
            step: StepId(fresh_revision()),
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: Gesture::Inactive,
            revision: fresh_revision(),
            workspace: workspace.clone(),
            checker: Arc::new(Checker::new(workspace.roots.clone())),
            autosave: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_dirty(&self) -> bool {
        self.document != self.clean
    }

    /// The request to check its present text.
    pub(super) fn request(&self, kind: FileKind) -> Request<'_> {
        Request::new(&self.path, kind, &self.document)
    }

    pub(super) fn settings(&self) -> Settings {
        self.workspace.check_settings(&self.path)
    }

    /// Has the next check look at the files around it again.
    pub(super) fn renew_checker(&mut self) {
        self.checker = Arc::new(Checker::new(self.workspace.roots.clone()));
    }

    /// Applies a patch, and returns the step that reverses it.
    pub(super) fn take_step(&mut self, patch: &Patch, leads_to: StepId) -> Step {
        let back =
            Step { patch: self.document.apply(patch), leads_to: self.step, renames: Renames::default() };
        self.step = leads_to;
        self.revision = fresh_revision();
        back
    }

    /// Takes a step from the undo or the redo stack, and returns the one that reverses it.
    pub(super) fn retrace(&mut self, step: &Step) -> Step {
        self.renames.extend(&step.renames);
        Step { renames: step.renames.inverse(), ..self.take_step(&step.patch, step.leads_to) }
    }

    /// Says that the step which has just been made renamed things.
    pub(super) fn note_renames(&mut self, renames: &Renames) {
        self.renames.extend(renames);
        if let Some(back) = self.undo.last_mut() {
            back.renames = renames.inverse();
        }
    }

    /// Whether saving would overwrite something that this session hasn't seen.
    pub fn changed_on_disk(&self) -> bool {
        self.path.exists() && Document::open(&self.path).ok().is_none_or(|now| Some(now) != self.base)
    }

    /// Saves the file, unless another program has changed it. After a failure, nothing has changed.
    pub fn save(&mut self) -> Result<(), Error> {
        match &self.base {
            Some(base) if self.path.exists() && *base != self.document => {
                self.replace(base.to_bytes(), &self.document)?;
            }
            _ => write_unless_same(&self.path, &self.document)?,
        }
        self.mark_saved(self.path.clone(), self.document.clone());
        Ok(())
    }

    /// Writes `text` over whatever is at `path`, and makes that the file that is being edited.
    pub(super) fn save_text_as(&mut self, path: &Path, text: &Document) -> Result<(), Error> {
        if path.is_file() && is_same_file(path, &self.path) && !self.renames.new_ids().is_empty() {
            self.replace(read_file(path)?, text)?;
        } else {
            write_unless_same(path, text)?;
        }
        self.mark_saved(path.into(), text.clone());
        Ok(())
    }

    /// Writes `text` over the bytes `old`, and in the same transaction mends the files that name what was renamed.
    fn replace(&self, old: Vec<u8>, text: &Document) -> Result<(), Error> {
        let Workspace { writer, roots, .. } = &self.workspace;
        let own = Replacement { path: self.path.clone(), old, new: text.to_file_bytes(&self.path)? };
        let plan = writer.replace_with(&own, || {
            let plan = self.renames.plan(&self.path, &self.clean, text, roots);
            Ok((plan.changes()?, plan))
        })?;
        match &plan.rewrites[..] {
            [] => {}
            [only] => {
                writer.note(format!("Mended {}", shown(Path::new(only.path.file_name().unwrap_or_default()))))
            }
            all => writer.note(format!("Mended {}", counted(all.len(), "file"))),
        }
        plan.warnings.into_iter().for_each(|warning| writer.note(warning));
        Ok(())
    }

    /// The file on disk, and the unsaved text with its changes, if it has changed in other lines than the text has.
    pub(super) fn merged_with_disk(&self) -> Option<(Document, Document)> {
        let base = self.base.as_ref()?;
        let on_disk = Document::open(&self.path).ok().filter(|now| now != base)?;
        let merged = merge_lines(base, &self.document, &on_disk)?;
        Some((on_disk, merged))
    }

    /// The text now has the changes of `on_disk`.
    pub(super) fn rebase(&mut self, on_disk: Document) {
        self.clean = on_disk.clone();
        self.base = Some(on_disk);
    }

    /// `on_disk` has the present text, though perhaps in another encoding.
    pub(super) fn mark_reloaded(&mut self, on_disk: Document) {
        self.document = on_disk.clone();
        self.mark_saved(self.path.clone(), on_disk);
    }

    fn mark_saved(&mut self, path: PathBuf, text: Document) {
        self.discard_autosave();
        self.path = path;
        self.renames = Renames::default();
        self.rebase(text);
    }

    /// The most recent work that an earlier session left unsaved.
    pub fn leftover(&self) -> Option<Leftover> {
        let autosaves = self.workspace.store.autosaves();
        for slot in autosaves.abandoned(&self.path, self.base.as_ref()) {
            let Ok(work) = slot.read() else { continue };
            let is_already_saved = self.base.as_ref().is_some_and(|base| base.text() == work.text.text());
            if !is_already_saved {
                return Some(Leftover { slot, work });
            }
            slot.discard();
        }
        None
    }

    /// The leftover's text with the changes that the file has had since, if those touch other lines.
    pub(super) fn reconcile(&self, leftover: &Leftover) -> (Document, Recovery) {
        let Work { text, base, .. } = &leftover.work;
        let Some(on_disk) = &self.base else { return (text.clone(), Recovery::Plain) };
        match base {
            Some(base) if base == on_disk => (text.clone(), Recovery::Plain),
            Some(base) => match merge_lines(base, text, on_disk) {
                Some(merged) => (merged, Recovery::Merged),
                None => (text.clone(), Recovery::Conflicting),
            },
            None if leftover.slot.is_older_than(&self.path) => (text.clone(), Recovery::Conflicting),
            None => (text.clone(), Recovery::Plain),
        }
    }

    /// Makes a leftover this session's autosave, once its text has been recovered.
    pub(super) fn adopt(&mut self, leftover: Leftover, recovery: Recovery) {
        if recovery == Recovery::Conflicting {
            self.base = leftover.work.base;
        }
        self.note_renames(&leftover.work.renames);
        self.discard_autosave();
        self.autosave = Some(leftover.slot);
    }

    /// Brings the autosave up to date: a copy of unsaved work, and otherwise none.
    pub(super) fn autosave(&mut self, run: Option<Document>) -> Result<(), Error> {
        if !self.is_dirty() {
            self.discard_autosave();
            return Ok(());
        }
        let slot = match self.autosave.take() {
            Some(slot) => slot,
            None => self.workspace.store.autosaves().vacant_slot(&self.path)?,
        };
        let work =
            Work { text: self.document.clone(), base: self.base.clone(), run, renames: self.renames.clone() };
        self.autosave.insert(slot).write(&self.path, &work)
    }

    pub fn discard_autosave(&mut self) {
        if let Some(slot) = self.autosave.take() {
            slot.discard();
        }
    }
}

/// `None` if both have changed the same lines.
fn merge_lines(base: &Document, ours: &Document, theirs: &Document) -> Option<Document> {
    let merge = TextMerge::from_lines(base.text(), ours.text(), theirs.text());
    (!merge.is_conflicted()).then(|| Document::new(merge.to_string()))
}

fn write_unless_same(path: &Path, text: &Document) -> Result<(), Error> {
    if path.is_file() && Document::open(path).is_ok_and(|old| old == *text) {
        return Ok(());
    }
    // A pipe or a device would swallow the work, and the editor would call it saved.
    write::open_to_replace(path).map_err(|cause| Error::write(path, cause))?;
    text.save(path)
}
