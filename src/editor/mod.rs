//! Editing without a terminal: open files with undo and autosave, and what is selected in them.
//!
//! Every change is a patch to the file's text, after which the model is read again, so an
//! editor can never hold something that saving would lose.

mod autosave;
mod file;
mod history;
mod outcome;
pub(crate) mod prop;
mod renames;
pub(crate) mod stage;
mod store;

pub(crate) use autosave::Stray;
pub(crate) use file::{OpenFile, Recovery, Workspace, fresh_revision};
pub(crate) use history::Editor;
pub(crate) use outcome::{Outcome, Refused, refuse};
pub(crate) use store::{Settings, Store};

use crate::base::geometry::{Vec2, snap, tidy};
use crate::base::words::{Keyword, keywords};
use crate::model::prop::{Physics, Quality};
use std::ops::RangeInclusive;

/// Steps. Going this far before snapping always reaches the next multiple, and never the one after.
const OVER_HALF_A_STEP: f64 = 0.501;

keywords! {
    /// A flag, as an inspector shows it.
    pub(crate) enum YesNo {
        Yes = "yes",
        No = "no",
    }
}

impl YesNo {
    pub fn of(flag: bool) -> Self {
        if flag { Self::Yes } else { Self::No }
    }
}

/// A number as it is typed. One with a decimal comma is refused, not guessed at.
pub(crate) fn typed_number(text: &str) -> Outcome<f64> {
    let digits = text.trim().trim_end_matches('°').replace('−', "-");
    match digits.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => refuse("type a number, such as -12.5, with a point for decimals"),
    }
}

/// The next multiple of `step` in a direction. A value between two goes to the nearer one that way.
pub(crate) fn next_multiple(value: f64, step: f64, direction: f64) -> f64 {
    if direction == 0.0 { value } else { tidy(snap(value + direction * step * OVER_HALF_A_STEP, step)) }
}

/// A point moved by one key press: by `step`, or to the next grid line when snapping.
pub(crate) fn nudged(point: Vec2, direction: Vec2, step: f64, grid: Option<f64>) -> Vec2 {
    match grid {
        Some(grid) => {
            Vec2::new(next_multiple(point.x, grid, direction.x), next_multiple(point.y, grid, direction.y))
        }
        None => {
            // The axis that doesn't move keeps every digit that it has.
            let axis = |value: f64, direction: f64| {
                if direction == 0.0 { value } else { tidy(value + direction * step) }
            };
            Vec2::new(axis(point.x, direction.x), axis(point.y, direction.y))
        }
    }
}

/// One row of an inspector.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Property {
    pub label: &'static str,
    pub value: String,
    /// Whether it does nothing for what is selected, although it is stored.
    pub muted: bool,
}

impl Property {
    fn new(label: &'static str, value: impl ToString) -> Self {
        Self { label, value: value.to_string(), muted: false }
    }

    fn muted_if(self, muted: bool) -> Self {
        Self { muted, ..self }
    }
}

/// A change to a row of an inspector.
#[derive(Clone, Copy)]
pub(crate) enum PropertyEdit<'a> {
    Typed(&'a str),
    /// Up or down by this much, or on to the next choice in that direction.
    Stepped(f64),
}

impl PropertyEdit<'_> {
    fn number(self, now: f64) -> Outcome<f64> {
        match self {
            Self::Typed(text) => typed_number(text),
            Self::Stepped(by) => Ok(tidy(now + by)),
        }
    }

    fn within(self, now: f64, range: RangeInclusive<f64>) -> Outcome<f64> {
        match self.number(now)? {
            number if range.contains(&number) => Ok(number),
            _ => refuse(format!("it takes a number from {} to {}", range.start(), range.end())),
        }
    }

    /// Nothing, or `auto`, leaves it to the material.
    fn quality(self, quality: Quality, now: Option<Physics>) -> Outcome<Option<f64>> {
        let step = if quality == Quality::Mass { 1.0 } else { 0.05 };
        match self {
            Self::Typed(text) if ["", "auto"].contains(&text.trim()) => Ok(None),
            _ => self.with_step(step).within(shown_quality(quality, now), quality.range()).map(Some),
        }
    }

    /// Makes a step go by `size`, however large it was. Typed text stays as it is.
    fn with_step(self, size: f64) -> Self {
        match self {
            Self::Typed(_) => self,
            Self::Stepped(by) => Self::Stepped(by.signum() * size),
        }
    }

    fn choice<K: Keyword + PartialEq>(self, now: K, choices: &[K]) -> Outcome<K> {
        match self {
            Self::Typed(text) => K::parse(text).ok_or_else(|| Refused(K::advice(text))),
            Self::Stepped(by) => Ok(next_choice(choices, Some(now), by)),
        }
    }
}

fn shown_quality(quality: Quality, physics: Option<Physics>) -> f64 {
    (physics.map_or(0.0, |physics| physics.get(quality)) * 1000.0).round() / 1000.0
}

fn quality_row(quality: Quality, physics: Option<Physics>) -> Property {
    let label = match quality {
        Quality::Mass => "Mass",
        Quality::Friction => "Friction",
        Quality::Bounce => "Bounce",
        Quality::GravityScale => "Gravity",
        Quality::Drag => "Drag",
    };
    Property::new(label, shown_quality(quality, physics))
}

/// The choice after `now`, or the one before it if `direction` is negative.
fn next_choice<T: Copy + PartialEq>(choices: &[T], now: Option<T>, direction: f64) -> T {
    let index = choices.iter().position(|choice| Some(*choice) == now);
    choices[cycled(index, direction.signum() as isize, choices.len())]
}

/// The index that is `by` on from `now` in a list of `count`, wrapping round. It is 0 for an empty list.
pub(crate) fn cycled(now: Option<usize>, by: isize, count: usize) -> usize {
    let unwrapped = match now {
        Some(now) => now as isize + by,
        // With nothing selected, forward goes to the first and backward counts from the end.
        None => by.min(0),
    };
    unwrapped.rem_euclid(count.max(1) as isize) as usize
}
