//! `stickstage export atlas`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::files::{CHECKING, Files, WRITING, say};
use super::loading::load_all;
use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::cli::args::{image_side, positive};
use crate::cli::{Console, Problem, outputs};
use crate::export::atlas::{Packing, Page, Sprite};
use crate::export::existing::{self, Existing};
use crate::export::sink::{Mode, Sink};
use crate::fs::{output, special};
use crate::json::Document;
use crate::project::Asset;

const MAX_PAGES: usize = 256;
/// The key under `meta` by which the first page names the others, as PixiJS reads it.
const OTHER_PAGES: &str = "related_multi_packs";
/// The key under `meta` by which each other page names the first.
const FIRST_PAGE: &str = "first_page";

/// The props in one PNG or several, each beside JSON in TexturePacker's hash form
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage export atlas props -o atlas.png --scale 2\n  \
    stickstage export atlas props -o atlas.png --max-size 2048 --power-of-two")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    pub files: Files,
    /// Atlas pixels for each of a prop's
    #[arg(long, default_value = "1", value_parser = positive)]
    scale: f64,
    /// Clear pixels around each frame
    #[arg(long, value_name = "PX", default_value = "2")]
    padding: u8,
    /// The longest side of a page. What doesn't fit goes on to atlas-2.png, and so on
    #[arg(long, value_name = "PX", default_value = "8192", value_parser = image_side)]
    max_size: u32,
    /// Make each side of a page a power of two
    #[arg(long)]
    power_of_two: bool,
}

/// The files of an atlas, by the path of its first picture.
struct Pages(PathBuf);

struct PageFiles {
    image: PathBuf,
    /// The JSON that describes it.
    data: PathBuf,
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Pages {
    /// Pages are counted from 0.
    fn files(&self, page: usize) -> PageFiles {
        let mut stem = self.0.with_extension("").into_os_string();
        if page > 0 {
            stem.push(format!("-{}", page + 1));
        }
        let stem = PathBuf::from(stem);
        PageFiles { image: stem.with_added_extension("png"), data: stem.with_added_extension("json") }
    }

    /// The files of the pages from `first` on that an earlier export has left.
    fn written_from(&self, first: usize) -> impl Iterator<Item = PathBuf> {
        let pages = (first..).take_while(|page| self.is_ours(*page)).map(|page| self.files(page));
        pages.flat_map(|PageFiles { image, data }| [image, data])
    }

    /// Whether a page is the first, or its JSON names the first.
    fn is_ours(&self, page: usize) -> bool {
        if page == 0 {
            return true;
        }
        let text = std::fs::read_to_string(self.files(page).data).unwrap_or_default();
        let json: Value = serde_json::from_str(&text).unwrap_or_default();
        json["meta"][FIRST_PAGE] == name_of(&self.files(0).data)
    }
}

pub(super) fn run(args: &Args, sink: &Sink<'_>, console: &mut Console) -> Result<(), Problem> {
    let files = &args.files;
    let assets = files.find(&[FileKind::Prop], console)?;
    let first =
        outputs::plan(&[Path::new("atlas")], &files.output, &["png", "json"])?[0].with_extension("png");
    if special::is_stream(&files.output) {
        let reason = "an atlas is two files; give a .png file or a folder";
        return Err(Problem::failure_at(&files.output, reason));
    }
    let pages = Pages(first);
    let inputs: Vec<_> = assets.iter().map(|asset| asset.path.as_path()).collect();
    let written = || pages.written_from(0).collect();
    sink.unless_known(&files.paths[0], &inputs, written, || {
        write_pages(args, &assets, &pages, sink, console)
    })?;
    Ok(())
}

fn write_pages(
    args: &Args,
    assets: &[Asset],
    pages: &Pages,
    sink: &Sink<'_>,
    console: &mut Console,
) -> Result<(), Problem> {
    let packing = Packing {
        scale: args.scale,
        padding: args.padding.into(),
        max_side: args.max_size,
        is_power_of_two: args.power_of_two,
    };
    let stems = outputs::stems(assets.iter().map(|asset| asset.relative.as_path()));
    let names: Vec<_> = stems.iter().map(|stem| portable(stem)).collect();
    let props = load_all(assets, &pages.0, sink, console);
    let mut sprites = Vec::new();
    for (index, prop) in &props {
        let path = &assets[*index].path;
        let sprite = Sprite::new(&names[*index], prop, packing);
        sprites.push(sprite.map_err(|cause| Problem::failure_at(path, cause))?);
    }
    if sprites.is_empty() && !(assets.is_empty() && sink.is_for_build()) {
        return Err(Problem::refused(&pages.0, "there is nothing to put in it"));
    }
    let drawn = packing.pages(&sprites);
    let count = if sprites.is_empty() { 0 } else { drawn.len() };
    if count > MAX_PAGES {
        let reason = format!(
            "it would have {count} pages, and the limit is {MAX_PAGES}; lower --scale, or raise --max-size"
        );
        return Err(Problem::failure_at(&pages.0, reason));
    }
    for (number, page) in drawn.take(count).enumerate() {
        let mut json = page.json(&name_of(&pages.files(number).image));
        if number > 0 {
            json["meta"][FIRST_PAGE] = name_of(&pages.files(0).data).into();
        } else if count > 1 {
            json["meta"][OTHER_PAGES] =
                json!(Vec::from_iter((1..count).map(|it| name_of(&pages.files(it).data))));
        }
        write_page(&args.files.paths[0], &pages.files(number), &page, json, sink, console)?;
    }
    let is_export =
        |file: &PathBuf| count > 0 || std::fs::read(file).is_ok_and(|it| existing::is_as_exported(&it));
    for file in pages.written_from(count).filter(|file| file.exists()).filter(is_export).collect::<Vec<_>>() {
        console.ok_or_report(sink.remove(&file));
    }
    Ok(())
}

fn write_page(
    source: &Path,
    PageFiles { image, data }: &PageFiles,
    page: &Page,
    json: Value,
    sink: &Sink<'_>,
    console: &mut Console,
) -> Result<(), Problem> {
    let found = Existing::of_atlas(data, image, &json, &page.image);
    let [old_data, old_image] = sink.or_forced(found, [Existing::Stale; 2])?;
    sink.admit(data, old_data)?;
    sink.admit(image, old_image)?;
    if sink.mode != Mode::Check {
        output::check_distinct([image.as_path(), data])?;
        output::check_writable(data)?;
    }
    let frames = counted(json["frames"].as_object().map_or(0, serde_json::Map::len), "frame");
    sink.put(source, image, old_image, || existing::sealed_png(&page.image))?;
    sink.put(source, data, old_data, || {
        Document::of(&existing::seal_atlas(json, &page.image)).text().into()
    })?;
    let [image, data] = [image, data].map(|file| shown(file));
    let size = format!("{} × {}", page.image.width(), page.image.height());
    say(sink, WRITING, format!("{frames} on {image} ({size}), described in {data}"), console);
    say(sink, CHECKING, format!("{image} and {data} are up to date"), console);
    Ok(())
}
