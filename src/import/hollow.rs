//! Telling art that can hold things, or hang on them, from art whose hull will do as its collider.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use crate::base::geometry::{
    Color, Vec2, convex_hull, distance_to_path, edges, signed_area, simplified, vec2,
};
use crate::model::prop::{Collision, Geometry, Prop, Shape, Stroke, solid_region};

/// Gaps narrower than this share of the art's longer side are closed first. Icons are drawn with many.
const CRACK: f64 = 0.05;
/// How far the outline may stray from the art for this, as a share of its longer side.
const ROUGHNESS: f64 = 0.006;
/// Corners that are simplified at a time. The work can grow with the square of this.
const STRETCH: usize = 256;
/// The least share of the hull that a hollow then takes up. The hole in a mug's handle has less.
const LEAST_SHARE: f64 = 0.17;

/// The least that a pocket must measure to be a hollow.
struct Pocket {
    /// As a share of its mouth's width.
    depth: f64,
    /// Its area, as a share of mouth × depth. The corner between a hammer's head and its handle has about 0.5.
    fullness: f64,
}

const TUB: Pocket = Pocket { depth: 0.18, fullness: 0.76 };
const BOWL: Pocket = Pocket { depth: 0.33, fullness: 0.64 };
const FUNNEL: Pocket = Pocket { depth: 0.65, fullness: 0.0 };

/// Pixels from the hull within which a pocket's side is its mouth.
const ON_HULL: f64 = 0.01;

/// `Outline` for art with a deep hollow, such as a tub or a ring, unless it is too intricate to have one.
pub(super) fn collision(art: &Prop) -> Collision {
    let outlined = || Prop { collision: Collision::Outline, ..art.clone() }.collider();
    let is_hollow = has_hollow(art).unwrap_or(false) && outlined().is_some_and(|it| it.outline.is_some());
    if is_hollow { Collision::Outline } else { Collision::Hull }
}

/// `None` if it has no area, or is too intricate.
fn has_hollow(art: &Prop) -> Option<bool> {
    let size = art.bounds()?.longest_side();
    let rough = |shape| roughened(Shape::hollowed(shape), ROUGHNESS * size);
    let shapes: Vec<_> = art.shapes.iter().filter(|shape| shape.is_solid).map(rough).collect();
    if one_fills_the_hull(&shapes) {
        return Some(false);
    }
    let painted = solid_region(&shapes)?.simplified(ROUGHNESS * size);
    let borders = painted.borders();
    // Closing cracks is slow, and only makes gaps smaller.
    if large_gaps(&convex_hull(borders.concat())?, &borders).is_empty() {
        return Some(false);
    }
    // Cracks are closed by thickening what is painted by half of one on every side.
    let thick = Stroke { color: Color::hex(0), width: CRACK * size };
    let insides = painted.convex_parts().into_iter().map(Geometry::Polygon);
    let rims = borders.iter().map(|border| Geometry::Line(closed(border)));
    let shapes: Vec<_> =
        insides.chain(rims).map(|geometry| Shape::new(geometry, None, Some(thick))).collect();
    let borders = solid_region(&shapes)?.borders();
    let hull = convex_hull(borders.concat())?;
    Some(large_gaps(&hull, &borders).iter().any(|gap| is_deep(gap, &closed(&hull))))
}

fn one_fills_the_hull(shapes: &[Shape]) -> bool {
    let corners = shapes.iter().flat_map(|shape| shape.geometry.points().into_owned()).collect();
    let enough = convex_hull(corners).map_or(f64::MAX, |hull| (1.0 - LEAST_SHARE) * signed_area(&hull).abs());
    shapes.iter().any(|it| it.geometry.is_closed() && signed_area(&it.geometry.points()).abs() > enough)
}

/// With fewer corners, which is much quicker to work on.
fn roughened(shape: Shape, tolerance: f64) -> Shape {
    let fewer = |points: &[Vec2]| {
        let stretches =
            (0..points.len()).step_by(STRETCH).map(|at| &points[at..points.len().min(at + STRETCH)]);
        stretches.flat_map(|stretch| simplified(stretch, tolerance)).collect()
    };
    let geometry = match &shape.geometry {
        Geometry::Polygon(points) => Geometry::Polygon(fewer(points)),
        Geometry::Line(points) => Geometry::Line(fewer(points)),
        Geometry::Circle { .. } => return shape,
    };
    Shape { geometry, ..shape }
}

fn closed(ring: &[Vec2]) -> Vec<Vec2> {
    ring.iter().chain(ring.first()).copied().collect()
}

/// The gaps between the art and its hull that are large enough for a hollow.
fn large_gaps(hull: &[Vec2], borders: &[Vec<Vec2>]) -> Vec<Vec<Vec2>> {
    let ring = |points: &[Vec2]| points.iter().map(|at| [at.x, at.y]).collect::<Vec<_>>();
    let art: Vec<_> = borders.iter().map(|border| ring(border)).collect();
    let gaps = ring(hull).overlay(&art, OverlayRule::Difference, FillRule::EvenOdd);
    let outer_rings = gaps.iter().filter_map(|rings| rings.first());
    let gaps = outer_rings.map(|border| border.iter().map(|&[x, y]| vec2(x, y)).collect::<Vec<_>>());
    gaps.filter(|gap| signed_area(gap).abs() >= LEAST_SHARE * signed_area(hull).abs()).collect()
}

/// Whether a gap between the art and the `rim` of its hull is a hole, or a pocket that things would stay in.
fn is_deep(gap: &[Vec2], rim: &[Vec2]) -> bool {
    let mouths: Vec<_> =
        edges(gap).filter(|(a, b)| distance_to_path(a.lerp(*b, 0.5), rim) < ON_HULL).collect();
    let length = |(a, b): &(Vec2, Vec2)| a.distance(*b);
    let Some(&(a, b)) = mouths.iter().max_by(|a, b| length(a).total_cmp(&length(b))) else { return true };
    let width: f64 = mouths.iter().map(length).sum();
    let depth = gap.iter().map(|corner| distance_to_path(*corner, &[a, b])).fold(0.0, f64::max);
    let fullness = signed_area(gap).abs() / (width * depth);
    [TUB, BOWL, FUNNEL].iter().any(|least| depth >= least.depth * width && fullness >= least.fullness)
}
