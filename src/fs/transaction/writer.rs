//! Running a transaction, and clearing up after one that was cut short.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::changes::{Changes, Replacement};
use super::commit::{Commit, Stop};
use super::interruption::Interruption;
use super::journal::{JOURNAL_FILE, Journal, RETRY_DELAY, Unfinished};
use super::staging::{STAGING_FOLDER, home_of_claim};
use super::undo::{tidy, undo};
use crate::base::escape::{excerpt, shown};
use crate::fs::boundary::{Boundary, project_of};
use crate::fs::paths::{from_here, resolved};
use crate::json::{Document, Error};

/// How long a command waits for others to finish.
const PATIENCE: Duration = Duration::from_secs(10);

/// Changes files for one command, or for the editor.
#[derive(Default)]
pub(crate) struct Writer {
    /// What the journal calls the change.
    command: String,
    interruption: Interruption,
    /// What to tell the user, such as that an earlier command was cut short.
    notes: Mutex<Vec<String>>,
    /// Whether a change failed and could not be undone either, which leaves that to the next command.
    is_half_done: AtomicBool,
}

/// A transaction's last plan, and what became of it.
pub(crate) struct Concluded<T> {
    pub plan: T,
    /// After an error nothing has changed. There are no errors to tell if a signal stopped it.
    pub result: Result<(), Vec<Error>>,
}

impl Writer {
    /// Ctrl-C and other signals wait until its files are all old or all new.
    pub fn for_command(name: &str) -> Self {
        Self { command: name.into(), interruption: Interruption::catching(), ..Self::default() }
    }

    /// Signals are left to the editor's event loop.
    pub fn for_editor() -> Self {
        Self { command: "edit".into(), ..Self::default() }
    }

    /// The signal that was held back, which should now end the process.
    pub fn caught_signal(&self) -> Option<i32> {
        self.interruption.caught()
    }

    pub fn is_half_done(&self) -> bool {
        self.is_half_done.load(Ordering::Relaxed)
    }

    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Asks `plan` for changes, and makes them. It is asked again if another program changes a file first.
    /// `named` are the paths that the user gave. The first decides whose lock is taken, and nothing is written
    /// outside their projects.
    pub fn run<T>(&self, named: &[PathBuf], mut plan: impl FnMut() -> (Changes, T)) -> Concluded<T> {
        let journal = self.lock_project(named.first().map_or(Path::new("."), PathBuf::as_path));
        let deadline = Instant::now() + PATIENCE;
        let journal = match journal {
            Ok(journal) => journal,
            // A library that can't be written to may need no change.
            Err(error) => {
                let (changes, plan) = plan();
                return Concluded {
                    plan,
                    result: if changes.is_empty() { Ok(()) } else { Err(vec![error]) },
                };
            }
        };
        loop {
            let (changes, plan) = plan();
            let result = match self.attempt(&journal, &changes, named) {
                Ok(None) => Ok(()),
                Ok(Some(Stop::Outrun(_))) if Instant::now() < deadline => continue,
                Ok(Some(Stop::Blocked { folder })) => match self.wait_for(&folder, deadline) {
                    Ok(()) => continue,
                    Err(error) => Err(vec![error]),
                },
                Ok(Some(Stop::Outrun(error) | Stop::Failed(error))) => Err(vec![error]),
                Ok(Some(Stop::Interrupted)) => Err(Vec::new()),
                Err(errors) => Err(errors),
            };
            return Concluded { plan, result };
        }
    }

    /// Makes `own` together with the changes that `others` plans, and fails if its file no longer has the old
    /// content.
    pub fn replace_with<T>(
        &self,
        own: &Replacement,
        mut others: impl FnMut() -> Result<(Changes, T), Error>,
    ) -> Result<T, Error> {
        let mut plan = || {
            if crate::fs::read::read_file(&own.path)? != own.old {
                return Err(own.outdated());
            }
            let (mut changes, value) = others()?;
            changes.replacements.insert(0, own.clone());
            Ok((changes, value))
        };
        let concluded = self.run(std::slice::from_ref(&own.path), || match plan() {
            Ok((changes, value)) => (changes, Ok(value)),
            Err(error) => (Changes::default(), Err(error)),
        });
        let interrupted = || Error::refusal(&own.path, "the command was interrupted");
        concluded.result.map_err(|errors| errors.into_iter().next().unwrap_or_else(interrupted))?;
        concluded.plan
    }

    /// Writes `new` over `old`, and fails if the file no longer holds `old`.
    pub fn replace(&self, path: &Path, old: &Document, new: &Document) -> Result<(), Error> {
        self.replace_bytes(&Replacement::new(path, old, new)?)
    }

    pub fn replace_bytes(&self, replacement: &Replacement) -> Result<(), Error> {
        self.replace_with(replacement, || Ok((Changes::default(), ())))
    }

    /// Gives the reason why the change was undone, if it was.
    fn attempt(
        &self,
        journal: &Journal,
        changes: &Changes,
        named: &[PathBuf],
    ) -> Result<Option<Stop>, Vec<Error>> {
        if self.interruption.caught().is_some() {
            return Ok(Some(Stop::Interrupted));
        }
        if changes.is_empty() {
            return Ok(None);
        }
        let commit = Commit::prepare(&self.command, changes, &Boundary::around(named))?;
        self.interruption.hold_during(|| {
            let Err(stop) = commit.make(journal, &self.interruption) else {
                // The change stands, and the next command removes whatever is left.
                let _ = tidy(&commit.record).and_then(|()| journal.clear());
                return Ok(None);
            };
            let Err(error) = undo(&commit.record, &journal.home).and_then(|_| journal.clear()) else {
                return Ok(Some(stop));
            };
            self.is_half_done.store(true, Ordering::Relaxed);
            let cause = if let Stop::Failed(cause) | Stop::Outrun(cause) = stop { Some(cause) } else { None };
            Err(cause.into_iter().chain([error]).collect())
        })
    }

    /// The journal goes at the top of the project or, for a user who may not write there, as near it as they may.
    fn lock_project(&self, named: &Path) -> Result<Journal, Error> {
        let start = resolved(named);
        let top = project_of(&start);
        let mut homes: Vec<_> = start.ancestors().filter(|it| it.starts_with(&top) && it.is_dir()).collect();
        let deadline = Instant::now() + PATIENCE;
        loop {
            let home = homes.pop().unwrap_or(&top);
            let cause = match Journal::lock(home, deadline) {
                Ok(journal) => return self.settle(&journal).map(|()| journal),
                Err(cause) => cause,
            };
            let is_closed =
                matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem);
            if !is_closed || homes.is_empty() {
                return Err(Journal::error_in(home, cause));
            }
        }
    }

    /// Waits a moment for the change that has claimed a folder, and undoes it if it was cut short.
    fn wait_for(&self, folder: &Path, deadline: Instant) -> Result<(), Error> {
        if Instant::now() > deadline {
            let reason = "another change is using this folder; if no stickstage is running, remove it";
            return Err(Error::refusal(&from_here(&folder.join(STAGING_FOLDER)), reason));
        }
        thread::sleep(RETRY_DELAY);
        // Waiting for its lock while holding ours could leave both stuck.
        match home_of_claim(folder)
            .filter(|home| has_record(home))
            .map(|home| Journal::lock(&home, Instant::now()))
        {
            Some(Ok(journal)) => self.settle(&journal),
            _ => Ok(()),
        }
    }

    /// Makes sure that no change is half made in some folders or above them, by waiting for it or undoing it.
    /// Says whether there was one. The folders have their links resolved.
    pub fn recover_around<'a>(&self, folders: impl IntoIterator<Item = &'a Path>) -> Result<bool, Error> {
        let mut seen = BTreeSet::new();
        for folder in folders {
            for above in folder.ancestors() {
                // Those above a folder that has been seen have been seen too.
                if !seen.insert(above) {
                    break;
                }
            }
        }
        let homes = seen.iter().flat_map(|folder| [Some(folder.to_path_buf()), home_of_claim(folder)]);
        let mut found_any = false;
        for home in BTreeSet::from_iter(homes.flatten()) {
            if has_record(&home) {
                let journal = Journal::lock(&home, Instant::now() + PATIENCE);
                self.settle(&journal.map_err(|cause| Journal::error_in(&home, cause))?)?;
                found_any = true;
            } else if home.join(JOURNAL_FILE).is_file() {
                // An empty one that nobody holds is from a command that was killed while it planned.
                drop(Journal::lock(&home, Instant::now()));
            }
        }
        Ok(found_any)
    }

    /// Deals with whatever an earlier command left in a journal.
    fn settle(&self, journal: &Journal) -> Result<(), Error> {
        let Some(Unfinished { record, has_ended }) = journal.unfinished()? else { return journal.clear() };
        let command = excerpt(&record.command);
        if has_ended {
            tidy(&record)?;
            self.note(format!("An interrupted `{command}` had made its whole change, and is now cleared up"));
        } else {
            let left = undo(&record, &journal.home)?;
            self.note(if left.is_empty() {
                format!("Undid an interrupted `{command}` from its journal; run it again to make the change")
            } else {
                format!(
                    "Undid only part of an interrupted `{command}`; check these files before you run it again"
                )
            });
            for path in left {
                self.note(format!("{}: it has been edited since, or its old content is gone", shown(&path)));
            }
        }
        journal.clear()
    }

    pub fn note(&self, text: String) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    }
}

fn has_record(home: &Path) -> bool {
    home.join(JOURNAL_FILE).symlink_metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
}
