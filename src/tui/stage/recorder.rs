//! Filming a run from the stage.

use std::path::Path;
use std::thread;

use super::state::StageScreen;
use crate::document::escape::{portable, shown};
use crate::document::words::counted;
use crate::editor::stage::{Mode, STRETCH};
use crate::editor::{Outcome, refuse};
use crate::render::{Filming, Recording};
use crate::scene::time::{self, timestamp};
use crate::sim::Until;
use crate::tui::context::Context;
use crate::tui::dialog::{Answers, Form, Listing};
use crate::tui::files::{answered_path, in_folder, overwriting};

const EXTENSIONS: &[&str] = &["gif", "png"];
const SIZE: [u32; 2] = [960, 540];
const FPS: u16 = 30;
/// Typed for a time, it is where the run comes to rest.
const END: &str = "end";

#[derive(Clone, Copy)]
struct Range {
    from: u32,
    /// `None` for where the run comes to rest.
    to: Option<u32>,
}

fn answered_range(answers: &Answers<'_>) -> Outcome<Range> {
    let tick = |label: &str| match time::parse(answers.of(label).trim()) {
        Some(tick) => Ok(tick),
        None => refuse(format!("{label} takes seconds, or a time like 00:04.25")),
    };
    let from = tick("From")?;
    let to = if answers.of("To").trim() == END { None } else { Some(tick("To")?) };
    if to.is_some_and(|to| to <= from) {
        refuse("To must be later than From")
    } else {
        Ok(Range { from, to })
    }
}

impl StageScreen {
    pub(super) fn ask_to_record(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        self.editor.set_mode(Mode::Direct);
        let forecast = &self.editor.timeline.forecast;
        let last_tick = forecast.end.max(self.editor.run().tick());
        if forecast.is_complete && last_tick <= 1 {
            return refuse("there is nothing to record yet; give a figure something to do");
        }
        let to = if forecast.is_complete { timestamp(last_tick) } else { END.into() };
        let form = Form::new("Record as a .gif or an animated .png", |screen: &mut Self, cx, answers| {
            let (path, range) = (answered_path(answers, EXTENSIONS)?, answered_range(answers)?);
            in_folder(path, screen, cx, move |screen, cx, path| {
                overwriting(path, screen, cx, move |screen, cx, path| screen.record(path, range, cx))
            })
        });
        let form = form.path("File", &portable(&self.suggested_path("gif")), EXTENSIONS, Listing::AfterTab);
        cx.ask(form.text("From", &timestamp(0)).text("To", &to))
    }

    /// Films in the background.
    fn record(&self, path: &Path, range: Range, cx: &mut Context<'_, Self>) -> Outcome {
        let recording = Recording::to(path)?;
        let (player, theme, path) = (self.editor.timeline.replay(), cx.env.theme.clone(), path.to_owned());
        cx.say(format!("Recording {}…", shown(&path)))?;
        cx.env.jobs.push(thread::spawn(move || {
            let to = range.to.unwrap_or_else(|| {
                let mut rehearsal = player.clone();
                rehearsal.play(Until::Rest { limit: STRETCH }, |_| {});
                rehearsal.run.tick().max(range.from)
            });
            let frames = Filming::fitted(player, to, &theme, SIZE, false).record(
                &recording,
                range.from..=to,
                FPS,
                |_, _| {},
            )?;
            Ok(format!("Recorded {} in {}", counted(frames as usize, "frame"), shown(&path)))
        }));
        Ok(())
    }
}
