//! Props packed into one picture, with JSON in TexturePacker's hash form.

use serde_json::{Value, json};

use super::bleed::bled;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::json::limits;
use crate::model::prop::{Anchor, Prop};
use crate::raster::{Canvas, Image};

#[derive(Debug, thiserror::Error)]
#[error("the frames don't fit one atlas within the limit of 8,192 px a side; lower --scale, or export fewer")]
pub(crate) struct TooLarge;

pub(crate) struct Atlas {
    pub image: Image,
    /// By name.
    frames: Value,
    scale: f64,
}

struct Sprite<'a> {
    prop: &'a Prop,
    /// From the prop to its frame. The origin is on a whole pixel.
    view: Transform,
    size: [u32; 2],
}

impl<'a> Sprite<'a> {
    fn new(prop: &'a Prop, scale: f64) -> Result<Self, TooLarge> {
        let zoom = Transform::new(Vec2::ZERO, 0.0, Vec2::ONE * scale);
        let bounds = prop.painted_bounds(&zoom).unwrap_or_default();
        let corner = vec2(bounds.min.x.floor(), bounds.min.y.floor());
        let size = [bounds.max.x - corner.x, bounds.max.y - corner.y].map(|side| (side.ceil() as u32).max(1));
        let fits = size.iter().all(|side| *side <= limits::IMAGE_SIDE);
        fits.then_some(Self { prop, view: Transform { origin: -corner, ..zoom }, size }).ok_or(TooLarge)
    }

    fn json(&self, [x, y]: [u32; 2]) -> Value {
        let ([w, h], origin) = (self.size, self.view.origin.tidy());
        let place = |point| self.view.apply(point).snapped(0.001);
        let anchors = self.prop.anchors.iter().map(|anchor| {
            (&anchor.id, Anchor { position: place(anchor.position), ..anchor.clone() }.to_json())
        });
        let pivot = vec2(origin.x / f64::from(w), origin.y / f64::from(h)).tidy().to_json();
        let collider = self.prop.collider().unwrap_or_default();
        let placed = |points: &Vec<Vec2>| points.iter().copied().map(place).collect::<Vec<_>>();
        let mut frame = json!({
            "frame": {"x": x, "y": y, "w": w, "h": h},
            "rotated": false,
            "trimmed": false,
            "spriteSourceSize": {"x": 0, "y": 0, "w": w, "h": h},
            "sourceSize": {"w": w, "h": h},
            "pivot": pivot,
            // The same, under the name that PixiJS reads.
            "anchor": pivot,
            "pivot_px": origin.to_json(),
            "anchors": anchors.collect::<Value>(),
            "hull": placed(&collider.hull),
            "prop_name": self.prop.name,
            "material_preset": self.prop.material,
        });
        if let Some(outline) = &collider.outline {
            frame["parts"] = json!(outline.parts.iter().map(placed).collect::<Vec<_>>());
        }
        frame
    }
}

/// Rows of boxes, tallest first, with `padding` around each. Gives their corners and the size of it all.
fn pack_in_rows(sizes: &[[u32; 2]], padding: u32) -> Result<(Vec<[u32; 2]>, [u32; 2]), TooLarge> {
    let area: u64 = sizes.iter().map(|[w, h]| u64::from(w + padding) * u64::from(h + padding)).sum();
    let widest = sizes.iter().map(|[w, _]| w + 2 * padding).max().unwrap_or(0);
    // Rows waste some height, so a little more width than a square's gives about a square.
    let width = ((area * 5 / 4).isqrt().min(limits::IMAGE_SIDE.into()) as u32).max(widest);
    let mut tallest_first: Vec<_> = sizes.iter().enumerate().collect();
    tallest_first.sort_by_key(|(_, [_, height])| std::cmp::Reverse(*height));
    let mut corners = vec![[0; 2]; sizes.len()];
    let mut x = padding;
    let mut y = padding;
    let mut right = padding;
    let mut bottom = padding;
    for (index, size) in tallest_first {
        let [w, h] = size.map(|side| side + padding);
        if x + w > width {
            (x, y) = (padding, bottom);
        }
        corners[index] = [x, y];
        x += w;
        right = right.max(x);
        bottom = bottom.max(y + h);
        if right.max(bottom) > limits::IMAGE_SIDE {
            return Err(TooLarge);
        }
    }
    Ok((corners, [right, bottom]))
}

impl Atlas {
    /// `scale` is atlas pixels for each of a prop's.
    pub fn pack(props: &[(String, Prop)], scale: f64, padding: u32) -> Result<Self, TooLarge> {
        let sprites =
            props.iter().map(|(_, prop)| Sprite::new(prop, scale)).collect::<Result<Vec<_>, _>>()?;
        let (corners, [width, height]) =
            pack_in_rows(&sprites.iter().map(|sprite| sprite.size).collect::<Vec<_>>(), padding)?;
        let mut sheet = Canvas::new(width, height);
        for (sprite, [x, y]) in sprites.iter().zip(&corners) {
            let [w, h] = sprite.size;
            let mut frame = Canvas::new(w, h);
            frame.shapes(&sprite.prop.shapes, &sprite.view);
            sheet.paste(&frame, *x, *y);
        }
        let frames = props
            .iter()
            .zip(sprites.iter().zip(corners))
            .map(|((name, _), (sprite, corner))| (name, sprite.json(corner)));
        Ok(Self { image: bled(&sheet.into_image()), frames: frames.collect(), scale })
    }

    pub fn json(&self, image_name: &str) -> Value {
        let meta = json!({
            "app": "stickstage",
            "version": "1.0",
            "image": image_name,
            "format": "RGBA8888",
            "size": {"w": self.image.width(), "h": self.image.height()},
            "scale": self.scale.to_string(),
        });
        json!({"frames": self.frames, "meta": meta})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_keep_their_padding_from_each_other_and_the_edge() {
        let mut rng = fastrand::Rng::with_seed(8);
        for _ in 0..100 {
            let padding = rng.u32(..5);
            let count = rng.usize(1..40);
            let sizes: Vec<_> = (0..count).map(|_| [rng.u32(1..300), rng.u32(1..300)]).collect();
            let (corners, extent) = pack_in_rows(&sizes, padding).unwrap();
            let ends = |index: usize, axis: usize| corners[index][axis] + sizes[index][axis] + padding;
            for a in 0..count {
                assert!((0..2).all(|axis| corners[a][axis] >= padding && ends(a, axis) <= extent[axis]));
                assert!((0..a).all(|b| {
                    (0..2).any(|axis| ends(a, axis) <= corners[b][axis] || ends(b, axis) <= corners[a][axis])
                }));
            }
        }
    }
}
