//! Waiting for a change to any file that a job depends on.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::event::Flag;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::configs::Ignoring;
use super::discover::{is_steering_file, walker};
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::fs::paths::{canonical, resolved};
use crate::fs::special::{has_other_names, link_chain};

/// An editor saves in several steps, so a change is over when they have stopped for this long.
const QUIET: Duration = Duration::from_millis(10);
/// Linux needs a watch for each folder, and allows only so many. Elsewhere one covers a whole tree, and on
/// Windows one for each folder would stop people from renaming the folders above.
const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");

#[derive(Debug, thiserror::Error)]
#[error("{}: can't watch it: {cause}", shown(path))]
pub(crate) struct WatchError {
    path: PathBuf,
    cause: notify::Error,
}

/// What has changed since a job was last done.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// The followed files that were written, made or removed, named as they were given.
    pub files: HashSet<PathBuf>,
    pub reach: Reach,
}

/// How much of a job's earlier work a change puts in doubt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// Only what some files hold.
    #[default]
    Contents,
    /// Which files there are, too.
    Listing,
    /// A folder, a link or a file of settings has changed.
    Everything,
}

/// A file or a folder that matters. It may not exist.
#[derive(Default)]
struct Place {
    /// The followed paths that lead to it or through it.
    paths: Vec<PathBuf>,
    is_link: bool,
}

pub(crate) struct Watch {
    sender: Sender<notify::Result<Event>>,
    events: Receiver<notify::Result<Event>>,
    watcher: RecommendedWatcher,
    followed: HashSet<PathBuf>,
    /// Those of the followed paths, and of every link on the way to them.
    places: BTreeMap<PathBuf, Place>,
    ignoring: Ignoring,
    /// The places that are folders, and the folders under them that a search visits. A new asset there matters too.
    folders: HashSet<PathBuf>,
    /// The folders above the places.
    ancestors: HashSet<PathBuf>,
    /// Where a new SVG or PNG matters too, with links resolved.
    pub art_folders: Vec<PathBuf>,
}

/// A path with no link resolved, with those in its folders resolved, and with each further link followed.
fn places_of(path: &Path) -> impl Iterator<Item = PathBuf> {
    link_chain(path).flat_map(|step| [resolved(&step), step])
}

fn new_watcher(sender: &Sender<notify::Result<Event>>) -> Result<RecommendedWatcher, WatchError> {
    notify::recommended_watcher(sender.clone()).map_err(|cause| WatchError { path: ".".into(), cause })
}

impl Watch {
    pub fn new(ignoring: Ignoring) -> Result<Self, WatchError> {
        let (sender, events) = mpsc::channel();
        Ok(Self {
            watcher: new_watcher(&sender)?,
            sender,
            events,
            followed: HashSet::new(),
            places: BTreeMap::new(),
            ignoring,
            folders: HashSet::new(),
            ancestors: HashSet::new(),
            art_folders: Vec::new(),
        })
    }

    /// What another thread can call to end a wait, as if anything may have changed.
    pub fn waker(&self) -> impl Fn() + Send + use<> {
        let sender = self.sender.clone();
        move || _ = sender.send(Ok(Event::new(EventKind::Other).set_flag(Flag::Rescan)))
    }

    /// Follows these files and folders, as they are now, in place of the earlier ones.
    pub fn follow_only<'a>(
        &mut self,
        mut paths: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<(), WatchError> {
        // The old watcher lasts until the new one is ready, so that no change falls between them.
        let _old = std::mem::replace(&mut self.watcher, new_watcher(&self.sender)?);
        self.followed.clear();
        self.places.clear();
        self.folders.clear();
        self.ancestors.clear();
        paths.try_for_each(|path| self.follow(path))
    }

    /// Follows one more file or folder.
    pub fn follow(&mut self, path: &Path) -> Result<(), WatchError> {
        if !self.followed.insert(path.into()) {
            return Ok(());
        }
        for place in places_of(path).collect::<BTreeSet<_>>() {
            self.watch_ancestors(&place);
            let kind = place.symlink_metadata().map(|found| found.file_type());
            if kind.as_ref().is_ok_and(|kind| kind.is_dir()) && resolved(&place) == place {
                self.watch_folder(&place)?;
            }
            let place = self.places.entry(place).or_default();
            place.is_link = kind.is_ok_and(|kind| kind.is_symlink());
            place.paths.push(path.into());
        }
        Ok(())
    }

    fn watch_folder(&mut self, top: &Path) -> Result<(), WatchError> {
        let mut watch = |folder: &Path, mode| match self.watcher.watch(folder, mode) {
            Err(cause) if !is_gone(&cause) => Err(WatchError { path: folder.into(), cause }),
            _ => Ok(()),
        };
        if !WATCHES_EACH_FOLDER {
            watch(top, RecursiveMode::Recursive)?;
        }
        let entries = walker(top, self.ignoring).build().flatten();
        for folder in entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_dir())) {
            if WATCHES_EACH_FOLDER {
                watch(folder.path(), RecursiveMode::NonRecursive)?;
            }
            self.folders.insert(folder.into_path());
        }
        Ok(())
    }

    /// Saving often replaces a file, and a folder may be replaced too, so everything above a place is watched.
    fn watch_ancestors(&mut self, place: &Path) {
        for ancestor in place.ancestors().skip(1) {
            if !self.ancestors.insert(ancestor.into()) {
                return;
            }
            if let Ok(folder) = canonical(ancestor)
                && !self.folders.contains(&folder)
            {
                // Folders far above may be closed to this user.
                let _ = self.watcher.watch(&folder, RecursiveMode::NonRecursive);
            }
        }
    }

    /// Returns once something that matters has changed, and then stopped changing.
    pub fn wait(&self) -> Changes {
        let mut changed = BTreeSet::new();
        let mut lost_events = false;
        let mut quiet_from: Option<Instant> = None;
        loop {
            let event = match quiet_from {
                None => self.events.recv().ok(),
                Some(time) => self.events.recv_timeout(time.saturating_duration_since(Instant::now())).ok(),
            };
            let Some(event) = event else { break };
            let Ok(event) = event else { continue };
            let is_change = !matches!(event.kind, EventKind::Access(_));
            let paths: Vec<_> =
                event.paths.iter().filter(|path| is_change && self.depends_on(path)).collect();
            if event.need_rescan() || !paths.is_empty() {
                lost_events |= event.need_rescan();
                changed.extend(paths.into_iter().cloned());
                quiet_from = Some(Instant::now() + QUIET);
            }
        }
        let farthest = changed.iter().map(|place| self.reach_of(place)).max().unwrap_or_default();
        let places = changed.iter().filter_map(|place| self.places.get(place));
        Changes {
            files: places.flat_map(|place| place.paths.iter().cloned()).collect(),
            reach: if lost_events { Reach::Everything } else { farthest },
        }
    }

    fn reach_of(&self, changed: &Path) -> Reach {
        let place = self.places.get(changed);
        let was_plain_file = !self.ancestors.contains(changed)
            && !self.folders.contains(changed)
            && place.is_none_or(|place| !place.is_link);
        if !was_plain_file || is_steering_file(changed) {
            return Reach::Everything;
        }
        match changed.symlink_metadata() {
            // A hard link changes under its other names too, with no event for those.
            Ok(found) if !found.is_file() || has_other_names(changed) => Reach::Everything,
            Ok(_) if place.is_some() => Reach::Contents,
            _ => Reach::Listing,
        }
    }

    /// A job's own pictures and temporary files don't count.
    fn depends_on(&self, changed: &Path) -> bool {
        if self.has_place_under(changed) {
            return true;
        }
        let is_searched = changed.parent().is_some_and(|folder| self.folders.contains(folder));
        if is_steering_file(changed) {
            return is_searched || changed.parent().is_some_and(|folder| self.has_place_under(folder));
        }
        let is_hidden = changed.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_asset = || match FileKind::of_found(changed) {
            Some(FileKind::Svg | FileKind::Png) => self.art_folders.iter().any(|it| changed.starts_with(it)),
            kind => kind.is_some_and(|kind| FileKind::ASSETS.contains(&kind)),
        };
        is_searched && (!is_hidden || self.ignoring == Ignoring::Nothing) && (is_asset() || changed.is_dir())
    }

    /// Whether the path is one of the places, or a folder above one.
    fn has_place_under(&self, path: &Path) -> bool {
        self.places.range(path.to_owned()..).next().is_some_and(|(place, _)| place.starts_with(path))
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
