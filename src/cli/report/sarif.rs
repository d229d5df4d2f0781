//! SARIF 2.1.0.

use std::collections::BTreeMap;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::{CheckedFile, from_repository};
use crate::check::reference;
use crate::json::{Diagnostic, Lint};
use crate::project::problem::Problem;

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `problems` are files that couldn't be read.
pub(in crate::cli) fn report(files: &[CheckedFile<'_>], problems: &[Problem]) -> Value {
    let all = files.iter().flat_map(|file| &file.diagnostics);
    let rules: BTreeMap<_, _> = all.map(|found| (found.rule(), found.rule)).collect();
    let mut results = Vec::new();
    for file in files.iter().filter(|file| !file.diagnostics.is_empty()) {
        let ends = file.diagnostics.iter().map(|found| found.span.end);
        let ends = file.document.as_ref().map(|document| document.places(ends)).unwrap_or_default();
        let uri = uri(file.path);
        for found in &file.diagnostics {
            let region = region(found, ends.get(&found.span.end).copied());
            results.push(json!({
                "ruleId": found.rule(),
                "ruleIndex": rules.keys().position(|name| *name == found.rule()),
                "level": found.severity,
                "message": message(&found.message()),
                "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
                "properties": {"pointer": found.pointer, "fixable": found.repair.is_some()},
            }));
        }
    }
    let descriptors: Value = rules.values().map(|rule| descriptor(rule)).collect();
    let notifications: Value = problems
        .iter()
        .map(|problem| json!({"level": "error", "message": message(&problem.message)}))
        .collect();
    let run = json!({
        "tool": {"driver": {"name": "stickstage", "version": env!("CARGO_PKG_VERSION"), "rules": descriptors}},
        "invocations": [{"executionSuccessful": problems.is_empty(), "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    });
    json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
}

/// A single brace would start a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

/// `end` is the line and column at which the finding ends, if that is known.
fn region(found: &Diagnostic, end: Option<(usize, usize)>) -> Value {
    let (end_line, end_column) = end.unwrap_or((found.line, found.column));
    json!({
        "startLine": found.line,
        "startColumn": found.column,
        "endLine": end_line,
        "endColumn": end_column,
    })
}

fn descriptor(rule: &Lint) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.name.replace('-', " ")},
        "fullDescription": message(rule.why),
        "help": message(&reference::one(rule)),
        "defaultConfiguration": {"level": rule.severity},
    })
}

fn uri(path: &Path) -> String {
    let path = from_repository(path);
    let encoded = percent_encode(path.as_bytes(), ESCAPED_IN_PATHS).to_string();
    if Path::new(&path).is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}
