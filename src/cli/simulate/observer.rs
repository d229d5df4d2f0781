//! Playing the run, and everything that is done on each tick: tracing, verifying and reporting refused edits.

use std::io::{self, Write};
use std::path::Path;

use super::args::Args;
use super::pictures::Shoot;
use crate::base::escape::{excerpt, shown};
use crate::cli::{Console, Problem};
use crate::model::scene::time::timestamp;
use crate::project::problem::Status;
use crate::review::trace::{self, Trace};
use crate::sim::{Event, History, Moment, Notice, Player, Run, Until, overcrowding};

pub(super) struct Observer<'a, 't> {
    pub args: &'a Args,
    /// Of the scene or the take.
    pub path: &'a Path,
    pub history: &'a mut History,
    /// The trace of `--verify`. It is dropped at the first tick that differs from it.
    pub expected: Option<Trace>,
    pub shoot: Option<&'a mut Shoot<'t>>,
}

impl Observer<'_, '_> {
    /// Fails only if `trace` can't be written to.
    pub fn play(
        &mut self,
        player: &mut Player,
        until: Until,
        mut trace: Option<&mut dyn Write>,
        console: &mut Console,
    ) -> io::Result<()> {
        if let Some(note) = self.expected.as_ref().and_then(Trace::revision_note) {
            self.note_on_verifying(&note, console);
        }
        player.try_play(until, |Moment { run, events, notices }| {
            for notice in notices {
                self.announce(notice, run, console);
            }
            self.verify(run, &events, console);
            if let Some(out) = &mut trace {
                trace::write_tick(out, run, &events)?;
            }
            if let Some(shoot) = &mut self.shoot {
                shoot.observe(run);
            }
            self.history.extend(events);
            io::Result::Ok(())
        })?;

        if let Some(expected) = &self.expected {
            let tick = expected.last_tick().min(player.run.tick());
            self.note_on_verifying(&format!("the run matches to tick {tick}"), console);
        }
        let duration = player.run.scene().contents().presentation.duration;
        let has_ended = player.is_finished() || duration.is_some_and(|end| end <= player.run.tick());
        if matches!(until, Until::Rest { .. }) && !has_ended {
            let left = player.upcoming().next().map_or("more to play".into(), |edit| {
                format!("an edit at {} still to come", timestamp(edit.tick))
            });
            let limit = player.run.timestamp();
            console.warn(format!("stopped at the limit of {limit} with {left}; raise it with --limit"));
        }
        Ok(())
    }

    fn verify(&mut self, run: &Run, events: &[Event], console: &mut Console) {
        let Some(difference) = self.expected.as_ref().and_then(|trace| trace.difference(run, events)) else {
            return;
        };
        let tick = run.tick();
        let time = run.timestamp();
        self.note_on_verifying(
            &format!("tick {tick} ({time}) is the first that differs: {difference}"),
            console,
        );
        console.raise(Status::Findings);
        self.expected = None;
    }

    fn note_on_verifying(&self, note: &str, console: &mut Console) {
        let trace = self.args.verify.as_deref().map(shown).unwrap_or_default();
        console.note(format!("{trace}: {note}"));
    }

    fn announce(&self, notice: Notice, run: &Run, console: &mut Console) {
        let path = self.path;
        let now = run.timestamp();
        match notice {
            Notice::Refused(edit, refusal) => {
                let reason = format!("the edit at {now} is refused: {refusal}: {}", excerpt(&edit.json.to_string()));
                console.report(Problem::refused(self.args.edits.as_deref().unwrap_or(path), reason));
            }
            Notice::Overcrowded => console.report(Problem::refused(path, format!("at {now}, {}", overcrowding()))),
            Notice::Diverged { expected, actual } => console.warn(format!(
                "{}: replaying to {now} gives the hash {actual}, and the take has {}; it was changed, so the run \
                 may not be the one that was saved",
                shown(path),
                excerpt(&expected),
            )),
        }
    }
}
