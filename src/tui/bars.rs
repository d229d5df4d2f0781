//! The status line and the hints at the bottom of every screen, and tooltips.

use ratatui::layout::{Position, Rect};

use super::keymap::active_bindings;
use super::look::Look;
use super::screen::{Screen, Status};
use super::surface::{Surface, row, take_right, width, wrapped};
use crate::editor::Refused;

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
    match (screen.is_fullscreen(), area.width < 150 && area.height >= 20) {
        (true, _) => 1,
        (false, true) => 3,
        (false, false) => 2,
    }
}

/// `dialog_hints` stand in for the screen's own.
pub(super) fn draw<S: Screen>(
    screen: &S,
    dialog_hints: Option<&str>,
    area: Rect,
    surface: &mut Surface<'_, Button<S::Command>>,
) {
    let (look, status) = (surface.look, screen.status(surface.env));
    surface.fill(area, look.text);
    let mut line = row(area, 0);
    let mut hints = Rect { y: area.y + line.height, height: area.height - line.height, ..area };
    let message = match surface.env.message.clone() {
        Some(Ok(message)) => Some((message, look.accent)),
        Some(Err(Refused(reason))) => Some((reason, look.error)),
        None => None,
    };
    let needed = message.as_ref().map_or(0, |(text, _)| width(text).saturating_add(2));
    if let Some((text, style)) = message.as_ref().filter(|_| needed > line.width) {
        let rows =
            (wrapped(text, line.width.saturating_sub(1)).len() as u16).min(MESSAGE_ROWS).max(area.height);
        let all = Rect { y: area.bottom().saturating_sub(rows), height: rows, ..area };
        surface.fill(all, look.text);
        surface.paragraph(Rect { x: all.x + 1, width: all.width.saturating_sub(1), ..all }, text, *style);
        return;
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
    let finders = [("?", " keys ", Button::Help), (":", " find  ", Button::Palette)];
    for (key, word, button) in finders.into_iter().take(if screen.is_fullscreen() { 1 } else { 2 }) {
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
        surface.button(
            line,
            &format!(" {} ", binding.hint),
            look.muted,
            Button::Command(binding.commands[0]),
        );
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
    let x = mouse.x.min(about.right().max(about.x + columns).min(screen.right()).saturating_sub(columns));
    for (line, y) in lines.iter().zip(mouse.y + 1..screen.bottom()) {
        let place = Rect::new(x, y, columns, 1);
        surface.fill(place, look.text);
        surface.text(place, &format!(" {line}"), look.text);
    }
}
