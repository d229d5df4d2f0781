//! The start of a tick: what rules have asked of props and joints, and projectiles that come and go.

use std::sync::Arc;

use super::Run;
use crate::json::limits;
use crate::model::scene::{Effect, EntityId, ObjectKind};
use crate::sim::actor::Actor;
use crate::sim::emitters::{LiveProjectile, Outlet, Shot};
use crate::sim::event::{Contact, Event, EventKind, Log};
use crate::sim::figure::{Build, Surroundings};
use crate::sim::route::Planner;
use crate::sim::strikes::Strikes;

/// A shot with more momentum than this moves whoever fires it back. It is a mass times pixels a second.
const STAGGERING_MOMENTUM: f64 = 1500.0;

impl Run {
    /// Returns what happened.
    pub(super) fn change_things(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        for effect in std::mem::take(&mut self.effects) {
            self.bring_about(effect, &mut events);
        }
        for shot in std::mem::take(&mut self.emitters.shots) {
            self.fire(shot, &mut events);
        }
        let surplus = self.projectiles.live.len().saturating_sub(limits::LIVE_PROJECTILES);
        let live = std::mem::take(&mut self.projectiles.live);
        for (place, projectile) in live.into_iter().enumerate() {
            if place < surplus || projectile.last_tick <= self.tick {
                self.set_hidden(projectile.object, true, &mut events);
            } else {
                self.projectiles.live.push_back(projectile);
            }
        }
        events
    }

    /// Works on the world, the props and the figures, and adds what happens to `events`.
    fn with_surroundings(
        &mut self,
        events: &mut Vec<Event>,
        work: impl FnOnce(&mut Parts<'_>, &mut Surroundings<'_>),
    ) {
        let Self { scene, entities, world, props, contacts, actors, strikes, tick, .. } = self;
        let log = Log { scene, entities, tick: *tick, events: std::mem::take(events) };
        let mut around = Surroundings { world, props, contacts, log };
        work(&mut Parts { actors, strikes }, &mut around);
        *events = around.log.events;
    }

    fn bring_about(&mut self, effect: Effect, events: &mut Vec<Event>) {
        match effect {
            Effect::Undo(joint) => self.linkage.undo(&[joint], &mut self.props, &mut self.world),
            Effect::Drive { joint, speed } => self.linkage.drive(joint, speed, &mut self.world),
            Effect::Loosen(prop) => self.loosen(prop),
            Effect::Show(prop) => self.set_hidden(prop, false, events),
            Effect::Hide(prop) => self.set_hidden(prop, true, events),
            Effect::Push { prop, velocity, spin } => {
                if let Some(body) = self.props.body(prop) {
                    self.world.speed_up(body, velocity, spin);
                }
            }
            Effect::Use { prop, anchor, ticks } => {
                let holder = self.props.holder(prop);
                self.emitters.start(Outlet { prop, anchor }, holder, self.tick + ticks.max(1) - 1);
            }
        }
    }

    /// Changes a prop in the run's own table.
    fn change_entity(&mut self, prop: EntityId, change: impl FnOnce(&mut ObjectKind)) {
        // Maps of routes have the fixed props in them, and are shared with the run's copies.
        if self.entities[prop].fixing().is_fixed {
            self.planner = Planner::default();
        }
        change(&mut Arc::make_mut(&mut self.entities)[prop].kind);
        self.props.follow_table(&self.entities, &mut self.world);
    }

    fn loosen(&mut self, prop: EntityId) {
        if !self.entities[prop].fixing().is_fixed {
            return;
        }
        let Some(body) = self.props.body(prop) else {
            return;
        };
        self.change_entity(prop, |kind| {
            if let ObjectKind::Prop { fixing, .. } = kind {
                fixing.is_fixed = false;
            }
        });
        self.world.loosen(body);
    }

    /// For a figure or a prop. Whoever holds a prop that is hidden lets go of it.
    fn set_hidden(&mut self, object: EntityId, is_hidden: bool, events: &mut Vec<Event>) {
        if let Some(index) = Actor::index_in(&self.actors, object) {
            return self.actors[index].set_hidden(is_hidden, &mut self.world);
        }
        if self.entities[object].is_hidden() == is_hidden {
            return;
        }
        if let Some(holder) = self.props.holder(object) {
            self.with_surroundings(events, |parts, around| parts.actor(holder).body.release(around));
        }
        self.change_entity(object, |kind| {
            if let ObjectKind::Prop { entrance, .. } = kind {
                entrance.is_hidden = is_hidden;
            }
        });
        self.props.set_present(object, !is_hidden, &mut self.world);
        if self.props.connections.is_jointed(object) {
            self.linkage.follow_presence(object, &self.entities, &mut self.props, &mut self.world);
        }
    }

    fn fire(&mut self, shot: Shot, events: &mut Vec<Event>) {
        let gun = shot.outlet.prop;
        let count = self.projectiles.counts.entry(gun).or_default();
        let has_more = self.entities.len() - self.scene.objects().len() < limits::PROJECTILES;
        if !has_more {
            return;
        }
        let Some(object) = shot.projectile(*count + 1, &self.entities) else { return };
        *count += 1;
        let velocity = object.entrance().velocity;
        let momentum = velocity * object.mass();
        let projectile = Arc::make_mut(&mut self.entities).push(object);
        self.props.follow_table(&self.entities, &mut self.world);
        let last_tick = self.tick + shot.lifetime_ticks(&self.entities);
        self.projectiles.live.push_back(LiveProjectile { object: projectile, last_tick });
        self.with_surroundings(events, |parts, around| {
            let shooter = shot.wielder.unwrap_or(gun);
            around.props.let_pass(
                projectile,
                Some(if around.props.body(gun).is_some() { gun } else { shooter }),
                around.world,
            );
            parts.strikes.shoot(projectile, shooter, around);
            if let Some(body) = around.props.body(gun) {
                around.world.apply_impulse_at(body, -momentum, shot.muzzle.at);
            }
            if let Some(wielder) = shot.wielder {
                let body = &mut parts.actor(wielder).body;
                body.recoil();
                if momentum.length() > STAGGERING_MOMENTUM {
                    body.shove(-momentum / Build::of(&body.figure).mass());
                }
            }
            let anchor = shot.outlet.anchor_id(around.log.entities);
            let contact =
                Contact::new(around.log.party(shooter), anchor, shot.muzzle.at, Some(velocity.length()));
            around.log.add(EventKind::Fired, gun, Some(projectile)).contact = Some(contact);
        });
    }
}

struct Parts<'a> {
    actors: &'a mut [Actor],
    strikes: &'a mut Strikes,
}

impl Parts<'_> {
    fn actor(&mut self, figure: EntityId) -> &mut Actor {
        &mut self.actors[Actor::index_in(self.actors, figure).expect("only a figure holds a prop")]
    }
}
