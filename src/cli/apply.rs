//! Carrying out a plan, or showing it, and saying what became of each step.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::Format;
use super::{Console, Problem, batch, patch};
use crate::base::escape::{portable, shown};
use crate::base::words::counted;
use crate::project::plan::{CarriedOut, Obstacle, Plan};
use crate::project::problem::Status;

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
    fn new(path: &Path, to: Option<&Path>, summary: &str) -> Self {
        Self {
            path: portable(path),
            to: to.map(portable),
            summary: summary.into(),
            changed: true,
            ..Self::default()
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
        let status = match obstacle {
            Obstacle::File(error) => Status::of(error),
            Obstacle::Refused { .. } => Status::Findings,
        };
        Self { status, message: obstacle.to_string() }
    }
}

impl ApplyArgs {
    /// Makes a plan, carries it out or shows it, and reports on it. Returns the plan unless something stopped it.
    /// `named` are the paths that the user gave.
    pub fn run(
        &self,
        named: &[PathBuf],
        console: &mut Console,
        make_plan: &(dyn Fn() -> Plan + Sync),
    ) -> Option<Plan> {
        let CarriedOut { plan, is_done } = batch::in_pool(console, || {
            if !self.diff {
                return Plan::carry_out(&console.writer, named, make_plan);
            }
            let plan = make_plan();
            CarriedOut { is_done: plan.obstacles.is_empty(), plan }
        });
        console.pass_on_notes();
        for obstacle in &plan.passed_over {
            console.report(obstacle);
        }
        if !is_done {
            self.report_obstacles(&plan, console);
            return None;
        }
        match self.format {
            Format::Json => console.json(&self.rows(&plan)),
            Format::Text if self.diff => show(&plan, console),
            Format::Text => print_done(&plan, console),
        }
        for warning in &plan.warnings {
            console.warn(warning);
        }
        Some(plan)
    }

    fn report_obstacles(&self, plan: &Plan, console: &mut Console) {
        for obstacle in &plan.obstacles {
            console.report(obstacle);
        }
        // A lone error says it all.
        if plan.moves.len() + plan.rewrites.len() > 1 || plan.obstacles.len() != 1 {
            console.note_that_nothing_changed();
        }
        if self.format == Format::Json {
            console.json(&plan.obstacles.iter().chain(&plan.passed_over).map(Row::from).collect::<Vec<_>>());
        }
    }

    fn rows(&self, plan: &Plan) -> Vec<Row> {
        let mut rows: Vec<_> =
            plan.moves.iter().map(|step| Row::new(&step.from, Some(&step.to), "moved")).collect();
        for step in &plan.rewrites {
            let diff = self.diff.then(|| patch::unified(&step.path, &step.old, &step.patch));
            rows.push(Row {
                changed: !step.patch.is_empty(),
                diff,
                ..Row::new(step.final_path(), None, &step.summary)
            });
        }
        rows.extend(
            plan.reissues
                .iter()
                .map(|step| Row::new(&step.restamping.path, Some(&step.to), "moved baseline")),
        );
        rows.extend(plan.passed_over.iter().map(Row::from));
        rows
    }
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

fn print_done(plan: &Plan, console: &mut Console) {
    for step in &plan.moves {
        console.line(step);
    }
    for step in &plan.rewrites {
        console.line(format!("{}: {}", shown(step.final_path()), step.summary));
    }
    if !plan.reissues.is_empty() {
        console.line(format!("Moved {}", counted(plan.reissues.len(), "baseline")));
    }
}
