//! The stack of screens, and what they share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEventKind, MouseEventKind};
use ratatui::Frame;

use super::Display;
use super::browser::Browser;
use super::layer::{AnyLayer, Layer, Navigation};
use super::picture::Painter;
use super::prop::PropScreen;
use super::stage::StageScreen;
use crate::document::Error;
use crate::document::escape::shown;
use crate::editor::{Outcome, Settings, Store};
use crate::library::Roots;
use crate::theme::Theme;

/// How often a background job is checked on.
const JOB_POLL: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error(transparent)]
    File(#[from] Error),
    #[error("{}: this is not a folder, or a .prop, .scene or .take file", shown(.0))]
    Unknown(PathBuf),
}

pub(crate) struct Env {
    pub(super) theme: Arc<Theme>,
    pub(super) store: Store,
    pub(super) roots: Roots,
    pub(super) display: Display,
    pub(super) settings: Settings,
    pub(super) painter: Painter,
    /// Shown until the next key or click.
    pub(super) message: Option<Outcome<String>>,
    /// Slow work, such as a recording, which ends with a message.
    pub(super) jobs: Vec<JoinHandle<Outcome<String>>>,
}

impl Env {
    pub fn new(theme: Theme, store: Store, roots: Roots, display: Display) -> Self {
        let settings = store.settings(theme.grid.snap_size);
        Self {
            theme: Arc::new(theme),
            store,
            roots,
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
        Ok(self.store.save_settings(before, self.settings)?)
    }
}

pub(crate) struct App {
    /// The last one is shown. The app is over when there are none.
    layers: Vec<Box<dyn AnyLayer>>,
    pub(super) env: Env,
}

impl App {
    pub fn open(path: &Path, env: Env) -> Result<Self, OpenError> {
        let mut app = Self { layers: Vec::new(), env };
        app.push(path, None)?;
        Ok(app)
    }

    fn push(&mut self, path: &Path, finding: Option<usize>) -> Result<(), OpenError> {
        let mut layer =
            match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
                _ if path.is_dir() => Layer::boxed(Browser::new(path)),
                Some("prop") => Layer::boxed(PropScreen::open(path, finding, &self.env)?),
                Some("scene") => Layer::boxed(StageScreen::open(path, &self.env)?),
                Some("take") => Layer::boxed(StageScreen::open_take(path, &mut self.env)?),
                _ => return Err(OpenError::Unknown(path.into())),
            };
        layer.shown(true, &mut self.env);
        self.layers.push(layer);
        Ok(())
    }

    pub(super) fn is_over(&self) -> bool {
        self.layers.is_empty()
    }

    pub(super) fn handle(&mut self, event: &Event) {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => return,
            Event::Resize(..) => return self.env.display.measure(),
            Event::Key(_)
            | Event::Mouse(crossterm::event::MouseEvent { kind: MouseEventKind::Down(_), .. }) => {
                self.env.message = None
            }
            _ => {}
        }
        let Some(navigation) = self.layers.last_mut().and_then(|layer| layer.handle(event, &mut self.env))
        else {
            return;
        };
        let opened = match navigation {
            Navigation::Open(path, finding) => self.push(&path, finding),
            Navigation::Replace(path) => {
                self.push(&path, None).map(|()| drop(self.layers.remove(self.layers.len() - 2)))
            }
            Navigation::Back => {
                self.layers.pop();
                self.layers.last_mut().into_iter().for_each(|layer| layer.shown(false, &mut self.env));
                Ok(())
            }
        };
        if let Err(error) = opened {
            self.env.message = Some(Err(error.into()));
        }
    }

    /// Does what is due, and says when to be called again. `None` means that only input can change anything.
    pub(super) fn tick(&mut self, now: Instant) -> Option<Instant> {
        for job in self.env.jobs.extract_if(.., |job| job.is_finished()) {
            self.env.message = job.join().ok();
        }
        let polling = (!self.env.jobs.is_empty()).then_some(now + JOB_POLL);
        self.layers.iter_mut().filter_map(|layer| layer.tick(now, &mut self.env)).chain(polling).min()
    }

    pub(super) fn draw(&mut self, frame: &mut Frame<'_>) {
        if let Some(cursor) =
            self.layers.last_mut().and_then(|layer| layer.draw(frame.buffer_mut(), &mut self.env))
        {
            frame.set_cursor_position(cursor);
        }
    }

    /// Autosaves every open file that has unsaved work, and says so.
    pub(super) fn rescue(&mut self) -> Vec<String> {
        self.layers.iter_mut().filter_map(|layer| layer.rescue()).collect()
    }
}
