//! Writing SVG briefly.

use crate::base::geometry::Color;
use crate::drawing::Segment;
use crate::export::bake::decimal;
use crate::model::prop::{Geometry, Shape};

/// Of the coordinates of art that doesn't change.
const ART_DECIMALS: usize = 2;
/// A glyph is stored larger than it is shown.
const GLYPH_DECIMALS: usize = 1;

/// Nothing is escaped, so it is given only numbers and our own words.
pub(super) struct Element {
    name: &'static str,
    attributes: String,
    content: String,
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self { name, attributes: String::new(), content: String::new() }
    }

    pub fn set(&mut self, attribute: &str, value: &str) {
        self.attributes += &format!(r#" {attribute}="{value}""#);
    }

    pub fn add(&mut self, content: &str) {
        self.content += content;
    }

    pub fn finish(self) -> String {
        let Self { name, attributes, content } = self;
        if content.is_empty() {
            format!("<{name}{attributes}/>")
        } else {
            format!("<{name}{attributes}>{content}</{name}>")
        }
    }
}

pub(super) fn number(value: f64, decimals: usize) -> String {
    let text = decimal(value, decimals);
    text.strip_prefix("0.").map(|rest| format!(".{rest}")).unwrap_or_else(|| text.replace("-0.", "-."))
}

pub(super) fn numbers(values: &[f64], decimals: usize) -> String {
    Vec::from_iter(values.iter().map(|value| number(*value, decimals))).join(" ")
}

pub(super) fn rgb(Color { r, g, b, .. }: Color) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// `alpha` is up to 255.
pub(super) fn opacity(alpha: f64) -> String {
    number(alpha / 255.0, 3)
}

/// For a parent whose `fill` is `none`.
pub(super) fn shape(shape: &Shape) -> String {
    let mut element = Element::new(match shape.geometry {
        Geometry::Circle { .. } => "circle",
        Geometry::Polygon(_) => "polygon",
        Geometry::Line(_) => "polyline",
    });
    match &shape.geometry {
        Geometry::Circle { center, radius } => {
            for (attribute, value) in [("cx", center.x), ("cy", center.y), ("r", *radius)] {
                element.set(attribute, &number(value, ART_DECIMALS));
            }
        }
        Geometry::Polygon(points) | Geometry::Line(points) => {
            let values: Vec<_> = points.iter().flat_map(|point| [point.x, point.y]).collect();
            element.set("points", &numbers(&values, ART_DECIMALS));
        }
    }
    for (attribute, color) in [("fill", shape.fill), ("stroke", shape.outline.map(|outline| outline.color))] {
        let Some(color) = color else { continue };
        element.set(attribute, &rgb(color));
        if color.a < u8::MAX {
            element.set(&format!("{attribute}-opacity"), &opacity(color.a.into()));
        }
    }
    if let Some(outline) = shape.outline {
        element.set("stroke-width", &number(outline.width, ART_DECIMALS));
    }
    element.finish()
}

pub(super) fn path_data(outline: &[Segment]) -> String {
    let step = |segment: &Segment| {
        let (command, values) = match segment {
            Segment::Move(values) => ('M', &values[..]),
            Segment::Line(values) => ('L', &values[..]),
            Segment::Quad(values) => ('Q', &values[..]),
            Segment::Cubic(values) => ('C', &values[..]),
            Segment::Close => ('Z', &[][..]),
        };
        format!(
            "{command}{}",
            numbers(&Vec::from_iter(values.iter().copied().map(f64::from)), GLYPH_DECIMALS)
        )
    };
    outline.iter().map(step).collect()
}
