//! Loading the props that an export draws.

use std::path::Path;

use super::files::ok_or_fail;
use crate::cli::{Console, Problem, batch};
use crate::export::sink::Sink;
use crate::json::Diagnostic;
use crate::model::prop::Prop;
use crate::project::Asset;

pub(super) fn load_drawable(path: &Path) -> Result<(Prop, Vec<Diagnostic>), Problem> {
    let (prop, warnings) = Prop::load_for_use(path)?;
    if prop.shapes.is_empty() {
        return Err(Problem::refused(path, "it has no shape that can be drawn"));
    }
    Ok((prop, warnings))
}

/// The props for one `output`, each with its place in `assets`. Those that can't be drawn are reported.
pub(super) fn load_all(
    assets: &[Asset],
    output: &Path,
    sink: &Sink<'_>,
    console: &mut Console,
) -> Vec<(usize, Prop)> {
    let results = batch::map(assets, None, console, |asset| load_drawable(&asset.path));
    let mut props = Vec::new();
    for (index, (asset, result)) in assets.iter().zip(results).enumerate() {
        let Some((prop, warnings)) = ok_or_fail(sink, [&asset.path, output], result, console) else {
            continue;
        };
        console.warn_about(&asset.path, &warnings);
        props.push((index, prop));
    }
    props
}
