//! Giving a figure the theme's colours.

use super::face::DARK_INK;
use super::figure::{Detail, FigureArt, Palette};
use super::node::{Content, Drawing};
use crate::base::geometry::{Color, Transform, Vec2};
use crate::model::rig::{Bearing, Bone, Face, Facing, Figure, Pose, Worn};
use crate::model::theme::Theme;

/// How much of the backdrop is mixed into the limbs on the far side of a figure in profile.
const FAR_SIDE_DIMMING: f64 = 0.3;
/// How much black is mixed into a dark backdrop to get the edge's colour.
const EDGE_DARKENING: f64 = 0.35;

pub(crate) struct Stickman<'a> {
    pub figure: &'a Figure,
    pub pose: &'a Pose,
    pub facing: Facing,
    pub bearing: Bearing,
    /// Where a clip turns the face, from -1 to 1 on each axis.
    pub look: Vec2,
    pub face: Face,
}

impl<'a> Stickman<'a> {
    /// One that is in no scene: it stands on level ground and looks ahead.
    pub fn posed(figure: &'a Figure, pose: &'a Pose, facing: Facing) -> Self {
        Self {
            figure,
            pose,
            facing,
            bearing: Bearing::settled(pose, figure, facing),
            look: Vec2::ZERO,
            face: Face::of(figure.mood),
        }
    }

    /// `legs_end` is a row of the picture that the legs fade out above.
    pub fn draw(&self, drawing: &mut Drawing, view: &Transform, theme: &Theme, legs_end: Option<f64>) {
        let Self { figure, pose, facing, bearing, look, face } = *self;
        let backdrop = theme.backdrop();
        let near = figure.color.unwrap_or(theme.stage.style.text_color);
        let head_color = figure.costume.skin_of(Bone::Head).and_then(Worn::main_color).unwrap_or(near);
        let detail = match (figure.costume.has_face, theme.stage.dot_faces) {
            (false, _) => Detail::Blank,
            (true, true) => Detail::Dots,
            (true, false) => Detail::Full,
        };
        let colors = Palette {
            near,
            far: near.mixed(backdrop, FAR_SIDE_DIMMING * bearing.feet_turn.abs()),
            edge: if backdrop.is_dark() { backdrop.mixed(Color::BLACK, EDGE_DARKENING) } else { backdrop },
            eyes: if head_color.is_dark() { Color::WHITE } else { DARK_INK },
        };
        let art = FigureArt {
            figure: figure.clone(),
            pose: *pose,
            facing,
            bearing,
            look,
            face,
            detail,
            colors,
            legs_end,
        };
        drawing.add(Content::Figure(Box::new(art)), view);
    }
}
