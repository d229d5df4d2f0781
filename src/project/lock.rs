//! Keeping two stickstage processes from working on one file at once.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use same_file::Handle;

/// Held until it is dropped, or until the process ends in any way.
pub(crate) struct Lock(Handle);

impl Lock {
    /// Locks a file that was opened at `path`. `None` if another holds it, or has since replaced or removed it.
    pub fn try_take(file: File, path: &Path) -> io::Result<Option<Self>> {
        // Any other error is from a file system without locks, where the work has to go on without one.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok(None);
        }
        let handle = Handle::from_file(file)?;
        let is_current = Handle::from_path(path).is_ok_and(|current| current == handle);
        Ok(is_current.then_some(Self(handle)))
    }

    pub(super) fn file(&self) -> &File {
        self.0.as_file()
    }
}
