//! What the prop editor's canvas shows in each mode.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::command::Command;
use super::state::{Drag, PropScreen};
use crate::base::geometry::{Rect as Bounds, Transform, Vec2, vec2};
use crate::drawing::gizmos;
use crate::editor::prop::Mode;
use crate::editor::{Editor, GridSettings};
use crate::model::prop::{Geometry, Prop, Role, Stroke};
use crate::model::rig::Figure;
use crate::model::theme::Theme;
use crate::tui::anchors::anchor_mark;
use crate::tui::picture;
use crate::tui::raster::{DrawContext, Mark, Slot};
use crate::tui::surface::{Focus, Surface};

/// Columns from an anchor to its rotation handle.
const HANDLE_DISTANCE: f64 = 7.0;
/// Vertices that get a mark, counted either way from the selected one.
const MARKED_VERTICES: usize = 500;

/// Canvas pixels, of the ring round the selected anchor.
const SELECTION_RING_RADIUS: f64 = 15.0;

/// What is drawn on the canvas besides the prop's art.
#[derive(Clone, Debug)]
struct Overlay {
    settings: GridSettings,
    visible: Bounds,
    /// The anchors that show, the selected one last.
    anchors: Vec<usize>,
    selected_shapes: Vec<usize>,
    /// Where the selected anchor's rotation handle is.
    turn_handle: Option<Vec2>,
    lasso: Option<Bounds>,
    shows_collider: bool,
    /// The anchor that a hand is drawn on.
    held_grip: Option<usize>,
}

impl Overlay {
    fn draw(&self, prop: &Prop, figure: &Figure, cx: &mut DrawContext<'_>) {
        let theme = cx.theme;
        let visible = self.visible;
        if self.settings.show_grid {
            picture::grid(cx, visible, self.settings.grid_size);
        }
        let x_axis = [vec2(visible.min.x, 0.0), vec2(visible.max.x, 0.0)];
        let y_axis = [vec2(0.0, visible.min.y), vec2(0.0, visible.max.y)];
        for axis in [x_axis, y_axis] {
            cx.outline(&Geometry::Line(axis.into()), theme.stage.style.text_color.faded(0.12), 1.0);
        }
        self.draw_art_and_hand(prop, figure, cx);
        for shape in &self.selected_shapes {
            cx.outline(&prop.shapes[*shape].geometry, theme.mode_colors.guide, 2.0);
        }
        if self.shows_collider {
            gizmos::collider(cx.drawing, prop, &cx.view, theme);
        }
        if let Some(lasso) = self.lasso {
            cx.outline(&Geometry::Polygon(lasso.corners().into()), theme.mode_colors.guide, 1.0);
        }
        self.draw_anchors(prop, cx);
    }

    fn draw_art_and_hand(&self, prop: &Prop, figure: &Figure, cx: &mut DrawContext<'_>) {
        let grip = self.held_grip.map(|index| &prop.anchors[index]);
        let is_prop_in_front = grip.is_some_and(|grip| grip.is_in_front());
        if !is_prop_in_front {
            cx.drawing.art_on(cx.theme.stage.style.bg_color, &prop.shapes, &cx.view);
        }
        if let Some(grip) = grip {
            gizmos::hand(cx.drawing, grip, figure, &cx.view, cx.theme.stage.style.text_color);
        }
        if is_prop_in_front {
            cx.drawing.art_on(cx.theme.stage.style.bg_color, &prop.shapes, &cx.view);
        }
    }

    /// In block characters, marks take the place of the markers and rings.
    fn draw_anchors(&self, prop: &Prop, cx: &mut DrawContext<'_>) {
        let Some(selected) = self.anchors.last().map(|index| prop.anchors[*index].position) else { return };
        let color = cx.theme.gizmos.pivot;
        if let Some(handle) = self.turn_handle {
            if !cx.coarse {
                let orbit = Geometry::Circle { center: selected, radius: selected.distance(handle) };
                cx.outline(&orbit, color.faded(0.3), 1.5);
            }
            cx.outline(&Geometry::Line(vec![selected, handle]), color, 1.5);
        }
        if cx.coarse {
            return;
        }
        for index in &self.anchors {
            gizmos::marker(cx.drawing, &prop.anchors[*index], &cx.view, cx.theme);
        }
        let ring = Geometry::Circle { center: cx.view.apply(selected), radius: SELECTION_RING_RADIUS };
        cx.drawing.stroke(&ring, &Transform::IDENTITY, Stroke { color, width: 2.0 });
    }
}

impl PropScreen {
    /// The anchors that show, the selected one last.
    pub(super) fn visible_anchors(&self) -> Vec<usize> {
        let others = (0..self.editor.prop.anchors.len())
            .filter(|index| self.tools.show_inactive && *index != self.editor.anchor);
        others.chain([self.editor.anchor]).collect()
    }

    /// Where the selected anchor or shape is turned by, if it can be.
    pub(super) fn turn_handle(&self) -> Option<Vec2> {
        let anchor = self.editor.selected_anchor();
        match self.editor.mode {
            Mode::Attach if anchor.role.has_direction() => {
                let distance = HANDLE_DISTANCE * self.canvas.column_width();
                Some(anchor.position + Vec2::from_degrees(anchor.rotation_deg) * distance)
            }
            Mode::Arrange => self.editor.selection_bounds().map(|bounds| {
                vec2(bounds.max.x, bounds.min.y) + vec2(self.canvas.cell_size().x, -self.canvas.cell_size().y)
            }),
            _ => None,
        }
    }

    pub(super) fn scale_handle(&self) -> Option<Vec2> {
        if self.editor.mode != Mode::Arrange {
            return None;
        }
        self.editor.selection_bounds().map(|bounds| bounds.max + self.canvas.cell_size())
    }

    fn marks(&self, theme: &Theme) -> Vec<Mark> {
        let editor = &self.editor;
        let accent = theme.mode_colors.guide;
        let mut marks = Vec::new();
        if editor.mode == Mode::Reshape {
            let vertices = editor.vertices();
            let near =
                vertices.iter().skip(editor.vertex.saturating_sub(MARKED_VERTICES)).take(2 * MARKED_VERTICES);
            marks.extend(near.map(|at| Mark::new(*at, "•", accent)));
            if let Some(at) = vertices.get(editor.vertex) {
                marks.push(Mark { selected: true, ..Mark::new(*at, "•", theme.gizmos.pivot) });
            }
        }
        marks.extend(self.scale_handle().map(|at| Mark::new(at, "■", accent)));
        let turn_color = if editor.mode == Mode::Attach { theme.gizmos.pivot } else { accent };
        marks.extend(self.turn_handle().map(|at| Mark::new(at, "●", turn_color)));
        if editor.mode == Mode::Attach {
            for index in self.visible_anchors() {
                let selected = index == editor.anchor;
                marks.push(Mark { selected, ..anchor_mark(&editor.prop.anchors[index], theme) });
            }
        }
        if editor.is_whole_prop_ticked() {
            let unpictured = |anchor| Mark { pictured: false, ..anchor_mark(anchor, theme) };
            marks.extend(editor.prop.anchors.iter().map(unpictured));
        }
        marks
    }

    fn overlay(&self, settings: GridSettings) -> Overlay {
        let editor = &self.editor;
        let is_attaching = editor.mode == Mode::Attach;
        let has_hand = self.tools.show_hand && is_attaching && editor.selected_anchor().role == Role::Grip;
        Overlay {
            settings,
            visible: self.canvas.visible(),
            anchors: if is_attaching { self.visible_anchors() } else { Vec::new() },
            selected_shapes: if is_attaching { Vec::new() } else { editor.selection() },
            turn_handle: if is_attaching { self.turn_handle() } else { None },
            lasso: if let Some(Drag::Lasso { area, .. }) = self.drag { Some(area) } else { None },
            shows_collider: self.tools.show_collider,
            held_grip: has_hand.then_some(editor.anchor),
        }
    }

    pub(super) fn draw_canvas(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        let has_keys = !(self.shows_preview() && self.holding.focused);
        let inner = surface.frame(area, &self.editor.prop.name, Focus::active_if(has_keys));
        self.canvas.place(inner, surface.env.display);
        let overlay = self.overlay(surface.env.settings);
        let marks = self.marks(&surface.env.theme);
        let figure = surface.env.figure.clone();
        let file = self.editor.file();
        surface.picture(Slot::Main, &self.canvas, file.path(), (file.revision(), &overlay), &marks, || {
            let prop = Arc::clone(&self.editor.prop);
            let overlay = overlay.clone();
            move |cx: &mut DrawContext<'_>| overlay.draw(&prop, &figure, cx)
        });
    }
}
