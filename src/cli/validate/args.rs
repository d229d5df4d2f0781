//! The options of `validate`.

use std::path::PathBuf;

use crate::check;
use crate::cli::args::RootArgs;
use crate::cli::buffer::BufferArg;
use crate::cli::changed::ChangedArg;
use crate::cli::look::ThemeArg;
use crate::cli::report::Format;
use crate::json::Lint;

/// Check assets, and say where each defect is and how to mend it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage validate props\n  stickstage validate --strict --format github\n  stickstage validate --allow missing-field --deny anchor-off-art --watch\n  stickstage validate --baseline known.json --changed origin/main\n  stickstage validate - --stdin-filename scenes/a.scene < unsaved.txt"
)]
pub(in crate::cli) struct Args {
    /// Files, or folders to search, or - for standard input
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) buffer: BufferArg,
    /// Fail on warnings too
    #[arg(long)]
    pub(super) strict: bool,
    /// Turn rules off, whatever stickstage.toml says
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = check::find_rule)]
    pub(super) allow: Vec<&'static Lint>,
    /// Make rules errors, whatever stickstage.toml says
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = check::find_rule)]
    pub(super) deny: Vec<&'static Lint>,
    /// Pass over what stickstage.toml ignores even if it is named, as a commit hook should
    #[arg(long)]
    pub(super) force_ignore: bool,
    #[command(flatten)]
    pub(super) changed: ChangedArg,
    /// Hide the findings that this file knows
    #[arg(long, value_name = "FILE")]
    pub(super) baseline: Option<PathBuf>,
    /// Make the present findings the known ones
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "watch"])]
    pub(super) write_baseline: Option<PathBuf>,
    /// Replace a file of another kind with the baseline
    #[arg(long, requires = "write_baseline")]
    pub(super) force: bool,
    /// Check again whenever a file changes
    #[arg(long)]
    pub(super) watch: bool,
    /// How to print findings
    #[arg(long, value_enum, default_value = "full", ignore_case = true)]
    pub(super) format: Format,
    #[command(flatten)]
    pub(super) roots: RootArgs,
    #[command(flatten)]
    pub(super) theme: ThemeArg,
}
