//! `stickstage completions` and `stickstage man`.

use std::path::{Path, PathBuf};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Console, Problem};
use crate::base::escape::shown;
use crate::base::words::counted;
use crate::fs::output::OutputKind;
use crate::fs::write;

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

pub(super) fn completions(
    args: CompletionsArgs,
    mut cli: Command,
    console: &mut Console,
) -> Result<(), Problem> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "stickstage", &mut script);
    console.bytes(&script);
    Ok(())
}

pub(super) fn man(args: ManArgs, cli: Command, console: &mut Console) -> Result<(), Problem> {
    let mut command = cli.disable_help_subcommand(true);
    command.build();
    match args.output {
        None => console.bytes(&Page::of(&command).roff),
        Some(folder) => {
            let count = write_pages(&command, &folder, args.force)?;
            console.line(format!("Wrote {} to {}", counted(count, "page"), shown(&folder)));
        }
    }
    Ok(())
}

struct Page {
    file_name: String,
    roff: Vec<u8>,
}

impl Page {
    fn of(command: &Command) -> Self {
        let man = Man::new(command.clone()).source(concat!("stickstage ", env!("CARGO_PKG_VERSION")));
        let mut roff = Vec::new();
        man.render(&mut roff).expect("writing to a Vec can't fail");
        Self { file_name: man.get_filename(), roff }
    }
}

/// Writes the pages of a command and of all its subcommands, and returns how many there are.
fn write_pages(command: &Command, folder: &Path, force: bool) -> Result<usize, Problem> {
    let page = Page::of(command);
    let path = folder.join(page.file_name);
    OutputKind::ManPage.check(&path, force)?;
    write::derived(&path, &page.roff)?;
    let mut count = 1;
    for subcommand in command.get_subcommands() {
        count += write_pages(subcommand, folder, force)?;
    }
    Ok(count)
}
