//! Planning in a run, with the maps that have been made so far.

use std::sync::{Arc, Mutex, PoisonError};

use super::crossings::Crossing;
use super::floors::BRINK;
use super::goal::Goal;
use super::map::Map;
use super::search::{Route, search};
use super::solids::{Solid, SolidKind, Solids};
use crate::base::geometry::{Transform, Vec2, convex_hull, reduced_hull};
use crate::model::scene::{ByEntity, EntityId, Object, Reason};
use crate::sim::figure::{Build, Leap, RESTING_SPEED};
use crate::sim::hash::hash_fields;
use crate::sim::physics::World;
use crate::sim::props::Props;

/// Maps that are kept: one for each build of figure, and each way that the props lie.
const MAX_MAPS: usize = 64;
/// A round prop is within a pixel of an outline with this many corners.
const PROP_CORNERS: u16 = 16;
/// Pixels, and shares of a unit vector, that a prop's place is rounded to. Less is the solver's noise.
const PLACE_STEP: f64 = 0.25;
const AXIS_STEP: f64 = 0.002;
/// Pixels that a prop has to move for a route to be planned again.
const MOVED: f64 = 2.0;
/// Pixels a second that a jointed prop may move at and still be walked over, as a rope bridge is.
const SWAYING_SPEED: f64 = 400.0;
/// In multiples of [`Build::range`]: the farthest that a figure jumps from a standstill, feet to feet.
const LONGEST_JUMP: f64 = 1.5;

/// The loose props that are at rest or only sway, each with where it lies.
#[derive(Clone, Default, PartialEq)]
pub(in crate::sim) struct Obstacles {
    resting: Arc<Vec<(EntityId, Transform)>>,
}

hash_fields!(Obstacles { resting });

impl Obstacles {
    /// Without any that the figure passes through.
    pub fn of(props: &Props, world: &World, figure: EntityId) -> Self {
        let speed_limit =
            |prop| if props.connections.is_jointed(prop) { SWAYING_SPEED } else { RESTING_SPEED };
        let resting = props
            .solid_to(figure, world)
            .filter(|prop| props.velocity(*prop, world).length() < speed_limit(*prop));
        let rounded = |prop| {
            let Transform { origin, x_axis, y_axis } = props.transform(prop, world);
            let [x_axis, y_axis] = [x_axis, y_axis].map(|axis| axis.snapped(AXIS_STEP));
            (prop, Transform { origin: origin.snapped(PLACE_STEP), x_axis, y_axis })
        };
        Self { resting: Arc::new(resting.map(rounded).collect()) }
    }

    pub fn is_empty(&self) -> bool {
        self.resting.is_empty()
    }

    /// Whether a prop that `matters` has come, gone or moved.
    pub fn differ(&self, other: &Self, matters: impl Fn(EntityId, &Transform) -> bool) -> bool {
        let lacks = |ours: &Self, theirs: &Self| {
            ours.resting.iter().any(|(prop, placed)| {
                let found = theirs.resting.binary_search_by_key(prop, |(prop, _)| *prop).ok();
                let is_same = |there: &Transform| {
                    there.origin.distance(placed.origin) < MOVED
                        && there.x_axis.distance(placed.x_axis) < 10.0 * AXIS_STEP
                };
                !found.is_some_and(|index| is_same(&theirs.resting[index].1)) && matters(*prop, placed)
            })
        };
        lacks(self, other) || lacks(other, self)
    }
}

/// Who plans, and among what.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Request<'a> {
    pub entities: &'a ByEntity<Object>,
    pub world: &'a World,
    pub build: Build,
    pub obstacles: &'a Obstacles,
}

impl Request<'_> {
    fn solids(&self) -> Solids {
        let terrain =
            self.world.terrain_outlines().map(|outline| Solid::new(outline.into(), SolidKind::Terrain));
        let resting = self.obstacles.resting.iter();
        let parts = resting.flat_map(|(prop, placed)| self.entities[*prop].placed_parts(placed));
        // These can't be pushed aside, so every map has them.
        let fixed = self
            .entities
            .iter()
            .filter(|it| it.fixing().is_fixed && !it.fixing().is_passable && !it.is_hidden());
        let parts = parts.chain(fixed.flat_map(|prop| prop.placed_parts(&prop.transform())));
        let hulls = parts.filter_map(convex_hull).map(|hull| reduced_hull(hull, PROP_CORNERS));
        Solids::new(terrain.chain(hulls.map(|hull| Solid::new(hull, SolidKind::Prop))).collect())
    }
}

struct CachedMap {
    among: Obstacles,
    map: Arc<Map>,
}

/// Copies of a run share its maps.
#[derive(Clone, Default)]
pub(in crate::sim) struct Planner {
    /// The one that was used last comes first.
    maps: Arc<Mutex<Vec<CachedMap>>>,
}

impl Planner {
    fn map(&self, request: Request<'_>) -> Arc<Map> {
        let Request { build, obstacles, .. } = request;
        let mut maps = self.maps.lock().unwrap_or_else(PoisonError::into_inner);
        let cached =
            maps.iter().position(|CachedMap { among, map }| map.build == build && among == obstacles);
        let map = match cached {
            Some(index) => maps.remove(index).map,
            None => {
                // The props have moved on, so this build's map of how they lay is of no more use.
                maps.retain(|CachedMap { among, map }| {
                    map.build != build || among.is_empty() || obstacles.is_empty()
                });
                Arc::new(Map::new(build, request.solids()))
            }
        };
        maps.insert(0, CachedMap { among: obstacles.clone(), map: map.clone() });
        maps.truncate(MAX_MAPS);
        map
    }

    fn find(&self, request: Request<'_>, from: Vec2, goal: &Goal) -> Option<(Route, Arc<Map>)> {
        let map = self.map(request);
        if let Some(route) = search(&map, from, goal) {
            return Some((route, map));
        }
        if request.obstacles.is_empty() {
            return None;
        }
        let map = self.map(Request { obstacles: &Obstacles::default(), ..request });
        let mut route = search(&map, from, goal)?;
        route.ignores_props = true;
        Some((route, map))
    }

    /// Over the props if there is such a way, and otherwise through them.
    pub fn route(&self, request: Request<'_>, from: Vec2, goal: &Goal) -> Option<Route> {
        self.find(request, from, goal).map(|(route, _)| route)
    }

    /// Where the feet go on that route.
    pub fn path(&self, request: Request<'_>, from: Vec2, goal: &Goal) -> Option<Vec<Vec2>> {
        self.find(request, from, goal).map(|(route, map)| route.path(&map, from))
    }

    /// The ground that a place means, or else the place itself.
    pub fn ground_at(&self, request: Request<'_>, place: Vec2) -> Vec2 {
        let map = self.map(request);
        map.floor_near(place).map_or(place, |floor| map.floor(floor).within(place.x, BRINK))
    }

    pub fn is_clear(&self, request: Request<'_>, crossing: &Crossing) -> bool {
        self.map(request).crossings().is_clear(crossing)
    }

    /// One leap to the ground at a place. Where there is none, it goes through the place itself.
    pub fn jump(&self, request: Request<'_>, from: Vec2, place: Vec2) -> Result<Leap, Reason> {
        let to = self.ground_at(request, place);
        let range = request.build.range();
        if (to.x - from.x).abs() > LONGEST_JUMP * range || from.y - to.y > range {
            return Err(Reason::OutOfReach);
        }
        match self.map(request).crossings().leap([(from, to)].into_iter(), None) {
            Some(Crossing::Leap(leap)) => Ok(leap),
            _ => Err(Reason::Obstacle),
        }
    }
}
