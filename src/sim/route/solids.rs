//! Convex solids, and where an upright box would meet them.

use std::ops::Range;

use crate::base::geometry::{Rect, Vec2, edges, vec2};
use crate::sim::figure::Build;
use crate::sim::physics::BoxIndex;

/// Pixels kept clear around the body. That is a little more than a walker keeps.
const CLEARANCE: f64 = 1.0;
/// Pixels of step between two surfaces that still make one.
const SEAM: f64 = 0.6;

/// One side of a solid: everything inside has `normal.dot(point) < offset`.
struct Side {
    normal: Vec2,
    offset: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SolidKind {
    Terrain,
    Prop,
}

pub(super) struct Solid {
    /// Clockwise.
    pub outline: Vec<Vec2>,
    kind: SolidKind,
    bounds: Rect,
    /// Those of its bounds, and then its own slanted ones.
    sides: Vec<Side>,
}

impl Solid {
    pub fn new(outline: Vec<Vec2>, kind: SolidKind) -> Self {
        let bounds = Rect::around(outline.iter().copied()).unwrap_or_default();
        let side = |(from, to): (Vec2, Vec2)| {
            let normal = -(to - from).direction()?.perpendicular();
            Some(Side { normal, offset: normal.dot(from) })
        };
        let slanted = edges(&outline).filter(|(from, to)| from.x != to.x && from.y != to.y);
        let sides = edges(&bounds.corners()).chain(slanted).filter_map(side).collect();
        Self { outline, kind, bounds, sides }
    }

    /// The part of a straight way, from 0 to 1, on which a box that is carried along it meets this.
    pub fn blocks(&self, from: Vec2, to: Vec2, body: Rect) -> Option<Range<f64>> {
        let center = body.center();
        let half = body.size() / 2.0;
        let mut part = 0.0..1.0_f64;
        for Side { normal, offset } in &self.sides {
            let reach = offset + normal.x.abs() * half.x + normal.y.abs() * half.y;
            let [start, end] = [from, to].map(|point| normal.dot(point + center) - reach + 1e-6);
            match (start < 0.0, end < 0.0) {
                (false, false) => return None,
                (false, true) => part.start = (start / (start - end)).max(part.start),
                (true, false) => part.end = part.end.min(start / (start - end)),
                (true, true) => {}
            }
        }
        (part.start < part.end).then_some(part)
    }
}

/// The room that a figure takes above its feet.
#[derive(Clone, Copy)]
pub(super) struct Silhouette {
    /// From step height up.
    pub body: Rect,
    /// Below that. It is a line, since a figure stands on slopes and beside steps.
    pub legs: Rect,
}

impl Silhouette {
    pub fn of(build: &Build) -> Self {
        let side = build.half_width + CLEARANCE;
        // A step of exactly the step height is not to be relied on.
        let waist = -build.step_height + 0.1;
        Self {
            body: Rect { min: vec2(-side, -build.height - 0.1), max: vec2(side, waist) },
            legs: Rect { min: vec2(0.0, waist), max: vec2(0.0, -SEAM.min(build.step_height / 2.0)) },
        }
    }

    /// All that it covers on a way through these points.
    pub fn swept(&self, points: impl IntoIterator<Item = Vec2>) -> Rect {
        let way = Rect::around(points).unwrap_or_default();
        Rect { min: way.min + self.body.min, max: way.max + vec2(self.body.max.x, 0.0) }
    }
}

pub(super) struct Solids {
    pub all: Vec<Solid>,
    index: BoxIndex,
}

impl Solids {
    pub fn new(all: Vec<Solid>) -> Self {
        Self { index: BoxIndex::new(all.iter().map(|solid| solid.bounds)), all }
    }

    pub fn meeting(&self, bounds: Rect) -> impl Iterator<Item = &Solid> {
        self.index.meeting(bounds).into_iter().map(|index| &self.all[index])
    }

    /// Whether a figure can go straight from each point to the next. Away from both ends its legs need some width.
    pub fn let_through(&self, silhouette: &Silhouette, way: &[Vec2]) -> bool {
        let Silhouette { body, legs } = *silhouette;
        let spread = vec2(body.max.x * 0.5, 0.0);
        let wide_legs = Rect { min: legs.min - spread, max: legs.max + spread };
        self.meeting(silhouette.swept(way.iter().copied())).all(|solid| {
            way.windows(2).enumerate().all(|(index, piece)| {
                let legs = if index == 0 || index + 2 == way.len() { legs } else { wide_legs };
                [body, legs].iter().all(|part| solid.blocks(piece[0], piece[1], *part).is_none())
            })
        })
    }

    /// Whether a box can be carried from one point to another without meeting a solid of one kind.
    pub fn let_pass(&self, body: Rect, kind: SolidKind, from: Vec2, to: Vec2) -> bool {
        let way = Rect::at(from).union(Rect::at(to));
        let mut near = self.meeting(Rect { min: way.min + body.min, max: way.max + body.max });
        near.all(|solid| solid.kind != kind || solid.blocks(from, to, body).is_none())
    }

    pub fn is_any_between(&self, kinds: &[SolidKind], from: Vec2, to: Vec2) -> bool {
        let mut near = self.meeting(Rect::at(from).union(Rect::at(to)));
        near.any(|solid| kinds.contains(&solid.kind) && solid.blocks(from, to, Rect::default()).is_some())
    }
}
