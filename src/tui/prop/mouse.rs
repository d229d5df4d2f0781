//! Dragging on the prop editor's canvas.

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::PropScreen;
use crate::editor::prop::Mode;
use crate::editor::{Editor, Outcome};
use crate::geometry::{Rect, Vec2};
use crate::tui::turning::dragged_angle;

/// What the left button holds. Each remembers where it took hold, so that a drag is one change from there.
#[derive(Clone, Copy)]
pub(super) enum Drag {
    Move {
        grabbed: Vec2,
        from: Vec2,
    },
    TurnAnchor,
    TurnShape {
        grabbed: Vec2,
        center: Vec2,
    },
    ScaleShape {
        grabbed: Vec2,
        center: Vec2,
    },
    /// A box that selects what is in it.
    Lasso {
        grabbed: Vec2,
        area: Rect,
    },
}

impl PropScreen {
    pub(super) fn canvas_mouse(&mut self, mouse: MouseEvent, grid: Option<f64>) -> Outcome {
        match (mouse.kind, self.drag) {
            (MouseEventKind::Down(MouseButton::Left), _) if self.canvas.contains(mouse) => {
                self.holding.focused = false;
                self.drag = self.grab(mouse);
                Ok(())
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(drag)) => self.drag_to(drag, mouse, grid),
            _ => Ok(()),
        }
    }

    /// Selects what is under the mouse, and says what dragging from here will do.
    fn grab(&mut self, mouse: MouseEvent) -> Option<Drag> {
        let (grabbed, canvas) = (self.canvas.point(mouse), &self.canvas);
        let nearest = |points: Vec<(usize, Vec2)>| {
            let near = points.into_iter().rev().filter(|(_, point)| canvas.is_near(mouse, *point));
            near.min_by(|a, b| a.1.distance(grabbed).total_cmp(&b.1.distance(grabbed)))
                .map(|(index, _)| index)
        };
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
        let under = self.editor.shape_at(grabbed, canvas.cell().y / 2.0);
        match self.editor.mode {
            Mode::Attach => {
                self.editor.anchor = nearest(
                    self.visible_anchors()
                        .into_iter()
                        .map(|index| (index, self.editor.prop.anchors[index].position))
                        .collect(),
                )?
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
                Some(shape) if self.editor.ticked.contains(&shape) => self.editor.shape = under,
                Some(_) => self.editor.select_only(under),
            },
            Mode::Reshape => match nearest(self.editor.vertices().into_iter().enumerate().collect()) {
                Some(vertex) => self.editor.vertex = vertex,
                None => {
                    (self.editor.shape, self.editor.vertex) = (under.or(self.editor.shape), 0);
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
            // Without the grid, a place is as fine as the zoom lets the mouse tell apart.
            Drag::Move { grabbed, from } => self.editor.move_to(
                (from + at - grabbed).snapped(grid.unwrap_or(if self.canvas.column() < 1.0 {
                    0.1
                } else {
                    1.0
                })),
            ),
            Drag::Lasso { grabbed, .. } => {
                let area = Rect::at(grabbed).union(Rect::at(at));
                self.drag = Some(Drag::Lasso { grabbed, area });
                self.editor.tick_within(area);
                Ok(())
            }
            Drag::TurnAnchor => {
                self.editor.turn_anchor_to(angle((at - self.editor.selected_anchor().position).degrees()))
            }
            Drag::TurnShape { grabbed, center } => self
                .editor
                .transform_selection(angle((at - center).degrees() - (grabbed - center).degrees()), 1.0),
            Drag::ScaleShape { grabbed, center } => self.editor.transform_selection(
                0.0,
                (at.distance(center) / grabbed.distance(center).max(1e-6)).max(0.05),
            ),
        }
    }
}
