//! What the stage shows.

use ratatui::layout::Rect;

use super::activity::{Activity, Placing};
use super::command::{Command, Panel};
use super::state::StageScreen;
use crate::base::geometry::{Color, Rect as Bounds, Transform, Vec2, vec2};
use crate::drawing::{Stage, routes, waypoint_color};
use crate::editor::stage::Mode;
use crate::editor::stage::placement::Fit;
use crate::editor::{Editor, GridSettings};
use crate::film::{Still, Waypoint, waypoints};
use crate::model::prop::Geometry;
use crate::model::scene::ObjectKind;
use crate::model::theme::Theme;
use crate::sim::Run;
use crate::tui::picture;
use crate::tui::raster::{DrawContext, Mark, Slot};
use crate::tui::surface::Surface;

/// In a larger crowd, only the selected figure has a tag.
const MAX_TAGGED_FIGURES: usize = 12;
/// Screen pixels of the theme's dashes to one dot of a block picture.
const PIXELS_PER_DOT: f64 = 4.0;
/// Tags besides the selected object's. More would hide the scene.
const MAX_TAGS: usize = 100;

/// Where the selected object is dragged by, to turn it and to scale it.
pub(super) struct Handles {
    pub turn: Vec2,
    pub scale: Vec2,
}

/// The outline of something that would be placed, in the colour of whether it can be.
#[derive(Clone, Debug)]
struct Ghost {
    outline: Vec<Vec2>,
    color: Color,
}

/// What the stage's picture shows besides the run.
#[derive(Clone, Debug)]
struct Overlay {
    mode: Mode,
    accent: Color,
    settings: GridSettings,
    visible: Bounds,
    ghosts: Vec<Ghost>,
    selection: Option<Vec<Vec2>>,
    guide: Option<Vec<Vec2>>,
}

impl Overlay {
    fn draw(self, run: &Run, cx: &mut DrawContext<'_>) {
        let DrawContext { view, theme, coarse, .. } = *cx;
        if self.settings.show_grid && self.mode == Mode::Edit {
            picture::grid(cx, self.visible, self.settings.grid_size);
        }
        let is_directing = self.mode == Mode::Direct;
        let still = if is_directing { Still::of(run).with_plans(run) } else { Still::of(run) };
        // In blocks, a path would only blur the ground and the feet.
        let stage = Stage {
            still: &still,
            theme,
            view,
            areas: self.mode != Mode::Play,
            paths: is_directing && !coarse,
        };
        stage.scenery(cx.drawing);
        if is_directing && coarse {
            // A route is worth seeing even so, a little above the ground.
            routes(
                cx.drawing,
                &still.plans,
                &Transform { origin: view.origin - vec2(0.0, 2.0), ..view },
                theme,
            );
        }
        for Ghost { outline, color } in self.ghosts {
            let pen = cx.pen(color.opaque(), 2.0);
            cx.drawing.draw(&Geometry::Polygon(outline), &view, Some(color), Some(pen));
        }
        if let Some(outline) = self.selection {
            cx.outline(&Geometry::Polygon(outline), self.accent, 2.0);
        }
        if let Some(ends) = self.guide {
            let style = &theme.overlays.terrain_guide;
            let unit = view.zoom() * if coarse { PIXELS_PER_DOT } else { 1.0 };
            let dash = [style.line.dash_length / unit, style.line.dash_gap / unit];
            let pen = cx.pen(style.color, style.line.line_width);
            cx.drawing.dashed(&Geometry::Line(ends), &view, pen, dash);
        }
        if !coarse {
            stage.bubbles(cx.drawing);
        }
    }
}

impl StageScreen {
    pub(super) fn handles(&self) -> Option<Handles> {
        if !self.is_in(Mode::Edit) {
            return None;
        }
        let outline = self.selection_outline()?;
        let bounds = Bounds::around(outline)?;
        let cell = self.viewport.cell_size();
        Some(Handles {
            turn: vec2(bounds.max.x + cell.x * 1.5, bounds.min.y - cell.y * 0.5),
            scale: bounds.max + vec2(cell.x * 1.5, cell.y * 0.5),
        })
    }

    fn selection_outline(&self) -> Option<Vec<Vec2>> {
        let run = self.editor.run();
        if self.editor.mode() != Mode::Edit {
            return None;
        }
        let index = self.editor.selected?;
        Some(match run.actor(index) {
            Some(actor) => actor.body.bounds().corners().into(),
            None => run.entities()[index].silhouette(&run.transform(index)),
        })
    }

    /// Where a waypoint's number is. That of a walk is in the ground, clear of the feet that go there.
    pub(super) fn sign_place(&self, waypoint: &Waypoint) -> Vec2 {
        let below = waypoint.at + vec2(0.0, self.viewport.cell_size().y / 2.0);
        if waypoint.is_walk && self.viewport.cell_of(below).is_some() { below } else { waypoint.at }
    }

    fn ghosts(&self, theme: &Theme) -> Vec<Ghost> {
        let (stamp, line_start) = match &self.activity {
            Activity::DraggingCard { tool, is_over_stage: true, .. } => (self.palette.stamp(*tool), None),
            Activity::Placing(Placing { stamp, line_start, .. }) => (stamp.clone(), *line_start),
            _ => return Vec::new(),
        };
        let places = self.places(&stamp, line_start);
        let outline = self.editor.outline_of(&stamp);
        let overlays = &theme.overlays;
        let ghost = |at: Vec2| {
            let tint = match self.editor.fit(&stamp, at) {
                Fit::Free => &overlays.valid,
                Fit::Same => &overlays.same_type,
                Fit::Blocked => &overlays.invalid,
            };
            Ghost { outline: outline.iter().map(|point| *point + at).collect(), color: tint.color }
        };
        places.into_iter().map(ghost).collect()
    }

    /// The top of an object, or of what it holds up.
    fn tag_place(&self, bounds: Bounds, carried: &[Bounds]) -> Vec2 {
        let held = carried.iter().filter(|held| held.overlaps(bounds));
        let top = held.map(|held| held.min.y).fold(bounds.min.y, f64::min);
        let top_row = self.viewport.visible().min.y + self.viewport.cell_size().y / 2.0;
        vec2(bounds.center().x, top.max(top_row).min(bounds.max.y))
    }

    fn tags(&self, theme: &Theme) -> Vec<Mark> {
        let run = self.editor.run();
        let mode = self.editor.mode();
        let highlighted = match self.activity.pick() {
            Some(pick) if !pick.is_for_place() => self.pointed_object(),
            Some(_) => self.directed_figure(),
            None if mode == Mode::Play || self.activity.placing().is_some() => None,
            None => self.editor.selected,
        };
        let names_figures = mode != Mode::Play && run.actors().len() <= MAX_TAGGED_FIGURES;
        let carried = run.entities().ids().filter(|prop| run.is_carried(*prop));
        let carried: Vec<_> = carried.map(|prop| run.bounds(prop)).collect();
        let mut tags = Vec::new();
        let visible = self.viewport.visible();
        for (index, object) in run.entities().with_ids() {
            let is_buried = mode == Mode::Edit && self.editor.is_buried(index);
            let (label, color) = match &object.kind {
                ObjectKind::Placeholder { reference } => {
                    (format!("missing {reference}"), theme.stage.missing_color)
                }
                _ if is_buried => (format!("{} is buried", object.id), theme.stage.missing_color),
                _ if Some(index) == highlighted => (object.id.to_string(), self.mode_color(theme)),
                ObjectKind::Area { .. } if mode != Mode::Play => {
                    (object.id.to_string(), theme.stage.area_color)
                }
                ObjectKind::Stickman { .. } if names_figures => {
                    (object.id.to_string(), theme.stage.style.muted_text_color)
                }
                _ => continue,
            };
            // A speaker's name would be under its bubble.
            let is_speaking = run.actor(index).is_some_and(|actor| actor.speech().is_some());
            let selected = Some(index) == highlighted;
            if !is_speaking && (selected || tags.len() < MAX_TAGS) && run.bounds(index).overlaps(visible) {
                let at = self.tag_place(run.bounds(index), &carried);
                tags.push(Mark { selected, ..Mark::tag(at, label, color) });
            }
        }
        tags.sort_by_key(|tag| tag.selected);
        tags
    }

    fn marks(&self, theme: &Theme) -> Vec<Mark> {
        let run = self.editor.run();
        let accent = self.mode_color(theme);
        let mut marks = self.tags(theme);
        let directed = if self.editor.mode() == Mode::Direct { run.actors() } else { &[] };
        for actor in directed {
            let is_shown = Some(actor.object()) == self.directed_figure() && self.panel == Panel::Queue;
            for waypoint in waypoints(run, actor) {
                let is_aside = !is_shown && !waypoint.consumed;
                let color = if is_aside {
                    theme.stage.style.muted_text_color
                } else {
                    waypoint_color(&waypoint, theme)
                };
                let selected = is_shown && waypoint.index == self.row && !waypoint.consumed;
                marks.push(Mark { selected, ..Mark::new(self.sign_place(&waypoint), waypoint.index, color) });
            }
        }
        if let Some(Handles { turn, scale }) = self.handles() {
            marks.extend([Mark::new(turn, "●", accent), Mark::new(scale, "■", accent)]);
        }
        if self.activity.is_pointing() {
            marks.push(Mark { selected: true, ..Mark::new(self.cursor, "+", accent) });
        }
        marks
    }

    /// From where a walk or a line of terrain starts, to the cursor.
    fn guide(&self) -> Option<Vec<Vec2>> {
        let start = match &self.activity {
            Activity::Picking { pick, .. } => self.start_of_pick(pick)?,
            Activity::Placing(placing) => placing.line_start?,
            _ => return None,
        };
        Some(vec![start, self.cursor])
    }

    pub(super) fn draw_stage(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        self.viewport.place(area, surface.env.display);
        self.look_through_camera(&surface.env.theme);
        let theme = surface.env.theme.clone();
        // In blocks, a box round a figure would hide its limbs. Its tag shows that it is selected.
        let would_hide_limbs = surface.is_coarse() && self.editor.selected_actor().is_some();
        let is_boxed = self.activity.placing().is_none() && !would_hide_limbs;
        let overlay = Overlay {
            mode: self.editor.mode(),
            accent: self.mode_color(&theme),
            settings: surface.env.settings,
            visible: self.viewport.visible(),
            ghosts: self.ghosts(&theme),
            selection: if is_boxed { self.selection_outline() } else { None },
            guide: self.guide(),
        };
        let run = self.editor.run();
        let marks = self.marks(&theme);
        let state = (self.editor.timeline.revision, run.tick(), &overlay);
        surface.picture(Slot::Main, &self.viewport, self.editor.file().path(), state, &marks, || {
            let run = run.clone();
            let overlay = overlay.clone();
            move |cx: &mut DrawContext<'_>| overlay.draw(&run, cx)
        });
        if surface.is_coarse() {
            self.draw_bubbles(surface, &theme);
        }
    }
}
