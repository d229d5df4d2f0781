//! `stickstage mv`.

use std::path::PathBuf;

use super::apply::ApplyArgs;
use super::args::RootArgs;
use super::{Console, Problem};
use crate::refactor::moving::{self, Request};

/// Move files or folders, mend every reference to them, and take their baselines along
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage mv props/sword.prop props/weapons/sabre.prop\n  \
                  stickstage mv props/axe.prop props/bow.prop props/weapons/\n  stickstage mv props art --diff")]
pub(super) struct Args {
    /// Files or folders
    #[arg(value_name = "OLD", required = true)]
    sources: Vec<PathBuf>,
    /// The new name, or a folder to move into
    #[arg(value_name = "NEW")]
    destination: PathBuf,
    /// The folder of baselines [default: as for `snapshot`]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Go on even if a scene can't be read or is outside the project, or a link that a scene uses would break
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    apply: ApplyArgs,
    #[command(flatten)]
    roots: RootArgs,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let configs = console.configs.clone();
    let request = Request {
        sources: &args.sources,
        destination: &args.destination,
        roots: &args.roots.roots(),
        configs: &configs,
        baselines: args.dir.as_deref(),
        force: args.force,
    };
    args.apply.run(&request.named(), console, &|| moving::plan(&request));
    Ok(())
}
