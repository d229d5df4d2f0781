//! What happens in a run.

use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::base::escape::excerpt;
use crate::base::geometry::Vec2;
use crate::base::words::Keyword;
pub(crate) use crate::model::scene::EventKind;
use crate::model::scene::source::Place;
use crate::model::scene::{Action, ByEntity, EntityId, JointId, NamedAction, Object, Reason, Scene, Trigger};

/// An object that an event is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Party {
    pub object: EntityId,
    pub id: Arc<str>,
    /// For a projectile, the prop that fired it.
    pub fired_from: Option<EntityId>,
}

/// Where an anchor of a wielded prop, a fist or a foot met something.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contact {
    /// The stickman who held or threw it, or else the prop that a rule set off.
    pub actor: Party,
    pub anchor: String,
    pub point: Vec2,
    /// Pixels a second, for an impact.
    pub speed: Option<f64>,
}

impl Contact {
    pub fn new(actor: Party, anchor: &str, point: Vec2, speed: Option<f64>) -> Self {
        Self { actor, anchor: anchor.into(), point: point.snapped(0.01), speed: speed.map(f64::round) }
    }
}

/// Something that happened in a tick. It serializes as `simulate --format json` shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub(crate) tick: u32,
    pub(crate) kind: EventKind,
    pub(crate) source: Party,
    pub(crate) target: Option<Party>,
    pub(crate) action: Option<NamedAction>,
    /// The joint that broke. The source has its ID, and is the prop at its first end.
    pub(crate) joint: Option<JointId>,
    pub(crate) rule: Option<Arc<str>>,
    pub(crate) reason: Option<Reason>,
    pub(crate) contact: Option<Contact>,
    /// Whether it is the `action_finished` of a bubble that showed over whatever else the figure was doing. No
    /// trigger matches that, because the figure has not finished anything. It has a `speech_finished` too.
    pub(crate) is_aside: bool,
    /// Where its beat is, if the scene is a skit's.
    pub(crate) place: Option<Place>,
}

impl Event {
    /// Each source and target that it counts as having, for rules and expectations. A collision counts
    /// either way round, and an event of a wielded prop also counts for the stickman who wields it. A
    /// projectile also counts as the prop that fired it.
    pub(crate) fn pairings(&self) -> impl Iterator<Item = (Option<EntityId>, Option<EntityId>)> + use<> {
        let names = |party: Option<&Party>| {
            [Some(party.map(|it| it.object)), party.and_then(|it| it.fired_from).map(Some)]
                .into_iter()
                .flatten()
        };
        let targets = names(self.target.as_ref());
        let wielder = self.contact.as_ref().map(|contact| Some(contact.actor.object));
        let is_mutual = self.kind == EventKind::Collided;
        let sources = names(Some(&self.source)).chain(wielder);
        let pairs = sources.flat_map(move |source| targets.clone().map(move |target| (source, target)));
        pairs.flat_map(move |(source, target)| {
            [(source, target)].into_iter().chain(is_mutual.then_some((target, source)))
        })
    }

    pub(crate) fn matches(&self, trigger: &Trigger) -> bool {
        let suits = |wanted: Option<EntityId>, found| wanted.is_none() || wanted == found;
        let action = self.action.as_deref();
        Some(self.kind) == trigger.kind.event_kind()
            && trigger.joint.is_none_or(|joint| self.joint == Some(joint))
            && !self.is_aside
            && self
                .pairings()
                .any(|(source, target)| suits(trigger.source, source) && suits(trigger.target, target))
            && trigger.action.is_none_or(|word| action.map(Action::type_name) == Some(word))
            && trigger.action_id.as_deref().is_none_or(|id| self.action_id() == Some(id))
            && (trigger.position.is_none()
                || action.and_then(Action::waypoint).is_some_and(|at| trigger.covers(at)))
    }

    /// The tick that it happened in.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Its type, such as `arrived`. Later versions may add types.
    pub fn name(&self) -> &'static str {
        self.kind.name()
    }

    /// The ID of the object that it happened to, or of the joint that broke.
    pub fn source_id(&self) -> &str {
        &self.source.id
    }

    /// The ID of the other object, if there is one.
    pub fn target_id(&self) -> Option<&str> {
        self.target.as_ref().map(|target| &*target.id)
    }

    /// The type of the action that it is about, such as `walk_to`.
    pub fn action_type(&self) -> Option<&str> {
        self.action.as_deref().map(Action::type_name)
    }

    /// The `id` of the action that it is about, if that has one.
    pub fn action_id(&self) -> Option<&str> {
        self.action.as_ref()?.id.as_deref()
    }

    /// The ID of the rule that fired.
    pub fn rule_id(&self) -> Option<&str> {
        self.rule.as_deref()
    }

    /// The line and the column of the beat that it belongs to, if the scene was loaded from a skit.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.place
    }

    /// Why an action failed, such as `no_grip`.
    pub fn reason(&self) -> Option<&'static str> {
        self.reason.map(Keyword::name)
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("tick", &self.tick)?;
        map.serialize_entry("type", &self.kind)?;
        map.serialize_entry("source_id", self.source_id())?;
        map.serialize_entry("target_id", &self.target_id())?;
        for (key, word) in [
            ("action_type", self.action_type()),
            ("action_id", self.action_id()),
            ("rule_id", self.rule_id()),
            ("reason", self.reason()),
        ] {
            if let Some(word) = word {
                map.serialize_entry(key, word)?;
            }
        }
        if let Some(Contact { actor, anchor, point, speed }) = &self.contact {
            map.serialize_entry("actor_id", &actor.id)?;
            map.serialize_entry("anchor", anchor)?;
            map.serialize_entry("point", point)?;
            if let Some(speed) = speed {
                map.serialize_entry("speed", speed)?;
            }
        }
        if let Some((line, column)) = self.place {
            map.serialize_entry("line", &line)?;
            map.serialize_entry("column", &column)?;
        }
        map.end()
    }
}

/// One line that is safe to print, without the time.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", excerpt(self.source_id()), self.kind)?;
        for id in [self.rule_id(), self.target_id()].into_iter().flatten() {
            write!(f, " {}", excerpt(id))?;
        }
        if let Some(action) = &self.action {
            write!(f, ": {action}")?;
        }
        if let Some(reason) = self.reason {
            write!(f, " ({})", reason.name().replace('_', " "))?;
        }
        if let Some(Contact { point, speed, .. }) = &self.contact {
            write!(f, " at ({:.0}, {:.0})", point.x, point.y)?;
            if let Some(speed) = speed {
                write!(f, ", {speed} px/s")?;
            }
        }
        Ok(())
    }
}

/// Collects the events of one tick.
pub(super) struct Log<'a> {
    pub scene: &'a Scene,
    pub entities: &'a ByEntity<Object>,
    pub tick: u32,
    pub events: Vec<Event>,
}

impl Log<'_> {
    pub fn party(&self, object: EntityId) -> Party {
        let entity = &self.entities[object];
        Party { object, id: entity.id.clone(), fired_from: entity.entrance().fired_from }
    }

    pub fn add(&mut self, kind: EventKind, source: EntityId, target: Option<EntityId>) -> &mut Event {
        let source = self.party(source);
        let target = target.map(|target| self.party(target));
        self.events.push(Event {
            tick: self.tick,
            kind,
            source,
            target,
            reason: None,
            contact: None,
            action: None,
            joint: None,
            rule: None,
            is_aside: false,
            place: None,
        });
        self.events.last_mut().expect("one was just added")
    }

    pub fn add_for_joint(&mut self, broken: JointId) {
        let joint = self.scene.joint(broken);
        let event = self.add(EventKind::JointBroken, joint.subject(), None);
        event.source.id = joint.id.clone();
        event.joint = Some(broken);
    }

    pub fn add_for_action(&mut self, kind: EventKind, actor: EntityId, action: &NamedAction) -> &mut Event {
        let event = self.add(kind, actor, None);
        event.action = Some(action.clone());
        event
    }
}
