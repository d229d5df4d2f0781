//! Staging a line: whom it is for, how near the two stand, and how the listeners take it.

use serde_json::json;

use super::blocking::{Blocking, EARSHOT, Onset, TALKING};
use super::floor::{Distance, Wish};
use super::plan::{end_of, seconds, wait_for};
use crate::base::geometry::Vec2;
use crate::model::rig::Mood;
use crate::model::scene::{Pace, reading_time, time};
use crate::skit::inventory::speak;
use crate::skit::read::words::key_of_text;
use crate::skit::script::{Act, Beat, Manner, Speech, Who, Written};

/// Pixels between two who talk: the least, and the most for a whisper, for a plain line and for a yell.
const NEAREST: f64 = 150.0;
const FARTHEST_WHISPER: f64 = 480.0;
const FARTHEST_LINE: f64 = 640.0;
const FARTHEST_YELL: f64 = 1100.0;
/// Pixels from the listener at which one who was too far stops.
const AFTER_APPROACH: f64 = 340.0;
/// Beats that are looked through for who answers.
const LOOK_AHEAD: usize = 4;

impl Blocking<'_> {
    /// The one that the line names, or else the one that the speaker has to do with, or else the nearest.
    pub fn addressee(&self, speaker: Who, speech: &Speech) -> Option<Who> {
        if speech.manner == Some(Manner::Thinking) {
            return None;
        }
        let others = Vec::from_iter(self.floor.company().filter(|who| *who != speaker));
        let phrases = Vec::from_iter(speech.text.split([',', '.', '!', '?', ';', ':']).map(key_of_text));
        let named =
            others.iter().copied().filter(|who| phrases.contains(&key_of_text(&self.script[*who].name)));
        let own = self.beat.acts().filter(|(who, _)| *who == speaker).filter_map(|(_, act)| act.partner());
        let answering = self.later.iter().take(1).flat_map(Beat::acts);
        let answering = answering.filter(|(_, act)| act.partner() == Some(speaker)).map(|(who, _)| who);
        let last = self
            .memory
            .recent
            .iter()
            .rev()
            .flat_map(|(who, partner)| if *who == speaker { *partner } else { Some(*who) });
        let next = self.later.iter().take(LOOK_AHEAD).flat_map(Beat::acts).map(|(who, _)| who);
        let found =
            named.chain(own).chain(answering).chain(last).chain(next).find(|who| others.contains(who));
        found.or_else(|| self.floor.nearest_figure(speaker))
    }

    pub fn say(&mut self, who: Who, speech: &Speech, is_background: bool) {
        let mut action = speak(speech);
        if self.beat.brings_on(who) {
            // It is said once the speaker is in sight.
            return;
        }
        if !self.floor.is_shown(who) {
            let duration = seconds(time::ticks(reading_time(&speech.text)).unwrap_or_default());
            let text = format!("{}: {}", self.script[who].name, speech.text);
            let caption = json!({"text": text, "kind": "caption", "duration": duration});
            self.plan.captions.push(Written::at(self.plan.label.span.clone(), caption));
            self.plan.main(who, action);
            return;
        }
        let listener = if self.is_occupied(who) { None } else { self.addressee(who, speech) };
        let place = if is_background {
            None
        } else {
            listener.and_then(|other| self.better_place(who, other, speech))
        };
        if place.is_none()
            && !self.floor.body(who).is_aiming()
            && let Some(other) = listener
        {
            self.turn(who, other);
        }
        if is_background || place.is_some() {
            action["background"] = json!(true);
        }
        let id = self.plan.main(who, action);
        if let (Some(place), Some(other)) = (place, listener) {
            let walk = self.way_to(who, place, Pace::Walk);
            self.plan.add(who, walk);
            self.turn(who, other);
            self.plan.add(who, wait_for(end_of(&id)));
        }
    }

    /// Where a speaker walks to while it speaks, if it is too near or too far.
    fn better_place(&self, who: Who, listener: Who, speech: &Speech) -> Option<Vec2> {
        let farthest = match speech.manner {
            Some(Manner::Whispering) => FARTHEST_WHISPER,
            Some(Manner::Yelling) => FARTHEST_YELL,
            _ => FARTHEST_LINE,
        };
        let distance = self.floor.distance(who, listener) / self.floor.scale(who, listener);
        let is_too_far = distance > farthest && !self.memory.placed.contains(&who);
        let may_go = self.attempt == 0 && self.floor.can_move(who) && !self.is_occupied(listener);
        let front = self.floor.front_of(listener);
        let is_behind = front.is_some_and(|side| side != self.floor.side_of(who, listener))
            && !self.memory.placed.contains(&who);
        // One who is scared keeps away, and one who is about to throw or shoot would only have to walk back.
        let keeps_range = speech.mood == Some(Mood::Scared)
            || matches!(
                self.next_act(who),
                Some(Act::ThrowAt { .. } | Act::ThrowTo { .. } | Act::Shoot(_) | Act::Aim(_))
            );
        if !may_go || !(distance < NEAREST || (!keeps_range && (is_too_far || is_behind))) {
            return None;
        }
        let best = if is_too_far { AFTER_APPROACH } else { TALKING.best };
        let wish = self.floor.near(who, listener, Distance { best, most: farthest, ..TALKING });
        self.floor.mark(who, Wish { side: front, ..wish })
    }

    /// The line of one who comes on in this beat. It has an ID of its own.
    pub fn say_on_entering(&mut self, who: Who) {
        for (_, act) in self.beat.acts().filter(|(other, _)| *other == who) {
            if let Act::Say(speech) = act {
                let mut action = speak(speech);
                action["background"] = json!(true);
                self.plan.aside(who, action);
            }
        }
    }

    /// Has the beat wait for a line, and those who hear it turn and react.
    pub fn hear(&mut self, speaker: Who, speech: &Speech, is_background: bool) {
        let steps = self.plan.steps.get(&speaker).into_iter().flatten();
        let spoken =
            steps.filter(|step| step.what["type"] == "speak").find_map(|step| step.what["id"].as_str());
        let Some(id) = spoken.map(String::from) else { return };
        if is_background {
            self.plan.add(speaker, wait_for(end_of(&id)));
        }
        if !self.floor.company().any(|who| who == speaker) {
            return;
        }
        let Some(addressee) = self.addressee(speaker, speech) else {
            return;
        };
        let hears = |who: &Who| {
            *who == addressee || (*who != speaker && self.floor.distance(*who, speaker) < EARSHOT)
        };
        for listener in Vec::from_iter(self.floor.company().filter(hears)) {
            let is_held = self.memory.turned.contains(&listener) || self.floor.body(listener).is_aiming();
            if !self.is_involved(listener) && !is_held && !self.floor.is_claimed(listener) {
                self.turn(listener, speaker);
            }
            let is_moved = listener == addressee || speech.manner == Some(Manner::Yelling);
            match (self.answer_of(listener), reaction(speech)) {
                // The script has a reaction of its own.
                (Some(Act::Look(_) | Act::Play { .. }), _) => {}
                (Some(&Act::Say(Speech { mood: Some(mood), .. })), _) => {
                    self.react(listener, mood, Onset::Late(speech), &id)
                }
                // One who has just been upset is not cheered up so easily.
                (_, Some(Mood::Happy)) if self.memory.upset.contains(&listener) => {}
                (_, Some(mood)) if is_moved => self.react(listener, mood, Onset::Soon, &id),
                (None, None) if is_moved && self.may_nod(listener, speech) => self.nod(listener, speech),
                _ => {}
            }
        }
    }

    /// What a figure does in the next beat that anybody acts in.
    fn answer_of(&self, listener: Who) -> Option<&Act> {
        let next = self.later.iter().take(LOOK_AHEAD).find(|beat| beat.acts().next().is_some())?;
        next.acts().find(|(who, _)| *who == listener).map(|(_, act)| act)
    }

    /// A long, calm statement gets a nod.
    fn may_nod(&self, listener: Who, speech: &Speech) -> bool {
        let is_calm = speech.text.ends_with('.') && speech.mood.is_none() && reading_time(&speech.text) > 2.0;
        let is_free = !self.is_involved(listener)
            && self.floor.can_turn(listener)
            && !self.floor.body(listener).is_aiming();
        is_calm && is_free && self.memory.moods[listener.0] == Mood::Neutral
    }

    fn nod(&mut self, listener: Who, speech: &Speech) {
        self.plan.aside(listener, Onset::Late(speech).wait());
        self.plan.aside(listener, json!({"type": "play", "clip": "nod", "background": true}));
    }
}

/// The face that a line gets.
fn reaction(speech: &Speech) -> Option<Mood> {
    match (speech.mood, speech.manner) {
        (Some(Mood::Angry), Some(Manner::Yelling)) => Some(Mood::Scared),
        (Some(Mood::Happy), _) => Some(Mood::Happy),
        (Some(Mood::Angry | Mood::Scared | Mood::Surprised), _) | (_, Some(Manner::Yelling)) => {
            Some(Mood::Surprised)
        }
        _ => None,
    }
}
