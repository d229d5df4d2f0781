//! Edits to the queues and rules of a paused run, and lists of them with times.

use std::sync::Arc;

use serde_json::Value;

use super::reader::Reader;
use super::{Action, ObjectRole, RuleEntry, Scene, Step, crowding, rules, time};
use crate::document::words::keywords;
use crate::document::{Element, Finding, Findings, Node, Object, limits};

keywords! {
    pub(crate) enum OpKind {
        Append = "append",
        Insert = "insert",
        Replace = "replace",
        Move = "move",
        Remove = "remove",
        Clear = "clear",
        AddRule = "add_rule",
        ReplaceRule = "replace_rule",
        RemoveRule = "remove_rule",
    }
}

/// Positions are in the authored queue as it stands when the edit is made.
#[derive(Clone, Debug)]
pub(crate) enum QueueOp {
    Append(Step),
    Insert(usize, Step),
    Replace(usize, Step),
    Move { from: usize, to: usize },
    Remove(usize),
    Clear,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Queue { actor: usize, op: QueueOp },
    AddRule(RuleEntry),
    ReplaceRule(String, RuleEntry),
    RemoveRule(String),
}

impl Op {
    /// The figures that it tells to go limp.
    fn ragdolls(&self) -> Vec<usize> {
        match self {
            Self::Queue {
                actor,
                op: QueueOp::Append(step) | QueueOp::Insert(_, step) | QueueOp::Replace(_, step),
            } if *step.action == Action::Ragdoll => vec![*actor],
            Self::AddRule(rule) | Self::ReplaceRule(_, rule) => crowding::ragdolls_of_rule(rule).collect(),
            Self::Queue { .. } | Self::RemoveRule(_) => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TimedEdit {
    pub tick: u32,
    pub op: Op,
    /// As it was given, without `at`.
    pub json: Value,
}

impl Scene {
    fn reader<'a>(&'a self, findings: &'a mut Findings) -> Reader<'a> {
        Reader::new(findings).with_cast(&self.0.ids, &self.0.objects, &self.0.mounted)
    }

    /// Reads a list of edits. Those that can't be understood are reported and left out, and counted.
    pub(crate) fn read_edits(
        &self,
        list: Node<'_>,
        findings: &mut Findings,
    ) -> Result<(Vec<TimedEdit>, usize), Finding> {
        let (edits, unusable) = self.reader(findings).edits(list)?;
        let mut ragdolls = crowding::ragdolls(&self.0);
        ragdolls.extend(edits.iter().flat_map(|edit| edit.op.ragdolls()));
        limits::count(ragdolls.len(), limits::RAGDOLLS, "figures that go limp", list.span())?;
        Ok((edits, unusable))
    }

    /// Reads one edit that is made at `tick`, and so needs no `at`.
    pub(crate) fn read_edit(
        &self,
        node: Node<'_>,
        tick: u32,
        findings: &mut Findings,
    ) -> Result<Option<TimedEdit>, Finding> {
        let mut reader = self.reader(findings);
        let edit = reader.edit(node, Some(tick));
        reader.finish(edit)
    }
}

/// Reports what is wrong with a list of edits whichever scene it is for.
pub(crate) fn check_without_scene(list: Node<'_>, findings: &mut Findings) -> Result<(), Finding> {
    Reader::new(findings).edits(list).map(drop)
}

impl Reader<'_> {
    fn edits(mut self, list: Node<'_>) -> Result<(Vec<TimedEdit>, usize), Finding> {
        let nodes = list.as_array().ok_or_else(|| {
            rules::INVALID_VALUE.at(
                list.span(),
                "edits are a JSON list, and this is not one",
                "put them in [square brackets]",
            )
        })?;
        let edits: Vec<_> = nodes.clone().filter_map(|node| self.edit(node, None)).collect();
        let unusable = nodes.len() - edits.len();
        self.finish((edits, unusable))
    }

    fn edit(&mut self, node: Node<'_>, tick: Option<u32>) -> Option<TimedEdit> {
        let object = self.object(node, "edit")?;
        self.known_keys(object, &[&["at", "op", "actor", "index", "to", "action", "rule", "rule_id"]]);
        let tick = tick.or_else(|| {
            let at = self.required(object, "at")?;
            let tick = at.value.as_f64().map_or_else(|| at.value.as_str().and_then(time::parse), time::ticks);
            tick.or_else(|| self.invalid(at, "a time in seconds from 0 to the limit of 3600"))
        });
        let op = self.op(object)?;
        let mut json = node.to_value();
        json.as_object_mut()?.shift_remove("at");
        Some(TimedEdit { tick: tick?, op, json })
    }

    fn op(&mut self, object: Object<'_>) -> Option<Op> {
        let op = match self.required(object, "op").and_then(|member| self.word(member))? {
            OpKind::AddRule => return self.new_rule(object).map(Op::AddRule),
            OpKind::RemoveRule => return self.rule_id(object).map(Op::RemoveRule),
            OpKind::ReplaceRule => {
                let entry = self.new_rule(object)?;
                let id = if object.given("rule_id").is_some() {
                    self.rule_id(object)?
                } else {
                    entry.id.to_string()
                };
                return Some(Op::ReplaceRule(id, entry));
            }
            OpKind::Append => QueueOp::Append(self.step(object)?),
            OpKind::Insert => QueueOp::Insert(self.index(object, "index")?, self.step(object)?),
            OpKind::Replace => QueueOp::Replace(self.index(object, "index")?, self.step(object)?),
            OpKind::Move => {
                QueueOp::Move { from: self.index(object, "index")?, to: self.index(object, "to")? }
            }
            OpKind::Remove => QueueOp::Remove(self.index(object, "index")?),
            OpKind::Clear => QueueOp::Clear,
        };
        let actor = self.required(object, "actor")?;
        Some(Op::Queue { actor: self.reference(actor, &[ObjectRole::Stickman])?, op })
    }

    fn index(&mut self, object: Object<'_>, key: &str) -> Option<usize> {
        let member = self.required(object, key)?;
        let index = member.value.as_f64().filter(|index| *index >= 0.0 && index.fract() == 0.0);
        index.map(|index| index as usize).or_else(|| self.invalid(member, "a whole number from 0"))
    }

    fn step(&mut self, object: Object<'_>) -> Option<Step> {
        let node = self.required(object, "action")?.value;
        let action = Some(self.queued_action(node)).filter(|action| !matches!(action, Action::Skipped(_)))?;
        Some(Step { action: Arc::new(action), source: Element::new(node.to_value()) })
    }

    fn rule_id(&mut self, object: Object<'_>) -> Option<String> {
        self.required(object, "rule_id").and_then(|member| self.text(member)).map(String::from)
    }

    /// A rule that is sound in every part.
    fn new_rule(&mut self, object: Object<'_>) -> Option<RuleEntry> {
        let node = self.required(object, "rule")?.value;
        let entry = self.rule_entry(node, Element::new(node.to_value()));
        let written =
            node.as_object()?.given("actions").map_or(Some(0), |list| Some(list.as_array()?.len()))?;
        (entry.rule.as_ref()?.actions.len() == written).then_some(entry)
    }
}
