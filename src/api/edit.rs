//! Typed edits to a paused run.

use serde_json::{Value, json};

use super::action::Action;
use super::rule::Rule;
use crate::model::scene::edits::OpKind;
use crate::sim::{Refusal, Run};

/// A change to a queue or a rule of a paused run.
///
/// `actor` is the ID of a stickman. An `index` is a place in its queue as that stands, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are explained above")]
pub enum Edit<'a> {
    /// Adds an action at the end of a queue.
    Append { actor: &'a str, action: &'a Action },
    /// Adds an action before a pending one.
    Insert { actor: &'a str, index: usize, action: &'a Action },
    /// Changes a pending action, or restarts the running one as this.
    Replace { actor: &'a str, index: usize, action: &'a Action },
    /// Moves a pending action to the place `to`.
    Move { actor: &'a str, index: usize, to: usize },
    /// Removes an action, and stops it if it is running.
    Remove { actor: &'a str, index: usize },
    /// Removes every action of a queue.
    Clear { actor: &'a str },
    /// Adds a rule.
    AddRule(&'a Rule),
    /// Changes the rule that has this one's ID.
    ReplaceRule(&'a Rule),
    /// Removes the rule with this ID.
    RemoveRule(&'a str),
}

impl Edit<'_> {
    /// As an entry of an edit list. Going through that form gives typed edits the same checks as written ones.
    fn to_json(self) -> Result<Value, String> {
        let edit = match self {
            Self::Append { actor, action } => {
                json!({"op": OpKind::Append, "actor": actor, "action": action.to_step()?})
            }
            Self::Insert { actor, index, action } => {
                json!({"op": OpKind::Insert, "actor": actor, "index": index, "action": action.to_step()?})
            }
            Self::Replace { actor, index, action } => {
                json!({"op": OpKind::Replace, "actor": actor, "index": index, "action": action.to_step()?})
            }
            Self::Move { actor, index, to } => {
                json!({"op": OpKind::Move, "actor": actor, "index": index, "to": to})
            }
            Self::Remove { actor, index } => json!({"op": OpKind::Remove, "actor": actor, "index": index}),
            Self::Clear { actor } => json!({"op": OpKind::Clear, "actor": actor}),
            Self::AddRule(rule) => json!({"op": OpKind::AddRule, "rule": rule.to_json()?}),
            Self::ReplaceRule(rule) => json!({"op": OpKind::ReplaceRule, "rule": rule.to_json()?}),
            Self::RemoveRule(id) => json!({"op": OpKind::RemoveRule, "rule_id": id}),
        };
        match key_of_null(&edit) {
            Some(key) => Err(format!("`{key}` is not a finite number")),
            None => Ok(edit),
        }
    }
}

/// A number that is not finite becomes `null` in JSON, which the reader would take for a parameter left out.
fn key_of_null(value: &Value) -> Option<&str> {
    match value {
        Value::Object(members) => members
            .iter()
            .find_map(|(key, value)| if value.is_null() { Some(key.as_str()) } else { key_of_null(value) }),
        Value::Array(items) => items.iter().find_map(key_of_null),
        _ => None,
    }
}

impl Run {
    /// Edits a queue or a rule of a paused run. It is [`Run::edit`], with types in place of JSON.
    ///
    /// ```
    /// use stickstage::{Action, Edit, Run, Scene};
    ///
    /// let (scene, _) = Scene::load("scenes/greeting.scene")?;
    /// let mut run = Run::start(&scene);
    /// run.pause();
    /// run.submit(Edit::Append { actor: "sam", action: &Action::speak("Goodbye") })?;
    /// run.resume();
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn submit(&mut self, edit: Edit<'_>) -> Result<(), Refusal> {
        self.edit(&edit.to_json().map_err(Refusal)?.to_string())
    }
}
