//! Waiting for a change to any file that a job depends on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::document::escape::shown;
use crate::document::special::link_chain;
use crate::library::{CONFIG_FILE, Kind, godot, resolved};

/// An editor saves in several steps, so a change is over when they have stopped for this long.
const QUIET: Duration = Duration::from_millis(80);
/// Files that decide what is found under their folder, and how it is read.
const STEERING_FILES: [&str; 4] = [CONFIG_FILE, ".gitignore", ".ignore", godot::PROJECT_FILE];

#[derive(Debug, thiserror::Error)]
#[error("{}: can't watch it: {cause}", shown(path))]
pub(crate) struct WatchError {
    path: PathBuf,
    cause: notify::Error,
}

pub(crate) struct Watch {
    sender: Sender<notify::Result<Event>>,
    events: Receiver<notify::Result<Event>>,
    watcher: Option<RecommendedWatcher>,
    /// The files and folders that matter, which may not exist, and every link on the way to them.
    places: BTreeSet<PathBuf>,
    /// Those that are folders, in which a new asset matters too.
    folders: Vec<PathBuf>,
}

/// A path with no link resolved, with those in its folders resolved, and with each further link followed.
fn places_of(path: &Path) -> impl Iterator<Item = PathBuf> {
    link_chain(path).flat_map(|step| [resolved(&step), step])
}

impl Watch {
    pub fn new() -> Self {
        let (sender, events) = mpsc::channel();
        Self { sender, events, watcher: None, places: BTreeSet::new(), folders: Vec::new() }
    }

    /// Watches these files and folders, as they are now, in place of the earlier ones.
    pub fn follow<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) -> Result<(), WatchError> {
        self.places = paths.flat_map(|path| places_of(path)).collect();
        let is_real_folder = |place: &&PathBuf| place.is_dir() && resolved(place) == **place;
        self.folders = self.places.iter().filter(is_real_folder).cloned().collect();

        let failed = |path: &Path, cause| WatchError { path: path.into(), cause };
        let mut watcher = notify::recommended_watcher(self.sender.clone())
            .map_err(|cause| failed(Path::new("."), cause))?;
        // Saving often replaces a file, and a folder may be replaced too, so everything above is watched.
        let above: BTreeSet<_> = self.places.iter().flat_map(|place| place.ancestors().skip(1)).collect();
        let above: BTreeSet<_> = above.into_iter().filter_map(|folder| folder.canonicalize().ok()).collect();
        for folder in above.iter().filter(|folder| !self.folders.iter().any(|top| folder.starts_with(top))) {
            // Folders far above may be closed to this user.
            let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        for folder in &self.folders {
            match watcher.watch(folder, RecursiveMode::Recursive) {
                Err(cause) if !is_gone(&cause) => return Err(failed(folder, cause)),
                _ => {}
            }
        }
        self.watcher = Some(watcher);
        Ok(())
    }

    /// Returns once something that matters has changed, and then stopped changing.
    pub fn wait(&self) {
        self.events.iter().find(|event| self.matters(event));
        let mut quiet_from = Instant::now() + QUIET;
        while let Ok(event) = self.events.recv_timeout(quiet_from.saturating_duration_since(Instant::now())) {
            if self.matters(&event) {
                quiet_from = Instant::now() + QUIET;
            }
        }
    }

    fn matters(&self, event: &notify::Result<Event>) -> bool {
        event.as_ref().is_ok_and(|event| {
            let is_change = !matches!(event.kind, EventKind::Access(_));
            event.need_rescan() || (is_change && event.paths.iter().any(|path| self.depends_on(path)))
        })
    }

    /// A job's own pictures and temporary files don't count.
    fn depends_on(&self, changed: &Path) -> bool {
        if self.has_place_under(changed) {
            return true;
        }
        let mut inside = self.folders.iter().filter_map(|folder| changed.strip_prefix(folder).ok());
        if changed.file_name().is_some_and(|name| STEERING_FILES.iter().any(|steering| name == *steering)) {
            return inside.next().is_some()
                || changed.parent().is_some_and(|folder| self.has_place_under(folder));
        }
        let is_visible = |inside: &Path| inside.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."));
        let is_asset = || Kind::of_found(changed).is_some_and(|kind| Kind::ASSETS.contains(&kind));
        inside.any(is_visible) && (is_asset() || changed.is_dir())
    }

    /// Whether the path is one of the places, or a folder above one.
    fn has_place_under(&self, path: &Path) -> bool {
        self.places.range(path.to_owned()..).next().is_some_and(|place| place.starts_with(path))
    }
}

/// A folder that is removed while it is being registered gives an event of its own.
fn is_gone(error: &notify::Error) -> bool {
    match &error.kind {
        notify::ErrorKind::PathNotFound => true,
        notify::ErrorKind::Io(cause) => cause.kind() == std::io::ErrorKind::NotFound,
        _ => false,
    }
}
