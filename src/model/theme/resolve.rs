//! The four-level resolution order: the default, then a theme's `global`, its subsystem's
//! `style_defaults`, and the component itself.

use serde_json::{Map, Value};

pub(super) const STYLE_DEFAULTS: &str = "style_defaults";

/// Where a subsystem has its components.
#[derive(Clone, Copy)]
enum Components {
    /// It is its own only component.
    Itself,
    Members,
    /// They are the members of its [`STYLES`].
    Styles,
}

const STYLES: &str = "styles";

const SUBSYSTEMS: [(&str, Components); 6] = [
    ("chrome", Components::Members),
    ("popups", Components::Members),
    ("overlays", Components::Members),
    ("speech_bubbles", Components::Styles),
    ("palette", Components::Itself),
    ("stage", Components::Itself),
];

/// Whether the object at this path holds a style, so that it may have any key of `global`.
pub(super) fn holds_style(path: &[&str]) -> bool {
    let Some((top, rest)) = path.split_first() else { return false };
    let Some((_, components)) = SUBSYSTEMS.iter().find(|(name, _)| name == top) else {
        return *top == "global";
    };
    match (components, rest) {
        (_, [STYLE_DEFAULTS]) | (Components::Itself, []) | (Components::Styles, [STYLES, _]) => true,
        (Components::Members, [name]) => *name != STYLES,
        _ => false,
    }
}

/// `loaded` over `defaults`, with every component given its whole resolved style.
pub(super) fn tree(defaults: &Value, loaded: &Value) -> Value {
    let mut tree = defaults.clone();
    merge(&mut tree, loaded);
    for (subsystem, components) in SUBSYSTEMS {
        let paths = match components {
            Components::Itself => vec![vec![subsystem.to_owned()]],
            Components::Members => objects_under(&tree, &[subsystem]),
            Components::Styles => objects_under(&tree, &[subsystem, STYLES]),
        };
        for path in paths {
            let levels = [defaults, loaded]
                .map(|theme| [&theme["global"], &theme[subsystem][STYLE_DEFAULTS], at(theme, &path)]);
            *at_mut(&mut tree, &path) = style(levels.as_flattened());
        }
    }
    tree
}

/// The paths of the objects that are members of the one at `parent`.
fn objects_under(tree: &Value, parent: &[&str]) -> Vec<Vec<String>> {
    let members = at(tree, parent).as_object().into_iter().flatten();
    let names = members.filter(|(_, value)| value.is_object()).map(|(name, _)| name.as_str());
    names.map(|name| parent.iter().copied().chain([name]).map(String::from).collect()).collect()
}

/// The value at a path, or `Null`.
pub(super) fn at<'a>(tree: &'a Value, path: &[impl AsRef<str>]) -> &'a Value {
    path.iter().fold(tree, |value, key| &value[key.as_ref()])
}

/// The value at a path, which is added if it is missing.
pub(super) fn at_mut<'a>(tree: &'a mut Value, path: &[impl AsRef<str>]) -> &'a mut Value {
    path.iter().fold(tree, |value, key| &mut value[key.as_ref()])
}

/// The keys of all levels. A later level wins.
fn style(levels: &[&Value]) -> Value {
    let mut style = Map::new();
    for level in levels.iter().filter_map(|level| level.as_object()) {
        // A preset chosen at a higher level wins over a file named at a lower one.
        if level.contains_key("font_preset") {
            style.shift_remove("font_path");
        }
        style.extend(
            level
                .iter()
                .filter(|(key, _)| *key != STYLE_DEFAULTS)
                .map(|(key, value)| (key.clone(), value.clone())),
        );
    }
    style.into()
}

fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over.clone(),
    }
}
