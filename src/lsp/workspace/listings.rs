//! The disk, with a memory for what its folders hold. Listing ten thousand props takes longer than a key press should.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::fs::disk::Disk;
use crate::sources::Sources;

#[derive(Default)]
pub(in crate::lsp) struct Listings {
    /// By folder, with every link resolved.
    known: Mutex<HashMap<PathBuf, Arc<Listing>>>,
    /// How many listings have turned out to be stale.
    changes: AtomicU64,
}

/// Names are in order.
#[derive(Default)]
pub(in crate::lsp) struct Listing {
    pub files: Vec<OsString>,
    pub folders: Vec<OsString>,
    /// When the folder had last changed. The listing holds for as long as that is so.
    changed: Option<SystemTime>,
}

fn time_of_change(folder: &Path) -> Option<SystemTime> {
    folder.metadata().and_then(|found| found.modified()).ok()
}

impl Listings {
    fn known(&self) -> MutexGuard<'_, HashMap<PathBuf, Arc<Listing>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A number that stays the same for as long as every listing so far holds.
    pub(super) fn revision(&self) -> u64 {
        let mut known = self.known();
        let stale =
            known.extract_if(|folder, listing| listing.changed != time_of_change(folder)).count() as u64;
        self.changes.fetch_add(stale, Ordering::Relaxed) + stale
    }

    pub fn of(&self, folder: &Path) -> Arc<Listing> {
        let folder = Disk.target(&Path::new(".").join(folder));
        let changed = time_of_change(&folder);
        match self.known().get(&folder) {
            Some(listing) if listing.changed == changed => return listing.clone(),
            Some(_) => _ = self.changes.fetch_add(1, Ordering::Relaxed),
            None if changed.is_none() => return Arc::default(),
            None => {}
        }
        let mut listing = Listing { changed, ..Listing::default() };
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| !kind.is_file() && entry.path().is_dir());
            let names = if is_folder { &mut listing.folders } else { &mut listing.files };
            names.push(entry.file_name());
        }
        listing.files.sort_unstable();
        listing.folders.sort_unstable();
        let listing = Arc::new(listing);
        self.known().insert(folder, listing.clone());
        listing
    }
}

impl Sources for Listings {
    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let listing = self.of(folder);
        [&listing.files[..], &listing.folders[..]].concat()
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Disk.read(path, limit)
    }

    fn is_file(&self, path: &Path) -> bool {
        Disk.is_file(path)
    }

    fn place(&self, path: &Path) -> PathBuf {
        Disk.place(path)
    }

    fn target(&self, path: &Path) -> PathBuf {
        Disk.target(path)
    }

    fn data_folder(&self) -> PathBuf {
        Disk.data_folder()
    }
}
