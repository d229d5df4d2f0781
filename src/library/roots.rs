//! Resolves the paths that files use to name other files.

use std::fs;
use std::path::{Path, PathBuf};

use super::godot::{self, PROJECT_FILE};
use super::kind::resolved;
use crate::document::escape::portable;

pub(crate) const CONFIG_FILE: &str = "stickstage.toml";

/// Where `res://` and `user://` start, if the user has said.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roots {
    pub res: Option<PathBuf>,
    pub user: Option<PathBuf>,
}

/// Resolves the references of one file.
#[derive(Clone, Debug)]
pub(crate) struct Locator {
    folder: PathBuf,
    res: PathBuf,
    user: Option<PathBuf>,
}

fn is_project(folder: &Path) -> bool {
    [PROJECT_FILE, CONFIG_FILE].iter().any(|name| folder.join(name).is_file())
}

impl Roots {
    pub fn locator(&self, file: &Path) -> Locator {
        let folder = file.parent().unwrap_or(Path::new("")).to_owned();
        let res = self.res.clone().unwrap_or_else(|| {
            let real = fs::canonicalize(Path::new(".").join(&folder)).unwrap_or_else(|_| folder.clone());
            let marked = real.ancestors().find(|above| is_project(above));
            marked.or(real.parent()).unwrap_or(&real).to_owned()
        });
        Locator { folder, res, user: self.user.clone() }
    }
}

impl Locator {
    pub fn locate(&self, reference: &str) -> PathBuf {
        // People on Windows type backslashes, and the file must still open elsewhere.
        let reference = reference.replace('\\', "/");
        match reference.split_once("://") {
            Some(("res", rest)) => self.res.join(rest.trim_start_matches('/')),
            Some(("user", rest)) => self
                .user
                .clone()
                .unwrap_or_else(|| godot::user_folder(&self.res))
                .join(rest.trim_start_matches('/')),
            _ => self.folder.join(reference),
        }
    }

    /// How to refer to a file so that the reference survives a move to another machine: from
    /// `res://` in a marked project, and otherwise from the referring file's folder.
    pub fn reference(&self, file: &Path) -> String {
        let (file, res) = (resolved(file), resolved(&self.res));
        match file.strip_prefix(&res).ok().filter(|_| is_project(&res)) {
            Some(inside) => format!("res://{}", portable(inside)),
            None => portable(
                &pathdiff::diff_paths(&file, resolved(&Path::new(".").join(&self.folder))).unwrap_or(file),
            ),
        }
    }
}
