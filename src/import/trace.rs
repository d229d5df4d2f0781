//! A PNG as layers: pixel art exactly, and smooth art by tracing.
//!
//! Each colour is one layer, the commonest at the back. A layer reaches a pixel under the opaque ones in front of
//! it, so that no seam shows between them. The [`translucent`] areas of smooth art are behind all of those.

use std::collections::BTreeSet;

use contour::ContourBuilder;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::simplify::Simplify;
use i_overlay::i_float::int::point::IntPoint;
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::backdrop;
use super::layer::Layer;
use super::options::Options;
use super::palette::Indexed;
use super::translucent::{self, Translucent};
use super::unusable::Unusable;
use crate::base::geometry::{Color, Vec2, signed_area, simplified, vec2};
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
/// Half the width of the widest smooth edge, in the picture's pixels or in those for tracing, whichever are larger.
const EDGE_REACH: f64 = 2.0;
/// With less alpha than this, art is visibly see-through.
const OPAQUE_ALPHA: u8 = 230;

/// The part of a picture that is not clear.
struct Cropped {
    corner: Vec2,
    width: usize,
    pixels: Vec<[u8; 4]>,
}

/// A picture with its enlargement undone: each cell stands for a block of equal pixels.
struct PixelArt {
    corner: Vec2,
    cells: Indexed,
    /// Where each column and row of cells starts in the cropped picture, and then where the last one ends.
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
    backdrop::handle(width, &mut pixels, options, notes);
    let cropped = Cropped::of(width, &pixels).ok_or_else(|| Unusable::because("every pixel is clear"))?;
    let layers = match options.tracing {
        Some(Tracing::Smooth) => cropped.traced(notes),
        Some(Tracing::Pixels) => {
            let too_many = "it has more than the limit of 4,096 colours for pixel art; use --trace smooth";
            cropped.pixel_art(&REQUESTED).ok_or_else(|| Unusable::because(too_many))?.layers()?
        }
        None => match cropped.pixel_art(&DETECTED) {
            Some(pixel_art) => pixel_art.layers()?,
            None => cropped.traced(notes),
        },
    };
    if layers.is_empty() {
        Err(Unusable::because("it is too faint or too fine to trace"))
    } else {
        Ok(layers)
    }
}

impl Cropped {
    fn of(width: usize, pixels: &[[u8; 4]]) -> Option<Self> {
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

    fn size(&self) -> Vec2 {
        vec2(self.width as f64, (self.pixels.len() / self.width) as f64)
    }

    /// How much it is enlarged for tracing.
    fn zoom(&self) -> f64 {
        TRACING_SIDE / self.size().x.max(self.size().y)
    }

    /// At the size for tracing, with a clear margin. Also gives the way back to the picture's pixels.
    fn resized(&self) -> (RgbaImage, impl Fn(Vec2) -> Vec2) {
        const MARGIN: u32 = 3;
        let size = self.size();
        let zoom = self.zoom();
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
        // The weighting is undone.
        for pixel in resized.pixels_mut() {
            let [r, g, b, a] = pixel.0.map(u16::from);
            let [r, g, b] = [r, g, b].map(|channel| (channel * 255 / a.max(1)).min(255) as u8);
            pixel.0 = [r, g, b, a as u8];
        }
        let back = move |point: Vec2| {
            let inside = point - Vec2::ONE * f64::from(MARGIN);
            self.corner + vec2(inside.x * size.x / f64::from(width), inside.y * size.y / f64::from(height))
        };
        (resized, back)
    }

    fn traced(&self, notes: &mut Vec<String>) -> Vec<Layer<'static>> {
        let (resized, to_picture) = self.resized();
        let width = resized.width() as usize;
        let original = resized.as_raw().as_chunks::<4>().0;
        let mut pixels = original.to_vec();
        let translucent =
            translucent::extract(width, &mut pixels, (EDGE_REACH * self.zoom().max(1.0)) as f32);
        if translucent.is_none() {
            strengthen(&mut pixels);
            if self.pixels.iter().all(|[.., alpha]| *alpha < OPAQUE_ALPHA) {
                notes.push("its see-through parts are too thin to stay so, and are drawn opaque".into());
            }
        }
        let picture = Indexed::reduced(width, &pixels);
        if picture.flattens_shading(&pixels)
            || translucent.iter().any(|it| it.areas.flattens_shading(original))
        {
            notes.push("its shading is approximated by flat colours".into());
        }

        let tracer = Tracer { builder: ContourBuilder::new(width, pixels.len() / width, true), to_picture };
        let opaque = tracer.opaque(&picture, &pixels);
        let mut layers = translucent.map_or(Vec::new(), |translucent| tracer.translucent(&translucent));
        layers.extend(opaque);
        // Art that is all haze still needs a body.
        if !layers.iter().any(|layer| layer.is_solid) {
            layers.iter_mut().for_each(|layer| layer.is_solid = true);
        }
        layers
    }
}

/// Makes the most opaque pixel fully so, or fine lines that were scaled down would be too faint to trace.
fn strengthen(pixels: &mut [[u8; 4]]) {
    let most = pixels.iter().map(|pixel| u16::from(pixel[3])).max().unwrap_or(0).max(1);
    for [.., alpha] in pixels {
        *alpha = (u16::from(*alpha) * 255 / most) as u8;
    }
}

/// Finds outlines at the size for tracing.
struct Tracer<F> {
    builder: ContourBuilder,
    to_picture: F,
}

impl<F: Fn(Vec2) -> Vec2> Tracer<F> {
    fn opaque(&self, picture: &Indexed, pixels: &[[u8; 4]]) -> Vec<Layer<'static>> {
        let layers = covered(picture).into_iter().enumerate().filter_map(|(index, cells)| {
            // The hindmost layer is the whole silhouette.
            let coverage: Vec<_> = match index {
                0 => pixels.iter().map(|[.., alpha]| f64::from(*alpha) / 255.0).collect(),
                _ => blurred(picture, &cells),
            };
            self.layer(&coverage, picture.colors[index])
        });
        layers.collect()
    }

    fn translucent(&self, Translucent { areas, is_haze }: &Translucent) -> Vec<Layer<'static>> {
        let layers = covered(areas).into_iter().enumerate().filter_map(|(index, cells)| {
            let layer = self.layer(&blurred(areas, &cells), areas.colors[index])?;
            Some(Layer { is_solid: !is_haze[index], ..layer })
        });
        layers.collect()
    }

    /// What is at least half covered.
    fn layer(&self, coverage: &[f64], color: Color) -> Option<Layer<'static>> {
        let lines = self.builder.lines(coverage, &[0.5]).ok()?;
        let rings = lines.iter().flat_map(|line| &line.geometry().0);
        let rings = rings.map(|ring| ring.0.iter().map(|at| vec2(at.x, at.y)).collect::<Vec<_>>());
        let large = rings.filter(|ring| signed_area(ring).abs() >= LEAST_PATCH);
        // A traced ring starts and ends with the same point, and keeps only one of them.
        let outlines = large.map(|ring| {
            simplified(&ring, TRACING_TOLERANCE).into_iter().skip(1).map(&self.to_picture).collect()
        });
        Layer::filled(outlines, color)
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
