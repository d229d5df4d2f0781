//! The command line: one file or folder for each subcommand, and the plumbing that they share.

mod anchor;
mod apply;
mod args;
mod batch;
mod buffer;
mod build;
mod changed;
mod compile;
mod console;
mod diff;
#[cfg(feature = "editor")]
mod edit;
mod explain;
mod export;
mod fmt;
mod help;
mod import;
mod init;
mod list;
mod look;
mod lsp;
mod manual;
mod merge;
mod mv;
mod normalize;
mod outputs;
mod patch;
mod preset;
mod preview;
mod report;
mod rewriting;
mod scenes;
mod schema;
mod set;
mod simulate;
mod snapshot;
mod suggest;
mod table;
mod test;
mod theme;
mod thumbnail;
mod transform;
mod validate;
mod watch;

use std::num::NonZeroU8;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::fs::boundary::folders_of;
use crate::fs::paths::resolved;
use crate::project::problem::Problem;
use console::Console;

/// Validate, normalize, render and simulate the assets of a 2D stickman sandbox.
#[derive(Parser)]
#[command(name = "stickstage", version, max_term_width = 100)]
#[command(
    after_help = "Example:\n  stickstage init demo && stickstage validate demo\n\nExit codes: 0 fine; 1 findings, a failed check, a refused edit or an unusable asset; \
                        2 could not do the job."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Files to work on at once [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", help_heading = "Global options")]
    jobs: Option<NonZeroU8>,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    #[arg(value_parser = args::ColorArg::parser())]
    color: args::ColorArg,
    #[command(flatten)]
    config: args::ConfigArgs,
}

#[derive(Subcommand)]
enum Command {
    Validate(validate::Args),
    Explain(explain::Args),
    Normalize(normalize::Args),
    Fmt(fmt::Args),
    Preset(preset::Args),
    Anchor(anchor::Args),
    Transform(transform::Args),
    Set(set::Args),
    Mv(mv::Args),
    List(list::Args),
    Thumbnail(thumbnail::Args),
    Preview(preview::Args),
    Compile(compile::Args),
    Simulate(Box<simulate::Args>),
    Snapshot(snapshot::Args),
    Test(test::Args),
    Diff(diff::Args),
    Merge(merge::Args),
    Import(import::Args),
    Export(export::Args),
    Build(build::Args),
    Theme(theme::Args),
    #[cfg(feature = "editor")]
    Edit(edit::Args),
    Lsp(lsp::Args),
    Init(init::Args),
    Schema(schema::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

/// Runs the command line. This is the binary's entry point, and not part of the library's API.
pub fn main() -> ExitCode {
    let matches = help::grouped(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // With this signal caught, a write past `ulimit -f` fails with an error that can be reported.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let mut console =
        Console::new(matches.subcommand_name().unwrap_or_default(), cli.color.choice(), cli.jobs);
    let configured = prepare(&cli, &matches, &mut console);
    let result = configured.and_then(|()| match cli.command {
        Command::Validate(args) => validate::run(args, &mut console),
        Command::Explain(args) => explain::run(args, &mut console),
        Command::Normalize(args) => normalize::run(args, &mut console),
        Command::Preset(args) => preset::run(args, &mut console),
        Command::Anchor(args) => anchor::run(args, &mut console),
        Command::Transform(args) => transform::run(args, &mut console),
        Command::Fmt(args) => fmt::run(args, &mut console),
        Command::Set(args) => set::run(args, &mut console),
        Command::Merge(args) => merge::run(args, &mut console),
        Command::Mv(args) => mv::run(args, &mut console),
        Command::List(args) => list::run(args, &mut console),
        Command::Thumbnail(args) => thumbnail::run(args, &mut console),
        Command::Preview(args) => preview::run(args, &mut console),
        Command::Compile(args) => compile::run(args, &mut console),
        Command::Simulate(args) => simulate::run(*args, &mut console),
        Command::Snapshot(args) => snapshot::run(args, &mut console),
        Command::Test(args) => test::run(args, &mut console),
        Command::Diff(args) => diff::run(args, &mut console),
        Command::Import(args) => import::run(args, &mut console),
        Command::Export(args) => export::run(args, &mut console),
        Command::Build(args) => build::run(args, &mut console),
        Command::Theme(args) => theme::run(args, &mut console),
        #[cfg(feature = "editor")]
        Command::Edit(args) => edit::run(args, &mut console),
        Command::Lsp(args) => lsp::run(args, &cli.config),
        Command::Init(args) => init::run(args, &mut console),
        Command::Schema(args) => schema::run(args, &mut console),
        Command::Completions(args) => manual::completions(args, Cli::command(), &mut console),
        Command::Man(args) => manual::man(args, Cli::command(), &mut console),
    });
    if let Err(problem) = result {
        console.report(problem);
    }
    console.finish()
}

/// Clears up after any change that was cut short, and then loads the settings, which it may have changed.
fn prepare(cli: &Cli, matches: &ArgMatches, console: &mut Console) -> Result<(), Problem> {
    // Broken settings must not stop the commands that help to mend them, or those that git runs.
    match &cli.command {
        Command::Explain(_)
        | Command::Schema(_)
        | Command::Completions(_)
        | Command::Man(_)
        | Command::Merge(_) => {
            return Ok(());
        }
        // The server loads its own settings, and writes no file.
        Command::Lsp(_) => return Ok(()),
        Command::Diff(args) if args.is_git_driver() => return Ok(()),
        _ => {}
    }
    let mut paths = paths_in(matches);
    paths.push(".".into());
    let folders: Vec<_> = folders_of(&paths).iter().map(|folder| resolved(folder)).collect();
    console.recover_around(folders.iter().map(PathBuf::as_path))?;
    console.load_configs(cli.config.choice(), cli.config.ignoring())
}

/// Every argument that is a path.
fn paths_in(matches: &ArgMatches) -> Vec<PathBuf> {
    let own = matches.ids().filter_map(|id| matches.try_get_many::<PathBuf>(id.as_str()).ok()?).flatten();
    own.cloned().chain(matches.subcommand().into_iter().flat_map(|(_, inner)| paths_in(inner))).collect()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_arguments_are_consistent() {
        super::Cli::command().debug_assert();
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        let mut pending = vec![super::Cli::command()];
        while let Some(command) = pending.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help
                .split("stickstage ")
                .skip(1)
                .filter_map(|rest| rest.split(['\n', '<', '>', '|', '&', ')']).next())
                .collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let parsed = super::Cli::command().try_get_matches_from(
                    ["stickstage"].into_iter().chain(example.replace("%L", "7").split_whitespace()),
                );
                assert!(parsed.is_ok(), "{example}");
            }
            pending.extend(command.get_subcommands().cloned());
        }
    }
}
