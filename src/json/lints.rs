//! The rules that apply to every kind of file.

use super::{Example, Lint, Severity};

pub(crate) static ALL: &[&Lint] = &[
    &INVALID_ENCODING,
    &INVALID_JSON,
    &LIMIT_EXCEEDED,
    &NOT_AN_OBJECT,
    &UNSUPPORTED_VERSION,
    &REPEATED_KEY,
    &MISSPELLED_KEY,
    &UNREADABLE_IN_GODOT,
    &WRONG_CASE_PATH,
    &CASE_COLLISION,
];

pub(crate) static INVALID_ENCODING: Lint = Lint {
    name: "invalid-encoding",
    severity: Severity::Error,
    why: "Files are UTF-8, or UTF-16 with a byte order mark. Guessing at any other encoding could damage \
          names, so the file is left untouched.",
    example: Example::Described {
        bad: "A file with the name \"Épée\", saved as Windows-1252.",
        good: "The same file, saved as UTF-8.",
    },
};

pub(super) static INVALID_JSON: Lint = Lint {
    name: "invalid-json",
    severity: Severity::Error,
    why: "The game can't load a file that is empty, cut short or not JSON. Trailing commas are fine; \
          comments are not.",
    example: Example::File {
        bad: r#"{"version": "1.0" "shapes": []}"#,
        good: r#"{"version": "1.0", "shapes": []}"#,
    },
};

pub(crate) static LIMIT_EXCEEDED: Lint = Lint {
    name: "limit-exceeded",
    severity: Severity::Error,
    why: "Limits on size, nesting, counts and coordinates keep one file from exhausting time or memory. \
          The message names the limit, and the file is left untouched.",
    example: Example::Prop {
        bad: r#""shapes": [{"shape_type": "circle", "radius": 5000000}]"#,
        good: r#""shapes": [{"shape_type": "circle", "radius": 50}]"#,
    },
};

pub(super) static NOT_AN_OBJECT: Lint = Lint {
    name: "not-an-object",
    severity: Severity::Error,
    why: "An asset is one JSON object. Any other value at the top of the file loads as nothing.",
    example: Example::File { bad: r#"[{"version": "1.0"}]"#, good: r#"{"version": "1.0"}"# },
};

pub(super) static UNSUPPORTED_VERSION: Lint = Lint {
    name: "unsupported-version",
    severity: Severity::Error,
    why: "The game loads only the format versions that it knows. In another version the keys may mean \
          something else, so the file is left untouched.",
    example: Example::Prop { bad: r#""version": "2.0""#, good: r#""version": "1.0""# },
};

pub(super) static REPEATED_KEY: Lint = Lint {
    name: "repeated-key",
    severity: Severity::Warning,
    why: "When an object has the same key twice, the last one wins and edits to the first do nothing. \
          A merge often leaves this behind.",
    example: Example::Prop {
        bad: r#""material_preset": "wood", "material_preset": "metal""#,
        good: r#""material_preset": "metal""#,
    },
};

pub(super) static MISSPELLED_KEY: Lint = Lint {
    name: "misspelled-key",
    severity: Severity::Warning,
    why: "A key that is nearly a known one, which the object lacks, is most likely a slip, and its value has no \
          effect. Keys that resemble nothing are yours, and are left alone.",
    example: Example::Prop { bad: r#""material": "metal""#, good: r#""material_preset": "metal""# },
};

pub(super) static UNREADABLE_IN_GODOT: Lint = Lint {
    name: "unreadable-in-godot",
    severity: Severity::Error,
    why: "Godot reads no UTF-16, and only plain spaces, tabs and line ends between values. Text that was pasted \
          from a web page or a chat often has no-break spaces. Nor does Godot read the `\\v` that it writes \
          for a vertical tab. stickstage itself still reads the file.",
    example: Example::Described {
        bad: "A file with a no-break space (U+00A0) after a colon, or one saved as UTF-16.",
        good: "The same file with a plain space, saved as UTF-8.",
    },
};

pub(crate) static WRONG_CASE_PATH: Lint = Lint {
    name: "wrong-case-path",
    severity: Severity::Error,
    why: "Windows and macOS find a file whatever the letter case of its path. Linux and an exported game don't, so \
          the reference breaks there.",
    example: Example::Described {
        bad: "A scene that names `props/Sword.prop`, where the file is `props/sword.prop`.",
        good: "The same scene, naming `props/sword.prop`.",
    },
};

pub(crate) static CASE_COLLISION: Lint = Lint {
    name: "case-collision",
    severity: Severity::Error,
    why: "Windows and macOS take two names that differ only in letter case for one, so a checkout there loses one of \
          the files.",
    example: Example::Described {
        bad: "`Sword.prop` and `sword.prop` in one folder.",
        good: "`long_sword.prop` and `sword.prop`.",
    },
};
