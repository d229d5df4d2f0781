//! The status line and the hints at the bottom of every screen, and tooltips.

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::keymap::active_bindings;
use super::look::Look;
use super::screen::{Screen, Status};
use super::surface::{Surface, row, take_right, width, wrapped};
use crate::editor::Refused;

/// Columns from which the hints fit on one row.
const WIDE_TERMINAL: u16 = 150;
/// Rows from which a terminal can spare a second row for hints.
const TALL_TERMINAL: u16 = 20;
/// The rows that a long message may take.
const MESSAGE_ROWS: u16 = 3;
/// The columns that the status keeps when it shares its row with the hints.
const SHARED_STATUS_WIDTH: u16 = 40;
/// A tooltip is no wider than what it is about, or this many columns, so that it stays off the picture.
const TOOLTIP_WIDTH: u16 = 24;

#[derive(Clone, Copy)]
pub(super) enum Button<C> {
    Command(C),
    Help,
    Palette,
}

/// The rows that the bars take of a terminal.
pub(super) fn height(screen: &impl Screen, area: Rect) -> u16 {
    if screen.is_fullscreen() {
        return 1;
    }
    let hint_rows = if area.width < WIDE_TERMINAL && area.height >= TALL_TERMINAL { 2 } else { 1 };
    1 + hint_rows
}

/// A message that is too long for the status line covers the bars, and grows upward from them.
fn draw_long_message<C>(text: &str, style: Style, bars: Rect, surface: &mut Surface<'_, C>) {
    let columns = bars.width.saturating_sub(1);
    let rows = (wrapped(text, columns).len() as u16).min(MESSAGE_ROWS).max(bars.height);
    let area = Rect { y: bars.bottom().saturating_sub(rows), height: rows, ..bars };
    surface.fill(area, surface.look.text);
    surface.paragraph(Rect { x: area.x + 1, width: columns, ..area }, text, style);
}

/// `dialog_hints` stand in for the screen's own.
pub(super) fn draw<S: Screen>(
    screen: &S,
    dialog_hints: Option<&str>,
    area: Rect,
    surface: &mut Surface<'_, Button<S::Command>>,
) {
    let look = surface.look;
    let status = screen.status(surface.env);
    surface.fill(area, look.text);
    let mut line = row(area, 0);
    let mut hints = Rect { y: area.y + line.height, height: area.height - line.height, ..area };
    let message = match surface.env.status() {
        Some(Ok(message)) => Some((message, look.accent)),
        Some(Err(Refused(reason))) => Some((reason, look.error)),
        None => None,
    };
    let needed = message.as_ref().map_or(0, |(text, _)| width(text).saturating_add(2));
    if let Some((text, style)) = message.as_ref()
        && needed > line.width
    {
        return draw_long_message(text, *style, area, surface);
    }

    let Status { badge, text, detail } = status;
    if !badge.is_empty() && needed.saturating_add(width(&badge) + 2) <= line.width {
        surface.mode_badge(&mut line, &badge, screen.accent(surface.env));
    }
    if hints.is_empty() && message.is_none() {
        let rest = line.width.saturating_sub(SHARED_STATUS_WIDTH.min(width(&text) + 2));
        hints = take_right(&mut line, rest);
    } else if needed.max(width(&text)).saturating_add(width(&detail) + 3) < line.width {
        surface.text(take_right(&mut line, width(&detail) + 1), &detail, look.muted);
    }
    let (text, style) = message.unwrap_or((text, look.text));
    surface.put(&mut line, " ", style);
    surface.text(line, &text, style);
    match dialog_hints {
        Some(text) => surface.text(row(hints, 0), text, look.muted),
        None => draw_hints(screen, hints, surface),
    }
}

fn draw_hints<S: Screen>(screen: &S, area: Rect, surface: &mut Surface<'_, Button<S::Command>>) {
    let look = surface.look;
    let mut lines: Vec<_> = (0..usize::from(area.height)).map(|index| row(area, index)).collect();
    let Some(last) = lines.last_mut() else { return };
    let mut menus = vec![("?", " keys ", Button::Help)];
    if !screen.is_fullscreen() {
        menus.push((":", " find  ", Button::Palette));
    }
    for (key, word, button) in menus {
        let mut place = take_right(last, width(word) + 1);
        surface.button(&mut place, key, look.accent, button);
        surface.button(&mut place, word, look.muted, button);
    }

    for (_, binding) in active_bindings(S::KEYMAP, screen).into_iter().filter(|(_, it)| !it.hint.is_empty()) {
        let caption = binding.caption();
        let needed = width(&caption) + width(binding.hint) + 3;
        let Some(line) = lines.iter_mut().find(|line| needed <= line.width) else { continue };
        for (index, (key, command)) in binding.shown_keys().enumerate() {
            surface.put(line, if index == 0 || caption.contains(' ') { " " } else { "" }, look.text);
            surface.button(line, &key, look.accent, Button::Command(command));
        }
        let first = Button::Command(binding.commands[0]);
        surface.button(line, &format!(" {} ", binding.hint), look.muted, first);
    }
}

/// Shows the tooltip of what the mouse rests on, below it.
pub(super) fn draw_tooltip<C>(surface: &mut Surface<'_, C>, mouse: Position, look: Look) {
    let Some((about, text)) = surface.tooltips.iter().rfind(|(area, _)| area.contains(mouse)).cloned() else {
        return;
    };
    let screen = surface.buffer.area;
    let lines = wrapped(&text, about.width.max(TOOLTIP_WIDTH).min(screen.width).saturating_sub(2));
    let columns = lines.iter().map(|line| width(line) + 2).max().unwrap_or(0);
    let right_limit = about.right().max(about.x + columns).min(screen.right());
    let x = mouse.x.min(right_limit.saturating_sub(columns));
    for (line, y) in lines.iter().zip(mouse.y + 1..screen.bottom()) {
        let place = Rect::new(x, y, columns, 1);
        surface.fill(place, look.text);
        surface.text(place, &format!(" {line}"), look.text);
    }
}
