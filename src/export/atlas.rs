//! Props packed into pictures, each with JSON in TexturePacker's hash form.

use serde_json::{Value, json};

use super::bleed::bled;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::base::words::grouped;
use crate::model::prop::{Anchor, Prop};
use crate::raster::{Canvas, Image};

#[derive(Debug, thiserror::Error)]
#[error("its frame doesn't fit a page of {} px a side; lower --scale", grouped(*.0 as usize))]
pub(crate) struct TooLarge(u32);

#[derive(Clone, Copy)]
pub(crate) struct Packing {
    /// Atlas pixels for each of a prop's.
    pub scale: f64,
    pub padding: u32,
    /// Of a page, in pixels.
    pub max_side: u32,
    pub is_power_of_two: bool,
}

/// One picture of an atlas, with its frames.
pub(crate) struct Page {
    pub image: Image,
    /// By name.
    frames: Value,
    scale: f64,
}

pub(crate) struct Sprite<'a> {
    name: &'a str,
    prop: &'a Prop,
    /// From the prop to its frame. The origin is on a whole pixel.
    view: Transform,
    size: [u32; 2],
}

impl<'a> Sprite<'a> {
    pub fn new(name: &'a str, prop: &'a Prop, packing: Packing) -> Result<Self, TooLarge> {
        let zoom = Transform::new(Vec2::ZERO, 0.0, Vec2::ONE * packing.scale);
        let bounds = prop.painted_bounds(&zoom).unwrap_or_default();
        let corner = vec2(bounds.min.x.floor(), bounds.min.y.floor());
        let size = [bounds.max.x - corner.x, bounds.max.y - corner.y].map(|side| (side.ceil() as u32).max(1));
        let fits = size.iter().all(|side| side.saturating_add(2 * packing.padding) <= packing.side());
        let sprite = Self { name, prop, view: Transform { origin: -corner, ..zoom }, size };
        fits.then_some(sprite).ok_or(TooLarge(packing.side()))
    }

    fn json(&self, [x, y]: [u32; 2]) -> Value {
        let [w, h] = self.size;
        let origin = self.view.origin.tidy();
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

/// Where some boxes go on one page.
#[derive(Default)]
struct Layout {
    /// Each with its place in the list of sizes.
    corners: Vec<(usize, [u32; 2])>,
    size: [u32; 2],
}

impl Packing {
    fn side(self) -> u32 {
        if self.is_power_of_two { 1 << self.max_side.ilog2() } else { self.max_side }
    }

    /// Rows of boxes, tallest first, with padding around each. Every box fits a page.
    fn lay_out(self, sizes: &[[u32; 2]]) -> Vec<Layout> {
        let padding = self.padding;
        let area: u64 = sizes.iter().map(|[w, h]| u64::from(w + padding) * u64::from(h + padding)).sum();
        let widest = sizes.iter().map(|[w, _]| w + 2 * padding).max().unwrap_or(0);
        let rounded = |side: u32| if self.is_power_of_two { side.next_power_of_two() } else { side };
        // Rows waste some height, so a little more width than a square's gives about a square.
        let width = rounded(((area * 5 / 4).isqrt().min(self.side().into()) as u32).max(widest));
        let mut tallest_first: Vec<_> = sizes.iter().enumerate().collect();
        tallest_first.sort_by_key(|(_, [_, height])| std::cmp::Reverse(*height));
        let mut pages = Vec::new();
        let mut page = Layout::default();
        let mut x = padding;
        let mut y = padding;
        for (index, size) in tallest_first {
            let [w, h] = size.map(|side| side + padding);
            if x + w > width {
                x = padding;
                y = page.size[1];
            }
            if y + h > self.side() {
                pages.push(std::mem::take(&mut page));
                x = padding;
                y = padding;
            }
            page.corners.push((index, [x, y]));
            x += w;
            page.size = [page.size[0].max(x), page.size[1].max(y + h)];
        }
        pages.push(page);
        for page in &mut pages {
            page.corners.sort_unstable();
            page.size = page.size.map(rounded);
        }
        pages
    }

    /// Each page is drawn only when it is asked for.
    pub fn pages(self, sprites: &[Sprite<'_>]) -> impl ExactSizeIterator<Item = Page> {
        let layouts = self.lay_out(&sprites.iter().map(|sprite| sprite.size).collect::<Vec<_>>());
        layouts.into_iter().map(move |Layout { corners, size: [width, height] }| {
            let mut sheet = Canvas::new(width, height);
            for (index, [x, y]) in &corners {
                let sprite = &sprites[*index];
                let mut frame = Canvas::new(sprite.size[0], sprite.size[1]);
                frame.shapes(&sprite.prop.shapes, &sprite.view);
                sheet.paste(&frame, *x, *y);
            }
            let frames =
                corners.iter().map(|(index, corner)| (sprites[*index].name, sprites[*index].json(*corner)));
            Page { image: bled(&sheet.into_image()), frames: frames.collect(), scale: self.scale }
        })
    }
}

impl Page {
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
            let packing =
                Packing { scale: 1.0, padding, max_side: rng.u32(512..2000), is_power_of_two: rng.bool() };
            let pages = packing.lay_out(&sizes);
            assert_eq!(pages.iter().map(|page| page.corners.len()).sum::<usize>(), count);
            for Layout { corners, size } in pages {
                assert!(size.iter().all(|side| *side <= packing.max_side));
                assert!(!packing.is_power_of_two || size.iter().all(|side| side.is_power_of_two()));
                let start = |index: usize, axis: usize| corners[index].1[axis];
                let end =
                    |index: usize, axis: usize| start(index, axis) + sizes[corners[index].0][axis] + padding;
                for a in 0..corners.len() {
                    assert!((0..2).all(|axis| start(a, axis) >= padding && end(a, axis) <= size[axis]));
                    let is_apart = |b| {
                        (0..2).any(|axis| end(a, axis) <= start(b, axis) || end(b, axis) <= start(a, axis))
                    };
                    assert!((0..a).all(is_apart));
                }
            }
        }
    }
}
