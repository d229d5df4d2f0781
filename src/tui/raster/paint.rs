//! Drawing one picture, and encoding it for the terminal.

use std::sync::Arc;

use image::{DynamicImage, RgbaImage};
use ratatui::layout::Size;
use ratatui_image::protocol;
use ratatui_image::protocol::iterm2::Iterm2;
use ratatui_image::protocol::kitty::Kitty;
use ratatui_image::protocol::sixel::Sixel;

use super::blocks::{Cell, Raster};
use super::coarse;
use super::dot_canvas::DotImage;
use crate::base::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::drawing::{Drawing, Typeface};
use crate::model::prop::{Geometry, Stroke};
use crate::model::theme::Theme;
use crate::raster::Canvas;
use crate::tui::display::{Depth, Display, Glyphs, Protocol};

pub(in crate::tui) enum Picture {
    Cells(Vec<Cell>),
    Pixels(protocol::Protocol),
}

/// What a drawing function is given.
pub(in crate::tui) struct DrawContext<'a> {
    pub drawing: &'a mut Drawing,
    /// From the subject to the picture.
    pub view: Transform,
    pub theme: &'a Theme,
    /// Whether it becomes block characters, which are too coarse for small markers and text.
    pub coarse: bool,
}

impl DrawContext<'_> {
    /// A line that is `pixels` wide at any zoom. In block characters, every line is one dot wide.
    pub fn pen(&self, color: Color, pixels: f64) -> Stroke {
        let pixels = if self.coarse { 1.0 } else { pixels };
        Stroke { color, width: pixels / self.view.zoom() }
    }

    /// Outlines a shape of the subject with [`Self::pen`].
    pub fn outline(&mut self, geometry: &Geometry, color: Color, pixels: f64) {
        let pen = self.pen(color, pixels);
        self.drawing.stroke(geometry, &self.view, pen);
    }
}

/// Something that must stay crisp: a character for a point, and a label beside it.
#[derive(Clone, Debug)]
pub(in crate::tui) struct Mark {
    pub at: Vec2,
    /// Without one, the label is a tag that stands over the point.
    pub sign: String,
    /// Whether the picture has a marker of its own here, so that graphics need no sign.
    pub pictured: bool,
    pub label: String,
    pub color: Color,
    pub selected: bool,
}

impl Mark {
    pub fn new(at: Vec2, sign: impl ToString, color: Color) -> Self {
        Self { at, sign: sign.to_string(), pictured: false, label: String::new(), color, selected: false }
    }

    pub fn tag(over: Vec2, label: impl ToString, color: Color) -> Self {
        Self { label: label.to_string(), ..Self::new(over, "", color) }
    }
}

/// All that a picture needs besides its drawing function.
pub(in crate::tui) struct PictureSpec {
    pub size: Size,
    pub display: Display,
    pub theme: Arc<Theme>,
    /// From the subject to columns and rows.
    pub to_cells: Transform,
    /// Drawn into pixel graphics, which characters can't lie over.
    pub marks: Vec<Mark>,
    pub kitty_id: u32,
}

impl PictureSpec {
    pub fn paint(&self, draw: impl FnOnce(&mut DrawContext<'_>)) -> Option<Picture> {
        let Self { size, display, .. } = *self;
        let backdrop = self.theme.backdrop();
        let glyphs = if display.depth == Depth::Mono { Glyphs::Octants } else { display.glyphs };
        let coarse = display.protocol.is_none();
        let [across, down] = if coarse { [2, glyphs.rows()] } else { display.cell.map(u32::from) };
        let mut drawing = Drawing::new([across * u32::from(size.width), down * u32::from(size.height)]);
        let view = Transform::new(Vec2::ZERO, 0.0, vec2(across.into(), down.into())).after(&self.to_cells);
        draw(&mut DrawContext { drawing: &mut drawing, view, theme: &self.theme, coarse });

        let Some(protocol) = display.protocol else {
            let DotImage { image, is_limb } = coarse::paint(&drawing, backdrop, glyphs.dot_height());
            let raster = Raster { limbs: is_limb, image, size, glyphs, backdrop };
            return Some(Picture::Cells(match display.depth {
                Depth::Mono => raster.in_braille(),
                depth => raster.in_color(depth),
            }));
        };
        for mark in &self.marks {
            draw_mark(&mut drawing, mark, view.apply(mark.at), f64::from(down), &self.theme);
        }
        let image = Canvas::of(&drawing, backdrop).into_image();
        let pixels =
            DynamicImage::from(RgbaImage::from_raw(image.width(), image.height(), image.rgba().to_vec())?);
        Some(Picture::Pixels(match protocol {
            Protocol::Kitty => {
                protocol::Protocol::Kitty(Kitty::new(pixels, size, self.kitty_id, false, true, false).ok()?)
            }
            Protocol::Iterm2 => protocol::Protocol::ITerm2(Iterm2::new(pixels, size, false).ok()?),
            Protocol::Sixel => protocol::Protocol::Sixel(Sixel::new(pixels, size, false).ok()?),
        }))
    }
}

fn draw_mark(drawing: &mut Drawing, mark: &Mark, at: Vec2, cell_height: f64, theme: &Theme) {
    if !drawing.bounds().overlaps(Rect::at(at)) {
        return;
    }
    let face = Typeface::new(theme.font(&theme.stage.style, None), cell_height * 0.75);
    let (paper, ink) =
        if mark.selected { (mark.color, theme.gizmos.halo) } else { (theme.gizmos.halo, mark.color) };
    let aside = if mark.sign.is_empty() { 0.0 } else { cell_height * 1.2 + face.width(&mark.label) / 2.0 };
    let label_center = at + vec2(aside, -cell_height * 0.8);
    let sign = if mark.pictured { "" } else { &mark.sign };
    for (text, center) in [(sign, at), (&mark.label, label_center)] {
        if !text.is_empty() {
            let tag = Rect::centered(center, vec2(face.width(text) + 6.0, cell_height * 0.9))
                .moved_into(drawing.bounds());
            drawing.panel(tag, 4.0, paper, None);
            face.draw(drawing, text, tag.center(), ink);
        }
    }
}
