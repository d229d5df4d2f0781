//! The director's overlay: paths, waypoints and drop lines.

use super::canvas::Canvas;
use super::text::Typeface;
use crate::geometry::{Color, Transform, Vec2};
use crate::prop::{Geometry, Stroke};
use crate::scene::Action;
use crate::scene::action::{Aim, Throw, WalkTo};
use crate::sim::{Actor, Run};
use crate::theme::Theme;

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
    let mut starts = [
        run.ground_below(&actor.body).unwrap_or(actor.body.feet()),
        run.scene().objects()[actor.object()].position,
    ];
    let walks = actor.queue.entries().iter().enumerate().filter_map(|(index, entry)| {
        let consumed = entry.status.is_consumed();
        let start = &mut starts[usize::from(consumed)];
        let (at, is_walk) = match *entry.step.action {
            Action::WalkTo(WalkTo { target }) => (target, true),
            Action::Throw(Throw { target }) | Action::Aim(Aim { target }) => (target, false),
            _ => return None,
        };
        let from = if is_walk { std::mem::replace(start, at) } else { *start };
        Some(Waypoint { index, from, at, consumed, is_walk })
    });
    walks.collect()
}

pub(crate) fn waypoint_color(waypoint: &Waypoint, theme: &Theme) -> Color {
    match waypoint.consumed {
        true => theme.overlays.completed_path_color.faded(theme.overlays.completed_path_alpha),
        false => theme.mode_colors.direct,
    }
}

pub(crate) fn paths(canvas: &mut Canvas, run: &Run, view: &Transform, theme: &Theme) {
    let line = &theme.overlays.style_defaults;
    let mut dashed = |from, to, color| {
        canvas.dashed(
            &Geometry::Line(vec![from, to]),
            view,
            Stroke { color, width: line.line_width },
            [line.dash_length, line.dash_gap],
        );
    };
    for actor in run.actors() {
        if let Some(ground) =
            run.ground_below(&actor.body).filter(|ground| ground.y > actor.body.feet().y + 1.0)
        {
            dashed(actor.body.feet(), ground, theme.global.muted_text_color.faded(0.7));
        }
        waypoints(run, actor)
            .iter()
            .for_each(|waypoint| dashed(waypoint.from, waypoint.at, waypoint_color(waypoint, theme)));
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
