//! `stickstage simulate`.

mod args;
mod loading;
mod observer;
mod pictures;
mod saving;

use std::path::Path;

use super::args::Format;
use super::{Console, Problem, watch};
use crate::base::escape::shown;
use crate::export::recording::Recording;
use crate::export::timeline::Places;
use crate::fs::write;
use crate::review::summary;
use crate::review::trace::Trace;
use crate::sim::{History, Player, Until};
pub(super) use args::Args;
use observer::Observer;
use pictures::Shoot;

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    watch::repeat(args.watch, &Vec::from_iter(args.paths().cloned()), console, |console, used| {
        if args.watch {
            used.extend(loading::inputs(&args, &*console.configs.of(&args.path)?));
        }
        play(&args, console)
    })
}

fn play(args: &Args, console: &mut Console) -> Result<(), Problem> {
    let mut recording = args.record.as_deref().map(Recording::to).transpose()?;
    if args.mute {
        recording = recording.map(Recording::muted).transpose()?;
    }
    args.check_outputs(recording.as_ref())?;
    for path in args.png.iter().chain(&args.record).chain(&args.storyboard).chain(&args.captions) {
        console.make_way_for(path);
    }
    let config = console.configs.of(&args.path)?;
    // All are opened first, so that a fault in the last is found before any is played.
    let mut scenes = Vec::new();
    for path in args.paths() {
        let opened = Opened::at(path, args, console)?;
        args.check_recording_spares(opened.player.run.scene())?;
        scenes.push(opened);
    }
    let is_drawn = args.png.is_some() || args.wants_film();
    let theme = is_drawn.then(|| args.theme.load(&config, console));
    let size = pictures::size(scenes[0].player.run.scene(), args);
    let mut shoots = Vec::new();
    if let Some(theme) = &theme {
        for Opened { path, player, limit } in &scenes {
            shoots.push(Shoot::new(path, player, *limit, theme, size, args, console)?);
        }
    }

    let mut histories = Vec::new();
    for (index, scene) in scenes.iter_mut().enumerate() {
        histories.push(scene.play(shoots.get_mut(index), args, console)?);
    }
    print_summaries(&scenes, &histories, args.format, console);
    // These options take one scene.
    if let Some(path) = &args.save_take {
        saving::save_take(&scenes[0].player, path, console)?;
    }
    if let Some(path) = &args.save_scene {
        saving::save_scene(&scenes[0].player, &histories[0], path, args, console)?;
    }
    let ends = scenes.into_iter().map(|scene| scene.player);
    pictures::write(shoots.into_iter().zip(ends), recording.as_ref(), args, console)
}

/// A scene or a take to play.
struct Opened<'a> {
    path: &'a Path,
    player: Player,
    /// The tick at which it stops if it has not come to rest.
    limit: u32,
}

impl<'a> Opened<'a> {
    fn at(path: &'a Path, args: &Args, console: &mut Console) -> Result<Self, Problem> {
        let (mut player, resumed_at) = loading::open(path, args, console)?;
        if args.keep_awake {
            player.run.keep_awake();
        }
        if let Some(path) = &args.edits {
            loading::schedule_edits(path, &mut player, resumed_at, console)?;
        }
        let duration = player.run.scene().contents().presentation.duration.unwrap_or(0);
        let limit = args.limit.unwrap_or(player.run.scene().usual_limit());
        Ok(Self { path, player, limit: limit.max(resumed_at).max(duration) })
    }

    fn play(
        &mut self,
        shoot: Option<&mut Shoot<'_>>,
        args: &Args,
        console: &mut Console,
    ) -> Result<History, Problem> {
        let expected = args.verify.as_deref().map(Trace::read).transpose()?;
        let until = match args.pause_at.or(expected.as_ref().map(Trace::last_tick)) {
            Some(tick) => Until::Tick(tick),
            None => Until::Rest { limit: self.limit },
        };
        let mut history = History::default();
        let mut observer = Observer { args, path: self.path, history: &mut history, expected, shoot };
        let player = &mut self.player;
        match &args.trace {
            Some(path) => write::streamed(path, |file| observer.play(player, until, Some(file), console))?,
            None => observer.play(player, until, None, console).map_err(Problem::failure)?,
        }
        Ok(history)
    }
}

/// Those of several scenes are a list in JSON, and under their paths in text.
fn print_summaries(scenes: &[Opened<'_>], histories: &[History], format: Format, console: &mut Console) {
    let played = scenes.iter().zip(histories);
    match (format, scenes) {
        (Format::Json, [only]) => console.json(&summary::json(&only.player.run, &histories[0])),
        (Format::Text, [only]) => {
            console.print(summary::text(&only.player.run, &histories[0], Places::Shown))
        }
        (Format::Json, _) => {
            console.json(&Vec::from_iter(
                played.map(|(scene, history)| summary::json(&scene.player.run, history)),
            ));
        }
        (Format::Text, _) => {
            for (scene, history) in played {
                console.line(format!(
                    "{}:\n{}",
                    shown(scene.path),
                    summary::text(&scene.player.run, history, Places::Shown)
                ));
            }
        }
    }
}
