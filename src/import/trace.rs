//! A PNG as layers: pixel art exactly, and smooth art by tracing.
//!
//! Each colour is one layer, the commonest at the back. A layer reaches a pixel under the opaque ones in front of
//! it, so that no seam shows between them.

use std::collections::BTreeSet;

use contour::ContourBuilder;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::simplify::Simplify;
use i_overlay::i_float::int::point::IntPoint;
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::layer::Layer;
use super::options::Options;
use super::palette::Indexed;
use super::unusable::Unusable;
use crate::base::geometry::{Vec2, signed_area, simplified, vec2};
use crate::json::limits;
use crate::project::settings::Tracing;
use crate::raster::Image;

/// The most that a picture may have to be taken as pixel art.
struct PixelArtLimits {
    /// Pixels along a side, once its enlargement is undone.
    side: usize,
    colors: usize,
    opacities: usize,
}

/// When the picture decides how it is traced.
const DETECTED: PixelArtLimits = PixelArtLimits { side: 256, colors: 256, opacities: 4 };
/// With `--trace pixels`.
const REQUESTED: PixelArtLimits = PixelArtLimits { side: usize::MAX, colors: 4096, opacities: 256 };
/// Smooth art is traced with this many pixels along its longer side.
const TRACING_SIDE: f64 = 448.0;
/// In those pixels: how far an outline may be simplified, and the smallest patch that is kept.
const TRACING_TOLERANCE: f64 = 0.4;
const LEAST_PATCH: f64 = 10.0;
/// How far a backdrop's channels may be from those of its corner.
const BACKDROP_TOLERANCE: u8 = 24;

/// The part of a picture that is not clear.
struct Sprite {
    corner: Vec2,
    width: usize,
    pixels: Vec<[u8; 4]>,
}

/// A sprite with its enlargement undone: each cell stands for a block of equal pixels.
struct PixelArt {
    corner: Vec2,
    cells: Indexed,
    /// Where each column and row of cells starts in the sprite, and then where the last one ends.
    xs: Vec<usize>,
    ys: Vec<usize>,
}

pub(super) fn layers(
    image: &Image,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Vec<Layer<'static>>, Unusable> {
    if options.select.is_some() {
        return Err(Unusable::because("--select takes an element of an SVG, and a PNG has none"));
    }
    let width = image.width() as usize;
    let mut pixels = image.rgba().as_chunks::<4>().0.to_vec();
    let backdrop = backdrop(width, &pixels);
    if options.drop_background {
        for pixel in backdrop {
            pixels[pixel] = [0; 4];
        }
    } else if !backdrop.is_empty() {
        notes.push(
            "a backdrop fills the picture and becomes the hull; --drop-background leaves it out".into(),
        );
    }
    let sprite = Sprite::cropped(width, &pixels).ok_or_else(|| Unusable::because("every pixel is clear"))?;
    let layers = match options.tracing {
        Some(Tracing::Smooth) => sprite.traced(),
        Some(Tracing::Pixels) => {
            let too_many = "it has more than the limit of 4,096 colours for pixel art; use --trace smooth";
            sprite.pixel_art(&REQUESTED).ok_or_else(|| Unusable::because(too_many))?.layers()?
        }
        None => match sprite.pixel_art(&DETECTED) {
            Some(pixel_art) => pixel_art.layers()?,
            None => sprite.traced(),
        },
    };
    if layers.is_empty() {
        Err(Unusable::because("it is too faint or too fine to trace"))
    } else {
        Ok(layers)
    }
}

/// The pixels of an opaque backdrop: those joined to the edge in the colour that three corners have. None if
/// that is the whole picture.
fn backdrop(width: usize, pixels: &[[u8; 4]]) -> Vec<usize> {
    let is_like = |a: [u8; 4], b: [u8; 4]| a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= BACKDROP_TOLERANCE);
    let corners = [0, width - 1, pixels.len() - width, pixels.len() - 1].map(|corner| pixels[corner]);
    let is_shared = |color: &[u8; 4]| corners.iter().filter(|other| is_like(*color, **other)).count() >= 3;
    let Some(color) = corners.into_iter().find(is_shared).filter(|color| color[3] == u8::MAX) else {
        return Vec::new();
    };
    let rim = (0..width).flat_map(|x| [x, pixels.len() - 1 - x]);
    let mut pending: Vec<_> =
        rim.chain((0..pixels.len()).step_by(width).flat_map(|row| [row, row + width - 1])).collect();
    let (mut seen, mut found) = (vec![false; pixels.len()], Vec::new());
    while let Some(pixel) = pending.pop() {
        if pixel >= pixels.len() || seen[pixel] || !is_like(pixels[pixel], color) {
            continue;
        }
        seen[pixel] = true;
        found.push(pixel);
        // A step off the side lands on the other side's rim, which is a start anyway.
        let beside = [pixel.wrapping_sub(width), pixel + width, pixel.wrapping_sub(1), pixel + 1];
        pending.extend(beside.into_iter().filter(|other| seen.get(*other) == Some(&false)));
    }
    if found.len() == pixels.len() { Vec::new() } else { found }
}

impl Sprite {
    fn cropped(width: usize, pixels: &[[u8; 4]]) -> Option<Self> {
        let rows: Vec<_> = pixels.chunks(width).collect();
        let shows = |pixel: &[u8; 4]| pixel[3] > 0;
        let top = rows.iter().position(|row| row.iter().any(shows))?;
        let bottom = rows.iter().rposition(|row| row.iter().any(shows))?;
        let left = rows.iter().filter_map(|row| row.iter().position(shows)).min()?;
        let right = rows.iter().filter_map(|row| row.iter().rposition(shows)).max()?;
        let inside = rows[top..=bottom].iter().flat_map(|row| &row[left..=right]);
        let pixels = inside.map(|pixel| if shows(pixel) { *pixel } else { [0; 4] }).collect();
        Some(Self { corner: vec2(left as f64, top as f64), width: right + 1 - left, pixels })
    }

    /// `None` if it is beyond one of the limits.
    fn pixel_art(&self, limits: &PixelArtLimits) -> Option<PixelArt> {
        // Rows and columns that repeat the one before are left out, which undoes any enlargement.
        let rows: Vec<_> = self.pixels.chunks(self.width).collect();
        let mut ys: Vec<_> = (0..rows.len()).filter(|y| *y == 0 || rows[*y] != rows[y - 1]).collect();
        let is_new = |x: &usize| *x == 0 || ys.iter().any(|y| rows[*y][*x] != rows[*y][x - 1]);
        let mut xs: Vec<_> = (0..self.width).filter(is_new).collect();
        if xs.len().max(ys.len()) > limits.side {
            return None;
        }
        let pixels: Vec<_> = ys.iter().flat_map(|y| xs.iter().map(|x| rows[*y][*x])).collect();
        let cells = Indexed::exact(xs.len(), &pixels, limits.colors)?;
        let opacities: BTreeSet<_> = cells.colors.iter().map(|color| color.a).collect();
        if opacities.len() > limits.opacities {
            return None;
        }
        xs.push(self.width);
        ys.push(rows.len());
        Some(PixelArt { corner: self.corner, cells, xs, ys })
    }

    /// At the size for tracing, with a clear margin. Also gives the way back to the picture's pixels.
    fn resized(&self) -> (RgbaImage, impl Fn(Vec2) -> Vec2) {
        const MARGIN: u32 = 3;
        let size = vec2(self.width as f64, (self.pixels.len() / self.width) as f64);
        let zoom = TRACING_SIDE / size.x.max(size.y);
        let [width, height] = [size.x, size.y].map(|side| (side * zoom).round().max(1.0) as u32);
        // Colours are weighted by opacity, or those of clear pixels would bleed in.
        let weighted = RgbaImage::from_fn(size.x as u32, size.y as u32, |x, y| {
            let [r, g, b, a] = self.pixels[y as usize * self.width + x as usize];
            let [r, g, b] = [r, g, b].map(|channel| ((u16::from(channel) * u16::from(a) + 127) / 255) as u8);
            [r, g, b, a].into()
        });
        let mut resized = RgbaImage::new(width + 2 * MARGIN, height + 2 * MARGIN);
        let filter = if zoom > 1.0 { FilterType::CatmullRom } else { FilterType::Triangle };
        imageops::replace(
            &mut resized,
            &imageops::resize(&weighted, width, height, filter),
            MARGIN.into(),
            MARGIN.into(),
        );
        // The weighting is undone, and the most opaque pixel becomes fully so.
        let most = resized.pixels().map(|pixel| u16::from(pixel[3])).max().unwrap_or(0).max(1);
        for pixel in resized.pixels_mut() {
            let [r, g, b, a] = pixel.0.map(u16::from);
            let [r, g, b] = [r, g, b].map(|channel| (channel * 255 / a.max(1)).min(255) as u8);
            pixel.0 = [r, g, b, (a * 255 / most) as u8];
        }
        let back = move |point: Vec2| {
            let inside = point - Vec2::ONE * f64::from(MARGIN);
            self.corner + vec2(inside.x * size.x / f64::from(width), inside.y * size.y / f64::from(height))
        };
        (resized, back)
    }

    fn traced(&self) -> Vec<Layer<'static>> {
        let (resized, to_picture) = self.resized();
        let width = resized.width() as usize;
        let pixels = resized.as_raw().as_chunks::<4>().0;
        let picture = Indexed::reduced(width, pixels);
        let tracer = ContourBuilder::new(width, pixels.len() / width, true);
        let mut layers = Vec::new();
        for (index, cells) in covered(&picture).into_iter().enumerate() {
            // The hindmost layer is the whole silhouette.
            let coverage: Vec<_> = match index {
                0 => pixels.iter().map(|[.., alpha]| f64::from(*alpha) / 255.0).collect(),
                _ => blurred(&picture, &cells),
            };
            let Ok(lines) = tracer.lines(&coverage, &[0.5]) else { continue };
            let rings = lines.iter().flat_map(|line| &line.geometry().0);
            let rings = rings.map(|ring| ring.0.iter().map(|at| vec2(at.x, at.y)).collect::<Vec<_>>());
            let large = rings.filter(|ring| signed_area(ring).abs() >= LEAST_PATCH);
            // A traced ring starts and ends with the same point, and keeps only one of them.
            let outlines = large.map(|ring| {
                simplified(&ring, TRACING_TOLERANCE).into_iter().skip(1).map(&to_picture).collect()
            });
            layers.extend(Layer::filled(outlines, picture.colors[index]));
        }
        layers
    }
}

impl PixelArt {
    fn layers(&self) -> Result<Vec<Layer<'static>>, Unusable> {
        let runs = self.cells.pixels.chunk_by(|a, b| a == b).count();
        if runs > limits::PROP_POINTS / 2 {
            return Err(Unusable::too_many_points());
        }
        let by_color = covered(&self.cells).into_iter().zip(&self.cells.colors);
        Ok(by_color.filter_map(|(cells, color)| Layer::filled(self.outlines(&cells), *color)).collect())
    }

    /// The rings round some cells, in the picture's pixels.
    fn outlines(&self, cells: &[usize]) -> Vec<Vec<Vec2>> {
        let width = self.cells.width;
        let in_a_row = |a: &usize, b: &usize| a + 1 == *b && !b.is_multiple_of(width);
        let rectangle = |run: &[usize]| {
            let left = (run[0] % width) as i32;
            let top = (run[0] / width) as i32;
            let right = left + run.len() as i32;
            let bottom = top + 1;
            [(left, top), (right, top), (right, bottom), (left, bottom)]
                .map(|(x, y)| IntPoint::new(x, y))
                .to_vec()
        };
        let rectangles: Vec<_> = cells.chunk_by(in_a_row).map(rectangle).collect();
        let rings = rectangles.simplify(FillRule::NonZero, Default::default()).concat();
        let place = |point: IntPoint| {
            self.corner + vec2(self.xs[point.x as usize] as f64, self.ys[point.y as usize] as f64)
        };
        rings.into_iter().map(|ring| ring.into_iter().map(place).collect()).collect()
    }
}

/// For each pixel, the share of the 3 × 3 around it that is among `cells`. It takes the steps out of their edge.
fn blurred(picture: &Indexed, cells: &[usize]) -> Vec<f64> {
    let mut coverage = vec![0.0; picture.pixels.len()];
    for near in cells.iter().flat_map(|cell| picture.around(*cell, 1)) {
        coverage[near] += 1.0 / 9.0;
    }
    coverage
}

/// For each colour, in order, its pixels and those beside them that a later opaque colour hides.
fn covered(picture: &Indexed) -> Vec<Vec<usize>> {
    let mut layers = vec![Vec::new(); picture.colors.len()];
    let is_opaque = |color: usize| picture.colors[color].a == u8::MAX;
    for (pixel, own) in picture.pixels.iter().enumerate() {
        let Some(own) = *own else { continue };
        for color in picture.around(pixel, 1).filter_map(|near| picture.pixels[near]) {
            let is_under = color < own && is_opaque(color) && is_opaque(own);
            if (color == own || is_under) && layers[color].last() != Some(&pixel) {
                layers[color].push(pixel);
            }
        }
    }
    layers
}
