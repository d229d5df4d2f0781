//! Taking a change back, however far it got. Doing so twice is harmless, so it may be cut short too.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::changes::Move;
use super::record::{Record, Step, checksum_of_file};
use super::staging::{Part, Staging};
use crate::base::kind::FileKind;
use crate::fs::boundary::GIT_FOLDER;
use crate::fs::paths::from_here;
use crate::fs::sharing;
use crate::fs::write::{self, Durability};
use crate::json::Error;

enum Undone {
    /// Or it had not been made.
    Wholly,
    /// Someone has changed the file since, and their work is kept, or its old content is gone.
    NotAtAll,
}

/// Returns the files that could not be put back.
pub(super) fn undo(record: &Record, home: &Path) -> Result<Vec<PathBuf>, Error> {
    let staging = Staging(record.id);
    let mut left = Vec::new();
    for (index, step) in record.steps.iter().enumerate().rev() {
        let (Step::Replace { path, .. } | Step::Remove { path } | Step::Move { to: path, .. }) = step;
        let undone = match step {
            _ if !may_touch(staging, path) => Ok(without_staging(step)),
            Step::Replace { old, new, .. } => restore(staging, index, path, *old, *new),
            Step::Remove { .. } => {
                move_back(&Move { from: staging.file(path, index, Part::Old), to: path.clone() })
            }
            Step::Move { from, content, .. } => undo_move(staging, from, path, *content),
        };
        if let Undone::NotAtAll = undone.map_err(|cause| Error::write(&from_here(path), cause))? {
            left.push(from_here(path));
        }
    }
    for folder in &record.folders {
        Durability::Synced.sync_folder(folder);
    }
    tidy(record)?;
    for folder in record.new_folders.iter().rev().filter(|folder| folder.starts_with(home)) {
        let _ = fs::remove_dir(folder);
    }
    Ok(left)
}

/// Removes the staging folders.
pub(super) fn tidy(record: &Record) -> Result<(), Error> {
    let release = |folder: &PathBuf| {
        Staging(record.id).release(folder).map_err(|cause| Error::write(&from_here(folder), cause))
    };
    record.folders_at_any_time().iter().try_for_each(release)
}

fn may_touch(staging: Staging, place: &Path) -> bool {
    place.file_name().is_some_and(|name| !name.eq_ignore_ascii_case(GIT_FOLDER))
        && place.parent().is_some_and(|folder| staging.has_claimed(folder))
}

/// The step's folder was not claimed yet, or someone has removed its staging folder, as `git clean` does.
fn without_staging(step: &Step) -> Undone {
    let was_made = match step {
        Step::Replace { path, new, .. } => checksum_of_file(path).is_ok_and(|now| now == Some(*new)),
        Step::Remove { path } => !path.exists(),
        Step::Move { from, to, .. } => to.exists() && !from.exists(),
    };
    if was_made { Undone::NotAtAll } else { Undone::Wholly }
}

fn restore(staging: Staging, step: usize, place: &Path, old: u64, new: u64) -> io::Result<Undone> {
    let staged = |part| staging.file(place, step, part);
    let now = checksum_of_file(place)?;
    let is_gone = place.symlink_metadata().is_err();
    if now == Some(old) || (staged(Part::New).exists() && !is_gone) {
        return Ok(Undone::Wholly);
    }
    // Windows takes the old file away just before it puts the new one there.
    let is_ours = now == Some(new) || is_gone || (now.is_some() && staged(Part::Copying).exists());
    if is_ours && checksum_of_file(&staged(Part::Old))? == Some(old) {
        sharing::rename(&staged(Part::Old), place)?;
        return Ok(Undone::Wholly);
    }
    if is_ours && !is_gone && checksum_of_file(&staged(Part::OldCopy))? == Some(old) {
        fs::write(staged(Part::Copying), "")?;
        write::overwrite(&staged(Part::OldCopy), place, Durability::Synced)?;
        return Ok(Undone::Wholly);
    }
    let was_staged = staged(Part::Old).exists() || staged(Part::OldCopy).exists();
    Ok(if was_staged { Undone::NotAtAll } else { Undone::Wholly })
}

fn undo_move(staging: Staging, from: &Path, to: &Path, content: Option<u64>) -> io::Result<Undone> {
    let Ok(found) = to.symlink_metadata() else { return Ok(Undone::Wholly) };
    let back = Move { from: to.into(), to: from.into() };
    // It has not moved if it is still at its old place.
    if !may_touch(staging, from) || back.is_blocked() {
        return Ok(Undone::Wholly);
    }
    // Otherwise a stranger's journal could give a private file an asset's name.
    let is_the_moved_one = if found.is_dir() {
        staging.has_claimed(to)
    } else {
        FileKind::of_found(to).is_some() || checksum_of_file(to)? == content
    };
    if is_the_moved_one { move_back(&back) } else { Ok(Undone::NotAtAll) }
}

fn move_back(back: &Move) -> io::Result<Undone> {
    if back.from.symlink_metadata().is_err() {
        return Ok(Undone::Wholly);
    }
    if back.is_blocked() {
        return Ok(Undone::NotAtAll);
    }
    sharing::rename(&back.from, &back.to).map(|()| Undone::Wholly)
}
