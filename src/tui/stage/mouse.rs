//! The mouse on the stage.

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::StageScreen;
use super::direct::Panel;
use crate::document::words::Keyword;
use crate::editor::stage::Mode;
use crate::editor::stage::placement::Stamp;
use crate::editor::{Editor, Outcome};
use crate::geometry::Vec2;
use crate::render::waypoints;
use crate::scene::ObjectRole;
use crate::tui::layer::Context;
use crate::tui::turning::dragged_angle;

#[derive(Clone, Copy)]
pub(super) enum Drag {
    Move {
        grabbed: Vec2,
        from: Vec2,
    },
    Turn {
        grabbed: Vec2,
        center: Vec2,
        from: f64,
    },
    Scale {
        grabbed: Vec2,
        center: Vec2,
        from: Vec2,
    },
    /// `over_stage` is `None` until the mouse has moved.
    Card {
        card: usize,
        over_stage: Option<bool>,
    },
    Paint,
    Timeline,
}

impl StageScreen {
    pub(super) fn stage_mouse(&mut self, mouse: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        let (at, inside, grid) =
            (self.viewport.point(mouse), self.viewport.contains(mouse), cx.env.settings.grid());
        let shift = mouse.modifiers.contains(KeyModifiers::SHIFT);
        if inside {
            self.cursor = at.snapped(grid.filter(|_| self.pick.is_none()).unwrap_or(1.0));
            if let (true, Some(start), Some(Drag::Paint)) = (shift, self.palette.line_start, self.drag) {
                self.cursor = self.palette.places(self.cursor, true).pop().unwrap_or(start);
            }
        }
        match (mouse.kind, self.drag) {
            (MouseEventKind::Down(MouseButton::Right), _) if self.is_pointing() => self.escape(),
            _ if self.viewport.mouse(mouse) => {}
            (MouseEventKind::Down(MouseButton::Left), _) if inside => return self.press(mouse, cx),
            (MouseEventKind::Down(MouseButton::Left), _)
                if !self.transport.track.contains(Position::new(mouse.column, mouse.row)) => {}
            (MouseEventKind::Down(MouseButton::Left), _)
            | (MouseEventKind::Drag(MouseButton::Left), Some(Drag::Timeline)) => {
                self.drag = Some(Drag::Timeline);
                self.scrub(mouse.column);
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(Drag::Card { card, .. })) => {
                self.drag = Some(Drag::Card { card, over_stage: Some(inside) })
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(drag)) => return self.drag_to(drag, mouse, grid),
            (MouseEventKind::Up(MouseButton::Left), Some(drag)) => {
                self.drag = None;
                match drag {
                    Drag::Card { card, over_stage: None } => self.arm(card, cx)?,
                    Drag::Card { card, .. } if inside => {
                        _ = self.editor.place(&self.palette.stamp(card), &[self.cursor])?
                    }
                    Drag::Paint => self.place(shift, cx)?,
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn press(&mut self, mouse: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        match self.palette.armed {
            _ if self.pick.is_some() => return self.finish_pick(cx),
            Some(Stamp::Terrain(_)) => {
                (self.palette.line_start, self.drag) =
                    (self.palette.line_start.or(Some(self.cursor)), Some(Drag::Paint));
                return Ok(());
            }
            Some(_) => return self.place(false, cx),
            None => {}
        }
        let (grabbed, run, viewport) = (self.viewport.point(mouse), self.editor.run(), &self.viewport);
        let mut all = run
            .actors()
            .iter()
            .flat_map(|actor| waypoints(run, actor).into_iter().map(|waypoint| (actor.object(), waypoint)));
        let waypoint = all
            .rfind(|(_, waypoint)| viewport.is_near(mouse, waypoint.at))
            .filter(|_| self.editor.mode() == Mode::Direct && self.draft.is_none());
        if let Some((actor, waypoint)) = waypoint {
            (self.editor.selected, self.panel, self.row) = (Some(actor), Panel::Queue, waypoint.index);
            return self.action_menu(cx);
        }
        if let Some(([turn, scale], object)) = self.handles().zip(self.editor.selected_object()) {
            self.drag = viewport.is_near(mouse, turn).then_some(Drag::Turn {
                grabbed,
                center: object.position,
                from: object.rotation_deg,
            });
            self.drag = self.drag.or(viewport.is_near(mouse, scale).then_some(Drag::Scale {
                grabbed,
                center: object.position,
                from: object.scale,
            }));
        }
        if self.drag.is_none() {
            let roles =
                if self.editor.mode() == Mode::Edit { ObjectRole::ALL } else { &[ObjectRole::Stickman] };
            let under = self.editor.object_at(grabbed, viewport.cell().y / 2.0, roles);
            let kept = self.editor.selected.filter(|_| self.editor.mode() != Mode::Edit);
            self.editor.selected = under.or(kept);
            self.drag = under
                .map(|index| Drag::Move { grabbed, from: self.editor.scene().objects()[index].position });
        }
        Ok(())
    }

    fn drag_to(&mut self, drag: Drag, mouse: MouseEvent, grid: Option<f64>) -> Outcome {
        let at = self.viewport.point(mouse);

        self.editor.restart_gesture()?;
        match drag {
            Drag::Move { grabbed, from } if grabbed != at => self
                .editor
                .transform(|object| object.position = (from + at - grabbed).snapped(grid.unwrap_or(1.0))),
            Drag::Turn { grabbed, center, from } => self.editor.transform(|object| {
                object.rotation_deg =
                    dragged_angle(from + (at - center).degrees() - (grabbed - center).degrees(), mouse, grid)
            }),
            Drag::Scale { grabbed, center, from } => {
                let factor = at.distance(center) / grabbed.distance(center).max(1.0);
                self.editor.transform(|object| object.scale = (from * factor).snapped(0.05))
            }
            _ => Ok(()),
        }
    }
}
