//! The films of some scenes, one after another, on one clock.
//!
//! That clock counts *film ticks*: sixtieths of a second on the screen, from the first frame. Slow motion and the
//! joins make them differ from the ticks of each run.

use std::ops::RangeInclusive;

use super::filming::Filming;

/// A part of one scene's film.
pub(crate) struct Segment<'a> {
    pub filming: Filming<'a>,
    /// Of the run.
    pub ticks: RangeInclusive<u32>,
    /// The film tick that it begins at.
    start: u32,
}

impl Segment<'_> {
    /// When the screen shows a time of this run, which is brought within the segment.
    pub fn film_ticks(&self, run_ticks: f64) -> f64 {
        let tempo = &self.filming.film.tempo;
        let [first, last] = self.ends();
        f64::from(self.start) + tempo.film_ticks(run_ticks.clamp(first, last)) - tempo.film_ticks(first)
    }

    /// The inverse of [`Segment::film_ticks`].
    pub fn run_ticks(&self, film_ticks: f64) -> f64 {
        let tempo = &self.filming.film.tempo;
        let [first, last] = self.ends();
        let ticks = tempo.run_ticks(film_ticks - f64::from(self.start) + tempo.film_ticks(first));
        // A speed such as 0.3 must not leave a time just short of the tick of a cut.
        let ticks = if (ticks - ticks.round()).abs() < 1e-6 { ticks.round() } else { ticks };
        ticks.clamp(first, last)
    }

    fn ends(&self) -> [f64; 2] {
        [*self.ticks.start(), *self.ticks.end()].map(f64::from)
    }

    fn end(&self) -> u32 {
        self.film_ticks(f64::MAX).ceil() as u32
    }
}

/// It has at least one segment, and all have one size.
pub(crate) struct Sequence<'a> {
    pub segments: Vec<Segment<'a>>,
}

/// What the screen shows at some time.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub segment: usize,
    pub run_ticks: f64,
}

impl<'a> Sequence<'a> {
    pub fn of(filming: Filming<'a>, ticks: RangeInclusive<u32>) -> Self {
        Self { segments: vec![Segment { filming, ticks, start: 0 }] }
    }

    /// Cuts to another film as this one ends.
    pub fn then(&mut self, filming: Filming<'a>, ticks: RangeInclusive<u32>) {
        self.segments.push(Segment { filming, ticks, start: self.length() });
    }

    /// Its last film tick.
    pub fn length(&self) -> u32 {
        self.segments.last().map_or(0, Segment::end)
    }

    /// That of the first scene.
    pub fn opening(&self) -> &Filming<'a> {
        &self.segments[0].filming
    }

    pub fn position(&self, film_ticks: f64) -> Position {
        let begun = self.segments.partition_point(|segment| f64::from(segment.start) <= film_ticks);
        let segment = begun.saturating_sub(1);
        Position { segment, run_ticks: self.segments[segment].run_ticks(film_ticks) }
    }
}
