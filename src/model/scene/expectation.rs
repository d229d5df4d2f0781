//! A scene's `expect` list: what must and must not happen when it is played.
//!
//! Any fault makes an expectation unusable, so that a `never` can't pass by matching nothing.

use super::action::ActionKind;
use super::entity::{EntityId, JointId};
use super::event_rule::RuleEntry;
use super::lints;
use super::reader::Reader;
use super::role::ObjectRole::{self, Area, Prop, Stickman, Terrain};
use super::trigger::Trigger;
use super::vocabulary::{EventKind, EventRoles, Posture, Reason, Stance};
use crate::base::geometry::Vec2;
use crate::base::words::{Keyword, MAX_IDS_TO_SUGGEST, advice};
use crate::json::{Member, Node, Object, Span, limits};
use crate::model::rig::Facing;

/// Pixels, for a `near` without `within`.
pub(crate) const DEFAULT_WITHIN: f64 = 10.0;

pub(crate) const EVENT_KEYS: &[&str] = &["event", "before", "after", "count"];
pub(crate) const NEVER_KEYS: &[&str] = &["never", "before", "after"];
pub(crate) const OBJECT_KEYS: &[&str] =
    &["object", "at", "when", "posture", "stance", "facing", "near", "within", "inside", "holding", "on"];

#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub span: Span,
    /// `None` if it has a fault.
    pub check: Option<Check>,
}

impl Expectation {
    /// Whether it asks for an event of this kind to come.
    pub fn expects(&self, kind: EventKind) -> bool {
        matches!(&self.check, Some(Check::Event(check)) if check.pattern.kind == kind && check.count != Some(0))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Check {
    Event(EventCheck),
    Object(ObjectCheck),
}

/// A filter that is left out matches anything.
#[derive(Clone, Debug)]
pub(crate) struct EventPattern {
    pub kind: EventKind,
    pub source: Option<EntityId>,
    pub target: Option<EntityId>,
    pub joint: Option<JointId>,
    pub action: Option<ActionKind>,
    pub action_id: Option<String>,
    pub position: Option<Vec2>,
    pub rule: Option<String>,
    pub reason: Option<Reason>,
    pub actor: Option<EntityId>,
    pub anchor: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct EventCheck {
    pub pattern: EventPattern,
    /// Ticks. Both ends count.
    pub after: Option<u32>,
    pub before: Option<u32>,
    /// `None` for at least one. A `never` is a count of zero.
    pub count: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct ObjectCheck {
    pub object: EntityId,
    pub time: CheckTime,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug)]
pub(crate) enum CheckTime {
    AtRest,
    At(u32),
    /// In the tick of the first event that matches.
    When(Trigger),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition {
    Posture(Posture),
    Stance(Stance),
    Facing(Facing),
    Near { place: Vec2, within: f64 },
    Inside { area: EntityId },
    Holding(Option<EntityId>),
    On { surface: EntityId },
}

impl EventKind {
    /// The keys that narrow it, besides `source_id`.
    pub(crate) fn filter_keys(self) -> &'static [&'static str] {
        match self {
            Self::ActionStarted | Self::ActionFinished | Self::ActionInterrupted | Self::SpeechFinished => {
                &["action_type", "action_id"]
            }
            Self::Arrived | Self::Blocked => &["action_type", "action_id", "position"],
            Self::ActionFailed => &["action_type", "action_id", "reason"],
            Self::EnteredArea
            | Self::Collided
            | Self::Landed
            | Self::Equipped
            | Self::Released
            | Self::Parried => &["target_id"],
            Self::EmitterHit | Self::Impact => &["target_id", "actor_id", "anchor"],
            Self::RuleFired => &["rule_id"],
            Self::FellOut | Self::JointBroken => &[],
            Self::Fired => &["actor_id", "anchor"],
        }
    }
}

impl Reader<'_> {
    pub(super) fn expectations(&mut self, root: Object<'_>, rules: &[RuleEntry]) -> Vec<Expectation> {
        let mut nodes = self.list(root, "expect");
        let span = root.member("expect").map_or(0..0, Member::key_span);
        self.within_limit(limits::count(nodes.len(), limits::EXPECTATIONS, "expectations in a scene", span));
        nodes.truncate(limits::EXPECTATIONS);
        let read = |node: Node<'_>| {
            let findings_before = self.findings.count();
            let check = self.check(node, rules);
            let has_fault = self.findings.count() != findings_before;
            Expectation { span: node.span(), check: if has_fault { None } else { check } }
        };
        nodes.into_iter().map(read).collect()
    }

    fn check(&mut self, node: Node<'_>, rules: &[RuleEntry]) -> Option<Check> {
        let entry = self.object(node, "expectation")?;
        if let Some(member) = entry.given_member("object") {
            self.known_keys(entry, &[OBJECT_KEYS]);
            return self.object_check(entry, member).map(Check::Object);
        }
        let Some(member) = entry.given_member("event").or(entry.given_member("never")) else {
            self.known_keys(entry, &[EVENT_KEYS, NEVER_KEYS, OBJECT_KEYS]);
            let remedy = "give it an \"event\", a \"never\" or an \"object\"";
            return self.report(lints::INVALID_VALUE.at(entry.opening(), "this expects nothing", remedy));
        };
        let is_never = member.key == "never";
        self.known_keys(entry, &[if is_never { NEVER_KEYS } else { EVENT_KEYS }]);
        let pattern = self.object(member.value, "event").and_then(|pattern| self.pattern(pattern, rules));
        let after = self.optional(entry, "after", Self::time)?;
        let before = self.optional(entry, "before", Self::time)?;
        if after.zip(before).is_some_and(|(after, before)| after > before) {
            return self.invalid(entry.member("before")?, "a time that is no earlier than \"after\"");
        }
        let count = if is_never { Some(0) } else { self.optional(entry, "count", Self::whole_number)? };
        Some(Check::Event(EventCheck { pattern: pattern?, after, before, count }))
    }

    fn pattern(&mut self, pattern: Object<'_>, rules: &[RuleEntry]) -> Option<EventPattern> {
        let kind: EventKind = self.required(pattern, "type").and_then(|member| self.word(member))?;
        self.known_keys(pattern, &[&["type", "source_id"], kind.filter_keys()]);
        let EventRoles { sources, targets } = kind.roles();
        let objects = self.objects;
        let rule_ids = || rules.iter().filter(|entry| entry.rule.is_some()).map(|entry| &*entry.id).collect();
        let anchor_ids = || {
            objects
                .iter()
                .filter_map(|it| it.prop())
                .flat_map(|prop| &prop.anchors)
                .map(|it| it.id.as_str())
                .collect()
        };
        let has_target = !targets.is_empty();
        let (source, joint) = match kind {
            EventKind::JointBroken => {
                (None, self.optional(pattern, "source_id", |reader, id| Some(reader.joint_reference(id)?.0))?)
            }
            _ => (self.optional(pattern, "source_id", |reader, id| reader.reference(id, sources))?, None),
        };
        Some(EventPattern {
            kind,
            source,
            joint,
            target: self.optional(pattern, "target_id", |reader, id| {
                if has_target { reader.reference(id, targets) } else { None }
            })?,
            action: self.optional(pattern, "action_type", Self::word)?,
            action_id: self.optional(pattern, "action_id", Self::known_action_id)?,
            position: self.optional(pattern, "position", Self::point)?,
            rule: self
                .optional(pattern, "rule_id", |reader, id| reader.name_among(id, "rule", rule_ids()))?,
            reason: self.optional(pattern, "reason", Self::word)?,
            actor: self.optional(pattern, "actor_id", |reader, id| reader.reference(id, &[Stickman]))?,
            anchor: self
                .optional(pattern, "anchor", |reader, id| reader.name_among(id, "anchor", anchor_ids()))?,
        })
    }

    fn known_action_id(&mut self, member: Member<'_>) -> Option<String> {
        if let Some(id) = member.value.as_str().filter(|id| self.action_ids.given.contains(*id)) {
            return Some(id.into());
        }
        let known = Vec::from_iter(self.action_ids.given.iter().take(MAX_IDS_TO_SUGGEST).cloned());
        self.name_among(member, "action", known.iter().map(|id| &**id).collect())
    }

    fn name_among(&mut self, member: Member<'_>, what: &str, mut known: Vec<&str>) -> Option<String> {
        let name = self.text(member)?;
        if known.contains(&name) {
            return Some(name.into());
        }
        known.truncate(MAX_IDS_TO_SUGGEST);
        let problem = format!("{} is {}, and no {what} has that ID", member.key, member.value.quoted());
        let remedy = if known.is_empty() { format!("add the {what}") } else { advice(name, known) };
        self.report(lints::DANGLING_REFERENCE.at(member.value.span(), problem, remedy))
    }

    fn object_check(&mut self, entry: Object<'_>, id: Member<'_>) -> Option<ObjectCheck> {
        let is_about_a_figure =
            ["posture", "stance", "facing", "holding"].iter().any(|key| entry.get(key).is_some());
        let object = self.reference(id, if is_about_a_figure { &[Stickman] } else { ObjectRole::ALL })?;
        let within = self.optional(entry, "within", |reader, member| {
            member
                .value
                .as_f64()
                .filter(|pixels| *pixels >= 0.0)
                .or_else(|| reader.invalid(member, "a number of pixels"))
        })?;
        if within.is_some() {
            self.required(entry, "near")?;
        }
        let holding = match entry.member("holding") {
            Some(member) if member.value.is_null() || member.value.as_bool() == Some(false) => {
                Some(Condition::Holding(None))
            }
            Some(member) => Some(Condition::Holding(Some(self.reference(member, &[Prop])?))),
            None => None,
        };
        let near = |place| Condition::Near { place, within: within.unwrap_or(DEFAULT_WITHIN) };
        let conditions = [
            self.optional(entry, "posture", Self::word)?.map(Condition::Posture),
            self.optional(entry, "stance", Self::word)?.map(Condition::Stance),
            self.optional(entry, "facing", Self::word)?.map(Condition::Facing),
            self.optional(entry, "near", Self::point)?.map(near),
            self.optional(entry, "inside", |reader, id| reader.reference(id, &[Area]))?
                .map(|area| Condition::Inside { area }),
            holding,
            self.optional(entry, "on", |reader, id| reader.reference(id, &[Prop, Terrain]))?
                .map(|surface| Condition::On { surface }),
        ];
        let conditions: Vec<_> = conditions.into_iter().flatten().collect();
        if conditions.is_empty() {
            let remedy =
                "give it a \"posture\", \"stance\", \"facing\", \"near\", \"inside\", \"on\" or \"holding\"";
            return self.report(lints::INVALID_VALUE.at(
                entry.opening(),
                "this expects nothing of the object",
                remedy,
            ));
        }
        Some(ObjectCheck { object, time: self.check_time(entry)?, conditions })
    }

    fn check_time(&mut self, entry: Object<'_>) -> Option<CheckTime> {
        let Some(when) = entry.given("when") else {
            return Some(self.optional(entry, "at", Self::time)?.map_or(CheckTime::AtRest, CheckTime::At));
        };
        self.exactly_one(entry, ["at", "when"])?;
        self.object(when, "trigger").and_then(|trigger| self.trigger(trigger)).map(CheckTime::When)
    }
}
