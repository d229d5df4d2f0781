//! A window onto a subject, with pan and zoom, and the mapping between its cells and the subject.

use std::ops::RangeInclusive;

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use crate::base::geometry::{Rect as Bounds, Transform, Vec2, vec2};
use crate::model::prop::{Geometry, Stroke};
use crate::tui::display::Display;
use crate::tui::raster::DrawContext;
use crate::tui::surface::position_of;

/// The share of the window that a fitted subject leaves clear at each edge.
const MARGIN: f64 = 0.06;
/// The factor of one key press or notch of the wheel.
const ZOOM_STEP: f64 = 1.25;
/// The subject's units. Beyond this, a file's coordinates are not framed or panned to.
pub(in crate::tui) const FARTHEST: f64 = 1e9;
/// Canvas pixels. Grid lines that would be closer are thinned out.
const MIN_GRID_SPACING: f64 = 10.0;
const MAX_GRID_LINES: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum ViewCommand {
    Zoom(i8),
    Pan(Vec2),
    Fit,
}

/// Pan and zoom are relative to the fitted subject, so resizing the window refits it.
#[derive(Clone)]
pub(in crate::tui) struct Viewport {
    /// Where it was last drawn.
    pub area: Rect,
    /// How many times as tall as it is wide a cell is.
    aspect: f64,
    subject: Bounds,
    zoom: f64,
    pub zoom_range: RangeInclusive<f64>,
    /// In the subject's units.
    pan: Vec2,
    /// The point that a middle or right drag holds.
    grabbed: Option<Vec2>,
    /// Whether the subject has its own margins, and stands on a strip of ground with any spare height above it.
    is_grounded: bool,
    /// Whether the user has panned or zoomed since it was last fitted.
    pub is_user_adjusted: bool,
}

impl Viewport {
    pub fn new(subject: Bounds) -> Self {
        Self {
            area: Rect::default(),
            aspect: 2.0,
            subject,
            zoom: 1.0,
            zoom_range: 0.02..=64.0,
            pan: Vec2::ZERO,
            grabbed: None,
            is_grounded: false,
            is_user_adjusted: false,
        }
    }

    /// For a scene, which has sky above it and nothing below.
    pub fn grounded(subject: Bounds) -> Self {
        Self { is_grounded: true, ..Self::new(subject) }
    }

    pub fn place(&mut self, area: Rect, display: Display) {
        self.area = area;
        self.aspect = display.aspect();
    }

    /// Frames other bounds, keeping the pan and zoom.
    pub fn reframe(&mut self, subject: Bounds) {
        self.subject = subject;
    }

    pub fn fit(&mut self, subject: Bounds) {
        self.subject = subject;
        self.zoom = 1.0;
        self.pan = Vec2::ZERO;
        self.is_user_adjusted = false;
    }

    /// Shows these bounds, in the middle and as large as they fit, with no margin.
    pub fn show_exactly(&mut self, bounds: Bounds) {
        self.fit(bounds);
        let size = bounds.size();
        let window = self.window();
        self.zoom = self.fitted_column_width() / (size.x / window.x).max(size.y / window.y);
        self.pan = bounds.center() - self.center();
    }

    pub fn center(&self) -> Vec2 {
        let mut center = self.subject.center();
        if self.is_grounded && !self.area.is_empty() {
            center.y = self.subject.max.y
                + (self.ground_strip() - self.window().y / 2.0) * self.fitted_column_width();
        }
        center + self.pan
    }

    /// The height under a grounded subject, in widths of a column. It is whole rows, so that the ground is crisp.
    fn ground_strip(&self) -> f64 {
        f64::from((self.area.height + 2) / 12) * self.aspect
    }

    /// Its size, in widths of a column.
    fn window(&self) -> Vec2 {
        vec2(f64::from(self.area.width.max(1)), f64::from(self.area.height.max(1)) * self.aspect)
    }

    fn fitted_column_width(&self) -> f64 {
        let room = if self.is_grounded {
            self.window() - vec2(0.0, self.ground_strip())
        } else {
            self.window() * (1.0 - 2.0 * MARGIN)
        };
        let size = self.subject.size();
        (size.x.clamp(1.0, FARTHEST) / room.x).max(size.y.clamp(1.0, FARTHEST) / room.y)
    }

    /// The subject's units across one column.
    pub fn column_width(&self) -> f64 {
        self.fitted_column_width() / self.zoom
    }

    pub fn shows(&self, bounds: Bounds) -> bool {
        let visible = self.visible().grown(self.column_width() / 2.0);
        visible.union(bounds) == visible
    }

    /// The subject's units across and down one cell.
    pub fn cell_size(&self) -> Vec2 {
        vec2(1.0, self.aspect) * self.column_width()
    }

    /// The part of the subject that shows.
    pub fn visible(&self) -> Bounds {
        let cell = self.cell_size();
        let size = vec2(cell.x * f64::from(self.area.width), cell.y * f64::from(self.area.height));
        Bounds::centered(self.center(), size)
    }

    /// From the subject to columns and rows, counted from the window's corner.
    pub(super) fn to_cells(&self) -> Transform {
        let scale = Transform::new(Vec2::ZERO, 0.0, vec2(1.0 / self.cell_size().x, 1.0 / self.cell_size().y));
        Transform { origin: -scale.turn(self.visible().min), ..scale }
    }

    pub fn cell_of(&self, point: Vec2) -> Option<Position> {
        let Vec2 { x, y } = self.to_cells().apply(point);
        let inside =
            (0.0..self.area.width.into()).contains(&x) && (0.0..self.area.height.into()).contains(&y);
        inside.then(|| Position::new(self.area.x + x as u16, self.area.y + y as u16))
    }

    pub fn contains(&self, mouse: MouseEvent) -> bool {
        self.area.contains(position_of(mouse))
    }

    /// The middle of the cell under the mouse, which may be outside the window.
    pub fn point(&self, mouse: MouseEvent) -> Vec2 {
        let [x, y] = [(mouse.column, self.area.x), (mouse.row, self.area.y)]
            .map(|(at, start)| f64::from(at) - f64::from(start) + 0.5);
        self.visible().min + vec2(x * self.cell_size().x, y * self.cell_size().y)
    }

    /// Whether a point is in the cell under the mouse, or just beside it.
    pub fn is_near(&self, mouse: MouseEvent, point: Vec2) -> bool {
        let apart = self.point(mouse) - point;
        apart.x.abs() <= self.cell_size().x * 1.5 && apart.y.abs() <= self.cell_size().y * 0.75
    }

    /// Pans to a point that is out of sight.
    pub fn reveal(&mut self, point: Vec2) {
        let visible = self.visible();
        // One row, or less in a window that is too small for that.
        let margin = self.cell_size().y.min(visible.size().x / 2.0).min(visible.size().y / 2.0);
        let inner = visible.grown(-margin);
        if !self.area.is_empty() && point.length() < FARTHEST && self.cell_of(point).is_none() {
            self.pan += point - Bounds::at(point).moved_into(inner).min;
        }
    }

    fn pan_by(&mut self, shift: Vec2) {
        self.pan += shift;
        self.is_user_adjusted = true;
    }

    /// Zooms, keeping a point where it is.
    fn zoom_about(&mut self, point: Vec2, direction: i8) {
        let before = self.zoom;
        self.is_user_adjusted = true;
        let factor = if direction > 0 { ZOOM_STEP } else { 1.0 / ZOOM_STEP };
        self.zoom = (before * factor).clamp(*self.zoom_range.start(), *self.zoom_range.end());
        self.pan += (point - self.center()) * (1.0 - before / self.zoom);
    }

    /// Zooming keeps `focus` in place if it shows, and fitting frames `subject`.
    pub fn command(&mut self, command: ViewCommand, focus: Option<Vec2>, subject: Bounds) {
        match command {
            ViewCommand::Zoom(direction) => {
                let visible_focus = focus.filter(|at| self.cell_of(*at).is_some());
                self.zoom_about(visible_focus.unwrap_or(self.center()), direction);
            }
            ViewCommand::Pan(direction) => self.pan_by(direction * (self.visible().longest_side() / 10.0)),
            ViewCommand::Fit => self.fit(subject),
        }
    }

    /// The wheel zooms about the mouse, and a middle or right drag pans. Returns whether it was one of those.
    pub fn mouse(&mut self, mouse: MouseEvent) -> bool {
        let at = self.point(mouse);
        let inside = self.contains(mouse);
        match (mouse.kind, self.grabbed) {
            (MouseEventKind::ScrollUp, _) if inside => self.zoom_about(at, 1),
            (MouseEventKind::ScrollDown, _) if inside => self.zoom_about(at, -1),
            (MouseEventKind::Down(MouseButton::Middle | MouseButton::Right), _) if inside => {
                self.grabbed = Some(at)
            }
            (MouseEventKind::Drag(MouseButton::Middle | MouseButton::Right), Some(held)) => {
                self.pan_by(held - at)
            }
            _ => {
                self.grabbed = None;
                return false;
            }
        }
        true
    }
}

/// Draws grid lines over the part of the subject that shows, leaving some out where they would crowd.
pub(in crate::tui) fn grid(cx: &mut DrawContext<'_>, visible: Bounds, size: f64) {
    let zoom = cx.view.zoom();
    let mut spacings = (0..40).map(|doublings| size * (1u64 << doublings) as f64);
    let Some(spacing) = spacings.find(|spacing| spacing * zoom >= MIN_GRID_SPACING) else { return };
    let lines = |min: f64, max: f64| {
        (0..MAX_GRID_LINES)
            .map(move |step| ((min / spacing).ceil() + f64::from(step)) * spacing)
            .take_while(move |at| *at <= max)
    };
    let across =
        lines(visible.min.y, visible.max.y).map(|y| [vec2(visible.min.x, y), vec2(visible.max.x, y)]);
    let down = lines(visible.min.x, visible.max.x).map(|x| [vec2(x, visible.min.y), vec2(x, visible.max.y)]);
    let stroke = Stroke { color: cx.theme.stage.grid_color, width: 1.0 / zoom };
    for ends in across.chain(down) {
        cx.drawing.stroke(&Geometry::Line(ends.into()), &cx.view, stroke);
    }
}
