//! An anti-aliased drawing surface.

use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap};

use super::Image;
use crate::document::limits;
use crate::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::prop::{Geometry, Shape, Stroke};

/// How far a Bézier handle reaches to make a quarter of a unit circle.
const QUARTER_HANDLE: f64 = 0.551_915_024_5;

/// Shapes are placed in `f64` and only then handed to the rasterizer, so that art far from its
/// origin keeps its precision.
pub(crate) struct Canvas {
    pixmap: Pixmap,
}

/// The view that centres `subject` in `frame`, as large as fits.
pub(crate) fn fit(subject: Rect, frame: Rect) -> Transform {
    let (size, room) = (subject.size(), frame.size());
    let zoom = (room.x / size.x.max(1e-6)).min(room.y / size.y.max(1e-6));
    Transform::new(frame.center() - subject.center() * zoom, 0.0, vec2(zoom, zoom))
}

impl Canvas {
    /// A transparent canvas. Each side is brought within the image limit.
    pub fn new(width: u32, height: u32) -> Self {
        let side = |pixels: u32| pixels.clamp(1, limits::IMAGE_SIDE);
        Self { pixmap: Pixmap::new(side(width), side(height)).expect("the size is within limits") }
    }

    pub fn bounds(&self) -> Rect {
        Rect::sized(Vec2::ZERO, vec2(self.pixmap.width().into(), self.pixmap.height().into()))
    }

    /// Draws shapes back to front, each one's fill and then its outline.
    pub fn shapes(&mut self, shapes: &[Shape], view: &Transform) {
        for shape in shapes {
            if !shape.painted_bounds(view).grown(1.0).overlaps(self.bounds()) {
                continue;
            }
            let Some(path) = path(&shape.geometry, view) else { continue };
            if let Some(color) = shape.fill {
                self.fill(&path, color);
            }
            if let Some(outline) = shape.outline {
                self.stroke(&path, Stroke { width: outline.width * view.zoom(), ..outline });
            }
        }
    }

    fn fill(&mut self, path: &Path, color: Color) {
        self.pixmap.fill_path(path, &paint(color), FillRule::Winding, tiny_skia::Transform::identity(), None);
    }

    fn stroke(&mut self, path: &Path, Stroke { color, width }: Stroke) {
        let stroke = tiny_skia::Stroke {
            width: width as f32,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Default::default()
        };
        self.pixmap.stroke_path(path, &paint(color), &stroke, tiny_skia::Transform::identity(), None);
    }

    pub fn into_image(self) -> Image {
        let (width, height) = (self.pixmap.width(), self.pixmap.height());
        let mut rgba = self.pixmap.take();
        // Clear and opaque pixels, which are nearly all, are the same with and without premultiplying.
        for pixel in rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255)) {
            let alpha = u32::from(pixel[3]);
            for channel in &mut pixel[..3] {
                *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
        Image { width, height, rgba }
    }
}

fn paint(color: Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(color.r, color.g, color.b, color.a);
    paint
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
