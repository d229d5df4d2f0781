//! Choosing an asset from pages of thumbnails, or by its path.

use std::rc::Rc;

use crossterm::event::{Event, MouseEventKind};
use ratatui::layout::Rect;

use super::{Dialog, Form, window};
use crate::editor::{Outcome, cycled};
use crate::tui::keymap;
use crate::tui::layer::{Context, clicked};
use crate::tui::picture::{Portrait, Slot};
use crate::tui::surface::{Surface, row, width};

const COLUMNS: usize = 4;
const PAGE: usize = 12;

pub(in crate::tui) struct Card {
    pub name: String,
    /// What choosing it gives.
    pub value: String,
    pub portrait: Portrait,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Click {
    Card(usize),
    Page(isize),
    Browse,
    Refresh,
    Close,
}

type Choose<S> = Rc<dyn Fn(&mut S, &str) -> Outcome>;
/// Checks a typed path, and gives the value for it.
type Browse<S> = fn(&S, &str) -> Outcome<String>;

pub(in crate::tui) struct Gallery<S> {
    title: &'static str,
    scan: fn(&S) -> Vec<Card>,
    browse: Browse<S>,
    choose: Choose<S>,
    cards: Vec<Card>,
    selected: usize,
    /// While a path is being typed. It belongs here so that a bad one leaves the gallery open.
    path: Option<Form<S>>,
    chosen: Rc<std::cell::Cell<bool>>,
    buttons: Vec<(Rect, Click)>,
}

impl<S> From<Gallery<S>> for Dialog<S> {
    fn from(gallery: Gallery<S>) -> Self {
        Self::Gallery(gallery)
    }
}

impl<S> Gallery<S> {
    pub fn new(
        title: &'static str,
        screen: &S,
        current: &str,
        scan: fn(&S) -> Vec<Card>,
        browse: Browse<S>,
        choose: impl Fn(&mut S, &str) -> Outcome + 'static,
    ) -> Self {
        let cards = scan(screen);
        let selected = cards.iter().position(|card| card.value == current).unwrap_or(0);
        Self {
            title,
            scan,
            browse,
            choose: Rc::new(choose),
            cards,
            selected,
            path: None,
            chosen: Rc::default(),
            buttons: Vec::new(),
        }
    }

    fn pages(&self) -> usize {
        self.cards.len().div_ceil(PAGE)
    }
}

impl<S: 'static> Gallery<S> {
    /// `Some` once it closes.
    pub(super) fn handle(
        &mut self,
        event: &Event,
        screen: &mut S,
        cx: &mut Context<'_, S>,
    ) -> Option<Outcome> {
        if let Some(form) = &mut self.path {
            form.handle(event, screen, cx)?.ok()?;
            self.path = None;
            return self.chosen.get().then_some(Ok(()));
        }
        let click = match *event {
            Event::Key(key) => match keymap::name(key).as_str() {
                "esc" | "q" => Click::Close,
                "enter" | "space" => Click::Card(self.selected),
                "[" | "pageup" => Click::Page(-1),
                "]" | "pagedown" => Click::Page(1),
                "b" => Click::Browse,
                "r" => Click::Refresh,
                name => {
                    let moves =
                        [("left", -1), ("right", 1), ("up", -(COLUMNS as isize)), ("down", COLUMNS as isize)];
                    let by = moves.into_iter().find(|(key, _)| *key == name)?.1;
                    self.selected = self.selected.saturating_add_signed(by).min(self.cards.len() - 1);
                    return None;
                }
            },
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollUp => Click::Page(-1),
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollDown => Click::Page(1),
            Event::Mouse(mouse) => clicked(&self.buttons, mouse)?,
            _ => return None,
        };
        match click {
            Click::Close => return Some(Ok(())),
            Click::Card(index) => return Some((self.choose)(screen, &self.cards.get(index)?.value)),
            Click::Page(by) => self.selected = cycled(Some(self.selected / PAGE), by, self.pages()) * PAGE,
            Click::Refresh => {
                let old = std::mem::replace(&mut self.cards, (self.scan)(screen));
                self.selected =
                    self.cards.iter().position(|card| card.value == old[self.selected].value).unwrap_or(0);
            }
            Click::Browse => {
                let (browse, choose, chosen) = (self.browse, self.choose.clone(), self.chosen.clone());
                let form = Form::new("Browse", move |screen: &mut S, _, answers| {
                    choose(screen, &browse(screen, answers.text(0).trim())?).map(|()| chosen.set(true))
                });
                self.path = Some(form.path("File", ""));
            }
        }
        None
    }

    pub(super) fn draw(
        &mut self,
        area: Rect,
        mut surface: Surface<'_, Click>,
    ) -> Option<ratatui::layout::Position> {
        let (look, page) = (surface.look, self.selected / PAGE);
        let inner = window(&mut surface, area, self.title, [area.width.min(120), area.height.min(40)]);
        let size = [inner.width / COLUMNS as u16, inner.height.saturating_sub(1) / (PAGE / COLUMNS) as u16];
        for (place, (index, card)) in self.cards.iter().enumerate().skip(page * PAGE).take(PAGE).enumerate() {
            let cell = Rect::new(
                inner.x + size[0] * (place % COLUMNS) as u16,
                inner.y + size[1] * (place / COLUMNS) as u16,
                size[0].saturating_sub(1),
                size[1],
            );
            card.portrait.show(
                &mut surface,
                Slot::Card(place),
                Rect { height: cell.height.saturating_sub(1), ..cell },
            );
            let (mut label, style) = (
                row(cell, usize::from(cell.height).saturating_sub(1)),
                if index == self.selected { look.selected } else { look.text },
            );
            surface.fill(label, style);
            surface.put(
                &mut label,
                &" ".repeat(usize::from(cell.width.saturating_sub(width(&card.name)) / 2)),
                style,
            );
            surface.text(label, &card.name, style);
            surface.buttons.push((cell, Click::Card(index)));
        }
        let mut footer = row(inner, usize::from(inner.height).saturating_sub(1));
        surface.button(&mut footer, " ‹ ", look.accent, Click::Page(-1));
        surface.put(&mut footer, &format!("Page {} of {}", page + 1, self.pages()), look.muted);
        for (label, click) in [
            (" › ", Click::Page(1)),
            ("  Browse ", Click::Browse),
            (" Refresh ", Click::Refresh),
            (" Close ", Click::Close),
        ] {
            surface.button(&mut footer, label, look.accent, click);
        }
        let Surface { buffer, env, buttons, .. } = surface;
        self.buttons = buttons;
        self.path.as_mut()?.draw(area, Surface::new(buffer, env, look, true))
    }
}
