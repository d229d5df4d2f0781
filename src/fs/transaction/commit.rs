//! Making a change's steps.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::changes::{Changes, Move, Replacement};
use super::interruption::Interruption;
use super::journal::Journal;
use super::record::{Record, Step, VERSION, checksum, checksum_of_file};
use super::staging::{Part, STAGING_FOLDER, Staging};
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::fs::boundary::{Boundary, outside};
use crate::fs::paths::{from_here, place_of, written_place};
use crate::fs::sharing;
use crate::fs::special::{FileId, shared_id};
use crate::fs::write::{self, Durability, Placing};
use crate::json::Error;

/// Why a change stopped before its end.
pub(super) enum Stop {
    Failed(Error),
    /// Another program changed a file first, so a new plan may succeed.
    Outrun(Error),
    /// Another change has claimed a folder.
    Blocked {
        folder: PathBuf,
    },
    Interrupted,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// One for all the names of a file.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Place(PathBuf),
    HardLinked(FileId),
}

/// A change that is ready to be made. Its steps are its replacements, its removals and then its moves.
pub(super) struct Commit<'a> {
    pub record: Record,
    /// Each with the file that its path leads to.
    replacements: Vec<(PathBuf, &'a Replacement)>,
    changes: &'a Changes,
}

impl<'a> Commit<'a> {
    /// Fails with every obstacle that can be seen without writing.
    pub fn prepare(command: &str, changes: &'a Changes, boundary: &Boundary) -> Result<Self, Vec<Error>> {
        let mut obstacles = Vec::new();
        let replacements = distinct_replacements(changes, boundary, &mut obstacles);
        let mut steps = Vec::new();
        let mut new_checksums = HashMap::new();
        for (place, Replacement { old, new, .. }) in &replacements {
            let new = checksum(new);
            new_checksums.insert(place.as_path(), new);
            steps.push(Step::Replace { path: place.clone(), old: checksum(old), new });
        }
        steps.extend(changes.removals.iter().map(|path| Step::Remove { path: place_of(path) }));
        for Move { from, to } in &changes.moves {
            let from_place = place_of(from);
            let content = match new_checksums.get(from_place.as_path()) {
                Some(new) => Ok(Some(*new)),
                None if FileKind::of_found(to).is_some() => Ok(None),
                None => checksum_of_file(from),
            };
            match content {
                Ok(content) => steps.push(Step::Move { from: from_place, to: place_of(to), content }),
                Err(cause) => obstacles.push(Error::read(from, cause)),
            }
        }
        for path in
            changes.removals.iter().chain(changes.moves.iter().flat_map(|step| [&step.from, &step.to]))
        {
            let place = place_of(path);
            if !boundary.holds(&place) {
                obstacles.push(outside(path, &place));
            }
        }
        if !obstacles.is_empty() {
            return Err(obstacles);
        }
        Ok(Self { record: record_of(command, steps), replacements, changes })
    }

    /// A lone rename is whole by itself, so its journal needn't survive a power cut.
    fn bookkeeping(&self) -> Durability {
        let is_lone = match &self.replacements[..] {
            [(place, _)] => self.record.steps.len() == 1 && shared_id(place).is_none(),
            _ => false,
        };
        if is_lone { Durability::Unsynced } else { Durability::Synced }
    }

    /// After a stop, the record has to be undone.
    pub fn make(&self, journal: &Journal, interruption: &Interruption) -> Result<(), Stop> {
        let bookkeeping = self.bookkeeping();
        journal.begin(&self.record, bookkeeping)?;
        self.claim_folders(&journal.home)?;
        let stage = |index| match interruption.caught() {
            Some(_) => Err(Stop::Interrupted),
            None => self.stage(index),
        };
        let placings =
            (0..self.replacements.len()).into_par_iter().map(stage).collect::<Result<Vec<_>, _>>()?;
        for folder in &self.record.folders {
            bookkeeping.sync_folder(&folder.join(STAGING_FOLDER));
        }

        // The rest is quick, so a signal waits for it.
        for (index, placing) in placings.into_iter().enumerate() {
            self.replace(index, placing)?;
        }
        for (index, path) in (self.replacements.len()..).zip(&self.changes.removals) {
            let kept = self.staging().file(&place_of(path), index, Part::Old);
            sharing::rename(path, &kept).map_err(|cause| Error::write(path, cause))?;
        }
        self.changes.moves.iter().try_for_each(make_move)?;
        for folder in self.record.folders_at_any_time() {
            Durability::Synced.sync_folder(&folder);
        }
        Ok(journal.end(Durability::Synced)?)
    }

    fn staging(&self) -> Staging {
        Staging(self.record.id)
    }

    fn claim_folders(&self, home: &Path) -> Result<(), Stop> {
        for folder in &self.record.folders {
            let failed = |cause| Stop::Failed(Error::write(&Path::new(".").join(from_here(folder)), cause));
            fs::create_dir_all(folder).map_err(failed)?;
            self.staging().claim(folder, home).map_err(|cause| match cause.kind() {
                ErrorKind::AlreadyExists => Stop::Blocked { folder: folder.clone() },
                _ => failed(cause),
            })?;
        }
        Ok(())
    }

    fn stage(&self, index: usize) -> Result<Placing, Stop> {
        let (place, Replacement { path, old, new }) = &self.replacements[index];
        let staged = |part| self.staging().file(place, index, part);
        let stage = || {
            let placing = write::stand_in(&staged(Part::New), new, place)?;
            if placing == Placing::Overwrite {
                write::stand_in(&staged(Part::OldCopy), old, place)?;
            } else if fs::hard_link(place, staged(Part::Old)).is_err() {
                write::stand_in(&staged(Part::Old), old, place)?;
            }
            Ok(placing)
        };
        stage().map_err(|cause| stop(path, cause))
    }

    fn replace(&self, index: usize, placing: Placing) -> Result<(), Stop> {
        let (place, replacement @ Replacement { path, old, .. }) = &self.replacements[index];
        let staged = |part| self.staging().file(place, index, part);
        if fs::read(place).map_err(|cause| stop(path, cause))? != *old {
            return Err(Stop::Outrun(replacement.outdated()));
        }
        let replace = || {
            if placing == Placing::Rename {
                return write::put_in_place(&staged(Part::New), place);
            }
            fs::rename(staged(Part::New), staged(Part::Copying))?;
            write::overwrite(&staged(Part::Copying), place, Durability::Synced)?;
            fs::remove_file(staged(Part::Copying))
        };
        replace().map_err(|cause| stop(path, cause))
    }
}

fn stop(path: &Path, cause: io::Error) -> Stop {
    let is_gone = cause.kind() == ErrorKind::NotFound && !path.exists();
    let error = Error::write(path, cause);
    if is_gone { Stop::Outrun(error) } else { Stop::Failed(error) }
}

fn make_move(step: &Move) -> Result<(), Stop> {
    if step.is_blocked() {
        return Err(Stop::Outrun(Error::refusal(&step.to, "something is there already")));
    }
    sharing::rename(&step.from, &step.to).map_err(|cause| stop(&step.from, cause))
}

/// Each file once, however many names it has, with the place that its first name leads to.
fn distinct_replacements<'a>(
    changes: &'a Changes,
    boundary: &Boundary,
    obstacles: &mut Vec<Error>,
) -> Vec<(PathBuf, &'a Replacement)> {
    let examine = |Replacement { path, .. }: &Replacement| {
        let place = written_place(path);
        if !boundary.holds(&place) {
            return Err(outside(path, &place));
        }
        write::open_to_replace(path).map_err(|cause| Error::write(path, cause))?;
        Ok((shared_id(&place).map_or_else(|| Identity::Place(place.clone()), Identity::HardLinked), place))
    };
    let examined: Vec<_> = changes.replacements.par_iter().map(examine).collect();
    let mut first_names = HashMap::new();
    let mut distinct = Vec::new();
    for (replacement, examined) in changes.replacements.iter().zip(examined) {
        match examined.map(|(identity, place)| (first_names.entry(identity), place)) {
            Ok((Entry::Vacant(entry), place)) => distinct.push((place, *entry.insert(replacement))),
            Ok((Entry::Occupied(first), _)) if first.get().new == replacement.new => {}
            Ok((Entry::Occupied(first), _)) => {
                let reason =
                    format!("it is the same file as {}, which needs other changes", shown(&first.get().path));
                obstacles.push(Error::refusal(&replacement.path, reason));
            }
            Err(error) => obstacles.push(error),
        }
    }
    distinct
}

fn record_of(command: &str, steps: Vec<Step>) -> Record {
    let mut folders = BTreeSet::new();
    for step in &steps {
        match step {
            Step::Replace { path, .. } | Step::Remove { path } => folders.extend(path.parent()),
            Step::Move { from, to, .. } => {
                folders.extend(from.parent().into_iter().chain(to.parent()));
                if from.is_dir() {
                    folders.insert(from);
                }
            }
        }
    }
    let missing = folders.iter().flat_map(|folder| folder.ancestors().take_while(|above| !above.exists()));
    let new_folders: BTreeSet<_> = missing.map(Path::to_owned).collect();
    Record {
        version: VERSION,
        id: RandomState::new().hash_one(command),
        command: command.into(),
        folders: folders.into_iter().map(Path::to_owned).collect(),
        new_folders: new_folders.into_iter().collect(),
        steps,
    }
}
