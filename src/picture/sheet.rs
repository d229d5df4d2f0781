//! A grid of captioned pictures.

use std::sync::{Arc, Mutex, PoisonError};

use crate::base::geometry::{Rect, Transform, Vec2, vec2};
use crate::base::words::grouped;
use crate::drawing::{Drawing, Typeface};
use crate::json::limits;
use crate::model::prop::{Geometry, Stroke};
use crate::model::theme::Theme;
use crate::raster::{Canvas, Image};

/// Cells shrink to keep a sheet within the image limit, but not below this many pixels.
const SMALLEST_CELL: u32 = 48;

#[derive(Debug, thiserror::Error)]
#[error("{} pictures don't fit one sheet within the limit of {} px a side", grouped(*.0), grouped(limits::IMAGE_SIDE as usize))]
pub(crate) struct TooMany(usize);

#[derive(Clone, PartialEq)]
pub(crate) struct Caption {
    pub title: String,
    pub detail: String,
    /// Why the picture needs a look. It is written in the picture's corner, and the picture is framed.
    pub flag: Option<&'static str>,
}

impl Caption {
    pub fn new(title: impl ToString, detail: impl ToString) -> Self {
        Self { title: title.to_string(), detail: detail.to_string(), flag: None }
    }
}

/// A sheet with its cards and captions, and no pictures yet.
struct Blank {
    canvas: Canvas,
    /// The top left corner of each cell.
    corners: Vec<[u32; 2]>,
    cell: u32,
}

impl Blank {
    fn fill(mut self, mut picture: impl FnMut(usize, u32) -> Canvas) -> Image {
        for (index, [x, y]) in self.corners.into_iter().enumerate() {
            self.canvas.paste(&picture(index, self.cell), x, y);
        }
        self.canvas.into_image()
    }
}

/// What a blank sheet depends on.
#[derive(PartialEq)]
struct BlankKey {
    captions: Vec<Caption>,
    group: usize,
    cell: u32,
    theme_checksum: u128,
}

/// Draws sheets. Most props of a library have the same grips, so it keeps a few small blank ones to use again.
#[derive(Default)]
pub(crate) struct Sheets(Mutex<Vec<(BlankKey, Arc<Blank>)>>);

impl Sheets {
    const MAX_KEPT: usize = 8;
    const MAX_CELLS: usize = 12;

    /// Like [`draw`].
    pub(super) fn draw(
        &self,
        captions: Vec<Caption>,
        group: usize,
        cell: u32,
        theme: &Theme,
        mut picture: impl FnMut(usize, u32) -> Canvas,
    ) -> Result<Image, TooMany> {
        if captions.len() > Self::MAX_CELLS {
            return draw(&captions, group, cell, theme, picture);
        }
        let key = BlankKey { captions, group, cell, theme_checksum: theme.checksum() };
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().iter().find(|(other, _)| *other == key).map(|(_, blank)| blank.clone());
        let blank = match known {
            Some(blank) => blank,
            None => {
                let blank = Arc::new(blank(&key.captions, group, cell, theme)?);
                let mut kept = kept();
                kept.insert(0, (key, blank.clone()));
                kept.truncate(Self::MAX_KEPT);
                blank
            }
        };
        let cells =
            blank.corners.iter().enumerate().map(|(index, corner)| (*corner, picture(index, blank.cell)));
        Ok(blank.canvas.pasted(&Vec::from_iter(cells)).into_image())
    }
}

/// `picture(index, size)` draws a square cell. Rows hold whole groups of `group` cells.
pub(super) fn draw(
    captions: &[Caption],
    group: usize,
    cell: u32,
    theme: &Theme,
    mut picture: impl FnMut(usize, u32) -> Canvas,
) -> Result<Image, TooMany> {
    let flagged = |index: usize, size| {
        let mut canvas = picture(index, size);
        if let Some(flag) = captions[index].flag {
            canvas.paint(&flag_over(flag, size, theme));
        }
        canvas
    };
    Ok(blank(captions, group, cell, theme)?.fill(flagged))
}

fn flag_over(text: &str, size: u32, theme: &Theme) -> Drawing {
    const FRAME_WIDTH: f64 = 2.0;
    let color = theme.gizmos.emitter;
    let face = Typeface::new(theme.font(&theme.global, None), theme.fonts.sizes.asset_badge);
    let mut drawing = Drawing::new([size, size]);
    let frame = Geometry::Polygon(drawing.bounds().grown(-FRAME_WIDTH / 2.0).corners().into());
    drawing.stroke(&frame, &Transform::IDENTITY, Stroke { color, width: FRAME_WIDTH });
    let label = Rect::sized(Vec2::ZERO, vec2(face.width(text) + 12.0, face.line_height() + 4.0));
    drawing.panel(label, 0.0, color, None);
    face.draw(&mut drawing, text, label.center(), color.readable_ink());
    drawing
}

/// A little wider than tall, which suits a screen, and with whole groups in each row.
fn columns_and_rows(count: usize, group: usize) -> (usize, usize) {
    let about = if group == 1 { (count * 3 / 2).isqrt() + 1 } else { count.isqrt() };
    let rows = count.div_ceil(about.next_multiple_of(group).min(count));
    (count.div_ceil(rows).next_multiple_of(group), rows)
}

fn blank(captions: &[Caption], group: usize, cell: u32, theme: &Theme) -> Result<Blank, TooMany> {
    let style = &theme.global;
    let sizes = &theme.fonts.sizes;
    let [title, detail] =
        [sizes.asset_label, sizes.asset_badge].map(|size| Typeface::new(theme.font(style, None), size));
    let gap = style.spacing.round() as u32;
    let caption_height = (title.line_height() + detail.line_height() + style.padding * 1.5).round() as u32;

    let count = captions.len().max(1);
    let (columns, rows) = columns_and_rows(count, group);
    let room = |cells: usize, extra: u32| {
        (limits::IMAGE_SIDE.saturating_sub(gap) / cells as u32).saturating_sub(gap + extra)
    };
    let size = cell.min(room(columns, 0)).min(room(rows, caption_height));
    if size < cell.min(SMALLEST_CELL) {
        return Err(TooMany(count));
    }

    let step_x = size + gap;
    let step_y = size + caption_height + gap;
    let mut sheet = Drawing::new([gap + step_x * columns as u32, gap + step_y * rows as u32]);
    let mut corners = Vec::new();
    for (index, caption) in captions.iter().enumerate() {
        let x = gap + step_x * (index % columns) as u32;
        let y = gap + step_y * (index / columns) as u32;
        let card = Rect::sized(vec2(x.into(), y.into()), vec2(size.into(), (size + caption_height).into()));
        sheet.panel(card, 0.0, style.surface_color, None);
        corners.push([x, y]);
        let mut top = f64::from(y + size) + style.padding * 0.75;
        for (face, text, color) in
            [(&title, &caption.title, style.text_color), (&detail, &caption.detail, style.muted_text_color)]
        {
            let text = face.shortened(text, card.size().x - 8.0);
            face.draw(&mut sheet, &text, vec2(card.center().x, top + face.line_height() / 2.0), color);
            top += face.line_height();
        }
    }
    Ok(Blank { canvas: Canvas::of(&sheet, style.bg_color.opaque()), corners, cell: size })
}
