//! A rule that is being written. It is the rule's own JSON, so keys that the editor doesn't show are kept.

use serde_json::{Value, json};

use super::labels::trigger_line;
use crate::base::geometry::Vec2;
use crate::base::words::Keyword;
use crate::editor::stage::StageEditor;
use crate::editor::{Outcome, Refused};
use crate::model::scene::TriggerKind;
use crate::model::scene::edits::{Op, RuleName};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Row {
    Name,
    Trigger,
    Source,
    /// Whatever narrows this kind of trigger, by its key.
    Filter(&'static str),
    Once,
    Action(usize),
    AddAction,
    AddEffect,
    Done,
}

pub(super) struct RuleDraft {
    /// The rule that this will replace.
    replaces: Option<RuleName>,
    pub rule: Value,
    pub row: usize,
    /// Whether any action has an `id` that the trigger could name.
    has_action_ids: bool,
}

/// Sets a member of an object, or removes it for `None`.
pub(super) fn set(object: &mut Value, key: &str, value: Option<Value>) {
    if let Some(members) = object.as_object_mut() {
        match value {
            Some(value) => members.insert(key.into(), value),
            None => members.shift_remove(key),
        };
    }
}

/// A value as a row shows it. `none` is shown for a missing one.
fn text(value: &Value, none: &str) -> String {
    match value {
        Value::Null => none.to_owned(),
        Value::String(text) => text.clone(),
        Value::Object(_) => {
            format!("({}, {})", value["x"].as_f64().unwrap_or(0.0), value["y"].as_f64().unwrap_or(0.0))
        }
        other => other.to_string(),
    }
}

/// Who acts, how, and the most telling parameter.
fn action_summary(action: &Value) -> String {
    let keys = [
        "text",
        "target",
        "clip",
        "prop_id",
        "object_id",
        "to_id",
        "facing",
        "velocity",
        "speed",
        "duration",
    ];
    let detail = keys.into_iter().map(|key| &action["params"][key]).find(|value| !value.is_null());
    let detail = detail.map_or(String::new(), |value| text(value, ""));
    format!("{} {} {detail}", text(&action["target_id"], "?"), text(&action["type"], "?"))
}

impl RuleDraft {
    /// A rule for when the selected figure arrives, anywhere or at one waypoint.
    pub fn new(editor: &StageEditor, waypoint: Option<Vec2>) -> Self {
        let id = editor.free_rule_id();
        let mut trigger = json!({"type": TriggerKind::Arrived});
        let figure = editor.selected_actor().and(editor.selected_object());
        set(&mut trigger, "source_id", figure.map(|object| json!(*object.id)));
        set(&mut trigger, "position", waypoint.map(Vec2::to_json));
        let rule = json!({"id": id, "trigger": trigger, "actions": []});
        Self { replaces: None, rule, row: 1, has_action_ids: !editor.action_ids().is_empty() }
    }

    /// A rule that is too broken to show gets empty parts to start from.
    pub fn of(editor: &StageEditor, name: RuleName, rule: Value) -> Self {
        let mut rule = if rule.is_object() { rule } else { json!({}) };
        if !rule["trigger"].is_object() {
            rule["trigger"] = json!({});
        }
        if !rule["actions"].is_array() {
            rule["actions"] = json!([]);
        }
        Self { replaces: Some(name), rule, row: 1, has_action_ids: !editor.action_ids().is_empty() }
    }

    /// The edit that puts it in the scene.
    pub fn op(&self, editor: &StageEditor) -> Outcome<Op> {
        let rule = editor.run().scene().rule_from(&self.rule).map_err(Refused)?;
        Ok(match &self.replaces {
            Some(name) => Op::ReplaceRule(name.clone(), rule),
            None => Op::AddRule(rule),
        })
    }

    pub fn kind(&self) -> Option<TriggerKind> {
        self.rule["trigger"]["type"].as_str().and_then(TriggerKind::parse)
    }

    pub fn actions(&self) -> &[Value] {
        self.rule["actions"].as_array().map_or(&[], Vec::as_slice)
    }

    pub fn rows(&self) -> Vec<Row> {
        let is_offered =
            |key: &str| key != "action_id" || self.has_action_ids || !self.rule["trigger"][key].is_null();
        let mut rows = vec![Row::Name, Row::Trigger];
        if self.kind() != Some(TriggerKind::Time) {
            rows.push(Row::Source);
        }
        let keys = self.kind().into_iter().flat_map(TriggerKind::filter_keys);
        rows.extend(keys.filter(|key| is_offered(key)).map(|key| Row::Filter(key)));
        rows.push(Row::Once);
        rows.extend((0..self.actions().len()).map(Row::Action));
        rows.extend([Row::AddAction, Row::AddEffect, Row::Done]);
        rows
    }

    /// Each row's label and value.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let trigger = &self.rule["trigger"];
        let line = |row| match row {
            Row::Name => ("Name", text(&self.rule["id"], "")),
            Row::Trigger => ("When", self.kind().map_or("(choose)", |kind| trigger_line(kind).label).into()),
            Row::Source => ("Who", text(&trigger["source_id"], "anyone")),
            Row::Filter(key @ "position") => ("Where", text(&trigger[key], "any")),
            Row::Filter(key @ "action_id") => ("Named", text(&trigger[key], "any")),
            Row::Filter(key @ "at") => ("At", text(&trigger[key], "(choose)")),
            Row::Filter(key) => ("Which", text(&trigger[key], "any")),
            Row::Once => ("Fires", if self.rule["once"] == true { "once" } else { "every time" }.into()),
            Row::Action(index) => ("Then", action_summary(&self.actions()[index])),
            Row::AddAction => ("", "+ Add an action".into()),
            Row::AddEffect => ("", "+ Act on a thing".into()),
            Row::Done => ("", "✓ Done".into()),
        };
        self.rows().into_iter().map(line).collect()
    }

    /// Adds or replaces an action. It is given as a queue has it, with its parameters beside its type.
    pub fn put_action(&mut self, replacing: Option<usize>, actor: &str, action: &Value) {
        let mut params = action.as_object().cloned().unwrap_or_default();
        let mut entry = json!({"type": params.shift_remove("type"), "target_id": actor});
        set(&mut entry, "id", params.shift_remove("id"));
        let metadata = replacing.and_then(|index| self.actions().get(index)?.get("metadata").cloned());
        set(&mut entry, "metadata", metadata);
        set(&mut entry, "params", (!params.is_empty()).then(|| params.into()));
        let Some(actions) = self.rule["actions"].as_array_mut() else { return };
        match replacing.and_then(|index| actions.get_mut(index)) {
            Some(old) => *old = entry,
            None => {
                actions.push(entry);
                self.row = self.rows().len() - 1;
            }
        }
    }

    /// One of its actions, as a queue would have it.
    pub fn flat_action(&self, index: usize) -> Value {
        let entry = &self.actions()[index];
        let members = [entry, &entry["params"]].into_iter().filter_map(Value::as_object).flatten();
        members
            .filter(|(key, _)| !["target_id", "params", "metadata"].contains(&key.as_str()))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    }
}
