//! The spellings of a path by which files are compared.

use std::path::{Path, PathBuf};
use std::{env, io};

use super::special::link_target;
use crate::base::paths::flattened;

/// An absolute path with every link resolved. On Windows it has no `\\?\` unless it needs one, so it can be
/// compared with other paths, shown, and given to other programs.
pub(crate) fn canonical(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// An absolute path with the links in its folders resolved, as far as those exist. A link to a file
/// keeps its own name.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real = path.ancestors().find(|above| above.is_dir()).and_then(|folder| {
        let below = path.strip_prefix(folder).ok()?;
        Some(canonical(folder).ok()?.components().chain(below.components()).collect())
    });
    flattened(&real.unwrap_or(path))
}

/// Like [`resolved`], but a link to a folder keeps its own name too.
pub(crate) fn place_of(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => resolved(&Path::new(".").join(folder)).join(name),
        _ => resolved(path),
    }
}

/// The file that a write to a path would change, or make.
pub(crate) fn written_place(path: &Path) -> PathBuf {
    resolved(&link_target(path))
}

/// A path as the user would type it from the working folder.
pub(crate) fn from_here(place: &Path) -> PathBuf {
    let relative = env::current_dir().ok().and_then(|here| pathdiff::diff_paths(place, resolved(&here)));
    relative.unwrap_or_else(|| place.into())
}
