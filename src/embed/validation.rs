//! Checking the text of an asset.

use std::path::Path;
use std::sync::Arc;

use crate::document::{Diagnostic, Document, Error};
use crate::library::{Kind, Roots};
use crate::lint;
use crate::lint::letter_case::Spellings;
use crate::theme::Bundled;

/// Everything that `stickstage validate --no-config` would find in a file with this text, in file order.
///
/// The file need not exist. The ending of `path` says which kind of asset it is, and an unknown ending is taken for
/// a prop. The files that a scene or a theme refers to are read from beside `path`.
///
/// Text that can't be read at all gives one finding that says why.
///
/// ```
/// let text = r#"{"version": "1.0", "prop_name": "Air", "shapes": [}"#;
/// let findings = stickstage::validate(text, "air.prop");
/// assert_eq!((findings[0].line, findings[0].column), (1, 51));
/// ```
pub fn validate(text: &str, path: impl AsRef<Path>) -> Vec<Diagnostic> {
    let path = path.as_ref();
    let document = match Document::from_text(text, path) {
        Ok(document) => document,
        Err(Error::Invalid { diagnostic, .. }) => return vec![*diagnostic],
        Err(error) => unreachable!("text in memory can always be read: {error}"),
    };
    let kind = Kind::of(path).filter(|kind| Kind::ASSETS.contains(kind)).unwrap_or(Kind::Prop);
    let mut findings = lint::check(&document, kind, path, &Roots::default(), &[]);
    findings.extend(Spellings::default().wrong_references(&document, kind, path, &Roots::default()));
    findings.sort_by_key(|found| found.span.start);
    lint::add_missing_glyphs(&document, kind, || Arc::new(Bundled::Dark.theme()), &mut findings);
    findings
}
