//! When and where a film shows what happens in one of its runs.

use crate::base::geometry::Vec2;
use crate::film::Film;
use crate::model::scene::time::TICK;
use crate::picture::Segment;

/// How far to one side a sound at the edge of the picture is. Farther would be tiring in headphones.
const EDGE_PAN: f64 = 0.6;
const WIDEST_PAN: f64 = 0.85;
/// Decibels are lost outside the picture: a sound that is this many pictures away has half its amplitude.
const HALVING_DISTANCE: f64 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct Stage<'a>(pub &'a Segment<'a>);

impl<'a> Stage<'a> {
    pub fn film(self) -> &'a Film {
        &self.0.filming.film
    }

    /// Of the run.
    pub fn first_tick(self) -> u32 {
        *self.0.ticks.start()
    }

    pub fn last_tick(self) -> u32 {
        *self.0.ticks.end()
    }

    /// Seconds into the film. A time before the segment is before its start too, so that what began then can still be
    /// heard in it.
    pub fn seconds(self, run_ticks: f64) -> f64 {
        let tempo = &self.film().tempo;
        let first = f64::from(self.first_tick());
        (self.0.film_ticks(first) + tempo.film_ticks(run_ticks) - tempo.film_ticks(first)) * TICK
    }

    pub fn end(self) -> f64 {
        self.seconds(f64::from(self.last_tick()))
    }

    /// How many times as long as it really takes a tick is shown for.
    pub fn slowness(self, tick: u32) -> f64 {
        let tempo = &self.film().tempo;
        tempo.film_ticks(f64::from(tick) + 1.0) - tempo.film_ticks(tick.into())
    }

    /// From -1 to 1 on each axis within the picture.
    fn in_picture(self, place: Vec2, run_ticks: f64) -> Vec2 {
        let filming = &self.0.filming;
        let pixel = filming.film.camera.view(run_ticks, filming.size).apply(place);
        let [width, height] = filming.size.map(f64::from);
        Vec2::new(2.0 * pixel.x / width - 1.0, 2.0 * pixel.y / height - 1.0)
    }

    pub fn pan(self, place: Vec2, run_ticks: f64) -> f64 {
        (self.in_picture(place, run_ticks).x * EDGE_PAN).clamp(-WIDEST_PAN, WIDEST_PAN)
    }

    /// The share of its amplitude that a sound keeps: 1 within the picture.
    pub fn nearness(self, place: Vec2, run_ticks: f64) -> f64 {
        let Vec2 { x, y } = self.in_picture(place, run_ticks);
        let pictures_away = (x.abs().max(y.abs()) - 1.0).max(0.0) / 2.0;
        1.0 / (1.0 + pictures_away / HALVING_DISTANCE)
    }
}
