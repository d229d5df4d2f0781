//! Getting from one floor to another. Each way is tried in a few forms, the most natural first.

use super::floors::{BRINK, Floor};
use super::solids::{Silhouette, Solids};
use crate::base::geometry::{Vec2, vec2};
use crate::model::rig::Facing;
use crate::sim::figure::{Build, Leap, Ledge, Motion};
use crate::sim::hash::{HashState, StateHasher};

/// Straight pieces that stand for an arc.
const ARC_PIECES: u8 = 10;
/// In leg lengths: how far from the ends of a floor a figure takes off and lands.
const EDGE_MARGIN: f64 = 0.15;
/// In leg lengths: how far before the edge a leap begins, and how far into the other floor it ends.
const OVER_A_GAP: [(f64, f64); 4] = [(0.15, 0.3), (0.65, 0.7), (0.15, 0.9), (1.0, 0.3)];
const DOWN_A_WALL: [(f64, f64); 6] =
    [(0.15, 0.85), (0.15, 1.4), (0.7, 0.85), (0.15, 0.45), (1.1, 1.1), (0.03, 0.85)];
const UP_A_WALL: [(f64, f64); 4] = [(0.75, 0.35), (1.15, 0.35), (0.45, 0.2), (0.75, 0.8)];
/// The heights of arc to try: a share of the natural one, and leg lengths more.
const HEIGHTS: [(f64, f64); 5] = [(1.0, 0.0), (1.0, 0.4), (1.0, 0.9), (0.55, 0.0), (0.3, 0.0)];
/// No leap goes across faster than this many times the speed of a run.
const FASTEST_LEAP: f64 = 1.9;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) enum Crossing {
    Leap(Leap),
    Climb { from: Vec2, ledge: Ledge },
}

impl HashState for Crossing {
    fn hash_state(&self, hasher: &mut StateHasher) {
        match self {
            Self::Leap(leap) => hasher.add("leap").add(leap),
            Self::Climb { from, ledge } => hasher.add("climb").add(from).add(ledge),
        };
    }
}

impl Crossing {
    pub fn start(&self) -> Vec2 {
        match self {
            Self::Leap(leap) => leap.from,
            Self::Climb { from, .. } => *from,
        }
    }

    pub fn end(&self) -> Vec2 {
        match self {
            Self::Leap(leap) => leap.end(),
            Self::Climb { ledge, .. } => ledge.top,
        }
    }

    pub fn motion(&self) -> Motion {
        match *self {
            Self::Leap(leap) => Motion::Leap(leap),
            Self::Climb { ledge, .. } => Motion::Climb(ledge),
        }
    }

    /// Where the feet go.
    pub fn path(&self) -> Vec<Vec2> {
        let (mut path, ledge) = match *self {
            Self::Leap(leap) => (leap.path(ARC_PIECES).collect(), leap.ledge),
            Self::Climb { from, ledge } => (vec![from], Some(ledge)),
        };
        if let Some(ledge) = ledge
            && let Some(&below) = path.last()
        {
            path.extend([vec2(below.x, ledge.corner.y.min(ledge.top.y) - 1.0), ledge.top]);
        }
        path
    }
}

/// One end of a floor.
#[derive(Clone, Copy)]
pub(super) struct Edge<'a> {
    pub floor: &'a Floor,
    /// The way off the floor.
    pub outward: Facing,
}

impl Edge<'_> {
    pub fn corner(&self) -> Vec2 {
        if self.outward == Facing::Left { self.floor.left() } else { self.floor.right() }
    }

    /// The first point of another floor that is beyond this edge.
    pub fn facing_point(&self, other: &Floor) -> Vec2 {
        other.at(self.corner().x)
    }
}

pub(super) struct Crossings<'a> {
    pub solids: &'a Solids,
    pub build: &'a Build,
}

impl Crossings<'_> {
    pub fn is_clear(&self, crossing: &Crossing) -> bool {
        self.solids.let_through(&Silhouette::of(self.build), &crossing.path())
    }

    /// The most natural arc that is clear, between any of these pairs of points.
    pub fn leap(
        &self,
        ends: impl Iterator<Item = (Vec2, Vec2)> + Clone,
        ledge: Option<Ledge>,
    ) -> Option<Crossing> {
        let leg = self.build.leg;
        let least = if ledge.is_some() { 0.06 } else { 0.2 };
        let leaps = HEIGHTS.into_iter().flat_map(|(share, more)| {
            ends.clone().map(move |(from, to)| {
                // An arc is higher for a longer leap, and lower where the ends differ in height.
                let natural = (0.22 * (to.x - from.x).abs() - 0.25 * (to.y - from.y).abs()).max(least * leg);
                Leap { from, to, height: natural * share + more * leg, ledge }
            })
        });
        let possible = leaps.filter(|leap| leap.velocity().x.abs() <= FASTEST_LEAP * self.build.run_speed());
        possible.map(Crossing::Leap).find(|crossing| self.is_clear(crossing))
    }

    /// Off an edge, onto a floor that is lower or not much higher.
    pub fn off(&self, edge: Edge<'_>, onto: &Floor) -> Option<Crossing> {
        let leg = self.build.leg;
        let out = edge.outward.sign();
        let corner = edge.corner();
        let near = edge.facing_point(onto);
        let is_gap = (near.x - corner.x) * out > 0.5 * leg;
        let forms: &[_] = if is_gap { &OVER_A_GAP } else { &DOWN_A_WALL };
        let ends = forms.iter().map(|(before, into)| {
            let from = edge.floor.within(corner.x - out * before * leg, EDGE_MARGIN.min(*before) * leg);
            (from, onto.within(near.x + out * into * leg, EDGE_MARGIN * leg))
        });
        self.leap(ends, None)
    }

    /// From a lower floor, up over an edge.
    pub fn up(&self, from: &Floor, edge: Edge<'_>) -> Option<Crossing> {
        let is_high = edge.facing_point(from).y - edge.corner().y > self.build.hop_height();
        // Where there is nothing to hold, as on a steep slope, it jumps all the way.
        let climb = if is_high { self.climb(from, edge) } else { None };
        climb.or_else(|| self.hop(from, edge))
    }

    fn hop(&self, from: &Floor, edge: Edge<'_>) -> Option<Crossing> {
        let leg = self.build.leg;
        let out = edge.outward.sign();
        let corner = edge.corner();
        let farther = (edge.facing_point(from).x + out * 0.6 * leg - corner.x) * out / leg;
        let ends = UP_A_WALL.into_iter().chain([(farther, 0.35)]).map(|(before, into)| {
            let start = from.within(corner.x + out * before * leg, EDGE_MARGIN * leg);
            (start, edge.floor.within(corner.x - out * into * leg, EDGE_MARGIN * leg))
        });
        self.leap(ends, None)
    }

    fn climb(&self, from: &Floor, edge: Edge<'_>) -> Option<Crossing> {
        let build = self.build;
        let out = edge.outward.sign();
        let corner = edge.corner();
        let top = edge.floor.within(corner.x - out * 0.3 * build.leg, EDGE_MARGIN * build.leg);
        let ledge = Ledge { corner, top, facing: edge.outward.mirrored() };
        let beside_x = corner.x + out * build.wall_distance();
        let start = from.within(beside_x, BRINK);
        let rise = start.y - corner.y;
        if (start.x - beside_x) * out <= 0.1 * build.arm && rise <= build.standing_reach() {
            return Some(Crossing::Climb { from: start, ledge }).filter(|climb| self.is_clear(climb));
        }
        let hanging_x = if (start.x - beside_x) * out < 0.0 { start.x } else { beside_x };
        let hanging = vec2(hanging_x, corner.y + (rise - 0.2 * build.leg).min(build.standing_reach() * 0.95));
        let starts =
            [0.0, 0.5].map(|before| from.within(start.x + out * before * build.leg, EDGE_MARGIN * build.leg));
        self.leap(starts.into_iter().map(|start| (start, hanging)), Some(ledge))
    }
}
