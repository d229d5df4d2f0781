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
use crate::export::leftover::nearest_project;
use crate::fs::paths::{from_here, resolved};
use crate::fs::{output, special, write};
use crate::import::grips::Suggestion;
use crate::import::job::{Created, Job, Maker, Updated};
use crate::import::links::Links;
use crate::import::{Imported, OldShapes, plan};
use crate::json::{Document, Patch};
use crate::model::prop::{Material, Preset, Prop, Size};
use crate::project::settings::{ImportSettings, Mirror, Split, Tracing};
use crate::project::{Asset, discover};

/// Turn SVG and PNG art into props
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage import art -o props --preset auto\n  \
    stickstage import art -o props --update\n  stickstage import sheet.svg -o axe.prop --select axe --size 96")]
pub(super) struct Args {
    /// SVG or PNG files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// One .prop file, or a folder that mirrors the input folders
    #[arg(short, long, value_name = "FILE.prop|DIR")]
    output: PathBuf,
    /// The longer side in pixels, the length in life, or the usual length of such a thing [default: 128, auto with
    /// --preset auto, or as drawn if the SVG marks a pivot]
    #[arg(long, value_name = "PX|40cm|auto", value_parser = Size::parse)]
    size: Option<Size>,
    /// The prop's pixels for each of the art's, so that the props of a pack keep their relative sizes
    #[arg(long, value_name = "F", value_parser = positive, conflicts_with = "size")]
    scale: Option<f64>,
    /// Make a prop of each sprite of a PNG: each patch that touches no other, each cell of a grid, or each frame of
    /// a TexturePacker, Aseprite or Starling atlas
    #[arg(long, value_name = "islands|WxH|ATLAS", value_parser = Split::parse, conflicts_with = "select")]
    split: Option<Split>,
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
    /// Mirror the art, after turning it. `auto` mirrors what faces left [default: x if given alone, auto with --preset auto]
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
    /// Merge the new art into props that already exist, and keep what was done to them
    #[arg(long)]
    update: bool,
    /// With --update, take the art's shapes whatever was done to the prop's
    #[arg(long, requires = "update")]
    replace_shapes: bool,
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
            scale: self.scale,
            split: self.split.clone(),
            metadata: Default::default(),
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
enum Outcome {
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    conflicts: Vec<String>,
    status: Outcome,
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
    fn new(prop: &Prop, status: Outcome, notes: Vec<String>) -> Self {
        let anchors = prop.anchors.iter().map(|anchor| anchor.id.clone()).collect();
        Self { shapes: prop.shapes.len(), anchors, notes, status, ..Self::default() }
    }
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let assets = find_art(&args.paths, console)?;
    let (jobs, failures) = jobs(&assets, &args, console)?;
    console.make_way_for(&args.output);
    let results = run_jobs(&jobs, &args, console);
    let mut rows = Vec::new();
    for (art, problem) in failures {
        rows.push(Row { path: portable(&art), error: Some(problem.message.clone()), ..Row::default() });
        console.report(problem);
    }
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
        report_conflicts(output, &row.conflicts, console);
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

pub(super) fn report_conflicts(prop: &Path, conflicts: &[String], console: &mut Console) {
    for conflict in conflicts {
        console.report(Problem::refused(prop, format!("conflict: {conflict}, so it is left as it is")));
    }
    if conflicts.iter().any(|conflict| conflict.contains("shape")) {
        console.note(
            "The rest is merged. To take the art's shapes instead, use `import --update --replace-shapes`",
        );
    }
}

/// New props are written one by one. Those that people may have worked on are updated together, or not at all.
fn run_jobs(jobs: &[Job], args: &Args, console: &mut Console) -> Vec<Result<Row, Problem>> {
    let created = batch::map(jobs, Some("Importing"), console, |job| create(job, args).transpose());
    let updates: Vec<_> =
        jobs.iter().zip(&created).filter(|(_, row)| row.is_none()).map(|(job, _)| job).collect();
    let update = |job: &Job, document: &Document| update(job, document, args);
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
                if row.as_ref().is_ok_and(|row| row.status == Outcome::Updated) {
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
    let is_named = |asset: &Asset| paths.iter().any(|path| output::is_same_file(path, &asset.path));
    plan::without_pictures_of_svgs(&mut assets, is_named);
    Ok(assets)
}

fn print(row: &Row, output: &Path, console: &mut Console) {
    let name = shown(output);
    let shapes = counted(row.shapes, "shape");
    match (&row.diff, row.status) {
        (Some(diff), _) => patch::print(diff, console),
        (_, Outcome::Failed) => {}
        (_, Outcome::Unchanged) => console.line(format!("{name}: unchanged")),
        (_, Outcome::Updated) => console.line(format!("{name}: updated, {shapes}")),
        (_, Outcome::Created) => console.line(format!(
            "{name}: {shapes}; {}{}",
            row.anchors.join(", "),
            suggest::remark(row.suggestion.as_ref())
        )),
    }
}

/// A file of art that no job could be made for, and why.
type Failure = (PathBuf, Problem);

fn jobs(assets: &[Asset], args: &Args, console: &Console) -> Result<(Vec<Job>, Vec<Failure>), Problem> {
    let links = if args.update { links_around(&args.output, assets, console) } else { Links::default() };
    let mut failures = Vec::new();
    let mut wanted = Vec::new();
    for art in assets {
        match plan::wanted(art, args.settings().or(art.config.import_settings(&art.place)), &links) {
            Ok(parts) => wanted.extend(parts),
            Err(problem) => failures.push((art.path.clone(), problem)),
        }
    }
    let names: Vec<_> = wanted.iter().map(|it| it.name.as_path()).collect();
    let outputs = outputs::plan(&names, &args.output, &["prop"])?;
    let is_one_file = outputs.first() == Some(&args.output);
    let folder =
        resolved(if is_one_file { args.output.parent().unwrap_or(&args.output) } else { &args.output });
    let in_batch: HashSet<_> = assets.iter().map(|art| &art.place).collect();
    let mut jobs = Vec::new();
    for (wanted, output) in wanted.iter().zip(outputs) {
        let place =
            if special::is_stream(&output) { resolved(Path::new("stream")) } else { resolved(&output) };
        let stand_ins = wanted.stand_ins(&links, &folder);
        let other =
            links.at(&place).filter(|prop| prop.art != wanted.art.place && in_batch.contains(&prop.art));
        let art = &wanted.art.path;
        if is_one_file && output.exists() {
            jobs.push(wanted.job(output, place));
        } else if !stand_ins.is_empty() {
            jobs.extend(stand_ins.iter().map(|prop| wanted.job(prop.path.clone(), prop.place.clone())));
        } else if let Some(other) = other {
            failures.push((art.clone(), plan::taken(art, other)));
        } else if let Err(problem) = wanted.check_not_split(&links, &folder) {
            failures.push((art.clone(), problem));
        } else {
            jobs.push(wanted.job(output, place));
        }
    }
    Ok((jobs, failures))
}

/// Those of the project that `output` is in.
fn links_around(output: &Path, art: &[Asset], console: &Console) -> Links {
    let project = Path::new(".").join(from_here(&nearest_project(&output.join("any"))));
    let folders: Vec<_> =
        [output.into(), project].into_iter().filter(|path: &PathBuf| path.is_dir()).collect();
    let props = discover(&folders, &[FileKind::Prop], &console.configs).assets;
    batch::in_pool(console, || Links::among(&props, &art.iter().collect::<Vec<_>>()))
}

/// `None` if the prop is there already, and is to be updated.
fn create(job: &Job, args: &Args) -> Result<Option<Row>, Problem> {
    if !args.force && !output::is_vacant(&job.output)? {
        if args.update {
            return Ok(None);
        }
        let reason = "it already exists; use --update to renew its art, or --force to replace it";
        return Err(Problem::failure_at(&job.output, reason));
    }
    let Created { imported: Imported { prop, suggestion, notes, .. }, document } =
        job.create(Maker::Import)?;
    let row = Row { suggestion, ..Row::new(&prop, Outcome::Created, notes) };
    if args.diff {
        let diff = patch::unified(&job.output, &Document::new(""), &Patch::between("", document.text()));
        return Ok(Some(Row { diff: Some(diff), ..row }));
    }
    // It can be made again from the art, so a batch needn't wait for the disk after each file.
    write::derived(&job.output, document.text().as_bytes())?;
    Ok(Some(row))
}

fn update(job: &Job, document: &Document, args: &Args) -> Result<(Patch, Row), Problem> {
    let old_shapes = if args.replace_shapes { OldShapes::Replaced } else { OldShapes::Merged };
    let Updated { prop, patch, notes, conflicts } = job.update(document, old_shapes)?;
    let status = if patch.is_empty() { Outcome::Unchanged } else { Outcome::Updated };
    let diff = args.diff.then(|| patch::unified(&job.output, document, &patch));
    Ok((patch, Row { diff, conflicts, ..Row::new(&prop, status, notes) }))
}
