//! What a transaction is to do.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::base::escape::shown;
use crate::json::{Document, Error};

/// These are made in the order of the fields, so a file is replaced under the name that it has before it moves.
#[derive(Default)]
pub(crate) struct Changes {
    pub replacements: Vec<Replacement>,
    pub removals: Vec<PathBuf>,
    pub moves: Vec<Move>,
}

/// New content for a file, as long as it still has the content that this was made from.
#[derive(Clone)]
pub(crate) struct Replacement {
    pub path: PathBuf,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// Of a file or a folder. It never replaces anything.
#[derive(Clone)]
pub(crate) struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

impl Changes {
    pub(super) fn is_empty(&self) -> bool {
        self.replacements.is_empty() && self.removals.is_empty() && self.moves.is_empty()
    }
}

impl Replacement {
    pub fn new(path: &Path, old: &Document, new: &Document) -> Result<Self, Error> {
        Ok(Self { path: path.into(), old: old.to_bytes(), new: new.to_file_bytes(path)? })
    }

    /// The error for when the file no longer has the old content.
    pub(super) fn outdated(&self) -> Error {
        Error::refusal(&self.path, "another program has changed it since it was read")
    }
}

impl Move {
    /// On a file system that ignores case, a file that only changes its case seems to be in its own way.
    pub fn is_blocked(&self) -> bool {
        let folded = |path: &Path| crate::fs::paths::place_of(path).to_string_lossy().to_lowercase();
        let is_listed = || {
            let entries = Path::new(".").join(self.to.with_file_name("")).read_dir().into_iter().flatten();
            entries.flatten().any(|entry| Some(&*entry.file_name()) == self.to.file_name())
        };
        self.to.symlink_metadata().is_ok() && (folded(&self.from) != folded(&self.to) || is_listed())
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} → {}", shown(&self.from), shown(&self.to))
    }
}
