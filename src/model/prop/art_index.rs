//! Measures many points against a prop's art, in less time than each against every side.

use std::collections::BTreeMap;

use super::{Geometry, Shape};
use crate::base::geometry::{BoxTree, Rect, Vec2, distance_to_path, edges, vec2, winding_of_side};

/// A side of a polygon or a line, or a whole circle.
#[derive(Clone, Copy)]
struct Piece {
    shape_index: usize,
    /// `None` for a circle.
    side: Option<(Vec2, Vec2)>,
}

pub(crate) struct ArtIndex<'a> {
    shapes: &'a [Shape],
    pieces: BoxTree<Piece>,
}

impl<'a> ArtIndex<'a> {
    /// `None` without shapes.
    pub fn new(shapes: &'a [Shape]) -> Option<Self> {
        let mut pieces = Vec::new();
        for (shape_index, shape) in shapes.iter().enumerate() {
            let piece = |bounds: Rect, side| (bounds.grown(shape.half_width()), Piece { shape_index, side });
            let side = |(a, b): (Vec2, Vec2)| piece(Rect::at(a).union(Rect::at(b)), Some((a, b)));
            match &shape.geometry {
                Geometry::Polygon(points) => pieces.extend(edges(points).map(side)),
                Geometry::Line(points) => {
                    pieces.extend(points.windows(2).map(|pair| side((pair[0], pair[1]))))
                }
                Geometry::Circle { center, radius } => {
                    pieces.push(piece(Rect::at(*center).grown(*radius), None))
                }
            }
        }
        Some(Self { shapes, pieces: BoxTree::new(&mut pieces)? })
    }

    /// The least [`Shape::distance`] of any shape.
    pub fn distance(&self, point: Vec2) -> f64 {
        if self.is_in_a_polygon(point) {
            return 0.0;
        }
        self.pieces.nearest(point, &|piece| {
            let shape = &self.shapes[piece.shape_index];
            match piece.side {
                Some((a, b)) => (distance_to_path(point, &[a, b]) - shape.half_width()).max(0.0),
                None => shape.distance(point),
            }
        })
    }

    /// Only the sides that pass to the right of a point wind round it.
    fn is_in_a_polygon(&self, point: Vec2) -> bool {
        let ray = Rect { min: point, max: vec2(f64::INFINITY, point.y) };
        let mut windings = BTreeMap::<usize, i32>::new();
        self.pieces.visit(ray, &mut |piece| {
            if let Some(side) = piece.side
                && self.shapes[piece.shape_index].geometry.is_closed()
            {
                *windings.entry(piece.shape_index).or_default() += winding_of_side(point, side);
            }
        });
        windings.values().any(|winding| *winding != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::Color;
    use crate::model::prop::Stroke;

    /// On a coarse grid, so that points often lie level with corners and on sides.
    fn random_point(random: &mut fastrand::Rng, center: Vec2, steps: i32) -> Vec2 {
        let mut offset = || f64::from(random.i32(-steps..=steps)) * 7.3;
        center + vec2(offset(), offset())
    }

    fn random_shape(random: &mut fastrand::Rng) -> Shape {
        let center = random_point(random, vec2(0.0, 0.0), 30);
        let points = (0..random.usize(3..30)).map(|_| random_point(random, center, 10)).collect();
        let geometry = match random.u8(..3) {
            0 => Geometry::Polygon(points),
            1 => Geometry::Line(points),
            _ => Geometry::Circle { center, radius: 1.0 + random.f64() * 50.0 },
        };
        let color = Color::BLACK;
        let outline = random.bool().then(|| Stroke { color, width: random.f64() * 30.0 });
        Shape { geometry, fill: Some(color), outline, is_solid: true }
    }

    #[test]
    fn it_gives_the_distance_of_the_nearest_shape() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let shapes: Vec<_> = (0..random.usize(1..12)).map(|_| random_shape(&mut random)).collect();
            let index = ArtIndex::new(&shapes).unwrap();
            for _ in 0..100 {
                let point = random_point(&mut random, vec2(0.0, 0.0), 45);
                let nearest = shapes.iter().map(|shape| shape.distance(point)).fold(f64::INFINITY, f64::min);
                assert_eq!(index.distance(point), nearest, "seed {seed}, at {point:?}");
            }
        }
    }
}
