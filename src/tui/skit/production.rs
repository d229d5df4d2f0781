//! One version of a skit: its text, what is wrong with it, and its film.

use std::path::Path;

use crate::base::kind::FileKind;
use crate::check::{Checked, Checker, Model, Request};
use crate::film::{Film, Overlay, Rehearsal};
use crate::json::{Diagnostic, Document};
use crate::sim::{Player, Until};
use crate::skit::Staged;
use crate::skit::book::{PromptBook, Timing};
use crate::skit::read::words::Piece;
use crate::skit::script::Script;
use crate::tui::env::Env;

pub(super) struct Production {
    pub document: Document,
    pub script: Script,
    pub findings: Vec<Diagnostic>,
    /// `None` while the text has an error.
    pub show: Option<Show>,
}

pub(super) struct Show {
    pub film: Film,
    pub book: PromptBook,
    pub last_tick: u32,
    /// The width of its picture over its height.
    pub aspect: f64,
}

impl Production {
    pub fn of(document: Document, path: &Path, env: &Env) -> Self {
        let settings = env.workspace.check_settings(path);
        let request = Request::new(path, FileKind::Skit, &document);
        let Checked { model, findings } = Checker::new(env.workspace.roots.clone()).check(request, &settings);
        let (script, staged) = match model {
            Model::Skit(skit) => (skit.script, skit.staged),
            _ => (Script::default(), None),
        };
        Self { document, script, findings, show: staged.map(|staged| Show::of(staged, env)) }
    }

    pub fn lines(&self) -> impl Iterator<Item = Piece<'_>> {
        Piece::whole(self.document.text()).lines()
    }

    pub fn timings(&self) -> &[Timing] {
        self.show.as_ref().map_or(&[], |show| &show.book.timings)
    }

    /// The text of each beat.
    pub fn beats(&self) -> Vec<&str> {
        self.script.beats.iter().map(|beat| &self.document.text()[beat.span.clone()]).collect()
    }
}

impl Show {
    fn of(Staged { scene, book }: Staged, env: &Env) -> Self {
        let aspect = scene.contents().presentation.frame.aspect();
        let mut player = Player::new(&scene);
        let mut rehearsal = Rehearsal::new(&player, scene.usual_limit(), aspect);
        player.play(Until::Rest { limit: rehearsal.cues.limit }, |moment| {
            rehearsal.observe(moment.run, &*env.theme)
        });
        let last_tick = rehearsal.cues.last_tick(player.run.tick());
        Self {
            film: rehearsal.finish(player, last_tick, &*env.theme, Overlay::Hidden),
            book,
            last_tick,
            aspect,
        }
    }
}

/// Where a beat is among the beats of a changed text. One that is itself changed or gone gives way to what is in its place.
pub(super) fn same_beat(index: usize, old: &[&str], new: &[&str]) -> usize {
    let steps = similar::capture_diff_slices(similar::Algorithm::Patience, old, new);
    let found = steps.iter().find(|step| step.old_range().contains(&index)).map(|step| {
        let before = step.old_range();
        let after = step.new_range();
        after.start + (index - before.start).min(after.len().saturating_sub(1))
    });
    found.unwrap_or(index).min(new.len().saturating_sub(1))
}
