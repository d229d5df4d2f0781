//! A prop upright under its coordinates, beside the figure that holds it.

use super::prop::mark_hull_and_anchors;
use crate::base::geometry::{Rect, fit, vec2};
use crate::drawing::{Drawing, Grid, gizmos};
use crate::model::prop::{Anchor, Prop};
use crate::model::theme::Theme;

/// The share of the picture that the figure gets.
const FIGURE_SHARE: f64 = 0.3;
/// The figure goes under art that is this many times as wide as it is tall, and beside any other.
const WIDE: f64 = 1.3;

pub(super) struct Panels {
    pub grid: Rect,
    pub figure: Rect,
}

impl Panels {
    pub fn of(frame: Rect, grid: &Grid) -> Self {
        let art = grid.bounds().size();
        let cut = frame.max - frame.size() * FIGURE_SHARE;
        let (grid_end, figure_start) = if art.x > WIDE * art.y {
            (vec2(frame.max.x, cut.y), vec2(frame.min.x, cut.y))
        } else {
            (vec2(cut.x, frame.max.y), vec2(cut.x, frame.min.y))
        };
        Self { grid: Rect { max: grid_end, ..frame }, figure: Rect { min: figure_start, ..frame } }
    }
}

pub(super) fn draw(
    drawing: &mut Drawing,
    prop: &Prop,
    grid: &Grid,
    panel: Rect,
    marked: Marked<'_>,
    theme: &Theme,
) {
    let view = fit(grid.bounds(), panel);
    let mut taken = Vec::new();
    drawing.art_on(theme.stage.style.bg_color, &prop.shapes, &view);
    grid.draw(drawing, &view, theme, &mut taken);
    match marked {
        Marked::Grip(Some(grip)) => gizmos::marker(drawing, grip, &view, theme),
        Marked::Grip(None) => {}
        Marked::Everything => {
            mark_hull_and_anchors(drawing, prop, &view, theme);
            gizmos::labels(drawing, &prop.anchors, &view, theme, &mut taken);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Marked<'a> {
    Grip(Option<&'a Anchor>),
    /// Each anchor with its name, and the hull.
    Everything,
}
