//! `stickstage explain`.

use super::console::BOLD;
use super::{Console, Problem};

use crate::base::words::spells;
use crate::check::{self, reference};

const SKIT_REFERENCE: &str = include_str!("../../docs/reference/skit.md");

/// Say why a rule matters, with an example, or print the language of skits
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage explain unknown-role\n  stickstage explain skit")]
pub(super) struct Args {
    /// The rule's name, or `skit`; without one, the rules are listed
    rule: Option<String>,
    /// Print the whole rule reference as Markdown
    #[arg(long, conflicts_with = "rule")]
    all: bool,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    match args.rule {
        Some(name) if spells(&name, "skit") || spells(&name, "skits") => console.print(SKIT_REFERENCE),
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
