//! What impact anchors, fists and feet do to the things that they meet.

mod blow;
mod limb;
mod prop;

use std::collections::BTreeMap;

pub(super) use blow::{Intent, Shove};
use limb::LimbStrike;
pub(super) use prop::striking_points;
use prop::{PropStrike, STILL_TICKS};

use super::figure::{Body, Surroundings};
use super::hash::hash_fields;
use crate::model::clip::Limb;
use crate::model::scene::EntityId;

#[derive(Clone, Default)]
pub(super) struct Strikes {
    by_prop: BTreeMap<EntityId, PropStrike>,
    by_figure: BTreeMap<EntityId, LimbStrike>,
}

hash_fields!(Strikes { by_prop, by_figure });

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
    pub fn throw(&mut self, prop: EntityId, wielder: EntityId, around: &Surroundings<'_>) {
        self.by_prop.insert(prop, PropStrike::new(prop, wielder, Intent::new(None, None), None, around));
    }

    /// Makes a figure's fist or foot live for this tick.
    pub fn blow(&mut self, figure: EntityId, limb: Limb, intent: Intent, around: &Surroundings<'_>) {
        let strike = self.by_figure.entry(figure).or_insert(LimbStrike {
            limb,
            intent,
            last_live_tick: 0,
            hit: Vec::new(),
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

    /// Follows every strike through the tick that has just been played.
    pub fn follow<'a>(
        &mut self,
        body_of: impl Fn(EntityId) -> Option<&'a Body>,
        around: &mut Surroundings<'_>,
    ) -> Vec<Shove> {
        self.by_figure.retain(|_, strike| strike.last_live_tick == around.log.tick);
        self.by_prop.retain(|prop, strike| match strike.last_swing_tick {
            Some(tick) => tick == around.log.tick && around.props.is_carried(*prop),
            None => strike.still_ticks < STILL_TICKS && !around.props.is_carried(*prop),
        });
        let mut shoves = Vec::new();
        for (prop, strike) in &mut self.by_prop {
            let swinger = strike.last_swing_tick.and_then(|_| body_of(strike.wielder));
            shoves.extend(strike.follow(*prop, swinger, around));
        }
        for (figure, strike) in &mut self.by_figure {
            if let Some(body) = body_of(*figure) {
                shoves.extend(strike.follow(body, around));
            }
        }
        shoves
    }
}
