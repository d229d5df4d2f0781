//! The props of a run: loose bodies, or carried by a hand or a mount.
//!
//! A carried prop is placed exactly where its carrier says. It is not solid then, since nothing could
//! push back on it, but areas still notice it. One that has a joint stays a body, which the hand pulls along.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::clearance::move_clear_of_terrain;
use super::connections::Connections;
use super::event::{EventKind, Log};
use super::hash::{HashState, StateHasher, hash_fields};
use super::physics::{BodyId, Flight, SOLVER_REACH, World};
use crate::base::geometry::{Rect, Transform, Vec2, vec2};
use crate::model::prop::{Anchor, Fixing};
use crate::model::scene::{ByEntity, EntityId, Object, Scene};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Carrier {
    /// By its stickman's object.
    Hand(EntityId),
    Mount,
}

impl HashState for Carrier {
    fn hash_state(&self, hasher: &mut StateHasher) {
        match self {
            Self::Hand(figure) => hasher.add("hand").add(figure),
            Self::Mount => hasher.add("mount"),
        };
    }
}

#[derive(Clone)]
struct PropState {
    body: BodyId,
    /// A hand may have mirrored it since it was placed.
    scale: Vec2,
    carried: Option<(Carrier, Transform)>,
    /// A figure that it passes through until the two have parted: one that let go of it or is fetching it.
    ignores: Option<EntityId>,
    tether: Option<Tether>,
}

/// A hand on a jointed prop.
#[derive(Clone, Copy)]
struct Tether {
    holder: EntityId,
    /// `None` if it is towed.
    hand: Option<BodyId>,
    /// In the prop's own pixels.
    grip: Vec2,
}

hash_fields!(Tether { holder, grip } except { hand });

// The world hashes the body.
hash_fields!(PropState { scale, carried, ignores, tether } except { body });

#[derive(Clone)]
pub(super) struct Props {
    scene: Scene,
    /// The run's own table.
    entities: Arc<ByEntity<Object>>,
    states: ByEntity<Option<PropState>>,
    has_passables: bool,
    pub connections: Arc<Connections>,
}

hash_fields!(Props { states } except { scene, entities, has_passables, connections });

impl Props {
    /// Adds the props to the world.
    pub fn new(scene: &Scene, world: &mut World) -> Self {
        let mut props = Self {
            scene: scene.clone(),
            entities: Arc::default(),
            states: ByEntity::default(),
            has_passables: false,
            connections: Arc::default(),
        };
        props.follow_table(&scene.contents().objects, world);
        for mount in &scene.contents().mounts {
            props.carry(mount.prop, Carrier::Mount, world);
        }
        props
    }

    /// Takes up a change of the run's table, and adds the props that are new in it.
    pub fn follow_table(&mut self, entities: &Arc<ByEntity<Object>>, world: &mut World) {
        for (id, object) in entities.with_ids().skip(self.states.len()) {
            self.has_passables |= object.fixing().is_passable;
            let body = world.add_prop(id, object);
            if let Some(body) = body {
                make_entrance(body, object, world);
            }
            self.states.push(body.map(|body| PropState {
                body,
                scale: object.scale,
                carried: None,
                ignores: None,
                tether: None,
            }));
        }
        self.entities = entities.clone();
    }

    fn get(&self, prop: EntityId) -> Option<&PropState> {
        self.states[prop].as_ref()
    }

    pub fn carrier(&self, object: EntityId) -> Option<Carrier> {
        let state = self.get(object)?;
        state.carried.map(|(carrier, _)| carrier).or(state.tether.map(|tether| Carrier::Hand(tether.holder)))
    }

    /// The figure that has a prop in its hand.
    pub fn holder(&self, prop: EntityId) -> Option<EntityId> {
        match self.carrier(prop)? {
            Carrier::Hand(figure) => Some(figure),
            Carrier::Mount => None,
        }
    }

    /// `None` for anything but a prop that the solver moves.
    pub fn body(&self, prop: EntityId) -> Option<BodyId> {
        self.get(prop).filter(|state| state.carried.is_none()).map(|state| state.body)
    }

    pub fn is_tethered(&self, prop: EntityId) -> bool {
        self.get(prop).is_some_and(|state| state.tether.is_some())
    }

    pub fn set_present(&self, prop: EntityId, is_present: bool, world: &mut World) {
        if let Some(state) = self.get(prop) {
            world.set_present(state.body, is_present);
        }
    }

    pub fn is_carried(&self, object: EntityId) -> bool {
        self.carrier(object).is_some()
    }

    /// The loose props that a figure can't pass through.
    pub fn solid_to(&self, figure: EntityId, world: &World) -> impl Iterator<Item = EntityId> {
        let is_solid = move |state: &PropState| state.carried.is_none() && state.ignores != Some(figure);
        let is_in_the_way = move |prop| {
            let object: &Object = &self.entities[prop];
            !object.fixing().is_fixed && !object.is_hidden() && !self.is_behind_figures(prop, world)
        };
        self.states.ids().filter(move |prop| self.get(*prop).is_some_and(is_solid) && is_in_the_way(*prop))
    }

    /// Whether a prop is passable, or rests on one that is.
    pub fn is_behind_figures(&self, prop: EntityId, world: &World) -> bool {
        self.has_passables
            && (self.entities[prop].fixing().is_passable
                || self.get(prop).is_some_and(|it| world.is_shelved(it.body)))
    }

    /// Notes which props have come to rest on passable ones, and which have left them.
    pub fn follow_shelves(&self, world: &mut World) {
        if !self.has_passables {
            return;
        }
        let loose_body = |prop: EntityId| {
            let body = self.body(prop)?;
            (self.entities[prop].fixing() == Fixing::default()).then_some((prop, body))
        };
        world.follow_shelves(&self.entities, &self.states.ids().filter_map(loose_body).collect());
    }

    /// Zero for anything but a loose prop.
    pub fn velocity(&self, object: EntityId, world: &World) -> Vec2 {
        self.body(object).map_or(Vec2::ZERO, |body| world.velocity(body))
    }

    /// `None` for anything but a loose prop.
    pub fn flight(&self, prop: EntityId, world: &World) -> Option<Flight> {
        self.body(prop).map(|body| world.flight(body))
    }

    /// A loose prop's place and velocity now and in each tick to come, until its origin would meet terrain.
    pub fn way_ahead<'a>(
        &self,
        prop: EntityId,
        world: &'a World,
    ) -> impl Iterator<Item = (Transform, Vec2)> + use<'a> {
        let scale = self.get(prop).map_or(Vec2::ONE, |state| state.scale);
        let next = |now: &Flight| {
            Some(now.next()).filter(|next| world.wall_between(now.origin, next.origin).is_none())
        };
        std::iter::successors(self.flight(prop, world), next)
            .map(move |it| (it.transform(scale), it.velocity))
    }

    /// Like [`Props::let_pass`], unless the prop is still passing through another figure.
    pub fn spare(&mut self, prop: EntityId, figure: EntityId, world: &mut World) {
        if self.get(prop).is_some_and(|state| state.ignores.is_none()) {
            self.let_pass(prop, Some(figure), world);
        }
    }

    pub fn footprint(&self) -> usize {
        size_of_val(self.states.iter().as_slice())
    }

    pub fn transform(&self, prop: EntityId, world: &World) -> Transform {
        match self.get(prop) {
            Some(PropState { carried: Some((_, transform)), .. }) => *transform,
            Some(PropState { body, scale, .. }) => {
                let (origin, along) = world.place(*body);
                Transform { origin, x_axis: along * scale.x, y_axis: along.perpendicular() * scale.y }
            }
            None => self.entities[prop].transform(),
        }
    }

    /// Its outline, where it is now.
    pub fn outline(&self, prop: EntityId, world: &World) -> Vec<Vec2> {
        self.entities[prop].placed(&self.transform(prop, world))
    }

    pub fn anchors(&self, prop: EntityId) -> &[Anchor] {
        self.entities[prop].prop().map_or(&[], |prop| &prop.anchors)
    }

    pub fn carry(&mut self, prop: EntityId, carrier: Carrier, world: &mut World) {
        let transform = self.transform(prop, world);
        if let Some(state) = &mut self.states[prop] {
            world.remove(state.body);
            *state = PropState {
                body: world.add_presence(prop, transform.origin),
                carried: Some((carrier, transform)),
                ignores: None,
                tether: None,
                scale: state.scale,
            };
            if self.entities[prop].is_hidden() {
                world.set_present(state.body, false);
            }
        }
    }

    /// Takes hold of one point of a jointed prop. The hand keeps it at `level_deg`, or else only tows it.
    pub fn tether(
        &mut self,
        prop: EntityId,
        holder: EntityId,
        grip: Vec2,
        level_deg: Option<f64>,
        world: &mut World,
    ) {
        let placed = self.transform(prop, world);
        let Some(state) = &mut self.states[prop] else { return };
        let (_, x_axis) = world.place(state.body);
        let level =
            level_deg.map(|degrees| Vec2::from_degrees(x_axis.degrees() + degrees - placed.rotation_deg()));
        let hand = level.map(|level| world.add_hand(state.body, placed.apply(grip), level));
        state.tether = Some(Tether { holder, hand, grip });
    }

    /// Puts a carried prop somewhere, or pulls a jointed one towards there.
    pub fn place(&mut self, prop: EntityId, transform: Transform, world: &mut World) {
        if let Some(&PropState { body, tether: Some(Tether { holder, hand, grip }), .. }) = self.get(prop) {
            if let Some(hand) = hand {
                world.move_hand(hand, body, transform.apply(grip));
            }
            self.let_assembly_pass(prop, holder, world);
        }
        if let Some(PropState { body, carried: Some((_, old)), .. }) = &mut self.states[prop] {
            *old = transform;
            world.teleport(*body, transform.origin);
        }
    }

    /// Makes a held prop a body again: where it is, or else at the nearest place that is free of terrain
    /// and on the same side of every wall as the holder's `chest`.
    pub fn release(&mut self, prop: EntityId, chest: Vec2, world: &mut World) {
        let Some(state) = &mut self.states[prop] else { return };
        if let Some(tether) = state.tether.take() {
            if let Some(hand) = tether.hand {
                world.remove(hand);
            }
            return world.speed_up(state.body, Vec2::ZERO, 0.0);
        }
        let Some((Carrier::Hand(holder), transform)) = state.carried.take() else { return };
        let object = &self.entities[prop];
        let mirror = transform.handedness();
        let (last_place, _) = world.place(state.body);
        let mut loose = Object {
            // An anchor may be any distance from its art, so the prop may be where the solver can't put it.
            position: if transform.origin.length() < SOLVER_REACH { transform.origin } else { last_place },
            rotation_deg: transform.rotation_deg(),
            scale: vec2(object.scale.x.abs() * mirror, object.scale.y.abs()),
            ..object.clone()
        };
        move_clear_of_terrain(&mut loose, chest, world);
        world.remove(state.body);
        state.body = world.add_prop(prop, &loose).unwrap_or(state.body);
        state.scale = loose.scale;
        world.admit_prop(state.body, loose.bounds());
        self.let_pass(prop, Some(holder), world);
    }

    /// `spin` is in degrees a second.
    pub fn launch(&self, prop: EntityId, velocity: Vec2, spin: f64, world: &mut World) {
        if let Some(state) = self.get(prop) {
            world.launch(state.body, velocity, spin);
        }
    }

    /// While a prop is in flight, its strike finds out which limb it meets, and the solver leaves figures alone.
    pub fn set_in_flight(&self, prop: EntityId, is_in_flight: bool, world: &mut World) {
        if let Some(body) = self.body(prop) {
            world.set_solid_to_walkers(body, !is_in_flight);
        }
    }

    /// Moves a loose prop, without turning it.
    pub fn shift(&self, prop: EntityId, origin: Vec2, world: &mut World) {
        if let Some(state) = self.get(prop) {
            world.teleport(state.body, origin);
        }
    }

    /// The figure that a prop passes through for now.
    pub fn ignored_by(&self, prop: EntityId) -> Option<EntityId> {
        self.get(prop)?.ignores
    }

    /// Lets one figure pass through a prop, until the two have parted.
    pub fn let_pass(&mut self, prop: EntityId, figure: Option<EntityId>, world: &mut World) {
        if let Some(state) = self.states[prop].as_mut().filter(|state| state.ignores != figure) {
            state.ignores = figure;
            world.let_pass(state.body, figure);
        }
    }

    /// Keeps a prop, and what is joined to it, from tripping up the figure that pulls it or sits on it.
    pub fn let_assembly_pass(&mut self, prop: EntityId, figure: EntityId, world: &mut World) {
        for member in Vec::from_iter(self.connections.assembly_of(prop)).into_iter().chain([prop]) {
            self.let_pass(member, Some(figure), world);
        }
    }

    /// Brings mounted props along. Mounts are in an order in which each host comes first.
    pub fn follow_mounts(&mut self, world: &mut World) {
        let scene = self.scene.clone();
        for mount in &scene.contents().mounts {
            let host = self.transform(mount.host, world);
            let anchor = &self.anchors(mount.host)[mount.anchor];
            let scale = self.entities[mount.prop].scale;
            let along = anchor.heading(&host).direction().unwrap_or(vec2(1.0, 0.0));
            let down = along.perpendicular() * host.handedness();
            let origin = host.apply(anchor.position);
            self.place(
                mount.prop,
                Transform { origin, x_axis: along * scale.x, y_axis: down * scale.y },
                world,
            );
        }
    }

    /// After physics: stops what has left the world's `heights`, and makes props solid to figures that they have left.
    pub fn conclude(
        &mut self,
        heights: &RangeInclusive<f64>,
        figure_bounds: impl Fn(EntityId) -> Option<Rect>,
        world: &mut World,
        log: &mut Log<'_>,
    ) {
        for index in self.states.ids() {
            let Some(&PropState { body, ignores, carried: None, tether: None, .. }) = self.get(index) else {
                continue;
            };
            if world.is_leaving(body, heights) {
                world.stop(body);
                log.add(EventKind::FellOut, index, None);
            }
            if let Some(figure) = ignores.and_then(&figure_bounds) {
                let outline = self.outline(index, world);
                let has_parted = Rect::around(outline).is_none_or(|bounds| !bounds.overlaps(figure));
                if has_parted {
                    self.let_pass(index, None, world);
                }
            }
        }
        self.follow_mounts(world);
        if !world.is_at_rest() {
            self.follow_shelves(world);
        }
    }
}

/// A hidden prop keeps its velocity for when it is shown.
fn make_entrance(body: BodyId, prop: &Object, world: &mut World) {
    let entrance = prop.entrance();
    if entrance.velocity != Vec2::ZERO || entrance.spin != 0.0 {
        world.speed_up(body, entrance.velocity, entrance.spin);
    }
    if entrance.is_hidden {
        world.set_present(body, false);
    }
    if entrance.fired_from.is_some() {
        world.admit_prop(body, prop.bounds());
    }
}
