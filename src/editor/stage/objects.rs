//! Picking, moving, naming, copying and deleting the objects of a scene.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Mode, StageEditor, resting};
use crate::base::geometry::{Vec2, distance_to_path, distance_to_polygon, footprint, vec2};
use crate::editor::renames::Renames;
use crate::editor::{Editor, Outcome, cycled, refuse};
use crate::model::builtin::Builtin;
use crate::model::rig::Bone;
use crate::model::scene::{EntityId, Joint, MIN_SCALE, Object, ObjectRole, Shift};
use crate::refactor::objects::fault_of_id;
use crate::sim::Actor;

/// Pixels between a figure, a prop or an area and its copy.
const COPY_GAP: f64 = 30.0;

/// Where objects overlap, a click takes the one with the lowest number.
fn pick_order(role: ObjectRole) -> u8 {
    match role {
        ObjectRole::Stickman => 0,
        ObjectRole::Prop => 1,
        ObjectRole::Area => 2,
        ObjectRole::Terrain => 3,
    }
}

fn next_among(candidates: &[EntityId], from: Option<EntityId>, by: isize) -> Option<EntityId> {
    let now = candidates.iter().position(|index| Some(*index) == from);
    candidates.get(cycled(now, by, candidates.len())).copied()
}

impl StageEditor {
    /// The file of the selected custom prop.
    pub fn selected_prop_file(&self) -> Outcome<PathBuf> {
        let prop = self.selected_object().filter(|object| object.role() == ObjectRole::Prop);
        let reference = prop.and_then(|object| self.scene.asset_of(object));
        match reference.filter(|reference| Builtin::parse(reference).is_none()) {
            Some(reference) => Ok(self.locator().locate(&reference)),
            None => refuse("select a custom prop first; the built-in ones have no file"),
        }
    }

    /// Those of the actions in queues and rules.
    pub fn action_ids(&self) -> BTreeSet<&str> {
        let run = self.run();
        let queued =
            run.actors().iter().flat_map(|actor| actor.queue.entries()).map(|entry| &entry.step.action);
        let in_rules = run.rules().iter().flat_map(|entry| &entry.rule).flat_map(|rule| &rule.actions);
        queued.chain(in_rules.map(|(_, action)| action)).filter_map(|action| action.id.as_deref()).collect()
    }

    /// The next or previous object to pick as a target: figures first, then props, areas and terrain.
    pub fn next_target(&self, from: Option<EntityId>, by: isize, roles: &[ObjectRole]) -> Option<EntityId> {
        let mut candidates = self.objects_of(roles);
        candidates.sort_by_key(|index| pick_order(self.scene.objects()[*index].role()));
        next_among(&candidates, from, by)
    }

    /// The next or previous object of some kinds, in file order.
    pub fn next_object(&self, from: Option<EntityId>, by: isize, roles: &[ObjectRole]) -> Option<EntityId> {
        next_among(&self.objects_of(roles), from, by)
    }

    fn objects_of(&self, roles: &[ObjectRole]) -> Vec<EntityId> {
        let objects = self.scene.objects();
        objects.ids().filter(|index| roles.contains(&objects[*index].role())).collect()
    }

    /// How far a point is from an object. For a figure, that is from its nearest limb.
    fn distance_to_object(&self, point: Vec2, index: EntityId) -> f64 {
        let run = self.run();
        let Some(Actor { body, .. }) = run.actor(index) else {
            return distance_to_polygon(
                point,
                &self.scene.objects()[index].silhouette(&run.transform(index)),
            );
        };
        let pose = body.pose();
        let figure = &body.figure;
        let to_bone = |bone| {
            let thickness = if bone == Bone::Head { figure.head_radius } else { figure.line_width };
            distance_to_path(point, &[pose.start(figure, bone), pose.end(figure, bone)]) - thickness
        };
        Bone::ALL.into_iter().map(to_bone).fold(f64::MAX, f64::min)
    }

    /// The frontmost object of some kinds within `reach` of a point.
    pub fn object_at(&self, point: Vec2, reach: f64, roles: &[ObjectRole]) -> Option<EntityId> {
        let objects = self.scene.objects().with_ids().rev();
        objects
            .filter(|(index, object)| {
                roles.contains(&object.role()) && self.distance_to_object(point, *index) <= reach
            })
            .min_by_key(|(_, object)| pick_order(object.role()))
            .map(|(index, _)| index)
    }

    /// A copy of the selected object, if it may be changed now.
    pub(super) fn editable(&self) -> Outcome<Object> {
        if self.mode != Mode::Edit {
            return refuse("objects can only be changed in Edit, which starts the run over");
        }
        match self.selected_object() {
            Some(object) => Ok(object.clone()),
            None => refuse("nothing is selected"),
        }
    }

    /// Whether the selected object is a prop that starts held or mounted.
    fn is_selection_carried(&self) -> bool {
        let contents = self.scene.contents();
        let mounted = contents.mounts.iter().map(|mount| mount.prop);
        let held = contents.holdings.iter().map(|(_, equip)| equip.prop.index);
        mounted.chain(held).any(|prop| Some(prop) == self.selected)
    }

    /// Changes the selected object's position, rotation or scale. A prop that is moved takes its rigid joints along.
    pub fn transform(&mut self, change: impl FnOnce(&mut Object)) -> Outcome {
        let before = self.editable()?;
        let mut object = before.clone();
        change(&mut object);
        if object.scale.x.abs().min(object.scale.y.abs()) < MIN_SCALE {
            return refuse("the scale can't be that close to zero");
        }
        if object.scale == before.scale && self.is_selection_carried() {
            return refuse("this prop is held or mounted, and goes where its carrier does");
        }
        if object.role() == ObjectRole::Stickman && object.rotation_deg != before.rotation_deg {
            return refuse("a stickman always stands upright");
        }
        let is_rigidly_joined = |joint: &Joint| {
            !joint.kind.is_flexible() && joint.props().any(|prop| Some(prop) == self.selected)
        };
        let joined = if self.scene.joints().iter().any(is_rigidly_joined) { self.selected } else { None };
        match joined {
            Some(prop) if (object.rotation_deg, object.scale) == (before.rotation_deg, before.scale) => {
                let shift =
                    Shift { props: self.scene.rigid_group(prop), by: object.position - before.position };
                self.apply(&self.scene.shifting(&shift))
            }
            _ => self.apply(&self.scene.placing(&object)),
        }
    }

    pub fn delete_object(&mut self) -> Outcome {
        self.apply(&self.scene.removing(&self.editable()?))
    }

    /// Gives the selected object another ID. Everything in the scene that names it follows, and so does its edit
    /// list when it is saved.
    pub fn rename_object(&mut self, typed: &str) -> Outcome {
        let object = self.editable()?;
        let id = typed.trim();
        if id == &*object.id {
            return Ok(());
        }
        if let Some(fault) = fault_of_id(&self.scene, id) {
            return refuse(fault);
        }
        self.apply(&self.scene.renaming(&object, id))?;
        self.file.note_renames(&Renames::one(&object.id, id));
        self.selected = self.scene.find(id);
        Ok(())
    }

    /// Puts a copy of the selected object to its right, and selects it.
    pub fn duplicate_object(&mut self) -> Outcome {
        let object = self.editable()?;
        let width = self.selected.map_or(0.0, |index| self.run().bounds(index).size().x).round();
        let gap = match object.role() {
            ObjectRole::Terrain => 0.0,
            ObjectRole::Stickman => 3.0 * COPY_GAP,
            _ => COPY_GAP,
        };
        let mut copy = Object { position: object.position + vec2(width + gap, 0.0), ..object.clone() };
        copy.position = self.resting_place(&copy, None).unwrap_or(copy.position);
        let mut entry = self.scene.entry_to_copy(&object);
        entry["position"] = copy.position.tidy().to_json();

        let stem = object.id.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
        let (patch, ids) = self.scene.adding(stem.map_or(&object.id, |(stem, _)| stem), vec![entry]);
        self.apply(&patch)?;
        self.selected = self.scene.find(&ids[0]);
        Ok(())
    }

    /// Where a figure or a prop would rest on what is under it, with all that is rigidly joined to it. `own` is its
    /// place in the scene.
    pub(super) fn resting_place(&self, object: &Object, own: Option<EntityId>) -> Option<Vec2> {
        let group = own.map(|own| self.scene.rigid_group(own)).unwrap_or_default();
        let drop = |object: &Object| {
            let outline = match object.role() {
                ObjectRole::Stickman => footprint(object.position),
                ObjectRole::Prop => object.placed(&object.transform()),
                ObjectRole::Terrain | ObjectRole::Area => return None,
            };
            resting::drop_distance(self.run(), &outline, &group, object.role() == ObjectRole::Stickman)
        };
        let joined = group.iter().filter(|it| Some(**it) != own).map(|it| &self.scene.objects()[*it]);
        let least = joined.chain([object]).filter_map(drop).reduce(f64::min)?;
        Some((object.position + vec2(0.0, least)).snapped(0.01))
    }

    /// Lets the selected object down onto what is under it, or lifts it out of what it is in.
    pub fn rest_object(&mut self) -> Outcome {
        let object = self.editable()?;
        match self.resting_place(&object, self.selected) {
            Some(place) => self.transform(|object| object.position = place),
            None if matches!(object.role(), ObjectRole::Terrain | ObjectRole::Area) => {
                refuse("only figures and props are put down")
            }
            None => refuse("there is nothing under it"),
        }
    }
}
