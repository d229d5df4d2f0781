//! `stickstage lsp`, driven over its standard input and output as an editor drives it.

mod client;
mod completion;
mod findings;
mod fixes;
mod hover;
mod navigation;
mod protocol;
mod rename;
mod skits;
mod typing;

use crate::support::Sandbox;

const HAMMER: &str = "props/hammer.prop";
const HAMMER_TIME: &str = "scenes/hammer_time.scene";
const GREETING: &str = "scenes/greeting.scene";
const EDITS: &str = "scenes/greeting.edits.json";

/// A project with the samples.
fn project() -> Sandbox {
    let sandbox = Sandbox::with(&["props", "scenes", "themes"]);
    sandbox.write("stickstage.toml", "");
    sandbox
}

/// A scene with some ground, a hammer, a lamp and an area, in which `sam` has these actions. `more` are top-level members.
fn scene(actions: &str, more: &str) -> String {
    format!(
        r#"{{
  "version": "1.0",
  "objects": [
    {{"id": "floor", "type": "terrain", "template": "ground", "position": {{"x": 0, "y": 30}}, "scale": {{"x": 5, "y": 1}}}},
    {{"id": "tool", "type": "prop", "asset_id": "res://props/hammer.prop", "position": {{"x": 200, "y": -60}}}},
    {{"id": "lamp", "type": "prop", "asset_id": "../props/flashlight.prop", "position": {{"x": -200, "y": -60}}}},
    {{"id": "zone", "type": "area", "position": {{"x": 400, "y": -50}}, "size": {{"x": 50, "y": 100}}}},
    {{
      "id": "sam",
      "type": "stickman",
      "position": {{"x": 0, "y": 0}},
      "action_queue": [
        {actions}
      ]
    }}
  ]{}{more}
}}
"#,
        if more.is_empty() { "" } else { ",\n  " }
    )
}
