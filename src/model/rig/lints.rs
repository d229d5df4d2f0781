//! The rules that reading a figure applies.

use crate::json::{Example, Lint, Severity};

pub(crate) static ALL: &[&Lint] = &[&INVALID_FIGURE_VALUE, &UNKNOWN_PROPORTION];

pub(crate) static INVALID_FIGURE_VALUE: Lint = Lint {
    name: "invalid-figure-value",
    severity: Severity::Warning,
    why: "A figure's lengths are pixels from 1 to 2,000 (the neck may be 0), and its colour is hex digits. \
          Any other value is replaced by the built-in figure's.",
    example: Example::Figure {
        bad: r#"{"version": "1.0", "proportions": {"forearm": 0}}"#,
        good: r#"{"version": "1.0", "proportions": {"forearm": 48}}"#,
    },
};

pub(super) static UNKNOWN_PROPORTION: Lint = Lint {
    name: "unknown-proportion",
    severity: Severity::Warning,
    why: "The proportions are `head_radius`, `neck`, `torso`, `upper_arm`, `forearm`, `thigh` and `shin`. \
          Any other key is kept and changes nothing.",
    example: Example::Figure {
        bad: r#"{"version": "1.0", "proportions": {"fore_arm": 48}}"#,
        good: r#"{"version": "1.0", "proportions": {"forearm": 48}}"#,
    },
};
