//! Grips that follow from the whole outline: that of a pistol, and the body of a plain object.

use super::candidate::{Candidate, HandleKind, level_towards, ramp};
use super::silhouette::Silhouette;
use crate::base::geometry::{Vec2, vec2};

/// A bar along the top, and one stub that reaches down near an end of it. Guns, drills and megaphones are
/// drawn level, so only that is looked for.
pub(super) fn pistol(art: &Silhouette) -> Option<Candidate> {
    let size = art.bounds.size();
    let widest_of =
        |shares: &[f64]| shares.iter().map(|share| art.row(*share).len()).max().unwrap_or(0) as f64;
    let barrel = widest_of(&[0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4]);
    // The middle of the row that is this share of the way down, and its width as a share of the art's.
    let stub = |share: f64| {
        let row = art.row(share);
        let left = *row.first()?;
        let right = *row.last()?;
        Some((left.lerp(right, 0.5), (right.x - left.x + 1.0) / size.x))
    };
    let (upper, upper_width) = stub(0.82)?;
    let (lower, lower_width) = stub(0.9)?;
    let width = upper_width.midpoint(lower_width);
    let aside = (art.bounds.center().x - upper.x) / size.x;
    let has_barrel = ramp(barrel / size.x, 0.65, 0.85);
    // The head of a hammer that lies level reaches as far up as down.
    let is_top_heavy = ramp((art.bounds.center().y - art.centroid.y) / size.y, 0.02, 0.06);
    let fits_a_hand = ramp(width, 0.06, 0.12) * ramp(width, 0.5, 0.38);
    let is_wide = ramp(size.x / size.y, 0.85, 1.05) * ramp(size.x / size.y, 4.5, 3.5);
    let is_near_an_end = ramp(aside.abs(), 0.08, 0.18);
    let higher = upper + (upper - lower);
    Some(Candidate {
        kind: HandleKind::Pistol,
        score: 1.15 * has_barrel * is_top_heavy * fits_a_hand * is_wide * is_near_an_end,
        grip: if art.solid.has(higher) { higher } else { upper },
        forearm_deg: level_towards(aside),
        tip: Some(art.end(vec2(aside.signum(), 0.0))),
        faces_left: aside < 0.0,
    })
}

/// Anything can be held by its middle, and something plump and plain usually is.
pub(super) fn body(art: &Silhouette) -> Candidate {
    let deepest = art.deepest().unwrap_or_default();
    let is_plump = ramp(art.solidity, 0.7, 0.9) * ramp(art.depth[deepest] / art.length, 0.08, 0.16);
    let top: Vec2 = if art.axis.y > 0.0 { -art.axis } else { art.axis };
    let is_tilted = art.elongation > 1.4 && top.x.abs().min(top.y.abs()) > 0.25;
    Candidate {
        kind: HandleKind::Body,
        score: 0.15 + 0.4 * is_plump,
        grip: if art.solid.has(art.centroid) { art.centroid } else { art.solid.center(deepest) },
        forearm_deg: if is_tilted { top.degrees() + 90.0 } else { 0.0 },
        tip: None,
        faces_left: false,
    }
}
