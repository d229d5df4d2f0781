//! The arguments of `simulate`, and the checks on its output paths.

use std::path::{Path, PathBuf};

use crate::check::verdict::MAX_JITTER;
use crate::cli::args::{Format, RootArgs, frame_size, time};
use crate::cli::look::ThemeArg;
use crate::cli::{Problem, outputs};
use crate::export::frame_rate::FrameRate;
use crate::export::recording::Recording;
use crate::fs::output::{self, OutputKind, has_extension};
use crate::model::scene::{FrameSize, Scene};
use crate::picture::SubtitleFormat;

/// Extensions that say what a file is. A trace or a take may have any other.
const OTHER_KINDS: &[&str] =
    &["prop", "scene", "skit", "stk", "clip", "take", "png", "gif", "apng", "mp4", "webm", "svg", "wav"];

/// Play a scene or a skit, or resume a take, with timed edits, and report or record what happens
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("film").args(["record", "captions", "storyboard"]).multiple(true)))]
#[command(after_help = "Examples:\n  stickstage simulate scenes/greeting.scene --record greeting.gif\n  \
                        stickstage simulate x.scene --record x.mp4 --size 1920\n  \
                        stickstage simulate one.scene two.scene --record x.mp4 --captions x.srt\n  \
                        stickstage simulate x.skit --storyboard board.png --watch\n  \
                        stickstage simulate x.scene --jitter-run 7 --png end.png --watch\n  \
                        stickstage simulate x.scene --pause-at 4.25 --save-take x.take\n  \
                        stickstage simulate x.take --edits changes.json --png end.png")]
pub(in crate::cli) struct Args {
    /// A .scene or .take file
    #[arg(value_name = "SCENE|TAKE")]
    pub path: PathBuf,
    /// More of them, which a recording, its subtitles and its storyboard have one after another
    #[arg(value_name = "MORE", requires = "film")]
    #[arg(conflicts_with_all = ["pause_at", "from", "edits", "save_take", "save_scene", "trace", "verify"])]
    pub more: Vec<PathBuf>,
    /// Stop at this time, in seconds or as 00:04.25, instead of when everything is at rest
    #[arg(long, value_name = "TIME", value_parser = time, allow_hyphen_values = true)]
    pub pause_at: Option<u32>,
    /// Stop at this time even if something is still moving [default: 60, or for a skit as long as it takes]
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub limit: Option<u32>,
    /// A JSON list of timed edits to queues and rules
    #[arg(long, value_name = "FILE")]
    pub edits: Option<PathBuf>,
    /// Nudge the props and figures as this run of `test --jitter` does
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_JITTER)))]
    #[arg(conflicts_with_all = ["save_take", "save_scene"])]
    pub jitter_run: Option<u16>,
    /// Play again whenever the scene, or a file that it uses, changes
    #[arg(long, conflicts_with = "save_scene")]
    pub watch: bool,
    /// Save the paused run, to resume later
    #[arg(long, value_name = "FILE")]
    pub save_take: Option<PathBuf>,
    /// Save the scene as authored, with the edited queues and rules
    #[arg(long, value_name = "FILE")]
    pub save_scene: Option<PathBuf>,
    /// In the saved scene, give each action that an edit started an "at". This is the default
    #[arg(long, requires = "save_scene")]
    pub keep_timing: bool,
    /// In the saved scene, let each edited action start as soon as its queue reaches it
    #[arg(long, requires = "save_scene", conflicts_with = "keep_timing")]
    pub drop_timing: bool,
    /// Write the events and each tick's hash as JSON lines
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Compare with a trace, and name the first tick that differs
    #[arg(long, value_name = "TRACE")]
    pub verify: Option<PathBuf>,
    /// Replace files of another kind, or a scene that has changed since the take was saved
    #[arg(long)]
    pub force: bool,
    /// Let no prop fall asleep, which makes a benchmark fair to engines whose stacks never settle
    #[arg(long, hide = true, conflicts_with = "save_take")]
    pub keep_awake: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    pub format: Format,
    #[command(flatten)]
    pub roots: RootArgs,
    /// Draw the last frame
    #[arg(long, value_name = "FILE.png", help_heading = "Pictures")]
    pub png: Option<PathBuf>,
    /// Record the run as a .gif, an .mp4 or .webm (with ffmpeg), an animated .png, .apng or .svg, an .html player, its sound as a .wav, or a folder of frames
    #[arg(long, value_name = "FILE|DIR", help_heading = "Pictures")]
    pub record: Option<PathBuf>,
    /// Leave the sound out of a video or a page
    #[arg(long, requires = "record", help_heading = "Pictures")]
    pub mute: bool,
    /// Write the speech and the titles as subtitles
    #[arg(long, value_name = "FILE.srt|FILE.vtt", help_heading = "Pictures")]
    pub captions: Option<PathBuf>,
    /// Draw one labelled panel for each shot, line and title
    #[arg(long, value_name = "FILE.png", help_heading = "Pictures")]
    pub storyboard: Option<PathBuf>,
    /// Start the recording at this time
    #[arg(long, value_name = "TIME", value_parser = time, requires = "film", help_heading = "Pictures")]
    pub from: Option<u32>,
    /// Show the time in a corner of the picture
    #[arg(long, overrides_with = "no_timestamp", help_heading = "Pictures")]
    pub timestamp: bool,
    /// Leave the time out of the picture, as is the default
    #[arg(long, help_heading = "Pictures")]
    no_timestamp: bool,
    /// The size of a frame, or a width for one of the scene's shape [default: 720 on the short side]
    #[arg(long, value_name = "WxH", value_parser = frame_size, help_heading = "Pictures")]
    pub size: Option<FrameSize>,
    /// Frames per second, such as 25, 23.976 or 30000/1001; a GIF has at most 50
    #[arg(long, default_value = "30", help_heading = "Pictures")]
    pub fps: FrameRate,
    /// Follow this object, instead of using the scene's camera or fitting all the action
    #[arg(long, value_name = "ID", help_heading = "Pictures")]
    pub follow: Option<String>,
    /// Show areas, paths, waypoints and drop lines
    #[arg(long, help_heading = "Pictures")]
    pub overlay: bool,
    #[command(flatten, next_help_heading = "Pictures")]
    pub theme: ThemeArg,
}

pub(super) fn subtitle_format(path: &Path) -> Result<SubtitleFormat, Problem> {
    if has_extension(path, &["srt"]) {
        Ok(SubtitleFormat::SubRip)
    } else if has_extension(path, &["vtt"]) {
        Ok(SubtitleFormat::WebVtt)
    } else {
        Err(Problem::failure_at(path, "subtitles go in a .srt or a .vtt file"))
    }
}

impl Args {
    /// The scenes and takes to play, in order.
    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.path].into_iter().chain(&self.more)
    }

    /// Whether more of the film is wanted than its last frame.
    pub(super) fn wants_film(&self) -> bool {
        self.record.is_some() || self.captions.is_some() || self.storyboard.is_some()
    }

    /// Refuses a recording that would replace one of a scene's own sounds.
    pub(super) fn check_recording_spares(&self, scene: &Scene) -> Result<(), Problem> {
        let Some(path) = &self.record else { return Ok(()) };
        let assets = &scene.contents().assets;
        let mut sounds = assets.sounds().filter_map(|file| assets.locate(&file.reference));
        if sounds.any(|sound| output::is_same_file(&sound, path)) {
            return Err(Problem::failure_at(path, "this is an input of the run; give another path"));
        }
        Ok(())
    }

    /// Refuses, before anything is played, an output that would destroy an input, another output or a
    /// file of another kind.
    pub(super) fn check_outputs(&self, recording: Option<&Recording>) -> Result<(), Problem> {
        for path in self.png.iter().chain(&self.storyboard) {
            outputs::require_png(path)?;
        }
        self.captions.as_deref().map(subtitle_format).transpose()?;
        let files = [
            (&self.trace, OutputKind::Trace, "jsonl"),
            (&self.save_take, OutputKind::Take, "take"),
            (&self.save_scene, OutputKind::Scene, "scene"),
            (&self.png, OutputKind::Png, "png"),
            (&self.storyboard, OutputKind::Png, "png"),
            (&self.captions, OutputKind::Subtitles, "srt"),
        ];
        for (path, kind, extension) in files {
            let Some(path) = path else { continue };
            let refuse = |reason: &str| Err(Problem::failure_at(path, reason));
            // A scene or a take may be saved over itself, unless that would start another round.
            let played = self.paths().filter(|played| self.watch || !has_extension(played, &[extension]));
            let mut inputs = self.edits.iter().chain(&self.verify).chain(played);
            if inputs.any(|input| output::is_same_file(input, path)) {
                return refuse("this is an input of the run; give another path");
            }
            if recording.is_some_and(|recording| recording.has_frame(path)) {
                return refuse("a frame of the recording goes there; give another path");
            }
            let is_misnamed = has_extension(path, OTHER_KINDS) && !has_extension(path, &[extension]);
            if is_misnamed && !self.force {
                return refuse(&format!(
                    "this names another kind of file; give a .{extension} file, or use --force"
                ));
            }
            kind.check(path, self.force)?;
            output::check_writable(path)?;
        }
        let paths = files.iter().filter_map(|(path, ..)| path.as_deref());
        output::check_distinct(paths.chain(self.record.as_deref()))?;
        if let Some(recording) = recording {
            recording.check(self.force)?;
        }
        Ok(())
    }
}
