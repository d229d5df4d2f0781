//! `stickstage thumbnail`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{Format, image_side};
use super::look::ThemeArg;
use super::{Console, Problem, batch, outputs};
use crate::document::words::{Keyword, counted, portable, shown};
use crate::document::{Diagnostic, Document, write};
use crate::library::{Builtin, Kind};
use crate::prop::{self, Prop};
use crate::render::{self, cache::Cache};

/// Draw props as PNG images on a transparent background
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage thumbnail props -o thumbs\n  stickstage thumbnail crate -o crate.png --size 64"
)]
pub(super) struct Args {
    /// Files, folders to search, or the built-ins: crate, ball, plank, triangle
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// A folder that mirrors the input folders, or one .png file
    #[arg(short, long, value_name = "DIR|FILE.png", required_unless_present = "sheet")]
    output: Option<PathBuf>,
    /// Draw them all on one labelled sheet
    #[arg(long, value_name = "FILE.png")]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    theme: ThemeArg,
    /// The width and height in pixels
    #[arg(long, default_value = "256", value_parser = image_side)]
    size: u32,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// Where to keep the cache [default: `stickstage` in your cache folder]
    #[arg(long, value_name = "DIR", env = "STICKSTAGE_CACHE_DIR")]
    cache_dir: Option<PathBuf>,
    /// How to print what was drawn
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

struct Subject {
    /// A file, or a built-in's name.
    path: PathBuf,
    relative: PathBuf,
    builtin: Option<Builtin>,
}

#[derive(Serialize)]
struct Json {
    path: String,
    image: Option<String>,
    cached: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let subjects = subjects(&args.paths, console)?;
    let images = match &args.output {
        Some(output) => {
            let relatives: Vec<_> = subjects.iter().map(|subject| subject.relative.as_path()).collect();
            outputs::plan(&relatives, output, &["png"])?.into_iter().map(Some).collect()
        }
        None => vec![None; subjects.len()],
    };
    args.sheet.as_deref().map(outputs::require_png).transpose()?;
    let theme = args.theme.load(console);
    let folder = args.cache_dir.or_else(|| Some(dirs::cache_dir()?.join("stickstage")));
    let cache = Cache::new(folder.filter(|_| !args.no_cache).map(|folder| folder.join("thumbnails")));
    let jobs: Vec<_> = subjects.iter().zip(images).collect();
    let results = batch::map(&jobs, Some("Drawing"), console, |(subject, image)| {
        let mut warnings = Vec::new();
        let drawn = draw(subject, image.as_deref(), args.size, &cache, &mut warnings);
        (drawn.map(|(prop, cached)| (args.sheet.is_some().then_some(prop), cached)), warnings)
    });

    let (mut rows, mut props) = (Vec::new(), Vec::new());
    for ((subject, image), (result, warnings)) in jobs.iter().zip(results) {
        console.warn_about(&subject.path, &warnings);
        let mut row = Json { path: portable(&subject.path), image: None, cached: false, error: None };
        match result {
            Ok((prop, cached)) => {
                props.extend(prop);
                (row.image, row.cached) = (image.as_deref().map(portable), cached);
            }
            Err(problem) => {
                row.error = Some(problem.message.clone());
                console.report(problem);
            }
        }
        rows.push(row);
    }
    if args.format == Format::Json {
        console.json(&rows);
    } else if let Some(output) = &args.output {
        let drawn = counted(rows.iter().filter(|row| row.image.is_some()).count(), "thumbnail");
        let cached = rows.iter().filter(|row| row.cached).count();
        console.line(format!("{drawn} in {} ({cached} from the cache)", shown(output)));
    }
    if let Some(path) = args.sheet.filter(|_| !props.is_empty()) {
        write::derived(
            &path,
            &render::contact_sheet(&props, args.size, &theme).map_err(Problem::failure)?.to_png(),
        )?;
        if args.format == Format::Text {
            console.line(format!("{} on {}", counted(props.len(), "prop"), shown(&path)));
        }
    }
    Ok(())
}

/// The built-ins that are named, then the files. A path that exists is never taken as a built-in.
fn subjects(paths: &[PathBuf], console: &mut Console) -> Result<Vec<Subject>, Problem> {
    let builtin = |path: &PathBuf| path.to_str().and_then(Builtin::parse).filter(|_| !path.exists());
    let named = Builtin::ALL.iter().copied().filter(|it| paths.iter().any(|path| builtin(path) == Some(*it)));
    let mut subjects: Vec<_> = named
        .map(|it| Subject { path: it.name().into(), relative: it.name().into(), builtin: Some(it) })
        .collect();
    let files: Vec<_> = paths.iter().filter(|path| builtin(path).is_none()).cloned().collect();
    let assets = match subjects.is_empty() {
        true => batch::find(&files, &[Kind::Prop], console)?,
        false => batch::search(&files, &[Kind::Prop], console),
    };
    subjects.extend(assets.into_iter().map(|asset| Subject {
        path: asset.path,
        relative: asset.relative,
        builtin: None,
    }));
    Ok(subjects)
}

/// Loads a prop and writes its image, if it is to have one. Says whether that came from the cache.
fn draw(
    subject: &Subject,
    image: Option<&Path>,
    size: u32,
    cache: &Cache,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Prop, bool), Problem> {
    let (prop, content) = match subject.builtin {
        Some(builtin) => (builtin.prop(), Document::new(builtin.name())),
        None => {
            let document = Document::open(&subject.path)?;
            let (prop, diagnostics) = Prop::from_document(&document, &subject.path)?;
            warnings.extend(diagnostics.into_iter().filter(prop::rules::hides_art));
            (prop, document)
        }
    };
    if prop.shapes.is_empty() {
        return Err(Problem::refused(&subject.path, "it has no shape that can be drawn"));
    }
    let Some(image) = image else { return Ok((prop, false)) };
    let inputs = [content.text().as_bytes(), &size.to_le_bytes()];
    let (png, cached) = cache.get_or_render(&inputs, || render::thumbnail(&prop, size).to_png());
    write::derived(image, &png)?;
    Ok((prop, cached))
}
