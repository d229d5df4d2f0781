//! Settings, journals, the files that Godot writes, and JSON that is still being typed.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;

use super::harness::{QUICK_CASES, fuzz_cases};
use super::mutation::mistyped;
use super::samples::{samples, sound_prop};
use crate::export::{existing, godot};
use crate::fs::transaction::Unfinished;
use crate::json::{Document, Node};
use crate::project::Config;
use crate::sources::{Memory, Roots};

const SETTINGS: &str = r#"ignore = ["drafts/"]
[[import]]
files = ["art/**", "!art/old/*"]
to = "props"
size = "40cm"
split = "32x32"
metadata = { licence = "CC0" }
[[export]]
format = "atlas"
to = "out/atlas.png"
max_size = 2048
[[require]]
min_size = 40
"#;

const GODOT_PROJECT: &str = r#"config_version=5
[application]
config/name="A: \"B\" é"
config/name.linux="C..."
config/features=PackedStringArray("4.6",
"Forward Plus")
config/use_custom_user_dir=true
config/custom_user_dir_name="studio/game"
"#;

/// As Godot's editor writes an export again.
const SAVED_SCENE: &str = r#"[gd_scene load_steps=2 format=3 uid="uid://b1"]

[ext_resource type="Script" path="res://a.gd" id="1_a"]

[sub_resource type="Animation" id="Animation_1"]
tracks/0/type = "value"
tracks/0/path = NodePath("Hip:rotation")
tracks/0/keys = {
"times": PackedFloat32Array(0, 0.5),
"values": [0.0, Vector2(1e-05, -inf), &"a\"b", null]
}

[node name="A" type="Node2D" groups=["g"]]
script = ExtResource("1_a")
libraries = {&"": SubResource("Animation_1")}
"#;

const JOURNAL: &str = concat!(
    "begun\n",
    r#"{"version":1,"id":7,"command":"mv","folders":["props","../é"],"new_folders":["arms"],"steps":["#,
    r#"{"replace":{"path":"a.scene","old":1,"new":18446744073709551615}},{"remove":{"path":"b.prop"}},"#,
    r#"{"move":{"from":"props/c.prop","to":"arms/c.prop","content":null}}]}"#,
    "\n"
);

fn fuzz_typing(samples: &[String], exercise: impl Fn(&str) -> Option<()>) {
    let generate = |rng: &mut Rng| mistyped(rng.choice(samples).unwrap(), rng);
    fuzz_cases(5 * QUICK_CASES, generate, |text, _| exercise(text));
}

#[test]
fn journals() {
    fuzz_typing(&[JOURNAL.into(), JOURNAL.replace("begun", "ended")], |text| {
        match Unfinished::read(text.as_bytes(), Path::new("project")) {
            Ok(Some(unfinished)) => assert_eq!(unfinished.has_ended, text.starts_with("ended\n")),
            Ok(None) => assert!(!text.ends_with("}\n") || text.contains('\0')),
            Err(error) => assert!(error.to_string().ends_with("remove it"), "{error}"),
        }
        Some(())
    });
}

#[test]
fn settings() {
    fuzz_typing(&[SETTINGS.into()], |text| {
        match Config::parse(&Document::new(text), Path::new("stickstage.toml")) {
            Ok(config) => drop(config.import_settings(Path::new("art/axe.svg"))),
            Err(error) => assert!(error.to_string().contains("stickstage.toml"), "{error}"),
        }
        Some(())
    });
}

#[test]
fn godot_projects() {
    fuzz_typing(&[GODOT_PROJECT.into()], |text| {
        let mut files = Memory::default();
        files.insert(Path::new("project.godot"), text.as_bytes());
        let place = Roots::within(Arc::new(files)).locator(Path::new("a.scene")).locate("user://a.prop");
        assert!(place.ends_with("a.prop") && !place.iter().any(|part| part == ".."), "{place:?}");
        Some(())
    });
}

#[test]
fn godot_scenes() {
    let exported = godot::prop(&sound_prop(), &serde_json::Value::Null, godot::Version::Four);
    fuzz_typing(&[SAVED_SCENE.into(), exported], |text| {
        let is_ours = existing::is_as_exported(text.as_bytes());
        assert!(!is_ours || text.contains("stickstage"));
        Some(())
    });
}

#[test]
fn half_typed_json() {
    fn check_spans(node: Node<'_>, text: &str) {
        assert!(text.get(node.span()).is_some(), "{:?}", node.span());
        let members = node.as_object().into_iter().flat_map(|object| object.members());
        let items = node.as_array().into_iter().flatten();
        for child in members.map(|member| member.value).chain(items) {
            check_spans(child, text);
        }
    }
    fuzz_typing(&[samples(&["scenes"], ".scene"), samples(&["scenes/cast"], ".stk")].concat(), |text| {
        let document = Document::new(text);
        document.read_as_typed(|root| check_spans(root, document.text()));
        Some(())
    });
}
