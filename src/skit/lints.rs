//! What can be wrong with a skit.

use crate::json::{Example, Lint, Severity};

pub(crate) static ALL: &[&Lint] = &[
    &UNKNOWN_NAME,
    &UNKNOWN_WORD,
    &MALFORMED_LINE,
    &CONFLICTING_LINES,
    &UNKNOWN_THING,
    &IMPOSSIBLE_BEAT,
    &FAILED_BEAT,
];

pub(crate) static UNKNOWN_NAME: Lint = Lint {
    name: "unknown-name",
    severity: Severity::Error,
    why: "A beat or a detail can name only what is listed under `cast:` or `things:`, what a figure holds, and the \
          objects of the set. A name that is used again is reported once.",
    example: Example::Skit { bad: "cast:\n  Boss\nBos waves.", good: "cast:\n  Boss\nBoss waves." },
};

pub(crate) static UNKNOWN_WORD: Lint = Lint {
    name: "unknown-word",
    severity: Severity::Error,
    why: "A skit has fixed verbs, details, moods, sets and sounds, and doesn't guess at other English. \
          `stickstage explain skit` lists them.",
    example: Example::Skit { bad: "cast:\n  Boss\nBoss wavse.", good: "cast:\n  Boss\nBoss waves." },
};

pub(crate) static MALFORMED_LINE: Lint = Lint {
    name: "malformed-line",
    severity: Severity::Error,
    why: "The words are known, but the line has none of the forms that they take.",
    example: Example::Skit {
        bad: "cast:\n  Boss, holds mug\nBoss throws the mug.",
        good: "cast:\n  Boss, holds mug\n  Clerk\nBoss throws the mug at Clerk.",
    },
};

pub(crate) static CONFLICTING_LINES: Lint = Lint {
    name: "conflicting-lines",
    severity: Severity::Error,
    why: "The header and the lists say one thing twice, or two things that can't both be so.",
    example: Example::Skit {
        bad: "cast:\n  Ann, left of Bob\n  Bob, left of Ann",
        good: "cast:\n  Ann, left of Bob\n  Bob",
    },
};

pub(crate) static UNKNOWN_THING: Lint = Lint {
    name: "unknown-thing",
    severity: Severity::Error,
    why: "A thing is the project's prop of its name, or else the kit's. Any other needs `is` to say what it looks like.",
    example: Example::Skit { bad: "things:\n  trophy", good: "things:\n  trophy, is mug" },
};

pub(crate) static IMPOSSIBLE_BEAT: Lint = Lint {
    name: "impossible-beat",
    severity: Severity::Error,
    why: "The beat can't happen after the lines before it, or with the things that it names.",
    example: Example::Skit {
        bad: "cast:\n  Boss, holds mug\nBoss drops the mug.\nBoss drops the mug.",
        good: "cast:\n  Boss, holds mug\nBoss drops the mug.",
    },
};

pub(crate) static FAILED_BEAT: Lint = Lint {
    name: "failed-beat",
    severity: Severity::Warning,
    why: "The beat makes sense, but went wrong each way that it was tried while the skit was staged. The skit goes on \
          without it, and `test` fails at its line.",
    example: Example::Skit {
        bad: "things:\n  door\ncast:\n  Boss\nBoss sits on the door.",
        good: "things:\n  chair\ncast:\n  Boss\nBoss sits on the chair.",
    },
};
