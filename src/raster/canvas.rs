//! An anti-aliased drawing surface.

use tiny_skia::{LineCap, LineJoin, Path, PathBuilder, PathStroker, StrokeDash};

use super::brush::{Brush, Fade};
use super::coverage::Coverage;
use super::edges::Edges;
use super::image::Image;
use crate::base::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::json::limits;
use crate::model::prop::{Geometry, Shape, Stroke};

/// How far a Bézier handle reaches to make a quarter of a unit circle.
const QUARTER_HANDLE: f64 = 0.551_915_024_5;

/// Room for the points of most shapes.
const USUAL_POINTS: usize = 32;

/// The share of the canvas's height over which drawing fades out.
const FADE_SHARE: f64 = 0.09;

/// Pixels across the largest shape that is drawn. Beyond it, an `f32` can't place an edge.
const MAX_EXTENT: f64 = 1e8;

/// Shapes are placed in `f64` and only then handed to the rasterizer, so that art far from its
/// origin keeps its precision.
#[derive(Clone)]
pub(crate) struct Canvas {
    width: u32,
    height: u32,
    /// Premultiplied, row by row.
    pixels: Vec<[u8; 4]>,
    edges: Edges,
    coverage: Coverage,
    stroker: PathStroker,
    /// Whether every pixel is known to be opaque. Drawing keeps it so.
    is_opaque: bool,
    fade: Option<Fade>,
    /// No line is drawn thinner than this many pixels, so that a small picture loses none.
    pub thinnest: f64,
}

impl Canvas {
    /// A transparent canvas.
    pub fn new(width: u32, height: u32) -> Self {
        Self::filled(width, height, Color::hex(0))
    }

    /// Each side is brought within the image limit.
    pub fn filled(width: u32, height: u32, color: Color) -> Self {
        let [width, height] = [width, height].map(|side| side.clamp(1, limits::IMAGE_SIDE));
        let pixels = vec![premultiplied(color); (width * height) as usize];
        Self::with_pixels(width, height, pixels, color.a == 255)
    }

    /// Opaque rows. `color_at` is given how far down each is, from 0 to 1. The size is within the image limit.
    pub(super) fn of_rows(width: u32, height: u32, color_at: impl Fn(f64) -> Color) -> Self {
        let mut pixels = Vec::with_capacity((width * height) as usize);
        for row in 0..height {
            let color = color_at((f64::from(row) + 0.5) / f64::from(height)).opaque();
            pixels.resize(pixels.len() + width as usize, premultiplied(color));
        }
        Self::with_pixels(width, height, pixels, true)
    }

    fn with_pixels(width: u32, height: u32, pixels: Vec<[u8; 4]>, is_opaque: bool) -> Self {
        Self {
            width,
            height,
            pixels,
            edges: Edges::new(width, height),
            coverage: Coverage::new(width),
            stroker: PathStroker::new(),
            is_opaque,
            fade: None,
            thinnest: 0.0,
        }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub fn bounds(&self) -> Rect {
        Rect::sized(Vec2::ZERO, vec2(self.width.into(), self.height.into()))
    }

    /// Draws shapes back to front, each one's fill and then its outline.
    pub fn shapes(&mut self, shapes: &[Shape], view: &Transform) {
        for shape in shapes {
            self.draw(&shape.geometry, view, shape.fill, shape.outline);
        }
    }

    pub fn draw(
        &mut self,
        geometry: &Geometry,
        view: &Transform,
        fill: Option<Color>,
        outline: Option<Stroke>,
    ) {
        let fill = fill.filter(|color| color.a > 0);
        let outline = outline.filter(|outline| outline.color.a > 0);
        if fill.is_none() && outline.is_none() {
            return;
        }
        let outline = outline
            .map(|outline| Stroke { width: (outline.width * view.zoom()).max(self.thinnest), ..outline });
        let Some(path) = self.visible_path(geometry, view, outline.map_or(0.0, |outline| outline.width))
        else {
            return;
        };
        if let Some(color) = fill {
            self.fill_path(&path, color);
        }
        if let Some(outline) = outline {
            self.stroke_path(&path, outline, None);
        }
    }

    /// The width, and the lengths of dash and gap, are in canvas pixels at any zoom.
    pub fn dashed(&mut self, geometry: &Geometry, view: &Transform, stroke: Stroke, dash: [f64; 2]) {
        if let Some(path) = self.visible_path(geometry, view, stroke.width) {
            // Dashes are laid along the whole path, seen or not, so a vast one is drawn solid.
            let vast = path.bounds().width().max(path.bounds().height()) > 4.0 * limits::IMAGE_SIDE as f32;
            self.stroke_path(
                &path,
                stroke,
                if vast { None } else { StrokeDash::new(dash.map(|length| length as f32).into(), 0.0) },
            );
        }
    }

    /// Whatever `draw` draws fades to nothing as it nears the row `end`.
    pub(super) fn fading_out_at(&mut self, end: Option<f64>, draw: impl FnOnce(&mut Self)) {
        self.fade = end.map(|end| Fade { start: end - f64::from(self.height) * FADE_SHARE, end });
        draw(self);
        self.fade = None;
    }

    /// `None` for what is off the canvas, or too far out for the rasterizer's numbers.
    fn visible_path(&self, geometry: &Geometry, view: &Transform, width: f64) -> Option<Path> {
        let bounds = geometry.bounds(view).grown(width / 2.0 + 1.0);
        (bounds.overlaps(self.bounds()) && bounds.longest_side() < MAX_EXTENT)
            .then(|| path(geometry, view))
            .flatten()
    }

    pub(super) fn fill_path(&mut self, path: &Path, color: Color) {
        let mut brush = Brush::new(&mut self.pixels, self.width, color, self.fade);
        self.coverage.paint(self.edges.of(path), &mut brush);
    }

    fn stroke_path(&mut self, path: &Path, Stroke { color, width }: Stroke, dash: Option<StrokeDash>) {
        let line_cap = if dash.is_some() { LineCap::Butt } else { LineCap::Round };
        let stroke = tiny_skia::Stroke {
            width: width as f32,
            line_cap,
            line_join: LineJoin::Round,
            dash,
            ..Default::default()
        };
        let dashed = stroke.dash.as_ref().and_then(|dash| path.dash(dash, 1.0));
        if let Some(outline) = self.stroker.stroke(dashed.as_ref().unwrap_or(path), &stroke, 1.0) {
            self.fill_path(&outline, color);
        }
    }

    /// Makes one pixel this colour, with no blending. `index` counts along the rows.
    pub fn set_pixel(&mut self, index: usize, color: Color) {
        self.pixels[index] = premultiplied(color.opaque());
    }

    /// Mirrors what has been drawn, left to right.
    pub fn flip(&mut self) {
        for row in self.pixels.chunks_mut(self.width as usize) {
            row.reverse();
        }
    }

    /// Copies another canvas in. It must fit.
    pub fn paste(&mut self, other: &Self, x: u32, y: u32) {
        self.is_opaque &= other.is_opaque;
        let rows = self.pixels.chunks_mut(self.width as usize).skip(y as usize);
        for (row, source) in rows.zip(other.pixels.chunks(other.width as usize)) {
            row[x as usize..][..source.len()].copy_from_slice(source);
        }
    }

    /// Like pasting into a copy, but no pixel is written twice. Each canvas has its top left corner. They must fit, and
    /// those that share a row come from left to right.
    pub fn pasted(&self, others: &[([u32; 2], Self)]) -> Self {
        let mut pixels = Vec::with_capacity(self.pixels.len());
        for (row, y) in self.pixels.chunks(self.width as usize).zip(0..) {
            let mut done = 0;
            for ([left, top], other) in
                others.iter().filter(|([_, top], it)| (*top..top + it.height).contains(&y))
            {
                pixels.extend_from_slice(&row[done..*left as usize]);
                pixels.extend_from_slice(
                    &other.pixels[((y - top) * other.width) as usize..][..other.width as usize],
                );
                done = (left + other.width) as usize;
            }
            pixels.extend_from_slice(&row[done..]);
        }
        let is_opaque = self.is_opaque && others.iter().all(|(_, other)| other.is_opaque);
        Self::with_pixels(self.width, self.height, pixels, is_opaque)
    }

    pub fn into_image(mut self) -> Image {
        if !self.is_opaque {
            straighten(&mut self.pixels);
        }
        Image { width: self.width, height: self.height, rgba: self.pixels.into_flattened() }
    }
}

fn premultiplied(Color { r, g, b, a }: Color) -> [u8; 4] {
    let scaled = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
    [scaled(r), scaled(g), scaled(b), a]
}

/// Whether every alpha is 0 or 255. It has no branch, so that the compiler can test several pixels at once.
fn are_clear_or_opaque(pixels: &[[u8; 4]]) -> bool {
    // Alpha is the top byte of a pixel's word. Adding 1 to it gives 1 for clear, wraps round to 0 for opaque, and
    // sets one of its upper seven bits for anything else.
    let mut bits = 0;
    for pixel in pixels {
        bits |= u32::from_le_bytes(*pixel).wrapping_add(1 << 24);
    }
    bits >> 25 == 0
}

/// Undoes premultiplying.
fn straighten(pixels: &mut [[u8; 4]]) {
    let mut last = [0; 4];
    let mut last_straight = [0; 4];
    for run in pixels.chunks_mut(16) {
        // Clear and opaque pixels, which are nearly all, stay as they are.
        if are_clear_or_opaque(run) {
            continue;
        }
        for pixel in run.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255)) {
            if *pixel != last {
                last = *pixel;
                let [red, green, blue, alpha] = last;
                let factor = (255_u32 << 16).div_ceil(alpha.into());
                let straight = |channel: u8| ((u32::from(channel) * factor + (1 << 15)) >> 16) as u8;
                last_straight = [straight(red), straight(green), straight(blue), alpha];
            }
            *pixel = last_straight;
        }
    }
}

fn path(geometry: &Geometry, view: &Transform) -> Option<Path> {
    let place = |point| {
        let Vec2 { x, y } = view.apply(point);
        (x as f32, y as f32)
    };
    let mut builder = PathBuilder::with_capacity(USUAL_POINTS, USUAL_POINTS);
    match geometry {
        Geometry::Polygon(points) | Geometry::Line(points) => {
            for (index, (x, y)) in points.iter().copied().map(place).enumerate() {
                if index == 0 { builder.move_to(x, y) } else { builder.line_to(x, y) }
            }
        }
        &Geometry::Circle { center, radius } => {
            let mut from = vec2(radius, 0.0);
            let start = place(center + from);
            builder.move_to(start.0, start.1);
            for _ in 0..4 {
                let to = from.perpendicular();
                let [a, b, c] =
                    [from + to * QUARTER_HANDLE, to + from * QUARTER_HANDLE, to].map(|at| place(center + at));
                builder.cubic_to(a.0, a.1, b.0, b.1, c.0, c.1);
                from = to;
            }
        }
    }
    if geometry.is_closed() {
        builder.close();
    }
    builder.finish()
}
