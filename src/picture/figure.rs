//! A figure with its costume, in each facing and mood.

use super::sheet::{self, Caption, TooMany};
use crate::base::geometry::{Rect, Vec2, fit};
use crate::drawing::{Drawing, Stickman};
use crate::model::rig::{Bone, Face, Facing, Figure, Framing, Mood, Pose};
use crate::model::theme::Theme;
use crate::raster::{Canvas, Image};

/// The share of a cell's side that is left clear at each edge.
const MARGIN: f64 = 0.05;
/// Head radii from the centre of the head, within which the signs of a mood are drawn.
const MARKS_REACH: f64 = 1.8;

pub(crate) struct FigurePreview<'a> {
    pub figure: &'a Figure,
    pub facings: &'a [Facing],
    pub moods: &'a [Mood],
    pub framing: Framing,
    pub theme: &'a Theme,
}

impl FigurePreview<'_> {
    fn cells(&self) -> Vec<(Facing, Mood)> {
        self.facings.iter().flat_map(|facing| self.moods.iter().map(|mood| (*facing, *mood))).collect()
    }

    /// One frame that suits every cell, so that all have one scale.
    fn bounds(&self) -> Rect {
        let figure = self.figure;
        let of_cell = |(facing, mood)| {
            let pose = Pose::feeling(figure, facing, mood);
            let head = Rect::at(pose.end(figure, Bone::Head));
            figure.dressed_bounds(&pose).union(head.grown(MARKS_REACH * figure.head_radius))
        };
        let mut bounds = self.cells().into_iter().map(of_cell).fold(Rect::at(Vec2::ZERO), Rect::union);
        if self.framing == Framing::Upper {
            bounds.max.y = Pose::standing_hip(figure).y;
        }
        bounds
    }

    fn canvas(&self, (facing, mood): (Facing, Mood), bounds: Rect, size: u32) -> Canvas {
        let mut drawing = Drawing::new([size, size]);
        let view = fit(bounds, drawing.bounds().grown(-f64::from(size) * MARGIN));
        let pose = Pose::feeling(self.figure, facing, mood);
        let stickman = Stickman { face: Face::of(mood), ..Stickman::posed(self.figure, &pose, facing) };
        stickman.draw(&mut drawing, &view, self.theme, None);
        Canvas::of(&drawing, self.theme.backdrop())
    }

    /// A labelled sheet with a row for each facing, or a plain picture if there is only one cell.
    pub fn image(&self, size: u32) -> Result<Image, TooMany> {
        let cells = self.cells();
        let bounds = self.bounds();
        if let [only] = cells[..] {
            return Ok(self.canvas(only, bounds, size).into_image());
        }
        let caption = |(facing, mood): &(Facing, Mood)| Caption::new(mood, format!("facing {facing}"));
        let captions: Vec<_> = cells.iter().map(caption).collect();
        let row = if self.moods.len() > 1 { self.moods.len() } else { cells.len() };
        sheet::draw(&captions, row, size, self.theme, |index, size| self.canvas(cells[index], bounds, size))
    }
}
