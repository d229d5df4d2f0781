//! Staging what a figure does with its own body: going somewhere, taking a stance, a look or a clip.

use serde_json::json;

use super::blocking::{Blocking, TALKING};
use super::floor::{Distance, Wish};
use super::plan::{emote, paced};
use crate::model::rig::Mood;
use crate::model::scene::{Pace, Stance};
use crate::skit::script::{Act, Who, Written};

/// From a thing, at which one who goes to it stops.
const BESIDE: Distance = Distance { least: 45.0, best: 60.0, most: 700.0 };
/// From the nearest figure, at which to lie down.
const LYING_APART: Distance = Distance { least: 330.0, best: 330.0, most: 900.0 };
/// Pixels within which a plain `sits` means the seat that is there.
const NEAR_A_SEAT: f64 = 130.0;

impl Blocking<'_> {
    pub fn go(&mut self, who: Who, to: Who, pace: Pace) {
        let partner = self.floor.bearer(to);
        let wish = match partner {
            _ if self.script.is_figure(partner) => {
                Wish { side: self.floor.front_of(partner), ..self.floor.near(who, partner, TALKING) }
            }
            _ if self.setting.layout.is_door(to) => {
                Wish { least: 0.0, best: 0.0, ..self.floor.near(who, to, BESIDE) }
            }
            _ => self.floor.near(who, to, BESIDE),
        };
        let is_followed = self.is_occupied(partner) && !self.floor.is_claimed(partner);
        let is_level =
            self.floor.run().entities()[self.floor.entity(to)].prop().is_some() || self.script.is_figure(to);
        let mark =
            if self.attempt == 0 && is_level && !is_followed { self.floor.mark(who, wish) } else { None };
        match mark {
            Some(place) => {
                let action = self.way_to(who, place, pace);
                self.plan.duty(who, action);
                if wish.best > 0.0 {
                    self.turn(who, to);
                }
            }
            None => _ = self.plan.duty(who, paced(json!({"type": "go_to", "object_id": self.id(to)}), pace)),
        }
        if self.script.is_figure(partner)
            && !self.is_involved(partner)
            && !self.memory.turned.contains(&partner)
        {
            self.turn(partner, who);
        }
    }

    /// A free seat that a figure stands at, or the one that it is on.
    pub fn seat_at_hand(&self, figure: Who) -> Option<Who> {
        let floor = &self.floor;
        let is_free = |seat: &Who| {
            let is_on_it =
                |other: &Who| *other != figure && floor.body(*other).support() == Some(floor.entity(*seat));
            floor.company().filter(is_on_it).count() < self.setting.layout.item(*seat).marked_seats()
        };
        let seats =
            self.setting.layout.things().filter(|who| self.setting.layout.item(*who).marked_seats() > 0);
        let mut near = seats.filter(|seat| floor.distance(figure, *seat) < floor.reach(*seat) + NEAR_A_SEAT);
        if self.attempt == 0 { near.find(is_free) } else { None }
    }

    pub fn take_stance(&mut self, who: Who, kind: &str, seat: Option<Who>) {
        let mut action = json!({"type": kind});
        if let Some(seat) = seat {
            action["object_id"] = json!(self.id(seat));
        }
        // Two who go down on one spot could not be told apart, and nor could they step aside.
        let neighbour = self
            .floor
            .nearest_figure(who)
            .filter(|other| self.floor.distance(who, *other) < LYING_APART.least);
        if let Some(other) = neighbour
            && kind == "lie"
            && seat.is_none()
            && self.floor.is_standing(who)
        {
            self.send(who, self.floor.near(who, other, LYING_APART));
        }
        self.plan.duty(who, action);
    }

    pub fn fall(&mut self, who: Who) {
        self.plan.main(who, json!({"type": "ragdoll"}));
        self.plan.victims.push(who);
    }

    pub fn look(&mut self, who: Who, mood: Mood) {
        let mut action = emote(mood);
        if self.beat.acts().all(|(other, act)| other != who || matches!(act, Act::Look(_))) {
            action["duration"] = json!(1);
        }
        self.plan.main(who, action);
    }

    pub fn play(&mut self, who: Who, clip: &Written<String>, toward: Option<Who>, is_background: bool) {
        let mut action = json!({"type": "play", "clip": clip.what});
        if is_background {
            action["background"] = json!(true);
        } else if let Some(other) = toward {
            action["object_id"] = json!(self.id(other));
        }
        if self.floor.body(who).stance() == Stance::Lying && toward.is_some() {
            self.plan.add(who, json!({"type": "stand"}));
        }
        self.plan.duty(who, action);
    }
}
