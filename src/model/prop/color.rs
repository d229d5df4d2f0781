//! Reading and writing the colour of a shape or an emitter.

use serde_json::Value;

use crate::base::geometry::Color;
use crate::json::{Node, tuple};

/// Hex digits, a name, or what Godot makes of a colour that it turns into text: `"(1, 0.5, 0, 1)"`.
pub(super) fn color_of(node: Node<'_>) -> Option<Color> {
    let text = node.as_str()?;
    Color::parse_or_name(text).or_else(|| {
        let shares: [f64; 4] = tuple(text)?;
        let [r, g, b, a] = shares.map(|share| (share * 255.0).round() as u8);
        shares.iter().all(|share| (0.0..=1.0).contains(share)).then_some(Color { r, g, b, a })
    })
}

pub(super) fn color_json(color: Color) -> Value {
    color.to_string().to_lowercase().into()
}
