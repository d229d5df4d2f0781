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
    words(&text, path::MAIN_SEPARATOR)
}

/// `separator` is the platform's, between folders.
fn words(command_line: &str, separator: char) -> Outcome<Vec<String>> {
    // People leave the quotes off a path such as C:\Program Files\Notepad++\notepad++.exe.
    if Path::new(command_line).is_absolute() && Path::new(command_line).is_file() {
        return Ok(vec![command_line.into()]);
    }
    // Where a backslash separates folders, it escapes nothing.
    let text = if separator == '\\' { command_line.replace('\\', r"\\") } else { command_line.into() };
    match shell_words::split(&text) {
        Ok(words) if !words.is_empty() => Ok(words),
        _ => refuse(format!("EDITOR is not a command line: {command_line}")),
    }
}

/// Returns once the editor has ended.
pub(super) fn run(file: &Path) -> Outcome {
    let words = command_line()?;
    let not_started = |cause: String| Refused(format!("{} can't be started: {cause}", words[0]));
    // By itself, `Command` finds only an .exe on Windows, and VS Code's `code` is a .cmd.
    let program = which::which(&words[0]).map_err(|error| not_started(error.to_string()))?;
    // An absolute path can't be taken for an option.
    let status = Command::new(program).args(&words[1..]).arg(path::absolute(file)?).status();
    match status.map_err(|error| not_started(error.to_string()))? {
        status if status.success() => Ok(()),
        status => refuse(format!("{} ended with {status}", words[0])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_line_is_split_as_its_platform_does() {
        assert_eq!(words(r"my\ editor -w", '/').unwrap(), ["my editor", "-w"]);
        assert_eq!(words(r"C:\tools\vim.exe -n", '\\').unwrap(), [r"C:\tools\vim.exe", "-n"]);
        let quoted = r#""\\server\My Tools\code.cmd" --wait"#;
        assert_eq!(words(quoted, '\\').unwrap(), [r"\\server\My Tools\code.cmd", "--wait"]);
    }

    #[test]
    fn the_path_of_a_program_needs_no_quotes() {
        let program = tempfile::Builder::new().prefix("my editor").tempfile().unwrap();
        let path = program.path().to_str().unwrap();
        assert_eq!(words(path, path::MAIN_SEPARATOR).unwrap(), [path]);
    }
}
