//! Unsaved text, laid over the files that it will replace.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::source::Sources;
use crate::json::Document;

pub(crate) struct Overlay {
    pub saved: Arc<dyn Sources>,
    /// By their files, with every link resolved. A file need not exist yet.
    pub unsaved: BTreeMap<PathBuf, Arc<Document>>,
}

impl Sources for Overlay {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.unsaved(path).map(Document::to_bytes) {
            None => self.saved.read(path, limit),
            Some(bytes) if bytes.len() as u64 > limit => Err(ErrorKind::FileTooLarge.into()),
            Some(bytes) => Ok(bytes),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.saved.is_file(path) || self.unsaved(path).is_some()
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let mut names = self.saved.names_in(folder);
        let folder = self.target(folder);
        let is_new_here = |file: &&PathBuf| file.parent() == Some(&folder) && !self.saved.is_file(file);
        names.extend(
            self.unsaved.keys().filter(is_new_here).filter_map(|file| Some(file.file_name()?.into())),
        );
        names
    }

    fn place(&self, path: &Path) -> PathBuf {
        self.saved.place(path)
    }

    fn target(&self, path: &Path) -> PathBuf {
        self.saved.target(path)
    }

    fn data_folder(&self) -> PathBuf {
        self.saved.data_folder()
    }

    fn unsaved(&self, path: &Path) -> Option<&Document> {
        self.unsaved.get(&self.target(path)).map(Arc::as_ref)
    }
}
