//! The mouse in the prop editor.

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::command::Command;
use super::state::{Drag, PropScreen};
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::editor::prop::Mode;
use crate::editor::{Editor, Outcome};
use crate::tui::context::Context;
use crate::tui::key_menus::menu_of;
use crate::tui::surface::position_of;
use crate::tui::turning::dragged_angle;

/// The smallest factor that one drag scales by, so that a shape can't vanish.
const MIN_DRAG_SCALE: f64 = 0.05;

impl PropScreen {
    pub(super) fn handle_mouse(&mut self, mouse: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        let is_right_click = self.is_right_click && mouse.kind == MouseEventKind::Up(MouseButton::Right);
        self.is_right_click = mouse.kind == MouseEventKind::Down(MouseButton::Right);
        if self.shows_preview() && self.drag.is_none() {
            let is_for_preview = self.holding.mouse(mouse, &self.editor, &cx.env.theme);
            if is_for_preview {
                return Ok(());
            }
        }
        self.pointer = self.canvas.contains(mouse).then(|| self.canvas.point(mouse));
        let is_for_view = self.canvas.mouse(mouse);
        match (mouse.kind, self.drag) {
            _ if is_for_view => Ok(()),
            _ if is_right_click => self.open_menu(mouse, cx),
            (MouseEventKind::Down(MouseButton::Left), _) if self.canvas.contains(mouse) => {
                self.holding.focused = false;
                self.drag = self.grab(mouse);
                Ok(())
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(drag)) => {
                self.drag_to(drag, mouse, cx.env.settings.grid())
            }
            _ => Ok(()),
        }
    }

    /// Selects what is under the mouse, on the canvas or in the list, and offers what can be done with it.
    fn open_menu(&mut self, mouse: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        use Command::{Add, Delete, Duplicate, Mirror, Presets, Rename, Reorder, Select, TickAll};
        let row = self.rows.iter().find(|(place, _)| place.contains(position_of(mouse)));
        match row {
            Some(&(_, index)) => self.edit(Select(index), cx)?,
            None if self.canvas.contains(mouse) => _ = self.grab(mouse),
            None => return Ok(()),
        }
        self.holding.focused = false;
        let (title, commands): (&str, &[Command]) = match self.editor.mode {
            Mode::Attach => (&self.editor.selected_anchor().id, &[Rename, Delete, Add, Presets]),
            Mode::Arrange if self.editor.shape.is_none() => ("Canvas", &[Add, TickAll]),
            Mode::Arrange => (
                "Shape",
                &[
                    Duplicate,
                    Reorder(1),
                    Reorder(-1),
                    Mirror(vec2(-1.0, 1.0)),
                    Mirror(vec2(1.0, -1.0)),
                    Delete,
                    Add,
                ],
            ),
            Mode::Reshape => ("Vertex", &[Add, Delete]),
        };
        cx.ask(menu_of(title, self, commands))
    }

    /// Of some numbered points, the nearest that is at the mouse. The last wins a tie.
    fn nearest(
        &self,
        mouse: MouseEvent,
        points: impl DoubleEndedIterator<Item = (usize, Vec2)>,
    ) -> Option<usize> {
        let at = self.canvas.point(mouse);
        let near = points.rev().filter(|(_, point)| self.canvas.is_near(mouse, *point));
        let (index, _) = near.min_by(|(_, a), (_, b)| a.distance(at).total_cmp(&b.distance(at)))?;
        Some(index)
    }

    /// Selects what is under the mouse, and says what dragging from here will do.
    fn grab(&mut self, mouse: MouseEvent) -> Option<Drag> {
        let grabbed = self.canvas.point(mouse);
        let canvas = &self.canvas;
        let center = self.editor.position().unwrap_or_default();
        if self.turn_handle().is_some_and(|handle| canvas.is_near(mouse, handle)) {
            return Some(if self.editor.mode == Mode::Attach {
                Drag::TurnAnchor
            } else {
                Drag::TurnShape { grabbed, center }
            });
        }
        if self.scale_handle().is_some_and(|handle| canvas.is_near(mouse, handle)) {
            return Some(Drag::ScaleShape { grabbed, center });
        }
        let under = self.editor.shape_at(grabbed, canvas.cell_size().y / 2.0);
        match self.editor.mode {
            Mode::Attach => {
                let anchors = &self.editor.prop.anchors;
                let points = self.visible_anchors().into_iter().map(|index| (index, anchors[index].position));
                self.editor.anchor = self.nearest(mouse, points)?;
            }
            Mode::Arrange => match under {
                None => {
                    self.editor.select_only(None);
                    return Some(Drag::Lasso { grabbed, area: Rect::at(grabbed) });
                }
                Some(shape) if mouse.modifiers.intersects(KeyModifiers::SHIFT | KeyModifiers::CONTROL) => {
                    self.editor.ticked = self.editor.selection().into_iter().collect();
                    self.editor.toggle_tick(shape);
                    return None;
                }
                Some(shape) if self.editor.ticked.contains(&shape) => self.editor.set_current_shape(under),
                Some(_) => self.editor.select_only(under),
            },
            Mode::Reshape => match self.nearest(mouse, self.editor.vertices().into_iter().enumerate()) {
                Some(vertex) => self.editor.vertex = vertex,
                None => {
                    self.editor.shape = under.or(self.editor.shape);
                    self.editor.vertex = 0;
                    return None;
                }
            },
        }
        self.editor.position().map(|from| Drag::Move { grabbed, from })
    }

    fn drag_to(&mut self, drag: Drag, mouse: MouseEvent, grid: Option<f64>) -> Outcome {
        self.editor.restart_gesture()?;
        let at = self.canvas.point(mouse);
        let angle = |degrees| dragged_angle(degrees, mouse, grid);
        match drag {
            Drag::Move { grabbed, .. } if grabbed == at => Ok(()),
            Drag::Move { grabbed, from } => {
                // Without the grid, a place is as fine as the zoom lets the mouse tell apart.
                let finest = if self.canvas.column_width() < 1.0 { 0.1 } else { 1.0 };
                self.editor.move_to((from + at - grabbed).snapped(grid.unwrap_or(finest)))
            }
            Drag::Lasso { grabbed, .. } => {
                let area = Rect::at(grabbed).union(Rect::at(at));
                self.drag = Some(Drag::Lasso { grabbed, area });
                self.editor.tick_within(area);
                Ok(())
            }
            Drag::TurnAnchor => {
                self.editor.turn_anchor_to(angle((at - self.editor.selected_anchor().position).degrees()))
            }
            Drag::TurnShape { grabbed, center } => {
                let turned = (at - center).degrees() - (grabbed - center).degrees();
                self.editor.transform_selection(angle(turned), 1.0)
            }
            Drag::ScaleShape { grabbed, center } => {
                let factor = at.distance(center) / grabbed.distance(center).max(1e-6);
                self.editor.transform_selection(0.0, factor.max(MIN_DRAG_SCALE))
            }
        }
    }
}
