//! The director's overlay: paths, routes, waypoints and drop lines.

use super::canvas::Canvas;
use super::text::Typeface;
use crate::base::geometry::{Color, Transform, Vec2, vec2};
use crate::model::prop::{Geometry, Stroke};
use crate::model::scene::Action;
use crate::model::scene::action::{Aim, GoTo, Jump, Throw, WalkTo};
use crate::model::theme::Theme;
use crate::sim::{Actor, Run};

/// Whether a film shows what the director sees: areas, paths and waypoints.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overlay {
    Shown,
    Hidden,
}

/// The target of one authored action, and where the figure is before it.
pub(crate) struct Waypoint {
    /// The action's place in its queue.
    pub index: usize,
    pub from: Vec2,
    pub at: Vec2,
    pub consumed: bool,
    /// Otherwise it is the target of a throw or an aim, and the figure stays where it is.
    pub is_walk: bool,
}

/// Consumed walks chain on from where the figure began. The rest chain on from the ground under it now.
pub(crate) fn waypoints(run: &Run, actor: &Actor) -> Vec<Waypoint> {
    let mut consumed_start = run.scene().objects()[actor.object()].position;
    let mut pending_start = run.ground_below(&actor.body).unwrap_or(actor.body.feet());
    let mut waypoints = Vec::new();
    for (index, entry) in actor.queue.entries().iter().enumerate() {
        let consumed = entry.status.is_consumed();
        let start = if consumed { &mut consumed_start } else { &mut pending_start };
        match *entry.step.action {
            Action::WalkTo(WalkTo { target, .. })
            | Action::GoTo(GoTo { target: Some(target), .. })
            | Action::Jump(Jump { target: Some(target) }) => {
                waypoints.push(Waypoint { index, from: *start, at: target, consumed, is_walk: true });
                *start = target;
            }
            Action::GoTo(GoTo { object: Some(ref object), .. }) => {
                let bounds = run.bounds(object.index);
                *start = vec2(bounds.center().x, bounds.max.y);
            }
            Action::Throw(Throw { target }) | Action::Aim(Aim { target }) => {
                waypoints.push(Waypoint { index, from: *start, at: target, consumed, is_walk: false });
            }
            _ => {}
        }
    }
    waypoints
}

pub(crate) fn waypoint_color(waypoint: &Waypoint, theme: &Theme) -> Color {
    if waypoint.consumed {
        theme.overlays.completed_path_color.faded(theme.overlays.completed_path_alpha)
    } else {
        theme.mode_colors.direct
    }
}

fn dashed(canvas: &mut Canvas, points: Vec<Vec2>, view: &Transform, color: Color, theme: &Theme) {
    let line = &theme.overlays.style_defaults;
    let stroke = Stroke { color, width: line.line_width };
    canvas.dashed(&Geometry::Line(points), view, stroke, [line.dash_length, line.dash_gap]);
}

pub(crate) fn paths(canvas: &mut Canvas, run: &Run, view: &Transform, theme: &Theme) {
    for actor in run.actors() {
        let feet = actor.body.feet();
        if let Some(ground) = run.ground_below(&actor.body).filter(|ground| ground.y > feet.y + 1.0) {
            dashed(canvas, vec![feet, ground], view, theme.global.muted_text_color.faded(0.7), theme);
        }
        let is_straight = |waypoint: &Waypoint| {
            !matches!(*actor.queue.entries()[waypoint.index].step.action, Action::GoTo(_))
        };
        for waypoint in waypoints(run, actor).into_iter().filter(is_straight) {
            dashed(canvas, vec![waypoint.from, waypoint.at], view, waypoint_color(&waypoint, theme), theme);
        }
    }
    routes(canvas, run, view, theme);
}

/// The route of each `go_to` that is still to end. A goal that has none gets a straight line in another colour.
pub(crate) fn routes(canvas: &mut Canvas, run: &Run, view: &Transform, theme: &Theme) {
    for actor in run.actors() {
        for journey in run.journeys(actor) {
            let (points, color) = match journey.path {
                Some(path) => (path, theme.mode_colors.direct),
                None => (vec![journey.from, journey.to], theme.stage.missing_color),
            };
            if points.len() > 1 {
                dashed(canvas, points, view, color, theme);
            }
        }
    }
}

/// A disc on each waypoint, with its action's place in the queue.
pub(super) fn badges(canvas: &mut Canvas, run: &Run, view: &Transform, theme: &Theme) {
    let radius = theme.fonts.assignment_badge_radius;
    let face = Typeface::new(theme.font(&theme.stage.style, None), radius * 1.2);
    for waypoint in run.actors().iter().flat_map(|actor| waypoints(run, actor)) {
        let (center, color) = (view.apply(waypoint.at), waypoint_color(&waypoint, theme));
        canvas.fill(&Geometry::Circle { center, radius }, &Transform::IDENTITY, color);
        let ink = if waypoint.consumed { color } else { color.readable_ink() };
        face.draw(canvas, &waypoint.index.to_string(), center, ink);
    }
}
