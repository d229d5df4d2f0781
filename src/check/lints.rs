//! The rules that give advice on props.

use crate::json::{Example, Lint, Severity};

pub(crate) static ALL: &[&Lint] = &[
    &DEGENERATE_HULL,
    &ORIGIN_OUTSIDE_HULL,
    &SELF_CROSSING_POLYGON,
    &ANCHOR_OFF_ART,
    &COINCIDENT_GRIPS,
    &HOUSE_RULE,
];

pub(super) static DEGENERATE_HULL: Lint = Lint {
    name: "degenerate-hull",
    severity: Severity::Warning,
    why: "A prop collides by the convex hull of its polygons and circles; lines don't count. Without three \
          corners that enclose an area it has no body, so it can be edited but not placed.",
    example: Example::Prop {
        bad: r#""shapes": [{"shape_type": "line", "points": [{"x": 0, "y": 0}, {"x": 0, "y": 80}]}]"#,
        good: r#""shapes": [{"shape_type": "circle", "radius": 20}]"#,
    },
};

pub(super) static ORIGIN_OUTSIDE_HULL: Lint = Lint {
    name: "origin-outside-hull",
    severity: Severity::Warning,
    why: "A prop balances and spins at its origin. With the origin outside its body, it rolls by itself \
          and comes to rest at odd angles.",
    example: Example::Prop {
        bad: r#""shapes": [{"shape_type": "circle", "center": {"x": 90, "y": 0}, "radius": 20}]"#,
        good: r#""shapes": [{"shape_type": "circle", "center": {"x": 0, "y": 0}, "radius": 20}]"#,
    },
};

pub(super) static SELF_CROSSING_POLYGON: Lint = Lint {
    name: "self-crossing-polygon",
    severity: Severity::Warning,
    why: "Godot usually gives a polygon that crosses itself no fill at all, although stickstage fills it. \
          Sides that only touch are fine.",
    example: Example::Prop {
        bad: r#""shapes": [{"shape_type": "polygon", "points": [
  {"x": -9, "y": -9}, {"x": 9, "y": 9}, {"x": 9, "y": -9}, {"x": -9, "y": 9}]}]"#,
        good: r#""shapes": [{"shape_type": "polygon", "points": [
  {"x": -9, "y": -9}, {"x": 9, "y": -9}, {"x": 9, "y": 9}, {"x": -9, "y": 9}]}]"#,
    },
};

pub(super) static ANCHOR_OFF_ART: Lint = Lint {
    name: "anchor-off-art",
    severity: Severity::Warning,
    why: "A grip off the art leaves the prop floating beside the hand, and an impact point off the art \
          strikes with thin air. The allowance is 16 px, or 5% of the art's length if that is more.",
    example: Example::Prop {
        bad: r#""shapes": [{"shape_type": "circle", "radius": 20}],
"anchors": {"handle": {"role": "grip", "x": 180, "y": 0}}"#,
        good: r#""shapes": [{"shape_type": "circle", "radius": 20}],
"anchors": {"handle": {"role": "grip", "x": 18, "y": 0}}"#,
    },
};

pub(super) static COINCIDENT_GRIPS: Lint = Lint {
    name: "coincident-grips",
    severity: Severity::Warning,
    why: "Two grips in one spot are usually a copy that was never moved, and two hands can't both be \
          there. One grip for each hand in the same spot is fine.",
    example: Example::Prop {
        bad: r#""anchors": {"front": {"role": "grip", "x": 10}, "back": {"role": "grip", "x": 10}}"#,
        good: r#""anchors": {"front": {"role": "grip", "x": 10}, "back": {"role": "grip", "x": -10}}"#,
    },
};

pub(super) static HOUSE_RULE: Lint = Lint {
    name: "house-rule",
    severity: Severity::Error,
    why: "The project's `stickstage.toml` asks more of this prop, in a `[[require]]` table: anchors, roles, a \
          material, a size, a number of points or metadata.",
    example: Example::Described {
        bad: "A weapon without an impact anchor, where the settings require `roles = [\"impact\"]`.",
        good: "The same weapon with one.",
    },
};
