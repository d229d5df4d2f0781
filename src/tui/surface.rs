//! Writing to the screen. Everything is clipped, so no size of window can put it out of bounds.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Borders, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::env::Env;
use super::look::{Look, bold_if};
use crate::base::escape::printable;
use crate::base::geometry::Color;

/// Whether a pane has the keys, which highlights its border and its selected row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Focus {
    Active,
    Inactive,
}

impl Focus {
    pub fn active_if(has_keys: bool) -> Self {
        if has_keys { Self::Active } else { Self::Inactive }
    }
}

/// The frame that is being drawn. `C` is what its buttons stand for.
pub(super) struct Surface<'a, C> {
    pub buffer: &'a mut Buffer,
    pub env: &'a mut Env,
    pub look: Look,
    /// What a click on each place does. Later ones lie over earlier ones.
    pub buttons: Vec<(Rect, C)>,
    /// What is shown while the mouse rests on each place.
    pub tooltips: Vec<(Rect, String)>,
    /// Whether pictures may be pixel graphics. They can't be in or under a dialog.
    pub allows_graphics: bool,
    pub cursor: Option<Position>,
}

/// Row `index` of an area, or an empty one if it has no such row.
pub(super) fn row(area: Rect, index: usize) -> Rect {
    match u16::try_from(index) {
        Ok(index) if index < area.height => Rect { y: area.y + index, height: 1, ..area },
        _ => Rect { height: 0, ..area },
    }
}

/// The part of a frame's top border that lies between its corners.
pub(super) fn title_row(frame: Rect, inner: Rect) -> Rect {
    Rect { x: inner.x, width: inner.width, ..row(frame, 0) }
}

/// The first of the rows to show so that `selected` is among them.
pub(super) fn scroll(selected: usize, count: usize, height: u16) -> usize {
    selected.saturating_sub(usize::from(height) / 2).min(count.saturating_sub(height.into()))
}

/// Takes this many columns off the right of a row, and returns them.
pub(super) fn take_right(line: &mut Rect, columns: u16) -> Rect {
    let columns = columns.min(line.width);
    line.width -= columns;
    Rect { x: line.right(), width: columns, ..*line }
}

/// The cell under the mouse.
pub(super) fn position_of(mouse: MouseEvent) -> Position {
    Position::new(mouse.column, mouse.row)
}

/// What a left click lands on.
pub(super) fn clicked<C: Copy>(buttons: &[(Rect, C)], mouse: MouseEvent) -> Option<C> {
    let under = buttons.iter().rfind(|(area, _)| area.contains(position_of(mouse)));
    if mouse.kind == MouseEventKind::Down(MouseButton::Left) {
        under.map(|(_, command)| *command)
    } else {
        None
    }
}

pub(super) fn width(text: &str) -> u16 {
    printable(text).width().min(u16::MAX.into()) as u16
}

impl<'a, C> Surface<'a, C> {
    pub fn new(buffer: &'a mut Buffer, env: &'a mut Env, look: Look) -> Self {
        Self {
            buffer,
            env,
            look,
            buttons: Vec::new(),
            tooltips: Vec::new(),
            allows_graphics: false,
            cursor: None,
        }
    }

    pub fn fill(&mut self, area: Rect, style: Style) {
        let area = area.intersection(self.buffer.area);
        Clear.render(area, self.buffer);
        self.buffer.set_style(area, style);
    }

    /// Writes at the start of a row, and takes what was used off the row.
    pub fn put(&mut self, line: &mut Rect, text: &str, style: Style) -> Rect {
        *line = line.intersection(self.buffer.area);
        if line.is_empty() {
            return *line;
        }
        let (end, _) = self.buffer.set_stringn(line.x, line.y, printable(text), line.width.into(), style);
        let used = Rect { width: end - line.x, height: 1, ..*line };
        line.x = end;
        line.width -= used.width;
        used
    }

    /// Writes a row's text, with an ellipsis if it doesn't fit.
    pub fn text(&mut self, mut line: Rect, text: &str, style: Style) {
        if width(text) > line.width && line.width > 1 {
            self.put(&mut Rect { width: line.width - 1, ..line }, text, style);
            self.put(&mut Rect { x: line.right() - 1, width: 1, ..line }, "…", style);
        } else {
            self.put(&mut line, text, style);
        }
    }

    pub fn button(&mut self, line: &mut Rect, text: &str, style: Style, command: C) {
        let used = self.put(line, text, style);
        self.buttons.push((used, command));
    }

    /// The name of a mode, on its colour.
    pub fn mode_badge(&mut self, line: &mut Rect, name: &str, accent: Color) {
        let style = &self.env.theme.chrome.mode_badge;
        let flags = &self.env.theme.fonts.flags;
        let ink =
            [style.bg_color, style.text_color].into_iter().find(|ink| ink.is_dark() != accent.is_dark());
        let ink = self.env.display.depth.shade(ink.unwrap_or(accent.readable_ink()));
        self.put(line, &format!(" {name} "), bold_if(flags.badge_bold, self.look.badge(accent).fg(ink)));
    }

    /// Wraps text into an area, and returns the rows that it took.
    pub fn paragraph(&mut self, area: Rect, text: &str, style: Style) -> u16 {
        let lines = wrapped(text, area.width);
        for (index, line) in lines.iter().enumerate().take(area.height.into()) {
            self.text(row(area, index), line, style);
        }
        lines.len().min(area.height.into()) as u16
    }

    /// Draws a titled border, and returns what is inside it.
    pub fn frame(&mut self, area: Rect, title: &str, focus: Focus) -> Rect {
        self.bordered(area, Borders::ALL, title, focus)
    }

    /// Like [`Surface::frame`], with only some of the sides. The title is on the top one.
    pub fn bordered(&mut self, area: Rect, sides: Borders, title: &str, focus: Focus) -> Rect {
        let area = area.intersection(self.buffer.area);
        let (border, caption) = match focus {
            Focus::Active => (self.look.focused_border, self.look.accent),
            Focus::Inactive => (self.look.border, self.look.muted),
        };
        let block = Block::new().borders(sides).border_type(BorderType::Rounded).border_style(border);
        let inner = block.inner(area);
        block.render(area, self.buffer);
        if !title.is_empty() && sides.contains(Borders::TOP) {
            let caption = bold_if(self.env.theme.fonts.flags.panel_title_bold, caption);
            self.text(title_row(area, inner), &format!(" {title} "), caption);
        }
        inner
    }
}

pub(super) fn wrapped(text: &str, columns: u16) -> Vec<String> {
    let safe: Vec<_> = text.lines().map(printable).collect();
    textwrap::wrap(&safe.join("\n"), usize::from(columns.max(2))).into_iter().map(String::from).collect()
}
