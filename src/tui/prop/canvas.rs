//! What the prop editor's canvas shows in each mode.

use ratatui::layout::Rect;

use super::command::Command;
use super::state::{Drag, PropScreen};
use crate::editor::Editor;
use crate::editor::prop::Mode;
use crate::geometry::{Transform, Vec2, vec2};
use crate::prop::{Geometry, Role, Stroke};
use crate::render::gizmos;
use crate::theme::Theme;
use crate::tui::anchors::anchor_mark;
use crate::tui::picture;
use crate::tui::raster::{DrawContext, Mark, Slot};
use crate::tui::surface::Surface;

/// Columns from an anchor to its rotation handle.
const HANDLE_DISTANCE: f64 = 7.0;
/// Vertices that get a mark, counted either way from the selected one.
const MARKED_VERTICES: usize = 500;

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
            Mode::Attach if anchor.role.has_direction() => Some(
                anchor.position
                    + Vec2::from_degrees(anchor.rotation_deg) * (HANDLE_DISTANCE * self.canvas.column()),
            ),
            Mode::Arrange => self.editor.selection_bounds().map(|bounds| {
                vec2(bounds.max.x, bounds.min.y) + vec2(self.canvas.cell().x, -self.canvas.cell().y)
            }),
            _ => None,
        }
    }

    pub(super) fn scale_handle(&self) -> Option<Vec2> {
        self.editor
            .selection_bounds()
            .filter(|_| self.editor.mode == Mode::Arrange)
            .map(|bounds| bounds.max + self.canvas.cell())
    }

    fn marks(&self, theme: &Theme) -> Vec<Mark> {
        let (editor, accent) = (&self.editor, theme.mode_colors.guide);
        let mut marks = Vec::new();
        if editor.mode == Mode::Reshape {
            let vertices = editor.vertices();
            let near =
                vertices.iter().skip(editor.vertex.saturating_sub(MARKED_VERTICES)).take(2 * MARKED_VERTICES);
            marks.extend(near.map(|at| Mark::new(*at, "•", accent)));
            marks.extend(
                vertices
                    .get(editor.vertex)
                    .map(|at| Mark { selected: true, ..Mark::new(*at, "•", theme.gizmos.pivot) }),
            );
        }
        marks.extend(self.scale_handle().map(|at| Mark::new(at, "■", accent)));
        marks.extend(self.turn_handle().map(|at| {
            Mark::new(at, "●", if editor.mode == Mode::Attach { theme.gizmos.pivot } else { accent })
        }));
        if editor.mode == Mode::Attach {
            marks.extend(
                self.visible_anchors()
                    .into_iter()
                    .map(|index| anchor_mark(&editor.prop.anchors[index], index == editor.anchor, theme)),
            );
        }
        if editor.is_whole() {
            let unpictured = |anchor| Mark { pictured: false, ..anchor_mark(anchor, false, theme) };
            marks.extend(editor.prop.anchors.iter().map(unpictured));
        }
        marks
    }

    pub(super) fn draw_canvas(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        let inner =
            surface.frame(area, &self.editor.prop.name, !(self.shows_preview() && self.holding.focused));
        self.canvas.place(inner, surface.env.display);
        let (editor, settings, visible) = (&self.editor, surface.env.settings, self.canvas.visible());
        let anchors = if editor.mode == Mode::Attach { self.visible_anchors() } else { Vec::new() };
        let selection = if editor.mode == Mode::Attach { Vec::new() } else { editor.selection() };
        let handle = self.turn_handle().filter(|_| editor.mode == Mode::Attach);
        let lasso = if let Some(Drag::Lasso { area, .. }) = self.drag { Some(area) } else { None };
        let show_collider = self.tools.show_collider;
        let has_hand = self.tools.show_hand
            && editor.mode == Mode::Attach
            && editor.selected_anchor().role == Role::Grip;
        let hand = has_hand.then(|| (editor.selected_anchor().clone(), surface.env.figure.clone()));
        let state = (
            editor.file().revision(),
            settings,
            &anchors,
            &selection,
            handle,
            lasso,
            show_collider,
            has_hand,
        );
        let marks = self.marks(&surface.env.theme);
        surface.picture(Slot::Main, &self.canvas, (editor.file().path(), state), &marks, || {
            let (prop, anchors, selection) = (editor.prop.clone(), anchors.clone(), selection.clone());
            move |cx: &mut DrawContext<'_>| {
                if settings.show_grid {
                    picture::grid(cx, visible, settings.grid_size);
                }
                let DrawContext { canvas, view, theme, coarse } = cx;
                let line = |color, pixels: f64| Stroke {
                    color,
                    width: if *coarse { 1.0 } else { pixels } / view.zoom(),
                };
                for axis in [
                    [vec2(visible.min.x, 0.0), vec2(visible.max.x, 0.0)],
                    [vec2(0.0, visible.min.y), vec2(0.0, visible.max.y)],
                ] {
                    canvas.stroke(
                        &Geometry::Line(axis.into()),
                        view,
                        line(theme.stage.style.text_color.faded(0.12), 1.0),
                    );
                }
                let is_prop_in_front = hand.as_ref().is_some_and(|(grip, _)| grip.is_in_front());
                if !is_prop_in_front {
                    canvas.shapes(&prop.shapes, view);
                }
                if let Some((grip, figure)) = &hand {
                    gizmos::hand(canvas, grip, figure, view, theme.stage.style.text_color);
                }
                if is_prop_in_front {
                    canvas.shapes(&prop.shapes, view);
                }
                for shape in &selection {
                    canvas.stroke(&prop.shapes[*shape].geometry, view, line(theme.mode_colors.guide, 2.0));
                }
                if show_collider {
                    gizmos::collider(canvas, &prop, view, theme);
                }
                if let Some(area) = lasso {
                    canvas.stroke(
                        &Geometry::Polygon(area.corners().into()),
                        view,
                        line(theme.mode_colors.guide, 1.0),
                    );
                }
                if let Some((selected, handle)) =
                    anchors.last().map(|index| prop.anchors[*index].position).zip(handle)
                {
                    let ring = Geometry::Circle { center: selected, radius: selected.distance(handle) };
                    if !*coarse {
                        canvas.stroke(&ring, view, line(theme.gizmos.pivot.faded(0.3), 1.5));
                    }
                    canvas.stroke(
                        &Geometry::Line(vec![selected, handle]),
                        view,
                        line(theme.gizmos.pivot, 1.5),
                    );
                }
                for index in anchors.iter().filter(|_| !*coarse) {
                    gizmos::marker(canvas, &prop.anchors[*index], view, theme);
                }
                if let Some(selected) = anchors.last().filter(|_| !*coarse) {
                    let ring = Geometry::Circle {
                        center: view.apply(prop.anchors[*selected].position),
                        radius: 15.0,
                    };
                    canvas.stroke(
                        &ring,
                        &Transform::IDENTITY,
                        Stroke { color: theme.gizmos.pivot, width: 2.0 },
                    );
                }
            }
        });
    }
}
