//! What each screen provides.

use std::time::Instant;

use crossterm::event::{Event, MouseEvent};
use ratatui::layout::{Rect, Size};

use super::context::Context;
use super::env::Env;
use super::keymap::Section;
use super::surface::Surface;
use crate::base::geometry::Color;
use crate::editor::Outcome;

/// What the status line shows when there is no message.
#[derive(Default)]
pub(super) struct Status {
    /// The mode, where nothing else on the screen has its badge.
    pub badge: String,
    pub text: String,
    /// At the right.
    pub detail: String,
}

impl Status {
    pub fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

pub(super) trait Screen: Sized + 'static {
    type Command: Copy + PartialEq + 'static;
    const KEYMAP: &'static [Section<Self, Self::Command>];

    fn command(&mut self, command: Self::Command, cx: &mut Context<'_, Self>) -> Outcome;
    /// Any mouse event that is not a click on a button.
    fn mouse(&mut self, event: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome;
    fn draw(&mut self, area: Rect, surface: &mut Surface<'_, Self::Command>);
    fn status(&self, env: &Env) -> Status;

    fn accent(&self, env: &Env) -> Color {
        env.theme.mode_colors.edit
    }

    /// Called before each frame, with the size of the terminal.
    fn resized(&mut self, _size: Size) {}

    /// Whether the picture has all of the screen but one row.
    fn is_fullscreen(&self) -> bool {
        false
    }

    /// Called before each input, which is the place to end what an earlier input began. Returns whether that has
    /// used the input up.
    fn before_input(&mut self, _event: &Event) -> bool {
        false
    }

    /// Lets the screen take a key as text. Returns whether it did.
    fn type_text(&mut self, _event: &Event) -> bool {
        false
    }

    /// Copies the tool settings of the screen that this one replaces.
    fn inherit(&mut self, _previous: &Self) {}

    /// Called when the screen is first shown.
    fn opened(&mut self, _cx: &mut Context<'_, Self>) -> Outcome {
        Ok(())
    }

    /// Called each time that the screen over this one closes.
    fn resumed(&mut self, _cx: &mut Context<'_, Self>) -> Outcome {
        Ok(())
    }

    /// Called when the text editor has given the terminal back.
    fn reload(&mut self, _cx: &mut Context<'_, Self>) -> Outcome {
        Ok(())
    }

    /// Does what is due, and says when to be called again. `None` means that it is idle.
    fn tick(&mut self, _now: Instant, _env: &mut Env) -> Option<Instant> {
        None
    }

    /// Called once the user has left the screen, having saved or dropped its work.
    fn close(&mut self) {}

    /// Puts unsaved work somewhere safe, and says where.
    fn rescue(&mut self) -> Option<String> {
        None
    }
}
