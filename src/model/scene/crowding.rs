//! Refusing to play a scene that would use too much memory. Physics tracks every pair of objects that
//! overlap, at about 3 KB a pair, and every ragdoll is ten bodies with nine joints.

use std::collections::BTreeSet;

use super::entity::{ByEntity, EntityId};
use super::{Action, Contents, Object, ObjectKind, RuleEntry, lints};
use crate::base::escape::excerpt;
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::base::words::grouped;
use crate::json::{Finding, Node, limits};

/// Pixels around each object within which physics looks for another.
const MARGIN: f64 = 6.0;

pub(super) fn check(root: Node<'_>, scene: &Contents) -> Result<(), Finding> {
    let refuse = |object: &Object, limit: usize, things: &str, advice: &str| {
        let entry = root.as_object().and_then(|root| root.get("objects")?.as_array()?.nth(object.entry));
        let span = entry.and_then(Node::as_object).map_or(0..0, |entry| entry.opening());
        let problem = format!(
            "with \"{}\", more than the limit of {} {things}, so the scene can't be played",
            excerpt(&object.id),
            grouped(limit)
        );
        Err(lints::CROWDED_SCENE.at(span, problem, advice))
    };
    if let Some(figure) = ragdolls(scene).into_iter().nth(limits::RAGDOLLS) {
        let advice = "remove some `ragdoll` actions, or split the scene";
        return refuse(&scene.objects[figure], limits::RAGDOLLS, "figures go limp", advice);
    }
    match first_past_overlap_limit(&scene.objects) {
        Some(object) => {
            refuse(object, limits::OVERLAPS, "pairs of objects or of their parts overlap", "spread them out")
        }
        None => Ok(()),
    }
}

/// The figures that a queue or a rule tells to go limp.
pub(super) fn ragdolls(scene: &Contents) -> BTreeSet<EntityId> {
    let goes_limp = |object: &Object| match &object.kind {
        ObjectKind::Stickman { queue, .. } => queue.iter().any(|step| *step.action == Action::Ragdoll),
        _ => false,
    };
    let queued = scene.objects.ids().filter(|index| goes_limp(&scene.objects[*index]));
    queued.chain(scene.rules.iter().flat_map(ragdolls_of_rule)).collect()
}

pub(super) fn ragdolls_of_rule(entry: &RuleEntry) -> impl Iterator<Item = EntityId> {
    let actions = entry.rule.iter().flat_map(|rule| &rule.actions);
    actions.filter(|(_, action)| **action == Action::Ragdoll).map(|(figure, _)| *figure)
}

fn first_past_overlap_limit(objects: &ByEntity<Object>) -> Option<&Object> {
    let parts: usize = objects.iter().map(Object::part_count).sum();
    if parts * parts / 2 <= limits::OVERLAPS {
        return None;
    }
    let mut boxes: Vec<_> = objects.iter().map(|object| (bounds(object).grown(MARGIN), object)).collect();
    // Sweeping along the longer side of the scene keeps few boxes open at a time.
    let spread = Rect::around(objects.iter().map(|object| object.position))?.size();
    let along = if spread.x >= spread.y { vec2(1.0, 0.0) } else { vec2(0.0, 1.0) };
    boxes.sort_by(|(a, _), (b, _)| a.min.dot(along).total_cmp(&b.min.dot(along)));
    let mut open = Vec::<(Rect, usize)>::new();
    let mut pairs = 0;
    for (bounds, object) in boxes {
        open.retain(|(other, _)| other.max.dot(along) >= bounds.min.dot(along));
        let own = (bounds, object.part_count());
        let overlapping = open.iter().filter(|(other, _)| other.overlaps(bounds));
        pairs += overlapping.map(|other| pairs_of_parts(own, *other)).sum::<usize>();
        if pairs > limits::OVERLAPS {
            return Some(object);
        }
        open.push(own);
    }
    None
}

/// About how many pairs of parts meet, for two objects with these overlapping bounds and counts of parts.
fn pairs_of_parts((a, a_parts): (Rect, usize), (b, b_parts): (Rect, usize)) -> usize {
    /// How many parts of another object each one meets, if the two lie right on each other.
    const NEIGHBOURS: usize = 3;
    let area = |size: Vec2| size.x * size.y;
    let shared =
        vec2(a.max.x.min(b.max.x) - a.min.x.max(b.min.x), a.max.y.min(b.max.y) - a.min.y.max(b.min.y));
    let share = area(shared) / area(a.size()).max(area(b.size()));
    let most = (a_parts * b_parts).min(NEIGHBOURS * (a_parts + b_parts));
    ((share * share * most as f64) as usize).max(1)
}

fn bounds(object: &Object) -> Rect {
    match &object.kind {
        ObjectKind::Stickman { figure, .. } => Rect::centered(
            object.position - vec2(0.0, figure.height() / 2.0),
            vec2(2.0 * figure.head_radius, figure.height()),
        ),
        _ => object.bounds(),
    }
}
