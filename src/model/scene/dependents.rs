//! Removing whatever names an object or a joint that is gone.

use std::collections::HashSet;

use super::{ActionKind, mentions};
use crate::base::words::Keyword;
use crate::json::{Edit, Element, Node, Object};

/// `gone` has the IDs of objects and joints whose own entries are being removed.
pub(super) fn remove_dependents<'a>(edit: &mut Edit<'a>, root: Object<'a>, gone: &[&str]) {
    for (.., object) in entries(root, "objects") {
        if !names(Some(object.node), &["id"], gone) {
            remove_from_object(edit, object, gone);
        }
    }
    let removed_rules = remove_from_rules(edit, root, gone);
    remove_from_shots(edit, root, gone);
    remove_cued_by(edit, root, gone);
    remove_from_expectations(edit, root, gone, &removed_rules);
}

/// Whether `node` is a JSON object that has one of the IDs under any of `keys`.
pub(super) fn names(node: Option<Node<'_>>, keys: &[&str], gone: &[&str]) -> bool {
    let Some(holder) = node.and_then(Node::as_object) else { return false };
    keys.iter().any(|key| holder.text(key).is_some_and(|id| gone.contains(&id)))
}

/// Whether an action, a `holding` or a `mounted_on` names an object.
fn is_about(action: Node<'_>, gone: &[&str]) -> bool {
    let params = action.as_object().and_then(|action| action.get("params"));
    let event = params.unwrap_or(action).as_object().and_then(|params| params.get("event"));
    let mut object_keys = ActionKind::ALL.iter().flat_map(|kind| kind.object_keys());
    names(Some(action), &["target_id"], gone)
        || names(event, &["source_id", "target_id"], gone)
        || object_keys.any(|key| names(Some(action), &[key], gone) || names(params, &[key], gone))
}

/// Removes the hold, the mount and the queued actions of `entry` that name another object.
fn remove_from_object<'a>(edit: &mut Edit<'a>, entry: Object<'a>, gone: &[&str]) {
    for member in entry.members() {
        if ["holding", "mounted_on"].contains(&member.key) && is_about(member.value, gone) {
            edit.remove(entry.node, member.index);
        }
    }
    for (queue, index, action) in entries(entry, "action_queue") {
        if is_about(action.node, gone) {
            edit.remove(queue, index);
        }
    }
}

/// Returns the IDs of the rules that are removed whole.
fn remove_from_rules<'a>(edit: &mut Edit<'a>, root: Object<'a>, gone: &[&str]) -> Vec<&'a str> {
    let mut removed_rules = Vec::new();
    for (rules, index, rule) in entries(root, "rules") {
        let actions: Vec<_> = rule.elements("actions").collect();
        let to_remove: HashSet<_> =
            (0..actions.len()).filter(|index| is_about(actions[*index], gone)).collect();
        let loses_every_action = !to_remove.is_empty() && to_remove.len() == actions.len();
        if loses_every_action || names(rule.get("trigger"), &["source_id", "target_id"], gone) {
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
fn remove_from_shots<'a>(edit: &mut Edit<'a>, root: Object<'a>, gone: &[&str]) {
    for (shots, index, shot) in entries(root, "camera") {
        let Some(follow) = shot.get("follow") else { continue };
        if is_cued_by(shot, gone) {
            continue;
        }
        let followed: Vec<_> = follow.as_array().map_or(vec![follow], Iterator::collect);
        let is_removed = |node: &Node<'_>| node.as_str().is_some_and(|id| gone.contains(&id));
        if !followed.is_empty() && followed.iter().all(is_removed) {
            edit.remove(shots, index);
            continue;
        }
        for (index, _) in followed.iter().enumerate().filter(|(_, node)| is_removed(node)) {
            edit.remove(follow, index);
        }
    }
}

fn is_cued_by(entry: Object<'_>, gone: &[&str]) -> bool {
    names(entry.get("when"), &["source_id", "target_id"], gone)
}

/// Removes the shots, titles, fades and sounds that wait for an event of an object.
fn remove_cued_by<'a>(edit: &mut Edit<'a>, root: Object<'a>, gone: &[&str]) {
    for (list, index, entry) in mentions::cued_lists(root).flat_map(|(holder, key)| entries(holder, key)) {
        if is_cued_by(entry, gone) {
            edit.remove(list, index);
        }
    }
}

fn remove_from_expectations<'a>(
    edit: &mut Edit<'a>,
    root: Object<'a>,
    gone: &[&str],
    removed_rules: &[&str],
) {
    for (expectations, index, expectation) in entries(root, "expect") {
        let event = expectation.get("event").or(expectation.get("never")).or(expectation.get("when"));
        let rule = event.and_then(|event| event.as_object()?.get("rule_id")?.as_str());
        if names(Some(expectation.node), &["object", "holding", "inside", "on"], gone)
            || names(event, &["source_id", "target_id", "actor_id"], gone)
            || rule.is_some_and(|rule| removed_rules.contains(&rule))
        {
            edit.remove(expectations, index);
        }
    }
}

/// Each object of a list, with the list and its place there.
pub(super) fn entries<'a>(
    root: Object<'a>,
    key: &str,
) -> impl Iterator<Item = (Node<'a>, usize, Object<'a>)> + use<'a> {
    let list = root.get(key);
    let items = list.and_then(Node::as_array).into_iter().flatten().enumerate();
    items.filter_map(move |(index, item)| Some((list?, index, item.as_object()?)))
}
