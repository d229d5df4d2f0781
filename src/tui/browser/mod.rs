//! The library browser: props and scenes under a folder, with the selected one's picture and findings.

mod draw;
mod marked;
mod moving;
mod query;
mod row;
mod state;

use std::path::PathBuf;

use crossterm::event::{Event, MouseEvent, MouseEventKind};
use ratatui::layout::Rect;

use query::Query;
pub(super) use state::Browser;
use state::Command;

use super::anchors::preset_menu;
use super::context::{Context, Navigation};
use super::dialog::TextField;
use super::env::Env;
use super::files;
use super::keymap::{Section, bind};
use super::screen::{Screen, Status};
use super::surface::Surface;
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::editor::{Outcome, cycled};

impl Browser {
    fn toggle_mark(&mut self, path: PathBuf) {
        let was_marked = self.marked.remove(&path);
        if !was_marked {
            self.marked.insert(path);
        }
    }

    fn ask_for_new_file(&self, extensions: &'static [&'static str], cx: &mut Context<'_, Self>) -> Outcome {
        let folder: PathBuf = self.folder.components().filter(|part| part.as_os_str() != ".").collect();
        let title = format!("New {}", extensions[0]);
        // Joining nothing ends the folder with a separator.
        cx.ask(files::ask_path(&title, &folder.join(""), extensions, |_, cx, path| {
            files::require_new(&path)?;
            cx.go(Navigation::Open(path))
        }))
    }

    /// The listed props, or only the marked ones if any are.
    fn props_to_review(&self) -> Vec<PathBuf> {
        let listed = self.visible.iter().map(|index| &self.entries[*index]);
        let props = listed.filter(|entry| {
            entry.asset.kind == FileKind::Prop && entry.stray.is_none() && !entry.asset.is_alias
        });
        let paths = props.map(|entry| entry.asset.path.clone());
        paths.filter(|path| self.marked.is_empty() || self.marked.contains(path)).collect()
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
                opened_by: &[],
                bindings: &[
                    bind("enter", &[EndFilter { keep: true }], "keep", "Keep the filter"),
                    bind("esc", &[EndFilter { keep: false }], "clear", "Clear the filter"),
                    bind("up down", &[Move(-1), Move(1)], "select", "Select the {previous|next} file"),
                ],
            },
            Section {
                title: "Library",
                when: |browser| !browser.filtering,
                opened_by: &[],
                bindings: &[
                    bind("up down k j", &[Move(-1), Move(1)], "select", "Select the {previous|next} file"),
                    bind("pageup pagedown", &[Move(-15), Move(15)], "", "{up|down} a page"),
                    bind("home end", &[Move(isize::MIN), Move(isize::MAX)], "", "{first|last} file"),
                    bind("enter", &[Open], "edit", "Edit, on the selected finding"),
                    bind("tab backtab", &[Finding(1), Finding(-1)], "finding", "{next|previous} finding"),
                    bind("/", &[Filter], "filter", "Filter by path"),
                    bind("f", &[Filters], "", "Filter by use, art, role or material"),
                    bind("m f2", &[MoveFile], "", "Move or rename, and mend the scenes"),
                    bind("esc", &[EndFilter { keep: false }], "", "Clear the filter"),
                    bind("space", &[Mark], "mark", "Mark or unmark"),
                    bind("a", &[MarkAll], "", "Mark all, or none"),
                    bind("N", &[Normalize], "normalize", "Normalize the marked props"),
                    bind("p", &[Preset], "preset", "Apply a preset to the marked props"),
                    bind("g", &[Review], "grips", "Review grips, the least certain first"),
                    bind("n", &[New(&["prop"])], "new", "New prop"),
                    bind("s", &[New(&["scene"])], "", "New scene"),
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
                if let Some(path) = path {
                    self.toggle_mark(path);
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
                    self.filter = TextField::default();
                    self.apply_filter(path);
                }
            }
            Command::Filters => return cx.ask(Self::filters()),
            Command::MoveFile => return self.ask_where_to(cx),
            Command::Refresh => {
                self.scan(cx.env)?;
                return cx.say(format!("Found {}", counted(self.entries.len(), "file")));
            }
            Command::New(extensions) => return self.ask_for_new_file(extensions, cx),
            Command::Normalize => return self.normalize(cx),
            Command::Preset => {
                // With no props to change, this refuses before the menu is shown.
                self.targets()?;
                return cx.ask(preset_menu(Self::preset));
            }
            Command::Review => return cx.go(Navigation::Review(self.props_to_review())),
            Command::Quit => return cx.go(Navigation::Back),
        }
        Ok(())
    }

    fn type_text(&mut self, event: &Event) -> bool {
        let typed = self.filtering && self.filter.handle(event);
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

    fn opened(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        self.scan(cx.env)
    }

    fn resumed(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        self.scan(cx.env)
    }

    fn draw(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        draw::draw(self, area, surface);
    }

    fn status(&self, _: &Env) -> Status {
        if let Some(advice) = Query::parse(self.filter.text()).advice {
            return Status::of(advice);
        }
        let marked =
            if self.marked.is_empty() { String::new() } else { format!(", {} marked", self.marked.len()) };
        Status::of(format!("{} of {}{marked}", self.visible.len(), counted(self.entries.len(), "file")))
    }
}
