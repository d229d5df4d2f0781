//! The findings of the closed scenes and edit lists that use a file which is being changed.
//!
//! They are shown from the first change to that file until it is closed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use gen_lsp_types::{Diagnostic, Uri};

use super::checking::publish;
use super::event::{Event, Round, UsersChecked};
use super::worker::Worker;
use crate::base::kind::{FileKind, edits_of_scene};
use crate::lsp::features::findings::Report;
use crate::lsp::workspace::{File, Workspace};
use crate::project::Index;

/// How long typing must pause before the project is read.
const PAUSE: Duration = Duration::from_millis(200);

type Found = BTreeSet<(PathBuf, FileKind)>;

pub(super) struct Users {
    /// The open files that have been changed, with every link resolved.
    changed: BTreeSet<PathBuf>,
    /// Their users, once those have been looked for.
    found: Arc<OnceLock<Found>>,
    is_stale: bool,
    round: Round,
    /// What the editor has been told, by URI. None of the lists is empty.
    published: BTreeMap<String, Vec<Diagnostic>>,
    worker: Worker,
    events: Sender<Event>,
}

impl Users {
    pub fn new(events: Sender<Event>) -> Self {
        Self {
            changed: BTreeSet::new(),
            found: Arc::default(),
            is_stale: false,
            round: Round::default(),
            published: BTreeMap::new(),
            worker: Worker::new(),
            events,
        }
    }

    /// From now on it has findings of its own.
    pub fn open(&mut self, file: &File) {
        self.published.remove(file.uri.as_ref());
        self.outdate();
    }

    pub fn change(&mut self, file: &File) {
        if matches!(file.kind, FileKind::Edits | FileKind::Take | FileKind::Theme) {
            return;
        }
        if self.changed.insert(file.target.clone()) {
            self.found = Arc::default();
        }
        self.outdate();
    }

    pub fn close(&mut self, file: &File) {
        self.changed.remove(&file.target);
        self.outdate_all();
    }

    /// For when other files may have come to use the changed ones.
    pub fn outdate_all(&mut self) {
        self.found = Arc::default();
        self.outdate();
    }

    fn outdate(&mut self) {
        self.is_stale = true;
        self.round.0 += 1;
        self.worker.cancel();
    }

    pub fn check_if_stale(&mut self, workspace: &Workspace) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let workspace = workspace.clone();
        let changed = self.changed.clone();
        let found = self.found.clone();
        let round = self.round;
        let events = self.events.clone();
        self.worker.start(move |is_cancelled| {
            thread::sleep(PAUSE);
            if !is_cancelled.load(Ordering::Relaxed) {
                let files = check(&workspace, found.get_or_init(|| find(&workspace, &changed)), is_cancelled);
                let _ = events.send(Event::UsersChecked(UsersChecked { round, files }));
            }
        });
    }

    pub fn finish(&mut self, checked: UsersChecked) {
        if checked.round != self.round {
            return;
        }
        let mut earlier = std::mem::take(&mut self.published);
        for (uri, diagnostics) in checked.files.into_iter().filter(|(_, diagnostics)| !diagnostics.is_empty())
        {
            if earlier.remove(uri.as_ref()).as_ref() != Some(&diagnostics) {
                publish(uri.clone(), None, diagnostics.clone());
            }
            self.published.insert(uri.to_string(), diagnostics);
        }
        for uri in earlier.into_keys() {
            publish(uri.into(), None, Vec::new());
        }
    }
}

fn find(workspace: &Workspace, changed: &BTreeSet<PathBuf>) -> Found {
    let (scenes, assets): (Vec<_>, Vec<_>) =
        changed.iter().cloned().partition(|path| FileKind::of(path) == Some(FileKind::Scene));
    let index = if assets.is_empty() { Index::default() } else { Index::around(&assets, &workspace.roots) };
    let users = assets.iter().flat_map(|asset| index.users_of(asset));
    let mut found: Found = users.map(|user| (user.path.clone(), user.kind)).collect();
    let using_scenes = found.iter().filter(|(_, kind)| *kind == FileKind::Scene).map(|(path, _)| path);
    let edit_lists: Vec<_> =
        using_scenes.chain(&scenes).map(|scene| (edits_of_scene(scene), FileKind::Edits)).collect();
    found.extend(edit_lists);
    found
}

fn check(workspace: &Workspace, found: &Found, is_cancelled: &AtomicBool) -> Vec<(Uri, Vec<Diagnostic>)> {
    let wanted = found.iter().take_while(|_| !is_cancelled.load(Ordering::Relaxed));
    let closed =
        wanted.filter_map(|(path, kind)| workspace.file(path, *kind)).filter(|file| file.version.is_none());
    closed
        .map(|file| (file.uri.clone(), Report::full(workspace, &file, is_cancelled).diagnostics(&file)))
        .collect()
}
