//! Which baseline belongs to which asset.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Folder;
use crate::document::escape::portable;
use crate::library::resolved;
use crate::project::Asset;

pub(crate) struct Baselines {
    pub folder: Folder,
    /// Baselines are named for their asset's path from here.
    base: PathBuf,
    /// The files and folders that are being checked, with links resolved.
    scopes: Vec<PathBuf>,
}

impl Baselines {
    pub fn new(folder: Folder, scopes: Vec<PathBuf>) -> Self {
        // Names must not depend on which assets one run is given, so they start from a fixed folder.
        let (dir, here) = (resolved(&folder.path), resolved(Path::new(".")));
        let mut candidates = dir.parent().into_iter().chain([here.as_path()]).chain(dir.ancestors().skip(2));
        let base = candidates.find(|folder| scopes.iter().all(|scope| scope.starts_with(folder)));
        Self { folder, base: base.unwrap_or(Path::new("")).into(), scopes }
    }

    /// What the names of an asset's baselines start with.
    pub fn stem(&self, asset: &Asset) -> String {
        portable(resolved(&asset.path).strip_prefix(&self.base).unwrap_or(&asset.relative))
    }

    /// The baselines, within the scopes, whose assets are known to be gone.
    pub fn orphans(&self) -> Vec<String> {
        let mut names = self.folder.names();
        names.retain(|name| {
            let asset = self.base.join(name).with_extension("").with_extension("");
            self.scopes.iter().any(|scope| asset.starts_with(scope)) && is_gone(&asset)
        });
        names
    }
}

/// Whether a readable folder says that there is no such file. Behind a broken link, or in a folder
/// that is closed to this user, it may only be out of reach.
fn is_gone(path: &Path) -> bool {
    match path.symlink_metadata() {
        Ok(found) => found.is_dir(),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            let nearest = path.ancestors().find(|above| above.symlink_metadata().is_ok());
            nearest.is_some_and(Path::exists)
        }
        Err(_) => false,
    }
}
