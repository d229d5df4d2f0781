//! What impact anchors, fists and feet do to the things that they meet.

mod blow;
mod crash;
mod limb;
mod missile;
mod points;
mod prop;
mod targets;
mod threat;

use std::collections::BTreeMap;

use blow::Aftermath;
pub(super) use blow::{Intent, Shove, Stop};
use limb::LimbStrike;
pub(super) use points::striking_points;
use prop::{PropStrike, STILL_TICKS};
pub(super) use threat::{Danger, Path, Threat};

use super::figure::{Body, Surroundings};
use super::hash::hash_fields;
use crate::base::geometry::Vec2;
use crate::model::clip::Limb;
use crate::model::scene::EntityId;

#[derive(Clone, Copy)]
struct LiveThreat {
    threat: Threat,
    /// The last tick that its action kept it up in.
    last_live_tick: u32,
}

hash_fields!(LiveThreat { threat, last_live_tick });

#[derive(Clone, Default)]
pub(super) struct Strikes {
    by_prop: BTreeMap<EntityId, PropStrike>,
    by_figure: BTreeMap<EntityId, LimbStrike>,
    /// By attacker.
    threats: BTreeMap<EntityId, LiveThreat>,
}

hash_fields!(Strikes { by_prop, by_figure, threats });

impl Strikes {
    /// Makes a held prop's impact anchors live for this tick.
    pub fn swing(&mut self, prop: EntityId, wielder: EntityId, intent: Intent, around: &Surroundings<'_>) {
        let tick = around.log.tick;
        match self.by_prop.get_mut(&prop) {
            Some(PropStrike { last_swing_tick: Some(last), .. }) => *last = tick,
            _ => {
                self.by_prop.insert(prop, PropStrike::new(prop, wielder, intent, Some(tick), around));
            }
        }
    }

    /// Makes a loose prop's impact anchors live until it comes to rest.
    pub fn throw(
        &mut self,
        prop: EntityId,
        wielder: EntityId,
        intent: Intent,
        around: &mut Surroundings<'_>,
    ) {
        around.props.set_in_flight(prop, true, around.world);
        self.by_prop.insert(prop, PropStrike::new(prop, wielder, intent, None, around));
    }

    /// Like [`Strikes::throw`], for a projectile. `shooter` is a figure, or else the prop that fired it.
    pub fn shoot(&mut self, prop: EntityId, shooter: EntityId, around: &mut Surroundings<'_>) {
        self.throw(prop, shooter, Intent::new(None, None), around);
    }

    /// Lets others see an attack coming, in this tick and the next.
    pub fn threaten(&mut self, attacker: EntityId, threat: Threat, around: &Surroundings<'_>) {
        self.threats.insert(attacker, LiveThreat { threat, last_live_tick: around.log.tick });
    }

    /// What a figure has in the air, or else the attack that it has begun.
    pub fn threat_from(&self, attacker: EntityId, around: &Surroundings<'_>) -> Option<Threat> {
        let mut in_flight = self.by_prop.iter().filter(|(_, it)| it.wielder == attacker && it.is_in_flight);
        let thrown = in_flight.find_map(|(prop, strike)| {
            let flight = around.props.flight(*prop, around.world)?;
            let path = Path::Throw { flight, radius: around.log.entities[*prop].radius() };
            Some(Threat { path, tick: around.log.tick, target: strike.intent.target })
        });
        thrown.or_else(|| Some(self.threats.get(&attacker)?.threat))
    }

    /// Makes a figure's fist or foot live for this tick.
    pub fn blow(&mut self, figure: EntityId, limb: Limb, intent: Intent, around: &Surroundings<'_>) {
        let strike = self.by_figure.entry(figure).or_insert(LimbStrike {
            limb,
            intent,
            last_live_tick: 0,
            hit: Vec::new(),
            stop: None,
        });
        strike.last_live_tick = around.log.tick;
    }

    /// Whether the strike of a prop, or of a figure's own limb, had hit an object by the last tick.
    pub fn has_hit(&self, striker: EntityId, object: EntityId) -> bool {
        let by_limb = || self.by_figure.get(&striker).map(|strike| &strike.hit);
        self.by_prop
            .get(&striker)
            .map(|strike| &strike.hit)
            .or_else(by_limb)
            .is_some_and(|hit| hit.contains(&object))
    }

    /// Where that strike was stopped in the last tick, if it was.
    pub fn stop_of(&self, striker: EntityId) -> Option<Stop> {
        let by_limb = || self.by_figure.get(&striker)?.stop;
        self.by_prop.get(&striker).and_then(|strike| strike.stop).or_else(by_limb)
    }

    pub fn is_thrown(&self, prop: EntityId) -> bool {
        self.by_prop.get(&prop).is_some_and(|strike| strike.last_swing_tick.is_none())
    }

    /// Keeps a thrown prop from striking the figure that is about to catch it.
    pub fn spare(&mut self, prop: EntityId, catcher: EntityId) {
        if let Some(strike) = self.by_prop.get_mut(&prop).filter(|strike| !strike.hit.contains(&catcher)) {
            strike.hit.push(catcher);
        }
    }

    /// What the props that are no strike's have done to figures in the tick that has just been played. `rushing` has
    /// the velocities that the fast ones had before it.
    pub fn crashes<'a>(
        &self,
        mut rushing: BTreeMap<EntityId, Vec2>,
        bodies: impl Iterator<Item = &'a Body>,
        around: &mut Surroundings<'_>,
    ) -> Vec<Shove> {
        rushing.retain(|prop, _| !self.by_prop.contains_key(prop));
        if rushing.is_empty() {
            return Vec::new();
        }
        bodies.flat_map(|body| crash::shoves(body, &rushing, around)).collect()
    }

    /// Follows every strike through the tick that has just been played. `bodies` are in the order of their objects.
    pub fn follow<'a>(
        &mut self,
        bodies: impl Iterator<Item = &'a Body>,
        around: &mut Surroundings<'_>,
    ) -> Aftermath {
        self.threats.retain(|_, threat| threat.last_live_tick == around.log.tick);
        self.by_figure.retain(|_, strike| strike.last_live_tick == around.log.tick);
        self.by_prop.retain(|prop, strike| match strike.last_swing_tick {
            Some(tick) => tick == around.log.tick && around.props.is_carried(*prop),
            None if around.log.entities[*prop].is_hidden() => false,
            None => strike.still_ticks < STILL_TICKS && !around.props.is_carried(*prop),
        });
        let mut aftermath = Aftermath::default();
        if self.by_prop.is_empty() && self.by_figure.is_empty() {
            return aftermath;
        }
        let bodies: Vec<_> = bodies.collect();
        let body_of = |object| Some(bodies[bodies.binary_search_by_key(&object, |body| body.object).ok()?]);
        for (prop, strike) in &mut self.by_prop {
            let swinger = strike.last_swing_tick.and_then(|_| body_of(strike.wielder));
            strike.follow(*prop, swinger, &bodies, &mut aftermath, around);
        }
        for (figure, strike) in &mut self.by_figure {
            if let Some(body) = body_of(*figure) {
                strike.follow(body, &bodies, &mut aftermath, around);
            }
        }
        aftermath
    }
}
