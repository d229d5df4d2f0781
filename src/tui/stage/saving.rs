//! The stage's file commands, and saving a run as a take or a recording.

use std::path::Path;
use std::thread;

use super::StageScreen;
use crate::document::escape::shown;
use crate::document::words::counted;
use crate::editor::stage::Mode;
use crate::editor::{Editor, Outcome, refuse};
use crate::render::{Filming, Recording};
use crate::sim::{Player, take};
use crate::tui::dialog::Menu;
use crate::tui::files::{self, FileCommand, ask_path, overwriting, require_extension};
use crate::tui::layer::Context;

pub(super) const FINISH_FIRST: &str = "finish this first, or cancel it with Esc";

impl StageScreen {
    pub(super) fn file_command(&mut self, command: FileCommand, cx: &mut Context<'_, Self>) -> Outcome {
        match command {
            // Undo may take away what the rule refers to.
            FileCommand::Undo | FileCommand::Redo if self.draft.is_some() => return refuse(FINISH_FIRST),
            FileCommand::Undo | FileCommand::Redo => return self.step_through_history(command, cx),
            FileCommand::Save | FileCommand::SaveAs if self.draft.is_some() => {
                return self.commit_draft(cx, move |screen, cx| screen.file_command(command, cx));
            }
            _ if self.draft.is_some() => return cx.ask(Self::ask_about_draft(command)),
            _ => {}
        }
        self.pick = None;
        files::run(command, self, cx)
    }

    fn step_through_history(&mut self, command: FileCommand, cx: &mut Context<'_, Self>) -> Outcome {
        let scene = self.editor.run().scene().clone();
        self.pick = None;
        files::run(command, self, cx)?;
        let run = self.editor.run();
        if run.tick() > 0 && !run.scene().is(&scene) {
            return cx.say(format!(
                "That changed how the scene starts, so it was played again to {}",
                run.timestamp()
            ));
        }
        Ok(())
    }

    fn ask_about_draft(then: FileCommand) -> Menu<Self> {
        Menu::new("Keep the rule?", "The rule that you are writing is not in the scene yet.")
            .item('k', "Keep it", move |screen: &mut Self, cx| {
                screen.commit_draft(cx, move |screen, cx| screen.file_command(then, cx))
            })
            .item('d', "Drop it", move |screen: &mut Self, cx| {
                screen.draft = None;
                screen.file_command(then, cx)
            })
            .cancel()
    }

    pub(super) fn ask_to_save(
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
        require_extension(path, "take")?;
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
        let recording = Recording::to(&path)?;
        if run.tick() == 0 {
            return refuse("there is nothing to record yet; play some of the scene first");
        }
        let (mut player, last_tick) = (Player::new(run.scene()), run.tick());
        player.schedule(run.edits().iter().cloned());
        cx.say(format!("Recording {}…", shown(&path)))?;
        cx.env.jobs.push(thread::spawn(move || {
            let frames = Filming::fitted(player, last_tick, &theme, [960, 540], false).record(
                &recording,
                last_tick,
                30,
                |_, _| {},
            )?;
            Ok(format!("Recorded {} in {}", counted(frames as usize, "frame"), shown(&path)))
        }));
        Ok(())
    }
}
