//! Triggers, as a program builds them.

use serde_json::{Map, Value, json};

use crate::base::geometry::Vec2;
use crate::model::scene::{ActionKind, TriggerKind};

/// Which events a rule or a `wait_for` listens for.
///
/// Each method narrows it. An edit is refused if its trigger has a filter that its kind of event doesn't take.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Trigger {
    kind: TriggerKind,
    filters: Map<String, Value>,
}

impl Trigger {
    /// Listens for every event of a kind.
    pub fn new(kind: TriggerKind) -> Self {
        Self { kind, filters: Map::new() }
    }

    /// Goes off when the scene reaches so many seconds.
    pub fn time(seconds: f64) -> Self {
        Self::new(TriggerKind::Time).with("at", json!(seconds))
    }

    /// Only events whose source is this object or joint.
    pub fn source_id(self, id: &str) -> Self {
        self.with("source_id", id.into())
    }

    /// Only events whose target is this object.
    pub fn target_id(self, id: &str) -> Self {
        self.with("target_id", id.into())
    }

    /// Only arrivals at this place.
    pub fn position(self, position: Vec2) -> Self {
        self.with("position", position.to_json())
    }

    /// Only actions of this kind, for `ActionStarted`, `ActionFinished` and `ActionFailed`.
    pub fn action_type(self, kind: ActionKind) -> Self {
        self.with("action_type", json!(kind))
    }

    /// Only events of the action with this [`id`](crate::Action::id).
    pub fn action_id(self, id: &str) -> Self {
        self.with("action_id", id.into())
    }

    fn with(mut self, key: &str, value: Value) -> Self {
        self.filters.insert(key.into(), value);
        self
    }

    pub(super) fn to_json(&self) -> Result<Value, String> {
        let is_allowed = |key: &str| key == "source_id" || self.kind.filter_keys().contains(&key);
        if let Some(key) = self.filters.keys().find(|key| !is_allowed(key)) {
            return Err(format!("the trigger {} takes no `{key}`", self.kind));
        }
        let mut trigger = Map::from_iter([("type".into(), json!(self.kind))]);
        trigger.extend(self.filters.clone());
        Ok(trigger.into())
    }
}
