//! Deliberate changes to a scene's objects, as patches that touch nothing else.

use serde_json::{Value, json};

use super::dependents::{entries, names, remove_dependents};
use super::{Object as SceneObject, Scene, mentions};
use crate::base::geometry::Vec2;
use crate::json::{Edit, Element, Node, Object, Patch};

impl Scene {
    /// Adds objects, given without IDs. Each gets the first free one of `stem_1`, `stem_2`…
    pub(crate) fn adding(&self, stem: &str, objects: Vec<Value>) -> (Patch, Vec<String>) {
        let ids: Vec<_> = (1..)
            .map(|number| format!("{stem}_{number}"))
            .filter(|id| !self.has_id(id))
            .take(objects.len())
            .collect();
        let with_id = |(id, object): (&String, Value)| {
            let members = [("id".to_owned(), json!(id))]
                .into_iter()
                .chain(object.as_object().cloned().unwrap_or_default());
            Element::new(members.collect())
        };
        let patch = self.0.document.edit(|edit, root| {
            edit.change_list(root, "objects", |list| list.extend(ids.iter().zip(objects).map(with_id)))
        });
        (patch, ids)
    }

    /// Changes the entry of one object.
    pub(crate) fn changing(
        &self,
        object: &SceneObject,
        change: impl for<'a> FnOnce(&mut Edit<'a>, Object<'a>),
    ) -> Patch {
        self.0.document.edit(|edit, root| {
            if let Some(entry) = root.elements("objects").nth(object.entry).and_then(Node::as_object) {
                change(edit, entry);
            }
        })
    }

    /// Gives an object another place, rotation and scale. Defaults are not written out.
    pub(crate) fn placing(&self, object: &SceneObject) -> Patch {
        let before = self.find(&object.id).map(|it| self.objects()[it].position).unwrap_or_default();
        self.changing(object, |edit, entry| {
            // One that is on another may slide along it. Moving it up or down takes it off.
            if entry.given("on").is_none() {
                edit.set_point(entry, "position", object.position, Vec2::ZERO);
            } else if object.position.y != before.y {
                take_off(edit, entry, object.position);
            } else if object.position != before {
                set_position(edit, entry, object.position);
            }
            if object.rotation_deg != 0.0 || entry.get("rotation_deg").is_some() {
                edit.set(
                    entry,
                    "rotation_deg",
                    json!(object.rotation_deg),
                    &["rotation_deg", "scale", "action_queue"],
                );
            }
            edit.set_point(entry, "scale", object.scale, Vec2::ONE);
        })
    }

    /// Starts an object in the middle of another's top, or else where it is now.
    pub(crate) fn stacking(&self, object: &SceneObject, host: Option<&str>) -> Patch {
        self.changing(object, |edit, entry| {
            let Some(host) = host else { return take_off(edit, entry, object.position) };
            edit.remove_key(entry, "position");
            edit.set(entry, "on", json!(host), &["on", "action_queue"]);
        })
    }

    /// The ID of what an object starts on.
    pub(crate) fn host_of(&self, object: &SceneObject) -> Option<String> {
        self.0.hosts.get(&self.find(&object.id)?).map(|host| self.objects()[*host].id.to_string())
    }

    /// Removes an object, its joints, the rules that it triggers, and every action, hold, mount, shot, title, fade,
    /// sound or expectation that names it or them. A rule that is left with nothing to do goes too.
    pub(crate) fn removing(&self, object: &SceneObject) -> Patch {
        let id = &*object.id;
        self.0.document.edit(|edit, root| {
            let Some(objects) = root.get("objects") else { return };
            edit.remove(objects, object.entry);
            let mut gone = vec![id];
            for (joints, index, joint) in entries(root, "joints") {
                if ["a", "b"].iter().any(|end| names(joint.get(end), &["object_id"], &[id])) {
                    edit.remove(joints, index);
                    gone.extend(joint.text("id"));
                }
            }
            remove_dependents(edit, root, &gone);
            for (_, index, other) in entries(root, "objects") {
                if index == object.entry || other.text("on") != Some(id) {
                    continue;
                }
                if let Some(rider) = other.text("id").and_then(|rider| self.find(rider)) {
                    take_off(edit, other, self.objects()[rider].position);
                }
            }
        })
    }

    /// Whether a joint or any object has this ID, even one that is skipped.
    pub(crate) fn has_id(&self, id: &str) -> bool {
        self.0.ids.contains_key(id) || self.0.joint_ids.0.contains_key(id)
    }

    /// Gives an object another ID, in its own entry and wherever it is named.
    pub(crate) fn renaming(&self, object: &SceneObject, id: &str) -> Patch {
        self.0.document.edit(|edit, root| {
            let own = entries(root, "objects").find(|(_, index, _)| *index == object.entry);
            let own = own.and_then(|(_, _, entry)| entry.get("id"));
            let mentions =
                mentions::objects(root).into_iter().filter(|node| node.as_str() == Some(&object.id));
            for node in own.into_iter().chain(mentions) {
                edit.replace(node, &json!(id));
            }
        })
    }

    /// An object's entry, without what a copy of it can't share: its ID, its held prop, its mount and its `on`.
    pub(crate) fn entry_to_copy(&self, object: &SceneObject) -> Value {
        let mut entry = self.json_at(&[("objects", object.entry)]);
        if let Some(members) = entry.as_object_mut() {
            members.retain(|key, _| !["id", "holding", "mounted_on"].contains(&key.as_str()));
            if members.shift_remove("on").is_some() {
                members.insert("position".into(), object.position.to_json());
            }
        }
        entry
    }

    /// The JSON at the end of a path of list keys, each with a place in that list.
    pub(super) fn json_at(&self, path: &[(&str, usize)]) -> Value {
        let reading = self.0.document.read(|root, _| {
            Ok(path
                .iter()
                .try_fold(root, |holder, (key, index)| holder.as_object()?.get(key)?.as_array()?.nth(*index))
                .map(Node::to_value))
        });
        reading.value.flatten().unwrap_or_default()
    }

    /// An object's `asset_id` as it is written.
    pub(crate) fn asset_of(&self, object: &SceneObject) -> Option<String> {
        self.json_at(&[("objects", object.entry)])["asset_id"].as_str().map(String::from)
    }

    /// The JSON of a queue entry, given its stickman, or of a rule.
    pub(crate) fn written(&self, stickman: Option<&SceneObject>, source: &Element) -> Value {
        match (source, stickman) {
            (Element::New(value), _) => Value::clone(value),
            (Element::Kept(index), Some(stickman)) => {
                self.json_at(&[("objects", stickman.entry), ("action_queue", *index)])
            }
            (Element::Kept(index), None) => self.json_at(&[("rules", *index)]),
        }
    }
}

fn set_position<'a>(edit: &mut Edit<'a>, entry: Object<'a>, position: Vec2) {
    match entry.get("position") {
        Some(node) => edit.replace_point(node, position),
        None => edit.add(
            entry,
            "position",
            position.to_json(),
            &["position", "rotation_deg", "scale", "action_queue"],
        ),
    }
}

/// Gives an object a place of its own instead of its `on`.
pub(super) fn take_off<'a>(edit: &mut Edit<'a>, entry: Object<'a>, position: Vec2) {
    edit.remove_key(entry, "on");
    set_position(edit, entry, position);
}
