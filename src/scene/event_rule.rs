//! Rules: when something happens, stickmen act.

use std::sync::Arc;

use super::action::ActionKind;
use super::reader::Reader;
use super::{Action, ObjectRole};
use crate::document::words::keywords;
use crate::document::{Element, Node, Object};
use crate::geometry::Vec2;

keywords! {
    pub(crate) enum TriggerKind {
        Arrived = "arrived",
        ActionFinished = "action_finished",
        SpeechFinished = "speech_finished",
        EnteredArea = "entered_area",
        Collided = "collided",
        EmitterHit = "emitter_hit",
        Impact = "impact",
    }
}

impl TriggerKind {
    /// What may be its source, and its target.
    pub fn roles(self) -> [&'static [ObjectRole]; 2] {
        use ObjectRole::{Area, Prop, Stickman, Terrain};
        match self {
            Self::Arrived | Self::ActionFinished | Self::SpeechFinished => [&[Stickman], &[]],
            Self::EnteredArea => [&[Stickman, Prop], &[Area]],
            Self::Collided => [&[Stickman, Prop, Terrain]; 2],
            Self::EmitterHit | Self::Impact => [&[Prop, Stickman], &[Stickman, Prop, Terrain]],
        }
    }

    /// The key that narrows it, besides `source_id`.
    pub fn filter_key(self) -> &'static [&'static str] {
        match self {
            Self::Arrived => &["position"],
            Self::ActionFinished => &["action_type"],
            Self::SpeechFinished => &[],
            Self::EnteredArea | Self::Collided | Self::EmitterHit | Self::Impact => &["target_id"],
        }
    }
}

/// A filter that is left out matches anything.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trigger {
    pub kind: TriggerKind,
    pub source: Option<usize>,
    pub target: Option<usize>,
    pub position: Option<Vec2>,
    pub action: Option<ActionKind>,
}

impl Trigger {
    /// Whether its `position`, if it has one, is within a pixel of a walk's target.
    pub fn covers(&self, waypoint: Vec2) -> bool {
        self.position.is_none_or(|position| position.distance(waypoint) <= 1.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EventRule {
    pub trigger: Trigger,
    pub once: bool,
    /// Each with the stickman who does it.
    pub actions: Vec<(usize, Arc<Action>)>,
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
    pub(super) fn rule_entry(&mut self, node: Node<'_>, source: Element) -> RuleEntry {
        let object = self.object(node, "rule");
        let id = object.and_then(|object| self.required(object, "id")).and_then(|member| self.text(member));
        let rule = object.and_then(|object| self.rule(object)).filter(|_| id.is_some());
        RuleEntry { id: id.unwrap_or_default().into(), rule: rule.map(Arc::new), source }
    }

    fn rule(&mut self, object: Object<'_>) -> Option<EventRule> {
        self.known_keys(object, &[&["id", "trigger", "actions", "once"]]);
        let trigger =
            self.required(object, "trigger").and_then(|member| self.object(member.value, "trigger"));
        let trigger = trigger.and_then(|trigger| self.trigger(trigger));
        let actions =
            self.list(object, "actions").into_iter().filter_map(|node| self.rule_action(node)).collect();
        Some(EventRule { once: self.flag(object, "once"), trigger: trigger?, actions })
    }

    fn trigger(&mut self, object: Object<'_>) -> Option<Trigger> {
        let kind: TriggerKind = self.required(object, "type").and_then(|member| self.word(member))?;
        self.known_keys(object, &[&["type", "source_id"], kind.filter_key()]);
        // A filter that is given but unusable must skip the rule, not widen it: `Some(None)`.
        let filter = |key| {
            object.given_member(key).filter(|member| {
                member.value.as_str() != Some("") && (key == "source_id" || kind.filter_key() == [key])
            })
        };
        let [sources, targets] = kind.roles();
        let source = filter("source_id").map(|member| self.reference(member, sources));
        let target = filter("target_id").map(|member| self.reference(member, targets));
        let position = filter("position").map(|member| self.point(member));
        let action = filter("action_type").map(|member| self.word(member));
        fn sound<T>(filter: Option<Option<T>>) -> Option<Option<T>> {
            filter.map_or(Some(None), |value| value.map(Some))
        }
        Some(Trigger {
            kind,
            source: sound(source)?,
            target: sound(target)?,
            position: sound(position)?,
            action: sound(action)?,
        })
    }

    fn rule_action(&mut self, node: Node<'_>) -> Option<(usize, Arc<Action>)> {
        let object = self.object(node, "action")?;
        let kind = self.action_kind(object)?;
        let actor = self
            .required(object, "target_id")
            .and_then(|member| self.reference(member, &[ObjectRole::Stickman]));
        // Without `params`, they may stand beside `type`, as they do in a queue.
        let nested = object.given("params").map(|node| self.object(node, "params"));
        let beside_type = if nested.is_none() { kind.keys() } else { Vec::new() };
        self.known_keys(object, &[&["type", "target_id", "params", "stop_current"], &beside_type]);
        if let Some(params) = nested.flatten() {
            self.known_keys(params, &[&kind.keys()]);
        }
        let mut action = self.action(kind, nested.unwrap_or(Some(object))?)?;
        if let (Action::Speak(speech), Some(_)) = (&mut action, nested) {
            speech.stop_current |= self.flag(object, "stop_current");
        }
        Some((actor?, Arc::new(action)))
    }
}
