//! The lines along the middle of a silhouette, from each of its ends to the opposite one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grid::Grid;
use super::silhouette::Silhouette;
use crate::geometry::Vec2;

const MAX_ENDS: usize = 6;
/// An end must stick out by this share of the art's length.
const LEAST_PROTRUSION: f64 = 0.06;

/// For each cell, the next one on the way to the deepest, keeping as far from the edge as it can.
fn ways_to_core(art: &Silhouette, core: usize) -> Grid<usize> {
    let width = art.depth.width as isize;
    let mut next = art.depth.with(|cell| cell);
    let mut costs = art.depth.with(|_| u64::MAX);
    let mut pending = BinaryHeap::from([Reverse((0, core))]);
    costs[core] = 0;
    while let Some(Reverse((cost, cell))) = pending.pop() {
        if cost > costs[cell] {
            continue;
        }
        let sides = [-1, 1, -width, width].map(|step| (step, 1e6));
        let corners = [-width - 1, -width + 1, width - 1, width + 1].map(|step| (step, 1.414e6));
        for (step, stride) in sides.into_iter().chain(corners) {
            let other = cell.wrapping_add_signed(step);
            let Some(depth) = art.depth.cells.get(other).filter(|depth| **depth > 0.0) else { continue };
            let total = cost + (stride / (depth * art.depth[cell])) as u64;
            if total < costs[other] {
                (costs[other], next[other]) = (total, cell);
                pending.push(Reverse((total, other)));
            }
        }
    }
    next
}

fn way(next: &Grid<usize>, from: usize) -> Vec<usize> {
    std::iter::successors(Some(from), |cell| Some(next[*cell]).filter(|it| it != cell)).collect()
}

/// Again and again, the cell that is farthest from the discs along the ways that have been found so far.
fn ends(art: &Silhouette, next: &Grid<usize>, core: usize) -> Vec<usize> {
    let center = |cell| art.solid.center(cell);
    let mut protrusions = vec![f64::MAX; art.rim.len()];
    let (mut ends, mut covered) = (Vec::new(), vec![core]);
    while ends.len() < MAX_ENDS {
        for disc in covered.into_iter().step_by(2) {
            for (protrusion, cell) in protrusions.iter_mut().zip(&art.rim) {
                let offset = center(*cell) - center(disc);
                *protrusion = protrusion.min(offset.dot(offset).sqrt() - art.depth[disc]);
            }
        }
        let farthest = protrusions.iter().zip(&art.rim).max_by(|a, b| a.0.total_cmp(b.0));
        let Some((_, end)) = farthest.filter(|(by, _)| **by > LEAST_PROTRUSION * art.length) else { break };
        ends.push(*end);
        covered = way(next, *end);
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
fn even(points: &[Vec2]) -> Vec<Vec2> {
    let mut line = vec![points[0]];
    for index in 1..points.len() {
        let reach = index.min(points.len() - 1 - index).min(4);
        let near = &points[index - reach..=index + reach];
        let goal = near.iter().fold(Vec2::ZERO, |sum, point| sum + *point) * (1.0 / near.len() as f64);
        while let Some(&last) = line.last().filter(|last| last.distance(goal) >= 1.0) {
            line.push(last.lerp(goal, 1.0 / last.distance(goal)));
        }
    }
    line
}

/// The medial axis runs into one corner of a square end. This sends it straight out through the middle.
fn squared(art: &Silhouette, line: &[Vec2]) -> Option<Vec<Vec2>> {
    let depth = |index: usize| art.depth.at(line[index]).copied().unwrap_or_default();
    let last_start = line.len().checked_sub(12)?;
    let start = (0..last_start).find(|index| depth(index + 5) - depth(*index) <= 2.6).unwrap_or(last_start);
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
    let deepest = art.solid.members().max_by(|a, b| art.depth[*a].total_cmp(&art.depth[*b]));
    let Some(core) = deepest else { return Vec::new() };
    let next = ways_to_core(art, core);
    let midline = |end: usize| {
        let opposite = art.farthest((art.centroid - art.solid.center(end)).direction()?);
        let (mut there, mut back) = (way(&next, end), way(&next, opposite));
        while there.len() > 1 && back.len() > 1 && there[there.len() - 2] == back[back.len() - 2] {
            there.pop();
            back.pop();
        }
        let cells = there.into_iter().chain(back.into_iter().rev().skip(1));
        let line = even(&cells.map(|cell| art.solid.center(cell)).collect::<Vec<_>>());
        squared(art, &line).filter(|line| line.len() as f64 > 0.25 * art.length)
    };
    ends(art, &next, core).into_iter().filter_map(midline).collect()
}
