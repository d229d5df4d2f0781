//! `stickstage simulate`.

mod args;
mod loading;
mod observer;
mod pictures;
mod saving;

use super::args::Format;
use super::{Console, Problem, watch};
use crate::export::recording::Recording;
use crate::fs::write;
use crate::review::summary;
use crate::review::trace::Trace;
use crate::sim::{History, Until, take};
pub(super) use args::Args;
use observer::Observer;
use pictures::{Pictures, object_to_follow};

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    watch::repeat(args.watch, std::slice::from_ref(&args.path), console, |console, used| {
        if args.watch {
            used.extend(loading::inputs(&args, &*console.configs.of(&args.path)?));
        }
        play(&args, console)
    })
}

fn play(args: &Args, console: &mut Console) -> Result<(), Problem> {
    let recording = args.record.as_deref().map(Recording::to).transpose()?;
    args.check_outputs(recording.as_ref())?;
    for path in args.png.iter().chain(&args.record) {
        console.make_way_for(path);
    }
    let config = console.configs.of(&args.path)?;
    let (mut player, resumed_at) = loading::open(args, console)?;
    if args.keep_awake {
        player.run.keep_awake();
    }
    if let Some(path) = &args.edits {
        loading::schedule_edits(path, &mut player, resumed_at, console)?;
    }
    let followed = args.follow.as_deref().map(|id| object_to_follow(player.run.scene(), id)).transpose()?;
    let is_drawn = args.png.is_some() || args.record.is_some();
    let mut pictures = is_drawn.then(|| Pictures::new(&player, args.theme.load(&config, console), followed));
    if let Some(pictures) = &pictures {
        pictures.warn_of_missing_glyphs(args, console)?;
    }
    let expected = args.verify.as_deref().map(Trace::read).transpose()?;
    let until = match args.pause_at.or(expected.as_ref().map(Trace::last_tick)) {
        Some(tick) => Until::Tick(tick),
        None => Until::Rest { limit: args.limit.max(resumed_at) },
    };

    let mut history = History::default();
    let mut observer = Observer { args, history: &mut history, expected, pictures: pictures.as_mut() };
    match &args.trace {
        Some(path) => write::streamed(path, |file| observer.play(&mut player, until, Some(file), console))?,
        None => observer.play(&mut player, until, None, console).map_err(Problem::failure)?,
    }
    match args.format {
        Format::Json => console.json(&summary::json(&player.run, &history)),
        Format::Text => console.print(summary::text(&player.run, &history)),
    }

    if let Some(path) = &args.save_take {
        take::of(&player).save(path)?;
    }
    if let Some(path) = &args.save_scene {
        saving::save_scene(&player, &history, path, args, console)?;
    }
    if let Some(pictures) = pictures {
        pictures.write(&player, recording.as_ref(), args, console)?;
    }
    Ok(())
}
