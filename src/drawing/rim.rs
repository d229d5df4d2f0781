//! A rim behind art that would otherwise be lost on its backdrop, such as black art on a dark theme.

use super::node::Drawing;
use crate::base::geometry::{Color, Transform};
use crate::model::prop::{Shape, Stroke};

/// A colour shows if it is this much lighter than a dark backdrop, or darker than a light one.
const LEAST_LUMA: f64 = 30.0;
/// It also shows if any one channel is this far from the backdrop's.
const LEAST_DIFFERENCE: u8 = 96;
/// Art with a smaller share of its paint lost shows well enough. Dark outlines alone come to less.
const LEAST_LOST: f64 = 0.6;
/// How much of the rim shows, in the picture's pixels.
const WIDTH: f64 = 1.5;
/// How far the rim's colour is from the backdrop's towards black or white.
const STRENGTH: f64 = 0.7;
/// A fainter colour is a shadow or a glow, and isn't meant to stand out.
const LEAST_ALPHA: u8 = 128;

fn is_lost(shape: &Shape, backdrop: Color) -> bool {
    let is_like_backdrop = |color: Color| {
        let apart =
            [color.r.abs_diff(backdrop.r), color.g.abs_diff(backdrop.g), color.b.abs_diff(backdrop.b)];
        let lighter = color.luma() - backdrop.luma();
        let standing_out = if backdrop.is_dark() { lighter } else { -lighter };
        color.a >= LEAST_ALPHA
            && standing_out < LEAST_LUMA
            && apart.into_iter().all(|apart| apart < LEAST_DIFFERENCE)
    };
    let mut colors = shape.fill.into_iter().chain(shape.outline.map(|outline| outline.color)).peekable();
    colors.peek().is_some() && colors.all(is_like_backdrop)
}

/// To draw before `shapes`, with the same view. It is empty for art that shows well.
pub(crate) fn rim(shapes: &[Shape], view: &Transform, backdrop: Color) -> Vec<Shape> {
    let lost = || shapes.iter().filter(|shape| is_lost(shape, backdrop));
    let lost_area: f64 = lost().map(Shape::painted_area).sum();
    if lost_area == 0.0 || lost_area < LEAST_LOST * shapes.iter().map(Shape::painted_area).sum::<f64>() {
        return Vec::new();
    }
    let color = backdrop.opaque().mixed(backdrop.readable_ink(), STRENGTH);
    let around = |shape: &Shape| {
        let width = shape.outline.map_or(0.0, |outline| outline.width) + 2.0 * WIDTH / view.zoom();
        Shape::new(shape.geometry.clone(), None, Some(Stroke { color, width }))
    };
    lost().map(around).collect()
}

impl Drawing {
    /// A prop's shapes, on a backdrop that they weren't drawn for.
    pub fn art_on(&mut self, backdrop: Color, shapes: &[Shape], view: &Transform) {
        self.shapes(&rim(shapes, view, backdrop), view);
        self.shapes(shapes, view);
    }
}
