//! Objects that are on others, as mounts and stacks are.

use super::{ByEntity, EntityId};

/// The longest chain of objects that are on each other.
pub(super) const MAX_DEPTH: usize = 64;

/// What each object is on.
pub(super) struct Hosts(ByEntity<Option<EntityId>>);

impl Hosts {
    /// Each pair is an object and its host.
    pub fn new<T>(objects: &ByEntity<T>, pairs: impl Iterator<Item = (EntityId, EntityId)>) -> Self {
        let mut hosts: ByEntity<_> = objects.iter().map(|_| None).collect();
        for (object, host) in pairs {
            hosts[object] = Some(host);
        }
        Self(hosts)
    }

    /// Counts a host and those under it. It stops just past [`MAX_DEPTH`], since they may go round in a circle.
    pub fn depth_on(&self, host: EntityId) -> usize {
        std::iter::successors(Some(host), |object| self.0[*object]).take(MAX_DEPTH + 1).count()
    }
}
