//! The rows of an inspector, and what is typed or stepped into them.

use std::ops::RangeInclusive;

use super::outcome::{Outcome, Refused, refuse};
use super::stepping::next_choice;
use crate::base::geometry::tidy;
use crate::base::words::{Keyword, keywords};
use crate::model::prop::{Physics, Quality};

/// What a row shows, and takes, for no value.
pub(super) const NONE: &str = "none";

keywords! {
    /// A flag, as an inspector shows it.
    pub(super) enum YesNo {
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

/// One row of an inspector.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Property {
    pub label: &'static str,
    pub value: String,
    /// Whether it does nothing for what is selected, although it is stored.
    pub muted: bool,
}

impl Property {
    pub(super) fn new(label: &'static str, value: impl ToString) -> Self {
        Self { label, value: value.to_string(), muted: false }
    }

    pub(super) fn muted_if(self, muted: bool) -> Self {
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
    pub(super) fn number(self, now: f64) -> Outcome<f64> {
        match self {
            Self::Typed(text) => typed_number(text),
            Self::Stepped(by) => Ok(tidy(now + by)),
        }
    }

    pub(super) fn within(self, now: f64, range: RangeInclusive<f64>) -> Outcome<f64> {
        match self.number(now)? {
            number if range.contains(&number) => Ok(number),
            _ => refuse(format!("it takes a number from {} to {}", range.start(), range.end())),
        }
    }

    /// Nothing, or `auto`, leaves it to the material.
    pub(super) fn quality(self, quality: Quality, now: Option<Physics>) -> Outcome<Option<f64>> {
        let step = if quality == Quality::Mass { 1.0 } else { 0.05 };
        match self {
            Self::Typed(text) if ["", "auto"].contains(&text.trim()) => Ok(None),
            _ => self.with_step(step).within(shown_quality(quality, now), quality.range()).map(Some),
        }
    }

    /// Makes a step go by `size`, however large it was. Typed text stays as it is.
    pub(super) fn with_step(self, size: f64) -> Self {
        match self {
            Self::Typed(_) => self,
            Self::Stepped(by) => Self::Stepped(by.signum() * size),
        }
    }

    pub(super) fn choice<K: Keyword + PartialEq>(self, now: K, choices: &[K]) -> Outcome<K> {
        match self {
            Self::Typed(text) => K::parse(text).ok_or_else(|| Refused(K::advice(text))),
            Self::Stepped(by) => Ok(next_choice(choices, Some(now), by)),
        }
    }
}

fn shown_quality(quality: Quality, physics: Option<Physics>) -> f64 {
    (physics.map_or(0.0, |physics| physics.get(quality)) * 1000.0).round() / 1000.0
}

pub(super) fn quality_row(quality: Quality, physics: Option<Physics>) -> Property {
    let label = match quality {
        Quality::Mass => "Mass",
        Quality::Friction => "Friction",
        Quality::Bounce => "Bounce",
        Quality::GravityScale => "Gravity",
        Quality::Drag => "Drag",
    };
    Property::new(label, shown_quality(quality, physics))
}
