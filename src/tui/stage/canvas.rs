//! What the stage shows.

use ratatui::layout::{Position, Rect};

use super::direct::Panel;
use super::mouse::Drag;
use super::{StageScreen, keys};
use crate::document::words::Keyword;
use crate::editor::Editor;
use crate::editor::stage::Mode;
use crate::editor::stage::placement::Fit;
use crate::geometry::{Color, Vec2, vec2};
use crate::prop::{Geometry, Stroke};
use crate::render::{Frame, crown, waypoint_color, waypoints};
use crate::scene::Kind;
use crate::theme::{BubbleShape, Theme};
use crate::tui::picture::{self, Easel, Mark, Slot};
use crate::tui::surface::{Surface, width, wrapped};

/// Columns of text in a bubble of characters, and its most lines.
const BUBBLE_SIZE: (u16, usize) = (24, 4);

impl StageScreen {
    /// Where the selected object is turned by, and scaled by.
    pub(super) fn handles(&self) -> Option<[Vec2; 2]> {
        let index =
            self.editor.selected.filter(|_| self.editor.mode() == Mode::Edit && !self.is_pointing())?;
        let (bounds, cell) = (self.editor.run().bounds(index), self.viewport.cell());
        Some([
            vec2(bounds.max.x + cell.x * 1.5, bounds.min.y - cell.y * 0.5),
            bounds.max + vec2(cell.x * 1.5, cell.y * 0.5),
        ])
    }

    /// The outlines of what would be placed, each in the colour of whether it can be.
    fn ghosts(&self, theme: &Theme) -> Vec<(Vec<Vec2>, Color)> {
        let (stamp, places) = match (self.drag, &self.palette.armed) {
            (Some(Drag::Card { card, over_stage: Some(true) }), _) => {
                (self.palette.stamp(card), vec![self.cursor])
            }
            (_, Some(stamp)) => (stamp.clone(), self.palette.places(self.cursor, false)),
            _ => return Vec::new(),
        };
        let (outline, overlays) = (self.editor.outline_of(&stamp), &theme.overlays);
        let ghost = |at: Vec2| {
            let tint = match self.editor.fit(&stamp, at) {
                Fit::Free => &overlays.valid,
                Fit::Same => &overlays.same_type,
                Fit::Blocked => &overlays.invalid,
            };
            (outline.iter().map(|point| *point + at).collect(), tint.color)
        };
        places.into_iter().map(ghost).collect()
    }

    fn marks(&self, theme: &Theme, accent: Color) -> Vec<Mark> {
        let (run, mode) = (self.editor.run(), self.editor.mode());
        let highlighted = if self.pick.as_ref().is_some_and(|pick| !pick.is_for_place()) {
            self.pointed_object()
        } else {
            self.editor.selected.filter(|_| mode != Mode::Play)
        };
        let mut marks = Vec::new();
        for (index, object) in run.scene().objects().iter().enumerate() {
            let (label, color) = match &object.kind {
                Kind::Placeholder { reference } => {
                    (format!("missing {reference}"), theme.stage.missing_color)
                }
                _ if Some(index) == highlighted => (object.id.to_string(), accent),
                Kind::Area { .. } if mode != Mode::Play => (object.id.to_string(), theme.stage.area_color),
                _ => continue,
            };
            // A speaker's name would be under its bubble.
            if run.actor(index).is_none_or(|actor| actor.speech().is_none()) {
                let at = vec2(
                    run.bounds(index).center().x,
                    run.bounds(index).min.y - self.viewport.cell().y * 0.6,
                );
                marks.push(Mark {
                    label, selected: Some(index) == highlighted, ..Mark::new(at, "▼", color)
                });
            }
        }
        for actor in run.actors().iter().filter(|_| mode == Mode::Direct) {
            let is_chosen = |index| {
                Some(actor.object()) == self.editor.selected
                    && self.panel == Panel::Queue
                    && index == self.row
            };
            marks.extend(waypoints(run, actor).iter().map(|waypoint| Mark {
                selected: is_chosen(waypoint.index) && !waypoint.consumed,
                ..Mark::new(waypoint.at, waypoint.index, waypoint_color(waypoint, theme))
            }));
        }
        marks.extend(
            self.handles()
                .into_iter()
                .flatten()
                .zip(["●", "■"])
                .map(|(at, sign)| Mark::new(at, sign, accent)),
        );
        marks.extend(
            self.is_pointing().then(|| Mark { selected: true, ..Mark::new(self.cursor, "+", accent) }),
        );
        marks
    }

    pub(super) fn draw_stage(&mut self, area: Rect, surface: &mut Surface<'_, keys::Command>) {
        let (mode, theme, accent) = (
            self.editor.mode(),
            surface.env.theme.clone(),
            crate::tui::layer::Screen::accent(self, surface.env),
        );
        let inner = surface.frame(area, "", true);
        let mut title = Rect { x: inner.x, width: inner.width, ..crate::tui::surface::row(area, 0) };
        let is_paused = mode == Mode::Direct && self.editor.run().tick() > 0;
        surface.put(
            &mut title,
            &format!(" {}{} ", mode.name().to_uppercase(), if is_paused { " · PAUSED" } else { "" }),
            surface.look.selected,
        );
        surface.put(&mut title, &format!(" {} ", self.editor.scene().contents().name), surface.look.muted);
        self.viewport.place(inner, surface.env.display);

        let (run, settings, visible) = (self.editor.run(), surface.env.settings, self.viewport.visible());
        let (ghosts, marks) = (self.ghosts(&theme), self.marks(&theme, accent));
        let outline =
            self.editor.selected.filter(|_| mode == Mode::Edit).map(|index| match run.actor(index) {
                Some(actor) => actor.body.bounds().corners().into(),
                None => run.scene().objects()[index].placed(&run.transform(index)),
            });
        let guide = match &self.pick {
            Some(pick) if pick.is_for_place() => self.editor.selected_actor().map(|actor| actor.body.feet()),
            _ => self.palette.line_start,
        };
        let guide = guide.map(|from| vec![from, self.cursor]);
        let state = (self.editor.timeline.revision, run.tick(), mode, settings, &ghosts, &outline, &guide);
        surface.picture(Slot::Main, &self.viewport, (self.editor.file().path(), state), &marks, || {
            let (run, ghosts, outline, guide) = (run.clone(), ghosts.clone(), outline.clone(), guide.clone());
            move |easel: &mut Easel<'_>| {
                if settings.show_grid && mode == Mode::Edit {
                    picture::grid(easel, visible, settings.grid_size);
                }
                let Easel { canvas, view, theme, coarse } = easel;
                let frame = Frame {
                    run: &run,
                    theme,
                    view: *view,
                    areas: mode != Mode::Play,
                    paths: mode == Mode::Direct,
                };
                frame.scenery(canvas);
                let line = |color| Stroke { color, width: if *coarse { 1.0 } else { 2.0 } / view.zoom() };
                ghosts.into_iter().for_each(|(outline, color)| {
                    canvas.draw(&Geometry::Polygon(outline), view, Some(color), Some(line(color.opaque())))
                });
                outline
                    .into_iter()
                    .for_each(|outline| canvas.stroke(&Geometry::Polygon(outline), view, line(accent)));
                guide.into_iter().for_each(|ends| {
                    canvas.stroke(&Geometry::Line(ends), view, line(theme.overlays.terrain_guide.color))
                });
                if !*coarse {
                    frame.bubbles(canvas);
                }
            }
        });
        if surface.is_coarse() {
            self.draw_bubbles(surface, &theme);
        }
    }

    /// Speech as characters, with brackets that stand for its bubble's shape.
    fn draw_bubbles(&self, surface: &mut Surface<'_, keys::Command>, theme: &Theme) {
        let area = self.viewport.area;
        for (actor, speech) in
            self.editor.run().actors().iter().filter_map(|actor| Some((actor, actor.speech()?)))
        {
            let Some(head) = self.viewport.cell_of(crown(actor)) else { continue };
            let look = theme.bubble(speech.visual.bubble_style.as_deref());
            let style = surface.look.badge(speech.visual.color.unwrap_or(look.color).opaque());
            let (open, close, tail, style) = match look.shape() {
                BubbleShape::Rounded => (" ", " ", "▼", style),
                BubbleShape::Burst => ("»", "«", "▼", style.bold()),
                BubbleShape::Cloud => ("(", ")", "°", style),
                BubbleShape::Dashed => ("┆", "┆", "┆", style.italic()),
            };
            let lines = wrapped(&speech.text[..speech.text.floor_char_boundary(400)], BUBBLE_SIZE.0);
            let lines = &lines[..lines.len().min(BUBBLE_SIZE.1)];
            let columns = lines.iter().map(|line| width(line)).max().unwrap_or(0);
            let (left, top) = (
                head.x
                    .saturating_sub(columns / 2 + 2)
                    .min(area.right().saturating_sub(columns + 4))
                    .max(area.x),
                head.y.saturating_sub(lines.len() as u16 + 1).max(area.y),
            );
            for (line, y) in lines.iter().zip(top..) {
                let padding = " ".repeat(usize::from(columns - width(line)));
                surface.put(
                    &mut Rect::new(left, y, columns + 4, 1).intersection(area),
                    &format!("{open} {line}{padding} {close}"),
                    style,
                );
            }
            let below = Position::new(head.x, top + lines.len() as u16);
            if let Some(cell) =
                surface.buffer.cell_mut(below).filter(|_| area.contains(below) && below.y < head.y)
            {
                cell.set_symbol(tail).set_fg(style.bg.unwrap_or_default());
            }
        }
    }
}
