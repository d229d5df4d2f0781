//! `build --settle`: generated files are not merged, but made again from what was.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::options::{Args, baselines, home};
use super::whole;
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::cli::args::parsed;
use crate::cli::{Console, Problem, snapshot};
use crate::export::existing::is_as_exported;
use crate::export::sink::{Outcome, Product};
use crate::fs::paths::resolved;
use crate::fs::write;
use crate::json::Document;
use crate::model::prop::import_record::is_as_built;
use crate::project::git::Conflicts;
use crate::sources::CONFIG_FILE;

pub(super) fn run(args: &Args, console: &mut Console) -> Result<(), Problem> {
    let config = console.configs.working().clone();
    let project = home(&config);
    let baselines = baselines(&config);
    let conflicts = Conflicts::around(&project)?;
    let is_under = |file: &Path, folder: &Path| resolved(file).starts_with(resolved(folder));
    let mut generated = Vec::new();
    for file in &conflicts.files {
        let path = &file.path;
        let sides = conflicts.sides(file)?;
        let is_untouched = |bytes: &Vec<u8>| is_as_exported(bytes) || is_built_prop(bytes, path);
        let is_export = sides.iter().any(|bytes| is_as_exported(bytes));
        let is_input =
            (FileKind::of(path).is_some() || path.ends_with(CONFIG_FILE)) && is_under(path, &project);
        if is_under(path, &baselines) || sides.iter().all(is_untouched) {
            generated.push((path.clone(), sides.into_iter().next()));
        } else if is_input || is_export {
            console.report(Problem::refused(path, "it has work in it; resolve it and `git add` it first"));
        }
    }
    if console.problems_reported() > 0 {
        console.note_that_nothing_changed();
        return Ok(());
    }

    // Either side will do, since it is made again if it is stale.
    for (path, bytes) in &generated {
        bytes.as_ref().map_or(Ok(()), |bytes| write::derived(path, bytes))?;
    }
    let products = whole::build(args, console)?.products;
    products.print_changes(args, console);
    let mut settled: Vec<PathBuf> = Vec::new();
    if baselines.is_dir() {
        update_baselines(&project, config.snapshot_dir.is_none().then_some(&baselines), console)?;
        settled.push(baselines.clone());
    }
    if console.problems_reported() > 0 {
        console.note("Nothing is marked as resolved. Mend that, and run this again");
        return Ok(());
    }
    let conflicted: HashSet<_> = generated.iter().map(|(path, _)| resolved(path)).collect();
    let is_conflicted = |path: &Path| conflicted.contains(&resolved(path));
    let is_settled = |it: &&Product| it.outcome != Outcome::Unchanged || is_conflicted(&it.output);
    settled.extend(products.iter().filter(is_settled).map(|product| product.output.clone()));
    conflicts.stage(&settled)?;

    let left = Conflicts::around(&project)?.files;
    for file in left.iter().filter(|file| is_conflicted(&file.path)) {
        console.report(Problem::refused(
            &file.path,
            "no step of the build makes it; export it again, and `git add` it",
        ));
    }
    console.line(format!("{} settled and staged", counted(conflicts.files.len() - left.len(), "conflict")));
    Ok(())
}

fn is_built_prop(bytes: &[u8], path: &Path) -> bool {
    Document::from_bytes(bytes, encoding_rs::UTF_8, path).is_ok_and(|document| is_as_built(&document))
}

fn update_baselines(project: &Path, folder: Option<&PathBuf>, console: &mut Console) -> Result<(), Problem> {
    let mut words = vec!["--update".into()];
    words.extend(folder.map(|folder| format!("--dir={}", folder.display())));
    words.extend(["--".into(), project.display().to_string()]);
    snapshot::run(parsed(&words).map_err(Problem::failure)?, console)
}
