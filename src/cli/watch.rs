//! `--watch`: doing a job again whenever one of its files changes.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::{Console, Problem};
use crate::project::watch::{Changes, Reach, Watch};

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Does `job` once, or with `watch` until interrupted. `inputs` are files, and folders of assets. The
/// job lists every file that it read or looked for.
pub(super) fn repeat(
    watch: bool,
    inputs: &[PathBuf],
    console: &mut Console,
    job: impl Fn(&mut Console, &mut Vec<PathBuf>) -> Result<(), Problem>,
) -> Result<(), Problem> {
    if !watch {
        return job(console, &mut Vec::new());
    }
    on_each_change(inputs, console, |console, _, used| job(console, used))
}

/// Like [`repeat`], for a job that redoes only what has changed. It lists the files that it read this time.
pub(super) fn on_each_change(
    inputs: &[PathBuf],
    console: &mut Console,
    mut job: impl FnMut(&mut Console, &Changes, &mut Vec<PathBuf>) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let mut watch = Watch::new(console.configs.ignoring).map_err(Problem::failure)?;
    let mut used = BTreeSet::new();
    let mut changes = Changes { reach: Reach::Everything, ..Changes::default() };
    loop {
        if io::stdout().is_terminal() {
            console.print(CLEAR_SCREEN);
        }
        let mut used_now = Vec::new();
        let mut outcome = Ok(());
        if changes.reach == Reach::Everything {
            watch.follow_only(inputs.iter().chain(&used)).map_err(Problem::failure)?;
            used.clear();
            outcome = console.reload_configs();
            used_now.extend(console.configs.working().file.clone());
        }
        let outcome = outcome.and_then(|()| job(console, &changes, &mut used_now));
        for path in used_now {
            watch.follow(&path).map_err(Problem::failure)?;
            used.insert(path);
        }
        let has_failed = outcome.is_err();
        if let Err(problem) = outcome {
            console.report(problem);
        }
        console.note("Watching for changes. Press Ctrl-C to stop.");
        if console.is_closed() {
            return Ok(());
        }
        changes = watch.wait();
        let settings = console.configs.working().file.as_ref();
        if has_failed || settings.is_some_and(|file| changes.files.contains(file)) {
            changes.reach = Reach::Everything;
        }
    }
}
