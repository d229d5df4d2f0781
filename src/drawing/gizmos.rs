//! Anchor markers, their labels and the hull. Markers keep one size on screen at any zoom.

use super::node::Drawing;
use super::text::Typeface;
use crate::base::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::model::prop::{Anchor, Collider, Geometry, Prop, Role, Stroke};
use crate::model::rig::Figure;
use crate::model::theme::Theme;

/// Pixels from a marker's centre to its label.
const LABEL_GAP: f64 = 19.0;
/// How many rows above or below its marker a label may go.
const MAX_LABEL_ROWS: u8 = 12;

pub(crate) fn role_color(role: Role, theme: &Theme) -> Color {
    let colors = &theme.gizmos;
    match role {
        Role::Pivot => colors.pivot,
        Role::Grip => colors.grip,
        Role::Emitter => colors.emitter,
        Role::Impact => colors.impact,
        Role::Mount => colors.mount,
        Role::Custom => colors.custom,
    }
}

/// Its role's colour, except that a secondary grip has one of its own.
pub(crate) fn anchor_color(anchor: &Anchor, theme: &Theme) -> Color {
    if anchor.is_secondary_grip() { theme.gizmos.secondary_grip } else { role_color(anchor.role, theme) }
}

/// A see-through forearm and hand on a grip, at the figure's size.
pub(crate) fn hand(drawing: &mut Drawing, grip: &Anchor, figure: &Figure, view: &Transform, color: Color) {
    let radius = figure.hand_radius();
    let half_width = figure.line_width / 2.0;
    // One outline, so that no part is tinted twice.
    let to_wrist = (radius * radius - half_width * half_width).max(0.0).sqrt();
    let wrist_deg = vec2(-to_wrist, half_width).degrees();
    // From one side of the wrist, round the front of the hand, to the other.
    let around = (0..=24).map(|step| Vec2::from_degrees(wrist_deg * (f64::from(step) / 12.0 - 1.0)) * radius);
    let elbow = [vec2(-figure.forearm, half_width), vec2(-figure.forearm, -half_width)];
    let placed = view.after(&Transform::new(grip.position, grip.rotation_deg, Vec2::ONE));
    drawing.fill(&Geometry::Polygon(around.chain(elbow).collect()), &placed, color.faded(0.45));
}

/// A role's marker in screen pixels, with the anchor's direction along +X.
fn marker_lines(role: Role) -> Vec<Geometry> {
    let points = |points: &[(f64, f64)]| points.iter().map(|&(x, y)| vec2(x, y)).collect();
    let line = |list: &[(f64, f64)]| Geometry::Line(points(list));
    let ring = |radius| Geometry::Circle { center: Vec2::ZERO, radius };
    match role {
        Role::Pivot => vec![line(&[(-9.0, 0.0), (9.0, 0.0)]), line(&[(0.0, -9.0), (0.0, 9.0)])],
        Role::Grip => [-5.0, 0.0, 5.0]
            .map(|y: f64| line(&[(7.0 - y.abs() * 0.4, y), (14.0 - y.abs() * 0.4, y)]))
            .into_iter()
            .chain([ring(7.0)])
            .collect(),
        Role::Emitter => vec![
            ring(6.0),
            line(&[(0.0, -10.0), (0.0, -4.0)]),
            line(&[(0.0, 10.0), (0.0, 4.0)]),
            line(&[(-10.0, 0.0), (-4.0, 0.0)]),
            line(&[(4.0, 0.0), (22.0, 0.0)]),
            line(&[(17.0, -4.0), (22.0, 0.0), (17.0, 4.0)]),
        ],
        Role::Impact => vec![
            Geometry::Polygon(points(&[(8.0, 0.0), (0.0, 8.0), (-8.0, 0.0), (0.0, -8.0)])),
            line(&[(-8.0, 8.0), (8.0, -8.0)]),
        ],
        Role::Mount => vec![ring(8.0), ring(1.0)],
        Role::Custom => vec![Geometry::Polygon(
            (0..6).map(|corner| Vec2::from_degrees(60.0 * f64::from(corner)) * 8.0).collect(),
        )],
    }
}

/// `placed` takes the prop's own points to the picture.
pub(crate) fn marker(drawing: &mut Drawing, anchor: &Anchor, placed: &Transform, theme: &Theme) {
    let degrees = anchor.heading(placed).degrees();
    let view = Transform::new(placed.apply(anchor.position), degrees, Vec2::ONE);
    for (color, width) in [(theme.gizmos.halo, 5.0), (anchor_color(anchor, theme), 2.0)] {
        for line in marker_lines(anchor.role) {
            drawing.stroke(&line, &view, Stroke { color, width });
        }
    }
}

pub(crate) fn collider(drawing: &mut Drawing, prop: &Prop, placed: &Transform, theme: &Theme) {
    let Some(Collider { hull, outline }) = prop.collider() else { return };
    let color = theme.gizmos.hull;
    for part in outline.iter().flat_map(|outline| &outline.parts) {
        drawing.stroke(
            &Geometry::Polygon(part.clone()),
            placed,
            Stroke { color: color.faded(0.4), width: 1.0 },
        );
    }
    for border in outline.map_or(vec![hull], |outline| outline.borders) {
        drawing.dashed(&Geometry::Polygon(border), placed, Stroke { color, width: 1.5 }, [5.0, 5.0]);
    }
}

/// Names each anchor beside its marker, in the first place that covers no marker and nothing that is `taken`.
pub(crate) fn labels(
    drawing: &mut Drawing,
    anchors: &[Anchor],
    placed: &Transform,
    theme: &Theme,
    taken: &mut Vec<Rect>,
) {
    let face = Typeface::new(theme.font(&theme.stage.style, None), theme.fonts.sizes.asset_badge);
    let markers: Vec<_> = anchors.iter().map(|anchor| placed.apply(anchor.position)).collect();
    taken.extend(markers.iter().map(|at| Rect::at(*at).grown(10.0)));
    for (anchor, at) in anchors.iter().zip(markers) {
        if !drawing.bounds().overlaps(Rect::at(at)) {
            continue;
        }
        let size = vec2(face.width(&anchor.id) + 8.0, face.line_height() + 2.0);
        let place = |(side, row): (f64, f64)| {
            let center = at + vec2(side * (LABEL_GAP + size.x / 2.0), row * (size.y + 3.0));
            Rect::centered(center, size).moved_into(drawing.bounds().grown(-2.0))
        };
        let mut places = (1..=MAX_LABEL_ROWS)
            .flat_map(|row| [-f64::from(row), f64::from(row)])
            .flat_map(|row| [(1.0, row), (-1.0, row)])
            .map(place);
        let free = places.find(|label| !taken.iter().any(|other| other.overlaps(*label)));
        let Some(label) = free else { continue };
        taken.push(label);
        let color = anchor_color(anchor, theme);
        let corner = Rect::at(at).moved_into(label).min;
        let leader = Geometry::Line(vec![at + (corner - at).direction().unwrap_or_default() * 11.0, corner]);
        drawing.stroke(&leader, &Transform::IDENTITY, Stroke { color, width: 1.0 });
        drawing.panel(label, 4.0, theme.gizmos.halo, None);
        face.draw(drawing, &anchor.id, label.center(), color);
    }
}
