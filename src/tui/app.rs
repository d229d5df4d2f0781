//! The stack of screens.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEventKind, MouseEvent, MouseEventKind};
use ratatui::Frame;

use super::browser::Browser;
use super::context::Navigation;
use super::env::Env;
use super::layer::{AnyLayer, Layer};
use super::prop::PropScreen;
use super::review::Review;
use super::skit::SkitScreen;
use super::stage::StageScreen;
use crate::base::escape::shown;
use crate::editor::{Outcome, Refused};
use crate::json::Error;

/// How often a background job is checked on.
const JOB_POLL: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error(transparent)]
    File(#[from] Error),
    #[error("{}: this is not a folder, or a .prop, .scene, .skit or .take file", shown(.0))]
    Unknown(PathBuf),
}

pub(crate) struct App {
    /// The last one is shown. The app is over when there are none.
    layers: Vec<Box<dyn AnyLayer>>,
    pub(super) env: Env,
    /// The file that the user's text editor is to be opened on.
    pub(super) text_to_edit: Option<PathBuf>,
}

impl App {
    pub fn open(path: &Path, env: Env) -> Result<Self, OpenError> {
        let mut app = Self { layers: Vec::new(), env, text_to_edit: None };
        app.push(path, None)?;
        Ok(app)
    }

    fn push(&mut self, path: &Path, finding: Option<usize>) -> Result<(), OpenError> {
        let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let mut layer = match extension.as_deref() {
            _ if path.is_dir() => Layer::boxed(Browser::new(path)),
            Some("prop") => Layer::boxed(PropScreen::open(path, finding, &self.env)?),
            Some("scene") => Layer::boxed(StageScreen::open(path, &self.env)?),
            Some("skit") => Layer::boxed(SkitScreen::open(path, &self.env)?),
            Some("take") => Layer::boxed(StageScreen::open_take(path, &mut self.env)?),
            _ => return Err(OpenError::Unknown(path.into())),
        };
        if let Err(error) = self.env.workspace.configs.of(path) {
            self.env.message = Some(Err(error.into()));
        }
        layer.opened(&mut self.env);
        self.layers.push(layer);
        Ok(())
    }

    fn replace(&mut self, path: &Path) -> Result<(), OpenError> {
        self.push(path, None)?;
        let place = self.layers.len() - 2;
        let mut previous = self.layers.remove(place);
        self.layers[place].inherit(&*previous);
        previous.close();
        Ok(())
    }

    fn pop(&mut self) {
        if let Some(mut closed) = self.layers.pop() {
            closed.close();
        }
        if let Some(layer) = self.layers.last_mut() {
            layer.resumed(&mut self.env);
        }
    }

    fn navigate(&mut self, navigation: Navigation) -> Outcome {
        match navigation {
            Navigation::Open(path) => self.push(&path, None)?,
            Navigation::OpenAtFinding { path, finding } => self.push(&path, Some(finding))?,
            Navigation::Replace(path) => self.replace(&path)?,
            Navigation::EditText(path) => self.text_to_edit = Some(path),
            Navigation::Review(paths) => {
                self.layers.push(Layer::boxed(Review::open(&paths, &self.env.workspace.configs)?))
            }
            Navigation::Back => self.pop(),
        }
        Ok(())
    }

    /// Loads what the text editor has saved. It may have saved something even if it failed.
    pub(super) fn text_edited(&mut self, outcome: Outcome) {
        self.env.painter.forget();
        if let Some(layer) = self.layers.last_mut() {
            layer.reload(&mut self.env);
        }
        if let Err(refused) = outcome {
            self.env.message = Some(Err(refused));
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.layers.is_empty()
    }

    pub(super) fn handle(&mut self, event: &Event) {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => return,
            Event::Resize(..) => return self.env.display.measure(),
            Event::Key(_) | Event::Mouse(MouseEvent { kind: MouseEventKind::Down(_), .. }) => {
                self.env.message = None
            }
            _ => {}
        }
        let Some(layer) = self.layers.last_mut() else { return };
        if let Some(navigation) = layer.handle(event, &mut self.env)
            && let Err(refused) = self.navigate(navigation)
        {
            self.env.message = Some(Err(refused));
        }
        for note in self.env.workspace.writer.take_notes() {
            match &mut self.env.message {
                Some(Ok(text) | Err(Refused(text))) => *text += &format!(". {note}"),
                None => self.env.message = Some(Ok(note)),
            }
        }
    }

    /// Does what is due, and says when to be called again. `None` means that only input can change anything.
    pub(super) fn tick(&mut self, now: Instant) -> Option<Instant> {
        for job in self.env.jobs.extract_if(.., |job| job.thread.is_finished()) {
            self.env.message = job.thread.join().ok();
        }
        let mut deadlines = Vec::from_iter((!self.env.jobs.is_empty()).then_some(now + JOB_POLL));
        for layer in &mut self.layers {
            deadlines.extend(layer.tick(now, &mut self.env));
        }
        deadlines.into_iter().min()
    }

    pub(super) fn draw(&mut self, frame: &mut Frame<'_>) {
        let Some(layer) = self.layers.last_mut() else { return };
        if let Some(cursor) = layer.draw(frame.buffer_mut(), &mut self.env) {
            frame.set_cursor_position(cursor);
        }
    }

    /// Autosaves every open file that has unsaved work, and says so.
    pub(super) fn rescue(&mut self) -> Vec<String> {
        self.layers.iter_mut().filter_map(|layer| layer.rescue()).collect()
    }
}
