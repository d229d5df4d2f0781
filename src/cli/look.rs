//! The theme and the figure that a command draws with. A broken one warns, and never stops it.

use std::path::{Path, PathBuf};

use super::Console;
use crate::document::escape::shown;
use crate::document::words::Keyword;
use crate::document::{Diagnostic, Error};
use crate::library;
use crate::rig::Figure;
use crate::theme::{Bundled, Theme};

#[derive(clap::Args)]
pub(super) struct ThemeArg {
    /// A theme file, or dark, light or high-contrast [default: dark]
    #[arg(long, value_name = "FILE|NAME", env = "STICKSTAGE_THEME")]
    theme: Option<PathBuf>,
}

impl ThemeArg {
    /// The file or name that is asked for, here or in the settings.
    pub fn chosen(&self, console: &Console) -> Option<PathBuf> {
        self.theme.clone().or_else(|| console.config.theme.clone())
    }

    pub fn load(&self, console: &mut Console) -> Theme {
        let Some(path) = &self.chosen(console) else { return Bundled::Dark.theme() };
        if let Some(bundled) = path.to_str().and_then(Bundled::parse).filter(|_| !path.is_file()) {
            return bundled.theme();
        }
        if !path.exists() && path.extension().is_none() {
            let advice = Bundled::advice(&path.to_string_lossy());
            console.warn(format!(
                "there is no theme \"{}\", so the default theme is used; {advice}",
                shown(path)
            ));
            return Bundled::Dark.theme();
        }
        or_warn(path, library::load_theme(path), "the default theme", console)
            .unwrap_or_else(|| Bundled::Dark.theme())
    }
}

pub(super) fn figure(path: Option<&Path>, console: &mut Console) -> Figure {
    path.and_then(|path| or_warn(path, Figure::load(path), "the built-in figure", console))
        .unwrap_or_default()
}

fn or_warn<T>(
    path: &Path,
    loaded: Result<(T, Vec<Diagnostic>), Error>,
    fallback: &str,
    console: &mut Console,
) -> Option<T> {
    let (value, diagnostics) =
        loaded.map_err(|error| console.warn(format!("{error}; {fallback} is used"))).ok()?;
    console.warn_about(path, &diagnostics);
    Some(value)
}
