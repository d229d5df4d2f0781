//! Areas of any form: joining polygons, and cutting the result into triangles or convex parts.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use i_triangle::float::triangulatable::Triangulatable;

use super::polygon::{convex_hull, edges, simplified};
use super::{Vec2, vec2};

/// Places where sides cross. Each becomes a corner, and there can be as many as the square of the sides.
const MAX_CROSSINGS: usize = 50_000;
/// Pairs of sides that may be compared to count those: about a tenth of a second's work.
const MAX_COMPARISONS: usize = 50_000_000;
/// Pixels that results are rounded to. It hides the error of the whole numbers that the work is done in.
const GRID: f64 = 1e-3;

type Ring = Vec<[f64; 2]>;

/// Pieces, each an outer ring and then its holes.
pub(crate) struct Region(Vec<Vec<Ring>>);

/// Corners, and three places among them for each triangle.
pub(crate) struct Mesh {
    pub points: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
}

fn ring(polygon: &[Vec2]) -> Ring {
    polygon.iter().map(|point| [point.x, point.y]).collect()
}

fn polygon(ring: &[[f64; 2]]) -> Vec<Vec2> {
    ring.iter().map(|&[x, y]| vec2(x, y).snapped(GRID)).collect()
}

fn is_too_tangled(polygons: &[Vec<Vec2>]) -> bool {
    let left_first = |(a, b): (Vec2, Vec2)| if a.x <= b.x { (a, b) } else { (b, a) };
    let mut sides: Vec<_> = polygons.iter().flat_map(|polygon| edges(polygon)).map(left_first).collect();
    sides.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x));
    let straddles =
        |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| (b - a).cross(c - a) * (b - a).cross(d - a) < 0.0;
    let mut crossings = 0;
    let mut comparisons = 0;
    for (index, &side) in sides.iter().enumerate() {
        let (_, right_end) = side;
        for &other in sides[index + 1..].iter().take_while(|(left_end, _)| left_end.x < right_end.x) {
            comparisons += 1;
            crossings += usize::from(straddles(side, other) && straddles(other, side));
        }
        if crossings > MAX_CROSSINGS || comparisons > MAX_COMPARISONS {
            return true;
        }
    }
    false
}

impl Region {
    /// What some polygons cover together, each filled as it is drawn. `None` if they cross too often.
    pub fn covered_by(polygons: &[Vec<Vec2>]) -> Option<Self> {
        if is_too_tangled(polygons) {
            return None;
        }
        // On its own first, so that two which run opposite ways don't cancel.
        let pieces: Vec<_> =
            polygons.iter().flat_map(|it| ring(it).simplify_shape(FillRule::NonZero)).collect();
        Some(Self(pieces.simplify_shape(FillRule::NonZero)))
    }

    pub fn corners(&self) -> usize {
        self.0.iter().flatten().map(Vec::len).sum()
    }

    /// The rings round its pieces and its holes.
    pub fn borders(&self) -> Vec<Vec<Vec2>> {
        self.0.iter().flatten().map(|ring| polygon(ring)).collect()
    }

    /// Without the corners that are within `tolerance` pixels of the rest.
    pub fn simplified(&self, tolerance: f64) -> Self {
        let simplify = |border: &Vec<Vec2>| {
            let closed: Vec<_> = border.iter().chain(border.first()).copied().collect();
            ring(&simplified(&closed, tolerance)[1..])
        };
        let rings: Vec<_> = self.borders().iter().map(simplify).filter(|ring| ring.len() > 2).collect();
        Self(rings.simplify_shape(FillRule::NonZero))
    }

    pub fn mesh(&self) -> Mesh {
        let found = self.0.triangulate().to_triangulation::<u32>();
        Mesh { points: polygon(&found.points), triangles: found.indices.as_chunks().0.to_vec() }
    }

    /// Each runs clockwise.
    pub fn convex_parts(&self) -> Vec<Vec<Vec2>> {
        let parts = self.0.triangulate().into_delaunay().to_convex_polygons();
        parts.iter().filter_map(|part| convex_hull(polygon(part))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::{distance_to_path, winding};

    #[test]
    fn parts_and_triangles_cover_what_the_polygons_fill_and_no_more() {
        let mut rng = fastrand::Rng::with_seed(16);
        let mut point = || vec2(rng.f64() * 100.0, rng.f64() * 100.0);
        for case in 0..100 {
            let polygons: Vec<Vec<_>> =
                (0..1 + case % 3).map(|_| (0..3 + case % 7).map(|_| point()).collect()).collect();
            let region = Region::covered_by(&polygons).unwrap();
            let Mesh { points, triangles } = region.mesh();
            let triangles: Vec<Vec<_>> =
                triangles.iter().map(|it| it.map(|at| points[at as usize]).into()).collect();
            for pieces in [region.convex_parts(), triangles] {
                let is_on_a_side = |at: Vec2| {
                    let mut sides = pieces.iter().chain(&polygons).flat_map(|piece| edges(piece));
                    sides.any(|(a, b)| distance_to_path(at, &[a, b]) < 0.01)
                };
                for at in (0..200).map(|_| point()).filter(|at| !is_on_a_side(*at)) {
                    let is_filled = polygons.iter().any(|polygon| winding(at, polygon) != 0);
                    let covering = pieces.iter().filter(|piece| winding(at, piece) != 0).count();
                    assert_eq!(covering, usize::from(is_filled), "{polygons:?} at {at:?}");
                }
            }
        }
    }

    #[test]
    fn a_scribble_is_refused() {
        let mut rng = fastrand::Rng::with_seed(1);
        assert!(Region::covered_by(&[(0..50_000).map(|_| vec2(rng.f64(), rng.f64())).collect()]).is_none());
    }
}
