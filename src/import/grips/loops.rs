//! Loops and bails: a thin rim around a hole that fingers fit, at the top or the side.

use super::candidate::{Candidate, HandleKind, factor, level_towards, ramp};
use super::silhouette::{Silhouette, mean, nearest_to};
use crate::base::geometry::{Vec2, vec2};

const UP: Vec2 = vec2(0.0, -1.0);
/// The fewest cells that a hole has.
const LEAST_AREA: usize = 8;
/// A grille has many holes, and only the largest are looked at.
const MAX_HOLES: usize = 24;

pub(super) fn find(art: &Silhouette) -> Vec<Candidate> {
    let is_open = |cell| art.solid[cell] && art.clearance[cell] > 1.2 && art.depth[cell] > 1.6;
    let mut holes = art.solid.with(is_open).regions();
    holes.sort_by_key(|hole| std::cmp::Reverse(hole.len()));
    let large = holes.iter().filter(|hole| hole.len() >= LEAST_AREA).take(MAX_HOLES);
    large.filter_map(|hole| candidate(art, hole)).collect()
}

/// Art is mostly drawn upright, so a direction that is nearly up or level is taken to be just that.
fn snapped_to_axis(outward: Vec2, art: &Silhouette) -> Vec2 {
    let (least_up, least_across) = if art.stands() { (0.7, 0.7) } else { (0.75, 0.8) };
    if -outward.y > least_up {
        UP
    } else if outward.x.abs() > least_across {
        vec2(outward.x.signum(), 0.0)
    } else {
        outward
    }
}

fn candidate(art: &Silhouette, hole: &[usize]) -> Option<Candidate> {
    let points: Vec<_> = hole.iter().map(|cell| art.solid.center(*cell)).collect();
    let middle = mean(&points);
    let outward = snapped_to_axis((middle - art.centroid).direction()?, art);
    let start = nearest_to(middle, &points)?;
    let inner = start + outward * (art.solid.only(hole).reach(start, outward) + 0.5);
    let rim = art.solid.reach(inner, outward);
    let grip = inner + outward * (rim / 2.0);

    let share = |cells: f64| cells / art.length;
    let across = || points.iter().map(|point| point.cross(outward));
    let span = share(across().fold(f64::MIN, f64::max) - across().fold(f64::MAX, f64::min));
    let room = share(hole.iter().map(|cell| art.clearance[*cell] - 1.0).fold(0.0, f64::max));
    let overhang = share((art.solid.center(art.farthest(outward)) - inner).dot(outward) - rim);
    let fingers_fit = factor(ramp(span, 0.03, 0.11), 0.35)
        * (0.5 + 0.4 * ramp(room, 0.008, 0.02) + 0.1 * ramp(room, 0.03, 0.1));
    let rim_is_thin = factor(ramp(share(rim), 0.2, 0.1), 0.2);
    let is_outermost =
        factor(ramp(overhang, 0.15, 0.03), 0.3) * ramp(share(middle.distance(art.centroid)), 0.05, 0.25);
    // A hole that is most of the art is a lens, one below is a trigger guard, and one in a bottle's neck is glass.
    let is_no_lens = factor(ramp(hole.len() as f64 / art.area, 0.6, 0.35), 0.4);
    let is_not_below = factor(ramp(outward.y, 0.9, 0.3), 0.4);
    let is_compact = factor(ramp(art.elongation, 3.0, 1.7), if outward == UP { 0.45 } else { 0.65 });

    let is_on_axis = outward == UP || outward.y == 0.0;
    Some(Candidate {
        kind: HandleKind::Loop,
        score: 1.1 * fingers_fit * rim_is_thin * is_outermost * is_no_lens * is_not_below * is_compact,
        grip,
        forearm_deg: if outward.y == 0.0 { level_towards(-outward.x) } else { (-outward).degrees() },
        tip: (!is_on_axis || art.elongation > 2.0).then(|| art.end(-outward)),
        faces_left: outward.x > 0.0 && outward.y > -0.5,
    })
}
