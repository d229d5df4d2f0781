//! Checking that a `use` names an emitter of a prop that its figure could be holding.

use std::collections::{BTreeMap, BTreeSet};

use super::action::{Action, Equip, Step, Use};
use super::event_rule::RuleEntry;
use super::reader::Reader;
use super::rules;
use crate::document::escape::excerpt;
use crate::document::words::advice;
use crate::document::{Node, Object};
use crate::prop::Role;

/// The props that each figure could be holding, by object.
type Holdings = BTreeMap<usize, BTreeSet<usize>>;

/// A figure that could be holding more props than this is not checked.
const MAX_PROPS: usize = 64;

fn elements<'a>(object: Option<Object<'a>>, key: &str) -> Vec<Node<'a>> {
    object.and_then(|object| object.get(key)?.as_array()).into_iter().flatten().collect()
}

/// The `anchor` of a queue's or a rule's action.
fn anchor_of(action: Node<'_>) -> Option<Node<'_>> {
    let action = action.as_object()?;
    action.get("params").and_then(Node::as_object).unwrap_or(action).given("anchor")
}

impl Reader<'_> {
    /// `stickmen` and `queues` are in the same order.
    pub(super) fn check_emitters(
        &mut self,
        stickmen: &[(usize, Object<'_>)],
        queues: &[(usize, Vec<Step>)],
        holdings: &[(usize, Equip)],
        root: Object<'_>,
        rules: &[RuleEntry],
    ) {
        let rule_actions = || rules.iter().flat_map(|entry| &entry.rule).flat_map(|rule| &rule.actions);
        let mut at_any_time = Holdings::new();
        for (figure, action) in rule_actions() {
            if let Action::Equip(equip) = &**action {
                at_any_time.entry(*figure).or_default().insert(equip.prop.index);
            }
        }
        let first: BTreeMap<_, _> =
            holdings.iter().map(|(figure, equip)| (*figure, equip.prop.index)).collect();
        let queued = queues.iter().flat_map(|(_, steps)| steps).map(|step| &*step.action);
        let (mut ever_held, mut receivers) = (BTreeSet::from_iter(first.values().copied()), BTreeSet::new());
        for action in queued.chain(rule_actions().map(|(_, action)| &**action)) {
            match action {
                Action::Equip(equip) => _ = ever_held.insert(equip.prop.index),
                Action::Give(give) => _ = receivers.insert(give.receiver.index),
                _ => {}
            }
        }
        for receiver in receivers {
            at_any_time.entry(receiver).or_default().extend(ever_held.iter().take(MAX_PROPS + 1));
        }
        let mut ever = at_any_time.clone();
        for ((figure, entry), (_, steps)) in stickmen.iter().zip(queues) {
            let mut held = first.get(figure).copied();
            for (step, node) in steps.iter().zip(elements(Some(*entry), "action_queue")) {
                ever.entry(*figure).or_default().extend(held);
                match (&*step.action, anchor_of(node)) {
                    (Action::Equip(equip), _) => held = Some(equip.prop.index),
                    (Action::Use(_), Some(anchor)) => {
                        let props = at_any_time.get(figure).into_iter().flatten().copied().chain(held);
                        self.check_emitter(anchor, props.take(MAX_PROPS + 1).collect());
                    }
                    _ => {}
                }
            }
            ever.entry(*figure).or_default().extend(held);
        }
        for (entry, node) in rules.iter().zip(elements(Some(root), "rules")) {
            let nodes = elements(node.as_object(), "actions");
            // With an action that is skipped, the two lists don't line up.
            let Some(rule) = entry.rule.as_ref().filter(|rule| rule.actions.len() == nodes.len()) else {
                continue;
            };
            for ((figure, action), node) in rule.actions.iter().zip(nodes) {
                if let (Action::Use(Use { anchor: Some(_), .. }), Some(anchor)) = (&**action, anchor_of(node))
                {
                    self.check_emitter(
                        anchor,
                        ever.get(figure).into_iter().flatten().copied().take(MAX_PROPS + 1).collect(),
                    );
                }
            }
        }
    }

    fn check_emitter(&mut self, anchor: Node<'_>, props: Vec<usize>) {
        // A missing prop has been reported already.
        let loaded: Option<Vec<_>> = props.iter().map(|prop| self.objects[*prop].prop()).collect();
        let Some((id, loaded)) =
            anchor.as_str().zip(loaded).filter(|_| (1..=MAX_PROPS).contains(&props.len()))
        else {
            return;
        };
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
        self.findings.push(rules::MISSING_ANCHOR.at(anchor.span(), problem, remedy));
    }
}
