//! `stickstage export svg`.

use super::files::{CHECKING, Files, WRITING, ok_or_fail, say};
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::cli::{Console, Problem, batch, outputs};
use crate::export::sink::Sink;
use crate::export::svg;
use crate::fs::checksum::Comment;
use crate::model::prop::Prop;
use crate::model::theme::Bundled;

pub(super) fn run(files: &Files, sink: &Sink<'_>, console: &mut Console) -> Result<(), Problem> {
    let theme = Bundled::Dark.theme();
    let assets = files.find(&[FileKind::Prop], console)?;
    let jobs = outputs::pair(&assets, &files.output, &["svg"])?;
    console.make_way_for(&files.output);
    let results = batch::map(&jobs, None, console, |(asset, output)| {
        let export = || {
            let (prop, warnings) = Prop::load_for_use(&asset.path)?;
            sink.text(&asset.path, output, Comment::Xml, svg::export(&prop, &theme))?;
            Ok(warnings)
        };
        sink.unless_known(&asset.path, &[&asset.path], || vec![output.clone()], export)
    });
    let succeeded = results.iter().flatten().count();
    for ((asset, output), result) in jobs.iter().zip(results) {
        let Some(Some(warnings)) = ok_or_fail(sink, [&asset.path, output], result, console) else { continue };
        console.warn_about(&asset.path, &warnings);
        say(sink, WRITING, format!("{} → {}", shown(&asset.path), shown(output)), console);
    }
    say(sink, CHECKING, format!("{succeeded} of {} up to date", counted(jobs.len(), "export")), console);
    files.report_leftovers(
        sink,
        "svg",
        &jobs.into_iter().map(|(_, output)| output).collect(),
        &assets,
        console,
    );
    Ok(())
}
