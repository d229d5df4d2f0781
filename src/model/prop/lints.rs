//! The rules that reading a prop applies.

use crate::json::{Diagnostic, Example, Lint, Severity};

pub(crate) static ALL: &[&Lint] = &[
    &MISSING_ORIGIN,
    &INVALID_ANCHORS,
    &INVALID_ANCHOR,
    &MISSING_FIELD,
    &ALTERED_ORIGIN,
    &EXTRA_PIVOT,
    &MISSPELLED_WORD,
    &UNKNOWN_ROLE,
    &UNKNOWN_HANDS,
    &QUOTED_NUMBER,
    &INVALID_NUMBER,
    &UNWRAPPED_ROTATION,
    &INVALID_Z_OFFSET,
    &INVALID_ANCHOR_ID,
    &REPEATED_ANCHOR_ID,
    &UNKNOWN_ANCHOR_KEY,
    &INVALID_NAME,
    &UNKNOWN_MATERIAL,
    &INVALID_COLLISION,
    &INVALID_PHYSICS,
    &INVALID_EMITTER,
    &INVALID_SHAPE,
    &INVALID_COLOR,
    &UNREAD_SHAPE_KEY,
    &NOTHING_DRAWN,
];

/// Whether a diagnostic is about a shape that is left out of every picture.
pub(crate) fn hides_art(diagnostic: &Diagnostic) -> bool {
    [INVALID_SHAPE.name, INVALID_COLOR.name, NOTHING_DRAWN.name].contains(&diagnostic.rule())
}

pub(super) static MISSING_ORIGIN: Lint = Lint {
    name: "missing-origin",
    severity: Severity::Warning,
    why: "Every prop turns about a fixed anchor called `origin`. The game adds it when it is missing, so \
          writing it out changes nothing but lets every tool see the same anchors.",
    example: Example::Prop {
        bad: r#""anchors": {}"#,
        good: r#""anchors": {"origin": {"role": "pivot", "x": 0, "y": 0}}"#,
    },
};

pub(super) static INVALID_ANCHORS: Lint = Lint {
    name: "invalid-anchors",
    severity: Severity::Error,
    why: "`anchors` is an object keyed by anchor ID. The game ignores any other value, so the prop has \
          only its origin. The repair turns a list of anchors into an object. For anything else it is lossy.",
    example: Example::Prop {
        bad: r#""anchors": [{"role": "grip"}]"#,
        good: r#""anchors": {"handle": {"role": "grip"}}"#,
    },
};

pub(super) static INVALID_ANCHOR: Lint = Lint {
    name: "invalid-anchor",
    severity: Severity::Error,
    why: "An anchor is an object of fields. The game skips an entry that is anything else. The repair \
          drops it, and is lossy.",
    example: Example::Prop {
        bad: r#""anchors": {"tip": [20, 0]}"#,
        good: r#""anchors": {"tip": {"x": 20, "y": 0}}"#,
    },
};

pub(super) static MISSING_FIELD: Lint = Lint {
    name: "missing-field",
    severity: Severity::Warning,
    why: "Every anchor has the same six fields. One that is left out takes its default: role `custom`, \
          position, rotation and z offset 0, and hands `both`. The repair moves a value that surely stands \
          under another key, such as `position`. It is lossy if a default would hide one that only seems to.",
    example: Example::Prop {
        bad: r#""anchors": {"tip": {"role": "impact", "x": 20, "y": 0}}"#,
        good: r#""anchors": {"tip": {"role": "impact", "x": 20, "y": 0,
  "rotation_deg": 0, "z_index_offset": 0, "allowed_hands": "both"}}"#,
    },
};

pub(super) static ALTERED_ORIGIN: Lint = Lint {
    name: "altered-origin",
    severity: Severity::Error,
    why: "The origin is always a pivot at (0, 0), and the game overwrites anything else. To change where a \
          prop balances, move its art. The repair is lossy.",
    example: Example::Prop {
        bad: r#""anchors": {"origin": {"role": "pivot", "x": 12}}"#,
        good: r#""anchors": {"origin": {"role": "pivot", "x": 0}}"#,
    },
};

pub(super) static EXTRA_PIVOT: Lint = Lint {
    name: "extra-pivot",
    severity: Severity::Error,
    why: "A prop has one pivot, its origin. Any other anchor with that role loads as `custom`, in the same \
          place. The repair is lossy.",
    example: Example::Prop {
        bad: r#""anchors": {"hinge": {"role": "pivot"}}"#,
        good: r#""anchors": {"hinge": {"role": "mount"}}"#,
    },
};

pub(super) static MISSPELLED_WORD: Lint = Lint {
    name: "misspelled-word",
    severity: Severity::Error,
    why: "The game compares roles and hands exactly, so another letter case, outer spaces, or a space or \
          hyphen for `_` loads as the default. The repair writes the word that was meant.",
    example: Example::Prop {
        bad: r#""anchors": {"handle": {"role": "Grip", "allowed_hands": "left-only"}}"#,
        good: r#""anchors": {"handle": {"role": "grip", "allowed_hands": "left_only"}}"#,
    },
};

pub(super) static UNKNOWN_ROLE: Lint = Lint {
    name: "unknown-role",
    severity: Severity::Error,
    why: "The roles are `pivot`, `grip`, `emitter`, `impact`, `mount` and `custom`. Any other loads as \
          `custom`, so nothing holds, fires or strikes by that anchor. The repair is lossy.",
    example: Example::Prop {
        bad: r#""anchors": {"nozzle": {"role": "muzzle"}}"#,
        good: r#""anchors": {"nozzle": {"role": "emitter"}}"#,
    },
};

pub(super) static UNKNOWN_HANDS: Lint = Lint {
    name: "unknown-hands",
    severity: Severity::Error,
    why: "`allowed_hands` is `both`, `left_only` or `right_only`. Any other value loads as `both`. The \
          repair is lossy.",
    example: Example::Prop {
        bad: r#""anchors": {"strap": {"allowed_hands": "left"}}"#,
        good: r#""anchors": {"strap": {"allowed_hands": "left_only"}}"#,
    },
};

pub(super) static QUOTED_NUMBER: Lint = Lint {
    name: "quoted-number",
    severity: Severity::Error,
    why: "A number in quotes is text, which the game doesn't take as a position, angle or offset. The \
          repair removes the quotes.",
    example: Example::Prop {
        bad: r#""anchors": {"tip": {"x": "12.5"}}"#,
        good: r#""anchors": {"tip": {"x": 12.5}}"#,
    },
};

pub(super) static INVALID_NUMBER: Lint = Lint {
    name: "invalid-number",
    severity: Severity::Error,
    why: "A position, angle or offset that is not a finite number loads as 0. Godot writes infinity as \
          `1e99999` and NaN as `null`. The repair is lossy.",
    example: Example::Prop {
        bad: r#""anchors": {"tip": {"x": null}}"#,
        good: r#""anchors": {"tip": {"x": 20}}"#,
    },
};

pub(super) static UNWRAPPED_ROTATION: Lint = Lint {
    name: "unwrapped-rotation",
    severity: Severity::Warning,
    why: "Angles are kept from -180 up to, but not including, 180. One outside means the same direction as \
          its wrapped value, which the repair writes.",
    example: Example::Prop {
        bad: r#""anchors": {"tip": {"rotation_deg": 270}}"#,
        good: r#""anchors": {"tip": {"rotation_deg": -90}}"#,
    },
};

pub(super) static INVALID_Z_OFFSET: Lint = Lint {
    name: "invalid-z-offset",
    severity: Severity::Error,
    why: "`z_index_offset` is a whole number from -5 to 5. Any other is cut towards zero and then clamped. \
          The repair is lossy.",
    example: Example::Prop {
        bad: r#""anchors": {"handle": {"z_index_offset": 10}}"#,
        good: r#""anchors": {"handle": {"z_index_offset": 5}}"#,
    },
};

pub(super) static INVALID_ANCHOR_ID: Lint = Lint {
    name: "invalid-anchor-id",
    severity: Severity::Error,
    why: "An ID starts with a lowercase letter and has at most 32 lowercase letters, digits and \
          underscores. Any other is renamed on load, so code that asks for the written name finds nothing. \
          The repair is lossy if it drops a letter.",
    example: Example::Prop {
        bad: r#""anchors": {"Primary Grip": {"role": "grip"}}"#,
        good: r#""anchors": {"primary_grip": {"role": "grip"}}"#,
    },
};

pub(super) static REPEATED_ANCHOR_ID: Lint = Lint {
    name: "repeated-anchor-id",
    severity: Severity::Error,
    why: "When two anchors have one ID, the game loads only the last. The repair keeps both, by renaming \
          the earlier one.",
    example: Example::Prop {
        bad: r#""anchors": {"tip": {"x": -20}, "tip": {"x": 20}}"#,
        good: r#""anchors": {"tail": {"x": -20}, "tip": {"x": 20}}"#,
    },
};

pub(super) static UNKNOWN_ANCHOR_KEY: Lint = Lint {
    name: "unknown-anchor-key",
    severity: Severity::Warning,
    why: "The game reads six fields of an anchor and ignores the rest, so another key is often a slip for \
          one of them. stickstage keeps it.",
    example: Example::Prop {
        bad: r#""anchors": {"tip": {"rotation": 90}}"#,
        good: r#""anchors": {"tip": {"rotation_deg": 90}}"#,
    },
};

pub(super) static INVALID_NAME: Lint = Lint {
    name: "invalid-name",
    severity: Severity::Warning,
    why: "`prop_name` is the text that lists show. Without it, a prop goes by its file's name.",
    example: Example::Prop { bad: r#""prop_name": 47"#, good: r#""prop_name": "47""# },
};

pub(super) static UNKNOWN_MATERIAL: Lint = Lint {
    name: "unknown-material",
    severity: Severity::Warning,
    why: "The materials are `none`, `wood`, `rubber`, `cardboard` and `metal`. Any other is kept in the \
          file and acts as `none`.",
    example: Example::Prop { bad: r#""material_preset": "steel""#, good: r#""material_preset": "metal""# },
};

pub(crate) static INVALID_COLLISION: Lint = Lint {
    name: "invalid-collision",
    severity: Severity::Warning,
    why: "A prop's `collision` is `hull` or `outline`, and `fixed`, `passable` and a shape's `solid` are `true` or \
          `false`. Anything else acts as the default. Art that is too intricate to outline collides as its hull.",
    example: Example::Prop { bad: r#""collision": "outlines""#, good: r#""collision": "outline""# },
};

pub(super) static INVALID_PHYSICS: Lint = Lint {
    name: "invalid-physics",
    severity: Severity::Warning,
    why: "`mass`, `friction`, `bounce`, `gravity_scale` and `drag` are numbers, each within a range. Any other \
          value is not used, and the material decides.",
    example: Example::Prop { bad: r#""bounce": 1.5"#, good: r#""bounce": 0.9"# },
};

pub(crate) static INVALID_EMITTER: Lint = Lint {
    name: "invalid-emitter",
    severity: Severity::Warning,
    why: "Each entry of `emitters` is for an anchor with the role `emitter`. A value that can't be used acts as \
          its default. A projectile is a prop that can be found, and never the emitter's own prop.",
    example: Example::Prop { bad: r#""emitters": {"muzzle": {"kind": "spray"}}"#, good: r#""emitters": {}"# },
};

pub(super) static INVALID_SHAPE: Lint = Lint {
    name: "invalid-shape",
    severity: Severity::Warning,
    why: "A shape that can't be understood stays in the file, but is not drawn and doesn't collide. The \
          message names the key at fault.",
    example: Example::Prop {
        bad: r#""shapes": [{"shape_type": "circle", "r": 20}]"#,
        good: r#""shapes": [{"shape_type": "circle", "radius": 20}]"#,
    },
};

pub(super) static INVALID_COLOR: Lint = Lint {
    name: "invalid-color",
    severity: Severity::Warning,
    why: "A colour is 3, 4, 6 or 8 hex digits, alpha last, with or without `#`, or one of Godot's names. A \
          shape with any other stays in the file, but is not drawn.",
    example: Example::Prop {
        bad: r#""shapes": [{"shape_type": "circle", "radius": 20, "fill_color": "brownish"}]"#,
        good: r##""shapes": [{"shape_type": "circle", "radius": 20, "fill_color": "#8b5a2b"}]"##,
    },
};

pub(super) static UNREAD_SHAPE_KEY: Lint = Lint {
    name: "unread-shape-key",
    severity: Severity::Warning,
    why: "This key seems meant to change how its shape looks or where it is, and doesn't do that, so the \
          picture may not be what its author saw. The key is kept. One that starts with `_` is never reported.",
    example: Example::Prop {
        bad: r##""shapes": [{"shape_type": "circle", "radius": 20, "fill_color": "#f00", "opacity": 0.5}]"##,
        good: r##""shapes": [{"shape_type": "circle", "radius": 20, "fill_color": "#ff000080"}]"##,
    },
};

pub(super) static NOTHING_DRAWN: Lint = Lint {
    name: "nothing-drawn",
    severity: Severity::Warning,
    why: "The prop seems to have art, and none of it can be read. It was probably written with other keys \
          than stickstage knows, so the message lists those that were found and those that are expected.",
    example: Example::Prop {
        bad: r#""shapes": [{"kind": "disc", "size": 40}]"#,
        good: r#""shapes": [{"shape_type": "circle", "radius": 20}]"#,
    },
};
