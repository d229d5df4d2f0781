//! How two props differ, as the game would load them.

use serde_json::{Value, json};

use super::change::{Change, Subject, What, amount, as_point, code};
use super::json::{self, Pairing, canonical, pairings};
use crate::base::geometry::Vec2;
use crate::base::words::Keyword;
use crate::model::prop::{Anchor, Geometry, PROP_KEYS, Prop, Shape, ShapeKey};

/// Pixels by which the shifts of two points may differ and still be one move.
const SAME_SHIFT: f64 = 1e-6;

/// Each prop comes with its file's JSON, for the keys that mean nothing to the game.
pub(super) fn compare(
    (old, old_json): (&Prop, &Value),
    (new, new_json): (&Prop, &Value),
    changes: &mut Vec<Change>,
) {
    let subject = Subject { what: What::Prop, id: None, name: "the prop".into() };
    changes.extend(subject.changed_fields(&own_fields(old), &own_fields(new)));
    compare_anchors(old, new, changes);
    compare_shapes(&shapes_json(old, old_json), &shapes_json(new, new_json), changes);
    let compared =
        Vec::from_iter(PROP_KEYS.into_iter().filter(|key| !["metadata", "emitters"].contains(key)));
    let rest = |json| {
        let mut rest = json::without(json, &compared);
        // The rest of an import's record only follows from the changes above.
        if let Some(Value::Object(record)) = rest.pointer_mut("/metadata/import")
            && record.contains_key("x_axis")
        {
            record.retain(|key, _| ["source", "sprite", "select"].contains(&key.as_str()));
        }
        rest
    };
    json::compare(&rest(old_json), &rest(new_json), "", changes);
}

fn own_fields(prop: &Prop) -> Value {
    let mut fields = json!({"prop_name": prop.name, "material_preset": prop.material, "collision": prop.collision, "fixed": prop.fixing.is_fixed, "passable": prop.fixing.is_passable});
    for (quality, value) in prop.physique.given() {
        fields[quality.name()] = json!(value);
    }
    canonical(fields)
}

fn anchor_json(anchor: &Anchor) -> Value {
    canonical(json!({
        "role": anchor.role,
        "position": anchor.position.to_json(),
        "rotation_deg": anchor.rotation_deg,
        "z_index_offset": anchor.z_index_offset,
        "allowed_hands": anchor.allowed_hands,
    }))
}

fn anchor_subject(anchor: &Anchor) -> Subject<'_> {
    Subject { what: What::Anchor, id: Some(&anchor.id), name: format!("anchor {}", code(&anchor.id)) }
}

fn differ_only_in_id(a: &Anchor, b: &Anchor) -> bool {
    *a == Anchor { id: a.id.clone(), ..b.clone() }
}

fn compare_anchors(old: &Prop, new: &Prop, changes: &mut Vec<Change>) {
    let earlier = changes.len();
    let mut added: Vec<_> = new.anchors.iter().filter(|anchor| old.anchor(&anchor.id).is_none()).collect();
    for anchor in &old.anchors {
        let subject = anchor_subject(anchor);
        let before = anchor_json(anchor);
        if let Some(after) = new.anchor(&anchor.id) {
            changes.extend(subject.changed_fields(&before, &anchor_json(after)));
        } else if let Some(index) = added.iter().position(|other| differ_only_in_id(anchor, other)) {
            let renamed = added.remove(index);
            changes.push(subject.changed("id", &json!(anchor.id), &json!(renamed.id)));
        } else {
            changes.push(subject.removed(&before));
        }
    }
    for anchor in added {
        let detail = format!(": {} at ({}, {})", anchor.role, anchor.position.x, anchor.position.y);
        changes.push(anchor_subject(anchor).added(&anchor_json(anchor), &detail));
    }
    if changes.len() == earlier && old.precedence() != new.precedence() {
        let message =
            "the anchors are in another order, which decides the one that is used by default".into();
        changes.push(Change::new(
            What::Anchor,
            None,
            Some("order"),
            json!(old.precedence()),
            json!(new.precedence()),
            message,
        ));
    }
}

fn shape_json((shape, is_visible): (&Shape, bool)) -> Value {
    let listed = |points: &[Vec2]| points.iter().map(|point| point.to_json()).collect::<Value>();
    let mut json = match &shape.geometry {
        Geometry::Polygon(points) => json!({"type": "polygon", "points": listed(points)}),
        Geometry::Line(points) => json!({"type": "line", "points": listed(points)}),
        Geometry::Circle { center, radius } => {
            json!({"type": "circle", "center": center.to_json(), "radius": radius})
        }
    };
    json["fill_color"] = json!(shape.fill.map(|color| color.to_string()));
    json["outline_color"] = json!(shape.outline.map(|outline| outline.color.to_string()));
    json["outline_width"] = json!(shape.outline.map(|outline| outline.width));
    json["solid"] = json!(shape.is_solid);
    json["visible"] = json!(is_visible);
    canonical(json)
}

/// Each with the keys of its own that the file gives it.
fn shapes_json(prop: &Prop, file: &Value) -> Vec<Value> {
    let mut shapes: Vec<_> = prop.shapes_with_hidden().into_iter().map(shape_json).collect();
    // If an entry can't be read, there is no telling which is whose.
    let Some(entries) = file["shapes"].as_array().filter(|entries| entries.len() == shapes.len()) else {
        return shapes;
    };
    for (shape, entry) in shapes.iter_mut().zip(entries) {
        for (key, value) in entry.as_object().into_iter().flatten() {
            if ShapeKey::of(key).is_none() {
                shape[key] = value.clone();
            }
        }
    }
    shapes.into_iter().map(canonical).collect()
}

fn compare_shapes(old: &[Value], new: &[Value], changes: &mut Vec<Change>) {
    for pairing in pairings(old, new) {
        let index = pairing.index();
        let id = index.to_string();
        let subject = Subject { what: What::Shape, id: Some(&id), name: format!("shape {index}") };
        match pairing {
            Pairing::Added(_) => {
                let detail = format!(": a {}", new[index]["type"].as_str().unwrap_or_default());
                changes.push(subject.added(&new[index], &detail));
            }
            Pairing::Removed(_) => changes.push(subject.removed(&old[index])),
            Pairing::Moved { old, .. } => changes.push(subject.changed("index", &json!(old), &json!(index))),
            Pairing::Changed { old: was, .. } => compare_shape(&subject, &old[was], &new[index], changes),
        }
    }
}

fn compare_shape(subject: &Subject<'_>, old: &Value, new: &Value, changes: &mut Vec<Change>) {
    let without_points = |shape| json::without(shape, &["points"]);
    changes.extend(subject.changed_fields(&without_points(old), &without_points(new)));
    let old_points = &old["points"];
    let new_points = &new["points"];
    if old_points != new_points {
        let mut change = subject.changed("points", old_points, new_points);
        change.message = format!("{} {}", subject.name, describe_points(old_points, new_points));
        changes.push(change);
    }
}

fn describe_points(old: &Value, new: &Value) -> String {
    let [old, new] =
        [old, new].map(|list| list.as_array().into_iter().flatten().filter_map(as_point).collect::<Vec<_>>());
    if old.len() != new.len() {
        return format!("has {} points, and had {}", new.len(), old.len());
    }
    let shifts: Vec<_> = old.iter().zip(&new).map(|(old, new)| *new - *old).collect();
    let farthest = amount(shifts.iter().map(|shift| shift.length()).fold(0.0, f64::max));
    if shifts.iter().all(|shift| shift.distance(shifts[0]) < SAME_SHIFT) {
        return format!("moved {farthest} px");
    }
    let moved = shifts.iter().filter(|shift| shift.length() > 0.0).count();
    format!("has {moved} of its {} points moved, by up to {farthest} px", new.len())
}
