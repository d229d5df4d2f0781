//! The stage: building a scene, playing it, and directing it while it is paused.

mod action_form;
mod actions;
mod build;
mod canvas;
mod direct;
mod keys;
mod mouse;
mod rule_draft;
mod saving;
mod sidebar;
mod transport;

use std::path::Path;
use std::time::Instant;

use crossterm::event::{Event, MouseEvent, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Rect};

use build::Palette;
use direct::{Panel, Pick};
use keys::Command;
use mouse::Drag;
use rule_draft::RuleDraft;
use saving::FINISH_FIRST;
use transport::Transport;

use super::Env;
use super::dialog::Menu;
use super::files::{self, Editing};
use super::keymap::Section;
use super::layer::{Context, Screen};
use super::look::Look;
use super::panels::{self, Inspecting};
use super::picture::Viewport;
use super::recovery::{self, Autosaver};
use super::surface::Surface;
use crate::document::Error;
use crate::document::words::{Keyword, counted};
use crate::editor::stage::{Mode, StageEditor};
use crate::editor::{Editor, Entry, Outcome, Property, nudged, refuse};
use crate::geometry::{Color, Rect as Bounds, Vec2, vec2};
use crate::render::Survey;
use crate::scene::ObjectRole;

pub(super) struct StageScreen {
    editor: StageEditor,
    viewport: Viewport,
    /// Where placing and picking happen. The mouse and the arrow keys both move it.
    cursor: Vec2,
    /// How far one key press moves an object.
    step: f64,
    /// The inspector's row.
    field: usize,
    drag: Option<Drag>,
    palette: Palette,
    panel: Panel,
    /// The row of the queue or rule panel.
    row: usize,
    pick: Option<Pick>,
    draft: Option<RuleDraft>,
    transport: Transport,
    autosaver: Autosaver,
}

impl StageScreen {
    pub fn open(path: &Path, env: &Env) -> Result<Self, Error> {
        StageEditor::open(path, &env.workspace).map(|editor| Self::new(editor, env))
    }

    pub fn open_take(path: &Path, env: &mut Env) -> Result<Self, Error> {
        let (editor, message) = StageEditor::open_take(path, &env.workspace)?;
        if message.is_some() {
            env.message = message;
        }
        Ok(Self::new(editor, env))
    }

    fn new(editor: StageEditor, env: &Env) -> Self {
        let viewport = Viewport::new(Self::subject(&editor, env));
        Self {
            cursor: viewport.center().snapped(10.0),
            editor,
            viewport,
            step: 10.0,
            field: 0,
            drag: None,
            palette: Palette::default(),
            panel: Panel::Queue,
            row: 0,
            pick: None,
            draft: None,
            transport: Transport::default(),
            autosaver: Autosaver::default(),
        }
    }

    /// What fitting shows: everything that can move and where it is sent, with room to speak.
    fn subject(editor: &StageEditor, env: &Env) -> Bounds {
        if editor.scene().objects().is_empty() {
            return Bounds::sized(Vec2::ZERO, vec2(1200.0, 720.0));
        }
        let bounds = Survey::at_a_glance(editor.run(), &env.theme);
        bounds.union(Bounds::sized(vec2(bounds.center().x - 500.0, bounds.min.y - 90.0), vec2(1000.0, 90.0)))
    }

    fn set_mode(&mut self, mode: Mode) {
        (self.pick, self.draft, self.palette.armed, self.palette.line_start) = (None, None, None, None);
        self.editor.set_mode(mode);
    }

    /// Whether the cursor is what the arrow keys move.
    fn is_pointing(&self) -> bool {
        self.palette.armed.is_some() || self.pick.is_some()
    }

    /// Ends the innermost thing that is going on. A paused run stays paused.
    fn escape(&mut self) {
        self.editor.selected = self.directed();
        let palette = &mut self.palette;
        let ended = self.pick.take().is_some()
            || self.draft.take().is_some()
            || palette.line_start.take().is_some()
            || palette.armed.take().is_some();
        match self.editor.mode() {
            _ if ended => {}
            Mode::Play => self.set_mode(Mode::Direct),
            Mode::Edit => self.editor.selected = None,
            Mode::Direct => {}
        }
    }

    fn cycle(&mut self, by: isize) {
        let roles = if self.editor.mode() == Mode::Edit { ObjectRole::ALL } else { &[ObjectRole::Stickman] };
        (self.editor.selected, self.row) = (self.editor.next_object(self.editor.selected, by, roles), 0);
        self.editor
            .selected
            .into_iter()
            .for_each(|index| self.viewport.reveal(self.editor.run().transform(index).origin));
    }

    fn nudge(&mut self, direction: Vec2, grid: Option<f64>) -> Outcome {
        if self.is_pointing() {
            // A whole number of tens, and at least a cell, so that every press is seen.
            let cell = self.viewport.cell();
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
        let rows = self
            .editor
            .findings
            .iter()
            .take(500)
            .map(|finding| (format!("{}", finding.line), finding.problem.clone(), finding.message()));
        match self.editor.findings.len() {
            0 => cx.say("No findings"),
            _ => cx.ask(rows.fold(Menu::new("Findings, by line", ""), |menu, (line, problem, message)| {
                menu.row(line, problem, move |_, cx| cx.say(&message))
            })),
        }
    }
}

impl Editing for StageScreen {
    const EXTENSION: &'static str = "scene";

    fn editor(&mut self) -> &mut dyn Editor {
        &mut self.editor
    }
}

impl Inspecting for StageScreen {
    fn properties(&self) -> Vec<Property> {
        self.editor.properties()
    }

    fn focus(&mut self) -> (&mut usize, f64) {
        (&mut self.field, self.step)
    }

    fn enter(&mut self, row: usize, entry: Entry<'_>, _: &mut Context<'_, Self>) -> Outcome {
        self.editor.enter(row, entry)
    }
}

impl Screen for StageScreen {
    type Command = Command;
    const KEYMAP: &'static [Section<Self, Command>] = keys::KEYMAP;

    fn command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        match command {
            Command::Mode(_) if self.draft.is_some() => return refuse(FINISH_FIRST),
            Command::Mode(mode) => self.set_mode(mode),
            Command::PlayPause if self.pick.is_some() || self.draft.is_some() => {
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
            Command::Build(command) => self.build(command, cx)?,
            Command::Direct(command) => self.direct(command, cx)?,
            Command::Draft(command) => self.edit_draft(command, cx)?,
            Command::Time(command) => self.travel(command, cx)?,
            Command::Inspector(command) => panels::inspect(command, self, cx)?,
            Command::Grid(command) => panels::grid(command, cx)?,
            Command::View(command) => self.viewport.command(
                command,
                self.is_pointing().then_some(self.cursor),
                Self::subject(&self.editor, cx.env),
            ),
            Command::File(command) => self.file_command(command, cx)?,
        }
        Ok(())
    }

    fn before_input(&mut self, event: &Event) {
        if !matches!(
            event,
            Event::Mouse(MouseEvent { kind: MouseEventKind::Drag(_) | MouseEventKind::Up(_), .. })
        ) {
            self.drag = None;
        }
        if !matches!(event, Event::Mouse(MouseEvent { kind: MouseEventKind::Drag(_), .. })) {
            self.editor.end_gesture();
        }
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        self.stage_mouse(event, cx)
    }

    fn accent(&self, env: &Env) -> Color {
        let colors = &env.theme.mode_colors;
        [colors.edit, colors.direct, colors.play][self.editor.mode() as usize]
    }

    fn draw(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        let timeline_rows = u16::from(self.editor.mode() != Mode::Edit);
        let [mut top, body, timeline] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(timeline_rows)])
                .areas(area);
        let look = surface.look;
        surface.look = Look::new(
            &surface.env.theme.chrome.top_bar,
            self.accent(surface.env),
            &surface.env.theme,
            surface.env.display.depth,
        );
        surface.fill(top, surface.look.text);
        panels::tabs(surface, &mut top, Mode::ALL, self.editor.mode(), Command::Mode);
        self.draw_controls(&mut top, surface);
        if self.editor.mode() == Mode::Edit {
            panels::grid_switches(surface, &mut top, Command::Grid);
        }
        files::title(self.editor.file(), top, surface);
        surface.look = look;

        let [stage, side] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length((area.width / 4).clamp(26, 44))])
                .areas(body);
        self.draw_stage(stage, surface);
        sidebar::draw(self, side, surface);
        self.draw_timeline(timeline, surface);
    }

    fn status(&self, _: &Env) -> (String, String) {
        let about = match (&self.pick, &self.palette.armed, self.editor.mode()) {
            (Some(pick), ..) => pick.prompt().into(),
            (_, Some(_), _) if self.palette.line_start.is_some() => {
                "Move to the end of the line, and paint it.".into()
            }
            (_, Some(_), _) => "Click the stage, or move the cursor and press Enter.".into(),
            (.., Mode::Edit) if !self.editor.findings.is_empty() => {
                format!("{}; press ! to see them.", counted(self.editor.findings.len(), "finding"))
            }
            (.., Mode::Edit) if self.editor.scene().objects().is_empty() => {
                "Press 1 to lay some ground, then 5 for a stickman.".into()
            }
            (.., Mode::Edit) => counted(self.editor.scene().objects().len(), "object"),
            _ if self.draft.is_some() => "Fill in the rule, then press o to keep it.".into(),
            _ => self.latest_event().unwrap_or_else(|| {
                let is_directed =
                    self.editor.run().actors().iter().any(|actor| !actor.queue.entries().is_empty());
                if is_directed {
                    "Press Space to play."
                } else {
                    "Give a figure something to do, then press Space."
                }
                .into()
            }),
        };
        (about, format!("x {:.0}  y {:.0}", self.cursor.x, self.cursor.y))
    }

    fn shown(&mut self, first: bool, cx: &mut Context<'_, Self>) -> Outcome {
        if first { recovery::offer(self, cx) } else { self.editor.refresh_assets() }
    }

    fn tick(&mut self, now: Instant, env: &mut Env) -> Option<Instant> {
        let playing = self.play(now);
        self.autosaver.tick(&mut self.editor, now, env).into_iter().chain(playing).min()
    }

    fn close(&mut self) {
        self.editor.file_mut().discard_autosave();
    }

    fn rescue(&mut self) -> Option<String> {
        // A rule that is complete enough to keep is kept, unless that would cost later edits.
        let plan = self.draft.as_ref().map(|draft| self.editor.plan(draft.op(&self.editor)?));
        if let Some(plan) = plan.and_then(Result::ok).filter(|plan| plan.conflicts.is_empty()) {
            let _ = self.editor.carry_out(&plan);
        }
        recovery::rescue(&mut self.editor)
    }
}
