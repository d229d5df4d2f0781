//! `stickstage completions` and `stickstage man`.

use std::path::{Path, PathBuf};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, Console, Problem};
use crate::document::escape::shown;
use crate::document::words::counted;
use crate::document::write;
use crate::project::output::OutputKind;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  source <(stickstage completions bash)\n  \
    stickstage completions fish > ~/.config/fish/completions/stickstage.fish")]
pub(super) struct CompletionsArgs {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// Print the man page, or write one for every command
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage man | man -l -\n  stickstage man -o ~/.local/share/man/man1")]
pub(super) struct ManArgs {
    /// A folder for the pages
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace files that are not pages of stickstage
    #[arg(long)]
    force: bool,
}

pub(super) fn completions(args: CompletionsArgs, console: &mut Console) -> Result<(), Problem> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "stickstage", &mut script);
    console.bytes(&script);
    Ok(())
}

pub(super) fn man(args: ManArgs, console: &mut Console) -> Result<(), Problem> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    match args.output {
        None => console.bytes(&page(&command).1),
        Some(folder) => {
            let count = write_pages(&command, &folder, args.force)?;
            console.line(format!("Wrote {} to {}", counted(count, "page"), shown(&folder)));
        }
    }
    Ok(())
}

/// A page's file name and content.
fn page(command: &Command) -> (String, Vec<u8>) {
    let man = Man::new(command.clone()).source(concat!("stickstage ", env!("CARGO_PKG_VERSION")));
    let mut roff = Vec::new();
    man.render(&mut roff).expect("memory takes every write");
    (man.get_filename(), roff)
}

fn write_pages(command: &Command, folder: &Path, force: bool) -> Result<usize, Problem> {
    let (name, roff) = page(command);
    let path = folder.join(name);
    OutputKind::ManPage.check(&path, force)?;
    write::derived(&path, &roff)?;
    command.get_subcommands().try_fold(1, |count, inner| Ok(count + write_pages(inner, folder, force)?))
}
