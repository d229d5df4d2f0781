//! A question with a list of answers. The help and the list of findings are menus too.

use crossterm::event::{Event, MouseEventKind};
use ratatui::layout::Rect;

use super::{Dialog, window};
use crate::editor::Outcome;
use crate::tui::keymap;
use crate::tui::layer::{Context, clicked};
use crate::tui::surface::{Surface, row, scroll, width, wrapped};

type Action<S> = Box<dyn Fn(&mut S, &mut Context<'_, S>) -> Outcome>;

/// Columns of text in a menu that has a question.
const QUESTION_WIDTH: u16 = 50;

struct Entry<S> {
    /// What is shown before the label, and whether that is a key that picks the entry.
    caption: (String, bool),
    label: String,
    /// A heading has none.
    action: Option<Action<S>>,
}

pub(in crate::tui) struct Menu<S> {
    title: String,
    question: String,
    entries: Vec<Entry<S>>,
    selected: usize,
    buttons: Vec<(Rect, Option<usize>)>,
}

impl<S> From<Menu<S>> for Dialog<S> {
    fn from(mut menu: Menu<S>) -> Self {
        menu.selected = menu.entries.iter().position(|entry| entry.action.is_some()).unwrap_or(0);
        Self::Menu(menu)
    }
}

impl<S> Menu<S> {
    pub fn new(title: impl Into<String>, question: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            question: question.into(),
            entries: Vec::new(),
            selected: 0,
            buttons: Vec::new(),
        }
    }

    /// An answer that a key picks at once.
    pub fn item(
        mut self,
        key: char,
        label: impl Into<String>,
        action: impl Fn(&mut S, &mut Context<'_, S>) -> Outcome + 'static,
    ) -> Self {
        self.entries.push(Entry {
            caption: (key.into(), true),
            label: label.into(),
            action: Some(Box::new(action)),
        });
        self
    }

    /// An answer whose caption is only shown.
    pub fn row(
        mut self,
        caption: String,
        label: impl Into<String>,
        action: impl Fn(&mut S, &mut Context<'_, S>) -> Outcome + 'static,
    ) -> Self {
        self.entries.push(Entry {
            caption: (caption, false),
            label: label.into(),
            action: Some(Box::new(action)),
        });
        self
    }

    pub fn heading(mut self, label: &str) -> Self {
        self.entries.push(Entry { caption: (String::new(), false), label: label.into(), action: None });
        self
    }

    pub fn cancel(self) -> Self {
        self.item('c', "Cancel", |_, _| Ok(()))
    }

    fn step(&mut self, by: isize) {
        let places = (1..=self.entries.len())
            .filter_map(|times| self.selected.checked_add_signed(by.signum() * times as isize));
        let choosable =
            places.filter(|index| self.entries.get(*index).is_some_and(|entry| entry.action.is_some()));
        self.selected = choosable.take(by.unsigned_abs()).last().unwrap_or(self.selected);
    }

    /// `Some` once it closes.
    pub(super) fn handle(
        &mut self,
        event: &Event,
        screen: &mut S,
        cx: &mut Context<'_, S>,
    ) -> Option<Outcome> {
        let (mut picked, mut by) = (None, 0);
        match *event {
            Event::Key(key) => {
                let name = keymap::name(key);
                picked = self.entries.iter().position(|entry| entry.caption.1 && entry.caption.0 == name);
                match name.as_str() {
                    _ if picked.is_some() => {}
                    "esc" | "q" | "?" => return Some(Ok(())),
                    "enter" | "space" => picked = Some(self.selected),
                    "up" | "k" | "backtab" => by = -1,
                    "down" | "j" | "tab" => by = 1,
                    "pageup" | "left" => by = -15,
                    "pagedown" | "right" => by = 15,
                    _ => {}
                }
            }
            Event::Mouse(mouse) => match (mouse.kind, clicked(&self.buttons, mouse)) {
                (MouseEventKind::ScrollUp, _) => by = -1,
                (MouseEventKind::ScrollDown, _) => by = 1,
                (_, Some(entry)) => picked = entry,
                (MouseEventKind::Down(_), None) => return Some(Ok(())),
                _ => {}
            },
            _ => {}
        }
        self.step(by);
        self.entries.get(picked?)?.action.as_ref().map(|action| action(screen, cx))
    }

    pub(super) fn draw(&mut self, area: Rect, mut surface: Surface<'_, Option<usize>>) {
        let look = surface.look;
        let captions = self.entries.iter().map(|entry| width(&entry.caption.0)).max().unwrap_or(0);
        let labels = self
            .entries
            .iter()
            .map(|entry| width(&entry.label))
            .max()
            .unwrap_or(0)
            .saturating_add(captions + 3);
        let column = labels
            .max(if self.question.is_empty() { width(&self.title) + 2 } else { QUESTION_WIDTH })
            .min(area.width.saturating_sub(4));
        let question = if self.question.is_empty() { 0 } else { wrapped(&self.question, column).len() + 1 };

        // A long list spreads over as many columns as there is room for, and scrolls after that.
        let tallest = usize::from(area.height.saturating_sub(2)).saturating_sub(question).max(1);
        let columns = self
            .entries
            .len()
            .div_ceil(tallest)
            .clamp(1, usize::from(area.width.saturating_sub(4) / column.max(1)).max(1));
        let rows = self.entries.len().div_ceil(columns).min(tallest);
        let first = scroll(self.selected, self.entries.len(), (rows * columns) as u16);
        let more = if rows * columns < self.entries.len() {
            format!(" ({} of {})", self.selected + 1, self.entries.len())
        } else {
            String::new()
        };
        let inner = window(
            &mut surface,
            area,
            &format!("{}{more}", self.title),
            [column * columns as u16, (question + rows) as u16],
        );
        surface.buttons.push((inner, None));
        surface.paragraph(inner, &self.question, look.text);

        for (place, (index, entry)) in
            self.entries.iter().enumerate().skip(first).take(rows * columns).enumerate()
        {
            let mut line = Rect {
                x: inner.x + column * (place / rows) as u16,
                width: column,
                ..row(inner, question + place % rows)
            }
            .intersection(inner);
            if entry.action.is_none() {
                surface.text(line, &entry.label, look.muted.bold());
                continue;
            }
            let [key, label] =
                if index == self.selected { [look.selected; 2] } else { [look.accent, look.text] };
            surface.fill(line, label);
            surface.buttons.push((line, Some(index)));
            surface.put(
                &mut line,
                &format!(" {}{} ", entry.caption.0, " ".repeat((captions - width(&entry.caption.0)).into())),
                key,
            );
            surface.text(line, &entry.label, label);
        }
        self.buttons = surface.buttons;
    }
}
