//! Keeping a run, as a take or a recording.

use std::path::Path;
use std::thread;

use super::StageScreen;
use crate::document::escape::shown;
use crate::document::words::counted;
use crate::editor::stage::Mode;
use crate::editor::{Editor, Outcome, refuse};
use crate::render::Filming;
use crate::sim::{Player, take};
use crate::tui::files::{ask_path, overwriting};
use crate::tui::layer::Context;

impl StageScreen {
    pub(super) fn ask_to_keep(
        &mut self,
        title: &'static str,
        extension: &'static str,
        save: fn(&mut Self, &mut Context<'_, Self>, &Path) -> Outcome,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        let file = self.editor.file().path();
        // The scene of `x.take` is called `x.take.scene`.
        let stem = file.with_extension("");
        let suggestion = if stem.extension().is_some_and(|it| it == "take") { &stem } else { file }
            .with_extension(extension);
        let form = ask_path(title, &suggestion, extension, move |screen, cx, path| {
            overwriting(path, screen, cx, save)
        });
        self.editor.set_mode(Mode::Direct);
        cx.ask(form)
    }

    pub(super) fn save_take(&mut self, cx: &mut Context<'_, Self>, path: &Path) -> Outcome {
        take::of(&self.editor.timeline.player).save(path)?;
        cx.say(format!(
            "Saved {} at {}, hash {}",
            shown(path),
            self.editor.run().timestamp(),
            self.editor.run().state_hash()
        ))
    }

    /// Films the run from the start to the present, in the background.
    pub(super) fn record(&mut self, cx: &mut Context<'_, Self>, path: &Path) -> Outcome {
        let (run, theme, path) = (self.editor.run(), cx.env.theme.clone(), path.to_owned());
        if run.tick() == 0 {
            return refuse("there is nothing to record yet; play some of the scene first");
        }
        let (mut player, last_tick) = (Player::new(run.scene()), run.tick());
        player.schedule(run.edits().iter().cloned());
        cx.say(format!("Recording {}…", shown(&path)))?;
        cx.env.jobs.push(thread::spawn(move || {
            let frames = Filming::fitted(player, last_tick, &theme, [960, 540], false).record(
                &path,
                last_tick,
                30,
                |_, _| {},
            )?;
            Ok(format!("Recorded {} in {}", counted(frames as usize, "frame"), shown(&path)))
        }));
        Ok(())
    }
}
