//! Git LFS pointers, which stand in for files that a checkout has not fetched.

use std::io;
use std::path::Path;

use super::Error;

pub(crate) const POINTER: &str = "it is a Git LFS pointer; run `git lfs pull`";

pub(crate) fn is_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

/// `bytes` are the start of the file at `path`.
pub(crate) fn refuse_pointer(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if is_pointer(bytes) {
        return Err(Error::unreadable(path, io::Error::other(POINTER)));
    }
    Ok(())
}
