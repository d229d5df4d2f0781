//! One fill or stroke of the art, in a flat colour.

use std::borrow::Cow;

use usvg::FillRule;
use usvg::tiny_skia_path::{Path, PathBuilder};
use xxhash_rust::xxh3::xxh3_64;

use super::flatten::{self, Contour};
use crate::base::geometry::{Color, Rect, Transform, Vec2, convex_hull, signed_area};
use crate::model::prop::Stroke;

/// The least share of the page's width and height that a backdrop spans.
const BACKDROP_SPAN: f64 = 0.98;
/// The least share of its own bounds that a backdrop fills. Its corners may be rounded.
const BACKDROP_FILL: f64 = 0.9;

pub(super) struct Layer<'a> {
    pub path: Cow<'a, Path>,
    /// From the path to the viewport.
    pub placed: Transform,
    pub fill: Option<(Color, FillRule)>,
    /// Round at its ends and corners, and as wide as it is in the viewport.
    pub outline: Option<Stroke>,
    /// In the viewport, for measuring.
    pub rough: Vec<Contour>,
    pub is_solid: bool,
}

impl Layer<'_> {
    /// What some outlines in the viewport enclose. `None` if there are none.
    pub fn filled(rings: impl IntoIterator<Item = Vec<Vec2>>, color: Color) -> Option<Self> {
        let mut builder = PathBuilder::new();
        for ring in rings.into_iter().filter(|ring| ring.len() > 2) {
            builder.move_to(ring[0].x as f32, ring[0].y as f32);
            for point in &ring[1..] {
                builder.line_to(point.x as f32, point.y as f32);
            }
            builder.close();
        }
        let path = builder.finish()?;
        let placed = Transform::IDENTITY;
        let rough = flatten::rough_contours(&path, &placed);
        Some(Self {
            path: Cow::Owned(path),
            placed,
            fill: Some((color, FillRule::EvenOdd)),
            outline: None,
            rough,
            is_solid: true,
        })
    }

    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.rough.iter().flat_map(|contour| contour.points.iter().copied())
    }

    /// Of its path and its outline's width. `to_source` keeps it the same when the page is resized.
    pub fn fingerprint(&self, to_source: &Transform) -> u32 {
        const GRID: f64 = 1.0 / 256.0;
        let placed = to_source.after(&self.placed);
        let points = self.path.points().iter().map(|point| placed.apply(flatten::point(*point)));
        let width = self.outline.map(|outline| outline.width * to_source.zoom());
        let numbers = points.flat_map(|point| [point.x, point.y]).chain(width);
        let bytes: Vec<_> =
            numbers.flat_map(|number| ((number / GRID).round() as i64).to_le_bytes()).collect();
        xxh3_64(&bytes) as u32
    }

    /// The contours that will be part of the hull.
    pub fn solid(&self) -> impl Iterator<Item = &Contour> {
        // A straight line has a fill too unless that is turned off, but nothing comes of it.
        let has_area = |contour: &&Contour| convex_hull(contour.points.clone()).is_some();
        self.rough.iter().filter(|contour| contour.is_closed || self.fill.is_some()).filter(has_area)
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.points()).unwrap_or_default()
    }

    pub fn is_backdrop(&self, page: Vec2) -> bool {
        let area = self.rough.iter().map(|contour| signed_area(&contour.points)).sum::<f64>().abs();
        let size = self.bounds().size();
        self.fill.is_some()
            && size.x >= page.x * BACKDROP_SPAN
            && size.y >= page.y * BACKDROP_SPAN
            && area >= size.x * size.y * BACKDROP_FILL
    }
}
