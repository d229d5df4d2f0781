//! The files that the browser lists, and which of them are selected.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::query::Query;
use super::row::BrowserRow;
use crate::base::escape::portable;
use crate::base::kind::FileKind;
use crate::check::Checker;
use crate::editor::{Outcome, Stray, refuse};
use crate::fs::paths::resolved;
use crate::project::{self, Index};
use crate::tui::context::{Context, Navigation};
use crate::tui::dialog::{Menu, TextField};
use crate::tui::env::Env;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum Command {
    Move(isize),
    /// A second click on a row opens it.
    Row(usize),
    Finding(isize),
    OpenFinding(usize),
    Open,
    Mark,
    MarkAll,
    Filter,
    EndFilter {
        keep: bool,
    },
    Filters,
    MoveFile,
    Refresh,
    New(&'static [&'static str]),
    Normalize,
    Preset,
    Review,
    Quit,
}

pub(in crate::tui) struct Browser {
    pub(super) folder: PathBuf,
    pub(super) entries: Vec<BrowserRow>,
    pub(super) index: Index,
    /// The entries that pass the filter.
    pub(super) visible: Vec<usize>,
    /// A place in `visible`.
    pub(super) selected: usize,
    pub(super) finding: Option<usize>,
    pub(super) marked: BTreeSet<PathBuf>,
    pub(super) filter: TextField,
    pub(super) filtering: bool,
}

impl Browser {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            entries: Vec::new(),
            index: Index::default(),
            visible: Vec::new(),
            selected: 0,
            finding: None,
            marked: BTreeSet::new(),
            filter: TextField::default(),
            filtering: false,
        }
    }

    pub(super) fn current(&mut self) -> Option<&mut BrowserRow> {
        self.entries.get_mut(*self.visible.get(self.selected)?)
    }

    /// The scenes that use a file, named from the browser's folder.
    pub(super) fn users_of(&self, place: &Path) -> Vec<String> {
        let folder = resolved(&self.folder);
        let name = |path: &Path| pathdiff::diff_paths(resolved(path), &folder).unwrap_or_else(|| path.into());
        self.index.users_of(place).iter().map(|user| portable(&name(&user.path))).collect()
    }

    /// Looks at the folder again, keeping the selection on its file.
    pub(super) fn scan(&mut self, env: &mut Env) -> Outcome {
        env.checker = Checker::new(env.workspace.roots.clone());
        let was = self.current().map(|entry| entry.asset.path.clone());
        // Broken settings are reported last, so that the files are still listed.
        let reloaded = env.workspace.configs.reloaded().map(Arc::new);
        if let Ok(configs) = &reloaded {
            env.workspace.configs = configs.clone();
        }
        let folders = std::slice::from_ref(&self.folder);
        let found = project::discover(
            folders,
            &[FileKind::Prop, FileKind::Scene, FileKind::Skit],
            &env.workspace.configs,
        );
        let strays =
            env.workspace.store.autosaves().strays(found.assets.iter().map(|asset| asset.path.as_path()));
        let strays = strays.into_iter().filter_map(BrowserRow::of_stray);
        self.entries = strays.chain(found.assets.into_iter().map(BrowserRow::of)).collect();
        self.index = Index::around(folders, &env.workspace.roots);
        let listed: BTreeSet<_> = self.entries.iter().map(|entry| &entry.asset.path).collect();
        self.marked.retain(|path| listed.contains(path));
        self.apply_filter(was);

        reloaded?;
        if let Some(error) = found.broken_configs.into_iter().next() {
            return Err(error.into());
        }
        found.failures.into_iter().next().map_or(Ok(()), |error| Err(error.into()))
    }

    pub(super) fn open(&mut self, finding: Option<usize>, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(entry) = self.current() else {
            return refuse("there is nothing to open; n makes a new prop");
        };
        let Some(stray) = entry.stray.clone() else {
            let path = entry.asset.path.clone();
            return cx.go(match finding {
                Some(finding) => Navigation::OpenAtFinding { path, finding },
                None => Navigation::Open(path),
            });
        };
        let home = self.home_for(&stray);
        cx.env.workspace.store.autosaves().reassign(&stray, &home)?;
        cx.go(Navigation::Open(home))
    }

    /// Where unsaved work was meant to go, or else a free name in this folder.
    fn home_for(&self, stray: &Stray) -> PathBuf {
        if stray.origin.is_absolute() && stray.origin.parent().is_some_and(Path::is_dir) {
            return stray.origin.clone();
        }
        let mut name = stray.origin.file_name().unwrap_or_default().to_string_lossy().into_owned();
        while self.folder.join(&name).symlink_metadata().is_ok() {
            name.insert_str(0, "recovered-");
        }
        self.folder.join(name)
    }

    pub(super) fn apply_filter(&mut self, keep: Option<PathBuf>) {
        self.visible = Query::parse(self.filter.text()).run(&self.entries, &self.index);
        let kept =
            self.visible.iter().position(|index| Some(&self.entries[*index].asset.path) == keep.as_ref());
        self.select(kept.unwrap_or(0));
    }

    /// The usual filters, which also show how one is typed.
    pub(super) fn filters() -> Menu<Self> {
        let terms = [
            ('u', "Unused by any scene", "is:unused"),
            ('d', "Same art as another", "is:duplicate"),
            ('g', "Without a grip", "without-role:grip"),
            ('r', "With a role…", "role:"),
            ('m', "Of a material…", "material:"),
        ];
        let mut menu = Menu::new("Only props", "");
        for (key, label, term) in terms {
            menu = menu.item(key, label, move |browser: &mut Self, _| {
                browser.filter = TextField::new(format!("{} {term}", browser.filter.text()).trim_start());
                browser.filtering = term.ends_with(':');
                browser.apply_filter(None);
                Ok(())
            });
        }
        menu
    }

    pub(super) fn select(&mut self, row: usize) {
        self.selected = row.min(self.visible.len().saturating_sub(1));
        self.finding = None;
    }
}
