//! `--changed REV`: narrowing a batch to what a change can have affected.

use std::path::{Path, PathBuf};

use super::Problem;
use crate::base::kind::FileKind;
use crate::project::Asset;
use crate::project::git::Revision;
use crate::project::index::paths_used_by;
use crate::sources::Roots;

#[derive(clap::Args)]
pub(super) struct ChangedArg {
    /// Only files that are new or changed since a git revision, and those that use them. `main...` is where this branch began
    #[arg(long, value_name = "REV")]
    changed: Option<String>,
}

pub(super) struct Changed(Revision);

impl ChangedArg {
    pub fn is_given(&self) -> bool {
        self.changed.is_some()
    }

    /// `None` without the option. Each path may be in another repository.
    pub fn since(&self, paths: &[PathBuf]) -> Result<Option<Changed>, Problem> {
        let Some(name) = &self.changed else { return Ok(None) };
        Ok(Some(Changed(Revision::find(name, paths)?)))
    }
}

impl Changed {
    pub fn has(&self, file: &Path) -> bool {
        self.0.has_changed(file)
    }

    /// Whether an asset, its settings, an ignore file above it or a file that it uses has changed.
    pub fn affects(&self, asset: &Asset, roots: &Roots) -> bool {
        self.0.has_changed_above(&asset.place)
            || asset.config.file.as_deref().is_some_and(|settings| self.has(settings))
            || self.reaches(&asset.path, asset.kind, roots)
    }

    /// Whether a file, or one that it uses, has changed.
    pub fn reaches(&self, file: &Path, kind: FileKind, roots: &Roots) -> bool {
        self.has(file) || paths_used_by(file, kind, roots).iter().any(|used| self.has(used))
    }
}
