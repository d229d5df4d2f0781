//! A run's rules, and matching them against events.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::actor::Orders;
use super::event::Log;
use super::{Event, EventKind, Refusal};
use crate::document::words::{advice, excerpt};
use crate::scene::{Action, EventRule, RuleEntry, Trigger, TriggerKind};

/// Pixels within which a trigger's `position` is a walk's target.
const SAME_WAYPOINT: f64 = 1.0;

/// A trigger's type, source and target.
type Key = (TriggerKind, Option<usize>, Option<usize>);

#[derive(Clone)]
pub(super) struct Rulebook {
    entries: Arc<Vec<RuleEntry>>,
    /// The rules that listen for each kind of event, so that an event doesn't have to try them all.
    index: Arc<BTreeMap<Key, Vec<usize>>>,
    /// The IDs of `once` rules that have fired.
    spent: BTreeSet<Arc<str>>,
}

/// Only the rules that can still fire.
impl Serialize for Rulebook {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.entries.len()).filter_map(|index| self.live(index)))
    }
}

impl Rulebook {
    pub fn new(entries: Vec<RuleEntry>) -> Self {
        let mut book = Self { entries: Arc::new(entries), index: Arc::default(), spent: BTreeSet::new() };
        book.reindex();
        book
    }

    pub fn entries(&self) -> &[RuleEntry] {
        &self.entries
    }

    fn reindex(&mut self) {
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for (place, Trigger { kind, source, target, .. }) in self
            .entries
            .iter()
            .enumerate()
            .filter_map(|(place, entry)| Some((place, &entry.rule.as_ref()?.trigger)))
        {
            index.entry((*kind, *source, *target)).or_default().push(place);
        }
        self.index = Arc::new(index);
    }

    fn live(&self, index: usize) -> Option<&EventRule> {
        let entry = &self.entries[index];
        entry.rule.as_deref().filter(|_| !self.spent.contains(&entry.id))
    }

    /// Removes the rule `old` if there is one, and adds `new` in its place or at the end.
    pub fn edit(&mut self, old: Option<&str>, new: Option<&RuleEntry>) -> Result<(), Refusal> {
        let find = |id: &str| self.entries.iter().position(|entry| &*entry.id == id);
        let missing = |id: &str| match self.entries.is_empty() {
            true => Refusal(format!("there is no rule \"{}\"", excerpt(id))),
            false => Refusal(format!(
                "there is no rule \"{}\"; {}",
                excerpt(id),
                advice(id, self.entries.iter().map(|entry| &*entry.id))
            )),
        };
        let place = old.map(|id| find(id).ok_or_else(|| missing(id))).transpose()?;
        if let Some(new) = new.filter(|new| find(&new.id).is_some() && old != Some(&new.id)) {
            return Err(Refusal(format!("there is already a rule \"{}\"", excerpt(&new.id))));
        }
        old.map(|id| self.spent.remove(id));
        let end = self.entries.len();
        Arc::make_mut(&mut self.entries)
            .splice(place.map_or(end..end, |place| place..place + 1), new.cloned());
        self.reindex();
        Ok(())
    }

    /// Fires the rules that this tick's events match, in file order and each at most once.
    /// Returns what they ask of each figure, by its place among the objects.
    pub fn fire(&mut self, log: &mut Log<'_>) -> BTreeMap<usize, Orders> {
        let mut fired = BTreeMap::new();
        for event in &log.events {
            for place in keys(event).filter_map(|key| self.index.get(&key)).flatten() {
                if self.live(*place).is_some_and(|rule| passes_filters(&rule.trigger, event)) {
                    fired.entry(*place).or_insert(event.source.0);
                }
            }
        }
        let mut orders = BTreeMap::<_, Orders>::new();
        for (place, source) in fired {
            let RuleEntry { id, rule: Some(rule), .. } = &self.entries[place] else { continue };
            log.add(EventKind::RuleFired, source, None).rule = Some(id.clone());
            if rule.once {
                self.spent.insert(id.clone());
            }
            let is_aside = |action: &Action| matches!(action, Action::Speak(speech) if !speech.stop_current);
            let taken_over: BTreeSet<_> =
                rule.actions.iter().filter(|(_, action)| !is_aside(action)).map(|(actor, _)| actor).collect();
            for (actor, action) in &rule.actions {
                let orders = orders.entry(*actor).or_default();
                if taken_over.contains(actor) { &mut orders.takeover } else { &mut orders.overlay }
                    .push(action.clone());
            }
        }
        orders
    }
}

/// Every key that a trigger which matches the event could have. A collision matches either way round.
fn keys(event: &Event) -> impl Iterator<Item = Key> {
    let (source, target) = (Some(event.source.0), event.target.as_ref().map(|(index, _)| *index));
    let pairs =
        [(source, target)].into_iter().chain((event.kind == EventKind::Collided).then_some((target, source)));
    // A wielded prop's deed is also that of the stickman who wields it.
    let pairs = pairs.chain(event.contact.as_ref().map(|contact| (Some(contact.actor.0), target)));
    let widened =
        pairs.flat_map(|(source, target)| [(source, target), (source, None), (None, target), (None, None)]);
    event
        .kind
        .trigger()
        .map(|kind| widened.map(move |(source, target)| (kind, source, target)))
        .into_iter()
        .flatten()
}

fn passes_filters(trigger: &Trigger, event: &Event) -> bool {
    let action = event.action.as_deref();
    trigger.action.is_none_or(|kind| action.and_then(Action::kind) == Some(kind))
        && trigger.position.is_none_or(|position| matches!(action, Some(Action::WalkTo(target)) if target.distance(position) <= SAME_WAYPOINT))
}
