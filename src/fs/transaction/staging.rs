//! The hidden folder that a change keeps in each folder that it touches.
//!
//! Only one can be made there, so it keeps out changes that run under another journal. It also vouches for the
//! journal: a step is undone only in a folder that has that change's token. A journal that arrives in a pull request
//! or a mod therefore reaches no folder that its author couldn't write to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::record::StoredPath;
use crate::fs::read::read_bytes;

pub(crate) const STAGING_FOLDER: &str = ".stickstage-change";
const TOKEN: &str = "token";

/// What is staged for one step.
#[derive(Clone, Copy)]
pub(super) enum Part {
    New,
    /// The new content, from when it starts to be copied into the file.
    Copying,
    /// The old file, to rename back.
    Old,
    /// The old content, to copy back into the file.
    OldCopy,
}

/// The staging folders of the change with this ID.
#[derive(Clone, Copy)]
pub(super) struct Staging(pub u64);

impl Staging {
    fn prefix(self) -> String {
        format!("{:016x}.", self.0)
    }

    fn token(self, folder: &Path) -> PathBuf {
        folder.join(STAGING_FOLDER).join(self.prefix() + TOKEN)
    }

    /// For the step with an index, which is about the file at `place`.
    pub fn file(self, place: &Path, step: usize, part: Part) -> PathBuf {
        let ending = match part {
            Part::New => "new",
            Part::Copying => "copying",
            Part::Old => "old",
            Part::OldCopy => "copy",
        };
        place.with_file_name(STAGING_FOLDER).join(format!("{}{step}.{ending}", self.prefix()))
    }

    /// The error is of the kind `AlreadyExists` if another change has the folder. The token says where the
    /// journal is.
    pub fn claim(self, folder: &Path, home: &Path) -> io::Result<()> {
        fs::create_dir(folder.join(STAGING_FOLDER))?;
        fs::write(self.token(folder), serde_json::to_string(&StoredPath::of(home, folder))?)
    }

    pub fn has_claimed(self, folder: &Path) -> bool {
        is_staged_in(folder) && self.token(folder).is_file()
    }

    /// Removes this change's files, the token last, and the staging folder if that empties it.
    pub fn release(self, folder: &Path) -> io::Result<()> {
        if !is_staged_in(folder) {
            return Ok(());
        }
        let token = self.token(folder);
        let prefix = self.prefix();
        let mut own = staged_files(folder);
        own.retain(|file| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix)));
        own.sort_by_key(|file| *file == token);
        own.iter().try_for_each(fs::remove_file)?;
        let _ = fs::remove_dir(folder.join(STAGING_FOLDER));
        Ok(())
    }
}

fn is_staged_in(folder: &Path) -> bool {
    folder.join(STAGING_FOLDER).symlink_metadata().is_ok_and(|found| found.is_dir())
}

fn staged_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join(STAGING_FOLDER)).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

/// The folder with the journal of the change that has claimed a folder, if one has.
pub(super) fn home_of_claim(folder: &Path) -> Option<PathBuf> {
    let is_token = |file: &PathBuf| file.extension() == Some(OsStr::new(TOKEN)) && file.is_file();
    let token = staged_files(folder).into_iter().find(is_token)?;
    let home: StoredPath = serde_json::from_slice(&read_bytes(&token).ok()?).ok()?;
    Some(home.under(folder))
}
