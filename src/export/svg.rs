//! A prop as SVG that imports back as the same prop.

use crate::base::escape::xml;
use crate::base::geometry::{Color, Rect, Transform, Vec2};
use crate::drawing::gizmos::role_color;
use crate::import::marker::{self, COLLISION, EXPORTED, MATERIAL, NOT_SOLID};
use crate::model::prop::{Anchor, Collision, Geometry, Prop, Shape};
use crate::model::theme::Theme;

/// Pixels from an anchor to the tip of its marker.
const MARKER_LENGTH: f64 = 10.0;

/// One user unit is one pixel, and (0, 0) is the origin. Anchors are markers in a layer of their own.
pub(crate) fn export(prop: &Prop, theme: &Theme) -> String {
    let markers = prop.anchors.iter().map(|anchor| Rect::at(anchor.position).grown(MARKER_LENGTH));
    let bounds = markers
        .chain(prop.painted_bounds(&Transform::IDENTITY))
        .reduce(Rect::union)
        .unwrap_or_default()
        .grown(2.0);
    let [x, y] = [bounds.min.x, bounds.min.y].map(f64::floor);
    let [width, height] = [bounds.max.x - x, bounds.max.y - y].map(f64::ceil);
    let art: String = prop.shapes.iter().enumerate().map(|(index, it)| shape(index, it)).collect();
    let collision = match prop.collision {
        Collision::Hull => String::new(),
        other => format!(r#" {COLLISION}="{other}""#),
    };
    let anchors: String = prop.anchors.iter().map(|anchor| anchor_marker(anchor, theme)).collect();
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
     width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" {MATERIAL}="{}"{collision}>
  <!-- {EXPORTED} -->
  <title>{}</title>
  <g id="art" inkscape:groupmode="layer" inkscape:label="Art" stroke-linecap="round" stroke-linejoin="round">
{art}  </g>
  <g id="anchors" inkscape:groupmode="layer" inkscape:label="Anchors" fill="none" stroke-width="1">
{anchors}  </g>
</svg>
"#,
        prop.material,
        xml(&prop.name),
    )
}

fn paint(property: &str, color: Option<Color>) -> String {
    let Some(Color { r, g, b, a }) = color else { return format!(r#" {property}="none""#) };
    let opacity = if a == u8::MAX {
        String::new()
    } else {
        format!(r#" {property}-opacity="{:.3}""#, f64::from(a) / 255.0)
    };
    format!(r##" {property}="#{r:02x}{g:02x}{b:02x}"{opacity}"##)
}

fn shape(index: usize, shape: &Shape) -> String {
    let list =
        |points: &[Vec2]| points.iter().map(|Vec2 { x, y }| format!("{x},{y}")).collect::<Vec<_>>().join(" ");
    let element = match &shape.geometry {
        Geometry::Polygon(points) => format!(r#"polygon points="{}""#, list(points)),
        Geometry::Line(points) => format!(r#"polyline points="{}""#, list(points)),
        Geometry::Circle { center, radius } => {
            format!(r#"circle cx="{}" cy="{}" r="{radius}""#, center.x, center.y)
        }
    };
    let outline = shape.outline.map(|outline| {
        format!(r#"{} stroke-width="{}""#, paint("stroke", Some(outline.color)), outline.width)
    });
    let id = if shape.is_solid { String::new() } else { format!(r#" id="{NOT_SOLID}-{index}""#) };
    format!("    <{element}{id}{}{}/>\n", paint("fill", shape.fill), outline.unwrap_or_default())
}

fn anchor_marker(anchor: &Anchor, theme: &Theme) -> String {
    format!(
        "    <g id=\"{}\" transform=\"translate({} {}) rotate({})\"{}><circle r=\"3\"/><path d=\"M0 0H{MARKER_LENGTH}\"/></g>\n",
        marker::id_of(anchor),
        anchor.position.x,
        anchor.position.y,
        anchor.rotation_deg,
        paint("stroke", Some(role_color(anchor.role, theme))),
    )
}
