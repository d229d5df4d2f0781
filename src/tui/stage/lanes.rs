//! The timeline, and a lane for each figure with its actions as bars.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::widgets::Borders;

use super::command::{Command, TimeCommand};
use super::labels::caption;
use super::state::StageScreen;
use crate::editor::stage::Bar;
use crate::model::scene::EntityId;
use crate::model::scene::start::Start;
use crate::model::scene::time::timestamp;
use crate::sim::EventKind;
use crate::tui::surface::{Focus, Surface, row, scroll, take_right, width};

/// Columns for a figure's name, at most.
const NAME_WIDTH: u16 = 11;
/// Columns for the time at the end of the timeline.
const END_WIDTH: u16 = 6;

/// From ticks to columns.
#[derive(Clone, Copy)]
struct Scale {
    track: Rect,
    span: u32,
}

impl Scale {
    fn column(self, tick: u32) -> u16 {
        (tick.min(self.span) * u32::from(self.track.width.max(1) - 1) / self.span) as u16
    }

    /// The cells that a bar covers on row `y`, which are at least one.
    fn cells(self, bar: &Bar, y: u16) -> Rect {
        let start = self.column(bar.ticks.start);
        Rect::new(self.track.x + start, y, (self.column(bar.ticks.end) - start).max(1), 1)
    }
}

impl StageScreen {
    /// What has been played is a heavy line. Events are marks on it, and edits are diamonds.
    pub(super) fn draw_timeline(&mut self, mut line: Rect, surface: &mut Surface<'_, Command>) {
        let look = surface.look;
        let span = self.span();
        let timeline = &self.editor.timeline;
        surface.text(take_right(&mut line, END_WIDTH), &format!(" {:.5}", timestamp(span)), look.muted);
        self.playback.track = line;
        if line.is_empty() {
            return;
        }
        let column = |tick| usize::from(Scale { track: line, span }.column(tick));
        let now = column(timeline.run().tick());
        let mut cells = vec![("─", look.border); line.width.into()];
        cells[..=column(timeline.played.horizon)].fill(("━", look.muted));
        cells[..now].fill(("━", look.accent));
        for event in &timeline.played.events {
            cells[column(event.tick())] =
                ("╋", if event.kind == EventKind::RuleFired { look.warning } else { look.text });
        }
        for edit in timeline.run().edits().iter().chain(timeline.player.upcoming()) {
            cells[column(edit.tick)] = ("◆", look.warning);
        }
        for shot in self.editor.scene().contents().shots.iter() {
            let tick = match &shot.start {
                Start::At(tick) => Some(*tick),
                Start::When { trigger, delay } => {
                    let event = timeline.played.events.iter().find(|event| event.matches(trigger));
                    event.map(|event| event.tick() + delay)
                }
            };
            if let Some(tick) = tick.filter(|tick| *tick <= span) {
                cells[column(tick)] = ("▼", look.accent);
            }
        }
        cells[now] = ("●", look.selected);
        for (sign, style) in cells {
            surface.put(&mut line, sign, style);
        }
    }

    pub(super) fn draw_lanes(&mut self, area: Rect, sides: Borders, surface: &mut Surface<'_, Command>) {
        let inner = surface.bordered(area, sides, "Lanes", Focus::Inactive);
        let objects = self.editor.scene().objects();
        let actors = self.editor.run().actors();
        let longest_name = actors.iter().map(|actor| width(&objects[actor.object()].id)).max().unwrap_or(0);
        let names = (longest_name.clamp(7, NAME_WIDTH) + 1).min(inner.width);
        let lane_rows = actors.len().min(usize::from(inner.height.saturating_sub(2).max(1))) as u16;
        let [lanes, detail] =
            Layout::vertical([Constraint::Length(lane_rows), Constraint::Fill(1)]).areas(inner);
        self.draw_timeline(Rect { x: inner.x + names, width: inner.width - names, ..row(area, 0) }, surface);

        let objects = self.editor.scene().objects();
        let actors = self.editor.run().actors();
        let chosen = actors.iter().position(|actor| Some(actor.object()) == self.directed_figure());
        let first = scroll(chosen.unwrap_or(0), actors.len(), lanes.height);
        for (index, actor) in actors.iter().enumerate().skip(first).take(lanes.height.into()) {
            let line = row(lanes, index - first);
            let name = Rect { width: names.saturating_sub(1), ..line };
            let style = if Some(index) == chosen { surface.look.accent } else { surface.look.muted };
            surface.text(name, &objects[actor.object()].id, style);
            surface.buttons.push((name, Command::Time(TimeCommand::Lane(actor.object()))));
            self.draw_lane(actor.object(), line, surface);
        }
        self.draw_detail(detail, surface);
    }

    fn draw_lane(&self, actor: EntityId, line: Rect, surface: &mut Surface<'_, Command>) {
        let look = surface.look;
        let scale = Scale { track: self.playback.track, span: self.span() };
        if scale.track.is_empty() {
            return;
        }
        let now = scale.track.x + scale.column(self.editor.run().tick());
        surface.text(Rect::new(now, line.y, 1, 1), "┊", look.accent);
        let all_bars = self.editor.timeline.forecast.bars.iter().enumerate();
        let mut bars: Vec<_> = all_bars.filter(|(_, bar)| bar.actor == actor).collect();
        // A long run has many bars to a column.
        bars.dedup_by_key(|(_, bar)| (scale.cells(bar, 0), bar.trouble.is_some()));
        // Failures lie over all else, so that none is hidden.
        bars.sort_by_key(|(_, bar)| bar.trouble.is_some());
        for &(index, bar) in &bars {
            let mut cells = scale.cells(bar, line.y);
            let style = self.bar_style(bar, surface);
            let mut tooltip = format!("{} {}", timestamp(bar.ticks.start), bar.action);
            let mut text = format!("▏{}", caption(&bar.action));
            if let Some(trouble) = &bar.trouble {
                tooltip = format!("{tooltip}\n{trouble}");
                text = format!("✗ {trouble}");
                // The reason runs on past its bar, as far as the lane is free.
                let later = bars.iter().filter(|(other, _)| *other > index);
                let free_until =
                    later.map(|(_, other)| scale.cells(other, line.y).x).min().unwrap_or(line.right());
                cells.width = cells.width.max(width(&text).min(free_until.saturating_sub(cells.x)));
            }
            surface.fill(cells, style);
            let mut room = cells;
            surface.put(&mut room, &text, style);
            surface.buttons.push((cells, Command::Time(TimeCommand::Bar(index))));
            surface.tooltips.push((cells, tooltip));
        }
    }

    fn bar_style(&self, bar: &Bar, surface: &Surface<'_, Command>) -> Style {
        let look = surface.look;
        let theme = &surface.env.theme;
        let dimmed = |color| look.badge(theme.global.bg_color.opaque().mixed(color, 0.4));
        match bar.entry {
            _ if bar.trouble.is_some() => look.badge(theme.stage.missing_color.opaque()).bold(),
            _ if self.is_selected(bar) => look.selected,
            Some(_) => dimmed(theme.mode_colors.edit),
            None => dimmed(theme.mode_colors.direct).italic(),
        }
    }
}
