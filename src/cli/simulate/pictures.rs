//! `--png`, `--record`, `--captions` and `--storyboard`.

use std::ops::ControlFlow;
use std::path::Path;

use super::args::{Args, subtitle_format};
use crate::base::escape::{excerpt, shown};
use crate::base::words::{advice, counted};
use crate::check;
use crate::cli::{Console, Problem, batch};
use crate::export::recording::{Recorded, Recording};
use crate::film::{Overlay, Rehearsal, aspect};
use crate::fs::write;
use crate::json::Document;
use crate::model::scene::time::timestamp;
use crate::model::scene::{EntityId, FrameSize, Scene};
use crate::model::theme::Theme;
use crate::picture::{Clock, Filming, Sequence};
use crate::sim::{Player, Run};

const DEFAULT_SIZE: FrameSize = FrameSize::ShortSide(720);

/// Of every frame. `scene` is the first.
pub(super) fn size(scene: &Scene, args: &Args) -> [u32; 2] {
    scene.pixels(args.size.unwrap_or(DEFAULT_SIZE))
}

/// What is gathered before and during one run in order to draw it afterwards.
pub(super) struct Shoot<'a> {
    theme: &'a Theme,
    size: [u32; 2],
    rehearsal: Rehearsal,
}

impl<'a> Shoot<'a> {
    /// `player` is at time zero. It warns of what the film will lack.
    pub fn new(
        path: &Path,
        player: &Player,
        limit: u32,
        theme: &'a Theme,
        size: [u32; 2],
        args: &Args,
        console: &mut Console,
    ) -> Result<Self, Problem> {
        let scene = player.run.scene();
        let mut rehearsal = Rehearsal::new(player, limit.max(args.pause_at.unwrap_or(0)), aspect(size));
        if let Some(id) = &args.follow {
            rehearsal = rehearsal.following(object_to_follow(scene, id)?);
        }
        console.warn_about(path, &scene.traced(check::missing_glyphs(&scene.contents().document, theme)));
        if let Some(path) = args.edits.as_ref().filter(|path| path.is_file()) {
            console.warn_about(path, &check::missing_glyphs(&Document::open(path)?, theme));
        }
        if rehearsal.cues.missed > 0 {
            console.warn(format!(
                "{}: the film leaves out {} of its shots, titles, fades and sounds, whose \"when\" never happens",
                shown(path),
                rehearsal.cues.missed
            ));
        }
        Ok(Self { theme, size, rehearsal })
    }

    /// Call this on every tick, so that the camera can frame everything that happens.
    pub fn observe(&mut self, run: &Run) {
        self.rehearsal.observe(run, self.theme);
    }

    /// Unless it is told where to stop, a film goes on until its last shot, title, fade and sound are over.
    fn last_tick(&self, end: &Player, args: &Args, console: &mut Console) -> u32 {
        let stop = end.run.tick();
        if args.pause_at.is_some() || args.verify.is_some() {
            return stop;
        }
        let cues = &self.rehearsal.cues;
        let wanted = cues.wanted_end(stop);
        if wanted > cues.limit && end.is_finished() {
            console.warn(format!(
                "the film lasts until {}, which is past the limit; raise it with --limit",
                timestamp(wanted)
            ));
        }
        cues.last_tick(stop)
    }

    /// `end` is the player once it has stopped.
    fn into_filming(self, end: Player, last_tick: u32, args: &Args) -> Filming<'a> {
        let Self { theme, size, rehearsal } = self;
        let overlay = if args.overlay { Overlay::Shown } else { Overlay::Hidden };
        let mut film = rehearsal.finish(end.clone(), last_tick, theme, overlay);
        // The last frame alone needs no replay.
        film.skip_to(end);
        Filming { film, theme, size, clock: if args.timestamp { Clock::Shown } else { Clock::Hidden } }
    }
}

/// Each shoot comes with its player, once that has stopped.
pub(super) fn write<'a>(
    shoots: impl Iterator<Item = (Shoot<'a>, Player)>,
    recording: Option<&Recording>,
    args: &Args,
    console: &mut Console,
) -> Result<(), Problem> {
    let mut sequence = None::<Sequence<'_>>;
    for (shoot, end) in shoots {
        let first_tick = args.from.unwrap_or(0);
        let last_tick = shoot.last_tick(&end, args, console);
        if first_tick > last_tick {
            let [from, end] = [first_tick, last_tick].map(timestamp);
            return Err(Problem::failure(format!(
                "--from is {from}, and the run ends at {end}; give an earlier time, or a later --pause-at"
            )));
        }
        let filming = shoot.into_filming(end, last_tick, args);
        match &mut sequence {
            Some(sequence) => sequence.then(filming, first_tick..=last_tick),
            None => sequence = Some(Sequence::of(filming, first_tick..=last_tick)),
        }
    }
    let Some(mut sequence) = sequence else { return Ok(()) };
    if let Some(path) = &args.storyboard {
        let (sheet, count) = sequence.storyboard().map_err(|cause| Problem::failure_at(path, cause))?;
        write::derived(path, &sheet.to_png())?;
        console.note(format!("Drew {} in {}", counted(count, "panel"), shown(path)));
    }
    if let Some(path) = &args.captions {
        write::derived(path, sequence.subtitles(subtitle_format(path)?).as_bytes())?;
    }
    if let Some(recording) = recording {
        record(&mut sequence, recording, args, console)?;
    }
    if let (Some(path), Some(last)) = (&args.png, sequence.segments.last_mut()) {
        write::derived(path, &last.filming.shoot(*last.ticks.end()).to_png())?;
    }
    Ok(())
}

fn object_to_follow(scene: &Scene, id: &str) -> Result<EntityId, Problem> {
    scene.find(id).ok_or_else(|| {
        let advice = advice(id, scene.objects().iter().map(|object| &*object.id));
        Problem::failure(format!("there is no object \"{}\" to follow; {advice}", excerpt(id)))
    })
}

fn record(
    sequence: &mut Sequence<'_>,
    recording: &Recording,
    args: &Args,
    console: &mut Console,
) -> Result<(), Problem> {
    let bar = batch::progress("Recording", 0);
    let Recorded { frames, warnings } = recording.record(sequence, args.fps, |done, count| {
        bar.set_length(count.into());
        bar.set_position(done.into());
        ControlFlow::Continue(())
    })?;
    bar.finish_and_clear();
    let path = shown(&recording.path);
    for warning in warnings {
        console.warn(format!("{path}: {warning}"));
    }
    if frames == 0 {
        console.note(format!("Recorded {} of sound in {path}", timestamp(sequence.length())));
        return Ok(());
    }
    let size = sequence.opening().size;
    let [width, height] = recording.size_for(size);
    let resized = if [width, height] == size {
        String::new()
    } else {
        format!(", at {width}x{height}, since video has even sides")
    };
    console.note(format!("Recorded {} in {path}{resized}", counted(frames as usize, "frame")));
    Ok(())
}
