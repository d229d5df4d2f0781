//! The director's overlay: paths, routes, waypoints and drop lines.

use super::node::{Drawing, Group};
use super::text::Typeface;
use crate::base::geometry::{Color, Transform, Vec2};
use crate::film::{Plan, Waypoint};
use crate::model::prop::{Geometry, Stroke};
use crate::model::theme::Theme;

pub(crate) fn waypoint_color(waypoint: &Waypoint, theme: &Theme) -> Color {
    if waypoint.consumed {
        theme.overlays.completed_path_color.faded(theme.overlays.completed_path_alpha)
    } else {
        theme.mode_colors.direct
    }
}

fn dashed(drawing: &mut Drawing, points: Vec<Vec2>, view: &Transform, color: Color, theme: &Theme) {
    let line = &theme.overlays.style_defaults;
    let stroke = Stroke { color, width: line.line_width };
    drawing.dashed(&Geometry::Line(points), view, stroke, [line.dash_length, line.dash_gap]);
}

pub(super) fn paths(drawing: &mut Drawing, plans: &[Plan], view: &Transform, theme: &Theme) {
    for plan in plans {
        drawing.begin(Group::Path(plan.figure));
        if let Some(ends) = plan.drop_line {
            dashed(drawing, ends.into(), view, theme.global.muted_text_color.faded(0.7), theme);
        }
        for waypoint in plan.waypoints.iter().filter(|waypoint| !waypoint.is_routed) {
            dashed(drawing, vec![waypoint.from, waypoint.at], view, waypoint_color(waypoint, theme), theme);
        }
    }
    routes(drawing, plans, view, theme);
}

/// The route of each `go_to` that is still to end. A goal that has none gets a straight line in another colour.
pub(crate) fn routes(drawing: &mut Drawing, plans: &[Plan], view: &Transform, theme: &Theme) {
    for plan in plans {
        drawing.begin(Group::Route(plan.figure));
        for journey in &plan.journeys {
            let (points, color) = match &journey.path {
                Some(path) => (path.clone(), theme.mode_colors.direct),
                None => (vec![journey.from, journey.to], theme.stage.missing_color),
            };
            if points.len() > 1 {
                dashed(drawing, points, view, color, theme);
            }
        }
    }
}

/// A disc on each waypoint, with its action's place in the queue.
pub(super) fn badges(drawing: &mut Drawing, plans: &[Plan], view: &Transform, theme: &Theme) {
    let radius = theme.fonts.assignment_badge_radius;
    let face = Typeface::new(theme.font(&theme.stage.style, None), radius * 1.2);
    for plan in plans {
        drawing.begin(Group::Badges(plan.figure));
        for waypoint in &plan.waypoints {
            let center = view.apply(waypoint.at);
            let color = waypoint_color(waypoint, theme);
            drawing.fill(&Geometry::Circle { center, radius }, &Transform::IDENTITY, color);
            let ink = if waypoint.consumed { color } else { color.readable_ink() };
            face.draw(drawing, &waypoint.index.to_string(), center, ink);
        }
    }
}
