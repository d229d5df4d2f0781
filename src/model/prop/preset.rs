//! The standard anchor layouts.

use super::{Anchor, PRIMARY_GRIP, Role};
use crate::base::geometry::{Rect, Vec2};
use crate::base::words::keywords;

/// How far each of two hands is from the centre: this share of the length, up to `MAX_HAND_OFFSET` px.
const HAND_OFFSET_SHARE: f64 = 0.2;
const MAX_HAND_OFFSET: f64 = 32.0;

keywords! {
    pub(crate) enum Preset {
        OneHanded = "one-handed",
        TwoHanded = "two-handed",
        Tool = "tool",
        Melee = "melee",
        /// A grip on the handle that is found, and the other anchors that such a thing has.
        Auto = "auto",
    }
}

impl Preset {
    /// The anchors, without the origin, laid along the longer axis of `bounds`.
    pub fn layout(self, bounds: Rect) -> Vec<Anchor> {
        let rotation_deg = if bounds.size().x >= bounds.size().y { 0.0 } else { 90.0 };
        let anchor = |id, role, along: f64| {
            let position = (bounds.center() + Vec2::from_degrees(rotation_deg) * along).tidy();
            Anchor { role, position, rotation_deg, ..Anchor::new(id) }
        };
        let primary = |along| anchor(PRIMARY_GRIP, Role::Grip, along);
        let end = bounds.longest_side() / 2.0;
        let offset = (bounds.longest_side() * HAND_OFFSET_SHARE).min(MAX_HAND_OFFSET);
        match self {
            Self::OneHanded | Self::Auto => vec![primary(0.0)],
            Self::TwoHanded => vec![primary(offset), anchor("secondary_grip", Role::Grip, -offset)],
            Self::Tool => vec![primary(0.0), anchor("emitter", Role::Emitter, end)],
            Self::Melee => vec![primary(0.0), anchor("impact", Role::Impact, end)],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::tests::godot_cases;
    use crate::base::geometry::vec2;

    #[test]
    fn layouts_agree_with_godot() {
        for case in godot_cases("presets") {
            let preset = match case["input"]["preset"].as_str().unwrap() {
                "One-Handed" => Preset::OneHanded,
                "Two-Handed" => Preset::TwoHanded,
                "Tool / Nozzle" => Preset::Tool,
                _ => Preset::Melee,
            };
            let [x, y, w, h] = ["x", "y", "w", "h"].map(|key| case["input"]["bounds"][key].as_f64().unwrap());
            let anchors = preset.layout(Rect::sized(vec2(x, y), vec2(w, h)));
            assert_eq!(anchors.len(), case["expected"].as_object().unwrap().len());
            for anchor in anchors {
                for (key, expected) in case["expected"][&anchor.id].as_object().unwrap() {
                    let actual = &anchor.to_json()[key];
                    match expected.as_f64() {
                        Some(number) => assert!((actual.as_f64().unwrap() - number).abs() < 1e-4, "{case}"),
                        None => assert_eq!(actual, expected, "{case}"),
                    }
                }
            }
        }
    }
}
