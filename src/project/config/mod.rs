//! `stickstage.toml`: a project's rule levels, ignored paths, theme and settings for commands.

mod read;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::pattern::{self, Pattern};
use super::reference::Reference;
use super::settings::{ImportSettings, PreviewSettings};
use super::steps::{ExportStep, Step};
use super::things::{self, Named, Thing};
use crate::check::{self, Level, Requirement};
use crate::model::prop::Prop;

/// The name of the folder of baselines, unless the settings give another.
pub(crate) const DEFAULT_SNAPSHOT_DIR: &str = "snapshots";

/// Why a file of settings can't be used, with its name and the place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct ConfigError(String);

/// One file of settings. Paths are ready to use from the working folder.
#[derive(Debug, Default)]
pub(crate) struct Config {
    pub file: Option<PathBuf>,
    /// The file's folder, with links resolved.
    folder: Option<PathBuf>,
    pub theme: Option<PathBuf>,
    levels: BTreeMap<&'static str, Level>,
    pub snapshot_dir: Option<PathBuf>,
    pub snapshot_report: Option<PathBuf>,
    pub snapshot_tolerance: Option<u8>,
    ignore: Option<Gitignore>,
    per_file_ignores: Vec<(Gitignore, Vec<&'static str>)>,
    requirements: Vec<Scoped<Requirement>>,
    imports: Vec<Scoped<ImportSettings>>,
    pub things: Vec<Thing>,
    pub import_steps: Vec<Step>,
    pub export_steps: Vec<ExportStep>,
    pub preview: PreviewSettings,
    /// The paths that are written in it, for `mv` to update.
    pub references: Vec<Reference>,
    /// Likewise.
    pub patterns: Vec<Pattern>,
}

/// A table of settings that applies to some files.
#[derive(Debug)]
struct Scoped<T> {
    /// `None` for every file.
    files: Option<Gitignore>,
    settings: T,
}

/// `place` may be a file or a folder.
fn matches(patterns: &Gitignore, place: &Path) -> bool {
    let inside = place.strip_prefix(patterns.path());
    inside.is_ok_and(|inside| patterns.matched_path_or_any_parents(inside, place.is_dir()).is_ignore())
}

/// The settings of each table that applies to a file.
fn applying<'a, T>(tables: &'a [Scoped<T>], place: &Path) -> impl Iterator<Item = &'a T> {
    let applies = |table: &&Scoped<T>| pattern::takes(table.files.as_ref(), place);
    tables.iter().filter(applies).map(|table| &table.settings)
}

impl Config {
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// `place` has the links in its folders resolved.
    pub(super) fn ignores(&self, place: &Path) -> bool {
        self.ignore.as_ref().is_some_and(|patterns| matches(patterns, place))
    }

    /// How to check the file at `place`, which has the links in its folders resolved.
    pub fn for_checking(&self, place: &Path) -> check::Settings {
        let mut levels = self.levels.clone();
        for (_, rules) in self.per_file_ignores.iter().filter(|(patterns, _)| matches(patterns, place)) {
            levels.extend(rules.iter().map(|rule| (*rule, Level::Allow)));
        }
        let requirements = applying(&self.requirements, place).cloned().collect();
        check::Settings { levels, requirements, theme: self.theme.clone() }
    }

    /// What a prop's name and that of its file say it is.
    pub fn things_named(&self, prop: &Prop, path: &Path) -> Vec<Named<'_>> {
        things::named(&[&prop.name, &path.file_stem().unwrap_or_default().to_string_lossy()], &self.things)
    }

    /// How to import the art at `place`, which has the links in its folders resolved. Later tables win.
    pub fn import_settings(&self, place: &Path) -> ImportSettings {
        applying(&self.imports, place)
            .fold(ImportSettings::default(), |earlier, later| later.clone().or(earlier))
    }
}
