//! Dialogs. Each carries what to do with its answer, so that stays beside the code that asks.

mod form;
mod gallery;
mod menu;

use crossterm::event::Event;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

pub(super) use form::{Answers, Choice, Form, edit_text};
pub(super) use gallery::{Card, Gallery};
pub(super) use menu::Menu;

use super::Env;
use super::layer::Context;
use super::look::Look;
use super::surface::Surface;
use crate::editor::Outcome;

pub(super) enum Dialog<S> {
    Menu(Menu<S>),
    Form(Form<S>),
    Gallery(Gallery<S>),
}

impl<S: 'static> Dialog<S> {
    /// Returns the dialog if it stays open.
    pub fn handle(
        mut self,
        event: &Event,
        screen: &mut S,
        cx: &mut Context<'_, S>,
    ) -> (Option<Self>, Outcome) {
        let done = match &mut self {
            Self::Menu(menu) => menu.handle(event, screen, cx),
            Self::Form(form) => form.handle(event, screen, cx),
            Self::Gallery(gallery) => gallery.handle(event, screen, cx),
        };
        done.map_or((Some(self), Ok(())), |outcome| (None, outcome))
    }

    pub fn hints(&self) -> &'static str {
        match self {
            Self::Menu(_) => " ↑↓ choose   enter do it   esc close",
            Self::Form(form) => form.hints(),
            Self::Gallery(_) => " ←→↑↓ choose   enter use it   [ ] page   b browse   r refresh   esc close",
        }
    }

    /// Returns where the text cursor is, if there is one.
    pub fn draw(&mut self, area: Rect, buffer: &mut Buffer, env: &mut Env, look: Look) -> Option<Position> {
        match self {
            Self::Menu(menu) => menu.draw(area, Surface::new(buffer, env, look, true)),
            Self::Form(form) => return form.draw(area, Surface::new(buffer, env, look, true)),
            Self::Gallery(gallery) => return gallery.draw(area, Surface::new(buffer, env, look, true)),
        }
        None
    }
}

/// Draws a dialog's box in the middle of an area, with room for this much, and returns that room.
fn window<C>(surface: &mut Surface<'_, C>, area: Rect, title: &str, [width, height]: [u16; 2]) -> Rect {
    let (width, height) =
        (width.saturating_add(4).min(area.width), height.saturating_add(2).min(area.height));
    let outer =
        Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height);
    surface.fill(outer, surface.look.text);
    surface.frame(outer, title, true).inner(ratatui::layout::Margin::new(1, 0))
}
