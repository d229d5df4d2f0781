//! What a path fills, under either rule, as polygons that don't cross themselves.
//!
//! A prop's polygon has one outline, so each hole is joined to it by a slit with no width. The slit's
//! two sides cancel exactly, which leaves no seam. All of this is exact, in whole steps of the grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{ContourDirection, IntOverlayOptions};
use i_overlay::core::simplify::Simplify;
use i_overlay::i_float::int::point::IntPoint;

use super::flatten::Contour;
use super::unusable::Unusable;
use crate::base::geometry::{Vec2, vec2};

/// Sides or corners that may be looked at for one file: about a second's work.
const MAX_WORK: usize = 300_000_000;
/// Places where two sides meet, each of which becomes a point.
const MAX_MEETINGS: usize = 1_000_000;

type Side = [IntPoint; 2];

/// Fills contours, within one budget of work for a whole file.
pub(super) struct Filler {
    /// The step that points are rounded to.
    grid: f64,
    work_left: usize,
    meetings_left: usize,
}

/// Positive if `c` is clockwise of the way from `a` to `b`, as it looks with Y down.
fn turn(a: IntPoint, b: IntPoint, c: IntPoint) -> i8 {
    let from_a =
        |point: IntPoint| (i128::from(point.x) - i128::from(a.x), i128::from(point.y) - i128::from(a.y));
    let (bx, by) = from_a(b);
    let (cx, cy) = from_a(c);
    (bx * cy - by * cx).signum() as i8
}

/// Whether two sides share any point.
fn meet([a, b]: Side, [c, d]: Side) -> bool {
    let overlap = |a: i32, b: i32, c: i32, d: i32| a.min(b) <= c.max(d) && c.min(d) <= a.max(b);
    overlap(a.y, b.y, c.y, d.y)
        && overlap(a.x, b.x, c.x, d.x)
        && turn(a, b, c) * turn(a, b, d) <= 0
        && turn(c, d, a) * turn(c, d, b) <= 0
}

fn sides(ring: &[IntPoint]) -> impl Iterator<Item = Side> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

/// Whether the way from a corner of a clockwise ring to a point starts inside the ring.
fn opens_toward(ring: &[IntPoint], index: usize, point: IntPoint) -> bool {
    let [before, corner, after] = [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()]);
    let [past_before, past_after] = [turn(before, corner, point) > 0, turn(corner, after, point) > 0];
    if turn(before, corner, after) > 0 { past_before && past_after } else { past_before || past_after }
}

/// The same rule, in the polygon library's type.
pub(super) fn fill_rule(rule: usvg::FillRule) -> FillRule {
    match rule {
        usvg::FillRule::EvenOdd => FillRule::EvenOdd,
        usvg::FillRule::NonZero => FillRule::NonZero,
    }
}

fn spend(left: &mut usize, amount: usize) -> Result<(), Unusable> {
    let too_intricate =
        || Unusable::because("its paths cross each other too often, or have too many holes; simplify them");
    *left = left.checked_sub(amount).ok_or_else(too_intricate)?;
    Ok(())
}

impl Filler {
    pub fn new(grid: f64) -> Self {
        Self { grid, work_left: MAX_WORK, meetings_left: MAX_MEETINGS }
    }

    /// Takes what it costs to untangle some contours from the budget, and gives them in whole steps of the grid.
    pub fn charge(&mut self, contours: &[Contour]) -> Result<Vec<Vec<IntPoint>>, Unusable> {
        let whole = |point: &Vec2| {
            IntPoint::new((point.x / self.grid).round() as i32, (point.y / self.grid).round() as i32)
        };
        let rings: Vec<Vec<_>> =
            contours.iter().map(|contour| contour.points.iter().map(whole).collect()).collect();
        self.count_meetings(&rings)?;
        Ok(rings)
    }

    pub fn polygons(
        &mut self,
        contours: &[Contour],
        rule: usvg::FillRule,
    ) -> Result<Vec<Vec<Vec2>>, Unusable> {
        let grid = self.grid;
        let rings = self.charge(contours)?;
        // The library has Y up, so this is clockwise on screen.
        let options = IntOverlayOptions {
            output_direction: ContourDirection::CounterClockwise,
            // Where a hole touches a side, that side needs a corner to join it at.
            preserve_output_collinear: true,
            ..Default::default()
        };
        let pixels = |point: IntPoint| (vec2(point.x.into(), point.y.into()) * grid).tidy();
        rings
            .simplify(fill_rule(rule), options)
            .into_iter()
            .map(|region| Ok(self.joined(region)?.into_iter().map(pixels).collect()))
            .collect()
    }

    /// Takes the places where sides meet from the budget. A scribble of n sides has n² of them, and untangling
    /// it would take minutes and gigabytes.
    fn count_meetings(&mut self, rings: &[Vec<IntPoint>]) -> Result<(), Unusable> {
        let mut all: Vec<_> = rings
            .iter()
            .flat_map(|ring| sides(ring))
            .map(|[a, b]| if a.x <= b.x { [a, b] } else { [b, a] })
            .collect();
        all.sort_unstable_by_key(|side| side[0].x);
        for (index, side) in all.iter().enumerate() {
            let later = &all[index + 1..];
            let beside = &later[..later.partition_point(|other| other[0].x <= side[1].x)];
            spend(&mut self.work_left, beside.len())?;
            spend(&mut self.meetings_left, beside.iter().filter(|other| meet(*side, **other)).count())?;
        }
        Ok(())
    }

    /// One ring from an outline and its holes. Holes are joined from the left, each to the left, so that
    /// those still to come are never in the way.
    fn joined(&mut self, mut region: Vec<Vec<IntPoint>>) -> Result<Vec<IntPoint>, Unusable> {
        let mut holes = region.split_off(1);
        let mut ring = region.concat();
        for hole in &mut holes {
            let leftmost = (0..hole.len()).min_by_key(|index| (hole[*index].x, hole[*index].y)).unwrap_or(0);
            hole.rotate_left(leftmost);
        }
        holes.sort_by_key(|hole| (hole[0].x, hole[0].y));
        for hole in holes {
            let index = self.nearest_in_sight(&ring, &hole)?;
            let slit = [hole[0], ring[index]];
            ring.splice(index + 1..index + 1, hole.into_iter().chain(slit));
        }
        ring.dedup();
        Ok(ring)
    }

    /// The nearest corner of the ring that a slit from the hole's first corner reaches without crossing a side.
    fn nearest_in_sight(&mut self, ring: &[IntPoint], hole: &[IntPoint]) -> Result<usize, Unusable> {
        let start = hole[0];
        spend(&mut self.work_left, 4 * ring.len())?;
        let squared_distance = |corner: IntPoint| {
            u64::from(corner.x.abs_diff(start.x)).pow(2) + u64::from(corner.y.abs_diff(start.y)).pow(2)
        };
        let mut nearest: BinaryHeap<_> = (0..ring.len())
            .filter(|index| (ring[*index].x, ring[*index].y) <= (start.x, start.y))
            .map(|index| Reverse((squared_distance(ring[index]), index)))
            .collect();
        while let Some(Reverse((distance, index))) = nearest.pop() {
            let corner = ring[index];
            // A hole that touches this corner needs no slit, and its own first side must lead inside.
            let toward = if distance == 0 { hole[1] } else { start };
            if !opens_toward(ring, index, toward) {
                continue;
            }
            spend(&mut self.work_left, ring.len())?;
            let blocks =
                |side: Side| !side.contains(&corner) && !side.contains(&start) && meet(side, [corner, start]);
            if !sides(ring).any(blocks) {
                return Ok(index);
            }
        }
        // Any slit draws correctly. Only one that crosses nothing can also be triangulated.
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::{SelfCrossing, winding};

    #[test]
    fn any_tangle_fills_the_same_points_under_both_rules_and_never_crosses_itself() {
        let mut rng = fastrand::Rng::with_seed(9);
        let mut slits = 0;
        for round in 0..300 {
            // On a coarse lattice, corners and sides often coincide.
            let lattice = [20.0, 0.01][round % 2];
            let mut point = |spread: f64| (vec2(rng.f64(), rng.f64()) * spread).snapped(lattice);
            let mut contours: Vec<_> = (0..5)
                .map(|_| (point(140.0), [(); 4].map(|()| point(60.0))))
                .map(|(at, corners)| corners.map(|corner| at + corner).to_vec())
                .collect();
            contours
                .push(crate::base::geometry::Rect::sized(Vec2::ZERO, vec2(200.0, 200.0)).corners().into());
            let contours: Vec<_> =
                contours.into_iter().map(|points| Contour { points, is_closed: true }).collect();
            for rule in [usvg::FillRule::NonZero, usvg::FillRule::EvenOdd] {
                let polygons = Filler::new(0.001).polygons(&contours, rule).unwrap();
                assert!(
                    polygons.iter().all(|polygon| !SelfCrossing::of(polygon).is_found()),
                    "round {round}"
                );
                slits += polygons
                    .iter()
                    .filter(|polygon| {
                        (1..polygon.len()).any(|index| polygon[..index].contains(&polygon[index]))
                    })
                    .count();
                for probe in (0..40).map(|_| vec2(rng.f64(), rng.f64()) * 200.0) {
                    let turns: i32 = contours.iter().map(|contour| winding(probe, &contour.points)).sum();
                    let inside = if rule == usvg::FillRule::EvenOdd { turns % 2 != 0 } else { turns != 0 };
                    assert_eq!(
                        polygons.iter().map(|polygon| winding(probe, polygon)).sum::<i32>(),
                        i32::from(inside),
                        "round {round}"
                    );
                }
            }
        }
        assert!(slits > 300);
    }
}
