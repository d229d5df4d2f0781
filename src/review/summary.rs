//! The state of a run and what led to it, for people and for programs.

use std::fmt::Write;

use serde::{Serialize, Serializer};

use crate::base::escape::excerpt;
use crate::base::geometry::{Vec2, snap, tidy, wrap_degrees};
use crate::base::words::{counted, grouped};
use crate::export::timeline::{self, Places};
use crate::model::prop::Hand;
use crate::model::rig::Facing;
use crate::model::scene::time::{short_seconds, timestamp};
use crate::model::scene::{EntityId, ObjectKind, ObjectRole, Posture, Reason, Stance};
use crate::sim::{Body, Ending, Event, History, Outcome, QueueEntry, REVISION, Run, Status};

/// Pixels and degrees. Physics is in single precision, so further decimals would only be noise.
const PRECISION: f64 = 1e-4;

#[derive(Serialize)]
pub(crate) struct Summary<'a> {
    tick: u32,
    timestamp: String,
    hash: String,
    revision: u32,
    #[serde(serialize_with = "by_id")]
    objects: Vec<(&'a str, ObjectState<'a>)>,
    events: &'a [Event],
    /// How many more there were than are listed.
    events_omitted: usize,
}

fn by_id<S: Serializer>(objects: &[(&str, ObjectState<'_>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(objects.iter().map(|(id, state)| (id, state)))
}

#[derive(Serialize)]
struct ObjectState<'a> {
    r#type: ObjectRole,
    x: f64,
    y: f64,
    rotation_deg: f64,
    posture: Option<Posture>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stance: Option<Stance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    facing: Option<Facing>,
    queue: Vec<QueueRow<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    missing: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    holding: Option<HoldState<'a>>,
}

#[derive(Serialize)]
struct HoldState<'a> {
    prop_id: &'a str,
    grip: &'a str,
    hand: Hand,
    wrist: Vec2,
}

#[derive(Serialize)]
struct QueueRow<'a> {
    r#type: &'a str,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
}

impl<'a> QueueRow<'a> {
    fn new(entry: &'a QueueEntry, run: &Run) -> Self {
        Self {
            r#type: entry.step.action.type_name(),
            status: run.status(entry),
            at: entry.step.at.map(short_seconds),
            outcome: entry.ending.map(Ending::outcome),
            reason: entry.ending.and_then(Ending::reason),
        }
    }
}

impl<'a> ObjectState<'a> {
    fn new(index: EntityId, run: &'a Run) -> Self {
        let object = &run.entities()[index];
        let transform = run.transform(index);
        let actor = run.actor(index);
        // A hand may have mirrored a prop, which then shows as a negative X scale would.
        let is_mirrored = transform.handedness() < 0.0;
        let was_authored_mirrored = object.scale.x * object.scale.y < 0.0;
        let x_sign = if is_mirrored == was_authored_mirrored && actor.is_none() {
            object.scale.x.signum()
        } else if is_mirrored {
            -1.0
        } else {
            1.0
        };
        let rounded = |value| tidy(snap(value, PRECISION));
        let entries = actor.into_iter().flat_map(|actor| actor.queue.entries());
        Self {
            r#type: object.role(),
            x: rounded(transform.origin.x),
            y: rounded(transform.origin.y),
            rotation_deg: wrap_degrees(rounded((transform.x_axis * x_sign).degrees())),
            posture: actor.map(|actor| actor.body.posture()),
            stance: actor.map(|actor| actor.body.stance()),
            facing: actor.map(|actor| actor.body.facing),
            queue: entries.map(|entry| QueueRow::new(entry, run)).collect(),
            holding: actor.and_then(|actor| HoldState::new(&actor.body, run)),
            hidden: run.is_hidden(index),
            missing: matches!(object.kind, ObjectKind::Placeholder { .. }),
        }
    }
}

impl<'a> HoldState<'a> {
    fn new(body: &Body, run: &'a Run) -> Option<Self> {
        let held = body.held()?;
        let prop = &run.entities()[held.prop];
        Some(Self {
            prop_id: &prop.id,
            grip: &prop.prop()?.anchors[held.grip].id,
            hand: held.hand,
            wrist: body.pose().wrist(&body.figure, held.hand).snapped(PRECISION),
        })
    }
}

pub(crate) fn json<'a>(run: &'a Run, history: &'a History) -> Summary<'a> {
    let objects = run.entities().with_ids();
    let objects = objects.map(|(index, object)| (&*object.id, ObjectState::new(index, run)));
    Summary {
        tick: run.tick(),
        timestamp: run.timestamp(),
        hash: run.state_hash(),
        revision: REVISION,
        objects: objects.collect(),
        events: &history.events,
        events_omitted: history.omitted,
    }
}

/// The timeline, each queue's statuses, the time and the hash.
pub(crate) fn text(run: &Run, history: &History, places: Places) -> String {
    let timeline = timeline(run, history, places);
    let queues = queues(run);
    let state = if run.is_idle() { "At rest" } else { "Paused" };
    let time = run.timestamp();
    let tick = run.tick();
    let hash = run.state_hash();
    format!("{timeline}{queues}\n{state} at {time} (tick {tick}), hash {hash}\n").trim_start().into()
}

/// A line for each event and each edit.
fn timeline(run: &Run, history: &History, places: Places) -> String {
    let mut lines = timeline::lines(&history.events, places);
    lines.extend(
        run.edits().iter().map(|edit| (edit.tick, format!("edit {}", excerpt(&edit.json.to_string())))),
    );
    lines.sort_by_key(|(tick, _)| *tick);

    let mut text = String::new();
    for (tick, line) in lines {
        let _ = writeln!(text, "{}  {line}", timestamp(tick));
    }
    if history.omitted > 0 {
        let _ = writeln!(
            text,
            "and {} later, beyond the limit of {}",
            counted(history.omitted, "event"),
            grouped(history.events.len())
        );
    }
    text
}

/// A paragraph for each stickman.
fn queues(run: &Run) -> String {
    let mut text = String::new();
    for actor in run.actors() {
        let id = excerpt(&run.entities()[actor.object()].id);
        let feet = actor.body.feet();
        let _ = writeln!(
            text,
            "\n{id}: {} at ({}, {})",
            actor.body.posture(),
            tidy(snap(feet.x, 0.1)),
            tidy(snap(feet.y, 0.1))
        );
        // A skit's timeline has all that its queues would say.
        let entries = if run.scene().contents().source.is_some() { &[] } else { actor.queue.entries() };
        for (index, entry) in entries.iter().enumerate() {
            let trouble = entry.ending.and_then(Ending::trouble);
            let trouble = trouble.map(|trouble| format!(" ({trouble})")).unwrap_or_default();
            let _ = writeln!(text, "  {index:>2}  {:11}  {}{trouble}", run.status(entry), entry.step);
        }
        for action in actor.reactive() {
            let _ = writeln!(text, "      from a rule  {action}");
        }
    }
    text
}
