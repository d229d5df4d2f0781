//! What every screen shares.

use std::sync::Arc;
use std::thread::JoinHandle;

use super::look::Display;
use super::picture::Painter;
use crate::editor::{Outcome, Settings, Workspace};
use crate::theme::Theme;

pub(crate) struct Env {
    pub(super) theme: Arc<Theme>,
    pub(super) workspace: Workspace,
    pub(super) display: Display,
    pub(super) settings: Settings,
    pub(super) painter: Painter,
    /// Shown until the next key or click.
    pub(super) message: Option<Outcome<String>>,
    /// Slow work, such as a recording, which ends with a message.
    pub(super) jobs: Vec<JoinHandle<Outcome<String>>>,
}

impl Env {
    pub fn new(theme: Theme, workspace: Workspace, display: Display) -> Self {
        let settings = workspace.store.settings(theme.grid.snap_size);
        Self {
            theme: Arc::new(theme),
            workspace,
            display,
            settings,
            painter: Painter::default(),
            message: None,
            jobs: Vec::new(),
        }
    }

    pub(super) fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) -> Outcome {
        let before = self.settings;
        change(&mut self.settings);
        Ok(self.workspace.store.save_settings(before, self.settings)?)
    }
}
