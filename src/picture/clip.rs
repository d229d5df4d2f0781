//! A figure that plays a clip, as a strip of frames or as an animation.

use super::sheet::{self, Caption, TooMany};
use crate::base::geometry::{Rect, Transform, Vec2, fit, vec2};
use crate::drawing::{Drawing, Stickman};
use crate::model::clip::Clip;
use crate::model::prop::{Geometry, Stroke};
use crate::model::rig::{Face, Facing, Figure, Pose};
use crate::model::theme::Theme;
use crate::raster::{Canvas, Image};

const STRIP_FRAMES: u32 = 12;
/// Moments that are looked at to frame the figure.
const FRAMING_MOMENTS: u32 = 96;

pub(crate) struct ClipPreview<'a> {
    pub clip: &'a Clip,
    pub figure: &'a Figure,
    pub facing: Facing,
    pub theme: &'a Theme,
}

impl ClipPreview<'_> {
    /// The pose, and where the eyes go.
    fn moment(&self, seconds: f64) -> (Pose, Vec2) {
        self.clip.pose_at(seconds, self.figure, self.facing)
    }

    /// All that the figure covers.
    fn bounds(&self) -> Rect {
        let at = |moment| self.clip.duration * f64::from(moment) / f64::from(FRAMING_MOMENTS);
        let moments = (0..FRAMING_MOMENTS).map(|moment| self.moment(at(moment)));
        let all = moments.map(|(pose, _look)| self.figure.dressed_bounds(&pose));
        all.fold(Rect::at(Vec2::ZERO), Rect::union)
    }

    fn canvas(&self, seconds: f64, bounds: Rect, size: u32) -> Canvas {
        let stage = &self.theme.stage;
        let mut drawing = Drawing::new([size, size]);
        let view = fit(bounds, drawing.bounds().grown(-f64::from(size) * 0.07));
        let ground_y = view.origin.y;
        let width = (f64::from(size) / 80.0).max(1.0);
        let ground = [0.0, f64::from(size)].map(|x| vec2(x, ground_y + width / 2.0));
        let turf = Stroke { color: stage.terrain_top_color, width };
        drawing.stroke(&Geometry::Line(ground.into()), &Transform::IDENTITY, turf);
        let (pose, look) = self.moment(seconds);
        let face = Face::of(self.clip.mood_at(seconds, self.facing).unwrap_or(self.figure.mood));
        Stickman { look, face, ..Stickman::posed(self.figure, &pose, self.facing) }.draw(
            &mut drawing,
            &view,
            self.theme,
            None,
        );
        Canvas::of(&drawing, self.theme.backdrop())
    }

    /// Frames at equal steps, each with its time.
    pub fn strip(&self, size: u32) -> Result<Image, TooMany> {
        let seconds = |frame: usize| self.clip.duration * (frame as f64 + 0.5) / f64::from(STRIP_FRAMES);
        let caption = |frame| Caption::new(format!("{:.2} s", seconds(frame)), &self.clip.name);
        let captions: Vec<_> = (0..STRIP_FRAMES as usize).map(caption).collect();
        let bounds = self.bounds();
        sheet::draw(&captions, captions.len() / 2, size, self.theme, |frame, size| {
            self.canvas(seconds(frame), bounds, size)
        })
    }

    pub fn frames(&self, size: u32, fps: u16, count: u32) -> impl Iterator<Item = Image> {
        let bounds = self.bounds();
        (0..count).map(move |frame| self.canvas(f64::from(frame) / f64::from(fps), bounds, size).into_image())
    }
}
