//! Running the user's text editor.

use std::env;
use std::path::{self, Path};
use std::process::Command;

use crate::editor::{Outcome, Refused, refuse};

/// The command line of `$VISUAL`, or else of `$EDITOR`.
pub(super) fn command_line() -> Outcome<Vec<String>> {
    let set = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| env::var(name).ok())
        .find(|it| !it.trim().is_empty());
    let Some(text) = set else { return refuse("set EDITOR to your text editor, such as EDITOR=nano") };
    match shell_words::split(&text) {
        Ok(words) if !words.is_empty() => Ok(words),
        _ => refuse(format!("EDITOR is not a command line: {text}")),
    }
}

/// Returns once the editor has ended.
pub(super) fn run(file: &Path) -> Outcome {
    let words = command_line()?;
    // An absolute path can't be taken for an option.
    let status = Command::new(&words[0]).args(&words[1..]).arg(path::absolute(file)?).status();
    match status.map_err(|error| Refused(format!("{} can't be started: {error}", words[0])))? {
        status if status.success() => Ok(()),
        status => refuse(format!("{} ended with {status}", words[0])),
    }
}
