//! What meets what, and what a collider knows about its object.

use crate::model::scene::EntityId;
use rapier2d::prelude::*;

/// Terrain as bodies meet it, merged into slabs.
pub(super) const SLAB: Group = Group::GROUP_1;
/// Terrain as queries find it, object by object.
pub(super) const TERRAIN: Group = Group::GROUP_2;
pub(super) const PROP: Group = Group::GROUP_3;
pub(super) const LIMB: Group = Group::GROUP_4;
pub(super) const AREA: Group = Group::GROUP_5;
/// A walker as props meet it.
pub(super) const WALKER: Group = Group::GROUP_6;
/// A walker as other figures notice it. They pass through each other, so that two can pass on a flat stage.
pub(super) const PASSER_BY: Group = Group::GROUP_7;
/// What areas notice of a walker or a carried prop.
pub(super) const PRESENCE: Group = Group::GROUP_8;
/// What every query is a member of.
pub(super) const QUERY: Group = Group::GROUP_9;
/// A prop's art outside its collider, which only areas notice.
pub(super) const OVERHANG: Group = Group::GROUP_10;
/// A prop that figures walk in front of.
pub(super) const PASSABLE: Group = Group::GROUP_11;
/// A prop that rests on a passable one. Figures pass it too, and their blows and beams still meet it.
pub(super) const SHELVED: Group = Group::GROUP_12;
pub(super) const ANY_PROP: Group = PROP.union(PASSABLE).union(SHELVED);
/// What a prop is too if it is fixed and not passable.
pub(super) const FIXTURE: Group = Group::GROUP_13;

/// The groups that are left, which tell whose a limb is.
pub(super) const OWNERS: Group = Group::from_bits_retain(u32::MAX << FIRST_OWNER_BIT);
const FIRST_OWNER_BIT: u32 = 14;

/// The limbs of one ragdoll pass through each other, which keeps its joints together.
///
/// Each figure has its own half of [`OWNERS`], and its limbs meet the other half. No half holds another, so they meet the
/// limbs of every other figure, and the solver never has to keep their own 45 pairs. There are 48,620 halves.
pub(super) fn limb_groups(owner: EntityId) -> InteractionGroups {
    let choices = |among: u32, count: u32| {
        (0..count).fold(1, |ways, done| ways * among.saturating_sub(done) as usize / (done as usize + 1))
    };
    let bits = u32::BITS - FIRST_OWNER_BIT;
    let mut rank = owner.index();
    let mut half = Group::NONE;
    let mut to_choose = bits / 2;
    for bit in (0..bits).rev() {
        let without_it = choices(bit, to_choose);
        if to_choose > 0 && rank >= without_it {
            half |= Group::from_bits_retain(1 << (FIRST_OWNER_BIT + bit));
            rank -= without_it;
            to_choose -= 1;
        }
    }
    groups(LIMB | half, SLAB | PROP | PASSER_BY | AREA | QUERY | (OWNERS - half))
}

/// For a prop in one of the layers of [`ANY_PROP`].
pub(super) fn prop_groups(is: Group) -> InteractionGroups {
    let figures = if is.contains(PROP) { LIMB | WALKER } else { Group::NONE };
    groups(is, SLAB | ANY_PROP | AREA | QUERY | figures)
}

pub(super) fn groups(is: Group, meets: Group) -> InteractionGroups {
    InteractionGroups::new(is, meets, InteractionTestMode::And)
}

pub(super) fn collider(shape: SharedShape, tag: Tag, is: Group, meets: Group) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .user_data(tag.packed())
        .collision_groups(groups(is, meets | QUERY))
        .friction_combine_rule(CoefficientCombineRule::Min)
        .restitution_combine_rule(CoefficientCombineRule::ClampedSum)
}

pub(super) fn is_in(collider: &Collider, layers: Group) -> bool {
    collider.collision_groups().memberships.intersects(layers)
}

/// What a collider's user data holds.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    /// Its place among the scene's objects.
    pub owner: EntityId,
    /// Its place among the terrain's slabs.
    pub slab: Option<usize>,
    /// A figure that passes through it.
    pub lets_pass: Option<EntityId>,
}

impl Tag {
    pub fn new(owner: EntityId) -> Self {
        Self { owner, slab: None, lets_pass: None }
    }

    pub fn of(collider: &Collider) -> Self {
        let field = |place: u32| ((collider.user_data >> (32 * place)) as u32 as usize).checked_sub(1);
        Self {
            owner: EntityId::at(field(0).unwrap_or_default()),
            slab: field(1),
            lets_pass: field(2).map(EntityId::at),
        }
    }

    pub fn packed(self) -> u128 {
        let field =
            |value: Option<usize>, place: u32| value.map_or(0, |value| (value as u128 + 1) << (32 * place));
        field(Some(self.owner.index()), 0)
            | field(self.slab, 1)
            | field(self.lets_pass.map(EntityId::index), 2)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::json::limits;

    #[test]
    fn limbs_meet_those_of_every_figure_but_their_own() {
        let all: Vec<_> = (0..limits::SCENE_OBJECTS).map(|index| limb_groups(EntityId::at(index))).collect();
        let halves: BTreeSet<_> = all.iter().map(|limb| (limb.memberships & OWNERS).bits()).collect();
        assert_eq!(halves.len(), all.len());
        assert!(halves.iter().all(|half| half.count_ones() == 9));
        assert!(all.iter().all(|limb| !limb.test(*limb)));
        assert!(all.windows(2).all(|pair| pair[0].test(pair[1])));
    }
}
