//! The few flat colours that stand for a smooth picture.

use std::collections::BTreeMap;

use super::lattice::Lattice;
use crate::base::geometry::Color;

const MAX_COLORS: usize = 24;
const MAX_TRANSLUCENT_COLORS: usize = 8;
/// Colours that are closer than this, in levels of red, green and blue, are one.
const DISTINCT: f64 = 26.0;
/// A colour is kept if it has at least this share of the picture.
const LEAST_SHARE: f64 = 0.0015;
/// A pixel is flat if its four neighbours are this close to it.
const FLAT: f64 = 10.0;
/// Pixels around an edge that are searched for the colours that it lies between.
const REACH: usize = 3;
/// What a pixel on an edge counts for, where a flat one counts 1. It is enough for a thin line to get its colour.
const EDGE_WEIGHT: f64 = 0.08;
/// A picture is shaded if more than this share of it is not flat colour.
const SHADED_SHARE: f64 = 0.1;
/// A pixel with less alpha is clear.
const LEAST_ALPHA: u8 = 128;
/// Levels of each channel that share a bin of the histogram.
const BIN_LEVELS: u8 = 8;

type Rgb = [f64; 3];

fn distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

/// A picture in which each pixel is one of some colours, or clear.
pub(super) struct Indexed {
    pub width: usize,
    pub colors: Vec<Color>,
    pub pixels: Vec<Option<usize>>,
}

impl Indexed {
    /// The pixels up to `reach` away from one, itself among them.
    pub fn around(&self, pixel: usize, reach: usize) -> impl Iterator<Item = usize> {
        Lattice::of(self.width, &self.pixels).around(pixel, reach)
    }

    /// Numbers the colours from the most used, and drops the unused ones.
    fn sorted(mut self) -> Self {
        let mut counts = vec![0; self.colors.len()];
        for color in self.pixels.iter().flatten() {
            counts[*color] += 1;
        }
        let mut order: Vec<_> = (0..counts.len()).filter(|color| counts[*color] > 0).collect();
        order.sort_by_key(|color| std::cmp::Reverse(counts[*color]));
        let mut places = vec![0; counts.len()];
        for (place, color) in order.iter().enumerate() {
            places[*color] = place;
        }
        for color in self.pixels.iter_mut().flatten() {
            *color = places[*color];
        }
        Self { colors: order.iter().map(|color| self.colors[*color]).collect(), ..self }
    }

    /// With just the colours that the picture has. `None` if there are more than `most`.
    pub fn exact(width: usize, rgba: &[[u8; 4]], most: usize) -> Option<Self> {
        let mut numbers = BTreeMap::new();
        let mut colors = Vec::new();
        let mut pixels = Vec::new();
        for &[r, g, b, a] in rgba {
            if a == 0 {
                pixels.push(None);
                continue;
            }
            let number = *numbers.entry([r, g, b, a]).or_insert(colors.len());
            if number == colors.len() {
                colors.push(Color { r, g, b, a });
            }
            pixels.push(Some(number));
            if colors.len() > most {
                return None;
            }
        }
        Some(Self { width, colors, pixels }.sorted())
    }

    /// With a few opaque colours. The blends along its edges don't become colours of their own.
    pub fn reduced(width: usize, rgba: &[[u8; 4]]) -> Self {
        let rgb = |pixel: usize| [0, 1, 2].map(|channel| f64::from(rgba[pixel][channel]));
        let is_solid = |pixel: usize| rgba[pixel][3] >= LEAST_ALPHA;
        let is_flat = |pixel: usize| {
            let mut neighbours =
                [1, width].into_iter().flat_map(|step| [pixel.wrapping_sub(step), pixel + step]);
            neighbours
                .all(|other| other < rgba.len() && is_solid(other) && distance(rgb(pixel), rgb(other)) < FLAT)
        };
        let flat: Vec<_> = (0..rgba.len()).map(|pixel| is_solid(pixel) && is_flat(pixel)).collect();
        let solid = (0..rgba.len()).filter(|pixel| is_solid(*pixel));
        let weighted = solid.map(|pixel| (rgb(pixel), if flat[pixel] { 1.0 } else { EDGE_WEIGHT }));
        let palette = commonest(weighted, MAX_COLORS);
        let nearest = |pixel: usize, among: &mut dyn Iterator<Item = usize>| {
            among.min_by(|a, b| {
                distance(rgb(pixel), palette[*a]).total_cmp(&distance(rgb(pixel), palette[*b]))
            })
        };
        let pixels = (0..rgba.len())
            .map(|pixel| if is_solid(pixel) { nearest(pixel, &mut (0..palette.len())) } else { None });
        let opaque = |&rgb: &Rgb| {
            let [r, g, b] = rgb.map(|channel| channel.round() as u8);
            Color { r, g, b, a: u8::MAX }
        };
        let mut picture =
            Self { width, colors: palette.iter().map(opaque).collect(), pixels: pixels.collect() };
        // A blend of two flat colours nearby takes one of those, even if a third is more like it.
        for pixel in (0..rgba.len()).filter(|pixel| is_solid(*pixel) && !flat[*pixel]) {
            let mut beside: Vec<_> = picture
                .around(pixel, REACH)
                .filter(|it| flat[*it])
                .filter_map(|it| picture.pixels[it])
                .collect();
            beside.sort_unstable();
            beside.dedup();
            let is_between = |a: &usize, b: &usize| {
                let a = palette[*a];
                let b = palette[*b];
                distance(rgb(pixel), a) + distance(rgb(pixel), b) < distance(a, b) + DISTINCT / 2.0
            };
            if beside.iter().any(|a| beside.iter().any(|b| is_between(a, b))) {
                picture.pixels[pixel] = nearest(pixel, &mut beside.into_iter());
            }
        }
        picture.sorted()
    }

    /// Only the `chosen` pixels, in a few colours that keep their opacity. `None` if they are too few to matter.
    pub fn translucent(width: usize, rgba: &[[u8; 4]], chosen: &[usize]) -> Option<Self> {
        let showing = rgba.iter().filter(|[.., alpha]| *alpha > 0).count();
        if chosen.len() as f64 <= LEAST_SHARE * showing as f64 {
            return None;
        }
        // Colours are weighted by opacity, since faint ones look alike.
        let weighted = |pixel: usize| {
            let [r, g, b, a] = rgba[pixel].map(f64::from);
            [r * a / 255.0, g * a / 255.0, b * a / 255.0, a]
        };
        let palette = commonest(chosen.iter().map(|pixel| (weighted(*pixel), 1.0)), MAX_TRANSLUCENT_COLORS);
        let mut pixels = vec![None; rgba.len()];
        for &pixel in chosen {
            let away = |color: &usize| distance(weighted(pixel), palette[*color]);
            pixels[pixel] = (0..palette.len()).min_by(|a, b| away(a).total_cmp(&away(b)));
        }
        let color = |&[r, g, b, a]: &[f64; 4]| {
            let [r, g, b] = [r, g, b].map(|channel| (channel * 255.0 / a).round() as u8);
            Color { r, g, b, a: a.round() as u8 }
        };
        Some(Self { width, colors: palette.iter().map(color).collect(), pixels }.sorted())
    }

    /// Whether more than a few of a picture's pixels, away from its edges, are visibly unlike their colour here.
    pub fn flattens_shading(&self, rgba: &[[u8; 4]]) -> bool {
        let mut inner = 0;
        let mut unlike = 0;
        for (pixel, own) in self.pixels.iter().enumerate() {
            let Some(Color { r, g, b, a }) = own.map(|index| self.colors[index]) else { continue };
            if self.around(pixel, 1).all(|near| self.pixels[near] == *own) {
                inner += 1;
                unlike +=
                    usize::from(distance(rgba[pixel].map(f64::from), [r, g, b, a].map(f64::from)) > FLAT);
            }
        }
        unlike as f64 > SHADED_SHARE * f64::from(inner)
    }
}

/// The colours with the most weight that are distinct from each other. Each pixel comes with its weight.
fn commonest<const N: usize>(pixels: impl Iterator<Item = ([f64; N], f64)>, most: usize) -> Vec<[f64; N]> {
    let mut bins = BTreeMap::<_, ([f64; N], f64)>::new();
    for (rgb, weight) in pixels {
        let (sum, total) =
            bins.entry(rgb.map(|channel| channel as u8 / BIN_LEVELS)).or_insert(([0.0; N], 0.0));
        *sum = std::array::from_fn(|channel| sum[channel] + rgb[channel] * weight);
        *total += weight;
    }
    let mut bins: Vec<_> = bins.into_values().map(|(sum, total)| (sum.map(|it| it / total), total)).collect();
    bins.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let least = LEAST_SHARE * bins.iter().map(|(_, weight)| weight).sum::<f64>();
    // A picture with many shades gets colours that are farther apart, so that the limit leaves none of it out.
    let mut apart = DISTINCT;
    loop {
        let mut groups: Vec<([f64; N], f64)> = Vec::new();
        for &(rgb, weight) in &bins {
            match groups.iter_mut().find(|(color, _)| distance(*color, rgb) < apart) {
                Some((_, total)) => *total += weight,
                None => groups.push((rgb, weight)),
            }
        }
        let kept: Vec<_> =
            groups.into_iter().filter(|(_, weight)| *weight >= least).map(|(color, _)| color).collect();
        if kept.len() <= most {
            return kept;
        }
        apart *= 1.2;
    }
}
