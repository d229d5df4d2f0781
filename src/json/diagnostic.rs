//! Rules, the findings that readers report by span, and the located diagnostics that users see.

use std::fmt;

use serde::Serialize;

use super::Span;
use crate::base::escape::printable;
use crate::base::words::keywords;

keywords! {
    /// How much a diagnostic matters.
    #[non_exhaustive]
    pub enum Severity {
        /// The file means the right thing in an untidy form, or this is advice.
        Warning = "warning",
        /// The game would load something other than what is written, or nothing.
        Error = "error",
    }
}

/// One kind of defect. `explain` and the rule reference are made from this text.
#[derive(Debug, PartialEq)]
pub(crate) struct Lint {
    /// Stable, and named for the defect.
    pub name: &'static str,
    pub severity: Severity,
    pub why: &'static str,
    pub example: Example,
}

/// A bad and a good case. Tests run all but the described ones.
#[derive(Debug, PartialEq)]
pub(crate) enum Example {
    /// Top-level members of a prop.
    Prop { bad: &'static str, good: &'static str },
    /// Top-level members of a scene.
    Scene { bad: &'static str, good: &'static str },
    /// A whole theme.
    Theme { bad: &'static str, good: &'static str },
    /// A whole figure.
    Figure { bad: &'static str, good: &'static str },
    /// A whole clip.
    Clip { bad: &'static str, good: &'static str },
    /// A whole skit.
    Skit { bad: &'static str, good: &'static str },
    /// A whole prop.
    File { bad: &'static str, good: &'static str },
    /// For a defect that can't be shown in a few lines of text.
    Described { bad: &'static str, good: &'static str },
}

impl Example {
    pub fn cases(&self) -> (&'static str, &'static str) {
        let (Self::Prop { bad, good }
        | Self::File { bad, good }
        | Self::Scene { bad, good }
        | Self::Theme { bad, good }
        | Self::Figure { bad, good }
        | Self::Clip { bad, good }
        | Self::Skit { bad, good }
        | Self::Described { bad, good }) = self;
        (bad, good)
    }
}

impl Lint {
    /// A finding of this rule. `remedy` says how to mend it, as an instruction.
    pub fn at(&'static self, span: Span, problem: impl AsRef<str>, remedy: impl AsRef<str>) -> Finding {
        Finding(Box::new(Diagnostic {
            rule: self,
            severity: self.severity,
            problem: printable(problem.as_ref()).into_owned(),
            remedy: printable(remedy.as_ref()).into_owned(),
            pointer: String::new(),
            line: 1,
            column: 1,
            repair: None,
            span,
            fatal: false,
        }))
    }
}

/// What normalizing does about a diagnostic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Repair {
    /// What is written now, or `None` if it is missing.
    pub old: Option<String>,
    /// What replaces it, or `None` if it is removed.
    pub new: Option<String>,
    /// Whether a written value is discarded.
    pub lossy: bool,
}

/// A defect in a file, with its place and its remedy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub(crate) rule: &'static Lint,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub problem: String,
    /// How to mend it.
    pub remedy: String,
    /// The JSON pointer of the value at fault, or of the object that lacks something.
    pub pointer: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// What normalizing does about it, if anything.
    pub repair: Option<Repair>,
    pub(crate) span: Span,
    /// Whether the reader gave up here.
    pub(crate) fatal: bool,
}

impl Diagnostic {
    /// The rule's stable name, such as `unknown-role`.
    pub fn rule(&self) -> &'static str {
        self.rule.name
    }

    /// The problem and the remedy in one line.
    pub fn message(&self) -> String {
        format!("{}; {}", self.problem, self.remedy)
    }

    /// Whether its repair discards a written value.
    pub(crate) fn is_lossy(&self) -> bool {
        self.repair.as_ref().is_some_and(|repair| repair.lossy)
    }

    /// Whether the model that was read differs here from what the file says.
    pub(crate) fn changes_meaning(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {} [{}]", self.line, self.column, self.message(), self.rule())
    }
}

/// A diagnostic that has a span, but no line, column or pointer yet.
#[derive(Debug)]
pub(crate) struct Finding(pub(super) Box<Diagnostic>);

impl Finding {
    pub fn repaired(mut self, repair: Repair) -> Self {
        self.0.repair = Some(repair);
        self
    }

    /// Whether it is what an earlier reading of the same text gave as `found`.
    pub fn is(&self, found: &Diagnostic) -> bool {
        self.0.rule == found.rule && self.0.span == found.span
    }

    pub(super) fn fatal(mut self) -> Self {
        self.0.fatal = true;
        self
    }

    /// Places a finding in text that has no JSON tree.
    pub fn locate(self, text: &str) -> Diagnostic {
        let (line, column) = Cursor::new(text).advance(self.0.span.start);
        Diagnostic { line, column, ..*self.0 }
    }

    /// Like [`Finding::locate`], in one pass, and so in the order of the text.
    pub fn locate_all(mut findings: Vec<Self>, text: &str) -> Vec<Diagnostic> {
        findings.sort_by_key(|finding| finding.0.span.start);
        let mut cursor = Cursor::new(text);
        let locate = |Self(found)| {
            let (line, column) = cursor.advance(found.span.start);
            Diagnostic { line, column, ..*found }
        };
        findings.into_iter().map(locate).collect()
    }
}

/// Turns rising byte offsets into lines and columns. LF, CRLF and CR each end a line.
pub(super) struct Cursor<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: 1, column: 1 }
    }

    pub fn advance(&mut self, to: usize) -> (usize, usize) {
        for at in self.offset..to.min(self.text.len()) {
            match self.text[at] {
                b'\r' if self.text.get(at + 1) == Some(&b'\n') => {}
                b'\n' | b'\r' => (self.line, self.column) = (self.line + 1, 1),
                0x80..0xc0 => {} // The rest of a character that has been counted.
                _ => self.column += 1,
            }
        }
        self.offset = to;
        (self.line, self.column)
    }
}
