//! Findings that a project has accepted for now: the file that `validate --baseline` reads.
//!
//! An entry names a finding by its meaning and not by its line, so it survives reformatting, sorted keys
//! and moved objects.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::escape::excerpt;
use crate::json::{Diagnostic, Document, Node};

pub(crate) const FINDINGS_KEY: &str = "known_findings";

/// The strings of such a file that are paths.
pub(crate) fn paths(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let entries = root.as_object().into_iter().flat_map(|file| file.children(FINDINGS_KEY));
    entries.filter_map(|entry| entry.get("path").filter(|path| path.as_str().is_some()))
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    pub rule: String,
    /// A JSON pointer in which a list's item goes by its ID, or by `*` if it has none.
    pub place: String,
    /// The value at fault, or else what is wrong there.
    pub subject: String,
}

impl Fingerprint {
    /// `json` is that of the finding's file, if it has any.
    pub fn of(found: &Diagnostic, json: Option<&Value>) -> Self {
        let mut place = String::new();
        let mut value = json;
        for step in found.pointer.split('/').skip(1) {
            let is_item = value.is_some_and(Value::is_array);
            value = value.and_then(|value| value.pointer(&format!("/{step}")));
            let id = value.and_then(|item| item["id"].as_str()).unwrap_or("*");
            place = format!("{place}/{}", if is_item { id } else { step });
        }
        let subject = match value {
            Some(Value::String(text)) => excerpt(text),
            Some(Value::Number(number)) => number.as_f64().unwrap_or_default().to_string(),
            Some(scalar @ (Value::Null | Value::Bool(_))) => scalar.to_string(),
            _ => gist(&found.problem),
        };
        Self { rule: found.rule().into(), place, subject }
    }
}

/// A problem without a shape's number, and without the lists and objects that it quotes as written.
fn gist(problem: &str) -> String {
    let unnumbered =
        problem.strip_prefix("shape ").map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    unnumbered.unwrap_or(problem).split(['{', '[']).next().unwrap_or_default().trim().into()
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KnownFinding {
    /// From the folder of the file that has the entry.
    pub path: String,
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
    pub count: usize,
}

/// How often each finding is known, by file.
#[derive(Default)]
pub(crate) struct KnownFindings {
    pub by_file: BTreeMap<String, BTreeMap<Fingerprint, usize>>,
}

impl KnownFindings {
    /// The error says why the text is not such a file.
    pub fn read(document: &Document) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct File {
            version: String,
            known_findings: Vec<KnownFinding>,
        }
        let file: File = serde_json::from_str(document.text()).map_err(|error| error.to_string())?;
        if file.version != "1.0" {
            return Err(format!("version {} is not supported", excerpt(&file.version)));
        }
        let mut known = Self::default();
        for KnownFinding { path, fingerprint, count } in file.known_findings {
            let total = known.by_file.entry(path).or_default().entry(fingerprint).or_default();
            *total = total.saturating_add(count);
        }
        Ok(known)
    }

    pub fn entries(&self) -> impl Iterator<Item = KnownFinding> {
        self.by_file.iter().flat_map(|(path, findings)| {
            let left = findings.iter().filter(|(_, count)| **count > 0);
            left.map(|(fingerprint, count)| KnownFinding {
                path: path.clone(),
                fingerprint: fingerprint.clone(),
                count: *count,
            })
        })
    }

    /// One entry to a line, in order, so that it merges well.
    pub fn to_document(&self) -> Document {
        let lines: Vec<_> = self.entries().map(|entry| format!("\n    {}", json!(entry))).collect();
        Document::new(format!(
            "{{\n  \"version\": \"1.0\",\n  \"known_findings\": [{}\n  ]\n}}\n",
            lines.join(",")
        ))
    }

    /// Crosses off one occurrence of a finding, if one is left.
    pub fn take(&mut self, path: &str, fingerprint: &Fingerprint) -> bool {
        match self.by_file.get_mut(path).and_then(|findings| findings.get_mut(fingerprint)) {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        }
    }
}
