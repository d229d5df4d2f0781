//! Playing a skit while it is staged. This is the simulator's own run, whose queues grow by a beat at a time.
//!
//! In the finished scene, a figure waits for the end of the beat before each of its own. Here that has come already, so
//! the wait is left out unless the figure would be late for it. Both then act on the same tick.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::plan::{Landing, Plan, end_of, seconds, wait, wait_for};
use crate::model::scene::time::{MAX_TICKS, TICKS_PER_SECOND};
use crate::model::scene::{ActionKind, EntityId, EventKind, Posture, Reason, Scene};
use crate::sim::{Event, Run};
use crate::skit::script::{Script, Who, Written};

/// A beat that takes longer than this, besides its pauses, will never end.
const LONGEST_BEAT: u32 = 240 * TICKS_PER_SECOND;
/// Ticks that what is thrown or shot may still fly for, once the action is over.
const LONGEST_FLIGHT: u32 = 3 * TICKS_PER_SECOND;
/// The events that mark the height of a beat, the most telling first. Each has the ticks from it to the best picture.
/// A blow that is dodged has no event of its own, and is at full stretch a little before it ends.
const CLIMAXES_OF_AN_ATTACK: &[(EventKind, i32)] =
    &[(EventKind::Parried, 2), (EventKind::Impact, 4), (EventKind::ActionFailed, -28)];
const OTHER_CLIMAXES: &[(EventKind, i32)] =
    &[(EventKind::Fired, 4), (EventKind::Equipped, 6), (EventKind::Released, 10)];

/// What the next beat waits for.
#[derive(Clone)]
pub(super) enum Gate {
    /// Nobody has acted yet, or there is nobody.
    Time(u32),
    After {
        figure: Who,
        action: String,
    },
}

impl Gate {
    /// The keys of a shot, a title or an expectation that begins there.
    pub fn start(&self) -> Value {
        match self {
            Self::Time(tick) => json!({"at": seconds(*tick)}),
            Self::After { action, .. } => json!({"when": end_of(action)}),
        }
    }

    pub fn action(&self) -> Option<String> {
        if let Self::After { action, .. } = self { Some(action.clone()) } else { None }
    }
}

/// What went wrong with a plan.
#[derive(Clone)]
pub(super) enum Mishap {
    /// The action with this ID failed, or was blocked.
    Failed(String, Option<Reason>),
    Missed(Landing),
    /// One who should have gone down did not.
    Unmoved,
    /// A blow or a throw met somebody that it wasn't meant for.
    Stray,
    Stalled,
}

#[derive(Clone)]
pub(super) struct Rehearsal<'a> {
    script: &'a Script,
    pub run: Run,
    pub gate: Gate,
    /// What the finished scene's queues have gained since this was last emptied.
    pub steps: Vec<(Who, Written<Value>)>,
    /// Whether a beat has not ended. Nothing after it is played.
    pub has_stalled: bool,
    /// The tick in which the last plan had its blow, or a thing changed hands.
    pub climax: Option<u32>,
    /// Those who still had something to do when the last tick began.
    late: BTreeSet<EntityId>,
    /// How often a fall or a rule has taken over each figure since its last action. Each ends one wait.
    takeovers: BTreeMap<EntityId, usize>,
}

impl<'a> Rehearsal<'a> {
    pub fn new(script: &'a Script, opening: &Scene) -> Self {
        Self {
            script,
            run: Run::start(opening),
            gate: Gate::Time(0),
            steps: Vec::new(),
            has_stalled: false,
            climax: None,
            late: BTreeSet::new(),
            takeovers: BTreeMap::new(),
        }
    }

    pub fn entity(&self, who: Who) -> EntityId {
        self.run.find(&self.script[who].id).expect("each member that a beat names is in the scene")
    }

    /// The tick at which the next beat starts.
    pub fn tick(&self) -> u32 {
        if let Gate::Time(tick) = self.gate { tick } else { self.run.tick() }
    }

    /// Plays a beat to its end. The plan gains the actions that join its parts.
    pub fn play(&mut self, plan: &mut Plan) -> Vec<Mishap> {
        let start = self.tick();
        let mut events = Vec::new();
        self.play_part(plan, &mut events);
        let mut sequel = plan.sequel();
        for landing in &plan.landings {
            if !events.iter().any(|event| self.is_landing(event, landing)) {
                let mut wait = wait_for(self.landing_event(landing));
                wait["timeout"] = seconds(LONGEST_FLIGHT);
                sequel.label = landing.label.clone();
                sequel.add(landing.figure, wait);
                self.play_part(&mut sequel, &mut events);
                sequel = sequel.sequel();
            }
        }
        let left = plan.least_ticks.saturating_sub(self.tick() - start);
        let timekeeper = if left > 0 { self.timekeeper() } else { None };
        match timekeeper {
            Some(figure) => {
                if plan.steps.is_empty() {
                    sequel.main(figure, wait(left))
                } else {
                    sequel.add(figure, wait(left))
                };
                self.play_part(&mut sequel, &mut events);
            }
            None if left > 0 => self.gate = Gate::Time((start + left).min(MAX_TICKS)),
            None => {}
        }
        plan.count = sequel.count;
        self.climax = climax_of(&events, plan);
        self.mishaps(plan, &events)
    }

    fn timekeeper(&self) -> Option<Who> {
        match &self.gate {
            Gate::After { figure, .. } => Some(*figure),
            Gate::Time(_) => self.script.cast().next(),
        }
    }

    pub fn landing_event(&self, landing: &Landing) -> Value {
        json!({"type": "collided", "source_id": self.script[landing.missile].id, "target_id": self.script[landing.target].id})
    }

    fn is_landing(&self, event: &Event, landing: &Landing) -> bool {
        let pair = (Some(self.entity(landing.missile)), Some(self.entity(landing.target)));
        event.kind == EventKind::Collided && event.pairings().any(|found| found == pair)
    }

    fn play_part(&mut self, plan: &mut Plan, events: &mut Vec<Event>) {
        let end = plan.close();
        for (figure, steps) in &plan.steps {
            self.enqueue(*figure, steps);
        }
        for rule in plan
            .rules
            .iter()
            .filter_map(|rule| self.run.scene().rule_from(&rule.what).ok())
            .collect::<Vec<_>>()
        {
            self.run.add_rule(&rule);
        }
        let Some((figure, action)) = end else { return };
        let deadline = (self.run.tick() + LONGEST_BEAT + longest_wait(plan)).min(MAX_TICKS);
        let is_awaited = |event: &Event| plan.ends.iter().any(|(_, id)| event.action_id() == Some(id));
        while !self.has_stalled {
            let new = self.step();
            let has_ended =
                new.iter().any(|it| it.kind == EventKind::ActionFinished && it.action_id() == Some(&action));
            let is_cut_off = new.iter().any(|it| it.kind == EventKind::ActionInterrupted && is_awaited(it));
            events.extend(new);
            if has_ended {
                break;
            }
            self.has_stalled = is_cut_off || self.run.tick() >= deadline;
        }
        self.gate = Gate::After { figure, action };
    }

    fn enqueue(&mut self, figure: Who, steps: &[Written<Value>]) {
        let entity = self.entity(figure);
        let takeovers = self.takeovers.remove(&entity).unwrap_or(0);
        let mut played = Vec::from_iter(steps.iter().map(|step| step.what.clone()));
        if let Gate::After { figure: keeper, action } = &self.gate
            && *keeper != figure
        {
            let wait = Written::at(steps[0].span.clone(), wait_for(end_of(action)));
            if self.late.contains(&entity) {
                played.insert(0, wait.what.clone());
            }
            self.steps.extend(std::iter::repeat_n((figure, wait), 1 + takeovers));
        }
        self.steps.extend(steps.iter().map(|step| (figure, step.clone())));
        for action in &played {
            if !self.has_stalled
                && let Ok(step) = self.run.scene().step_from(action)
            {
                self.run.enqueue(entity, step);
            }
        }
    }

    fn step(&mut self) -> Vec<Event> {
        self.late.clear();
        self.late
            .extend(self.run.actors().iter().filter(|actor| actor.has_work()).map(|actor| actor.object()));
        let events = self.run.step();
        let is_unbidden = |event: &&Event| {
            let kind = event.action.as_deref().and_then(|action| action.kind());
            let is_aside = matches!(kind, Some(ActionKind::WaitFor | ActionKind::Speak | ActionKind::Emote));
            event.kind == EventKind::ActionStarted && event.action_id().is_none() && !is_aside
        };
        for event in
            events.iter().filter(is_unbidden).filter(|event| !self.late.contains(&event.source.object))
        {
            *self.takeovers.entry(event.source.object).or_default() += 1;
        }
        events
    }

    fn mishaps(&self, plan: &Plan, events: &[Event]) -> Vec<Mishap> {
        if self.has_stalled {
            return vec![Mishap::Stalled];
        }
        let mut mishaps = Vec::new();
        for event in events {
            let id = event.action_id().filter(|id| !plan.excused.iter().any(|excused| excused == id));
            let struck =
                event.target.as_ref().map(|target| target.object).filter(|it| self.run.actor(*it).is_some());
            let is_meant = |figure| plan.victims.iter().any(|victim| self.entity(*victim) == figure);
            match (event.kind, id) {
                (EventKind::ActionFailed | EventKind::Blocked, Some(id)) => {
                    mishaps.push(Mishap::Failed(id.into(), event.reason))
                }
                (EventKind::Impact, _) if struck.is_some_and(|figure| !is_meant(figure)) => {
                    mishaps.push(Mishap::Stray)
                }
                _ => {}
            }
        }
        let has_landed = |landing: &&Landing| events.iter().any(|event| self.is_landing(event, landing));
        mishaps
            .extend(plan.landings.iter().filter(|landing| !has_landed(landing)).cloned().map(Mishap::Missed));
        let is_up = |figure: &&Who| {
            self.run.actor(self.entity(**figure)).is_some_and(|it| it.body.posture() != Posture::Ragdoll)
        };
        mishaps.extend(plan.felled.iter().filter(is_up).map(|_| Mishap::Unmoved));
        mishaps
    }
}

fn longest_wait(plan: &Plan) -> u32 {
    let durations = plan.steps.values().flatten().filter_map(|step| step.what["duration"].as_f64());
    durations.map(|seconds| (seconds * f64::from(TICKS_PER_SECOND)) as u32).max().unwrap_or(0)
}

fn climax_of(events: &[Event], plan: &Plan) -> Option<u32> {
    let is_attack = !plan.victims.is_empty() || !plan.landings.is_empty() || plan.duties.is_empty();
    let of_attack = if is_attack { CLIMAXES_OF_AN_ATTACK } else { &[] };
    of_attack.iter().chain(OTHER_CLIMAXES).find_map(|(kind, later)| {
        let event = events.iter().find(|event| event.kind == *kind)?;
        Some(event.tick.saturating_add_signed(*later))
    })
}
