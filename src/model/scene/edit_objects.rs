//! Deliberate changes to a scene's objects, as patches that touch nothing else.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{ActionKind, Object as SceneObject, Scene, mentions};
use crate::base::geometry::Vec2;
use crate::base::words::Keyword;
use crate::json::{Edit, Element, Node, Object, Patch};

/// Each object of a list, with the list and its place there.
fn entries<'a>(root: Object<'a>, key: &str) -> impl Iterator<Item = (Node<'a>, usize, Object<'a>)> + use<'a> {
    let list = root.get(key);
    let items = list.and_then(Node::as_array).into_iter().flatten().enumerate();
    items.filter_map(move |(index, item)| Some((list?, index, item.as_object()?)))
}

impl Scene {
    /// Adds objects, given without IDs. Each gets the first free one of `stem_1`, `stem_2`…
    pub(crate) fn adding(&self, stem: &str, objects: Vec<Value>) -> (Patch, Vec<String>) {
        let ids: Vec<_> = (1..)
            .map(|number| format!("{stem}_{number}"))
            .filter(|id| !self.0.ids.contains_key(id.as_str()))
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
            if let Some(entry) = root
                .get("objects")
                .and_then(Node::as_array)
                .and_then(|mut list| list.nth(object.entry)?.as_object())
            {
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
            for member in entry.members().filter(|member| member.key == "position") {
                edit.remove(entry.node, member.index);
            }
            edit.set(entry, "on", json!(host), &["on", "action_queue"]);
        })
    }

    /// The ID of what an object starts on.
    pub(crate) fn host_of(&self, object: &SceneObject) -> Option<String> {
        self.0.hosts.get(&self.find(&object.id)?).map(|host| self.objects()[*host].id.to_string())
    }

    /// Removes an object, the rules that it triggers, and every action, hold, mount, shot, title, fade,
    /// sound or expectation that names it. A rule that is left with nothing to do goes too.
    pub(crate) fn removing(&self, object: &SceneObject) -> Patch {
        let id = &*object.id;
        self.0.document.edit(|edit, root| {
            let Some(objects) = root.get("objects") else { return };
            edit.remove(objects, object.entry);
            for (_, index, other) in entries(root, "objects") {
                if index != object.entry {
                    remove_from_object(edit, other, id);
                    let rider = other.text("id").and_then(|rider| self.find(rider));
                    if let Some(rider) = rider
                        && other.text("on") == Some(id)
                    {
                        take_off(edit, other, self.objects()[rider].position);
                    }
                }
            }
            let removed_rules = remove_from_rules(edit, root, id);
            remove_from_shots(edit, root, id);
            remove_cued_by(edit, root, id);
            remove_from_expectations(edit, root, id, &removed_rules);
        })
    }

    /// Whether any object has this ID, even one that is skipped.
    pub(crate) fn has_id(&self, id: &str) -> bool {
        self.0.ids.contains_key(id)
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
    fn json_at(&self, path: &[(&str, usize)]) -> Value {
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
fn take_off<'a>(edit: &mut Edit<'a>, entry: Object<'a>, position: Vec2) {
    for member in entry.members().filter(|member| member.key == "on") {
        edit.remove(entry.node, member.index);
    }
    set_position(edit, entry, position);
}

/// Whether `node` is a JSON object that has `id` under any of `keys`.
fn names(node: Option<Node<'_>>, keys: &[&str], id: &str) -> bool {
    let Some(holder) = node.and_then(Node::as_object) else { return false };
    keys.iter().any(|key| holder.get(key).and_then(Node::as_str) == Some(id))
}

/// Whether an action, a `holding` or a `mounted_on` names an object.
fn is_about(action: Node<'_>, id: &str) -> bool {
    let params = action.as_object().and_then(|action| action.get("params"));
    let event = params.unwrap_or(action).as_object().and_then(|params| params.get("event"));
    let mut object_keys = ActionKind::ALL.iter().flat_map(|kind| kind.object_keys());
    names(Some(action), &["target_id"], id)
        || names(event, &["source_id", "target_id"], id)
        || object_keys.any(|key| names(Some(action), &[key], id) || names(params, &[key], id))
}

/// Removes the hold, the mount and the queued actions of `entry` that name another object.
fn remove_from_object<'a>(edit: &mut Edit<'a>, entry: Object<'a>, id: &str) {
    for member in entry.members() {
        if ["holding", "mounted_on"].contains(&member.key) && is_about(member.value, id) {
            edit.remove(entry.node, member.index);
        }
    }
    for (queue, index, action) in entries(entry, "action_queue") {
        if is_about(action.node, id) {
            edit.remove(queue, index);
        }
    }
}

/// Returns the IDs of the rules that are removed whole.
fn remove_from_rules<'a>(edit: &mut Edit<'a>, root: Object<'a>, id: &str) -> Vec<&'a str> {
    let mut removed_rules = Vec::new();
    for (rules, index, rule) in entries(root, "rules") {
        let actions: Vec<_> = rule.get("actions").and_then(Node::as_array).into_iter().flatten().collect();
        let to_remove: HashSet<_> =
            (0..actions.len()).filter(|index| is_about(actions[*index], id)).collect();
        let loses_every_action = !to_remove.is_empty() && to_remove.len() == actions.len();
        if loses_every_action || names(rule.get("trigger"), &["source_id", "target_id"], id) {
            edit.remove(rules, index);
            removed_rules.extend(rule.get("id").and_then(Node::as_str));
        } else {
            let stays =
                |action: &Element| !matches!(action, Element::Kept(index) if to_remove.contains(index));
            edit.change_list(rule, "actions", |list| list.retain(stays));
        }
    }
    removed_rules
}

/// A shot that follows nothing else is removed whole.
fn remove_from_shots<'a>(edit: &mut Edit<'a>, root: Object<'a>, id: &str) {
    for (shots, index, shot) in entries(root, "camera") {
        let Some(follow) = shot.get("follow") else { continue };
        if is_cued_by(shot, id) {
            continue;
        }
        let followed: Vec<_> = follow.as_array().map_or(vec![follow], Iterator::collect);
        let is_removed = |node: &Node<'_>| node.as_str() == Some(id);
        if !followed.is_empty() && followed.iter().all(is_removed) {
            edit.remove(shots, index);
        } else if let Some(index) = followed.iter().position(is_removed) {
            edit.remove(follow, index);
        }
    }
}

fn is_cued_by(entry: Object<'_>, id: &str) -> bool {
    names(entry.get("when"), &["source_id", "target_id"], id)
}

/// Removes the shots, titles, fades and sounds that wait for an event of an object.
fn remove_cued_by<'a>(edit: &mut Edit<'a>, root: Object<'a>, id: &str) {
    for (list, index, entry) in mentions::cued_lists(root).flat_map(|(holder, key)| entries(holder, key)) {
        if is_cued_by(entry, id) {
            edit.remove(list, index);
        }
    }
}

fn remove_from_expectations<'a>(edit: &mut Edit<'a>, root: Object<'a>, id: &str, removed_rules: &[&str]) {
    for (expectations, index, expectation) in entries(root, "expect") {
        let event = expectation.get("event").or(expectation.get("never"));
        let rule = event.and_then(|event| event.as_object()?.get("rule_id")?.as_str());
        if names(Some(expectation.node), &["object", "holding", "inside"], id)
            || names(event, &["source_id", "target_id", "actor_id"], id)
            || rule.is_some_and(|rule| removed_rules.contains(&rule))
        {
            edit.remove(expectations, index);
        }
    }
}
