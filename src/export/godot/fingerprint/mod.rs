//! A checksum of what a Godot file means, which stays the same when Godot's editor saves it again.
//!
//! The editor drops comments and default values, adds IDs, spells numbers and paths its own way, and stores
//! whatever pose an animation has left the nodes in.

mod syntax;

use std::collections::{BTreeMap, BTreeSet};

use crate::fs::checksum;
use syntax::{Section, Value};

/// The property of the root that records it.
pub(super) const KEY: &str = "metadata/stickstage_checksum";
/// Remote transforms place the children of the node with this name.
pub(super) const DRIVEN_PARENT: &str = "Art";

/// Those of a section's own attributes that say something.
const ATTRIBUTES: [&str; 11] =
    ["name", "type", "parent", "instance", "groups", "path", "signal", "from", "to", "method", "binds"];
/// Properties that are written by only one of stickstage and the editor when they have this value. The numbers of
/// an animation's tracks are left out.
const DEFAULTS: &[(&str, &str)] = &[
    ("position", "Vector2(0,0)"),
    ("rotation", "0"),
    ("scale", "Vector2(1,1)"),
    ("zoom", "Vector2(1,1)"),
    ("scroll_scale", "Vector2(1,1)"),
    ("color", "Color(1,1,1,1)"),
    ("default_color", "Color(1,1,1,1)"),
    ("width", "10"),
    ("mass", "1"),
    ("friction", "1"),
    ("bounce", "0"),
    ("length", "1"),
    ("imported", "false"),
    ("enabled", "true"),
    ("interp", "1"),
    ("loop_wrap", "true"),
];
/// Properties that the editor works out by itself.
const DERIVED: [&str; 5] = ["cache/", "offset_", "layout_mode", "anchors_preset", "metadata/_edit_"];
const TRANSFORM: [&str; 4] = ["position", "rotation", "scale", "skew"];

pub(in crate::export) struct Fingerprint {
    pub actual: String,
    /// What the file says that it was when it was exported.
    pub recorded: Option<String>,
    /// What other files may know it by, once Godot has saved it.
    pub uid: Option<String>,
}

/// `None` if the text is not one of Godot's.
pub(in crate::export) fn of(text: &str) -> Option<Fingerprint> {
    let sections = syntax::parse(text)?;
    let (header, rest) = sections.split_first()?;
    let mut reader = Reader { resources: BTreeMap::new(), animated: animated_properties(rest) };
    // The editor lists nodes in the order of the tree. Only the order of siblings means something.
    let mut by_parent = BTreeMap::<_, String>::new();
    for section in rest {
        let content = reader.content(section);
        match section.attribute("id") {
            Some(id) if section.kind.ends_with("_resource") => {
                reader
                    .resources
                    .insert((section.kind == "ext_resource", id), checksum::of(content.as_bytes()));
            }
            _ => *by_parent.entry(section.attribute("parent")).or_default() += &content,
        }
    }
    let mut properties = rest.iter().flat_map(|section| &section.properties);
    Some(Fingerprint {
        actual: checksum::of(String::from_iter(by_parent.into_values()).as_bytes()),
        recorded: properties
            .find(|(key, _)| key == KEY)
            .and_then(|(_, value)| value.text())
            .map(String::from),
        uid: header.attribute("uid").map(String::from),
    })
}

/// Each as `node:property`, or as the node alone for an audio track.
fn animated_properties(sections: &[Section<'_>]) -> BTreeSet<String> {
    let properties = sections.iter().flat_map(|section| &section.properties);
    let paths = properties.filter(|(key, _)| key.starts_with("tracks/") && key.ends_with("/path"));
    paths.filter_map(|(_, path)| path.argument().map(String::from)).collect()
}

struct Reader<'a> {
    /// The checksum of each resource so far, by whether it is another file and by its ID.
    resources: BTreeMap<(bool, &'a str), String>,
    animated: BTreeSet<String>,
}

impl Reader<'_> {
    fn content(&self, section: &Section<'_>) -> String {
        if section.kind == "ext_resource" {
            return section
                .attribute("path")
                .unwrap_or_default()
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .into();
        }
        let attributes = section.attributes.iter().filter(|(key, _)| ATTRIBUTES.contains(key));
        let attributes: BTreeMap<_, _> = attributes.map(|(key, value)| (*key, self.spelled(value))).collect();
        let mut properties = BTreeMap::new();
        for (key, value) in section.properties.iter().filter(|(key, _)| self.counts(section, key)) {
            // Godot 4.6 gives each of an animation player's libraries a key of its own.
            if let ("libraries", Value::Dictionary(libraries)) = (&**key, value) {
                let named = |(name, library): &(Value<'_>, _)| {
                    (format!("libraries/{}", name.text().unwrap_or_default()), self.spelled(library))
                };
                properties.extend(libraries.iter().map(named));
                continue;
            }
            let value = self.spelled(value);
            let last_word =
                if key.starts_with("tracks/") { key.rsplit('/').next().unwrap_or_default() } else { key };
            if !DEFAULTS.contains(&(last_word, &value)) {
                properties.insert(key.to_string(), value);
            }
        }
        let changes_an_instance = section.kind == "node"
            && !attributes.contains_key("type")
            && !attributes.contains_key("instance");
        if changes_an_instance && properties.is_empty() {
            return String::new();
        }
        format!("[{} {attributes:?}]{properties:?}\n", section.kind)
    }

    fn counts(&self, section: &Section<'_>, key: &str) -> bool {
        if key == KEY || DERIVED.iter().any(|start| key.starts_with(start)) {
            return false;
        }
        let Some(name) = section.attribute("name") else { return true };
        let parent = section.attribute("parent");
        let is_driven = parent.is_some_and(|parent| parent.rsplit('/').next() == Some(DRIVEN_PARENT));
        let path = match parent {
            None => ".".into(),
            Some(".") => name.into(),
            Some(parent) => format!("{parent}/{name}"),
        };
        // An audio track gives its player a stream of its own.
        let is_from_a_track = key == "stream" && self.animated.contains(&path);
        !(is_from_a_track
            || is_driven && TRANSFORM.contains(&key)
            || self.animated.contains(&format!("{path}:{key}")))
    }

    fn spelled(&self, value: &Value<'_>) -> String {
        let all =
            |values: &[Value<'_>]| Vec::from_iter(values.iter().map(|value| self.spelled(value))).join(",");
        match value {
            Value::Text(text) => format!("{text:?}"),
            Value::Word(word) => word.parse().map_or_else(|_| (*word).into(), rounded),
            Value::List(items) => format!("[{}]", all(items)),
            Value::Dictionary(members) => {
                let members = members.iter().map(|(key, value)| (self.spelled(key), self.spelled(value)));
                format!("{:?}", BTreeMap::from_iter(members))
            }
            Value::Call(name @ ("ExtResource" | "SubResource"), _) => {
                let id = (*name == "ExtResource", value.argument().unwrap_or_default());
                self.resources.get(&id).cloned().unwrap_or_default()
            }
            Value::Call(name, arguments) => format!("{name}({})", all(arguments)),
        }
    }
}

/// Godot holds a number in 32 bits, and some versions write only six digits of it.
fn rounded(number: f64) -> String {
    let six_digits: f32 = format!("{:.5e}", number as f32).parse().unwrap_or_default();
    (six_digits + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OURS: &str = r#"[gd_scene load_steps=2 format=3]
; A comment
[ext_resource type="PackedScene" path="../a.tscn" id="1"]
[sub_resource type="Animation" id="1"]
tracks/0/path = NodePath("b:position")
[node name="A" type="Node2D"]
metadata/list = {"b": 1.0, "a": "x\ny"}
[node name="b" parent="." instance=ExtResource("1")]
rotation = 0.0
scale = Vector2(12.3000001907349, -0)
clip = SubResource("1")
"#;

    #[test]
    fn spelling_and_poses_do_not_count_and_everything_else_does() {
        let saved = "[gd_scene format=3 uid=\"uid://x\"]\r\n\
            [ext_resource type=\"PackedScene\" uid=\"uid://y\" path=\"res://a.tscn\" id=\"1_ab\"]\n\
            [sub_resource type=\"Animation\" id=\"Animation_1\"]\ntracks/0/enabled = true\ntracks/0/path = NodePath(\"b:position\")\n\
            [node name=\"A\" type=\"Node2D\" unique_id=5]\nmetadata/list = {\n\"a\": \"x\ny\",\n\"b\": 1.0\n}\n\
            [node name=\"b\" parent=\".\" instance=ExtResource(\"1_ab\")]\nclip = SubResource(\"Animation_1\")\n\
            position = Vector2(4, 5)\nscale = Vector2(12.3, 0)\n";
        let actual = |text: &str| of(text).unwrap().actual;
        assert_eq!(actual(saved), actual(OURS));
        assert_eq!(of(saved).unwrap().uid.as_deref(), Some("uid://x"));
        for (old, new) in [
            ("a.tscn", "c.tscn"),
            ("= 0.0", "= 0.1"),
            ("12.3", "12.4"),
            ("b:position", "b:skew"),
            ("x\\n", "x"),
            ("\"b\" p", "\"c\" p"),
        ] {
            assert_ne!(actual(&OURS.replace(old, new)), actual(OURS), "{new}");
        }
        assert_ne!(
            actual(&format!("{OURS}[connection signal=\"a\" from=\".\" to=\".\" method=\"b\"]")),
            actual(OURS)
        );
    }

    #[test]
    fn no_text_makes_it_panic() {
        for end in (0..OURS.len()).filter(|end| OURS.is_char_boundary(*end)) {
            of(&OURS[..end]);
            of(&OURS[end..]);
        }
        assert!(of(&format!("[a]\nb = {}", "[".repeat(100_000))).is_none());
    }
}
