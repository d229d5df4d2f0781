//! A git revision as a source of assets.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::program::GitError;
use super::revision::{OldFile, Revision};
use crate::fs::disk::Disk;
use crate::json::lfs;
use crate::sources::Sources;

/// What has not changed since is read from the disk.
pub(crate) struct Checkout {
    revision: Arc<Revision>,
    /// A reader would take this for a missing file, and go on.
    failure: OnceLock<GitError>,
}

impl Checkout {
    pub fn of(revision: Arc<Revision>) -> Self {
        Self { revision, failure: OnceLock::new() }
    }

    /// Fails if git could not give one of the files that have been asked for.
    pub fn check(&self) -> Result<(), GitError> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn old_file(&self, path: &Path) -> Option<OldFile> {
        self.revision.read(path).unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            None
        })
    }
}

impl Sources for Checkout {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let OldFile { place, bytes } = self.old_file(path).ok_or(ErrorKind::NotFound)?;
        let Some(bytes) = bytes else { return Disk.read(&place, limit) };
        if let Err(pointer) = lfs::refuse_pointer(path, &bytes) {
            self.failure.get_or_init(|| GitError(pointer.to_string()));
        }
        if bytes.len() as u64 > limit { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.old_file(path).is_some()
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        Disk.names_in(folder)
    }

    fn place(&self, path: &Path) -> PathBuf {
        Disk.place(path)
    }

    fn target(&self, path: &Path) -> PathBuf {
        self.revision.place_then(path).unwrap_or_else(|_| self.place(path))
    }

    fn data_folder(&self) -> PathBuf {
        Disk.data_folder()
    }
}
