//! The disk, with a memory for what its folders hold. Listing ten thousand props takes longer than a key press should.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use crate::fs::disk::Disk;
use crate::sources::Sources;

#[derive(Default)]
pub(in crate::lsp) struct Listings(Mutex<HashMap<PathBuf, Arc<Listing>>>);

/// Names are in order.
#[derive(Default)]
pub(in crate::lsp) struct Listing {
    pub files: Vec<OsString>,
    pub folders: Vec<OsString>,
    /// When the folder had last changed. The listing holds for as long as that is so.
    changed: Option<SystemTime>,
}

impl Listings {
    pub fn of(&self, folder: &Path) -> Arc<Listing> {
        let folder = Disk.target(&Path::new(".").join(folder));
        let Ok(changed) = folder.metadata().and_then(|found| found.modified()) else { return Arc::default() };
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listing) = known().get(&folder).filter(|listing| listing.changed == Some(changed)) {
            return listing.clone();
        }
        let mut listing = Listing { changed: Some(changed), ..Listing::default() };
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| !kind.is_file() && entry.path().is_dir());
            let names = if is_folder { &mut listing.folders } else { &mut listing.files };
            names.push(entry.file_name());
        }
        listing.files.sort_unstable();
        listing.folders.sort_unstable();
        let listing = Arc::new(listing);
        known().insert(folder, listing.clone());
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
