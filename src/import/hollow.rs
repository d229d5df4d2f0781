//! Telling art that can hold things, or hang on them, from art whose hull will do as its collider.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use crate::base::geometry::{Color, Vec2, distance_to_path, edges, signed_area, vec2};
use crate::model::prop::{Collider, Collision, Geometry, Material, Prop, Shape, Stroke};

/// Gaps narrower than this share of the art's longer side are closed first. Icons are drawn with many.
const CRACK: f64 = 0.05;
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
    let is_hollow = without_cracks(art).is_some_and(|collider| has_hollow(&collider));
    if is_hollow && outlined(art.shapes.clone()).is_some() { Collision::Outline } else { Collision::Hull }
}

/// `None` if the shapes have no outline.
fn outlined(shapes: Vec<Shape>) -> Option<Collider> {
    let mut prop = Prop::new(String::new(), Material::default(), shapes, Vec::new());
    prop.collision = Collision::Outline;
    prop.collider().filter(|collider| collider.outline.is_some())
}

/// What is painted, thickened by half a crack on every side.
fn without_cracks(art: &Prop) -> Option<Collider> {
    let outline = outlined(art.shapes.iter().map(as_painted).collect())?.outline?;
    let thick = Stroke { color: Color::hex(0), width: CRACK * art.bounds()?.longest_side() };
    let insides = outline.parts.into_iter().map(Geometry::Polygon);
    let rims = outline.borders.iter().map(|border| Geometry::Line(closed(border)));
    let shape = |geometry| Shape { geometry, fill: None, outline: Some(thick), is_solid: true };
    outlined(insides.chain(rims).map(shape).collect())
}

fn closed(ring: &[Vec2]) -> Vec<Vec2> {
    ring.iter().chain(ring.first()).copied().collect()
}

/// A closed shape with only an outline becomes the line round it.
fn as_painted(shape: &Shape) -> Shape {
    if shape.fill.is_some() || shape.outline.is_none() || !shape.geometry.is_closed() {
        return shape.clone();
    }
    Shape { geometry: Geometry::Line(closed(&shape.geometry.points())), ..*shape }
}

fn has_hollow(Collider { hull, outline }: &Collider) -> bool {
    let Some(outline) = outline else { return false };
    let ring = |points: &Vec<Vec2>| points.iter().map(|at| [at.x, at.y]).collect::<Vec<_>>();
    let art: Vec<_> = outline.borders.iter().map(ring).collect();
    let gaps = ring(hull).overlay(&art, OverlayRule::Difference, FillRule::EvenOdd);
    let rim = closed(hull);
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
    let fullness = signed_area(gap).abs() / (width * depth);
    [TUB, BOWL, FUNNEL].iter().any(|least| depth >= least.depth * width && fullness >= least.fullness)
}
