//! Values as Godot's text formats spell them.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::base::escape::{self, is_unsafe};
use crate::base::geometry::{Color, Transform, Vec2, snap, tidy};
use crate::export::bake::decimal;

/// Of a value that no curve gives a tolerance.
const DECIMALS: usize = 6;

/// JSON's values are Godot's too, but a text there can't hold a NUL.
pub(super) fn json(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(json)).join(", ")),
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{}: {}", string(key), json(value)));
            format!("{{{}}}", Vec::from_iter(members).join(", "))
        }
        _ => value.to_string(),
    }
}

pub(super) fn string(text: &str) -> String {
    escape::json(&Value::from(text.replace('\0', "\u{fffd}")).to_string()).into_owned()
}

/// With a point, since Godot takes any other number for an integer.
pub(super) fn float(number: f64, decimals: usize) -> String {
    let text = decimal(number, decimals);
    if text.contains('.') { text } else { text + ".0" }
}

pub(super) fn call(name: &str, numbers: &[f64], decimals: usize) -> String {
    format!("{name}({})", Vec::from_iter(numbers.iter().map(|number| decimal(*number, decimals))).join(", "))
}

pub(super) fn vector(Vec2 { x, y }: Vec2) -> String {
    call("Vector2", &[x, y], DECIMALS)
}

pub(super) fn radians(degrees: f64) -> String {
    float(degrees.to_radians(), 9)
}

pub(super) fn transform(Transform { origin, x_axis, y_axis }: Transform) -> String {
    call("Transform2D", &[x_axis.x, x_axis.y, y_axis.x, y_axis.y, origin.x, origin.y], DECIMALS)
}

/// Each is up to 255.
pub(super) fn channels(channels: &[f64]) -> String {
    call("Color", &Vec::from_iter(channels.iter().map(|channel| channel / 255.0)), DECIMALS)
}

pub(super) fn color(Color { r, g, b, a }: Color) -> String {
    channels(&[r, g, b, a].map(f64::from))
}

/// A mass or an inertia. Godot takes none that is zero.
pub(super) fn positive(amount: f64) -> String {
    format!("{:?}", tidy(snap(amount, 0.001)).max(0.01))
}

pub(super) fn node_path(path: &str) -> String {
    format!("NodePath({})", string(path))
}

pub(super) fn is_forbidden_in_name(c: char) -> bool {
    is_unsafe(c) || ".:@/\"%\\".contains(c)
}

/// The names of one node's children.
#[derive(Default)]
pub(super) struct Names(BTreeSet<String>);

impl Names {
    /// The nearest name to `wanted` that Godot allows, and that is still free.
    pub fn take(&mut self, wanted: &str) -> String {
        let allowed = if wanted.is_empty() { "_".into() } else { wanted.replace(is_forbidden_in_name, "_") };
        let mut name = allowed.clone();
        for number in 2.. {
            if self.0.insert(name.clone()) {
                break;
            }
            name = format!("{allowed}{number}");
        }
        name
    }

    /// A name for each ID. One that Godot allows is never taken by another that had to be changed.
    pub fn take_all(&mut self, ids: &[&str]) -> Vec<String> {
        let mut names = vec![String::new(); ids.len()];
        let mut places: Vec<_> = (0..ids.len()).collect();
        places.sort_by_key(|place| ids[*place].contains(is_forbidden_in_name));
        for place in places {
            names[place] = self.take(ids[place]);
        }
        names
    }
}
