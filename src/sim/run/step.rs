//! One tick: things change, figures act, physics moves, blows land, actions end and rules fire.

use std::collections::BTreeMap;

use super::{IMPACT_MARK_TICKS, ImpactMark, Run};
use crate::model::scene::Part;
use crate::sim::actions::Speakers;
use crate::sim::actor::{Actor, OtherActors};
use crate::sim::event::{Event, EventKind, Log};
use crate::sim::figure::{Body, Surroundings};
use crate::sim::milestones::Milestones;

impl Run {
    /// Plays one tick unless it is paused, and returns what happened.
    pub fn advance(&mut self) -> Vec<Event> {
        if self.paused { Vec::new() } else { self.step() }
    }

    /// Plays one tick, paused or not, and returns what happened. Time stops at one hour.
    pub fn step(&mut self) -> Vec<Event> {
        if self.is_out_of_time() {
            return Vec::new();
        }
        self.tick += 1;
        if self.is_overcrowded() {
            return Vec::new();
        }
        let events = self.change_things();
        let has_motors = self.has_motors();
        let Self {
            scene, entities, world, props, contacts, strikes, actors, planner, linkage, emitters, ..
        } = self;
        let tick = self.tick;
        let kill_plane_y = *self.heights.end();
        let mut around = Surroundings { world, props, contacts, log: Log { scene, entities, tick, events } };

        let speaking = actors.iter().filter(|actor| actor.speech().is_some_and(|speech| !speech.is_silent()));
        let speakers = Speakers::new(speaking.map(|actor| actor.body.place_of(Part::Head)));
        for index in 0..actors.len() {
            let (before, rest) = actors.split_at_mut(index);
            let (actor, after) = rest.split_first_mut().expect("the index is in range");
            actor.act(
                &mut OtherActors { before, after, speakers: &speakers },
                planner,
                strikes,
                emitters,
                has_motors,
                &mut around,
            );
        }
        linkage.note_velocities(around.props, around.world);
        let rushing = if actors.is_empty() { BTreeMap::new() } else { around.world.rushing() };
        around.world.step(|a, b| around.contacts.touch(a, b, tick));
        linkage.break_strained(around.props, around.world, &mut around.log);

        let body_of = |object| Actor::index_in(actors, object).map(|index| &actors[index].body);
        around.props.conclude(
            &self.heights,
            |object| body_of(object).map(Body::bounds),
            around.world,
            &mut around.log,
        );
        let aftermath = strikes.follow(shown_bodies(actors), &mut around);
        for stop in aftermath.stops {
            if let Some(index) = Actor::index_in(actors, stop.striker) {
                actors[index].body.cut_short(stop.share, &mut around);
            }
        }
        let crashes = strikes.crashes(rushing, shown_bodies(actors), &mut around);
        for shove in aftermath.shoves.into_iter().chain(crashes) {
            if let Some(index) = Actor::index_in(actors, shove.object) {
                actors[index].take_blow(&shove);
            }
        }
        emitters.emit(shown_bodies(actors), &mut around);
        for actor in actors.iter_mut() {
            actor.conclude(kill_plane_y, &mut around);
        }
        around.contacts.report(&mut around.log);
        end_waits(actors, &self.milestones, &mut around.log);
        let demands = self.rules.fire(&mut around.log);
        self.effects = demands.effects;
        for (object, orders) in demands.orders {
            if let Some(index) = Actor::index_in(actors, object) {
                actors[index].orders.takeover.extend(orders.takeover);
                actors[index].orders.overlay = orders.overlay;
            }
        }
        let mut events = around.log.events;
        self.place_in_script(&mut events);
        self.milestones.note(&events);
        self.remember_impacts(&events);
        events
    }

    /// An event that is not about one of a skit's actions belongs to the beat that is playing.
    fn place_in_script(&mut self, events: &mut [Event]) {
        let Some(source) = &self.scene.contents().source else { return };
        for event in events {
            let own = event.action_id().and_then(|id| source.actions.get(id).copied());
            self.place = self.place.max(own);
            event.place = own.or(self.place).or_else(|| source.actions.values().min().copied());
        }
    }

    fn remember_impacts(&mut self, events: &[Event]) {
        let tick = self.tick;
        self.recent_impacts.retain(|mark| tick - mark.tick < IMPACT_MARK_TICKS);
        let impacts = events.iter().filter(|event| event.kind == EventKind::Impact);
        let contacts = impacts.filter_map(|impact| impact.contact.as_ref());
        self.recent_impacts.extend(contacts.map(|contact| ImpactMark { tick, point: contact.point }));
    }

    /// Whether a joint has a motor, or a rule may give it one.
    fn has_motors(&self) -> bool {
        self.linkage.began_with_motors() || self.rules.has_motor_rules()
    }
}

/// Ends each `wait_for` whose event has come. The end of one may be what another is waiting for, so this
/// repeats until there are no new events.
fn end_waits(actors: &mut [Actor], milestones: &Milestones, log: &mut Log<'_>) {
    for actor in actors.iter_mut() {
        let tick = log.tick;
        actor.end_wait_if(
            |trigger, _| milestones.has_passed(trigger) || trigger.at.is_some_and(|at| at <= tick),
            log,
        );
    }
    let mut first_new = 0;
    while first_new < log.events.len() {
        let end = log.events.len();
        for actor in actors.iter_mut() {
            actor.end_wait_if(
                |trigger, events| events[first_new..].iter().any(|event| event.matches(trigger)),
                log,
            );
        }
        first_new = end;
    }
}

fn shown_bodies(actors: &[Actor]) -> impl Iterator<Item = &Body> {
    actors.iter().filter(|actor| !actor.is_hidden()).map(|actor| &actor.body)
}
