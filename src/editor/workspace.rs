//! What all open files share.

use std::path::Path;
use std::sync::Arc;

use super::store::Store;
use crate::check::Settings;
use crate::fs::paths::resolved;
use crate::fs::transaction::Writer;
use crate::project::Configs;
use crate::sources::Roots;

/// The editor's own storage, the asset roots and the project settings.
#[derive(Clone)]
pub(crate) struct Workspace {
    pub store: Store,
    pub roots: Roots,
    pub configs: Arc<Configs>,
    pub writer: Arc<Writer>,
}

impl Workspace {
    /// How a file is checked. Settings that can't be read have been reported when it was opened.
    pub fn check_settings(&self, file: &Path) -> Settings {
        self.configs.of(file).unwrap_or_default().for_checking(&resolved(file))
    }

    #[cfg(test)]
    pub fn in_folder(state: std::path::PathBuf) -> Self {
        let configs = Configs::load(crate::project::ConfigChoice::Nearest, Default::default()).unwrap();
        Self {
            store: Store::new(state),
            roots: Roots::on_disk(),
            configs: Arc::new(configs),
            writer: Arc::new(Writer::for_editor()),
        }
    }
}
