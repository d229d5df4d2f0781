//! Joining props, and changing and deleting their joints.

use serde_json::{Value, json};

use super::{KeyChange, StageEditor, resting};
use crate::base::geometry::{Vec2, distance_to_polygon, vec2};
use crate::editor::{Editor, Outcome, refuse};
use crate::model::prop::{Anchor, Role};
use crate::model::scene::{EntityId, Joint, JointKind, Object, Shift};

impl StageEditor {
    /// The selected object, if it is a prop that can be joined now.
    pub fn joinable(&self) -> Outcome<EntityId> {
        match (self.editable()?.prop(), self.selected) {
            (Some(_), Some(prop)) => Ok(prop),
            _ => refuse("select a prop to join"),
        }
    }

    /// The prop that a joint from `from` would go to at a point. The selected one comes first.
    pub fn other_prop_at(&self, point: Vec2, from: EntityId) -> Option<EntityId> {
        let objects = self.scene.objects();
        let is_there = |id: &EntityId| {
            let object = &objects[*id];
            let is_pointed_at = object.position.distance(point) <= 1.0
                || distance_to_polygon(point, &object.silhouette(&object.transform())) <= 0.0;
            *id != from && object.prop().is_some() && is_pointed_at
        };
        self.selected.into_iter().chain(objects.ids().rev()).find(is_there)
    }

    /// Joins a prop to another, or else to a point. A hinge turns about that point. Returns the joint's ID.
    pub fn join(
        &mut self,
        kind: JointKind,
        from: EntityId,
        to: Option<EntityId>,
        point: Vec2,
    ) -> Outcome<String> {
        let objects = self.scene.objects();
        let end = |prop: EntityId| match kind {
            JointKind::Hinge => end_at(&objects[prop], point),
            JointKind::Rope | JointKind::Spring => tie_on(&objects[prop]),
            JointKind::Weld | JointKind::Slider => json!({"object_id": *objects[prop].id}),
        };
        let ends = [end(from), to.map_or(json!({"position": point.to_json()}), end)];
        let (patch, id) = self.scene.adding_joint(kind, ends);
        self.apply(&patch)?;
        self.selected = Some(from);
        Ok(id)
    }

    /// Moves a prop's origin onto an anchor of another, and hinges it there, in one change. If that would bury it,
    /// as it does a wheel under a cart that lies on the ground, both are lifted.
    pub fn hinge_on(&mut self, from: EntityId, host: EntityId, anchor: &Anchor) -> Outcome<String> {
        let objects = self.scene.objects();
        let [own, hosts] = [from, host].map(|prop| self.scene.rigid_group(prop));
        if own.contains(&host) {
            return refuse("these two are joined already");
        }
        let position = objects[host].transform().apply(anchor.position);
        let moved = Object { position, ..objects[from].clone() };
        let both = [&own[..], &hosts].concat();
        let drop = resting::drop_distance(self.run(), &moved.placed(&moved.transform()), &both, false);
        let lift = vec2(0.0, drop.unwrap_or(0.0).min(0.0));
        let shifts = [
            Shift { props: own, by: position - objects[from].position + lift },
            Shift { props: hosts, by: lift },
        ];
        let ends =
            [json!({"object_id": *moved.id}), json!({"object_id": *objects[host].id, "anchor": anchor.id})];
        let (patch, id) = self.scene.shifting_and_hinging(&shifts, ends);
        self.apply(&patch)?;
        self.selected = Some(from);
        Ok(id)
    }

    fn joint_called(&self, id: &str) -> Outcome<&Joint> {
        match self.scene.joints().iter().find(|joint| *joint.id == *id) {
            Some(joint) => Ok(joint),
            None => refuse("that joint is gone"),
        }
    }

    pub fn change_joint(&mut self, id: &str, changes: &[KeyChange]) -> Outcome {
        let lacks_speed = |motor: &Value| motor["speed"].is_null();
        if changes.iter().any(|(key, value)| *key == "motor" && value.as_ref().is_some_and(lacks_speed)) {
            return refuse("a motor needs a speed");
        }
        self.apply(&self.scene.changing_joint(self.joint_called(id)?, changes))
    }

    pub fn delete_joint(&mut self, id: &str) -> Outcome {
        self.apply(&self.scene.removing_joint(self.joint_called(id)?))
    }
}

fn end_at(prop: &Object, point: Vec2) -> Value {
    let mut end = json!({"object_id": *prop.id});
    let offset = prop.transform().inverse().apply(point).snapped(0.01);
    if offset != Vec2::ZERO {
        end["offset"] = offset.tidy().to_json();
    }
    end
}

/// A rope goes to a prop's mount anchor if it has just one, and otherwise to its origin.
fn tie_on(prop: &Object) -> Value {
    let anchors = prop.prop().into_iter().flat_map(|prop| &prop.anchors);
    match Vec::from_iter(anchors.filter(|anchor| anchor.role == Role::Mount))[..] {
        [only] => json!({"object_id": *prop.id, "anchor": only.id}),
        _ => json!({"object_id": *prop.id}),
    }
}
