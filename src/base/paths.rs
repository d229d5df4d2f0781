//! What can be told from the spelling of a path alone.

use std::path::{Component, Path, PathBuf};

/// A path with each `..` taken out together with the folder before it.
pub(crate) fn flattened(path: &Path) -> PathBuf {
    let mut flat = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir if flat.file_name().is_some() => {
                flat.pop();
            }
            Component::CurDir => {}
            part => flat.push(part),
        }
    }
    flat
}
