//! What `validate` would still say of an imported prop, because the art itself asks for it.

use std::path::Path;
use std::sync::Arc;

use crate::base::kind::FileKind;
use crate::check::{Checker, Request, Settings};
use crate::json::Document;
use crate::sources::{Memory, Roots};

/// Notes, for example, a grip that is marked far off the art.
pub(super) fn note(prop: &Document, notes: &mut Vec<String>) {
    let request = Request::new(Path::new("imported.prop"), FileKind::Prop, prop);
    let no_files = Roots::within(Arc::new(Memory::default()));
    let checked = Checker::new(no_files).check(request, &Settings::default());
    notes.extend(checked.findings.iter().map(|finding| finding.message()));
}
