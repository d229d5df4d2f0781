//! The four props that need no file. Unlike custom props, they take their colours from their material.

use crate::base::geometry::{Color, Rect, Vec2, vec2};
use crate::base::words::keywords;
use crate::model::prop::{Geometry, Material, Prop, Shape, Stroke};

keywords! {
    pub(crate) enum Builtin {
        Crate = "crate",
        Ball = "ball",
        Plank = "plank",
        Triangle = "triangle",
    }
}

impl Builtin {
    /// The prop in its usual material.
    pub fn prop(self) -> Prop {
        self.made_of(match self {
            Self::Crate | Self::Plank => Material::Wood,
            Self::Ball => Material::Rubber,
            Self::Triangle => Material::Cardboard,
        })
    }

    pub fn made_of(self, material: Material) -> Prop {
        let Tints { light, body, edge } = tints(material);
        let outline = Some(Stroke { color: edge, width: 2.0 });
        let solid = |geometry, fill| Shape::new(geometry, Some(fill), outline);
        let line = |points: &[(f64, f64)], color, width| {
            let path = Geometry::Line(points.iter().map(|&(x, y)| vec2(x, y)).collect());
            Shape::new(path, None, Some(Stroke { color, width }))
        };
        let polygon =
            |points: &[(f64, f64)]| Geometry::Polygon(points.iter().map(|&(x, y)| vec2(x, y)).collect());
        let rectangle = |w, h| Geometry::Polygon(Rect::centered(Vec2::ZERO, vec2(w, h)).corners().into());
        let circle = |x, radius| Geometry::Circle { center: vec2(x, 0.0), radius };
        let (name, shapes) = match self {
            Self::Crate => {
                let brace = [
                    (-36.0, 36.0),
                    (-36.0, 27.0),
                    (27.0, -36.0),
                    (36.0, -36.0),
                    (36.0, -27.0),
                    (-27.0, 36.0),
                ];
                let frame = solid(rectangle(96.0, 96.0), light);
                ("Crate", vec![frame, solid(rectangle(72.0, 72.0), body), solid(polygon(&brace), light)])
            }
            Self::Ball => {
                // The two light wedges show the ball turning.
                let wedge = |from: f64| {
                    let rim = (0..=9).map(|step| Vec2::from_degrees(from + f64::from(step) * 7.5) * 35.0);
                    Shape::new(Geometry::Polygon(rim.chain([Vec2::ZERO]).collect()), Some(light), None)
                };
                (
                    "Ball",
                    vec![
                        solid(circle(0.0, 36.0), body),
                        wedge(20.0),
                        wedge(200.0),
                        solid(circle(0.0, 6.0), light),
                    ],
                )
            }
            Self::Plank => {
                let grain = [
                    line(&[(-92.0, -4.0), (20.0, -4.0)], body, 2.0),
                    line(&[(-30.0, 4.0), (92.0, 4.0)], body, 2.0),
                ];
                let nails = [-108.0, 108.0].map(|x| solid(circle(x, 1.5), edge));
                (
                    "Plank",
                    [solid(rectangle(240.0, 24.0), light)].into_iter().chain(grain).chain(nails).collect(),
                )
            }
            Self::Triangle => {
                let outer = polygon(&[(0.0, -48.0), (48.0, 48.0), (-48.0, 48.0)]);
                let inner = polygon(&[(0.0, -23.0), (30.0, 37.0), (-30.0, 37.0)]);
                ("Triangle", vec![solid(outer, light), solid(inner, body)])
            }
        };
        Prop::new(name.into(), material, shapes, Vec::new())
    }
}

struct Tints {
    light: Color,
    body: Color,
    edge: Color,
}

fn tints(material: Material) -> Tints {
    let [light, body, edge] = match material {
        Material::None => [0xc9ced8ff, 0x9da4b2ff, 0x454b57ff],
        Material::Wood => [0xd19a58ff, 0xa9713aff, 0x54341aff],
        Material::Rubber => [0xffd9d2ff, 0xe5484dff, 0x741c22ff],
        Material::Cardboard => [0xe6c795ff, 0xcba66bff, 0x70552cff],
        Material::Metal => [0xb4c2d1ff, 0x7f90a4ff, 0x36414fff],
    }
    .map(Color::hex);
    Tints { light, body, edge }
}
