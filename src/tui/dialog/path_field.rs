//! A path that is being typed, with the files that it could become.

use std::fs;
use std::path::{Path, PathBuf};

use crossterm::event::{Event, KeyCode};

use super::text_field::TextField;
use crate::editor::cycled;
use crate::fs::output::has_extension;
use crate::tui::fuzzy;

/// When the files of the folder are shown.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::tui) enum Listing {
    Always,
    AfterTab,
}

pub(super) struct PathField {
    pub field: TextField,
    extensions: &'static [&'static str],
    pub listing: Listing,
    /// Names in the typed folder that match the typed name. Those of folders end in `/`.
    pub names: Vec<String>,
    /// The text up to the last slash when `names` were found.
    folder: String,
    pub chosen: Option<usize>,
}

/// Without the quotes of a pasted path, and with `~` as the home folder.
pub(in crate::tui) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
}

fn name_start(text: &str) -> usize {
    text.rfind(['/', '\\']).map_or(0, |slash| slash + 1)
}

/// Whether an input begins an absolute path, which replaces the folder as well as the name.
fn starts_anew(event: &Event) -> bool {
    match event {
        Event::Key(key) => matches!(key.code, KeyCode::Char('/' | '~')),
        Event::Paste(text) => typed_path(text).is_absolute() || text.contains("://"),
        _ => false,
    }
}

impl PathField {
    /// The name in `start` is selected, so typing replaces it and keeps the folder.
    pub fn new(start: &str, extensions: &'static [&'static str], listing: Listing) -> Self {
        let field = TextField::selected_from(start, name_start(start));
        let mut path =
            Self { field, extensions, listing, names: Vec::new(), folder: String::new(), chosen: None };
        path.list();
        path
    }

    /// Returns whether the event was one that edits text.
    pub fn handle(&mut self, event: &Event) -> bool {
        if self.field.before_selection().is_some() && starts_anew(event) {
            self.field = TextField::default();
        }
        let is_edit = self.field.handle(event);
        if is_edit {
            self.list();
        }
        is_edit
    }

    /// Finds `names` for what has been typed.
    pub fn list(&mut self) {
        let typed = self.field.before_selection().unwrap_or(self.field.text());
        let (folder, start) = typed.split_at(name_start(typed));
        self.chosen = None;
        self.folder = folder.into();
        if self.listing == Listing::AfterTab {
            return;
        }
        let mut names = Vec::new();
        for entry in fs::read_dir(Path::new(".").join(typed_path(folder))).into_iter().flatten().flatten() {
            let Ok(name) = entry.file_name().into_string() else { continue };
            if name.starts_with('.') && !start.starts_with('.') {
                continue;
            }
            if has_extension(Path::new(&name), self.extensions) {
                names.push(name);
            } else if entry.path().is_dir() {
                names.push(name + "/");
            }
        }
        names.sort();
        let lowercase = start.to_lowercase();
        self.names =
            names.iter().filter(|name| name.to_lowercase().starts_with(&lowercase)).cloned().collect();
        if self.names.is_empty() {
            self.names =
                fuzzy::ranked(start, names.iter()).into_iter().map(|place| names[place].clone()).collect();
        }
    }

    /// Types as much as all the matches share. If that is no more, it goes through them one by one.
    pub fn complete(&mut self) {
        if self.listing == Listing::AfterTab {
            self.listing = Listing::Always;
            self.list();
        }
        let Some(first) = self.names.first() else { return };
        let ends = first.char_indices().map(|(at, c)| at + c.len_utf8());
        let shared =
            ends.take_while(|end| self.names.iter().all(|name| name.starts_with(&first[..*end]))).last();
        let completed = format!("{}{}", self.folder, &first[..shared.unwrap_or(0)]);
        let typed = self.field.before_selection().unwrap_or(self.field.text());
        if self.names.len() == 1 || (self.chosen.is_none() && completed.len() > typed.len()) {
            self.field = TextField::new(&completed);
            self.list();
        } else {
            self.step(1);
        }
    }

    pub fn step(&mut self, by: isize) {
        self.choose(cycled(self.chosen, by, self.names.len()));
    }

    pub fn choose(&mut self, index: usize) {
        if let Some(name) = self.names.get(index) {
            self.field = TextField::new(&format!("{}{name}", self.folder));
            self.chosen = Some(index);
        }
    }

    pub fn has_chosen_folder(&self) -> bool {
        self.chosen.is_some_and(|index| self.names[index].ends_with('/'))
    }
}
