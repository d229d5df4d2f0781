//! Merging two versions of a prop or a scene that both come from one base.
//!
//! The result is our text, with their changes spliced in. Where both changed the same thing, the result is
//! worked out once for each side, and git's markers go round the lines in which those two differ. Nothing is
//! guessed: where items could be paired in two ways and that matters, it is a conflict too.

mod contests;
mod geometry;
mod identity;
mod import_record;
mod likeness;
mod lines;
mod order;
mod pairing;
mod place;
mod sides;
mod spellings;
mod tree;

use std::collections::HashSet;
use std::path::Path;

use crate::json::{Document, Error, Node, Patch};
use crate::model::scene::{Assets, Scene, lints};
pub(crate) use sides::{Conflict, Side, Versions};
use tree::MergedText;

/// The length of git's conflict markers, unless an attribute gives another.
pub(crate) const MARKER_SIZE: u16 = 7;

pub(crate) struct Merged {
    pub bytes: Vec<u8>,
    pub conflicts: Vec<Conflict>,
    /// Why it was merged by lines, if it was.
    pub unreadable: Option<Error>,
}

/// A version of the file, with the name that errors give it.
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub bytes: &'a [u8],
    pub path: &'a Path,
}

#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// The side whose changes settle each conflict, so that there are no markers.
    pub winner: Option<Side>,
    pub marker_size: u16,
}

impl Version<'_> {
    fn read(self) -> Result<Document, Error> {
        let document = Document::from_bytes(self.bytes, encoding_rs::UTF_8, self.path)?;
        document.read(|root, _| root.top_object("prop or scene").map(drop)).usable(self.path)?;
        Ok(document)
    }
}

pub(crate) fn merge(versions: Versions<Version<'_>>, options: Options) -> Merged {
    // Git gives an empty base for a file that both sides added.
    let is_new = versions.base.bytes.trim_ascii().is_empty();
    let base = if is_new { Ok(Document::new("{}")) } else { versions.base.read() };
    match (base, versions.ours.read(), versions.theirs.read()) {
        (Ok(base), Ok(ours), Ok(theirs)) => {
            let settled =
                import_record::from_one_side(Versions { base: &base, ours: &ours, theirs: &theirs });
            let [ours, theirs] = settled.unwrap_or([ours, theirs]);
            by_meaning(Versions { base: &base, ours: &ours, theirs: &theirs }, options)
        }
        (Err(cause), ..) | (_, Err(cause), _) | (.., Err(cause)) => by_lines(versions, cause, options),
    }
}

fn by_meaning(documents: Versions<&Document>, options: Options) -> Merged {
    let MergedText { mut text, mut conflicts } =
        merge_preferring(options.winner.unwrap_or(Side::Ours), documents);
    if options.winner.is_some() {
        conflicts.clear();
    }
    if conflicts.is_empty() {
        conflicts = new_faults(&Document::new(text.clone()), [documents.ours, documents.theirs]);
    } else {
        text =
            lines::with_markers(&text, &merge_preferring(Side::Theirs, documents).text, options.marker_size);
    }
    let merged = documents.ours.patched(&Patch::between(documents.ours.text(), &text));
    Merged { bytes: merged.to_bytes(), conflicts, unreadable: None }
}

/// For when a version is not JSON, as the base of a criss-cross merge may not be. Leaving our side as it is would
/// look like a clean result, and drop theirs.
fn by_lines(versions: Versions<Version<'_>>, cause: Error, options: Options) -> Merged {
    let (bytes, mut conflicts) =
        lines::merge(versions.map(|it| it.bytes), options.winner, options.marker_size);
    if conflicts.is_empty() && (Version { bytes: &bytes, ..versions.ours }).read().is_err() {
        conflicts.push(Conflict {
            place: "the file".into(),
            message: "with both sides' lines, it is not JSON".into(),
        });
    }
    Merged { bytes, conflicts, unreadable: Some(cause) }
}

/// The whole file, with `winner`'s change wherever they conflict. Each document must be known to be JSON.
fn merge_preferring(winner: Side, documents: Versions<&Document>) -> MergedText {
    with_root(documents.base, |base| {
        with_root(documents.ours, |ours| {
            with_root(documents.theirs, |theirs| {
                let mut merged = tree::merge(Versions { base, ours, theirs }, winner);
                let whole = documents.ours.text();
                let root = ours.span();
                merged.text = format!("{}{}{}", &whole[..root.start], merged.text, &whole[root.end..]);
                merged
            })
        })
    })
}

fn with_root<T>(document: &Document, use_root: impl FnOnce(Node<'_>) -> T) -> T {
    document.read(|root, _| Ok(use_root(root))).value.expect("each version has been read once already")
}

/// Faults that the merged scene has and neither side had, such as a new rule for an object that the other side removed.
fn new_faults(merged: &Document, sides: [&Document; 2]) -> Vec<Conflict> {
    let faults = |document: &Document| {
        let mut found = Scene::read(document, Assets::default()).diagnostics;
        let kinds = [
            &lints::DANGLING_REFERENCE,
            &lints::WRONG_KIND_REFERENCE,
            &lints::UNHOLDABLE_PROP,
            &lints::REPEATED_ID,
            &lints::SIMULTANEOUS_SHOTS,
        ];
        found.retain(|fault| kinds.contains(&fault.rule));
        found
    };
    let known: HashSet<_> = sides.into_iter().flat_map(faults).map(|fault| fault.problem).collect();
    let new = faults(merged).into_iter().filter(|fault| !known.contains(&fault.problem));
    new.map(|fault| Conflict {
        place: format!("line {}", fault.line),
        message: format!("with both sides' changes, {}", fault.problem),
    })
    .collect()
}

#[cfg(test)]
mod tests;
