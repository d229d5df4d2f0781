//! What `validate` would find in a file.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use gen_lsp_types::{self as lsp, Code, DiagnosticSeverity};

use crate::base::kind::FileKind;
use crate::check::{Checked, Depth, Model, Request};
use crate::json::{Diagnostic, Error, Severity, limits};
use crate::lsp::workspace::{File, Workspace};
use crate::model::scene::Scene;
use crate::project::index::paths_used_by;
use crate::project::problem::Problem;
use crate::skit::Skit;

const SOURCE: &str = "stickstage";

#[derive(Default)]
pub(in crate::lsp) struct Report {
    pub findings: Vec<Diagnostic>,
    /// If the file is a scene that can be played.
    pub scene: Option<Scene>,
    pub skit: Option<Box<Skit>>,
    /// Why it could not be checked.
    obstacle: Option<Problem>,
}

impl Report {
    /// With the checks that take no longer than a key press.
    pub fn quick(workspace: &Workspace, file: &File) -> Self {
        Self::of(workspace, file, Depth::Quick, None)
    }

    pub fn full(workspace: &Workspace, file: &File, is_cancelled: &AtomicBool) -> Self {
        Self::of(workspace, file, Depth::Full, Some(is_cancelled))
    }

    fn of(workspace: &Workspace, file: &File, depth: Depth, is_cancelled: Option<&AtomicBool>) -> Self {
        let request =
            Request { depth, is_cancelled, ..Request::new(&file.place, file.kind, &file.text.document) };
        check(workspace, file, request)
            .unwrap_or_else(|problem| Self { obstacle: Some(problem), ..Self::default() })
    }

    pub fn diagnostics(&self, file: &File) -> Vec<lsp::Diagnostic> {
        let obstacle = self.obstacle.iter().map(|problem| lsp::Diagnostic {
            severity: Some(DiagnosticSeverity::Error),
            source: Some(SOURCE.into()),
            message: format!("this file is not checked, because of {}", problem.message).into(),
            ..lsp::Diagnostic::default()
        });
        obstacle.chain(self.findings.iter().map(|found| diagnostic(file, found))).collect()
    }
}

fn check(workspace: &Workspace, file: &File, request: Request<'_>) -> Result<Report, Problem> {
    let project = workspace.settings.clone()?;
    let settings = project.for_checking(&file.place)?;
    let Checked { model, mut findings } = if file.text.as_str().len() as u64 > limits::FILE_BYTES {
        let findings = match Error::too_large(&file.place) {
            Error::Invalid { diagnostic, .. } => vec![*diagnostic],
            error => return Err(error.into()),
        };
        Checked { model: Model::Other, findings }
    } else {
        workspace.checker().check(request, &settings)
    };
    findings.splice(0..0, file.encoding_fault.clone());
    settings.apply_levels(&mut findings);
    if project.configs.ignores(&file.place) {
        findings.clear();
    }
    if let Some(known) = &project.known {
        known.hide_again(&file.place, &file.text.document, &mut findings);
    }
    let report = Report { findings, ..Report::default() };
    Ok(match model {
        Model::Scene(scene) => Report { scene: Some(scene), ..report },
        Model::Skit(skit) => Report { skit: Some(skit), ..report },
        _ => report,
    })
}

pub(super) fn diagnostic(file: &File, found: &Diagnostic) -> lsp::Diagnostic {
    let severity = match found.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
    };
    lsp::Diagnostic {
        range: file.text.range(found.span.clone()),
        severity: Some(severity),
        code: Some(Code::String(found.rule().into())),
        source: Some(SOURCE.into()),
        message: found.message().into(),
        ..lsp::Diagnostic::default()
    }
}

/// The other files that its findings depend on, whether or not they exist. They have every link resolved.
pub(in crate::lsp) fn files_used_by(workspace: &Workspace, file: &File) -> BTreeSet<PathBuf> {
    let roots = &workspace.roots;
    let mut used = paths_used_by(&file.place, file.kind, roots);
    if matches!(file.kind, FileKind::Scene | FileKind::Skit | FileKind::Edits)
        && let Ok(project) = &workspace.settings
        && let Some(theme) = project.for_checking(&file.place).ok().and_then(|settings| settings.theme)
    {
        used.extend(paths_used_by(&theme, FileKind::Theme, roots));
        used.insert(theme);
    }
    used.iter().map(|path| roots.sources.target(path)).collect()
}
