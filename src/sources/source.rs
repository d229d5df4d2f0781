//! What a source of files can be asked.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::privacy;
use crate::base::kind::FileKind;
use crate::json::{Document, Error, limits};

/// The disk, files in memory, a git revision, or unsaved text over one of those.
pub(crate) trait Sources: Send + Sync {
    /// The error for a file of more than `limit` bytes is of the kind `FileTooLarge`.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    fn is_file(&self, path: &Path) -> bool;

    /// In any order, and as they are spelled.
    fn names_in(&self, folder: &Path) -> Vec<OsString>;

    /// An absolute path, with the links in its folders resolved. There need be no such file.
    fn place(&self, path: &Path) -> PathBuf;

    /// Like [`Sources::place`], and for a link, the file that it leads to.
    fn target(&self, path: &Path) -> PathBuf;

    /// The folder under which Godot keeps each project's `user://`.
    fn data_folder(&self) -> PathBuf;

    /// The text that an editor has for a file, in place of what is saved.
    fn unsaved(&self, _path: &Path) -> Option<&Document> {
        None
    }

    /// Opens a file that another names as an asset, unless it is something else.
    fn open(&self, kind: FileKind, path: &Path) -> Result<Document, Error> {
        let bytes = self.read(path, limits::FILE_BYTES).map_err(|cause| match cause.kind() {
            ErrorKind::FileTooLarge => Error::too_large(path),
            _ => Error::unreadable(path, cause),
        })?;
        privacy::require_kind(kind, path, &self.target(path), &bytes)?;
        Document::from_bytes(&bytes, encoding_rs::UTF_8, path)
    }
}
