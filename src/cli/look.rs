//! The theme and the figure that a command draws with. One that is broken gives a warning, and the default is used.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Console;
use crate::base::escape::shown;
use crate::base::words::Keyword;
use crate::json::{Diagnostic, Error};
use crate::model::rig::Figure;
use crate::model::theme::lints::UNUSABLE_FONT;
use crate::model::theme::{Bundled, Theme};
use crate::project::{Asset, Config};
use crate::sources::Roots;

#[derive(clap::Args)]
pub(super) struct ThemeArg {
    /// A theme file, or dark, light or high-contrast [default: dark]
    #[arg(long, value_name = "FILE|NAME", env = "STICKSTAGE_THEME")]
    theme: Option<PathBuf>,
}

impl ThemeArg {
    /// The file or name that is asked for, here or in the settings.
    pub fn chosen<'a>(&'a self, config: &'a Config) -> Option<&'a Path> {
        self.theme.as_deref().or(config.theme.as_deref())
    }

    /// Only what the option asks for.
    pub fn given(self) -> Option<PathBuf> {
        self.theme
    }

    /// With a file to use if no theme is asked for.
    pub fn or(&self, default: Option<PathBuf>, config: &Config) -> Self {
        Self { theme: self.chosen(config).map(PathBuf::from).or(default) }
    }

    /// The theme of each asset, in order. Each theme is loaded once.
    pub fn load_for(&self, assets: &[Asset], console: &mut Console) -> Vec<Arc<Theme>> {
        let mut loaded = BTreeMap::new();
        let mut theme_of = |config| {
            loaded.entry(self.chosen(config)).or_insert_with(|| Arc::new(self.load(config, console))).clone()
        };
        assets.iter().map(|asset| theme_of(&asset.config)).collect()
    }

    /// Like [`ThemeArg::load_for`], for a check, which must not pass or record with a stand-in for a theme's file.
    pub fn load_for_check(&self, assets: &[Asset], console: &mut Console) -> Result<Vec<Arc<Theme>>, Error> {
        let chosen: BTreeSet<_> = assets.iter().filter_map(|asset| self.chosen(&asset.config)).collect();
        for file in chosen.into_iter().filter(|path| path.extension().is_some()) {
            let (_, diagnostics) = Theme::open(file, &Roots::on_disk())?;
            if let Some(fault) = diagnostics.into_iter().find(|found| found.rule == &UNUSABLE_FONT) {
                return Err(Error::invalid(file, fault));
            }
        }
        Ok(self.load_for(assets, console))
    }

    pub fn load(&self, config: &Config, console: &mut Console) -> Theme {
        let Some(path) = self.chosen(config) else { return Bundled::Dark.theme() };
        if let Some(bundled) = path.to_str().and_then(Bundled::parse)
            && !path.is_file()
        {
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
        or_warn(path, Theme::open(path, &Roots::on_disk()), "the default theme", console)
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
    match loaded {
        Ok((value, diagnostics)) => {
            console.warn_about(path, &diagnostics);
            Some(value)
        }
        Err(error) => {
            console.warn(format!("{error}; {fallback} is used"));
            None
        }
    }
}
