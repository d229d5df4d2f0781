//! The rules that reading a scene or an edit list applies.

use crate::json::{Example, Lint, Severity};

pub(crate) static ALL: &[&Lint] = &[
    &INVALID_VALUE,
    &REPEATED_ID,
    &DANGLING_REFERENCE,
    &WRONG_KIND_REFERENCE,
    &UNKNOWN_TYPE,
    &UNKNOWN_KEY,
    &INVALID_DURATION,
    &MISSING_PROP,
    &MISSING_FIGURE,
    &MISSING_CLIP,
    &MISSING_SOUND,
    &UNHOLDABLE_PROP,
    &MISSING_ANCHOR,
    &INVALID_MOUNT,
    &INVALID_STACKING,
    &INVALID_JOINT,
    &TORN_JOINT,
    &UNEXPORTED_JOINT,
    &MISSING_GLYPH,
    &NO_ROUTE,
    &CROWDED_SCENE,
    &SIMULTANEOUS_SHOTS,
];

pub(crate) static INVALID_VALUE: Lint = Lint {
    name: "invalid-value",
    severity: Severity::Error,
    why: "A required key is missing, or a value has the wrong type. The object, action or rule that holds \
          it stays in the file and is skipped; an optional value falls back to its default.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "crate_1", "type": "prop", "asset_id": "crate", "position": [0, 0]}]"#,
        good: r#""objects": [{"id": "crate_1", "type": "prop", "asset_id": "crate", "position": {"x": 0, "y": 0}}]"#,
    },
};

pub(crate) static REPEATED_ID: Lint = Lint {
    name: "repeated-id",
    severity: Severity::Error,
    why: "Rules and edits find objects and rules by ID. When one is repeated, the later holder is skipped.",
    example: Example::Scene {
        bad: r#""rules": [{"id": "a", "trigger": {"type": "arrived"}}, {"id": "a", "trigger": {"type": "collided"}}]"#,
        good: r#""rules": [{"id": "a", "trigger": {"type": "arrived"}}, {"id": "b", "trigger": {"type": "collided"}}]"#,
    },
};

pub(crate) static DANGLING_REFERENCE: Lint = Lint {
    name: "dangling-reference",
    severity: Severity::Error,
    why: "A rule, action or mount names an object that the scene doesn't have, so it can never take effect.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "facing": "left"}],
"rules": [{"id": "a", "trigger": {"type": "arrived", "source_id": "pam"}}]"#,
        good: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "facing": "left"}],
"rules": [{"id": "a", "trigger": {"type": "arrived", "source_id": "sam"}}]"#,
    },
};

pub(crate) static WRONG_KIND_REFERENCE: Lint = Lint {
    name: "wrong-kind-reference",
    severity: Severity::Error,
    why: "Only stickmen act, arrive and speak; only stickmen and props enter areas; and areas don't \
          collide. A rule that asks otherwise can never fire or act.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "facing": "left"}],
"rules": [{"id": "a", "trigger": {"type": "entered_area", "target_id": "sam"}}]"#,
        good: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "facing": "left"}],
"rules": [{"id": "a", "trigger": {"type": "entered_area", "source_id": "sam"}}]"#,
    },
};

pub(super) static UNKNOWN_TYPE: Lint = Lint {
    name: "unknown-type",
    severity: Severity::Warning,
    why: "An object, action, trigger, terrain or other word that is not known may come from a newer \
          editor. It stays in the file, and is skipped or falls back to its default.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "action_queue": [{"type": "dance"}]}]"#,
        good: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "action_queue": [{"type": "ragdoll"}]}]"#,
    },
};

pub(super) static UNKNOWN_KEY: Lint = Lint {
    name: "unknown-key",
    severity: Severity::Warning,
    why: "A key that is not known stays in the file and changes nothing. It is often a slip. Your own data \
          can go under `metadata`, in any object.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "actions": []}]"#,
        good: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "action_queue": []}]"#,
    },
};

pub(super) static INVALID_DURATION: Lint = Lint {
    name: "invalid-duration",
    severity: Severity::Error,
    why: "A duration is a number of seconds from 0 to 3,600. An action with any other is skipped.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "action_queue": [{"type": "wait", "duration": -1}]}]"#,
        good: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "action_queue": [{"type": "wait", "duration": 1}]}]"#,
    },
};

pub(crate) static MISSING_PROP: Lint = Lint {
    name: "missing-prop",
    severity: Severity::Error,
    why: "The prop's file is missing, can't be read, or has no hull. The scene still plays, with an inert \
          placeholder that keeps its entry and its rules until the file is back.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "p", "type": "prop", "asset_id": "gone.prop", "position": {"x": 0, "y": 0}}]"#,
        good: r#""objects": [{"id": "p", "type": "prop", "asset_id": "crate", "position": {"x": 0, "y": 0}}]"#,
    },
};

pub(crate) static MISSING_FIGURE: Lint = Lint {
    name: "missing-figure",
    severity: Severity::Warning,
    why: "The stickman's `.stk` file is missing or can't be read, so the built-in figure plays its part.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "asset_id": "gone.stk"}]"#,
        good: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "asset_id": ""}]"#,
    },
};

pub(crate) static MISSING_CLIP: Lint = Lint {
    name: "missing-clip",
    severity: Severity::Error,
    why: "The `.clip` file of a `play` is missing or can't be read, so the action ends with `action_failed`.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "action_queue": [{"type": "play", "clip": "gone.clip"}]}]"#,
        good: r#""objects": [{"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
  "action_queue": [{"type": "play", "clip": "wave"}]}]"#,
    },
};

pub(crate) static MISSING_SOUND: Lint = Lint {
    name: "missing-sound",
    severity: Severity::Error,
    why: "The file of the music, a cue or a line is missing, is past a limit, or is not WAV, Ogg Vorbis or MP3. \
          The film is made without it, and a line has its figure's voice.",
    example: Example::Scene {
        bad: r#""sound": {"cues": [{"at": 1, "sound": "gone.wav"}]}"#,
        good: r#""sound": {"cues": [{"at": 1, "sound": "ding"}]}"#,
    },
};

pub(crate) static MISSING_GLYPH: Lint = Lint {
    name: "missing-glyph",
    severity: Severity::Warning,
    why: "Neither the theme's fonts nor the embedded ones have a character of a speech, so it is drawn as a \
          box. The system's fonts are never used. Each character is named once in a file.",
    example: Example::Described {
        bad: "A line in Japanese, with the default theme.",
        good: "The same line, with a theme whose `fonts.ui_font` is a Japanese font.",
    },
};

pub(crate) static NO_ROUTE: Lint = Lint {
    name: "no-route",
    severity: Severity::Warning,
    why: "A queued `go_to` has no route to its target, with the props where they start or without them, so \
          it ends with `blocked`. A scene that expects or reacts to `blocked` is not warned about.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}},
  {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
   "action_queue": [{"type": "go_to", "target": {"x": 900, "y": 0}}]}]"#,
        good: r#""objects": [{"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}},
  {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
   "action_queue": [{"type": "go_to", "target": {"x": 90, "y": 0}}]}]"#,
    },
};

pub(crate) static UNHOLDABLE_PROP: Lint = Lint {
    name: "unholdable-prop",
    severity: Severity::Warning,
    why: "A prop can be held only by a grip that allows the hand, or in both arms if it is light and has no \
          grip, and only while it is not mounted or in another's hand. Otherwise `equip` ends with `action_failed`, and `holding` is ignored.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "box", "type": "prop", "material_preset": "metal", "position": {"x": 0, "y": 0}},
  {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0}, "holding": {"prop_id": "box"}}]"#,
        good: r#""objects": [{"id": "box", "type": "prop", "material_preset": "wood", "position": {"x": 0, "y": 0}},
  {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0}, "holding": {"prop_id": "box"}}]"#,
    },
};

pub(super) static MISSING_ANCHOR: Lint = Lint {
    name: "missing-anchor",
    severity: Severity::Warning,
    why: "A `use` that names an anchor needs an emitter of that ID on the held prop. Otherwise it ends with \
          `action_failed`.",
    example: Example::Described {
        bad: "A figure holds a torch whose emitter is `beam`, and its `use` has `\"anchor\": \"bean\"`.",
        good: "The same action with `\"anchor\": \"beam\"`.",
    },
};

pub(crate) static INVALID_MOUNT: Lint = Lint {
    name: "invalid-mount",
    severity: Severity::Error,
    why: "`mounted_on` names another prop, and one of its anchors with the role `mount`. Without one, or \
          if mounts form a circle, the prop is loose.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "box", "type": "prop", "position": {"x": 0, "y": 0}},
  {"id": "lid", "type": "prop", "position": {"x": 0, "y": 0}, "mounted_on": {"prop_id": "box"}}]"#,
        good: r#""objects": [{"id": "box", "type": "prop", "position": {"x": 0, "y": 0}},
  {"id": "lid", "type": "prop", "position": {"x": 0, "y": 0}}]"#,
    },
};

pub(super) static INVALID_JOINT: Lint = Lint {
    name: "invalid-joint",
    severity: Severity::Error,
    why: "A joint has two ends, `a` and `b`. Each is a place, a prop or one of its anchors, and they are not both \
          places or both on one prop. A joint that lacks one is skipped, so what it should hold falls.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "box", "type": "prop", "position": {"x": 0, "y": 0}}],
"joints": [{"id": "line", "type": "rope", "a": {"object_id": "box"}}]"#,
        good: r#""objects": [{"id": "box", "type": "prop", "position": {"x": 0, "y": 0}}],
"joints": [{"id": "line", "type": "rope", "a": {"object_id": "box"}, "b": {"position": {"x": 0, "y": -300}}}]"#,
    },
};

pub(super) static TORN_JOINT: Lint = Lint {
    name: "torn-joint",
    severity: Severity::Warning,
    why: "A hinge's ends start within 2 px of each other, a rope's within its length, and any joint within its \
          limits. Otherwise the hinge turns about its end `b`, and the rope or the limits are made as long as it takes.",
    example: Example::Scene {
        bad: r#""objects": [{"id": "box", "type": "prop", "position": {"x": 0, "y": 0}}],
"joints": [{"id": "pin", "type": "hinge", "a": {"object_id": "box"}, "b": {"position": {"x": 0, "y": -40}}}]"#,
        good: r#""objects": [{"id": "box", "type": "prop", "position": {"x": 0, "y": 0}}],
"joints": [{"id": "pin", "type": "hinge", "a": {"object_id": "box"}, "b": {"position": {"x": 0, "y": 0}}}]"#,
    },
};

pub(crate) static UNEXPORTED_JOINT: Lint = Lint {
    name: "unexported-joint",
    severity: Severity::Warning,
    why: "Godot has no rope and no joint that breaks, and the limits and the motor of its pin don't work, so a level \
          lacks them. A cutscene shows them all. Only `export godot --as level` reports this.",
    example: Example::Described {
        bad: "A level of a ball that hangs on a rope.",
        good: "The same ball, on a hinge at the top of the rope.",
    },
};

pub(super) static CROWDED_SCENE: Lint = Lint {
    name: "crowded-scene",
    severity: Severity::Warning,
    why: "Physics keeps a record for each pair of objects whose bounds overlap, and for each pair of their convex \
          parts. stickstage refuses to play \
          or edit a scene that starts with more than 200,000 such pairs, or in which more than 8,000 \
          figures are told to go limp.",
    example: Example::Described {
        bad: "A thousand crates, all at one position.",
        good: "The same crates, in stacks.",
    },
};

pub(crate) static SIMULTANEOUS_SHOTS: Lint = Lint {
    name: "simultaneous-shots",
    severity: Severity::Warning,
    why: "When two shots of the camera begin at one time, only the later one in the list is seen. A merge by lines \
          can leave this behind.",
    example: Example::Scene {
        bad: r#""camera": [{"at": 2, "follow": "auto"}, {"at": 2, "position": {"x": 0, "y": 0}}]"#,
        good: r#""camera": [{"at": 0, "follow": "auto"}, {"at": 2, "position": {"x": 0, "y": 0}}]"#,
    },
};

pub(super) static INVALID_STACKING: Lint = Lint {
    name: "invalid-stacking",
    severity: Severity::Error,
    why: "An object with `on` starts on top of a prop or of terrain, so it has to be over that. If it can't be put \
          there, it starts at its own `position`.",
    example: Example::Scene {
        bad: r#""objects": [
  {"id": "desk", "type": "prop", "asset_id": "kit://desk", "position": {"x": 0, "y": 0}},
  {"id": "mug", "type": "prop", "asset_id": "kit://mug", "on": "desk", "position": {"x": 400}}]"#,
        good: r#""objects": [
  {"id": "desk", "type": "prop", "asset_id": "kit://desk", "position": {"x": 0, "y": 0}},
  {"id": "mug", "type": "prop", "asset_id": "kit://mug", "on": "desk", "position": {"x": 40}}]"#,
    },
};
