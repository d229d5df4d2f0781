//! Why a file could not be used or written.

use std::io;
use std::path::{Path, PathBuf};

use super::Diagnostic;
use crate::base::escape::shown;

/// Why a file could not be used or written. Its message names the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be read.
    #[error("{}: can't read it: {cause}", shown(path))]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// The file could not be written. What it held before is still there.
    #[error("{}: can't write it: {cause}", shown(path))]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// The file was read, but what it holds can't be used.
    #[error("{}:{diagnostic}", shown(path))]
    #[non_exhaustive]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The place and the cause.
        diagnostic: Box<Diagnostic>,
    },
}

impl Error {
    pub(crate) fn unreadable(path: &Path, cause: io::Error) -> Self {
        Self::Read { path: path.into(), cause }
    }

    pub(crate) fn too_large(path: &Path) -> Self {
        Self::invalid(path, super::limits::file_too_large().locate(""))
    }

    pub(crate) fn write(path: &Path, cause: io::Error) -> Self {
        Self::Write { path: path.into(), cause }
    }

    pub(crate) fn path(&self) -> &Path {
        let (Self::Read { path, .. } | Self::Write { path, .. } | Self::Invalid { path, .. }) = self;
        path
    }

    /// A write that stickstage itself refuses.
    pub(crate) fn refusal(path: &Path, reason: impl Into<String>) -> Self {
        Self::write(path, io::Error::other(reason.into()))
    }

    /// The same error, with the file under another name.
    pub(crate) fn about(mut self, name: &Path) -> Self {
        let (Self::Read { path, .. } | Self::Write { path, .. } | Self::Invalid { path, .. }) = &mut self;
        *path = name.into();
        self
    }

    pub(crate) fn invalid(path: &Path, diagnostic: Diagnostic) -> Self {
        Self::Invalid { path: path.into(), diagnostic: Box::new(diagnostic) }
    }
}
