//! What happens in a run.

use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::document::words::{Keyword, excerpt, keywords};
use crate::scene::{Action, Scene, TriggerKind};

keywords! {
    pub(crate) enum EventKind {
        ActionStarted = "action_started",
        ActionFinished = "action_finished",
        ActionInterrupted = "action_interrupted",
        Arrived = "arrived",
        Blocked = "blocked",
        SpeechFinished = "speech_finished",
        EnteredArea = "entered_area",
        Collided = "collided",
        Landed = "landed",
        FellOut = "fell_out",
        RuleFired = "rule_fired",
    }
}

impl EventKind {
    /// The trigger that listens for it, if one does.
    pub fn trigger(self) -> Option<TriggerKind> {
        TriggerKind::parse(self.name())
    }
}

/// Something that happened in a tick. It serializes as `simulate --format json` shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub(crate) tick: u32,
    pub(crate) kind: EventKind,
    /// Each object is its place in the scene and its ID.
    pub(crate) source: (usize, Arc<str>),
    pub(crate) target: Option<(usize, Arc<str>)>,
    pub(crate) action: Option<Arc<Action>>,
    pub(crate) rule: Option<Arc<str>>,
}

impl Event {
    /// The tick that it happened in.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Its type, such as `arrived`. Later versions may add types.
    pub fn name(&self) -> &'static str {
        self.kind.name()
    }

    /// The ID of the object that it happened to.
    pub fn source_id(&self) -> &str {
        &self.source.1
    }

    /// The ID of the other object, if there is one.
    pub fn target_id(&self) -> Option<&str> {
        self.target.as_ref().map(|(_, id)| &**id)
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("tick", &self.tick)?;
        map.serialize_entry("type", &self.kind)?;
        map.serialize_entry("source_id", self.source_id())?;
        map.serialize_entry("target_id", &self.target_id())?;
        self.action.iter().try_for_each(|action| map.serialize_entry("action_type", action.type_name()))?;
        self.rule.iter().try_for_each(|rule| map.serialize_entry("rule_id", rule))?;
        map.end()
    }
}

/// One line that is safe to print, without the time.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", excerpt(self.source_id()), self.kind)?;
        self.rule
            .as_deref()
            .into_iter()
            .chain(self.target_id())
            .try_for_each(|id| write!(f, " {}", excerpt(id)))?;
        self.action.iter().try_for_each(|action| write!(f, ": {action}"))
    }
}

/// Collects the events of one tick.
pub(super) struct Log<'a> {
    pub scene: &'a Scene,
    pub tick: u32,
    pub events: Vec<Event>,
}

impl Log<'_> {
    pub fn add(&mut self, kind: EventKind, source: usize, target: Option<usize>) -> &mut Event {
        let named = |index: usize| (index, self.scene.objects()[index].id.clone());
        self.events.push_mut(Event {
            tick: self.tick,
            kind,
            source: named(source),
            target: target.map(named),
            action: None,
            rule: None,
        })
    }

    pub fn about(&mut self, kind: EventKind, actor: usize, action: &Arc<Action>) {
        self.add(kind, actor, None).action = Some(action.clone());
    }
}
