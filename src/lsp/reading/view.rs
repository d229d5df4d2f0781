//! A file as it is typed, with its surroundings.

use std::path::Path;

use super::spot::Spot;
use crate::base::kind::{FileKind, scene_of_edits};
use crate::json::{Node, Object};
use crate::lsp::workspace::{File, Workspace};
use crate::model::builtin::Builtin;
use crate::model::prop::Prop;

#[derive(Clone, Copy)]
pub(in crate::lsp) struct View<'a> {
    pub workspace: &'a Workspace,
    pub file: &'a File,
    pub root: Node<'a>,
}

impl<'a> View<'a> {
    pub fn of<T>(workspace: &Workspace, file: &File, reader: impl FnOnce(View<'_>) -> T) -> T {
        file.text.document.read_as_typed(|root| reader(View { workspace, file, root }))
    }

    pub fn spot(self, offset: usize) -> Spot<'a> {
        Spot::find(self.root, self.file.kind, self.file.text.as_str(), offset)
    }

    /// Reads the scene that the file is, or that it is the edit list of.
    pub fn in_scene<T>(self, reader: impl FnOnce(Object<'_>) -> T) -> Option<T> {
        match self.file.kind {
            FileKind::Scene => self.root.as_object().map(reader),
            FileKind::Edits => {
                let scene = self.workspace.file(&scene_of_edits(&self.file.place), FileKind::Scene)?;
                scene.text.document.read_as_typed(|root| root.as_object().map(reader))
            }
            _ => None,
        }
    }

    /// The prop that an `asset_id` in the file names.
    pub fn prop(self, asset: &str) -> Option<Prop> {
        if let Some(builtin) = Builtin::parse(asset) {
            return Some(builtin.prop());
        }
        self.prop_at(&self.workspace.locator(self.file).locate(asset))
    }

    pub fn prop_at(self, path: &Path) -> Option<Prop> {
        let document = self.workspace.roots.sources.open(FileKind::Prop, path).ok()?;
        Prop::from_document(&document, path).ok().map(|(prop, _)| prop)
    }
}
