//! How two scenes differ in what is written.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::change::{Change, Subject, What, code, shown};
use super::json::{self, Pairing, canonical, pairings};
use crate::base::words::Keyword;
use crate::model::scene::{ActionKind, ObjectRole, ParameterKind};

pub(super) fn compare(old: &Value, new: &Value, changes: &mut Vec<Change>) {
    let scene = Subject { what: What::Scene, id: None, name: "the scene".into() };
    for key in ["scene_name", "expect"].into_iter().filter(|key| old[key] != new[key]) {
        let mut change = scene.changed(key, &old[key], &new[key]);
        if key == "expect" {
            change.message = format!(
                "the expectations changed: {} now, and {} before",
                items(&new[key]).len(),
                items(&old[key]).len()
            );
        }
        changes.push(change);
    }
    compare_by_id(What::Object, "objects", [old, new], changes, |subject, old, new, changes| {
        changes.extend(subject.changed_fields(&object_fields(old), &object_fields(new)));
        compare_queue(subject.id.unwrap_or_default(), &old["action_queue"], &new["action_queue"], changes);
    });
    compare_by_id(What::Rule, "rules", [old, new], changes, |subject, old, new, changes| {
        changes.extend(subject.changed_fields(&rule_fields(old), &rule_fields(new)));
    });
    compare_by_id(What::Joint, "joints", [old, new], changes, |subject, old, new, changes| {
        changes.extend(subject.changed_fields(&canonical(old.clone()), &canonical(new.clone())));
    });
    let rest = |json| {
        json::without(
            json,
            &["version", "scene_name", "expect", "objects", "joints", "rules", "titles", "fades", "sound"],
        )
    };
    json::compare(&rest(old), &rest(new), "", changes);
    compare_in_order("title", "titles", [old, new], changes);
    compare_in_order("fade", "fades", [old, new], changes);
    let sounds = [&old["sound"], &new["sound"]];
    let [old_mix, new_mix] = sounds.map(|sound| json!({"sound": json::without(sound, &["cues"])}));
    json::compare(&old_mix, &new_mix, "", changes);
    compare_in_order("sound cue", "cues", sounds, changes);
}

/// Compares the lists under `key` in two scenes, whose items have no IDs.
fn compare_in_order(noun: &str, key: &str, scenes: [&Value; 2], changes: &mut Vec<Change>) {
    let [old, new] = scenes.map(|scene| items(&scene[key]));
    for pairing in pairings(old, new) {
        let index = pairing.index();
        let subject = Subject { what: What::Scene, id: Some(key), name: format!("{noun} {index}") };
        let found = match pairing {
            Pairing::Added(_) => vec![subject.added(&new[index], "")],
            Pairing::Removed(_) => vec![subject.removed(&old[index])],
            Pairing::Moved { old, .. } => vec![subject.changed("index", &json!(old), &json!(index))],
            Pairing::Changed { old: was, .. } => subject.changed_fields(&old[was], &new[index]),
        };
        for mut change in found {
            change.index = Some(index);
            changes.push(change);
        }
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A list's items with their IDs. One that repeats an ID, or has none, is told apart by a number.
fn named(list: &Value) -> Vec<(String, &Value)> {
    let mut seen = BTreeMap::<_, usize>::new();
    let name = |item: &'_ Value| {
        let id = item["id"].as_str().unwrap_or_default().to_owned();
        let count = seen.entry(id.clone()).or_default();
        *count += 1;
        if *count == 1 { id } else { format!("{id} ({count})") }
    };
    items(list).iter().map(name).zip(items(list)).collect()
}

/// Compares the lists under `key` in two scenes. `compare` is called for each item that both have.
fn compare_by_id(
    what: What,
    key: &str,
    scenes: [&Value; 2],
    changes: &mut Vec<Change>,
    compare: impl Fn(&Subject<'_>, &Value, &Value, &mut Vec<Change>),
) {
    let [old, new] = scenes.map(|scene| named(&scene[key]));
    let [old_by_id, new_by_id] =
        [&old, &new].map(|list| list.iter().map(|(id, item)| (id, *item)).collect::<BTreeMap<_, _>>());
    let is_new = |(id, _): &&(String, &Value)| !old_by_id.contains_key(id);
    for (id, _) in old.iter().chain(new.iter().filter(is_new)) {
        let subject = Subject { what, id: Some(id), name: format!("{what} {}", code(id)) };
        match (old_by_id.get(id), new_by_id.get(id)) {
            (Some(old), Some(new)) => compare(&subject, old, new, changes),
            (Some(old), None) => changes.push(subject.removed(old)),
            (None, new) => changes.extend(new.map(|new| subject.added(new, ""))),
        }
    }
    let shared: BTreeSet<_> = old_by_id.keys().filter(|id| new_by_id.contains_key(**id)).collect();
    let [before, after] = [&old, &new]
        .map(|list| list.iter().map(|(id, _)| id).filter(|id| shared.contains(id)).collect::<Vec<_>>());
    if before != after {
        let message = format!("the {key} are in another order");
        changes.push(Change::new(What::Scene, None, Some(key), json!(before), json!(after), message));
    }
}

/// Fills in the keys that are left out.
fn with_defaults(mut fields: Value, defaults: Value) -> Value {
    for (key, default) in canonical(defaults).as_object().into_iter().flatten() {
        if fields[key].is_null() {
            fields[key] = default.clone();
        }
    }
    canonical(fields)
}

fn object_fields(object: &Value) -> Value {
    let mut defaults = json!({"rotation_deg": 0, "scale": {"x": 1, "y": 1}});
    match object["type"].as_str().and_then(ObjectRole::parse) {
        Some(ObjectRole::Stickman) => {
            defaults["facing"] = json!("forward");
            defaults["stance"] = json!("standing");
        }
        Some(ObjectRole::Prop) => defaults["asset_id"] = json!("crate"),
        _ => {}
    }
    with_defaults(json::without(object, &["id", "action_queue"]), defaults)
}

fn rule_fields(rule: &Value) -> Value {
    let mut fields = with_defaults(json::without(rule, &["id", "actions"]), json!({"once": false}));
    for (index, action) in items(&rule["actions"]).iter().enumerate() {
        // Parameters may stand under `params` or beside the type.
        let members = [action, &action["params"]].into_iter().filter_map(Value::as_object).flatten();
        let flat =
            members.filter(|(key, _)| *key != "params").map(|(key, value)| (key.clone(), value.clone()));
        for (key, value) in action_fields(&flat.collect()).as_object().into_iter().flatten() {
            fields[format!("actions.{index}.{key}")] = value.clone();
        }
    }
    fields
}

fn action_fields(action: &Value) -> Value {
    let Some(kind) = action["type"].as_str().and_then(ActionKind::parse) else {
        return if action.is_object() { action.clone() } else { json!({"type": action}) };
    };
    let defaults = kind.parameters().iter().filter_map(|parameter| match parameter.kind {
        ParameterKind::Seconds { default: Some(default) } => Some((parameter.key, json!(default))),
        ParameterKind::Flag => Some((parameter.key, json!(false))),
        _ => None,
    });
    let mut fields = action.clone();
    fields["type"] = json!(kind);
    with_defaults(fields, defaults.collect())
}

fn compare_queue(figure: &str, old: &Value, new: &Value, changes: &mut Vec<Change>) {
    let [old, new] = [old, new].map(|queue| items(queue).iter().map(action_fields).collect::<Vec<_>>());
    for pairing in pairings(&old, &new) {
        let index = pairing.index();
        let subject = Subject {
            what: What::Action,
            id: Some(figure),
            name: format!("action {index} of {}", code(figure)),
        };
        let mut found = match pairing {
            Pairing::Added(_) => {
                vec![subject.added(&new[index], &format!(": {}", shown(&new[index]["type"])))]
            }
            Pairing::Removed(_) => vec![subject.removed(&old[index])],
            Pairing::Moved { old, .. } => vec![subject.changed("index", &json!(old), &json!(index))],
            Pairing::Changed { old: was, .. } if old[was]["type"] != new[index]["type"] => {
                vec![subject.changed("type", &old[was]["type"], &new[index]["type"])]
            }
            Pairing::Changed { old: was, .. } => subject.changed_fields(&old[was], &new[index]),
        };
        for change in &mut found {
            change.index = Some(index);
        }
        changes.append(&mut found);
    }
}
