use std::path::Path;
use std::sync::Arc;

use super::table::all_rules;
use super::*;
use crate::base::kind::FileKind;
use crate::json::{Document, Example};
use crate::sources::{Memory, Roots};

/// A prop with the given members, and sound ones for those that are not given.
fn prop_with(members: &str) -> String {
    let defaults = [r#""version": "1.0""#, r#""shapes": [{"type": "circle", "radius": 20}]"#];
    let lacking = defaults.into_iter().filter(|member| !members.contains(&member[..8]));
    format!("{{{}}}", lacking.chain([members]).collect::<Vec<_>>().join(", "))
}

#[test]
fn every_rule_fires_on_its_bad_example_and_not_on_its_good_one() {
    let checker = Checker::new(Roots::within(Arc::new(Memory::default())));
    for rule in all_rules() {
        let (kind, cases) = match rule.example {
            Example::Prop { bad, good } => (FileKind::Prop, [prop_with(bad), prop_with(good)]),
            Example::File { bad, good } => (FileKind::Prop, [bad.into(), good.into()]),
            Example::Theme { bad, good } => (FileKind::Theme, [bad.into(), good.into()]),
            Example::Figure { bad, good } => (FileKind::Figure, [bad.into(), good.into()]),
            Example::Clip { bad, good } => (FileKind::Clip, [bad.into(), good.into()]),
            Example::Skit { bad, good } => (FileKind::Skit, [bad.into(), good.into()]),
            Example::Scene { bad, good } => {
                (FileKind::Scene, [bad, good].map(|members| format!(r#"{{"version": "1.0", {members}}}"#)))
            }
            Example::Described { .. } => continue,
        };
        let [bad, good] = cases.map(|text| {
            checker
                .check(Request::new(Path::new("example"), kind, &Document::new(text)), &Settings::default())
                .findings
        });
        assert!(bad.iter().any(|found| found.rule == rule), "{} is quiet on its bad example", rule.name);
        assert!(!good.iter().any(|found| found.rule == rule || found.fatal), "{}: {good:?}", rule.name);
    }
}

#[test]
fn rule_names_are_unique() {
    let names: std::collections::BTreeSet<_> = all_rules().map(|rule| rule.name).collect();
    assert_eq!(names.len(), all_rules().count());
}
