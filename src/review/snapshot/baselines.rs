//! Which baseline belongs to which asset.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::artifact::restamped;
use super::capture::suffixes;
use super::folder::Folder;
use super::take;
use crate::base::escape::portable;
use crate::base::kind::FileKind;
use crate::fs::paths::resolved;
use crate::fs::transaction::Replacement;
use crate::json::Error;
use crate::project::Asset;
use crate::project::plan::Reissue;

pub(crate) struct Baselines {
    pub folder: Folder,
    /// Baselines are named for their asset's path from here.
    base: PathBuf,
    /// The files and folders that are being checked, with links resolved.
    scopes: Vec<PathBuf>,
}

/// The folders that baselines' names may be relative to, the best first. They must not depend on which assets one run is given.
fn bases(folder: &Folder) -> Vec<PathBuf> {
    let dir = resolved(&folder.path);
    let here = resolved(Path::new("."));
    let candidates = dir.parent().into_iter().chain([here.as_path()]).chain(dir.ancestors().skip(2));
    candidates.map(Path::to_owned).collect()
}

/// Plans to take an asset's baselines along when it moves between two places, which have their links resolved.
pub(crate) fn follow(
    folders: [&Folder; 2],
    kind: FileKind,
    from: &Path,
    to: &Path,
) -> Result<Vec<Reissue>, Error> {
    let [old_folder, new_folder] = folders;
    let name = |place: &Path, base: &Path, suffix: &str| {
        Some(format!("{}.{suffix}", portable(place.strip_prefix(base).ok()?)))
    };
    let old_bases = bases(old_folder);
    let mut reissues = Vec::new();
    let take = kind.is_played().then(|| take::SUFFIX.into());
    for suffix in suffixes(kind).into_iter().chain(take) {
        let mut found = None;
        for (base, old_name) in old_bases.iter().filter_map(|base| Some((base, name(from, base, &suffix)?))) {
            // Reading comes first, so that a Git LFS pointer is an error and not a stranger's file.
            if old_folder.file(&old_name).is_file()
                && let Some(old) = old_folder.read(&old_name)?
                && old_folder.has(&old_name)
            {
                found = Some((base, old_name, old));
                break;
            }
        }
        let Some((base, old_name, old)) = found else { continue };
        let new_bases =
            if new_folder.path == old_folder.path { vec![base.clone()] } else { bases(new_folder) };
        let Some(new_name) = new_bases.iter().find_map(|base| name(to, base, &suffix)) else { continue };
        let Some(new) = restamped(&old, &new_name) else { continue };
        old_folder.check_inside_project()?;
        new_folder.check(&new_name)?;
        let restamping = Replacement { path: old_folder.file(&old_name), old, new };
        reissues.push(Reissue { restamping, to: new_folder.file(&new_name) });
    }
    Ok(reissues)
}

impl Baselines {
    pub fn new(folder: Folder, scopes: Vec<PathBuf>) -> Self {
        let base = bases(&folder).into_iter().find(|base| scopes.iter().all(|scope| scope.starts_with(base)));
        Self { folder, base: base.unwrap_or_default(), scopes }
    }

    /// What the names of an asset's baselines start with.
    pub fn stem(&self, asset: &Asset) -> String {
        portable(resolved(&asset.path).strip_prefix(&self.base).unwrap_or(&asset.relative))
    }

    /// The baselines, within the scopes, whose assets are known to be gone. Those `in_use` are not looked at.
    pub fn orphans(&self, in_use: impl Fn(&str) -> bool) -> Vec<String> {
        let mut names = self.folder.names_except(in_use);
        names.retain(|name| {
            // A name is the asset's path and then two extensions, as in `axe.prop.thumbnail.png`.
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
