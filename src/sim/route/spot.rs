//! A stretch of a floor on which a route may end.

use super::floors::FloorId;
use crate::sim::hash::hash_fields;

#[derive(Clone, Copy)]
pub(in crate::sim) struct Spot {
    pub(super) floor: FloorId,
    pub left: f64,
    pub right: f64,
}

// A floor's ID only means something in one map.
hash_fields!(Spot { left, right } except { floor });

impl Spot {
    pub fn nearest_x(&self, x: f64) -> f64 {
        x.clamp(self.left, self.right)
    }

    /// The unbroken run of good places that is nearest to `x`. `places` go from left to right, each with whether it
    /// is good.
    pub(super) fn nearest_stretch(
        floor: FloorId,
        places: impl Iterator<Item = (f64, bool)>,
        x: f64,
    ) -> Option<Self> {
        let places: Vec<_> = places.collect();
        let runs = places.split(|(_, is_good)| !is_good);
        let spots = runs.filter_map(|run| Some(Self { floor, left: run.first()?.0, right: run.last()?.0 }));
        spots.min_by(|a, b| (a.nearest_x(x) - x).abs().total_cmp(&(b.nearest_x(x) - x).abs()))
    }
}
