//! A prop's art on a small raster: where it paints, in what colours, and with which shape on top.

use std::ops::{Add, Mul, Sub};

use super::grid::Grid;
use crate::base::geometry::{Color, Rect, Transform, Vec2, edges, signed_area, vec2};
use crate::model::prop::{Prop, Shape, Stroke};
use crate::raster::{Canvas, Image};

/// Cells along the art's longer side, and clear ones around it.
const SIDE: f64 = 128.0;
const MARGIN: f64 = 12.0;
/// A cell counts if it is more opaque than this, which leaves out a glow or a shadow.
const OPAQUE: u8 = 100;
/// A shape that is this many times as long as it is thick is as slender as can be told.
const MOST_SLENDER: f64 = 20.0;

/// What a painted cell looks like. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Look {
    pub light: f64,
    pub vivid: f64,
    /// Brown or tan.
    pub wood: f64,
    /// Grey and bright, as a blade or a jet is.
    pub steel: f64,
    /// See-through, as steam is.
    pub faint: f64,
    /// How late the shape on top is drawn.
    pub late: f64,
    /// How long and thin the shape on top is.
    pub slender: f64,
}

/// 0 at `none` and beyond, 1 at `full` and beyond, and even between them. Either may be the larger.
fn ramp(value: f64, none: f64, full: f64) -> f64 {
    ((value - none) / (full - none)).clamp(0.0, 1.0)
}

impl Look {
    fn of(color: &[u8], layer: &[u8]) -> Self {
        let share = |channel: u8| f64::from(channel) / 255.0;
        let [red, green, blue] = [color[0], color[1], color[2]].map(share);
        let light = 0.3 * red + 0.55 * green + 0.15 * blue;
        let vivid = red.max(green).max(blue) - red.min(green).min(blue);
        let is_orange = ramp(green - blue, 0.02, 0.1) * ramp(red - green, 0.02, 0.1);
        Self {
            light,
            vivid,
            wood: is_orange * ramp(vivid, 0.9, 0.6),
            steel: ramp(vivid, 0.3, 0.15) * ramp(light, 0.4, 0.6),
            faint: 1.0 - share(color[3]),
            late: share(layer[0]),
            slender: share(layer[1]),
        }
    }

    fn with(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            light: combine(self.light, other.light),
            vivid: combine(self.vivid, other.vivid),
            wood: combine(self.wood, other.wood),
            steel: combine(self.steel, other.steel),
            faint: combine(self.faint, other.faint),
            late: combine(self.late, other.late),
            slender: combine(self.slender, other.slender),
        }
    }

    /// How unlike another's its colour is.
    pub fn contrast(self, other: Self) -> f64 {
        let apart = self - other;
        apart.light.abs() + apart.vivid.abs() + apart.wood.abs() / 2.0
    }

    pub fn mean(looks: impl Iterator<Item = Self>) -> Option<Self> {
        let (sum, count) = looks.fold((Self::default(), 0.0), |(sum, count), look| (sum + look, count + 1.0));
        (count > 0.0).then(|| sum * (1.0 / count))
    }
}

impl Add for Look {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.with(other, f64::add)
    }
}

impl Sub for Look {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.with(other, f64::sub)
    }
}

impl Mul<f64> for Look {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        self.with(self, |value, _| value * factor)
    }
}

pub(super) struct Picture {
    pub paint: Grid<bool>,
    /// From cells to the prop.
    pub to_prop: Transform,
    colors: Image,
    /// Red is [`Look::late`], and green is [`Look::slender`].
    layers: Image,
}

fn slenderness(shape: &Shape) -> f64 {
    let points = shape.geometry.points();
    let half_way_round = edges(&points).map(|(a, b)| a.distance(b)).sum::<f64>() / 2.0;
    let filled = if shape.fill.is_some() { signed_area(&points).abs() } else { 0.0 };
    let area = filled + half_way_round * shape.outline.map_or(0.0, |outline| outline.width);
    ramp(half_way_round * half_way_round / area.max(f64::MIN_POSITIVE), 3.0, MOST_SLENDER)
}

/// The shape in the colour that [`Picture::layers`] has for it.
fn as_layer(shape: &Shape, late: f64) -> Shape {
    let [r, g] = [late, slenderness(shape)].map(|share| (share * 255.0) as u8);
    let coded = |color: Color| Color { r, g, b: 0, a: color.a };
    Shape {
        fill: shape.fill.map(coded),
        outline: shape.outline.map(|outline| Stroke { color: coded(outline.color), ..outline }),
        ..shape.clone()
    }
}

/// Positive if more of the shapes' outlines is to the right than to the left.
fn lean(shapes: &[Shape], bounds: Rect) -> f64 {
    let of_shape = |shape: &Shape| {
        let moment = |(a, b): (Vec2, Vec2)| a.distance(b) * (a.lerp(b, 0.5).x - bounds.center().x);
        edges(&shape.geometry.points()).map(moment).sum::<f64>()
    };
    shapes.iter().map(of_shape).sum()
}

impl Picture {
    /// `None` if the prop draws nothing.
    pub fn of(prop: &Prop) -> Option<Self> {
        // Nobody holds a glow or a flame.
        let has_solid = prop.shapes.iter().any(|shape| shape.is_solid);
        let held: Vec<_> = prop.shapes.iter().filter(|shape| shape.is_solid || !has_solid).cloned().collect();
        let each = held.iter().map(|shape| shape.painted_bounds(&Transform::IDENTITY));
        let bounds = each.reduce(Rect::union).filter(|it| it.longest_side() > 1e-6)?;
        let zoom = SIDE / bounds.longest_side();
        let size = bounds.size() * zoom + Vec2::ONE * (2.0 * MARGIN);
        let mut blank = Canvas::new(size.x.round() as u32, size.y.round() as u32);
        blank.thinnest = 1.5;
        // Art and its mirror image get the same picture, and so the same suggestions.
        let scale = vec2(zoom.copysign(lean(&held, bounds)), zoom);
        let middle = vec2(bounds.center().x * scale.x, bounds.center().y * scale.y);
        let to_cells = Transform::new(blank.bounds().center() - middle, 0.0, scale);
        let drawn = |shapes: &[Shape]| {
            let mut canvas = blank.clone();
            canvas.shapes(shapes, &to_cells);
            canvas.into_image()
        };
        let colors = drawn(&held);
        let late = |index: usize| index as f64 / held.len() as f64;
        let layers: Vec<_> = held.iter().enumerate().map(|(index, it)| as_layer(it, late(index))).collect();

        let alphas = || colors.rgba().iter().skip(3).step_by(4);
        // Art that is see-through all over goes by its own most opaque part.
        let least = OPAQUE.min(alphas().max().map_or(0, |most| most / 2));
        let paint = Grid { width: colors.width() as usize, cells: alphas().map(|it| *it > least).collect() };
        let is_drawn = paint.cells.contains(&true);
        is_drawn.then(|| Self { paint, to_prop: to_cells.inverse(), layers: drawn(&layers), colors })
    }

    /// `None` for a cell with no paint.
    pub fn look(&self, cell: usize) -> Option<Look> {
        self.paint[cell].then(|| Look::of(&self.colors.rgba()[4 * cell..], &self.layers.rgba()[4 * cell..]))
    }
}
