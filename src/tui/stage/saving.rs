//! The stage's file commands, and saving a run as a take.

use std::path::{Path, PathBuf};

use super::activity::Activity;
use super::state::{FINISH_FIRST, StageScreen};
use crate::base::escape::shown;
use crate::editor::stage::Mode;
use crate::editor::{Editor, Outcome, refuse};
use crate::sim::take;
use crate::tui::context::Context;
use crate::tui::dialog::Menu;
use crate::tui::files::{self, FileCommand, ask_path, confirm_overwrite, require_extension};

impl StageScreen {
    pub(super) fn file_command(&mut self, command: FileCommand, cx: &mut Context<'_, Self>) -> Outcome {
        let is_drafting = self.activity.draft().is_some();
        match command {
            // Undo may take away what the rule refers to.
            FileCommand::Undo | FileCommand::Redo if is_drafting => return refuse(FINISH_FIRST),
            FileCommand::Undo | FileCommand::Redo => return self.step_through_history(command, cx),
            FileCommand::Save | FileCommand::SaveAs if is_drafting => {
                return self.commit_draft(cx, move |screen, cx| screen.file_command(command, cx));
            }
            _ if is_drafting => return cx.ask(Self::ask_about_draft(command)),
            _ => {}
        }
        self.activity.end_pick();
        files::run(command, self, cx)
    }

    fn step_through_history(&mut self, command: FileCommand, cx: &mut Context<'_, Self>) -> Outcome {
        let scene = self.editor.run().scene().clone();
        self.activity.end_pick();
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
                screen.activity = Activity::Idle;
                screen.file_command(then, cx)
            })
            .cancel()
    }

    /// Beside the scene, and named after it.
    pub(super) fn suggested_path(&self, extension: &str) -> PathBuf {
        let file = self.editor.file().path();
        // The scene of `x.take` is called `x.take.scene`.
        let stem = file.with_extension("");
        let is_from_take = stem.extension().is_some_and(|inner| inner == "take");
        if is_from_take { stem.with_extension(extension) } else { file.with_extension(extension) }
    }

    pub(super) fn ask_to_save_take(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        self.editor.set_mode(Mode::Direct);
        cx.ask(ask_path("Save the take as", &self.suggested_path("take"), &["take"], |screen, cx, path| {
            confirm_overwrite(path, screen, cx, Self::save_take)
        }))
    }

    fn save_take(&mut self, cx: &mut Context<'_, Self>, path: &Path) -> Outcome {
        require_extension(path, "take")?;
        take::of(&self.editor.timeline.player).save(path)?;
        let run = self.editor.run();
        cx.say(format!("Saved {} at {}, hash {}", shown(path), run.timestamp(), run.state_hash()))
    }
}
