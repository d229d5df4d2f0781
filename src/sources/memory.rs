//! Files that are held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::source::Sources;
use crate::base::paths::flattened;

/// It has no links, and its relative paths start at its top.
#[derive(Clone, Default)]
pub(crate) struct Memory(BTreeMap<PathBuf, Arc<[u8]>>);

impl Memory {
    pub fn insert(&mut self, path: &Path, bytes: &[u8]) {
        self.0.insert(self.place(path), bytes.into());
    }
}

impl Sources for Memory {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.0.get(&self.place(path)) {
            None => Err(io::Error::new(ErrorKind::NotFound, "it has not been added")),
            Some(bytes) if bytes.len() as u64 > limit => Err(ErrorKind::FileTooLarge.into()),
            Some(bytes) => Ok(bytes.to_vec()),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(&self.place(path))
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let folder = self.place(folder);
        let inside = self.0.range(folder.clone()..).map_while(|(path, _)| path.strip_prefix(&folder).ok());
        let names: BTreeSet<_> = inside.filter_map(|path| path.iter().next()).collect();
        names.into_iter().map(OsString::from).collect()
    }

    fn place(&self, path: &Path) -> PathBuf {
        flattened(&Path::new("/").join(path))
    }

    fn target(&self, path: &Path) -> PathBuf {
        self.place(path)
    }

    fn data_folder(&self) -> PathBuf {
        PathBuf::new()
    }
}
