//! An anti-aliased drawing surface.

use tiny_skia::{
    FillRule, GradientStop, IntSize, LineCap, LineJoin, LinearGradient, Paint, Path, PathBuilder, Pixmap,
    SpreadMode, StrokeDash,
};

use super::image::Image;
use super::{dense, spans};
use crate::base::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::json::limits;
use crate::model::prop::{Geometry, Shape, Stroke};

/// How far a Bézier handle reaches to make a quarter of a unit circle.
const QUARTER_HANDLE: f64 = 0.551_915_024_5;

/// The share of the canvas's height over which drawing fades out.
const FADE_SHARE: f64 = 0.09;

/// Pixels across the largest shape that is drawn. Beyond it, an `f32` can't place an edge.
const MAX_EXTENT: f64 = 1e8;

/// Shapes are placed in `f64` and only then handed to the rasterizer, so that art far from its
/// origin keeps its precision.
#[derive(Clone)]
pub(crate) struct Canvas {
    pixmap: Pixmap,
    /// Whether every pixel is known to be opaque. Drawing keeps it so.
    is_opaque: bool,
    /// The row that drawing fades out above, if it does.
    fade_end: Option<f64>,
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
        let color = skia(color).premultiply().to_color_u8();
        let pixels =
            vec![[color.red(), color.green(), color.blue(), color.alpha()]; (width * height) as usize];
        let pixmap =
            IntSize::from_wh(width, height).and_then(|size| Pixmap::from_vec(pixels.into_flattened(), size));
        Self {
            pixmap: pixmap.expect("the size is within limits"),
            is_opaque: color.is_opaque(),
            fade_end: None,
            thinnest: 0.0,
        }
    }

    pub fn bounds(&self) -> Rect {
        Rect::sized(Vec2::ZERO, vec2(self.pixmap.width().into(), self.pixmap.height().into()))
    }

    /// Covers it with opaque rows. `color_at` is given how far down each is, from 0 to 1.
    pub(super) fn fill_rows(&mut self, color_at: impl Fn(f64) -> Color) {
        let width = self.pixmap.width() as usize;
        let height = f64::from(self.pixmap.height());
        for (row, y) in self.pixmap.pixels_mut().chunks_mut(width).zip(0u32..) {
            row.fill(skia(color_at((f64::from(y) + 0.5) / height)).premultiply().to_color_u8());
        }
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
                StrokeDash::new(dash.map(|length| length as f32).into(), 0.0).filter(|_| !vast),
            );
        }
    }

    /// Whatever `draw` draws fades to nothing as it nears the row `end`.
    pub(super) fn fading_out_at(&mut self, end: Option<f64>, draw: impl FnOnce(&mut Self)) {
        self.fade_end = end;
        draw(self);
        self.fade_end = None;
    }

    /// `None` for what is off the canvas, or too far out for the rasterizer's numbers.
    fn visible_path(&self, geometry: &Geometry, view: &Transform, width: f64) -> Option<Path> {
        let bounds = geometry.bounds(view).grown(width / 2.0 + 1.0);
        (bounds.overlaps(self.bounds()) && bounds.longest_side() < MAX_EXTENT)
            .then(|| path(geometry, view))
            .flatten()
    }

    pub(super) fn fill_path(&mut self, path: &Path, color: Color) {
        let is_plain = self.fade_end.is_none() && path.len() <= dense::MIN_SEGMENTS;
        if is_plain && spans::fill(&mut self.pixmap, path, skia(color)).is_some() {
            return;
        }
        let paint = self.brush(color);
        let unmoved = tiny_skia::Transform::identity();
        if path.len() <= dense::MIN_SEGMENTS {
            return self.pixmap.fill_path(path, &paint, FillRule::Winding, unmoved, None);
        }
        let width = self.pixmap.width();
        let height = self.pixmap.height();
        let everywhere = tiny_skia::Rect::from_xywh(0.0, 0.0, width as f32, height as f32);
        if let Some((everywhere, mask)) = everywhere.zip(dense::coverage(path, width, height)) {
            self.pixmap.fill_rect(everywhere, &paint, unmoved, Some(&mask));
        }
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
        // Filling the outline ourselves keeps thin lines from the rasterizer's rougher hairline mode.
        let dashed = stroke.dash.as_ref().and_then(|dash| path.dash(dash, 1.0));
        if let Some(outline) = dashed.as_ref().unwrap_or(path).stroke(&stroke, 1.0) {
            self.fill_path(&outline, color);
        }
    }

    fn brush(&self, color: Color) -> Paint<'static> {
        let fading = self.fade_end.and_then(|end| {
            let [from, to] = [end - self.bounds().max.y * FADE_SHARE, end]
                .map(|y| tiny_skia::Point::from_xy(0.0, y as f32));
            let stops =
                vec![GradientStop::new(0.0, skia(color)), GradientStop::new(1.0, skia(color.faded(0.0)))];
            LinearGradient::new(from, to, stops, SpreadMode::Pad, tiny_skia::Transform::identity())
        });
        Paint { shader: fading.unwrap_or(tiny_skia::Shader::SolidColor(skia(color))), ..Paint::default() }
    }

    /// Makes one pixel this colour, with no blending. `index` counts along the rows.
    pub fn set_pixel(&mut self, index: usize, color: Color) {
        self.pixmap.pixels_mut()[index] = skia(color.opaque()).premultiply().to_color_u8();
    }

    /// Mirrors what has been drawn, left to right.
    pub fn flip(&mut self) {
        let width = self.pixmap.width() as usize;
        self.pixmap.pixels_mut().chunks_mut(width).for_each(<[_]>::reverse);
    }

    /// Copies another canvas in. It must fit.
    pub fn paste(&mut self, other: &Self, x: u32, y: u32) {
        self.is_opaque &= other.is_opaque;
        let width = self.pixmap.width() as usize;
        let other_width = other.pixmap.width() as usize;
        let rows = self.pixmap.pixels_mut().chunks_mut(width).skip(y as usize);
        for (row, source) in rows.zip(other.pixmap.pixels().chunks(other_width)) {
            row[x as usize..][..other_width].copy_from_slice(source);
        }
    }

    pub fn into_image(self) -> Image {
        let width = self.pixmap.width();
        let height = self.pixmap.height();
        let mut rgba = self.pixmap.take();
        if self.is_opaque {
            return Image { width, height, rgba };
        }
        // Clear and opaque pixels, which are nearly all, are the same with and without premultiplying.
        for run in rgba.as_chunks_mut::<4>().0.chunks_mut(64) {
            let alphas = run.iter().map(|pixel| u32::from_le_bytes(*pixel) >> 24);
            let (in_all, in_any) = alphas.fold((255, 0), |(all, any), alpha| (all & alpha, any | alpha));
            if in_all == 255 || in_any == 0 {
                continue;
            }
            for pixel in run.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255)) {
                let alpha = u32::from(pixel[3]);
                for channel in &mut pixel[..3] {
                    *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
                }
            }
        }
        Image { width, height, rgba }
    }
}

fn skia(color: Color) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(color.r, color.g, color.b, color.a)
}

fn path(geometry: &Geometry, view: &Transform) -> Option<Path> {
    let place = |point| {
        let Vec2 { x, y } = view.apply(point);
        (x as f32, y as f32)
    };
    let mut builder = PathBuilder::new();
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
