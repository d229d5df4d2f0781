//! Copies of unsaved work, one for each editor that has some.
//!
//! `autosave/NAME` is a plain copy of the file, so that it can be recovered by hand too. Beside it,
//! `sessions/NAME/` says where the work came from, and has a lock that its editor holds while it runs.
//! An autosave written by version 0.1 has no such folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::renames::Renames;
use crate::fs::checksum;
use crate::fs::lock::Lock;
use crate::fs::paths::{self, resolved};
use crate::json::{Document, Error};

const LOCK: &str = "lock";
/// The path of the file that was being edited.
const ORIGIN: &str = "path";
/// The text that the work started from.
const BASE: &str = "base";
/// The run that was being directed, as a take.
const RUN: &str = "run.take";
/// The renames that saving has to carry into other files.
const RENAMES: &str = "renames.json";
/// Characters from the end of a file's name that its autosaves' names keep.
const NAME_CHARS: usize = 48;

#[derive(Clone)]
pub(crate) struct Autosaves {
    pub(super) state_folder: PathBuf,
}

/// A place for one autosave, which no other editor touches while this is held.
pub(crate) struct Slot {
    copy: PathBuf,
    session: PathBuf,
    lock: Lock,
}

/// What an autosave holds.
#[derive(Clone)]
pub(crate) struct Work {
    pub text: Document,
    pub base: Option<Document>,
    pub run: Option<Document>,
    pub(super) renames: Renames,
}

/// An autosave that no editor is using, and that opening its file would not find.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stray {
    pub copy: PathBuf,
    /// The file that it was of, or only that file's name if no more is known.
    pub origin: PathBuf,
}

fn canonical(file: &Path) -> PathBuf {
    paths::canonical(file).unwrap_or_else(|_| resolved(file))
}

/// What the names of a file's autosaves start with.
fn key(file: &Path) -> String {
    checksum::of(canonical(file).to_string_lossy().as_bytes())
}

/// The name of a file's first, second or later autosave.
pub(super) fn slot_name(file: &Path, number: u32) -> String {
    let name: Vec<_> = canonical(file).file_name().unwrap_or_default().to_string_lossy().chars().collect();
    let ending: String = name[name.len().saturating_sub(NAME_CHARS)..].iter().collect();
    if number == 1 { format!("{}-{ending}", key(file)) } else { format!("{}.{number}-{ending}", key(file)) }
}

impl Autosaves {
    fn copy_path(&self, name: &str) -> PathBuf {
        self.state_folder.join("autosave").join(name)
    }

    fn session_folder(&self, name: &str) -> PathBuf {
        self.state_folder.join("sessions").join(name)
    }

    /// The names of all autosaves, the most recent first.
    fn names(&self) -> Vec<String> {
        let mut dated = Vec::new();
        for entry in fs::read_dir(self.copy_path("")).into_iter().flatten().flatten() {
            let (Ok(metadata), Ok(name)) = (entry.metadata(), entry.file_name().into_string()) else {
                continue;
            };
            if !name.starts_with('.') {
                dated.push((metadata.modified().ok(), name));
            }
        }
        dated.sort();
        dated.into_iter().rev().map(|(_, name)| name).collect()
    }

    /// Locks the autosave with a name. `None` if a running editor holds it.
    fn try_lock(&self, name: &str) -> io::Result<Option<Slot>> {
        let session = self.session_folder(name);
        fs::create_dir_all(&session)?;
        let lock_file = session.join(LOCK);
        let lock = Lock::try_take(&lock_file)?;
        Ok(lock.map(|lock| Slot { copy: self.copy_path(name), session, lock }))
    }

    /// A slot for a file that holds nobody's work.
    pub(super) fn vacant_slot(&self, file: &Path) -> Result<Slot, Error> {
        let mut number = 0;
        loop {
            number += 1;
            let name = slot_name(file, number);
            let slot =
                self.try_lock(&name).map_err(|cause| Error::write(&self.session_folder(&name), cause))?;
            if let Some(slot) = slot.filter(|slot| !slot.copy.exists()) {
                return Ok(slot);
            }
        }
    }

    /// The work that editors which are no longer running left of a file, the most recent first. The
    /// work on a file that is gone counts too if it started from `text`, as after a rename.
    pub(super) fn abandoned<'a>(
        &'a self,
        file: &Path,
        text: Option<&'a Document>,
    ) -> impl Iterator<Item = Slot> + use<'a> {
        let key = key(file);
        let was_renamed = move |name: &str| {
            let base = || Document::open(&self.session_folder(name).join(BASE)).ok();
            text.is_some()
                && self.origin(name).is_some_and(|origin| !origin.exists())
                && base().as_ref() == text
        };
        let names = self.names().into_iter().filter(move |name| name.starts_with(&key) || was_renamed(name));
        names.filter_map(|name| self.try_lock(&name).ok()?)
    }

    fn origin(&self, name: &str) -> Option<PathBuf> {
        fs::read_to_string(self.session_folder(name).join(ORIGIN)).ok().map(PathBuf::from)
    }

    /// The file that an autosave is of, if that file is missing. Without a record of the path, it is
    /// taken to be missing unless it is one of `known`, and only its name is given.
    fn missing_origin<'a>(&self, name: &str, mut known: impl Iterator<Item = &'a Path>) -> Option<PathBuf> {
        if let Some(origin) = self.origin(name) {
            return (!origin.exists()).then_some(origin);
        }
        let (stored_key, ending) = name.split_once('-')?;
        let is_known = known.any(|file| file.to_string_lossy().ends_with(ending) && key(file) == stored_key);
        (!is_known).then(|| ending.into())
    }

    /// The autosaves of files that are gone or were never saved. `known` are files that exist.
    pub fn strays<'a>(&self, known: impl Iterator<Item = &'a Path> + Clone) -> Vec<Stray> {
        let stray = |name: String| {
            let origin = self.missing_origin(&name, known.clone())?;
            let slot = self.try_lock(&name).ok()??;
            Some(Stray { copy: slot.copy.clone(), origin })
        };
        self.names().into_iter().filter_map(stray).collect()
    }

    /// Makes a stray an autosave of `file`, so that opening that offers it.
    pub fn reassign(&self, stray: &Stray, file: &Path) -> Result<(), Error> {
        let name = stray.copy.file_name().unwrap_or_default().to_string_lossy();
        let in_use = || Error::read(&stray.copy, io::Error::other("another editor is using it"));
        let old =
            self.try_lock(&name).map_err(|cause| Error::read(&stray.copy, cause))?.ok_or_else(in_use)?;
        self.vacant_slot(file)?.write(file, &old.read()?)?;
        old.discard();
        Ok(())
    }
}

impl Slot {
    pub(super) fn read(&self) -> Result<Work, Error> {
        let part = |name| Document::open(&self.session.join(name)).ok();
        let renames =
            part(RENAMES).and_then(|json| serde_json::from_str(json.text()).ok()).unwrap_or_default();
        Ok(Work { text: Document::open(&self.copy)?, base: part(BASE), run: part(RUN), renames })
    }

    /// Whether a file has been written since this autosave was.
    pub(super) fn is_older_than(&self, file: &Path) -> bool {
        let modified = |path: &Path| path.metadata().and_then(|found| found.modified()).ok();
        modified(&self.copy) < modified(file)
    }

    pub(super) fn write(&self, file: &Path, work: &Work) -> Result<(), Error> {
        let origin = Document::new(canonical(file).to_string_lossy());
        let renames =
            (!work.renames.new_ids().is_empty()).then(|| Document::of(&serde_json::json!(work.renames)));
        let parts = [
            (ORIGIN, Some(&origin)),
            (BASE, work.base.as_ref()),
            (RUN, work.run.as_ref()),
            (RENAMES, renames.as_ref()),
        ];
        for (name, part) in parts {
            let path = self.session.join(name);
            let is_stored = match part {
                Some(part) if Document::open(&path).is_ok_and(|old| old == *part) => true,
                Some(part) => part.save(&path).is_ok(),
                None => false,
            };
            // The copy matters most, so it is written even if a part can't be, such as a run past the size limit.
            if !is_stored {
                let _ = fs::remove_file(&path);
            }
        }
        work.text.save(&self.copy)
    }

    pub fn discard(self) {
        let _ = fs::remove_file(&self.copy);
        let _ = fs::remove_dir_all(&self.session);
        // Windows may keep the folder until the lock in it is closed.
        drop(self.lock);
        let _ = fs::remove_dir(&self.session);
    }
}
