//! The routes that a figure's queue would take from where things are now.

use super::actor::Actor;
use super::figure::Build;
use super::route::{Goal, ObjectLocator, Obstacles, Request};
use super::run::Run;
use crate::base::geometry::Vec2;
use crate::model::scene::Action;
use crate::model::scene::action::Jump;

/// One `go_to` that is still to end.
#[derive(Clone)]
pub(crate) struct Journey {
    /// Its place in the queue.
    pub index: usize,
    pub from: Vec2,
    pub to: Vec2,
    /// Where the feet go. `None` if there is no route.
    pub path: Option<Vec<Vec2>>,
}

impl Run {
    /// Each starts where the action before it would end.
    pub(crate) fn journeys(&self, actor: &Actor) -> Vec<Journey> {
        let entries =
            actor.queue.entries().iter().enumerate().filter(|(_, entry)| !entry.status.is_consumed());
        let actions: Vec<_> = entries.map(|(index, entry)| (index, &*entry.step.action)).collect();
        if !actions.iter().any(|(_, action)| matches!(action, Action::GoTo(_))) {
            return Vec::new();
        }
        let body = &actor.body;
        let entities = self.entities();
        let world = &self.world;
        let build = Build::of(&body.figure);
        let obstacles = Obstacles::of(&self.props, world, body.object);
        let request = Request { entities, world, build, obstacles: &obstacles };
        let body_of = |object| self.actor(object).map(|actor| &actor.body);
        let locator = ObjectLocator { entities, world, props: &self.props, body_of: &body_of };

        let mut from = body.bound_for().or(self.ground_below(body)).unwrap_or(body.feet());
        let mut journeys = Vec::new();
        for (index, action) in actions {
            let object = match action {
                Action::GoTo(_) | Action::Swing(_) | Action::Equip(_) | Action::Give(_) | Action::Put(_) => {
                    action.object()
                }
                _ => None,
            };
            let place = if let Action::Jump(Jump { target }) = action { *target } else { action.waypoint() };
            let goal = place.map(Goal::Place).or_else(|| locator.goal(object?, &build));
            match goal {
                Some(goal) if matches!(action, Action::GoTo(_)) => {
                    let path = self.planner.path(request, from, &goal);
                    let end = path.iter().flatten().copied().last().unwrap_or(from);
                    journeys.push(Journey { index, from, to: goal.base(), path });
                    from = end;
                }
                Some(goal) => from = self.planner.ground_at(request, goal.base()),
                None => {}
            }
        }
        journeys
    }
}
