//! Checks that go beyond reading, and the table of every rule.

mod advice;
mod glyphs;
mod house;
pub(crate) mod known;
pub(crate) mod letter_case;
pub(crate) mod paths;
#[cfg(feature = "cli")]
pub(crate) mod reference;
mod routes;
mod rules;

use std::path::Path;

pub(crate) use advice::off_art;
pub(crate) use glyphs::{add_missing_glyphs, missing_glyphs};
pub(crate) use house::Requirement;

use crate::clip::{self, Clip};
use crate::document::escape::excerpt;
use crate::document::words::nearest;
use crate::document::{self, Diagnostic, Document, Reading, Rule};
use crate::library::{self, Kind, Roots};
use crate::prop;
use crate::prop::PropFile;
use crate::rig::{self, Figure};
use crate::scene::{self, Assets, Scene};
use crate::sim::take;
use crate::theme;

/// Every rule, under the heading that the reference gives it.
pub(crate) static GROUPS: [(&str, &[&Rule]); 7] = [
    ("Any file", document::rules::ALL),
    ("Props", prop::rules::ALL),
    ("Advice on props", rules::ALL),
    ("Scenes", scene::rules::ALL),
    ("Figures", rig::rules::ALL),
    ("Clips", clip::rules::ALL),
    ("Themes", theme::rules::ALL),
];

pub(crate) fn all_rules() -> impl Iterator<Item = &'static Rule> + Clone {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

/// The rule that a user means, or what to tell them.
pub(crate) fn find_rule(name: &str) -> Result<&'static Rule, String> {
    let wanted = name.trim().to_lowercase().replace('_', "-");
    all_rules().find(|rule| rule.name == wanted).ok_or_else(|| {
        let advice = match nearest(&wanted, all_rules().map(|rule| rule.name)) {
            Some(near) => format!("did you mean {near}?"),
            None => "`stickstage explain` lists them".into(),
        };
        format!("there is no rule \"{}\"; {advice}", excerpt(name))
    })
}

/// Reads a prop, and adds advice to its findings.
pub(crate) fn check_prop(document: &Document) -> Reading<PropFile> {
    check_prop_against(document, &[])
}

fn check_prop_against(document: &Document, requirements: &[&Requirement]) -> Reading<PropFile> {
    document.read(|root, findings| {
        let file = prop::read(root, findings)?;
        advice::check(&file, findings);
        for requirement in requirements {
            requirement.check(&file, root.top_object("prop")?, findings);
        }
        Ok(file)
    })
}

/// Everything that is wrong with a file, in file order.
pub(crate) fn check(
    document: &Document,
    kind: Kind,
    path: &Path,
    roots: &Roots,
    requirements: &[&Requirement],
) -> Vec<Diagnostic> {
    let mut diagnostics = read(document, kind, path, roots, requirements);
    let is_for_godot = matches!(kind, Kind::Prop | Kind::Scene | Kind::Figure | Kind::Theme);
    if is_for_godot && !diagnostics.iter().any(|found| found.fatal) {
        diagnostics.extend(document.unreadable_in_godot());
        diagnostics.sort_by_key(|found| found.span.start);
    }
    diagnostics
}

fn read(
    document: &Document,
    kind: Kind,
    path: &Path,
    roots: &Roots,
    requirements: &[&Requirement],
) -> Vec<Diagnostic> {
    match kind {
        Kind::Prop => check_prop_against(document, requirements).diagnostics,
        Kind::Scene => {
            let assets = Assets::on_disk(roots.locator(path));
            Scene::read_and_check(document, assets, routes::check).diagnostics
        }
        Kind::Figure => document.read(Figure::read).diagnostics,
        Kind::Clip => document.read(Clip::read).diagnostics,
        Kind::Theme => document.read(|root, findings| library::read_theme(root, findings, path)).diagnostics,
        Kind::Take => document.read(take::read).diagnostics,
        Kind::Edits => check_edits(document, path, roots),
        Kind::Svg | Kind::Png => Vec::new(),
    }
}

/// The IDs in `x.edits.json` are checked against `x.scene`, if there is one.
fn check_edits(document: &Document, path: &Path, roots: &Roots) -> Vec<Diagnostic> {
    let scene_path = library::scene_of_edits(path);
    let scene = scene_path.is_file().then(|| Scene::load_from(&scene_path, roots).ok()).flatten();
    let reading = document.read(|root, findings| match &scene {
        Some((scene, _)) => scene.read_edits(root, findings).map(drop),
        None => scene::edits::check_without_scene(root, findings),
    });
    reading.diagnostics
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Example;

    /// A prop with the given members, and sound ones for those that are not given.
    fn prop_with(members: &str) -> String {
        let defaults = [r#""version": "1.0""#, r#""shapes": [{"type": "circle", "radius": 20}]"#];
        let lacking = defaults.into_iter().filter(|member| !members.contains(&member[..8]));
        format!("{{{}}}", lacking.chain([members]).collect::<Vec<_>>().join(", "))
    }

    #[test]
    fn every_rule_fires_on_its_bad_example_and_not_on_its_good_one() {
        for rule in all_rules() {
            let (kind, cases) = match rule.example {
                Example::Prop { bad, good } => (Kind::Prop, [prop_with(bad), prop_with(good)]),
                Example::File { bad, good } => (Kind::Prop, [bad.into(), good.into()]),
                Example::Theme { bad, good } => (Kind::Theme, [bad.into(), good.into()]),
                Example::Figure { bad, good } => (Kind::Figure, [bad.into(), good.into()]),
                Example::Clip { bad, good } => (Kind::Clip, [bad.into(), good.into()]),
                Example::Scene { bad, good } => {
                    (Kind::Scene, [bad, good].map(|members| format!(r#"{{"version": "1.0", {members}}}"#)))
                }
                Example::Described { .. } => continue,
            };
            let [bad, good] = cases
                .map(|text| check(&Document::new(text), kind, Path::new("example"), &Roots::default(), &[]));
            assert!(bad.iter().any(|found| found.rule == rule), "{} is quiet on its bad example", rule.name);
            assert!(!good.iter().any(|found| found.rule == rule || found.fatal), "{}: {good:?}", rule.name);
        }
    }

    #[test]
    fn rule_names_are_unique() {
        let names: std::collections::BTreeSet<_> = all_rules().map(|rule| rule.name).collect();
        assert_eq!(names.len(), all_rules().count());
    }
}
