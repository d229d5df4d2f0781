//! Finding which of many boxes meet another.

use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::shape::vector;
use crate::base::geometry::Rect;

/// Pixels added to each box, since the tree's numbers are less exact than ours.
const MARGIN: f64 = 0.5;

pub(crate) struct BoxIndex(Bvh);

fn aabb(bounds: Rect) -> Aabb {
    Aabb::new(vector(bounds.grown(MARGIN).min), vector(bounds.grown(MARGIN).max))
}

impl BoxIndex {
    pub fn new(boxes: impl Iterator<Item = Rect>) -> Self {
        Self(Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes.map(aabb).collect::<Vec<_>>()))
    }

    /// The places of the boxes that meet this one or nearly do, in order.
    pub fn meeting(&self, bounds: Rect) -> Vec<usize> {
        let mut found: Vec<_> = self.0.intersect_aabb(&aabb(bounds)).map(|leaf| leaf as usize).collect();
        found.sort_unstable();
        found
    }
}
