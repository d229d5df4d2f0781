//! A question with a list of answers. The help, the palette and the list of findings are menus too.

use crossterm::event::{Event, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use super::text_field::TextField;
use super::window::window;
use crate::base::geometry::Color;
use crate::editor::Outcome;
use crate::tui::context::{Context, Dialog};
use crate::tui::env::Env;
use crate::tui::look::{Look, bold_if};
use crate::tui::surface::{Surface, clicked, row, scroll, width, wrapped};
use crate::tui::{fuzzy, keymap};

type Action<S> = Box<dyn Fn(&mut S, &mut Context<'_, S>) -> Outcome>;

/// Columns of text in a menu that has a question.
const QUESTION_WIDTH: u16 = 50;
/// The fewest columns of a menu that can be searched.
const SEARCH_WIDTH: u16 = 36;
/// Entries that Page Up and Page Down move by.
const PAGE: isize = 15;
/// Keys that work a menu as long as nothing has been typed into it.
const SHORTCUTS: [&str; 7] = ["j", "k", "q", "?", "space", "left", "right"];

/// Which keys start a search.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::tui) enum Search {
    Never,
    /// `/`, and any letter that is not a shortcut.
    AfterShortcuts,
    Always,
}

struct MenuItem<S> {
    /// What is shown before the label.
    caption: String,
    /// Whether the caption is a key that picks it.
    has_key: bool,
    label: String,
    /// A heading has none.
    action: Option<Action<S>>,
}

/// How a menu's entries are arranged in its box.
struct Grid {
    /// In cells, like `column_width`.
    caption_width: u16,
    column_width: u16,
    /// The rows above the entries, for the question or the search.
    header_rows: usize,
    columns: usize,
    rows: usize,
}

pub(in crate::tui) struct Menu<S> {
    title: String,
    question: String,
    entries: Vec<MenuItem<S>>,
    search: Search,
    /// Once a search has begun.
    typed: Option<TextField>,
    /// The places of the entries that are shown.
    shown: Vec<usize>,
    /// A place in `shown`.
    selected: usize,
    /// The entry that a click on each place picks. The box's background picks none.
    buttons: Vec<(Rect, Option<usize>)>,
}

impl<S> Menu<S> {
    pub fn new(title: impl Into<String>, question: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            question: question.into(),
            entries: Vec::new(),
            search: Search::Never,
            typed: None,
            shown: Vec::new(),
            selected: 0,
            buttons: Vec::new(),
        }
    }

    pub fn searchable(self, search: Search) -> Self {
        Self { search, typed: (search == Search::Always).then(TextField::default), ..self }
    }

    fn with(mut self, entry: MenuItem<S>) -> Self {
        if entry.action.is_none() && self.selected == self.entries.len() {
            self.selected += 1;
        }
        self.shown.push(self.entries.len());
        self.entries.push(entry);
        self
    }

    /// An answer that a key picks at once.
    pub fn item(
        self,
        key: impl Into<String>,
        label: impl Into<String>,
        action: impl Fn(&mut S, &mut Context<'_, S>) -> Outcome + 'static,
    ) -> Self {
        self.with(MenuItem {
            caption: key.into(),
            has_key: true,
            label: label.into(),
            action: Some(Box::new(action)),
        })
    }

    /// An answer whose caption is only shown.
    pub fn row(
        self,
        caption: String,
        label: impl Into<String>,
        action: impl Fn(&mut S, &mut Context<'_, S>) -> Outcome + 'static,
    ) -> Self {
        self.with(MenuItem { caption, has_key: false, label: label.into(), action: Some(Box::new(action)) })
    }

    pub fn heading(self, label: &str) -> Self {
        self.with(MenuItem { caption: String::new(), has_key: false, label: label.into(), action: None })
    }

    /// Its key is `c`, unless an earlier answer has that.
    pub fn cancel(self) -> Self {
        let is_taken = self.entries.iter().any(|entry| entry.has_key && entry.caption == "c");
        self.item(if is_taken { "esc" } else { "c" }, "Cancel", |_, _| Ok(()))
    }

    fn is_choosable(&self, place: usize) -> bool {
        self.shown.get(place).is_some_and(|entry| self.entries[*entry].action.is_some())
    }

    fn step(&mut self, by: isize) {
        let places = (1..=self.shown.len())
            .filter_map(|times| self.selected.checked_add_signed(by.signum() * times as isize));
        let choosable = places.filter(|place| self.is_choosable(*place));
        self.selected = choosable.take(by.unsigned_abs()).last().unwrap_or(self.selected);
    }

    /// Returns whether the input was for the search.
    fn type_in(&mut self, event: &Event) -> bool {
        if self.search == Search::Never {
            return false;
        }
        let Some(typed) = TextField::search_after(self.typed.as_ref(), event, &SHORTCUTS) else {
            return false;
        };
        let texts = self.entries.iter().map(|entry| format!("{} {}", entry.label, entry.caption));
        self.shown = fuzzy::ranked(typed.text(), texts);
        self.shown.retain(|entry| typed.text().trim().is_empty() || self.entries[*entry].action.is_some());
        self.selected = (0..self.shown.len()).find(|place| self.is_choosable(*place)).unwrap_or(0);
        self.typed = Some(typed);
        true
    }

    /// A question looks like a dialog, and any other menu like the menu of actions.
    fn look(&self, env: &Env, accent: Color) -> Look {
        let popups = &env.theme.popups;
        let flags = &env.theme.fonts.flags;
        if !self.question.is_empty() {
            return env.look(&popups.dialog, accent);
        }
        let mut look = env.look(&popups.action_menu, accent);
        look.text = bold_if(flags.action_popup_bold, look.text);
        if flags.action_popup_italic {
            look.text = look.text.italic();
            look.selected = look.selected.italic();
        }
        look
    }

    /// A long list spreads over as many columns as there is room for, and scrolls after that. Every entry is
    /// measured, shown or not, so that the box holds still during a search.
    fn grid(&self, area: Rect) -> Grid {
        let caption_width = self.entries.iter().map(|entry| width(&entry.caption)).max().unwrap_or(0);
        let label_width = self.entries.iter().map(|entry| width(&entry.label)).max().unwrap_or(0);
        let narrowest = match self.search {
            Search::Never if self.question.is_empty() => width(&self.title).saturating_add(2),
            Search::Never => QUESTION_WIDTH,
            _ => SEARCH_WIDTH,
        };
        let room = area.width.saturating_sub(4);
        let column_width = label_width.saturating_add(caption_width + 3).max(narrowest).min(room);
        let header_rows = match self.question.as_str() {
            "" => usize::from(self.search != Search::Never),
            question => wrapped(question, column_width).len() + 1,
        };
        let most_rows = usize::from(area.height.saturating_sub(2)).saturating_sub(header_rows).max(1);
        let most_columns =
            if self.search == Search::Always { 1 } else { usize::from(room / column_width.max(1)).max(1) };
        let columns = self.entries.len().div_ceil(most_rows).clamp(1, most_columns);
        let rows = self.entries.len().div_ceil(columns).min(most_rows);
        Grid { caption_width, column_width, header_rows, columns, rows }
    }

    fn draw_entry(
        &self,
        surface: &mut Surface<'_, Option<usize>>,
        mut line: Rect,
        place: usize,
        caption_width: u16,
    ) {
        let look = surface.look;
        let entry = &self.entries[self.shown[place]];
        if entry.action.is_none() {
            return surface.text(line, &entry.label, look.muted.bold());
        }
        let [key, label] = if place == self.selected { [look.selected; 2] } else { [look.accent, look.text] };
        surface.fill(line, label);
        surface.buttons.push((line, Some(self.shown[place])));
        let padding = " ".repeat((caption_width - width(&entry.caption)).into());
        surface.put(&mut line, &format!(" {}{padding} ", entry.caption), key);
        surface.text(line, &entry.label, label);
    }
}

impl<S> Dialog<S> for Menu<S> {
    fn hints(&self) -> &'static str {
        match self.search {
            Search::Never => " ↑↓ choose   enter do it   esc close",
            _ => " type to filter   ↑↓ choose   enter do it   esc close",
        }
    }

    fn handle(&mut self, event: &Event, screen: &mut S, cx: &mut Context<'_, S>) -> Option<Outcome> {
        let key = keymap::name_of_event(event);
        let is_typed = self.type_in(event);
        if is_typed {
            return None;
        }
        let mut picked = self.entries.iter().position(|entry| entry.has_key && entry.caption == key);
        match key.as_str() {
            _ if picked.is_some() => {}
            "esc" | "q" | "?" => return Some(Ok(())),
            "enter" | "space" => picked = self.shown.get(self.selected).copied(),
            "up" | "k" | "backtab" | "ctrl-p" => self.step(-1),
            "down" | "j" | "tab" | "ctrl-n" => self.step(1),
            "pageup" | "left" => self.step(-PAGE),
            "pagedown" | "right" => self.step(PAGE),
            _ => {}
        }
        if let Event::Mouse(mouse) = *event {
            match (mouse.kind, clicked(&self.buttons, mouse)) {
                (MouseEventKind::ScrollUp, _) => self.step(-1),
                (MouseEventKind::ScrollDown, _) => self.step(1),
                (_, Some(entry)) => picked = entry,
                (MouseEventKind::Down(_), None) => return Some(Ok(())),
                _ => {}
            }
        }
        let action = self.entries[picked?].action.as_ref()?;
        Some(action(screen, cx))
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, env: &mut Env, accent: Color) -> Option<Position> {
        let look = self.look(env, accent);
        let mut surface = Surface::new(buffer, env, look);
        let Grid { caption_width, column_width, header_rows, columns, rows } = self.grid(area);
        let mut title = self.title.clone();
        if rows * columns < self.shown.len() {
            title += &format!(" ({} of {})", self.selected + 1, self.shown.len());
        }
        let size = Size::new(column_width * columns as u16, (header_rows + rows) as u16);
        let inner = window(&mut surface, area, &title, size);
        surface.buttons.push((inner, None));
        surface.paragraph(inner, &self.question, look.text);
        if self.search != Search::Never {
            let mut line = row(inner, 0);
            surface.put(&mut line, " / ", look.accent);
            match &self.typed {
                Some(typed) => typed.draw(&mut surface, line, look.marked, true),
                None => surface.text(line, "type to filter", look.muted),
            }
        }
        if self.shown.is_empty() {
            surface.text(row(inner, header_rows), " Nothing matches.", look.muted);
        }

        let first = scroll(self.selected, self.shown.len(), (rows * columns) as u16);
        for (slot, place) in (first..self.shown.len()).take(rows * columns).enumerate() {
            let x = inner.x + column_width * (slot / rows) as u16;
            let line = Rect { x, width: column_width, ..row(inner, header_rows + slot % rows) };
            self.draw_entry(&mut surface, line.intersection(inner), place, caption_width);
        }
        self.buttons = surface.buttons;
        surface.cursor
    }
}
