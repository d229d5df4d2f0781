//! The files that a path could go on to, and the one that a mistyped path was meant for.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;

use super::choices::{Choice, Sort};
use super::view::View;
use crate::base::kind::FileKind;
use crate::base::words::nearest;
use crate::export::schema::TextKind;
use crate::fs::output::has_extension;
use crate::model::sound;
use crate::project::inventory::is_generated;
use crate::sources::Locator;

/// Editors ask again with each key, so a longer list would only be slower.
const MAX_FILES: usize = 200;
/// Folders that are searched for a file by its name alone, from the top of the project down.
const MAX_FOLDERS: usize = 200;
const RES: &str = "res://";

/// Looks for the files that one string of a file may name.
pub(in crate::lsp) struct Finder<'a> {
    view: View<'a>,
    locator: Locator,
    kind: TextKind,
}

/// `res://props/` and `sw`, for `res://props/sw`.
fn split(typed: &str) -> (&str, &str) {
    typed.split_at(typed.rfind(['/', '\\']).map_or(0, |at| at + 1))
}

fn shown(names: &[OsString]) -> impl Iterator<Item = &str> {
    names.iter().filter_map(|name| name.to_str()).filter(|name| !name.starts_with('.'))
}

fn has_part(name: &str, lowercase_part: &str) -> bool {
    name.to_lowercase().contains(lowercase_part)
}

impl<'a> Finder<'a> {
    /// `None` unless the string is a path.
    pub fn new(view: View<'a>, text_kind: Option<TextKind>) -> Option<Self> {
        let kind =
            text_kind.filter(|kind| matches!(kind, TextKind::File(_) | TextKind::Font | TextKind::Sound))?;
        Some(Self { view, locator: view.workspace.locator(view.file), kind })
    }

    fn suits(&self, name: &str) -> bool {
        match self.kind {
            TextKind::File(kind) => FileKind::of(name.as_ref()) == Some(kind),
            TextKind::Sound => has_extension(name.as_ref(), sound::EXTENSIONS),
            _ => has_extension(name.as_ref(), &["ttf", "otf", "ttc"]),
        }
    }

    /// Whole paths, for the start of one. Before the first slash they are from all over the project.
    pub fn choices(&self, typed: &str) -> Vec<Choice> {
        let (folder, part) = split(typed);
        let part = part.to_lowercase();
        let choice = |text, sort| Choice { text, sort, detail: None };
        let listing = self.view.workspace.listings.of(&self.locator.locate(folder));
        let mut choices = Vec::new();
        let mut folders: Vec<_> = shown(&listing.folders).map(|name| format!("{folder}{name}/")).collect();
        if folder.is_empty() {
            choices.extend(
                self.in_project(|name| has_part(name, &part))
                    .into_iter()
                    .map(|path| choice(path, Sort::File)),
            );
            folders.extend([RES.into(), "../".into()]);
        } else {
            let names = shown(&listing.files).filter(|name| has_part(name, &part) && self.suits(name));
            choices.extend(names.take(MAX_FILES).map(|name| choice(format!("{folder}{name}"), Sort::File)));
        }
        choices.extend(folders.into_iter().map(|path| choice(path, Sort::Folder)));
        choices
    }

    /// The path of each file with a wanted name, as the editor would write it.
    fn in_project(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let mut found = Vec::new();
        let mut pending = VecDeque::from([self.locator.locate(RES)]);
        for _ in 0..MAX_FOLDERS {
            let Some(folder) = pending.pop_front() else { break };
            let listing = self.view.workspace.listings.of(&folder);
            let names = shown(&listing.files).filter(|name| is_wanted(name) && self.suits(name));
            let names: Vec<_> = names.take(MAX_FILES - found.len()).collect();
            if let Some(first) = names.first() {
                let reference = self.locator.reference(&folder.join(first));
                found.extend(names.iter().map(|name| format!("{}{name}", split(&reference).0)));
            }
            let inner = shown(&listing.folders).take(MAX_FOLDERS).map(|name| folder.join(name));
            pending.extend(inner.filter(|inner| !is_generated(inner)));
        }
        found
    }

    /// What a path may have been meant to be, the likeliest first. There is nothing for one that is right.
    pub fn meant(&self, written: &str) -> Vec<String> {
        let respelled = self.respelled(written);
        if respelled.as_deref() == Some(&written.replace('\\', "/")) {
            return Vec::new();
        }
        // A file of exactly this name may have moved. One whose name is only similar is less likely.
        let name = split(written).1.to_lowercase();
        let keeps_name = |path: &String| split(path).1.to_lowercase() == name;
        let mut meant = Vec::from_iter(respelled.clone().filter(keeps_name));
        if meant.is_empty() {
            meant.extend(self.in_project(|other| other.to_lowercase() == name));
            meant.extend(respelled);
        }
        meant
    }

    /// The path with the nearest name at each step.
    fn respelled(&self, written: &str) -> Option<String> {
        let written = written.replace('\\', "/");
        let (scheme, rest) = written.split_at(written.find("://").map_or(0, |at| at + "://".len()));
        let (folders, name) = split(rest);
        let mut path = scheme.to_owned();
        for folder in folders.split_inclusive('/').map(|folder| folder.trim_end_matches('/')) {
            let listing = self.view.workspace.listings.of(&self.locator.locate(&path));
            let is_a_name = !matches!(folder, "" | "." | "..") && !folder.ends_with(':');
            path += if is_a_name { nearest_name(folder, shown(&listing.folders))? } else { folder };
            path += "/";
        }
        let listing = self.view.workspace.listings.of(&self.locator.locate(&path));
        Some(path + nearest_name(name, shown(&listing.files).filter(|name| self.suits(name)))?)
    }
}

/// Extensions are left out, since every candidate has the same one.
fn nearest_name<'a>(written: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let stem = |name: &str| Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let names: Vec<_> = names.collect();
    if let Some(same) = names.iter().find(|name| **name == written) {
        return Some(same);
    }
    let stems: Vec<_> = names.iter().map(|name| stem(name)).collect();
    let best = nearest(&stem(written), stems.iter().map(String::as_str))?;
    Some(names[stems.iter().position(|stem| stem == best)?])
}
