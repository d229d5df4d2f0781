//! What stays the same all through a run.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::geometry::{Rect, Vec2, convex_hull, edges, vec2};
use crate::model::scene::scenery::Scenery;
use crate::model::scene::{EntityId, ObjectKind};
use crate::sim::Run;

/// A side faces up or down if it runs more than this many pixels across for each that it rises.
const LEVELNESS: f64 = 0.6;
/// Pixels under a side at which there must be terrain, for the side to rest on it.
const RESTING_DEPTH: f64 = 3.5;

pub(crate) struct Set {
    pub scenery: Scenery,
    /// The lowest first.
    pub terrain: Vec<Ground>,
    /// For each prop that others are mounted on, directly or not, those others. Each comes after its host.
    riders: BTreeMap<EntityId, Vec<EntityId>>,
}

/// One piece of terrain.
pub(crate) struct Ground {
    pub entity: EntityId,
    pub name: Arc<str>,
    pub center: Vec2,
    /// Clockwise.
    pub outline: Vec<Vec2>,
    /// The sides that face up.
    pub tops: Vec<(Vec2, Vec2)>,
    /// The sides that rest on other terrain.
    pub bases: Vec<(Vec2, Vec2)>,
}

impl Set {
    pub fn of(run: &Run) -> Arc<Self> {
        let pieces =
            run.entities().with_ids().filter(|(_, object)| matches!(object.kind, ObjectKind::Terrain(_)));
        let mut terrain: Vec<_> = pieces
            .filter_map(|(id, object)| {
                Some(Ground::new(id, convex_hull(object.placed(&object.transform()))?, run))
            })
            .collect();
        terrain.sort_by(|a, b| b.top().total_cmp(&a.top()));

        let mut roots = BTreeMap::new();
        let mut riders = BTreeMap::<_, Vec<_>>::new();
        for mount in &run.scene().contents().mounts {
            let root = *roots.get(&mount.host).unwrap_or(&mount.host);
            roots.insert(mount.prop, root);
            riders.entry(root).or_default().push(mount.prop);
        }
        Arc::new(Self { scenery: run.scene().contents().scenery.clone(), terrain, riders })
    }

    /// The widest piece of terrain, which a room stands on.
    pub fn floor(&self) -> Option<&Ground> {
        self.terrain.iter().rev().max_by(|a, b| a.bounds().size().x.total_cmp(&b.bounds().size().x))
    }

    /// A prop, and then all that is mounted on it.
    pub fn with_riders(&self, prop: EntityId) -> impl Iterator<Item = EntityId> {
        [prop].into_iter().chain(self.riders.get(&prop).into_iter().flatten().copied())
    }
}

impl Ground {
    fn new(entity: EntityId, outline: Vec<Vec2>, run: &Run) -> Self {
        // The outline runs clockwise, so a side that faces up runs to the right.
        let faces_up = |&(a, b): &(Vec2, Vec2)| b.x - a.x > (b.y - a.y).abs() * LEVELNESS;
        let rests = |&(a, b): &(Vec2, Vec2)| {
            let below_ends = [0.02, 0.98].map(|along| a.lerp(b, along) + vec2(0.0, RESTING_DEPTH));
            faces_up(&(b, a)) && below_ends.into_iter().all(|point| run.is_terrain(point))
        };
        let tops = edges(&outline).filter(faces_up).collect();
        let bases = edges(&outline).filter(rests).collect();
        let object = &run.entities()[entity];
        Self { entity, name: object.id.clone(), center: object.position, outline, tops, bases }
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.outline.iter().copied()).unwrap_or_default()
    }

    fn top(&self) -> f64 {
        self.outline.iter().map(|point| point.y).fold(f64::MAX, f64::min)
    }
}
