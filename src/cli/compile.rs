//! `stickstage compile`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::apply::ApplyArgs;
use super::args::{Format, RootArgs};
use super::{Console, Problem, batch, patch, scenes};
use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::fs::output::{self, has_extension};
use crate::fs::special::is_stream;
use crate::json::{Document, Patch};
use crate::model::scene::Scene;
use crate::project::{Asset, compiled};

/// Write the scene that a skit stands for, to go on editing it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage compile monday.skit -o monday.scene\n  \
                        stickstage compile skits -o scenes --diff")]
pub(super) struct Args {
    /// Skits, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A .scene file for one skit, or else a folder [default: beside each skit]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace a file that has been edited since it was compiled, or that never was
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    apply: ApplyArgs,
    #[command(flatten)]
    roots: RootArgs,
}

#[derive(Default, Serialize)]
struct Row {
    path: String,
    output: String,
    /// Whether it was changed or, with `--diff`, would be.
    changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let skits = batch::find_distinct(&args.paths, &[FileKind::Skit], false, console)?;
    let names_a_file = |path: &&Path| is_stream(path) || (path.extension().is_some() && !path.is_dir());
    let file = args.output.as_deref().filter(names_a_file);
    if let Some(file) = file.filter(|file| !is_stream(file) && !has_extension(file, &["scene"])) {
        return Err(Problem::failure_at(file, "give a .scene file, or a folder"));
    }
    let output_of = |skit: &Asset| match (file, &args.output) {
        (Some(file), _) => file.to_owned(),
        (None, Some(folder)) => folder.join(&skit.relative).with_extension("scene"),
        (None, None) => skit.path.with_extension("scene"),
    };
    let outputs = Vec::from_iter(skits.iter().map(output_of));
    output::check_distinct(outputs.iter().map(PathBuf::as_path))?;
    let mut rows = Vec::new();
    for (skit, output) in skits.iter().zip(&outputs) {
        console.make_way_for(output);
        let opened = scenes::open(&skit.path, &args.roots.roots(), console);
        let row = opened.and_then(|scene| write(&scene, output, &args)).unwrap_or_else(|problem| {
            console.report(problem.clone());
            Row { error: Some(problem.message), ..Row::default() }
        });
        match &row {
            _ if args.apply.format == Format::Json || row.error.is_some() => {}
            Row { diff: Some(diff), .. } => patch::print(diff, console),
            Row { changed: true, .. } => console.line(format!("Wrote {}", shown(output))),
            Row { changed: false, .. } => console.line(format!("{} is up to date", shown(output))),
        }
        rows.push(Row { path: portable(&skit.path), output: portable(output), ..row });
    }
    if args.apply.format == Format::Json {
        console.json(&rows);
    }
    Ok(())
}

fn write(scene: &Scene, output: &Path, args: &Args) -> Result<Row, Problem> {
    let new = compiled::text_of(scene, output, &args.roots.roots());
    let old = compiled::replaced_at(output, args.force || args.apply.diff)?;
    let change = Patch::between(old.as_ref().map_or("", Document::text), new.text());
    let diff = args.apply.diff.then(|| patch::unified(output, &old.unwrap_or(Document::new("")), &change));
    if !args.apply.diff && !change.is_empty() {
        new.save(output)?;
    }
    Ok(Row { changed: !change.is_empty(), diff, ..Row::default() })
}
