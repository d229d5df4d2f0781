//! The file at the top of a project that is both its lock and the record of the change in progress.
//!
//! It is empty, or has a line with the state and a line with the record. It exists only while a command holds it,
//! or after one was cut short.

use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::record::{Record, StoredPath, VERSION};
use crate::fs::lock::Lock;
use crate::fs::paths::from_here;
use crate::fs::write::Durability;
use crate::json::Error;

pub(super) const JOURNAL_FILE: &str = ".stickstage-journal";
pub(super) const RETRY_DELAY: Duration = Duration::from_millis(2);
/// These have one length, so that ending a change needs no room on the disk.
const BEGUN: &str = "begun\n";
const ENDED: &str = "ended\n";
/// Room for a million steps.
const MAX_BYTES: u64 = 256 * 1024 * 1024;
/// Windows denies access to a file while its last holder is removing it.
const REMOVAL_TIME: Duration = Duration::from_millis(500);

pub(super) struct Journal {
    /// The folder that it is in.
    pub home: PathBuf,
    lock: Lock,
}

pub(crate) struct Unfinished {
    pub(super) record: Record,
    /// Whether every step was made, so that only the staging folders are left.
    pub has_ended: bool,
}

impl Unfinished {
    /// From the bytes of a journal in the folder `home`.
    pub fn read(bytes: &[u8], home: &Path) -> io::Result<Option<Self>> {
        let (state, rest) = bytes.split_at(BEGUN.len().min(bytes.len()));
        // A record that is not whole was cut short before anything else was done. A power cut may leave zeros.
        if (BEGUN.as_bytes().starts_with(state) && !rest.ends_with(b"\n")) || bytes.contains(&0) {
            return Ok(None);
        }
        match serde_json::from_slice::<Record<StoredPath>>(rest) {
            Ok(record) if record.version == VERSION => Ok(Some(Self {
                record: record.with_paths(|path| path.under(home)),
                has_ended: state == ENDED.as_bytes(),
            })),
            _ => Err(io::Error::other("it is no journal of this stickstage; remove it")),
        }
    }
}

impl Journal {
    /// Waits for its turn. The error is of the kind `TimedOut` if that doesn't come.
    pub fn lock(home: &Path, deadline: Instant) -> io::Result<Self> {
        let mut denied_since = None;
        loop {
            match Lock::try_take(&home.join(JOURNAL_FILE)) {
                Ok(Some(lock)) => return Ok(Self { home: home.into(), lock }),
                Ok(None) => denied_since = None,
                Err(error) => {
                    let may_pass = cfg!(windows) && error.kind() == ErrorKind::PermissionDenied;
                    if !may_pass || denied_since.get_or_insert_with(Instant::now).elapsed() > REMOVAL_TIME {
                        return Err(error);
                    }
                }
            }
            if Instant::now() > deadline {
                return Err(io::Error::new(
                    ErrorKind::TimedOut,
                    "another stickstage is changing this project",
                ));
            }
            thread::sleep(RETRY_DELAY);
        }
    }

    pub fn error_in(home: &Path, cause: io::Error) -> Error {
        Error::write(&from_here(&home.join(JOURNAL_FILE)), cause)
    }

    fn error(&self, cause: io::Error) -> Error {
        Self::error_in(&self.home, cause)
    }

    /// What an earlier command left in it.
    pub fn unfinished(&self) -> Result<Option<Unfinished>, Error> {
        let mut bytes = Vec::new();
        self.lock.file().take(MAX_BYTES).read_to_end(&mut bytes).map_err(|cause| self.error(cause))?;
        Unfinished::read(&bytes, &self.home).map_err(|cause| self.error(cause))
    }

    pub fn begin(&self, record: &Record, durability: Durability) -> Result<(), Error> {
        let stored = record.with_paths(|place| StoredPath::of(place, &self.home));
        let line = serde_json::to_string(&stored).expect("a record is plain data");
        self.write_at_start(&format!("{BEGUN}{line}\n"), durability)?;
        durability.sync_folder(&self.home);
        Ok(())
    }

    pub fn end(&self, durability: Durability) -> Result<(), Error> {
        self.write_at_start(ENDED, durability)
    }

    fn write_at_start(&self, text: &str, durability: Durability) -> Result<(), Error> {
        let mut file = self.lock.file();
        let written = file.rewind().and_then(|()| file.write_all(text.as_bytes()));
        written.and_then(|()| durability.sync(file)).map_err(|cause| self.error(cause))
    }

    pub fn clear(&self) -> Result<(), Error> {
        self.lock.file().set_len(0).map_err(|cause| self.error(cause))
    }
}

impl Drop for Journal {
    /// A record that is still there is for the next command.
    fn drop(&mut self) {
        if self.lock.file().metadata().is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(self.home.join(JOURNAL_FILE));
        }
    }
}
