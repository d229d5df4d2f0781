//! Choosing an asset from pages of thumbnails, or by its path.

use std::cell::Cell;
use std::rc::Rc;

use crossterm::event::{Event, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use super::form::Form;
use super::path_field::Listing;
use super::text_field::TextField;
use super::window::window;
use crate::base::geometry::Color;
use crate::editor::{Outcome, Refused, cycled};
use crate::tui::context::{Context, Dialog};
use crate::tui::env::Env;
use crate::tui::picture::Thumbnail;
use crate::tui::raster::Slot;
use crate::tui::surface::{Surface, clicked, row, take_right, width};
use crate::tui::{fuzzy, keymap};

/// Cards across a page, and down it.
const COLUMNS: usize = 4;
const ROWS: usize = 3;
const PAGE: usize = COLUMNS * ROWS;
/// Cells inside the box, at most.
const MAX_SIZE: Size = Size::new(120, 40);
/// Keys that work the gallery as long as nothing has been typed into it.
const SHORTCUTS: [&str; 6] = ["b", "r", "q", "[", "]", "space"];

pub(in crate::tui) struct Card {
    pub name: String,
    /// Such as a prop's material.
    pub note: String,
    /// What choosing it gives.
    pub value: String,
    /// Or why the file can't be used.
    pub thumbnail: Outcome<Thumbnail>,
}

/// Where the cards come from.
pub(in crate::tui) struct Source<S> {
    pub title: &'static str,
    pub extensions: &'static [&'static str],
    pub scan: fn(&S) -> Vec<Card>,
    /// Checks a typed path, and gives the value for it.
    pub browse: fn(&S, &str) -> Outcome<String>,
}

#[derive(Clone, Copy)]
enum Click {
    /// A place among those that are shown.
    Card(usize),
    Move(isize),
    Page(isize),
    Browse,
    Refresh,
    Close,
}

type Choose<S> = Rc<dyn Fn(&mut S, &str) -> Outcome>;

pub(in crate::tui) struct Gallery<S> {
    source: Source<S>,
    choose: Choose<S>,
    cards: Vec<Card>,
    /// Once a search has begun.
    typed: Option<TextField>,
    /// The places of the cards that match.
    shown: Vec<usize>,
    /// A place in `shown`.
    selected: usize,
    /// While a path is being typed. It belongs here so that a bad one leaves the gallery open.
    path: Option<Form<S>>,
    is_path_chosen: Rc<Cell<bool>>,
    buttons: Vec<(Rect, Click)>,
}

impl<S: 'static> Gallery<S> {
    pub fn new(
        source: Source<S>,
        screen: &S,
        current: &str,
        choose: impl Fn(&mut S, &str) -> Outcome + 'static,
    ) -> Self {
        let mut gallery = Self {
            cards: (source.scan)(screen),
            source,
            choose: Rc::new(choose),
            typed: None,
            shown: Vec::new(),
            selected: 0,
            path: None,
            is_path_chosen: Rc::default(),
            buttons: Vec::new(),
        };
        gallery.filter(Some(current));
        gallery
    }

    fn page(&self) -> usize {
        self.selected / PAGE
    }

    fn pages(&self) -> usize {
        self.shown.len().div_ceil(PAGE).max(1)
    }

    fn card(&self, place: usize) -> Option<&Card> {
        self.shown.get(place).map(|index| &self.cards[*index])
    }

    /// Selects the card with the value `keep`, or else the best match.
    fn filter(&mut self, keep: Option<&str>) {
        let typed = self.typed.as_ref().map_or("", TextField::text);
        self.shown = fuzzy::ranked(typed, self.cards.iter().map(|card| &card.name));
        if self.shown.is_empty() {
            self.shown =
                fuzzy::ranked(typed, self.cards.iter().map(|card| format!("{} {}", card.note, card.value)));
        }
        self.selected =
            self.shown.iter().position(|index| Some(&*self.cards[*index].value) == keep).unwrap_or(0);
    }

    /// Returns whether the input was for the search.
    fn type_in(&mut self, event: &Event, key: &str) -> bool {
        if matches!(key, "left" | "right") {
            return false;
        }
        let Some(typed) = TextField::search_after(self.typed.as_ref(), event, &SHORTCUTS) else {
            return false;
        };
        let is_opening = key == "/" && self.typed.is_none();
        self.typed = Some(typed).filter(|typed| is_opening || !typed.text().is_empty());
        self.filter(None);
        true
    }

    fn click_of(&self, event: &Event, key: &str) -> Option<Click> {
        if let Event::Mouse(mouse) = *event {
            return match mouse.kind {
                MouseEventKind::ScrollUp => Some(Click::Page(-1)),
                MouseEventKind::ScrollDown => Some(Click::Page(1)),
                _ => clicked(&self.buttons, mouse),
            };
        }
        Some(match key {
            "esc" | "q" => Click::Close,
            "enter" | "space" => Click::Card(self.selected),
            "[" | "pageup" => Click::Page(-1),
            "]" | "pagedown" => Click::Page(1),
            "b" => Click::Browse,
            "r" => Click::Refresh,
            "left" => Click::Move(-1),
            "right" => Click::Move(1),
            "up" => Click::Move(-(COLUMNS as isize)),
            "down" => Click::Move(COLUMNS as isize),
            _ => return None,
        })
    }

    fn draw_card(&self, surface: &mut Surface<'_, Click>, area: Rect, place: usize) {
        let look = surface.look;
        let card = &self.cards[self.shown[place]];
        let picture = Rect { height: area.height.saturating_sub(1), ..area };
        match &card.thumbnail {
            Ok(thumbnail) => thumbnail.show(surface, Slot::Card(place % PAGE), picture),
            Err(Refused(reason)) => _ = surface.paragraph(picture, &format!("✗ {reason}"), look.error),
        }
        let mut label = row(area, picture.height.into());
        let [name, note] = if place == self.selected { [look.selected; 2] } else { [look.text, look.muted] };
        surface.fill(label, name);
        if width(&card.name).saturating_add(width(&card.note)) < label.width {
            surface.text(take_right(&mut label, width(&card.note)), &card.note, note);
        } else {
            let mut corner = row(picture, usize::from(picture.height).saturating_sub(1));
            surface.text(take_right(&mut corner, width(&card.note)), &card.note, note);
        }
        surface.text(label, &card.name, name);
        surface.buttons.push((area, Click::Card(place)));
    }

    fn draw_page(&self, surface: &mut Surface<'_, Click>, area: Rect) {
        let card_width = area.width / COLUMNS as u16;
        // The last row is the footer's.
        let card_height = area.height.saturating_sub(1) / ROWS as u16;
        for place in (self.page() * PAGE..self.shown.len()).take(PAGE) {
            let x = area.x + card_width * (place % COLUMNS) as u16;
            let y = area.y + card_height * (place % PAGE / COLUMNS) as u16;
            self.draw_card(surface, Rect::new(x, y, card_width.saturating_sub(1), card_height), place);
        }
        if self.shown.is_empty() {
            surface.text(row(area, 0), "Nothing matches.", surface.look.muted);
        }
    }

    fn draw_footer(&self, surface: &mut Surface<'_, Click>, mut line: Rect) {
        let look = surface.look;
        surface.button(&mut line, " ‹ ", look.accent, Click::Page(-1));
        surface.put(&mut line, &format!("Page {} of {}", self.page() + 1, self.pages()), look.muted);
        let buttons = [
            (" › ", Click::Page(1)),
            ("  Browse ", Click::Browse),
            (" Refresh ", Click::Refresh),
            (" Close ", Click::Close),
        ];
        for (label, click) in buttons {
            surface.button(&mut line, label, look.accent, click);
        }
        let unusable = self.cards.iter().filter(|card| card.thumbnail.is_err()).count();
        if let Some(typed) = &self.typed {
            surface.put(&mut line, " / ", look.accent);
            typed.draw(surface, line, look.marked, true);
        } else if unusable > 0 {
            surface.text(line, &format!("  ✗ {unusable} can't be used"), look.error);
        }
    }
}

impl<S: 'static> Dialog<S> for Gallery<S> {
    fn hints(&self) -> &'static str {
        match (&self.path, &self.typed) {
            (Some(form), _) => form.hints(),
            (None, Some(_)) => " type to filter   ←→↑↓ choose   enter use it   esc close",
            (None, None) => " / filter  ←→↑↓ choose  enter use it  [ ] page  b browse  r refresh  esc close",
        }
    }

    fn handle(&mut self, event: &Event, screen: &mut S, cx: &mut Context<'_, S>) -> Option<Outcome> {
        if let Some(form) = &mut self.path {
            form.handle(event, screen, cx)?.ok()?;
            self.path = None;
            return self.is_path_chosen.get().then_some(Ok(()));
        }
        let key = keymap::name_of_event(event);
        let is_typed = self.type_in(event, &key);
        if is_typed {
            return None;
        }
        match self.click_of(event, &key)? {
            Click::Close => return Some(Ok(())),
            Click::Card(place) => {
                let card = self.card(place)?;
                // The file may have gone since the cards were read.
                match card.thumbnail.clone().and_then(|_| (self.choose)(screen, &card.value)) {
                    Ok(()) => return Some(Ok(())),
                    Err(refused) => cx.env.message = Some(Err(refused)),
                }
            }
            Click::Move(by) => {
                self.selected =
                    self.selected.saturating_add_signed(by).min(self.shown.len().saturating_sub(1));
            }
            Click::Page(by) => self.selected = cycled(Some(self.page()), by, self.pages()) * PAGE,
            Click::Refresh => {
                let kept = self.card(self.selected).map(|card| card.value.clone());
                self.cards = (self.source.scan)(screen);
                self.filter(kept.as_deref());
            }
            Click::Browse => {
                let browse = self.source.browse;
                let choose = self.choose.clone();
                let is_chosen = self.is_path_chosen.clone();
                let form = Form::new("Browse", move |screen: &mut S, _, answers| {
                    choose(screen, &browse(screen, answers.of("File").trim())?)?;
                    is_chosen.set(true);
                    Ok(())
                });
                self.path = Some(form.path("File", "", self.source.extensions, Listing::Always));
            }
        }
        None
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, env: &mut Env, accent: Color) -> Option<Position> {
        let selector = &env.theme.popups.asset_selector;
        let depth = env.display.depth;
        for position in area.positions() {
            let cell = &mut buffer[position];
            [cell.fg, cell.bg] = [cell.fg, cell.bg].map(|shade| depth.dimmed(shade, selector.backdrop_alpha));
        }
        let look = env.look(&selector.style, accent);
        let mut surface = Surface::new(buffer, env, look);
        let inner = window(&mut surface, area, self.source.title, MAX_SIZE);
        self.draw_page(&mut surface, inner);
        self.draw_footer(&mut surface, row(inner, usize::from(inner.height).saturating_sub(1)));
        let Surface { buttons, cursor, .. } = surface;
        self.buttons = buttons;
        self.path.as_mut().map_or(cursor, |form| form.draw(area, buffer, env, accent))
    }
}
