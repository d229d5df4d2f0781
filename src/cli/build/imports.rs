//! The `[[import]]` tables that have a `to`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::options::{baselines, check_destination, home, taken_by};
use super::products::Products;
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::cli::import::report_conflicts;
use crate::cli::{Console, Problem, batch, outputs};
use crate::export::sink::{Mode, Outcome, Product};
use crate::fs::paths::resolved;
use crate::fs::{output, write};
use crate::import::job::{Job, Maker, Updated};
use crate::import::links::Links;
use crate::import::orphans::{self, Orphan};
use crate::import::plan::Wanted;
use crate::import::{OldShapes, plan};
use crate::json::{Document, Patch};
use crate::model::prop::{ImportRecord, Prop};
use crate::project::steps::Step;
use crate::project::{Asset, Config, discover};

pub(super) const STEP: &str = "import";

/// What became of one prop, or would.
#[derive(Default)]
struct Done {
    outcome: Option<Outcome>,
    notes: Vec<String>,
    conflicts: Vec<String>,
}

/// Gives the jobs, done or not.
pub(super) fn run(
    config: &Config,
    mode: Mode,
    products: &mut Products,
    console: &mut Console,
) -> Result<Vec<Job>, Problem> {
    let steps = &config.import_steps;
    if steps.is_empty() {
        return Ok(Vec::new());
    }
    steps.iter().try_for_each(|step| check_destination(&step.to, config))?;
    let art: Vec<_> = (0..steps.len()).map(|index| art_of(index, config, console)).collect();
    let links = links(config, &art, console);
    let mut planner = Planner { config, links: &links, jobs: Vec::new(), failures: Vec::new() };
    for (step, art) in steps.iter().zip(&art) {
        planner.add(step, art)?;
    }
    let Planner { jobs, failures, .. } = planner;
    for Unplanned { art, output, problem } in &failures {
        products.add(STEP, [Product::failed(art, output, problem)]);
        console.report(problem.clone());
    }
    products.add(STEP, run_jobs(&jobs.iter().collect::<Vec<_>>(), &links, mode, console));
    let failed: HashSet<_> = failures.iter().map(|failure| resolved(&failure.art)).collect();
    for Orphan { prop, art, removal } in orphans::find(&links, &jobs, &failed, steps) {
        let removed =
            removal.and_then(|()| if mode == Mode::Check { Ok(()) } else { orphans::remove(&prop) });
        let product = match &removed {
            Ok(()) => Product::new(&art, &prop, Outcome::Removed),
            Err(problem) => Product::failed(&art, &prop, problem),
        };
        products.add(STEP, [product]);
        console.ok_or_report(removed);
    }
    Ok(jobs)
}

/// The art that a step is the last to take. Exports are no art.
fn art_of(index: usize, config: &Config, console: &mut Console) -> Vec<Asset> {
    let step = &config.import_steps[index];
    let folder = resolved(&step.folder);
    let exported = config.export_steps.iter().map(|export| resolved(&export.step.to));
    let baselines = resolved(&baselines(config));
    let generated: Vec<_> = exported.chain([baselines]).filter(|to| !folder.starts_with(to)).collect();
    let mut art = taken_by(step, &[FileKind::Svg, FileKind::Png], console);
    art.retain(|asset| {
        generated.iter().all(|to| !asset.place.starts_with(to))
            && config.import_steps[index + 1..].iter().all(|later| !later.takes(&asset.place))
    });
    plan::without_pictures_of_svgs(&mut art, |_| false);
    art
}

fn links(config: &Config, art: &[Vec<Asset>], console: &Console) -> Links {
    let project = home(config);
    let mut props = discover(&[project], &[FileKind::Prop], &console.configs).assets;
    // A step's folder may be outside the project, or ignored by git.
    for to in config.import_steps.iter().map(|step| &step.to).filter(|to| to.is_dir()) {
        let place = resolved(to);
        if props.iter().all(|prop| !prop.place.starts_with(&place)) {
            props.extend(discover(std::slice::from_ref(to), &[FileKind::Prop], &console.configs).assets);
        }
    }
    batch::in_pool(console, || Links::among(&props, &art.iter().flatten().collect::<Vec<_>>()))
}

struct Planner<'a> {
    config: &'a Config,
    links: &'a Links,
    jobs: Vec<Job>,
    failures: Vec<Unplanned>,
}

/// Art that no job could be made for.
struct Unplanned {
    art: PathBuf,
    /// Where its prop was to go.
    output: PathBuf,
    problem: Problem,
}

impl Planner<'_> {
    fn add(&mut self, step: &Step, art: &[Asset]) -> Result<(), Problem> {
        let mut wanted = Vec::new();
        for asset in art {
            match plan::wanted(asset, self.config.import_settings(&asset.place), self.links) {
                Ok(parts) => wanted.extend(parts),
                Err(problem) => self.failures.push(Unplanned {
                    art: asset.path.clone(),
                    output: step.to.clone(),
                    problem,
                }),
            }
        }
        let folder = resolved(&step.to);
        // A namesake elsewhere was made when the step had another `to`.
        let has_prop = |wanted: &&Wanted| {
            let name = wanted.name.with_extension("prop");
            !wanted.stand_ins(self.links, &folder).is_empty()
                || wanted.props(self.links).iter().any(|prop| prop.place.ends_with(&name))
        };
        let (placed, new): (Vec<_>, Vec<_>) = wanted.iter().partition(has_prop);
        for wanted in placed.iter().chain(&new) {
            let props = wanted.props(self.links).into_iter();
            self.jobs.extend(props.map(|prop| wanted.job(prop.path.clone(), prop.place.clone())));
        }
        let outputs =
            outputs::plan(&Vec::from_iter(new.iter().map(|it| it.name.as_path())), &step.to, &["prop"])?;
        let mut taken: HashSet<_> = if new.is_empty() {
            HashSet::new()
        } else {
            self.jobs.iter().map(|job| job.output_place.clone()).collect()
        };
        for (wanted, output) in new.into_iter().zip(outputs) {
            let place = resolved(&output);
            let art = &wanted.art.path;
            let problem = match self.links.at(&place).filter(|other| other.art.exists()) {
                Some(other) => plan::taken(art, other),
                None if !taken.insert(place.clone()) => {
                    Problem::refused(art, format!("other art goes to {} too; rename one", shown(&output)))
                }
                // A prop that can't be read may be this art's, which must not get a second one.
                None if self.links.may_be_unread(art) && !output.exists() => Problem::refused(
                    art,
                    "a prop that can't be read seems to be made of it; run `stickstage validate`",
                ),
                None => {
                    self.jobs.push(wanted.job(output, place));
                    continue;
                }
            };
            self.failures.push(Unplanned { art: art.clone(), output, problem });
        }
        Ok(())
    }
}

/// New props are written one by one. Those that people may have worked on are updated together, or not at all.
pub(super) fn run_jobs(jobs: &[&Job], links: &Links, mode: Mode, console: &mut Console) -> Vec<Product> {
    let mut results = batch::map(jobs, Some("Importing"), console, |job| first_look(job, links, mode));
    let is_pending = |index: &usize| results[*index].as_ref().is_ok_and(|done| done.outcome.is_none());
    let pending: Vec<_> = (0..jobs.len()).filter(is_pending).collect();
    let stale: Vec<_> = pending.iter().map(|index| jobs[*index]).collect();
    for (index, result) in pending.into_iter().zip(update_all(&stale, mode, console)) {
        results[index] = result;
    }
    let mut products = Vec::new();
    for (job, result) in jobs.iter().zip(results) {
        let art = &job.art.path;
        match result {
            Ok(Done { outcome, notes, conflicts }) => {
                if mode != Mode::Check {
                    notes.iter().for_each(|note| console.warn(format!("{}: {note}", shown(art))));
                    report_conflicts(&job.output, &conflicts, console);
                }
                let error = (!conflicts.is_empty()).then(|| format!("conflict: {}", conflicts.join("; ")));
                products.push(Product {
                    error,
                    ..Product::new(art, &job.output, outcome.unwrap_or(Outcome::Unchanged))
                });
            }
            Err(problem) => {
                products.push(Product::failed(art, &job.output, &problem));
                console.report(problem);
            }
        }
    }
    products
}

/// It has no outcome yet if the prop is there, and may be stale.
fn first_look(job: &Job, links: &Links, mode: Mode) -> Result<Done, Problem> {
    if let Some(prop) = links.at(&job.output_place) {
        return Ok(Done {
            outcome: job.is_current(&prop.record)?.then_some(Outcome::Unchanged),
            ..Done::default()
        });
    }
    if !output::is_vacant(&job.output)? {
        return Ok(Done::default());
    }
    let mut done = Done { outcome: Some(Outcome::Created), ..Done::default() };
    let created = job.create(Maker::Build)?;
    if mode != Mode::Check {
        write::derived(&job.output, created.document.text().as_bytes())?;
        done.notes = created.imported.notes;
        let is_unsure = created.imported.suggestion.is_some_and(|grip| grip.is_unsure());
        done.notes
            .extend(is_unsure.then(|| "its grip is unsure; look at it with `stickstage preview`".into()));
    }
    Ok(done)
}

fn update(job: &Job, document: &Document) -> Result<(Patch, Done), Problem> {
    if ImportRecord::of(document).is_none() {
        Prop::from_document(document, &job.output)?;
        let remedy = "move it, or give it this art with `stickstage import --update`";
        return Err(Problem::refused(
            &job.output,
            format!("it wasn't imported from {}; {remedy}", shown(&job.art.path)),
        ));
    }
    let Updated { patch, notes, conflicts, .. } = job.update(document, OldShapes::MergedUnasked)?;
    if patch.is_empty() {
        return Ok((patch, Done { outcome: Some(Outcome::Unchanged), ..Done::default() }));
    }
    Ok((patch, Done { outcome: Some(Outcome::Updated), notes, conflicts }))
}

fn update_all(jobs: &[&Job], mode: Mode, console: &mut Console) -> Vec<Result<Done, Problem>> {
    if mode == Mode::Check || jobs.is_empty() {
        return batch::map(jobs, None, console, |job| Ok(update(job, &Document::open(&job.output)?)?.1));
    }
    let files: Vec<&Path> = jobs.iter().map(|job| job.output.as_path()).collect();
    let plan = |index: usize, document: &Document| update(jobs[index], document);
    let config = console.configs.working();
    let named: Vec<_> =
        config.import_steps.iter().map(|step| step.to.clone()).chain([home(config)]).collect();
    let concluded = batch::in_pool(console, || console.writer.rewrite_each(&named, &files, &plan));
    let Err(errors) = concluded.result else { return concluded.plan };
    errors.into_iter().for_each(|error| console.report(error));
    files.iter().map(|file| Err(Problem::refused(file, "it was not updated"))).collect()
}
