//! The floors that one build of figure has, and the links between them.

use std::sync::OnceLock;

use super::crossings::{Crossing, Crossings, Edge};
use super::floors::{Floor, floors};
use super::solids::Solids;
use crate::geometry::{Rect, Vec2, vec2};
use crate::rig::Facing;
use crate::sim::figure::Build;
use crate::sim::physics::BoxIndex;

/// In leg lengths of walking: what a leap or a climb costs, besides its length.
const EFFORT: f64 = 1.2;

/// A place where a link begins or ends.
#[derive(Clone, Copy)]
pub(super) struct Port {
    pub floor: usize,
    pub x: f64,
    pub link: usize,
    pub is_exit: bool,
}

/// A way between two floors that are near enough. Whether it is free is found out when it is first needed.
pub(super) struct Link {
    pub from_floor: usize,
    pub to_floor: usize,
    /// The way off the floor whose edge it goes over.
    outward: Facing,
    /// Whether that is the floor that it ends on.
    goes_up: bool,
    pub cost: f64,
    /// The port that it ends at.
    pub arrival: usize,
    crossing: OnceLock<Option<Crossing>>,
}

pub(super) struct Map {
    pub build: Build,
    pub solids: Solids,
    pub floors: Vec<Floor>,
    floor_index: BoxIndex,
    pub links: Vec<Link>,
    /// By floor, and then from left to right.
    pub ports: Vec<Port>,
}

impl Map {
    pub fn new(build: Build, solids: Solids) -> Self {
        let floors = floors(&solids, &build);
        let floor_index = BoxIndex::new(floors.iter().map(Floor::bounds));
        let mut map = Self { build, solids, floors, floor_index, links: Vec::new(), ports: Vec::new() };
        for floor in 0..map.floors.len() {
            map.link_edge(floor, Facing::Left);
            map.link_edge(floor, Facing::Right);
        }
        map.ports.sort_by(|a, b| a.floor.cmp(&b.floor).then(a.x.total_cmp(&b.x)));
        for (index, port) in map.ports.iter().enumerate().filter(|(_, port)| !port.is_exit) {
            map.links[port.link].arrival = index;
        }
        map
    }

    fn link_edge(&mut self, floor: usize, outward: Facing) {
        let (range, hop) = (self.build.range(), self.build.hop_height());
        let corner = Edge { floor: &self.floors[floor], outward }.corner();
        let window =
            Rect::at(corner - vec2(0.0, hop)).union(Rect::at(corner + outward.flip(vec2(range, range))));
        for other in self.floors_meeting(window).into_iter().filter(|other| *other != floor) {
            let near = self.floors[other].at(corner.x);
            let far = Edge { floor: &self.floors[other], outward }.corner();
            let (gap, drop) = ((near.x - corner.x) * outward.sign(), near.y - corner.y);
            if (far.x - corner.x) * outward.sign() <= 0.0 || gap > range || !(-hop..=range).contains(&drop) {
                continue;
            }
            let cost = gap + drop.abs() + EFFORT * self.build.leg;
            let mut add = |goes_up: bool| {
                let mut ends = [(floor, corner.x), (other, near.x)];
                if goes_up {
                    ends.reverse();
                }
                let [(from_floor, from_x), (to_floor, to_x)] = ends;
                let link = self.links.len();
                self.ports.push(Port { floor: from_floor, x: from_x, link, is_exit: true });
                self.ports.push(Port { floor: to_floor, x: to_x, link, is_exit: false });
                let crossing = OnceLock::new();
                self.links.push(Link { from_floor, to_floor, outward, goes_up, cost, arrival: 0, crossing });
            };
            add(false);
            // Otherwise the other floor's own edge gives the way back.
            if drop > hop || gap == 0.0 {
                add(true);
            }
        }
    }

    pub fn floors_meeting(&self, bounds: Rect) -> Vec<usize> {
        self.floor_index.meeting(bounds)
    }

    pub fn crossings(&self) -> Crossings<'_> {
        Crossings { solids: &self.solids, build: &self.build }
    }

    /// How a link is crossed, if it can be.
    pub fn crossing(&self, link: usize) -> Option<Crossing> {
        let Link { from_floor, to_floor, outward, goes_up, ref crossing, .. } = self.links[link];
        let (from, to) = (&self.floors[from_floor], &self.floors[to_floor]);
        *crossing.get_or_init(|| match goes_up {
            true => self.crossings().up(from, Edge { floor: to, outward }),
            false => self.crossings().off(Edge { floor: from, outward }, to),
        })
    }

    /// The floor that a figure stands on. It has none where it lacks the room to stand.
    pub fn floor_under(&self, feet: Vec2) -> Option<usize> {
        self.nearest_floor(feet, self.build.step_height)
    }

    /// The floor that a place most likely means: one just under it, or else the nearest within the
    /// figure's height.
    pub fn floor_near(&self, place: Vec2) -> Option<usize> {
        self.nearest_floor(place, self.build.height)
    }

    fn nearest_floor(&self, place: Vec2, height: f64) -> Option<usize> {
        let reach = vec2(2.0 * self.build.half_width, height);
        let distance = |floor: usize| {
            let offset = self.floors[floor].at(place.x) - place;
            let is_near = offset.x.abs() <= reach.x && offset.y.abs() <= reach.y;
            is_near.then(|| (4.0 * offset.x.abs() + offset.y.max(-3.0 * offset.y), floor))
        };
        let near = self.floors_meeting(Rect { min: place - reach, max: place + reach });
        near.into_iter().filter_map(distance).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, floor)| floor)
    }
}
