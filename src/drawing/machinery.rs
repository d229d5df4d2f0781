//! Joints, and what comes out of emitters.

use super::node::{Drawing, Group};
use crate::base::geometry::{Color, Transform, Vec2};
use crate::film::{Link, Still};
use crate::model::prop::{EmitterKind, Geometry, Stroke};
use crate::model::scene::JointKind;
use crate::model::theme::Theme;
use crate::sim::{Glow, Spray};

const INK: Color = Color::hex(0x2b2533ff);
const HEMP: Color = Color::hex(0xd9b26fff);
const STEEL: Color = Color::hex(0xb4c2d1ff);
const LAMPLIGHT: Color = Color::hex(0xffdf6bff);
const WATER: Color = Color::hex(0x4aa3e8ff);
const PIN_RADIUS: f64 = 6.0;
/// A light is this many cones, each shorter than the last, so that it fades with distance.
const LIGHT_CONES: u8 = 10;
const CONE_OPACITY: f64 = 0.075;
/// Pixels a second, each second. A spray that falls more gently is foam, which swells as it goes.
const FOAM_GRAVITY: f64 = 490.0;

/// Ropes, springs and rails, which go behind the props that they join.
pub(super) fn lines(drawing: &mut Drawing, still: &Still, view: &Transform) {
    for link in &still.links {
        let core = match link.kind {
            JointKind::Rope => HEMP,
            JointKind::Spring | JointKind::Slider => STEEL,
            JointKind::Hinge | JointKind::Weld => continue,
        };
        drawing.begin(Group::Joint(link.id));
        let line = Geometry::Line(link.line.clone());
        drawing.stroke(&line, view, Stroke { color: INK, width: 6.5 });
        drawing.stroke(&line, view, Stroke { color: core, width: 3.0 });
        for (end, is_fixed) in link.ends.into_iter().zip(link.is_fixed) {
            if is_fixed && link.kind.is_flexible() {
                pin(drawing, end, view);
            }
        }
    }
}

/// The pins of hinges, which go in front.
pub(super) fn pins(drawing: &mut Drawing, still: &Still, view: &Transform) {
    for link in still.links.iter().filter(|link| link.kind == JointKind::Hinge) {
        drawing.begin(Group::Joint(link.id));
        pin(drawing, link.ends[0], view);
    }
}

fn pin(drawing: &mut Drawing, center: Vec2, view: &Transform) {
    let disc = Geometry::Circle { center, radius: PIN_RADIUS };
    drawing.draw(&disc, view, Some(STEEL), Some(Stroke { color: INK, width: 2.0 }));
}

/// For the overlay: the limits of hinges and sliders, and where the welds are.
pub(super) fn guides(drawing: &mut Drawing, still: &Still, view: &Transform, theme: &Theme) {
    let style = &theme.overlays.style_defaults;
    let stroke = Stroke { color: theme.stage.area_color, width: style.line_width };
    for Link { id, kind, ends, line, .. } in &still.links {
        drawing.begin(Group::Guide(*id));
        let cross = |drawing: &mut Drawing, center: Vec2, degrees: f64| {
            let arm = Vec2::from_degrees(degrees) * 2.0 * PIN_RADIUS;
            drawing.stroke(
                &Geometry::Line(vec![center - arm, center + arm]),
                view,
                Stroke { width: 4.0, ..stroke },
            );
        };
        match kind {
            JointKind::Hinge if !line.is_empty() => {
                drawing.fill(&Geometry::Polygon(line.clone()), view, stroke.color.faded(0.2));
                drawing.dashed(
                    &Geometry::Line(line.clone()),
                    view,
                    stroke,
                    [style.dash_length, style.dash_gap],
                );
            }
            JointKind::Slider => {
                for end in line {
                    cross(drawing, *end, (line[1] - line[0]).degrees() + 90.0);
                }
            }
            JointKind::Weld => {
                cross(drawing, ends[0], 45.0);
                cross(drawing, ends[0], -45.0);
            }
            _ => {}
        }
    }
}

/// Beams, lights and sprays.
pub(super) fn emissions(drawing: &mut Drawing, still: &Still, view: &Transform, theme: &Theme) {
    for (outlet, glow) in &still.glows {
        drawing.begin(Group::Glow(outlet.prop));
        match glow.kind {
            EmitterKind::Light => light(drawing, glow, view),
            _ => beam(drawing, glow, view, theme),
        }
    }
    for (outlet, spray) in &still.sprays {
        drawing.begin(Group::Spray(outlet.prop));
        drops(drawing, spray, view);
    }
}

/// A bright core in a glow.
pub(super) fn beam(drawing: &mut Drawing, glow: &Glow, view: &Transform, theme: &Theme) {
    let color = glow.color.unwrap_or(theme.stage.beam_color);
    let line = Geometry::Line([glow.from].into_iter().chain(glow.ends.iter().copied()).collect());
    for (width, opacity) in [(22.0, 0.14), (11.0, 0.3), (4.0, 1.0)] {
        drawing.stroke(&line, view, Stroke { color: color.faded(opacity), width });
    }
}

pub(super) fn light(drawing: &mut Drawing, glow: &Glow, view: &Transform) {
    let color = glow.color.unwrap_or(LAMPLIGHT).faded(CONE_OPACITY);
    for cone in 1..=LIGHT_CONES {
        let reach = glow.range * f64::from(cone) / f64::from(LIGHT_CONES);
        let within = |end: &Vec2| glow.from.lerp(*end, (reach / glow.from.distance(*end).max(1.0)).min(1.0));
        let outline = [glow.from].into_iter().chain(glow.ends.iter().map(within));
        drawing.fill(&Geometry::Polygon(outline.collect()), view, color);
    }
}

fn drops(drawing: &mut Drawing, spray: &Spray, view: &Transform) {
    for each in &spray.drops {
        if each.age < 1.0 {
            droplet(drawing, each.position, each.age, spray.color, spray.gravity, view);
        } else {
            drawing.skip();
        }
    }
}

/// `age` goes from 0 to 1.
pub(super) fn droplet(
    drawing: &mut Drawing,
    center: Vec2,
    age: f64,
    color: Option<Color>,
    gravity: f64,
    view: &Transform,
) {
    let is_foam = gravity.abs() < FOAM_GRAVITY;
    let radius = if is_foam { 5.0 + 22.0 * age } else { 3.5 };
    let opacity = (3.0 * (1.0 - age)).min(0.85);
    // White foam needs an edge, to be seen against a pale sky.
    let edge = is_foam.then(|| Stroke { color: INK.faded(0.16 * opacity), width: 1.5 });
    drawing.draw(
        &Geometry::Circle { center, radius },
        view,
        Some(color.unwrap_or(WATER).faded(opacity)),
        edge,
    );
}
