//! `stickstage export catalog`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::{CHECKING, Files, WRITING, ok_or_fail, say};
use super::loading::load_drawable;
use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::cli::args::RootArgs;
use crate::cli::{Console, Problem, batch, outputs};
use crate::export::catalog::{self, Entry};
use crate::export::leftover::nearest_project;
use crate::export::sink::Sink;
use crate::fs::checksum::Comment;
use crate::fs::output::Destination;
use crate::fs::paths::resolved;
use crate::json::{Diagnostic, Document};
use crate::model::prop::import_record::own_metadata;
use crate::model::theme::{Bundled, Theme};
use crate::picture;
use crate::project::{Asset, Index};

/// A static site with search, and for each prop its picture, hold, anchors, mass, users and metadata
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stickstage export catalog props -o catalog")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    roots: RootArgs,
}

struct Site<'a> {
    folder: &'a Path,
    project: PathBuf,
    index: Index,
    theme: Theme,
    sink: &'a Sink<'a>,
}

struct Listed {
    entry: Entry,
    pictures: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
}

pub(super) fn run(args: &Args, sink: &Sink<'_>, console: &mut Console) -> Result<(), Problem> {
    let files = &args.files;
    let folder = &files.output;
    if Destination::of(folder, &["html"])? == Destination::File {
        return Err(Problem::failure_at(folder, "a catalogue is many files; give a folder"));
    }
    let assets = files.find(&[FileKind::Prop], console)?;
    let stems = outputs::stems(assets.iter().map(|asset| asset.relative.as_path()));
    let site = Site {
        folder,
        project: nearest_project(assets.first().map_or(folder, |asset| &asset.path)),
        index: batch::in_pool(console, || Index::around(&files.paths, &args.roots.roots())),
        theme: Bundled::Dark.theme(),
        sink,
    };
    let jobs: Vec<_> = assets.iter().zip(&stems).collect();
    let results = batch::map(&jobs, Some("Drawing"), console, |(asset, stem)| site.list(asset, stem));
    let mut entries = Vec::new();
    let mut expected = BTreeSet::new();
    for ((asset, stem), result) in jobs.into_iter().zip(results) {
        let picture = folder.join(catalog::picture_path(stem));
        let listed = ok_or_fail(sink, [&asset.path, &picture], result, console);
        expected.insert(picture);
        let Some(Listed { entry, pictures, warnings }) = listed else { continue };
        console.warn_about(&asset.path, &warnings);
        expected.extend(pictures);
        entries.push(entry);
    }
    let props = counted(entries.len(), "prop");
    let pages = [catalog::INDEX, catalog::CREDITS].map(|name| folder.join(name));
    outputs::check_links(&pages, folder)?;
    for (page, html) in pages.iter().zip(catalog::pages(entries)) {
        sink.text(&files.paths[0], page, Comment::Xml, html)?;
    }
    say(sink, WRITING, format!("{props} in {}", shown(&pages[0])), console);
    say(sink, CHECKING, format!("{} is up to date", shown(&pages[0])), console);
    files.report_leftovers(sink, "png", &expected, &assets, console);
    Ok(())
}

impl Site<'_> {
    /// Writes a prop's pictures.
    fn list(&self, asset: &Asset, stem: &Path) -> Result<Listed, Problem> {
        let source = &asset.path;
        let (prop, warnings) = load_drawable(source)?;
        let names = [Some(catalog::picture_path(stem)), catalog::hold_path(stem, &prop)];
        let pictures: Vec<_> = names.into_iter().flatten().map(|name| self.folder.join(name)).collect();
        let draw = || {
            outputs::check_links(&pictures, self.folder)?;
            let images =
                [Some(picture::thumbnail(&prop, catalog::PICTURE_SIZE)), catalog::hold(&prop, &self.theme)];
            pictures
                .iter()
                .zip(images.iter().flatten())
                .try_for_each(|(path, image)| self.sink.png(source, path, image))
        };
        let is_drawn = self.sink.unless_known(source, &[source], || pictures.clone(), draw)?.is_some();
        let users =
            self.index.users_of(&asset.place).into_iter().map(|user| self.named(&resolved(&user.path)));
        let metadata = own_metadata(&Document::open(source)?);
        let entry = Entry::new(prop, self.named(&asset.place), stem, users.collect(), metadata);
        Ok(Listed { entry, pictures, warnings: if is_drawn { warnings } else { Vec::new() } })
    }

    /// The site may be published, so it names no folder above the project's.
    fn named(&self, place: &Path) -> String {
        portable(
            place.strip_prefix(&self.project).unwrap_or(Path::new(place.file_name().unwrap_or_default())),
        )
    }
}
