//! The props of a run: loose bodies, or carried by a hand or a mount.
//!
//! A carried prop is placed exactly where its carrier says. It is not solid then, since nothing could
//! push back on it, but areas still notice it.

use std::collections::BTreeMap;

use rapier2d::prelude::RigidBodyHandle;
use serde::{Serialize, Serializer};

use super::EventKind;
use super::event::Log;
use super::world::{SOLVER_REACH, World};
use crate::geometry::{Rect, Transform, Vec2, vec2};
use crate::prop::Anchor;
use crate::scene::{Object, Scene};

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) enum Carrier {
    /// By its stickman's object.
    Hand(usize),
    Mount,
}

#[derive(Clone, Serialize)]
pub(super) struct PropState {
    #[serde(skip)]
    body: RigidBodyHandle,
    /// A hand may have mirrored it since it was placed.
    scale: Vec2,
    pub carried: Option<(Carrier, Transform)>,
    /// A figure that it passes through until the two have parted: one that let go of it or is fetching it.
    ignores: Option<usize>,
}

/// A swing or a throw, during which impact anchors are live.
#[derive(Clone, Serialize)]
pub(super) struct Strike {
    /// The stickman's object.
    pub by: usize,
    /// Where it was a tick ago, and two ticks ago.
    pub trail: [Transform; 2],
    /// Each object is hit once.
    pub hit: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Props {
    scene: Scene,
    /// By object.
    states: Vec<Option<PropState>>,
    /// The props that are being swung, or are in flight from a throw.
    strikes: BTreeMap<usize, Strike>,
}

/// Only props that have been handled. The world covers the rest.
impl Serialize for Props {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.handled().collect::<Vec<_>>(), &self.strikes).serialize(serializer)
    }
}

impl Props {
    /// Adds the props to the world.
    pub fn new(scene: &Scene, world: &mut World) -> Self {
        let state = |(index, object): (usize, &Object)| {
            world.add_prop(index, object).map(|body| PropState {
                body,
                scale: object.scale,
                carried: None,
                ignores: None,
            })
        };
        let mut props = Self {
            states: scene.objects().iter().enumerate().map(state).collect(),
            scene: scene.clone(),
            strikes: BTreeMap::new(),
        };
        for mount in &scene.contents().mounts {
            props.carry(mount.prop, Carrier::Mount, world);
        }
        props
    }

    fn iter(&self) -> impl Iterator<Item = (usize, &PropState)> {
        self.states.iter().enumerate().filter_map(|(index, state)| Some((index, state.as_ref()?)))
    }

    fn handled(&self) -> impl Iterator<Item = (usize, &PropState)> {
        self.iter().filter(|(index, state)| {
            state.carried.is_some()
                || state.ignores.is_some()
                || state.scale != self.scene.objects()[*index].scale
        })
    }

    pub fn get(&self, prop: usize) -> Option<&PropState> {
        self.states[prop].as_ref()
    }

    pub fn is_carried(&self, object: usize) -> bool {
        self.get(object).is_some_and(|state| state.carried.is_some())
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.states[..])
    }

    pub fn transform(&self, prop: usize, world: &World) -> Transform {
        match self.get(prop) {
            Some(PropState { carried: Some((_, transform)), .. }) => *transform,
            Some(PropState { body, scale, .. }) => {
                let (origin, along) = world.place(*body);
                Transform { origin, x_axis: along * scale.x, y_axis: along.perpendicular() * scale.y }
            }
            None => self.scene.objects()[prop].transform(),
        }
    }

    pub fn anchors(&self, prop: usize) -> &[Anchor] {
        self.scene.objects()[prop].prop().map_or(&[], |prop| &prop.anchors)
    }

    pub fn carry(&mut self, prop: usize, carrier: Carrier, world: &mut World) {
        let transform = self.transform(prop, world);
        if let Some(state) = &mut self.states[prop] {
            world.physics.remove_body(state.body);
            *state = PropState {
                body: world.add_presence(prop, transform.origin),
                carried: Some((carrier, transform)),
                ignores: None,
                scale: state.scale,
            };
            self.strikes.remove(&prop);
        }
    }

    /// Puts a carried prop somewhere.
    pub fn place(&mut self, prop: usize, transform: Transform, world: &mut World) {
        if let Some(PropState { body, carried: Some((_, old)), .. }) = &mut self.states[prop] {
            *old = transform;
            world.teleport(*body, transform.origin);
        }
    }

    /// Makes a held prop a body again, exactly where it is. `spin` is in degrees a second.
    pub fn release(&mut self, prop: usize, velocity: Vec2, spin: f64, world: &mut World) {
        let Some(state) = &mut self.states[prop] else { return };
        let Some((Carrier::Hand(holder), transform)) = state.carried.take() else { return };
        let size = self.scene.objects()[prop].scale;
        let (last_place, _) = world.place(state.body);
        let mirror = transform.handedness();
        let (scale, rotation_deg) =
            (vec2(size.x.abs() * mirror, size.y.abs()), (transform.x_axis * mirror).degrees());
        world.physics.remove_body(state.body);
        // An anchor may be any distance from its art, so the prop may be where the solver can't put it.
        let position = Some(transform.origin).filter(|at| at.length() < SOLVER_REACH).unwrap_or(last_place);
        let loose = Object { position, rotation_deg, scale, ..self.scene.objects()[prop].clone() };
        (state.body, state.scale) = (world.add_prop(prop, &loose).unwrap_or(state.body), scale);
        self.strikes.remove(&prop);
        world.launch(state.body, velocity, spin);
        self.ignore(prop, Some(holder), world);
    }

    pub fn ignore(&mut self, prop: usize, figure: Option<usize>, world: &mut World) {
        if let Some(state) = self.states[prop].as_mut().filter(|state| state.ignores != figure) {
            state.ignores = figure;
            world.let_pass(state.body, figure);
        }
    }

    /// Begins a strike by a stickman.
    pub fn strike(&mut self, prop: usize, by: usize, world: &World) {
        self.keep_strike(prop, Strike { by, trail: [self.transform(prop, world); 2], hit: Vec::new() });
    }

    pub fn keep_strike(&mut self, prop: usize, strike: Strike) {
        self.strikes.insert(prop, strike);
    }

    /// Ends every strike. Those that go on are handed back with [`Props::keep_strike`].
    pub fn take_strikes(&mut self) -> BTreeMap<usize, Strike> {
        std::mem::take(&mut self.strikes)
    }

    /// Brings mounted props along. Mounts are in an order in which each host comes first.
    pub fn follow_mounts(&mut self, world: &mut World) {
        let scene = self.scene.clone();
        for mount in &scene.contents().mounts {
            let (host, anchor, scale) = (
                self.transform(mount.host, world),
                &self.anchors(mount.host)[mount.anchor],
                scene.objects()[mount.prop].scale,
            );
            let along = anchor.heading(&host).direction().unwrap_or(vec2(1.0, 0.0));
            let down = along.perpendicular() * host.handedness();
            self.place(
                mount.prop,
                Transform {
                    origin: host.apply(anchor.position),
                    x_axis: along * scale.x,
                    y_axis: down * scale.y,
                },
                world,
            );
        }
    }

    /// After physics: stops what has left the world, and makes props solid to figures that they have left.
    pub fn conclude(
        &mut self,
        abyss_y: f64,
        figure_bounds: impl Fn(usize) -> Option<Rect>,
        world: &mut World,
        log: &mut Log<'_>,
    ) {
        for index in 0..self.states.len() {
            let Some(&PropState { body, ignores, carried: None, .. }) = self.get(index) else { continue };
            if world.stop_below(body, abyss_y) {
                log.add(EventKind::FellOut, index, None);
            }
            if let Some(figure) = ignores.and_then(&figure_bounds)
                && Rect::around(self.scene.objects()[index].placed(&self.transform(index, world)))
                    .is_none_or(|bounds| !bounds.overlaps(figure))
            {
                self.ignore(index, None, world);
            }
        }
        self.follow_mounts(world);
    }
}
