//! A run's rules, and matching them against events.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::actor::Orders;
use super::event::{Event, EventKind, Log};
use super::hash::{HashState, StateHasher};
use super::queue::Refusal;
use crate::base::escape::excerpt;
use crate::base::words::{MAX_IDS_TO_SUGGEST, advice};
use crate::model::scene::edits::RuleName;
use crate::model::scene::{Action, Effect, EntityId, EventRule, RuleEntry, Scene, Thing, TriggerKind};

/// A trigger's type, source and target.
type Key = (TriggerKind, Option<EntityId>, Option<EntityId>);

#[derive(Clone)]
pub(super) struct Rulebook {
    /// Shared with the run's checkpoints until it is edited.
    index: Arc<Index>,
    /// The IDs of `once` rules that have fired.
    spent: BTreeSet<Arc<str>>,
}

/// Serial numbers rise in file order and, unlike places, stay the same when another rule is removed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Serial(usize);

impl Serial {
    const MIN: Self = Self(0);
    const MAX: Self = Self(usize::MAX);

    fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// The rules in file order, found by ID or by what they listen for.
#[derive(Clone, Default)]
struct Index {
    entries: Vec<RuleEntry>,
    serials: Vec<Serial>,
    by_id: BTreeSet<(Arc<str>, Serial)>,
    by_key: BTreeSet<(Key, Serial)>,
    /// How many of them drive a motor.
    motor_rules: usize,
}

fn key_of(entry: &RuleEntry) -> Option<Key> {
    entry.rule.as_ref().map(|rule| (rule.trigger.kind, rule.trigger.source, rule.trigger.target))
}

fn drives_a_motor(entry: &RuleEntry) -> bool {
    let Some(rule) = &entry.rule else { return false };
    rule.effects.iter().any(|effect| matches!(effect, Effect::Drive { .. }))
}

impl Index {
    fn place(&self, serial: Serial) -> usize {
        self.serials.partition_point(|earlier| *earlier < serial)
    }

    /// The serial numbers of the rules with an ID.
    fn named(&self, id: &str) -> impl Iterator<Item = Serial> {
        self.by_id.range((id.into(), Serial::MIN)..(id.into(), Serial::MAX)).map(|(_, serial)| *serial)
    }

    /// The places of the rules with a key.
    fn listening(&self, key: Key) -> impl Iterator<Item = usize> {
        self.by_key.range((key, Serial::MIN)..(key, Serial::MAX)).map(|(_, serial)| self.place(*serial))
    }

    /// Without a serial number, it goes last.
    fn insert(&mut self, serial: Option<Serial>, entry: RuleEntry) {
        let serial = serial.unwrap_or(self.serials.last().map_or(Serial::MIN, |last| last.next()));
        let place = self.place(serial);
        self.by_id.insert((entry.id.clone(), serial));
        self.by_key.extend(key_of(&entry).map(|key| (key, serial)));
        if drives_a_motor(&entry) {
            self.motor_rules += 1;
        }
        self.serials.insert(place, serial);
        self.entries.insert(place, entry);
    }

    fn remove(&mut self, serial: Serial) {
        let place = self.place(serial);
        let entry = self.entries.remove(place);
        self.serials.remove(place);
        if drives_a_motor(&entry) {
            self.motor_rules -= 1;
        }
        if let Some(key) = key_of(&entry) {
            self.by_key.remove(&(key, serial));
        }
        self.by_id.remove(&(entry.id, serial));
    }
}

/// Only the rules that can still fire.
impl HashState for Rulebook {
    fn hash_state(&self, hasher: &mut StateHasher) {
        let Self { index, spent: _ } = self;
        hasher.add_all(index.entries.iter().filter_map(|entry| self.live(entry)));
    }
}

impl Rulebook {
    pub fn new(entries: &[RuleEntry]) -> Self {
        let mut index = Index::default();
        for entry in entries {
            index.insert(None, entry.clone());
        }
        Self { index: Arc::new(index), spent: BTreeSet::new() }
    }

    pub fn entries(&self) -> &[RuleEntry] {
        &self.index.entries
    }

    /// Whether any rule drives a motor, even one that is spent.
    pub fn has_motor_rules(&self) -> bool {
        self.index.motor_rules > 0
    }

    fn live<'a>(&self, entry: &'a RuleEntry) -> Option<&'a EventRule> {
        if self.spent.contains(&entry.id) { None } else { entry.rule.as_deref() }
    }

    /// It goes last.
    pub fn add(&mut self, new: &RuleEntry) -> Result<(), Refusal> {
        self.check_unused(&new.id)?;
        Arc::make_mut(&mut self.index).insert(None, new.clone());
        Ok(())
    }

    /// The new rule takes the place of the old one.
    pub fn replace(&mut self, old: &RuleName, new: &RuleEntry) -> Result<(), Refusal> {
        let serial = self.find(old)?;
        // The first of several with one ID is the one that counts, so it may keep that ID.
        let keeps_id = *old.id == *new.id && old.occurrence == 0;
        if !keeps_id {
            self.check_unused(&new.id)?;
        }
        self.remove(old)?;
        Arc::make_mut(&mut self.index).insert(Some(serial), new.clone());
        Ok(())
    }

    pub fn remove(&mut self, old: &RuleName) -> Result<(), Refusal> {
        let serial = self.find(old)?;
        if old.occurrence == 0 {
            self.spent.remove(old.id.as_str());
        }
        Arc::make_mut(&mut self.index).remove(serial);
        Ok(())
    }

    fn find(&self, name: &RuleName) -> Result<Serial, Refusal> {
        self.index.named(&name.id).nth(name.occurrence).ok_or_else(|| self.missing(name))
    }

    fn check_unused(&self, id: &str) -> Result<(), Refusal> {
        if self.index.named(id).next().is_some() {
            return Err(Refusal(format!("there is already a rule \"{}\"", excerpt(id))));
        }
        Ok(())
    }

    fn missing(&self, RuleName { id, occurrence }: &RuleName) -> Refusal {
        if self.index.named(id).next().is_some() {
            return Refusal(format!("there is no occurrence {occurrence} of the rule \"{}\"", excerpt(id)));
        }
        let ids = self.entries().iter().map(|entry| &*entry.id);
        let problem = format!("there is no rule \"{}\"", excerpt(id));
        if (1..=MAX_IDS_TO_SUGGEST).contains(&ids.len()) {
            return Refusal(format!("{problem}; {}", advice(id, ids)));
        }
        Refusal(problem)
    }

    /// The place of each rule that the events set off, with the source of the first that does.
    fn matched(&self, events: &[Event]) -> BTreeMap<usize, EntityId> {
        // Grouped first, so that a rule stops at its first event instead of every event trying it.
        let mut heard = BTreeMap::<_, Vec<_>>::new();
        for event in events {
            for key in keys(event).filter(|key| self.index.listening(*key).next().is_some()) {
                heard.entry(key).or_default().push(event);
            }
        }
        let first = |place: usize, events: &[&Event]| {
            let rule = self.live(&self.entries()[place])?;
            let event = events.iter().find(|event| event.matches(&rule.trigger))?;
            Some((place, event.source.object))
        };
        let listeners = heard
            .iter()
            .flat_map(|(key, events)| self.index.listening(*key).map(move |place| (place, events)));
        listeners.filter_map(|(place, events)| first(place, events)).collect()
    }

    /// Fires the rules that this tick's events match, in file order and each at most once.
    pub fn fire(&mut self, log: &mut Log<'_>) -> Demands {
        let mut orders = BTreeMap::<_, Orders>::new();
        let mut effects = Vec::new();
        let mut matched = self.matched(&log.events);
        let due = self.timed().filter(|(_, rule)| rule.trigger.at.is_some_and(|at| at.max(1) == log.tick));
        matched.extend(due.filter_map(|(place, rule)| Some((place, subject_of(rule, log.scene)?))));
        for (place, source) in matched {
            let RuleEntry { id, rule: Some(rule), .. } = &self.index.entries[place] else { continue };
            log.add(EventKind::RuleFired, source, None).rule = Some(id.clone());
            if rule.once {
                self.spent.insert(id.clone());
            }
            effects.extend_from_slice(&rule.effects);
            let taken_over: BTreeSet<_> = rule
                .actions
                .iter()
                .filter(|(_, action)| !is_overlay(action))
                .map(|(actor, _)| actor)
                .collect();
            for (actor, action) in &rule.actions {
                let orders = orders.entry(*actor).or_default();
                if taken_over.contains(actor) {
                    orders.takeover.push(action.clone());
                } else {
                    orders.overlay.push(action.clone());
                }
            }
        }
        Demands { orders, effects }
    }

    /// The rules that listen for a time, with their places.
    fn timed(&self) -> impl Iterator<Item = (usize, &EventRule)> {
        let places = self.index.listening((TriggerKind::Time, None, None));
        places.filter_map(|place| Some((place, self.live(&self.entries()[place])?)))
    }

    pub fn waits_after(&self, tick: u32) -> bool {
        self.timed().any(|(_, rule)| rule.trigger.at.is_some_and(|at| at.max(1) > tick))
    }
}

/// What the rules of one tick ask for.
pub(super) struct Demands {
    /// By figure.
    pub orders: BTreeMap<EntityId, Orders>,
    pub effects: Vec<Effect>,
}

/// The source of the `rule_fired` of a rule that no object has set off: the first that it acts on.
fn subject_of(rule: &EventRule, scene: &Scene) -> Option<EntityId> {
    let thing = rule.effects.first().map(|effect| match effect.thing() {
        Thing::Prop(prop) => prop,
        Thing::Joint(joint) => scene.joint(joint).subject(),
    });
    rule.actions.first().map(|(actor, _)| *actor).or(thing)
}

/// Every key that a trigger which matches the event could have.
fn keys(event: &Event) -> impl Iterator<Item = Key> {
    let pairs = event.pairings();
    let widened =
        pairs.flat_map(|(source, target)| [(source, target), (source, None), (None, target), (None, None)]);
    TriggerKind::of(event.kind)
        .map(|kind| widened.map(move |(source, target)| (kind, source, target)))
        .into_iter()
        .flatten()
}

/// Whether a rule's action only shows a bubble or changes the mood, over whatever the figure is doing.
fn is_overlay(action: &Action) -> bool {
    match action {
        Action::Speak(speech) => !speech.stop_current,
        Action::Emote(emote) => emote.ticks.is_none(),
        _ => false,
    }
}
