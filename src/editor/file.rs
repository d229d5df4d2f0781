//! A file that is being edited: its text, its history, and its copies on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use similar::TextMerge;

use super::autosave::{Slot, Work};
use super::store::Store;
use crate::document::{Diagnostic, Document, Error, Patch, write};
use crate::library::Roots;
use crate::project::{Configs, change};

/// What all open files share: the editor's own storage, the asset roots and the project settings.
#[derive(Clone)]
pub(crate) struct Workspace {
    pub store: Store,
    pub roots: Roots,
    pub configs: Arc<Configs>,
}

#[cfg(test)]
impl Workspace {
    pub fn in_folder(state: PathBuf) -> Self {
        let configs = Configs::load(crate::project::ConfigChoice::Nearest).unwrap();
        Self { store: Store::new(state), roots: Roots::default(), configs: Arc::new(configs) }
    }
}

/// Names a place in a file's history. Undo and redo come back to the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StepId(pub u64);

/// An entry of the undo or redo stack.
pub(super) struct Step {
    pub patch: Patch,
    pub leads_to: StepId,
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
    pub(super) step: StepId,
    pub(super) undo: Vec<Step>,
    pub(super) redo: Vec<Step>,
    pub(super) gesture: Gesture,
    revision: u64,
    pub(super) workspace: Workspace,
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
            step: StepId(fresh_revision()),
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: Gesture::Inactive,
            revision: fresh_revision(),
            workspace: workspace.clone(),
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

    /// The findings at the levels that the file's settings give them.
    pub(super) fn with_configured_levels(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if let Ok(config) = self.workspace.configs.of(&self.path) {
            config.apply_levels(&self.path, &[], &mut findings);
        }
        findings
    }

    /// Applies a patch, and returns the step that reverses it.
    pub(super) fn take_step(&mut self, patch: &Patch, leads_to: StepId) -> Step {
        let back = Step { patch: self.document.apply(patch), leads_to: self.step };
        self.step = leads_to;
        self.revision = fresh_revision();
        back
    }

    /// Whether saving would overwrite something that this session hasn't seen.
    pub fn changed_on_disk(&self) -> bool {
        self.path.exists() && Document::open(&self.path).ok().is_none_or(|now| Some(now) != self.base)
    }

    /// Saves the file, unless another program has changed it. After a failure, nothing has changed.
    pub fn save(&mut self) -> Result<(), Error> {
        match &self.base {
            Some(base) if self.path.exists() && *base != self.document => {
                change::replace(&self.path, base, &self.document)?;
            }
            _ => write_unless_same(&self.path, &self.document)?,
        }
        self.mark_saved(self.path.clone(), self.document.clone());
        Ok(())
    }

    /// Writes `text` over whatever is at `path`, and makes that the file that is being edited.
    pub(super) fn save_text_as(&mut self, path: &Path, text: &Document) -> Result<(), Error> {
        write_unless_same(path, text)?;
        self.mark_saved(path.into(), text.clone());
        Ok(())
    }

    /// `on_disk` has the present text, though perhaps in another encoding.
    pub(super) fn mark_reloaded(&mut self, on_disk: Document) {
        self.document = on_disk.clone();
        self.mark_saved(self.path.clone(), on_disk);
    }

    fn mark_saved(&mut self, path: PathBuf, text: Document) {
        self.discard_autosave();
        self.path = path;
        self.clean = text.clone();
        self.base = Some(text);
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
            Some(base) => {
                let merge = TextMerge::from_lines(base.text(), text.text(), on_disk.text());
                if merge.is_conflicted() {
                    (text.clone(), Recovery::Conflicting)
                } else {
                    (Document::new(merge.to_string()), Recovery::Merged)
                }
            }
            None if leftover.slot.is_older_than(&self.path) => (text.clone(), Recovery::Conflicting),
            None => (text.clone(), Recovery::Plain),
        }
    }

    /// Makes a leftover this session's autosave, once its text has been recovered.
    pub(super) fn adopt(&mut self, leftover: Leftover, recovery: Recovery) {
        if recovery == Recovery::Conflicting {
            self.base = leftover.work.base;
        }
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
        let work = Work { text: self.document.clone(), base: self.base.clone(), run };
        self.autosave.insert(slot).write(&self.path, &work)
    }

    pub fn discard_autosave(&mut self) {
        if let Some(slot) = self.autosave.take() {
            slot.discard();
        }
    }
}

fn write_unless_same(path: &Path, text: &Document) -> Result<(), Error> {
    if path.is_file() && Document::open(path).is_ok_and(|old| old == *text) {
        return Ok(());
    }
    // A pipe or a device would swallow the work, and the editor would call it saved.
    write::open_to_replace(path).map_err(|cause| Error::write(path, cause))?;
    text.save(path)
}
