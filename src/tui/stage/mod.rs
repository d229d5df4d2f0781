//! The stage: building a scene, playing it, and directing it while it is paused.

mod action_form;
mod actions;
mod activity;
mod bubbles;
mod build;
mod camera;
mod canvas;
mod command;
mod detail;
mod direct;
mod direct_panes;
mod draft;
mod edit_panes;
mod fields;
mod film_menu;
mod framing;
mod joining;
mod keys;
mod labels;
mod lanes;
mod layout;
mod mouse;
mod palette;
mod picking;
mod playback;
mod recorder;
mod rule_editor;
mod rule_effects;
mod rule_trigger;
mod saving;
mod selector;
mod state;
mod status;

use std::time::{Duration, Instant};

use crossterm::event::{Event, MouseEvent};
use ratatui::layout::{Rect, Size};

use command::Command;
use state::FINISH_FIRST;
pub(super) use state::StageScreen;

use super::context::Context;
use super::dialog::Menu;
use super::env::Env;
use super::files::{self, FileScreen};
use super::inspector::{self, HasInspector};
use super::keymap::Section;
use super::panels::{self, MAX_LISTED_FINDINGS};
use super::recovery;
use super::screen::{Screen, Status};
use super::surface::Surface;
use crate::base::geometry::{Color, Vec2};
use crate::editor::stage::Mode;
use crate::editor::{Editor, Outcome, Property, PropertyEdit, nudged, refuse};

/// Between looks at whether the slow checks have ended.
const CHECK_POLL: Duration = Duration::from_millis(20);

impl StageScreen {
    fn cycle(&mut self, by: isize) {
        self.select(self.editor.next_object(self.editor.selected, by, self.selectable_roles()));
    }

    fn nudge(&mut self, direction: Vec2, grid: Option<f64>) -> Outcome {
        if self.activity.is_pointing() {
            // A whole number of tens, and at least a cell, so that every press is seen.
            let cell = self.viewport.cell_size();
            let step = ((if direction.x == 0.0 { cell.y } else { cell.x }) / 10.0).ceil() * 10.0;
            self.cursor = nudged(self.cursor, direction, step, grid.map(|grid| (step / grid).ceil() * grid));
        } else {
            let step = self.step;
            self.editor
                .transform(|object| object.position = nudged(object.position, direction, step, grid))?;
            self.cursor = self.editor.selected_object().map_or(self.cursor, |object| object.position);
        }
        self.viewport.reveal(self.cursor);
        Ok(())
    }

    fn findings(&self, cx: &mut Context<'_, Self>) -> Outcome {
        if self.editor.findings.is_empty() {
            return cx.say("No findings");
        }
        let mut menu = Menu::new("Findings, by line", "");
        for finding in self.editor.findings.iter().take(MAX_LISTED_FINDINGS) {
            let message = finding.message();
            menu = menu.row(finding.line.to_string(), finding.problem.clone(), move |_, cx| cx.say(&message));
        }
        cx.ask(menu)
    }
}

impl FileScreen for StageScreen {
    const EXTENSIONS: &'static [&'static str] = &["scene", "take"];

    fn editor(&mut self) -> &mut dyn Editor {
        &mut self.editor
    }
}

impl HasInspector for StageScreen {
    fn properties(&self) -> Vec<Property> {
        self.editor.properties()
    }

    fn inspector_row(&mut self) -> &mut usize {
        &mut self.inspector_row
    }

    fn step_size(&self) -> f64 {
        self.step
    }

    fn set_property(&mut self, row: usize, input: PropertyEdit<'_>, _: &mut Context<'_, Self>) -> Outcome {
        self.editor.set_property(row, input)
    }
}

impl Screen for StageScreen {
    type Command = Command;
    const KEYMAP: &'static [Section<Self, Command>] = keys::KEYMAP;

    fn command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        match command {
            Command::Mode(_) if self.activity.draft().is_some() => return refuse(FINISH_FIRST),
            Command::Mode(mode) => self.set_mode(mode),
            Command::PlayPause if self.activity.pick().is_some() || self.activity.draft().is_some() => {
                return refuse(FINISH_FIRST);
            }
            Command::PlayPause => {
                self.set_mode(if self.editor.mode() == Mode::Play { Mode::Direct } else { Mode::Play })
            }
            Command::Escape => self.escape(),
            Command::Cycle(by) => self.cycle(by),
            Command::Nudge(direction) => self.nudge(direction, cx.env.settings.grid())?,
            Command::StepSize => self.step = if self.step >= 100.0 { 1.0 } else { self.step * 10.0 },
            Command::Findings => self.findings(cx)?,
            Command::Film => self.show_film_menu(cx)?,
            Command::Fullscreen => self.toggle_fullscreen(),
            Command::Build(command) => self.build_command(command, cx)?,
            Command::Direct(command) => self.direct_command(command, cx)?,
            Command::Draft(command) => self.draft_command(command, cx)?,
            Command::Time(command) => self.time_command(command, cx)?,
            Command::Inspector(command) => inspector::run(command, self, cx)?,
            Command::Grid(command) => panels::grid(command, cx)?,
            Command::View(command) => {
                let focus = self.activity.is_pointing().then_some(self.cursor);
                self.viewport.command(command, focus, framing::subject(&self.editor));
            }
            Command::File(command) => self.file_command(command, cx)?,
        }
        Ok(())
    }

    fn before_input(&mut self, event: &Event) -> bool {
        self.cancel_drag_unless_continued(event)
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        self.handle_mouse(event, cx)
    }

    fn accent(&self, env: &Env) -> Color {
        self.mode_color(&env.theme)
    }

    fn resized(&mut self, size: Size) {
        self.layout.is_compact = layout::is_compact(size);
    }

    fn is_fullscreen(&self) -> bool {
        self.shows_picture_alone()
    }

    fn draw(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        self.draw_all(area, surface);
    }

    fn status(&self, _: &Env) -> Status {
        self.status_line()
    }

    fn reload(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        files::reload(self, cx)
    }

    fn opened(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        recovery::offer(self, cx)
    }

    fn resumed(&mut self, _: &mut Context<'_, Self>) -> Outcome {
        self.editor.catch_up()?;
        self.editor.refresh_assets()
    }

    fn tick(&mut self, now: Instant, env: &mut Env) -> Option<Instant> {
        let playing = self.play(now, env);
        let forecasting = self.look_ahead(now, env);
        let autosaving = self.autosaver.tick(&mut self.editor, now, env);
        let is_checking = self.editor.complete_findings(env.painter.is_synchronous());
        let checking = is_checking.then(|| now + CHECK_POLL);
        [playing, forecasting, autosaving, checking].into_iter().flatten().min()
    }

    fn close(&mut self) {
        self.editor.file_mut().discard_autosave();
    }

    fn rescue(&mut self) -> Option<String> {
        // A rule that is complete enough to keep is kept, unless that would cost later edits.
        let plan = self.activity.draft().map(|draft| self.editor.plan(draft.op(&self.editor)?));
        if let Some(plan) = plan.and_then(Result::ok).filter(|plan| plan.conflicts.is_empty()) {
            let _ = self.editor.carry_out(&plan);
        }
        recovery::rescue(&mut self.editor)
    }
}
