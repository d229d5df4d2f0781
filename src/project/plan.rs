//! A change to many files, worked out whole before any of it is made.

use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::change;
use crate::document::escape::shown;
use crate::document::{Document, Error, Patch, write};

/// Why a plan can't be carried out.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error(transparent)]
    File(#[from] Error),
    #[error("{}: {reason}", shown(path))]
    Refused { path: PathBuf, reason: String },
}

impl Obstacle {
    pub fn refused(path: &Path, reason: impl Display) -> Self {
        Self::Refused { path: path.into(), reason: reason.to_string() }
    }

    pub fn path(&self) -> &Path {
        let (Self::Refused { path, .. }
        | Self::File(Error::Read { path, .. } | Error::Write { path, .. } | Error::Invalid { path, .. })) =
            self;
        path
    }
}

pub(crate) struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

pub(crate) struct Rewrite {
    pub path: PathBuf,
    /// Where the plan's moves put it, if they touch it.
    pub moved_to: Option<PathBuf>,
    pub old: Document,
    /// Empty if the file is already as it should be.
    pub patch: Patch,
    /// What the patch does, such as "added tip".
    pub summary: String,
}

/// A snapshot baseline that moves. It has its own name stamped in it, so it is written anew as `bytes`.
pub(crate) struct Reissue {
    pub from: PathBuf,
    pub to: PathBuf,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub moves: Vec<Move>,
    pub rewrites: Vec<Rewrite>,
    pub reissues: Vec<Reissue>,
    /// With any of these, nothing is written.
    pub obstacles: Vec<Obstacle>,
    /// Files that are left out, while the rest go on.
    pub passed_over: Vec<Obstacle>,
    pub warnings: Vec<String>,
}

/// What became of one step.
pub(crate) enum Outcome {
    Done,
    Failed(Error),
    /// It was not tried, or was taken back, because a step that it depends on failed.
    Skipped,
}

/// An outcome for each step of a plan.
pub(crate) struct Outcomes {
    pub moves: Vec<Outcome>,
    pub rewrites: Vec<Outcome>,
    pub reissues: Vec<Outcome>,
}

impl From<Result<(), Error>> for Outcome {
    fn from(result: Result<(), Error>) -> Self {
        result.map_or_else(Self::Failed, |()| Self::Done)
    }
}

impl Outcomes {
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        let all = self.moves.iter().chain(&self.rewrites).chain(&self.reissues);
        all.filter_map(|outcome| if let Outcome::Failed(error) = outcome { Some(error) } else { None })
    }
}

fn make_folder_for(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

impl Move {
    fn make(&self) -> Result<(), Error> {
        let moved = make_folder_for(&self.to).and_then(|()| fs::rename(&self.from, &self.to));
        moved.map_err(|cause| Error::write(&self.to, cause))
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} → {}", shown(&self.from), shown(&self.to))
    }
}

impl Rewrite {
    pub fn new(path: &Path, old: Document, patch: Patch, summary: String) -> Self {
        Self { path: path.into(), moved_to: None, old, patch, summary }
    }

    pub fn final_path(&self) -> &Path {
        self.moved_to.as_deref().unwrap_or(&self.path)
    }

    fn make(&self) -> Result<(), Error> {
        if self.patch.is_empty() {
            return Ok(());
        }
        change::replace(self.final_path(), &self.old, &self.old.patched(&self.patch))
    }
}

impl Reissue {
    fn make(&self) -> Result<(), Error> {
        write::derived(&self.to, &self.bytes)?;
        fs::remove_file(&self.from).map_err(|cause| Error::write(&self.from, cause))?;
        // Remove the folders that this has left empty.
        for folder in self.from.ancestors().skip(1).take_while(|above| !self.to.starts_with(above)) {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

impl Plan {
    /// Notes that the plan may break a file. That is an obstacle, or only a warning if `is_forced`.
    pub fn add_risk(&mut self, path: &Path, reason: &str, is_forced: bool) {
        if is_forced {
            self.warnings.push(format!("{}: {reason}", shown(path)));
        } else {
            self.obstacles.push(Obstacle::refused(path, format!("{reason}; mend it, or use --force")));
        }
    }

    /// Adds an obstacle for each file that could not be written.
    pub fn check_writable(&mut self) {
        let changed = self.rewrites.iter().filter(|rewrite| !rewrite.patch.is_empty());
        for path in
            changed.map(|rewrite| &rewrite.path).chain(self.reissues.iter().map(|reissue| &reissue.to))
        {
            if let Err(cause) = write::open_to_replace(path) {
                self.obstacles.push(Error::write(path, cause).into());
            }
        }
    }

    /// The first step is all of the moves together or, if there are none, the first rewrite. If it fails, it is
    /// taken back and nothing else is tried. Later steps succeed or fail on their own. A file that has changed
    /// since it was read is left as it is.
    pub fn carry_out(&self) -> Outcomes {
        let skipped = |count: usize| (0..count).map(|_| Outcome::Skipped).collect();
        let mut outcomes = Outcomes {
            moves: self.make_moves(),
            rewrites: skipped(self.rewrites.len()),
            reissues: skipped(self.reissues.len()),
        };
        if outcomes.errors().next().is_some() {
            return outcomes;
        }
        let first = if self.moves.is_empty() {
            self.rewrites.iter().position(|it| !it.patch.is_empty())
        } else {
            None
        };
        if let Some(first) = first
            && let Err(error) = self.rewrites[first].make()
        {
            outcomes.rewrites[first] = Outcome::Failed(error);
            return outcomes;
        }
        let make = |(index, rewrite): (usize, &Rewrite)| {
            if Some(index) == first { Outcome::Done } else { rewrite.make().into() }
        };
        outcomes.rewrites = self.rewrites.par_iter().enumerate().map(make).collect();
        outcomes.reissues = self.reissues.iter().map(|reissue| reissue.make().into()).collect();
        outcomes
    }

    fn make_moves(&self) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for (index, step) in self.moves.iter().enumerate() {
            let Err(error) = step.make() else {
                outcomes.push(Outcome::Done);
                continue;
            };
            for (earlier, outcome) in self.moves[..index].iter().zip(&mut outcomes) {
                let is_taken_back = fs::rename(&earlier.to, &earlier.from).is_ok();
                if is_taken_back {
                    *outcome = Outcome::Skipped;
                }
            }
            outcomes.push(Outcome::Failed(error));
            break;
        }
        outcomes.resize_with(self.moves.len(), || Outcome::Skipped);
        outcomes
    }

    /// Whether all that stopped it is that another program wrote first, so that a new plan could succeed.
    pub fn lost_race(&self, outcomes: &Outcomes) -> bool {
        let is_untouched =
            !outcomes.moves.iter().chain(&outcomes.rewrites).any(|it| matches!(it, Outcome::Done));
        let has_changed = |(rewrite, outcome): (&Rewrite, &Outcome)| {
            matches!(outcome, Outcome::Failed(_))
                && Document::open(&rewrite.path).is_ok_and(|now| now != rewrite.old)
        };
        is_untouched && self.rewrites.iter().zip(&outcomes.rewrites).any(has_changed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_move_takes_back_the_others_and_a_failed_rewrite_stands_alone() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        for name in ["a", "b", "c"] {
            fs::write(at(name), "old").unwrap();
        }
        let rewrite =
            |name| Rewrite::new(&at(name), Document::new("old"), Patch::between("old", "new"), "".into());
        let mut plan = Plan {
            moves: vec![Move { from: at("a"), to: at("moved") }, Move { from: at("gone"), to: at("d") }],
            rewrites: vec![rewrite("b"), rewrite("c")],
            ..Plan::default()
        };
        let outcomes = plan.carry_out();
        assert!(matches!(outcomes.moves[..], [Outcome::Skipped, Outcome::Failed(_)]) && at("a").exists());
        assert_eq!(fs::read_to_string(at("b")).unwrap(), "old");

        plan.moves.pop();
        fs::write(at("b"), "theirs").unwrap();
        assert!(matches!(plan.carry_out().rewrites[..], [Outcome::Failed(_), Outcome::Done]));
        assert_eq!(
            ["moved", "b", "c"].map(|name| fs::read_to_string(at(name)).unwrap()),
            ["old", "theirs", "new"]
        );
    }
}
