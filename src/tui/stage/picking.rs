//! Picking a place or an object on the stage.

use serde_json::json;

use super::activity::{Destination, Pick};
use super::state::StageScreen;
use crate::base::geometry::{Vec2, vec2};
use crate::base::words::Keyword;
use crate::editor::{Outcome, refuse};
use crate::film::waypoints;
use crate::model::prop::Role;
use crate::model::scene::{EntityId, Object, ObjectRole};
use crate::tui::context::Context;

/// Scene pixels. The cursor doesn't start on a place that a file puts farther out than this.
const FARTHEST_START: f64 = 2e6;

impl StageScreen {
    /// Where the figure will be when it comes to the action that a place is being picked for.
    pub(super) fn start_of_pick(&self, pick: &Pick) -> Option<Vec2> {
        let Pick::Argument { destination, .. } = pick else { return None };
        if !pick.is_for_place() {
            return None;
        }
        let run = self.editor.run();
        let object = destination.actor();
        let actor = run.actor(object)?;
        let row = match *destination {
            Destination::Append { .. } => actor.queue.entries().len(),
            Destination::Insert { beside, after, .. } => actor.queue.place_of(beside)? + usize::from(after),
            Destination::Replace { id, .. } => actor.queue.place_of(id)?,
            Destination::Rule { .. } => 0,
        };
        let mut all = waypoints(run, actor).into_iter();
        let last_walk = all.rfind(|waypoint| waypoint.is_walk && !waypoint.consumed && waypoint.index < row);
        let on_ground = last_walk.map(|walk| walk.at).or(run.ground_below(&actor.body));
        Some(on_ground.unwrap_or(actor.body.feet()).snapped(1.0))
    }

    pub(super) fn require_object(&self, roles: &[ObjectRole]) -> Outcome {
        match (self.editor.next_object(None, 1, roles), roles.first()) {
            (Some(_), _) => Ok(()),
            (None, Some(role)) => refuse(format!("the scene has no {role} yet; add one in Edit")),
            (None, None) => refuse("the scene has no such object yet; add one in Edit"),
        }
    }

    /// Starts a pick, with the cursor where the answer is most likely to be.
    pub(super) fn begin_pick(&mut self, pick: Pick) {
        match &pick {
            Pick::Argument { action, parameter, .. } if pick.is_for_place() => {
                let place = &action[parameter.key];
                let written = place["x"].as_f64().zip(place["y"].as_f64()).map(|(x, y)| vec2(x, y));
                let written = written.filter(|at| at.length() < FARTHEST_START);
                self.cursor = written.or(self.start_of_pick(&pick)).unwrap_or(self.cursor);
                self.viewport.reveal(self.cursor);
            }
            Pick::Argument { action, parameter, destination, .. } => {
                let scene = self.editor.scene();
                let is_likely = |(index, object): &(EntityId, &Object)| match parameter.key {
                    "prop_id" => {
                        object.prop().is_some_and(|prop| prop.anchors.iter().any(|it| it.role == Role::Grip))
                    }
                    _ => object.role() == ObjectRole::Stickman && *index != destination.actor(),
                };
                let written = action[parameter.key].as_str().and_then(|id| scene.find(id));
                let likely = scene.objects().with_ids().find(is_likely).map(|(index, _)| index);
                self.point_at(written.or(likely).or(self.editor.next_target(None, 1, pick.roles())));
            }
            Pick::JointEnd { from, .. } => self.point_at(Some(*from)),
            Pick::Object { roles, .. } => {
                let objects = self.editor.scene().objects();
                let selected = self.editor.selected.filter(|index| roles.contains(&objects[*index].role()));
                self.point_at(selected.or(self.editor.next_target(None, 1, roles)));
            }
        }
        self.activity.begin_pick(pick);
    }

    /// Selects an object, and puts the cursor on it.
    pub(super) fn point_at(&mut self, object: Option<EntityId>) {
        let Some(index) = object else { return };
        self.editor.selected = Some(index);
        let run = self.editor.run();
        let is_for_place = self.activity.pick().is_some_and(Pick::is_for_place);
        let point = match run.actor(index) {
            Some(actor) if !is_for_place => actor.body.pose().hip,
            _ => run.transform(index).origin,
        };
        self.cursor = point.snapped(1.0);
        self.viewport.reveal(self.cursor);
    }

    /// The object that a pick would take: the selected one while the cursor is on it, else the frontmost.
    pub(super) fn pointed_object(&self) -> Option<EntityId> {
        let pick = self.activity.pick()?;
        if let Pick::JointEnd { from, .. } = pick {
            return self.editor.other_prop_at(self.cursor, *from);
        }
        let roles = pick.roles();
        let run = self.editor.run();
        let stays = |index: &EntityId| {
            roles.contains(&self.editor.scene().objects()[*index].role())
                && run.transform(*index).origin.snapped(1.0) == self.cursor
        };
        self.editor
            .selected
            .filter(stays)
            .or_else(|| self.editor.object_at(self.cursor, self.viewport.cell_size().y, roles))
    }

    /// The cursor, or the surface that it is within a cell of, since the mouse can't point any finer.
    fn cursor_or_surface(&self) -> Vec2 {
        let surface = self.editor.footing(self.cursor);
        if surface.distance(self.cursor) <= self.viewport.cell_size().y { surface } else { self.cursor }
    }

    pub(super) fn finish_pick(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(pick) = self.activity.pick().cloned() else { return Ok(()) };
        let is_for_place = pick.is_for_place();
        match (pick, self.pointed_object()) {
            (Pick::Argument { mut action, parameter, index, destination }, _) if is_for_place => {
                self.activity.end_pick();
                let is_on_foot = ["walk_to", "go_to", "jump"].iter().any(|kind| action["type"] == *kind);
                let place = if is_on_foot { self.cursor_or_surface() } else { self.cursor };
                action[parameter.key] = place.to_json();
                self.fill_in_from(index + 1, action, destination, cx)
            }
            (Pick::Argument { mut action, parameter, index, destination }, Some(object)) => {
                self.activity.end_pick();
                action[parameter.key] = json!(*self.editor.scene().objects()[object].id);
                self.editor.selected = Some(destination.actor());
                self.fill_in_from(index + 1, action, destination, cx)
            }
            (Pick::Object { part, .. }, Some(object)) => {
                self.activity.end_pick();
                self.picked_for_draft(part, object, cx)
            }
            (Pick::JointEnd { kind, from }, _) => {
                self.activity.end_pick();
                self.picked_joint_end(kind, from, cx)
            }
            (pick, None) => {
                let kinds: Vec<_> = pick.roles().iter().map(|role| role.name()).collect();
                refuse(format!("there is no {} here; Tab goes to the next", kinds.join(" or ")))
            }
        }
    }
}
