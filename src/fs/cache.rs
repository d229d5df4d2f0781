//! Rendered files and verdicts on disk, keyed by everything that went into them.
//!
//! An entry is a checksum and then the file. One that is missing, damaged or unwritable only costs
//! a render, so nothing here fails.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use super::write;
use crate::picture::REVISION;

/// A file takes at least this much of a disk.
const BLOCK_BYTES: u64 = 4096;

/// Tells one build of stickstage from another of the same version.
pub(crate) static BUILD: LazyLock<String> = LazyLock::new(|| {
    let program = env::current_exe().and_then(fs::metadata);
    format!("{:?}", program.map(|file| (file.len(), file.modified().ok())).ok())
});

pub(crate) struct Cache {
    /// `None` turns the cache off.
    folder: Option<PathBuf>,
    /// Keys stored by this process. They never count as hits, so that what two identical files
    /// report doesn't depend on which thread came first.
    stored: Mutex<HashSet<u128>>,
}

impl Cache {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, stored: Mutex::default() }
    }

    /// The bytes for these inputs, if an earlier process stored them.
    pub fn get(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        let key = key(inputs);
        let entry = fs::read(self.path(key)?).ok()?;
        let (sum, bytes) = entry.split_first_chunk()?;
        (*sum == checksum(key, bytes) && !self.stored().contains(&key)).then(|| bytes.to_vec())
    }

    pub fn put(&self, inputs: &[&[u8]], bytes: &[u8]) {
        let key = key(inputs);
        if let Some(path) = self.path(key)
            && self.stored().insert(key)
        {
            let _ = write::derived(&path, &[&checksum(key, bytes), bytes].concat());
        }
    }

    pub fn is_on(&self) -> bool {
        self.folder.is_some()
    }

    /// If this process has added anything, removes the oldest entries until the rest fit `most_bytes`.
    pub fn prune(&self, most_bytes: u64) {
        if self.stored().is_empty() {
            return;
        }
        let Some(folder) = self.folder.as_ref() else { return };
        let entry = |file: fs::DirEntry| {
            let is_ours = file
                .file_name()
                .to_str()
                .is_some_and(|name| name.len() == 32 && u128::from_str_radix(name, 16).is_ok());
            if !is_ours {
                return None;
            }
            let found = file.metadata().ok()?;
            Some((found.modified().ok()?, file.path(), found.len().next_multiple_of(BLOCK_BYTES)))
        };
        let mut entries: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().filter_map(entry).collect();
        entries.sort();
        let mut total = 0;
        for (_, path, bytes) in entries.into_iter().rev() {
            total += bytes;
            if total > most_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }

    fn path(&self, key: u128) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{key:032x}")))
    }

    fn stored(&self) -> MutexGuard<'_, HashSet<u128>> {
        self.stored.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn checksum(key: u128, bytes: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(bytes, key as u64).to_le_bytes()
}

fn key(inputs: &[&[u8]]) -> u128 {
    let mut hasher = Xxh3Default::new();
    for part in [env!("CARGO_PKG_VERSION").as_bytes(), &REVISION.to_le_bytes()].iter().chain(inputs) {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.digest128()
}
