//! The table of every lint. Users know them as rules.

use super::lints;
use crate::base::escape::excerpt;
use crate::base::words::nearest;
use crate::json::{self, Lint};
use crate::model::{clip, prop, rig, scene, theme};
use crate::skit;

/// Every rule, under the heading that the reference gives it.
pub(crate) static GROUPS: [(&str, &[&Lint]); 8] = [
    ("Any file", json::lints::ALL),
    ("Props", prop::lints::ALL),
    ("Advice on props", lints::ALL),
    ("Scenes", scene::lints::ALL),
    ("Skits", skit::lints::ALL),
    ("Figures", rig::lints::ALL),
    ("Clips", clip::lints::ALL),
    ("Themes", theme::lints::ALL),
];

pub(crate) fn all_rules() -> impl Iterator<Item = &'static Lint> + Clone {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

/// The rule that a user means, or what to tell them.
pub(crate) fn find_rule(name: &str) -> Result<&'static Lint, String> {
    let wanted = name.trim().to_lowercase().replace('_', "-");
    all_rules().find(|rule| rule.name == wanted).ok_or_else(|| {
        let advice = match nearest(&wanted, all_rules().map(|rule| rule.name)) {
            Some(near) => format!("did you mean {near}?"),
            None => "`stickstage explain` lists them".into(),
        };
        format!("there is no rule \"{}\"; {advice}", excerpt(name))
    })
}
