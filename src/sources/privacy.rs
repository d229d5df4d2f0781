//! Keeping files that are not assets out of every output.
//!
//! A link, a scene or a setting may come from a stranger, and can name any file. Such a file is read only if its own
//! name or its content shows that it is the kind of asset that was asked for. The refusal quotes none of it.

use std::io;
use std::path::Path;

use encoding_rs::UTF_8;

use crate::base::kind::FileKind;
use crate::json::{Document, Error, Node, Object, lfs};

/// Sections that no other kind of JSON is likely to have.
const TELLING_THEME_KEYS: [&str; 2] = ["mode_colors", "speech_bubbles"];
const OTHER_THEME_SECTIONS: [&str; 10] =
    ["global", "fonts", "grid", "chrome", "popups", "palette", "overlays", "widgets", "stage", "gizmos"];
/// What people write about a theme.
const THEME_LABELS: [&str; 7] =
    ["$schema", "version", "name", "theme_name", "author", "description", "metadata"];

/// `bytes` are those of the file at `path`, which is `target` once every link is resolved.
pub(crate) fn require_kind(kind: FileKind, path: &Path, target: &Path, bytes: &[u8]) -> Result<(), Error> {
    if FileKind::of_place(target) == Some(kind) {
        return Ok(());
    }
    lfs::refuse_pointer(path, bytes)?;
    let (text, ..) = UTF_8.decode(bytes);
    let subject = if path.file_name() == target.file_name() { "it" } else { "it is a link to a file that" };
    let mut reason = format!("{subject} is no {kind}");
    let is_of_kind = match kind {
        FileKind::Png => bytes.starts_with(b"\x89PNG"),
        FileKind::Svg => text.contains("<svg"),
        _ => {
            let reading = Document::new(text).read(|root, _| Ok(has_keys_of(kind, root)));
            if let Some(fault) = reading.diagnostics.first() {
                reason += &format!(", since it is not JSON at {}:{}", fault.line, fault.column);
            }
            reading.value == Some(true)
        }
    };
    if is_of_kind { Ok(()) } else { Err(Error::unreadable(path, io::Error::other(reason))) }
}

/// What a text with no name is, going by its keys.
pub(crate) fn kind_by_content(root: Node<'_>) -> Option<FileKind> {
    FileKind::ASSETS.iter().copied().find(|kind| has_keys_of(*kind, root))
}

fn has_keys_of(kind: FileKind, root: Node<'_>) -> bool {
    let Some(object) = root.as_object() else {
        let is_edit = |item: Node<'_>| item.as_object().is_some_and(|edit| edit.text("op").is_some());
        return kind == FileKind::Edits && root.as_array().is_some_and(|mut items| items.all(is_edit));
    };
    let has = |key| object.get(key).is_some();
    let has_items_with = |list, key| object.children(list).any(|item| item.get(key).is_some());
    match kind {
        FileKind::Prop => has("prop_name") || (has("shapes") && has("version")),
        FileKind::Scene => has("scene_name") || has_items_with("objects", "position"),
        FileKind::Figure => {
            ["stickman_name", "proportions", "line_width", "wears", "skin"].into_iter().any(has)
        }
        FileKind::Clip => has_items_with("keys", "pose"),
        FileKind::Take => has("tick") && has("hash") && has("scene"),
        // Any `.json` goes by this kind, and so does a file of known findings.
        FileKind::Theme => is_theme(object) || has("known_findings"),
        FileKind::Skit | FileKind::Edits | FileKind::Svg | FileKind::Png => false,
    }
}

fn is_theme(object: Object<'_>) -> bool {
    let is_ours = |key| THEME_LABELS.contains(&key) || OTHER_THEME_SECTIONS.contains(&key);
    let has_section = OTHER_THEME_SECTIONS.iter().any(|key| object.child(key).is_some());
    let is_blank = object.members().all(|member| member.key == "version");
    TELLING_THEME_KEYS.iter().any(|key| object.get(key).is_some())
        || is_blank
        || (has_section && object.members().all(|member| is_ours(member.key)))
}
