//! Checking that a `use` names an emitter of a prop that its figure could be holding.

use std::collections::{BTreeMap, BTreeSet};

use super::action::{Action, Equip, Use};
use super::entity::EntityId;
use super::event_rule::RuleEntry;
use super::lints;
use super::named_action::Step;
use super::reader::Reader;
use crate::base::escape::excerpt;
use crate::base::words::advice;
use crate::json::{Node, Object};
use crate::model::prop::Role;

/// The props that each figure could be holding, by object.
type Holdings = BTreeMap<EntityId, BTreeSet<EntityId>>;

/// A figure that could be holding more props than this is not checked.
const MAX_PROPS: usize = 64;

/// A stickman as it has been read, with the JSON that it was read from.
pub(super) struct StickmanEntry<'a> {
    pub object: EntityId,
    pub entry: Object<'a>,
    pub holding: Option<Equip>,
    pub queue: Vec<Step>,
}

impl StickmanEntry<'_> {
    fn first_prop(&self) -> Option<EntityId> {
        self.holding.as_ref().map(|equip| equip.prop.index)
    }
}

/// The `anchor` of a queue's or a rule's action.
fn anchor_of(action: Node<'_>) -> Option<Node<'_>> {
    let action = action.as_object()?;
    action.get("params").and_then(Node::as_object).unwrap_or(action).given("anchor")
}

/// What a rule or another figure could put in each figure's hand at any time.
fn handed_props(stickmen: &[StickmanEntry<'_>], rules: &[RuleEntry]) -> Holdings {
    let rule_actions = || rules.iter().flat_map(|entry| &entry.rule).flat_map(|rule| &rule.actions);
    let mut handed = Holdings::new();
    for (figure, action) in rule_actions() {
        if let Some(prop) = action.taken_prop() {
            handed.entry(*figure).or_default().insert(prop);
        }
    }
    let mut held_by_anyone: BTreeSet<_> = stickmen.iter().filter_map(StickmanEntry::first_prop).collect();
    let mut receivers = BTreeSet::new();
    let queued = stickmen.iter().flat_map(|stickman| &stickman.queue).map(|step| &*step.action);
    for action in queued.chain(rule_actions().map(|(_, action)| &**action)) {
        if let Some(prop) = action.taken_prop() {
            held_by_anyone.insert(prop);
        } else if let Action::Give(give) = action {
            receivers.insert(give.receiver.index);
        }
    }
    for receiver in receivers {
        handed.entry(receiver).or_default().extend(held_by_anyone.iter().take(MAX_PROPS + 1));
    }
    handed
}

fn props_of(holdings: &Holdings, figure: EntityId) -> impl Iterator<Item = EntityId> {
    holdings.get(&figure).into_iter().flatten().copied()
}

impl Reader<'_> {
    pub(super) fn check_emitters(
        &mut self,
        stickmen: &[StickmanEntry<'_>],
        root: Object<'_>,
        rules: &[RuleEntry],
    ) {
        let handed = handed_props(stickmen, rules);
        let mut ever_held = handed.clone();
        for stickman in stickmen {
            let ever_held = ever_held.entry(stickman.object).or_default();
            let mut held = stickman.first_prop();
            ever_held.extend(held);
            for (step, node) in stickman.queue.iter().zip(stickman.entry.elements("action_queue")) {
                if let Some(prop) = step.action.taken_prop() {
                    held = Some(prop);
                    ever_held.insert(prop);
                } else if let (Action::Use(_), Some(anchor)) = (&*step.action, anchor_of(node)) {
                    self.check_emitter(anchor, props_of(&handed, stickman.object).chain(held));
                }
            }
        }
        self.check_emitters_in_rules(root, rules, &ever_held);
    }

    /// A rule may fire at any time, so its figure could be holding anything that it ever holds.
    fn check_emitters_in_rules(&mut self, root: Object<'_>, rules: &[RuleEntry], ever_held: &Holdings) {
        for (entry, node) in rules.iter().zip(root.elements("rules")) {
            let (Some(rule), Some(written)) = (&entry.rule, node.as_object()) else { continue };
            let nodes: Vec<_> = written.elements("actions").collect();
            for ((figure, action), place) in rule.actions.iter().zip(&rule.action_entries) {
                let Some(&node) = nodes.get(*place) else { continue };
                if let (Action::Use(Use { anchor: Some(_), .. }), Some(anchor)) = (&**action, anchor_of(node))
                {
                    self.check_emitter(anchor, props_of(ever_held, *figure));
                }
            }
        }
    }

    fn check_emitter(&mut self, anchor: Node<'_>, props: impl Iterator<Item = EntityId>) {
        let props: Vec<_> = props.take(MAX_PROPS + 1).collect();
        if props.is_empty() || props.len() > MAX_PROPS {
            return;
        }
        // A missing prop has been reported already.
        let loaded: Option<Vec<_>> = props.iter().map(|prop| self.objects[*prop].prop()).collect();
        let (Some(id), Some(loaded)) = (anchor.as_str(), loaded) else { return };
        let anchors = loaded.iter().flat_map(|prop| &prop.anchors);
        let emitters: BTreeSet<_> =
            anchors.filter(|it| it.role == Role::Emitter).map(|it| it.id.as_str()).collect();
        if emitters.contains(id) {
            return;
        }
        let names: Vec<_> = props.iter().map(|prop| format!("\"{}\"", self.objects[*prop].id)).collect();
        let problem =
            format!("anchor {} is not an emitter of {}", anchor.quoted(), excerpt(&names.join(" or ")));
        let remedy = if emitters.is_empty() {
            "give the prop an anchor with the role emitter".into()
        } else {
            advice(id, emitters)
        };
        self.findings.push(lints::MISSING_ANCHOR.at(anchor.span(), problem, remedy));
    }
}
