//! A file that is being edited: its text, its history, and its copies on disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Outcome, Store, refuse};
use crate::document::{Document, Error, Patch};

/// History is linear, and lasts until the file is closed.
pub(crate) struct OpenFile {
    path: PathBuf,
    document: Document,
    /// The text when it was last opened or saved.
    clean: Document,
    /// What was on disk then. `None` for a file that has never been saved.
    on_disk: Option<Document>,
    undo: Vec<Patch>,
    redo: Vec<Patch>,
    /// While a drag lasts: whether it has made its one step yet.
    gesture: Option<bool>,
    revision: u64,
    store: Store,
    /// Whether the autosave on disk is this session's to replace or remove.
    owns_autosave: bool,
}

/// A number that no other text has had in this process, for keying pictures.
pub(crate) fn fresh_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl OpenFile {
    /// Opens a file, or starts from `blank` if there is none or it is empty.
    pub fn open(path: &Path, blank: impl FnOnce() -> Document, store: &Store) -> Result<Self, Error> {
        let on_disk = path.exists().then(|| Document::open(path)).transpose()?;
        Ok(Self {
            on_disk: on_disk.clone(),
            ..Self::unsaved(
                path,
                on_disk.filter(|file| !file.text().trim().is_empty()).unwrap_or_else(blank),
                store,
            )
        })
    }

    /// Text that is meant for `path`, whatever is there now.
    pub fn unsaved(path: &Path, document: Document, store: &Store) -> Self {
        let (path, store, clean) = (path.into(), store.clone(), document.clone());
        Self {
            path,
            document,
            clean,
            on_disk: None,
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
            revision: fresh_revision(),
            store,
            owns_autosave: false,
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

    fn splice(&mut self, patch: &Patch) -> Patch {
        self.revision = fresh_revision();
        self.document.apply(patch)
    }

    /// Whether saving would overwrite something that this session hasn't seen.
    pub fn changed_on_disk(&self) -> bool {
        self.path.exists() && Document::open(&self.path).ok().is_none_or(|now| Some(now) != self.on_disk)
    }

    /// A file that already holds this text is not written. After a failure, nothing has changed.
    pub fn save_as(&mut self, path: &Path) -> Result<(), Error> {
        if !path.is_file() || Document::open(path).ok().as_ref() != Some(&self.document) {
            self.document.save(path)?;
        }
        self.discard_autosave();
        (self.path, self.clean, self.on_disk) =
            (path.into(), self.document.clone(), Some(self.document.clone()));
        Ok(())
    }

    /// Unsaved work that an earlier session left.
    pub fn recoverable(&self) -> Option<Document> {
        Document::open(&self.store.autosave_of(&self.path))
            .ok()
            .filter(|autosave| autosave.text() != self.document.text())
    }

    /// Makes the autosave this session's, once the user has said what to do with it.
    pub fn claim_autosave(&mut self) {
        self.owns_autosave = true;
    }

    /// Brings the autosave up to date: a copy of unsaved work, and otherwise none.
    pub fn autosave(&mut self) -> Result<(), Error> {
        if !self.is_dirty() {
            self.discard_autosave();
            return Ok(());
        }
        self.owns_autosave = true;
        self.document.save(&self.store.autosave_of(&self.path))
    }

    pub fn discard_autosave(&mut self) {
        if std::mem::take(&mut self.owns_autosave) {
            let _ = fs::remove_file(self.store.autosave_of(&self.path));
        }
    }
}

/// An open file with a model that is read from it.
pub(crate) trait Editor {
    fn file(&self) -> &OpenFile;
    fn file_mut(&mut self) -> &mut OpenFile;
    /// Reads the model from the text again. If that fails, the old model stays.
    fn reread(&mut self) -> Outcome;

    /// Makes one step of history, unless the result can't be read or nothing changes.
    fn apply(&mut self, patch: &Patch) -> Outcome {
        if patch.is_empty() {
            return Ok(());
        }
        let inverse = self.file_mut().splice(patch);
        if let Err(refusal) = self.reread() {
            self.file_mut().splice(&inverse);
            return Err(refusal);
        }
        let file = self.file_mut();
        file.undo.push(inverse);
        file.redo.clear();
        file.gesture = file.gesture.map(|_| true);
        Ok(())
    }

    fn undo(&mut self) -> Outcome {
        let file = self.file_mut();
        let Some(patch) = file.undo.pop() else { return refuse("there is nothing to undo") };
        let inverse = file.splice(&patch);
        file.redo.push(inverse);
        file.gesture = None;
        self.reread()
    }

    fn redo(&mut self) -> Outcome {
        let file = self.file_mut();
        let Some(patch) = file.redo.pop() else { return refuse("there is nothing to redo") };
        let inverse = file.splice(&patch);
        file.undo.push(inverse);
        file.gesture = None;
        self.reread()
    }

    /// Call this before each change of a drag. It takes the drag's last change back, so that the
    /// whole drag is one step from where it began.
    fn restart_gesture(&mut self) -> Outcome {
        let file = self.file_mut();
        if file.gesture.replace(false) == Some(true)
            && let Some(patch) = file.undo.pop()
        {
            file.splice(&patch);
            return self.reread();
        }
        Ok(())
    }

    fn end_gesture(&mut self) {
        self.file_mut().gesture = None;
    }

    /// Replaces the whole text, as one step.
    fn replace_text(&mut self, new: &Document) -> Outcome {
        self.apply(&Patch::between(self.file().document.text(), new.text()))
    }

    /// Called before the text is saved at another place.
    fn prepare_move(&mut self, _to: &Path) -> Outcome {
        Ok(())
    }
}
