//! Turns the paths that a user gives into a sorted list of asset files.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use ignore::WalkBuilder;

use super::config::{Config, ConfigError};
use super::configs::{Configs, Ignoring};
use crate::base::kind::FileKind;
use crate::check::{Request, Searched, Settings};
use crate::fs::boundary::{GIT_FOLDER, repository_of};
use crate::fs::paths::{canonical, resolved};
use crate::fs::transaction::STAGING_FOLDER;
use crate::json::{Document, Error};
use crate::sources::{CONFIG_FILE, godot};

pub(crate) const IGNORE_FILES: [&str; 2] = [".gitignore", ".ignore"];

/// Whether a file decides what is found under its folder, or how that is read.
pub(crate) fn is_steering_file(path: &Path) -> bool {
    let mut names = IGNORE_FILES.iter().chain(&[CONFIG_FILE, godot::PROJECT_FILE]);
    names.any(|name| path.file_name().is_some_and(|own| own == *name))
}

#[derive(Clone, Debug)]
pub(crate) struct Asset {
    /// As it was reached from the user's path, without a leading `./`.
    pub path: PathBuf,
    pub kind: FileKind,
    /// With the links in its folders resolved.
    pub place: PathBuf,
    /// Its place under the deepest folder that holds every given path. Output folders mirror this.
    pub relative: PathBuf,
    /// Whether it is another name, through a symlink, for an asset that was also found.
    pub is_alias: bool,
    pub is_link: bool,
    /// Whether settings ignore it, so that it is here only because it, or its folder, was named.
    pub is_ignored: bool,
    pub config: Arc<Config>,
}

impl Asset {
    /// For text that stands for the file at `path`. Neither the file nor its folder need exist.
    pub fn standing_for(path: &Path, kind: FileKind, configs: &Configs) -> Result<Self, ConfigError> {
        Ok(Self {
            path: path.components().filter(|part| *part != Component::CurDir).collect(),
            kind,
            place: resolved(path),
            relative: path.file_name().unwrap_or_default().into(),
            is_alias: false,
            is_link: false,
            is_ignored: configs.ignores(path),
            config: configs.of(path)?,
        })
    }

    /// The request to check it, given its text.
    pub fn request<'a>(&'a self, document: &'a Document) -> Request<'a> {
        let found = Searched { place: &self.place, relative: &self.relative };
        Request { found: Some(found), ..Request::new(&self.path, self.kind, document) }
    }

    pub fn settings(&self) -> Settings {
        self.config.for_checking(&self.place)
    }
}

#[derive(Default)]
pub(crate) struct Discovery {
    /// In path order, each once.
    pub assets: Vec<Asset>,
    /// Paths and folders that could not be read.
    pub failures: Vec<Error>,
    /// Settings that can't be used, each once. Their files are left out.
    pub broken_configs: Vec<ConfigError>,
    /// Files that were named outright, but are not of a wanted kind.
    pub strangers: Vec<PathBuf>,
}

/// A file on its way into the list.
struct Found {
    path: PathBuf,
    kind: FileKind,
    /// With the links in its folders resolved.
    place: PathBuf,
    /// What it leads to, if it is a link that is not broken.
    link_target: Option<PathBuf>,
}

/// Walks folders recursively. Hidden files, links to folders and whatever `.gitignore` or the
/// settings exclude are passed over, unless they are named outright.
pub(crate) fn discover(paths: &[PathBuf], wanted: &[FileKind], configs: &Configs) -> Discovery {
    let mut discovery = Discovery::default();
    let mut found = Vec::new();
    let mut common: Option<PathBuf> = None;
    for path in paths {
        let (folder, real_folder) = match folder_of(path) {
            Ok(folders) => folders,
            Err(source) => {
                discovery.failures.push(Error::read(path, source));
                continue;
            }
        };
        let mut add = |file: &Path, kind, is_link: bool| {
            found.push(Found {
                path: file.components().filter(|part| *part != Component::CurDir).collect(),
                kind,
                place: real_folder.join(file.strip_prefix(folder).unwrap_or(file)),
                link_target: if is_link { canonical(file).ok() } else { None },
            });
        };
        if folder == path {
            walk(path, wanted, configs.ignoring, &mut add, &mut discovery.failures);
        } else if let Some(kind) = FileKind::of(path).filter(|kind| wanted.contains(kind)) {
            add(path, kind, path.is_symlink());
        } else {
            discovery.strangers.push(path.clone());
            continue;
        }
        let shared =
            |old: PathBuf| old.iter().zip(&real_folder).take_while(|(a, b)| a == b).map(|(a, _)| a).collect();
        common = Some(common.map_or_else(|| real_folder.clone(), shared));
    }
    discovery.admit(found, paths, &common.unwrap_or_default(), configs);
    discovery
}

/// The path itself if it is a folder and otherwise its parent, as given and with links resolved.
fn folder_of(path: &Path) -> io::Result<(&Path, PathBuf)> {
    let folder = if fs::metadata(path)?.is_dir() { path } else { path.parent().unwrap_or(path) };
    Ok((folder, canonical(Path::new(".").join(folder))?))
}

/// Visits what a search of a folder does.
pub(super) fn walker(folder: &Path, ignoring: Ignoring) -> WalkBuilder {
    let mut walker = WalkBuilder::new(folder);
    if ignoring == Ignoring::Nothing {
        let is_users =
            |entry: &ignore::DirEntry| entry.file_name() != GIT_FOLDER && entry.file_name() != STAGING_FOLDER;
        walker.standard_filters(false).filter_entry(is_users);
    }
    // Inside a repository, ignore files count up to its top. Outside one they count too.
    walker.git_global(false).git_exclude(false).require_git(repository_of(folder).is_some());
    walker
}

fn walk(
    folder: &Path,
    wanted: &[FileKind],
    ignoring: Ignoring,
    add: &mut impl FnMut(&Path, FileKind, bool),
    failures: &mut Vec<Error>,
) {
    let mut walker = walker(folder, ignoring);
    // Siblings differ only in their names, and whole paths compare much faster than they split.
    walker.sort_by_file_path(|a, b| a.as_os_str().cmp(b.as_os_str()));
    for entry in walker.build() {
        match entry {
            Ok(entry) => {
                let Some(kind) = FileKind::of_found(entry.path()).filter(|kind| wanted.contains(kind)) else {
                    continue;
                };
                let is_link = entry.path_is_symlink();
                // A broken link is kept, to be reported when it is read. A pipe would block forever.
                let readable = match is_link {
                    true => fs::metadata(entry.path()).map_or(true, |target| target.is_file()),
                    false => entry.file_type().is_some_and(|file_type| file_type.is_file()),
                };
                if readable {
                    add(entry.path(), kind, is_link);
                }
            }
            Err(error) if error.io_error().is_some() => {
                failures.push(Error::read(folder, io::Error::other(error)))
            }
            Err(_) => {} // A bad pattern in an ignore file, which git passes over too.
        }
    }
}

impl Discovery {
    /// Sorts the files, and leaves out those that were reached twice or that settings ignore.
    fn admit(&mut self, mut found: Vec<Found>, named: &[PathBuf], common: &Path, configs: &Configs) {
        found.sort_by(|a, b| a.path.cmp(&b.path));
        let mut places = HashSet::new();
        found.retain(|file| places.insert(file.place.clone().into_os_string()));
        let named_though_ignored: HashSet<_> =
            named.iter().filter(|path| configs.ignores(path)).map(|path| resolved(path)).collect();

        let mut link_targets = HashSet::new();
        for Found { path, kind, place, link_target } in found {
            let is_link = link_target.is_some();
            let is_alias = match link_target {
                Some(target) if places.contains(target.as_os_str()) => true,
                Some(target) => !link_targets.insert(target),
                None => false,
            };
            let scope = configs.scope(place.parent().unwrap_or(&place));
            let is_ignored = configs.ignores_in(&scope, &place);
            if is_ignored && !place.ancestors().any(|above| named_though_ignored.contains(above)) {
                continue;
            }
            match scope.config {
                Ok(config) => {
                    let below = place.strip_prefix(common).unwrap_or(&place).components();
                    let relative = below.filter(|part| matches!(part, Component::Normal(_))).collect();
                    self.assets.push(Asset {
                        path,
                        kind,
                        place,
                        relative,
                        is_alias,
                        is_link,
                        is_ignored,
                        config,
                    });
                }
                Err(error) if !self.broken_configs.contains(&error) => self.broken_configs.push(error),
                Err(_) => {}
            }
        }
    }
}
