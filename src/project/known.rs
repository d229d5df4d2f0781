//! A file of known findings: hiding what it knows, and keeping it up to date.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::escape::portable;
use crate::base::paths::flattened;
use crate::check::known::{Fingerprint, KnownFinding, KnownFindings};
use crate::fs::paths::resolved;
use crate::json::{Diagnostic, Document, lfs};
use crate::project::problem::Problem;

/// A file of known findings, as one run of `validate` works through it.
pub(crate) struct KnownFindingsFile {
    folder: PathBuf,
    known: KnownFindings,
    /// The files that this run has checked.
    checked: BTreeSet<String>,
    /// How many findings it has hidden.
    pub hidden: usize,
}

pub(crate) fn fingerprints(document: Option<&Document>, diagnostics: &[Diagnostic]) -> Vec<Fingerprint> {
    let json = document.and_then(Document::to_value);
    diagnostics.iter().map(|found| Fingerprint::of(found, json.as_ref())).collect()
}

impl KnownFindingsFile {
    pub fn empty(path: &Path) -> Self {
        let folder = resolved(path).parent().map(Path::to_owned).unwrap_or_default();
        Self { folder, known: KnownFindings::default(), checked: BTreeSet::new(), hidden: 0 }
    }

    pub fn open(path: &Path) -> Result<Self, Problem> {
        let advice = "make one with --write-baseline";
        let document =
            Document::open(path).map_err(|error| Problem::failure(format!("{error}; {advice}")))?;
        lfs::refuse_pointer(path, document.text().as_bytes())?;
        let known = KnownFindings::read(&document).map_err(|cause| {
            Problem::failure_at(path, format!("this is not a baseline of findings: {cause}; {advice}"))
        })?;
        Ok(Self { known, ..Self::empty(path) })
    }

    /// The path that the baseline has for a file, which is relative to its own folder. `file` has the links in its
    /// folders resolved.
    fn name_of(&self, file: &Path) -> String {
        portable(&pathdiff::diff_paths(file, &self.folder).unwrap_or_else(|| file.into()))
    }

    /// Removes the known findings from `diagnostics`, which has one fingerprint for each.
    pub fn hide(&mut self, file: &Path, diagnostics: &mut Vec<Diagnostic>, fingerprints: &[Fingerprint]) {
        let name = self.name_of(file);
        self.checked.insert(name.clone());
        for (found, fingerprint) in std::mem::take(diagnostics).into_iter().zip(fingerprints) {
            if self.known.take(&name, fingerprint) {
                self.hidden += 1;
            } else {
                diagnostics.push(found);
            }
        }
    }

    /// Like [`Self::hide`], for a file that is checked again and again. No finding is crossed off.
    pub fn hide_again(&self, file: &Path, document: &Document, diagnostics: &mut Vec<Diagnostic>) {
        let Some((name, counts)) = self.known.by_file.get_key_value(&self.name_of(file)) else { return };
        let mut known = KnownFindings { by_file: [(name.clone(), counts.clone())].into() };
        let mut fingerprints = fingerprints(Some(document), diagnostics).into_iter();
        diagnostics.retain(|_| fingerprints.next().is_none_or(|it| !known.take(name, &it)));
    }

    /// Makes a file's present findings its known ones.
    pub fn accept(&mut self, file: &Path, fingerprints: &[Fingerprint]) {
        let name = self.name_of(file);
        self.checked.insert(name.clone());
        let findings = self.known.by_file.entry(name).or_default();
        findings.clear();
        for fingerprint in fingerprints {
            *findings.entry(fingerprint.clone()).or_default() += 1;
        }
    }

    fn is_gone(&self, name: &str) -> bool {
        flattened(&self.folder.join(name)).symlink_metadata().is_err()
    }

    /// The entries that no longer occur. Nothing is known of files that were not checked.
    pub fn stale(&self) -> Vec<KnownFinding> {
        self.known
            .entries()
            .filter(|entry| self.checked.contains(&entry.path) || self.is_gone(&entry.path))
            .collect()
    }

    /// Writes it without the entries of files that are gone, and returns how many findings it has.
    pub fn save(mut self, path: &Path) -> Result<usize, Problem> {
        let files = std::mem::take(&mut self.known.by_file);
        self.known.by_file = files.into_iter().filter(|(name, _)| !self.is_gone(name)).collect();
        self.known.to_document().save(path)?;
        Ok(self.known.entries().map(|entry| entry.count).fold(0, usize::saturating_add))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    #[test]
    fn huge_counts_in_a_baseline_do_not_overflow_its_total() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("known.json");
        let entry = |rule: &str| json!({"path": "a.prop", "rule": rule, "place": "", "subject": "", "count": usize::MAX});
        fs::write(folder.path().join("a.prop"), "{}").unwrap();
        fs::write(&path, json!({"version": "1.0", "known_findings": [entry("a"), entry("b")]}).to_string())
            .unwrap();
        assert_eq!(KnownFindingsFile::open(&path).unwrap().save(&path).unwrap(), usize::MAX);
    }
}
