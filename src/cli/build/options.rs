//! What `build` is given, on the command line and in the settings.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::cli::args::{CacheArgs, Format};
use crate::cli::{Console, Problem, batch};
use crate::export::sink::Mode;
use crate::fs::boundary::Boundary;
use crate::fs::disk::godot_project_of;
use crate::fs::paths::resolved;
use crate::project::steps::Step;
use crate::project::{Asset, Config, DEFAULT_SNAPSHOT_DIR};

/// Run the imports and exports in stickstage.toml, doing only what is stale
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage build\n  stickstage build --check\n  stickstage build --watch"
)]
pub(in crate::cli) struct Args {
    /// Write nothing, and fail if anything is stale, missing or orphaned
    #[arg(long)]
    pub check: bool,
    /// Build again whenever a file changes
    #[arg(long, conflicts_with_all = ["check", "force"])]
    pub watch: bool,
    /// After a git merge, make conflicted exports and baselines again, and mark them as resolved
    #[arg(long, conflicts_with_all = ["check", "watch", "format"])]
    pub settle: bool,
    /// Replace files that stickstage didn't export, or that were edited since. It never replaces a prop
    #[arg(long, conflicts_with = "check")]
    force: bool,
    #[command(flatten)]
    pub cache: CacheArgs,
    /// How to print what was done
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    pub format: Format,
}

impl Args {
    pub(super) fn mode(&self) -> Mode {
        match (self.check, self.force) {
            (true, _) => Mode::Check,
            (false, true) => Mode::Force,
            (false, false) => Mode::Write,
        }
    }
}

/// The folder of the settings, from the working folder.
pub(super) fn home(config: &Config) -> PathBuf {
    let folder = config.file.as_deref().and_then(Path::parent).filter(|it| !it.as_os_str().is_empty());
    folder.unwrap_or(Path::new(".")).into()
}

/// The project's folder of baselines, from the working folder.
pub(super) fn baselines(config: &Config) -> PathBuf {
    config.snapshot_dir.clone().unwrap_or_else(|| home(config).join(DEFAULT_SNAPSHOT_DIR))
}

/// Settings may come from a stranger, so they write only to their own project, or to a Godot game.
pub(super) fn check_destination(to: &Path, config: &Config) -> Result<(), Problem> {
    let game = godot_project_of(&resolved(to));
    let allowed: Vec<_> = [home(config)].into_iter().chain(game).collect();
    Ok(Boundary::around(&allowed).check(to)?)
}

/// The files that a step takes. Finding none is worth a warning, unless its folder is just empty.
pub(super) fn taken_by(step: &Step, kinds: &[FileKind], console: &mut Console) -> Vec<Asset> {
    let is_empty = fs::read_dir(&step.folder).map(|mut entries| entries.next().is_none());
    let mut assets = match is_empty {
        Ok(true) => return Vec::new(),
        Err(_) if !step.folder.exists() => Vec::new(),
        _ => batch::search(std::slice::from_ref(&step.folder), kinds, console),
    };
    assets.retain(|asset| step.takes(&asset.place));
    if assets.is_empty() {
        console.warn(format!("the step to {} finds no file in {}", shown(&step.to), shown(&step.folder)));
    }
    assets
}
