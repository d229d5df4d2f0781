//! Pictures in the terminal: the renderer's pixels as graphics or as block characters, with marks on top.

mod blocks;
mod painter;
mod portrait;
mod viewport;

use std::fmt::Debug;

use image::{DynamicImage, RgbaImage};
use ratatui::layout::{Position, Rect, Size};
use ratatui::widgets::Widget;
use ratatui_image::protocol::{Protocol, iterm2::Iterm2, kitty::Kitty, sixel::Sixel};
use xxhash_rust::xxh3::xxh3_64;

pub(super) use painter::{Painter, Slot};
pub(super) use portrait::Portrait;
pub(super) use viewport::{ViewCommand, Viewport, grid};

use super::look::{Depth, Display, Graphics};
use super::surface::{Surface, width};
use crate::geometry::{Color, Rect as Bounds, Transform, Vec2, vec2};
use crate::render::{Canvas, Typeface};
use crate::theme::Theme;

pub(super) enum Picture {
    Cells(Vec<blocks::Cell>),
    Pixels(Protocol),
}

/// What a drawing function is given.
pub(super) struct Easel<'a> {
    pub canvas: &'a mut Canvas,
    /// From the subject to the canvas.
    pub view: Transform,
    pub theme: &'a Theme,
    /// Whether it becomes block characters, which are too coarse for small markers and text.
    pub coarse: bool,
}

/// Something that must stay crisp: a character for a point, and a label beside it.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub at: Vec2,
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
}

impl<C> Surface<'_, C> {
    /// Whether pictures are block characters just now.
    pub(super) fn is_coarse(&self) -> bool {
        self.covered || self.env.display.graphics == Graphics::Blocks
    }

    /// Shows a picture, or the last one of the same `subject` until this one is ready. `state` is
    /// everything else that the picture depends on, and `prepare` is only called if it is new.
    pub(super) fn picture<F: FnOnce(&mut Easel<'_>) + Send + 'static>(
        &mut self,
        slot: Slot,
        viewport: &Viewport,
        (subject, state): (impl Debug, impl Debug),
        marks: &[Mark],
        prepare: impl FnOnce() -> F,
    ) {
        let (area, coarse) = (viewport.area.intersection(self.buffer.area), self.is_coarse());
        let backdrop = self.env.theme.stage.style.bg_color.opaque();
        self.fill(area, self.look.text.bg(self.env.display.depth.shade(backdrop)));
        if area.is_empty() || area != viewport.area {
            return;
        }
        let display = Display {
            graphics: if coarse { Graphics::Blocks } else { self.env.display.graphics },
            ..self.env.display
        };
        let (to_cells, theme) = (viewport.to_cells(), self.env.theme.clone());
        let drawn_marks = if coarse { &[][..] } else { marks };
        let lineage = xxh3_64(format!("{:?}", (&slot, subject, area.as_size(), display)).as_bytes());
        let key = xxh3_64(format!("{:?}", (lineage, state, to_cells, drawn_marks)).as_bytes());
        let picture = self.env.painter.get(slot, lineage, key, || {
            let (draw, marks) = (prepare(), drawn_marks.to_vec());
            Box::new(move || paint(slot, area.as_size(), display, &theme, to_cells, &marks, draw))
        });
        match picture.as_deref() {
            Some(Picture::Cells(cells)) => blocks::show(cells, area, self.buffer),
            Some(Picture::Pixels(protocol)) => ratatui_image::Image::new(protocol).render(area, self.buffer),
            None => {}
        }
        if coarse {
            self.marks(viewport, marks);
        }
    }

    /// Signs go over labels, and a label that would cover another mark moves or is left out.
    fn marks(&mut self, viewport: &Viewport, marks: &[Mark]) {
        let (area, halo) = (viewport.area, self.env.theme.gizmos.halo.opaque());
        let placed: Vec<_> =
            marks.iter().filter_map(|mark| Some((mark, viewport.cell_of(mark.at)?))).collect();
        let mut taken: Vec<_> = placed.iter().map(|(_, at)| Rect::from((*at, Size::new(1, 1)))).collect();
        let style = |surface: &Self, mark: &Mark| match mark.selected {
            true => surface.look.badge(mark.color).bold(),
            false => surface.look.badge(halo).fg(surface
                .env
                .display
                .depth
                .shade(halo.mixed(mark.color, f64::from(mark.color.a.max(128)) / 255.0))),
        };
        for (mark, at) in placed.iter().rev().filter(|(mark, _)| !mark.label.is_empty()).take(100) {
            let columns = width(&mark.label).min(area.width);
            let (right, left) = (
                at.x.saturating_add(2).min(area.right() - columns),
                at.x.saturating_sub(columns + 1).max(area.x),
            );
            let places = [0, 1, -1].into_iter().flat_map(|down| {
                [right, left].map(|x| Rect::new(x, at.y.saturating_add_signed(down), columns, 1))
            });
            if let Some(mut label) = places.into_iter().find(|label| {
                area.contains(label.as_position()) && !taken.iter().any(|other| other.intersects(*label))
            }) {
                taken.push(label);
                self.put(&mut label, &mark.label, style(self, mark));
            }
        }
        for (mark, Position { x, y }) in placed {
            self.put(&mut Rect::new(x, y, area.right() - x, 1), &mark.sign, style(self, mark));
        }
    }
}

fn paint(
    slot: Slot,
    size: Size,
    display: Display,
    theme: &Theme,
    to_cells: Transform,
    marks: &[Mark],
    draw: impl FnOnce(&mut Easel<'_>),
) -> Option<Picture> {
    let coarse = display.graphics == Graphics::Blocks;
    let [across, down] = if coarse { blocks::PIXELS_PER_CELL } else { display.cell }.map(u32::from);
    let backdrop = theme.stage.style.bg_color.opaque();
    let mut canvas = Canvas::filled(across * u32::from(size.width), down * u32::from(size.height), backdrop);
    canvas.thinnest = if coarse { 1.0 } else { 0.0 };
    let view = Transform::new(Vec2::ZERO, 0.0, vec2(across.into(), down.into())).after(&to_cells);
    draw(&mut Easel { canvas: &mut canvas, view, theme, coarse });
    marks.iter().for_each(|mark| draw_mark(&mut canvas, mark, view.apply(mark.at), f64::from(down), theme));

    let image = canvas.into_image();
    let pixels =
        || RgbaImage::from_raw(image.width(), image.height(), image.rgba().to_vec()).map(DynamicImage::from);
    let protocol = match display.graphics {
        Graphics::Kitty => {
            Protocol::Kitty(Kitty::new(pixels()?, size, slot.image_id(), false, true, false).ok()?)
        }
        Graphics::Iterm2 => Protocol::ITerm2(Iterm2::new(pixels()?, size, false).ok()?),
        Graphics::Sixel => Protocol::Sixel(Sixel::new(pixels()?, size, false).ok()?),
        _ if display.depth == Depth::Mono => {
            return Some(Picture::Cells(blocks::braille(&image, size, backdrop)));
        }
        _ => return Some(Picture::Cells(blocks::fit(&image, size, display.depth))),
    };
    Some(Picture::Pixels(protocol))
}

fn draw_mark(canvas: &mut Canvas, mark: &Mark, at: Vec2, cell_height: f64, theme: &Theme) {
    if !canvas.bounds().overlaps(Bounds::at(at)) {
        return;
    }
    let face = Typeface::new(theme.font(&theme.stage.style, None), cell_height * 0.75);
    let (paper, ink) =
        if mark.selected { (mark.color, theme.gizmos.halo) } else { (theme.gizmos.halo, mark.color) };
    let label_center = at + vec2(cell_height * 1.2 + face.width(&mark.label) / 2.0, -cell_height);
    for (text, center) in [(if mark.pictured { "" } else { &mark.sign }, at), (&mark.label, label_center)] {
        if !text.is_empty() {
            let tag = Bounds::centered(center, vec2(face.width(text) + 6.0, cell_height * 0.9))
                .moved_into(canvas.bounds());
            canvas.panel(tag, 4.0, paper, None);
            face.draw(canvas, text, tag.center(), ink);
        }
    }
}
