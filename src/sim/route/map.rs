//! The floors that one build of figure has, and the links between them.

use std::sync::OnceLock;

use super::crossings::{Crossing, Crossings, Edge};
use super::floors::{Floor, FloorId, floors};
use super::solids::Solids;
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::model::rig::Facing;
use crate::sim::figure::Build;
use crate::sim::physics::BoxIndex;

/// In leg lengths of walking: what a leap or a climb costs, besides its length.
const CROSSING_COST: f64 = 1.2;

/// A link's index in one map.
#[derive(Clone, Copy)]
pub(super) struct LinkId(usize);

/// A port's index in one map. The ports of a floor are consecutive, from left to right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PortId(pub usize);

/// A place where a link begins or ends.
#[derive(Clone, Copy)]
pub(super) struct Port {
    pub floor: FloorId,
    pub x: f64,
    pub link: LinkId,
    pub is_exit: bool,
}

/// Which way a link goes over the edge of a floor.
#[derive(Clone, Copy)]
enum Direction {
    Off,
    Onto,
}

/// A way between two floors that are near enough. Whether it is free is found out when it is first needed.
pub(super) struct Link {
    pub from_floor: FloorId,
    pub to_floor: FloorId,
    /// The way off the floor whose edge it goes over.
    outward: Facing,
    direction: Direction,
    pub cost: f64,
    /// The port that it ends at.
    pub arrival: PortId,
    crossing: OnceLock<Option<Crossing>>,
}

pub(super) struct Map {
    pub build: Build,
    pub solids: Solids,
    floors: Vec<Floor>,
    floor_index: BoxIndex,
    links: Vec<Link>,
    /// By floor, and then from left to right.
    pub ports: Vec<Port>,
}

impl Map {
    pub fn new(build: Build, solids: Solids) -> Self {
        let floors = floors(&solids, &build);
        let floor_index = BoxIndex::new(floors.iter().map(Floor::bounds));
        let mut map = Self { build, solids, floors, floor_index, links: Vec::new(), ports: Vec::new() };
        for floor in (0..map.floors.len()).map(FloorId) {
            map.link_edge(floor, Facing::Left);
            map.link_edge(floor, Facing::Right);
        }
        map.ports.sort_by(|a, b| a.floor.cmp(&b.floor).then(a.x.total_cmp(&b.x)));
        for (index, port) in map.ports.iter().enumerate().filter(|(_, port)| !port.is_exit) {
            map.links[port.link.0].arrival = PortId(index);
        }
        map
    }

    fn link_edge(&mut self, floor: FloorId, outward: Facing) {
        let range = self.build.range();
        let hop = self.build.hop_height();
        let corner = Edge { floor: self.floor(floor), outward }.corner();
        let window =
            Rect::at(corner - vec2(0.0, hop)).union(Rect::at(corner + outward.flip(vec2(range, range))));
        for other in self.floors_meeting(window).into_iter().filter(|other| *other != floor) {
            let near = self.floor(other).at(corner.x);
            let far = Edge { floor: self.floor(other), outward }.corner();
            let gap = (near.x - corner.x) * outward.sign();
            let drop = near.y - corner.y;
            if (far.x - corner.x) * outward.sign() <= 0.0 || gap > range || !(-hop..=range).contains(&drop) {
                continue;
            }
            let cost = gap + drop.abs() + CROSSING_COST * self.build.leg;
            let edge = (floor, corner.x);
            let beyond = (other, near.x);
            let mut add = |direction: Direction| {
                let ((from_floor, from_x), (to_floor, to_x)) = match direction {
                    Direction::Off => (edge, beyond),
                    Direction::Onto => (beyond, edge),
                };
                let link = LinkId(self.links.len());
                self.ports.push(Port { floor: from_floor, x: from_x, link, is_exit: true });
                self.ports.push(Port { floor: to_floor, x: to_x, link, is_exit: false });
                let crossing = OnceLock::new();
                self.links.push(Link {
                    from_floor,
                    to_floor,
                    outward,
                    direction,
                    cost,
                    arrival: PortId(0),
                    crossing,
                });
            };
            add(Direction::Off);
            // Otherwise the other floor's own edge gives the way back.
            if drop > hop || gap == 0.0 {
                add(Direction::Onto);
            }
        }
    }

    pub fn floor(&self, id: FloorId) -> &Floor {
        &self.floors[id.0]
    }

    pub fn link(&self, id: LinkId) -> &Link {
        &self.links[id.0]
    }

    pub fn port(&self, id: PortId) -> Port {
        self.ports[id.0]
    }

    pub fn floors_meeting(&self, bounds: Rect) -> Vec<FloorId> {
        self.floor_index.meeting(bounds).into_iter().map(FloorId).collect()
    }

    pub fn crossings(&self) -> Crossings<'_> {
        Crossings { solids: &self.solids, build: &self.build }
    }

    /// How a link is crossed, if it can be.
    pub fn crossing(&self, link: LinkId) -> Option<Crossing> {
        let Link { from_floor, to_floor, outward, direction, ref crossing, .. } = *self.link(link);
        let from = self.floor(from_floor);
        let to = self.floor(to_floor);
        *crossing.get_or_init(|| match direction {
            Direction::Onto => self.crossings().up(from, Edge { floor: to, outward }),
            Direction::Off => self.crossings().off(Edge { floor: from, outward }, to),
        })
    }

    /// The floor that a figure stands on. It has none where it lacks the room to stand.
    pub fn floor_under(&self, feet: Vec2) -> Option<FloorId> {
        self.nearest_floor(feet, self.build.step_height)
    }

    /// The floor that a place most likely means: one just under it, or else the nearest within the
    /// figure's height.
    pub fn floor_near(&self, place: Vec2) -> Option<FloorId> {
        self.nearest_floor(place, self.build.height)
    }

    fn nearest_floor(&self, place: Vec2, height: f64) -> Option<FloorId> {
        let reach = vec2(2.0 * self.build.half_width, height);
        let distance = |floor: FloorId| {
            let offset = self.floor(floor).at(place.x) - place;
            let is_near = offset.x.abs() <= reach.x && offset.y.abs() <= reach.y;
            // A floor straight below is preferred: a pixel aside counts four times, and one above three times.
            is_near.then(|| (4.0 * offset.x.abs() + offset.y.max(-3.0 * offset.y), floor))
        };
        let near = self.floors_meeting(Rect { min: place - reach, max: place + reach });
        near.into_iter().filter_map(distance).min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, floor)| floor)
    }
}
