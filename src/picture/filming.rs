//! The frames of a film, as pixels.

use crate::drawing::{Drawing, Stage};
use crate::film::{Camera, Film, Frame, Overlay, aspect};
use crate::model::theme::Theme;
use crate::raster::{Canvas, Image};
use crate::sim::Player;

/// Whether a frame shows its time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    Shown,
    Hidden,
}

fn composed(stage: Stage<'_>, size: [u32; 2], clock: Clock) -> Drawing {
    let mut drawing = stage.compose(size);
    if clock == Clock::Shown {
        stage.time_badge(&mut drawing);
    }
    drawing
}

pub(crate) fn of_stage(stage: Stage<'_>, size: [u32; 2], clock: Clock) -> Image {
    Canvas::of(&composed(stage, size, clock), stage.theme.stage.style.bg_color.opaque()).into_image()
}

pub(crate) struct Filming<'a> {
    pub film: Film,
    pub theme: &'a Theme,
    pub size: [u32; 2],
    pub clock: Clock,
}

impl<'a> Filming<'a> {
    /// With the camera of [`Camera::of_scene`], and no clock.
    pub fn fitted(
        player: Player,
        last_tick: u32,
        theme: &'a Theme,
        size: [u32; 2],
        overlay: Overlay,
    ) -> Self {
        let camera = Camera::of_scene(&player, last_tick, aspect(size), theme, overlay);
        Self { film: Film::new(player, camera, overlay), theme, size, clock: Clock::Hidden }
    }

    pub fn shoot(&mut self, tick: u32) -> Image {
        let frame = self.film.frame(tick.into(), self.size);
        self.image(&frame, self.size)
    }

    fn stage<'b>(&'b self, frame: &'b Frame) -> Stage<'b> {
        Stage::new(&frame.still, self.theme, frame.view, self.film.overlay)
    }

    /// `frame` is of this film, at that size.
    pub fn drawing(&self, frame: &Frame, size: [u32; 2]) -> Drawing {
        composed(self.stage(frame), size, self.clock)
    }

    /// Like [`Filming::drawing`], as pixels.
    pub fn image(&self, frame: &Frame, size: [u32; 2]) -> Image {
        of_stage(self.stage(frame), size, self.clock)
    }
}
