//! Staging the beats in which a thing changes hands.

use serde_json::json;

use super::blocking::Blocking;
use super::floor::{Distance, Wish};
use super::plan::wait;
use crate::model::prop::EmitterKind;
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::model::scene::{EventKind, Stance};
use crate::skit::script::{Act, Beat, Who};

/// Seconds that one who is to catch, block or dodge waits for it.
pub(super) const PATIENCE: u32 = 30;
/// Between a thrower and a catcher.
const CATCHING: Distance = Distance { least: 330.0, best: 450.0, most: 1000.0 };
/// From one who sits, at which to stand, so that what is put down is within that one's reach.
const SERVING: Distance = Distance { least: 200.0, best: 200.0, most: 220.0 };
const ACROSS_A_TABLE: Distance = Distance { least: 300.0, best: 340.0, most: 420.0 };
/// From what is to be reached, and from one who is to be given something, in the later attempts.
const REACHING: Distance = Distance { least: 60.0, best: 60.0, most: 500.0 };
const GIVING: Distance = Distance { least: 200.0, best: 200.0, most: 600.0 };

impl Blocking<'_> {
    /// Has a figure set down what it holds. A later attempt leaves it to be dropped.
    fn free_hand(&mut self, figure: Who) {
        if self.floor.held_by(figure).is_some() {
            let kind = if self.attempt == 0 && self.floor.is_standing(figure) { "put" } else { "drop" };
            self.plan.add(figure, json!({"type": kind}));
        }
    }

    pub fn take(&mut self, who: Who, thing: Who) {
        self.free_hand(who);
        self.try_from_elsewhere(who, thing);
        self.plan.duty(who, json!({"type": "equip", "prop_id": self.id(thing)}));
    }

    /// After the first attempts, a figure starts from beside what it has to reach, on each side in turn.
    fn try_from_elsewhere(&mut self, who: Who, thing: Who) {
        if self.attempt == 1 {
            self.plan.add(who, json!({"type": "stand"}));
            self.plan.add(who, wait(TICKS_PER_SECOND));
        } else if self.attempt > 1 {
            let wish = self.floor.near(who, thing, REACHING);
            self.send(who, Wish { side: Some(self.side_to_try(who, thing)), ..wish });
        }
    }

    pub fn drop(&mut self, who: Who) {
        // A blow may have knocked it out of the hand already.
        if self.floor.held_by(who).is_some() {
            self.plan.duty(who, json!({"type": "drop"}));
        }
        // The beat is over when it has come down.
        self.plan.add(who, wait(TICKS_PER_SECOND * 4 / 5));
    }

    pub fn put(&mut self, who: Who, thing: Who, on: Option<Who>) {
        let mut action = json!({"type": "put"});
        let mut served = None;
        if let Some(surface) = on {
            action["object_id"] = json!(self.id(surface));
            match self.seated_taker(who, thing, surface) {
                Some(taker) if self.attempt == 0 => {
                    let side = Some(self.floor.side_of(surface, taker));
                    if self.send(who, Wish { side, ..self.floor.near(who, taker, SERVING) }) {
                        self.turn(who, taker);
                        served = Some(taker);
                    }
                }
                _ => self.try_from_elsewhere(who, surface),
            }
        } else {
            self.try_from_elsewhere(who, who);
        }
        self.plan.duty(who, action);
        if let Some((taker, surface)) = served.zip(on) {
            // It leaves room to stand up in.
            let side = Some(self.floor.side_of(surface, taker));
            if self.send(who, Wish { side, ..self.floor.near(who, taker, ACROSS_A_TABLE) }) {
                self.turn(who, taker);
            }
        }
    }

    /// The one who takes a thing next, if that one sits at the surface.
    fn seated_taker(&self, who: Who, thing: Who, surface: Who) -> Option<Who> {
        let mut later = self.later.iter().flat_map(Beat::acts);
        let (taker, _) = later.find(|(_, act)| matches!(act, Act::Take(taken) | Act::TakeFrom { thing: taken, .. } if *taken == thing))?;
        let is_at_it = self.floor.distance(taker, surface) < self.floor.reach(surface) + 90.0;
        let is_seated = self.floor.is_shown(taker) && self.floor.body(taker).stance() == Stance::Sitting;
        (taker != who && is_at_it && is_seated && self.floor.is_standing(who)).then_some(taker)
    }

    pub fn give(&mut self, giver: Who, receiver: Who) {
        self.plan.receivers.push(receiver);
        self.raise(giver);
        self.raise(receiver);
        self.free_hand(receiver);
        if self.attempt % 2 == 1 {
            self.plan.add(receiver, json!({"type": "stand"}));
        }
        self.plan.await_figure(giver, receiver);
        if self.attempt > 1 {
            let wish = self.floor.near(giver, receiver, GIVING);
            self.send(giver, Wish { side: Some(self.side_to_try(giver, receiver)), ..wish });
        }
        self.plan.duty(giver, json!({"type": "give", "to_id": self.id(receiver)}));
    }

    pub fn throw_to(&mut self, who: Who, thing: Who, catcher: Who) {
        self.raise(catcher);
        self.free_hand(catcher);
        if !self.floor.is_standing(catcher) {
            self.plan.add(catcher, json!({"type": "stand"}));
        }
        let distance = self.floor.distance(who, catcher);
        // A lob goes over whoever is between the two.
        let is_lobbed = self.attempt == 0 && (CATCHING.least..=CATCHING.most).contains(&distance);
        if !self.floor.is_standing(who) && self.attempt == 0 && distance < CATCHING.least {
            self.send(catcher, self.floor.near(catcher, who, CATCHING));
        } else if !is_lobbed {
            self.take_range(who, catcher, CATCHING);
        }
        self.turn(catcher, who);
        self.plan.await_figure(who, catcher);
        self.plan.duty(who, json!({"type": "throw", "object_id": self.id(catcher)}));
        let id =
            self.plan.add(catcher, json!({"type": "catch", "prop_id": self.id(thing), "timeout": PATIENCE}));
        self.plan.require(catcher, &id, EventKind::ActionFailed);
    }

    pub fn set_off(&mut self, who: Who, thing: Who) {
        let fires = self.setting.layout.item(thing).emitter() == Some(EmitterKind::Projectile);
        self.plan.duty(who, json!({"type": "use", "duration": if fires { 0.6 } else { 1.5 }}));
        // Whoever is in front of it is the script's business.
        self.plan.victims.extend(self.floor.company());
    }
}
