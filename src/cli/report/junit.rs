//! JUnit XML.

use super::Checked;
use crate::cli::console::Problem;
use crate::document::escape::{shown, xml};
use crate::document::words::counted;
use crate::document::{Diagnostic, Severity};

/// A file fails if it has a finding that is at least `failing`. `problems` are files that couldn't be read.
pub(in crate::cli) fn report(files: &[Checked<'_>], problems: &[Problem], failing: Severity) -> String {
    let fails = |file: &Checked<'_>| file.diagnostics.iter().any(|found| found.severity >= failing);
    let case = |file: &Checked<'_>| {
        let name = xml(&shown(file.path));
        let line = |found: &Diagnostic| {
            format!(
                "{name}:{}:{}: {}[{}]: {}\n",
                found.line,
                found.column,
                found.severity,
                found.rule(),
                xml(&found.message())
            )
        };
        let lines: String = file.diagnostics.iter().map(line).collect();
        let body = match file.diagnostics.len() {
            0 => String::new(),
            count if fails(file) => {
                format!("<failure message=\"{}\">{lines}</failure>", counted(count, "finding"))
            }
            _ => format!("<system-out>{lines}</system-out>"),
        };
        format!("    <testcase classname=\"validate\" name=\"{name}\" file=\"{name}\">{body}</testcase>\n")
    };
    let unread = |problem: &Problem| {
        let message = xml(&problem.message);
        format!(
            "    <testcase classname=\"validate\" name=\"{message}\"><error message=\"{message}\"/></testcase>\n"
        )
    };
    let cases: String = files.iter().map(case).chain(problems.iter().map(unread)).collect();
    let (tests, failures, errors) =
        (files.len() + problems.len(), files.iter().filter(|file| fails(file)).count(), problems.len());
    let counts = format!("name=\"stickstage\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\"");
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}
