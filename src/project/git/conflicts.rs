//! The files that a merge, a rebase or a cherry-pick has left in conflict.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::program::{GitError, Repository};
use crate::base::escape::portable;
use crate::fs::paths::{from_here, resolved};

/// How many paths go on one command line.
const PATHS_AT_ONCE: usize = 100;

pub(crate) struct Conflicts {
    repository: Repository,
    pub files: Vec<Conflicted>,
}

pub(crate) struct Conflicted {
    /// From the working folder.
    pub path: PathBuf,
    /// Ours and theirs, where the side has not deleted it.
    blobs: Vec<String>,
}

impl Conflicts {
    pub fn around(folder: &Path) -> Result<Self, GitError> {
        let repository = Repository::around(folder)?;
        let mut by_name: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for line in repository.fields(&["ls-files", "--unmerged", "-z"])? {
            let Some((entry, name)) = line.split_once('\t') else { continue };
            let blobs = by_name.entry(name.into()).or_default();
            if let [_mode, blob, "2" | "3"] = entry.split(' ').collect::<Vec<_>>()[..] {
                blobs.push(blob.into());
            }
        }
        let files = by_name
            .into_iter()
            .map(|(name, blobs)| Conflicted { path: from_here(&repository.top.join(name)), blobs });
        Ok(Self { files: files.collect(), repository })
    }

    /// What each side has, as it would be checked out.
    pub fn sides(&self, file: &Conflicted) -> Result<Vec<Vec<u8>>, GitError> {
        let path = format!("--path={}", self.name_of(&file.path));
        file.blobs.iter().map(|blob| self.repository.run(&["cat-file", "--filters", &path, blob])).collect()
    }

    /// Stages those of some files that git tracks or would add, whether they are there or deleted.
    pub fn stage(&self, paths: &[PathBuf]) -> Result<(), GitError> {
        let inside = paths.iter().filter(|path| resolved(path).starts_with(&self.repository.top));
        let names: Vec<_> = inside.map(|path| format!(":(literal){}", self.name_of(path))).collect();
        for names in names.chunks(PATHS_AT_ONCE) {
            let mut list = vec!["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"];
            list.extend(names.iter().map(String::as_str));
            for known in self.repository.fields(&list)?.chunks(PATHS_AT_ONCE) {
                let mut update = vec!["update-index", "--add", "--remove", "--"];
                update.extend(known.iter().map(String::as_str));
                self.repository.run(&update)?;
            }
        }
        Ok(())
    }

    fn name_of(&self, path: &Path) -> String {
        let place = resolved(path);
        portable(place.strip_prefix(&self.repository.top).unwrap_or(&place))
    }
}
