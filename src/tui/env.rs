//! What every screen shares.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::JoinHandle;

use super::display::Display;
use super::look::Look;
use super::raster::Painter;
use crate::base::geometry::Color;
use crate::check::Checker;
use crate::editor::{GridSettings, Outcome, Workspace};
use crate::model::rig::Figure;
use crate::model::theme::{Style, Theme};

pub(crate) struct Env {
    pub(super) theme: Arc<Theme>,
    /// Who holds a prop in its preview.
    pub(super) figure: Figure,
    pub(super) workspace: Workspace,
    /// For the browser, which renews it when it looks at its folder again.
    pub(super) checker: Checker,
    pub(super) display: Display,
    pub(super) settings: GridSettings,
    pub(super) painter: Painter,
    /// Shown until the next key or click.
    pub(super) message: Option<Outcome<String>>,
    /// Slow work, such as a recording, which ends with a message.
    pub(super) jobs: Vec<Job>,
}

/// What a job and the screen tell each other.
#[derive(Default)]
pub(super) struct Progress {
    pub percent: AtomicU32,
    pub is_stopped: AtomicBool,
}

pub(super) struct Job {
    /// What it is doing, such as "Recording a.gif".
    pub title: String,
    pub progress: Arc<Progress>,
    pub thread: JoinHandle<Outcome<String>>,
}

impl Job {
    pub fn status(&self) -> String {
        format!("{}: {}%. V stops it.", self.title, self.progress.percent.load(Ordering::Relaxed))
    }
}

impl Env {
    /// For the status bar: the latest message, or else how far a job has got.
    pub(super) fn status(&self) -> Option<Outcome<String>> {
        self.message.clone().or_else(|| Some(Ok(self.jobs.first()?.status())))
    }

    pub fn new(theme: Theme, figure: Figure, workspace: Workspace, display: Display) -> Self {
        let settings = workspace.store.settings(theme.grid.snap_size);
        Self {
            theme: Arc::new(theme),
            figure,
            checker: Checker::new(workspace.roots.clone()),
            workspace,
            display,
            settings,
            painter: Painter::default(),
            message: None,
            jobs: Vec::new(),
        }
    }

    pub(super) fn look(&self, style: &Style, accent: Color) -> Look {
        Look::new(style, accent, &self.theme, self.display.depth)
    }

    pub(super) fn change_settings(&mut self, change: impl FnOnce(&mut GridSettings)) -> Outcome {
        let before = self.settings;
        change(&mut self.settings);
        Ok(self.workspace.store.save_settings(before, self.settings)?)
    }
}
