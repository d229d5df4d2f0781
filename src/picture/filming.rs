//! The frames of a film, as pixels.

use crate::drawing::{Drawing, Stage, titles};
use crate::film::{Film, Frame, Overlay, Rehearsal, aspect};
use crate::model::theme::Theme;
use crate::raster::{Canvas, Image};
use crate::sim::Player;

/// Whether a frame shows its time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    Shown,
    Hidden,
}

pub(crate) fn of_stage(stage: Stage<'_>, size: [u32; 2], clock: Clock) -> Image {
    let mut drawing = stage.compose(size);
    if clock == Clock::Shown {
        stage.time_badge(&mut drawing);
    }
    Canvas::of(&drawing, stage.theme.backdrop()).into_image()
}

/// With its titles, and with no clock or overlay.
pub(crate) fn of_frame(frame: &Frame, theme: &Theme, size: [u32; 2]) -> Image {
    let mut drawing = Stage::new(&frame.still, theme, frame.view, Overlay::Hidden).compose(size);
    titles(&mut drawing, frame, theme);
    Canvas::of(&drawing, theme.backdrop()).into_image()
}

pub(crate) struct Filming<'a> {
    pub film: Film,
    pub theme: &'a Theme,
    pub size: [u32; 2],
    pub clock: Clock,
}

impl<'a> Filming<'a> {
    /// With the scene's own camera, and no clock.
    pub fn fitted(
        player: Player,
        last_tick: u32,
        theme: &'a Theme,
        size: [u32; 2],
        overlay: Overlay,
    ) -> Self {
        let film = Rehearsal::film(&player, last_tick, aspect(size), theme, overlay);
        Self { film, theme, size, clock: Clock::Hidden }
    }

    pub fn shoot(&mut self, tick: u32) -> Image {
        let frame = self.film.frame(tick.into(), self.size);
        self.image(&frame, self.size)
    }

    /// `frame` is of this film, at that size.
    pub fn drawing(&self, frame: &Frame, size: [u32; 2]) -> Drawing {
        let stage = Stage::new(&frame.still, self.theme, frame.view, self.film.overlay);
        let mut drawing = stage.compose(size);
        titles(&mut drawing, frame, self.theme);
        if self.clock == Clock::Shown {
            stage.time_badge(&mut drawing);
        }
        drawing
    }

    /// Like [`Filming::drawing`], as pixels.
    pub fn image(&self, frame: &Frame, size: [u32; 2]) -> Image {
        self.canvas(frame, size).into_image()
    }

    pub(super) fn canvas(&self, frame: &Frame, size: [u32; 2]) -> Canvas {
        Canvas::of(&self.drawing(frame, size), self.theme.backdrop())
    }
}
