//! What stays the same all through a run.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::geometry::{Rect, Vec2, convex_hull, edges};
use crate::model::scene::scenery::Scenery;
use crate::model::scene::{EntityId, ObjectKind};
use crate::sim::{BoxIndex, Run};

/// A side faces up or down if it runs more than this many pixels across for each that it rises.
const LEVELNESS: f64 = 0.6;
/// Pixels from a top to the earth under its turf.
pub(crate) const TURF_DEPTH: f64 = 7.0;
/// Pixels below a top at which an underside still rests on it.
const RESTING_DEPTH: RangeInclusive<f64> = -1.0..=TURF_DEPTH;

/// Pixels. A narrower stretch between two pieces of terrain is only a rounding error.
const SLIVER: f64 = 0.5;

/// From left to right.
type Side = (Vec2, Vec2);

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
    /// The stretches of its sides that face up, and that no other terrain rests on.
    pub tops: Vec<Side>,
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
        leave_out_covered_tops(&mut terrain);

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
        let tops = edges(&outline).filter(is_level_and_rightward).collect();
        let object = &run.entities()[entity];
        Self { entity, name: object.id.clone(), center: object.position, outline, tops }
    }

    fn undersides(&self) -> impl Iterator<Item = Side> {
        edges(&self.outline).map(|(a, b)| (b, a)).filter(is_level_and_rightward)
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.outline.iter().copied()).unwrap_or_default()
    }

    fn top(&self) -> f64 {
        self.outline.iter().map(|point| point.y).fold(f64::MAX, f64::min)
    }
}

/// An outline runs clockwise, so this is true of a side that faces up, and of one that faces down once it is reversed.
fn is_level_and_rightward(&(a, b): &Side) -> bool {
    b.x - a.x > (b.y - a.y).abs() * LEVELNESS
}

fn point_at((left, right): Side, x: f64) -> Vec2 {
    left.lerp(right, (x - left.x) / (right.x - left.x))
}

struct Underside {
    side: Side,
    of: EntityId,
    /// The highest point of that piece.
    summit_y: f64,
}

fn leave_out_covered_tops(terrain: &mut [Ground]) {
    let reach = |(left, right): Side| Rect::at(left).union(Rect::at(right)).grown(*RESTING_DEPTH.end());
    let mut undersides = Vec::new();
    for ground in terrain.iter() {
        undersides.extend(ground.undersides().map(|side| Underside {
            side,
            summit_y: ground.top(),
            of: ground.entity,
        }));
    }
    let index = BoxIndex::new(undersides.iter().map(|it| reach(it.side)));
    for ground in terrain {
        let mut open = Vec::new();
        for &top in &ground.tops {
            // Thin pieces side by side would otherwise each rest on the other.
            let rises_above =
                |it: &&Underside| it.of != ground.entity && it.summit_y < top.0.y.max(top.1.y) - SLIVER;
            let near = index.meeting(reach(top)).into_iter().map(|place| &undersides[place]);
            open.extend(uncovered(top, near.filter(rises_above).map(|it| it.side)));
        }
        ground.tops = open;
    }
}

/// The stretches of a top on which none of some undersides rests.
fn uncovered(top: Side, undersides: impl Iterator<Item = Side>) -> Vec<Side> {
    let (left, right) = top;
    let mut covered = Vec::new();
    for underside in undersides {
        let span = underside.0.x.max(left.x)..underside.1.x.min(right.x);
        let rests_at = |x| RESTING_DEPTH.contains(&(point_at(underside, x).y - point_at(top, x).y));
        if !span.is_empty() && rests_at(span.start) && rests_at(span.end) {
            covered.push(span);
        }
    }
    covered.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut open = Vec::new();
    let mut start = left;
    for span in covered {
        if span.start > start.x + SLIVER {
            open.push((start, point_at(top, span.start)));
        }
        start = point_at(top, span.end.max(start.x));
    }
    if start == left || right.x > start.x + SLIVER {
        open.push((start, right));
    }
    open
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::vec2;

    #[test]
    fn thin_pieces_that_overlap_keep_their_tops_and_a_step_covers_the_one_under_it() {
        let piece = |index, corner: Vec2, size: Vec2| {
            let outline = Vec::from(Rect::sized(corner, size).corners());
            let tops = edges(&outline).filter(is_level_and_rightward).collect();
            Ground { entity: EntityId::at(index), name: "".into(), center: corner, outline, tops }
        };
        let thin = vec2(200.0, 6.0);
        let mut terrain = [
            piece(0, Vec2::ZERO, thin),
            piece(1, vec2(100.0, 0.0), thin),
            piece(2, vec2(0.0, -30.0), vec2(50.0, 30.0)),
        ];
        leave_out_covered_tops(&mut terrain);
        let spans =
            terrain.map(|ground| Vec::from_iter(ground.tops.iter().map(|(left, right)| (left.x, right.x))));
        assert_eq!(spans, [[(50.0, 200.0)], [(100.0, 300.0)], [(0.0, 50.0)]]);
    }

    #[test]
    fn a_top_is_open_except_where_terrain_rests_on_it() {
        let level = |left, right, y| (vec2(left, y), vec2(right, y));
        let undersides = [
            level(75.0, 300.0, 5.0),
            level(12.5, 25.0, 0.0),
            level(20.0, 37.5, -0.5),
            // One floats, and one is buried.
            level(40.0, 50.0, -20.0),
            level(50.0, 60.0, 20.0),
        ];
        let open = uncovered(level(0.0, 100.0, 0.0), undersides.into_iter());
        assert_eq!(open, [level(0.0, 12.5, 0.0), level(37.5, 75.0, 0.0)]);
    }
}
