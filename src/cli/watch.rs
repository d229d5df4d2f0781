//! `--watch`: doing a job again whenever one of its files changes.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::{Console, Problem};
use crate::project::watch::Watch;

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Does `job` once, or with `watch` until interrupted. `inputs` are files, and folders of assets. The
/// job lists every file that it read or looked for.
pub(super) fn repeat(
    watch: bool,
    inputs: &[PathBuf],
    console: &mut Console,
    job: impl Fn(&mut Console, &mut Vec<PathBuf>) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let mut used = Vec::new();
    if !watch {
        return job(console, &mut used);
    }
    let mut watch = Watch::new();
    loop {
        watch.follow(inputs.iter().chain(&used)).map_err(Problem::failure)?;
        if io::stdout().is_terminal() {
            console.print(CLEAR_SCREEN);
        }
        let mut used_now = Vec::from_iter(console.configs.working().file.clone());
        if let Err(problem) = console.reload_configs().and_then(|()| job(console, &mut used_now)) {
            console.report(problem);
        }
        if used_now != used {
            used = used_now;
            watch.follow(inputs.iter().chain(&used)).map_err(Problem::failure)?;
        }
        console.note("Watching for changes. Press Ctrl-C to stop.");
        if console.is_closed() {
            return Ok(());
        }
        watch.wait();
    }
}
