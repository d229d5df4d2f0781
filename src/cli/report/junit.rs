//! JUnit XML.

use super::{CheckedFile, from_repository};
use crate::base::escape::{self, printable};
use crate::base::words::counted;
use crate::json::{Diagnostic, Severity};
use crate::project::problem::Problem;

/// One file's result.
pub(in crate::cli) struct Case {
    pub file: String,
    /// Why it failed, in a few words.
    pub failure: Option<String>,
    pub lines: Vec<String>,
}

impl Case {
    /// A file fails if it has a finding that is at least `failing`.
    pub fn of_findings(checked: &CheckedFile<'_>, failing: Severity) -> Self {
        let file = from_repository(checked.path);
        let line = |found: &Diagnostic| {
            let Diagnostic { line, column, severity, .. } = found;
            format!("{file}:{line}:{column}: {severity}[{}]: {}", found.rule(), found.message())
        };
        let fails = checked.diagnostics.iter().any(|found| found.severity >= failing);
        let failure = fails.then(|| counted(checked.diagnostics.len(), "finding"));
        Self { lines: checked.diagnostics.iter().map(line).collect(), file, failure }
    }
}

/// The report may be printed in a CI log, where a line that starts with `::` is a command.
fn xml(text: &str) -> String {
    escape::xml(&printable(text)).replace("::", "&#58;:")
}

/// `problems` are files that couldn't be read.
pub(in crate::cli) fn report(command: &str, cases: &[Case], problems: &[Problem]) -> String {
    let case = |case: &Case| {
        let name = xml(&case.file);
        let lines: String = case.lines.iter().map(|line| xml(line) + "\n").collect();
        let body = match &case.failure {
            Some(message) => format!("<failure message=\"{}\">{lines}</failure>", xml(message)),
            None if lines.is_empty() => String::new(),
            None => format!("<system-out>{lines}</system-out>"),
        };
        format!("    <testcase classname=\"{command}\" name=\"{name}\" file=\"{name}\">{body}</testcase>\n")
    };
    let unread = |problem: &Problem| {
        let message = xml(&problem.message);
        format!(
            "    <testcase classname=\"{command}\" name=\"{message}\"><error message=\"{message}\"/></testcase>\n"
        )
    };
    let body: String = cases.iter().map(case).chain(problems.iter().map(unread)).collect();
    let tests = cases.len() + problems.len();
    let errors = problems.len();
    let failures = cases.iter().filter(|case| case.failure.is_some()).count();
    let counts = format!("name=\"stickstage\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\"");
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts}>\n{body}  </testsuite>\n</testsuites>\n"
    )
}
