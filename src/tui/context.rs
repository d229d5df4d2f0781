//! What a screen and its dialogs can do besides change themselves.

use std::path::PathBuf;

use crossterm::event::Event;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use super::env::Env;
use crate::base::geometry::Color;
use crate::editor::Outcome;

pub(super) enum Navigation {
    /// Opens a file over this screen.
    Open(PathBuf),
    /// Opens a file over this screen, and selects what one of its findings is about.
    OpenAtFinding {
        path: PathBuf,
        finding: usize,
    },
    /// Opens a file in this screen's place.
    Replace(PathBuf),
    /// Reviews the grips of some props.
    Review(Vec<PathBuf>),
    /// Hands the terminal to the user's text editor.
    EditText(PathBuf),
    Back,
}

/// Something that takes all input until it closes. It carries what to do with its answer, so that stays beside
/// the code that asks.
pub(super) trait Dialog<S> {
    /// `Some` once it closes.
    fn handle(&mut self, event: &Event, screen: &mut S, cx: &mut Context<'_, S>) -> Option<Outcome>;
    fn hints(&self) -> &'static str;
    /// Returns where the text cursor is, if there is one.
    fn draw(&mut self, area: Rect, buffer: &mut Buffer, env: &mut Env, accent: Color) -> Option<Position>;
}

pub(super) struct Context<'a, S> {
    pub env: &'a mut Env,
    /// The last one is on top.
    pub dialogs: &'a mut Vec<Box<dyn Dialog<S>>>,
    pub navigation: Option<Navigation>,
}

impl<S> Context<'_, S> {
    pub fn ask(&mut self, dialog: impl Dialog<S> + 'static) -> Outcome {
        self.dialogs.push(Box::new(dialog));
        Ok(())
    }

    pub fn say(&mut self, message: impl Into<String>) -> Outcome {
        self.env.message = Some(Ok(message.into()));
        Ok(())
    }

    pub fn go(&mut self, navigation: Navigation) -> Outcome {
        self.navigation = Some(navigation);
        Ok(())
    }
}
