//! Floors: the stretches that a figure can walk from end to end, over slopes, steps and cracks.

use super::solids::{Silhouette, SolidKind, Solids};
use crate::base::geometry::{Rect, Vec2, edges, vec2};
use crate::sim::figure::Build;

/// A side that rises more than this for each pixel across is a wall, unless it is lower than a step.
const STEEPEST: f64 = 1.8;
/// In half widths of the body: the widest crack that a walker is carried over.
const CRACK: f64 = 0.45;
/// Pixels. A rise of exactly the step height is not to be relied on.
const STEP_MARGIN: f64 = 0.05;

/// Pixels from the end of a floor within which nobody is sent, since it would be luck not to fall.
pub(super) const BRINK: f64 = 1.0;

/// A straight part of a surface on which the figure has room to stand.
#[derive(Clone, Copy)]
struct Span {
    left: Vec2,
    right: Vec2,
}

impl Span {
    fn at(&self, x: f64) -> Vec2 {
        self.left.lerp(self.right, ((x - self.left.x) / (self.right.x - self.left.x)).clamp(0.0, 1.0))
    }
}

/// A floor's index in one map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FloorId(pub usize);

pub(super) struct Floor {
    /// From left to right.
    spans: Vec<Span>,
}

impl Floor {
    pub fn left(&self) -> Vec2 {
        self.spans[0].left
    }

    pub fn right(&self) -> Vec2 {
        self.spans[self.spans.len() - 1].right
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.spans.iter().flat_map(|span| [span.left, span.right])).unwrap_or_default()
    }

    /// Its point above or below `x`, or else its nearer end.
    pub fn at(&self, x: f64) -> Vec2 {
        let x = x.clamp(self.left().x, self.right().x);
        let index = self.spans.partition_point(|span| span.right.x < x);
        vec2(x, self.spans[index].at(x).y)
    }

    /// Like [`Floor::at`], but `margin` away from both ends, as far as it is wide enough.
    pub fn within(&self, x: f64, margin: f64) -> Vec2 {
        let left = self.left().x;
        let right = self.right().x;
        let margin = margin.min((right - left) / 2.0);
        self.at(x.max(left + margin).min(right - margin))
    }

    /// The points of a walk along it, with both ends.
    pub fn walk(&self, from_x: f64, to_x: f64) -> Vec<Vec2> {
        let left = from_x.min(to_x);
        let right = from_x.max(to_x);
        let spans = &self.spans[self.spans.partition_point(|span| span.right.x < left)..];
        let corners =
            spans.iter().take_while(|span| span.left.x < right).flat_map(|span| [span.left, span.right]);
        let mut points = vec![self.at(left)];
        points.extend(corners.filter(|corner| left < corner.x && corner.x < right));
        points.push(self.at(right));
        if to_x < from_x {
            points.reverse();
        }
        points
    }
}

/// From left to right, by where they begin.
pub(super) fn floors(solids: &Solids, build: &Build) -> Vec<Floor> {
    let silhouette = Silhouette::of(build);
    let is_walkable = |(left, right): &(Vec2, Vec2)| {
        let across = right.x - left.x;
        let rise = (right.y - left.y).abs();
        across > 1e-6 && (rise <= across * STEEPEST || rise < build.step_height / 2.0)
    };
    let tops = solids.all.iter().flat_map(|solid| edges(&solid.outline)).filter(is_walkable);
    let mut spans: Vec<_> =
        tops.flat_map(|(left, right)| with_room(Span { left, right }, solids, &silhouette)).collect();
    spans.sort_by(|a, b| a.left.x.total_cmp(&b.left.x).then(a.left.y.total_cmp(&b.left.y)));

    let mut floors = Vec::<Floor>::new();
    let mut open = Vec::<usize>::new();
    for span in spans {
        open.retain(|floor| floors[*floor].right().x >= span.left.x - build.toe_reach());
        let goes_on = |floor: &&usize| {
            let before = floors[**floor].at(span.left.x);
            (before.y - span.left.y).abs() < build.step_height - STEP_MARGIN
                && (span.left.x - before.x < 0.01 || is_gap_walked(before, span.left, solids, build))
        };
        let Some(floor) = open.iter().find(goes_on).map(|floor| &mut floors[*floor]) else {
            open.push(floors.len());
            floors.push(Floor { spans: vec![span] });
            continue;
        };
        // Pieces of one surface may overlap.
        if span.right.x > floor.right().x + 1e-6 {
            floor.spans.push(Span { left: span.at(floor.right().x), right: span.right });
        }
    }
    floors
}

/// Whether a walker gets from the end of one span to the start of the next: over a crack, or up a stair by its toes.
fn is_gap_walked(left: Vec2, right: Vec2, solids: &Solids, build: &Build) -> bool {
    let top = left.y.min(right.y);
    let bottom = left.y.max(right.y);
    let body = Silhouette::of(build).body;
    let has_room = |y: f64, kind: SolidKind| solids.let_pass(body, kind, vec2(left.x, y), vec2(right.x, y));
    let has_ground = |share: f64| {
        let x = left.lerp(right, share).x;
        solids.is_any_between(&[SolidKind::Terrain], vec2(x, top), vec2(x, bottom + 1.0))
    };
    // It would push a prop that it met on the way, and not step up.
    let is_free =
        has_room(top, SolidKind::Terrain) && [top, bottom].iter().all(|y| has_room(*y, SolidKind::Prop));
    is_free && (right.x - left.x <= CRACK * build.half_width || [0.25, 0.5, 0.75].into_iter().all(has_ground))
}

/// The parts of a side that nothing covers or hangs too low over.
fn with_room(side: Span, solids: &Solids, silhouette: &Silhouette) -> Vec<Span> {
    let Span { left, right } = side;
    let near = solids.meeting(silhouette.swept([left, right]));
    let blocked =
        near.flat_map(|solid| [silhouette.body, silhouette.legs].map(|part| solid.blocks(left, right, part)));
    let mut blocked: Vec<_> = blocked.flatten().collect();
    blocked.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut spans = Vec::new();
    let mut free_from = 0.0;
    for part in blocked.into_iter().chain([1.0..1.0]) {
        if (part.start - free_from) * (right.x - left.x) > 1e-3 {
            spans.push(Span { left: left.lerp(right, free_from), right: left.lerp(right, part.start) });
        }
        free_from = part.end.max(free_from);
    }
    spans
}
