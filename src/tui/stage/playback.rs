//! Time: playing at the clock's pace, looking ahead, and going to a moment.

use std::time::{Duration, Instant};

use super::command::{Panel, TimeCommand as Command};
use super::framing;
use super::state::StageScreen;
use crate::editor::stage::Mode;
use crate::editor::{Outcome, refuse};
use crate::model::scene::time::{self, MAX_TICKS, TICK, TICKS_PER_SECOND, timestamp};
use crate::tui::context::Context;
use crate::tui::dialog::{Form, Menu};
use crate::tui::env::Env;

/// Playing gives way to input and drawing after this long. A scene that is too heavy for that
/// slows down, and never skips a tick.
const LONGEST_BURST: Duration = Duration::from_millis(25);
/// Between looks at whether a forecast has come.
const FORECAST_POLL: Duration = Duration::from_millis(15);
/// The shortest stretch that the timeline spans, in ticks.
const SHORTEST_SPAN: u32 = 4 * TICKS_PER_SECOND;

/// The events that the menu lists, half of them before the present tick.
const MAX_LISTED_EVENTS: usize = 500;

impl StageScreen {
    /// Plays the ticks that are due, and says when the next one is.
    pub(super) fn play(&mut self, now: Instant, env: &mut Env) -> Option<Instant> {
        if self.editor.mode() != Mode::Play {
            self.playback.due = None;
            return None;
        }
        let interval = Duration::from_secs_f64(TICK / self.playback.speed);
        let began = Instant::now();
        let mut due = self.playback.due.take().unwrap_or(now + interval);
        while due <= now {
            if self.editor.run().tick() == MAX_TICKS {
                self.set_mode(Mode::Direct);
                return None;
            }
            self.editor.timeline.step();
            if self.editor.timeline.player.is_finished() && !self.playback.is_idling {
                self.set_mode(Mode::Direct);
                // The status line says why an overcrowded run has stopped, and a message would cover that.
                if !self.editor.run().is_overcrowded() {
                    env.message = Some(Ok("All is at rest. Home rewinds, and V records.".into()));
                }
                return None;
            }
            if began.elapsed() > LONGEST_BURST {
                due = now;
            }
            due += interval;
        }
        self.playback.due = Some(due);
        Some(due)
    }

    /// Keeps the forecast up to date, and what it foresees in view. Says when to look again.
    pub(super) fn look_ahead(&mut self, now: Instant, env: &Env) -> Option<Instant> {
        if self.editor.mode() == Mode::Edit {
            return None;
        }
        let has_come = self.editor.timeline.update_forecast(env.painter.is_synchronous());
        if has_come && !self.viewport.is_user_adjusted && !self.activity.is_pointing() {
            let subject = framing::subject(&self.editor);
            if self.editor.mode() == Mode::Play || !self.viewport.shows(subject) {
                self.viewport.fit(subject);
            }
        }
        self.editor.timeline.is_forecasting().then(|| now + FORECAST_POLL)
    }

    /// The last tick that has been played or foreseen.
    fn last_known_tick(&self) -> u32 {
        self.editor.timeline.played.horizon.max(self.editor.timeline.forecast.end)
    }

    /// The ticks that the timeline spans. Past the forecast it doubles, so that it doesn't creep while playing.
    pub(super) fn span(&self) -> u32 {
        let foreseen =
            self.editor.timeline.forecast.end.next_multiple_of(TICKS_PER_SECOND).max(SHORTEST_SPAN);
        (self.last_known_tick().div_ceil(foreseen).next_power_of_two() * foreseen).min(MAX_TICKS)
    }

    /// Goes to the time under a column of the timeline.
    pub(super) fn scrub(&mut self, column: u16) {
        let track = self.playback.track;
        let along = u32::from(column.saturating_sub(track.x).min(track.width));
        let tick = (along * self.span()).div_ceil(u32::from(track.width.max(2) - 1));
        self.activity.end_pick();
        self.editor.seek(tick.min(self.last_known_tick()));
    }

    /// Selects a bar's figure and row, and goes to where its action is about to begin.
    fn select_bar(&mut self, index: usize, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(bar) = self.editor.timeline.forecast.bars.get(index).cloned() else { return Ok(()) };
        self.activity.end_pick();
        self.editor.seek(bar.ticks.start);
        self.select(Some(bar.actor));
        if let Some(row) = bar.entry.and_then(|id| self.editor.place_of(bar.actor, id).ok()) {
            self.panel = Panel::Queue;
            self.row = row;
        }
        if bar.entry.is_none() {
            return cx.say(format!("From a rule, which r lists: {}", bar.action));
        }
        Ok(())
    }

    fn ask_for_time(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let form = Form::new("Go to a time", |screen: &mut Self, _, answers| {
            let Some(tick) = time::parse(answers.of("Time")) else {
                return refuse("type seconds, or a time like 00:04.25, up to one hour");
            };
            screen.editor.seek(tick);
            Ok(())
        });
        self.editor.set_mode(Mode::Direct);
        cx.ask(form.text("Time", &timestamp(self.editor.run().tick())))
    }

    fn ask_for_event(&self, cx: &mut Context<'_, Self>) -> Outcome {
        let events = &self.editor.timeline.played.events;
        if events.is_empty() {
            return refuse("nothing has happened yet");
        }
        let earlier = events.partition_point(|event| event.tick() < self.editor.run().tick());
        let first = earlier.saturating_sub(MAX_LISTED_EVENTS / 2);
        let mut menu = Menu::new("Go to an event", "");
        for event in events.iter().skip(first).take(MAX_LISTED_EVENTS) {
            let tick = event.tick();
            menu = menu.row(timestamp(tick), event.to_string(), move |screen: &mut Self, _| {
                screen.editor.seek(tick);
                Ok(())
            });
        }
        cx.ask(menu)
    }

    pub(super) fn time_command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let now = self.editor.run().tick();
        let events = &self.editor.timeline.played.events;
        let tick = match command {
            Command::Step(by) => now.saturating_add_signed(by).min(MAX_TICKS),
            Command::Start => 0,
            Command::Bar(index) => return self.select_bar(index, cx),
            Command::Lane(actor) => {
                self.activity.end_pick();
                self.select(Some(actor));
                return Ok(());
            }
            Command::End => self.editor.timeline.played.horizon,
            Command::Event(direction) => {
                let mut ticks = events.iter().map(|event| event.tick());
                let found = if direction < 0 {
                    ticks.rfind(|tick| *tick < now)
                } else {
                    ticks.find(|tick| *tick > now)
                };
                found.map_or_else(|| refuse("no event has been played in that direction"), Ok)?
            }
            Command::Speed(factor) => {
                self.playback.speed = (self.playback.speed * factor).clamp(0.5, 2.0);
                return Ok(());
            }
            Command::Ask => return self.ask_for_time(cx),
            Command::Events => return self.ask_for_event(cx),
            Command::Shot => return self.make_shot(cx),
            Command::Viewfinder => return self.toggle_viewfinder(cx),
            Command::SaveTake => return self.ask_to_save_take(cx),
            Command::Record => return self.ask_to_record(cx),
        };
        self.editor.seek(tick);
        Ok(())
    }
}
