//! Where exports go: whether they are written or only checked, what they may replace, and what became of each.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::existing::{self, Existing};
use super::memo::{Memo, Stamp};
use crate::base::words::keywords;
use crate::fs::checksum::Comment;
use crate::fs::{output, write};
use crate::project::problem::Problem;
use crate::raster::Image;

const FOREIGN: &str = "stickstage didn't export this file";
const EDITED: &str = "it has been edited since it was exported";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Write,
    Force,
    Check,
}

keywords! {
    pub(crate) enum Outcome {
        Created = "created",
        Updated = "updated",
        Unchanged = "unchanged",
        Removed = "removed",
        Failed = "failed",
    }
}

/// What a build did with one file or, in [`Mode::Check`], would do.
pub(crate) struct Product {
    /// `None` for an export whose asset is gone.
    pub source: Option<PathBuf>,
    pub output: PathBuf,
    pub outcome: Outcome,
    pub error: Option<String>,
}

impl Product {
    pub fn new(source: &Path, output: &Path, outcome: Outcome) -> Self {
        Self { source: Some(source.into()), output: output.into(), outcome, error: None }
    }

    pub fn failed(source: &Path, output: &Path, problem: &Problem) -> Self {
        Self { error: Some(problem.message.clone()), ..Self::new(source, output, Outcome::Failed) }
    }
}

pub(crate) struct Sink<'a> {
    pub mode: Mode,
    /// For a step of a build, with the stamp of its options.
    memo: Option<(&'a Memo, Stamp)>,
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    products: Vec<Product>,
    /// The outputs that a check has found to be missing or stale.
    outdated: HashSet<PathBuf>,
}

impl<'a> Sink<'a> {
    /// For `export`, where a check fails on each file that is not up to date.
    pub fn new(mode: Mode) -> Self {
        Self { mode, memo: None, log: Mutex::default() }
    }

    /// For `build`, which reads what happened from the products.
    pub fn for_build(mode: Mode, memo: &'a Memo, recipe: &str) -> Self {
        Self { memo: Some((memo, Stamp::of(recipe))), ..Self::new(mode) }
    }

    pub fn is_for_build(&self) -> bool {
        self.memo.is_some()
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// In the order of their outputs.
    pub fn into_products(self) -> Vec<Product> {
        let mut products = std::mem::take(&mut self.log().products);
        products.sort_by(|a, b| a.output.as_os_str().cmp(b.output.as_os_str()));
        products
    }

    pub fn note_failure(&self, source: &Path, output: &Path, problem: &Problem) {
        self.log().products.push(Product::failed(source, output, problem));
    }

    /// Whether the export may go on, given what is in its place.
    pub fn admit(&self, output: &Path, existing: Existing) -> Result<(), Problem> {
        match self.mode {
            Mode::Check if !self.is_for_build() => require_current(output, existing),
            Mode::Check | Mode::Write => require_replaceable(output, existing),
            Mode::Force => Ok(()),
        }
    }

    /// Writes a file, unless it is up to date or only to be checked.
    pub fn put(
        &self,
        source: &Path,
        output: &Path,
        existing: Existing,
        bytes: impl FnOnce() -> Vec<u8>,
    ) -> Result<(), Problem> {
        self.admit(output, existing)?;
        let outcome = match existing {
            Existing::Nothing => Outcome::Created,
            Existing::Current => Outcome::Unchanged,
            _ => Outcome::Updated,
        };
        if self.mode == Mode::Check && outcome != Outcome::Unchanged {
            self.log().outdated.insert(output.into());
        } else if outcome != Outcome::Unchanged {
            write::derived(output, &bytes())?;
        }
        self.log().products.push(Product::new(source, output, outcome));
        Ok(())
    }

    /// What is in a file's place, where `--force` needn't be able to read that.
    pub fn or_forced<T>(&self, found: Result<T, impl Into<Problem>>, stale: T) -> Result<T, Problem> {
        match found {
            Ok(_) if self.mode == Mode::Force && !self.is_for_build() => Ok(stale),
            Err(_) if self.mode == Mode::Force => Ok(stale),
            _ => found.map_err(Into::into),
        }
    }

    /// The file gets a checksum.
    pub fn text(&self, source: &Path, output: &Path, comment: Comment, text: String) -> Result<(), Problem> {
        let text = if comment == Comment::Godot { existing::with_uid_of(output, text) } else { text };
        let existing = self.or_forced(Existing::of_text(output, comment, &text), Existing::Stale)?;
        self.put(source, output, existing, || comment.seal(&text).into_bytes())
    }

    /// Likewise.
    pub fn png(&self, source: &Path, output: &Path, image: &Image) -> Result<(), Problem> {
        let existing = self.or_forced(Existing::of_png(output, image), Existing::Stale)?;
        self.put(source, output, existing, || existing::sealed_png(image))
    }

    /// Does `work`, unless an earlier build has seen these very outputs come from these very inputs. `work` reads
    /// no other file. The outputs are put down to `source`.
    pub fn unless_known<T>(
        &self,
        source: &Path,
        inputs: &[&Path],
        outputs: impl Fn() -> Vec<PathBuf>,
        work: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        let of_inputs = self.memo.and_then(|(memo, recipe)| Some((memo, recipe.with_files(inputs)?)));
        let Some((memo, of_inputs)) = of_inputs else { return work().map(Some) };
        let before = outputs();
        if let Some(stamp) = of_inputs.with_files(&before).filter(|stamp| memo.knows(*stamp)) {
            memo.keep(stamp);
            let unchanged = before.iter().map(|output| Product::new(source, output, Outcome::Unchanged));
            self.log().products.extend(unchanged);
            return Ok(None);
        }
        let value = work()?;
        let after = outputs();
        let is_current = after.iter().all(|output| !self.log().outdated.contains(output));
        if is_current && let Some(stamp) = of_inputs.with_files(&after) {
            memo.keep(stamp);
        }
        Ok(Some(value))
    }

    /// Removes an export that is no longer wanted, if nobody has edited it.
    pub fn remove(&self, output: &Path) -> Result<(), Problem> {
        let gone = "what it was exported from is gone";
        let result = match self.mode {
            Mode::Check if !self.is_for_build() => {
                Err(Problem::refused(output, format!("{gone}; delete it")))
            }
            _ if !fs::read(output).is_ok_and(|bytes| existing::is_as_exported(&bytes)) => Err(
                Problem::refused(output, format!("{gone}, and it has been edited; delete it, or move it")),
            ),
            Mode::Check => Ok(()),
            Mode::Write | Mode::Force => {
                fs::remove_file(output).map_err(|cause| Problem::of_removing(output, cause))
            }
        };
        let error = result.as_ref().err().map(|problem| problem.message.clone());
        let outcome = if error.is_some() { Outcome::Failed } else { Outcome::Removed };
        let mut log = self.log();
        log.outdated.insert(output.into());
        log.products.push(Product { source: None, output: output.into(), outcome, error });
        result
    }
}

fn require_current(output: &Path, existing: Existing) -> Result<(), Problem> {
    let reason = match existing {
        Existing::Current => return Ok(()),
        Existing::Nothing => "it is missing; export again",
        Existing::Stale | Existing::Unverifiable => "it is stale; export again",
        Existing::Edited => EDITED,
        Existing::Foreign => FOREIGN,
    };
    Err(Problem::refused(output, reason))
}

/// Only an export that nobody has edited may be replaced. The same path could hold the art that the prop was
/// imported from, or a scene that has since been worked on in Godot.
fn require_replaceable(output: &Path, existing: Existing) -> Result<(), Problem> {
    let reason = match existing {
        Existing::Nothing | Existing::Current | Existing::Stale => return Ok(()),
        Existing::Foreign => FOREIGN,
        Existing::Edited => EDITED,
        Existing::Unverifiable => {
            "it differs from this export, and has no checksum to show that nobody edited it"
        }
    };
    Err(output::occupied(output, reason).into())
}
