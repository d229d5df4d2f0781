//! The art as a candidate sees it: cut into slices from the butt, behind the hand, to the tip.

use super::candidates::Candidate;
use super::picture::Look;
use super::silhouette::Silhouette;
use crate::base::geometry::{Vec2, vec2};

pub(super) const SLICES: usize = 24;

/// Lengths are shares of the art's.
#[derive(Clone, Copy, Default)]
pub(super) struct Slice {
    /// How far the art reaches from the candidate's line on each side. Negative if it is all on the other.
    pub heavy: f64,
    pub light: f64,
    /// How much of its rim is in a notch, as between the teeth of a key or a saw.
    pub teeth: f64,
    /// Counts of the silhouette's samples.
    solid: f64,
    painted: f64,
    /// The sum over the painted ones.
    look: Look,
}

impl Slice {
    pub fn width(&self) -> f64 {
        self.heavy + self.light
    }
}

pub(super) struct Profile {
    pub slices: [Slice; SLICES],
    /// The slice that the hand is in.
    pub hand: usize,
    /// From the hand to each end, as shares of the art's length.
    pub behind: f64,
    pub ahead: f64,
    /// Square to the candidate's line, on the side that has more of the art. Nothing else tells left from right,
    /// so mirrored art scores the same.
    pub heavy_side: Vec2,
    /// The rim, with x onward from the hand and y to the heavy side, in shares of the art's length.
    pub rim: Vec<Vec2>,
    /// What each of the silhouette's samples stands for, with the art's length as 1.
    sample_area: f64,
}

impl Profile {
    pub fn of(art: &Silhouette, Candidate { place, onward, .. }: Candidate) -> Self {
        let across = onward.perpendicular();
        let heavy_side = if (art.centroid - place).dot(across) < 0.0 { -across } else { across };
        let unit = 1.0 / art.length;
        let seen = |point: Vec2| vec2((point - place).dot(onward), (point - place).dot(heavy_side)) * unit;
        let rim: Vec<_> = art.rim.iter().map(|point| seen(*point)).collect();
        let behind = rim.iter().map(|point| -point.x).fold(unit, f64::max);
        let ahead = rim.iter().map(|point| point.x).fold(unit, f64::max);
        let per_length = SLICES as f64 / (behind + ahead);
        let slice_at = |x: f64| (((x + behind) * per_length) as usize).min(SLICES - 1);

        let mut slices = [Slice { heavy: f64::MIN, light: f64::MIN, ..Slice::default() }; SLICES];
        for point in &rim {
            let slice = &mut slices[slice_at(point.x)];
            slice.heavy = slice.heavy.max(point.y + unit / 2.0);
            slice.light = slice.light.max(unit / 2.0 - point.y);
        }
        for slice in slices.iter_mut().filter(|slice| slice.heavy == f64::MIN) {
            *slice = Slice::default();
        }
        for notch in &art.notches {
            slices[slice_at((*notch - place).dot(onward) * unit)].teeth += unit;
        }
        for sample in &art.samples {
            let slice = &mut slices[slice_at((sample.place - place).dot(onward) * unit)];
            slice.solid += 1.0;
            if let Some(look) = sample.look {
                slice.painted += 1.0;
                slice.look = slice.look + look;
            }
        }
        let sample_area = art.area * unit * unit / art.samples.len() as f64;
        Self { slices, hand: slice_at(0.0), behind, ahead, heavy_side, rim, sample_area }
    }

    /// From the butt to the tip.
    pub fn quarters(&self) -> [&[Slice]; 4] {
        std::array::from_fn(|quarter| &self.slices[quarter * SLICES / 4..][..SLICES / 4])
    }

    /// The share of some slices' width that is solid. It is low for a fork or a pair of jaws.
    pub fn solidity(&self, slices: &[Slice]) -> f64 {
        let thickness = (self.behind + self.ahead) / SLICES as f64;
        let spanned = slices.iter().map(Slice::width).sum::<f64>() * thickness;
        (bulk(slices) * self.sample_area / spanned.max(self.sample_area)).min(1.0)
    }

    /// The slice that is this many past the hand's, or the end one.
    pub fn past_hand(&self, by: isize) -> &Slice {
        &self.slices[self.hand.saturating_add_signed(by).min(SLICES - 1)]
    }
}

pub(super) fn mean_of(slices: &[Slice], value: impl Fn(&Slice) -> f64) -> f64 {
    slices.iter().map(value).sum::<f64>() / slices.len().max(1) as f64
}

/// How many of the silhouette's samples are in some slices.
pub(super) fn bulk(slices: &[Slice]) -> f64 {
    slices.iter().map(|slice| slice.solid).sum()
}

/// The share of some slices' area that is a hole or a gap.
pub(super) fn hollowness(slices: &[Slice]) -> f64 {
    slices.iter().map(|slice| slice.solid - slice.painted).sum::<f64>() / bulk(slices).max(1.0)
}

/// `None` if nothing is painted there.
pub(super) fn look_of(slices: &[Slice]) -> Option<Look> {
    let painted: f64 = slices.iter().map(|slice| slice.painted).sum();
    let sum = slices.iter().fold(Look::default(), |sum, slice| sum + slice.look);
    (painted > 0.0).then(|| sum * (1.0 / painted))
}
