//! Reading the files that a user names, which may be links or pipes.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::paths::canonical;
use super::{sharing, special};
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::json::{Document, Error, lfs, read_within_limit};
use crate::sources::{Sources, privacy};

impl Error {
    pub(crate) fn read(path: &Path, cause: io::Error) -> Self {
        Self::unreadable(path, explained(path, cause))
    }
}

/// "Not found" is puzzling for a link that is plainly there.
pub(super) fn explained(path: &Path, cause: io::Error) -> io::Error {
    match path.read_link() {
        Ok(target) if cause.kind() == io::ErrorKind::NotFound => {
            io::Error::new(cause.kind(), format!("it is a link to {}, which doesn't exist", shown(&target)))
        }
        _ => cause,
    }
}

/// A file or a pipe that is open for reading.
pub(crate) struct Opened {
    pub file: File,
    /// Zero for a pipe.
    size: u64,
    pub is_link: bool,
}

pub(crate) fn open(path: &Path) -> Result<Opened, Error> {
    let open = || {
        let own = fs::symlink_metadata(path)?;
        let is_link = own.is_symlink();
        let found = if is_link { fs::metadata(path)? } else { own };
        if found.is_file() {
            Ok(Opened { file: File::open(path)?, size: found.len(), is_link })
        } else {
            Ok(Opened { file: special::open_stream(path, File::options().read(true))?, size: 0, is_link })
        }
    };
    sharing::open(open).map_err(|cause| Error::read(path, cause))
}

/// The whole of a file that is within the size limit. A link that is named as an asset must lead to one.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let Opened { file, size, is_link } = open(path)?;
    let bytes = read_within_limit(file, size, path)?;
    if is_link && let Some(kind) = FileKind::of(path) {
        privacy::require_kind(kind, path, &canonical(path).unwrap_or_default(), &bytes)?;
    }
    Ok(bytes)
}

/// For a file that is not read as JSON, whose parser has its own finding for a Git LFS pointer.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = read_file(path)?;
    lfs::refuse_pointer(path, &bytes)?;
    Ok(bytes)
}

impl Document {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::from_bytes(&read_file(path)?, encoding_rs::UTF_8, path)
    }

    /// Like [`Document::open`], unless there is unsaved text for the file.
    pub fn open_newest(path: &Path, sources: &dyn Sources) -> Result<Self, Error> {
        sources.unsaved(path).cloned().map_or_else(|| Self::open(path), Ok)
    }
}
