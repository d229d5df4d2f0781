//! Every place where a hand might go. Most are wrong, and scoring tells which.

use super::silhouette::{Hole, Silhouette, mean, nearest_to, principal_axis};
use crate::base::geometry::{Vec2, vec2};

pub(super) const UP: Vec2 = vec2(0.0, -1.0);
/// Cells between two candidates on a midline.
const SPACING: f64 = 7.0;
/// The most candidates on midlines, which bounds the work on intricate art.
const MOST_ON_MIDLINES: usize = 60;
/// A cell is on a midline if the solid deepens by less than this for each cell, in every direction. The way in
/// from a square corner is steeper.
const RIDGE_SLOPE: f64 = 0.6;
const RAYS: u8 = 36;
/// The bar of a loop is no thicker than this share of the art's length.
const THICKEST_BAR: f64 = 0.25;
/// Cells from the art's edge to a candidate on a loop whose hole is painted in.
const INSET: f64 = 5.0;

/// What made a place a candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    Midline,
    /// The middle of the whole.
    Middle,
    /// The bar between a hole and the outside.
    Bar,
    /// The very top or side.
    Edge,
    /// A slender shape that is drawn over the rest.
    Overlay,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub origin: Origin,
    pub place: Vec2,
    /// From the hand towards the working end or, for a loop, towards the load.
    pub onward: Vec2,
}

/// Points along the solid's midlines, deepest first.
fn ridge(art: &Silhouette) -> Vec<Vec2> {
    let width = art.depth.width as isize;
    let is_on_ridge = |cell: &usize| {
        let rises = |step: isize, run: f64| {
            art.depth[cell.wrapping_add_signed(step)] - art.depth[*cell] >= RIDGE_SLOPE * run
        };
        let sides = [-1, 1, -width, width];
        let corners = [-width - 1, -width + 1, width - 1, width + 1];
        !sides.iter().any(|step| rises(*step, 1.0)) && !corners.iter().any(|step| rises(*step, 1.414))
    };
    let mut cells: Vec<_> = art.solid.members().filter(is_on_ridge).collect();
    cells.sort_by(|a, b| art.depth[*b].total_cmp(&art.depth[*a]));
    let mut points: Vec<Vec2> = Vec::new();
    for point in cells.into_iter().map(|cell| art.solid.center(cell)) {
        let is_apart = points.iter().all(|other| (*other - point).dot(*other - point) >= SPACING * SPACING);
        if is_apart && points.len() < MOST_ON_MIDLINES {
            points.push(point);
        }
    }
    points
}

fn midlines(art: &Silhouette) -> Vec<Candidate> {
    let rays: Vec<_> =
        (0..RAYS).map(|ray| Vec2::from_degrees(360.0 * f64::from(ray) / f64::from(RAYS))).collect();
    let both_ways = |place: Vec2| {
        // Squaring lets the longest lines of sight decide the direction.
        let sights = rays.iter().map(|ray| {
            let reach = art.solid.reach(place, *ray);
            *ray * (reach * reach)
        });
        let (along, _) = principal_axis(sights);
        [along, -along].map(|onward| Candidate { origin: Origin::Midline, place, onward })
    };
    ridge(art).into_iter().flat_map(both_ways).collect()
}

fn bar(art: &Silhouette, hole: &Hole, outward: Vec2) -> Option<Candidate> {
    let inner = hole.middle + outward * hole.cells.reach(hole.middle, outward);
    let thickness = art.solid.reach(inner, outward);
    let place = inner + outward * ((thickness - 1.0) / 2.0);
    (thickness > 0.0 && thickness < THICKEST_BAR * art.length).then_some(Candidate {
        origin: Origin::Bar,
        place,
        onward: -outward,
    })
}

fn bars(art: &Silhouette) -> Vec<Candidate> {
    let around = |hole: &Hole| {
        let mut ways = vec![UP, vec2(-1.0, 0.0), vec2(1.0, 0.0)];
        let away = (hole.middle - art.centroid).direction();
        ways.extend(away.filter(|away| ways.iter().all(|way| way.dot(*away) < 0.95)));
        ways.into_iter().filter_map(|outward| bar(art, hole, outward)).collect::<Vec<_>>()
    };
    art.holes.iter().flat_map(around).collect()
}

fn edges(art: &Silhouette) -> [Candidate; 3] {
    [UP, vec2(-1.0, 0.0), vec2(1.0, 0.0)].map(|outward| {
        let end = art.end(outward);
        let inset = INSET.min((art.solid.reach(end, -outward) - 1.0) / 2.0);
        Candidate { origin: Origin::Edge, place: end - outward * inset, onward: -outward }
    })
}

/// A bail that has dropped in front of its bucket is in no silhouette.
fn overlays(art: &Silhouette) -> Vec<Candidate> {
    const MOST: usize = 3;
    const LEAST_CELLS: usize = 80;
    let is_slender = |cell| art.picture.look(cell).is_some_and(|look| look.slender > 0.5 && look.late > 0.0);
    let mut parts = art.solid.with(|cell| art.depth[cell] > INSET && is_slender(cell)).regions();
    parts.retain(|part| part.len() >= LEAST_CELLS);
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    let middle_of = |part: &Vec<usize>| {
        let points: Vec<_> = part.iter().map(|cell| art.solid.center(*cell)).collect();
        let middle = mean(&points);
        let in_line: Vec<_> = points.iter().copied().filter(|it| (it.x - middle.x).abs() < 1.0).collect();
        let place = nearest_to(mean(&in_line), &in_line)?;
        Some(Candidate { origin: Origin::Overlay, place, onward: -UP })
    };
    parts.iter().take(MOST).filter_map(middle_of).collect()
}

/// Every place is on the solid.
pub(super) fn all(art: &Silhouette) -> Vec<Candidate> {
    let mut all = midlines(art);
    let middle = |onward| Candidate { origin: Origin::Middle, place: art.centroid, onward };
    all.extend([UP, art.axis, -art.axis].map(middle));
    all.extend(bars(art));
    all.extend(edges(art));
    all.extend(overlays(art));
    all.retain(|candidate| art.solid.has(candidate.place));
    all
}
