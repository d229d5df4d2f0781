//! Opening a scene or a skit, and telling the user what is wrong with it.

use std::path::Path;

use super::{Console, Problem};
use crate::base::kind::FileKind;
use crate::json::{Document, Error};
use crate::model::scene::Scene;
use crate::skit::{Skit, stops_staging};
use crate::sources::Roots;

/// A scene is played in spite of its faults. A skit that has errors is not, and each of them is reported.
pub(super) fn open(path: &Path, roots: &Roots, console: &mut Console) -> Result<Scene, Problem> {
    let document = Document::open(path)?;
    if FileKind::of(path) != Some(FileKind::Skit) {
        let (scene, diagnostics) = Scene::read_at(&document, path, roots)?;
        console.warn_about(path, &diagnostics);
        return Ok(scene);
    }
    let (skit, findings) = Skit::read(&document, path, roots).usable(path)?;
    let (errors, warnings): (Vec<_>, Vec<_>) = findings.into_iter().partition(stops_staging);
    console.warn_about(path, &warnings);
    let Some((last, earlier)) = errors.split_last() else {
        return Ok(skit.into_staged(&warnings, path)?.scene);
    };
    for error in earlier {
        console.report(Error::invalid(path, error.clone()));
    }
    Err(Error::invalid(path, last.clone()).into())
}
