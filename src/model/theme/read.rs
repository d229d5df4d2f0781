//! Reads the values of a theme file that are sound, under their version 2 keys.

use serde_json::{Map, Value, json};

use super::fonts::FontFiles;
use super::lints;
use super::resolve::{STYLE_DEFAULTS, at, at_mut, holds_style};
use crate::base::escape::excerpt;
use crate::base::geometry::Color;
use crate::json::{Findings, Member, Node, Object};
use crate::sources::Locator;

/// Pixels. No text or chrome is larger, and the bound keeps drawing quick.
const MAX_FONT_SIZE: f64 = 512.0;
const MAX_LENGTH: f64 = 4096.0;
/// Components and presets in one group. Each component gets a copy of the style that it inherits.
const MAX_GROUP: usize = 256;

/// The accepted values as a tree, and the fonts that they name.
pub(super) fn accepted(
    root: Object<'_>,
    defaults: &Value,
    findings: &mut Findings,
    locator: &Locator,
) -> (Value, FontFiles) {
    check_version(root, findings);
    let mut reader = Reader { defaults, findings, locator, fonts: FontFiles::default() };
    let mut tree = reader.object(root, &[]);
    tree.shift_remove("version");
    let mut tree = Value::Object(tree);
    for (old, new) in aliases(defaults) {
        let (Some(node), None) = (find(root, &old), find(root, &new)) else { continue };
        let path: Vec<_> = new.split('.').collect();
        if let Some(value) = reader.value(node, &path) {
            *at_mut(&mut tree, &path) = value;
        }
    }
    (tree, reader.fonts)
}

fn check_version(root: Object<'_>, findings: &mut Findings) {
    let Some(node) = root.given("version") else { return };
    let major = node.as_str().unwrap_or(node.raw()).split('.').next();
    if !matches!(major, Some("1" | "2")) {
        let problem =
            format!("theme version {} is not known, so only the recognized keys apply", node.quoted());
        findings.push(lints::UNKNOWN_THEME_VERSION.at(
            node.span(),
            problem,
            "write \"2.0\", or use a newer stickstage",
        ));
    }
}

/// The node at a dotted path.
fn find<'a>(root: Object<'a>, path: &str) -> Option<Node<'a>> {
    path.split('.').try_fold(root.node, |node, key| node.as_object()?.get(key))
}

/// The dotted path of each version 1 key, with the version 2 path that it stands for.
fn aliases(defaults: &Value) -> Vec<(String, String)> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for (old, new) in [
        ("edit_accent", "edit"),
        ("direct_accent", "direct"),
        ("play_accent", "play"),
        ("guide_line", "guide"),
    ] {
        pairs.push((format!("mode_colors.{old}"), format!("mode_colors.{new}")));
    }
    for (group, suffix) in [("sizes", "_font_size"), ("flags", "")] {
        let keys = defaults["fonts"][group].as_object().into_iter().flat_map(Map::keys);
        pairs.extend(keys.map(|key| (format!("fonts.{key}{suffix}"), format!("fonts.{group}.{key}"))));
    }
    for (old, new) in [
        ("size", "sizes.action_popup"),
        ("bold", "flags.action_popup_bold"),
        ("italic", "flags.action_popup_italic"),
    ] {
        pairs.push((format!("fonts.action_popup.{old}"), format!("fonts.{new}")));
    }
    pairs
}

struct Reader<'a> {
    defaults: &'a Value,
    findings: &'a mut Findings,
    locator: &'a Locator,
    fonts: FontFiles,
}

impl<'a> Reader<'a> {
    /// A value of the type that belongs at a path, or `Null` if the path means nothing.
    fn model(&self, path: &[&str]) -> &'a Value {
        let own = at(self.defaults, path);
        if !own.is_null() {
            return own;
        }
        match *path {
            ["fonts", "presets", _, ref rest @ ..] => at(&self.defaults["fonts"]["presets"]["ui"], rest),
            [ref parent @ .., key] if holds_style(parent) => self.style_model(parent[0], key),
            _ => &Value::Null,
        }
    }

    /// Like [`Reader::model`], for a key of a style under `top` that the default doesn't have just there.
    fn style_model(&self, top: &str, key: &str) -> &'a Value {
        let defaults = self.defaults;
        let subsystem = &defaults[top];
        let mut candidates = vec![
            &defaults["global"][key],
            &subsystem[STYLE_DEFAULTS][key],
            &subsystem["styles"]["standard"][key],
        ];
        // `global` and `style_defaults` reach into components, so they take those keys' types too.
        candidates.extend(find_key(if top == "global" { defaults } else { subsystem }, key));
        if key == "font_path" {
            candidates.push(&defaults["fonts"]["ui_font"]);
        }
        candidates.into_iter().find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    fn object(&mut self, object: Object<'_>, path: &[&str]) -> Map<String, Value> {
        object.report_repeats(self.findings);
        let mut members: Vec<_> = object.distinct_members().collect();
        if let Some(extra) = members.get(MAX_GROUP) {
            self.reject(extra.value, path, "an object of at most 256 keys");
            members.truncate(MAX_GROUP);
        }
        for member in &members {
            self.check_spelling(object, *member, path);
        }
        let mut accepted = Map::new();
        for member in members {
            if let Some(value) = self.value(member.value, &[path, &[member.key]].concat()) {
                accepted.insert(member.key.into(), value);
            }
        }
        accepted
    }

    fn check_spelling(&mut self, object: Object<'_>, member: Member<'_>, path: &[&str]) {
        // Font presets and speech styles have names of the user's choosing.
        let is_free_name = matches!(path, ["fonts", "presets"] | ["speech_bubbles", "styles"]);
        if is_free_name || !self.model(&[path, &[member.key]].concat()).is_null() {
            return;
        }
        let inherited = holds_style(path).then(|| &self.defaults["global"]);
        let models = [self.model(path)].into_iter().chain(inherited).filter_map(Value::as_object);
        let known: Vec<_> = models.flat_map(Map::keys).map(String::as_str).collect();
        object.report_near_miss(member, &known, self.findings);
    }

    fn value(&mut self, node: Node<'_>, path: &[&str]) -> Option<Value> {
        if path == ["version"] {
            return None;
        }
        let key = path.last().copied().unwrap_or_default();
        let model = self.model(path);
        // A speech style must be an object. Any other key that the default lacks is a component only if its
        // value is an object.
        let is_speech_style = matches!(path, ["speech_bubbles", "styles", _]);
        let is_new_component = holds_style(path) && model.is_null() && node.as_object().is_some();
        let (value, expected) = match model {
            _ if model.is_object() || is_speech_style || is_new_component => {
                (node.as_object().map(|object| self.object(object, path).into()), "an object".into())
            }
            Value::Null => return Some(node.to_value()),
            Value::Bool(_) => (node.as_bool().map(Value::from), "true or false".into()),
            Value::Number(_) => {
                let (min, max) = range(path);
                (number(node, min, max), format!("a number from {min} to {max}"))
            }
            Value::String(model) if model.starts_with('#') => {
                (color(node), "a colour such as \"#22C6FF\"".into())
            }
            Value::String(_) if key.ends_with("path") || key.contains("_font") => match node.as_str() {
                Some(written) => return self.font(node, written),
                None => (None, "a path in quotes".into()),
            },
            Value::Array(_) => return self.list(node, path, key),
            _ => (node.as_str().map(Value::from), "text in quotes".into()),
        };
        value.or_else(|| self.reject(node, path, &expected))
    }

    fn reject(&mut self, node: Node<'_>, path: &[&str], expected: &str) -> Option<Value> {
        let problem = format!("{} has {}, which is ignored", excerpt(&path.join(".")), node.quoted());
        self.findings.push(lints::INVALID_THEME_VALUE.at(node.span(), problem, format!("write {expected}")));
        None
    }

    fn font(&mut self, node: Node<'_>, written: &str) -> Option<Value> {
        if !written.is_empty()
            && let Err(error) = self.fonts.load(written, self.locator)
        {
            let problem = format!("font {} can't be used: {error}", node.quoted());
            self.findings.push(lints::UNUSABLE_FONT.at(
                node.span(),
                problem,
                "correct the path, or leave it empty",
            ));
            return None;
        }
        Some(written.into())
    }

    /// Keeps a list's sound entries. One with none falls back as a whole.
    fn list(&mut self, node: Node<'_>, path: &[&str], key: &str) -> Option<Value> {
        let (entry, expected): (fn(Node<'_>) -> Option<Value>, _) = match key {
            "swatches" => (color, "a list of colours"),
            "emoji" => {
                (|node| node.as_str().filter(|text| !text.is_empty()).map(Value::from), "a list of texts")
            }
            "size_presets" => (size_preset, "a list of {\"id\", \"label\", \"value\"}"),
            _ => return self.pair(node, path),
        };
        let Some(nodes) = node.as_array() else { return self.reject(node, path, expected) };
        if let Some(bad) = nodes.clone().find(|node| entry(*node).is_none()) {
            self.reject(bad, path, expected);
        }
        let mut entries: Vec<_> = nodes.filter_map(entry).take(MAX_GROUP).collect();
        if entries.is_empty() {
            return None;
        }
        // Speech falls back to the medium size, so there always is one.
        let is_medium = |entry: &Value| entry["id"] == "medium";
        if key == "size_presets" && !entries.iter().any(is_medium) {
            let mut defaults = self.model(path).as_array().into_iter().flatten();
            entries.extend(defaults.find(|entry| is_medium(entry)).cloned());
        }
        Some(entries.into())
    }

    fn pair(&mut self, node: Node<'_>, path: &[&str]) -> Option<Value> {
        let numbers: Option<Vec<_>> =
            node.as_array().and_then(|all| all.map(|it| number(it, 0.0, MAX_LENGTH)).collect());
        match numbers {
            Some(numbers) if numbers.len() == 2 => Some(numbers.into()),
            _ => self.reject(node, path, "two numbers in a list"),
        }
    }
}

/// The first value that is not an object and has this key, at any depth of the component styles.
fn find_key<'a>(tree: &'a Value, key: &str) -> Option<&'a Value> {
    let members = tree.as_object()?;
    let deeper =
        || members.iter().filter(|(name, _)| *name != "fonts").find_map(|(_, inner)| find_key(inner, key));
    members.get(key).filter(|value| !value.is_object()).or_else(deeper)
}

fn range(path: &[&str]) -> (f64, f64) {
    match path {
        [.., key] if key.ends_with("alpha") => (0.0, 1.0),
        [.., "font_size"] | ["fonts", "sizes", _] => (1.0, MAX_FONT_SIZE),
        [.., "snap_size" | "dash_length" | "dash_gap"] => (1.0, MAX_LENGTH),
        _ => (0.0, MAX_LENGTH),
    }
}

fn number(node: Node<'_>, min: f64, max: f64) -> Option<Value> {
    node.as_f64().filter(|value| (min..=max).contains(value)).map(|_| node.to_value())
}

fn color(node: Node<'_>) -> Option<Value> {
    node.as_str().filter(|text| Color::parse(text).is_some()).map(Value::from)
}

fn size_preset(node: Node<'_>) -> Option<Value> {
    let object = node.as_object()?;
    let id = object.get("id")?.as_str()?;
    let label = object.get("label").and_then(Node::as_str).unwrap_or(id);
    Some(json!({"id": id, "label": label, "value": number(object.get("value")?, 1.0, MAX_FONT_SIZE)?}))
}
