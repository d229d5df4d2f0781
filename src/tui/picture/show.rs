//! Putting a picture on the screen.

use std::fmt::Debug;

use ratatui::widgets::Widget;
use xxhash_rust::xxh3::xxh3_64;

use super::labels;
use super::viewport::Viewport;
use crate::tui::display::Display;
use crate::tui::raster::{DrawContext, Mark, Picture, PictureSpec, Slot};
use crate::tui::surface::Surface;

impl<C> Surface<'_, C> {
    /// Whether pictures are block characters just now.
    pub(in crate::tui) fn is_coarse(&self) -> bool {
        !self.allows_graphics || self.env.display.protocol.is_none()
    }

    /// Shows a picture, or the last one of the same `subject` until this one is ready. `state` is
    /// everything else that the picture depends on, and `prepare` is only called if it is new.
    pub(in crate::tui) fn picture<F: FnOnce(&mut DrawContext<'_>) + Send + 'static>(
        &mut self,
        slot: Slot,
        viewport: &Viewport,
        subject: impl Debug,
        state: impl Debug,
        marks: &[Mark],
        prepare: impl FnOnce() -> F,
    ) {
        let area = viewport.area.intersection(self.buffer.area);
        let coarse = self.is_coarse();
        let backdrop = self.env.theme.backdrop();
        self.fill(area, self.look.text.bg(self.env.display.depth.shade(backdrop)));
        if area.is_empty() || area != viewport.area {
            return;
        }
        let spec = PictureSpec {
            size: area.as_size(),
            display: Display {
                protocol: if coarse { None } else { self.env.display.protocol },
                ..self.env.display
            },
            theme: self.env.theme.clone(),
            to_cells: viewport.to_cells(),
            marks: if coarse { Vec::new() } else { marks.to_vec() },
            kitty_id: slot.image_id(),
        };
        let subject_key = xxh3_64(format!("{:?}", (&slot, subject, spec.size, spec.display)).as_bytes());
        let key = xxh3_64(format!("{:?}", (subject_key, state, spec.to_cells, &spec.marks)).as_bytes());
        let picture = self.env.painter.get(slot, subject_key, key, || {
            let draw = prepare();
            Box::new(move || spec.paint(draw))
        });
        let mut busy = Vec::new();
        match picture.as_deref() {
            Some(Picture::Cells(cells)) => {
                for (position, cell) in area.positions().zip(cells) {
                    self.buffer[position].set_char(cell.glyph).set_fg(cell.ink).set_bg(cell.paper);
                    busy.push(cell.is_busy);
                }
            }
            Some(Picture::Pixels(protocol)) => ratatui_image::Image::new(protocol).render(area, self.buffer),
            None => {}
        }
        if coarse {
            labels::draw(self, viewport, marks, busy);
        }
    }
}
