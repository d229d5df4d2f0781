//! `stickstage explain`.

use super::console::BOLD;
use super::{Console, Problem};
use crate::document::words::{excerpt, nearest};
use crate::lint::{self, reference};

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
        Some(name) => {
            let wanted = name.trim().to_lowercase().replace('_', "-");
            let rule = lint::all_rules().find(|rule| rule.name == wanted).ok_or_else(|| {
                let advice = match nearest(&wanted, lint::all_rules().map(|rule| rule.name)) {
                    Some(near) => format!("did you mean {near}?"),
                    None => "`stickstage explain` lists them".into(),
                };
                Problem::failure(format!("there is no rule \"{}\"; {advice}", excerpt(&name)))
            })?;
            console.print(reference::one(rule));
        }
        None if args.all => console.print(reference::all()),
        None => {
            for (heading, rules) in lint::GROUPS {
                console.line(console.ink.paint(BOLD, heading));
                rules.iter().for_each(|rule| console.line(format!("  {:24}{}", rule.name, rule.severity)));
            }
        }
    }
    Ok(())
}
