//! Checking what a prop's emitters fire.

use std::path::Path;

use crate::json::{Findings, Object};
use crate::model::builtin::Builtin;
use crate::model::prop::emitter;
use crate::model::prop::lints::INVALID_EMITTER;
use crate::model::scene::is_path;
use crate::sources::Roots;

/// `prop` is the text of the file at `path`.
pub(super) fn check(prop: Object<'_>, path: &Path, roots: &Roots, findings: &mut Findings) {
    for node in emitter::asset_ids(prop) {
        let reference = node.as_str().unwrap_or_default();
        let locator = roots.locator(path);
        let (problem, remedy) = if Builtin::parse(reference).is_some() {
            continue;
        } else if !is_path(reference) {
            ("is not known", format!("{}, or give the path of a .prop file", Builtin::advice(reference)))
        } else if roots.sources.place(&locator.locate(reference)) == roots.sources.place(path) {
            ("is this prop, so it would fire itself", "name another prop".into())
        } else if !locator.finds(reference) {
            (
                "can't be found",
                "restore the file, or correct the path, which starts at this file's folder".into(),
            )
        } else {
            continue;
        };
        findings.push(INVALID_EMITTER.at(
            node.span(),
            format!("the projectile {} {problem}", node.quoted()),
            remedy,
        ));
    }
}
