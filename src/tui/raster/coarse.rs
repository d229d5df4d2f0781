//! Painting a drawing for block characters, in which a pixel is far larger than a theme reckons with.

use super::dot_canvas::{DotCanvas, DotImage};
use super::dots::DotFigure;
use crate::base::geometry::{Color, Transform};
use crate::drawing::{Content, Detail, Drawing, FigureArt, Node};
use crate::model::prop::Stroke;

/// Pixels of a dash, and of the gap after it.
const DASH: [f64; 2] = [3.0, 2.0];
/// Pixels. On a head with a smaller radius, eyes, or brows and a mouth, would only be noise.
const HEAD_WITH_EYES: f64 = 8.0;
const HEAD_WITH_FEATURES: f64 = 12.0;

pub(super) fn paint(drawing: &Drawing, backdrop: Color, dot_height: u32) -> DotImage {
    let mut canvas = DotCanvas::new(drawing.size(), backdrop, dot_height);
    for node @ Node { transform, content, .. } in drawing.nodes() {
        match content {
            Content::Figure(art) => figure(&mut canvas, art, transform),
            // The thinnest line closes the seams, and keeps the turf in sight.
            Content::Tile(geometry, color) => {
                canvas.pixels.draw(
                    geometry,
                    transform,
                    Some(*color),
                    Some(Stroke { color: *color, width: 0.0 }),
                );
            }
            Content::Dashes { geometry, stroke, .. } => {
                canvas.pixels.dashed(geometry, transform, Stroke { width: 1.0, ..*stroke }, DASH);
            }
            _ => canvas.pixels.paint_node(node),
        }
    }
    canvas.finish()
}

/// There is no room for its edges.
fn figure(canvas: &mut DotCanvas, art: &FigureArt, view: &Transform) {
    let costume = &art.figure.costume;
    canvas.pixels.limbs(&art.behind(), view, art.legs_end);
    if costume.skin.is_empty()
        && let Some(dotted) = DotFigure::on(canvas, view, art)
    {
        dotted.draw(canvas, &art.colors);
        let in_front = art.dress(costume.wears.iter().filter(|worn| !worn.is_behind));
        return canvas.pixels.limbs(&in_front, view, art.legs_end);
    }
    let radius = art.figure.head_radius * view.zoom();
    let legible = match radius {
        HEAD_WITH_FEATURES.. => Detail::Full,
        HEAD_WITH_EYES.. => Detail::Dots,
        _ => Detail::Blank,
    };
    canvas.pixels.limbs(&art.body(art.detail.min(legible)), view, art.legs_end);
}
