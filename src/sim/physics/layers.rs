//! What meets what. Every collider carries the place of its object in the scene.

use rapier2d::prelude::*;

pub(super) const TERRAIN: Group = Group::GROUP_1;
pub(super) const PROP: Group = Group::GROUP_2;
pub(super) const WALKER: Group = Group::GROUP_3;
pub(super) const LIMB: Group = Group::GROUP_4;
pub(super) const AREA: Group = Group::GROUP_5;
/// A walker's whole height, legs included, which only areas notice.
pub(super) const PRESENCE: Group = Group::GROUP_6;

pub(super) fn groups(is: Group, meets: Group) -> InteractionGroups {
    InteractionGroups::new(is, meets, InteractionTestMode::And)
}

pub(super) fn collider(shape: SharedShape, owner: usize, is: Group, meets: Group) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .user_data(owner as u128)
        .collision_groups(groups(is, meets))
        .friction_combine_rule(CoefficientCombineRule::Min)
        .restitution_combine_rule(CoefficientCombineRule::ClampedSum)
}

pub(super) fn owner(collider: &Collider) -> usize {
    collider.user_data as u32 as usize
}

/// A collider's data holds its object, and above that one more than the object that it lets pass.
pub(super) fn lets_pass(collider: &Collider, object: usize) -> bool {
    collider.user_data >> 64 == object as u128 + 1
}

/// The limbs of one ragdoll pass through each other, which keeps its joints together. A prop passes
/// through the figure that has just let go of it.
pub(super) struct Exemptions;

impl PhysicsHooks for Exemptions {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| &pair.colliders[handle]);
        let [first, second] = [a, b].map(owner);
        (first != second && !lets_pass(a, second) && !lets_pass(b, first)).then_some(SolverFlags::default())
    }
}
