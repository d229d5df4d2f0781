//! Taking a drawing's nodes apart into pieces that each have one paint.

use std::sync::Arc;

use crate::base::geometry::{Color, Transform, Vec2};
use crate::drawing::{Content, FigureArt, Limb, TextLine};
use crate::model::prop::{Geometry, Prop, Shape, Stroke};
use crate::model::rig::Bone;

/// How a figure is baked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Figures {
    /// As a skeleton, with art on each bone.
    Rigged,
    /// As lines whose points move, with its face and costume on the [`socket`]s of its bones.
    Morphed,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Paint {
    Fill,
    /// A fill that must leave no seam where it meets another.
    Tile,
    /// `dash` has the lengths of a dash and of a gap, in widths.
    Stroke {
        width: f64,
        dash: Option<[f64; 2]>,
    },
}

/// What one node shows in one frame, or a part of that.
pub(super) enum Piece<'a> {
    Prop(&'a Arc<Prop>, Transform),
    Text(&'a TextLine, Transform),
    Shape(ShapePiece),
}

impl Piece<'_> {
    pub fn is_clear(&self) -> bool {
        matches!(self, Self::Shape(shape) if shape.color.a == 0)
    }
}

/// In the coordinates of its bone, or else of its layer.
pub(super) struct ShapePiece {
    pub geometry: Geometry,
    pub paint: Paint,
    pub color: Color,
    pub bone: Option<Bone>,
    /// Whether it changes its form as it moves, as a limb does.
    pub bends: bool,
    /// Whether it is art that a bone carries.
    pub is_detail: bool,
}

/// `to_layer` goes from the node's content to its layer, and `zoom` from the content to the picture.
pub(super) fn pieces<'a>(
    content: &'a Content,
    to_layer: &Transform,
    zoom: f64,
    figures: Figures,
) -> Vec<Piece<'a>> {
    let shapes = match content {
        Content::Prop(prop) => return vec![Piece::Prop(prop, *to_layer)],
        Content::Text(line) => return vec![Piece::Text(line, *to_layer)],
        Content::Sky(_) => Vec::new(),
        Content::Shapes(shapes) => shapes.iter().flat_map(|shape| of_shape(shape, to_layer)).collect(),
        Content::Tile(geometry, color) => vec![placed(geometry, to_layer, Paint::Tile, *color)],
        Content::Dashes { geometry, stroke, dash } => {
            let dash = Some(dash.map(|length| length / stroke.width));
            let paint = Paint::Stroke { width: stroke.width / zoom * to_layer.zoom(), dash };
            vec![placed(geometry, to_layer, paint, stroke.color)]
        }
        Content::Figure(art) => of_figure(art, to_layer, figures),
    };
    let has_width = |piece: &ShapePiece| !matches!(piece.paint, Paint::Stroke { width, .. } if width <= 0.0);
    shapes.into_iter().filter(has_width).map(Piece::Shape).collect()
}

fn placed(geometry: &Geometry, transform: &Transform, paint: Paint, color: Color) -> ShapePiece {
    let points = || geometry.points().iter().map(|point| transform.apply(*point)).collect();
    let geometry = match *geometry {
        Geometry::Circle { center, radius } if paint == Paint::Fill => {
            Geometry::Circle { center: transform.apply(center), radius: radius * transform.zoom() }
        }
        Geometry::Line(_) => Geometry::Line(points()),
        _ => Geometry::Polygon(points()),
    };
    ShapePiece { geometry, paint, color, bone: None, bends: false, is_detail: false }
}

fn of_shape(shape: &Shape, transform: &Transform) -> impl Iterator<Item = ShapePiece> + use<> {
    let fill = shape.fill.map(|color| placed(&shape.geometry, transform, Paint::Fill, color));
    let outline = shape.outline.map(|Stroke { color, width }| {
        placed(
            &shape.geometry,
            transform,
            Paint::Stroke { width: width * transform.zoom(), dash: None },
            color,
        )
    });
    fill.into_iter().chain(outline)
}

fn of_figure(art: &FigureArt, to_layer: &Transform, figures: Figures) -> Vec<ShapePiece> {
    let of_limb = |limb: Limb| {
        let is_detail = limb.is_fixed || figures == Figures::Rigged;
        let pieces: Vec<_> = match figures {
            Figures::Morphed => morphed(art, &limb, to_layer).collect(),
            Figures::Rigged => {
                by_bone(limb).iter().flat_map(|(bone, shape)| on_bone(art, *bone, shape)).collect()
            }
        };
        pieces.into_iter().map(move |piece| ShapePiece { bends: true, is_detail, ..piece })
    };
    art.limbs().into_iter().flat_map(of_limb).collect()
}

/// From the frame that a morphed figure's art is stored in to the scene.
pub(super) fn socket(art: &FigureArt, bone: Bone) -> Transform {
    let socket = art.figure.socket(&art.pose, bone);
    Transform::new(socket.origin, socket.x_axis.degrees(), Vec2::ONE)
}

fn morphed(art: &FigureArt, limb: &Limb, to_layer: &Transform) -> impl Iterator<Item = ShapePiece> + use<> {
    let bone = limb.is_fixed.then_some(limb.bones[0]);
    let transform = bone.map_or(*to_layer, |bone| socket(art, bone).inverse());
    of_shape(&limb.shape, &transform).map(move |piece| ShapePiece { bone, ..piece })
}

/// A line over two bones is cut at their joint.
fn by_bone(Limb { shape, bones: [upper, lower], is_fixed }: Limb) -> Vec<(Bone, Shape)> {
    if is_fixed {
        return vec![(lower, shape)];
    }
    let Geometry::Line(points) = &shape.geometry else { return vec![(lower, shape)] };
    let &[start, joint, end] = &points[..] else { return vec![(lower, shape)] };
    let line = |ends: [Vec2; 2]| Shape { geometry: Geometry::Line(ends.into()), ..shape.clone() };
    vec![(upper, line([start, joint])), (lower, line([joint, end]))]
}

fn on_bone(art: &FigureArt, bone: Bone, shape: &Shape) -> impl Iterator<Item = ShapePiece> + use<> {
    let along = art.pose[bone];
    let frame =
        Transform { origin: art.pose.start(&art.figure, bone), x_axis: along, y_axis: along.perpendicular() };
    of_shape(shape, &frame.inverse()).map(move |piece| ShapePiece { bone: Some(bone), ..piece })
}
