//! `stickstage edit`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{RootArgs, word};
use super::look::{self, ThemeArg};
use super::{Console, Problem};
use crate::editor::{Store, Workspace};
use crate::fs::transaction::Writer;
use crate::project::problem::Status;
use crate::sources::Roots;
use crate::tui::{self, Graphics, OpenError};

/// Browse a library, edit a prop or a scene, or play a skit beside its text, in the terminal
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage edit props\n  stickstage edit props/sword.prop\n  stickstage edit new.scene"
)]
pub(super) struct Args {
    /// A folder, a .prop or .scene file (which may be new), a .skit or a .take
    #[arg(default_value = ".")]
    path: PathBuf,
    /// How to show pictures
    #[arg(long, default_value = "auto", value_parser = word::<Graphics>(), env = "STICKSTAGE_GRAPHICS")]
    graphics: Graphics,
    /// A .stk figure to hold props in previews [default: the built-in figure]
    #[arg(long, value_name = "FILE")]
    rig: Option<PathBuf>,
    /// Where to keep autosaves and settings [default: `stickstage` in your state folder]
    #[arg(long, value_name = "DIR", env = "STICKSTAGE_STATE_DIR")]
    state_dir: Option<PathBuf>,
    /// Print every key as Markdown, and exit
    #[arg(long)]
    keys: bool,
    #[command(flatten)]
    theme: ThemeArg,
    #[command(flatten)]
    roots: RootArgs,
}

/// The theme file of the Godot editor, if the project has one.
fn sandbox_theme(path: &Path, roots: &Roots) -> Option<PathBuf> {
    // A locator starts from a file, so a folder needs the name of one inside it.
    let inside = if path.is_dir() { path.join("any") } else { path.into() };
    Some(roots.locator(&inside).locate("res://sandbox_theme.json")).filter(|file| file.is_file())
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    if args.keys {
        console.print(tui::reference::keys());
        return Ok(());
    }
    let default_state_dir = || {
        dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir).join("stickstage")
    };
    let store = Store::new(args.state_dir.unwrap_or_else(default_state_dir));
    let config = console.configs.of(&args.path)?;
    let roots = args.roots.roots();
    let env = tui::Env::new(
        args.theme.or(sandbox_theme(&args.path, &roots), &config).load(&config, console),
        look::figure(args.rig.as_deref(), console),
        Workspace { store, roots, configs: console.configs.clone(), writer: Arc::new(Writer::for_editor()) },
        tui::Display::detect(args.graphics, console.ink.color),
    );
    let app = tui::App::open(&args.path, env).map_err(|error| match error {
        OpenError::File(error) => Problem::from(error),
        other => Problem::failure(other),
    })?;
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Problem::failure(
            "the editor needs a terminal; in a script, use `stickstage anchor` or `stickstage simulate`",
        ));
    }
    let farewell = tui::run(app);
    for note in &farewell.notes {
        console.note(note);
    }
    if farewell.interrupted {
        console.raise(Status::Failure);
    }
    Ok(())
}
