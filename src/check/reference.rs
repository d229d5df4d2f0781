//! The rule reference, as Markdown. `docs/reference/rules.md` is this text.

use std::fmt::Write;

use super::GROUPS;
use crate::json::{Example, Lint};

/// Characters in a line of prose.
const WIDTH: usize = 100;

pub(crate) fn all() -> String {
    let mut text = String::from("# Rules\n\nThis page is the output of `stickstage explain --all`.\n\n");
    text += &wrapped(
        "An **error** means that the game would load something other than what is written, or nothing. \
         A **warning** means the same meaning in an untidy form, or advice.",
    );
    for (heading, rules) in GROUPS {
        let _ = write!(text, "\n## {heading}\n");
        for rule in rules {
            let _ = write!(text, "\n### {}", one(rule));
        }
    }
    text
}

pub(crate) fn one(rule: &Lint) -> String {
    let (bad, good) = rule.example.cases();
    let example = match rule.example {
        Example::Described { .. } => {
            format!("{}\n{}", wrapped(&format!("Bad: {bad}")), wrapped(&format!("Good: {good}")))
        }
        _ => format!("Bad:\n\n{}\nGood:\n\n{}", indented(bad), indented(good)),
    };
    format!("{} ({})\n\n{}\n{example}", rule.name, rule.severity, wrapped(rule.why))
}

fn indented(code: &str) -> String {
    code.lines().flat_map(|line| ["    ", line, "\n"]).collect()
}

fn wrapped(prose: &str) -> String {
    textwrap::fill(prose, WIDTH) + "\n"
}
