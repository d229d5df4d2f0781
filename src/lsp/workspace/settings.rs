//! The server's options, and the settings and known findings that they lead to.

use std::path::{Path, PathBuf};

use crate::check;
use crate::fs::paths::resolved;
use crate::project::known::KnownFindingsFile;
use crate::project::problem::Problem;
use crate::project::{ConfigChoice, Configs, Ignoring};
use crate::sources::Roots;

/// They mean what they do for `validate`.
pub(crate) struct Options {
    pub roots: Roots,
    pub theme: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub config: ConfigChoice,
    pub ignoring: Ignoring,
}

pub(in crate::lsp) struct Settings {
    pub configs: Configs,
    pub known: Option<KnownFindingsFile>,
    theme: Option<PathBuf>,
}

impl Settings {
    /// One editor serves many projects with the same options, so a project need not have the baseline.
    pub(super) fn load(options: &Options) -> Result<Self, Problem> {
        let baseline = options.baseline.as_deref().filter(|path| path.exists());
        Ok(Self {
            configs: Configs::load(options.config.clone(), options.ignoring)?,
            known: baseline.map(KnownFindingsFile::open).transpose()?,
            theme: options.theme.clone(),
        })
    }

    pub fn for_checking(&self, place: &Path) -> Result<check::Settings, Problem> {
        let settings = self.configs.of(place)?.for_checking(place);
        Ok(check::Settings { theme: self.theme.clone().or(settings.theme), ..settings })
    }

    /// Whether these settings make a file the theme, whatever it is called.
    pub(super) fn has_theme(&self, place: &Path) -> bool {
        let theme = self.for_checking(place).ok().and_then(|settings| settings.theme);
        theme.is_some_and(|theme| resolved(&theme) == place)
    }
}
