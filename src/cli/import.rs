//! `stickstage import`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::args::{Format, finite, positive, word};
use super::{Console, Problem, batch, outputs, patch, suggest};
use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::fs::{output, write};
use crate::import::grips::Suggestion;
use crate::import::job::{Job, Updated};
use crate::import::{Imported, Options};
use crate::json::{Document, Patch};
use crate::model::prop::{Material, Preset, Prop};
use crate::project::Asset;
use crate::project::settings::{ImportSettings, Mirror, Tracing};

/// Turn SVG and PNG art into props
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage import art -o props --preset auto --mirror auto\n  \
    stickstage import art -o props --update\n  stickstage import sheet.svg -o axe.prop --select axe --size 96")]
pub(super) struct Args {
    /// SVG or PNG files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// One .prop file, or a folder that mirrors the input folders
    #[arg(short, long, value_name = "FILE.prop|DIR")]
    output: PathBuf,
    /// The longer side in pixels [default: 128, or as drawn if the SVG marks a pivot]
    #[arg(long, value_name = "PX", value_parser = positive)]
    size: Option<f64>,
    /// How far a side may stray from its curve, in the prop's pixels [default: 0.05]
    #[arg(long, value_name = "PX", value_parser = positive)]
    tolerance: Option<f64>,
    /// Leave out a backdrop that fills the page
    #[arg(long)]
    drop_background: bool,
    /// Take only the element with this ID or label. Repeat it for a prop from each of several
    #[arg(long, value_name = "ID")]
    select: Vec<String>,
    /// How to read a PNG [default: whichever suits it]
    #[arg(long, value_parser = word::<Tracing>())]
    trace: Option<Tracing>,
    /// Turn the art's long axis onto X
    #[arg(long)]
    upright: bool,
    /// Turn the art to rest on its base
    #[arg(long, conflicts_with = "upright")]
    stand: bool,
    /// Turn the art clockwise, after --upright or --stand
    #[arg(long, value_name = "DEG", value_parser = finite, allow_hyphen_values = true)]
    rotate: Option<f64>,
    /// Mirror the art, after turning it. `auto` mirrors what faces left [default: x, if given alone]
    #[arg(long, num_args = 0..=1, default_missing_value = "x", value_parser = word::<Mirror>())]
    mirror: Option<Mirror>,
    /// Add this layout's anchors, for the roles that the SVG doesn't mark. `auto` finds the handle
    #[arg(long, value_parser = word::<Preset>())]
    preset: Option<Preset>,
    /// Put the preset's anchors on the handle and the tip that are found
    #[arg(long)]
    fit: bool,
    /// What the props are made of
    #[arg(long, value_parser = word::<Material>())]
    material: Option<Material>,
    /// Give props that already exist the new art, in the same place, and keep all else
    #[arg(long)]
    update: bool,
    /// Replace props that already exist
    #[arg(long, conflicts_with = "update")]
    force: bool,
    /// Write nothing, and print what --update would change as a unified diff
    #[arg(long, requires = "update")]
    diff: bool,
    /// How to print what was made
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

impl Args {
    fn settings(&self) -> ImportSettings {
        let asked = |flag: bool| flag.then_some(true);
        ImportSettings {
            size: self.size,
            tolerance: self.tolerance,
            drop_background: asked(self.drop_background),
            upright: asked(self.upright),
            stand: asked(self.stand),
            rotate: self.rotate,
            mirror: self.mirror,
            select: Some(self.select.clone()).filter(|ids| !ids.is_empty()),
            trace: self.trace,
            preset: self.preset,
            fit: asked(self.fit),
            material: self.material,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Created,
    Updated,
    Unchanged,
    #[default]
    Failed,
}

#[derive(Default, Serialize)]
struct Row {
    path: String,
    prop: Option<String>,
    shapes: usize,
    anchors: Vec<String>,
    notes: Vec<String>,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_json")]
    suggestion: Option<Suggestion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

fn as_json<S: serde::Serializer>(suggestion: &Option<Suggestion>, serializer: S) -> Result<S::Ok, S::Error> {
    suggestion.as_ref().map_or(Value::Null, suggest::to_json).serialize(serializer)
}

impl Row {
    fn new(prop: &Prop, status: Status, notes: Vec<String>) -> Self {
        let anchors = prop.anchors.iter().map(|anchor| anchor.id.clone()).collect();
        Self { shapes: prop.shapes.len(), anchors, notes, status, ..Self::default() }
    }
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let assets = find_art(&args.paths, console)?;
    let jobs = jobs(&assets, &args)?;
    console.make_way_for(&args.output);
    let results = run_jobs(&jobs, &args, console);
    let mut rows = Vec::new();
    for (Job { art, output, .. }, result) in jobs.iter().zip(results) {
        let mut row = result.unwrap_or_else(|problem| {
            console.report(problem.clone());
            Row { error: Some(problem.message), ..Row::default() }
        });
        row.path = portable(&art.path);
        row.prop = row.error.is_none().then(|| portable(output));
        for note in &row.notes {
            console.warn(format!("{}: {note}", shown(&art.path)));
        }
        if args.format == Format::Text {
            print(&row, output, console);
        }
        rows.push(row);
    }
    match args.format {
        Format::Json => console.json(&rows),
        Format::Text => {
            suggest::explain(rows.iter().flat_map(|row| &row.suggestion), "--mirror auto", console)
        }
    }
    Ok(())
}

/// New props are written one by one. Those that people may have worked on are updated together, or not at all.
fn run_jobs(jobs: &[Job<'_>], args: &Args, console: &mut Console) -> Vec<Result<Row, Problem>> {
    let created = batch::map(jobs, Some("Importing"), console, |job| create(job, args).transpose());
    let updates: Vec<_> =
        jobs.iter().zip(&created).filter(|(_, row)| row.is_none()).map(|(job, _)| job).collect();
    let update = |job: &Job<'_>, document: &Document| update(job, document, args);
    let mut updated = Vec::new();
    if args.diff {
        updated =
            batch::map(&updates, None, console, |job| Ok(update(job, &Document::open(&job.output)?)?.1));
    } else if !updates.is_empty() {
        let files: Vec<_> = updates.iter().map(|job| job.output.as_path()).collect();
        let plan = |index: usize, document: &Document| update(updates[index], document);
        let named = std::slice::from_ref(&args.output);
        let concluded = batch::in_pool(console, || console.writer.rewrite_each(named, &files, &plan));
        updated = concluded.plan;
        if let Err(errors) = concluded.result {
            errors.into_iter().for_each(|error| console.report(error));
            for (file, row) in files.iter().zip(&mut updated) {
                if row.as_ref().is_ok_and(|row| row.status == Status::Updated) {
                    *row = Err(Problem::refused(file, "it was not updated"));
                }
            }
        }
    }
    let mut updated = updated.into_iter();
    created.into_iter().filter_map(|row| row.or_else(|| updated.next())).collect()
}

/// A PNG beside an SVG of the same name is taken to be a picture of it, and is left out unless it is named.
fn find_art(paths: &[PathBuf], console: &mut Console) -> Result<Vec<Asset>, Problem> {
    let mut assets = batch::find(paths, &[FileKind::Svg, FileKind::Png], console)?;
    let stem = |asset: &Asset| asset.path.with_extension("");
    let svg_stems: HashSet<_> = assets.iter().filter(|asset| asset.kind == FileKind::Svg).map(stem).collect();
    let is_named = |asset: &Asset| paths.iter().any(|path| output::is_same_file(path, &asset.path));
    assets
        .retain(|asset| asset.kind == FileKind::Svg || !svg_stems.contains(&stem(asset)) || is_named(asset));
    Ok(assets)
}

fn print(row: &Row, output: &Path, console: &mut Console) {
    let name = shown(output);
    let shapes = counted(row.shapes, "shape");
    match (&row.diff, row.status) {
        (Some(diff), _) => patch::print(diff, console),
        (_, Status::Failed) => {}
        (_, Status::Unchanged) => console.line(format!("{name}: unchanged")),
        (_, Status::Updated) => console.line(format!("{name}: updated, {shapes}")),
        (_, Status::Created) => console.line(format!(
            "{name}: {shapes}; {}{}",
            row.anchors.join(", "),
            suggest::remark(row.suggestion.as_ref())
        )),
    }
}

/// One for each file, or for each of its elements that is selected.
fn jobs<'a>(assets: &'a [Asset], args: &Args) -> Result<Vec<Job<'a>>, Problem> {
    let mut wanted = Vec::new();
    let mut names = Vec::new();
    for art in assets {
        let settings = args.settings().or(art.config.import_settings(&art.path));
        let ids = settings.select.as_deref().unwrap_or_default();
        if ids.len() <= 1 {
            wanted.push((art, Options::new(&settings, ids.first().map(String::as_str))));
            names.push(art.relative.clone());
            continue;
        }
        for id in ids {
            let mut name = art.relative.with_extension("").into_os_string();
            name.push(format!("-{}.svg", id.replace(|c: char| !c.is_alphanumeric() && c != '_', "-")));
            wanted.push((art, Options::new(&settings, Some(id))));
            names.push(name.into());
        }
    }
    let outputs =
        outputs::plan(&names.iter().map(PathBuf::as_path).collect::<Vec<_>>(), &args.output, &["prop"])?;
    Ok(wanted.into_iter().zip(outputs).map(|((art, options), output)| Job { art, options, output }).collect())
}

/// `None` if the prop is there already, and is to be updated.
fn create(job: &Job<'_>, args: &Args) -> Result<Option<Row>, Problem> {
    if !args.force && !output::is_vacant(&job.output)? {
        if args.update {
            return Ok(None);
        }
        let reason = "it already exists; use --update to renew its art, or --force to replace it";
        return Err(Problem::failure(format!("{}: {reason}", shown(&job.output))));
    }
    let Imported { prop, record, suggestion, notes } = job.create()?;
    let document = prop.to_imported_document(&record);
    let row = Row { suggestion, ..Row::new(&prop, Status::Created, notes) };
    if args.diff {
        let diff = patch::unified(&job.output, &Document::new(""), &Patch::between("", document.text()));
        return Ok(Some(Row { diff: Some(diff), ..row }));
    }
    // It can be made again from the art, so a batch needn't wait for the disk after each file.
    write::derived(&job.output, document.text().as_bytes())?;
    Ok(Some(row))
}

fn update(job: &Job<'_>, document: &Document, args: &Args) -> Result<(Patch, Row), Problem> {
    let Updated { prop, patch, notes } = job.update(document)?;
    let status = if patch.is_empty() { Status::Unchanged } else { Status::Updated };
    let diff = args.diff.then(|| patch::unified(&job.output, document, &patch));
    Ok((patch, Row { diff, ..Row::new(&prop, status, notes) }))
}
