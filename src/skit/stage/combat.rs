//! Staging blows, throws and shots: from where each is made, and how it is met.

use serde_json::{Value, json};

use super::blocking::Blocking;
use super::floor::{Distance, Wish};
use super::handling::PATIENCE;
use super::plan::{Landing, end_of, face, start_of, wait, wait_for, whole_pixels};
use crate::base::geometry::vec2;
use crate::model::prop::EmitterKind;
use crate::model::rig::Mood;
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::model::scene::{Part, SwingStyle};
use crate::skit::script::{Act, Blow, Side, Who};

/// From the target.
const STRIKING: Distance = Distance { least: 160.0, best: 220.0, most: 700.0 };
const THROWING: Distance = Distance { least: 260.0, best: 420.0, most: 1150.0 };
const SHOOTING: Distance = Distance { least: 240.0, best: 420.0, most: 1300.0 };
const AIMING: Distance = Distance { least: 290.0, best: 350.0, most: 1300.0 };
const SPRAYING: Distance = Distance { least: 240.0, best: 300.0, most: 460.0 };
/// From the attacker, for one who was in the line of the attack.
const OUT_OF_THE_WAY: Distance = Distance { least: 200.0, best: 220.0, most: 1500.0 };
/// From this attempt on, a victim drops what keeps getting in the way, and picks it up afterwards.
const FUMBLING_ATTEMPT: usize = 6;

impl Blocking<'_> {
    /// The side of a target that a figure is on, or on every other attempt the far one.
    pub fn side_to_try(&self, who: Who, target: Who) -> Side {
        let offset = self.floor.x(who) - self.floor.x(target);
        Side::of(if self.attempt.is_multiple_of(2) { offset } else { -offset - f64::EPSILON })
    }

    /// Sends a figure to where it has a clear line at a good distance, unless it has one. Later attempts try other
    /// distances, and then the far side.
    pub fn take_range(&mut self, who: Who, target: Who, range: Distance) {
        let wish = Wish { needs_clear_line: true, ..self.floor.near(who, target, range) };
        let is_in_range = (wish.least..=wish.most).contains(&self.floor.distance(who, target));
        if self.attempt % FUMBLING_ATTEMPT < 2 && is_in_range && self.floor.has_clear_line(who, target) {
            return;
        }
        let wish = match self.attempt % FUMBLING_ATTEMPT {
            0 | 1 => wish,
            2 | 3 => Wish { side: Some(self.side_to_try(who, target)), ..wish },
            _ => Wish { side: Some(self.side_to_try(who, target)), best: wish.least, ..wish },
        };
        self.find_line(who, target, wish);
    }

    /// Those in the way step aside if they all can, which is quicker and plainer to see than a walk around them.
    fn find_line(&mut self, who: Who, target: Who, wish: Wish) {
        let between = self.floor.between(who, target);
        let is_cleared = self.attempt == 0
            && self.floor.distance(who, target) <= wish.most
            && !between.is_empty()
            && between.iter().all(|other| !self.is_involved(*other) && self.floor.can_move(*other));
        if is_cleared || !self.send(who, wish) {
            self.clear_line(who, target, wish);
        }
    }

    /// Those who are in the way step behind the attacker.
    fn clear_line(&mut self, who: Who, target: Who, wish: Wish) {
        let side = self.floor.side_of(who, target);
        if self.floor.distance(who, target) < wish.least {
            self.send(who, Wish { side: Some(side), needs_clear_line: false, ..wish });
        }
        let is_between = |other: &Who| {
            let is_free = !self.is_involved(*other)
                && *other != self.floor.bearer(target)
                && self.floor.can_move(*other);
            is_free
                && self.floor.side_of(*other, target) == side
                && self.floor.distance(*other, target) < self.floor.distance(who, target)
        };
        for other in Vec::from_iter(self.floor.company().filter(is_between)) {
            if self.send(other, Wish { side: Some(side), ..self.floor.near(other, who, OUT_OF_THE_WAY) }) {
                self.turn(other, who);
                self.plan.await_figure(who, other);
            }
        }
    }

    /// Notes who is attacked, and gets that one ready: with empty hands in a late attempt, and on its feet if it
    /// defends itself. Returns whether it does.
    fn confront(&mut self, who: Who, target: Who) -> bool {
        let victim = self.floor.bearer(target);
        if self.script.is_figure(victim) {
            self.plan.victims.push(victim);
        }
        let is_defended = self.beat.is_defended_by(target);
        let may_fumble = self.attempt >= FUMBLING_ATTEMPT
            && !is_defended
            && self.script.is_figure(target)
            && !self.is_occupied(target);
        if may_fumble && let Some(thing) = self.floor.held_by(target) {
            self.plan.add(target, wait_for(start_of(&self.plan.label.id)));
            self.plan.add(target, json!({"type": "drop"}));
            self.plan.fumblers.push((target, thing));
        }
        if is_defended {
            // It has to be on its feet before the attack begins.
            let steps = self.plan.steps.get(&target).into_iter().flatten();
            let ready = steps
                .filter(|step| ["recover", "stand", "crouch"].iter().any(|kind| step.what["type"] == *kind));
            if let Some(id) = ready.filter_map(|step| step.what["id"].as_str()).next_back().map(end_of) {
                self.plan.add(who, wait_for(id));
            }
        }
        is_defended
    }

    /// An attack that is blocked or dodged is meant to fail.
    fn attack(&mut self, who: Who, action: Value, is_defended: bool) {
        if is_defended {
            let id = self.plan.main(who, action);
            self.plan.excused.push(id);
        } else {
            self.plan.duty(who, action);
        }
    }

    pub fn strike(&mut self, who: Who, blow: Blow, target: Who, is_hard: bool) {
        let is_defended = self.confront(who, target);
        let attempt = self.attempt % FUMBLING_ATTEMPT;
        let is_armed = blow == Blow::Hit && self.floor.held_by(who).is_some();
        let tries_far_side = if is_armed { attempt >= 3 } else { attempt % 2 == 1 };
        if tries_far_side || !self.floor.has_clear_line(who, target) || (!is_armed && attempt > 1) {
            let side = tries_far_side.then(|| self.floor.side_of(target, who));
            let wish = Wish { needs_clear_line: true, side, ..self.floor.near(who, target, STRIKING) };
            self.find_line(who, target, wish);
        }
        let is_figure = self.script.is_figure(target);
        if is_figure && !self.is_occupied(target) && !tries_far_side && self.attempt < 2 {
            self.turn(target, who);
        }
        let mut action = match blow {
            _ if is_armed => {
                let styles = [SwingStyle::Overhead, SwingStyle::Sweep, SwingStyle::Thrust];
                json!({"type": "swing", "style": styles[(self.memory.swings + self.attempt) % styles.len()]})
            }
            Blow::Kick => json!({"type": "play", "clip": "kick"}),
            // A fist can't get to all that a foot can.
            Blow::Hit if attempt > 3 => json!({"type": "play", "clip": "kick"}),
            Blow::Hit | Blow::Punch => json!({"type": "play", "clip": "punch"}),
        };
        action["object_id"] = json!(self.id(target));
        if is_hard {
            action["strength"] = json!(1);
        }
        self.attack(who, action, is_defended);
        if is_hard && is_figure && !is_defended {
            self.plan.felled.push(target);
        }
    }

    pub fn defend(&mut self, who: Who, defence: &Act) {
        let Some((attacker, attack)) = self.beat.attack_on(who) else { return };
        if matches!(attack, Act::Shoot(_)) {
            self.plan.duty(who, json!({"type": "crouch"}));
            return;
        }
        if !self.floor.is_standing(who) && self.attempt > 0 {
            self.plan.add(who, json!({"type": "stand"}));
        }
        let kind = if *defence == Act::Block { "block" } else { "dodge" };
        self.plan.duty(who, json!({"type": kind, "object_id": self.id(attacker), "timeout": PATIENCE}));
    }

    /// A blow at the chest may meet what the target holds, so later attempts go for another part.
    fn aimed(&self, kind: &str, target: Who) -> Value {
        let mut action = json!({"type": kind, "object_id": self.id(target)});
        if self.script.is_figure(target) && self.attempt > 0 {
            action["part"] = json!([Part::Head, Part::Chest, Part::Head, Part::Legs][(self.attempt - 1) % 4]);
        }
        action
    }

    fn expect_landing(&mut self, figure: Who, missile: Who, target: Who) {
        self.plan.landings.push(Landing { figure, missile, target, label: self.plan.label.clone() });
    }

    pub fn throw_at(&mut self, who: Who, thing: Who, target: Who) {
        let is_defended = self.confront(who, target);
        // It may fly over those who sit, which saves a walk around them.
        let between = self.floor.between(who, target);
        let is_lofted = self.attempt == 0
            && self.floor.distance(who, target) <= THROWING.most
            && !between.is_empty()
            && between.iter().all(|other| !self.floor.is_standing(*other));
        if !is_lofted {
            self.take_range(who, target, THROWING);
        }
        self.plan.duty(who, self.aimed("throw", target));
        if !is_defended && self.can_be_hit(target) {
            self.expect_landing(who, thing, target);
        }
    }

    /// Some things, such as a door, are mostly only drawn.
    fn can_be_hit(&self, target: Who) -> bool {
        let object = &self.floor.run().entities()[self.floor.entity(target)];
        let is_furniture = object.fixing().is_fixed || object.prop().is_none();
        self.script.is_figure(target) || (!is_furniture && self.floor.bearer(target) == target)
    }

    pub fn aim(&mut self, who: Who, target: Who) {
        if self.floor.distance(who, target) < AIMING.least && self.floor.is_standing(who) && self.attempt == 0
        {
            self.send(who, self.floor.near(who, target, AIMING));
        }
        self.plan.duty(who, self.aimed("aim", target));
        let held = self.plan.add(who, wait(TICKS_PER_SECOND * 2 / 3));
        if self.script.is_figure(target) && !self.beat.acts().any(|(other, _)| other == target) {
            self.turn(target, who);
            if self.memory.moods[target.0] == Mood::Neutral {
                self.plan.emote_until(target, Mood::Scared, &held);
            }
        }
    }

    pub fn shoot(&mut self, who: Who, target: Who) {
        let is_dodged = self.confront(who, target);
        let weapon = self.floor.held_by(who);
        let kind = weapon.and_then(|thing| self.setting.layout.item(thing).emitter());
        self.take_range(who, target, if kind == Some(EmitterKind::Spray) { SPRAYING } else { SHOOTING });
        let aim = if is_dodged {
            let head = self.floor.base(target).y - self.floor.body(target).figure.height();
            json!({"type": "aim", "target": whole_pixels(vec2(self.floor.x(target), head))})
        } else {
            self.aimed("aim", target)
        };
        self.plan.add(who, aim);
        self.plan.add(who, wait(TICKS_PER_SECOND / 2));
        let fires = kind == Some(EmitterKind::Projectile);
        let shot = self.plan.duty(who, json!({"type": "use", "duration": if fires { 0.5 } else { 1.2 }}));
        if !matches!(self.next_act(who), Some(Act::Shoot(_) | Act::Aim(_) | Act::Use(_))) {
            // This lowers the weapon, which would else follow what it has hit.
            self.plan.add(who, face(self.floor.side_of(target, who)));
        }
        match weapon {
            _ if is_dodged => {
                self.plan.add(target, wait_for(end_of(&shot)));
                self.plan.add(target, json!({"type": "stand"}));
            }
            Some(weapon) if fires && self.can_be_hit(target) => self.expect_landing(who, weapon, target),
            _ => {}
        }
    }
}
