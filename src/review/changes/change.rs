//! One difference, for programs and for people.

use serde::Serialize;
use serde_json::Value;

use crate::base::escape::excerpt;
use crate::base::geometry::{Vec2, snap, tidy, vec2, wrap_degrees};
use crate::base::words::keywords;

/// Characters of a value that a message shows.
const LONGEST_VALUE: usize = 80;

keywords! {
    pub(super) enum What {
        Anchor = "anchor",
        Shape = "shape",
        Prop = "prop",
        Object = "object",
        Action = "action",
        Rule = "rule",
        Joint = "joint",
        Scene = "scene",
        Line = "line",
        Other = "other",
    }
}

/// Without a `field`, the whole thing was added (`old` is null) or removed (`new` is null).
#[derive(Serialize)]
pub(crate) struct Change {
    what: What,
    id: Option<String>,
    field: Option<String>,
    old: Value,
    new: Value,
    /// For an action, its place in the queue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) index: Option<usize>,
    /// All text from a file stands in [`code`] spans, so this is safe to print and safe as Markdown.
    pub message: String,
}

/// Orders the changes of one undo step for display, with those to the scene as a whole last. If an object only
/// got a new ID, that is reported as one rename, without the references that followed it.
pub(crate) fn of_one_step(mut changes: Vec<Change>) -> Vec<Change> {
    let whole_objects: Vec<_> =
        changes.iter().filter(|it| matches!(it.what, What::Object) && it.field.is_none()).collect();
    if let [removed, added] = whole_objects[..]
        && let (Some(old), Some(new)) = (removed.old["id"].as_str(), added.new["id"].as_str())
        && ["type", "position"].iter().all(|key| removed.old[key] == added.new[key])
    {
        let subject = Subject { what: What::Object, id: Some(old), name: format!("object {}", code(old)) };
        return vec![subject.changed("id", &old.into(), &new.into())];
    }
    changes.sort_by_key(|change| matches!(change.what, What::Scene));
    changes
}

impl Change {
    pub(super) fn new(
        what: What,
        id: Option<&str>,
        field: Option<&str>,
        old: Value,
        new: Value,
        message: String,
    ) -> Self {
        Self {
            what,
            id: id.map(String::from),
            field: field.map(String::from),
            old,
            new,
            index: None,
            message,
        }
    }
}

/// A user's text between backticks, which it can't break out of.
pub(crate) fn code(text: &str) -> String {
    format!("`{}`", if text.trim().is_empty() { "\"\"".into() } else { excerpt(text).replace('`', "'") })
}

/// A distance or an angle, rounded for people. One that is not zero never shows as zero.
pub(super) fn amount(value: f64) -> String {
    let rounded = tidy(snap(value, if value.abs() < 10.0 { 0.01 } else { 1.0 }));
    if rounded == 0.0 && value != 0.0 { "under 0.01".into() } else { rounded.to_string() }
}

pub(super) fn as_point(value: &Value) -> Option<Vec2> {
    let is_only_a_point = value.as_object()?.len() == 2;
    is_only_a_point.then_some(vec2(value["x"].as_f64()?, value["y"].as_f64()?))
}

pub(super) fn shown(value: &Value) -> String {
    match (value, as_point(value)) {
        (_, Some(point)) => format!("({}, {})", point.x, point.y),
        (Value::Null, _) => "nothing".into(),
        (Value::Number(_) | Value::Bool(_), _) => value.to_string(),
        _ => {
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            let mut short: String = text.chars().take(LONGEST_VALUE).collect();
            if short.len() < text.len() {
                short.push('…');
            }
            code(&short)
        }
    }
}

/// Something that has fields, such as one anchor.
pub(super) struct Subject<'a> {
    pub what: What,
    pub id: Option<&'a str>,
    /// How a message names it.
    pub name: String,
}

impl Subject<'_> {
    pub fn added(&self, new: &Value, detail: &str) -> Change {
        let message = format!("{} was added{detail}", self.name);
        Change::new(self.what, self.id, None, Value::Null, new.clone(), message)
    }

    pub fn removed(&self, old: &Value) -> Change {
        Change::new(self.what, self.id, None, old.clone(), Value::Null, format!("{} was removed", self.name))
    }

    pub fn changed(&self, field: &str, old: &Value, new: &Value) -> Change {
        let name = &self.name;
        let shift = as_point(old).zip(as_point(new)).map(|(old, new)| amount(old.distance(new)));
        let turn = old.as_f64().zip(new.as_f64()).map(|(old, new)| amount(wrap_degrees(new - old).abs()));
        let message = match (field, shift, turn) {
            ("position" | "center", Some(shift), _) => format!("{name} moved {shift} px, to {}", shown(new)),
            ("rotation_deg", _, Some(turn)) => format!("{name} turned {turn}°, to {new}°"),
            ("type", ..) => format!("{name} is now {}, and was {}", shown(new), shown(old)),
            ("id", ..) => format!("{name} was renamed {}", shown(new)),
            _ => format!("{} of {name} is now {}, and was {}", code(field), shown(new), shown(old)),
        };
        Change::new(self.what, self.id, Some(field), old.clone(), new.clone(), message)
    }

    /// A change for each key whose value differs.
    pub fn changed_fields(&self, old: &Value, new: &Value) -> Vec<Change> {
        let differing = keys(old, new).into_iter().filter(|key| old[key] != new[key]);
        differing.map(|key| self.changed(key, &old[key], &new[key])).collect()
    }
}

/// The keys of two objects, in order.
pub(super) fn keys<'a>(old: &'a Value, new: &'a Value) -> std::collections::BTreeSet<&'a str> {
    [old, new]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|members| members.keys())
        .map(String::as_str)
        .collect()
}
