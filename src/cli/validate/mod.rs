//! `stickstage validate`.

mod args;
mod check;
mod library;
mod summary;

pub(super) use args::Args;

use self::check::Inspector;
use self::library::Library;
use super::{Console, Problem, watch};
use crate::base::kind::FileKind;
use crate::check::Checker;
use crate::fs::output::OutputKind;

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    if let Some(rule) = args.allow.iter().find(|rule| args.deny.contains(rule)) {
        return Err(Problem::failure(format!("{} is given to both --allow and --deny", rule.name)));
    }
    if args.buffer.is_asked_for(&args.paths)? {
        return check_buffer(&args, console);
    }
    if args.watch {
        return keep_watching(&args, console);
    }
    let baseline = summary::open_baseline(&args)?;
    if let Some(path) = &args.write_baseline {
        OutputKind::KnownFindings.check(path, args.force)?;
        console.make_way_for(path);
    }
    let assets = library::find(&args, console, &mut Vec::new())?;
    let results =
        check::all(&args, &assets.iter().collect::<Vec<_>>(), &Checker::new(args.roots.roots()), console);
    summary::print(&args, baseline, assets.iter().zip(results), console)
}

fn check_buffer(args: &Args, console: &mut Console) -> Result<(), Problem> {
    if args.watch || args.changed.is_given() || args.write_baseline.is_some() {
        return Err(Problem::failure(
            "--watch, --changed and --write-baseline need files, not standard input",
        ));
    }
    let buffer = args.buffer.read(FileKind::ASSETS)?;
    let asset = buffer.asset(console)?;
    let mut results = Vec::new();
    if !(args.force_ignore && asset.is_ignored) {
        let checker = Checker::new(args.roots.roots());
        let inspected = Inspector::new(args, &checker, console.ink).inspect(&asset, buffer.document())?;
        results.push((&asset, Ok(inspected)));
    }
    summary::print(args, summary::open_baseline(args)?, results.into_iter(), console)
}

fn keep_watching(args: &Args, console: &mut Console) -> Result<(), Problem> {
    let mut library = Library::default();
    watch::on_each_change(&args.paths, console, |console, changes, used| {
        used.extend(args.baseline.clone());
        let baseline = summary::open_baseline(args)?;
        library.update(args, changes, console, used)?;
        summary::print(args, baseline, library.results(), console)
    })
}
