//! Collecting the findings of one file, and placing them in its text.

use super::diagnostic::Cursor;
use super::{Diagnostic, Finding, Node, limits};

/// The findings of one file, in any order.
#[derive(Default)]
pub(crate) struct Findings {
    kept: Vec<Finding>,
    dropped: usize,
}

impl Findings {
    pub fn push(&mut self, finding: Finding) {
        if self.kept.len() < limits::FINDINGS || finding.0.fatal || finding.0.repair.is_some() {
            self.kept.push(finding);
        } else {
            self.dropped += 1;
        }
    }

    pub fn count(&self) -> usize {
        self.kept.len() + self.dropped
    }

    /// Sorts by position, so that one pass over the text places them all.
    pub(super) fn locate(mut self, root: Node<'_>) -> Vec<Diagnostic> {
        if self.dropped > 0 {
            let all = self.kept.len() + self.dropped;
            self.kept.extend(limits::count(all, limits::FINDINGS, "findings in a file", 0..0).err());
        }
        self.kept.sort_by_key(|finding| finding.0.span.start);
        let mut cursor = Cursor::new(root.source());
        let locate = |Finding(diagnostic)| {
            let (line, column) = cursor.advance(diagnostic.span.start);
            Diagnostic { line, column, pointer: root.pointer_to(diagnostic.span.start), ..*diagnostic }
        };
        self.kept.into_iter().map(locate).collect()
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        for finding in findings {
            self.push(finding);
        }
    }
}
