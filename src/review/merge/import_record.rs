//! The import record of a prop that both sides have changed. Nobody could merge its checksums by hand, and nobody
//! has to: with one side's, the prop is stale, and the next build brings it up to date.

use super::sides::Versions;
use crate::json::Document;
use crate::model::prop::ImportRecord;

/// Ours and theirs, of which only one has changed what the record remembers of the art.
pub(super) fn from_one_side(documents: Versions<&Document>) -> Option<[Document; 2]> {
    let base = ImportRecord::of(documents.base)?;
    let ours = ImportRecord::of(documents.ours)?;
    let theirs = ImportRecord::of(documents.theirs)?;
    let checksum = &base.link.as_ref()?.checksum;
    let remembered = |record: &ImportRecord| {
        (record.link.as_ref().map(|link| link.checksum.clone()), record.shapes.clone(), record.built.clone())
    };
    if remembered(&ours) == remembered(&base) || remembered(&theirs) == remembered(&base) {
        return None;
    }
    let reverted = |document: &Document, mut record: ImportRecord| {
        record.link.as_mut()?.checksum.clone_from(checksum);
        record.shapes.clone_from(&base.shapes);
        record.anchors.clone_from(&base.anchors);
        record.built.clone_from(&base.built);
        Some(document.patched(&record.patch(document)))
    };
    // What is remembered of the shapes holds only for the placement beside it.
    Some(if theirs.placement == base.placement {
        [documents.ours.clone(), reverted(documents.theirs, theirs)?]
    } else {
        [reverted(documents.ours, ours)?, documents.theirs.clone()]
    })
}
