//! `stickstage lsp`.

use std::path::PathBuf;

use super::Problem;
use super::args::{ConfigArgs, RootArgs};
use super::look::ThemeArg;
use crate::lsp::{self, Options};

/// Serve findings, completions and more to a text editor, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage lsp\n  stickstage lsp --baseline known.json\n\n\
    Your editor runs this command. Paths start at the folder that it has open.")]
pub(super) struct Args {
    /// Hide the findings that this file knows, if the project has it
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Does nothing. Some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    roots: RootArgs,
    #[command(flatten)]
    theme: ThemeArg,
}

pub(super) fn run(args: Args, config: &ConfigArgs) -> Result<(), Problem> {
    lsp::serve(Options {
        roots: args.roots.roots(),
        theme: args.theme.given(),
        baseline: args.baseline,
        config: config.choice(),
        ignoring: config.ignoring(),
    })
}
