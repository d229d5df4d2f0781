//! Draws a stickman.

use super::canvas::Canvas;
use super::dots::{Colors, DotFigure};
use crate::base::geometry::{Color, Transform, Vec2};
use crate::model::prop::{Geometry, Hand, Stroke};
use crate::model::rig::{Bone, Facing, Figure, Pose};
use crate::model::theme::Theme;

/// How much of the backdrop is mixed into the limbs on the far side of a figure in profile.
const FAR_SIDE_DIMMING: f64 = 0.3;
/// The edge around a figure, in its own pixels, which sets it off from a prop of its own colour.
pub(super) const EDGE: f64 = 1.5;
/// How much black is mixed into a dark backdrop to get the edge's colour.
const EDGE_DARKENING: f64 = 0.35;
const DARK_EYES: Color = Color::hex(0x232936ff);

pub(crate) struct Stickman<'a> {
    pub figure: &'a Figure,
    pub pose: &'a Pose,
    pub facing: Facing,
    /// Where the eyes go, from -1 to 1 on each axis.
    pub look: Vec2,
}

/// One pass of painting over a whole figure.
#[derive(Clone, Copy)]
struct Pass {
    near: Color,
    far: Color,
    /// In the figure's own pixels, on every side.
    grown_by: f64,
}

impl Stickman<'_> {
    /// `legs_end` is a canvas row that the legs fade out above.
    pub fn draw(&self, canvas: &mut Canvas, view: &Transform, theme: &Theme, legs_end: Option<f64>) {
        let Self { figure, pose, facing, .. } = *self;
        let backdrop = theme.stage.style.bg_color.opaque();
        let near = figure.color.unwrap_or(theme.stage.style.text_color);
        let far = if facing == Facing::Forward { near } else { near.mixed(backdrop, FAR_SIDE_DIMMING) };
        let eyes = if near.is_dark() { Color::WHITE } else { DARK_EYES };
        if let Some(dotted) = DotFigure::on(canvas, view, figure, pose, facing) {
            return dotted.draw(canvas, &Colors { near, far, eyes });
        }
        // Edges go under the whole figure, so that they don't cut its joints. A coarse picture has no room for them.
        let is_coarse = canvas.thinnest > 0.0;
        if !is_coarse {
            let edge =
                if backdrop.is_dark() { backdrop.mixed(Color::BLACK, EDGE_DARKENING) } else { backdrop };
            self.body(canvas, view, Pass { near: edge, far: edge, grown_by: EDGE }, legs_end);
        }
        self.body(canvas, view, Pass { near, far, grown_by: 0.0 }, legs_end);
        // On a head of a few dots, eyes would only be noise.
        if figure.head_radius * view.zoom() > 8.0 * canvas.thinnest {
            self.face(canvas, view, eyes);
        }
    }

    fn body(&self, canvas: &mut Canvas, view: &Transform, pass: Pass, legs_end: Option<f64>) {
        let Self { figure, pose, .. } = *self;
        let limb = |canvas: &mut Canvas, upper, lower, color| {
            let joints = vec![pose.start(figure, upper), pose.end(figure, upper), pose.end(figure, lower)];
            let width = figure.line_width + 2.0 * pass.grown_by;
            canvas.stroke(&Geometry::Line(joints), view, Stroke { color, width });
        };
        let disc = |canvas: &mut Canvas, center, radius: f64, color| {
            canvas.fill(&Geometry::Circle { center, radius: radius + pass.grown_by }, view, color);
        };
        for (side, color) in [(Hand::Left, pass.far), (Hand::Right, pass.near)] {
            canvas.fading_out_at(legs_end, |canvas| limb(canvas, Bone::Thigh(side), Bone::Shin(side), color));
            limb(canvas, Bone::UpperArm(side), Bone::Forearm(side), color);
            disc(canvas, pose.wrist(figure, side), figure.hand_radius(), color);
        }
        limb(canvas, Bone::Torso, Bone::Head, pass.near);
        disc(canvas, pose.end(figure, Bone::Head), figure.head_radius, pass.near);
    }

    /// Its measures are in head radii.
    fn face(&self, canvas: &mut Canvas, view: &Transform, color: Color) {
        let Self { figure, pose, facing, look } = *self;
        let up = pose[Bone::Head] * figure.head_radius;
        let (ahead, turned) = match facing {
            Facing::Forward => (up.perpendicular(), 0.0),
            Facing::Right => (up.perpendicular(), 0.36),
            Facing::Left => (-up.perpendicular(), 0.36),
        };
        // In profile the eyes start near the front of the head, so a look back has to move them farther.
        let turned = (turned + look.x * (0.4 + turned * 0.6)).clamp(-0.48, 0.48);
        let spread = 0.34 - turned.abs() * 0.28;
        let at = |across: f64, height: f64| -> Vec2 {
            pose.end(figure, Bone::Head)
                + ahead * (turned + across)
                + up * (height - look.y.clamp(-1.0, 1.0) * 0.36)
        };
        for across in [-spread, spread] {
            let eye = Geometry::Line(vec![at(across, 0.22), at(across, 0.06)]);
            canvas.stroke(&eye, view, Stroke { color, width: figure.head_radius * 0.2 });
        }
    }
}
