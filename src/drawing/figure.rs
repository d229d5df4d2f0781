//! The strokes that a posed figure is made of.

use crate::base::geometry::{Color, Vec2};
use crate::model::prop::{Geometry, Hand, Shape, Stroke};
use crate::model::rig::{Bearing, Bone, Facing, Figure, Pose};

/// The edge around a figure, in its own pixels, which sets it off from a prop of its own colour.
pub(crate) const EDGE: f64 = 1.5;

/// It stays one node, so that a painter can draw it in whatever way suits its medium.
pub(crate) struct FigureArt {
    pub figure: Figure,
    pub pose: Pose,
    pub facing: Facing,
    pub bearing: Bearing,
    /// Where the eyes go, from -1 to 1 on each axis.
    pub look: Vec2,
    pub colors: Palette,
    /// A row of the picture that the legs fade out above.
    pub legs_end: Option<f64>,
}

pub(crate) struct Palette {
    pub near: Color,
    /// Of the limbs on the far side.
    pub far: Color,
    pub edge: Color,
    pub eyes: Color,
}

pub(crate) struct Limb {
    pub shape: Shape,
    /// Those that its two halves move with.
    pub bones: [Bone; 2],
}

fn line(points: Vec<Vec2>, stroke: Stroke) -> Shape {
    Shape { geometry: Geometry::Line(points), fill: None, outline: Some(stroke), is_solid: false }
}

impl FigureArt {
    /// They go under the whole body, so that they don't cut its joints.
    pub fn edges(&self) -> Vec<Limb> {
        self.limbs(self.colors.edge, self.colors.edge, EDGE)
    }

    pub fn body(&self) -> Vec<Limb> {
        self.limbs(self.colors.near, self.colors.far, 0.0)
    }

    /// Back to front. `grown_by` is in the figure's own pixels, on every side.
    fn limbs(&self, near: Color, far: Color, grown_by: f64) -> Vec<Limb> {
        let Self { figure, pose, bearing, .. } = self;
        let stroke = |points, bones, color| Limb {
            shape: line(points, Stroke { color, width: figure.line_width + 2.0 * grown_by }),
            bones,
        };
        let limb = |upper: Bone, lower, color| {
            let joints = vec![pose.start(figure, upper), pose.end(figure, upper), pose.end(figure, lower)];
            stroke(joints, [upper, lower], color)
        };
        let disc = |bone, radius: f64, color| {
            let geometry = Geometry::Circle { center: pose.end(figure, bone), radius: radius + grown_by };
            Limb {
                shape: Shape { geometry, fill: Some(color), outline: None, is_solid: false },
                bones: [bone; 2],
            }
        };
        let mut limbs = Vec::new();
        for (side, color) in [(Hand::Left, far), (Hand::Right, near)] {
            limbs.push(limb(Bone::Thigh(side), Bone::Shin(side), color));
            let foot = vec![pose.ankle(figure, side), bearing.toe(pose, figure, side)];
            limbs.push(stroke(foot, [Bone::Shin(side); 2], color));
            limbs.push(limb(Bone::UpperArm(side), Bone::Forearm(side), color));
            limbs.push(disc(Bone::Forearm(side), figure.hand_radius(), color));
        }
        limbs.push(stroke(pose.spine(figure), [Bone::Torso; 2], near));
        limbs.push(stroke(vec![pose.shoulder(figure), pose.end(figure, Bone::Head)], [Bone::Head; 2], near));
        limbs.push(disc(Bone::Head, figure.head_radius, near));
        limbs
    }

    /// Its measures are in head radii.
    pub fn face(&self) -> [Shape; 2] {
        let Self { figure, pose, facing, look, bearing, .. } = self;
        let up = pose[Bone::Head] * figure.head_radius;
        let ahead = up.perpendicular();
        let turned = 0.36 * bearing.head_turn;
        // In profile the eyes start near the front of the head, so a look back has to move them farther.
        let turned = (turned + facing.sign() * look.x * (0.4 + turned.abs() * 0.6)).clamp(-0.48, 0.48);
        let spread = 0.34 - turned.abs() * 0.28;
        let at = |across: f64, height: f64| -> Vec2 {
            pose.end(figure, Bone::Head)
                + ahead * (turned + across)
                + up * (height - look.y.clamp(-1.0, 1.0) * 0.36)
        };
        let stroke = Stroke { color: self.colors.eyes, width: figure.head_radius * 0.2 };
        [-spread, spread].map(|across| line(vec![at(across, 0.22), at(across, 0.06)], stroke))
    }
}
