//! `stickstage theme`.

use clap::Subcommand;
use serde_json::Value;

use super::args::Format;
use super::look::ThemeArg;
use super::{Console, Problem};
use crate::document::escape::{excerpt, printable};
use crate::document::words::advice;

/// Inspect a theme
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stickstage theme show popups.dialog --theme light")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the values that a theme resolves to
    #[command(after_help = "Example:\n  stickstage theme show stage --format json")]
    Show {
        /// A dotted path, such as chrome.tooltip [default: everything]
        component: Option<String>,
        #[command(flatten)]
        theme: ThemeArg,
        /// How to print them
        #[arg(long, value_enum, default_value = "text", ignore_case = true)]
        format: Format,
    },
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let Command::Show { component, theme, format } = args.command;
    let (theme, path) =
        (theme.load(&console.configs.working().clone(), console), component.unwrap_or_default());
    let value = theme.resolved(&path).ok_or_else(|| {
        let (parent, key) = path.rsplit_once('.').unwrap_or(("", &path));
        let siblings = theme.resolved(parent).or(theme.resolved("")).and_then(Value::as_object);
        let prefix = if parent.is_empty() || theme.resolved(parent).is_none() {
            String::new()
        } else {
            format!("{parent}.")
        };
        let known: Vec<_> = siblings.into_iter().flatten().map(|(key, _)| format!("{prefix}{key}")).collect();
        let advice = advice(&format!("{prefix}{key}"), known.iter().map(String::as_str));
        Problem::failure(format!("the theme has no \"{}\"; {advice}", excerpt(&path)))
    })?;
    match format {
        Format::Json => console.json(value),
        Format::Text => print_leaves(&path, value, console),
    }
    Ok(())
}

fn print_leaves(path: &str, value: &Value, console: &mut Console) {
    match value.as_object() {
        Some(members) => members.iter().for_each(|(key, value)| {
            print_leaves(format!("{path}.{key}").trim_start_matches('.'), value, console)
        }),
        None => console.line(printable(&format!("{path} = {value}"))),
    }
}
