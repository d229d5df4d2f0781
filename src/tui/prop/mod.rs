//! The prop editor: a canvas, the holding preview, and a list with an inspector.

mod canvas;
mod command;
mod edit;
mod holding;
mod keys;
mod mouse;
mod sidebar;
mod state;

use std::time::Instant;

use crossterm::event::{Event, MouseEvent, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Rect};

use command::{Command, HoldingCommand};
pub(super) use state::PropScreen;

use super::context::Context;
use super::env::Env;
use super::files::{self, FileScreen};
use super::inspector::HasInspector;
use super::keymap::Section;
use super::panels;
use super::picture::{self, ViewCommand};
use super::recovery;
use super::screen::{Screen, Status};
use super::surface::Surface;
use crate::base::words::{Keyword, counted};
use crate::editor::prop::Mode;
use crate::editor::{Editor, Outcome, Property, PropertyEdit};
use crate::model::prop::ORIGIN;

impl PropScreen {
    fn draw_controls(&self, surface: &mut Surface<'_, Command>, line: &mut Rect) {
        panels::tabs(surface, line, Mode::ALL, self.editor.mode, Command::Mode);
        panels::grid_switches(surface, line, Command::Grid);
        if self.editor.mode == Mode::Attach {
            let toggle = Command::Holding(HoldingCommand::Toggle);
            panels::switch(surface, line, "preview ", self.holding.shown, toggle);
        }
    }

    /// The canvas, and the preview if it shows.
    fn draw_pictures(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        let share = if self.shows_preview() { self.holding.share } else { 0 };
        let [canvas, preview] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Percentage(share)]).areas(area);
        self.draw_canvas(canvas, surface);
        if self.shows_preview() {
            self.holding.draw(preview, area, &self.editor, surface);
        }
    }
}

impl FileScreen for PropScreen {
    const EXTENSIONS: &'static [&'static str] = &["prop"];

    fn editor(&mut self) -> &mut dyn Editor {
        &mut self.editor
    }
}

impl HasInspector for PropScreen {
    fn properties(&self) -> Vec<Property> {
        self.editor.properties()
    }

    fn inspector_row(&mut self) -> &mut usize {
        &mut self.inspector_row
    }

    fn step_size(&self) -> f64 {
        self.tools.step
    }

    fn set_property(&mut self, row: usize, input: PropertyEdit<'_>, cx: &mut Context<'_, Self>) -> Outcome {
        self.editor.set_property(row, input, &cx.env.theme.widgets.swatches)
    }
}

impl Screen for PropScreen {
    type Command = Command;
    const KEYMAP: &'static [Section<Self, Command>] = keys::KEYMAP;

    fn command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let before = self.editor.position();
        self.pointer = None;
        self.edit(command, cx)?;
        // What a key has moved or selected must not be out of sight.
        let is_pan = matches!(command, Command::View(ViewCommand::Pan(_)));
        if let Some(now) = self.editor.position()
            && Some(now) != before
            && !is_pan
        {
            self.canvas.reveal(now);
        }
        Ok(())
    }

    fn before_input(&mut self, event: &Event) -> bool {
        if !matches!(event, Event::Mouse(MouseEvent { kind: MouseEventKind::Drag(_), .. })) {
            self.drag = None;
            self.editor.end_gesture();
        }
        false
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        self.handle_mouse(event, cx)
    }

    fn is_fullscreen(&self) -> bool {
        self.tools.is_fullscreen
    }

    fn inherit(&mut self, previous: &Self) {
        self.tools = previous.tools;
        self.editor.mode = previous.editor.mode;
        self.holding = previous.holding.for_another_prop();
    }

    fn reload(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        files::reload(self, cx)
    }

    fn draw(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        self.rows.clear();
        if self.tools.is_fullscreen {
            return self.draw_pictures(area, surface);
        }
        let [top, body] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
        let side_width = (area.width / 4).clamp(25, 36);
        let [work, side] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(side_width)]).areas(body);
        files::top_bar(self.editor.file(), top, self.accent(surface.env), surface, |surface, line| {
            self.draw_controls(surface, line)
        });
        self.draw_pictures(work, surface);
        sidebar::draw(self, side, surface);
        for &(place, command) in &surface.buttons {
            if let Command::Select(index) = command {
                self.rows.push((place, index));
            }
        }
    }

    fn status(&self, _: &Env) -> Status {
        let editor = &self.editor;
        let anchor = self.editor.selected_anchor();
        let about = match editor.mode {
            Mode::Attach if self.holding.focused => "Drag the cyan hand target to test the grip.".into(),
            Mode::Attach if anchor.id == ORIGIN => "Origin is the fixed prop pivot.".into(),
            Mode::Attach => format!("{} \"{}\"", anchor.role, anchor.id),
            _ if editor.shape.is_none() => "Add a shape in Arrange, or select one.".into(),
            Mode::Arrange if editor.is_whole_prop_ticked() => "The whole prop, with its anchors".into(),
            Mode::Arrange if !editor.ticked.is_empty() => {
                format!("{} of {} ticked", editor.ticked.len(), counted(editor.prop.shapes.len(), "shape"))
            }
            Mode::Arrange => {
                format!("Shape {} of {}", editor.shape.unwrap_or(0) + 1, editor.prop.shapes.len())
            }
            Mode::Reshape => format!("Vertex {} of {}", editor.vertex + 1, editor.vertices().len()),
        };
        let at = self.pointer.or(editor.position()).filter(|at| at.length() < picture::FARTHEST);
        let at = at.unwrap_or_default().snapped(0.1);
        Status { detail: format!("step {}   x {}  y {}", self.tools.step, at.x, at.y), ..Status::of(about) }
    }

    fn opened(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        recovery::offer(self, cx)
    }

    fn tick(&mut self, now: Instant, env: &mut Env) -> Option<Instant> {
        let next_frame = if self.shows_preview() { self.holding.tick(now) } else { None };
        let next_autosave = self.autosaver.tick(&mut self.editor, now, env);
        [next_frame, next_autosave].into_iter().flatten().min()
    }

    fn close(&mut self) {
        self.editor.file_mut().discard_autosave();
    }

    fn rescue(&mut self) -> Option<String> {
        recovery::rescue(&mut self.editor)
    }
}
