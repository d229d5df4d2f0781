//! Findings in each output format.

mod checked;
pub(super) mod github;
pub(super) mod junit;
pub(super) mod sarif;

use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use clap::ValueEnum;
use serde::Serialize;

use super::console::{BOLD, DIM, Ink};
use crate::base::escape::{is_unsafe, portable, shown};
use crate::json::{Diagnostic, Repair, Severity, Span};
pub(super) use checked::{CheckedFile, from_repository};

/// Bytes of a line that a snippet shows on each side of a finding's start.
const CONTEXT: usize = 120;
/// A JSON pointer of more bytes than this would swamp the snippet that it labels.
const LONGEST_LABEL: usize = 80;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    /// With a snippet of the source
    #[value(alias = "text")]
    Full,
    /// One line each
    Short,
    /// One JSON object for the whole run
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, with a test case for each file
    Junit,
}

#[derive(Serialize)]
pub(super) struct JsonDiagnostic<'a> {
    path: String,
    rule: &'a str,
    severity: Severity,
    message: String,
    pointer: &'a str,
    line: usize,
    column: usize,
    fixable: bool,
    #[serde(flatten)]
    repair: Option<&'a Repair>,
}

impl<'a> JsonDiagnostic<'a> {
    pub fn new(path: &Path, found: &'a Diagnostic) -> Self {
        Self {
            path: portable(path),
            rule: found.rule(),
            severity: found.severity,
            message: found.message(),
            pointer: &found.pointer,
            line: found.line,
            column: found.column,
            fixable: found.repair.is_some(),
            repair: found.repair.as_ref(),
        }
    }
}

/// The lines for one diagnostic. Formats that are printed as a whole have none.
pub(super) fn render(
    format: Format,
    path: &Path,
    source: Option<&str>,
    found: &Diagnostic,
    ink: Ink,
) -> String {
    match format {
        Format::Full => full(path, source, found, ink),
        Format::Short => {
            let place = ink.paint(BOLD, format!("{}:{}:{}:", shown(path), found.line, found.column));
            let rule = ink.paint(DIM, format!("[{}]", found.rule()));
            format!("{place} {}{rule}: {}\n", ink.severity(found.severity), found.message())
        }
        Format::Github => {
            let &Diagnostic { severity, line, column, .. } = found;
            github::Annotation {
                severity,
                path,
                line,
                column,
                title: found.rule(),
                message: &found.message(),
            }
            .command()
        }
        Format::Json | Format::Sarif | Format::Junit => String::new(),
    }
}

fn full(path: &Path, source: Option<&str>, found: &Diagnostic, ink: Ink) -> String {
    let level = if found.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let group = Group::with_title(level.primary_title(&found.problem).id(found.rule()));
    let origin = Origin::path(shown(path)).line(found.line).char_column(found.column);
    let group = match source.and_then(|text| window(text, &found.span)) {
        None => group.element(origin),
        Some((line, marked)) => {
            // A snippet works out its own column, which is only right if the start of its line is not cut off.
            let starts_at_line_start = line[..marked.start].chars().count() + 1 == found.column;
            let label = Some(found.pointer.replace(is_unsafe, "\u{fffd}"))
                .filter(|it| (1..=LONGEST_LABEL).contains(&it.len()));
            let snippet = Snippet::source(line)
                .line_start(found.line)
                .annotation(AnnotationKind::Primary.span(marked).label(label));
            if starts_at_line_start {
                group.element(snippet.path(shown(path)))
            } else {
                group.element(origin).element(snippet)
            }
        }
    };
    let renderer = if ink.color { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group.element(Level::HELP.message(&found.remedy))]) + "\n\n"
}

/// The part of a span's first line around its start, made safe to print, and the span within it.
/// Minified files have one huge line, so the cost must not depend on the line's length.
fn window(text: &str, span: &Span) -> Option<(String, Span)> {
    let from = text.floor_char_boundary(span.start.saturating_sub(CONTEXT));
    let to = text.ceil_char_boundary(span.start + CONTEXT);
    let line_start = text[from..span.start].rfind(['\n', '\r']).map(|at| from + at + 1);
    let line_end = text[span.start..to].find(['\n', '\r']).map(|at| span.start + at);
    let start = line_start.unwrap_or(from);
    let end = line_end.unwrap_or(to);
    let marked_end = span.end.min(end);
    let safe = |range: Span| text[range].replace(|c| c != '\t' && is_unsafe(c), "\u{fffd}");

    let mut line = String::new();
    if line_start.is_none() && from > 0 {
        line.push('…');
    }
    line += &safe(start..span.start);
    let marked_start = line.len();
    line += &safe(span.start..marked_end);
    let marked = marked_start..line.len();
    line += &safe(marked_end..end);
    if line_end.is_none() && to < text.len() {
        line.push('…');
    }
    (!line.trim().is_empty()).then_some((line, marked))
}
