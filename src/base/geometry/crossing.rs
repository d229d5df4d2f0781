//! Finds a place where a polygon's outline crosses itself.
//!
//! An outline that goes once round its middle and never turns back, as a disc or a star does, needs no search.
//! Otherwise runs of consecutive sides are halved recursively, and two runs are compared only where their
//! bounds overlap. That is close to linear for drawn art. For outlines whose sides all overlap,
//! such as a crooked star with thousands of spikes, the search gives up after a fixed amount of work.

use std::ops::Range;

use super::{Rect, Vec2, mean};

/// Runs this short are compared side by side.
const LEAF_SIDES: usize = 16;
/// Comparisons of two short runs allowed for each side of the polygon.
const WORK_PER_SIDE: usize = 4;
/// And for any polygon. It is enough to compare every pair of 2,000 sides.
const LEAST_WORK: usize = 8192;
/// Square pixels within which a point counts as on a side, so that touching is not crossing.
const TOUCHING: f64 = 1e-7;

/// Whether two sides of a polygon properly cross. Sides that only touch or overlap don't count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SelfCrossing {
    At(Vec2),
    Nowhere,
    /// The search gave up.
    Unknown,
}

impl SelfCrossing {
    pub fn of(polygon: &[Vec2]) -> Self {
        if goes_once_round_its_middle(polygon) {
            return Self::Nowhere;
        }
        let Some(all) = Run::new(polygon, 0..polygon.len()) else { return Self::Nowhere };
        let mut search = Search { polygon, work_left: LEAST_WORK + polygon.len() * WORK_PER_SIDE };
        match search.within(&all) {
            Some(point) => Self::At(point),
            None if search.work_left == 0 => Self::Unknown,
            None => Self::Nowhere,
        }
    }

    pub fn is_found(self) -> bool {
        matches!(self, Self::At(_))
    }
}

/// Each side then has a wedge of its own, as seen from the middle, so no two can cross.
fn goes_once_round_its_middle(polygon: &[Vec2]) -> bool {
    let Some(&last) = polygon.last() else { return false };
    let middle = mean(polygon);
    let mut from = last - middle;
    let way = from.cross(polygon[0] - middle).signum();
    let mut laps = 0;
    for corner in polygon {
        let to = *corner - middle;
        let goes_on = way * from.cross(to) > TOUCHING;
        if !goes_on {
            return false;
        }
        if from.y < 0.0 && to.y >= 0.0 {
            laps += 1;
        }
        from = to;
    }
    laps == 1
}

struct Run {
    sides: Range<usize>,
    bounds: Rect,
    halves: Option<Box<[Run; 2]>>,
}

impl Run {
    fn new(polygon: &[Vec2], sides: Range<usize>) -> Option<Self> {
        if sides.len() <= LEAF_SIDES {
            let ends = sides.clone().flat_map(|index| side(polygon, index));
            return Some(Self { bounds: Rect::around(ends)?, sides, halves: None });
        }
        let middle = sides.start.midpoint(sides.end);
        let halves = [Self::new(polygon, sides.start..middle)?, Self::new(polygon, middle..sides.end)?];
        Some(Self { sides, bounds: halves[0].bounds.union(halves[1].bounds), halves: Some(Box::new(halves)) })
    }
}

struct Search<'a> {
    polygon: &'a [Vec2],
    work_left: usize,
}

impl Search<'_> {
    fn within(&mut self, run: &Run) -> Option<Vec2> {
        match run.halves.as_deref() {
            Some([a, b]) => self.within(a).or_else(|| self.within(b)).or_else(|| self.between(a, b)),
            None => run.sides.clone().find_map(|index| self.against(index, index + 2..run.sides.end)),
        }
    }

    fn between(&mut self, a: &Run, b: &Run) -> Option<Vec2> {
        if self.work_left == 0 || !a.bounds.overlaps(b.bounds) {
            return None;
        }
        let (long, short) = if a.sides.len() >= b.sides.len() { (a, b) } else { (b, a) };
        match long.halves.as_deref() {
            Some(halves) => halves.iter().find_map(|half| self.between(half, short)),
            None => {
                self.work_left -= 1;
                long.sides.clone().find_map(|index| self.against(index, short.sides.clone()))
            }
        }
    }

    fn against(&self, index: usize, others: Range<usize>) -> Option<Vec2> {
        let this @ [a, b] = side(self.polygon, index);
        let offset = |point: Vec2| (b - a).cross(point - a);
        // Few sides even straddle this one's line, and each corner is shared by two of them.
        let mut start_offset = offset(*self.polygon.get(others.start)?);
        for other in others {
            let that @ [_, end] = side(self.polygon, other);
            let end_offset = offset(end);
            if are_opposite(start_offset, end_offset)
                && let Some(point) = crossing(this, that)
            {
                return Some(point);
            }
            start_offset = end_offset;
        }
        None
    }
}

fn side(polygon: &[Vec2], index: usize) -> [Vec2; 2] {
    [polygon[index], *polygon.get(index + 1).unwrap_or(&polygon[0])]
}

/// Whether two points, given by their offsets from a line, are on opposite sides of it.
fn are_opposite(p: f64, q: f64) -> bool {
    (p < -TOUCHING && q > TOUCHING) || (q < -TOUCHING && p > TOUCHING)
}

fn crossing([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Option<Vec2> {
    let from = (d - c).cross(a - c);
    let to = (d - c).cross(b - c);
    (are_opposite(from, to) && are_opposite((b - a).cross(c - a), (b - a).cross(d - a)))
        .then(|| a.lerp(b, from / (from - to)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::vec2;

    #[test]
    fn a_bow_tie_crosses_in_its_middle() {
        let tie = [vec2(0.0, 0.0), vec2(20.0, 10.0), vec2(20.0, 0.0), vec2(0.0, 10.0)];
        assert_eq!(SelfCrossing::of(&tie), SelfCrossing::At(vec2(10.0, 5.0)));
    }

    #[test]
    fn a_star_is_simple_with_any_number_of_spikes_unless_it_goes_round_again() {
        let star = |corners: u32, laps: f64| {
            let corner = |index: u32| {
                let radius = if index.is_multiple_of(2) { 10.0 } else { 5000.0 };
                Vec2::from_degrees(360.0 * laps * f64::from(index) / f64::from(corners)) * radius
            };
            Vec::from_iter((0..corners).map(corner))
        };
        for way in [1.0, -1.0] {
            assert_eq!(SelfCrossing::of(&star(50_000, way)), SelfCrossing::Nowhere);
            assert!(SelfCrossing::of(&star(10, 3.0 * way)).is_found());
        }
    }

    #[test]
    fn a_hole_joined_by_a_slit_only_touches() {
        let ring = [(0, 0), (9, 0), (9, 9), (0, 9), (0, 0), (3, 3), (3, 6), (6, 6), (6, 3), (3, 3)];
        assert_eq!(SelfCrossing::of(&ring.map(|(x, y)| vec2(x.into(), y.into()))), SelfCrossing::Nowhere);
    }

    #[test]
    fn the_search_agrees_with_comparing_every_pair() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut crossed = 0;
        for _ in 0..200 {
            let count = rng.usize(4..120);
            let step = 360.0 / count as f64;
            let mut polygon: Vec<_> =
                (0..count).map(|i| Vec2::from_degrees(i as f64 * step) * (50.0 + rng.f64() * 50.0)).collect();
            if rng.bool() {
                polygon.swap(rng.usize(..count), rng.usize(..count));
            }
            let expected =
                (0..count).any(|i| (0..i).any(|j| crossing(side(&polygon, i), side(&polygon, j)).is_some()));
            assert_eq!(SelfCrossing::of(&polygon).is_found(), expected);
            crossed += usize::from(expected);
        }
        assert!((50..150).contains(&crossed));
    }
}
