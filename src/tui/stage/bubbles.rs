//! Speech as characters, over a picture that is too coarse to hold text.

use ratatui::layout::{Position, Rect};

use super::command::Command;
use super::state::StageScreen;
use crate::film::crown;
use crate::model::theme::{BubbleShape, Theme};
use crate::tui::surface::{Surface, width, wrapped};

/// Columns of text in a bubble that has room above the head.
const USUAL_WIDTH: u16 = 24;
const MAX_LINES: usize = 4;
/// Bytes of a speech that are wrapped. The rest would not be shown anyway.
const MAX_TEXT_BYTES: usize = 400;
/// Columns that a bubble's brackets and their spaces add to its text.
const BRACKETS_WIDTH: u16 = 4;

/// A bubble grows wider before it would come down over its speaker.
fn lines_within(text: &str, headroom: u16, columns: u16) -> Vec<String> {
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let most = usize::from(headroom).clamp(1, MAX_LINES);
    let mut tries = (USUAL_WIDTH..columns).step_by(4).map(|columns| wrapped(text, columns));
    let mut lines = tries.find(|lines| lines.len() <= most).unwrap_or_else(|| wrapped(text, columns));
    lines.truncate(MAX_LINES);
    lines
}

impl StageScreen {
    /// Brackets stand for a bubble's shape.
    pub(super) fn draw_bubbles(&self, surface: &mut Surface<'_, Command>, theme: &Theme) {
        let area = self.viewport.area;
        for actor in self.editor.run().actors() {
            let Some(speech) = actor.speech() else { continue };
            let Some(head) = self.viewport.cell_of(crown(actor)) else { continue };
            let look = theme.bubble(speech.visual.bubble_style.as_deref());
            let style = surface.look.badge(speech.visual.color.unwrap_or(look.color).opaque());
            let (open, close, tail, style) = match look.shape() {
                BubbleShape::Rounded => (" ", " ", "▼", style),
                BubbleShape::Burst => ("»", "«", "▼", style.bold()),
                BubbleShape::Cloud => ("(", ")", "°", style),
                BubbleShape::Dashed => ("┆", "┆", "┆", style.italic()),
            };
            let lines =
                lines_within(&speech.text, head.y - area.y, area.width.saturating_sub(BRACKETS_WIDTH));
            let columns = lines.iter().map(|line| width(line)).max().unwrap_or(0);
            let bubble_width = columns + BRACKETS_WIDTH;
            let centred = head.x.saturating_sub(bubble_width / 2);
            let left = centred.min(area.right().saturating_sub(bubble_width)).max(area.x);
            let top = head.y.saturating_sub(lines.len() as u16 + 1).max(area.y);
            for (line, y) in lines.iter().zip(top..) {
                let padding = " ".repeat(usize::from(columns - width(line)));
                let mut cells = Rect::new(left, y, bubble_width, 1).intersection(area);
                surface.put(&mut cells, &format!("{open} {line}{padding} {close}"), style);
            }
            let below = Position::new(head.x, top + lines.len() as u16);
            if area.contains(below)
                && below.y < head.y
                && let Some(cell) = surface.buffer.cell_mut(below)
            {
                cell.set_symbol(tail).set_fg(style.bg.unwrap_or_default());
            }
        }
    }
}
