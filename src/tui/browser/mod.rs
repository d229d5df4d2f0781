//! The library browser: props and scenes under a folder, with the selected one's picture and findings.

mod draw;
mod entry;
mod marked;
mod moving;
mod query;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossterm::event::{Event, MouseEvent, MouseEventKind};
use ratatui::layout::Rect;
use tui_input::Input;

use entry::{Details, Entry};
use query::Query;

use super::dialog::{Menu, edit_text};
use super::keymap::{Section, bind};
use super::layer::{Context, Navigation, Screen};
use super::prop::preset_menu;
use super::surface::Surface;
use super::{Env, files};
use crate::document::escape::{portable, shown};
use crate::document::words::counted;
use crate::editor::{Outcome, Stray, cycled, refuse};
use crate::library::{Kind, resolved};
use crate::project::{self, Index};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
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
    New(&'static str),
    Normalize,
    Preset,
    Review,
    Quit,
}

pub(super) struct Browser {
    folder: PathBuf,
    entries: Vec<Entry>,
    index: Index,
    /// The entries that pass the filter.
    visible: Vec<usize>,
    /// A place in `visible`.
    selected: usize,
    finding: Option<usize>,
    marked: BTreeSet<PathBuf>,
    filter: Input,
    filtering: bool,
}

impl Browser {
    pub fn new(folder: &Path) -> Self {
        let (entries, visible, marked) = Default::default();
        Self {
            folder: folder.into(),
            entries,
            index: Index::default(),
            visible,
            selected: 0,
            finding: None,
            marked,
            filter: Input::default(),
            filtering: false,
        }
    }

    fn current(&mut self) -> Option<&mut Entry> {
        self.entries.get_mut(*self.visible.get(self.selected)?)
    }

    /// The scenes that use a file, named from the browser's folder.
    fn users_of(&self, place: &Path) -> Vec<String> {
        let folder = resolved(&self.folder);
        let name = |path: &Path| pathdiff::diff_paths(resolved(path), &folder).unwrap_or_else(|| path.into());
        self.index.users_of(place).iter().map(|user| portable(&name(&user.path))).collect()
    }

    /// Looks at the folder again, keeping the selection on its file.
    fn scan(&mut self, env: &mut Env) -> Outcome {
        let was = self.current().map(|entry| entry.asset.path.clone());
        let reloaded =
            env.workspace.configs.reloaded().map(|configs| env.workspace.configs = Arc::new(configs));
        let found = project::discover(
            std::slice::from_ref(&self.folder),
            &[Kind::Prop, Kind::Scene],
            &env.workspace.configs,
        );
        let strays =
            env.workspace.store.autosaves().strays(found.assets.iter().map(|asset| asset.path.as_path()));
        let strays = strays.into_iter().filter_map(Entry::of_stray);
        self.entries = strays.chain(found.assets.into_iter().map(Entry::of)).collect();
        self.index = Index::around(std::slice::from_ref(&self.folder), &env.workspace.roots);
        let listed: BTreeSet<_> = self.entries.iter().map(|entry| &entry.asset.path).collect();
        self.marked.retain(|path| listed.contains(path));
        self.apply_filter(was);

        reloaded?;
        if let Some(error) = found.broken_configs.into_iter().next() {
            return Err(error.into());
        }
        found.failures.into_iter().next().map_or(Ok(()), |error| Err(error.into()))
    }

    fn open(&mut self, finding: Option<usize>, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(entry) = self.current() else {
            return refuse("there is nothing to open; n makes a new prop");
        };
        let Some(stray) = entry.stray.clone() else {
            return cx.go(Navigation::Open(entry.asset.path.clone(), finding));
        };
        let home = self.home_for(&stray);
        cx.env.workspace.store.autosaves().reassign(&stray, &home)?;
        cx.go(Navigation::Open(home, None))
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

    fn apply_filter(&mut self, keep: Option<PathBuf>) {
        self.visible = Query::parse(self.filter.value()).run(&self.entries, &self.index);
        let kept =
            self.visible.iter().position(|index| Some(&self.entries[*index].asset.path) == keep.as_ref());
        self.select(kept.unwrap_or(0));
    }

    /// The usual filters, which also show how one is typed.
    fn filters() -> Menu<Self> {
        let terms = [
            ('u', "Unused by any scene", "is:unused"),
            ('d', "Same art as another", "is:duplicate"),
            ('g', "Without a grip", "without-role:grip"),
            ('r', "With a role…", "role:"),
            ('m', "Of a material…", "material:"),
        ];
        terms.into_iter().fold(Menu::new("Only props", ""), |menu, (key, label, term)| {
            menu.item(key, label, move |browser: &mut Self, _| {
                browser.filter = Input::new(format!("{} {term}", browser.filter.value()).trim_start().into());
                browser.filtering = term.ends_with(':');
                browser.apply_filter(None);
                Ok(())
            })
        })
    }

    fn select(&mut self, row: usize) {
        (self.selected, self.finding) = (row.min(self.visible.len().saturating_sub(1)), None);
    }
}

impl Screen for Browser {
    type Command = Command;
    const KEYMAP: &'static [Section<Self, Command>] = {
        use Command::*;
        &[
            Section {
                title: "Filter",
                when: |browser| browser.filtering,
                bindings: &[
                    bind("enter", &[EndFilter { keep: true }], "keep", "Keep the filter"),
                    bind("esc", &[EndFilter { keep: false }], "clear", "Clear the filter"),
                    bind("up down", &[Move(-1), Move(1)], "select", "Select"),
                ],
            },
            Section {
                title: "Library",
                when: |browser| !browser.filtering,
                bindings: &[
                    bind("up down k j", &[Move(-1), Move(1)], "select", "Select"),
                    bind("pageup pagedown", &[Move(-15), Move(15)], "", "Up or down a page"),
                    bind("home end", &[Move(isize::MIN), Move(isize::MAX)], "", "First or last"),
                    bind("enter", &[Open], "edit", "Edit, on the selected finding"),
                    bind("tab backtab", &[Finding(1), Finding(-1)], "finding", "Next or previous finding"),
                    bind("/", &[Filter], "filter", "Filter by path"),
                    bind("f", &[Filters], "", "Filter by use, art, role or material"),
                    bind("m f2", &[MoveFile], "", "Move or rename, and mend the scenes"),
                    bind("esc", &[EndFilter { keep: false }], "", "Clear the filter"),
                    bind("space", &[Mark], "mark", "Mark or unmark"),
                    bind("a", &[MarkAll], "", "Mark all, or none"),
                    bind("N", &[Normalize], "normalize", "Normalize the marked props"),
                    bind("p", &[Preset], "preset", "Apply a preset to the marked props"),
                    bind("g", &[Review], "grips", "Review suggested grips for the props that have none"),
                    bind("n", &[New("prop")], "new", "New prop"),
                    bind("s", &[New("scene")], "", "New scene"),
                    bind("r f5", &[Refresh], "refresh", "Read the folder again"),
                    bind("q ctrl-q", &[Quit], "quit", "Quit"),
                ],
            },
        ]
    };

    fn command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let path = self.current().map(|entry| entry.asset.path.clone());
        match command {
            Command::Move(by) => self.select(self.selected.saturating_add_signed(by)),
            Command::Row(row) if row != self.selected => self.select(row),
            Command::Row(_) | Command::Open => return self.open(self.finding, cx),
            Command::OpenFinding(finding) => return self.open(Some(finding), cx),
            Command::Finding(by) => {
                let count = self.current().map_or(0, |entry| entry.details(cx.env).findings.len());
                self.finding = (count > 0).then(|| cycled(self.finding, by, count));
            }
            Command::Mark => {
                if let Some(path) = path.filter(|path| !self.marked.remove(path)) {
                    self.marked.insert(path);
                }
                self.select(self.selected + 1);
            }
            Command::MarkAll if self.marked.is_empty() => {
                self.marked =
                    self.visible.iter().map(|index| self.entries[*index].asset.path.clone()).collect()
            }
            Command::MarkAll => self.marked.clear(),
            Command::Filter => self.filtering = true,
            Command::EndFilter { keep } => {
                self.filtering = false;
                if !keep {
                    self.filter.reset();
                    self.apply_filter(path);
                }
            }
            Command::Filters => return cx.ask(Self::filters()),
            Command::MoveFile => return self.ask_where_to(cx),
            Command::Refresh => {
                return self
                    .scan(cx.env)
                    .and_then(|()| cx.say(format!("Found {}", counted(self.entries.len(), "file"))));
            }
            Command::New(extension) => {
                let start = self
                    .folder
                    .components()
                    .filter(|part| part.as_os_str() != ".")
                    .collect::<PathBuf>()
                    .join("");
                return cx.ask(files::ask_path(
                    &format!("New {extension}"),
                    &start,
                    extension,
                    |_, cx, path| match path.exists() {
                        true => refuse(format!("{} already exists", shown(&path))),
                        false => cx.go(Navigation::Open(path, None)),
                    },
                ));
            }
            Command::Normalize => return self.normalize(cx),
            Command::Preset => {
                return self.targets().and_then(|_| {
                    cx.ask(preset_menu(|browser: &mut Self, cx, preset| browser.preset(preset, false, cx)))
                });
            }
            Command::Review => {
                let listed = self.visible.iter().map(|index| &self.entries[*index]);
                let props = listed.filter(|entry| {
                    entry.asset.kind == Kind::Prop && entry.stray.is_none() && !entry.asset.is_alias
                });
                let paths = props.map(|entry| entry.asset.path.clone());
                return cx.go(Navigation::Review(
                    paths.filter(|path| self.marked.is_empty() || self.marked.contains(path)).collect(),
                ));
            }
            Command::Quit => return cx.go(Navigation::Back),
        }
        Ok(())
    }

    fn type_text(&mut self, event: &Event) -> bool {
        let typed = self.filtering && edit_text(&mut self.filter, event);
        if typed {
            self.apply_filter(None);
        }
        typed
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        match event.kind {
            MouseEventKind::ScrollUp => self.command(Command::Move(-1), cx),
            MouseEventKind::ScrollDown => self.command(Command::Move(1), cx),
            _ => Ok(()),
        }
    }

    fn shown(&mut self, _first: bool, cx: &mut Context<'_, Self>) -> Outcome {
        self.scan(cx.env)
    }

    fn draw(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        draw::draw(self, area, surface);
    }

    fn status(&self, _: &Env) -> (String, String) {
        if let Some(advice) = Query::parse(self.filter.value()).advice {
            return (advice, String::new());
        }
        let marked =
            if self.marked.is_empty() { String::new() } else { format!(", {} marked", self.marked.len()) };
        (format!("{} of {}{marked}", self.visible.len(), counted(self.entries.len(), "file")), String::new())
    }
}
