//! The mouse on the stage.

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::activity::{Activity, Drag, Placing};
use super::canvas::Handles;
use super::command::{DirectCommand, Panel};
use super::state::StageScreen;
use crate::base::geometry::vec2;
use crate::editor::stage::Mode;
use crate::editor::stage::placement::Stamp;
use crate::editor::{Editor, Outcome};
use crate::film::waypoints;
use crate::model::scene::EntityId;
use crate::tui::context::Context;
use crate::tui::surface::position_of;
use crate::tui::turning::dragged_angle;

/// Many terminals keep Shift with the mouse for selecting text, so Ctrl does the same.
fn locks_axis(mouse: MouseEvent) -> bool {
    mouse.modifiers.intersects(KeyModifiers::SHIFT | KeyModifiers::CONTROL)
}

impl StageScreen {
    /// Any input but the drag itself cancels a drag. Returns whether that is all that the input was for.
    pub(super) fn cancel_drag_unless_continued(&mut self, event: &Event) -> bool {
        let mouse = event.as_mouse_event();
        let kind = mouse.map(|mouse| mouse.kind);
        if !matches!(kind, Some(MouseEventKind::Drag(_))) {
            self.editor.end_gesture();
        }
        match mouse {
            Some(MouseEvent { kind: MouseEventKind::Drag(_) | MouseEventKind::Up(_), .. }) => return false,
            Some(press @ MouseEvent { kind: MouseEventKind::Down(MouseButton::Left), .. }) => {
                self.pressed_at = position_of(press);
            }
            _ => {}
        }
        let is_cancel = kind == Some(MouseEventKind::Down(MouseButton::Right))
            || event.as_key_event().is_some_and(|key| key.code == KeyCode::Esc);
        let was_dragging = self.activity.end_drag();
        was_dragging && is_cancel
    }

    pub(super) fn handle_mouse(&mut self, mouse: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        let is_inside = self.viewport.contains(mouse);
        if is_inside {
            let grid = if self.activity.pick().is_none() { cx.env.settings.grid() } else { None };
            self.cursor = self.viewport.point(mouse).snapped(grid.unwrap_or(1.0));
        }
        if mouse.kind == MouseEventKind::Down(MouseButton::Right) && self.activity.is_pointing() {
            self.escape();
            return Ok(());
        }
        let is_for_view = self.viewport.mouse(mouse);
        let is_on_timeline = self.playback.track.contains(position_of(mouse));
        match mouse.kind {
            _ if is_for_view => {}
            MouseEventKind::Down(MouseButton::Left) if is_inside => self.press(mouse, cx)?,
            MouseEventKind::Down(MouseButton::Left) if is_on_timeline => {
                self.scrub(mouse.column);
                self.begin_drag(Drag::Timeline);
            }
            MouseEventKind::Drag(MouseButton::Left) => self.drag(mouse, cx)?,
            MouseEventKind::Up(MouseButton::Left) => self.release(mouse, cx)?,
            _ => {}
        }
        Ok(())
    }

    /// Does nothing during another activity, so that a rule that is being written is not lost.
    pub(super) fn begin_drag(&mut self, drag: Drag) {
        if matches!(self.activity, Activity::Idle) {
            self.activity = Activity::Dragging(drag);
        }
    }

    fn press(&mut self, mouse: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        match &mut self.activity {
            Activity::Picking { .. } => return self.finish_pick(cx),
            Activity::Placing(Placing { stamp: Stamp::Terrain(_), line_start, is_painting }) => {
                *line_start = line_start.or(Some(self.cursor));
                *is_painting = true;
                return Ok(());
            }
            Activity::Placing(_) => return self.place(self.palette.lock_axis, cx),
            _ => {}
        }
        if let Some((actor, row)) = self.waypoint_under(mouse) {
            self.select_action(actor, row);
            return self.direct_command(DirectCommand::Menu, cx);
        }
        if let Some(drag) = self.grab_handle(mouse).or_else(|| self.grab_object(mouse)) {
            self.begin_drag(drag);
        }
        Ok(())
    }

    /// The figure and the queue row of the waypoint that is under the mouse.
    fn waypoint_under(&self, mouse: MouseEvent) -> Option<(EntityId, usize)> {
        if !self.is_in(Mode::Direct) {
            return None;
        }
        let run = self.editor.run();
        run.actors().iter().rev().find_map(|actor| {
            let mut all = waypoints(run, actor).into_iter();
            let waypoint = all.rfind(|waypoint| self.viewport.is_near(mouse, self.sign_place(waypoint)))?;
            Some((actor.object(), waypoint.index))
        })
    }

    fn grab_handle(&self, mouse: MouseEvent) -> Option<Drag> {
        let Handles { turn, scale } = self.handles()?;
        let object = self.editor.selected_object()?;
        let grabbed = self.viewport.point(mouse);
        let center = object.position;
        if self.viewport.is_near(mouse, turn) {
            return Some(Drag::Turn { grabbed, center, from: object.rotation_deg });
        }
        self.viewport.is_near(mouse, scale).then_some(Drag::Scale { grabbed, center, from: object.scale })
    }

    fn grab_object(&mut self, mouse: MouseEvent) -> Option<Drag> {
        let grabbed = self.viewport.point(mouse);
        let is_editing = self.editor.mode() == Mode::Edit;
        let under =
            self.editor.object_at(grabbed, self.viewport.cell_size().y / 2.0, self.selectable_roles());
        if is_editing || under.is_some() {
            self.editor.selected = under;
        }
        under.map(|index| Drag::Move { grabbed, from: self.editor.scene().objects()[index].position })
    }

    fn drag(&mut self, mouse: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        let columns = isize::from(mouse.column.cast_signed()) - isize::from(self.pressed_at.x.cast_signed());
        let rows = isize::from(mouse.row.cast_signed()) - isize::from(self.pressed_at.y.cast_signed());
        let last_row = self.row_count().saturating_sub(1);
        match &mut self.activity {
            Activity::DraggingCard { has_moved, is_over_stage, .. } => {
                let [cell_width, cell_height] = cx.env.display.cell.map(f64::from);
                let moved = vec2(columns as f64 * cell_width, rows as f64 * cell_height);
                *has_moved |= moved.length() >= cx.env.theme.palette.drag_threshold;
                *is_over_stage = *has_moved && self.viewport.contains(mouse);
            }
            Activity::Placing(Placing { line_start: Some(start), is_painting: true, .. })
                if locks_axis(mouse) =>
            {
                let reach = self.cursor - *start;
                let along_axis =
                    if reach.x.abs() >= reach.y.abs() { vec2(reach.x, 0.0) } else { vec2(0.0, reach.y) };
                self.cursor = *start + along_axis;
            }
            Activity::Dragging(Drag::Timeline) => self.scrub(mouse.column),
            Activity::Dragging(Drag::Row { from, to, .. }) => {
                *to = from.saturating_add_signed(rows).min(last_row)
            }
            &mut Activity::Dragging(drag) => self.drag_object(drag, mouse, cx.env.settings.grid())?,
            _ => {}
        }
        Ok(())
    }

    fn release(&mut self, mouse: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        match self.activity {
            Activity::Placing(Placing { is_painting: true, .. }) => {
                self.place(self.palette.lock_axis || locks_axis(mouse), cx)
            }
            Activity::DraggingCard { tool, has_moved, .. } => {
                self.activity.end_drag();
                if !has_moved {
                    return self.choose_tool(tool, cx);
                }
                if self.viewport.contains(mouse) {
                    let stamp = self.palette.stamp(tool);
                    self.editor.place(&stamp, &self.places(&stamp, None))?;
                }
                Ok(())
            }
            Activity::Dragging(drag) => {
                self.activity = Activity::Idle;
                match drag {
                    Drag::Row { from, to, .. } if from != to && self.panel == Panel::Queue => {
                        self.direct_command(DirectCommand::Reorder(to.cast_signed() - from.cast_signed()), cx)
                    }
                    Drag::Row { from, to, was_selected: true } if from == to => {
                        self.direct_command(DirectCommand::Menu, cx)
                    }
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    fn drag_object(&mut self, drag: Drag, mouse: MouseEvent, grid: Option<f64>) -> Outcome {
        let at = self.viewport.point(mouse);
        self.editor.restart_gesture()?;
        match drag {
            Drag::Move { grabbed, from } if grabbed != at => {
                let position = (from + at - grabbed).snapped(grid.unwrap_or(1.0));
                self.editor.transform(|object| object.position = position)
            }
            Drag::Turn { grabbed, center, from } => {
                let degrees = from + (at - center).degrees() - (grabbed - center).degrees();
                self.editor.transform(|object| object.rotation_deg = dragged_angle(degrees, mouse, grid))
            }
            Drag::Scale { grabbed, center, from } => {
                let factor = at.distance(center) / grabbed.distance(center).max(1.0);
                self.editor.transform(|object| object.scale = (from * factor).snapped(0.05))
            }
            _ => Ok(()),
        }
    }
}
