//! Picking, moving, naming, copying and deleting the objects of a scene.

use std::path::PathBuf;

use super::{Mode, StageEditor, surface};
use crate::document::escape::excerpt;
use crate::document::words::Keyword;
use crate::editor::{Editor, Outcome, cycled, refuse};
use crate::geometry::{Vec2, distance_to_path, distance_to_polygon, vec2};
use crate::library::Builtin;
use crate::rig::Bone;
use crate::scene::{MIN_SCALE, Object, ObjectRole};
use crate::sim::Actor;

/// Characters.
const LONGEST_NAME: usize = 64;
/// Pixels between a figure, a prop or an area and its copy.
const COPY_GAP: f64 = 30.0;

impl StageEditor {
    /// The file of the selected custom prop.
    pub fn selected_prop_file(&self) -> Outcome<PathBuf> {
        let entry = self
            .selected_object()
            .filter(|object| object.role() == ObjectRole::Prop)
            .map(|object| self.scene.asset_of(object));
        match entry.flatten().filter(|reference| Builtin::parse(reference).is_none()) {
            Some(reference) => Ok(self.locator().locate(&reference)),
            None => refuse("select a custom prop first; the built-in ones have no file"),
        }
    }

    /// The next or previous object of some kinds.
    pub fn next_object(&self, from: Option<usize>, by: isize, roles: &[ObjectRole]) -> Option<usize> {
        let objects = self.scene.objects();
        let candidates: Vec<_> =
            (0..objects.len()).filter(|index| roles.contains(&objects[*index].role())).collect();
        candidates
            .get(cycled(candidates.iter().position(|index| Some(*index) == from), by, candidates.len()))
            .copied()
    }

    /// The frontmost object of some kinds within `reach` of a point. Any limb stands for its figure.
    pub fn object_at(&self, point: Vec2, reach: f64, roles: &[ObjectRole]) -> Option<usize> {
        let run = self.run();
        let distance = |index: usize| match run.actor(index) {
            Some(Actor { body, .. }) => {
                let (pose, figure) = (body.pose(), &body.figure);
                let to_bone = |bone| {
                    distance_to_path(point, &[pose.start(figure, bone), pose.end(figure, bone)])
                        - if bone == Bone::Head { figure.head_radius } else { figure.line_width }
                };
                Bone::ALL.into_iter().map(to_bone).fold(f64::MAX, f64::min)
            }
            None => {
                distance_to_polygon(point, &self.scene.objects()[index].silhouette(&run.transform(index)))
            }
        };
        let depth = |role| {
            [ObjectRole::Stickman, ObjectRole::Prop, ObjectRole::Area]
                .iter()
                .take_while(|front| **front != role)
                .count()
        };
        let objects = self.scene.objects().iter().enumerate().rev();
        objects
            .filter(|(index, object)| roles.contains(&object.role()) && distance(*index) <= reach)
            .min_by_key(|(_, object)| depth(object.role()))
            .map(|(index, _)| index)
    }

    pub(super) fn editable(&self) -> Outcome<Object> {
        match self.selected_object() {
            _ if self.mode != Mode::Edit => {
                refuse("objects can only be changed in Edit, which starts the run over")
            }
            Some(object) => Ok(object.clone()),
            None => refuse("nothing is selected"),
        }
    }

    /// Changes the selected object's position, rotation or scale.
    pub fn transform(&mut self, change: impl FnOnce(&mut Object)) -> Outcome {
        let mut object = self.editable()?;
        change(&mut object);
        if object.scale.x.abs().min(object.scale.y.abs()) < MIN_SCALE {
            return refuse("the scale can't be that close to zero");
        }
        let contents = self.scene.contents();
        let carried = contents
            .mounts
            .iter()
            .map(|mount| mount.prop)
            .chain(contents.holdings.iter().map(|(_, equip)| equip.prop.index));
        if object.scale == self.editable()?.scale && carried.map(Some).any(|prop| prop == self.selected) {
            return refuse("this prop is held or mounted, and goes where its carrier does");
        }
        if object.role() == ObjectRole::Stickman && object.rotation_deg != self.editable()?.rotation_deg {
            return refuse("a stickman always stands upright");
        }
        self.apply(&self.scene.placing(&object))
    }

    pub fn delete_object(&mut self) -> Outcome {
        self.apply(&self.scene.removing(&self.editable()?))
    }

    /// Gives the selected object another ID. Everything in the scene that names it follows.
    pub fn rename_object(&mut self, typed: &str) -> Outcome {
        let (object, id) = (self.editable()?, typed.trim());
        match id {
            "" => return refuse("type a name"),
            _ if id == &*object.id => return Ok(()),
            _ if id.chars().count() > LONGEST_NAME => {
                return refuse(format!("a name has at most {LONGEST_NAME} characters"));
            }
            _ if self.scene.has_id(id) => return refuse(format!("another object is called {}", excerpt(id))),
            _ => {}
        }
        self.apply(&self.scene.renaming(&object, id))?;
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

    /// Where a figure or a prop would rest on what is under it. `own` is its place in the scene.
    pub(super) fn resting_place(&self, object: &Object, own: Option<usize>) -> Option<Vec2> {
        let outline = match object.role() {
            ObjectRole::Stickman => surface::footprint(object.position),
            ObjectRole::Prop => object.placed(&object.transform()),
            ObjectRole::Terrain | ObjectRole::Area => return None,
        };
        let y = object.position.y + surface::drop_distance(self.run(), &outline, own)?;
        Some(vec2(object.position.x, y).snapped(0.01))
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
