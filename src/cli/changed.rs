//! `--changed REV`: narrowing a batch to what a change can have affected.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Problem;
use crate::library::{Kind, Roots, resolved};
use crate::project::Asset;
use crate::project::git::{self, Revision};
use crate::project::index::used_by_file;

#[derive(clap::Args)]
pub(super) struct ChangedArg {
    /// Only files that are new or changed since a git revision, and those that use them. `main...` is where this branch began
    #[arg(long, value_name = "REV")]
    changed: Option<String>,
}

/// The files that differ from a revision, with the links in their folders resolved.
pub(super) struct Changed(HashSet<PathBuf>);

impl ChangedArg {
    pub fn is_given(&self) -> bool {
        self.changed.is_some()
    }

    /// `None` without the option. Each path may be in another repository.
    pub fn since(&self, paths: &[PathBuf]) -> Result<Option<Changed>, Problem> {
        let Some(name) = &self.changed else { return Ok(None) };
        let (mut files, mut repositories) = (HashSet::new(), HashSet::new());
        for path in paths {
            let is_new_repository = repositories.insert(git::top_of(path));
            if is_new_repository {
                let changed = Revision::find(name, path)?.changed_files()?;
                files.extend(changed.into_iter().flat_map(|file| [file.old, file.new]).flatten());
            }
        }
        Ok(Some(Changed(files)))
    }
}

impl Changed {
    pub fn has(&self, file: &Path) -> bool {
        self.0.contains(&resolved(file))
            || fs::canonicalize(file).is_ok_and(|target| self.0.contains(&target))
    }

    /// Whether an asset, its settings or a file that it uses has changed.
    pub fn affects(&self, asset: &Asset, roots: &Roots) -> bool {
        asset.config.file.as_deref().is_some_and(|settings| self.has(settings))
            || self.reaches(&asset.path, asset.kind, roots)
    }

    /// Whether a file, or one that it uses, has changed.
    pub fn reaches(&self, file: &Path, kind: Kind, roots: &Roots) -> bool {
        self.has(file) || used_by_file(file, kind, roots).iter().any(|used| self.has(used))
    }
}
