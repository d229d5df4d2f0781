//! The `res://` paths in Godot's own files. Those of import settings are mended, and the others are named.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::mover::Mover;
use crate::base::escape::shown;
use crate::fs::disk::godot_project_of;
use crate::fs::output::has_extension;
use crate::fs::paths::{from_here, resolved};
use crate::json::{Document, Span};
use crate::project::Reference;
use crate::sources::Roots;

const SCHEME: &str = "res://";
const IMPORT_SETTINGS: &str = "import";
const SOURCE_KEY: &str = "source_file=\"";
/// Godot's editor may have these open, and a script can build a path from parts.
const SCRIPTS_AND_SCENES: [&str; 9] =
    ["gd", "cs", "tscn", "tres", "godot", "cfg", "gdshader", "gdshaderinc", "gdextension"];

/// A file of Godot's that has `res://` paths.
struct GodotFile {
    path: PathBuf,
    document: Document,
    roots: Roots,
    references: Vec<Reference>,
}

impl GodotFile {
    fn read(place: &Path, given: &Roots) -> Option<Self> {
        let path = from_here(place);
        let document = Document::open(&path).ok().filter(|file| file.text().contains(SCHEME))?;
        // Godot knows nothing of a stickstage.toml further in.
        let roots = Roots { res: godot_project_of(place).or(given.res.clone()), ..given.unset() };
        let locator = roots.locator(&path);
        let reference = |span: Span| {
            let written = document.text()[span.start + 1..span.end - 1].to_owned();
            Reference { place: resolved(&locator.locate(&written)), written, span }
        };
        let is_import = has_extension(place, &[IMPORT_SETTINGS]);
        let is_wanted = |span: &Span| !is_import || document.text()[..=span.start].ends_with(SOURCE_KEY);
        let references = quoted_paths(document.text()).filter(is_wanted).map(reference).collect();
        Some(Self { path, document, roots, references })
    }
}

/// Each `res://` path that a quote ends, with the character before it and that quote.
fn quoted_paths(text: &str) -> impl Iterator<Item = Span> {
    text.match_indices(SCHEME).filter_map(|(start, _)| {
        let before = start.checked_sub(1).filter(|before| text.is_char_boundary(*before))?;
        let quote = if text[before..].starts_with('\'') { '\'' } else { '"' };
        let end = start + text[start..].find([quote, '\n'])?;
        text[end..].starts_with(quote).then_some(before..end + 1)
    })
}

impl Mover<'_> {
    pub fn mend_godot_files(&mut self) {
        // Import settings name only the file beside them, so they matter only if they move.
        let is_concerned = |file: &Path| {
            has_extension(file, &SCRIPTS_AND_SCENES)
                || (has_extension(file, &[IMPORT_SETTINGS]) && self.mapping.get(file).is_some())
        };
        let places = self.inventory.distinct_files(is_concerned);
        let roots = self.request.roots;
        let files: Vec<_> = places.par_iter().filter_map(|place| GodotFile::read(place, roots)).collect();
        for GodotFile { path, document, roots, references } in files {
            let mends = self.mends(&path, &roots, &references);
            if has_extension(&path, &[IMPORT_SETTINGS]) {
                self.rewrite(&path, &document, mends);
                continue;
            }
            let lines = document.places(mends.iter().map(|(span, _)| span.start));
            for reference in references.iter().filter(|it| lines.contains_key(&it.span.start)) {
                // Only the path that was given is printed, and nothing from the script.
                let Some(moved) = reference.place.ancestors().find(|it| self.mapping.0.contains_key(*it))
                else {
                    continue;
                };
                let (line, _) = lines[&reference.span.start];
                let reason = format!(
                    "line {line} has a res:// path to {}; change it yourself",
                    shown(&from_here(moved))
                );
                self.plan.warn(&path, reason);
            }
        }
    }
}
