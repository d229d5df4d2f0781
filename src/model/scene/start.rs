//! When a shot, a title, a fade or a sound begins.

use super::reader::Reader;
use super::trigger::Trigger;
use super::{lints, time};
use crate::json::{Node, Object};

pub(super) const START_KEYS: &[&str] = &["at", "when", "delay"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Start {
    At(u32),
    /// So many ticks after the first event that matches.
    When {
        trigger: Trigger,
        delay: u32,
    },
}

impl Reader<'_> {
    pub(super) fn start(&mut self, entry: Object<'_>) -> Option<Start> {
        let delay = entry.given_member("delay");
        let Some(when) = entry.given_member("when") else {
            if let Some(delay) = delay {
                let problem = "\"delay\" counts from an event, and there is no \"when\" here";
                return self.report(lints::INVALID_VALUE.at(
                    delay.key_span(),
                    problem,
                    "remove it, or add one",
                ));
            }
            return entry.given_member("at").map_or(Some(0), |member| self.time(member)).map(Start::At);
        };
        self.exactly_one(entry, ["at", "when"])?;
        let delay = delay.map_or(Some(0), |member| self.time(member));
        let trigger = self.object(when.value, "trigger").and_then(|trigger| self.trigger(trigger));
        Some(Start::When { trigger: trigger?, delay: delay? })
    }
}

/// The tick that a written entry begins at, unless it waits for an event or its time can't be read.
pub(super) fn written_tick(entry: Node<'_>) -> Option<u32> {
    let entry = entry.as_object()?;
    match entry.given("at") {
        Some(at) => at.as_f64().map_or_else(|| time::parse(at.as_str()?), time::ticks),
        None if entry.given("when").is_some() => None,
        None => Some(0),
    }
}

/// A number that two written entries share if they begin together.
pub(crate) fn written_key(entry: Node<'_>) -> Option<u128> {
    let keys = entry.as_object()?;
    match keys.given("when") {
        Some(when) => Some(when.fingerprint().wrapping_add(keys.given("delay").map_or(0, Node::fingerprint))),
        None => written_tick(entry).map(u128::from),
    }
}
