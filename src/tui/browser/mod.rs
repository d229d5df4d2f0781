//! The library browser: props and scenes under a folder, with the selected one's picture and findings.

mod draw;
mod entry;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossterm::event::{Event, MouseEvent, MouseEventKind};
use ratatui::layout::Rect;
use tui_input::Input;

use entry::{Details, Entry};

use super::dialog::{Menu, edit_text};
use super::keymap::{Section, bind};
use super::layer::{Context, Navigation, Screen};
use super::prop::preset_menu;
use super::surface::Surface;
use super::{Env, files};
use crate::document::escape::shown;
use crate::document::words::counted;
use crate::document::{Diagnostic, Document, Patch};
use crate::editor::{Outcome, Refused, Stray, cycled, refuse};
use crate::handle::{self, NO_ART};
use crate::library::Kind;
use crate::project::{self, change};
use crate::prop::edit::{self, Change};
use crate::prop::{self, Preset, Prop};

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
        let wanted = self.filter.value().to_lowercase();
        let passes = |index: &usize| {
            wanted.split_whitespace().all(|word| self.entries[*index].name.to_lowercase().contains(word))
        };
        self.visible = (0..self.entries.len()).filter(passes).collect();
        let kept =
            self.visible.iter().position(|index| Some(&self.entries[*index].asset.path) == keep.as_ref());
        self.select(kept.unwrap_or(0));
    }

    fn select(&mut self, row: usize) {
        (self.selected, self.finding) = (row.min(self.visible.len().saturating_sub(1)), None);
    }

    /// The marked props, or else the selected one.
    fn targets(&mut self) -> Outcome<Vec<PathBuf>> {
        let mut paths: Vec<_> = self.marked.iter().cloned().collect();
        if paths.is_empty() {
            paths.extend(self.current().map(|entry| entry.asset.path.clone()));
        }
        let strays: Vec<_> = self.entries.iter().filter_map(|entry| entry.stray.as_ref()).collect();
        paths.retain(|path| {
            Kind::of(path) == Some(Kind::Prop) && strays.iter().all(|stray| stray.copy != *path)
        });
        if paths.is_empty() { refuse("select or mark some props first") } else { Ok(paths) }
    }

    /// Rewrites files one by one. One that fails doesn't stop the rest.
    fn rewrite(
        &mut self,
        paths: &[PathBuf],
        cx: &mut Context<'_, Self>,
        patch: impl Fn(&Document, &Path) -> Outcome<Patch>,
    ) -> Outcome {
        let rewrite = |path: &PathBuf| -> Outcome<bool> {
            change::rewrite(path, |document| {
                let patch = patch(document, path)?;
                let is_change = !patch.is_empty();
                Ok((patch, is_change))
            })
        };
        let results: Vec<_> = paths.iter().map(rewrite).collect();
        self.marked.clear();
        self.scan(cx.env)?;
        let changed = format!(
            "Changed {} of {}",
            results.iter().filter(|result| **result == Ok(true)).count(),
            counted(paths.len(), "file")
        );
        match results.into_iter().find_map(Result::err) {
            Some(Refused(reason)) => refuse(format!("{changed}. {reason}")),
            None => cx.say(changed),
        }
    }

    fn normalize(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let paths = self.targets()?;
        let findings =
            paths.iter().filter_map(|path| Prop::load(path).ok()).flat_map(|(_, findings)| findings);
        let lossy: Vec<_> = findings.filter(Diagnostic::is_lossy).collect();
        let question = lossy.first().map(|first| {
            format!("{} would discard a value. The first: {}.", counted(lossy.len(), "repair"), first.problem)
        });
        let repair = move |browser: &mut Self, cx: &mut Context<'_, Self>| {
            browser
                .rewrite(&paths, cx, |document, path| Ok(document.read(prop::read).usable(path)?.0.repairs))
        };
        match question {
            Some(question) => {
                cx.ask(Menu::new("Normalize?", question).cancel().item('n', "Normalize anyway", repair))
            }
            None => repair(self, cx),
        }
    }

    fn preset(&mut self, preset: Preset, force: bool, cx: &mut Context<'_, Self>) -> Outcome {
        let paths = self.targets()?;
        let change = |document: &Document, path: &Path, force| {
            let (prop, _) = Prop::from_document(document, path)?;
            let Some((anchors, _)) = handle::layout(&prop, preset, false) else {
                return refuse(format!("{}: {NO_ART}", shown(path)));
            };
            Ok(edit::change(document, &prop, &Change::Preset { preset, anchors: &anchors, force }))
        };
        let would_replace = |path: &&PathBuf| {
            Document::open(path).is_ok_and(|document| matches!(change(&document, path, false), Ok(Err(_))))
        };
        let count = paths.iter().filter(would_replace).count();
        if count > 0 && !force {
            let menu = Menu::new(
                "Replace anchors?",
                format!(
                    "The {preset} preset replaces the anchors of {}. This can't be undone.",
                    counted(count, "file")
                ),
            );
            return cx.ask(
                menu.cancel().item('r', "Replace them", move |browser: &mut Self, cx| {
                    browser.preset(preset, true, cx)
                }),
            );
        }
        self.rewrite(&paths, cx, |document, path| Ok(change(document, path, force)??.patch))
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
        let marked =
            if self.marked.is_empty() { String::new() } else { format!(", {} marked", self.marked.len()) };
        (format!("{} of {}{marked}", self.visible.len(), counted(self.entries.len(), "file")), String::new())
    }
}
