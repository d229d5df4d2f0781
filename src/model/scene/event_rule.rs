//! Rules: when something happens, stickmen act and things change.

use std::collections::HashSet;
use std::sync::Arc;

use super::effect::{Effect, EffectKind};
use super::entity::EntityId;
use super::named_action::NamedAction;
use super::reader::Reader;
use super::trigger::Trigger;
use super::{Action, ActionKind, ObjectRole};
use crate::base::words::Keyword;
use crate::json::{Element, Node, Object};

const EFFECT_KEYS: &[&str] = &["type", "target_id", "params"];
const RULE_ACTION_KEYS: &[&str] = &["type", "id", "target_id", "params", "stop_current"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EventRule {
    pub trigger: Trigger,
    pub once: bool,
    /// Each with the stickman who does it.
    pub actions: Vec<(EntityId, NamedAction)>,
    /// The place of each of those in the file's list, which also has the effects and whatever is skipped.
    pub action_entries: Vec<usize>,
    pub effects: Vec<Effect>,
}

/// One entry of `rules`.
#[derive(Clone, Debug)]
pub(crate) struct RuleEntry {
    pub id: Arc<str>,
    /// `None` if it is skipped.
    pub rule: Option<Arc<EventRule>>,
    pub source: Element,
}

impl Reader<'_> {
    pub(super) fn rules(&mut self, root: Object<'_>) -> Vec<RuleEntry> {
        let mut entries = Vec::new();
        let mut seen_ids = HashSet::new();
        for (index, node) in self.list(root, "rules").into_iter().enumerate() {
            let mut entry = self.rule_entry(node, Element::Kept(index));
            let id = node.as_object().and_then(|rule| rule.get("id")).filter(|id| id.as_str().is_some());
            if let Some(id) = id {
                let is_new = seen_ids.insert(entry.id.clone());
                if !is_new {
                    self.report_repeated_id("rule", &entry.id, id.span());
                    entry.rule = None;
                }
            }
            entries.push(entry);
        }
        entries
    }

    pub(super) fn rule_entry(&mut self, node: Node<'_>, source: Element) -> RuleEntry {
        let object = self.object(node, "rule");
        let id = object.and_then(|object| self.required(object, "id")).and_then(|member| self.text(member));
        let rule = object.and_then(|object| self.rule(object));
        let rule = if id.is_some() { rule } else { None };
        RuleEntry { id: id.unwrap_or_default().into(), rule: rule.map(Arc::new), source }
    }

    fn rule(&mut self, object: Object<'_>) -> Option<EventRule> {
        self.known_keys(object, &[&["id", "trigger", "actions", "once"]]);
        let trigger =
            self.required(object, "trigger").and_then(|member| self.object(member.value, "trigger"));
        let trigger = trigger.and_then(|trigger| self.trigger(trigger));
        let mut actions = Vec::new();
        let mut effects = Vec::new();
        let mut action_entries = Vec::new();
        for (entry, node) in self.list(object, "actions").into_iter().enumerate() {
            let Some(action) = self.object(node, "action") else { continue };
            match self.effect_kind(action) {
                Some(kind) => effects.extend(self.rule_effect(kind, action)),
                None => {
                    if let Some(action) = self.rule_action(action) {
                        actions.push(action);
                        action_entries.push(entry);
                    }
                }
            }
        }
        Some(EventRule {
            once: self.flag(object, "once"),
            trigger: trigger?,
            actions,
            action_entries,
            effects,
        })
    }

    fn rule_effect(&mut self, kind: EffectKind, object: Object<'_>) -> Option<Effect> {
        let target = self.required(object, "target_id");
        let Some(nested) = object.given("params") else {
            self.known_keys(object, &[EFFECT_KEYS, kind.keys()]);
            return self.effect(kind, target?, object);
        };
        self.known_keys(object, &[EFFECT_KEYS]);
        let params = self.object(nested, "params")?;
        self.known_keys(params, &[kind.keys()]);
        self.effect(kind, target?, params)
    }

    fn rule_action(&mut self, object: Object<'_>) -> Option<(EntityId, NamedAction)> {
        let target = object.text("target_id").unwrap_or_default();
        let is_for_a_thing = self.role_of(target) == Some(ObjectRole::Prop)
            || object.member("target_id").is_some_and(|member| self.find_joint(member).is_some());
        if let Some(member) =
            object.member("type").filter(|it| is_for_a_thing && it.value.as_keyword::<ActionKind>().is_none())
        {
            return self.unknown(
                member,
                format!("for a prop or a joint, use one of {}", EffectKind::NAMES.join(", ")),
            );
        }
        let kind = self.action_kind(object)?;
        let actor = self
            .required(object, "target_id")
            .and_then(|member| self.reference(member, &[ObjectRole::Stickman]));
        let id = self.action_id(object);
        // Without `params`, the parameters may stand beside `type`, as they do in a queue.
        let Some(nested) = object.given("params") else {
            self.known_keys(object, &[RULE_ACTION_KEYS, &kind.keys()]);
            let action = self.action(kind, object)?;
            return Some((actor?, NamedAction::new(action, id)));
        };
        let params = self.object(nested, "params");
        self.known_keys(object, &[RULE_ACTION_KEYS]);
        let params = params?;
        self.known_keys(params, &[&kind.keys()]);
        let mut action = self.action(kind, params)?;
        if let Action::Speak(speech) = &mut action {
            speech.stop_current |= self.flag(object, "stop_current");
        }
        Some((actor?, NamedAction::new(action, id)))
    }
}
