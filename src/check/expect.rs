//! Playing a scene against its expectations.

use std::collections::BTreeSet;
use std::convert::Infallible;

use crate::base::escape::excerpt;
use crate::base::geometry::{Vec2, distance_to_polygon, snap, tidy};
use crate::base::words::{Keyword, counted};
use crate::model::scene::expectation::{Check, CheckTime, Condition, EventCheck, EventPattern, ObjectCheck};
use crate::model::scene::{Action, EntityId, Scene, time};
use crate::sim::{Event, EventKind, Moment, Player, Run, Until, overcrowding};

/// Pixels by which a place may miss a waypoint, or be outside an area.
const SAME_SPOT: f64 = 1.0;

/// An expectation that did not hold, by its place in the list.
pub(crate) struct Unmet {
    pub index: usize,
    pub message: String,
}

/// Plays a scene to rest or to `limit`, and at least to the last time that an expectation names.
/// Without a limit, it plays on past the usual one for as long as the scene has more planned.
/// Expectations that have faults are passed over.
pub(crate) fn unmet(scene: &Scene, limit: Option<u32>) -> Vec<Unmet> {
    let Ok(unmet) = try_unmet::<Infallible>(scene, limit, |_| Ok(()));
    unmet
}

/// Like [`unmet`]. It also shows each tick to an onlooker, and stops at its first error.
pub(crate) fn try_unmet<E>(
    scene: &Scene,
    limit: Option<u32>,
    mut onlooker: impl FnMut(&Moment<'_>) -> Result<(), E>,
) -> Result<Vec<Unmet>, E> {
    let checks = scene.contents().expectations.iter().enumerate();
    let mut watches: Vec<_> =
        checks.filter_map(|(index, it)| Some((index, Watch::new(it.check.as_ref()?)))).collect();
    let times = BTreeSet::from_iter(watches.iter().filter_map(|(_, watch)| watch.last_time()));
    let last_time = times.last().copied().unwrap_or(0);
    let mut player = Player::new(scene);
    let mut observe = |moment: Moment<'_>| {
        if !moment.events.is_empty() || times.contains(&moment.run.tick()) {
            for (_, watch) in &mut watches {
                watch.observe(moment.run, &moment.events);
            }
        }
        onlooker(&moment)
    };
    // At time zero nothing has had a chance to fall, so everything would seem to be at rest.
    player.try_play(Until::Tick(1), &mut observe)?;
    let mut end = limit.unwrap_or(scene.usual_limit()).max(last_time);
    while player.run.tick() < end && !player.is_finished() {
        player.try_play(Until::Tick(player.run.tick() + 1), &mut observe)?;
        if limit.is_none() && player.run.has_more_planned() {
            end = (player.run.tick() + time::SETTLING_TICKS).clamp(end, time::MAX_TICKS);
        }
    }
    player.try_play(Until::Tick(last_time), &mut observe)?;
    let verdicts = watches.into_iter().map(|(index, watch)| (index, watch.verdict(&player.run)));
    let stop = player.run.is_overcrowded().then(overcrowding);
    Ok(verdicts
        .filter_map(|(index, message)| Some(Unmet { index, message: stop.clone().or(message)? }))
        .collect())
}

fn seconds(tick: u32) -> String {
    format!("{:?} s", tidy(snap(time::seconds(tick), 0.01)))
}

fn name(scene: &Scene, object: EntityId) -> String {
    format!("`{}`", excerpt(&scene.objects()[object].id))
}

fn place(at: Vec2) -> String {
    format!("({}, {})", tidy(snap(at.x, 0.1)), tidy(snap(at.y, 0.1)))
}

enum Watch<'a> {
    Event(Box<Tally<'a>>),
    /// `verdict` is set once it has been looked at.
    Object {
        check: &'a ObjectCheck,
        verdict: Option<Result<(), String>>,
    },
}

impl<'a> Watch<'a> {
    fn new(check: &'a Check) -> Self {
        match check {
            Check::Event(check) => {
                Self::Event(Box::new(Tally { check, count: 0, first: None, nearest: None }))
            }
            Check::Object(check) => Self::Object { check, verdict: None },
        }
    }

    fn last_time(&self) -> Option<u32> {
        match self {
            Self::Event(tally) => tally.check.before.max(tally.check.after),
            Self::Object { check: ObjectCheck { time: CheckTime::At(tick), .. }, .. } => Some(*tick),
            Self::Object { check: ObjectCheck { time: CheckTime::When(trigger), .. }, .. } => trigger.at,
            Self::Object { .. } => None,
        }
    }

    fn observe(&mut self, run: &Run, events: &[Event]) {
        match self {
            Self::Event(tally) => {
                for event in events {
                    tally.add(event);
                }
            }
            Self::Object { check, verdict: verdict @ None } if is_due(&check.time, run, events) => {
                *verdict = Some(
                    object_failure(check, &format!("at {}", seconds(run.tick())), run).map_or(Ok(()), Err),
                );
            }
            Self::Object { .. } => {}
        }
    }

    fn verdict(self, run: &Run) -> Option<String> {
        match self {
            Self::Event(tally) => tally.failure(run.scene()),
            Self::Object { verdict: Some(verdict), .. } => verdict.err(),
            Self::Object { check: ObjectCheck { object, time: CheckTime::When(trigger), .. }, .. } => {
                Some(format!(
                    "expected to look at {} on `{}`, but that never came",
                    name(run.scene(), *object),
                    trigger.kind
                ))
            }
            Self::Object { check, .. } if run.is_idle() => object_failure(check, "at rest", run),
            Self::Object { check, .. } => Some(format!(
                "expected to look at {} at rest, but the scene still moves at {}; give an \"at\", or raise --limit",
                name(run.scene(), check.object),
                seconds(run.tick())
            )),
        }
    }
}

fn is_due(time: &CheckTime, run: &Run, events: &[Event]) -> bool {
    match time {
        CheckTime::AtRest => false,
        CheckTime::At(tick) => *tick == run.tick(),
        CheckTime::When(trigger) => {
            trigger.at == Some(run.tick()) || events.iter().any(|event| event.matches(trigger))
        }
    }
}

fn object_failure(check: &ObjectCheck, when: &str, run: &Run) -> Option<String> {
    let scene = run.scene();
    let at = run.transform(check.object).origin;
    let body = run.actor(check.object).map(|actor| &actor.body);
    let holding = |prop: Option<EntityId>| {
        format!("holding {}", prop.map_or("nothing".into(), |prop| name(scene, prop)))
    };
    let (expected, found) = check.conditions.iter().find_map(|condition| match *condition {
        Condition::Posture(posture) => {
            let found = body?.posture();
            (found != posture).then(|| (format!("`{posture}`"), format!("`{found}`")))
        }
        Condition::Stance(stance) => {
            let found = body?.stance();
            (found != stance).then(|| (format!("`{stance}`"), format!("`{found}`")))
        }
        Condition::Facing(facing) => {
            let found = body?.facing;
            (found != facing).then(|| (format!("facing {facing}"), format!("facing {found}")))
        }
        Condition::Holding(prop) => {
            let found = body?.held().map(|held| held.prop);
            (found != prop).then(|| (holding(prop), holding(found)))
        }
        Condition::On { surface } => (!run.rests_on(check.object, surface)).then(|| {
            let found = run.surface_under(check.object).map(|found| format!("on {}", name(scene, found)));
            (format!("on {}", name(scene, surface)), found.unwrap_or(format!("at {}", place(at))))
        }),
        Condition::Near { place: wanted, within } => {
            let distance = at.distance(wanted);
            let found = format!("at {}, {distance:.1} px away", place(at));
            (distance > within).then(|| (format!("within {within} px of {}", place(wanted)), found))
        }
        Condition::Inside { area } => {
            let outline = scene.objects()[area].placed(&run.transform(area));
            let [from_origin, from_middle] =
                [at, run.bounds(check.object).center()].map(|point| distance_to_polygon(point, &outline));
            let distance = from_origin.min(from_middle);
            let found = format!("at {}, {distance:.1} px outside", place(at));
            (distance > SAME_SPOT).then(|| (format!("inside {}", name(scene, area)), found))
        }
    })?;
    Some(format!("expected {} to be {expected} {when}, but it was {found}", name(scene, check.object)))
}

/// The events that bear on one expectation.
struct Tally<'a> {
    check: &'a EventCheck,
    /// Those that match, in its stretch of time.
    count: usize,
    first: Option<Event>,
    /// The closest of the events that do not match.
    nearest: Option<(Distance, Event)>,
}

/// How far an event is from matching. Earlier fields weigh more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    is_other_type: bool,
    filters_missed: usize,
    ticks_off: u32,
}

impl Tally<'_> {
    fn add(&mut self, event: &Event) {
        let EventCheck { pattern, after, before, .. } = self.check;
        let is_other_type = event.kind != pattern.kind;
        // Of other events, only one that went wrong could be why this one didn't come.
        if is_other_type
            && !matches!(event.kind, EventKind::Blocked | EventKind::ActionFailed | EventKind::FellOut)
        {
            return;
        }
        let ticks_early = after.map_or(0, |after| after.saturating_sub(event.tick));
        let ticks_late = before.map_or(0, |before| event.tick.saturating_sub(before));
        let ticks_off = ticks_early.max(ticks_late);
        let distance = Distance { is_other_type, filters_missed: filters_missed(pattern, event), ticks_off };
        if distance == (Distance { is_other_type: false, filters_missed: 0, ticks_off: 0 }) {
            self.count += 1;
            self.first.get_or_insert_with(|| event.clone());
        } else if self.nearest.as_ref().is_none_or(|(least, _)| distance < *least) {
            self.nearest = Some((distance, event.clone()));
        }
    }

    fn failure(&self, scene: &Scene) -> Option<String> {
        let EventCheck { pattern, after, before, count } = self.check;
        if count.map_or(self.count > 0, |count| self.count == count) {
            return None;
        }
        let mut expected = describe(pattern, scene);
        match count {
            Some(0) => expected = format!("no {expected}"),
            Some(count) => expected += &format!(" {}", counted(*count, "time")),
            None => {}
        }
        for (word, tick) in [("after", after), ("before", before)] {
            if let Some(tick) = tick {
                expected += &format!(" {word} {}", seconds(*tick));
            }
        }
        let came = |event: &Event| format!("`{}` came at {}", event.kind, seconds(event.tick));
        let found = match (&self.first, &self.nearest) {
            (Some(first), _) if *count == Some(0) => format!("{}: {first}", came(first)),
            (Some(first), _) => {
                format!("it came {}, first at {}", counted(self.count, "time"), seconds(first.tick))
            }
            (None, Some((distance, event))) if distance.filters_missed == 0 && !distance.is_other_type => {
                came(event)
            }
            (None, Some((_, event))) => {
                format!("it never came; the nearest is that {}: {event}", came(event))
            }
            (None, None) => format!("no `{}` came at all", pattern.kind),
        };
        Some(format!("expected {expected}, but {found}"))
    }
}

fn filters_missed(pattern: &EventPattern, event: &Event) -> usize {
    fn misses<T: PartialEq>(wanted: Option<T>, found: Option<T>) -> usize {
        usize::from(wanted.is_some() && wanted != found)
    }
    let action = event.action.as_deref();
    let contact = event.contact.as_ref();
    let is_at = |position: Vec2| {
        action.and_then(Action::waypoint).is_some_and(|at| at.distance(position) <= SAME_SPOT)
    };
    let parties = event
        .pairings()
        .map(|(source, target)| misses(pattern.source, source) + misses(pattern.target, target));
    parties.min().unwrap_or_default()
        + misses(pattern.action, action.and_then(Action::kind))
        + misses(pattern.joint, event.joint)
        + misses(pattern.action_id.as_deref(), event.action_id())
        + usize::from(pattern.position.is_some_and(|position| !is_at(position)))
        + misses(pattern.rule.as_deref(), event.rule.as_deref())
        + misses(pattern.reason, event.reason)
        + misses(pattern.actor, contact.map(|contact| contact.actor.object))
        + misses(pattern.anchor.as_deref(), contact.map(|contact| contact.anchor.as_str()))
}

fn describe(pattern: &EventPattern, scene: &Scene) -> String {
    let quoted = |word: &str| format!("`{}`", excerpt(word));
    let parts = [
        ("of", pattern.source.map(|object| name(scene, object))),
        ("of", pattern.joint.map(|joint| quoted(&scene.joint(joint).id))),
        ("with", pattern.target.map(|object| name(scene, object))),
        ("for", pattern.action.map(|kind| quoted(kind.name()))),
        ("for the action", pattern.action_id.as_deref().map(quoted)),
        ("at", pattern.position.map(place)),
        ("for the rule", pattern.rule.as_deref().map(quoted)),
        ("because of", pattern.reason.map(|reason| quoted(reason.name()))),
        ("wielded by", pattern.actor.map(|object| name(scene, object))),
        ("by the anchor", pattern.anchor.as_deref().map(quoted)),
    ];
    let given = parts.into_iter().filter_map(|(word, value)| Some(format!(" {word} {}", value?)));
    format!("`{}`{}", pattern.kind, given.collect::<String>())
}
