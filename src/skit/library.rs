//! Finding the project's prop or figure of some name.

use std::cell::OnceCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use super::read::words::key_of_text;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::model::builtin::Builtin;
use crate::sources::{Locator, is_project};

/// Folders that one search lists, at most, and how deep it goes.
const MAX_FOLDERS: usize = 2_000;
const MAX_DEPTH: usize = 8;
/// Where assets are kept, beside a skit and at the top of its project.
const SHELVES: [&str; 4] = ["props", "cast", "res://props", "res://cast"];
/// What a project has in bulk, with no asset in it.
const PASSED_OVER: [&str; 3] = ["snapshots", "target", "node_modules"];

pub(crate) struct Library<'a> {
    locator: &'a Locator,
    /// By the name that each has in a script.
    files: OnceCell<BTreeMap<(FileKind, String), PathBuf>>,
}

impl<'a> Library<'a> {
    pub fn new(locator: &'a Locator) -> Self {
        Self { locator, files: OnceCell::new() }
    }

    /// How the skit would refer to that file.
    pub fn find(&self, kind: FileKind, key: &str) -> Option<String> {
        Some(self.locator.reference(self.files().get(&(kind, key.into()))?))
    }

    pub fn names(&self, kind: FileKind) -> impl Iterator<Item = &str> + Clone {
        self.files().keys().filter(move |(own, _)| *own == kind).map(|(_, name)| name.as_str())
    }

    /// Of two with one name, the one beside the skit wins, then one on a shelf, and then the shallowest.
    fn files(&self) -> &BTreeMap<(FileKind, String), PathBuf> {
        self.files.get_or_init(|| {
            let mut files = BTreeMap::new();
            self.search(self.locator.locate("."), 0, &mut files);
            for shelf in SHELVES {
                self.search(self.locator.locate(shelf), MAX_DEPTH, &mut files);
            }
            let top = self.locator.locate("res://");
            if is_project(&*self.locator.sources, &top) {
                self.search(top, MAX_DEPTH, &mut files);
            }
            files
        })
    }

    fn search(&self, top: PathBuf, depth: usize, files: &mut BTreeMap<(FileKind, String), PathBuf>) {
        let mut folders = VecDeque::from([(top, depth)]);
        for _ in 0..MAX_FOLDERS {
            let Some((folder, depth)) = folders.pop_front() else { break };
            let mut names = self.locator.sources.names_in(&folder);
            names.sort();
            for name in names.iter().filter_map(|name| name.to_str()).filter(|name| !name.starts_with('.')) {
                let path = Path::new(name);
                match (FileKind::of(path), path.file_stem().and_then(|stem| stem.to_str())) {
                    (Some(kind @ (FileKind::Prop | FileKind::Figure)), Some(stem)) => {
                        files
                            .entry((kind, key_of_text(&stem.replace('-', " "))))
                            .or_insert_with(|| folder.join(name));
                    }
                    _ if depth > 0 && path.extension().is_none() && !PASSED_OVER.contains(&name) => {
                        folders.push_back((folder.join(name), depth - 1));
                    }
                    _ => {}
                }
            }
        }
    }
}

/// What the kit has of a kind, as a script names it.
pub(crate) fn names_in_kit(kind: FileKind) -> Vec<String> {
    let kit = if kind == FileKind::Prop { Builtin::ALL } else { &[] };
    kit.iter().map(|builtin| builtin.stem().replace('_', " ")).collect()
}
