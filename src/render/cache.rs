//! Rendered files on disk, keyed by everything that went into them.
//!
//! An entry is a checksum and then the file. One that is missing, damaged or unwritable only costs
//! a render, so nothing here fails.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use crate::document::write;

/// Raise this when the same input starts to give other pixels within one version of the crate.
const RENDERER_REVISION: u8 = 1;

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

    /// The bytes for these inputs, and whether they came from the cache.
    pub fn get_or_render(&self, inputs: &[&[u8]], render: impl FnOnce() -> Vec<u8>) -> (Vec<u8>, bool) {
        let Some(folder) = &self.folder else { return (render(), false) };
        let key = key(inputs);
        let path = folder.join(format!("{key:032x}"));
        let checksum = |bytes: &[u8]| xxh3_64_with_seed(bytes, key as u64).to_le_bytes();
        let stored = || self.stored.lock().unwrap_or_else(|poisoned| poisoned.into_inner());

        if let Ok(entry) = fs::read(&path)
            && let Some((sum, bytes)) = entry.split_first_chunk()
            && *sum == checksum(bytes)
        {
            return (bytes.to_vec(), !stored().contains(&key));
        }
        let bytes = render();
        stored().insert(key);
        let _ = write::derived(&path, &[&checksum(&bytes), bytes.as_slice()].concat());
        (bytes, false)
    }
}

fn key(inputs: &[&[u8]]) -> u128 {
    let mut hasher = Xxh3Default::new();
    for part in [env!("CARGO_PKG_VERSION").as_bytes(), &[RENDERER_REVISION]].iter().chain(inputs) {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.digest128()
}
