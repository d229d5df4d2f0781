//! The way back from a compiled scene to the script that it stands for.

use std::collections::BTreeMap;

use crate::json::{Diagnostic, Document, Span};

/// A line and a column, counted from 1.
pub(crate) type Place = (usize, usize);

/// The moment that shows a beat best.
#[derive(Clone)]
pub(crate) struct Highlight {
    pub line: usize,
    pub span: Span,
    /// The tick at which the beat begins.
    pub start: u32,
    pub tick: u32,
}

#[derive(Clone)]
pub(crate) struct Source {
    pub script: Document,
    /// What each value of the scene was made from, by its JSON pointer.
    pub spans: BTreeMap<String, Span>,
    /// Where the set is named. What was made from nothing in the script comes from there.
    pub set: Span,
    /// Where the beat of each action is, by the action's ID.
    pub actions: BTreeMap<String, Place>,
    /// One for each beat that has something to be seen.
    pub highlights: Vec<Highlight>,
    /// How long the script takes to play.
    pub ticks: u32,
}

impl Source {
    fn trace(&self, found: Diagnostic) -> Diagnostic {
        let mut holders =
            std::iter::successors(Some(&*found.pointer), |pointer| Some(pointer.rsplit_once('/')?.0));
        let (span, problem) = match holders.find_map(|pointer| self.spans.get(pointer)) {
            Some(span) => (span, found.problem),
            None if self.set.is_empty() => (&self.set, found.problem),
            None => (&self.set, format!("in the set, {}", found.problem)),
        };
        let mut traced = found.rule.at(span.clone(), problem, found.remedy).locate(self.script.text());
        traced.fatal = found.fatal;
        traced
    }

    /// Findings about the scene's text, as findings about the script.
    pub fn traced(&self, findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        findings.into_iter().map(|found| self.trace(found)).collect()
    }
}
