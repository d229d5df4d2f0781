//! What the editor keeps for itself, outside the user's library: autosaves and settings.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::document::{Document, Error};
use crate::library;

#[derive(Clone)]
pub(crate) struct Store {
    folder: PathBuf,
}

/// One snap setting is shared by every mode of every editor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub snap: bool,
    pub show_grid: bool,
    pub grid_size: f64,
}

impl Settings {
    /// The grid size, if snapping is on.
    pub fn grid(&self) -> Option<f64> {
        self.snap.then_some(self.grid_size)
    }
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// An autosave is a plain copy of the file, so that it can be recovered by hand too.
    pub(super) fn autosave_of(&self, file: &Path) -> PathBuf {
        let real = fs::canonicalize(file).unwrap_or_else(|_| library::resolved(file));
        let name: String =
            real.file_name().unwrap_or_default().to_string_lossy().chars().rev().take(48).collect();
        let name = format!(
            "{:016x}-{}",
            xxh3_64(real.to_string_lossy().as_bytes()),
            name.chars().rev().collect::<String>()
        );
        self.folder.join("autosave").join(name)
    }

    fn settings_file(&self) -> PathBuf {
        self.folder.join("settings.json")
    }

    /// What has been saved wins. The grid size is otherwise the theme's.
    pub fn settings(&self, theme_grid_size: f64) -> Settings {
        let saved = Document::open(&self.settings_file())
            .ok()
            .and_then(|file| file.read(|root, _| Ok(root.to_value())).value)
            .unwrap_or_default();
        Settings {
            snap: saved["snap"].as_bool().unwrap_or(false),
            show_grid: saved["show_grid"].as_bool().unwrap_or(false),
            grid_size: saved["snap_size"].as_f64().filter(|size| *size >= 1.0).unwrap_or(theme_grid_size),
        }
    }

    /// Saves only what differs from `before`, so that the rest keeps following the theme.
    pub fn save_settings(&self, before: Settings, now: Settings) -> Result<(), Error> {
        let members = |settings: Settings| {
            [
                ("snap", json!(settings.snap)),
                ("show_grid", json!(settings.show_grid)),
                ("snap_size", json!(settings.grid_size)),
            ]
        };
        let sound = Document::open(&self.settings_file())
            .ok()
            .filter(|file| file.read(|root, _| root.top_object("settings").map(drop)).value.is_some());
        let file = sound.unwrap_or_else(|| Document::new("{\n  \"version\": \"1.0\"\n}\n"));
        let changed: Vec<(&str, Value)> =
            members(now).into_iter().filter(|member| !members(before).contains(member)).collect();
        file.patched(
            &file.edit(|edit, root| {
                changed.into_iter().for_each(|(key, value)| edit.set(root, key, value, &[]))
            }),
        )
        .save(&self.settings_file())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_first_release_stored_is_found() {
        let store = Store::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/0.1"));
        assert_eq!(store.settings(15.0), Settings { snap: true, show_grid: true, grid_size: 25.0 });
        #[cfg(unix)]
        assert_eq!(
            store.autosave_of(Path::new("/nowhere/all.prop")),
            store.folder.join("autosave/a92049679d8ee818-all.prop")
        );
    }
}
