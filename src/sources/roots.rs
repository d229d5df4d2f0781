//! Resolves the paths that files use to name other files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::godot::{self, PROJECT_FILE};
use super::source::Sources;
use crate::base::escape::portable;
use crate::base::paths::flattened;

pub(crate) const CONFIG_FILE: &str = "stickstage.toml";

/// Where files come from, and where `res://` and `user://` start if the user has said.
#[derive(Clone)]
pub(crate) struct Roots {
    pub sources: Arc<dyn Sources>,
    pub res: Option<PathBuf>,
    pub user: Option<PathBuf>,
}

/// Resolves the references of one file.
#[derive(Clone)]
pub(crate) struct Locator {
    pub sources: Arc<dyn Sources>,
    folder: PathBuf,
    res: PathBuf,
    user: Option<PathBuf>,
}

pub(crate) fn is_project(sources: &dyn Sources, folder: &Path) -> bool {
    [PROJECT_FILE, CONFIG_FILE].iter().any(|name| sources.is_file(&folder.join(name)))
}

impl Roots {
    pub fn within(sources: Arc<dyn Sources>) -> Self {
        Self { sources, res: None, user: None }
    }

    /// The same sources, with the roots that a file's own place gives it.
    pub fn unset(&self) -> Self {
        Self::within(self.sources.clone())
    }

    pub fn locator(&self, file: &Path) -> Locator {
        let folder = file.parent().unwrap_or(Path::new("")).to_owned();
        let res = self.res.clone().unwrap_or_else(|| {
            let real = self.sources.place(&folder);
            let marked = real.ancestors().find(|above| is_project(&*self.sources, above));
            marked.or(real.parent()).unwrap_or(&real).to_owned()
        });
        Locator { sources: self.sources.clone(), folder, res, user: self.user.clone() }
    }
}

impl Locator {
    /// For the same file once it is at `place`. `moved` says where any other place will then be.
    pub fn after_move(&self, roots: &Roots, place: &Path, moved: impl Fn(&Path) -> PathBuf) -> Self {
        let res = self.sources.place(&self.res);
        let locator = roots.locator(place);
        let project_moves_too =
            is_project(&*self.sources, &res) && moved(&res) != res && place.starts_with(moved(&res));
        Self {
            res: if project_moves_too { moved(&res) } else { self.sources.place(&locator.res) },
            ..locator
        }
    }

    /// Whether a reference leads to a file.
    pub fn finds(&self, reference: &str) -> bool {
        self.sources.is_file(&self.locate(reference))
    }

    /// A reference to `target` in the style of `written`: with the same scheme where that can reach it, and the
    /// same slashes. It starts with the same folders too, unless a plain relative path is shorter.
    pub fn respelled(&self, written: &str, target: &Path) -> String {
        let plain = written.replace('\\', "/");
        let leading_to = |start: &str| {
            let folder = self.locate(start);
            let below = [flattened(&folder), self.sources.place(&folder)]
                .into_iter()
                .find_map(|folder| Some(target.strip_prefix(folder).ok()?.to_owned()))?;
            Some(format!("{start}{}", portable(&below)))
        };
        // The last slash of `res://` is the first that a kept start may end with.
        let scheme_end = plain.find("://").map_or(0, |at| at + 2);
        let starts =
            plain.rmatch_indices('/').filter(|(at, _)| *at >= scheme_end).map(|(at, _)| &plain[..=at]);
        let depth = |reference: &String| reference.trim_start_matches("./").split('/').count();
        let kept = starts.filter_map(leading_to).min_by_key(depth);
        let relative =
            pathdiff::diff_paths(target, self.sources.place(&self.folder)).unwrap_or_else(|| target.into());
        let relative = portable(&relative);
        let is_rooted = scheme_end > 0 || Path::new(&plain).is_absolute();
        let reference = kept.filter(|kept| is_rooted || depth(kept) <= depth(&relative)).unwrap_or(relative);
        if !written.contains('\\') {
            return reference;
        }
        // A scheme keeps its forward slashes.
        reference.replace('/', "\\").replacen(":\\\\", "://", 1)
    }

    pub fn locate(&self, reference: &str) -> PathBuf {
        // People on Windows type backslashes, and the file must still open elsewhere.
        let reference = reference.replace('\\', "/");
        match reference.split_once("://") {
            Some(("res", rest)) => self.res.join(rest.trim_start_matches('/')),
            Some(("user", rest)) => {
                let user = self.user.clone().unwrap_or_else(|| godot::user_folder(&*self.sources, &self.res));
                user.join(rest.trim_start_matches('/'))
            }
            _ => self.folder.join(reference),
        }
    }

    /// How to refer to a file so that the reference survives a move to another machine: from
    /// `res://` in a marked project, and otherwise from the referring file's folder.
    pub fn reference(&self, file: &Path) -> String {
        let file = self.sources.place(file);
        let res = self.sources.place(&self.res);
        match file.strip_prefix(&res) {
            Ok(inside) if is_project(&*self.sources, &res) => format!("res://{}", portable(inside)),
            _ => portable(&pathdiff::diff_paths(&file, self.sources.place(&self.folder)).unwrap_or(file)),
        }
    }
}
