//! `stickstage thumbnail`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::args::{CacheArgs, Format, image_side};
use super::look::ThemeArg;
use super::{Console, Problem, batch, outputs};
use crate::base::escape::{portable, shown};
use crate::base::words::{Keyword, counted};
use crate::fs::cache::Cache;
use crate::fs::output::{self, OutputKind};
use crate::fs::write;
use crate::json::{Diagnostic, Document};
use crate::model::builtin::Builtin;
use crate::model::prop::{self, Prop};
use crate::picture;
use crate::project::Config;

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

struct Subject {
    /// A file, or a built-in's name.
    path: PathBuf,
    relative: PathBuf,
    builtin: Option<Builtin>,
    config: Arc<Config>,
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
    let images: Vec<_> = match &args.output {
        Some(output) => {
            let relatives: Vec<_> = subjects.iter().map(|subject| subject.relative.as_path()).collect();
            outputs::plan(&relatives, output, &["png"])?.into_iter().map(Some).collect()
        }
        None => vec![None; subjects.len()],
    };
    if let Some(sheet) = &args.sheet {
        outputs::require_png(sheet)?;
        OutputKind::Png.check(sheet, args.force)?;
        output::check_distinct(images.iter().flatten().chain([sheet]).map(PathBuf::as_path))?;
    }
    for path in args.output.iter().chain(&args.sheet) {
        console.make_way_for(path);
    }
    // A sheet has one background, however many projects its props come from.
    let config = subjects.last().map_or(console.configs.working(), |subject| &subject.config).clone();
    let theme = args.theme.load(&config, console);
    let cache = args.cache.open("thumbnails");
    let painter = Painter { size: args.size, cache, keeps_props: args.sheet.is_some(), force: args.force };
    let jobs: Vec<_> = subjects.iter().zip(images).collect();
    let results = batch::map(&jobs, Some("Drawing"), console, |(subject, image)| {
        let mut warnings = Vec::new();
        (painter.draw(subject, image.as_deref(), &mut warnings), warnings)
    });

    args.cache.prune(&painter.cache);

    let mut rows = Vec::new();
    let mut props = Vec::new();
    for ((subject, image), (result, warnings)) in jobs.iter().zip(results) {
        console.warn_about(&subject.path, &warnings);
        let mut row = Json { path: portable(&subject.path), image: None, cached: false, error: None };
        match result {
            Ok((prop, cached)) => {
                props.extend(prop);
                row.image = image.as_deref().map(portable);
                row.cached = cached;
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

/// The built-ins that are named, then the files. A path that exists is never taken as a built-in.
fn subjects(paths: &[PathBuf], console: &mut Console) -> Result<Vec<Subject>, Problem> {
    let assets = batch::find_props(paths, console)?;
    let subjects = assets.into_iter().map(|asset| Subject {
        builtin: batch::builtin_named(&asset.path),
        path: asset.path,
        relative: asset.relative,
        config: asset.config,
    });
    Ok(subjects.collect())
}

/// What is the same for every prop of a batch.
struct Painter {
    size: u32,
    cache: Cache,
    /// Whether the props are needed afterwards, for a sheet.
    keeps_props: bool,
    force: bool,
}

impl Painter {
    /// Writes a prop's image, if it is to have one. Says whether that came from the cache.
    fn draw(
        &self,
        subject: &Subject,
        image: Option<&Path>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(Option<Prop>, bool), Problem> {
        if let Some(image) = image {
            OutputKind::Png.check(image, self.force)?;
        }
        let builtin = subject.builtin.map_or("", Builtin::name);
        let size = self.size.to_le_bytes();
        let document = match subject.builtin {
            Some(builtin) => Document::new(builtin.text().unwrap_or_default()),
            None => Document::open(&subject.path)?,
        };
        let [clean, faulty] =
            [b"clean", b"fault"].map(|state| [state, builtin.as_bytes(), document.text().as_bytes(), &size]);
        // What was drawn without a warning has nothing to say, so it needn't be parsed again.
        let known = image.and_then(|_| self.cache.get(&clean));
        if let Some((image, png)) = image.zip(known.as_ref())
            && !self.keeps_props
        {
            write::derived(image, png)?;
            return Ok((None, true));
        }
        let (prop, diagnostics) = match subject.builtin {
            Some(builtin) => (builtin.prop(), Vec::new()),
            None => Prop::from_document(&document, &subject.path)?,
        };
        warnings.extend(diagnostics.into_iter().filter(prop::lints::hides_art));
        if prop.shapes.is_empty() {
            return Err(Problem::refused(&subject.path, "it has no shape that can be drawn"));
        }
        let Some(image) = image else { return Ok((Some(prop), false)) };
        let (inputs, known) =
            if warnings.is_empty() { (clean, known) } else { (faulty, self.cache.get(&faulty)) };
        let cached = known.is_some();
        let png = known.unwrap_or_else(|| picture::thumbnail(&prop, self.size).to_png());
        if !cached {
            self.cache.put(&inputs, &png);
        }
        write::derived(image, &png)?;
        Ok((self.keeps_props.then_some(prop), cached))
    }
}
