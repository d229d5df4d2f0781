//! How large a prop is to be, in pixels or in life.

use std::fmt;

use super::Prop;
use crate::base::geometry::{Rect, Transform, Vec2, centroid, convex_hull, edges, vec2};

/// The built-in figure is 303.5 px tall, and stands for a person of 175 cm.
pub(crate) const PIXELS_PER_CM: f64 = 303.5 / 175.0;
/// Centimetres. A shorter thing is drawn larger than life so that it can be seen, by up to [`MOST_ENLARGED`] times.
const SMALL: f64 = 40.0;
const MOST_ENLARGED: f64 = 1.6;
/// A thing is enlarged by this power of how many times it is shorter than [`SMALL`].
const ENLARGING_POWER: f64 = 0.28;
/// Art is drawn at a slant if it is this many times as long that way as it is wide, and as its bounds are.
const SLANT_SLENDERNESS: f64 = 1.3;
const SLANT_GAIN: f64 = 1.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    /// Along the longer side of its bounds.
    Pixels(f64),
    /// Along its length, however it is drawn.
    Centimetres(f64),
    /// That of what it is taken for.
    Auto,
}

impl Size {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let number = text.trim_end_matches(char::is_alphabetic);
        let amount = number.trim().parse().ok().filter(|amount: &f64| amount.is_finite() && *amount > 0.0);
        match (amount, &text[number.len()..]) {
            _ if text == "auto" => Ok(Self::Auto),
            (Some(amount), "" | "px") => Ok(Self::Pixels(amount)),
            (Some(amount), "mm") => Ok(Self::Centimetres(amount / 10.0)),
            (Some(amount), "cm") => Ok(Self::Centimetres(amount)),
            (Some(amount), "m") => Ok(Self::Centimetres(amount * 100.0)),
            (Some(amount), "in") => Ok(Self::Centimetres(amount * 2.54)),
            _ => Err("give a number of pixels above zero, a length such as 40cm or 1.2m, or `auto`".into()),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pixels(pixels) => write!(f, "{pixels}"),
            Self::Centimetres(length) => write!(f, "{length}cm"),
            Self::Auto => f.write_str("auto"),
        }
    }
}

/// How many centimetres long to draw a thing that is so long in life.
pub(crate) fn visible_length(life_cm: f64) -> f64 {
    life_cm * libm::pow(SMALL / life_cm, ENLARGING_POWER).clamp(1.0, MOST_ENLARGED)
}

impl Prop {
    /// Pixels along the longer side of its bounds or, for a long thing that is drawn at a slant, along that.
    pub(crate) fn length(&self) -> f64 {
        let side = self.bounds().unwrap_or_default().longest_side();
        let points: Vec<_> = self.shapes.iter().flat_map(|it| it.geometry.points().into_owned()).collect();
        // Points in one line have no hull.
        let Some(hull) = convex_hull(points) else {
            return self.bounds().map_or(0.0, |it| it.size().length());
        };
        let level = Transform::new(Vec2::ZERO, -long_axis_deg(&hull), Vec2::ONE);
        let size = Rect::around(hull.iter().map(|point| level.apply(*point))).unwrap_or_default().size();
        if size.x > SLANT_SLENDERNESS * size.y && size.x > SLANT_GAIN * side { size.x } else { side }
    }
}

/// The direction in which a polygon's area is most spread out.
fn long_axis_deg(polygon: &[Vec2]) -> f64 {
    let middle = centroid(polygon);
    let doubled = |Vec2 { x, y }| vec2(x * x - y * y, 2.0 * x * y);
    let of_triangle = |(a, b): (Vec2, Vec2)| {
        let [a, b] = [a - middle, b - middle];
        (doubled(a) + doubled(b) + doubled(a + b)) * a.cross(b).abs()
    };
    edges(polygon).map(of_triangle).fold(Vec2::ZERO, |sum, it| sum + it).degrees() / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::prop::{Geometry, Material, Shape};

    #[test]
    fn a_long_thing_is_measured_along_its_slant_and_a_box_by_its_side() {
        let length = |width: f64, height: f64, degrees: f64| {
            let turn = Transform::new(Vec2::ZERO, degrees, Vec2::ONE);
            let corners = Rect::sized(Vec2::ZERO, vec2(width, height)).corners().map(|at| turn.apply(at));
            let shape = Shape::new(Geometry::Polygon(corners.into()), None, None);
            Prop::new(String::new(), Material::None, vec![shape], Vec::new()).length().round()
        };
        let lengths = [length(100.0, 8.0, 45.0), length(100.0, 8.0, 90.0), length(100.0, 90.0, 0.0)];
        assert_eq!(lengths, [100.0; 3]);
    }

    #[test]
    fn a_longer_thing_is_never_drawn_shorter() {
        let drawn: Vec<_> = (1..200).map(|life| visible_length(life.into())).collect();
        assert!(drawn.is_sorted());
        assert_eq!([drawn[4], drawn[39], drawn[99]], [8.0, 40.0, 100.0]);
    }
}
