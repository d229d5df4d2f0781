//! The shortest way through a map, by A*.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use super::crossings::Crossing;
use super::floors::FloorId;
use super::goal::Goal;
use super::map::{Map, PortId};
use super::spot::Spot;
use crate::base::geometry::Vec2;
use crate::sim::hash::hash_fields;

/// A figure walks to each crossing in turn, and then to the end.
#[derive(Clone)]
pub(in crate::sim) struct Route {
    pub crossings: VecDeque<Crossing>,
    pub end: Spot,
    /// In pixels of walking.
    pub cost: f64,
    /// Whether it was found without the props, which are then pushed along.
    pub ignores_props: bool,
    /// The floor that each crossing starts from.
    floors: Vec<FloorId>,
}

hash_fields!(Route { crossings, end, cost, ignores_props } except { floors });

impl Route {
    /// Where the feet go, for a route that has just been found in this map.
    pub(super) fn path(&self, map: &Map, from: Vec2) -> Vec<Vec2> {
        let mut path = Vec::new();
        let mut x = from.x;
        for (crossing, floor) in self.crossings.iter().zip(&self.floors) {
            path.extend(map.floor(*floor).walk(x, crossing.start().x));
            path.extend(crossing.path());
            x = crossing.end().x;
        }
        path.extend(map.floor(self.end.floor).walk(x, self.end.nearest_x(x)));
        path.dedup();
        path
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    /// The spot on this floor.
    End(FloorId),
    Port(PortId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Arrival {
    FromStart,
    /// From a port of the same floor.
    OnFoot(PortId),
    /// By the link that leaves from this port.
    Crossing(PortId),
}

struct Candidate {
    /// The cost so far, and the least that is left.
    estimate: f64,
    cost: f64,
    node: Node,
    arrival: Arrival,
}

/// The heap gives the greatest first, so the cheapest is the greatest.
impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_estimate = other.estimate.total_cmp(&self.estimate);
        by_estimate.then_with(|| (other.node, other.arrival).cmp(&(self.node, self.arrival)))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

struct Search<'a> {
    map: &'a Map,
    /// By floor.
    spots: BTreeMap<FloorId, Spot>,
    /// From the leftmost spot to the rightmost.
    extent: Spot,
    open: BinaryHeap<Candidate>,
    /// How each port was best reached.
    reached: Vec<Option<Arrival>>,
}

pub(super) fn search(map: &Map, from: Vec2, goal: &Goal) -> Option<Route> {
    let floor = map.floor_under(from)?;
    let spots = goal.spots(map, from);
    let extent = spots.iter().copied().reduce(|a, b| Spot {
        left: a.left.min(b.left),
        right: a.right.max(b.right),
        ..a
    })?;
    let spots = spots.into_iter().map(|spot| (spot.floor, spot)).collect();
    let mut search =
        Search { map, spots, extent, open: BinaryHeap::new(), reached: vec![None; map.ports.len()] };
    let next = map.ports.partition_point(|port| (port.floor, port.x) < (floor, from.x));
    search.walk_from(floor, from.x, 0.0, Arrival::FromStart, [next.checked_sub(1), Some(next)]);
    search.run()
}

impl Search<'_> {
    fn arrival_at(&self, PortId(index): PortId) -> Option<Arrival> {
        self.reached[index]
    }

    fn offer(&mut self, node: Node, x: f64, cost: f64, arrival: Arrival) {
        let estimate = cost + (self.extent.nearest_x(x) - x).abs();
        self.open.push(Candidate { estimate, cost, node, arrival });
    }

    /// Offers the floor's spot, and the ports to each side. `beside` has their indices, which may be past the
    /// ends of the floor or of the list.
    fn walk_from(&mut self, floor: FloorId, x: f64, cost: f64, arrival: Arrival, beside: [Option<usize>; 2]) {
        if let Some(end_x) = self.spots.get(&floor).map(|spot| spot.nearest_x(x)) {
            self.offer(Node::End(floor), end_x, cost + (end_x - x).abs(), arrival);
        }
        for index in beside.into_iter().flatten() {
            if let Some(port) = self.map.ports.get(index).filter(|port| port.floor == floor)
                && self.reached[index].is_none()
            {
                self.offer(Node::Port(PortId(index)), port.x, cost + (port.x - x).abs(), arrival);
            }
        }
    }

    fn run(mut self) -> Option<Route> {
        let map = self.map;
        while let Some(Candidate { cost, node, arrival, .. }) = self.open.pop() {
            let id = match node {
                Node::End(floor) => return Some(self.route(self.spots[&floor], arrival, cost)),
                Node::Port(id) => id,
            };
            let PortId(index) = id;
            let is_barred =
                || matches!(arrival, Arrival::Crossing(exit) if map.crossing(map.port(exit).link).is_none());
            if self.reached[index].is_some() || is_barred() {
                continue;
            }
            self.reached[index] = Some(arrival);
            let port = map.port(id);
            let beside = [index.checked_sub(1), Some(index + 1)];
            self.walk_from(port.floor, port.x, cost, Arrival::OnFoot(id), beside);
            let link = map.link(port.link);
            if port.is_exit && self.arrival_at(link.arrival).is_none() {
                let x = map.port(link.arrival).x;
                self.offer(Node::Port(link.arrival), x, cost + link.cost, Arrival::Crossing(id));
            }
        }
        None
    }

    /// Follows the arrivals back to the start.
    fn route(&self, end: Spot, last: Arrival, cost: f64) -> Route {
        let mut route =
            Route { crossings: VecDeque::new(), end, cost, ignores_props: false, floors: Vec::new() };
        let mut arrival = Some(last);
        while let Some(Arrival::OnFoot(port) | Arrival::Crossing(port)) = arrival {
            let link = self.map.port(port).link;
            if arrival == Some(Arrival::Crossing(port))
                && let Some(crossing) = self.map.crossing(link)
            {
                route.crossings.push_front(crossing);
                route.floors.push(self.map.link(link).from_floor);
            }
            arrival = self.arrival_at(port);
        }
        route.floors.reverse();
        route
    }
}
