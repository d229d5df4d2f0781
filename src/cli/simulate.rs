//! `stickstage simulate`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{Format, RootArgs, frame_size, time};
use super::console::Status;
use super::look::ThemeArg;
use super::trace::{self, Trace};
use super::{Console, Problem, batch, outputs};
use crate::document::escape::{excerpt, shown};
use crate::document::words::{advice, counted};
use crate::document::{Document, write};
use crate::library::Kind;
use crate::lint;
use crate::project::change;
use crate::project::output::{self, OutputKind, has_extension};
use crate::render::{Camera, Filming, Recording, Survey, aspect};
use crate::scene::Scene;
use crate::scene::time::timestamp;
use crate::sim::{History, Moment, Notice, Player, Run, Timing, Until, summary, take};
use crate::theme::Theme;

/// Play a scene or resume a take, with timed edits, and report or record what happens
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage simulate scenes/greeting.scene --record greeting.gif\n  \
                        stickstage simulate x.scene --record x.mp4 --size 1920 --no-timestamp\n  \
                        stickstage simulate x.scene --pause-at 4.25 --save-take x.take\n  \
                        stickstage simulate x.take --edits changes.json --png end.png")]
pub(super) struct Args {
    /// A .scene or .take file
    #[arg(value_name = "SCENE|TAKE")]
    path: PathBuf,
    /// Stop at this time, in seconds or as 00:04.25, instead of when everything is at rest
    #[arg(long, value_name = "TIME", value_parser = time, allow_hyphen_values = true)]
    pause_at: Option<u32>,
    /// Stop at this time even if something is still moving
    #[arg(long, value_name = "TIME", value_parser = time, default_value = "60")]
    limit: u32,
    /// A JSON list of timed edits to queues and rules
    #[arg(long, value_name = "FILE")]
    edits: Option<PathBuf>,
    /// Save the paused run, to resume later
    #[arg(long, value_name = "FILE")]
    save_take: Option<PathBuf>,
    /// Save the scene as authored, with the edited queues and rules
    #[arg(long, value_name = "FILE")]
    save_scene: Option<PathBuf>,
    /// Give an action that an edit set going its "at" in the saved scene, so that it starts when it did
    #[arg(long, requires = "save_scene")]
    keep_timing: bool,
    /// Write the events and each tick's hash as JSON lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Compare with a trace, and name the first tick that differs
    #[arg(long, value_name = "TRACE")]
    verify: Option<PathBuf>,
    /// Replace files of another kind with the outputs
    #[arg(long)]
    force: bool,
    /// Let no prop fall asleep, which makes a benchmark fair to engines whose stacks never settle
    #[arg(long, hide = true, conflicts_with = "save_take")]
    keep_awake: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    roots: RootArgs,
    /// Draw the last frame
    #[arg(long, value_name = "FILE.png", help_heading = "Pictures")]
    png: Option<PathBuf>,
    /// Record the run as a .gif, an .mp4 or .webm (with ffmpeg), an animated .png or .apng, or a folder of frames
    #[arg(long, value_name = "FILE|DIR", help_heading = "Pictures")]
    record: Option<PathBuf>,
    /// Start the recording at this time
    #[arg(long, value_name = "TIME", value_parser = time, requires = "record", help_heading = "Pictures")]
    from: Option<u32>,
    /// Leave the time out of the picture
    #[arg(long, help_heading = "Pictures")]
    no_timestamp: bool,
    /// The size of a frame, or a width for a 16:9 one
    #[arg(long, value_name = "WxH", value_parser = frame_size, default_value = "1280x720", help_heading = "Pictures")]
    size: [u32; 2],
    /// Frames per second; a GIF has at most 50
    #[arg(long, default_value = "30", value_parser = clap::value_parser!(u16).range(1..=60), help_heading = "Pictures")]
    fps: u16,
    /// Follow this object, instead of using the scene's camera or fitting all the action
    #[arg(long, value_name = "ID", help_heading = "Pictures")]
    follow: Option<String>,
    /// Show areas, paths, waypoints and drop lines
    #[arg(long, help_heading = "Pictures")]
    overlay: bool,
    #[command(flatten, next_help_heading = "Pictures")]
    theme: ThemeArg,
}

/// Everything that watches the run.
struct Watchers<'a> {
    args: &'a Args,
    history: History,
    /// Until the run first differs from it.
    expected: Option<Trace>,
    survey: Option<(Survey, &'a Theme)>,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let recording = args.record.as_deref().map(Recording::to).transpose()?;
    check_outputs(&args, recording.as_ref())?;
    for path in args.png.iter().chain(&args.record) {
        console.make_way_for(path);
    }
    let config = console.configs.of(&args.path)?;
    let (mut player, resumed_at) = open(&args, console)?;
    if args.keep_awake {
        player.run.keep_awake();
    }
    if let Some(path) = &args.edits {
        schedule(path, &mut player, resumed_at, console)?;
    }
    let followed = args.follow.as_deref().map(|id| find(player.run.scene(), id)).transpose()?;
    let png = args.png.as_deref();
    let theme = (png.is_some() || args.record.is_some()).then(|| args.theme.load(&config, console));
    if let Some(theme) = &theme {
        let missing = lint::missing_glyphs(&player.run.scene().contents().document, theme);
        console.warn_about(&args.path, &missing);
        if let Some(path) = args.edits.as_ref().filter(|path| path.is_file()) {
            console.warn_about(path, &lint::missing_glyphs(&Document::open(path)?, theme));
        }
    }
    let expected = args.verify.as_deref().map(Trace::read).transpose()?;
    let until = match args.pause_at.or(expected.as_ref().map(Trace::last_tick)) {
        Some(tick) => Until::Tick(tick),
        None => Until::Rest { limit: args.limit.max(resumed_at) },
    };

    let start = theme.is_some().then(|| player.clone());
    let survey = theme.as_ref().map(|theme| (Survey::new(&player.run), theme));
    let mut watchers = Watchers { args: &args, history: History::default(), expected, survey };
    match &args.trace {
        Some(path) => write::streamed(path, |file| watchers.watch(&mut player, until, Some(file), console))?,
        None => watchers.watch(&mut player, until, None, console).map_err(Problem::failure)?,
    }
    let Watchers { history, survey, .. } = watchers;
    let run = &player.run;
    match args.format {
        Format::Json => console.json(&summary::json(run, &history)),
        Format::Text => console.print(summary::text(run, &history)),
    }

    if let Some(path) = &args.save_take {
        take::of(&player).save(path)?;
    }
    if let Some(path) = &args.save_scene {
        save_scene(run, &history, path, &args, console)?;
    }
    let (Some(start), Some((survey, theme))) = (start, survey) else { return Ok(()) };
    let last_tick = run.tick();
    let camera = match followed {
        Some(object) => Camera::Following { object, center: None },
        None => Camera::directed_or(survey.bounds(args.overlay), &start, last_tick, aspect(args.size), theme),
    };
    // A fixed camera needs no replay to draw only the last frame.
    let replays = args.record.is_some() || !matches!(camera, Camera::Fixed(_));
    let (size, overlay, has_timestamp) = (args.size, args.overlay, !args.no_timestamp);
    let mut filming = Filming {
        player: if replays { start } else { player.clone() },
        camera,
        theme,
        size,
        overlay,
        has_timestamp,
    };
    if let Some(recording) = &recording {
        record(&mut filming, recording, last_tick, &args, console)?;
    }
    Ok(png.map_or(Ok(()), |path| write::derived(path, &filming.shoot(last_tick).to_png()))?)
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
    let frames = filming.record(recording, first_tick..=last_tick, args.fps, |done, count| {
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

fn save_scene(
    run: &Run,
    history: &History,
    path: &Path,
    args: &Args,
    console: &mut Console,
) -> Result<(), Problem> {
    let (locator, assets) = (args.roots.roots().locator(path), &run.scene().contents().assets);
    let authored = run.authored(if args.keep_timing { Timing::Kept } else { Timing::Dropped });
    let scene = run.scene().relocated(&authored, &locator);
    if output::is_same_file(path, &args.path) {
        change::replace(path, &run.scene().contents().document, &scene)?;
    } else {
        scene.save(path)?;
    }
    if args.keep_timing {
        if let Some(tick) = first_departure(&authored, run, history) {
            console.warn(format!(
                "{}: it plays differently from {} on, because a scene can't say when a rule was edited or a \
                 started action was changed; a take keeps every edit",
                shown(path),
                timestamp(tick)
            ));
        }
    } else if authored != run.authored(Timing::Kept) {
        console.note(format!(
            "{}: edited actions may start sooner than they did; --keep-timing keeps their times",
            shown(path)
        ));
    }
    // A take brings its assets' text, but not their files.
    for (reference, _) in assets.files() {
        if assets.locate(reference).is_none() && !locator.locate(reference).is_file() {
            console.warn(format!(
                "{}: \"{}\" is not found from there; move the scene, or copy that file",
                shown(path),
                excerpt(reference)
            ));
        }
    }
    Ok(())
}

/// The first tick in which a scene's events differ from those of the run that it was saved from.
fn first_departure(saved: &Document, run: &Run, history: &History) -> Option<u32> {
    let scene = Scene::read(saved, run.scene().contents().assets.clone()).value?;
    let mut replayed = History::default();
    Player::new(&scene).play(Until::Tick(run.tick()), |moment| replayed.extend(moment.events));
    history.first_difference(&replayed)
}

/// Refuses, before anything is played, an output that would destroy an input, another output or a
/// file of another kind.
fn check_outputs(args: &Args, recording: Option<&Recording>) -> Result<(), Problem> {
    if let Some(path) = &args.png {
        outputs::require_png(path)?;
    }
    let files = [
        (&args.trace, OutputKind::Trace, "jsonl"),
        (&args.save_take, OutputKind::Take, "take"),
        (&args.save_scene, OutputKind::Scene, "scene"),
        (&args.png, OutputKind::Png, "png"),
    ];
    for (path, kind, extension) in files {
        let Some(path) = path else { continue };
        let refuse = |reason: &str| Err(Problem::failure(format!("{}: {reason}", shown(path))));
        // A scene or a take may be saved over itself.
        let played = Some(&args.path).filter(|played| !has_extension(played, &[extension]));
        if args.edits.iter().chain(&args.verify).chain(played).any(|input| output::is_same_file(input, path))
        {
            return refuse("this is an input of the run; give another path");
        }
        if recording.is_some_and(|recording| recording.has_frame(path)) {
            return refuse("a frame of the recording goes there; give another path");
        }
        let is_misnamed = has_extension(path, &["prop", "scene", "stk", "clip", "take"])
            && !has_extension(path, &[extension]);
        if is_misnamed && !args.force {
            return refuse(&format!(
                "this names another kind of asset; give a .{extension} file, or use --force"
            ));
        }
        kind.check(path, args.force)?;
        output::check_writable(path)?;
    }
    let paths = files.iter().filter_map(|(path, ..)| path.as_deref());
    output::check_distinct(paths.chain(args.record.as_deref()))?;
    Ok(recording.map_or(Ok(()), |recording| recording.check(args.force))?)
}

/// The player at time zero, and the tick that a take was paused at.
fn open(args: &Args, console: &mut Console) -> Result<(Player, u32), Problem> {
    let path = &args.path;
    if has_extension(path, &["take"]) {
        let (take, diagnostics) = take::open(path)?;
        console.warn_about(path, &diagnostics);
        console.warn_about(&path.join("scene"), &take.scene_diagnostics);
        if let Some(note) = take.revision_note() {
            console.note(format!("{}: {note}", shown(path)));
        }
        return Ok((take.player, take.tick));
    }
    if Kind::of(path).is_some_and(|kind| !matches!(kind, Kind::Scene | Kind::Theme | Kind::Edits)) {
        return Err(Problem::failure(format!("{}: this is not a scene or take file", shown(path))));
    }
    let (scene, diagnostics) = Scene::load_from(path, &args.roots.roots())?;
    console.warn_about(path, &diagnostics);
    Ok((Player::new(&scene), 0))
}

fn schedule(path: &Path, player: &mut Player, resumed_at: u32, console: &mut Console) -> Result<(), Problem> {
    let reading = Document::open(path)?.read(|root, findings| player.run.scene().read_edits(root, findings));
    let ((mut edits, unusable), diagnostics) = reading.usable(path)?;
    console.warn_about(path, &diagnostics);
    if unusable > 0 {
        return Err(Problem::refused(
            path,
            format!("{} can't be understood, so nothing was played", counted(unusable, "edit")),
        ));
    }
    // A take remembers its edits, so giving it the same list again must not make them twice.
    let mut known = BTreeMap::<_, usize>::new();
    player.upcoming().for_each(|edit| *known.entry((edit.tick, edit.json.to_string())).or_default() += 1);
    edits.retain(|edit| {
        known
            .get_mut(&(edit.tick, edit.json.to_string()))
            .filter(|count| **count > 0)
            .map(|count| *count -= 1)
            .is_none()
    });
    if let Some(edit) = edits.iter().find(|edit| edit.tick < resumed_at) {
        let times = [edit.tick, resumed_at].map(timestamp);
        return Err(Problem::refused(
            path,
            format!("the edit at {} is refused: the take has already played to {}", times[0], times[1]),
        ));
    }
    player.schedule(edits.into_iter().map(Arc::new));
    Ok(())
}

fn find(scene: &Scene, id: &str) -> Result<usize, Problem> {
    scene.find(id).ok_or_else(|| {
        let advice = advice(id, scene.objects().iter().map(|object| &*object.id));
        Problem::failure(format!("there is no object \"{}\" to follow; {advice}", excerpt(id)))
    })
}

impl Watchers<'_> {
    fn watch(
        &mut self,
        player: &mut Player,
        until: Until,
        mut trace: Option<&mut dyn Write>,
        console: &mut Console,
    ) -> io::Result<()> {
        let verified = self.args.verify.as_deref().map(shown).unwrap_or_default();
        if let Some(note) = self.expected.as_ref().and_then(Trace::revision_note) {
            console.note(format!("{verified}: {note}"));
        }
        player.try_play(until, |Moment { run, events, notices }| {
            for notice in notices {
                self.announce(notice, run, console);
            }
            if let Some(difference) = self.expected.as_ref().and_then(|trace| trace.difference(run, &events))
            {
                let (tick, time) = (run.tick(), run.timestamp());
                console.note(format!(
                    "{verified}: tick {tick} ({time}) is the first that differs: {difference}"
                ));
                console.raise(Status::Findings);
                self.expected = None;
            }
            if let Some(out) = &mut trace {
                trace::write_tick(out, run, &events)?;
            }
            if let Some((survey, theme)) = &mut self.survey {
                survey.observe(run, theme);
            }
            self.history.extend(events);
            io::Result::Ok(())
        })?;

        if let Some(expected) = &self.expected {
            let tick = expected.last_tick().min(player.run.tick());
            console.note(format!("{verified}: the run matches to tick {tick}"));
        }
        if matches!(until, Until::Rest { .. }) && !player.is_finished() {
            let left = player.upcoming().next().map_or("more to play".into(), |edit| {
                format!("an edit at {} still to come", timestamp(edit.tick))
            });
            let limit = player.run.timestamp();
            console.warn(format!("stopped at the limit of {limit} with {left}; raise it with --limit"));
        }
        Ok(())
    }

    fn announce(&self, notice: Notice, run: &Run, console: &mut Console) {
        let (path, now) = (&self.args.path, run.timestamp());
        match notice {
            Notice::Refused(edit, refusal) => {
                let reason = format!("the edit at {now} is refused: {refusal}: {}", excerpt(&edit.json.to_string()));
                console.report(Problem::refused(self.args.edits.as_ref().unwrap_or(path), reason));
            }
            Notice::Diverged { expected, actual } => console.warn(format!(
                "{}: replaying to {now} gives the hash {actual}, and the take has {}; it was changed, so the run \
                 may not be the one that was saved",
                shown(path),
                excerpt(&expected),
            )),
        }
    }
}
