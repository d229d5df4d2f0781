//! Deciding whether a scene passes its test.

use std::collections::BTreeMap;

use serde::Serialize;

use super::beats;
use super::checker::{Checked, Checker, Model, Request};
use super::expect::{self, Unmet};
use super::settings::Settings;
use crate::base::words::counted;
use crate::json::{Diagnostic, Document, Severity};
use crate::model::scene::Scene;
use crate::skit::{self, Skit};

/// The most times that a scene is played with jitter.
pub(crate) const MAX_JITTER: u16 = 1000;

#[derive(Clone, Copy)]
pub(crate) struct Trial {
    /// How many more times the scene is played, with its props and figures nudged.
    pub jitter: u16,
    /// The tick at which a scene that is still moving stops, if not the usual one.
    pub limit: Option<u32>,
}

pub(crate) struct Verdict {
    /// How many the scene has.
    pub expectations: usize,
    /// In file order. It passes if there are none.
    pub failures: Vec<Failure>,
    /// The findings that don't fail it.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Failure {
    /// The expectation's place in its list, or the beat's in a skit. `None` for a fault elsewhere in the scene.
    pub index: Option<usize>,
    pub line: usize,
    pub column: usize,
    pub message: String,
    /// The runs in which it fails, counted from 1, if it passes without jitter.
    pub jitter_runs: Vec<u16>,
}

impl Failure {
    fn of(index: Option<usize>, found: &Diagnostic) -> Self {
        Self {
            index,
            line: found.line,
            column: found.column,
            message: found.message(),
            jitter_runs: Vec::new(),
        }
    }
}

impl Verdict {
    pub fn unusable(reason: &Diagnostic) -> Self {
        Self { expectations: 0, failures: vec![Failure::of(None, reason)], warnings: Vec::new() }
    }
}

/// A fault in an expectation always fails the scene, whatever the settings allow. A finding elsewhere fails it only if
/// it is an error and the scene has expectations.
pub(crate) fn test(checker: &Checker, request: Request<'_>, settings: &Settings, trial: Trial) -> Verdict {
    let request_text = request.document;
    let Checked { model, findings } =
        checker.check(request, &Settings { levels: BTreeMap::new(), ..settings.clone() });
    let scene = match model {
        Model::Scene(scene) => scene,
        Model::Skit(skit) => return test_skit(&skit, request_text, findings, settings, trial),
        Model::Unusable(reason) => return Verdict::unusable(&reason),
        Model::Prop(_) | Model::Other => unreachable!("only scenes are tested"),
    };
    let expectations = &scene.contents().expectations;
    let places =
        scene.contents().document.places(expectations.iter().map(|expectation| expectation.span.start));
    let failure = |index: usize, message: String| {
        let (line, column) = places[&expectations[index].span.start];
        Failure { index: Some(index), line, column, message, jitter_runs: Vec::new() }
    };

    let owner = |found: &Diagnostic| expectations.iter().position(|it| it.span.contains(&found.span.start));
    let (faults, mut others): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|found| found.pointer.starts_with("/expect"));
    let mut failures: Vec<_> = faults.iter().map(|found| Failure::of(owner(found), found)).collect();
    settings.apply_levels(&mut others);
    let (errors, warnings): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|found| found.severity == Severity::Error && !expectations.is_empty());
    failures.extend(errors.iter().map(|found| Failure::of(None, found)));

    for (index, expectation) in expectations.iter().enumerate() {
        if expectation.check.is_none() && failures.iter().all(|failure| failure.index != Some(index)) {
            failures.push(failure(index, "this names an object that is skipped".into()));
        }
    }
    if !expectations.is_empty() {
        for (index, Miss { message, jitter_runs }) in misses(&scene, trial, expect::unmet) {
            failures.push(Failure { jitter_runs, ..failure(index, message) });
        }
    }
    failures.sort_by_key(|failure| (failure.line, failure.column));
    Verdict { expectations: expectations.len(), failures, warnings }
}

/// An error that keeps a skit from being staged always fails it, whatever the settings allow.
fn test_skit(
    skit: &Skit,
    text: &Document,
    findings: Vec<Diagnostic>,
    settings: &Settings,
    trial: Trial,
) -> Verdict {
    let (mut errors, mut others): (Vec<_>, Vec<_>) = findings.into_iter().partition(skit::stops_staging);
    // Playing it says the same, as a failure.
    others.retain(|found| found.rule != &skit::lints::FAILED_BEAT);
    settings.apply_levels(&mut others);
    errors.extend(others.extract_if(.., |found| found.severity == Severity::Error));
    let mut failures = Vec::from_iter(errors.iter().map(|found| Failure::of(None, found)));
    let mut expectations = 0;
    if let Some(staged) = &skit.staged {
        expectations = staged.book.timings.len();
        let unmet = |scene: &Scene, limit| beats::unmet(&skit.script, &staged.book, text, scene, limit);
        for (start, Miss { message, jitter_runs }) in misses(&staged.scene, trial, unmet) {
            let (line, column) = text.place(start);
            let index = staged.book.timings.iter().position(|timing| timing.line == line);
            failures.push(Failure { index, line, column, message, jitter_runs });
        }
    }
    failures.sort_by_key(|failure| (failure.line, failure.column));
    Verdict { expectations, failures, warnings: others }
}

/// How an expectation is not met.
struct Miss {
    message: String,
    jitter_runs: Vec<u16>,
}

/// By the index of the expectation.
fn misses(
    scene: &Scene,
    trial: Trial,
    unmet: impl Fn(&Scene, Option<u32>) -> Vec<Unmet>,
) -> BTreeMap<usize, Miss> {
    let mut misses = BTreeMap::new();
    for run in 1..=trial.jitter {
        for Unmet { index, message } in unmet(&scene.nudged(run.into()), trial.limit) {
            misses.entry(index).or_insert(Miss { message, jitter_runs: Vec::new() }).jitter_runs.push(run);
        }
    }
    for Miss { message, jitter_runs } in misses.values_mut() {
        let share = format!("{} of {}", jitter_runs.len(), counted(trial.jitter.into(), "run"));
        *message = format!("with jitter this fails in {share}, first in run {}: {message}", jitter_runs[0]);
    }
    // A failure of the scene as it is written replaces one that jitter found.
    for Unmet { index, message } in unmet(scene, trial.limit) {
        misses.insert(index, Miss { message, jitter_runs: Vec::new() });
    }
    misses
}
