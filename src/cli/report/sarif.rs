//! SARIF 2.1.0.

use std::collections::BTreeMap;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::Checked;
use crate::cli::console::Problem;
use crate::document::Rule;
use crate::document::escape::portable;
use crate::lint::reference;

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `problems` are files that couldn't be read.
pub(in crate::cli) fn report(files: &[Checked<'_>], problems: &[Problem]) -> Value {
    let all = || files.iter().flat_map(|file| file.diagnostics.iter().map(|found| (file.path, found)));
    let rules: BTreeMap<_, _> = all().map(|(_, found)| (found.rule(), found.rule)).collect();
    let results = all().map(|(path, found)| {
        let region = json!({"startLine": found.line, "startColumn": found.column});
        json!({
            "ruleId": found.rule(),
            "ruleIndex": rules.keys().position(|name| *name == found.rule()),
            "level": found.severity,
            "message": {"text": found.message()},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(path)}, "region": region}}],
            "properties": {"pointer": found.pointer, "fixable": found.repair.is_some()},
        })
    });
    let notifications: Value = problems
        .iter()
        .map(|problem| json!({"level": "error", "message": {"text": problem.message}}))
        .collect();
    let run = json!({
        "tool": {"driver": {"name": "stickstage", "version": env!("CARGO_PKG_VERSION"), "rules": rules.values().map(|rule| descriptor(rule)).collect::<Value>()}},
        "invocations": [{"executionSuccessful": problems.is_empty(), "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results.collect::<Value>(),
    });
    json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.name.replace('-', " ")},
        "fullDescription": {"text": rule.why},
        "help": {"text": reference::one(rule)},
        "defaultConfiguration": {"level": rule.severity},
    })
}

fn uri(path: &Path) -> String {
    let encoded = percent_encode(portable(path).as_bytes(), ESCAPED_IN_PATHS).to_string();
    if path.is_absolute() { format!("file:///{}", encoded.trim_start_matches('/')) } else { encoded }
}
