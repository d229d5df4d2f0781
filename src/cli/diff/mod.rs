//! `stickstage diff`.

mod pictures;
mod sources;
mod steering;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use serde::Serialize;

use super::args::RootArgs;
use super::console::{BOLD, GREEN, RED, YELLOW};
use super::look::ThemeArg;
use super::{Console, Problem, batch};
use crate::base::escape::{portable, printable, shown};
use crate::base::words::{counted, keywords};
use crate::model::theme::Theme;
use crate::project::git::Revision;
use crate::project::problem::Status;
use crate::review::changes::{self, Change, Differences, Model, code};
use crate::review::snapshot::{Folder, Mismatch, PLAYER_LABEL, Report, Section};
use sources::{Pair, Side};
use steering::Steering;

/// Bytes of Markdown. GitHub refuses a comment of more than 65,536 characters.
const COMMENT_BYTES: usize = 60_000;

/// Say what has changed in your assets, by meaning and not by line
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage diff\n  stickstage diff origin/main --format markdown --report changes -- props\n  \
                        stickstage diff --files old.prop new.prop"
)]
pub(super) struct Args {
    /// The git revision to compare your files with. `main...` is where this branch began
    #[arg(value_name = "REV", default_value = "HEAD")]
    revision: String,
    /// Only these files and folders [default: the working folder]
    #[arg(value_name = "PATH", last = true)]
    paths: Vec<PathBuf>,
    /// Compare two files instead
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], conflicts_with_all = ["revision", "paths"])]
    files: Vec<PathBuf>,
    /// Act as git's diff driver, with the arguments that git gives one
    #[arg(long, num_args = 1..=9, value_name = "ARG", allow_hyphen_values = true, conflicts_with_all = ["revision", "paths", "files"])]
    git_driver: Vec<std::ffi::OsString>,
    /// Write a page with pictures of each asset before and after
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Replace files of another kind with the report
    #[arg(long, requires = "report")]
    force: bool,
    /// Exit 1 if anything has changed
    #[arg(long)]
    exit_code: bool,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    theme: ThemeArg,
    #[command(flatten)]
    roots: RootArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// For a comment on a pull request
    Markdown,
}

keywords! {
    enum Outcome {
        Added = "added",
        Removed = "removed",
        Renamed = "renamed",
        Changed = "changed",
    }
}

#[derive(Serialize)]
struct Compared {
    path: String,
    status: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_path: Option<String>,
    changes: Vec<Change>,
    #[serde(skip)]
    section: Option<Section>,
}

impl From<Steering> for Compared {
    fn from(Steering { path, was_there, changes }: Steering) -> Self {
        let status = match (was_there, path.exists()) {
            (false, _) => Outcome::Added,
            (true, false) => Outcome::Removed,
            (true, true) => Outcome::Changed,
        };
        Self { path: portable(&path), status, old_path: None, changes, section: None }
    }
}

impl Args {
    /// Git runs its driver for each file, and gives up on the whole diff if one run fails.
    pub fn is_git_driver(&self) -> bool {
        !self.git_driver.is_empty()
    }
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let driver: Vec<_> = args.git_driver.iter().map(Path::new).collect();
    let mut steering = Vec::new();
    let (pairs, revision) = match (&args.files[..], &driver[..]) {
        ([old, new], _) => (vec![Pair::of_files([old, new], None)?], None),
        // Git passes the path alone for an unresolved merge. Otherwise the path is followed by the file, hash and
        // mode of each side, and for a rename by the new path and a description.
        (_, [path]) => {
            console.line(format!("{} has an unresolved merge", shown(path)));
            return Ok(());
        }
        (_, [path, old, _, _, new, _, _, renamed @ ..]) => {
            (vec![Pair::of_files([old, new], Some([path, renamed.first().unwrap_or(path)]))?], None)
        }
        (_, [_, ..]) => {
            return Err(Problem::failure("--git-driver takes the 7 or 9 arguments that git gives it"));
        }
        _ => {
            let paths = if args.paths.is_empty() { vec![PathBuf::from(".")] } else { args.paths.clone() };
            let revision = Revision::find(&args.revision, &paths)?;
            steering = steering::since(&revision, &paths)?;
            (Pair::since(&revision, &paths, &console.configs, &args.roots.roots())?, Some(Arc::new(revision)))
        }
    };
    let report = args.report.clone().map(|path| Report(Folder::named(&path, args.force)));
    let theme = report.as_ref().map(|_| args.theme.load(&console.configs.working().clone(), console));
    if let Some(report) = &report {
        report.check()?;
        report.clear_views(&[&pictures::LABELS[..], &[PLAYER_LABEL]].concat())?;
    }
    let comparer =
        Comparer { args: &args, revision: revision.as_ref(), report: report.as_ref().zip(theme.as_ref()) };
    let mut files = Vec::new();
    for result in batch::map(&pairs, Some("Comparing"), console, |pair| comparer.compare(pair)) {
        match result {
            Ok(compared) => files.extend(compared),
            Err(problem) => console.report(problem),
        }
    }
    files.extend(steering.into_iter().map(Compared::from));
    files.sort_by(|a, b| Path::new(&a.path).cmp(Path::new(&b.path)));
    let total = total(&files, console.problems_reported());
    match args.format {
        Format::Json => console.json(&files),
        Format::Markdown => console.print(markdown(&total, &files)),
        Format::Text => {
            print(&files, console);
            // Git runs its driver once for each file.
            if driver.is_empty() {
                console.line(total);
            }
        }
    }
    if args.exit_code && !files.is_empty() {
        console.raise(Status::Findings);
    }
    if let Some(report) = &report {
        let sections: Vec<_> = files.into_iter().filter_map(|file| file.section).collect();
        console.note(format!("See {}", shown(&report.page("Changes", &sections)?)));
    }
    Ok(())
}

struct Comparer<'a> {
    args: &'a Args,
    revision: Option<&'a Arc<Revision>>,
    report: Option<(&'a Report, &'a Theme)>,
}

impl Comparer<'_> {
    /// `None` if the two mean the same.
    fn compare(&self, pair: &Pair) -> Result<Option<Compared>, Problem> {
        let read = |side: &Option<Side>| {
            side.as_ref().map(|side| side.read(pair.kind, self.revision, &self.args.roots.roots()))
        };
        let old = read(&pair.old).transpose()?;
        let new = read(&pair.new).transpose()?;
        let Differences { changes, first_tick } =
            old.as_ref().zip(new.as_ref()).map(|(old, new)| changes::between(old, new)).unwrap_or_default();
        let old_path = pair
            .old
            .as_ref()
            .map(|old| &old.path)
            .filter(|old| *old != pair.path() && self.args.files.is_empty());
        let status = match (&old, &new) {
            (None, _) => Outcome::Added,
            (_, None) => Outcome::Removed,
            _ if old_path.is_some() => Outcome::Renamed,
            _ if changes.is_empty() => return Ok(None),
            _ => Outcome::Changed,
        };
        let mut section = None;
        if let Some((report, theme)) = self.report {
            let lines =
                [status.to_string()].into_iter().chain(changes.iter().map(|change| change.message.clone()));
            let views = pictures::views([old.as_ref(), new.as_ref()], first_tick.unwrap_or(0), theme);
            let mismatch = Mismatch { summary: lines.collect::<Vec<_>>().join("\n"), views };
            let name = name_in_report(pair.path());
            let mut shown = report.section(&format!("{name}.png"), &mismatch)?.titled(portable(pair.path()));
            if let [Some(Model::Scene(before)), Some(Model::Scene(after))] =
                [&old, &new].map(|side| side.as_ref().map(|it| &it.model))
                && !changes.is_empty()
            {
                report.add_player(
                    &mut shown,
                    &name,
                    changes::side_by_side(&portable(pair.path()), before, after, theme),
                )?;
            }
            section = Some(shown);
        }
        Ok(Some(Compared {
            path: portable(pair.path()),
            status,
            old_path: old_path.map(|path| portable(path)),
            changes,
            section,
        }))
    }
}

/// Drops any root and `..`, so that the report's files stay inside its folder wherever the asset is.
fn name_in_report(asset: &Path) -> String {
    let inside: PathBuf = asset.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    portable(&inside)
}

fn print(files: &[Compared], console: &mut Console) {
    for file in files {
        let style = match file.status {
            Outcome::Added => GREEN,
            Outcome::Removed => RED,
            Outcome::Renamed | Outcome::Changed => YELLOW,
        };
        let from = file.old_path.as_ref().map(|old| format!(", from {}", printable(old))).unwrap_or_default();
        let status = console.ink.paint(style, format!("{:7}", file.status));
        let path = console.ink.paint(BOLD, printable(&file.path));
        console.line(format!("{status} {path}{from}"));
        for change in &file.changes {
            console.line(format!("  {}", change.message));
        }
    }
}

fn total(files: &[Compared], failures: usize) -> String {
    if failures > 0 {
        format!("{} changed, and {failures} could not be compared", counted(files.len(), "asset"))
    } else if files.is_empty() {
        "No asset has changed in meaning".into()
    } else {
        format!("{} changed", counted(files.len(), "asset"))
    }
}

fn markdown(total: &str, files: &[Compared]) -> String {
    let lines = files.iter().flat_map(|file| {
        let from = file.old_path.as_ref().map(|old| format!(" from {}", code(old))).unwrap_or_default();
        let changes = file.changes.iter().map(|change| format!("  - {}\n", change.message));
        [format!("- **{}** {}{from}\n", file.status, code(&file.path))].into_iter().chain(changes)
    });
    let mut text = format!("### {total}\n\n");
    let mut omitted = 0;
    for line in lines {
        if omitted == 0 && text.len() + line.len() <= COMMENT_BYTES {
            text += &line;
        } else {
            omitted += 1;
        }
    }
    if omitted > 0 {
        text += &format!("\nAnd {} that would not fit a comment.\n", counted(omitted, "more line"));
    }
    text
}
