//! Where a project ends, and so where a command may write.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::disk::is_project;
use super::paths::{from_here, resolved, written_place};
use crate::base::escape::{portable, shown};
use crate::json::Error;

pub(crate) const GIT_FOLDER: &str = ".git";

/// The top of the repository that a file or folder is in. This needs no `git` program.
pub(crate) fn repository_of(path: &Path) -> Option<PathBuf> {
    resolved(path).ancestors().find(|above| above.join(GIT_FOLDER).exists()).map(Path::to_owned)
}

/// The repository that a path is in, and then each one that has the one before as a submodule.
pub(crate) fn repositories_of(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::iter::successors(repository_of(path), |inner| {
        let outer = repository_of(inner.parent()?)?;
        let name = portable(inner.strip_prefix(&outer).ok()?);
        let modules = fs::read_to_string(outer.join(".gitmodules")).ok()?;
        let mut settings = modules.lines().filter_map(|line| line.split_once('='));
        settings
            .any(|(key, value)| key.trim() == "path" && value.trim().trim_matches('"') == name)
            .then_some(outer)
    })
}

/// The outermost repository or, outside one, the outermost folder that is marked as a project.
fn marked_project_of(path: &Path) -> Option<PathBuf> {
    let outermost =
        || resolved(path).ancestors().filter(|above| is_project(above)).last().map(Path::to_owned);
    repositories_of(path).last().or_else(outermost)
}

/// The folder that holds whatever may refer to a file or a folder.
pub(crate) fn project_of(path: &Path) -> PathBuf {
    if let Some(top) = marked_project_of(path) {
        return top;
    }
    let place = resolved(path);
    let here = resolved(Path::new("."));
    let folder = place.ancestors().find(|above| above.is_dir()).unwrap_or(&place);
    let beside_scenes = folder.ancestors().take(4).find(|above| above.join("scenes").is_dir());
    let candidates = [Some(folder), beside_scenes, place.starts_with(&here).then_some(&here)];
    candidates.into_iter().flatten().min_by_key(|folder| folder.as_os_str().len()).unwrap_or(folder).into()
}

/// Each path that is a folder, and the folder of each that is not, once.
pub(crate) fn folders_of(paths: &[PathBuf]) -> BTreeSet<PathBuf> {
    let folder = |path: &PathBuf| {
        Path::new(".").join(if path.is_dir() { path } else { path.parent().unwrap_or(path) })
    };
    paths.iter().map(folder).collect()
}

/// The places that a command may write to. A link or a setting from a stranger can lead to any other.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Boundary(HashSet<PathBuf>);

impl Boundary {
    /// The paths that the user has named, wherever their links lead, and the projects that they are in.
    pub fn around(named: &[PathBuf]) -> Self {
        let projects = folders_of(named).into_iter().map(|folder| project_of(&folder));
        Self(projects.chain(named.iter().map(|path| written_place(path))).collect())
    }

    /// `place` has every link resolved. Git's own files are never part of a project.
    pub fn holds(&self, place: &Path) -> bool {
        let is_gits =
            |path: &Path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(GIT_FOLDER));
        place.ancestors().take_while(|above| !is_gits(above)).any(|above| self.0.contains(above))
    }

    /// Refuses a path that leads outside.
    pub fn check(&self, path: &Path) -> Result<(), Error> {
        let place = written_place(path);
        if self.holds(&place) { Ok(()) } else { Err(outside(path, &place)) }
    }
}

pub(super) fn outside(path: &Path, place: &Path) -> Error {
    Error::refusal(path, format!("it leads to {}, which is outside the project", shown(&from_here(place))))
}
