//! What `build` does: the `[[import]]` tables that have a `to`, and the `[[export]]` tables.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::pattern;
use crate::base::words::keywords;

keywords! {
    pub(crate) enum ExportFormat {
        Godot = "godot",
        Svg = "svg",
        Atlas = "atlas",
        Thumbnails = "thumbnails",
        Catalog = "catalog",
    }
}

/// Some files, and where their outputs go. Paths are ready to use from the working folder.
#[derive(Debug)]
pub(crate) struct Step {
    /// `None` for every file.
    files: Option<Gitignore>,
    /// The deepest folder that holds all that the patterns can match. `to` mirrors it.
    pub folder: PathBuf,
    pub to: PathBuf,
}

#[derive(Debug)]
pub(crate) struct ExportStep {
    pub step: Step,
    pub format: ExportFormat,
    /// As they would be typed, such as `--scale=2`.
    pub options: Vec<String>,
    /// The line of the settings that it starts on.
    pub line: usize,
}

impl Step {
    /// `home` is the folder of the settings.
    pub(super) fn new(files: Option<Gitignore>, patterns: &[&str], home: &Path, to: PathBuf) -> Self {
        let mut folders = patterns.iter().filter(|it| !it.starts_with('!')).map(|it| fixed_folders(it, home));
        let mut shared = folders.next().unwrap_or_default();
        for other in folders {
            shared.truncate(shared.iter().zip(other).take_while(|(a, b)| **a == *b).count());
        }
        let folder = home.join(shared.iter().collect::<PathBuf>());
        Self { files, folder: if folder.as_os_str().is_empty() { ".".into() } else { folder }, to }
    }

    /// `place` has the links in its folders resolved.
    pub fn takes(&self, place: &Path) -> bool {
        pattern::takes(self.files.as_ref(), place)
    }
}

/// The folders that a pattern starts with, up to its first wildcard.
fn fixed_folders<'a>(pattern: &'a str, home: &Path) -> Vec<&'a str> {
    let names: Vec<_> = pattern.split('/').filter(|name| !name.is_empty() && *name != ".").collect();
    let is_fixed = |name: &&str| !name.contains(['*', '?', '[', '{', '\\']) && *name != "..";
    let mut fixed: Vec<_> = names.iter().copied().take_while(is_fixed).collect();
    if fixed.len() == names.len() && !home.join(fixed.iter().collect::<PathBuf>()).is_dir() {
        fixed.pop();
    }
    fixed
}
