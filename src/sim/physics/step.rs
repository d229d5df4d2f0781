//! Moving the world on, and finding what touches.
//!
//! How far ahead a body looks and how finely it is solved depend only on that body and on what it
//! touches, so objects that are far apart never affect each other.

use std::collections::BTreeMap;
use std::sync::Arc;

use rapier2d::prelude::*;

use super::hooks::{ContactRules, SHORT_STEP};
use super::layers::{AREA, LIMB, PROP, QUERY, Tag, groups, is_in};
use super::shape::point;
use super::sleep::{allow_sleep_at_once, restore_sleep_delay};
use super::world::{BodyId, RestingContacts, World};
use crate::base::geometry::Vec2;
use crate::model::scene::EntityId;
use crate::model::scene::time::TICK;

/// Things this many pixels apart count as touching.
const TOUCHING: f32 = 1.0;
/// Pixels per second above which a body's path is checked against areas, it can hurt a figure, and its joints may jerk.
const FAST: f32 = 240.0;
/// The most pixels that a body looks ahead in one tick.
const LOOK_AHEAD: f32 = 1000.0;
/// Substeps that a jointed body and what it touches get beyond the usual four. Joints need far more than
/// contacts do to stay together.
const JOINT_SUBSTEPS: usize = 14;
/// For a ragdoll whose fastest limb is between [`FALLING`] and [`TUMBLING`]. With two fewer, a plain fall opens a joint
/// by over 2 px. A slower ragdoll needs none.
const FALLING_LIMB_SUBSTEPS: usize = 4;
/// Pixels per second.
const FALLING: f32 = 200.0;
const TUMBLING: f32 = 600.0;
/// For a limb faster than [`HARD_KNOCK`], or near a moving body that may be far heavier than it is.
const STRAINED_JOINT_SUBSTEPS: usize = 60;
/// For a prop faster than that, which would otherwise drive a light one deep into the floor.
const KNOCK_SUBSTEPS: usize = 12;
/// Pixels per second.
const HARD_KNOCK: f32 = 1000.0;
/// The substeps that every body gets, and the most that any does.
const USUAL_SUBSTEPS: usize = 4;
pub(in crate::sim) const FINEST_SUBSTEPS: usize = USUAL_SUBSTEPS + STRAINED_JOINT_SUBSTEPS;

/// How finely a prop is solved at the least, for the sake of its joints. The solver keeps this as a body's user data.
#[derive(Clone, Copy)]
pub(in crate::sim) enum Fineness {
    Unjointed = 0,
    Jointed = JOINT_SUBSTEPS as isize,
    /// It bears something far heavier than itself, or its joint may break.
    Strained = STRAINED_JOINT_SUBSTEPS as isize,
}

impl World {
    pub fn set_fineness(&mut self, body: BodyId, fineness: Fineness) {
        let body = &mut self.physics.bodies[body.0];
        body.user_data = fineness as u128;
        body.set_additional_solver_iterations(fineness as usize);
    }

    /// Whether anything that moves is solved as finely as can be.
    pub fn is_strained(&self) -> bool {
        self.awake().any(|(_, body)| body.additional_solver_iterations() == STRAINED_JOINT_SUBSTEPS)
    }

    /// The loose props that move fast, each with its velocity.
    pub fn rushing(&self) -> BTreeMap<EntityId, Vec2> {
        let fast = self.awake().map(|(_, body)| body).filter(|body| body.linvel().length() > FAST);
        let colliders = fast.map(|body| (&self.physics.colliders[body.colliders()[0]], point(body.linvel())));
        colliders
            .filter(|(it, _)| is_in(it, PROP))
            .map(|(it, velocity)| (Tag::of(it).owner, velocity))
            .collect()
    }

    /// Makes what has been added visible to queries and contacts, without moving anything.
    pub fn refresh(&mut self) {
        // `detect_collisions` would do, but new bodies that it has seen never join the solver.
        self.solve(0.0);
    }

    fn solve(&mut self, seconds: f32) {
        self.physics.integration_parameters.dt = seconds;
        self.physics.step_with_events(
            &ContactRules { terrain: &self.terrain, hidden_figures: &self.hidden_figures },
            &(),
        );
    }

    /// Moves on by one tick. `touching` is called with each pair of objects that touch or overlap on the way.
    pub fn step(&mut self, mut touching: impl FnMut(EntityId, EntityId)) {
        self.weigh_riders();
        self.newcomers.clear();
        let awake: Vec<_> = self.awake().map(|(handle, _)| handle).collect();
        let mut fast = Vec::new();
        for &handle in &awake {
            self.adapt(handle);
            let body = &self.physics.bodies[handle];
            if self.has_areas && body.linvel().length() > FAST {
                fast.push((handle, body.translation()));
            }
        }
        let jittering = if self.may_sleep { self.jitter.watch(&awake, &self.physics) } else { Vec::new() };
        allow_sleep_at_once(&mut self.physics.bodies, &jittering);
        self.solve(TICK as f32);
        restore_sleep_delay(&mut self.physics.bodies, &jittering);

        for &handle in &awake {
            self.brace_if_asleep(handle);
        }

        match self.contacts_if_all_sleep() {
            Some(resting) => {
                for &(a, b) in &resting.pairs {
                    touching(a, b);
                }
            }
            None => self.touching(&mut touching),
        }
        // A small, fast prop can be on one side of a thin area before a step, and on the other after it.
        for (handle, from) in fast {
            let body = &self.physics.bodies[handle];
            let owner = Tag::of(&self.physics.colliders[body.colliders()[0]]).owner;
            let path = Ray::new(from, body.translation() - from);
            for (_, area, _) in
                self.physics.intersect_ray(path, 1.0, true, QueryFilter::new().groups(groups(QUERY, AREA)))
            {
                touching(owner, Tag::of(area).owner);
            }
        }
    }

    /// While every body sleeps, the same things touch, so they are looked for only once.
    fn contacts_if_all_sleep(&mut self) -> Option<Arc<RestingContacts>> {
        let known = self.resting_contacts.take();
        let colliders = self.physics.colliders.len();
        if self.physics.islands.active_bodies().next().is_some() {
            return None;
        }
        let find = || {
            let mut pairs = Vec::new();
            self.touching(|a, b| pairs.push((a, b)));
            pairs
        };
        let known = known.filter(|known| known.colliders == colliders);
        debug_assert!(known.as_ref().is_none_or(|known| known.pairs == find()));
        self.resting_contacts =
            Some(known.unwrap_or_else(|| Arc::new(RestingContacts { colliders, pairs: find() })));
        self.resting_contacts.clone()
    }

    /// Sets how far ahead a body looks for contacts, and how finely it is solved.
    fn adapt(&mut self, handle: RigidBodyHandle) {
        let body = &self.physics.bodies[handle];
        let collider = body.colliders()[0];
        let speed = body.linvel().length();
        let is_fast = speed * TICK as f32 > SHORT_STEP;
        let is_limb = is_in(&self.physics.colliders[collider], LIMB);
        let least = body.user_data as usize;
        let substeps = match is_limb {
            true if speed > HARD_KNOCK || self.is_near_moving_body(collider) => STRAINED_JOINT_SUBSTEPS,
            true if speed > TUMBLING => JOINT_SUBSTEPS,
            true if speed > FALLING => FALLING_LIMB_SUBSTEPS,
            true => 0,
            false if speed > FAST && least > 0 => STRAINED_JOINT_SUBSTEPS,
            false if speed > HARD_KNOCK => KNOCK_SUBSTEPS,
            false => least,
        };
        if (is_fast, substeps) == (body.soft_ccd_prediction() > 0.0, body.additional_solver_iterations()) {
            return;
        }
        let body = &mut self.physics.bodies[handle];
        body.set_additional_solver_iterations(substeps);
        // Looking ahead finds whatever is in the way now. The sweep catches what that misses, such as
        // the tip of a spinning plank, but not against other swept props. A limb or a jointed prop is
        // only ever swept against terrain.
        body.set_soft_ccd_prediction(if is_fast { LOOK_AHEAD } else { 0.0 });
        body.enable_ccd(is_fast && !is_limb && least == 0);
        let collider = &mut self.physics.colliders[collider];
        let mut hooks = collider.active_hooks();
        hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, is_fast);
        if least > 0 {
            hooks.insert(ActiveHooks::FILTER_CONTACT_PAIRS);
        }
        collider.set_active_hooks(hooks);
    }

    /// A sleeping limb is woken in the middle of a step, by a blow of any strength.
    fn brace_if_asleep(&mut self, handle: RigidBodyHandle) {
        let body = &self.physics.bodies[handle];
        if body.is_sleeping() && is_in(&self.physics.colliders[body.colliders()[0]], LIMB) {
            self.physics.bodies[handle].set_additional_solver_iterations(STRAINED_JOINT_SUBSTEPS);
        }
    }

    /// Whether a limb is near a prop or another figure's limb that is awake.
    fn is_near_moving_body(&self, limb: ColliderHandle) -> bool {
        let owner = Tag::of(&self.physics.colliders[limb]).owner;
        self.physics.narrow_phase.contact_pairs_with(limb).any(|pair| {
            let other = if pair.collider1 == limb { pair.collider2 } else { pair.collider1 };
            let other = self.physics.colliders.get(other);
            let loose = other.filter(|other| is_in(other, PROP | LIMB) && Tag::of(other).owner != owner);
            loose.and_then(Collider::parent).is_some_and(|body| !self.physics.bodies[body].is_sleeping())
        })
    }

    pub fn touching(&self, mut visit: impl FnMut(EntityId, EntityId)) {
        let enabled = |handle| self.physics.colliders.get(handle).filter(|collider| collider.is_enabled());
        let owner = |collider: &Collider, local_point: Vector| match Tag::of(collider) {
            Tag { slab: Some(slab), .. } => {
                self.terrain.owner_at(slab, point(*collider.position() * local_point))
            }
            Tag { owner, .. } => owner,
        };
        for pair in self.physics.contact_pairs() {
            // A fast bounce can begin and end within a step, and leaves only its impulse.
            let points = pair.manifolds().iter().flat_map(|manifold| &manifold.points);
            let mut last = None;
            for contact in points.filter(|contact| contact.dist <= TOUCHING || contact.data.impulse > 0.0) {
                let Some((a, b)) = enabled(pair.collider1).zip(enabled(pair.collider2)) else { break };
                let owners = (owner(a, contact.local_p1), owner(b, contact.local_p2));
                if last != Some(owners) {
                    visit(owners.0, owners.1);
                }
                last = Some(owners);
            }
        }
        for (_, a, _, b, is_overlapping) in self.physics.intersection_pairs() {
            if is_overlapping {
                visit(Tag::of(a).owner, Tag::of(b).owner);
            }
        }
    }
}
