//! Signs and labels over a picture of block characters. A label covers nothing that is drawn.

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::viewport::Viewport;
use crate::tui::raster::Mark;
use crate::tui::surface::{Surface, width};

/// Columns that a label may be from its sign.
const FARTHEST: i32 = 18;
/// More would not be read, and each one searches for a free place.
const MAX_LABELS: usize = 100;

/// Which cells of the picture hold art, a sign or a label.
struct Occupancy {
    area: Rect,
    taken: Vec<bool>,
}

impl Occupancy {
    fn index(&self, cell: Position) -> usize {
        usize::from(cell.y - self.area.y) * usize::from(self.area.width) + usize::from(cell.x - self.area.x)
    }

    fn take(&mut self, cells: Rect) {
        for cell in cells.intersection(self.area).positions() {
            let index = self.index(cell);
            self.taken[index] = true;
        }
    }

    /// The cells of a label that starts here, if they are all free.
    fn free(&self, x: i32, y: i32, columns: u16) -> Option<Rect> {
        let cells = Rect::new(x.try_into().ok()?, y.try_into().ok()?, columns, 1);
        let is_free = self.area.intersection(cells) == cells
            && cells.positions().all(|cell| !self.taken[self.index(cell)]);
        is_free.then_some(cells)
    }

    /// The nearest free place on the sign's own row, and failing that on a row next to it.
    fn beside(&self, sign: Position, columns: u16) -> Option<Rect> {
        let x = i32::from(sign.x);
        let y = i32::from(sign.y);
        let on_row = |row: i32| {
            let starts = (2..FARTHEST).flat_map(|gap| [x + gap, x - gap - i32::from(columns) + 1]);
            starts.into_iter().find_map(|start| self.free(start, row, columns))
        };
        [y, y - 1, y + 1].into_iter().find_map(on_row)
    }

    /// A free place that is centred on a point or up to two rows above it, and failing that one beside it.
    fn over(&self, point: Position, columns: u16) -> Option<Rect> {
        let left = point.x.saturating_sub(columns / 2).min(self.area.right() - columns).max(self.area.x);
        let mut rows = (0..3).map(|up| i32::from(point.y) - up);
        rows.find_map(|row| self.free(left.into(), row, columns)).or_else(|| self.beside(point, columns))
    }
}

fn style_of<C>(mark: &Mark, surface: &Surface<'_, C>) -> Style {
    if mark.selected {
        return surface.look.badge(mark.color).bold();
    }
    let halo = surface.env.theme.gizmos.halo.opaque();
    let ink = halo.mixed(mark.color, f64::from(mark.color.a.max(128)) / 255.0);
    surface.look.badge(halo).fg(surface.env.display.depth.shade(ink))
}

/// `busy` says for each cell whether something is drawn in it. A label that finds no room is left out.
pub(super) fn draw<C>(
    surface: &mut Surface<'_, C>,
    viewport: &Viewport,
    marks: &[Mark],
    mut busy: Vec<bool>,
) {
    let area = viewport.area;
    busy.resize(area.area() as usize, false);
    let mut occupancy = Occupancy { area, taken: busy };
    let placed: Vec<_> = marks.iter().filter_map(|mark| Some((mark, viewport.cell_of(mark.at)?))).collect();
    for (mark, at) in &placed {
        let mut rest_of_row = Rect::new(at.x, at.y, area.right() - at.x, 1);
        let used = surface.put(&mut rest_of_row, &mark.sign, style_of(mark, surface));
        occupancy.take(used);
    }
    // The last marks are the ones on top, so they choose first.
    for (mark, at) in placed.iter().rev().filter(|(mark, _)| !mark.label.is_empty()).take(MAX_LABELS) {
        let columns = width(&mark.label).min(area.width);
        let place =
            if mark.sign.is_empty() { occupancy.over(*at, columns) } else { occupancy.beside(*at, columns) };
        if let Some(cells) = place {
            occupancy.take(Rect { x: cells.x.saturating_sub(1), width: columns.saturating_add(2), ..cells });
            surface.text(cells, &mark.label, style_of(mark, surface));
        }
    }
}
