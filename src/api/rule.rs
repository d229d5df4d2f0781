//! Rules, as a program builds them.

use serde_json::{Value, json};

use super::action::Action;
use super::trigger::Trigger;

/// When an event happens, stickmen act.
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
    once: bool,
}

impl Rule {
    /// A rule with no actions yet.
    pub fn new(id: &str, trigger: Trigger) -> Self {
        Self { id: id.into(), trigger, actions: Vec::new(), once: false }
    }

    /// Adds an action for the stickman with this ID.
    pub fn action(mut self, actor: &str, action: Action) -> Self {
        self.actions.push((actor.into(), action));
        self
    }

    /// Makes it fire only the first time.
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    pub(super) fn to_json(&self) -> Result<Value, String> {
        let actions = self.actions.iter().map(|(actor, action)| action.to_rule_action(actor));
        let actions = actions.collect::<Result<Vec<_>, _>>()?;
        Ok(json!({"id": self.id, "trigger": self.trigger.to_json()?, "actions": actions, "once": self.once}))
    }
}
