//! The language server. It reads files and unsaved text, and writes none: every change is an edit for the editor to make.
//!
//! Each of these imports only those before it:
//!
//! - `workspace`: the client, its open files, and the settings, as a value that is cheap to hand to another thread.
//! - `reading`: what a place in half-typed text is, what may stand there, and what it names.
//! - `features`: a function from a request to its answer, for each feature.
//! - `server`: the messages, the loop, and the work that goes on behind it.

mod features;
mod reading;
mod server;
mod workspace;

pub(crate) use server::serve;
pub(crate) use workspace::Options;
