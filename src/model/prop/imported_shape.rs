//! What an import record remembers of one shape, as a line of text.

use std::collections::HashMap;
use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

use super::{Geometry, Shape, Stroke};
use crate::base::geometry::{Color, Rect, Transform, vec2};

const NO_COLOR: &str = "-";

/// Enough to tell whether the user or the artist has changed a shape since, and to find it again if so.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImportedShape {
    /// The [`Geometry::fingerprint`] that it has in the prop, unless the user has changed its points.
    pub in_prop: u32,
    /// Of the path that it was made from, whatever size the prop is.
    pub in_art: u32,
    /// In the art's coordinates.
    pub bounds: Rect,
    pub fill: Option<Color>,
    /// Its width is in the art's units.
    pub outline: Option<Stroke>,
    pub is_solid: bool,
}

impl Geometry {
    /// Of single-precision numbers, which is what Godot saves.
    pub(crate) fn fingerprint(&self) -> u32 {
        let numbers: Vec<f64> = match self {
            Self::Circle { center, radius } => vec![center.x, center.y, *radius],
            Self::Polygon(points) | Self::Line(points) => points.iter().flat_map(|it| [it.x, it.y]).collect(),
        };
        let bytes = numbers.into_iter().flat_map(|number| (number as f32 + 0.0).to_le_bytes());
        xxh3_64(&bytes.chain([u8::from(self.is_closed())]).collect::<Vec<_>>()) as u32
    }
}

impl ImportedShape {
    /// `placement` is from the art to the prop.
    pub fn new(shape: &Shape, in_art: u32, placement: &Transform) -> Self {
        Self {
            in_prop: shape.geometry.fingerprint(),
            in_art,
            bounds: shape.geometry.bounds(&placement.inverse()),
            fill: shape.fill,
            outline: shape
                .outline
                .map(|outline| Stroke { width: outline.width / placement.zoom(), ..outline }),
            is_solid: shape.is_solid,
        }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        let mut fingerprint = || u32::from_str_radix(words.next()?, 16).ok();
        let in_prop = fingerprint()?;
        let in_art = fingerprint()?;
        let mut number = || words.next()?.parse::<f64>().ok().filter(|number| number.is_finite());
        let bounds = Rect { min: vec2(number()?, number()?), max: vec2(number()?, number()?) };
        let width = number()?;
        let fill = Color::parse(words.next()?);
        let outline = Color::parse(words.next()?).map(|color| Stroke { color, width });
        Some(Self { in_prop, in_art, bounds, fill, outline, is_solid: words.next().is_none() })
    }

    /// Keeps track of the shapes when each of `old` becomes the one at its place in `new`.
    pub(super) fn follow(imported: &mut [Self], old: &[Shape], new: &[Shape]) {
        let fingerprints =
            |(old, new): (&Shape, &Shape)| (old.geometry.fingerprint(), new.geometry.fingerprint());
        let successors: HashMap<_, _> = old.iter().zip(new).map(fingerprints).collect();
        for shape in imported {
            shape.in_prop = successors.get(&shape.in_prop).copied().unwrap_or(shape.in_prop);
        }
    }
}

impl fmt::Display for ImportedShape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:08x} {:08x}", self.in_prop, self.in_art)?;
        let Rect { min, max } = self.bounds;
        for number in [min.x, min.y, max.x, max.y, self.outline.map_or(0.0, |outline| outline.width)] {
            let five_digits: f64 = format!("{:.4e}", number as f32).parse().unwrap_or_default();
            write!(out, " {}", if five_digits.abs() < 1e-6 { 0.0 } else { five_digits })?;
        }
        for color in [self.fill, self.outline.map(|outline| outline.color)] {
            write!(out, " {}", color.map_or(NO_COLOR.into(), |color| color.to_string().to_lowercase()))?;
        }
        if self.is_solid { Ok(()) } else { write!(out, " not-solid") }
    }
}
