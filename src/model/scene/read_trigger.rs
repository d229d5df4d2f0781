//! Reading a trigger, as a rule, a `wait_for` and a `when` have it.

use std::sync::Arc;

use super::action::ActionKind;
use super::reader::Reader;
use super::trigger::{Trigger, TriggerKind};
use super::vocabulary::EventRoles;
use crate::base::words::Keyword;
use crate::json::{Member, Object};

impl Reader<'_> {
    /// `None` if any filter is unusable, since leaving that out would widen the trigger.
    pub(super) fn trigger(&mut self, object: Object<'_>) -> Option<Trigger> {
        let kind: TriggerKind = self.required(object, "type").and_then(|member| self.word(member))?;
        self.known_keys(object, &[&["type"], source_key(kind), kind.filter_keys()]);
        let EventRoles { sources, targets } = kind.roles();
        // Every filter is read before any `?`, so that each of their faults is reported.
        let mut source = Some(None);
        let mut joint = Some(None);
        let mut at = Some(None);
        match kind {
            TriggerKind::Time => {
                at = self.required(object, "at").and_then(|member| self.time(member)).map(Some)
            }
            TriggerKind::JointBroken => {
                joint =
                    self.filter(object, kind, "source_id", |reader, id| Some(reader.joint_reference(id)?.0));
            }
            _ => source = self.filter(object, kind, "source_id", |reader, id| reader.reference(id, sources)),
        }
        let target = self.filter(object, kind, "target_id", |reader, id| reader.reference(id, targets));
        let position = self.filter(object, kind, "position", Self::point);
        let action =
            self.filter(object, kind, "action_type", |reader, word| reader.one_of(ActionKind::NAMES, word));
        let action_id = self.filter(object, kind, "action_id", Self::named_action);
        Some(Trigger {
            kind,
            source: source?,
            target: target?,
            position: position?,
            action: action?,
            action_id: action_id?,
            joint: joint?,
            at: at?,
        })
    }

    /// Like [`Reader::optional`]. A filter counts as left out if it is empty, or if this kind of trigger has no such key.
    fn filter<T>(
        &mut self,
        trigger: Object<'_>,
        kind: TriggerKind,
        key: &str,
        read: impl FnOnce(&mut Self, Member<'_>) -> Option<T>,
    ) -> Option<Option<T>> {
        let has_key = source_key(kind).contains(&key) || kind.filter_keys().contains(&key);
        if !has_key || trigger.text(key) == Some("") {
            return Some(None);
        }
        self.optional(trigger, key, read)
    }

    fn named_action(&mut self, member: Member<'_>) -> Option<Arc<str>> {
        let id: Arc<str> = self.text(member)?.into();
        self.action_ids.named.push((id.clone(), member.value.span()));
        Some(id)
    }
}

fn source_key(kind: TriggerKind) -> &'static [&'static str] {
    if kind == TriggerKind::Time { &[] } else { &["source_id"] }
}
