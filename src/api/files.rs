//! Assets in memory.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::drawing::Theme;
use crate::base::kind::FileKind;
use crate::check::{Checker, Request, Settings};
use crate::json::{Diagnostic, Document, Error};
use crate::model::scene::Scene;
use crate::model::theme;
use crate::skit;
use crate::sources::{Memory, Roots};

/// Files in memory, for a program that has no disk or keeps its assets in an archive.
///
/// Paths work as they do on disk. `res://` is the nearest folder that has a `project.godot` or a `stickstage.toml`,
/// which may be empty, or else the parent of the scene's folder.
///
/// ```
/// let mut files = stickstage::Files::new();
/// files.add("props/sword.prop", std::fs::read("props/sword.prop")?);
/// files.add("scenes/armoury.scene", r#"{"version": "1.0", "objects": [
///     {"id": "sword", "type": "prop", "asset_id": "res://props/sword.prop", "position": {"x": 0, "y": 0}}]}"#);
/// let (scene, diagnostics) = files.scene("scenes/armoury.scene")?;
/// assert!(diagnostics.is_empty() && scene.object_ids().eq(["sword"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Files(Arc<Memory>);

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Files").finish_non_exhaustive()
    }
}

impl Files {
    /// With no files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces the one at that path. Scenes that are already loaded don't change.
    pub fn add(&mut self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        Arc::make_mut(&mut self.0).insert(path.as_ref(), bytes.as_ref());
    }

    /// Like [`Scene::load`], with the scene and its assets from these files.
    pub fn scene(&self, path: impl AsRef<Path>) -> Result<(Scene, Vec<Diagnostic>), Error> {
        skit::open_scene(path.as_ref(), &self.roots())
    }

    /// Like [`Theme::load`], with the theme and its fonts from these files.
    pub fn theme(&self, path: impl AsRef<Path>) -> Result<(Theme, Vec<Diagnostic>), Error> {
        let (theme, diagnostics) = theme::Theme::open(path.as_ref(), &self.roots())?;
        Ok((Theme(theme), diagnostics))
    }

    /// Like [`validate`](crate::validate), with whatever the text refers to from these files.
    pub fn validate(&self, text: &str, path: impl AsRef<Path>) -> Vec<Diagnostic> {
        findings(text, path.as_ref(), self.roots())
    }

    fn roots(&self) -> Roots {
        Roots::within(self.0.clone())
    }
}

pub(crate) fn findings(text: &str, path: &Path, roots: Roots) -> Vec<Diagnostic> {
    let document = match Document::from_text(text, path) {
        Ok(document) => document,
        Err(Error::Invalid { diagnostic, .. }) => return vec![*diagnostic],
        Err(error) => unreachable!("text in memory can always be read: {error}"),
    };
    let kind = FileKind::of(path).filter(|kind| FileKind::ASSETS.contains(kind)).unwrap_or(FileKind::Prop);
    Checker::new(roots).check(Request::new(path, kind, &document), &Settings::default()).findings
}
