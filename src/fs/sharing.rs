//! Waiting for another program to let go of a file.
//!
//! On Windows, a file that is open can't be replaced or moved, and one that is being replaced can't be opened.
//! Virus scanners, Godot and `--watch` all open a file for a moment just after it has changed.

use std::path::Path;
use std::time::Duration;
use std::{fs, io, thread};

const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const UNABLE_TO_REMOVE_REPLACED: i32 = 1175;
const UNABLE_TO_MOVE_REPLACEMENT: i32 = 1176;

/// Together, these wait for two seconds.
const RETRIES: usize = 200;
const RETRY_DELAY: Duration = Duration::from_millis(10);

pub(super) fn open<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry_on(&[SHARING_VIOLATION], attempt)
}

pub(super) fn replace(attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let codes = [ACCESS_DENIED, SHARING_VIOLATION, UNABLE_TO_REMOVE_REPLACED, UNABLE_TO_MOVE_REPLACEMENT];
    retry_on(&codes, attempt)
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    replace(|| fs::rename(from, to))
}

fn retry_on<T>(windows_codes: &[i32], mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let may_pass = |error: &io::Error| error.raw_os_error().is_some_and(|code| windows_codes.contains(&code));
    for _ in 0..RETRIES {
        match attempt() {
            Err(error) if cfg!(windows) && may_pass(&error) => thread::sleep(RETRY_DELAY),
            result => return result,
        }
    }
    attempt()
}
