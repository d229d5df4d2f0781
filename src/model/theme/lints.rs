//! The rules that reading a theme applies.

use crate::json::{Example, Lint, Severity};

pub(crate) static ALL: &[&Lint] = &[&INVALID_THEME_VALUE, &UNKNOWN_THEME_VERSION, &UNUSABLE_FONT];

pub(super) static INVALID_THEME_VALUE: Lint = Lint {
    name: "invalid-theme-value",
    severity: Severity::Warning,
    why: "A theme value of the wrong type, out of its range, or not a colour is ignored. Only that key \
          falls back; the rest of the theme still applies.",
    example: Example::Theme {
        bad: r#"{"global": {"font_size": "large"}}"#,
        good: r#"{"global": {"font_size": 24}}"#,
    },
};

pub(super) static UNKNOWN_THEME_VERSION: Lint = Lint {
    name: "unknown-theme-version",
    severity: Severity::Warning,
    why: "Theme versions 1 and 2 are understood. From any other, the keys that are recognized still apply.",
    example: Example::Theme { bad: r#"{"version": "3.0"}"#, good: r#"{"version": "2.0"}"# },
};

pub(crate) static UNUSABLE_FONT: Lint = Lint {
    name: "unusable-font",
    severity: Severity::Warning,
    why: "A font path must lead to a TrueType or OpenType file, starting from the theme's folder or from \
          `res://`. Otherwise the next font in the chain is used.",
    example: Example::Theme {
        bad: r#"{"fonts": {"ui_font": "missing.ttf"}}"#,
        good: r#"{"fonts": {"ui_font": ""}}"#,
    },
};
