//! What every format is given, and how it says what it did.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::base::kind::FileKind;
use crate::cli::{Console, Problem, batch};
use crate::export::leftover::{self, nearest_project};
use crate::export::sink::{Mode, Sink};
use crate::project::Asset;

// A doc comment would be taken for the command's help.
#[derive(clap::Args)]
pub(in crate::cli) struct Files {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// One file, or a folder
    #[arg(short, long, value_name = "FILE|DIR")]
    pub output: PathBuf,
    /// Replace files that stickstage didn't export, or that were edited since
    #[arg(long)]
    pub force: bool,
    /// What `build` has found already.
    #[arg(skip)]
    pub given: Option<Vec<Asset>>,
}

impl Files {
    pub fn find(&self, kinds: &[FileKind], console: &mut Console) -> Result<Vec<Asset>, Problem> {
        match &self.given {
            Some(given) => Ok(given.iter().filter(|asset| kinds.contains(&asset.kind)).cloned().collect()),
            None => batch::find(&self.paths, kinds, console),
        }
    }

    /// For `--check` of whole folders, reports each export that is not `expected` because its asset is gone.
    pub(super) fn report_leftovers(
        &self,
        sink: &Sink<'_>,
        extension: &str,
        expected: &BTreeSet<PathBuf>,
        assets: &[Asset],
        console: &mut Console,
    ) {
        let is_of_folders = self.output.is_dir() && self.paths.iter().any(|path| path.is_dir());
        if sink.mode != Mode::Check || sink.is_for_build() || !is_of_folders {
            return;
        }
        let project = nearest_project(assets.first().map_or(&self.output, |asset| &asset.path));
        for file in leftover::find(&self.output, extension, expected, assets, &project, &console.configs) {
            console.ok_or_report(sink.remove(&file));
        }
    }
}

/// `build` prints only what has changed, by itself.
pub(super) fn say(sink: &Sink<'_>, in_mode: &[Mode], line: impl Display, console: &mut Console) {
    if !sink.is_for_build() && in_mode.contains(&sink.mode) {
        console.line(line);
    }
}

pub(super) const WRITING: &[Mode] = &[Mode::Write, Mode::Force];
pub(super) const CHECKING: &[Mode] = &[Mode::Check];

/// The value, or `None` after reporting the problem.
pub(super) fn ok_or_fail<T>(
    sink: &Sink<'_>,
    [source, output]: [&Path; 2],
    result: Result<T, Problem>,
    console: &mut Console,
) -> Option<T> {
    if let Err(problem) = &result {
        sink.note_failure(source, output, problem);
    }
    console.ok_or_report(result)
}
