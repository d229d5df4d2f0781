//! The paths that a file gives for other files.

use std::path::Path;

use crate::document::Node;
use crate::library::{Kind, Locator, Roots};
use crate::scene::mentions;

/// The strings that are paths, in a file of some kind.
pub(crate) fn written_in(root: Node<'_>, kind: Kind) -> Vec<Node<'_>> {
    match kind {
        Kind::Scene => root.as_object().map(mentions::files).unwrap_or_default(),
        Kind::Edits => mentions::files_in_edits(root),
        Kind::Theme => fonts(root),
        _ => Vec::new(),
    }
}

/// Resolves those paths. A theme's don't depend on the roots that a command is given.
pub(crate) fn locator(file: &Path, kind: Kind, roots: &Roots) -> Locator {
    if kind == Kind::Theme { Roots::default().locator(file) } else { roots.locator(file) }
}

fn fonts(node: Node<'_>) -> Vec<Node<'_>> {
    let mut found = Vec::new();
    for member in node.as_object().into_iter().flat_map(|object| object.distinct_members()) {
        let is_font = ["path", "font_path"].contains(&member.key) || member.key.ends_with("_font");
        if is_font && member.value.as_str().is_some_and(|path| !path.is_empty()) {
            found.push(member.value);
        } else if member.key != "metadata" {
            found.extend(fonts(member.value));
        }
    }
    found
}
