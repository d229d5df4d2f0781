//! A screen with its dialogs, status line and hint bar.

use std::path::PathBuf;
use std::time::Instant;

use crossterm::event::{Event, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};

use super::Env;
use super::dialog::{Dialog, Menu};
use super::keymap::{self, Binding, Section};
use super::look::Look;
use super::surface::{Surface, row, width};
use crate::editor::{Outcome, Refused};
use crate::geometry::Color;

pub(super) enum Navigation {
    /// Opens a file over this screen, on its finding with this number if there is one.
    Open(PathBuf, Option<usize>),
    /// Opens a file in this screen's place.
    Replace(PathBuf),
    /// Reviews the grips of those among some props that have none.
    Review(Vec<PathBuf>),
    Back,
}

/// What a screen can do besides change itself.
pub(super) struct Context<'a, S> {
    pub env: &'a mut Env,
    dialogs: &'a mut Vec<Dialog<S>>,
    pub navigation: Option<Navigation>,
}

impl<S> Context<'_, S> {
    pub fn ask(&mut self, dialog: impl Into<Dialog<S>>) -> Outcome {
        self.dialogs.push(dialog.into());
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

pub(super) trait Screen: Sized + 'static {
    type Command: Copy + 'static;
    const KEYMAP: &'static [Section<Self, Self::Command>];

    fn command(&mut self, command: Self::Command, cx: &mut Context<'_, Self>) -> Outcome;
    /// Any mouse event that is not a click on a button.
    fn mouse(&mut self, event: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome;
    fn draw(&mut self, area: Rect, surface: &mut Surface<'_, Self::Command>);
    /// What the status line shows on its left when there is no message, and on its right.
    fn status(&self, env: &Env) -> (String, String);

    fn accent(&self, env: &Env) -> Color {
        env.theme.mode_colors.edit
    }

    /// Called before each input, which is the place to end what an earlier input began.
    fn before_input(&mut self, _event: &Event) {}

    /// Lets the screen take a key as text. Returns whether it did.
    fn type_text(&mut self, _event: &Event) -> bool {
        false
    }

    /// Called when the screen is first shown, and each time that the one over it closes.
    fn shown(&mut self, _first: bool, _cx: &mut Context<'_, Self>) -> Outcome {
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

/// A [`Layer`] of any screen.
pub(super) trait AnyLayer {
    fn handle(&mut self, event: &Event, env: &mut Env) -> Option<Navigation>;
    fn shown(&mut self, first: bool, env: &mut Env);
    fn draw(&mut self, buffer: &mut Buffer, env: &mut Env) -> Option<Position>;
    fn tick(&mut self, now: Instant, env: &mut Env) -> Option<Instant>;
    fn close(&mut self);
    fn rescue(&mut self) -> Option<String>;
}

pub(super) struct Layer<S: Screen> {
    screen: S,
    dialogs: Vec<Dialog<S>>,
    /// From the last frame. `None` opens the help.
    buttons: Vec<(Rect, Option<S::Command>)>,
}

impl<S: Screen> Layer<S> {
    pub fn boxed(screen: S) -> Box<dyn AnyLayer> {
        Box::new(Self { screen, dialogs: Vec::new(), buttons: Vec::new() })
    }

    fn bindings(screen: &S) -> impl Iterator<Item = (&'static str, &'static Binding<S::Command>)> {
        let active = S::KEYMAP.iter().filter(|section| (section.when)(screen));
        let all: Vec<_> = active
            .flat_map(|section| section.bindings.iter().map(|binding| (section.title, binding)))
            .collect();
        // A key that an earlier section has taken is not offered again.
        let is_free = |index: usize| {
            all[index]
                .1
                .keys
                .split(' ')
                .take(1)
                .all(|key| all[..index].iter().all(|(_, earlier)| earlier.command_for(key).is_none()))
        };
        (0..all.len()).filter(|index| is_free(*index)).map(|index| all[index]).collect::<Vec<_>>().into_iter()
    }

    fn help(screen: &S) -> Menu<S> {
        let mut menu = Menu::new("Keys", "");
        let mut section = "";
        for (title, binding) in Self::bindings(screen) {
            if std::mem::replace(&mut section, title) != title {
                menu = menu.heading(title);
            }
            let command = binding.commands[0];
            menu = menu
                .row(binding.caption(), binding.label, move |screen: &mut S, cx| screen.command(command, cx));
        }
        menu
    }

    fn dispatch(
        screen: &mut S,
        buttons: &[(Rect, Option<S::Command>)],
        event: &Event,
        cx: &mut Context<'_, S>,
    ) -> Outcome {
        if let Some(dialog) = cx.dialogs.pop() {
            let depth = cx.dialogs.len();
            let (kept, outcome) = dialog.handle(event, screen, cx);
            cx.dialogs.splice(depth..depth, kept);
            return outcome;
        }
        if screen.type_text(event) {
            return Ok(());
        }
        let command = match *event {
            Event::Key(key) => match keymap::name(key).as_str() {
                "?" | "f1" => None,
                name => {
                    let mut active = S::KEYMAP
                        .iter()
                        .filter(|section| (section.when)(screen))
                        .flat_map(|section| section.bindings);
                    let Some(command) = active.find_map(|binding| binding.command_for(name)) else {
                        return Ok(());
                    };
                    Some(command)
                }
            },
            Event::Mouse(mouse) => match clicked(buttons, mouse) {
                Some(command) => command,
                None => return screen.mouse(mouse, cx),
            },
            _ => return Ok(()),
        };
        match command {
            Some(command) => screen.command(command, cx),
            None => cx.ask(Self::help(screen)),
        }
    }

    fn hints(&self, area: Rect, surface: &mut Surface<'_, S::Command>) -> Rect {
        let look = surface.look;
        let mut last = row(area, usize::from(area.height).saturating_sub(1));
        let mut help = Surface::<S::Command>::right(&mut last, 7);
        let button = help;
        surface.put(&mut help, "?", look.accent);
        surface.put(&mut help, " keys", look.muted);

        let mut lines =
            (0..usize::from(area.height).saturating_sub(1)).map(|index| row(area, index)).chain([last]);
        let mut line = lines.next().unwrap_or_default();
        for (_, binding) in Self::bindings(&self.screen).filter(|(_, binding)| !binding.hint.is_empty()) {
            let caption = binding.caption();
            if width(&caption) + width(binding.hint) + 3 > line.width {
                let Some(next) = lines.next() else { continue };
                line = next;
            }
            for (index, (key, command)) in binding.shown_keys().enumerate() {
                surface.put(&mut line, if index == 0 || caption.contains(' ') { " " } else { "" }, look.text);
                surface.button(&mut line, &key, look.accent, command);
            }
            surface.button(&mut line, &format!(" {} ", binding.hint), look.muted, binding.commands[0]);
        }
        button
    }
}

/// What a left click lands on.
pub(super) fn clicked<C: Copy>(buttons: &[(Rect, C)], mouse: MouseEvent) -> Option<C> {
    let under = buttons.iter().rfind(|(area, _)| area.contains(Position::new(mouse.column, mouse.row)));
    under.filter(|_| mouse.kind == MouseEventKind::Down(MouseButton::Left)).map(|(_, command)| *command)
}

impl<S: Screen> AnyLayer for Layer<S> {
    fn handle(&mut self, event: &Event, env: &mut Env) -> Option<Navigation> {
        self.screen.before_input(event);
        let mut cx = Context { env, dialogs: &mut self.dialogs, navigation: None };
        if let Err(refused) = Self::dispatch(&mut self.screen, &self.buttons, event, &mut cx) {
            cx.env.message = Some(Err(refused));
        }
        // Buttons name rows of the frame that they were drawn in, which this input may have outdated.
        if !matches!(
            event,
            Event::Mouse(MouseEvent { kind: MouseEventKind::Moved | MouseEventKind::Up(_), .. })
        ) {
            self.buttons.clear();
        }
        cx.navigation
    }

    fn shown(&mut self, first: bool, env: &mut Env) {
        let mut cx = Context { env, dialogs: &mut self.dialogs, navigation: None };
        if let Err(refused) = self.screen.shown(first, &mut cx) {
            cx.env.message = Some(Err(refused));
        }
    }

    fn draw(&mut self, buffer: &mut Buffer, env: &mut Env) -> Option<Position> {
        let (area, theme, accent) = (buffer.area, env.theme.clone(), self.screen.accent(env));
        let [look, bar, popup] = [&theme.global, &theme.chrome.status_bar, &theme.popups.dialog]
            .map(|style| Look::new(style, accent, &theme, env.display.depth));
        let hint_rows = if area.width < 150 && area.height >= 20 { 2 } else { 1 };
        let [body, mut status, hints] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(1), Constraint::Length(hint_rows)])
                .areas(area);

        let mut surface = Surface::new(buffer, env, look, !self.dialogs.is_empty());
        surface.fill(area, look.text);
        self.screen.draw(body, &mut surface);

        surface.look = bar;
        surface.fill(status.union(hints), bar.text);
        let (idle, coordinates) = self.screen.status(surface.env);
        let (text, style) = match surface.env.message.clone() {
            Some(Ok(message)) => (message, bar.accent),
            Some(Err(Refused(reason))) => (reason, bar.error),
            None => (idle, bar.text),
        };
        // A message may have the whole line, and the hint bar's rows too if it needs them.
        let is_message = surface.env.message.is_some();
        if !is_message || width(&text) + width(&coordinates) + 3 < status.width {
            let right = Surface::<S::Command>::right(&mut status, width(&coordinates) + 1);
            surface.text(right, &coordinates, bar.muted);
        }
        surface.put(&mut status, " ", style);
        let mut help = Rect::default();
        if is_message && width(&text) > status.width {
            surface.paragraph(Rect { height: status.height + hints.height, ..status }, &text, style);
        } else {
            surface.text(status, &text, style);
            match self.dialogs.last() {
                Some(dialog) => surface.text(row(hints, 0), dialog.hints(), bar.muted),
                None => help = self.hints(hints, &mut surface),
            }
        }
        let cursor = surface.cursor;
        self.buttons = surface
            .buttons
            .into_iter()
            .map(|(area, command)| (area, Some(command)))
            .chain([(help, None)])
            .collect();
        self.dialogs.iter_mut().fold(cursor, |_, dialog| dialog.draw(body, buffer, env, popup))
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
