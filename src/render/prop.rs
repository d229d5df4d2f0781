//! A prop on its own.

use super::Image;
use super::canvas::{Canvas, fit};
use crate::geometry::Transform;
use crate::prop::Prop;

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
    let mut canvas = Canvas::new(size, size);
    if let Some(art) = prop.painted_bounds(&Transform::IDENTITY) {
        let frame = canvas.bounds().grown(-canvas.bounds().longest_side() * MARGIN_SHARE);
        canvas.shapes(&prop.shapes, &fit(art, frame));
    }
    canvas.into_image()
}
