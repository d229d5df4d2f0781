//! Editing one prop.

mod inspector;
mod selection;
mod shapes;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::renames::Renames;
use super::{Editor, OpenFile, Outcome, Workspace, cycled, refuse};
use crate::base::geometry::{Vec2, tidy};
use crate::base::kind::FileKind;
use crate::base::words::keywords;
use crate::json::{Diagnostic, Document, Error};
use crate::model::prop::edit::{self, Change, Values};
use crate::model::prop::{self, Anchor, Loss, Material, Prop, PropFile, Role};
use crate::review::changes;

keywords! {
    pub(crate) enum Mode {
        Arrange = "Arrange",
        Reshape = "Reshape",
        Attach = "Attach",
    }
}

pub(crate) struct PropEditor {
    file: OpenFile,
    read: PropFile,
    /// `read.prop`, to share with the thread that draws.
    pub prop: Arc<Prop>,
    pub findings: Vec<Diagnostic>,
    pub mode: Mode,
    /// The index of the selected anchor.
    pub anchor: usize,
    /// The index of the selected shape. It is remembered while another mode is active.
    pub shape: Option<usize>,
    /// The index of the selected point of that shape.
    pub vertex: usize,
    /// Shapes that are arranged together.
    pub ticked: BTreeSet<usize>,
}

impl Editor for PropEditor {
    fn file(&self) -> &OpenFile {
        &self.file
    }

    fn file_mut(&mut self) -> &mut OpenFile {
        &mut self.file
    }

    fn changes(&self, old: &Document, new: &Document) -> Vec<changes::Change> {
        changes::in_prop(old, new)
    }

    fn prepare_to_save(&mut self) -> Outcome {
        self.apply(&edit::add_origin(self.file.document()))
    }

    fn reread(&mut self) -> Outcome {
        let id = self.selected_anchor().id.clone();
        let (read, findings) = check(&self.file)?;
        self.read = read;
        self.findings = findings;
        if self.read.prop.shapes.len() != self.prop.shapes.len() {
            self.ticked.clear();
        }
        self.prop = Arc::new(self.read.prop.clone());
        self.anchor = self.anchor.min(self.prop.anchors.len() - 1);
        self.select_anchor(&id);
        let last_shape = self.prop.shapes.len().checked_sub(1);
        self.shape = self.shape.zip(last_shape).map(|(shape, last)| shape.min(last));
        self.vertex = self.vertex.min(self.vertices().len().saturating_sub(1));
        Ok(())
    }
}

fn check(file: &OpenFile) -> Result<(PropFile, Vec<Diagnostic>), Error> {
    file.checker.check(file.request(FileKind::Prop), &file.settings()).into_prop(file.path())
}

impl PropEditor {
    /// A file that doesn't exist yet starts as an empty prop that is named after it.
    pub fn open(path: &Path, workspace: &Workspace) -> Result<Self, Error> {
        let blank = || {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            Prop::new(name.into(), Material::None, Vec::new(), Vec::new()).to_document()
        };
        let file = OpenFile::open(path, blank, workspace)?;
        let (read, findings) = check(&file)?;
        let prop = Arc::new(read.prop.clone());
        let (mode, shape) =
            if prop.shapes.is_empty() { (Mode::Arrange, None) } else { (Mode::Attach, Some(0)) };
        let anchor = prop.anchors.iter().position(|anchor| anchor.role == Role::Grip).unwrap_or(0);
        Ok(Self { file, read, prop, findings, mode, anchor, shape, vertex: 0, ticked: BTreeSet::new() })
    }

    pub fn selected_anchor(&self) -> &Anchor {
        &self.prop.anchors[self.anchor]
    }

    fn select_anchor(&mut self, id: &str) {
        self.anchor = self.prop.anchors.iter().position(|anchor| anchor.id == id).unwrap_or(self.anchor);
    }

    /// Selects the next or previous anchor, shape or vertex, as the mode has it.
    pub fn cycle(&mut self, by: isize) {
        match self.mode {
            Mode::Attach => self.anchor = cycled(Some(self.anchor), by, self.prop.anchors.len()),
            Mode::Arrange => self.cycle_shape(by),
            Mode::Reshape => self.vertex = cycled(Some(self.vertex), by, self.vertices().len()),
        }
    }

    /// Selects the anchor or shape that a finding is about.
    pub fn go_to(&mut self, finding: &Diagnostic) {
        if let Some(anchor) = self.read.anchor_of(finding) {
            self.mode = Mode::Attach;
            self.anchor = anchor;
        } else if finding.pointer.starts_with("/shapes") {
            self.mode = Mode::Arrange;
            self.ticked.clear();
            let entry = finding.pointer.split('/').nth(2).and_then(|index| index.parse().ok());
            let shape = self.read.shape_entries.iter().position(|known| Some(*known) == entry);
            self.set_current_shape(shape.or(self.shape));
        }
    }

    /// Where the selected anchor, shape or vertex is.
    pub fn position(&self) -> Option<Vec2> {
        match self.mode {
            Mode::Attach => Some(self.selected_anchor().position),
            Mode::Arrange => self.selection_bounds().map(|bounds| bounds.center().tidy()),
            Mode::Reshape => self.vertices().get(self.vertex).copied(),
        }
    }

    pub fn move_to(&mut self, to: Vec2) -> Outcome {
        let Some(from) = self.position() else { return refuse("there is no shape yet; add one in Arrange") };
        match self.mode {
            Mode::Attach => self.set(Values { x: Some(to.x), y: Some(to.y), ..Values::default() }),
            Mode::Arrange => self.shift_selection(to - from),
            Mode::Reshape => self.move_vertex(to),
        }
    }

    pub fn delete(&mut self) -> Outcome {
        match self.mode {
            Mode::Attach => {
                let id = self.selected_anchor().id.clone();
                let before = self.anchor.saturating_sub(1);
                self.change(&Change::Remove { id: &id })?;
                self.anchor = before;
                Ok(())
            }
            Mode::Arrange => self.delete_selection(),
            Mode::Reshape => self.delete_vertex(),
        }
    }

    /// Changes anchors, and selects the first that the change names.
    pub fn change(&mut self, change: &Change<'_>) -> Outcome {
        let changed = edit::change(self.file.document(), &self.prop, change)?;
        self.apply(&changed.patch)?;
        if let Some(id) = changed.ids.first() {
            self.select_anchor(id);
        }
        Ok(())
    }

    /// Renames the selected anchor, with the typed text made into a valid ID.
    pub fn rename_anchor(&mut self, typed: &str) -> Outcome {
        let id = self.selected_anchor().id.clone();
        let step = self.file.step;
        self.change(&Change::Rename { id: &id, to: &self.prop.id_for_typed(typed, &id) })?;
        if self.file.step != step {
            self.file.note_renames(&Renames::one(&id, &self.prop.anchors[self.anchor].id));
        }
        Ok(())
    }

    /// Changes fields of the selected anchor.
    pub fn set(&mut self, values: Values) -> Outcome {
        let id = self.selected_anchor().id.clone();
        self.change(&Change::Set { id: &id, values })
    }

    pub fn turn_anchor_to(&mut self, degrees: f64) -> Outcome {
        self.set(Values { rotation_deg: Some(tidy(degrees)), ..Values::default() })
    }

    /// Makes the repairs that `normalize` would, as one step.
    pub fn normalize(&mut self, loss: Loss) -> Outcome {
        let repairs = prop::repairs(self.file.document(), loss);
        if repairs.is_empty() { refuse("there is nothing to repair") } else { self.apply(&repairs) }
    }
}

#[cfg(test)]
mod tests;
