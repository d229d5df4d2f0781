//! Draws a stickman on the grid of a block picture.
//!
//! Anti-aliasing would smear a limb over the two or three dots around it. Here each limb is an unbroken run of
//! whole dots in the figure's own colour.

use super::dot_canvas::DotCanvas;
use crate::base::geometry::{Color, Rect, Transform, Vec2, vec2};
use crate::drawing::{FigureArt, Palette};
use crate::model::prop::Hand;
use crate::model::rig::{Bone, Facing, Figure, Pose};

/// A limb that is more dots wide than this looks better anti-aliased.
const WIDEST_LIMB: f64 = 4.0;
/// The dots across the narrowest head that has room for eyes.
const HEAD_WITH_EYES: f64 = 5.0;
/// A foot's length as a share of the shin's. It is always at a right angle to that here, to show the facing.
const FOOT_LENGTH: f64 = 0.2;

pub(super) struct DotFigure<'a> {
    figure: &'a Figure,
    pose: &'a Pose,
    facing: Facing,
    /// From the scene to dots.
    view: Transform,
}

impl<'a> DotFigure<'a> {
    /// `None` unless the grid is coarse for this figure.
    pub fn on(canvas: &DotCanvas, view: &Transform, art: &'a FigureArt) -> Option<Self> {
        let FigureArt { figure, pose, facing, .. } = art;
        let to_dots = Transform::new(Vec2::ZERO, 0.0, vec2(1.0, 1.0 / f64::from(canvas.dot_height)));
        let dotted = Self { figure, pose, facing: *facing, view: to_dots.after(view) };
        // Lines are drawn dot by dot, which would be slow for a figure far larger than the canvas.
        let is_modest = figure.height() * view.zoom() < 10.0 * canvas.bounds().longest_side();
        (is_modest && dotted.size_of(figure.line_width).x <= WIDEST_LIMB).then_some(dotted)
    }

    /// The dots across and down something of this width, at least one.
    fn size_of(&self, width: f64) -> Vec2 {
        let dots = |axis: Vec2| (width * axis.length()).round().max(1.0);
        vec2(dots(self.view.x_axis), dots(self.view.y_axis))
    }

    fn dot_of(&self, point: Vec2) -> Vec2 {
        floored(self.view.apply(point))
    }

    pub fn draw(&self, canvas: &mut DotCanvas, colors: &Palette) {
        let Self { figure, pose, facing, .. } = *self;
        let reach = figure.height() * self.view.x_axis.length().max(self.view.y_axis.length());
        if !canvas.bounds().grown(2.0 * reach + 4.0).overlaps(Rect::at(self.view.apply(pose.hip))) {
            return;
        }
        for (side, color) in [(Hand::Left, colors.far), (Hand::Right, colors.near)] {
            for bone in [Bone::Thigh(side), Bone::Shin(side), Bone::UpperArm(side), Bone::Forearm(side)] {
                self.line(canvas, pose.start(figure, bone), pose.end(figure, bone), color);
            }
            if facing != Facing::Forward {
                let ankle = pose.end(figure, Bone::Shin(side));
                let ahead = -pose[Bone::Shin(side)].perpendicular() * facing.sign();
                self.line(canvas, ankle, ankle + ahead * (figure.shin * FOOT_LENGTH), color);
            }
        }
        for bone in [Bone::Torso, Bone::Head] {
            self.line(canvas, pose.start(figure, bone), pose.end(figure, bone), colors.near);
        }
        self.head(canvas, colors);
    }

    fn line(&self, canvas: &mut DotCanvas, from: Vec2, to: Vec2, color: Color) {
        let from = self.dot_of(from);
        let to = self.dot_of(to);
        let brush = self.size_of(self.figure.line_width);
        let steps = (to.x - from.x).abs().max((to.y - from.y).abs()).max(1.0);
        for step in 0..=steps as u32 {
            let center = floored(from.lerp(to, f64::from(step) / steps) + vec2(0.5, 0.5));
            let corner = center - floored((brush - Vec2::ONE) / 2.0);
            for offset in block(brush) {
                canvas.limb_dot(corner + offset, color);
            }
        }
    }

    fn head(&self, canvas: &mut DotCanvas, colors: &Palette) {
        let radius = self.figure.head_radius;
        let center = self.pose.end(self.figure, Bone::Head);
        let mut size = self.size_of(2.0 * radius);
        // The head sticks out by the same number of dots on each side of the neck.
        let neck = self.size_of(self.figure.line_width).x;
        if (size.x - neck) % 2.0 != 0.0 {
            size.x += if 2.0 * radius * self.view.x_axis.length() > size.x { 1.0 } else { -1.0 };
        }
        let corner = vec2(
            self.dot_of(center).x - ((size.x - 1.0) / 2.0).floor(),
            (self.view.apply(center).y - size.y / 2.0).round(),
        );
        for offset in block(size) {
            let from_middle = offset + (Vec2::ONE - size) / 2.0;
            if vec2(from_middle.x / size.x, from_middle.y / size.y).length() <= 0.47 {
                canvas.limb_dot(corner + offset, colors.near);
            }
        }

        let up = self.pose[Bone::Head] * radius;
        let ahead = up.perpendicular() * self.facing.sign();
        let at = |across: f64| floored(corner + size / 2.0 + self.view.turn(ahead * across + up * 0.1));
        let has_eyes = size.x >= HEAD_WITH_EYES && size.y >= 3.0;
        match self.facing {
            Facing::Forward if has_eyes => {
                canvas.dot(at(-0.4), colors.eyes);
                canvas.dot(at(0.4), colors.eyes);
            }
            Facing::Forward => {}
            _ if has_eyes => canvas.dot(at(0.45), colors.eyes),
            // A nose.
            _ => canvas.limb_dot(at(1.0 + 1.0 / size.x), colors.near),
        }
    }
}

fn floored(point: Vec2) -> Vec2 {
    vec2(point.x.floor(), point.y.floor())
}

/// The dots of a rectangle, from its corner.
fn block(size: Vec2) -> impl Iterator<Item = Vec2> {
    (0..size.y as u32).flat_map(move |y| (0..size.x as u32).map(move |x| vec2(x.into(), y.into())))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn limb_pixels(pose: &Pose, facing: Facing, zoom: f64, dot_height: u32) -> BTreeSet<(i32, i32)> {
        let mut canvas = DotCanvas::new([200, 200], Color::BLACK, dot_height);
        let view = Transform::new(vec2(100.5, 130.0), 0.0, Vec2::ONE * zoom);
        let colors =
            Palette { near: Color::WHITE, far: Color::WHITE, edge: Color::BLACK, eyes: Color::BLACK };
        let art = FigureArt {
            figure: Figure::default(),
            pose: *pose,
            facing,
            bearing: crate::model::rig::Bearing::settled(pose, &Figure::default(), facing),
            look: Vec2::ZERO,
            face: crate::model::rig::Face::NEUTRAL,
            detail: crate::drawing::Detail::Full,
            colors,
            legs_end: None,
        };
        DotFigure::on(&canvas, &view, &art).unwrap().draw(&mut canvas, &art.colors);
        let limbs = canvas.finish().is_limb.into_iter().zip(0..).filter(|(is_limb, _)| *is_limb);
        limbs.map(|(_, index)| (index % 200, index / 200)).collect()
    }

    #[test]
    fn a_figure_is_one_unbroken_piece_in_any_pose_and_at_any_size() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let mut pose = Pose::standing(&Figure::default(), Facing::Right);
            pose.directions = pose.directions.map(|_| Vec2::from_degrees(rng.f64() * 360.0));
            let mut left = limb_pixels(&pose, Facing::Forward, 0.03 + rng.f64() * 0.2, rng.u32(1..3));
            let mut reached = Vec::from_iter(left.pop_first());
            assert_eq!(reached.len(), 1);
            while let Some((x, y)) = reached.pop() {
                let around = (0..9).map(|place| (x + place % 3 - 1, y + place / 3 - 1));
                reached.extend(around.filter(|pixel| left.remove(pixel)));
            }
            assert!(left.is_empty(), "{pose:?}");
        }
    }

    #[test]
    fn the_three_facings_differ_even_when_a_figure_is_four_rows_tall() {
        let pose = Pose::standing(&Figure::default(), Facing::Right);
        let pictures =
            [Facing::Left, Facing::Forward, Facing::Right].map(|it| limb_pixels(&pose, it, 0.055, 2));
        assert_eq!(BTreeSet::from(pictures).len(), 3);
    }
}
