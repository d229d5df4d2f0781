//! Carrying out a plan, or showing it, and saying what became of each step.

use std::path::Path;
use std::time::Instant;

use serde::Serialize;

use super::args::Format;
use super::console::Status;
use super::{Console, Problem, batch, patch};
use crate::document::escape::{portable, shown};
use crate::document::words::counted;
use crate::project::change::WRITE_TIMEOUT;
use crate::project::plan::{Obstacle, Outcome, Outcomes, Plan};

#[derive(clap::Args)]
pub(super) struct ApplyArgs {
    /// Write nothing, and print the changes as a unified diff
    #[arg(long)]
    pub diff: bool,
    /// How to print what was changed
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    pub format: Format,
}

#[derive(Default, Serialize)]
struct Row {
    path: String,
    /// Where it moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
    summary: String,
    /// Whether it was changed or, with `--diff`, would be.
    changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Row {
    /// There is no outcome if the plan is only shown.
    fn new(path: &Path, to: Option<&Path>, summary: &str, outcome: Option<&Outcome>) -> Self {
        let error = if let Some(Outcome::Failed(error)) = outcome { Some(error.to_string()) } else { None };
        let changed = matches!(outcome, None | Some(Outcome::Done));
        Self {
            path: portable(path),
            to: to.map(portable),
            summary: summary.into(),
            changed,
            diff: None,
            error,
        }
    }
}

impl From<&Obstacle> for Row {
    fn from(obstacle: &Obstacle) -> Self {
        Self { path: portable(obstacle.path()), error: Some(obstacle.to_string()), ..Self::default() }
    }
}

impl From<&Obstacle> for Problem {
    fn from(obstacle: &Obstacle) -> Self {
        let is_failure =
            matches!(obstacle, Obstacle::File(error) if !matches!(error, crate::Error::Invalid { .. }));
        Self {
            status: if is_failure { Status::Failure } else { Status::Findings },
            message: obstacle.to_string(),
        }
    }
}

impl ApplyArgs {
    /// Makes a plan, carries it out or shows it, and reports on it. Returns the plan unless it had obstacles.
    pub fn run(&self, console: &mut Console, make_plan: impl Fn() -> Plan + Sync) -> Option<Plan> {
        let (plan, outcomes) = batch::in_pool(console, || self.plan_and_carry_out(&make_plan));
        for obstacle in &plan.passed_over {
            console.report(obstacle);
        }
        if !plan.obstacles.is_empty() {
            self.report_obstacles(&plan, console);
            return None;
        }
        for warning in &plan.warnings {
            console.warn(warning);
        }
        match (self.format, &outcomes) {
            (Format::Json, _) => console.json(&rows(&plan, outcomes.as_ref())),
            (Format::Text, None) => show(&plan, console),
            (Format::Text, Some(outcomes)) => print_done(&plan, outcomes, console),
        }
        if let Some(outcomes) = &outcomes {
            report_failures(&plan, outcomes, console);
        }
        Some(plan)
    }

    /// There are no outcomes if the plan is only shown, or has obstacles. If another program changes a file
    /// before anything is written, a new plan is made.
    fn plan_and_carry_out(&self, make_plan: impl Fn() -> Plan) -> (Plan, Option<Outcomes>) {
        let deadline = Instant::now() + WRITE_TIMEOUT;
        loop {
            let mut plan = make_plan();
            if self.diff {
                return (plan, None);
            }
            plan.check_writable();
            if !plan.obstacles.is_empty() {
                return (plan, None);
            }
            let outcomes = plan.carry_out();
            if !plan.lost_race(&outcomes) || Instant::now() > deadline {
                return (plan, Some(outcomes));
            }
        }
    }

    fn report_obstacles(&self, plan: &Plan, console: &mut Console) {
        for obstacle in &plan.obstacles {
            console.report(obstacle);
        }
        if plan.moves.len() + plan.rewrites.len() > 1 || plan.obstacles.len() > 1 {
            console.note("Nothing was changed");
        }
        if self.format == Format::Json {
            console.json(&plan.obstacles.iter().chain(&plan.passed_over).map(Row::from).collect::<Vec<_>>());
        }
    }
}

fn rows(plan: &Plan, outcomes: Option<&Outcomes>) -> Vec<Row> {
    let mut rows = Vec::new();
    for (index, step) in plan.moves.iter().enumerate() {
        rows.push(Row::new(&step.from, Some(&step.to), "moved", outcomes.map(|all| &all.moves[index])));
    }
    for (index, step) in plan.rewrites.iter().enumerate() {
        let row = Row::new(step.final_path(), None, &step.summary, outcomes.map(|all| &all.rewrites[index]));
        let diff = outcomes.is_none().then(|| patch::unified(&step.path, &step.old, &step.patch));
        rows.push(Row { changed: row.changed && !step.patch.is_empty(), diff, ..row });
    }
    for (index, step) in plan.reissues.iter().enumerate() {
        let outcome = outcomes.map(|all| &all.reissues[index]);
        rows.push(Row::new(&step.from, Some(&step.to), "moved baseline", outcome));
    }
    rows.extend(plan.passed_over.iter().map(Row::from));
    rows
}

fn show(plan: &Plan, console: &mut Console) {
    for step in &plan.moves {
        console.line(format!("Would move {step}"));
    }
    if !plan.reissues.is_empty() {
        console.line(format!("Would move {}", counted(plan.reissues.len(), "baseline")));
    }
    for step in &plan.rewrites {
        patch::print(&patch::unified(&step.path, &step.old, &step.patch), console);
    }
}

fn print_done(plan: &Plan, outcomes: &Outcomes, console: &mut Console) {
    let is_done = |outcome: &Outcome| matches!(outcome, Outcome::Done);
    for (step, _) in plan.moves.iter().zip(&outcomes.moves).filter(|(_, outcome)| is_done(outcome)) {
        console.line(step);
    }
    for (step, _) in plan.rewrites.iter().zip(&outcomes.rewrites).filter(|(_, outcome)| is_done(outcome)) {
        console.line(format!("{}: {}", shown(step.final_path()), step.summary));
    }
    let baselines = outcomes.reissues.iter().filter(|outcome| is_done(outcome)).count();
    if baselines > 0 {
        console.line(format!("Moved {}", counted(baselines, "baseline")));
    }
}

fn report_failures(plan: &Plan, outcomes: &Outcomes, console: &mut Console) {
    let mut failures = 0;
    for error in outcomes.errors() {
        console.report(Problem::failure(error));
        failures += 1;
    }
    let steps = rows(plan, Some(outcomes));
    match steps.iter().filter(|row| row.changed).count() {
        _ if failures == 0 || steps.len() == 1 => {}
        0 => console.note("Nothing was changed"),
        done => console.note(format!(
            "Only part was done: {} made as listed, and {failures} not made, each with its error",
            counted(done, "change")
        )),
    }
}
