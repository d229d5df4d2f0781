//! One piece of a drawing, through time.

use std::sync::Arc;

use super::curve::{Curve, Moment, Steps};
use super::motion::Motion;
use super::piece::{Paint, Piece, ShapePiece};
use crate::base::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::drawing::Lettering;
use crate::model::prop::{Geometry, Prop};
use crate::model::rig::Bone;

/// The font size that all text is set at. Its motion gives it the size that is seen. Godot rounds a label's place
/// to whole pixels, which matters little at this size.
pub(crate) const TEXT_SIZE: f64 = 128.0;
/// Of a colour's channel, out of 255.
const COLOR_TOLERANCE: f64 = 2.0;
/// Pixels, for the points of art that a bone carries. They are many, and no joint's place depends on them.
const DETAIL_TOLERANCE: f64 = 0.25;
/// Pixels. A fill is stored at least this large, so that it stays exact if it grows from nothing.
const SMALLEST_FILL: f64 = 32.0;
const SMALLEST_SCALE: f64 = 1e-3;

/// What stays the same about a part.
pub(crate) enum Mark {
    Prop(Arc<Prop>),
    Text(Lettering),
    /// About the part's origin.
    Disc {
        radius: f64,
    },
    /// Through the part's points.
    Path {
        is_closed: bool,
        paint: Paint,
    },
}

/// A node's piece is the same part from frame to frame for as long as this is equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Identity {
    /// By its address.
    Prop(usize),
    Text(String),
    Disc,
    Path {
        points: usize,
        is_closed: bool,
        is_stroked: bool,
        is_dashed: bool,
    },
}

impl Identity {
    pub fn of(piece: &Piece<'_>) -> Self {
        match piece {
            Piece::Prop(prop, _) => Self::Prop(Arc::as_ptr(prop).addr()),
            Piece::Text(line, _) => Self::Text(line.text.clone()),
            Piece::Shape(ShapePiece { geometry: Geometry::Circle { .. }, .. }) => Self::Disc,
            Piece::Shape(ShapePiece { geometry, paint, .. }) => Self::Path {
                points: geometry.points().len(),
                is_closed: geometry.is_closed(),
                is_stroked: matches!(paint, Paint::Stroke { .. }),
                is_dashed: matches!(paint, Paint::Stroke { dash: Some(_), .. }),
            },
        }
    }
}

pub(crate) struct Part {
    pub mark: Mark,
    /// What it moves with, if that is not its layer.
    pub bone: Option<Bone>,
    pub motion: Motion,
    /// The x and y of each point of a path.
    pub points: Curve,
    /// Red, green, blue and alpha, up to 255.
    pub color: Curve,
    pub shown: Steps<bool>,
    /// The size that a fill is stored at.
    size: Vec2,
    pub(super) last_tick: u32,
}

/// How far a prop extends from its origin.
pub(super) fn reach_of(prop: &Prop) -> f64 {
    let corners = prop.painted_bounds(&Transform::IDENTITY).unwrap_or_default().corners();
    corners.into_iter().map(Vec2::length).fold(0.0, f64::max)
}

impl Part {
    pub(super) fn new(piece: &Piece<'_>, tolerance: f64) -> Self {
        let mut size = Vec2::ONE;
        let mut bone = None;
        let is_detail = matches!(piece, Piece::Shape(ShapePiece { is_detail: true, .. }));
        let (mark, reach) = match piece {
            Piece::Prop(prop, _) => (Mark::Prop(Arc::clone(prop)), reach_of(prop)),
            Piece::Text(line, _) => {
                let lettering = line.set_at(TEXT_SIZE);
                let reach = lettering.width.max(TEXT_SIZE);
                (Mark::Text(lettering), reach)
            }
            Piece::Shape(shape) => {
                let seen = shape.geometry.bounds(&Transform::IDENTITY).size();
                size = vec2(seen.x.max(SMALLEST_FILL), seen.y.max(SMALLEST_FILL));
                bone = shape.bone;
                let mark = match shape.geometry {
                    Geometry::Circle { radius, .. } => Mark::Disc { radius: radius.max(SMALLEST_SCALE) },
                    _ => Mark::Path { is_closed: shape.geometry.is_closed(), paint: shape.paint },
                };
                (mark, size.length() / 2.0)
            }
        };
        Self {
            mark,
            bone,
            motion: Motion::new(tolerance, reach),
            points: Curve::new(if is_detail { DETAIL_TOLERANCE } else { tolerance }),
            color: Curve::new(COLOR_TOLERANCE),
            shown: Steps::starting_with(false),
            size,
            last_tick: 0,
        }
    }

    pub(super) fn add(&mut self, moment: Moment, piece: &Piece<'_>) {
        let (transform, Color { r, g, b, a }) = match piece {
            Piece::Prop(_, transform) => (*transform, Color::WHITE),
            Piece::Text(line, to_layer) => {
                let placed = Transform::new(line.center, 0.0, Vec2::ONE * (line.size / TEXT_SIZE));
                (to_layer.after(&placed), line.color)
            }
            Piece::Shape(shape) => {
                let transform = self.frame_for(shape);
                if let Geometry::Polygon(points) | Geometry::Line(points) = &shape.geometry {
                    let inverse = transform.inverse();
                    let own = points.iter().map(|point| inverse.apply(*point));
                    self.points.add(moment, &Vec::from_iter(own.flat_map(|point| [point.x, point.y])));
                }
                (transform, shape.color)
            }
        };
        self.motion.add(moment, &transform);
        self.color.add(moment, &[r, g, b, a].map(f64::from));
        self.shown.add(moment.tick, true);
        self.last_tick = moment.tick;
    }

    /// The move and the scale that account for most of a shape's change, so that its points can stay still.
    fn frame_for(&self, shape: &ShapePiece) -> Transform {
        let bounds: Rect = shape.geometry.bounds(&Transform::IDENTITY);
        let scale = match (&self.mark, shape.paint) {
            (Mark::Disc { radius }, _) => bounds.size() / (2.0 * radius),
            _ if shape.bends || shape.paint == Paint::Tile => return Transform::IDENTITY,
            (Mark::Path { paint: Paint::Stroke { width: stored, .. }, .. }, Paint::Stroke { width, .. }) => {
                Vec2::ONE * (width / stored)
            }
            _ => vec2(bounds.size().x / self.size.x, bounds.size().y / self.size.y),
        };
        Transform::new(bounds.center(), 0.0, vec2(scale.x.max(SMALLEST_SCALE), scale.y.max(SMALLEST_SCALE)))
    }
}
