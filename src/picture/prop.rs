//! A prop on its own.

use super::sheet::{self, Caption, TooMany};
use crate::base::geometry::{Color, Rect, Transform, fit};
use crate::drawing::{Drawing, gizmos, rim};
use crate::model::prop::Prop;
use crate::model::theme::Theme;
use crate::raster::{Canvas, Image};

/// The share of a thumbnail's side that is left clear at each edge.
const MARGIN_SHARE: f64 = 1.0 / 16.0;

/// A square picture of a prop's whole shape stack, centred on a transparent background.
///
/// `size` is brought within 1 to 8,192 px.
///
/// ```
/// let (hammer, _) = stickstage::Prop::load("props/hammer.prop")?;
/// let image = stickstage::thumbnail(&hammer, 64);
/// assert_eq!(image.rgba().len(), 64 * 64 * 4);
/// assert!(image.to_png().starts_with(b"\x89PNG"));
/// # Ok::<(), stickstage::Error>(())
/// ```
pub fn thumbnail(prop: &Prop, size: u32) -> Image {
    framed(prop, size, None).into_image()
}

/// Thumbnails with their names and materials, on the theme's backdrop.
pub(crate) fn contact_sheet(props: &[Prop], cell: u32, theme: &Theme) -> Result<Image, TooMany> {
    let caption = |prop: &Prop| Caption::new(&prop.name, prop.material);
    sheet::draw(&props.iter().map(caption).collect::<Vec<_>>(), 1, cell, theme, |index, size| {
        framed(&props[index], size, Some(theme.backdrop()))
    })
}

/// A prop with its hull and its anchors marked. `subject` is what must be in view.
pub(crate) fn annotated(prop: &Prop, subject: Rect, size: u32, theme: &Theme) -> Image {
    let mut drawing = Drawing::new([size, size]);
    let view = fit(subject, drawing.bounds().grown(-2.5 * f64::from(size) * MARGIN_SHARE));
    drawing.art_on(theme.stage.style.bg_color, &prop.shapes, &view);
    mark_hull_and_anchors(&mut drawing, prop, &view, theme);
    gizmos::labels(&mut drawing, &prop.anchors, &view, theme, &mut Vec::new());
    Canvas::of(&drawing, theme.backdrop()).into_image()
}

pub(super) fn mark_hull_and_anchors(drawing: &mut Drawing, prop: &Prop, view: &Transform, theme: &Theme) {
    gizmos::collider(drawing, prop, view, theme);
    for anchor in &prop.anchors {
        gizmos::marker(drawing, anchor, view, theme);
    }
}

fn framed(prop: &Prop, size: u32, backdrop: Option<Color>) -> Canvas {
    let mut canvas =
        backdrop.map_or_else(|| Canvas::new(size, size), |color| Canvas::filled(size, size, color));
    if let Some(art) = prop.painted_bounds(&Transform::IDENTITY) {
        let frame = canvas.bounds().grown(-canvas.bounds().longest_side() * MARGIN_SHARE);
        let view = fit(art, frame);
        if let Some(backdrop) = backdrop {
            canvas.shapes(&rim(&prop.shapes, &view, backdrop), &view);
        }
        canvas.shapes(&prop.shapes, &view);
    }
    canvas
}
