//! Checking the scene as `validate` does, without keeping a key waiting for the checks that play it.

use std::thread::{self, JoinHandle};

use crate::base::kind::FileKind;
use crate::check::{Depth, Request, may_find_more};
use crate::editor::OpenFile;
use crate::json::{Diagnostic, Error};
use crate::model::scene::{Assets, Scene};

pub(super) fn quickly(file: &OpenFile, assets: Assets) -> Result<(Scene, Vec<Diagnostic>), Error> {
    let request = Request { assets: Some(assets), depth: Depth::Quick, ..file.request(FileKind::Scene) };
    file.checker.check(request, &file.settings()).into_scene(file.path())
}

/// Runs one full check at a time, on another thread.
#[derive(Default)]
pub(super) struct FullCheck {
    running: Option<Running>,
    /// The scene whose findings have been given.
    checked: Option<Scene>,
}

struct Running {
    scene: Scene,
    thread: JoinHandle<Vec<Diagnostic>>,
}

impl FullCheck {
    /// Starts to check `scene` if that is due, and gives its findings once they have come.
    pub fn poll(&mut self, file: &OpenFile, scene: &Scene, waits: bool) -> Option<Vec<Diagnostic>> {
        if self.is_done_with(scene) {
            return None;
        }
        self.running.get_or_insert_with(|| Running::start(file, scene));
        let done = self.running.take_if(|running| waits || running.thread.is_finished())?;
        let findings = done.thread.join().ok();
        if !done.scene.is(scene) {
            return None;
        }
        self.checked = Some(done.scene);
        findings
    }

    pub fn is_done_with(&self, scene: &Scene) -> bool {
        !may_find_more(scene) || self.checked.as_ref().is_some_and(|checked| checked.is(scene))
    }
}

impl Running {
    fn start(file: &OpenFile, scene: &Scene) -> Self {
        let checker = file.checker.clone();
        let settings = file.settings();
        let path = file.path().to_owned();
        let contents = scene.contents().clone();
        let thread = thread::spawn(move || {
            let request = Request::new(&path, FileKind::Scene, &contents.document);
            checker.check(Request { assets: Some(contents.assets), ..request }, &settings).findings
        });
        Self { scene: scene.clone(), thread }
    }
}
