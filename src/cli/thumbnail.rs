//! `stickstage thumbnail`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{CacheArgs, Format, image_side};
use super::look::ThemeArg;
use super::{Console, Problem, batch, outputs};
use crate::base::escape::{portable, shown};
use crate::base::words::{Keyword, counted};
use crate::fs::cache::Cache;
use crate::fs::output::OutputKind;
use crate::fs::write;
use crate::json::{Diagnostic, Document};
use crate::model::builtin::Builtin;
use crate::model::prop::{self, Prop};
use crate::picture;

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
    /// Replace files that are not PNG images
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    cache: CacheArgs,
    /// How to print what was drawn
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

/// One prop to draw.
struct Job<'a> {
    path: &'a Path,
    /// Decided before anything is written, since an output folder may have a built-in's name.
    builtin: Option<Builtin>,
    /// `None` if it only goes on the sheet.
    image: Option<PathBuf>,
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
    let assets = batch::find_props(&args.paths, console)?;
    let images =
        outputs::pictures(&assets, args.output.as_deref(), &["png"], args.sheet.as_deref(), args.force)?;
    for path in args.output.iter().chain(&args.sheet) {
        console.make_way_for(path);
    }
    // A sheet has one background, however many projects its props come from.
    let config = assets.last().map_or(console.configs.working(), |asset| &asset.config).clone();
    let theme = args.theme.load(&config, console);
    let cache = args.cache.open("thumbnails");
    let painter = Painter { size: args.size, cache, keeps_props: args.sheet.is_some(), force: args.force };
    let mut jobs = Vec::new();
    for (asset, image) in assets.iter().zip(images) {
        jobs.push(Job { path: &asset.path, builtin: batch::builtin_named(&asset.path), image });
    }
    let results = batch::map(&jobs, Some("Drawing"), console, |job| {
        let mut warnings = Vec::new();
        (painter.draw(job, &mut warnings), warnings)
    });

    args.cache.prune(&painter.cache);

    let mut rows = Vec::new();
    let mut props = Vec::new();
    for (Job { path, image, .. }, (result, warnings)) in jobs.iter().zip(results) {
        console.warn_about(path, &warnings);
        let mut row = Json { path: portable(path), image: None, cached: false, error: None };
        match result {
            Ok(Drawn { prop, is_cached }) => {
                props.extend(prop);
                row.image = image.as_deref().map(portable);
                row.cached = is_cached;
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
    if let Some(path) = args.sheet
        && !props.is_empty()
    {
        write::derived(
            &path,
            &picture::contact_sheet(&props, args.size, &theme).map_err(Problem::failure)?.to_png(),
        )?;
        if args.format == Format::Text {
            console.line(format!("{} on {}", counted(props.len(), "prop"), shown(&path)));
        }
    }
    Ok(())
}

/// What is the same for every prop of a batch.
struct Painter {
    size: u32,
    cache: Cache,
    /// Whether the props are needed afterwards, for a sheet.
    keeps_props: bool,
    force: bool,
}

struct Drawn {
    /// Kept for the sheet.
    prop: Option<Prop>,
    /// Whether its image came from the cache.
    is_cached: bool,
}

impl Painter {
    /// Writes a prop's image, if it is to have one.
    fn draw(&self, job: &Job<'_>, warnings: &mut Vec<Diagnostic>) -> Result<Drawn, Problem> {
        let Job { path, builtin, .. } = *job;
        let image = job.image.as_deref();
        if let Some(image) = image {
            OutputKind::Png.check(image, self.force)?;
        }
        let name = builtin.map_or("", Builtin::name);
        let size = self.size.to_le_bytes();
        let document = match builtin {
            Some(builtin) => Document::new(builtin.text().unwrap_or_default()),
            None => Document::open(path)?,
        };
        if let Some(image) = image
            && !self.force
        {
            outputs::spare_art(path, &document, image)?;
        }
        let [clean, faulty] =
            [b"clean", b"fault"].map(|state| [state, name.as_bytes(), document.text().as_bytes(), &size]);
        // What was drawn without a warning has nothing to say, so it needn't be parsed again.
        let known = image.and_then(|_| self.cache.get(&clean));
        if let (Some(image), Some(png)) = (image, &known)
            && !self.keeps_props
        {
            write::derived(image, png)?;
            return Ok(Drawn { prop: None, is_cached: true });
        }
        let (prop, diagnostics) = match builtin {
            Some(builtin) => (builtin.prop(), Vec::new()),
            None => Prop::from_document(&document, path)?,
        };
        warnings.extend(diagnostics.into_iter().filter(prop::lints::hides_art));
        if prop.shapes.is_empty() {
            return Err(Problem::refused(path, "it has no shape that can be drawn"));
        }
        let Some(image) = image else { return Ok(Drawn { prop: Some(prop), is_cached: false }) };
        let (inputs, known) =
            if warnings.is_empty() { (clean, known) } else { (faulty, self.cache.get(&faulty)) };
        let is_cached = known.is_some();
        let png = known.unwrap_or_else(|| picture::thumbnail(&prop, self.size).to_png());
        if !is_cached {
            self.cache.put(&inputs, &png);
        }
        write::derived(image, &png)?;
        Ok(Drawn { prop: self.keeps_props.then_some(prop), is_cached })
    }
}
