//! The top-level help, which lists the commands by the job that they are for.

use std::fmt::Write;

use clap::Command;
use clap::builder::StyledStr;

const GROUPS: [(&str, &[&str]); 7] = [
    ("Check assets", &["validate", "test", "snapshot", "diff", "explain"]),
    ("Change props", &["normalize", "preset", "anchor", "transform", "set", "fmt"]),
    ("Edit, draw and film", &["edit", "preview", "thumbnail", "simulate", "compile", "theme"]),
    ("Bring art in, and take it to a game", &["import", "export", "build"]),
    ("Keep a library", &["init", "list", "mv", "merge"]),
    ("Work with other tools", &["lsp", "schema", "completions"]),
    ("Get help", &["man", "help"]),
];

/// clap itself has one heading for all of a command's subcommands.
pub(super) fn grouped(cli: Command) -> Command {
    let styles = cli.get_styles();
    let header = styles.get_header();
    let literal = styles.get_literal();
    let mut template = StyledStr::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{title}:{header:#}");
        for name in names {
            let about = match cli.find_subcommand(name) {
                Some(command) => command.get_about().cloned().unwrap_or_default(),
                None if *name == "help" => "Print this message, or the help of a command".into(),
                None => continue,
            };
            let _ = writeln!(template, "  {literal}{name:<11}{literal:#}  {about}");
        }
    }
    let _ = write!(template, "\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    cli.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_listed_once() {
        let cli = crate::cli::Cli::command();
        let help = super::grouped(cli.clone()).render_help().to_string();
        for name in cli.get_subcommands().map(|command| command.get_name()) {
            assert_eq!(
                help.lines().filter(|line| line.starts_with(&format!("  {name} "))).count(),
                1,
                "{name}"
            );
        }
    }
}
