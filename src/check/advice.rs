//! Advice on a prop that is valid but unlikely to work as its author means it to.

use super::lints;
use crate::base::geometry::{SelfCrossing, Transform, Vec2, distance_to_polygon, signed_area, winding};
use crate::base::words::Keyword;
use crate::json::Findings;
use crate::model::prop::{
    self, Anchor, ArtIndex, Collider, Collision, Geometry, Hand, NO_HULL, Prop, PropFile, Role,
};

/// How far off the art a grip or impact point may be: about a hand's width in pixels, so that a
/// grip inside a handle's loop passes, or this share of the art's length if that is more.
const OFF_ART_PIXELS: f64 = 16.0;
const OFF_ART_SHARE: f64 = 0.05;
/// With more anchors than this, an index of the art saves more time than it takes.
const FEW_ANCHORS: usize = 16;
/// Pixels within which two places count as one.
const SAME_SPOT: f64 = 1.0;
/// Square pixels. A polygon with this area has a hull, however often it winds.
const CLEAR_AREA: f64 = 1.0;

pub(super) fn check(file: &PropFile, findings: &mut Findings) {
    hull(file, findings);
    crossings(file, findings);
    anchors_off_art(file, findings);
    coincident_grips(file, findings);
}

/// Whether a solid polygon covers the origin. Then the hull does too, and needn't be worked out.
fn is_origin_on_polygon(prop: &Prop) -> bool {
    prop.shapes.iter().filter(|shape| shape.is_solid).any(|shape| match &shape.geometry {
        Geometry::Polygon(points) => {
            winding(Vec2::ZERO, points) != 0 && signed_area(points).abs() > CLEAR_AREA
        }
        _ => false,
    })
}

fn hull(file: &PropFile, findings: &mut Findings) {
    if file.prop.collision == Collision::Hull && is_origin_on_polygon(&file.prop) {
        return;
    }
    let span = file.shapes_span.clone();
    let Some(Collider { hull, outline }) = file.prop.collider() else {
        let problem = format!("{NO_HULL}, so the prop has no hull and is left out of the library");
        let is_all_solid = file.prop.shapes.iter().all(|shape| shape.is_solid);
        let remedy =
            if is_all_solid { "add a polygon or a circle" } else { "leave a polygon or a circle solid" };
        return findings.push(lints::DEGENERATE_HULL.at(span, problem, remedy));
    };
    if file.prop.collision == Collision::Outline && outline.is_none() {
        let problem = "the art is too intricate to outline, so the prop collides as its hull";
        let remedy = "give the details \"solid\": false";
        findings.push(prop::lints::INVALID_COLLISION.at(span.clone(), problem, remedy));
    }
    let distance = distance_to_polygon(Vec2::ZERO, &hull);
    if distance > SAME_SPOT {
        let problem = format!("the origin is {distance:.0} px outside the prop's hull");
        findings.push(lints::ORIGIN_OUTSIDE_HULL.at(
            span,
            problem,
            "move the art so that it balances on (0, 0)",
        ));
    }
}

fn crossings(file: &PropFile, findings: &mut Findings) {
    for (shape, span) in file.prop.shapes.iter().zip(&file.shape_spans) {
        let Geometry::Polygon(points) = &shape.geometry else { continue };
        let (problem, remedy) = match SelfCrossing::of(points) {
            SelfCrossing::Nowhere => continue,
            SelfCrossing::At(at) => (
                format!("this polygon crosses itself at ({:.1}, {:.1})", at.x, at.y),
                "reorder its points, or split it in two",
            ),
            SelfCrossing::Unknown => {
                ("this polygon is too intricate to check for crossings".into(), "split it into several")
            }
        };
        findings.push(lints::SELF_CROSSING_POLYGON.at(span.clone(), problem, remedy));
    }
}

/// The grips and impact points that are far from every shape, each with its distance.
pub(crate) fn off_art(prop: &Prop) -> Vec<(&Anchor, f64)> {
    let Some(bounds) = prop.painted_bounds(&Transform::IDENTITY) else { return Vec::new() };
    let allowed = OFF_ART_PIXELS.max(bounds.longest_side() * OFF_ART_SHARE);
    let index = if prop.anchors.len() > FEW_ANCHORS { ArtIndex::new(&prop.shapes) } else { None };
    let distance = |anchor: &Anchor| {
        if let Some(index) = &index {
            return Some(index.distance(anchor.position)).filter(|distance| *distance > allowed);
        }
        prop.shapes.iter().try_fold(f64::INFINITY, |nearest, shape| {
            Some(shape.distance(anchor.position).min(nearest)).filter(|distance| *distance > allowed)
        })
    };
    let anchors = prop.anchors.iter().filter(|anchor| matches!(anchor.role, Role::Grip | Role::Impact));
    anchors.filter_map(|anchor| Some((anchor, distance(anchor)?))).collect()
}

fn anchors_off_art(file: &PropFile, findings: &mut Findings) {
    for (anchor, distance) in off_art(&file.prop) {
        if let Some((_, span)) = file.written_anchors().find(|(written, _)| written.id == anchor.id) {
            let distance = if distance < 1e6 { format!("{distance:.0}") } else { "over a million".into() };
            let problem =
                format!("{} \"{}\" is {distance} px from the nearest shape", anchor.role, anchor.id);
            findings.push(lints::ANCHOR_OFF_ART.at(span, problem, "move it onto the art"));
        }
    }
}

fn coincident_grips(file: &PropFile, findings: &mut Findings) {
    let share_a_hand =
        |a: &Anchor, b: &Anchor| Hand::ALL.iter().any(|hand| a.is_grip_for(*hand) && b.is_grip_for(*hand));
    for (index, (anchor, span)) in file.written_anchors().enumerate() {
        let mut earlier = file.written_anchors().take(index).map(|(other, _)| other);
        if let Some(twin) = earlier
            .find(|other| share_a_hand(anchor, other) && other.position.distance(anchor.position) < SAME_SPOT)
        {
            let problem = format!("grips \"{}\" and \"{}\" are in the same spot", twin.id, anchor.id);
            findings.push(lints::COINCIDENT_GRIPS.at(
                span,
                problem,
                "move or remove one, or give each its own hand",
            ));
        }
    }
}
