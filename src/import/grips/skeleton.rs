//! The lines along the middle of a silhouette, from each of its ends to the opposite one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grid::Grid;
use super::silhouette::{Silhouette, mean};
use crate::base::geometry::Vec2;

const MAX_ENDS: usize = 6;
/// An end must stick out by this share of the art's length.
const LEAST_PROTRUSION: f64 = 0.06;
/// A midline must be this share of the art's length long.
const LEAST_LENGTH: f64 = 0.25;
/// The lengths of a step to a side and to a corner, scaled up so that costs can be whole numbers.
const SIDE_STEP: f64 = 1e6;
const CORNER_STEP: f64 = 1.414e6;
/// Points to each side that a line is smoothed over.
const SMOOTHING: usize = 4;

/// For each cell, the next one on the way to the deepest, keeping as far from the edge as it can.
fn paths_to_core(art: &Silhouette, core: usize) -> Grid<usize> {
    let width = art.depth.width as isize;
    let mut next = art.depth.with(|cell| cell);
    let mut costs = art.depth.with(|_| u64::MAX);
    let mut pending = BinaryHeap::from([Reverse((0, core))]);
    costs[core] = 0;
    while let Some(Reverse((cost, cell))) = pending.pop() {
        if cost > costs[cell] {
            continue;
        }
        let sides = [-1, 1, -width, width].map(|step| (step, SIDE_STEP));
        let corners = [-width - 1, -width + 1, width - 1, width + 1].map(|step| (step, CORNER_STEP));
        for (step, stride) in sides.into_iter().chain(corners) {
            let other = cell.wrapping_add_signed(step);
            let Some(depth) = art.depth.cells.get(other).filter(|depth| **depth > 0.0) else { continue };
            let total = cost + (stride / (depth * art.depth[cell])) as u64;
            if total < costs[other] {
                costs[other] = total;
                next[other] = cell;
                pending.push(Reverse((total, other)));
            }
        }
    }
    next
}

/// The cells from one to the deepest.
fn path(next: &Grid<usize>, from: usize) -> Vec<usize> {
    std::iter::successors(Some(from), |cell| Some(next[*cell]).filter(|it| it != cell)).collect()
}

/// The cells where the art sticks out. Each is the one farthest from the largest discs that fit along the paths
/// from the ends before it.
fn ends(art: &Silhouette, next: &Grid<usize>, core: usize) -> Vec<usize> {
    let center = |cell| art.solid.center(cell);
    let mut protrusions = vec![f64::MAX; art.rim.len()];
    let mut ends = Vec::new();
    let mut covered = vec![core];
    while ends.len() < MAX_ENDS {
        for disc in covered.into_iter().step_by(2) {
            for (protrusion, cell) in protrusions.iter_mut().zip(&art.rim) {
                let offset = center(*cell) - center(disc);
                *protrusion = protrusion.min(offset.dot(offset).sqrt() - art.depth[disc]);
            }
        }
        let farthest = protrusions.iter().zip(&art.rim).max_by(|(a, _), (b, _)| a.total_cmp(b));
        let Some((_, end)) = farthest.filter(|(by, _)| **by > LEAST_PROTRUSION * art.length) else { break };
        ends.push(*end);
        covered = path(next, *end);
    }
    // An end that is also the deepest part, such as a screwdriver's handle, sticks out from nothing.
    let away = ends.first().and_then(|first| (art.centroid - center(*first)).direction());
    if let Some(opposite) = away.map(|direction| art.farthest(direction))
        && ends.iter().all(|end| center(*end).distance(center(opposite)) > 0.2 * art.length)
    {
        ends.push(opposite);
    }
    ends
}

/// Smoothed, with its points one cell apart.
fn resampled(points: &[Vec2]) -> Vec<Vec2> {
    let mut line = vec![points[0]];
    for index in 1..points.len() {
        let reach = index.min(points.len() - 1 - index).min(SMOOTHING);
        let goal = mean(&points[index - reach..=index + reach]);
        while let Some(&last) = line.last().filter(|last| last.distance(goal) >= 1.0) {
            line.push(last.lerp(goal, 1.0 / last.distance(goal)));
        }
    }
    line
}

/// The medial axis runs into one corner of a square end. This sends it straight out through the middle.
fn with_straight_start(art: &Silhouette, line: &[Vec2]) -> Option<Vec<Vec2>> {
    let depth = |index: usize| art.depth.at(line[index]).copied().unwrap_or_default();
    let last_start = line.len().checked_sub(12)?;
    // On the way in from a corner, the line gets deeper by more than half a cell with each step.
    let is_past_corner = |index: &usize| depth(index + 5) - depth(*index) <= 2.6;
    let start = (0..last_start).find(is_past_corner).unwrap_or(last_start);
    let ahead = line[(start + (0.12 * art.length) as usize).min(line.len() - 1)];
    let outward = (line[start] - ahead).direction()?;
    let stub = (1..=art.solid.reach(line[start], outward) as u32).rev();
    Some(
        stub.map(|step| line[start] + outward * f64::from(step))
            .chain(line[start..].iter().copied())
            .collect(),
    )
}

/// One line for each end. Its points are one cell apart.
pub(super) fn midlines(art: &Silhouette) -> Vec<Vec<Vec2>> {
    let Some(core) = art.deepest() else { return Vec::new() };
    let next = paths_to_core(art, core);
    let midline = |end: usize| {
        let opposite = art.farthest((art.centroid - art.solid.center(end)).direction()?);
        let mut there = path(&next, end);
        let mut back = path(&next, opposite);
        // Both paths end at the core. They are cut back to the cell where they meet.
        while there.len() > 1 && back.len() > 1 && there[there.len() - 2] == back[back.len() - 2] {
            there.pop();
            back.pop();
        }
        let cells = there.into_iter().chain(back.into_iter().rev().skip(1));
        let line = resampled(&cells.map(|cell| art.solid.center(cell)).collect::<Vec<_>>());
        with_straight_start(art, &line).filter(|line| line.len() as f64 > LEAST_LENGTH * art.length)
    };
    ends(art, &next, core).into_iter().filter_map(midline).collect()
}
