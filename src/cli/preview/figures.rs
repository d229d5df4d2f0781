//! `stickstage preview`, for figures and for props that are worn.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::args::{Args, DEFAULT_SIZE, DEFAULT_SIZE_ON_SHEET};
use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::cli::args::Format;
use crate::cli::batch::is_built_in_figure;
use crate::cli::{Console, Problem, batch, look, outputs};
use crate::fs::output::OutputKind;
use crate::fs::write;
use crate::model::builtin::Builtin;
use crate::model::prop::Prop;
use crate::model::rig::{BoneName, Facing, Figure, Framing, Mood, Worn};
use crate::model::theme::Theme;
use crate::picture::FigurePreview;
use crate::project::index::paths_used_by;
use crate::sources::Roots;

#[derive(Serialize)]
struct Drawn {
    path: String,
    image: String,
    facings: Vec<Facing>,
    moods: Vec<Mood>,
    /// The bone of a worn prop.
    #[serde(skip_serializing_if = "Option::is_none")]
    on: Option<BoneName>,
}

/// What a path names. It is decided before anything is written, since an output folder may have a built-in's name.
#[derive(Clone, Copy)]
struct Source<'a> {
    path: &'a Path,
    is_built_in_figure: bool,
    builtin: Option<Builtin>,
}

impl<'a> Source<'a> {
    fn at(path: &'a Path) -> Self {
        Self { path, is_built_in_figure: is_built_in_figure(path), builtin: batch::builtin_named(path) }
    }
}

/// Whether each path is a figure, a prop to wear, or a folder with figures and no props or clips.
pub(super) fn are_figures(args: &Args) -> bool {
    if args.on.is_some() {
        return true;
    }
    let is_for_holding = args.option_for_holding().is_some() || args.animate;
    args.paths.iter().all(|path| {
        if path.is_dir() {
            return batch::has_any(path, &[FileKind::Figure])
                && !batch::has_any(path, &[FileKind::Prop, FileKind::Clip]);
        }
        is_built_in_figure(path)
            || FileKind::of(path) == Some(FileKind::Figure)
            || (!is_for_holding && is_worn_prop(path))
    })
}

fn is_worn_prop(path: &Path) -> bool {
    match batch::builtin_named(path) {
        Some(builtin) => builtin.prop().worn_on().is_some(),
        None => Prop::load(path).is_ok_and(|(prop, _)| prop.worn_on().is_some()),
    }
}

pub(super) fn draw_all(
    args: &Args,
    output: &Path,
    console: &mut Console,
    used: &mut Vec<PathBuf>,
) -> Result<(), Problem> {
    let (names, files): (Vec<_>, Vec<_>) = args
        .paths
        .iter()
        .cloned()
        .partition(|path| is_built_in_figure(path) || batch::builtin_named(path).is_some());
    let kinds =
        if args.on.is_some() { [FileKind::Prop].as_slice() } else { &[FileKind::Figure, FileKind::Prop] };
    let assets = batch::search(&files, kinds, console);
    let config = assets.first().map_or(console.configs.working(), |asset| &asset.config).clone();
    used.extend(args.theme.chosen(&config).into_iter().chain(args.rig.as_deref()).map(PathBuf::from));
    for asset in &assets {
        used.push(asset.path.clone());
        used.extend(paths_used_by(&asset.path, asset.kind, &Roots::on_disk()));
    }

    let paths = names.iter().chain(assets.iter().map(|asset| &asset.path));
    let sources: Vec<_> = paths.map(|path| Source::at(path)).collect();
    let stems = names
        .iter()
        .map(|name| batch::builtin_named(name).map_or(name.as_path(), |prop| Path::new(prop.stem())));
    let relatives: Vec<_> = stems.chain(assets.iter().map(|asset| asset.relative.as_path())).collect();
    let images = outputs::plan(&relatives, output, &["png"])?;
    let theme = args.theme.load(&config, console);
    let wearer = look::figure(args.rig.as_deref(), console);
    let mut all = Vec::new();
    for (source, image) in sources.into_iter().zip(images) {
        match draw(source, &image, args, &wearer, &theme, console) {
            Ok(drawn) if args.format == Format::Text => {
                console.line(format!("{}: {}", shown(&image), summary(&drawn)))
            }
            Ok(drawn) => all.push(drawn),
            Err(problem) => console.report(problem),
        }
    }
    args.print_json(&all, console);
    Ok(())
}

fn summary(drawn: &Drawn) -> String {
    let worn = drawn.on.map(|bone| format!("on the {bone}"));
    let facing =
        if let [only] = drawn.facings[..] { format!("facing {only}") } else { "every facing".into() };
    let mood = if let [only] = drawn.moods[..] { only.name() } else { "every mood" };
    Vec::from_iter(worn.into_iter().chain([facing, mood.into()])).join(", ")
}

/// The figure that a path names, or else `wearer` with that prop on, and its bone.
fn subject(
    Source { path, is_built_in_figure, builtin }: Source<'_>,
    args: &Args,
    wearer: &Figure,
    console: &mut Console,
) -> Result<(Figure, Option<BoneName>), Problem> {
    if is_built_in_figure {
        return Ok((Figure::default(), None));
    }
    if FileKind::of(path) == Some(FileKind::Figure) {
        let (figure, warnings) = Figure::load(path)?;
        console.warn_about(path, &warnings);
        return Ok((figure, None));
    }
    let (prop, warnings) =
        builtin.map_or_else(|| Prop::load_for_use(path), |it| Ok((it.prop(), Vec::new())))?;
    console.warn_about(path, &warnings);
    let name = args
        .on
        .or(prop.worn_on())
        .ok_or_else(|| Problem::refused(path, "say where it is worn, with --on"))?;
    let prop = Arc::new(prop);
    let mut figure = wearer.clone();
    for bone in name.bones() {
        let worn = Worn::new(&portable(path), prop.clone(), *bone);
        figure.costume.wears.push(builtin.into_iter().fold(worn, Worn::with_kit_traits));
    }
    Ok((figure, Some(name)))
}

fn draw(
    source: Source<'_>,
    image: &Path,
    args: &Args,
    wearer: &Figure,
    theme: &Theme,
    console: &mut Console,
) -> Result<Drawn, Problem> {
    OutputKind::Png.check(image, args.force)?;
    let path = source.path;
    let (figure, on) = subject(source, args, wearer, console)?;
    let facings = args.facing.map_or(Facing::ALL.into(), |facing| vec![facing]);
    let moods = match args.mood {
        Some(mood) => vec![mood],
        None if on.is_some() && !args.all => vec![figure.mood],
        None => Mood::ALL.into(),
    };
    let framing = args.frame.unwrap_or(Framing::Full);
    let preview = FigurePreview { figure: &figure, facings: &facings, moods: &moods, framing, theme };
    let default_size = if facings.len() * moods.len() > 1 { DEFAULT_SIZE_ON_SHEET } else { DEFAULT_SIZE };
    let picture =
        preview.image(args.size.unwrap_or(default_size)).map_err(|error| Problem::refused(path, error))?;
    write::derived(image, &picture.to_png())?;
    Ok(Drawn { path: portable(path), image: portable(image), facings, moods, on })
}
