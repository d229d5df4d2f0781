//! Warning of a `go_to` that has no route.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::escape::excerpt;
use crate::json::{Findings, Node};
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::model::scene::{
    Action, EntityId, EventKind, ObjectKind, ObjectRole, Reason, Scene, TriggerKind, lints,
};
use crate::sim::{Ending, Run, Status};

/// Something may move before a `go_to` begins, and open a way. So a suspect is watched for this long, if
/// the scene has no more than this many props and figures.
const REHEARSAL_TICKS: u32 = 60 * TICKS_PER_SECOND;
const MAX_REHEARSED: usize = 100;
/// A scene with more `go_to` actions is not checked, since each may search all of its terrain.
const MAX_JOURNEYS: usize = 1000;

/// A queued action: its figure's place among the objects, and its own in the queue.
#[derive(Clone, Copy)]
struct Suspect {
    figure: EntityId,
    index: usize,
}

/// Whether a full check of a scene could find anything that a quick one doesn't.
pub(crate) fn may_find_more(scene: &Scene) -> bool {
    let queues = scene.objects().iter().filter_map(|object| match &object.kind {
        ObjectKind::Stickman { queue, .. } => Some(queue),
        _ => None,
    });
    let journeys = queues.flatten().filter(|step| matches!(*step.action, Action::GoTo(_))).count();
    (1..=MAX_JOURNEYS).contains(&journeys) && !is_about_being_blocked(scene)
}

pub(super) fn check(
    scene: &Scene,
    root: Node<'_>,
    findings: &mut Findings,
    is_cancelled: Option<&AtomicBool>,
) {
    if !may_find_more(scene) {
        return;
    }
    for Suspect { figure, index } in without_route(scene, is_cancelled) {
        let object = &scene.objects()[figure];
        let entry = root.as_object().and_then(|root| root.get("objects")?.as_array()?.nth(object.entry));
        let Some(action) = entry.and_then(|it| it.as_object()?.get("action_queue")?.as_array()?.nth(index))
        else {
            continue;
        };
        let target = action.as_object().and_then(|it| it.given("target").or(it.given("object_id")));
        findings.push(lints::NO_ROUTE.at(
            target.unwrap_or(action).span(),
            format!("\"{}\" has no route to this target", excerpt(&object.id)),
            "put it on the ground, or add terrain so that no gap, wall or drop on the way is too large",
        ));
    }
}

fn is_about_being_blocked(scene: &Scene) -> bool {
    let contents = scene.contents();
    let mut rules = contents.rules.iter().flat_map(|entry| &entry.rule);
    rules.any(|rule| rule.trigger.kind == TriggerKind::Blocked)
        || contents.expectations.iter().any(|expectation| expectation.expects(EventKind::Blocked))
}

fn without_route(scene: &Scene, is_cancelled: Option<&AtomicBool>) -> Vec<Suspect> {
    let is_wanted = || is_cancelled.is_none_or(|flag| !flag.load(Ordering::Relaxed));
    let mut run = Run::start(scene);
    let mut suspects = Vec::new();
    for actor in run.actors().iter().take_while(|_| is_wanted()) {
        let lacking = run.journeys(actor).into_iter().filter(|journey| journey.path.is_none());
        suspects.extend(lacking.map(|journey| Suspect { figure: actor.object(), index: journey.index }));
    }
    let state = |run: &Run, suspect: &Suspect| {
        let entry = &run.actor(suspect.figure)?.queue.entries()[suspect.index];
        entry.status.is_consumed().then_some((entry.status, entry.ending))
    };
    let moving =
        scene.objects().iter().filter(|it| matches!(it.role(), ObjectRole::Prop | ObjectRole::Stickman));
    let last_tick = if moving.count() <= MAX_REHEARSED { REHEARSAL_TICKS } else { 0 };
    while is_wanted()
        && run.tick() < last_tick
        && suspects.iter().any(|suspect| state(&run, suspect).is_none())
    {
        run.step();
    }
    let blocked = (Status::Completed, Some(Ending::Blocked(Reason::NoRoute)));
    suspects.retain(|suspect| state(&run, suspect).is_none_or(|state| state == blocked));
    suspects
}
