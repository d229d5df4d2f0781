//! Mending the references of one file to follow some moves.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use super::request::Request;
use crate::base::paths::flattened;
use crate::check::letter_case::folded;
use crate::fs::mapping::Mapping;
use crate::fs::paths::{canonical, from_here, resolved};
use crate::json::{Document, Patch, Span};
use crate::project::Reference;
use crate::project::inventory::Inventory;
use crate::project::plan::{Plan, Rewrite};
use crate::sources::Roots;

/// Adds to a plan what follows from its moves.
pub(super) struct Mover<'a> {
    pub request: &'a Request<'a>,
    pub inventory: &'a Inventory,
    pub mapping: Mapping,
    pub moved_by_folded_path: HashMap<String, &'a Path>,
    pub plan: Plan,
}

/// A string of a file, with what it must become.
pub(super) type Mend = (Span, String);

impl Mover<'_> {
    pub fn risk(&mut self, path: &Path, reason: &str) {
        self.plan.add_risk(path, reason, self.request.force);
    }

    /// Symbolic links are never rewritten.
    pub fn would_break(&self, link: &Path) -> bool {
        let (Ok(target), Ok(text)) = (canonical(link), fs::read_link(link)) else { return false };
        if self.mapping.get(link).is_none() && self.mapping.get(&target).is_none() {
            return false;
        }
        resolved(&self.mapping.apply(link).with_file_name("").join(text)) != self.mapping.apply(&target)
    }

    /// The moved file that a path in the wrong letter case leads to on Windows and macOS, or else the path.
    fn meant<'a>(&'a self, place: &'a Path) -> &'a Path {
        match self.moved_by_folded_path.get(&folded(place.as_os_str())) {
            Some(moved) if self.inventory.files.binary_search_by(|it| it.as_path().cmp(place)).is_err() => {
                moved
            }
            _ => place,
        }
    }

    /// The references of a file that would no longer lead to what they lead to now.
    pub fn mends(&self, path: &Path, roots: &Roots, references: &[Reference]) -> Vec<Mend> {
        let place = resolved(path);
        let is_moved = self.mapping.get(&place).is_some();
        let is_concerned = |it: &&Reference| is_moved || self.mapping.get(self.meant(&it.place)).is_some();
        let mut concerned = references.iter().filter(is_concerned).peekable();
        if concerned.peek().is_none() {
            return Vec::new();
        }
        let locator =
            roots.locator(path).after_move(roots, &self.mapping.apply(&place), |it| self.mapping.apply(it));
        let mend = |reference: &Reference| {
            let target = self.mapping.apply(self.meant(&reference.place));
            let located = locator.locate(&reference.written);
            let still_works = flattened(&located) == target || resolved(&located) == target;
            (!still_works).then(|| (reference.span.clone(), locator.respelled(&reference.written, &target)))
        };
        concerned.filter_map(mend).collect()
    }

    pub fn rewrite(&mut self, path: &Path, document: &Document, mends: Vec<Mend>) {
        self.rewrite_with(path, document, mends, Patch::of_strings);
    }

    pub fn rewrite_with(
        &mut self,
        path: &Path,
        document: &Document,
        mends: Vec<Mend>,
        patch: impl FnOnce(Vec<Mend>) -> Patch,
    ) {
        if mends.is_empty() {
            return;
        }
        let count = mends.len();
        let rewrite = Rewrite::mending(path, document.clone(), patch(mends), count);
        let moved_to = self.mapping.get(&resolved(path)).as_deref().map(from_here);
        self.plan.rewrites.push(Rewrite { moved_to, ..rewrite });
    }
}
