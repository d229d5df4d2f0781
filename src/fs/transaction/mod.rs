//! The one way to change users' files: whole, or not at all.
//!
//! 1. Lock the project's journal, so that nobody else plans or writes meanwhile, and plan the change.
//! 2. Record its steps in the journal.
//! 3. Claim each folder that it touches with a hidden staging folder, and put the old and new contents there.
//! 4. Rename everything into place, and mark the journal as ended.
//!
//! A failure or a signal before the end undoes the change. After a kill, the next command finds the journal
//! unlocked, and undoes it by the same code.

mod changes;
mod commit;
mod interruption;
mod journal;
mod record;
mod staging;
mod undo;
mod writer;

pub(crate) use changes::{Changes, Move, Replacement};
#[cfg(test)]
pub(crate) use journal::Unfinished;
pub(crate) use staging::STAGING_FOLDER;
pub(crate) use writer::{Concluded, Writer};

#[cfg(test)]
mod tests;
