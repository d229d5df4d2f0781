//! What the editor keeps for itself, outside the user's library: autosaves and settings.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::autosave::Autosaves;
use crate::json::{Document, Error};

#[derive(Clone)]
pub(crate) struct Store {
    folder: PathBuf,
}

/// One snap setting is shared by every mode of every editor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GridSettings {
    pub snap: bool,
    pub show_grid: bool,
    pub grid_size: f64,
}

impl GridSettings {
    /// The grid size, if snapping is on.
    pub fn grid(&self) -> Option<f64> {
        self.snap.then_some(self.grid_size)
    }
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn autosaves(&self) -> Autosaves {
        Autosaves { state_folder: self.folder.clone() }
    }

    fn settings_file(&self) -> PathBuf {
        self.folder.join("settings.json")
    }

    /// What has been saved wins. The grid size is otherwise the theme's.
    pub fn settings(&self, theme_grid_size: f64) -> GridSettings {
        let saved = Document::open(&self.settings_file())
            .ok()
            .and_then(|file| file.read(|root, _| Ok(root.to_value())).value)
            .unwrap_or_default();
        GridSettings {
            snap: saved["snap"].as_bool().unwrap_or(false),
            show_grid: saved["show_grid"].as_bool().unwrap_or(false),
            grid_size: saved["snap_size"].as_f64().filter(|size| *size >= 1.0).unwrap_or(theme_grid_size),
        }
    }

    /// Saves only what differs from `before`, so that the rest keeps following the theme.
    pub fn save_settings(&self, before: GridSettings, now: GridSettings) -> Result<(), Error> {
        let members = |settings: GridSettings| {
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
        let patch = file.edit(|edit, root| {
            for (key, value) in changed {
                edit.set(root, key, value, &[]);
            }
        });
        file.patched(&patch).save(&self.settings_file())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::editor::autosave::slot_name;

    #[test]
    fn what_the_first_release_stored_is_found() {
        let store = Store::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/0.1"));
        assert_eq!(store.settings(15.0), GridSettings { snap: true, show_grid: true, grid_size: 25.0 });
        #[cfg(unix)]
        assert_eq!(slot_name(Path::new("/nowhere/all.prop"), 1), "a92049679d8ee818-all.prop");
    }
}
