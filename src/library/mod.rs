//! Naming assets: the paths by which they refer to each other, built-in props and samples.

mod builtin;
pub(crate) mod godot;
mod roots;
#[cfg(feature = "cli")]
pub(crate) mod samples;

use std::path::Path;

pub(crate) use builtin::Builtin;
pub(crate) use roots::{CONFIG_FILE, Locator, Roots, is_project};

pub(crate) use crate::document::kind::{Kind, edits_of_scene, scene_of_edits};
pub(crate) use crate::document::paths::{canonical, flattened, resolved};
use crate::document::{Diagnostic, Document, Error, Finding, Findings, Node};
use crate::theme::Theme;

/// Reads the theme at `path`, whose font paths start from there.
pub(crate) fn read_theme(root: Node<'_>, findings: &mut Findings, path: &Path) -> Result<Theme, Finding> {
    let locator = Roots::default().locator(path);
    Theme::read(root, findings, &|font| locator.locate(font))
}

pub(crate) fn load_theme(path: &Path) -> Result<(Theme, Vec<Diagnostic>), Error> {
    Document::open_as(Kind::Theme, path)?.read(|root, findings| read_theme(root, findings, path)).usable(path)
}
