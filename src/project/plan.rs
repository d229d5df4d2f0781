//! A change to many files, worked out whole before any of it is made.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use super::inventory::Inventory;
use crate::base::escape::shown;
use crate::base::words::counted;
use crate::fs::boundary::Boundary;
use crate::fs::transaction::{Changes, Move, Replacement, Writer};
use crate::json::{Document, Error, Patch};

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
        match self {
            Self::Refused { path, .. } => path,
            Self::File(error) => error.path(),
        }
    }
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

/// A snapshot baseline that moves. It has its own name stamped in it, so its content changes too.
pub(crate) struct Reissue {
    pub restamping: Replacement,
    /// Any baseline that is there is replaced.
    pub to: PathBuf,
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

/// A plan that a transaction has dealt with.
pub(crate) struct CarriedOut {
    /// Whatever stopped it is among its obstacles, unless that was a signal.
    pub plan: Plan,
    pub is_done: bool,
}

impl Rewrite {
    pub fn new(path: &Path, old: Document, patch: Patch, summary: String) -> Self {
        Self { path: path.into(), moved_to: None, old, patch, summary }
    }

    /// For a patch that mends `count` references.
    pub fn mending(path: &Path, old: Document, patch: Patch, count: usize) -> Self {
        Self::new(path, old, patch, format!("mended {}", counted(count, "reference")))
    }

    pub fn final_path(&self) -> &Path {
        self.moved_to.as_deref().unwrap_or(&self.path)
    }
}

impl Reissue {
    fn as_move(&self) -> Move {
        Move { from: self.restamping.path.clone(), to: self.to.clone() }
    }

    fn remove_emptied_folders(&self) {
        let folders = self.restamping.path.ancestors().skip(1);
        for folder in folders.take_while(|above| !self.to.starts_with(above)) {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
    }
}

impl Plan {
    /// Notes that the plan may break a file. That is an obstacle, or only a warning if `is_forced`.
    pub fn add_risk(&mut self, path: &Path, reason: &str, is_forced: bool) {
        if is_forced {
            self.warn(path, reason);
        } else {
            self.obstacles.push(Obstacle::refused(path, format!("{reason}; mend it, or use --force")));
        }
    }

    pub fn warn(&mut self, path: &Path, reason: impl Display) {
        self.warnings.push(format!("{}: {reason}", shown(path)));
    }

    pub fn warn_of_unlisted(&mut self, inventory: &Inventory) {
        self.warnings
            .extend(inventory.failures.iter().map(|error| format!("{error}; any scene there is not mended")));
    }

    /// Leaves out each rewrite of a file that a link has led to outside the project, which is a risk.
    pub fn confine(&mut self, boundary: &Boundary, is_forced: bool) {
        let is_outside = |rewrite: &mut Rewrite| boundary.check(&rewrite.path).is_err();
        for rewrite in self.rewrites.extract_if(.., is_outside).collect::<Vec<_>>() {
            self.add_risk(&rewrite.path, "it needs mending, and is outside the project", is_forced);
        }
    }

    pub fn changes(&self) -> Result<Changes, Error> {
        let mut changes = Changes { moves: self.moves.clone(), ..Changes::default() };
        for Rewrite { path, old, patch, .. } in self.rewrites.iter().filter(|it| !it.patch.is_empty()) {
            changes.replacements.push(Replacement::new(path, old, &old.patched(patch))?);
        }
        for reissue in &self.reissues {
            let step = reissue.as_move();
            if step.is_blocked() {
                changes.removals.push(step.to.clone());
            }
            changes.replacements.push(reissue.restamping.clone());
            changes.moves.push(step);
        }
        Ok(changes)
    }

    /// Makes a plan and carries it out, in one transaction. `named` is as for [`Writer::run`].
    pub fn carry_out(writer: &Writer, named: &[PathBuf], make_plan: &dyn Fn() -> Self) -> CarriedOut {
        let concluded = writer.run(named, || {
            let mut plan = make_plan();
            match plan.changes() {
                Ok(changes) if plan.obstacles.is_empty() => return (changes, plan),
                Ok(_) => {}
                Err(error) => plan.obstacles.push(error.into()),
            }
            (Changes::default(), plan)
        });
        let mut plan = concluded.plan;
        let is_done = concluded.result.is_ok() && plan.obstacles.is_empty();
        plan.obstacles.extend(concluded.result.err().into_iter().flatten().map(Obstacle::from));
        if is_done {
            plan.reissues.iter().for_each(Reissue::remove_emptied_folders);
        }
        CarriedOut { plan, is_done }
    }
}
