//! Loading assets from the disk. `api::Files` does the same from memory.

use std::path::Path;

use crate::api::{self, Take, Theme};
use crate::json::{Diagnostic, Document, Error};
use crate::model::clip::Clip;
use crate::model::prop::{Prop, lints};
use crate::model::rig::Figure;
use crate::model::scene::{Assets, Scene};
use crate::model::theme;
use crate::skit;
use crate::sources::Roots;

impl Prop {
    /// Reads a `.prop` file, with the defects that reading had to forgive.
    ///
    /// ```
    /// let (sword, diagnostics) = stickstage::Prop::load("props/sword.prop")?;
    /// assert_eq!(sword.name(), "Sword");
    /// assert!(diagnostics.is_empty());
    /// # Ok::<(), stickstage::Error>(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<(Self, Vec<Diagnostic>), Error> {
        Self::from_document(&Document::open(path.as_ref())?, path.as_ref())
    }

    /// Like [`Prop::load`], with only the defects that make what is drawn or held differ from the file.
    pub(crate) fn load_for_use(path: &Path) -> Result<(Self, Vec<Diagnostic>), Error> {
        Self::for_use(&Document::open(path)?, path)
    }

    /// Like [`Prop::load_for_use`], for a file that has been read.
    pub(crate) fn for_use(document: &Document, path: &Path) -> Result<(Self, Vec<Diagnostic>), Error> {
        let (prop, mut diagnostics) = Self::from_document(document, path)?;
        diagnostics.retain(|found| found.changes_meaning() || lints::hides_art(found));
        Ok((prop, diagnostics))
    }
}

impl Scene {
    /// Reads a `.scene` or a `.skit` file and its assets, with the defects that reading had to forgive. A skit that
    /// has an error is refused.
    ///
    /// ```
    /// let (scene, _) = stickstage::Scene::load("scenes/greeting.scene")?;
    /// assert!(scene.object_ids().any(|id| id == "sam"));
    /// # Ok::<(), stickstage::Error>(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<(Self, Vec<Diagnostic>), Error> {
        skit::read_scene(&Document::open(path.as_ref())?, path.as_ref(), &Roots::on_disk())
    }

    /// Like [`Scene::load`], for the text of a file at `path`. The file need not exist. Its assets are read from
    /// beside it.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<(Self, Vec<Diagnostic>), Error> {
        let path = path.as_ref();
        skit::read_scene(&Document::from_text(text, path)?, path, &Roots::on_disk())
    }
}

impl Theme {
    /// Reads a theme file. A key that is missing or faulty has the default theme's value, and each fault is returned.
    pub fn load(path: impl AsRef<Path>) -> Result<(Self, Vec<Diagnostic>), Error> {
        let (theme, diagnostics) = theme::Theme::open(path.as_ref(), &Roots::on_disk())?;
        Ok((Self(theme), diagnostics))
    }

    /// Like [`Theme::load`], for the text of a file at `path`. The file need not exist. Fonts are read from beside it.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<(Self, Vec<Diagnostic>), Error> {
        let path = path.as_ref();
        let document = Document::from_text(text, path)?;
        let (theme, diagnostics) = theme::Theme::read_at(&document, path, &Roots::on_disk()).usable(path)?;
        Ok((Self(theme), diagnostics))
    }
}

impl Take {
    /// Reads a `.take` file, with the defects that reading had to forgive.
    pub fn load(path: impl AsRef<Path>) -> Result<(Self, Vec<Diagnostic>), Error> {
        Self::read(&Document::open(path.as_ref())?, path.as_ref())
    }
}

impl Figure {
    pub fn load(path: &Path) -> Result<(Self, Vec<Diagnostic>), Error> {
        Self::open(path, &Roots::on_disk())
    }

    pub fn open(path: &Path, roots: &Roots) -> Result<(Self, Vec<Diagnostic>), Error> {
        Self::read_dressed(&Document::open(path)?, &mut Assets::beside(roots.locator(path))).usable(path)
    }
}

impl Clip {
    pub fn load(path: &Path) -> Result<(Self, Vec<Diagnostic>), Error> {
        Document::open(path)?.read(Self::read).usable(path)
    }
}

/// Everything that `stickstage validate --no-config` would find in a file with this text, in file order.
///
/// The file need not exist. The ending of `path` says which kind of asset it is, and an unknown ending is taken for
/// a prop. The files that a scene or a theme refers to are read from beside `path`.
///
/// Text that can't be read at all gives one finding that says why.
///
/// ```
/// let text = r#"{"version": "1.0", "prop_name": "Air", "shapes": [}"#;
/// let findings = stickstage::validate(text, "air.prop");
/// assert_eq!((findings[0].line, findings[0].column), (1, 51));
/// ```
pub fn validate(text: &str, path: impl AsRef<Path>) -> Vec<Diagnostic> {
    api::findings(text, path.as_ref(), Roots::on_disk())
}
