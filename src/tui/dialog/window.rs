//! The box of a dialog.

use ratatui::layout::{Margin, Rect, Size};

use crate::tui::surface::{Focus, Surface};

/// Draws a box in the middle of an area, with room for `content`, and returns that room.
pub(super) fn window<C>(surface: &mut Surface<'_, C>, area: Rect, title: &str, content: Size) -> Rect {
    // A border all round, and a blank column at each side.
    let width = content.width.saturating_add(4).min(area.width);
    let height = content.height.saturating_add(2).min(area.height);
    let outer =
        Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height);
    surface.fill(outer, surface.look.text);
    surface.frame(outer, title, Focus::Active).inner(Margin::new(1, 0))
}
