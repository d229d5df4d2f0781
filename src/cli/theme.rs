//! `stickstage theme`.

use clap::Subcommand;
use serde_json::Value;

use super::args::Format;
use super::look::ThemeArg;
use super::{Console, Problem};
use crate::base::escape::{excerpt, printable};
use crate::base::words::advice;
use crate::model::theme::Theme;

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
    let theme = theme.load(&console.configs.working().clone(), console);
    let path = component.unwrap_or_default();
    let value = theme.resolved(&path).ok_or_else(|| unknown_component(&theme, &path))?;
    match format {
        Format::Json => console.json(value),
        Format::Text => print_leaves(&path, value, console),
    }
    Ok(())
}

/// Suggests a key of the path's parent or, if that doesn't exist either, a key of the top level.
fn unknown_component(theme: &Theme, path: &str) -> Problem {
    let (parent, key) = path.rsplit_once('.').unwrap_or(("", path));
    let (prefix, siblings) = match theme.resolved(parent) {
        Some(siblings) if !parent.is_empty() => (format!("{parent}."), Some(siblings)),
        _ => (String::new(), theme.resolved("")),
    };
    let siblings = siblings.and_then(Value::as_object).into_iter().flatten();
    let known: Vec<_> = siblings.map(|(key, _)| format!("{prefix}{key}")).collect();
    let advice = advice(&format!("{prefix}{key}"), known.iter().map(String::as_str));
    Problem::failure(format!("the theme has no \"{}\"; {advice}", excerpt(path)))
}

fn print_leaves(path: &str, value: &Value, console: &mut Console) {
    let Some(members) = value.as_object() else {
        return console.line(printable(&format!("{path} = {value}")));
    };
    for (key, value) in members {
        print_leaves(format!("{path}.{key}").trim_start_matches('.'), value, console);
    }
}
