//! What impact anchors, fists and feet do to the things that they meet.

mod blow;
mod limb;
mod prop;

use std::collections::BTreeMap;

pub(super) use blow::{Intent, Shove};
use limb::LimbStrike;
pub(super) use prop::striking_points;
use prop::{STILL_TICKS, Strike};

use super::figure::{Body, Surroundings};
use super::hash::hash_fields;
use crate::clip::Limb;

#[derive(Clone, Default)]
pub(super) struct Strikes {
    by_prop: BTreeMap<usize, Strike>,
    by_figure: BTreeMap<usize, LimbStrike>,
}

hash_fields!(Strikes { by_prop, by_figure });

impl Strikes {
    /// Makes a held prop's impact anchors live for this tick.
    pub fn swing(&mut self, prop: usize, by: usize, intent: Intent, around: &Surroundings<'_>) {
        let tick = around.log.tick;
        match self.by_prop.get_mut(&prop) {
            Some(Strike { swung_in: Some(last), .. }) => *last = tick,
            _ => _ = self.by_prop.insert(prop, Strike::new(prop, by, intent, Some(tick), around)),
        }
    }

    /// Makes a loose prop's impact anchors live until it comes to rest.
    pub fn throw(&mut self, prop: usize, by: usize, around: &Surroundings<'_>) {
        self.by_prop.insert(prop, Strike::new(prop, by, Intent::new(None, None), None, around));
    }

    /// Makes a figure's fist or foot live for this tick.
    pub fn blow(&mut self, figure: usize, limb: Limb, intent: Intent, around: &Surroundings<'_>) {
        let strike =
            self.by_figure.entry(figure).or_insert(LimbStrike { limb, intent, live_in: 0, hit: Vec::new() });
        strike.live_in = around.log.tick;
    }

    /// Whether the strike of a prop, or of a figure's own limb, had hit an object by the last tick.
    pub fn has_hit(&self, striker: usize, object: usize) -> bool {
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
        body_of: impl Fn(usize) -> Option<&'a Body>,
        around: &mut Surroundings<'_>,
    ) -> Vec<Shove> {
        self.by_figure.retain(|_, strike| strike.live_in == around.log.tick);
        self.by_prop.retain(|prop, strike| match strike.swung_in {
            Some(tick) => tick == around.log.tick && around.props.is_carried(*prop),
            None => strike.still_ticks < STILL_TICKS && !around.props.is_carried(*prop),
        });
        let mut shoves = Vec::new();
        for (prop, strike) in &mut self.by_prop {
            let swinger = strike.swung_in.and_then(|_| body_of(strike.by));
            shoves.extend(strike.follow(*prop, swinger, around));
        }
        for (body, strike) in
            self.by_figure.iter_mut().filter_map(|(figure, it)| Some((body_of(*figure)?, it)))
        {
            shoves.extend(strike.follow(body, around));
        }
        shoves
    }
}
