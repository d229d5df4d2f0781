//! The ways to write a point: `{"x": 1, "y": 2}`, `[1, 2]`, and `"(1, 2)"`, which is what Godot makes of a vector that
//! it turns into text.

use serde_json::{Value, json};

use super::Node;
use crate::base::geometry::{Vec2, vec2};

/// The numbers of a text such as `(1.0, 2.5)`. A comma with no space after it may be a decimal one, and is refused.
pub(crate) fn tuple<const N: usize>(text: &str) -> Option<[f64; N]> {
    let inside = text.strip_prefix('(')?.strip_suffix(')')?;
    let numbers: Vec<f64> = inside.split(", ").map(|number| number.parse().ok()).collect::<Option<_>>()?;
    numbers.try_into().ok()
}

impl Node<'_> {
    /// `None` unless both coordinates are finite numbers.
    pub fn as_point(self) -> Option<Vec2> {
        let [x, y] = if let Some(object) = self.as_object() {
            [object.get("x")?.as_f64()?, object.get("y")?.as_f64()?]
        } else if let Some(mut pair) = self.as_array().filter(|list| list.len() == 2) {
            [pair.next()?.as_f64()?, pair.next()?.as_f64()?]
        } else {
            tuple(self.as_str()?)?
        };
        Some(vec2(x, y)).filter(|point| point.is_finite())
    }

    /// Another point, written in the way that this one is.
    pub fn point_like(self, point: Vec2) -> Value {
        if self.as_point().is_none() || self.as_object().is_some() {
            point.to_json()
        } else if self.as_array().is_some() {
            json!([point.x, point.y])
        } else {
            format!("({:?}, {:?})", point.x, point.y).into()
        }
    }
}
