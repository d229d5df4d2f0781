//! The one walk over the paths that a file gives for other files.

use std::path::Path;

use crate::base::kind::FileKind;
use crate::json::{Node, Object};
use crate::model::prop::emitter;
use crate::model::scene::{is_path, mentions};
use crate::sources::{Locator, Roots};

/// The strings that are paths, in a file of some kind.
pub(crate) fn written_in(root: Node<'_>, kind: FileKind) -> Vec<Node<'_>> {
    match kind {
        FileKind::Scene => root.as_object().map(mentions::files).unwrap_or_default(),
        FileKind::Edits => mentions::files_in_edits(root),
        FileKind::Prop => root.as_object().map(projectile_files).unwrap_or_default(),
        FileKind::Figure => root.as_object().into_iter().flat_map(mentions::worn_files).collect(),
        FileKind::Theme => fonts(root),
        _ => Vec::new(),
    }
}

/// Resolves those paths. A theme's don't depend on the roots that a command is given.
pub(crate) fn locator(file: &Path, kind: FileKind, roots: &Roots) -> Locator {
    if kind == FileKind::Theme { roots.unset().locator(file) } else { roots.locator(file) }
}

/// Whether a key of a theme has the path of a font.
pub(crate) fn names_a_font(key: &str) -> bool {
    ["path", "font_path"].contains(&key) || key.ends_with("_font")
}

fn projectile_files(prop: Object<'_>) -> Vec<Node<'_>> {
    emitter::asset_ids(prop).filter(|node| node.as_str().is_some_and(is_path)).collect()
}

fn fonts(node: Node<'_>) -> Vec<Node<'_>> {
    let mut found = Vec::new();
    for member in node.as_object().into_iter().flat_map(|object| object.distinct_members()) {
        if names_a_font(member.key) && member.value.as_str().is_some_and(|path| !path.is_empty()) {
            found.push(member.value);
        } else if member.key != "metadata" {
            found.extend(fonts(member.value));
        }
    }
    found
}
