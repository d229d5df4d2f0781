//! Working out the actions for a beat. This file has what they share, and hands each act to the file for its kind.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::floor::{Distance, Floor, Wish};
use super::plan::{Label, Plan, end_of, face, go_to, wait, wait_for};
use super::setting::Setting;
use crate::base::geometry::Vec2;
use crate::model::rig::Mood;
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::model::scene::{Pace, Stance, reading_time};
use crate::skit::script::{Act, Beat, Deed, Script, Shot, Side, Speech, Toward, Who};

/// From a figure, at which one who goes to it stops.
pub(super) const TALKING: Distance = Distance { least: 200.0, best: 250.0, most: 900.0 };
/// Pixels within which others see what happens, and turn to it.
pub(super) const EARSHOT: f64 = 1100.0;

/// What the beats so far have left, that the run doesn't show.
#[derive(Default)]
pub(super) struct Memory {
    /// By member. It is what `looks` gave.
    pub moods: Vec<Mood>,
    /// Those who have been told where to stand, or which way to face, and have done nothing else since.
    pub placed: BTreeSet<Who>,
    pub turned: BTreeSet<Who>,
    /// Those whose last line was angry, sad or scared.
    pub upset: BTreeSet<Who>,
    /// Those who have spoken or acted, each with whom it was for. The latest is last.
    pub recent: Vec<(Who, Option<Who>)>,
    pub shot: Option<Shot>,
    pub swings: usize,
}

/// When a reaction begins.
#[derive(Clone, Copy)]
pub(super) enum Onset<'a> {
    Soon,
    /// Once most of a line has been heard.
    Late(&'a Speech),
    /// At the end of the action with this ID.
    After(&'a str),
}

impl Onset<'_> {
    pub fn wait(self) -> Value {
        match self {
            Self::Soon => wait(TICKS_PER_SECOND / 3),
            Self::Late(speech) => {
                json!({"type": "wait", "duration": (reading_time(&speech.text) * 6.0).round() / 10.0})
            }
            Self::After(id) => wait_for(end_of(id)),
        }
    }
}

pub(super) struct Blocking<'a> {
    pub script: &'a Script,
    pub setting: &'a Setting<'a>,
    pub memory: &'a Memory,
    pub floor: Floor<'a>,
    pub beat: &'a Beat,
    /// The beats after it.
    pub later: &'a [Beat],
    /// Which way to try it. The first is the most natural.
    pub attempt: usize,
    pub plan: Plan,
}

impl Blocking<'_> {
    /// `labels` has one for each part of the beat.
    pub fn plan(mut self, labels: &[Label]) -> Plan {
        let beat = self.beat;
        let acts = beat.parts.iter().zip(labels).filter_map(|(part, label)| match &part.what {
            Deed::Act(who, act) => Some((*who, act, label)),
            _ => None,
        });
        let mut acts = Vec::from_iter(acts);
        // What goes on in the background has to start first. Those who go somewhere choose their places next.
        acts.sort_by_key(|(who, act, _)| match act {
            Act::Look(_) => 0,
            Act::Say(_) | Act::Play { .. } if self.is_in_background(*who, act) => 1,
            Act::Go { .. } | Act::Enter(_) | Act::Exit(_) => 2,
            Act::Block | Act::Dodge => 3,
            _ => 4,
        });
        for (who, act, label) in &acts {
            self.plan.label = (*label).clone();
            self.act(*who, act);
        }
        for (who, act, label) in &acts {
            self.plan.label = (*label).clone();
            self.follow_up(*who, act);
        }
        self.plan
    }

    pub fn id(&self, who: Who) -> &str {
        &self.script[who].id
    }

    /// Whether a figure has anything to do or to bear in this beat.
    pub fn is_involved(&self, figure: Who) -> bool {
        let is_needed = |act: &Act| {
            act.partner() == Some(figure) && !matches!(act, Act::Go { .. } | Act::Face(_) | Act::Play { .. })
        };
        self.beat.acts().any(|(who, act)| who == figure || is_needed(act))
    }

    /// Whether its body has something to do in this beat.
    pub fn is_occupied(&self, figure: Who) -> bool {
        self.beat.acts().any(|(who, act)| who == figure && act.is_bodily())
    }

    /// What a figure does next, after this beat.
    pub fn next_act(&self, figure: Who) -> Option<&Act> {
        self.later.iter().flat_map(Beat::acts).find(|(who, _)| *who == figure).map(|(_, act)| act)
    }

    pub fn is_in_background(&self, figure: Who, act: &Act) -> bool {
        let mut own = self.beat.acts().filter(|(who, _)| *who == figure);
        let is_acted_on =
            self.beat.acts().any(|(who, it)| who != figure && it.is_bodily() && it.partner() == Some(figure));
        match act {
            Act::Say(_) => is_acted_on || own.any(|(_, other)| !matches!(other, Act::Say(_) | Act::Look(_))),
            _ => self.is_occupied(figure),
        }
    }

    fn act(&mut self, who: Who, act: &Act) {
        let is_done_lying = matches!(act, Act::Say(_) | Act::Look(_) | Act::Fall | Act::GetUp | Act::Stand);
        if !is_done_lying {
            self.raise(who);
        }
        self.get_ready(who, act);
        match *act {
            Act::Say(ref speech) => self.say(who, speech, self.is_in_background(who, act)),
            Act::Go { to, pace } => self.go(who, to, pace),
            Act::Enter(way) => self.enter(who, way),
            Act::Exit(way) => self.exit(who, way),
            Act::Face(toward) => _ = self.plan.duty(who, self.face_action(toward)),
            Act::Jump => _ = self.plan.duty(who, json!({"type": "jump"})),
            Act::SitDown => self.take_stance(who, "sit", self.seat_at_hand(who)),
            Act::Sit(seat) => self.take_stance(who, "sit", seat),
            Act::Lie(seat) => self.take_stance(who, "lie", seat),
            Act::Crouch => self.take_stance(who, "crouch", None),
            Act::Stand | Act::GetUp if self.floor.is_down(who) => self.take_stance(who, "recover", None),
            Act::Stand | Act::GetUp => self.take_stance(who, "stand", None),
            Act::Fall => self.fall(who),
            Act::Take(thing) => self.take(who, thing),
            Act::TakeFrom { thing, giver } if !self.script.is_figure(giver) => self.take(who, thing),
            Act::TakeFrom { giver, .. } => self.give(giver, who),
            Act::Give { to, .. } => self.give(who, to),
            Act::Drop(_) => self.drop(who),
            Act::Put { thing, on } => self.put(who, thing, on),
            Act::ThrowTo { thing, catcher } => self.throw_to(who, thing, catcher),
            Act::ThrowAt { thing, target } => self.throw_at(who, thing, target),
            Act::Aim(target) => self.aim(who, target),
            Act::Shoot(target) => self.shoot(who, target),
            Act::Use(thing) => self.set_off(who, thing),
            Act::Strike { blow, target, is_hard } => self.strike(who, blow, target, is_hard),
            Act::Block | Act::Dodge => self.defend(who, act),
            Act::Look(mood) => self.look(who, mood),
            Act::Play { ref clip, toward } => self.play(who, clip, toward, self.is_in_background(who, act)),
        }
    }

    /// What comes once every part has its own actions: the waits for their ends, and what the others make of it.
    fn follow_up(&mut self, who: Who, act: &Act) {
        let id = self.plan.label.id.clone();
        match *act {
            Act::Say(ref speech) => self.hear(who, speech, self.is_in_background(who, act)),
            _ if self.plan.fumblers.iter().any(|(victim, _)| act.victim() == Some(*victim))
                && !matches!(act, Act::Strike { is_hard: true, .. }) =>
            {
                for (victim, thing) in std::mem::take(&mut self.plan.fumblers) {
                    self.plan.add(victim, wait_for(end_of(&id)));
                    self.plan.add(victim, json!({"type": "equip", "prop_id": self.id(thing)}));
                }
            }
            Act::Fall => self.startle_all(Onset::Soon, &id),
            Act::Strike { target, is_hard: true, .. } if self.plan.felled.contains(&target) => {
                // The fall takes the place of the first wait, and the second is over once it has come to rest.
                let cut_short = self.plan.add(target, wait_for(end_of(&id)));
                self.plan.excused.push(cut_short);
                let at_rest = self.plan.add(target, wait_for(end_of(&id)));
                self.startle_all(Onset::After(&id), &at_rest);
            }
            _ => {}
        }
    }

    /// One who lies can't turn to aim, and one who has lost a thing to a blow has to pick it up before using it.
    fn get_ready(&mut self, who: Who, act: &Act) {
        match *act {
            Act::Aim(_) | Act::Shoot(_) if self.floor.body(who).stance() == Stance::Lying => {
                self.plan.add(who, json!({"type": "stand"}));
            }
            Act::Use(thing)
            | Act::Put { thing, .. }
            | Act::Give { thing, .. }
            | Act::ThrowAt { thing, .. }
            | Act::ThrowTo { thing, .. }
                if self.floor.held_by(who).is_none() && self.floor.bearer(thing) == thing =>
            {
                self.plan.add(who, json!({"type": "equip", "prop_id": self.id(thing)}));
            }
            _ => {}
        }
    }

    /// Gets a figure up, if it is down.
    pub fn raise(&mut self, figure: Who) {
        let is_raised = self
            .plan
            .steps
            .get(&figure)
            .is_some_and(|steps| steps.iter().any(|step| step.what["type"] == "recover"));
        if self.floor.is_down(figure) && !is_raised {
            self.plan.add(figure, json!({"type": "recover"}));
        }
    }

    fn face_action(&self, toward: Toward) -> Value {
        match toward {
            Toward::Member(other) => json!({"type": "face", "object_id": self.id(other)}),
            Toward::Side(side) => face(side),
        }
    }

    /// Turns a figure to a member, unless it faces that already, can't turn, or would sit against the back of its chair.
    pub fn turn(&mut self, figure: Who, to: Who) {
        let side = self.floor.side_of(to, figure);
        let has_moved = self.floor.is_claimed(figure);
        let can_turn = self.floor.can_turn(figure) && self.floor.front_of(figure).is_none();
        if has_moved || (can_turn && self.floor.body(figure).facing != side.facing()) {
            let toward = if self.floor.is_claimed(to) { Toward::Side(side) } else { Toward::Member(to) };
            self.plan.add(figure, self.face_action(toward));
        }
    }

    /// The `go_to` for a place, which is the figure's from now on.
    pub fn way_to(&mut self, figure: Who, place: Vec2, pace: Pace) -> Value {
        self.floor.claim(figure, place.x);
        go_to(place, pace)
    }

    /// Sends a figure to the best place for a wish. Returns whether there is one.
    pub fn send(&mut self, figure: Who, wish: Wish) -> bool {
        let Some(place) = self.floor.mark(figure, wish) else { return false };
        let action = self.way_to(figure, place, Pace::Walk);
        self.plan.add(figure, action);
        true
    }

    /// Has a figure that the script leaves alone wear a mood, until the end of an action.
    pub fn react(&mut self, figure: Who, mood: Mood, from: Onset<'_>, until: &str) {
        if self.memory.moods[figure.0] != Mood::Neutral
            || self.floor.is_down(figure)
            || self.is_involved(figure)
        {
            return;
        }
        self.plan.aside(figure, from.wait());
        self.plan.emote_until(figure, mood, until);
    }

    fn startle_all(&mut self, from: Onset<'_>, until: &str) {
        for figure in Vec::from_iter(self.floor.company()) {
            self.react(figure, Mood::Surprised, from, until);
        }
    }

    /// Sends one of each overlapping pair to a free place. `end` has everybody where the beat left them.
    pub fn make_way(plan: &mut Plan, end: &mut Floor<'_>, may_go: impl Fn(Who) -> bool) -> bool {
        let mut has_sent = false;
        for [a, b] in end.overlaps() {
            let is_free = |(mover, _): &(Who, Who)| may_go(*mover) && end.can_move(*mover);
            let mut choices = Vec::from_iter([(a, b), (b, a)].into_iter().filter(is_free));
            choices.sort_by_key(|(mover, _)| plan.duties.iter().any(|duty| duty.figure == *mover));
            if end.is_claimed(a) || end.is_claimed(b) {
                continue;
            }
            let Some(&(mover, other)) = choices.first() else {
                continue;
            };
            let Some(place) = end.mark(mover, end.near(mover, other, TALKING)) else { continue };
            end.claim(mover, place.x);
            plan.add(mover, go_to(place, Pace::Walk));
            plan.add(mover, face(Side::of(end.x(other) - place.x)));
            has_sent = true;
        }
        has_sent
    }
}
