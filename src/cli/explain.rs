//! `stickstage explain`.

use super::console::BOLD;
use super::{Console, Problem};

use crate::check::{self, reference};

/// Say why a rule matters, with an example
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stickstage explain unknown-role")]
pub(super) struct Args {
    /// The rule's name; without one, the rules are listed
    rule: Option<String>,
    /// Print the whole rule reference as Markdown
    #[arg(long, conflicts_with = "rule")]
    all: bool,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    match args.rule {
        Some(name) => console.print(reference::one(check::find_rule(&name).map_err(Problem::failure)?)),
        None if args.all => console.print(reference::all()),
        None => {
            for (heading, rules) in check::GROUPS {
                console.line(console.ink.paint(BOLD, heading));
                for rule in rules {
                    console.line(format!("  {:24}{}", rule.name, rule.severity));
                }
            }
        }
    }
    Ok(())
}
