//! Putting the art of a costume on a posed figure.

use crate::base::geometry::{Color, Transform, Vec2, vec2};
use crate::model::prop::{Geometry, Shape, Stroke};
use crate::model::rig::Worn;

/// In its own lengths: how far the hem of cloth is blown aside by the strongest wind, and how far it is lifted.
const BILLOW: Vec2 = vec2(0.55, -0.22);
/// In its own lengths: how far the hem drops in still air, when its bone is level.
const SAG: f64 = 0.4;
/// The share of its depth that cloth keeps where it would be under the ground.
const FLATTENING: f64 = 0.06;

/// How a bone is seen.
pub(super) struct Fitting {
    /// From the bone's socket to the scene.
    pub socket: Transform,
    /// From -1 for left, through 0 for the front, to 1 for right.
    pub turn: f64,
    /// How wide art that has one view is, from -1 for its mirror image to 1.
    pub width: f64,
    pub wind: f64,
    /// The Y of the figure's lowest point.
    pub floor_y: f64,
    /// The colour that far limbs fade towards, and by how much.
    pub haze_color: Color,
    pub haze: f64,
}

impl Fitting {
    /// In the scene's coordinates. Each circle becomes a polygon, since it narrows as the figure turns.
    pub fn shapes(&self, worn: &Worn) -> Vec<Shape> {
        let width = if worn.front.is_some() { 1.0_f64.copysign(self.turn + 0.0) } else { self.width };
        let turned = Transform::new(Vec2::ZERO, 0.0, vec2(width, 1.0));
        let to_scene = self.socket.after(&turned).after(&worn.placement);
        let blow = self.blowing(worn);
        let replaced = worn.color.and_then(|new| Some((worn.art.main_color()?, new)));
        let paint = |color: Color| {
            let color = replaced.filter(|(old, _)| *old == color).map_or(color, |(_, new)| new);
            Color { a: color.a, ..color.mixed(self.haze_color, self.haze) }
        };
        let placed = |(index, shape): (usize, &Shape)| {
            let mut points = shape.geometry.points().into_owned();
            if let Some(front) = &worn.front {
                for (point, from_front) in points.iter_mut().zip(&*front.shapes[index].geometry.points()) {
                    *point = from_front.lerp(*point, self.turn.abs());
                }
            }
            let points = points.into_iter().map(|point| blow(point.y, to_scene.apply(point))).collect();
            let geometry =
                if shape.geometry.is_closed() { Geometry::Polygon(points) } else { Geometry::Line(points) };
            let stroke = |line: Stroke| Stroke {
                color: paint(line.color),
                width: line.width * self.socket.zoom() * worn.placement.zoom(),
            };
            Shape::new(geometry, shape.fill.map(paint), shape.outline.map(stroke))
        };
        worn.art.shapes.iter().enumerate().map(placed).collect()
    }

    /// Moves a point of the scene that is at some Y of the art.
    fn blowing(&self, worn: &Worn) -> impl Fn(f64, Vec2) -> Vec2 {
        let cloth = if worn.is_cloth { worn.art.bounds() } else { None };
        let scale = self.socket.zoom() * worn.placement.zoom();
        let off_plumb = 1.0 - self.socket.y_axis.y / self.socket.zoom();
        move |art_y, point| {
            let Some(bounds) = cloth else { return point };
            let length = bounds.size().y.max(1.0);
            let down = (art_y - bounds.min.y) / length;
            let gust = vec2(BILLOW.x * self.wind, BILLOW.y * self.wind * self.wind);
            let sag = vec2(0.0, SAG * off_plumb * (1.0 - self.wind.abs()).max(0.0));
            let blown = point + (gust + sag) * (length * scale * down * (0.5 + 0.5 * down));
            blown - vec2(0.0, (blown.y - self.floor_y).max(0.0) * (1.0 - FLATTENING))
        }
    }
}
