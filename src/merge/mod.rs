//! Merging two versions of a prop or a scene that both come from one base.
//!
//! The result is our text, with their changes spliced in. Where both changed the same thing, the result is
//! worked out once for each side, and git's markers go round the lines in which those two differ.

mod identity;
mod order;
mod place;
mod tree;

use std::collections::HashSet;
use std::path::Path;

use similar::{DiffTag, TextDiff};

use crate::document::words::keywords;
use crate::document::{Document, Error, Patch};
use crate::scene::{Assets, Scene, rules};

keywords! {
    pub(crate) enum Side {
        Ours = "ours",
        Theirs = "theirs",
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Conflict {
    /// Such as "`x` of anchor `tip`".
    pub place: String,
    pub message: String,
}

pub(crate) struct Merged {
    /// To our text.
    pub patch: Patch,
    pub conflicts: Vec<Conflict>,
}

/// A version of the file, with the name that errors give it.
pub(crate) struct Version<'a> {
    pub document: &'a Document,
    pub path: &'a Path,
}

/// With `winner`, that side's changes settle each conflict, and there are no markers.
pub(crate) fn merge([base, ours, theirs]: [Version<'_>; 3], winner: Option<Side>) -> Result<Merged, Error> {
    // Git gives an empty base for a file that both sides added.
    let nothing = Document::new("{}");
    let base =
        if base.document.text().trim().is_empty() { Version { document: &nothing, ..base } } else { base };
    for version in [&base, &ours, &theirs] {
        version.document.read(|root, _| root.top_object("prop or scene").map(drop)).usable(version.path)?;
    }
    let preferring = |side| {
        let with_ours = |base: crate::document::Node<'_>| {
            let reading = ours.document.read(|our_root, _| {
                Ok(theirs
                    .document
                    .read(|their_root, _| Ok(tree::merge(base, our_root, their_root, side)))
                    .value)
            });
            reading.value.flatten()
        };
        let merged = base.document.read(|root, _| Ok(with_ours(root))).value.flatten();
        let (span, text, conflicts) = merged.expect("each version has been read");
        let whole = ours.document.text();
        (format!("{}{text}{}", &whole[..span.start], &whole[span.end..]), conflicts)
    };
    let (mut text, mut conflicts) = preferring(winner.unwrap_or(Side::Ours));
    if winner.is_some() {
        conflicts.clear();
    }
    if conflicts.is_empty() {
        conflicts = broken_references(&Document::new(text.clone()), [ours.document, theirs.document]);
    } else {
        text = with_markers(&text, &preferring(Side::Theirs).0);
    }
    Ok(Merged { patch: Patch::between(ours.document.text(), &text), conflicts })
}

/// What neither side has wrong on its own, such as a new rule for an object that the other side removed.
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

fn with_markers(ours: &str, theirs: &str) -> String {
    let newline = if ours.contains("\r\n") { "\r\n" } else { "\n" };
    let lines = TextDiff::from_lines(ours, theirs);
    let [our_lines, their_lines] =
        [lines.iter_old_slices().collect::<Vec<_>>(), lines.iter_new_slices().collect()];
    let ended = |lines: &[&str]| match lines.concat() {
        text if text.is_empty() || text.ends_with(['\n', '\r']) => text,
        text => text + newline,
    };
    let mut text = String::new();
    for (tag, old, new) in lines.ops().iter().map(|op| op.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            text += &our_lines[old].concat();
        } else {
            let (ours, theirs) = (ended(&our_lines[old]), ended(&their_lines[new]));
            text += &format!("<<<<<<< ours{newline}{ours}======={newline}{theirs}>>>>>>> theirs{newline}");
        }
    }
    text
}
