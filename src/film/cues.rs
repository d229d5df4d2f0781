//! When each of a scene's shots, titles, fades and sounds begins in one run, and so where its film ends.

use std::fmt::Write;
use std::ops::Range;

use super::tempo::Tempo;
use crate::base::geometry::{Vec2, smoothstep, vec2};
use crate::model::scene::presentation::{Fade, FadeTarget, Title, TitleKind};
use crate::model::scene::shots::Shot;
use crate::model::scene::sound::SoundCue;
use crate::model::scene::start::Start;
use crate::model::scene::time::{MAX_TICKS, TICKS_PER_SECOND, short_seconds, timestamp};
use crate::model::sound::SoundRef;
use crate::sim::{Player, Until};

/// Ticks of film for which its last shot is held at least, once the camera has got there.
const LAST_SHOT_TICKS: f64 = 2.0 * TICKS_PER_SECOND as f64;
/// A film ends on its last card if the run rests within this many ticks of that, so that the scene doesn't flash.
const FLASH_TICKS: u32 = TICKS_PER_SECOND / 4;
/// Ticks that a shake takes to die away.
const SHAKE_TICKS: f64 = 0.6 * TICKS_PER_SECOND as f64;
/// Degrees of a swing for each tick, across and down. They differ, so that a shake doesn't follow one line.
const SHAKE_RATES: Vec2 = vec2(53.0, 71.0);

/// Something that begins at a known tick.
#[derive(Clone, Debug)]
pub(crate) struct Cued<T> {
    pub at: u32,
    /// The first tick that shows it. The events of tick 1 are how the run opens, so what they set off shows from zero.
    pub from: u32,
    pub what: T,
}

impl Cued<Title> {
    pub fn ticks(&self) -> Range<u32> {
        self.from..self.at + self.what.ticks
    }
}

/// Each list is in order of time, and then of the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct CueSheet {
    pub shots: Vec<Cued<Shot>>,
    pub titles: Vec<Cued<Title>>,
    fades: Vec<Cued<Fade>>,
    pub sounds: Vec<Cued<SoundCue>>,
    /// How many are left out, because their event never comes.
    pub missed: usize,
    duration: Option<u32>,
    /// The last tick that the film may have.
    pub limit: u32,
}

impl CueSheet {
    /// `start` is at time zero. It is played only as far as an event is waited for. A scene's `duration` takes the
    /// place of `limit`.
    pub fn of(start: &Player, limit: u32) -> Self {
        let contents = start.run.scene().contents();
        let presentation = &contents.presentation;
        let limit = presentation.duration.unwrap_or(limit);
        let starts = (contents.shots.iter().map(|shot| &shot.start))
            .chain(presentation.titles.iter().map(|title| &title.start))
            .chain(presentation.fades.iter().map(|fade| &fade.start))
            .chain(contents.sound.cues.iter().map(|cue| &cue.start));
        let times = times_of(starts.collect(), start, limit);
        let missed = times.iter().filter(|time| time.is_none()).count();
        let mut times = times.into_iter();
        Self {
            shots: cued(&contents.shots, &mut times),
            titles: cued(&presentation.titles, &mut times),
            fades: cued(&presentation.fades, &mut times),
            sounds: cued(&contents.sound.cues, &mut times),
            missed,
            duration: presentation.duration,
            limit,
        }
    }

    /// Where the film of a run that rests at `rest_tick` would end if it had no limit: at the scene's `duration`, or
    /// else once the run and every shot, title, fade and sound is over.
    pub fn wanted_end(&self, rest_tick: u32) -> u32 {
        if let Some(duration) = self.duration {
            return duration;
        }
        let last_tick_of = |title: &Cued<Title>| title.ticks().end.saturating_sub(1);
        let cards = || self.titles.iter().filter(|title| title.what.kind == TitleKind::Card);
        let closing_card =
            cards().map(last_tick_of).filter(|end| (*end..end + FLASH_TICKS).contains(&rest_tick));
        let run_end = closing_card.max().unwrap_or(rest_tick);

        // A shot that a card or a fade has covered needs no more time.
        let blackouts =
            self.fades.iter().filter(|fade| fade.what.to == FadeTarget::Black).map(|fade| fade.at);
        let last_cover = cards().map(|card| card.at).chain(blackouts).max().unwrap_or(0);
        let shot_ends = self.shots.iter().filter(|shot| shot.from > 0 && shot.at > last_cover).map(|shot| {
            let Cued { at, what, .. } = shot;
            match &what.view {
                Some(view) => at + view.move_ticks + (LAST_SHOT_TICKS * what.speed) as u32,
                None if what.shake > 0.0 => at + SHAKE_TICKS as u32,
                None => 0,
            }
        });
        let fade_ends = self.fades.iter().map(|fade| fade.at + fade.what.ticks);
        // A sound keeps its own speed in slow motion.
        let tempo = self.tempo();
        let sound_ends = self.sounds.iter().map(|cue| {
            tempo.run_ticks(tempo.film_ticks(cue.from.into()) + f64::from(cue.what.sound.ticks())).ceil()
                as u32
        });
        let ends = shot_ends.chain(fade_ends).chain(sound_ends).chain(self.titles.iter().map(last_tick_of));
        ends.fold(run_end, u32::max).min(MAX_TICKS)
    }

    /// Like [`CueSheet::wanted_end`], within the limit.
    pub fn last_tick(&self, rest_tick: u32) -> u32 {
        self.wanted_end(rest_tick).min(self.limit)
    }

    pub fn tempo(&self) -> Tempo {
        Tempo::of(self.shots.iter().map(|shot| (shot.from, shot.what.speed)))
    }

    /// Those that show in a tick, each with its place in `titles`.
    pub fn titles_at(&self, tick: u32) -> impl Iterator<Item = (usize, &Title)> {
        let showing = self.titles.iter().enumerate().filter(move |(_, title)| title.ticks().contains(&tick));
        showing.map(|(index, title)| (index, &title.what))
    }

    /// From 0 for a clear picture to 1 for a black one. A film whose first fade is to clear opens in black, and each
    /// fade goes on from where the one before it has got to.
    pub fn darkness(&self, ticks: f64) -> f64 {
        let opens_dark = self.fades.first().is_some_and(|fade| fade.what.to == FadeTarget::Clear);
        let mut darkness = if opens_dark { 1.0 } else { 0.0 };
        let begun = &self.fades[..self.fades.partition_point(|fade| f64::from(fade.from) <= ticks)];
        for (index, Cued { from, what: fade, .. }) in begun.iter().enumerate() {
            let until = begun.get(index + 1).map_or(ticks, |next| next.from.into());
            let elapsed = until - f64::from(*from);
            let length = f64::from(fade.ticks);
            let share = if elapsed >= length { 1.0 } else { smoothstep(elapsed / length) };
            let target = if fade.to == FadeTarget::Black { 1.0 } else { 0.0 };
            darkness += (target - darkness) * share;
        }
        darkness
    }

    /// Whether a card or a fade hides most of the picture.
    pub fn is_covered(&self, tick: u32) -> bool {
        self.darkness(tick.into()) > 0.1
            || self.titles_at(tick).any(|(_, title)| title.kind == TitleKind::Card)
    }

    /// How far the picture is knocked aside, in pixels of one whose short side has 720.
    pub(super) fn shake(&self, ticks: f64) -> Vec2 {
        let mut offset = Vec2::ZERO;
        for shot in self.shots.iter().filter(|shot| shot.what.shake > 0.0) {
            let age = ticks - f64::from(shot.from);
            if (0.0..SHAKE_TICKS).contains(&age) {
                let left = 1.0 - age / SHAKE_TICKS;
                let turns = SHAKE_RATES * age;
                let swing = vec2(Vec2::from_degrees(turns.x).y, Vec2::from_degrees(turns.y).y);
                offset += swing * (shot.what.shake * left * left);
            }
        }
        offset
    }

    /// A line for each thing that a few frames could miss: titles, fades, sounds, shakes and changes of speed.
    pub fn listing(&self) -> String {
        let mut lines = Vec::new();
        for Cued { from, what: Title { ticks, text, kind, .. }, .. } in &self.titles {
            lines.push((*from, format!("{kind} {text:?} {} s", short_seconds(*ticks))));
        }
        for Cued { from, what: Fade { ticks, to, .. }, .. } in &self.fades {
            lines.push((*from, format!("fade to {to} {} s", short_seconds(*ticks))));
        }
        for Cued { from, what: SoundCue { sound, volume, .. }, .. } in &self.sounds {
            let name = match sound {
                SoundRef::Named(name) => name.to_string(),
                SoundRef::File(file) => format!("file {:016x}", file.checksum),
            };
            lines.push((*from, format!("sound {name} at volume {volume}")));
        }
        if self.shots.iter().any(|shot| shot.what.shake > 0.0 || shot.what.speed != 1.0) {
            for Cued { from, what: Shot { shake, speed, .. }, .. } in &self.shots {
                lines.push((*from, format!("shot with shake {shake} and speed {speed}")));
            }
        }
        lines.extend(self.duration.map(|tick| (tick, "the film ends".into())));
        lines.sort_by_key(|(tick, _)| *tick);
        let mut listing = String::new();
        for (tick, line) in lines {
            let _ = writeln!(listing, "{}  {line}", timestamp(tick));
        }
        listing
    }
}

/// The tick of each start, if it comes.
fn times_of(starts: Vec<&Start>, player: &Player, limit: u32) -> Vec<Option<Cued<()>>> {
    let mut times = vec![None; starts.len()];
    let mut waiting = Vec::new();
    for (index, start) in starts.into_iter().enumerate() {
        match start {
            Start::At(tick) => times[index] = Some(Cued { at: *tick, from: *tick, what: () }),
            Start::When { trigger, delay } => match trigger.at.map(|tick| (tick + delay).min(MAX_TICKS)) {
                Some(tick) => times[index] = Some(Cued { at: tick, from: tick, what: () }),
                None => waiting.push((index, trigger, *delay)),
            },
        }
    }
    if waiting.is_empty() {
        return times;
    }
    // The error only stops the run, once nothing waits.
    let _ = player.clone().try_play(Until::Rest { limit }, |moment| {
        waiting.retain(|(index, trigger, delay)| {
            let has_come = moment.events.iter().any(|event| event.matches(trigger));
            if has_come {
                let at = (moment.run.tick() + delay).min(MAX_TICKS);
                times[*index] = Some(Cued { at, from: if at == 1 { 0 } else { at }, what: () });
            }
            !has_come
        });
        if waiting.is_empty() { Err(()) } else { Ok(()) }
    });
    times
}

/// It takes one time for each thing.
fn cued<T: Clone>(things: &[T], times: &mut impl Iterator<Item = Option<Cued<()>>>) -> Vec<Cued<T>> {
    let timed = things
        .iter()
        .zip(times)
        .filter_map(|(thing, time)| time.map(|Cued { at, from, .. }| Cued { at, from, what: thing.clone() }));
    let mut cued: Vec<_> = timed.collect();
    cued.sort_by_key(|it| it.from);
    cued
}

/// The tick at which the film of a run ends, found by playing a copy of it. `start` is at time zero.
pub(crate) fn film_end(start: &Player, limit: u32) -> u32 {
    let cues = CueSheet::of(start, limit);
    let mut copy = start.clone();
    copy.play(Until::Rest { limit: cues.limit }, |_| {});
    cues.last_tick(copy.run.tick())
}
