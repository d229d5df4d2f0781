//! Merging two versions of a prop or a scene that both come from one base.
//!
//! The result is our text, with their changes spliced in. Where both changed the same thing, the result is
//! worked out once for each side, and git's markers go round the lines in which those two differ.

mod identity;
mod order;
mod place;
mod sides;
mod tree;

use std::collections::HashSet;
use std::path::Path;

use similar::{DiffTag, TextDiff};

use crate::document::{Document, Error, Node, Patch};
use crate::scene::{Assets, Scene, rules};
pub(crate) use sides::{Conflict, Side, Versions};
use tree::MergedText;

pub(crate) struct Merged {
    /// Turns our text into the result.
    pub patch: Patch,
    pub conflicts: Vec<Conflict>,
}

/// A version of the file, with the name that errors give it.
pub(crate) struct Version<'a> {
    pub document: &'a Document,
    pub path: &'a Path,
}

/// With `winner`, that side's changes settle each conflict, and there are no markers.
pub(crate) fn merge(versions: Versions<Version<'_>>, winner: Option<Side>) -> Result<Merged, Error> {
    let Versions { base, ours, theirs } = versions;
    // Git gives an empty base for a file that both sides added.
    let nothing = Document::new("{}");
    let base =
        if base.document.text().trim().is_empty() { Version { document: &nothing, ..base } } else { base };
    for version in [&base, &ours, &theirs] {
        version.document.read(|root, _| root.top_object("prop or scene").map(drop)).usable(version.path)?;
    }
    let documents = Versions { base: base.document, ours: ours.document, theirs: theirs.document };
    let MergedText { mut text, mut conflicts } = merge_preferring(winner.unwrap_or(Side::Ours), documents);
    if winner.is_some() {
        conflicts.clear();
    }
    if conflicts.is_empty() {
        conflicts = broken_references(&Document::new(text.clone()), [ours.document, theirs.document]);
    } else {
        text = with_markers(&text, &merge_preferring(Side::Theirs, documents).text);
    }
    Ok(Merged { patch: Patch::between(ours.document.text(), &text), conflicts })
}

/// The whole file, with `winner`'s change wherever they conflict. Each document must be known to be JSON.
fn merge_preferring(winner: Side, documents: Versions<&Document>) -> MergedText {
    with_root(documents.base, |base| {
        with_root(documents.ours, |ours| {
            with_root(documents.theirs, |theirs| {
                let mut merged = tree::merge(Versions { base, ours, theirs }, winner);
                let (whole, root) = (documents.ours.text(), ours.span());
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
fn broken_references(merged: &Document, sides: [&Document; 2]) -> Vec<Conflict> {
    let faults = |document: &Document| {
        let mut found = Scene::read(document, Assets::default()).diagnostics;
        let kinds = [&rules::DANGLING_REFERENCE, &rules::WRONG_KIND_REFERENCE, &rules::UNHOLDABLE_PROP];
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

/// Puts git's conflict markers round each run of lines in which two texts differ.
fn with_markers(ours: &str, theirs: &str) -> String {
    let newline = if ours.contains("\r\n") { "\r\n" } else { "\n" };
    let lines = TextDiff::from_lines(ours, theirs);
    let [our_lines, their_lines] =
        [lines.iter_old_slices().collect::<Vec<_>>(), lines.iter_new_slices().collect()];
    let with_line_end = |lines: &[&str]| match lines.concat() {
        text if text.is_empty() || text.ends_with(['\n', '\r']) => text,
        text => text + newline,
    };
    let mut text = String::new();
    for (tag, old, new) in lines.ops().iter().map(|op| op.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            text += &our_lines[old].concat();
        } else {
            let (ours, theirs) = (with_line_end(&our_lines[old]), with_line_end(&their_lines[new]));
            text += &format!("<<<<<<< ours{newline}{ours}======={newline}{theirs}>>>>>>> theirs{newline}");
        }
    }
    text
}
