//! The client, its open files, and the settings.

mod client;
mod file;
mod listings;
mod settings;
mod state;
mod text;
pub(super) mod uri;

pub(super) use client::Client;
pub(super) use file::File;
pub(crate) use settings::Options;
pub(super) use state::Workspace;
pub(super) use text::{Encoding, Text};
