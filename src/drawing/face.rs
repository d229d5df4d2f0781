//! The shapes of a face. There are always the same ones, with the same number of points, so that exports can
//! animate them. Those that don't show are clear.

use crate::base::geometry::{Color, Transform, Vec2, vec2};
use crate::model::prop::{Geometry, Shape, Stroke};
use crate::model::rig::Face;

// Lengths are in head radii, from the centre of a head that faces the viewer.
const EYE: Vec2 = vec2(0.37, -0.07);
const BROW: Vec2 = vec2(0.38, -0.44);
const BROW_WIDTH: f64 = 0.34;
const MOUTH_Y: f64 = 0.46;
const WHITE_RADIUS: f64 = 0.27;
const LINE_WIDTH: f64 = 0.1;
/// No eye or mouth is thinner, so that its outline never crosses itself.
const THINNEST: f64 = 0.02;
/// In profile: how far the face moves ahead, and the share of its width that it loses.
const TURN_SHIFT: f64 = 0.3;
const TURN_NARROWING: f64 = 0.22;
/// How far a full pitch moves the face, and a full gaze the eyes.
pub(super) const PITCH_SHIFT: f64 = 0.2;
const GAZE_SHIFT: f64 = 0.09;

pub(super) const DARK_INK: Color = Color::hex(0x232936ff);
const THROAT: Color = Color::hex(0x4a1420ff);
const BLUSH: Color = Color::hex(0xff6b81b0);
const WATER: Color = Color::hex(0x7fd4ffff);
const FURY: Color = Color::hex(0xff3b30ff);
const ALARM: Color = Color::hex(0xffc928ff);

pub(super) struct FaceArt {
    pub face: Face,
    /// From head radii to the scene.
    pub head: Transform,
    /// From -1 for left to 1 for right.
    pub turn: f64,
    pub pitch: f64,
    /// From the centre of the head to the top of its hat.
    pub headroom: f64,
    pub ink: Color,
}

/// An eye or a mouth: the space between two curves that meet at the corners.
struct Opening {
    center: Vec2,
    size: Vec2,
    /// The share of its height that is cut off the top.
    lid: f64,
    /// How far the middle is below the corners, and the right corner below the middle.
    sag: f64,
    slant: f64,
    wave: f64,
    /// Along each curve.
    steps: u8,
}

impl Opening {
    fn outline(&self) -> Vec<Vec2> {
        let around = (0..2 * self.steps)
            .map(|step| Vec2::from_degrees(180.0 * f64::from(step) / f64::from(self.steps)));
        let point = |on_circle: Vec2| {
            let Vec2 { x, y } = on_circle;
            let middle =
                self.sag * (0.5 - x * x) + self.slant * x + self.wave * Vec2::from_degrees(450.0 * x).y;
            let edge = y.max(2.0 * self.lid - 1.0) * self.size.y / 2.0 + y * THINNEST;
            self.center + vec2(x * self.size.x / 2.0, middle + edge)
        };
        around.map(point).collect()
    }
}

/// A drop of water, with its point up.
fn droplet(center: Vec2, radius: f64) -> Vec<Vec2> {
    let round = (0..=6).map(|step| center + Vec2::from_degrees(-30.0 + 40.0 * f64::from(step)) * radius);
    round.chain([center - vec2(0.0, 2.1 * radius)]).collect()
}

impl FaceArt {
    /// Where a point of the face is, once the head has turned.
    fn on_face(&self, point: Vec2) -> Vec2 {
        let x = TURN_SHIFT * self.turn + point.x * (1.0 - TURN_NARROWING * self.turn.abs());
        self.head.apply(vec2(x, point.y + PITCH_SHIFT * self.pitch))
    }

    fn stroke(&self, color: Color, width: f64) -> Option<Stroke> {
        Some(Stroke { color, width: width * self.head.zoom() })
    }

    fn patch(&self, points: Vec<Vec2>, fill: Color, outline: Option<Stroke>) -> Shape {
        let points = points.into_iter().map(|point| self.on_face(point)).collect();
        Shape::new(Geometry::Polygon(points), Some(fill), outline)
    }

    /// 1 or -1. What is lopsided about a face is mirrored with it.
    fn ahead(&self) -> f64 {
        if self.turn < 0.0 { -1.0 } else { 1.0 }
    }

    /// Back to front.
    pub fn features(&self) -> Vec<Shape> {
        let sides = [-1.0, 1.0];
        let mut shapes = Vec::from(sides.map(|side| self.cheek(side)));
        shapes.extend(sides.map(|side| self.white(side)));
        shapes.extend(sides.map(|side| self.eye(side)));
        shapes.extend(sides.map(|side| self.brow(side)));
        shapes.push(self.mouth());
        shapes
    }

    /// In place of the features, for a theme that wants no more than this.
    pub fn dots(&self) -> Vec<Shape> {
        let dot = |side: f64| {
            let ends = [-0.22, -0.06].map(|y| self.on_face(vec2(side * 0.33, y)));
            Shape::new(Geometry::Line(ends.into()), None, self.stroke(self.ink, 2.0 * LINE_WIDTH))
        };
        [-1.0, 1.0].map(dot).into()
    }

    fn oval(center: Vec2, size: Vec2) -> Vec<Vec2> {
        Opening { center, size, lid: 0.0, sag: 0.0, slant: 0.0, wave: 0.0, steps: 8 }.outline()
    }

    fn cheek(&self, side: f64) -> Shape {
        self.patch(Self::oval(vec2(side * 0.64, 0.16), vec2(0.3, 0.16)), BLUSH.faded(self.face.blush), None)
    }

    fn opacity_of_whites(&self) -> f64 {
        (2.0 * self.face.whites - 0.2).clamp(0.0, 1.0)
    }

    fn white(&self, side: f64) -> Shape {
        let whites = self.face.whites;
        let size = vec2(2.0, 2.0 * (0.4 + 0.6 * whites)) * WHITE_RADIUS;
        let opacity = self.opacity_of_whites();
        let rim = self.stroke(DARK_INK.faded(opacity), 0.6 * LINE_WIDTH);
        self.patch(Self::oval(vec2(side * EYE.x, EYE.y), size), Color::WHITE.faded(opacity), rim)
    }

    fn eye(&self, side: f64) -> Shape {
        let Face { eye_width, eye_height, lid, eye_slant, eye_arch, .. } = self.face;
        let eye = Opening {
            center: vec2(side * EYE.x, EYE.y) + self.face.gaze() * GAZE_SHIFT,
            size: vec2(eye_width, eye_height),
            lid,
            sag: -eye_arch,
            slant: -side * eye_slant,
            wave: 0.0,
            steps: 6,
        };
        let color = self.ink.mixed(DARK_INK, self.opacity_of_whites());
        self.patch(eye.outline(), color, self.stroke(color, 0.5 * LINE_WIDTH))
    }

    fn brow(&self, side: f64) -> Shape {
        let Face { brow_raise, brow_slant, brow_arch, brow_cock, .. } = self.face;
        // The brow that is farther from the edge of the head has room to rise.
        let cock = -side * self.ahead() * brow_cock / 2.0;
        let point = |along: f64| {
            let height = brow_raise + cock + (brow_arch + cock / 2.0).max(-0.02) * (0.5 - along * along);
            let drop = -along * (brow_slant - cock.min(0.0) / 2.0);
            self.on_face(vec2(side * (BROW.x + along * BROW_WIDTH / 2.0), BROW.y - height + drop))
        };
        let points = [-1.0, -0.5, 0.0, 0.5, 1.0].map(point);
        Shape::new(Geometry::Line(points.into()), None, self.stroke(self.ink, LINE_WIDTH))
    }

    fn mouth(&self) -> Shape {
        let Face { mouth_width, smile, mouth_open, smirk, quiver, teeth, .. } = self.face;
        let mouth = Opening {
            center: vec2(-self.ahead() * smirk * 0.7, MOUTH_Y + mouth_open * 0.12 - smile.max(0.0) * 0.2),
            size: vec2(mouth_width, mouth_open),
            // A grin has a flat top.
            lid: (smile * 1.2).max(0.0),
            sag: smile,
            slant: self.ahead() * smirk / 2.0,
            wave: quiver,
            steps: 14,
        };
        let inside = THROAT.mixed(Color::WHITE, teeth);
        let fill = self.ink.mixed(inside, (mouth_open / LINE_WIDTH - 0.5).clamp(0.0, 1.0));
        self.patch(mouth.outline(), fill, self.stroke(self.ink, 0.8 * LINE_WIDTH))
    }

    /// The signs of a cartoon, which go over whatever it wears. They tell a mood when the face is too small to.
    pub fn marks(&self) -> Vec<Shape> {
        let Face { tear, sweat, vein, rays, query, .. } = self.face;
        let back = -self.ahead();
        let placed = |points: Vec<Vec2>| points.into_iter().map(|point| self.head.apply(point)).collect();
        let edge = |opacity| self.stroke(DARK_INK.faded(opacity), 0.5 * LINE_WIDTH);
        let mut shapes = vec![
            self.patch(droplet(vec2(back * 0.56, 0.36), 0.15), WATER.faded(tear), edge(tear)),
            Shape::new(
                Geometry::Polygon(placed(droplet(vec2(back * 1.16, -0.42), 0.21))),
                Some(WATER.faded(sweat)),
                edge(sweat),
            ),
        ];
        let line = |points, color: Color, opacity| {
            Shape::new(
                Geometry::Line(placed(points)),
                None,
                self.stroke(color.faded(opacity), 1.4 * LINE_WIDTH),
            )
        };
        for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
            let bend = [vec2(0.12, 0.36), vec2(0.17, 0.17), vec2(0.36, 0.12)];
            let points = bend.map(|at| vec2(back * 1.24 + at.x * corner.x, -0.92 + at.y * corner.y));
            shapes.push(line(points.into(), FURY, vein));
        }
        // They start clear of a hat, and leave the top to a bubble's tail.
        let from = 1.25 + (self.headroom - 1.0).min(1.0) * 0.5;
        for degrees in [-8.0, -32.0, -56.0] {
            let along = Vec2::from_degrees(degrees);
            let ends = [from, from + 0.42].map(|distance| vec2(back * along.x, along.y) * distance);
            shapes.push(line(ends.into(), ALARM, rays));
        }
        // It is beside the head, and never its own mirror image.
        let hook_center = vec2(back * (from + 0.2), -0.95);
        let hook = (0..=6).map(|step| Vec2::from_degrees(-170.0 + 38.0 * f64::from(step)) * 0.22);
        for points in
            [hook.chain([vec2(0.0, 0.3), vec2(0.0, 0.38)]).collect(), vec![vec2(0.0, 0.6), vec2(0.0, 0.63)]]
        {
            shapes.push(line(Vec::from_iter(points.iter().map(|point| hook_center + *point)), ALARM, query));
        }
        shapes
    }
}
