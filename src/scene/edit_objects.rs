//! Deliberate changes to a scene's objects, as patches that touch nothing else.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{ActionKind, Object as Placed, Scene, mentions};
use crate::document::words::Keyword;
use crate::document::{Edit, Element, Node, Object, Patch};
use crate::geometry::Vec2;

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
        object: &Placed,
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
    pub(crate) fn placing(&self, object: &Placed) -> Patch {
        self.changing(object, |edit, entry| {
            edit.set_point(entry, "position", object.position, Vec2::ZERO);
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

    /// Removes an object, the rules that it triggers, and every action, hold, mount, shot or expectation that
    /// names it. A rule that is left with nothing to do goes too.
    pub(crate) fn removing(&self, object: &Placed) -> Patch {
        let names = |node: Option<Node<'_>>, key| {
            node.and_then(|node| node.as_object()?.get(key)?.as_str()) == Some(&object.id)
        };
        self.0.document.edit(|edit, root| {
            let is_about = |action: Node<'_>| {
                let params = action.as_object().and_then(|action| action.get("params"));
                let mut keys = ActionKind::ALL.iter().flat_map(|kind| kind.object_keys());
                let event = params.unwrap_or(action).as_object().and_then(|params| params.get("event"));
                names(Some(action), "target_id")
                    || names(event, "source_id")
                    || names(event, "target_id")
                    || keys.any(|key| names(Some(action), key) || names(params, key))
            };
            let Some(objects) = root.get("objects") else { return };
            edit.remove(objects, object.entry);
            for other in objects
                .as_array()
                .into_iter()
                .flatten()
                .enumerate()
                .filter(|(index, _)| *index != object.entry)
                .filter_map(|(_, other)| other.as_object())
            {
                for member in other.members().filter(|member| {
                    ["holding", "mounted_on"].contains(&member.key) && is_about(member.value)
                }) {
                    edit.remove(other.node, member.index);
                }
                if let Some(queue) = other.get("action_queue") {
                    queue
                        .as_array()
                        .into_iter()
                        .flatten()
                        .enumerate()
                        .filter(|(_, action)| is_about(*action))
                        .for_each(|(index, _)| edit.remove(queue, index));
                }
            }
            let mut removed_rules = Vec::new();
            for (list, index, rule) in entries(root, "rules") {
                let actions = rule.get("actions").and_then(Node::as_array).into_iter().flatten();
                let doomed: HashSet<_> = actions
                    .clone()
                    .enumerate()
                    .filter(|(_, action)| is_about(*action))
                    .map(|(index, _)| index)
                    .collect();
                let is_trigger =
                    ["source_id", "target_id"].into_iter().any(|key| names(rule.get("trigger"), key));
                if is_trigger || (!doomed.is_empty() && doomed.len() == actions.count()) {
                    edit.remove(list, index);
                    removed_rules.extend(rule.get("id").and_then(Node::as_str));
                } else {
                    edit.change_list(rule, "actions", |list| {
                        list.retain(
                            |action| !matches!(action, Element::Kept(index) if doomed.contains(index)),
                        )
                    });
                }
            }
            for (list, index, shot) in entries(root, "camera") {
                let Some(follow) = shot.get("follow") else { continue };
                let ids: Vec<_> = follow.as_array().map_or(vec![follow], Iterator::collect);
                let is_it = |id: &Node<'_>| id.as_str() == Some(&object.id);
                if !ids.is_empty() && ids.iter().all(is_it) {
                    edit.remove(list, index);
                } else if let Some(place) = ids.iter().position(is_it) {
                    edit.remove(follow, place);
                }
            }
            for (list, index, expectation) in entries(root, "expect") {
                let event = expectation.get("event").or(expectation.get("never"));
                let rule = event.and_then(|event| event.as_object()?.get("rule_id")?.as_str());
                if ["object", "holding", "inside"].into_iter().any(|key| names(Some(expectation.node), key))
                    || ["source_id", "target_id", "actor_id"].into_iter().any(|key| names(event, key))
                    || rule.is_some_and(|rule| removed_rules.contains(&rule))
                {
                    edit.remove(list, index);
                }
            }
        })
    }

    /// Whether any object has this ID, even one that is skipped.
    pub(crate) fn has_id(&self, id: &str) -> bool {
        self.0.ids.contains_key(id)
    }

    /// Gives an object another ID, in its own entry and wherever it is named.
    pub(crate) fn renaming(&self, object: &Placed, id: &str) -> Patch {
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

    /// An object's entry, for a copy of it. A prop is held by one figure, and a mount carries one prop.
    pub(crate) fn entry_to_copy(&self, object: &Placed) -> Value {
        let mut entry = self.json_at(&[("objects", object.entry)]);
        if let Some(members) = entry.as_object_mut() {
            members.retain(|key, _| !["id", "holding", "mounted_on"].contains(&key.as_str()));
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
    pub(crate) fn asset_of(&self, object: &Placed) -> Option<String> {
        self.json_at(&[("objects", object.entry)])["asset_id"].as_str().map(String::from)
    }

    /// The JSON of a queue entry, given its stickman, or of a rule.
    pub(crate) fn written(&self, stickman: Option<&Placed>, source: &Element) -> Value {
        match (source, stickman) {
            (Element::New(value), _) => Value::clone(value),
            (Element::Kept(index), Some(stickman)) => {
                self.json_at(&[("objects", stickman.entry), ("action_queue", *index)])
            }
            (Element::Kept(index), None) => self.json_at(&[("rules", *index)]),
        }
    }
}
