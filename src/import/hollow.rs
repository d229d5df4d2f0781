//! Telling art that can hold things, or hang on them, from art whose hull will do as its collider.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use crate::base::geometry::{Vec2, distance_to_path, edges, signed_area, vec2};
use crate::model::prop::{Collider, Collision, Geometry, Prop, Shape};

/// The least share of the hull that a hollow takes up. The hole in a mug's handle has less.
const LEAST_SHARE: f64 = 0.22;
/// A pocket with this much depth for the width of its mouth is a hollow, whatever its form.
const DEEP: f64 = 0.65;
/// So is one as shallow as this, if its sides are steep.
const SHALLOW: f64 = 0.18;
/// The share of mouth × depth that a pocket with steep sides fills. A bowl fills 0.79, and the corner between a
/// hammer's head and its handle about 0.5.
const STEEP: f64 = 0.74;
/// Pixels from the hull within which a pocket's side is its mouth.
const ON_HULL: f64 = 0.01;

/// `Outline` for art with a deep hollow, such as a tub or a ring, unless it is too intricate to have one.
pub(super) fn collision(art: &Prop) -> Collision {
    let outlined = |shapes| Prop { shapes, collision: Collision::Outline, ..art.clone() }.collider();
    let has_outline = |collider: Collider| collider.outline.is_some();
    if outlined(art.shapes.iter().map(as_painted).collect()).is_some_and(|it| has_hollow(&it))
        && outlined(art.shapes.clone()).is_some_and(has_outline)
    {
        Collision::Outline
    } else {
        Collision::Hull
    }
}

/// A closed shape with only an outline becomes the line round it.
fn as_painted(shape: &Shape) -> Shape {
    if shape.fill.is_some() || shape.outline.is_none() || !shape.geometry.is_closed() {
        return shape.clone();
    }
    let points = shape.geometry.points();
    Shape { geometry: Geometry::Line(points.iter().chain(points.first()).copied().collect()), ..*shape }
}

fn has_hollow(Collider { hull, outline }: &Collider) -> bool {
    let Some(outline) = outline else { return false };
    let ring = |points: &Vec<Vec2>| points.iter().map(|at| [at.x, at.y]).collect::<Vec<_>>();
    let art: Vec<_> = outline.borders.iter().map(ring).collect();
    let gaps = ring(hull).overlay(&art, OverlayRule::Difference, FillRule::EvenOdd);
    let rim: Vec<_> = hull.iter().chain(hull.first()).copied().collect();
    gaps.iter().filter_map(|rings| rings.first()).any(|border| {
        let gap: Vec<_> = border.iter().map(|&[x, y]| vec2(x, y)).collect();
        signed_area(&gap).abs() >= LEAST_SHARE * signed_area(hull).abs() && is_deep(&gap, &rim)
    })
}

/// Whether a gap between the art and the `rim` of its hull is a hole, or a pocket that things would stay in.
fn is_deep(gap: &[Vec2], rim: &[Vec2]) -> bool {
    let mouths: Vec<_> =
        edges(gap).filter(|(a, b)| distance_to_path(a.lerp(*b, 0.5), rim) < ON_HULL).collect();
    let length = |(a, b): &(Vec2, Vec2)| a.distance(*b);
    let Some(&(a, b)) = mouths.iter().max_by(|a, b| length(a).total_cmp(&length(b))) else { return true };
    let width: f64 = mouths.iter().map(length).sum();
    let depth = gap.iter().map(|corner| distance_to_path(*corner, &[a, b])).fold(0.0, f64::max);
    let is_steep = signed_area(gap).abs() >= STEEP * width * depth;
    depth >= width * if is_steep { SHALLOW } else { DEEP }
}
