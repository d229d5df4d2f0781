//! Changing a user's file without losing what someone else changed in it meanwhile.
//!
//! A new text is written only while the file is locked and still holds the text that it was made from.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::lock::Lock;
use crate::document::{Document, Error, Patch, write};

/// How long a writer waits for others to finish with a file.
pub(crate) const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_DELAY: Duration = Duration::from_millis(2);

/// Reads a file, and writes it with the patch that `plan` makes, unless that is empty. If another
/// program changes the file first, `plan` is asked again, about the new text.
pub(crate) fn rewrite<T, E: From<Error>>(
    path: &Path,
    plan: impl Fn(&Document) -> Result<(Patch, T), E>,
) -> Result<T, E> {
    let deadline = Instant::now() + WRITE_TIMEOUT;
    loop {
        let old = Document::open(path)?;
        let (patch, outcome) = plan(&old)?;
        if patch.is_empty() {
            return Ok(outcome);
        }
        let is_written = write_if_unchanged(path, &old, &old.patched(&patch), deadline)?;
        if is_written {
            return Ok(outcome);
        }
        if Instant::now() > deadline {
            return Err(refusal(path, "another program keeps changing it").into());
        }
    }
}

/// Writes `new` over `old`, and fails if the file no longer holds `old`.
pub(crate) fn replace(path: &Path, old: &Document, new: &Document) -> Result<(), Error> {
    let is_written = write_if_unchanged(path, old, new, Instant::now() + WRITE_TIMEOUT)?;
    if is_written { Ok(()) } else { Err(refusal(path, "another program has changed it since it was read")) }
}

/// Says whether the file held `old`, and so was written.
fn write_if_unchanged(path: &Path, old: &Document, new: &Document, deadline: Instant) -> Result<bool, Error> {
    let Some(lock) = lock(path, deadline)? else { return Ok(false) };
    let is_unchanged = Document::from_reader(lock.file(), 0, path).is_ok_and(|now| now == *old);
    if is_unchanged {
        new.save(path)?;
    }
    Ok(is_unchanged)
}

/// `None` if the file is gone.
fn lock(path: &Path, deadline: Instant) -> Result<Option<Lock>, Error> {
    let failed = |cause| Error::write(path, cause);
    loop {
        let Some(file) = write::open_to_replace(path).map_err(failed)? else { return Ok(None) };
        if let Some(lock) = Lock::try_take(file, path).map_err(failed)? {
            return Ok(Some(lock));
        }
        if Instant::now() > deadline {
            return Err(refusal(path, "another program has it locked"));
        }
        thread::sleep(RETRY_DELAY);
    }
}

fn refusal(path: &Path, reason: &str) -> Error {
    Error::write(path, io::Error::other(reason))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::fs;

    use super::*;

    #[test]
    fn a_change_made_meanwhile_is_built_on_or_reported() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.prop");
        fs::write(&path, "first").unwrap();
        let is_first_try = Cell::new(true);
        rewrite::<_, Error>(&path, |old| {
            if is_first_try.replace(false) {
                fs::write(&path, "theirs").unwrap();
            }
            Ok((Patch::between(old.text(), &format!("{} and ours", old.text())), ()))
        })
        .unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs and ours");

        let error = replace(&path, &Document::new("first"), &Document::new("ours")).unwrap_err();
        assert!(error.to_string().contains("has changed it"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs and ours");
    }
}
