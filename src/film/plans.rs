//! What a director sees besides the picture: where each figure is going.

use crate::base::geometry::{Vec2, vec2};
use crate::model::scene::action::{Aim, GoTo, Jump, Throw, WalkTo};
use crate::model::scene::{Action, EntityId};
use crate::sim::{Actor, Journey, Run};

/// Whether a film shows what the director sees: areas, paths and waypoints.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overlay {
    Shown,
    Hidden,
}

/// The target of one authored action, and where the figure is before it.
#[derive(Clone)]
pub(crate) struct Waypoint {
    /// The action's place in its queue.
    pub index: usize,
    pub from: Vec2,
    pub at: Vec2,
    pub consumed: bool,
    /// Otherwise it is the target of a throw or an aim, and the figure stays where it is.
    pub is_walk: bool,
    /// Whether the figure finds a route to it, and doesn't go straight.
    pub is_routed: bool,
}

/// Where one figure is going.
#[derive(Clone)]
pub(crate) struct Plan {
    pub figure: EntityId,
    /// From its feet to the ground, while it is in the air.
    pub drop_line: Option<[Vec2; 2]>,
    pub waypoints: Vec<Waypoint>,
    pub journeys: Vec<Journey>,
}

impl Plan {
    pub(super) fn of(run: &Run, actor: &Actor) -> Self {
        let feet = actor.body.feet();
        let ground = run.ground_below(&actor.body).filter(|ground| ground.y > feet.y + 1.0);
        Self {
            figure: actor.object(),
            drop_line: ground.map(|ground| [feet, ground]),
            waypoints: waypoints(run, actor),
            journeys: run.journeys(actor),
        }
    }
}

/// Consumed walks chain on from where the figure began. The rest chain on from the ground under it now.
pub(crate) fn waypoints(run: &Run, actor: &Actor) -> Vec<Waypoint> {
    let mut consumed_start = run.entities()[actor.object()].position;
    let mut pending_start = run.ground_below(&actor.body).unwrap_or(actor.body.feet());
    let mut waypoints = Vec::new();
    for (index, entry) in actor.queue.entries().iter().enumerate() {
        let consumed = entry.status.is_consumed();
        let is_routed = matches!(*entry.step.action, Action::GoTo(_));
        let start = if consumed { &mut consumed_start } else { &mut pending_start };
        match *entry.step.action {
            Action::WalkTo(WalkTo { target, .. })
            | Action::GoTo(GoTo { target: Some(target), .. })
            | Action::Jump(Jump { target: Some(target) }) => {
                waypoints.push(Waypoint {
                    index,
                    from: *start,
                    at: target,
                    consumed,
                    is_walk: true,
                    is_routed,
                });
                *start = target;
            }
            Action::GoTo(GoTo { object: Some(ref object), .. }) => {
                let bounds = run.bounds(object.index);
                *start = vec2(bounds.center().x, bounds.max.y);
            }
            Action::Throw(Throw { target: Some(target), .. })
            | Action::Aim(Aim { target: Some(target), .. }) => {
                waypoints.push(Waypoint {
                    index,
                    from: *start,
                    at: target,
                    consumed,
                    is_walk: false,
                    is_routed,
                });
            }
            _ => {}
        }
    }
    waypoints
}
