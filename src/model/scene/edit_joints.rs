//! Deliberate changes to a scene's joints, as patches that touch nothing else.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::dependents::{entries, remove_dependents};
use super::edit_objects::take_off;
use super::{EntityId, Joint, JointKind, Scene};
use crate::base::geometry::Vec2;
use crate::json::{Edit, Element, Object, Patch};

/// A move of some props, with the fixed places that they are hinged, welded or slid on.
pub(crate) struct Shift {
    pub props: Vec<EntityId>,
    pub by: Vec2,
}

impl Scene {
    /// `ends` are as a file has them. It gets the first free ID of `hinge_1`, `hinge_2`…
    pub(crate) fn adding_joint(&self, kind: JointKind, ends: [Value; 2]) -> (Patch, String) {
        let id = self.free_joint_id(kind);
        (self.0.document.edit(|edit, root| add(edit, root, &id, kind, ends)), id)
    }

    /// Like [`Scene::adding_joint`] for a hinge, and moves some props too.
    pub(crate) fn shifting_and_hinging(&self, shifts: &[Shift], ends: [Value; 2]) -> (Patch, String) {
        let id = self.free_joint_id(JointKind::Hinge);
        let patch = self.0.document.edit(|edit, root| {
            for shift in shifts {
                self.shift(edit, root, shift);
            }
            add(edit, root, &id, JointKind::Hinge, ends);
        });
        (patch, id)
    }

    pub(crate) fn shifting(&self, shift: &Shift) -> Patch {
        self.0.document.edit(|edit, root| self.shift(edit, root, shift))
    }

    fn shift<'a>(&self, edit: &mut Edit<'a>, root: Object<'a>, Shift { props, by }: &Shift) {
        if *by == Vec2::ZERO {
            return;
        }
        let moved = |place: Vec2| (place + *by).snapped(0.01).tidy();
        let places: BTreeMap<_, _> =
            props.iter().map(|prop| &self.objects()[*prop]).map(|it| (it.entry, it.position)).collect();
        for (_, index, entry) in entries(root, "objects") {
            if let Some(place) = places.get(&index) {
                take_off(edit, entry, moved(*place));
            }
        }
        let is_on_them = |joint: &&Joint| !joint.kind.is_flexible() && props.contains(&joint.subject());
        let joints: BTreeSet<_> = self.joints().iter().filter(is_on_them).map(|joint| joint.entry).collect();
        for (.., joint) in entries(root, "joints").filter(|(_, index, _)| joints.contains(index)) {
            for pin in ["a", "b"].into_iter().filter_map(|end| joint.child(end)?.get("position")) {
                edit.replace_point(pin, moved(pin.as_point().unwrap_or_default()));
            }
        }
    }

    fn free_joint_id(&self, kind: JointKind) -> String {
        (1..).map(|number| format!("{kind}_{number}")).find(|id| !self.has_id(id)).unwrap_or_default()
    }

    /// A joint's entry.
    pub(crate) fn written_joint(&self, joint: &Joint) -> Value {
        self.json_at(&[("joints", joint.entry)])
    }

    /// Sets some keys of a joint, and removes those that have no value.
    pub(crate) fn changing_joint(&self, joint: &Joint, members: &[(&str, Option<Value>)]) -> Patch {
        self.0.document.edit(|edit, root| {
            let Some((.., entry)) = entries(root, "joints").find(|(_, index, _)| *index == joint.entry)
            else {
                return;
            };
            for (key, value) in members {
                match (value, entry.member(key)) {
                    (Some(value), _) => edit.set(entry, key, value.clone(), &[]),
                    (None, Some(member)) => edit.remove(entry.node, member.index),
                    (None, None) => {}
                }
            }
        })
    }

    /// Removes a joint, and what names it in rules and expectations.
    pub(crate) fn removing_joint(&self, joint: &Joint) -> Patch {
        self.0.document.edit(|edit, root| {
            let Some(joints) = root.get("joints") else { return };
            edit.remove(joints, joint.entry);
            remove_dependents(edit, root, &[&joint.id]);
        })
    }
}

fn add<'a>(edit: &mut Edit<'a>, root: Object<'a>, id: &str, kind: JointKind, [a, b]: [Value; 2]) {
    let joint = json!({"id": id, "type": kind, "a": a, "b": b});
    match root.get("joints") {
        Some(_) => edit.change_list(root, "joints", |list| list.push(Element::new(joint))),
        None => edit.add(root, "joints", json!([joint]), &["joints", "rules", "expect"]),
    }
}
