//! A screen with its dialogs and its bars.

use std::any::Any;
use std::time::Instant;

use crossterm::event::{Event, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};

use super::bars::{self, Button};
use super::context::{Context, Dialog, Navigation};
use super::env::Env;
use super::screen::Screen;
use super::surface::{Surface, clicked, position_of};
use super::{key_menus, keymap};
use crate::editor::Outcome;

/// A [`Layer`] of any screen.
pub(super) trait AnyLayer: Any {
    fn handle(&mut self, event: &Event, env: &mut Env) -> Option<Navigation>;
    fn inherit(&mut self, previous: &dyn AnyLayer);
    fn opened(&mut self, env: &mut Env);
    fn resumed(&mut self, env: &mut Env);
    fn reload(&mut self, env: &mut Env);
    fn draw(&mut self, buffer: &mut Buffer, env: &mut Env) -> Option<Position>;
    fn tick(&mut self, now: Instant, env: &mut Env) -> Option<Instant>;
    fn close(&mut self);
    fn rescue(&mut self) -> Option<String>;
}

pub(super) struct Layer<S: Screen> {
    screen: S,
    dialogs: Vec<Box<dyn Dialog<S>>>,
    /// From the last frame.
    buttons: Vec<(Rect, Button<S::Command>)>,
    /// Where the mouse rests, if moving it was the last input.
    hover: Option<Position>,
}

impl<S: Screen> Layer<S> {
    pub fn boxed(screen: S) -> Box<dyn AnyLayer> {
        Box::new(Self { screen, dialogs: Vec::new(), buttons: Vec::new(), hover: None })
    }

    /// Lets the screen act, and shows why if it refuses.
    fn act(
        &mut self,
        env: &mut Env,
        action: impl FnOnce(&mut S, &mut Context<'_, S>) -> Outcome,
    ) -> Option<Navigation> {
        let mut cx = Context { env, dialogs: &mut self.dialogs, navigation: None };
        if let Err(refused) = action(&mut self.screen, &mut cx) {
            cx.env.message = Some(Err(refused));
        }
        cx.navigation
    }
}

/// `button` is what the event clicks on, if anything.
fn dispatch<S: Screen>(
    event: &Event,
    button: Option<Button<S::Command>>,
    screen: &mut S,
    cx: &mut Context<'_, S>,
) -> Outcome {
    if let Some(mut dialog) = cx.dialogs.pop() {
        let depth = cx.dialogs.len();
        let outcome = dialog.handle(event, screen, cx);
        if outcome.is_none() {
            cx.dialogs.insert(depth, dialog);
        }
        return outcome.unwrap_or(Ok(()));
    }
    let is_typed = screen.type_text(event);
    if is_typed {
        return Ok(());
    }
    let button = match *event {
        Event::Key(key) => match keymap::name(key).as_str() {
            "?" | "f1" => Some(Button::Help),
            ":" => Some(Button::Palette),
            name => keymap::command_for(S::KEYMAP, screen, name).map(Button::Command),
        },
        Event::Mouse(mouse) if button.is_none() => return screen.mouse(mouse, cx),
        _ => button,
    };
    match button {
        Some(Button::Command(command)) => screen.command(command, cx),
        Some(Button::Help) => cx.ask(key_menus::help(screen)),
        Some(Button::Palette) => cx.ask(key_menus::palette(screen)),
        None => Ok(()),
    }
}

impl<S: Screen> AnyLayer for Layer<S> {
    fn handle(&mut self, event: &Event, env: &mut Env) -> Option<Navigation> {
        let mouse = event.as_mouse_event();
        let moved = mouse.filter(|mouse| mouse.kind == MouseEventKind::Moved);
        self.hover = moved.map(position_of);
        let button = mouse.and_then(|mouse| clicked(&self.buttons, mouse));
        // Buttons hold row numbers of the last frame. This input may change the rows, so they are dropped.
        if !matches!(mouse, Some(MouseEvent { kind: MouseEventKind::Moved | MouseEventKind::Up(_), .. })) {
            self.buttons.clear();
        }
        let is_used_up = self.screen.before_input(event);
        if is_used_up {
            return None;
        }
        self.act(env, |screen, cx| dispatch(event, button, screen, cx))
    }

    fn inherit(&mut self, previous: &dyn AnyLayer) {
        if let Some(previous) = (previous as &dyn Any).downcast_ref::<Self>() {
            self.screen.inherit(&previous.screen);
        }
    }

    fn opened(&mut self, env: &mut Env) {
        self.act(env, S::opened);
    }

    fn resumed(&mut self, env: &mut Env) {
        self.act(env, S::resumed);
    }

    fn reload(&mut self, env: &mut Env) {
        self.act(env, S::reload);
    }

    fn draw(&mut self, buffer: &mut Buffer, env: &mut Env) -> Option<Position> {
        let area = buffer.area;
        let theme = env.theme.clone();
        let accent = self.screen.accent(env);
        let [look, bar, tooltip] = [&theme.global, &theme.chrome.status_bar, &theme.chrome.tooltip]
            .map(|style| env.look(style, accent));
        self.screen.resized(area.as_size());
        let rows = bars::height(&self.screen, area);
        let [body, bottom] = Layout::vertical([Constraint::Fill(1), Constraint::Length(rows)]).areas(area);

        let mut surface = Surface::new(buffer, env, look);
        surface.allows_graphics = self.dialogs.is_empty();
        surface.fill(area, look.text);
        self.screen.draw(body, &mut surface);
        let Surface { buttons, tooltips, mut cursor, .. } = surface;

        let mut surface = Surface::new(buffer, env, bar);
        surface.buttons =
            buttons.into_iter().map(|(area, command)| (area, Button::Command(command))).collect();
        surface.tooltips = tooltips;
        bars::draw(&self.screen, self.dialogs.last().map(|dialog| dialog.hints()), bottom, &mut surface);
        if let Some(mouse) = self.hover
            && self.dialogs.is_empty()
        {
            bars::draw_tooltip(&mut surface, mouse, tooltip);
        }
        self.buttons = surface.buttons;
        for dialog in &mut self.dialogs {
            cursor = dialog.draw(body, buffer, env, accent);
        }
        cursor
    }

    fn tick(&mut self, now: Instant, env: &mut Env) -> Option<Instant> {
        self.screen.tick(now, env)
    }

    fn close(&mut self) {
        self.screen.close();
    }

    fn rescue(&mut self) -> Option<String> {
        self.screen.rescue()
    }
}
