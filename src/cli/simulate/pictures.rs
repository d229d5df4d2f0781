//! `--png` and `--record`.

use std::ops::ControlFlow;

use super::args::Args;
use crate::base::escape::{excerpt, shown};
use crate::base::words::{advice, counted};
use crate::check;
use crate::cli::{Console, Problem, batch};
use crate::export::recording::Recording;
use crate::film::{self, Film, Overlay, Rehearsal, aspect};
use crate::fs::write;
use crate::json::Document;
use crate::model::scene::time::timestamp;
use crate::model::scene::{EntityId, Scene};
use crate::model::theme::Theme;
use crate::picture::{Clock, Filming};
use crate::sim::{Player, Run};

/// What is gathered before and during a run in order to draw it afterwards.
pub(super) struct Pictures {
    theme: Theme,
    /// At time zero, for playing the run again.
    start: Player,
    rehearsal: Rehearsal,
}

impl Pictures {
    /// `player` is at time zero. `followed` is the object of `--follow`.
    pub fn new(player: &Player, theme: Theme, followed: Option<EntityId>) -> Self {
        let rehearsal = match followed {
            Some(id) => Rehearsal::following(&player.run, id),
            None => Rehearsal::new(&player.run),
        };
        Self { theme, start: player.clone(), rehearsal }
    }

    /// Warns of text in the scene or its edits that the theme's fonts can't draw.
    pub fn warn_of_missing_glyphs(&self, args: &Args, console: &mut Console) -> Result<(), Problem> {
        let scene = &self.start.run.scene().contents().document;
        console.warn_about(&args.path, &check::missing_glyphs(scene, &self.theme));
        if let Some(path) = args.edits.as_ref().filter(|path| path.is_file()) {
            console.warn_about(path, &check::missing_glyphs(&Document::open(path)?, &self.theme));
        }
        Ok(())
    }

    /// Call this on every tick, so that the camera can frame everything that happens.
    pub fn observe(&mut self, run: &Run) {
        self.rehearsal.observe(run, &self.theme);
    }

    /// `end` is the player once it has stopped.
    pub fn write(
        self,
        end: &Player,
        recording: Option<&Recording>,
        args: &Args,
        console: &mut Console,
    ) -> Result<(), Problem> {
        let Self { theme, start, rehearsal } = self;
        let last_tick = last_tick(end, args, console);
        let overlay = if args.overlay { Overlay::Shown } else { Overlay::Hidden };
        let camera = rehearsal.finish(end.clone(), last_tick, aspect(args.size), &theme, overlay);
        // The last frame alone needs no replay.
        let player = if recording.is_some() { start } else { end.clone() };
        let clock = if args.timestamp { Clock::Shown } else { Clock::Hidden };
        let mut filming =
            Filming { film: Film::new(player, camera, overlay), theme: &theme, size: args.size, clock };
        if let Some(recording) = recording {
            record(&mut filming, recording, last_tick, args, console)?;
        }
        if let Some(path) = &args.png {
            write::derived(path, &filming.shoot(last_tick).to_png())?;
        }
        Ok(())
    }
}

/// Unless it is told where to stop, a film goes on until its last shot has been seen.
fn last_tick(end: &Player, args: &Args, console: &mut Console) -> u32 {
    let stop = end.run.tick();
    if args.pause_at.is_some() || args.verify.is_some() || !end.is_finished() {
        return stop;
    }
    let wanted = film::last_tick(end.run.scene(), stop);
    let limit = args.limit.max(stop);
    if wanted > limit {
        console.warn(format!(
            "the last shot lasts until {}, which is past the limit; raise it with --limit",
            timestamp(wanted)
        ));
    }
    wanted.min(limit)
}

pub(super) fn object_to_follow(scene: &Scene, id: &str) -> Result<EntityId, Problem> {
    scene.find(id).ok_or_else(|| {
        let advice = advice(id, scene.objects().iter().map(|object| &*object.id));
        Problem::failure(format!("there is no object \"{}\" to follow; {advice}", excerpt(id)))
    })
}

fn record(
    filming: &mut Filming<'_>,
    recording: &Recording,
    last_tick: u32,
    args: &Args,
    console: &mut Console,
) -> Result<(), Problem> {
    let first_tick = args.from.unwrap_or(0);
    if first_tick > last_tick {
        let [from, end] = [first_tick, last_tick].map(timestamp);
        return Err(Problem::failure(format!(
            "--from is {from}, and the run ends at {end}; give an earlier time, or a later --pause-at"
        )));
    }
    let bar = batch::progress("Recording", 0);
    let frames = recording.record(filming, first_tick..=last_tick, args.fps, |done, count| {
        bar.set_length(count.into());
        bar.set_position(done.into());
        ControlFlow::Continue(())
    })?;
    bar.finish_and_clear();
    let [width, height] = recording.size_for(args.size);
    let resized = if [width, height] == args.size {
        String::new()
    } else {
        format!(", at {width}x{height}, since video has even sides")
    };
    console.note(format!(
        "Recorded {} in {}{resized}",
        counted(frames as usize, "frame"),
        shown(&recording.path)
    ));
    Ok(())
}
