//! What both editors do with their text: steps of history, saving elsewhere and recovery.

use std::path::Path;

use super::file::{Gesture, Leftover, OpenFile, Recovery, StepId, fresh_revision};
use super::outcome::{Outcome, refuse};
use crate::json::{Document, Error, Patch};
use crate::review::changes::Change;

/// An open file with a model that is read from it.
pub(crate) trait Editor {
    fn file(&self) -> &OpenFile;
    fn file_mut(&mut self) -> &mut OpenFile;
    /// Reads the model from the text again. If that fails, the old model stays.
    fn reread(&mut self) -> Outcome;

    /// How two texts of this kind of file differ.
    fn changes(&self, old: &Document, new: &Document) -> Vec<Change>;

    /// Adds what a saved file should have, as a step of history.
    fn prepare_to_save(&mut self) -> Outcome {
        Ok(())
    }

    /// Loads what another program has saved, as one step. Returns whether anything changed.
    fn reload(&mut self) -> Outcome<bool> {
        let path = self.file().path().to_owned();
        let text = Document::open(&path)?;
        let is_changed = text.text() != self.file().document().text();
        self.replace_text(&text)?;
        self.file_mut().mark_reloaded(text);
        Ok(is_changed)
    }

    /// Takes in what a save on another screen has mended in this file. Unsaved work stays.
    fn catch_up(&mut self) -> Outcome {
        let Some((on_disk, merged)) = self.file().merged_with_disk() else { return Ok(()) };
        self.replace_text(&merged)?;
        self.file_mut().rebase(on_disk);
        Ok(())
    }

    /// The run that is being directed, as a take.
    fn live_run(&self) -> Option<Document> {
        None
    }

    /// The tick that such a run is paused at.
    fn paused_at(&self) -> Option<u32> {
        None
    }

    /// Resumes a run that [`Editor::live_run`] gave, if it leads to the present text.
    fn resume_run(&mut self, _take: &Document) {}

    /// Makes one step of history, unless the result can't be read or nothing changes.
    fn apply(&mut self, patch: &Patch) -> Outcome {
        self.apply_as(patch, StepId(fresh_revision()))
    }

    /// Like [`Editor::apply`], for a step that is known by an ID before it is made.
    fn apply_as(&mut self, patch: &Patch, step: StepId) -> Outcome {
        if patch.is_empty() {
            return Ok(());
        }
        let back = self.file_mut().take_step(patch, step);
        if let Err(refusal) = self.reread() {
            self.file_mut().take_step(&back.patch, back.leads_to);
            return Err(refusal);
        }
        let file = self.file_mut();
        file.undo.push(back);
        file.redo.clear();
        if file.gesture == Gesture::Begun {
            file.gesture = Gesture::Applied;
        }
        Ok(())
    }

    fn undo(&mut self) -> Outcome {
        let file = self.file_mut();
        let Some(step) = file.undo.pop() else { return refuse("there is nothing to undo") };
        let forward = file.retrace(&step);
        file.redo.push(forward);
        file.gesture = Gesture::Inactive;
        self.reread()
    }

    fn redo(&mut self) -> Outcome {
        let file = self.file_mut();
        let Some(step) = file.redo.pop() else { return refuse("there is nothing to redo") };
        let back = file.retrace(&step);
        file.undo.push(back);
        file.gesture = Gesture::Inactive;
        self.reread()
    }

    /// Call this before each change of a drag. It takes the drag's last change back, so that the
    /// whole drag is one step from where it began.
    fn restart_gesture(&mut self) -> Outcome {
        let file = self.file_mut();
        let has_applied = file.gesture == Gesture::Applied;
        file.gesture = Gesture::Begun;
        if has_applied && let Some(step) = file.undo.pop() {
            file.take_step(&step.patch, step.leads_to);
            return self.reread();
        }
        Ok(())
    }

    fn end_gesture(&mut self) {
        self.file_mut().gesture = Gesture::Inactive;
    }

    /// Replaces the whole text, as one step.
    fn replace_text(&mut self, new: &Document) -> Outcome {
        self.apply(&Patch::between(self.file().document().text(), new.text()))
    }

    /// Saves over whatever is at `path`. After a failure, nothing has changed.
    fn save_as(&mut self, path: &Path) -> Outcome {
        self.prepare_to_save()?;
        let text = self.file().document().clone();
        self.file_mut().save_text_as(path, &text)?;
        // Other settings may apply there.
        self.reread()
    }

    fn autosave(&mut self) -> Result<(), Error> {
        let run = if self.file().is_dirty() { self.live_run() } else { None };
        self.file_mut().autosave(run)
    }

    /// Brings back unsaved work, as one step.
    fn recover(&mut self, leftover: Leftover) -> Outcome<Recovery> {
        let (text, mut recovery) = self.file().reconcile(&leftover);
        // Changes to separate lines can still add up to something that can't be read.
        if let Err(refusal) = self.replace_text(&text) {
            if recovery != Recovery::Merged {
                return Err(refusal);
            }
            self.replace_text(&leftover.work.text)?;
            recovery = Recovery::Conflicting;
        }
        if let Some(run) = &leftover.work.run {
            self.resume_run(run);
        }
        self.file_mut().adopt(leftover, recovery);
        Ok(recovery)
    }
}
