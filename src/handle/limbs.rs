//! Shafts and hilts: a slender part with a blunt end, which points at the rest.

use super::candidate::{Candidate, HandleKind, factor, level_towards, ramp};
use super::silhouette::Silhouette;
use super::skeleton;
use crate::geometry::{Vec2, wrap_degrees};

/// Degrees from a shaft to the forearm that holds it. A fist holds a shaft leaning a little forward.
const SHAFT_TO_FOREARM: f64 = 75.0;
/// A limb ends where the art gets this many times as wide.
const WIDENING: f64 = 1.6;

/// The value that this share of them are below.
fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((sorted.len().saturating_sub(1) as f64 * share).round() as usize).copied().unwrap_or_default()
}

/// A midline, with the art's width across each of its points. Places on it count cells from its start.
struct Limb<'a> {
    art: &'a Silhouette,
    line: Vec<Vec2>,
    widths: Vec<f64>,
    /// Where it meets a head or a guard, or else the line's length.
    shoulder: usize,
}

impl<'a> Limb<'a> {
    fn new(art: &'a Silhouette, line: Vec<Vec2>) -> Self {
        let mut limb = Self { art, shoulder: line.len(), line, widths: Vec::new() };
        let chord = |place: usize| {
            let across = limb.heading(place).perpendicular();
            art.solid.reach(limb.line[place], across) + art.solid.reach(limb.line[place], -across)
        };
        let chords: Vec<_> = (0..limb.line.len()).map(chord).collect();
        // A notch, such as that between the turns of a wrapping, doesn't count.
        let usual = |place: usize| {
            let near: Vec<_> =
                (place..=place + 10).map(|it| chords[it.saturating_sub(5).min(chords.len() - 1)]).collect();
            percentile(&near, 0.5)
        };
        limb.widths = (0..chords.len()).map(|place| chords[place].max(usual(place))).collect();
        let widens = |place: &usize| {
            limb.widths[*place] > WIDENING * percentile(&limb.widths[limb.cells(0.03)..*place], 0.65) + 2.0
        };
        limb.shoulder = (limb.cells(0.1).max(1)..limb.line.len()).find(widens).unwrap_or(limb.line.len());
        limb
    }

    /// A share of the art's length, as a place on the line.
    fn cells(&self, share: f64) -> usize {
        ((share * self.art.length) as usize).min(self.line.len() - 1)
    }

    fn share(&self, cells: usize) -> f64 {
        cells as f64 / self.art.length
    }

    fn heading(&self, place: usize) -> Vec2 {
        self.between(place.saturating_sub(8), place + 8)
    }

    fn between(&self, from: usize, to: usize) -> Vec2 {
        (self.line[to.min(self.line.len() - 1)] - self.line[from]).direction().unwrap_or(self.art.axis)
    }

    /// How wide an end is, beside what follows it. A point is below a half.
    fn bluntness(&self, widths: &[f64]) -> f64 {
        let end = &widths[self.cells(0.02)..=self.cells(0.06)];
        let following = percentile(&widths[self.cells(0.06)..=self.cells(0.3)], 0.4);
        end.iter().sum::<f64>() / end.len() as f64 / following.max(1.0)
    }

    /// The widths beyond a guard: a short widening, after which the art goes on in the same line.
    fn past_guard(&self) -> Option<&[f64]> {
        let after = &self.widths[self.shoulder..];
        let (peak, widest) =
            after.iter().take(self.cells(0.15)).enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
        let end = peak + after[peak..].iter().position(|width| *width <= 0.6 * widest)?;
        let is_in_line =
            self.between(0, self.shoulder - 1).dot(self.between(self.shoulder - 1, usize::MAX)) > 0.9;
        (self.share(end) < 0.2 && is_in_line).then_some(&after[end..])
    }

    /// Whether the rest is a long, even cylinder, as of a bottle or a screwdriver, which is then the part to hold.
    fn is_neck(&self) -> bool {
        let rest = &self.widths[self.shoulder..];
        self.share(rest.len()) > 0.35
            && percentile(rest, 0.25) > 0.8 * percentile(rest, 0.9)
            && percentile(rest, 0.5) < 0.55 * rest.len() as f64
    }

    fn score(&self) -> f64 {
        let (start, along) = (self.line[0], self.between(0, self.shoulder - 1));
        let width = percentile(&self.widths[..self.shoulder], 0.5).max(1.0);
        let (length, thickness) = (self.share(self.shoulder), width / self.art.length);
        let blunt = ramp(self.bluntness(&self.widths), 0.45, 0.85);
        let aim_deg = wrap_degrees((self.art.centroid - start).degrees() - along.degrees()).abs();
        let is_straight = start.distance(self.line[self.line.len() - 1]) > 0.9 * self.line.len() as f64;
        let beyond = self.past_guard().unwrap_or_default();
        let is_hilt =
            self.share(beyond.len()) > length.max(0.35) && is_straight && aim_deg < 23.0 && thickness > 0.035;

        let mut score = factor(ramp(aim_deg, 40.0, 14.0), 0.4) * factor(ramp(thickness, 0.32, 0.18), 0.3);
        if is_hilt {
            score *= 0.55 + 0.4 * blunt;
        } else {
            let is_blade =
                (0.13..length).contains(&self.share(beyond.len())) && percentile(beyond, 0.5) < 1.3 * width;
            let has_no_head = length > 0.85 || self.shoulder + 3 >= self.line.len();
            score *= factor(ramp(self.shoulder as f64 / width, 1.0, 3.0), 0.25);
            score *= factor(ramp(length, 0.1, 0.3), 0.3) * factor(blunt, 0.35);
            for (is_so, doubt) in [(is_blade, 0.6), (has_no_head, 0.6), (self.is_neck(), 0.4)] {
                score *= if is_so { doubt } else { 1.0 };
            }
        }
        // A point at the other end speaks for this one, and so does being drawn at the bottom.
        let reversed: Vec<_> = self.widths.iter().rev().copied().collect();
        score * (1.0 + 0.15 * ramp(self.bluntness(&reversed), 0.8, 0.4)) * (0.9 - 0.1 * along.y)
    }

    /// Near the end of a long limb, in the middle of a short one, and past any crook.
    fn grip(&self) -> usize {
        let nearest = (self.shoulder * 55 / 100).min(self.cells(0.2).max(self.shoulder * 3 / 10));
        let points_inward = |place: &usize| {
            let inward = (self.art.centroid - self.line[*place]).direction();
            inward.is_none_or(|inward| inward.dot(self.heading(*place)) > 0.85)
        };
        (nearest..self.shoulder.saturating_sub(4)).find(points_inward).unwrap_or(nearest)
    }

    fn candidate(&self) -> Candidate {
        let (place, art) = (self.grip(), self.art);
        let grip = self.line[place];
        let along = self.between(place.saturating_sub(8), (place + 8).max(self.shoulder - 1));
        // The handle of a pan comes in from the side, and the pan stays level.
        let is_pan = art.stands() && along.x.abs() > 0.5 && grip.y < art.bounds.center().y;
        Candidate {
            kind: HandleKind::Shaft,
            score: self.score(),
            grip,
            forearm_deg: if is_pan { level_towards(along.x) } else { along.degrees() + SHAFT_TO_FOREARM },
            tip: Some(art.end(along)),
            faces_left: is_pan && along.x < 0.0,
        }
    }
}

pub(super) fn find(art: &Silhouette) -> Vec<Candidate> {
    skeleton::midlines(art).into_iter().map(|line| Limb::new(art, line).candidate()).collect()
}
