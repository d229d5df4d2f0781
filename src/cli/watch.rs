//! `--watch`: doing a job again whenever one of its files changes.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use notify::event::{CreateKind, ModifyKind, RemoveKind};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::{Console, Problem};
use crate::document::escape::shown;
use crate::library::{Kind, resolved};

/// An editor saves in several steps, so the job waits until they have stopped for this long.
const QUIET: Duration = Duration::from_millis(80);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Does `job` once, or with `watch` until interrupted. `inputs` are files, and folders of assets.
pub(super) fn repeat(
    watch: bool,
    inputs: &[PathBuf],
    console: &mut Console,
    job: impl Fn(&mut Console) -> Result<(), Problem>,
) -> Result<(), Problem> {
    if !watch {
        return job(console);
    }
    let inputs = inputs.iter().chain(&console.config.file);
    let inputs: Vec<_> =
        inputs.flat_map(|path| path.canonicalize().into_iter().chain([resolved(path)])).collect();
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender)
        .map_err(|error| Problem::failure(format!("can't watch: {error}")))?;
    // Saving often replaces a file, so it is its folder that is watched.
    let (folders, files): (Vec<_>, Vec<_>) = inputs.iter().partition(|path| path.is_dir());
    let parents = files.iter().filter_map(|file| Some((file.parent()?, RecursiveMode::NonRecursive)));
    for (folder, mode) in
        parents.chain(folders.iter().map(|folder| (folder.as_path(), RecursiveMode::Recursive)))
    {
        watcher
            .watch(folder, mode)
            .map_err(|error| Problem::failure(format!("{}: can't watch it: {error}", shown(folder))))?;
    }
    let matters = |event: notify::Result<Event>| {
        event.is_ok_and(|event| event.need_rescan() || inputs.iter().any(|input| concerns(&event, input)))
    };
    loop {
        if io::stdout().is_terminal() {
            console.print(CLEAR_SCREEN);
        }
        if let Err(problem) = console.load_config().and_then(|()| job(console)) {
            console.report(problem);
        }
        console.note("Watching for changes. Press Ctrl-C to stop.");
        if console.is_closed() || !events.iter().any(matters) {
            return Ok(());
        }
        let mut quiet_from = Instant::now() + QUIET;
        while let Ok(event) = events.recv_timeout(quiet_from.saturating_duration_since(Instant::now())) {
            quiet_from = if matters(event) { Instant::now() + QUIET } else { quiet_from };
        }
    }
}

/// Reading is no change, and neither are the job's own pictures and temporary files.
fn concerns(event: &Event, input: &Path) -> bool {
    let may_be_a_folder = match event.kind {
        EventKind::Access(_) => return false,
        kind => matches!(
            kind,
            EventKind::Create(CreateKind::Folder)
                | EventKind::Remove(RemoveKind::Folder)
                | EventKind::Modify(ModifyKind::Name(_))
        ),
    };
    event.paths.iter().filter_map(|path| path.strip_prefix(input).ok()).any(|inside| {
        let is_hidden = inside.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let is_asset = Kind::of(inside).is_some_and(|kind| Kind::ASSETS.contains(&kind));
        inside.as_os_str().is_empty()
            || (!is_hidden && (is_asset || (may_be_a_folder && inside.extension().is_none())))
    })
}
