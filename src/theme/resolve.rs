//! The four-level resolution order: the default, then a theme's `global`, its subsystem's
//! `style_defaults`, and the component itself.

use serde_json::{Map, Value};

pub(super) const STYLE_DEFAULTS: &str = "style_defaults";

/// Where the components of each subsystem are, under the subsystem. `None` if it is its own component.
const SUBSYSTEMS: [(&str, Option<&[&str]>); 6] = [
    ("chrome", Some(&[])),
    ("popups", Some(&[])),
    ("overlays", Some(&[])),
    ("speech_bubbles", Some(&["styles"])),
    ("palette", None),
    ("stage", None),
];

/// Whether the object at this path holds a style, so that it may have any key of `global`.
pub(super) fn holds_style(path: &[&str]) -> bool {
    let Some((top, rest)) = path.split_first() else { return false };
    *top == "global"
        || SUBSYSTEMS.iter().filter(|(name, _)| name == top).any(|(_, under)| {
            match (under, rest.split_last()) {
                _ if rest == [STYLE_DEFAULTS] => true,
                (Some(under), Some((_, parents))) => parents == *under && rest != ["styles"],
                (under, _) => under.is_none() && rest.is_empty(),
            }
        })
}

/// `loaded` over `defaults`, with every component given its whole resolved style.
pub(super) fn tree(defaults: &Value, loaded: &Value) -> Value {
    let mut tree = defaults.clone();
    merge(&mut tree, loaded);
    for (subsystem, under) in SUBSYSTEMS {
        let mut components = vec![vec![subsystem.to_owned()]];
        if let Some(under) = under {
            let parents: Vec<_> = [subsystem].iter().chain(under).map(|key| key.to_string()).collect();
            let members = at(&tree, &parents).as_object().into_iter().flatten();
            let names = members.filter(|(_, value)| value.is_object()).map(|(name, _)| name.clone());
            components = names.map(|name| [parents.clone(), vec![name]].concat()).collect();
        }
        for path in components {
            let levels = [defaults, loaded]
                .map(|theme| [&theme["global"], &theme[subsystem][STYLE_DEFAULTS], at(theme, &path)]);
            *path.iter().fold(&mut tree, |value, key| &mut value[key]) = style(levels.as_flattened());
        }
    }
    tree
}

fn at<'a>(tree: &'a Value, path: &[String]) -> &'a Value {
    path.iter().fold(tree, |value, key| &value[key])
}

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
            over.iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        (base, over) => *base = over.clone(),
    }
}
