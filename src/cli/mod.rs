//! The command line: one file for each subcommand, and the plumbing that they share.

mod anchor;
mod args;
mod batch;
mod console;
mod diff;
mod edit;
mod explain;
mod init;
mod list;
mod look;
mod normalize;
mod outputs;
mod preset;
mod preview;
mod report;
mod snapshot;
mod theme;

mod simulate;
mod table;
mod thumbnail;
mod trace;
mod validate;

use std::num::NonZeroU8;
use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand};

use console::{Console, Problem};

/// Validate, normalize, render and simulate the assets of a 2D stickman sandbox.
#[derive(Parser)]
#[command(name = "stickstage", version, max_term_width = 100)]
#[command(
    after_help = "Exit codes: 0 fine; 1 findings, a failed check, a refused edit or an unusable asset; \
                        2 could not do the job."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", help_heading = "Global options")]
    jobs: Option<NonZeroU8>,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Validate(validate::Args),
    Explain(explain::Args),
    Normalize(normalize::Args),
    Preset(preset::Args),
    Anchor(anchor::Args),
    List(list::Args),
    Thumbnail(thumbnail::Args),
    Preview(preview::Args),
    Simulate(Box<simulate::Args>),
    Snapshot(snapshot::Args),
    Theme(theme::Args),
    Edit(edit::Args),
    Init(init::Args),
}

/// Runs the command line. This is the binary's entry point, and not part of the library's API.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut console = Console::new(cli.color, cli.jobs);
    let result = match cli.command {
        Command::Validate(args) => validate::run(args, &mut console),
        Command::Explain(args) => explain::run(args, &mut console),
        Command::Normalize(args) => normalize::run(args, &mut console),
        Command::Preset(args) => preset::run(args, &mut console),
        Command::Anchor(args) => anchor::run(args, &mut console),
        Command::List(args) => list::run(args, &mut console),
        Command::Thumbnail(args) => thumbnail::run(args, &mut console),
        Command::Preview(args) => preview::run(args, &mut console),
        Command::Simulate(args) => simulate::run(*args, &mut console),
        Command::Snapshot(args) => snapshot::run(args, &mut console),
        Command::Theme(args) => theme::run(args, &mut console),
        Command::Edit(args) => edit::run(args, &mut console),
        Command::Init(args) => init::run(args, &mut console),
    };
    if let Err(problem) = result {
        console.report(problem);
    }
    console.finish()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_arguments_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
