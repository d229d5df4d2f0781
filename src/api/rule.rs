//! Rules, as a program builds them.

use serde_json::{Value, json};

use super::action::Action;
use super::trigger::Trigger;
use crate::base::geometry::Vec2;
use crate::model::scene::EffectKind;

/// When an event happens, stickmen act and things change.
///
/// ```
/// use stickstage::{Action, Rule, Trigger, TriggerKind};
///
/// let arrival = Trigger::new(TriggerKind::Arrived).source_id("sam");
/// let welcome = Rule::new("welcome", arrival).action("ann", Action::speak("You came!")).once();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Rule {
    id: String,
    trigger: Trigger,
    /// Each with the ID of the stickman who does it.
    actions: Vec<(String, Action)>,
    /// As a file has them.
    effects: Vec<Value>,
    once: bool,
}

impl Rule {
    /// A rule with no actions yet.
    pub fn new(id: &str, trigger: Trigger) -> Self {
        Self { id: id.into(), trigger, actions: Vec::new(), effects: Vec::new(), once: false }
    }

    /// Adds an action for the stickman with this ID.
    pub fn action(mut self, actor: &str, action: Action) -> Self {
        self.actions.push((actor.into(), action));
        self
    }

    /// Undoes the joint with this ID, or lets the fixed prop move.
    pub fn release(self, id: &str) -> Self {
        self.effect(EffectKind::Release, id, json!({}))
    }

    /// Adds to a prop's velocity, in pixels a second.
    pub fn push(self, prop: &str, velocity: Vec2) -> Self {
        self.effect(EffectKind::Push, prop, json!({"velocity": velocity.to_json()}))
    }

    /// Drives a hinge in degrees a second, or a slider in pixels a second.
    pub fn motor(self, joint: &str, speed: f64) -> Self {
        self.effect(EffectKind::Motor, joint, json!({"speed": speed}))
    }

    /// Brings a hidden prop or stickman into the scene.
    pub fn show(self, id: &str) -> Self {
        self.effect(EffectKind::Show, id, json!({}))
    }

    /// Takes a prop or a stickman out of the scene.
    pub fn hide(self, id: &str) -> Self {
        self.effect(EffectKind::Hide, id, json!({}))
    }

    /// Sets off a prop's first emitter for so many seconds.
    pub fn fire(self, prop: &str, duration: f64) -> Self {
        self.effect(EffectKind::Use, prop, json!({"duration": duration}))
    }

    fn effect(mut self, kind: EffectKind, target: &str, params: Value) -> Self {
        self.effects.push(json!({"type": kind, "target_id": target, "params": params}));
        self
    }

    /// Makes it fire only the first time.
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    pub(super) fn to_json(&self) -> Result<Value, String> {
        let actions = self.actions.iter().map(|(actor, action)| action.to_rule_action(actor));
        let actions = actions.chain(self.effects.iter().cloned().map(Ok)).collect::<Result<Vec<_>, _>>()?;
        Ok(json!({"id": self.id, "trigger": self.trigger.to_json()?, "actions": actions, "once": self.once}))
    }
}
