//! Shafts and hilts: a slender part with a blunt end, which points at the rest.

use super::candidate::{Candidate, HandleKind, factor, level_towards, ramp};
use super::silhouette::Silhouette;
use super::skeleton;
use crate::base::geometry::{Vec2, wrap_degrees};

/// Degrees from a shaft to the forearm that holds it. A fist holds a shaft leaning a little forward.
const SHAFT_TO_FOREARM: f64 = 75.0;
/// A limb ends where the art gets this many times as wide.
const WIDENING: f64 = 1.6;
/// Cells to each side of a place that its heading is taken over.
const HEADING_REACH: usize = 8;
/// Cells to each side of a place that its usual width is taken over.
const NOTCH_REACH: usize = 5;

/// The value that this share of them are below.
fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((sorted.len().saturating_sub(1) as f64 * share).round() as usize).copied().unwrap_or_default()
}

fn median(values: &[f64]) -> f64 {
    percentile(values, 0.5)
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
            let clamped = |shifted: usize| shifted.saturating_sub(NOTCH_REACH).min(chords.len() - 1);
            let near: Vec<_> = (place..=place + 2 * NOTCH_REACH).map(|it| chords[clamped(it)]).collect();
            median(&near)
        };
        limb.widths = (0..chords.len()).map(|place| chords[place].max(usual(place))).collect();
        limb.shoulder = limb.first_widening().unwrap_or(limb.line.len());
        limb
    }

    /// The first place that is much wider than the limb has been so far, leaving out its very end.
    fn first_widening(&self) -> Option<usize> {
        (self.cells(0.1).max(1)..self.line.len()).find(|&place| {
            let so_far = percentile(&self.widths[self.cells(0.03)..place], 0.65);
            self.widths[place] > WIDENING * so_far + 2.0
        })
    }

    /// A share of the art's length, as a place on the line.
    fn cells(&self, share: f64) -> usize {
        ((share * self.art.length) as usize).min(self.line.len() - 1)
    }

    fn share(&self, cells: usize) -> f64 {
        cells as f64 / self.art.length
    }

    fn heading(&self, place: usize) -> Vec2 {
        self.between(place.saturating_sub(HEADING_REACH), place + HEADING_REACH)
    }

    /// The direction from one place to another.
    fn between(&self, from: usize, to: usize) -> Vec2 {
        (self.line[to.min(self.line.len() - 1)] - self.line[from]).direction().unwrap_or(self.art.axis)
    }

    /// The width of an end as a share of the width that follows it. It is below a half for a pointed end.
    fn bluntness(&self, widths: &[f64]) -> f64 {
        let end = &widths[self.cells(0.02)..=self.cells(0.06)];
        let following = percentile(&widths[self.cells(0.06)..=self.cells(0.3)], 0.4);
        end.iter().sum::<f64>() / end.len() as f64 / following.max(1.0)
    }

    /// The widths beyond a guard: a short widening, after which the art goes on in the same line.
    fn past_guard(&self) -> Option<&[f64]> {
        let after = &self.widths[self.shoulder..];
        let (peak, widest) =
            after.iter().take(self.cells(0.15)).enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b))?;
        let end = peak + after[peak..].iter().position(|width| *width <= 0.6 * widest)?;
        let onward = self.between(self.shoulder - 1, self.line.len() - 1);
        let is_in_line = self.between(0, self.shoulder - 1).dot(onward) > 0.9;
        (self.share(end) < 0.2 && is_in_line).then_some(&after[end..])
    }

    /// Whether the rest is a long, even cylinder, as of a bottle or a screwdriver, which is then the part to hold.
    fn is_neck(&self) -> bool {
        let rest = &self.widths[self.shoulder..];
        let is_long = self.share(rest.len()) > 0.35;
        let is_even = percentile(rest, 0.25) > 0.8 * percentile(rest, 0.9);
        let is_slender = median(rest) < 0.55 * rest.len() as f64;
        is_long && is_even && is_slender
    }

    fn score(&self) -> f64 {
        let start = self.line[0];
        let along = self.between(0, self.shoulder - 1);
        let width = median(&self.widths[..self.shoulder]).max(1.0);
        let length = self.share(self.shoulder);
        let thickness = width / self.art.length;
        let blunt = ramp(self.bluntness(&self.widths), 0.45, 0.85);
        let aim_deg = wrap_degrees((self.art.centroid - start).degrees() - along.degrees()).abs();
        let is_straight = start.distance(self.line[self.line.len() - 1]) > 0.9 * self.line.len() as f64;
        let beyond = self.past_guard().unwrap_or_default();
        let is_hilt =
            self.share(beyond.len()) > length.max(0.35) && is_straight && aim_deg < 23.0 && thickness > 0.035;

        let points_at_the_rest = factor(ramp(aim_deg, 40.0, 14.0), 0.4);
        let fits_a_hand = factor(ramp(thickness, 0.32, 0.18), 0.3);
        let mut score = points_at_the_rest * fits_a_hand;
        if is_hilt {
            score *= 0.55 + 0.4 * blunt;
        } else {
            let is_slender = factor(ramp(self.shoulder as f64 / width, 1.0, 3.0), 0.25);
            let is_long = factor(ramp(length, 0.1, 0.3), 0.3);
            score *= is_slender;
            score *= is_long * factor(blunt, 0.35);
            let is_blade = (0.13..length).contains(&self.share(beyond.len())) && median(beyond) < 1.3 * width;
            if is_blade {
                score *= 0.6;
            }
            let has_no_head = length > 0.85 || self.shoulder + 3 >= self.line.len();
            if has_no_head {
                score *= 0.6;
            }
            if self.is_neck() {
                score *= 0.4;
            }
        }
        let from_other_end: Vec<_> = self.widths.iter().rev().copied().collect();
        let other_end_is_pointed = 1.0 + 0.15 * ramp(self.bluntness(&from_other_end), 0.8, 0.4);
        let is_drawn_at_bottom = 0.9 - 0.1 * along.y;
        score * other_end_is_pointed * is_drawn_at_bottom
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
        let place = self.grip();
        let art = self.art;
        let grip = self.line[place];
        let along =
            self.between(place.saturating_sub(HEADING_REACH), (place + HEADING_REACH).max(self.shoulder - 1));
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
