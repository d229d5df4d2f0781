//! Which `stickstage.toml` applies to a file: the nearest one above it, or else the working folder's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::config::{Config, ConfigError};
use crate::fs::paths::{from_here, resolved};
use crate::sources::CONFIG_FILE;

#[derive(Clone, Default)]
pub(crate) enum ConfigChoice {
    Nearest,
    /// This file, for every asset.
    File(PathBuf),
    #[default]
    None,
}

/// What a folder search passes over.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Ignoring {
    /// Hidden files, and whatever ignore files or the settings exclude.
    #[default]
    AsTold,
    Nothing,
}

/// The settings of every folder. Each file of settings is read once.
#[derive(Default)]
pub(crate) struct Configs {
    choice: ConfigChoice,
    pub ignoring: Ignoring,
    working: Arc<Config>,
    /// By folder, with links resolved.
    scopes: Mutex<HashMap<PathBuf, Scope>>,
}

/// What applies in one folder.
#[derive(Clone)]
pub(super) struct Scope {
    pub config: Result<Arc<Config>, ConfigError>,
    /// Whether settings further up ignore the folder that these are in.
    is_excluded: bool,
}

impl Scope {
    /// `place` has the links in its folders resolved.
    fn ignores(&self, place: &Path) -> bool {
        self.is_excluded || self.config.as_ref().is_ok_and(|config| config.ignores(place))
    }
}

impl Configs {
    pub fn load(choice: ConfigChoice, ignoring: Ignoring) -> Result<Self, ConfigError> {
        let file = match &choice {
            ConfigChoice::Nearest => {
                let here = resolved(Path::new("."));
                let mut candidates = here.ancestors().map(|folder| folder.join(CONFIG_FILE));
                candidates.find(|file| file.is_file()).map(|file| from_here(&file))
            }
            ConfigChoice::File(file) => Some(file.clone()),
            ConfigChoice::None => None,
        };
        let working = file.map(|file| Config::open(&file)).transpose()?.unwrap_or_default();
        Ok(Self { choice, ignoring, working: Arc::new(working), scopes: Mutex::default() })
    }

    /// The same choice, with every file read again.
    pub fn reloaded(&self) -> Result<Self, ConfigError> {
        Self::load(self.choice.clone(), self.ignoring)
    }

    /// The settings of the working folder.
    pub fn working(&self) -> &Arc<Config> {
        &self.working
    }

    /// The settings of a file or a folder.
    pub fn of(&self, path: &Path) -> Result<Arc<Config>, ConfigError> {
        self.scope(&resolved(path)).config
    }

    /// Whether the settings pass over a file, which need not exist.
    pub fn ignores(&self, file: &Path) -> bool {
        let place = resolved(file);
        self.ignores_in(&self.scope(place.parent().unwrap_or(&place)), &place)
    }

    /// `scope` is that of the folder of `place`.
    pub(super) fn ignores_in(&self, scope: &Scope, place: &Path) -> bool {
        self.ignoring == Ignoring::AsTold && scope.ignores(place)
    }

    pub(super) fn scope(&self, folder: &Path) -> Scope {
        let scopes = || self.scopes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = scopes().get(folder) {
            return known.clone();
        }
        let scope = self.read_scope(folder);
        scopes().insert(folder.into(), scope.clone());
        scope
    }

    fn read_scope(&self, folder: &Path) -> Scope {
        let working = Scope { config: Ok(self.working.clone()), is_excluded: false };
        if !matches!(self.choice, ConfigChoice::Nearest) || self.working.folder() == Some(folder) {
            return working;
        }
        let outer = folder.parent().map_or(working, |parent| self.scope(parent));
        let file = folder.join(CONFIG_FILE);
        if !file.is_file() {
            return outer;
        }
        Scope { config: Config::open(&from_here(&file)).map(Arc::new), is_excluded: outer.ignores(folder) }
    }
}
