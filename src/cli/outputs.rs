//! Where the outputs of a batch go. Names come from input paths, never from inside a file.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Problem;
use crate::base::escape::shown;
use crate::fs::boundary::Boundary;
use crate::fs::output::{self, Destination, OutputKind, has_extension};
use crate::fs::paths::resolved;
use crate::fs::special;
use crate::import::links;
use crate::json::{Document, Error};
use crate::model::prop::ImportRecord;
use crate::project::Asset;

/// Refuses to put a picture of a prop in place of the art that the prop was imported from.
pub(super) fn spare_art(prop: &Path, text: &Document, image: &Path) -> Result<(), Error> {
    // Most props don't name it at all, and those needn't be parsed.
    let name = image.file_name().unwrap_or_default().to_string_lossy();
    if !text.text().contains(&*name) {
        return Ok(());
    }
    match ImportRecord::of(text).and_then(|record| record.link) {
        Some(link) if output::is_same_file(&links::art_of(&resolved(prop), &link), image) => {
            Err(output::occupied(image, &format!("it is the art that {} was imported from", shown(prop))))
        }
        _ => Ok(()),
    }
}

pub(super) fn require_png(path: &Path) -> Result<(), Problem> {
    if has_extension(path, &["png"]) || special::is_stream(path) {
        Ok(())
    } else {
        Err(Problem::failure_at(path, "this must be a .png file"))
    }
}

/// Each input's relative path without its extension. Inputs that would then share a name, on a file
/// system that ignores case too, get a number after it.
pub(super) fn stems<'a>(relatives: impl IntoIterator<Item = &'a Path>) -> Vec<PathBuf> {
    let mut stems = Vec::new();
    let mut taken = HashSet::new();
    for relative in relatives {
        for number in 1.. {
            let mut name = relative.with_extension("").into_os_string();
            if number > 1 {
                name.push(format!("~{number}"));
            }
            let is_free = taken.insert(name.to_string_lossy().to_lowercase());
            if is_free {
                stems.push(name.into());
                break;
            }
        }
    }
    stems
}

/// One output path for each input: `output` itself if it names a file with one of `extensions`, and
/// otherwise a mirror of the inputs under it, with the first extension.
pub(super) fn plan(relatives: &[&Path], output: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Problem> {
    if Destination::of(output, extensions)? == Destination::File {
        let count = relatives.len();
        if count > 1 {
            let reason = format!("one file can't hold the output for {count}; give a folder");
            return Err(Problem::failure_at(output, reason));
        }
        return Ok(vec![output.into(); count]);
    }
    let place = |stem: PathBuf| output.join(stem.with_added_extension(extensions[0]));
    let outputs: Vec<_> = stems(relatives.iter().copied()).into_iter().map(place).collect();
    check_links(&outputs, output)?;
    Ok(outputs)
}

/// A search chooses the names under the folder, so a link there must not lead a write out of the project.
pub(super) fn check_links(outputs: &[PathBuf], folder: &Path) -> Result<(), Error> {
    let under_folder = outputs.iter().flat_map(|path| path.ancestors().take_while(|above| *above != folder));
    let boundary = LazyCell::new(|| Boundary::around(&[folder.into(), ".".into()]));
    let mut seen = HashSet::new();
    under_folder
        .filter(|path| seen.insert(path.as_os_str()) && path.is_symlink())
        .try_for_each(|link| boundary.check(link))
}

/// Each asset with its output, as [`plan`] gives them.
pub(super) fn pair<'a>(
    assets: &'a [Asset],
    output: &Path,
    extensions: &[&str],
) -> Result<Vec<(&'a Asset, PathBuf)>, Problem> {
    let relatives: Vec<_> = assets.iter().map(|asset| asset.relative.as_path()).collect();
    Ok(assets.iter().zip(plan(&relatives, output, extensions)?).collect())
}

/// Where each asset's own picture goes, if there is an `output`. Also checks that the `sheet` of them all may be
/// written.
pub(super) fn pictures(
    assets: &[Asset],
    output: Option<&Path>,
    extensions: &[&str],
    sheet: Option<&Path>,
    force: bool,
) -> Result<Vec<Option<PathBuf>>, Problem> {
    let images: Vec<_> = match output {
        Some(output) => pair(assets, output, extensions)?.into_iter().map(|(_, image)| Some(image)).collect(),
        None => vec![None; assets.len()],
    };
    if let Some(sheet) = sheet {
        require_png(sheet)?;
        OutputKind::Png.check(sheet, force)?;
        output::check_distinct(images.iter().flatten().map(PathBuf::as_path).chain([sheet]))?;
    }
    Ok(images)
}
