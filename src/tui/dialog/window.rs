//! The box of a dialog.

use ratatui::layout::{Margin, Rect};

use crate::tui::surface::Surface;

/// Draws a box in the middle of an area, with room for this much, and returns that room.
pub(super) fn window<C>(
    surface: &mut Surface<'_, C>,
    area: Rect,
    title: &str,
    [width, height]: [u16; 2],
) -> Rect {
    let (width, height) =
        (width.saturating_add(4).min(area.width), height.saturating_add(2).min(area.height));
    let outer =
        Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height);
    surface.fill(outer, surface.look.text);
    surface.frame(outer, title, true).inner(Margin::new(1, 0))
}
