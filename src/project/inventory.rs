//! Every file of a project, even those that a search passes over. A move would break them like any other.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::fs::boundary::{GIT_FOLDER, folders_of, project_of};
use crate::fs::paths::{canonical, from_here, resolved};
use crate::fs::transaction::STAGING_FOLDER;
use crate::json::Error;
use crate::sources::Roots;

/// These are made by programs, and can be vast.
const GENERATED_FOLDERS: [&str; 5] = [GIT_FOLDER, STAGING_FOLDER, ".godot", ".import", "node_modules"];
/// Marks any other such folder, as Cargo's `target`.
const CACHE_TAG: &str = "CACHEDIR.TAG";

/// Whether a program has made a folder, so that nothing in it is the user's.
pub(crate) fn is_generated(folder: &Path) -> bool {
    GENERATED_FOLDERS.iter().any(|name| folder.ends_with(name)) || folder.join(CACHE_TAG).exists()
}

/// Paths are in order, with the links in their folders resolved.
#[derive(Default)]
pub(crate) struct Inventory {
    /// Links to files are among these.
    pub files: Vec<PathBuf>,
    /// To files and to folders.
    pub links: Vec<PathBuf>,
    /// Folders that could not be listed.
    pub failures: Vec<Error>,
}

/// The projects that some paths are in, with none inside another.
pub(super) fn projects_around(paths: &[PathBuf], roots: &Roots) -> Vec<PathBuf> {
    let mut projects: Vec<_> = folders_of(paths).iter().map(|folder| project_of(folder)).collect();
    projects.extend(roots.res.as_deref().map(resolved));
    projects.sort();
    projects.dedup_by(|inner, outer| inner.starts_with(outer));
    projects
}

impl Inventory {
    /// Of the projects that some paths are in, and of the folders that those link to.
    pub fn around(paths: &[PathBuf], roots: &Roots) -> Self {
        let projects = projects_around(paths, roots);
        let mut inventory = Self::default();
        let mut seen = BTreeSet::new();
        let mut pending = projects.clone();
        while let Some(folder) = pending.pop() {
            if !seen.insert(folder.clone()) || folder.join(CACHE_TAG).exists() {
                continue;
            }
            match inventory.list(&folder) {
                // A link to a folder above the project would take in all of its neighbours.
                Ok(inner) => pending
                    .extend(inner.into_iter().filter(|it| !projects.iter().any(|top| top.starts_with(it)))),
                Err(cause) => inventory.failures.push(Error::read(&from_here(&folder), cause)),
            }
        }
        inventory.files.sort();
        inventory.links.sort();
        inventory
    }

    /// Adds a folder's files, and returns the folders that it has or links to.
    fn list(&mut self, folder: &Path) -> std::io::Result<Vec<PathBuf>> {
        let mut folders = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if GENERATED_FOLDERS.iter().any(|name| entry.file_name() == *name) {
                continue;
            }
            let place = entry.path();
            let kind = entry.file_type()?;
            if kind.is_dir() {
                folders.push(place);
            } else if kind.is_file() {
                self.files.push(place);
            } else if kind.is_symlink() {
                match canonical(&place) {
                    Ok(target) if target.is_dir() => folders.push(target),
                    Ok(target) if target.is_file() => self.files.push(place.clone()),
                    _ => continue,
                }
                self.links.push(place);
            }
        }
        Ok(folders)
    }

    /// Its files that pass a test, without a link whose target is there too.
    pub fn distinct_files(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<&Path> {
        let is_link = |file: &Path| self.links.binary_search_by(|link| link.as_path().cmp(file)).is_ok();
        let wanted = self.files.iter().map(PathBuf::as_path).filter(|file| is_wanted(file));
        let (links, mut files): (Vec<_>, Vec<_>) = wanted.partition(|file| is_link(file));
        let mut targets: BTreeSet<_> = files.iter().map(|file| file.to_path_buf()).collect();
        files.extend(
            links.into_iter().filter(|link| canonical(link).is_ok_and(|target| targets.insert(target))),
        );
        files.sort();
        files
    }
}
