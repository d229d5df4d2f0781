//! Thumbnails as a step of `build`. Unlike those of `thumbnail`, each has a checksum, which shows who made it.

use std::path::PathBuf;

use super::files::{Files, ok_or_fail};
use super::loading::{load_all, load_drawable};
use crate::base::kind::FileKind;
use crate::cli::args::image_side;
use crate::cli::look::ThemeArg;
use crate::cli::{Console, Problem, batch, outputs};
use crate::export::sink::Sink;
use crate::picture;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    pub files: Files,
    #[arg(long, default_value = "256", value_parser = image_side)]
    size: u32,
    #[arg(long)]
    pub sheet: Option<PathBuf>,
    #[command(flatten)]
    theme: ThemeArg,
}

pub(super) fn run(args: &Args, sink: &Sink<'_>, console: &mut Console) -> Result<(), Problem> {
    let assets = args.files.find(&[FileKind::Prop], console)?;
    let jobs = outputs::pair(&assets, &args.files.output, &["png"])?;
    let results = batch::map(&jobs, None, console, |(asset, output)| {
        let draw = || {
            let (prop, warnings) = load_drawable(&asset.path)?;
            sink.png(&asset.path, output, &picture::thumbnail(&prop, args.size))?;
            Ok(warnings)
        };
        sink.unless_known(&asset.path, &[&asset.path], || vec![output.clone()], draw)
    });
    for ((asset, output), result) in jobs.iter().zip(results) {
        let Some(Some(warnings)) = ok_or_fail(sink, [&asset.path, output], result, console) else { continue };
        console.warn_about(&asset.path, &warnings);
    }
    let Some(sheet) = &args.sheet else { return Ok(()) };
    outputs::require_png(sheet)?;
    let props: Vec<_> = load_all(&assets, sheet, sink, console).into_iter().map(|(_, prop)| prop).collect();
    let theme = args.theme.load(&console.configs.working().clone(), console);
    let image = picture::contact_sheet(&props, args.size, &theme).map_err(Problem::failure)?;
    sink.png(&args.files.paths[0], sheet, &image)
}
