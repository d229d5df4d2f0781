//! Painting the nodes of a drawing.

use tiny_skia::PathBuilder;

use super::canvas::Canvas;
use crate::base::geometry::{Color, Transform};
use crate::drawing::{Content, Drawing, Limb, Node, Segment};
use crate::model::prop::Stroke;
use crate::model::scene::scenery::Sky;

/// Pixels. A hairline this wide around a tile closes the seams that anti-aliasing leaves.
const SEAM: f64 = 1.4;

impl Canvas {
    pub fn of(drawing: &Drawing, backdrop: Color) -> Self {
        let [width, height] = drawing.size();
        let (mut canvas, nodes) = match drawing.nodes() {
            [Node { content: Content::Sky(sky), .. }, rest @ ..] => (Self::of_sky(sky, drawing.size()), rest),
            all => (Self::filled(width, height, backdrop), all),
        };
        for node in nodes {
            canvas.paint_node(node);
        }
        canvas
    }

    fn of_sky(sky: &Sky, [width, height]: [u32; 2]) -> Self {
        Self::of_rows(width, height, |share| sky.top.mixed(sky.bottom, share))
    }

    pub fn paint(&mut self, drawing: &Drawing) {
        for node in drawing.nodes() {
            self.paint_node(node);
        }
    }

    pub fn paint_node(&mut self, Node { transform, content, .. }: &Node) {
        match content {
            Content::Sky(sky) => self.paste(&Self::of_sky(sky, self.size()), 0, 0),
            Content::Shapes(shapes) => self.shapes(shapes, transform),
            Content::Prop(prop) => self.shapes(&prop.shapes, transform),
            Content::Tile(geometry, color) => {
                let hairline = Stroke { color: *color, width: SEAM / transform.zoom() };
                self.draw(geometry, transform, Some(*color), Some(hairline));
            }
            Content::Dashes { geometry, stroke, dash } => self.dashed(geometry, transform, *stroke, *dash),
            Content::Text(line) => self.text(&line.outlines, line.color),
            Content::Figure(art) => self.limbs(&art.limbs(), transform, art.legs_end),
        }
    }

    /// `legs_end` is a row that the legs fade out above.
    pub fn limbs(&mut self, limbs: &[Limb], view: &Transform, legs_end: Option<f64>) {
        for Limb { shape, bones, .. } in limbs {
            let end = if bones[0].is_leg() { legs_end } else { None };
            self.fading_out_at(end, |canvas| canvas.draw(&shape.geometry, view, shape.fill, shape.outline));
        }
    }

    fn text(&mut self, outlines: &[Segment], color: Color) {
        let mut path = PathBuilder::new();
        for segment in outlines {
            match *segment {
                Segment::Move([x, y]) => path.move_to(x, y),
                Segment::Line([x, y]) => path.line_to(x, y),
                Segment::Quad([ax, ay, x, y]) => path.quad_to(ax, ay, x, y),
                Segment::Cubic([ax, ay, bx, by, x, y]) => path.cubic_to(ax, ay, bx, by, x, y),
                Segment::Close => path.close(),
            }
        }
        if let Some(path) = path.finish() {
            self.fill_path(&path, color);
        }
    }
}
