//! Where each part of the stage's screen goes.
//!
//! A small terminal has the picture across its whole width, with a row of panes under it. A large one has a sidebar.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};
use ratatui::widgets::Borders;

use super::command::{Command, TimeCommand, Tool};
use super::state::StageScreen;
use crate::base::words::Keyword;
use crate::editor::Editor;
use crate::editor::stage::Mode;
use crate::tui::surface::{Focus, Surface, title_row};
use crate::tui::{files, panels};

/// The least terminal that has a sidebar.
const ROOMY: Size = Size::new(110, 30);
/// Rows of the panes under a compact picture, at least and at most.
const MIN_PANE_ROWS: u16 = 7;
const MAX_PANE_ROWS: u16 = 14;
/// Lanes that show at once beside a sidebar. More of them scroll.
const MAX_LANES: usize = 8;

pub(super) fn is_compact(size: Size) -> bool {
    size.width < ROOMY.width || size.height < ROOMY.height
}

impl StageScreen {
    fn is_playing_compact(&self) -> bool {
        self.layout.is_compact && self.editor.mode() == Mode::Play
    }

    /// Whether the panes are hidden. They never are while a rule is being written.
    pub(super) fn shows_picture_alone(&self) -> bool {
        let is_wanted =
            if self.is_playing_compact() { self.layout.plays_fullscreen } else { self.layout.is_fullscreen };
        is_wanted && self.activity.draft().is_none()
    }

    pub(super) fn toggle_fullscreen(&mut self) {
        if self.is_playing_compact() {
            self.layout.plays_fullscreen = !self.layout.plays_fullscreen;
        } else {
            self.layout.is_fullscreen = !self.layout.is_fullscreen;
        }
    }

    pub(super) fn draw_all(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        self.playback.track = Rect::default();
        if self.shows_picture_alone() {
            let timeline_rows = u16::from(self.editor.mode() != Mode::Edit);
            let [picture, timeline] = Layout::vertical([Fill(1), Length(timeline_rows)]).areas(area);
            self.draw_stage(picture, surface);
            return self.draw_timeline(timeline, surface);
        }
        let [top, body] = Layout::vertical([Length(1), Fill(1)]).areas(area);
        let accent = self.mode_color(&surface.env.theme);
        files::top_bar(self.editor.file(), top, accent, surface, |surface, line| {
            self.draw_controls(surface, line)
        });
        if self.layout.is_compact { self.draw_compact(body, surface) } else { self.draw_roomy(body, surface) }
    }

    fn draw_compact(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        let rows = (area.height / 3).clamp(MIN_PANE_ROWS, MAX_PANE_ROWS).min(area.height * 2 / 3);
        let [picture, panes] = Layout::vertical([Fill(1), Length(rows)]).areas(area);
        let first = Borders::TOP;
        let next = Borders::TOP | Borders::LEFT;
        self.draw_stage(picture, surface);
        if self.editor.mode() == Mode::Edit {
            let [palette, objects, inspector] =
                Layout::horizontal([Fill(9), Fill(10), Fill(11)]).areas(panes);
            self.draw_palette(palette, first, surface);
            self.draw_objects(objects, next, surface);
            self.draw_inspector(inspector, next, surface);
        } else {
            let [panel, lanes] = Layout::horizontal([Fill(2), Fill(3)]).areas(panes);
            self.draw_panel(panel, first, surface);
            self.draw_lanes(lanes, next, surface);
        }
    }

    fn draw_roomy(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        let is_editing = self.editor.mode() == Mode::Edit;
        let [main, side] = Layout::horizontal([Fill(1), Length((area.width / 4).clamp(30, 44))]).areas(area);
        let lane_rows = if is_editing { 0 } else { self.editor.run().actors().len().clamp(1, MAX_LANES) + 5 };
        let [stage, lanes] = Layout::vertical([Fill(1), Length(lane_rows as u16)]).areas(main);

        let picture = surface.frame(stage, "", Focus::Active);
        let mut title = title_row(stage, picture);
        surface.mode_badge(&mut title, &self.badge(), self.mode_color(&surface.env.theme));
        surface.put(&mut title, &format!(" {} ", self.editor.scene().contents().name), surface.look.muted);
        self.draw_stage(picture, surface);
        if is_editing {
            let heights = [Length(Tool::ALL.len() as u16 + 2), Fill(1), Length(9)];
            let [palette, objects, inspector] = Layout::vertical(heights).areas(side);
            self.draw_palette(palette, Borders::ALL, surface);
            self.draw_objects(objects, Borders::ALL, surface);
            self.draw_inspector(inspector, Borders::ALL, surface);
        } else {
            self.draw_panel(side, Borders::ALL, surface);
            self.draw_lanes(lanes, Borders::ALL, surface);
        }
    }

    fn draw_controls(&self, surface: &mut Surface<'_, Command>, line: &mut Rect) {
        let look = surface.look;
        let mode = self.editor.mode();
        let run = self.editor.run();
        panels::tabs(surface, line, Mode::ALL, mode, Command::Mode);
        let clock = format!(" {} ", run.timestamp());
        surface.button(line, &clock, look.text.bold(), Command::Time(TimeCommand::Ask));
        if mode == Mode::Edit {
            panels::grid_switches(surface, line, Command::Grid);
        } else {
            let play = if mode == Mode::Play { " ‖ Pause " } else { " ► Play  " };
            surface.button(line, play, look.accent, Command::PlayPause);
            let reset_style = if run.tick() == 0 { look.muted } else { look.text };
            surface.button(line, " « Reset ", reset_style, Command::Mode(Mode::Edit));
            let speed = self.playback.speed;
            // The factor takes it round 0.5×, 1× and 2×.
            let next_speed = TimeCommand::Speed(if speed >= 2.0 { 0.25 } else { 2.0 });
            surface.button(line, &format!(" {speed}× "), look.muted, Command::Time(next_speed));
        }
    }
}
