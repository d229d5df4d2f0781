//! The steps of one change, as its journal holds them.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::base::escape::portable;
use crate::fs::mapping::Mapping;

pub(super) const VERSION: u32 = 1;

/// In memory a path is absolute, with its folders' links resolved.
#[derive(Serialize, Deserialize)]
pub(super) struct Record<P = PathBuf> {
    pub version: u32,
    /// Random. It starts the name of each staged file.
    pub id: u64,
    pub command: String,
    /// Each gets a staging folder.
    pub folders: Vec<P>,
    /// Those that have to be made, the outermost first.
    pub new_folders: Vec<P>,
    pub steps: Vec<Step<P>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Step<P = PathBuf> {
    /// With the checksums of the contents.
    Replace {
        path: P,
        old: u64,
        new: u64,
    },
    Remove {
        path: P,
    },
    /// With the checksum of a file that is no asset.
    Move {
        from: P,
        to: P,
        content: Option<u64>,
    },
}

/// A path from the journal's folder, so that a project can be renamed or copied with its journal.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum StoredPath {
    Text(String),
    NotUnicode(OsString),
}

impl StoredPath {
    pub fn of(place: &Path, home: &Path) -> Self {
        let relative = pathdiff::diff_paths(place, home).unwrap_or_else(|| place.into());
        if relative.to_str().is_some() {
            Self::Text(portable(&relative))
        } else {
            Self::NotUnicode(relative.into())
        }
    }

    pub fn under(&self, home: &Path) -> PathBuf {
        crate::base::paths::flattened(&match self {
            Self::Text(path) => home.join(path),
            Self::NotUnicode(path) => home.join(path),
        })
    }
}

impl<P> Record<P> {
    pub fn with_paths<Q>(&self, convert: impl Fn(&P) -> Q) -> Record<Q> {
        let step = |step: &Step<P>| match step {
            Step::Replace { path, old, new } => Step::Replace { path: convert(path), old: *old, new: *new },
            Step::Remove { path } => Step::Remove { path: convert(path) },
            Step::Move { from, to, content } => {
                Step::Move { from: convert(from), to: convert(to), content: *content }
            }
        };
        Record {
            version: self.version,
            id: self.id,
            command: self.command.clone(),
            folders: self.folders.iter().map(&convert).collect(),
            new_folders: self.new_folders.iter().map(&convert).collect(),
            steps: self.steps.iter().map(step).collect(),
        }
    }
}

impl Record {
    /// Its folders, where they are before the moves and after them.
    pub fn folders_at_any_time(&self) -> Vec<PathBuf> {
        let mut mapping = Mapping::default();
        for step in &self.steps {
            if let Step::Move { from, to, .. } = step {
                mapping.0.insert(from.clone(), to.clone());
            }
        }
        let moved = self.folders.iter().filter_map(|folder| mapping.get(folder));
        moved.chain(self.folders.iter().cloned()).collect()
    }
}

pub(super) fn checksum(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

/// `None` for anything but a plain file.
pub(super) fn checksum_of_file(path: &Path) -> io::Result<Option<u64>> {
    if !path.symlink_metadata().is_ok_and(|found| found.is_file()) {
        return Ok(None);
    }
    let mut hasher = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(Some(hasher.digest()))
}
