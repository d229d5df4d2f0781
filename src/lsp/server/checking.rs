//! Keeping the findings and the notes of the open files up to date.
//!
//! The quick checks run once no message is waiting. The slow ones follow on a thread for each file, until the next
//! change cancels them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;

use gen_lsp_types::{Diagnostic, PublishDiagnosticsNotification, PublishDiagnosticsParams, Uri};

use super::event::{Event, Played, Round};
use super::transport;
use super::worker::{Worker, surviving};
use crate::base::kind::FileKind;
use crate::check::may_find_more;
use crate::lsp::features::findings::{Report, files_used_by};
use crate::lsp::features::playing::{self, Note};
use crate::lsp::features::skit::times;
use crate::lsp::workspace::{File, Workspace};
use crate::model::scene::Scene;

pub(super) fn publish(uri: Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) {
    transport::notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
        uri,
        version,
        diagnostics,
    });
}

#[derive(Default)]
enum Progress {
    #[default]
    Stale,
    Playing(Round),
    Settled(Vec<Note>),
}

/// What is known of one open file.
#[derive(Default)]
struct Tracked {
    progress: Progress,
    used: BTreeSet<PathBuf>,
    /// Of the text that was last checked.
    version: Option<i32>,
    /// What the quick checks found in it.
    quick: Vec<Diagnostic>,
    /// What the editor has been told.
    published: Vec<Diagnostic>,
    worker: Option<Worker>,
}

impl Tracked {
    fn outdate(&mut self) {
        self.progress = Progress::Stale;
        self.worker.iter().for_each(Worker::cancel);
    }

    fn publish(&mut self, uri: &Uri, diagnostics: Vec<Diagnostic>) {
        self.published = diagnostics.clone();
        publish(uri.clone(), self.version, diagnostics);
    }
}

pub(super) struct Checking {
    /// By URI.
    files: BTreeMap<String, Tracked>,
    last_round: Round,
    events: Sender<Event>,
}

impl Checking {
    pub fn new(events: Sender<Event>) -> Self {
        Self { files: BTreeMap::new(), last_round: Round::default(), events }
    }

    pub fn open(&mut self, file: &File) {
        self.files.insert(file.uri.to_string(), Tracked::default());
        self.outdate_users_of(&file.target);
    }

    pub fn change(&mut self, file: &File) {
        self.files.get_mut(file.uri.as_ref()).into_iter().for_each(Tracked::outdate);
        self.outdate_users_of(&file.target);
    }

    pub fn close(&mut self, file: &File) {
        self.files.remove(file.uri.as_ref());
        self.outdate_users_of(&file.target);
        publish(file.uri.clone(), None, Vec::new());
    }

    fn outdate_users_of(&mut self, target: &Path) {
        self.files.values_mut().filter(|tracked| tracked.used.contains(target)).for_each(Tracked::outdate);
    }

    pub fn outdate_all(&mut self) {
        self.files.values_mut().for_each(Tracked::outdate);
    }

    /// The files that the open ones use.
    pub fn used(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.values().flat_map(|tracked| &tracked.used)
    }

    /// `None` until every check of the file's present text is done.
    pub fn notes(&self, uri: &Uri) -> Option<&[Note]> {
        match self.files.get(uri.as_ref()).map(|tracked| &tracked.progress) {
            Some(Progress::Stale | Progress::Playing(_)) => None,
            Some(Progress::Settled(notes)) => Some(notes),
            None => Some(&[]),
        }
    }

    /// Checks one file that needs it, and says whether there was one. One that has itself changed goes first.
    pub fn check_next(&mut self, workspace: &Workspace) -> bool {
        let tracked = |file: &File| self.files.get(file.uri.as_ref());
        let stale = workspace
            .open_files()
            .filter(|file| tracked(file).is_some_and(|it| matches!(it.progress, Progress::Stale)));
        let Some(file) = stale.min_by_key(|file| tracked(file).is_some_and(|it| it.version == file.version))
        else {
            return false;
        };
        self.check(workspace, file);
        true
    }

    fn check(&mut self, workspace: &Workspace, file: &Arc<File>) {
        let Some(tracked) = self.files.get_mut(file.uri.as_ref()) else { return };
        let report = surviving(|| Report::quick(workspace, file)).unwrap_or_default();
        let diagnostics = report.diagnostics(file);
        let has_slow_checks = report.skit.is_some() || report.scene.as_ref().is_some_and(may_find_more);
        // If nothing else is new, what the slow checks found last time stays up until they have run again.
        let shown = if has_slow_checks { &tracked.quick } else { &tracked.published };
        if tracked.version != file.version || *shown != diagnostics {
            tracked.version = file.version;
            tracked.publish(&file.uri, diagnostics.clone());
        }
        tracked.quick = diagnostics;
        tracked.used = surviving(|| files_used_by(workspace, file)).unwrap_or_default();
        if report.scene.is_none() && report.skit.is_none() && file.kind != FileKind::Edits {
            tracked.progress = Progress::Settled(Vec::new());
            return;
        }
        self.last_round.0 += 1;
        tracked.progress = Progress::Playing(self.last_round);
        let job = SlowChecks {
            workspace: workspace.clone(),
            file: file.clone(),
            scene: report.scene,
            round: self.last_round,
        };
        let events = self.events.clone();
        tracked.worker.get_or_insert_with(Worker::new).start(move |is_cancelled| {
            let _ = events.send(Event::Played(job.run(is_cancelled)));
        });
    }

    /// Takes in a result, and says whether it is of the present text.
    pub fn finish(&mut self, played: Played) -> bool {
        let Some(tracked) = self.files.get_mut(played.uri.as_ref()) else { return false };
        if !matches!(tracked.progress, Progress::Playing(round) if round == played.round) {
            return false;
        }
        if let Some(diagnostics) = played.diagnostics.filter(|found| *found != tracked.published) {
            tracked.publish(&played.uri, diagnostics);
        }
        tracked.progress = Progress::Settled(played.notes);
        true
    }
}

struct SlowChecks {
    workspace: Workspace,
    file: Arc<File>,
    /// `None` for an edit list or a skit.
    scene: Option<Scene>,
    round: Round,
}

impl SlowChecks {
    fn run(self, is_cancelled: &AtomicBool) -> Played {
        let Self { workspace, file, scene, round } = self;
        if file.kind == FileKind::Skit {
            let report = surviving(|| Report::full(&workspace, &file, is_cancelled));
            let skit = report.as_ref().and_then(|report| report.skit.as_ref());
            let notes = skit.and_then(|skit| surviving(|| times::notes(skit, &file))).unwrap_or_default();
            let diagnostics = report.map(|report| report.diagnostics(&file));
            return Played { uri: file.uri.clone(), round, diagnostics, notes };
        }
        let mut diagnostics = None;
        if scene.as_ref().is_some_and(may_find_more) {
            diagnostics = surviving(|| Report::full(&workspace, &file, is_cancelled).diagnostics(&file));
        }
        let notes = surviving(|| match &scene {
            Some(scene) => playing::of_scene(scene, is_cancelled),
            None => playing::of_edits(&workspace, &file, is_cancelled),
        });
        Played { uri: file.uri.clone(), round, diagnostics, notes: notes.unwrap_or_default() }
    }
}
