//! The shapes that a posed figure is made of.

use super::costume::Fitting;
use super::face::{FaceArt, PITCH_SHIFT};
use crate::base::geometry::{Color, Transform, Vec2, vec2};
use crate::model::prop::{Geometry, Hand, Shape, Stroke};
use crate::model::rig::{Bearing, Bone, Face, Facing, Figure, Pose, Worn, outward};

/// The edge around a figure, in its own pixels, which sets it off from a prop of its own colour.
pub(crate) const EDGE: f64 = 1.5;
/// The share of a face's move up or down that a hat or glasses make with it.
const HAT_PITCH: f64 = 0.6;
/// How much of the edge's colour is mixed into the art on the far side of a figure in profile.
const FAR_HAZE: f64 = 0.22;

/// It stays one node, so that a painter can draw it in whatever way suits its medium.
pub(crate) struct FigureArt {
    pub figure: Figure,
    pub pose: Pose,
    pub facing: Facing,
    pub bearing: Bearing,
    /// Where a clip turns the face, from -1 to 1 on each axis.
    pub look: Vec2,
    pub face: Face,
    pub detail: Detail,
    pub colors: Palette,
    /// A row of the picture that the legs fade out above.
    pub legs_end: Option<f64>,
}

/// How much of a face is drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Blank,
    Dots,
    Full,
}

pub(crate) struct Palette {
    pub near: Color,
    /// Of the limbs on the far side.
    pub far: Color,
    pub edge: Color,
    pub eyes: Color,
}

/// One shape of a figure.
pub(crate) struct Limb {
    pub shape: Shape,
    /// Those that its two halves move with.
    pub bones: [Bone; 2],
    /// Whether it is art or a feature that is fixed to its bone, and not a stroke between joints.
    pub is_fixed: bool,
}

fn fixed_to(bone: Bone, shapes: Vec<Shape>) -> impl Iterator<Item = Limb> {
    shapes.into_iter().map(move |shape| Limb { shape, bones: [bone; 2], is_fixed: true })
}

/// Back to front, as the chains of bones that are each drawn as one line.
const CHAINS: [&[Bone]; 6] = [
    &[Bone::Thigh(Hand::Left), Bone::Shin(Hand::Left)],
    &[Bone::UpperArm(Hand::Left), Bone::Forearm(Hand::Left)],
    &[Bone::Thigh(Hand::Right), Bone::Shin(Hand::Right)],
    &[Bone::Torso],
    &[Bone::UpperArm(Hand::Right), Bone::Forearm(Hand::Right)],
    &[Bone::Head],
];

impl FigureArt {
    /// Back to front. The edges go under the whole body, so that they don't cut its joints.
    pub fn limbs(&self) -> Vec<Limb> {
        let mut limbs = self.behind();
        for chain in CHAINS {
            limbs.extend(self.strokes(chain, self.colors.edge, EDGE));
        }
        limbs.extend(self.body(self.detail));
        limbs
    }

    /// What it wears behind its whole body.
    pub fn behind(&self) -> Vec<Limb> {
        self.dress(self.figure.costume.wears.iter().filter(|worn| worn.is_behind))
    }

    /// All that is in front of its edges.
    pub fn body(&self, detail: Detail) -> Vec<Limb> {
        let costume = &self.figure.costume;
        let face = self.face_art();
        let mut limbs = Vec::new();
        // A head of art still needs a neck.
        if costume.skin_of(Bone::Head).is_some() {
            let neck = vec![self.pose.shoulder(&self.figure), self.pose.end(&self.figure, Bone::Head)];
            limbs.push(self.line(neck, [Bone::Head; 2], self.colors.near, 0.0));
        }
        for chain in CHAINS.into_iter().filter(|chain| *chain != [Bone::Head]) {
            limbs.extend(self.bare(chain));
            limbs.extend(self.worn(chain));
        }
        limbs.extend(self.front_of_torso());
        limbs.extend(self.bare(&[Bone::Head]));
        match detail {
            Detail::Blank => {}
            Detail::Dots => limbs.extend(fixed_to(Bone::Head, face.dots())),
            Detail::Full => limbs.extend(fixed_to(Bone::Head, face.features())),
        }
        limbs.extend(self.worn(&[Bone::Head]));
        if detail == Detail::Full {
            limbs.extend(fixed_to(Bone::Head, face.marks()));
        }
        limbs
    }

    /// The strokes and skins of some bones.
    fn bare(&self, chain: &[Bone]) -> Vec<Limb> {
        let color = if chain[0].side() == Some(Hand::Left) { self.colors.far } else { self.colors.near };
        let mut limbs = self.strokes(chain, color, 0.0);
        // A sleeve covers the top of a forearm.
        limbs.extend(self.dress(chain.iter().rev().filter_map(|bone| self.figure.costume.skin_of(*bone))));
        limbs
    }

    fn worn(&self, chain: &[Bone]) -> Vec<Limb> {
        self.dress(self.figure.costume.wears.iter().filter(|it| !it.is_behind && chain.contains(&it.bone)))
    }

    /// From the front neither arm is the near one: art on the torso covers both upper arms, and both forearms cover it.
    /// These copies fade in as the figure turns, since an export needs its shapes to keep one order.
    fn front_of_torso(&self) -> Vec<Limb> {
        let mut limbs = self.dress(self.figure.costume.skin_of(Bone::Torso).into_iter());
        limbs.extend(self.worn(&[Bone::Torso]));
        if limbs.is_empty() {
            return limbs;
        }
        for forearm in [Hand::Left, Hand::Right].map(Bone::Forearm) {
            limbs.extend(self.bare(&[forearm]));
            limbs.extend(self.worn(&[forearm]));
        }
        let opacity = (1.0 - 2.0 * self.bearing.feet_turn.abs()).max(0.0);
        for Limb { shape, .. } in &mut limbs {
            shape.fill = shape.fill.map(|color| color.faded(opacity));
            shape.outline = shape.outline.map(|line| Stroke { color: line.color.faded(opacity), ..line });
        }
        limbs
    }

    fn line(&self, points: Vec<Vec2>, bones: [Bone; 2], color: Color, grown_by: f64) -> Limb {
        let stroke = Stroke { color, width: self.figure.line_width + 2.0 * grown_by };
        Limb { shape: Shape::new(Geometry::Line(points), None, Some(stroke)), bones, is_fixed: false }
    }

    /// Those of the bones that have no skin. `grown_by` is in the figure's own pixels, on every side.
    fn strokes(&self, chain: &[Bone], color: Color, grown_by: f64) -> Vec<Limb> {
        let Self { figure, pose, bearing, .. } = self;
        let bare: Vec<_> =
            chain.iter().copied().filter(|bone| figure.costume.skin_of(*bone).is_none()).collect();
        let line = |points, bones| self.line(points, bones, color, grown_by);
        let disc = |bone, radius: f64| {
            let geometry = Geometry::Circle { center: pose.end(figure, bone), radius: radius + grown_by };
            Limb { shape: Shape::new(geometry, Some(color), None), bones: [bone; 2], is_fixed: false }
        };
        let (Some(&first), Some(&last)) = (bare.first(), bare.last()) else { return Vec::new() };
        let ends = bare.iter().map(|bone| pose.end(figure, *bone));
        let joints = match first {
            Bone::Torso => pose.spine(figure),
            _ => [pose.start(figure, first)].into_iter().chain(ends).collect(),
        };
        let tip = match last {
            Bone::Shin(side) => {
                Some(line(vec![pose.ankle(figure, side), bearing.toe(pose, figure, side)], [last; 2]))
            }
            Bone::Forearm(_) => Some(disc(last, figure.hand_radius())),
            Bone::Head => Some(disc(last, figure.head_radius)),
            _ => None,
        };
        [line(joints, [first, last])].into_iter().chain(tip).collect()
    }

    /// From -1 for left to 1 for right.
    fn head_turn(&self) -> f64 {
        let turn = self.bearing.head_turn + self.face.turn;
        // In profile the face starts at the front of the head, so a look back has to move it farther.
        (turn + self.facing.sign() * self.look.x * (1.1 + 0.6 * turn.abs())).clamp(-1.0, 1.0)
    }

    fn pitch(&self) -> f64 {
        (self.face.pitch + 1.5 * self.look.y).clamp(-1.0, 1.0)
    }

    fn face_art(&self) -> FaceArt {
        let Self { figure, pose, .. } = self;
        let up = pose[Bone::Head] * figure.head_radius;
        FaceArt {
            face: self.face,
            head: Transform { origin: pose.end(figure, Bone::Head), x_axis: up.perpendicular(), y_axis: -up },
            turn: self.head_turn(),
            pitch: self.pitch(),
            headroom: figure.headroom() / figure.head_radius,
            ink: self.colors.eyes,
        }
    }

    pub fn dress<'a>(&self, art: impl Iterator<Item = &'a Worn>) -> Vec<Limb> {
        art.flat_map(|worn| fixed_to(worn.bone, self.fitting(worn).shapes(worn))).collect()
    }

    fn fitting(&self, worn: &Worn) -> Fitting {
        let Self { figure, pose, bearing, .. } = self;
        let bone = worn.bone;
        let mut socket = figure.socket(pose, bone);
        let turn = match bone {
            Bone::Head => self.head_turn(),
            _ if bone.is_leg() => bearing.feet_turn,
            _ => bearing.head_turn,
        };
        if bone == Bone::Head && figure.costume.wears.contains(worn) {
            let drop = HAT_PITCH * PITCH_SHIFT * self.pitch() * Figure::BUILT_IN.head_radius;
            socket.origin = socket.apply(vec2(0.0, drop));
        }
        // From the front, the art of a limb points outward, and any other as it was drawn.
        let from_front = bone.side().map_or(1.0, outward);
        let is_far = bone.side() == Some(Hand::Left);
        Fitting {
            socket,
            turn,
            width: flipping(turn + (1.0 - turn.abs()) * from_front),
            wind: bearing.wind,
            floor_y: pose.bounds(figure, |_| true).max.y,
            haze_color: self.colors.edge,
            haze: if is_far { FAR_HAZE * bearing.feet_turn.abs() } else { 0.0 },
        }
    }
}

/// The width of flat art that is turning over. It is whole for most of the turn, and never nothing.
fn flipping(turn: f64) -> f64 {
    (4.0 * turn.abs()).clamp(0.2, 1.0).copysign(turn)
}
