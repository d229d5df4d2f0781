//! Where a route is to end.

use super::floors::{BRINK, FloorId};
use super::map::Map;
use super::reach::Handle;
use super::solids::SolidKind;
use super::spot::Spot;
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::model::rig::Bone;
use crate::model::scene::{ByEntity, EntityId, Object, ObjectRole, Posture};
use crate::sim::figure::{Body, Build, RESTING_SPEED};
use crate::sim::hash::{HashState, StateHasher};
use crate::sim::physics::World;
use crate::sim::props::Props;

/// In arm lengths: how far from a prop a figure stops, and from another figure for each of the two.
const BESIDE_A_PROP: f64 = 0.45;
const BESIDE_A_FIGURE: f64 = 0.5;
/// In its own heights: how far below a thing a figure may stand, and still be beside it.
const LOWEST_STAND: f64 = 0.45;

/// In leg lengths: how far from the end of a floor it stops.
const MARGIN: f64 = 0.08;
/// Places around a thing at which a floor is looked at.
const SPOT_SAMPLES: u8 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) enum Goal {
    Place(Vec2),
    /// Anywhere within `distance` across from a thing, about level with its bottom.
    Beside {
        bounds: Rect,
        distance: f64,
    },
    /// Anywhere that a hand gets to it from.
    InReach(Handle),
}

impl HashState for Goal {
    fn hash_state(&self, hasher: &mut StateHasher) {
        match self {
            Self::Place(place) => hasher.add("place").add(place),
            Self::InReach(handle) => hasher.add("in reach").add(handle),
            Self::Beside { bounds, distance } => {
                hasher.add("beside").add(&bounds.min).add(&bounds.max).add(distance)
            }
        };
    }
}

impl Goal {
    /// Where it meets the ground, or else where it is.
    pub fn base(&self) -> Vec2 {
        match self {
            Self::Place(place) => *place,
            Self::InReach(handle) => handle.point,
            Self::Beside { bounds, .. } => vec2(bounds.center().x, bounds.max.y),
        }
    }

    /// The same thing, from another distance.
    pub fn within(self, distance: f64) -> Self {
        match self {
            Self::Beside { bounds, .. } => Self::Beside { bounds, distance },
            place => place,
        }
    }

    pub(super) fn spots(&self, map: &Map, from: Vec2) -> Vec<Spot> {
        let (bounds, distance) = match *self {
            Self::Place(place) => {
                let spot = |floor: FloorId| {
                    let x = map.floor(floor).within(place.x, BRINK).x;
                    Spot { floor, left: x, right: x }
                };
                return map.floor_near(place).map(spot).into_iter().collect();
            }
            Self::InReach(handle) => return handle.spots(map, from),
            Self::Beside { bounds, distance } => (bounds, distance),
        };
        let build = &map.build;
        // However short its arms are, its body comes no nearer than this.
        let distance = distance.max(build.half_width + 2.0 * MARGIN * build.leg);
        let base = self.base();
        let window = Rect {
            min: vec2(bounds.min.x - distance, base.y - build.step_height * 1.3),
            max: vec2(bounds.max.x + distance, base.y + build.height * LOWEST_STAND),
        };
        let spot = |floor: FloorId| {
            let is_beside = |feet: &Vec2| {
                let chest = *feet - vec2(0.0, build.height * 0.7);
                let is_on_top = (bounds.min.x..bounds.max.x).contains(&feet.x)
                    && feet.y < base.y - build.step_height / 2.0;
                window.grown(1e-6).overlaps(Rect::at(*feet))
                    && !is_on_top
                    && !map.solids.is_any_between(&[SolidKind::Terrain], chest, bounds.center())
            };
            // A floor may go on over the thing itself, or up a slope.
            let across = (0..=SPOT_SAMPLES)
                .map(|sample| window.min.lerp(window.max, f64::from(sample) / f64::from(SPOT_SAMPLES)));
            let places = across.map(|point| map.floor(floor).within(point.x, MARGIN * build.leg));
            Spot::nearest_stretch(floor, places.map(|feet| (feet.x, is_beside(&feet))), from.x)
        };
        map.floors_meeting(window).into_iter().filter_map(spot).collect()
    }
}

/// Finds where the objects of a run are.
#[derive(Clone, Copy)]
pub(in crate::sim) struct ObjectLocator<'a> {
    pub entities: &'a ByEntity<Object>,
    pub world: &'a World,
    pub props: &'a Props,
    /// The body of a stickman, by its object.
    pub body_of: &'a dyn Fn(EntityId) -> Option<&'a Body>,
}

impl ObjectLocator<'_> {
    /// The bounds of an object. Those of a figure that is not limp go from its head to the ground, without its limbs.
    pub fn bounds(&self, object: EntityId) -> Rect {
        match (self.body_of)(object) {
            Some(body) if body.posture() == Posture::Ragdoll => body.bounds(),
            Some(body) => {
                let mut trunk =
                    body.pose().bounds(&body.figure, |bone| matches!(bone, Bone::Torso | Bone::Head));
                trunk.max.y = trunk.max.y.max(body.feet().y);
                trunk
            }
            None => Rect::around(self.props.outline(object, self.world)).unwrap_or_default(),
        }
    }

    /// Where a figure goes to be at an object. `None` while that is flying or falling.
    pub fn goal(&self, object: EntityId, build: &Build) -> Option<Goal> {
        let bounds = self.bounds(object);
        if let Some(body) = (self.body_of)(object) {
            let distance = BESIDE_A_FIGURE * (build.arm + body.figure.arm());
            let feet = match body.posture() {
                Posture::Ragdoll if !body.is_still() => return None,
                Posture::Ragdoll => {
                    return Some(Goal::Beside { bounds, distance: BESIDE_A_PROP * build.arm });
                }
                _ => body.bound_for().or((!body.is_airborne()).then(|| body.whereabouts()))?,
            };
            let upright = Rect { min: feet - vec2(0.0, body.figure.height()), max: feet };
            return Some(Goal::Beside { bounds: upright, distance });
        }
        match (self.entities[object].role(), self.props.holder(object)) {
            (ObjectRole::Terrain, _) => Some(Goal::Place(self.top_of(bounds))),
            (ObjectRole::Area, _) => Some(Goal::Place(self.ground_in(bounds))),
            (_, Some(holder)) if (self.body_of)(holder).is_some() => self.goal(holder, build),
            _ if self.props.velocity(object, self.world).y.abs() > 4.0 * RESTING_SPEED => None,
            _ => Some(Goal::Beside { bounds, distance: BESIDE_A_PROP * build.arm }),
        }
    }

    fn top_of(&self, bounds: Rect) -> Vec2 {
        let from = vec2(bounds.center().x, bounds.min.y - 1.0);
        let surface = self.world.below(from, bounds.size().y + 1.0, |hit| hit.body.is_none());
        from + vec2(0.0, surface.map_or(1.0, |hit| hit.distance))
    }

    /// The ground under the middle of an area, or else its bottom.
    fn ground_in(&self, bounds: Rect) -> Vec2 {
        let depth = bounds.size().y / 2.0;
        let ground = self.world.below(bounds.center(), depth, |hit| hit.body.is_none());
        bounds.center() + vec2(0.0, ground.map_or(depth, |hit| hit.distance))
    }
}
