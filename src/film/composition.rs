//! Fitting a picture of some shape around a subject.

use super::speech::bubble_zoom_limit;
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::model::scene::shots::ShotSize;

/// Scene pixels from the top to the bottom of a picture at a zoom of 1.
pub(crate) const FULL_HEIGHT: f64 = 720.0;
/// In figure heights: the picture of a group that is still large enough to read faces in.
pub(super) const COMFORTABLE: f64 = 2.6;
/// In figure heights: the room that is kept above a subject and below it.
const HEADROOM: f64 = 0.1;
const FOOTROOM: f64 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Framing {
    pub center: Vec2,
    /// Scene pixels from the top to the bottom.
    pub height: f64,
}

impl Framing {
    pub fn bounds(&self, aspect: f64) -> Rect {
        Rect::centered(self.center, vec2(self.height * aspect, self.height))
    }

    pub(super) fn toward(self, other: Self, share: f64) -> Self {
        Self {
            center: self.center.lerp(other.center, share),
            height: self.height + (other.height - self.height) * share,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Composer {
    /// The picture's width over its height.
    pub aspect: f64,
    pub size: ShotSize,
    /// The height of a figure, in scene pixels.
    pub stature: f64,
    /// Where the ground ends. Sky under it is shown only to keep a subject in view.
    pub floor_bottom: f64,
}

impl Composer {
    /// The least that a picture shows, in scene pixels.
    fn least_height(&self) -> f64 {
        let least = match self.size {
            ShotSize::Close => vec2(0.62, 0.72),
            ShotSize::Medium => vec2(0.85, 1.05),
            ShotSize::Full => vec2(1.0, 1.6),
            ShotSize::Wide => vec2(2.6, 3.2),
        };
        least.y.max(least.x / self.aspect) * self.stature
    }

    /// The part of a figure to show. `crown` is the top of its head.
    pub fn crop(&self, figure: Rect, crown: Vec2) -> Rect {
        let share = match self.size {
            ShotSize::Close => 0.3,
            ShotSize::Medium => 0.55,
            ShotSize::Full | ShotSize::Wide => return figure,
        };
        Rect::sized(crown - vec2(0.1 * self.stature, 0.0), vec2(0.2, share) * self.stature)
    }

    /// A subject with the room around it. A tall picture has little to spare at the sides.
    pub fn padded(&self, subject: Rect) -> Rect {
        let side = if self.aspect < 1.0 { 0.18 } else { 0.35 };
        Rect {
            min: subject.min - vec2(side, HEADROOM) * self.stature,
            max: subject.max + vec2(side, FOOTROOM) * self.stature,
        }
    }

    /// A speaker, with room above for a bubble of that height. Bubbles stop growing as the camera comes close, and
    /// slide sideways by themselves.
    pub fn with_bubble(&self, speaker: Rect, bubble_height: f64) -> Rect {
        let picture =
            vec2(self.aspect, 1.0) * self.height_for(self.padded(speaker).size() + vec2(0.0, bubble_height));
        let scale = bubble_zoom_limit(picture).min(1.0);
        Rect { min: speaker.min - vec2(0.0, bubble_height * scale), ..speaker }
    }

    /// Of the smallest picture that holds something of a size.
    pub fn height_for(&self, size: Vec2) -> f64 {
        size.y.max(size.x / self.aspect).max(self.least_height())
    }

    /// Whether a subject fits a picture of so many figure heights. A closer shot allows less.
    pub fn fits(&self, subject: Rect, statures: f64) -> bool {
        let allowed = match self.size {
            ShotSize::Close | ShotSize::Medium => self.least_height() * statures / 2.0,
            ShotSize::Full | ShotSize::Wide => (statures * self.stature).max(self.least_height()),
        };
        self.height_for(self.padded(subject).size()) <= allowed
    }

    /// A picture of a height around bounds that are already padded. If they don't fit, their top stays in view.
    pub fn framing(&self, padded: Rect, height: f64) -> Framing {
        let spare = height - padded.size().y;
        let share_below = match self.size {
            ShotSize::Close | ShotSize::Medium => 0.6,
            ShotSize::Full | ShotSize::Wide => 0.3,
        };
        let bottom = if spare < 0.0 {
            padded.min.y + height
        } else {
            (padded.max.y + spare * share_below).min(self.floor_bottom.max(padded.max.y))
        };
        Framing { center: vec2(padded.center().x, bottom - height / 2.0), height }
    }
}
