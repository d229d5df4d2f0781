//! Filming a run from the stage.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;

use super::state::StageScreen;
use crate::base::escape::{portable, shown};
use crate::base::words::{Keyword, counted};
use crate::editor::stage::{Mode, film_end};
use crate::editor::{Outcome, refuse};
use crate::export::frame_rate::FrameRate;
use crate::export::recording::{Recorded, Recording};
use crate::film::{CueSheet, Overlay};
use crate::model::scene::FrameSize;
use crate::model::scene::presentation::FrameShape;
use crate::model::scene::time::{self, timestamp};
use crate::model::theme::Theme;
use crate::picture::{Clock, Filming, Sequence};
use crate::sim::Player;
use crate::tui::context::Context;
use crate::tui::dialog::{Answers, Choice, Form, Listing};
use crate::tui::env::{Job, Progress};
use crate::tui::files::{answered_path, confirm_folder, confirm_overwrite};

const EXTENSIONS: &[&str] = &["gif", "png", "mp4", "webm", "html", "svg", "wav"];
/// The short sides of the frames to choose from.
const HEIGHTS: [&str; 3] = ["540", "720", "1080"];
const RATE: FrameRate = FrameRate::whole(30);
/// Typed for a time, it is where the film ends.
const END: &str = "end";

#[derive(Clone, Copy)]
struct Request {
    size: [u32; 2],
    clock: Clock,
    from: u32,
    /// `None` for where the film ends.
    to: Option<u32>,
}

fn answered_request(answers: &Answers<'_>) -> Outcome<Request> {
    let tick = |label: &str| match time::parse(answers.of(label).trim()) {
        Some(tick) => Ok(tick),
        None => refuse(format!("{label} takes seconds, or a time like 00:04.25")),
    };
    let from = tick("From")?;
    let to = if answers.of("To").trim() == END { None } else { Some(tick("To")?) };
    if to.is_some_and(|to| to <= from) {
        return refuse("To must be later than From");
    }
    let height = answers.of("Size").parse().unwrap_or(540);
    let clock = if answers.of("Clock") == "Shown" { Clock::Shown } else { Clock::Hidden };
    let shape = FrameShape::parse(answers.of("Frame")).unwrap_or_default();
    Ok(Request { size: shape.pixels(FrameSize::ShortSide(height)), clock, from, to })
}

impl StageScreen {
    /// Stops the recording that is being made, if there is one.
    pub(super) fn ask_to_record(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        if let Some(job) = cx.env.jobs.first() {
            job.progress.is_stopped.store(true, Ordering::Relaxed);
            return Ok(());
        }
        self.editor.set_mode(Mode::Direct);
        let forecast = &self.editor.timeline.forecast;
        let last_tick = CueSheet::of(&self.editor.timeline.replay(), forecast.end).wanted_end(forecast.end);
        let is_fixed = self.editor.scene().contents().presentation.duration.is_some();
        let last_tick = if is_fixed { last_tick } else { last_tick.max(self.editor.run().tick()) };
        if forecast.is_complete && last_tick <= 1 {
            return refuse("there is nothing to record yet; give a figure something to do");
        }
        let to = if forecast.is_complete { timestamp(last_tick) } else { END.into() };
        let form = Form::new(
            "Record as .gif, .mp4, .webm, .png, .html, .svg or .wav",
            |screen: &mut Self, cx, answers| {
                let path = answered_path(answers, EXTENSIONS)?;
                let request = answered_request(answers)?;
                confirm_folder(path, screen, cx, move |screen, cx, path| {
                    confirm_overwrite(path, screen, cx, move |screen, cx, path| {
                        screen.record(path, request, cx)
                    })
                })
            },
        );
        let form = form.path("File", &portable(&self.suggested_path("gif")), EXTENSIONS, Listing::AfterTab);
        let form = form.text("From", &timestamp(0)).text("To", &to);
        let heights = HEIGHTS.map(|height| Choice::new(height, &format!("{height}p")));
        let form = form.choices("Size", heights.into(), HEIGHTS[0]);
        let form = form.choices("Clock", ["Hidden", "Shown"].map(Choice::plain).into(), "Hidden");
        let shapes = FrameShape::NAMES.iter().copied().map(Choice::plain).collect();
        cx.ask(form.choices("Frame", shapes, self.editor.scene().contents().presentation.frame.name()))
    }

    /// Films in the background.
    fn record(&self, path: &Path, request: Request, cx: &mut Context<'_, Self>) -> Outcome {
        let recording = Recording::to(path)?;
        let progress = Arc::new(Progress::default());
        let player = self.editor.timeline.replay();
        let theme = cx.env.theme.clone();
        let shared = progress.clone();
        let thread = thread::spawn(move || make_film(player, &theme, &recording, request, &shared));
        let job = Job { title: format!("Recording {}", shown(path)), progress, thread };
        cx.env.message = None;
        cx.env.jobs.push(job);
        Ok(())
    }
}

fn make_film(
    player: Player,
    theme: &Theme,
    recording: &Recording,
    request: Request,
    progress: &Progress,
) -> Outcome<String> {
    let Request { size, clock, from, to } = request;
    let end = film_end(&player);
    let to = to.unwrap_or(end.max(from));
    let is_stopped = || progress.is_stopped.load(Ordering::Relaxed);
    let filming = Filming { clock, ..Filming::fitted(player, to.max(end), theme, size, Overlay::Hidden) };
    let recorded = recording.record(&mut Sequence::of(filming, from..=to), RATE, |done, count| {
        progress.percent.store(done * 100 / count, Ordering::Relaxed);
        if is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if recorded.is_err() && is_stopped() {
        return Ok(format!("Stopped, and {} was not written", shown(&recording.path)));
    }
    let Recorded { frames, warnings } = recorded?;
    let what = if frames == 0 { "the sound".into() } else { counted(frames as usize, "frame") };
    let warning = warnings.first().map(|warning| format!("; {warning}")).unwrap_or_default();
    Ok(format!("Recorded {what} in {}{warning}", shown(&recording.path)))
}
