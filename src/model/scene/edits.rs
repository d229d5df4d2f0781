//! Edits to the queues and rules of a paused run, and lists of them with times.

use std::fmt;

use serde_json::{Value, json};

use super::assets::Assets;
use super::entity::EntityId;
use super::reader::Reader;
use super::{Action, ObjectRole, RuleEntry, Scene, Step, crowding, lints};
use crate::base::escape::excerpt;
use crate::base::words::keywords;
use crate::json::{Diagnostic, Document, Element, Finding, Findings, Node, Object, limits};
use crate::model::sound::AudioFile;

keywords! {
    pub(crate) enum OpKind {
        /// Adds an action at the end of a queue.
        Append = "append",
        /// Adds an action in front of another.
        Insert = "insert",
        /// Puts an action in place of another.
        Replace = "replace",
        /// Moves an action within its queue.
        Move = "move",
        /// Takes an action out of a queue.
        Remove = "remove",
        /// Empties a queue.
        Clear = "clear",
        /// Adds a rule.
        AddRule = "add_rule",
        /// Puts a rule in place of another.
        ReplaceRule = "replace_rule",
        /// Takes a rule out.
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

impl QueueOp {
    /// The entry that it brings into the queue.
    fn new_step(&self) -> Option<&Step> {
        match self {
            Self::Append(step) | Self::Insert(_, step) | Self::Replace(_, step) => Some(step),
            Self::Move { .. } | Self::Remove(_) | Self::Clear => None,
        }
    }
}

impl fmt::Display for QueueOp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Append(step) | Self::Insert(_, step) => write!(f, "add {step}"),
            Self::Replace(index, step) => write!(f, "change action {index} to {step}"),
            Self::Move { from, to } => write!(f, "move action {from} to {to}"),
            Self::Remove(index) => write!(f, "delete action {index}"),
            Self::Clear => f.write_str("clear the queue"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Queue { actor: EntityId, op: QueueOp },
    AddRule(RuleEntry),
    ReplaceRule(RuleName, RuleEntry),
    RemoveRule(RuleName),
}

/// Which rule an edit is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RuleName {
    pub id: String,
    /// How many earlier rules have the same ID. Only a faulty file has any.
    pub occurrence: usize,
}

impl RuleName {
    /// The name of the rule at a place in a list.
    pub fn of(rules: &[RuleEntry], place: usize) -> Self {
        let id = &rules[place].id;
        Self { id: id.to_string(), occurrence: rules[..place].iter().filter(|rule| rule.id == *id).count() }
    }
}

impl Op {
    /// One line that is safe to print.
    pub fn describe(&self, scene: &Scene) -> String {
        match self {
            Self::Queue { actor, op } => format!("{}: {op}", excerpt(&scene.objects()[*actor].id)),
            Self::AddRule(rule) => format!("add the rule {}", excerpt(&rule.id)),
            Self::ReplaceRule(name, _) => format!("change the rule {}", excerpt(&name.id)),
            Self::RemoveRule(name) => format!("delete the rule {}", excerpt(&name.id)),
        }
    }

    /// Those that it brings into a run.
    fn actions(&self) -> impl Iterator<Item = &Action> {
        let actions: Vec<_> = match self {
            Self::Queue { op, .. } => op.new_step().map(|step| &step.action).into_iter().collect(),
            Self::AddRule(entry) | Self::ReplaceRule(_, entry) => {
                entry.rule.iter().flat_map(|rule| &rule.actions).map(|(_, action)| action).collect()
            }
            Self::RemoveRule(_) => Vec::new(),
        };
        actions.into_iter().map(|action| &**action)
    }

    /// The recordings of its lines.
    pub fn audio_files(&self) -> impl Iterator<Item = &AudioFile> {
        self.actions()
            .filter_map(|it| if let Action::Speak(speech) = it { speech.audio.as_ref() } else { None })
    }

    /// The name and the text of each clip file that it plays.
    pub fn clip_files(&self) -> Vec<(&str, &str)> {
        let plays =
            self.actions().filter_map(|it| if let Action::Play(play) = it { Some(play) } else { None });
        plays.filter_map(|play| Some((&*play.clip.name, play.clip.file.as_ref()?.text()))).collect()
    }

    /// The figures that it tells to go limp.
    fn ragdolls(&self) -> Vec<EntityId> {
        match self {
            Self::Queue { actor, op }
                if op.new_step().is_some_and(|step| *step.action == Action::Ragdoll) =>
            {
                vec![*actor]
            }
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

impl TimedEdit {
    /// The actions and rules in `op` are new ones, as [`Scene::step_from`] and [`Scene::rule_from`] give them.
    pub fn new(scene: &Scene, tick: u32, op: Op) -> Self {
        let action = |step: &Step| scene.written(None, &step.source);
        let rule = |entry: &RuleEntry| scene.written(None, &entry.source);
        let mut json = match &op {
            Op::Queue { actor, op } => {
                let actor = &*scene.objects()[*actor].id;
                match op {
                    QueueOp::Append(step) => {
                        json!({"op": OpKind::Append, "actor": actor, "action": action(step)})
                    }
                    QueueOp::Insert(index, step) => {
                        json!({"op": OpKind::Insert, "actor": actor, "index": index, "action": action(step)})
                    }
                    QueueOp::Replace(index, step) => {
                        json!({"op": OpKind::Replace, "actor": actor, "index": index, "action": action(step)})
                    }
                    QueueOp::Move { from, to } => {
                        json!({"op": OpKind::Move, "actor": actor, "index": from, "to": to})
                    }
                    QueueOp::Remove(index) => json!({"op": OpKind::Remove, "actor": actor, "index": index}),
                    QueueOp::Clear => json!({"op": OpKind::Clear, "actor": actor}),
                }
            }
            Op::AddRule(entry) => json!({"op": OpKind::AddRule, "rule": rule(entry)}),
            Op::ReplaceRule(name, entry) => {
                json!({"op": OpKind::ReplaceRule, "rule_id": name.id, "rule": rule(entry)})
            }
            Op::RemoveRule(name) => json!({"op": OpKind::RemoveRule, "rule_id": name.id}),
        };
        if let Op::ReplaceRule(name, _) | Op::RemoveRule(name) = &op
            && name.occurrence > 0
        {
            json["occurrence"] = name.occurrence.into();
        }
        Self { tick, op, json }
    }
}

impl Scene {
    /// `assets` is a copy of the scene's, since an edit may bring a clip that the scene doesn't use.
    fn reader<'a>(&'a self, findings: &'a mut Findings, assets: &'a mut Assets) -> Reader<'a> {
        Reader::new(findings)
            .with_objects(&self.0.ids, &self.0.objects, &self.0.mounted)
            .with_assets(assets)
            .with_joints(&self.0.joint_ids)
    }

    /// Reads a list of edits. Those that can't be understood are reported and left out, and counted.
    pub(crate) fn read_edits(
        &self,
        list: Node<'_>,
        findings: &mut Findings,
    ) -> Result<(Vec<TimedEdit>, usize), Finding> {
        let (edits, unusable) = self.reader(findings, &mut self.0.assets.clone()).edits(list)?;
        let mut ragdolls = crowding::ragdolls(&self.0);
        ragdolls.extend(edits.iter().flat_map(|edit| edit.op.ragdolls()));
        limits::count(ragdolls.len(), limits::RAGDOLLS, "figures that go limp", list.span())?;
        Ok((edits, unusable))
    }

    /// Reads one edit that is made at `tick`, and so needs no `at`. The error says why it is unusable.
    pub(crate) fn read_edit(&self, text: &str, tick: u32) -> Result<TimedEdit, String> {
        self.read_part(text, |reader, node| reader.edit(node, Some(tick)))
    }

    /// The queue entry that this JSON stands for. It keeps the keys that are not known.
    pub(crate) fn step_from(&self, action: &Value) -> Result<Step, String> {
        self.read_part(&action.to_string(), |reader, node| reader.new_step(node))
    }

    /// Like [`Scene::step_from`], for a rule.
    pub(crate) fn rule_from(&self, rule: &Value) -> Result<RuleEntry, String> {
        self.read_part(&rule.to_string(), |reader, node| reader.new_rule(node))
    }

    fn read_part<T>(
        &self,
        text: &str,
        read: impl Fn(&mut Reader<'_>, Node<'_>) -> Option<T>,
    ) -> Result<T, String> {
        let reading = Document::new(text).read(|root, findings| {
            let mut assets = self.0.assets.clone();
            let mut reader = self.reader(findings, &mut assets);
            let part = read(&mut reader, root);
            reader.finish(part)
        });
        reading.value.flatten().ok_or_else(|| {
            let reasons: Vec<_> = reading.diagnostics.iter().map(Diagnostic::message).collect();
            if reasons.is_empty() { "it names an object that is skipped".into() } else { reasons.join("; ") }
        })
    }
}

/// Reports what is wrong with a list of edits whichever scene it is for.
pub(crate) fn check_without_scene(list: Node<'_>, findings: &mut Findings) -> Result<(), Finding> {
    Reader::new(findings).edits(list).map(drop)
}

impl Reader<'_> {
    fn edits(mut self, list: Node<'_>) -> Result<(Vec<TimedEdit>, usize), Finding> {
        let nodes = list.as_array().ok_or_else(|| {
            lints::INVALID_VALUE.at(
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
        self.known_keys(
            object,
            &[&["at", "op", "actor", "index", "to", "action", "rule", "rule_id", "occurrence"]],
        );
        let tick = tick.or_else(|| self.required(object, "at").and_then(|member| self.time(member)));
        let op = self.op(object)?;
        let mut json = node.to_value();
        json.as_object_mut()?.shift_remove("at");
        Some(TimedEdit { tick: tick?, op, json })
    }

    fn op(&mut self, object: Object<'_>) -> Option<Op> {
        let op = match self.required(object, "op").and_then(|member| self.word(member))? {
            OpKind::AddRule => return self.rule_of(object).map(Op::AddRule),
            OpKind::RemoveRule => return self.rule_name(object, None).map(Op::RemoveRule),
            OpKind::ReplaceRule => {
                let entry = self.rule_of(object)?;
                return Some(Op::ReplaceRule(self.rule_name(object, Some(&entry.id))?, entry));
            }
            OpKind::Append => QueueOp::Append(self.step_of(object)?),
            OpKind::Insert => QueueOp::Insert(self.index(object, "index")?, self.step_of(object)?),
            OpKind::Replace => QueueOp::Replace(self.index(object, "index")?, self.step_of(object)?),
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
        self.required(object, key).and_then(|member| self.whole_number(member))
    }

    fn step_of(&mut self, edit: Object<'_>) -> Option<Step> {
        self.required(edit, "action").and_then(|member| self.new_step(member.value))
    }

    fn new_step(&mut self, node: Node<'_>) -> Option<Step> {
        Some(self.step(node, Element::new(node.to_value()))).filter(|step| step.action.kind().is_some())
    }

    fn rule_name(&mut self, edit: Object<'_>, default_id: Option<&str>) -> Option<RuleName> {
        let id = match default_id {
            Some(id) if edit.given("rule_id").is_none() => id,
            _ => self.required(edit, "rule_id").and_then(|member| self.text(member))?,
        };
        let occurrence = if edit.given("occurrence").is_some() { self.index(edit, "occurrence")? } else { 0 };
        Some(RuleName { id: id.into(), occurrence })
    }

    fn rule_of(&mut self, edit: Object<'_>) -> Option<RuleEntry> {
        self.required(edit, "rule").and_then(|member| self.new_rule(member.value))
    }

    /// `None` if the rule, or any of its actions, would be skipped.
    fn new_rule(&mut self, node: Node<'_>) -> Option<RuleEntry> {
        let entry = self.rule_entry(node, Element::new(node.to_value()));
        let written_actions = match node.as_object()?.given("actions") {
            Some(list) => list.as_array()?.len(),
            None => 0,
        };
        let rule = entry.rule.as_ref()?;
        (rule.actions.len() + rule.effects.len() == written_actions).then_some(entry)
    }
}
