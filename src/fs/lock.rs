//! Keeping two stickstage processes from doing one job at once.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use same_file::Handle;

/// Held until it is dropped, or until the process ends in any way.
pub(crate) struct Lock(Handle);

impl Lock {
    /// Locks the file at `path`, which is made if it is missing. `None` if another holds it, or has just removed it.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        // A link could lead to anyone's file.
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("it is not a plain file; remove it"));
        }
        // Windows can't lock a file that is open only for appending.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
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
