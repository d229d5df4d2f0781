//! Refusing to play a heap. Physics tracks every pair of objects that overlap, at about 3 KB a pair,
//! so a few hundred objects on one spot would take all the memory there is.

use super::{Kind, Object, rules};
use crate::document::escape::excerpt;
use crate::document::words::grouped;
use crate::document::{Finding, Node, limits};
use crate::geometry::{Rect, vec2};

/// Pixels around each object within which physics looks for another.
const MARGIN: f64 = 6.0;

pub(super) fn check(root: Node<'_>, objects: &[Object]) -> Result<(), Finding> {
    let Some(object) = last_straw(objects) else { return Ok(()) };
    let entry =
        root.as_object().and_then(|root| root.get("objects")?.as_array()?.nth(object.entry)?.as_object());
    let problem = format!(
        "with \"{}\", more than the limit of {} pairs of objects overlap, so the scene can't be played",
        excerpt(&object.id),
        grouped(limits::OVERLAPS)
    );
    Err(rules::CROWDED_SCENE.at(entry.map_or(0..0, |entry| entry.opening()), problem, "spread them out"))
}

/// The object with which the count of overlapping pairs passes the limit.
fn last_straw(objects: &[Object]) -> Option<&Object> {
    if objects.len() * objects.len() / 2 <= limits::OVERLAPS {
        return None;
    }
    let mut boxes: Vec<_> = objects.iter().map(|object| (bounds(object).grown(MARGIN), object)).collect();
    // Sweeping along the longer side of the scene keeps few boxes open at a time.
    let spread = Rect::around(objects.iter().map(|object| object.position))?.size();
    let along = if spread.x >= spread.y { vec2(1.0, 0.0) } else { vec2(0.0, 1.0) };
    boxes.sort_by(|a, b| a.0.min.dot(along).total_cmp(&b.0.min.dot(along)));
    let (mut open, mut pairs) = (Vec::<Rect>::new(), 0);
    boxes.into_iter().find_map(|(bounds, object)| {
        open.retain(|other| other.max.dot(along) >= bounds.min.dot(along));
        pairs += open.iter().filter(|other| other.overlaps(bounds)).count();
        open.push(bounds);
        (pairs > limits::OVERLAPS).then_some(object)
    })
}

fn bounds(object: &Object) -> Rect {
    match &object.kind {
        Kind::Stickman { figure, .. } => Rect::centered(
            object.position - vec2(0.0, figure.height() / 2.0),
            vec2(2.0 * figure.head_radius, figure.height()),
        ),
        _ => Rect::around(object.placed(&object.transform())).unwrap_or_default(),
    }
}
