//! Which exports were found to be up to date before, so that `build` needn't make them again to know.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::fs::cache::{BUILD, Cache};

/// Of a recipe and of what some files hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Stamp(u128);

impl Stamp {
    pub fn of(recipe: &str) -> Self {
        Self(0).with(recipe.as_bytes())
    }

    fn with(self, bytes: &[u8]) -> Self {
        Self(xxh3_128_with_seed(bytes, self.0 as u64) ^ self.0.rotate_left(1))
    }

    /// `None` if one of them can't be read.
    pub fn with_files(self, files: &[impl AsRef<Path>]) -> Option<Self> {
        files.iter().map(AsRef::as_ref).try_fold(self, |stamp, file| {
            if !file.is_file() {
                return None;
            }
            let bytes = fs::read(file).ok()?;
            Some(stamp.with(file.as_os_str().as_encoded_bytes()).with(&bytes))
        })
    }
}

/// One entry of the cache holds it for a whole project.
pub(crate) struct Memo {
    cache: Cache,
    project: Vec<u8>,
    earlier: HashSet<Stamp>,
    current: Mutex<BTreeSet<Stamp>>,
}

impl Memo {
    pub fn load(cache: Cache, project: &Path) -> Self {
        let project = project.as_os_str().as_encoded_bytes().to_vec();
        let bytes = cache.get(&[BUILD.as_bytes(), &project]).unwrap_or_default();
        let earlier = bytes.as_chunks().0.iter().map(|stamp| Stamp(u128::from_le_bytes(*stamp))).collect();
        Self { cache, project, earlier, current: Mutex::default() }
    }

    pub(super) fn knows(&self, stamp: Stamp) -> bool {
        self.earlier.contains(&stamp)
    }

    pub(super) fn keep(&self, stamp: Stamp) {
        self.current.lock().unwrap_or_else(PoisonError::into_inner).insert(stamp);
    }

    /// Stores what was kept in place of what was known, and gives the cache back.
    pub fn save(self) -> Cache {
        let current = self.current.into_inner().unwrap_or_else(PoisonError::into_inner);
        if current.iter().any(|stamp| !self.earlier.contains(stamp)) {
            let bytes: Vec<_> = current.iter().flat_map(|stamp| stamp.0.to_le_bytes()).collect();
            self.cache.put(&[BUILD.as_bytes(), &self.project], &bytes);
        }
        self.cache
    }
}
