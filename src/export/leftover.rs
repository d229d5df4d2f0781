//! Exports whose assets are gone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::existing::is_export;
use super::godot::SUPPORT_FOLDER;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::fs::output::has_extension;
use crate::fs::paths::resolved;
use crate::model::builtin::Builtin;
use crate::model::rig::Figure;
use crate::project::{Asset, Configs, discover};
use crate::sources::{Roots, is_project};

/// The folder that a file's project starts in. Without a marked one, it is the working folder, or else the file's.
pub(crate) fn nearest_project(file: &Path) -> PathBuf {
    let place = resolved(file);
    let sources = Roots::on_disk().sources;
    let here = resolved(Path::new("."));
    match place.ancestors().skip(1).find(|folder| is_project(&*sources, folder)) {
        Some(marked) => marked.into(),
        None if place.starts_with(&here) => here,
        None => place.parent().unwrap_or(&place).into(),
    }
}

/// The exports in `folder` that are not among `expected`, and that no other command can have made from the
/// `project` as it is now. `assets` are those that the expected ones are of.
pub(crate) fn find(
    folder: &Path,
    extension: &str,
    expected: &BTreeSet<PathBuf>,
    assets: &[Asset],
    project: &Path,
    configs: &Configs,
) -> Vec<PathBuf> {
    let walk =
        WalkBuilder::new(folder).standard_filters(false).hidden(true).sort_by_file_name(Ord::cmp).build();
    let is_support = |file: &Path| {
        file.strip_prefix(folder).is_ok_and(|inside| inside.iter().any(|name| name == SUPPORT_FOLDER))
    };
    let is_unexpected =
        |file: &PathBuf| has_extension(file, &[extension]) && !expected.contains(file) && !is_support(file);
    let files = walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    let mut found: Vec<_> =
        files.map(|entry| entry.into_path()).filter(|file| is_unexpected(file) && is_export(file)).collect();
    if found.is_empty() {
        return found;
    }
    let kinds = [FileKind::Prop, FileKind::Figure, FileKind::Clip, FileKind::Scene, FileKind::Skit];
    let all = discover(&[project.into()], &kinds, configs).assets;
    let given: BTreeSet<_> = assets.iter().map(|asset| &asset.place).collect();
    // A scene or a figure has more than one form, so it may have an export from another command too.
    let may_have_made = |asset: &&Asset| asset.kind != FileKind::Prop || !given.contains(&asset.place);
    let others: BTreeSet<_> =
        all.iter().filter(may_have_made).filter_map(|asset| asset.place.file_stem()).collect();
    // An exported scene puts its props where they are in the project.
    let mirrored: BTreeSet<_> =
        all.iter().map(|asset| folder.join(asset.relative.with_extension(extension))).collect();
    found.retain(|file| {
        let stem = file.file_stem().unwrap_or_default();
        let is_its_export = |it: &Builtin| stem == it.stem() && !it.is_sample() && is_of(file, *it);
        let is_built_in = stem == Figure::BUILT_IN_NAME || Builtin::ALL.iter().any(is_its_export);
        !is_built_in && !others.contains(stem) && !mirrored.contains(file)
    });
    found
}

/// A user's own `crate.prop` has an export of the same name as the built-in's.
fn is_of(export: &Path, builtin: Builtin) -> bool {
    let mark = format!("prop_name = \"{}\"", builtin.prop().name);
    std::fs::read_to_string(export)
        .is_ok_and(|text| text.contains(&mark) || text.contains(&mark.replace(" = ", "\": ")))
}
