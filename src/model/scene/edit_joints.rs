//! Deliberate changes to a scene's joints, as patches that touch nothing else.

use serde_json::{Value, json};

use super::dependents::remove_dependents;
use super::edit_objects::{entries, take_off};
use super::{Joint, JointKind, Object as SceneObject, Scene};
use crate::json::{Edit, Element, Object, Patch};

impl Scene {
    /// `ends` are as a file has them. It gets the first free ID of `hinge_1`, `hinge_2`…
    pub(crate) fn adding_joint(&self, kind: JointKind, ends: [Value; 2]) -> (Patch, String) {
        let id = self.free_joint_id(kind);
        (self.0.document.edit(|edit, root| add(edit, root, &id, kind, ends)), id)
    }

    /// Like [`Scene::adding_joint`] for a hinge, and gives an object its new position too.
    pub(crate) fn moving_and_hinging(&self, moved: &SceneObject, ends: [Value; 2]) -> (Patch, String) {
        let id = self.free_joint_id(JointKind::Hinge);
        let patch = self.0.document.edit(|edit, root| {
            if let Some((.., entry)) = entries(root, "objects").find(|(_, index, _)| *index == moved.entry) {
                take_off(edit, entry, moved.position);
            }
            add(edit, root, &id, JointKind::Hinge, ends);
        });
        (patch, id)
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
