//! One way to play a beat: what each figure does, and what has to come of it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::base::geometry::Vec2;
use crate::json::Span;
use crate::model::rig::Mood;
use crate::model::scene::time::short_seconds;
use crate::model::scene::{EventKind, Pace};
use crate::skit::script::{Side, Who, Written};
use crate::skit::sheet::add_keys;

/// The trigger for the end of an action.
pub(super) fn end_of(id: &str) -> Value {
    json!({"type": "action_finished", "action_id": id})
}

pub(super) fn start_of(id: &str) -> Value {
    json!({"type": "action_started", "action_id": id})
}

pub(super) fn wait_for(event: Value) -> Value {
    json!({"type": "wait_for", "event": event})
}

/// A whole number of seconds has no decimals.
pub(super) fn seconds(ticks: u32) -> Value {
    let seconds = short_seconds(ticks);
    if seconds.fract() == 0.0 { json!(seconds as u32) } else { json!(seconds) }
}

pub(super) fn wait(ticks: u32) -> Value {
    json!({"type": "wait", "duration": seconds(ticks)})
}

pub(super) fn face(side: Side) -> Value {
    json!({"type": "face", "facing": side.facing()})
}

pub(super) fn emote(mood: Mood) -> Value {
    json!({"type": "emote", "mood": mood})
}

pub(super) fn go_to(place: Vec2, pace: Pace) -> Value {
    paced(json!({"type": "go_to", "target": whole_pixels(place)}), pace)
}

pub(super) fn paced(mut action: Value, pace: Pace) -> Value {
    if pace == Pace::Run {
        action["pace"] = json!(pace);
    }
    action
}

pub(super) fn whole_pixels(point: Vec2) -> Value {
    json!({"x": point.x.round() as i64, "y": point.y.round() as i64})
}

/// The part of a beat that actions are being made for.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Label {
    /// The ID of the action that the script asks for. Those that serve it have a number after that.
    pub id: String,
    pub span: Span,
}

/// An action that the script asks for.
#[derive(Clone, PartialEq)]
pub(super) struct Duty {
    pub figure: Who,
    pub label: Label,
    /// The type of the event that says it went wrong.
    pub failure: EventKind,
}

/// Something thrown or shot has to get somewhere, which may be after the action is over.
#[derive(Clone, PartialEq)]
pub(super) struct Landing {
    pub figure: Who,
    pub missile: Who,
    pub target: Who,
    pub label: Label,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Plan {
    pub label: Label,
    /// By figure.
    pub steps: BTreeMap<Who, Vec<Written<Value>>>,
    /// The last action of each figure that the beat waits for. The first of them keeps the beat's time.
    pub ends: Vec<(Who, String)>,
    pub rules: Vec<Written<Value>>,
    pub duties: Vec<Duty>,
    /// The IDs of the actions that are meant to fail, or to be interrupted.
    pub excused: Vec<String>,
    pub landings: Vec<Landing>,
    /// Those who may be hit, and those of them who have to go down.
    pub victims: Vec<Who>,
    pub felled: Vec<Who>,
    /// Those who let go of what would shield them, each with that.
    pub fumblers: Vec<(Who, Who)>,
    /// Those who are handed something.
    pub receivers: Vec<Who>,
    /// Where the camera has to be, if that matters to the beat.
    pub view: Option<Value>,
    /// The X of the left and right edges of that picture.
    pub edges: Option<[f64; 2]>,
    pub captions: Vec<Written<Value>>,
    /// The beat lasts for at least so long.
    pub least_ticks: u32,
    /// How many numbers its IDs have used.
    pub count: usize,
}

impl Plan {
    /// An empty one whose IDs go on from this one's.
    pub fn sequel(&self) -> Self {
        Self { label: self.label.clone(), count: self.count, ..Self::default() }
    }

    fn push(&mut self, figure: Who, id: String, action: Value) -> String {
        let mut step = json!({"type": action["type"], "id": id});
        add_keys(&mut step, &action);
        self.steps.entry(figure).or_default().push(Written::at(self.label.span.clone(), step));
        id
    }

    fn hold_for(&mut self, figure: Who, id: String) -> String {
        match self.ends.iter_mut().find(|(who, _)| *who == figure) {
            Some((_, last)) => last.clone_from(&id),
            None => self.ends.push((figure, id.clone())),
        }
        id
    }

    /// An action that the beat doesn't wait for. Returns its ID.
    pub fn aside(&mut self, figure: Who, action: Value) -> String {
        self.count += 1;
        self.push(figure, format!("{}.{}", self.label.id, self.count), action)
    }

    /// An action that serves the one which the script asks for.
    pub fn add(&mut self, figure: Who, action: Value) -> String {
        let id = self.aside(figure, action);
        self.hold_for(figure, id)
    }

    /// The action that the script asks for, where that can't go wrong.
    pub fn main(&mut self, figure: Who, action: Value) -> String {
        let is_background = action["background"] == true;
        let id = self.push(figure, self.label.id.clone(), action);
        if is_background { id } else { self.hold_for(figure, id) }
    }

    /// The action that the script asks for.
    pub fn duty(&mut self, figure: Who, action: Value) -> String {
        let failure = if action["type"] == "go_to" { EventKind::Blocked } else { EventKind::ActionFailed };
        let id = self.main(figure, action);
        self.require(figure, &id, failure);
        id
    }

    pub fn require(&mut self, figure: Who, id: &str, failure: EventKind) {
        self.duties.push(Duty {
            figure,
            label: Label { id: id.into(), span: self.label.span.clone() },
            failure,
        });
    }

    /// Has one figure wait for all that another has been given so far.
    pub fn await_figure(&mut self, waiter: Who, other: Who) {
        if let Some((_, id)) = self.ends.iter().find(|(who, _)| *who == other) {
            self.add(waiter, wait_for(end_of(id)));
        }
    }

    /// Has a figure wear a mood until the end of an action. The beat doesn't wait for that.
    pub fn emote_until(&mut self, figure: Who, mood: Mood, until: &str) {
        self.aside(figure, emote(mood));
        self.aside(figure, wait_for(end_of(until)));
        self.aside(figure, emote(Mood::Neutral));
    }

    /// Has one figure wait for all the rest. Returns it, and the action whose end is that of the beat.
    pub fn close(&mut self) -> Option<(Who, String)> {
        let ends = self.ends.clone();
        let ((keeper, _), others) = ends.split_first()?;
        for (_, id) in others {
            self.add(*keeper, wait_for(end_of(id)));
        }
        self.ends.first().cloned()
    }
}
