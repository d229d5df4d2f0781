//! Time: playing at the clock's pace, and the timeline.

use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use super::{StageScreen, keys};
use crate::editor::stage::Mode;
use crate::editor::{Outcome, Refused, refuse};
use crate::scene::time::{self, MAX_TICKS, TICK, TICKS_PER_SECOND, timestamp};
use crate::sim::EventKind;
use crate::tui::dialog::{Form, Menu};
use crate::tui::layer::Context;
use crate::tui::surface::Surface;

/// Playing gives way to input and drawing after this long. A scene that is too heavy for that
/// slows down, and never skips a tick.
const LONGEST_BURST: Duration = Duration::from_millis(25);
/// The shortest stretch that the timeline spans, in ticks.
const SHORTEST_SPAN: u32 = 10 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum Command {
    Step(i32),
    Event(i8),
    Start,
    End,
    Ask,
    Events,
    Speed(f64),
    SaveTake,
    Record,
}

pub(super) struct Transport {
    speed: f64,
    /// When the next tick is due, while playing.
    due: Option<Instant>,
    /// Where the timeline was last drawn.
    pub track: Rect,
}

impl Default for Transport {
    fn default() -> Self {
        Self { speed: 1.0, due: None, track: Rect::default() }
    }
}

impl StageScreen {
    /// Plays the ticks that are due, and says when the next one is.
    pub(super) fn play(&mut self, now: Instant) -> Option<Instant> {
        if self.editor.mode() == Mode::Play && self.editor.run().tick() == MAX_TICKS {
            self.editor.set_mode(Mode::Direct);
        }
        if self.editor.mode() != Mode::Play {
            self.transport.due = None;
            return None;
        }
        let (interval, began) = (Duration::from_secs_f64(TICK / self.transport.speed), Instant::now());
        let due = self.transport.due.get_or_insert(now + interval);
        while *due <= now {
            self.editor.timeline.step();
            *due = if began.elapsed() > LONGEST_BURST { now } else { *due } + interval;
        }
        Some(*due)
    }

    /// The ticks that the timeline spans. It grows in steps, so that it doesn't creep while playing.
    fn span(&self) -> u32 {
        (self.editor.timeline.played.horizon.div_ceil(SHORTEST_SPAN).max(1).next_power_of_two()
            * SHORTEST_SPAN)
            .min(MAX_TICKS)
    }

    /// Goes to the time under a column of the timeline, as far as has been played.
    pub(super) fn scrub(&mut self, column: u16) {
        let track = self.transport.track;
        let tick = u32::from(column.saturating_sub(track.x).min(track.width)) * self.span()
            / u32::from(track.width.max(2) - 1);
        self.pick = None;
        self.editor.seek(tick.min(self.editor.timeline.played.horizon));
    }

    pub(super) fn latest_event(&self) -> Option<String> {
        let (marks, now) = (&self.editor.timeline.played.marks, self.editor.run().tick());
        marks[..marks.partition_point(|event| event.tick() <= now)]
            .last()
            .map(|event| format!("{}  {event}", timestamp(event.tick())))
    }

    pub(super) fn travel(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let (now, marks) = (self.editor.run().tick(), &self.editor.timeline.played.marks);
        let tick = match command {
            Command::Step(by) => now.saturating_add_signed(by).min(MAX_TICKS),
            Command::Start => 0,
            Command::End => self.editor.timeline.played.horizon,
            Command::Event(direction) => {
                let mut ticks = marks.iter().map(|event| event.tick());
                let found = if direction < 0 {
                    ticks.rfind(|tick| *tick < now)
                } else {
                    ticks.find(|tick| *tick > now)
                };
                found.map_or_else(|| refuse("no event has been played in that direction"), Ok)?
            }
            Command::Speed(factor) => {
                self.transport.speed = (self.transport.speed * factor).clamp(0.5, 2.0);
                return Ok(());
            }
            Command::Ask => {
                let seek = Form::new("Go to a time", |screen: &mut Self, _, answers| {
                    let tick = time::parse(answers.text(0))
                        .ok_or(Refused("type seconds, or a time like 00:04.25, up to one hour".into()))?;
                    screen.editor.seek(tick);
                    Ok(())
                });
                self.editor.set_mode(Mode::Direct);
                return cx.ask(seek.text("Time", &timestamp(now)));
            }
            Command::Events if marks.is_empty() => return refuse("nothing has happened yet"),
            Command::Events => {
                let near = marks
                    .iter()
                    .skip(marks.partition_point(|event| event.tick() < now).saturating_sub(250))
                    .take(500);
                return cx.ask(near.fold(Menu::new("Go to an event", ""), |menu, event| {
                    let tick = event.tick();
                    menu.row(timestamp(tick), event.to_string(), move |screen: &mut Self, _| {
                        screen.editor.seek(tick);
                        Ok(())
                    })
                }));
            }
            Command::SaveTake => return self.ask_to_save("Save the take as", "take", Self::save_take, cx),
            Command::Record => {
                return self.ask_to_save("Record as a .gif or an animated .png", "gif", Self::record, cx);
            }
        };
        self.editor.seek(tick);
        Ok(())
    }

    /// The timestamp, and Play or Pause and Reset.
    pub(super) fn draw_controls(&self, line: &mut Rect, surface: &mut Surface<'_, keys::Command>) {
        let (look, mode, run) = (surface.look, self.editor.mode(), self.editor.run());
        surface.button(
            line,
            &format!(" {} ", run.timestamp()),
            look.text.bold(),
            keys::Command::Time(Command::Ask),
        );
        if mode == Mode::Edit {
            return;
        }
        surface.button(
            line,
            if mode == Mode::Play { " ‖ Pause " } else { " ► Play  " },
            look.accent,
            keys::Command::PlayPause,
        );
        surface.button(
            line,
            " « Reset ",
            if run.tick() == 0 { look.muted } else { look.text },
            keys::Command::Mode(Mode::Edit),
        );
        let next = if self.transport.speed >= 2.0 { 0.25 } else { 2.0 };
        surface.button(
            line,
            &format!(" {}× ", self.transport.speed),
            look.muted,
            keys::Command::Time(Command::Speed(next)),
        );
    }

    /// What has been played is a heavy line. Events are marks on it, and edits are diamonds.
    pub(super) fn draw_timeline(&mut self, mut line: Rect, surface: &mut Surface<'_, keys::Command>) {
        let (look, span, timeline) = (surface.look, self.span(), &self.editor.timeline);
        surface.put(&mut line, " ", look.text);
        surface.text(
            Surface::<keys::Command>::right(&mut line, 7),
            &format!(" {:.5}", timestamp(span)),
            look.muted,
        );
        self.transport.track = line;
        if line.is_empty() {
            return;
        }
        let column = |tick: u32| (tick * u32::from(line.width - 1) / span) as usize;
        let (now, horizon) = (column(timeline.run().tick()), column(timeline.played.horizon));
        let mut cells: Vec<_> = (0..usize::from(line.width))
            .map(|at| {
                if at <= now {
                    ("━", look.accent)
                } else if at <= horizon {
                    ("━", look.muted)
                } else {
                    ("─", look.border)
                }
            })
            .collect();
        for event in &timeline.played.marks {
            cells[column(event.tick())] =
                ("╋", if event.kind == EventKind::RuleFired { look.warning } else { look.text });
        }
        for edit in
            timeline.run().edits().iter().chain(timeline.player.upcoming()).filter(|edit| edit.tick <= span)
        {
            cells[column(edit.tick)] = ("◆", look.warning);
        }
        cells[now] = ("●", look.selected);
        cells.into_iter().for_each(|(sign, style)| _ = surface.put(&mut line, sign, style));
    }
}
