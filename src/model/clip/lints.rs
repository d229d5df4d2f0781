//! The rules that reading a clip applies.

use crate::json::{Example, Lint, Severity};

pub(crate) static ALL: &[&Lint] = &[&INVALID_CLIP_VALUE, &UNKNOWN_BODY_PART];

pub(crate) static INVALID_CLIP_VALUE: Lint = Lint {
    name: "invalid-clip-value",
    severity: Severity::Error,
    why: "A value of a clip has the wrong type or is out of range, and is left out. So is a key whose time \
          is not later than the one before. A clip without any usable key can't be played.",
    example: Example::Clip {
        bad: r#"{"version": "1.0", "keys": [{"time": 0.3, "pose": {"torso": "forward"}}]}"#,
        good: r#"{"version": "1.0", "keys": [{"time": 0.3, "pose": {"torso": 40}}]}"#,
    },
};

pub(super) static UNKNOWN_BODY_PART: Lint = Lint {
    name: "unknown-body-part",
    severity: Severity::Warning,
    why: "A pose has `torso`, `head`, `hip` and `look`, and a left and a right `upper_arm`, `forearm` and \
          `foot`. Any other key is kept and moves nothing.",
    example: Example::Clip {
        bad: r#"{"version": "1.0", "keys": [{"time": 0.3, "pose": {"right_arm": -60}}]}"#,
        good: r#"{"version": "1.0", "keys": [{"time": 0.3, "pose": {"right_upper_arm": -60}}]}"#,
    },
};
