//! The one description of a picture: an ordered list of nodes, back to front.

use std::sync::Arc;

use super::figure::FigureArt;
use crate::base::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::json::limits;
use crate::model::prop::{Geometry, Prop, Shape, Stroke};
use crate::model::scene::scenery::Sky;
use crate::model::scene::{EntityId, JointId};
use crate::model::theme::FontFile;

pub(crate) struct Drawing {
    size: [u32; 2],
    nodes: Vec<Node>,
    next_id: NodeId,
}

pub(crate) struct Node {
    pub id: NodeId,
    /// From its content to the picture.
    pub transform: Transform,
    pub content: Content,
}

/// The same for the same thing in every frame of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId {
    pub group: Group,
    /// Its place among the nodes of its group.
    pub index: usize,
}

/// What some nodes show together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    /// Whatever is not part of a run.
    Other,
    Sky,
    Wall,
    /// By its place in the scene's `scenery`.
    Decoration(usize),
    Entity(EntityId),
    Shadow(EntityId),
    /// The beams and lights of a prop.
    Glow(EntityId),
    Spray(EntityId),
    Joint(JointId),
    /// A joint's limits.
    Guide(JointId),
    Path(EntityId),
    Route(EntityId),
    Badges(EntityId),
    Label(EntityId),
    Bubble(EntityId),
    /// Those that landed in a tick.
    Impacts(u32),
    Clock,
    Fade,
    /// By its place among the film's titles.
    Title(usize),
}

impl Group {
    /// Whether it lies over the picture, and stays where it is when the camera moves.
    pub fn is_on_screen(self) -> bool {
        matches!(self, Self::Clock | Self::Fade | Self::Title(_))
    }
}

pub(crate) enum Content {
    /// It covers the whole picture.
    Sky(Sky),
    /// Back to front, each one's fill and then its outline.
    Shapes(Vec<Shape>),
    /// The shapes of a prop.
    Prop(Arc<Prop>),
    /// A fill that leaves no seam where it meets another.
    Tile(Geometry, Color),
    /// The width, and the lengths of dash and gap, are in the picture's pixels at any zoom.
    Dashes {
        geometry: Geometry,
        stroke: Stroke,
        dash: [f64; 2],
    },
    Text(TextLine),
    Figure(Box<FigureArt>),
}

/// One line of text, in the picture's pixels.
pub(crate) struct TextLine {
    pub text: String,
    /// To try in turn for each character.
    pub fonts: Vec<FontFile>,
    pub size: f64,
    pub center: Vec2,
    pub color: Color,
    /// Of all its glyphs, with the baseline on a whole pixel.
    pub outlines: Vec<Segment>,
}

/// A step along an outline. A curve's handles come before its end.
#[derive(Clone, Copy)]
pub(crate) enum Segment {
    Move([f32; 2]),
    Line([f32; 2]),
    Quad([f32; 4]),
    Cubic([f32; 6]),
    Close,
}

impl Drawing {
    /// Each side is brought within the image limit.
    pub fn new(size: [u32; 2]) -> Self {
        let size = size.map(|side| side.clamp(1, limits::IMAGE_SIDE));
        Self { size, nodes: Vec::new(), next_id: NodeId { group: Group::Other, index: 0 } }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn bounds(&self) -> Rect {
        Rect::sized(Vec2::ZERO, vec2(self.size[0].into(), self.size[1].into()))
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The nodes that follow are of this group.
    pub(super) fn begin(&mut self, group: Group) {
        if self.next_id.group != group {
            self.next_id = NodeId { group, index: 0 };
        }
    }

    pub(super) fn add(&mut self, content: Content, transform: &Transform) {
        self.nodes.push(Node { id: self.next_id, transform: *transform, content });
        self.next_id.index += 1;
    }

    /// Leaves out a node, so that those after it keep their IDs.
    pub(super) fn skip(&mut self) {
        self.next_id.index += 1;
    }

    pub fn shapes(&mut self, shapes: &[Shape], view: &Transform) {
        self.add(Content::Shapes(shapes.to_vec()), view);
    }

    pub fn fill(&mut self, geometry: &Geometry, view: &Transform, color: Color) {
        self.draw(geometry, view, Some(color), None);
    }

    /// The width grows with the view's zoom.
    pub fn stroke(&mut self, geometry: &Geometry, view: &Transform, stroke: Stroke) {
        self.draw(geometry, view, None, Some(stroke));
    }

    pub fn draw(
        &mut self,
        geometry: &Geometry,
        view: &Transform,
        fill: Option<Color>,
        outline: Option<Stroke>,
    ) {
        self.add(
            Content::Shapes(vec![Shape { geometry: geometry.clone(), fill, outline, is_solid: false }]),
            view,
        );
    }

    pub fn dashed(&mut self, geometry: &Geometry, view: &Transform, stroke: Stroke, dash: [f64; 2]) {
        self.add(Content::Dashes { geometry: geometry.clone(), stroke, dash }, view);
    }

    /// A box with rounded corners, in the picture's pixels.
    pub fn panel(&mut self, rect: Rect, radius: f64, fill: Color, border: Option<Stroke>) {
        let border = border.filter(|border| border.width > 0.0);
        self.draw(&Geometry::Polygon(rect.rounded(radius)), &Transform::IDENTITY, Some(fill), border);
    }
}
