//! What part of a scene the picture shows.

use super::track::Track;
use crate::base::geometry::{Rect, Transform, Vec2, fit, vec2};

/// Scene pixels from the top to the bottom of a picture that follows something.
const FOLLOW_HEIGHT: f64 = 720.0;
/// How much of the way to its subject a following camera moves each tick.
const FOLLOW_EASING: f64 = 0.12;
/// Scene pixels: how far above its subject's origin a following camera aims, and how far it may lag behind that.
const FOLLOW_RISE: f64 = FOLLOW_HEIGHT * 0.3;
const FOLLOW_LAG: f64 = FOLLOW_HEIGHT * 0.15;

#[derive(Clone)]
pub(crate) enum Camera {
    /// Shows these bounds, with any spare height as sky.
    Fixed(Rect),
    /// The middle of the picture in each tick from zero.
    Following(Vec<Vec2>),
    /// The scene's own.
    Directed(Track),
}

pub(crate) fn aspect([width, height]: [u32; 2]) -> f64 {
    f64::from(width) / f64::from(height)
}

/// Where a camera that follows something at `origin` is, a tick after it was at `before`.
pub(super) fn followed_center(before: Option<Vec2>, origin: Vec2) -> Vec2 {
    let subject = origin - vec2(0.0, FOLLOW_RISE);
    let eased = before.unwrap_or(subject).lerp(subject, FOLLOW_EASING);
    // However fast the subject falls, it stays in the picture.
    Rect::at(eased).moved_into(Rect::at(subject).grown(FOLLOW_LAG)).min
}

impl Camera {
    /// From the scene to a picture's pixels. `ticks` may fall between two.
    pub fn view(&self, ticks: f64, [width, height]: [u32; 2]) -> Transform {
        let frame = Rect::sized(Vec2::ZERO, vec2(width.into(), height.into()));
        match self {
            Self::Fixed(bounds) => {
                let view = fit(*bounds, frame);
                Transform { origin: view.origin + vec2(0.0, frame.max.y - view.apply(bounds.max).y), ..view }
            }
            Self::Following(centers) => {
                let at = |ticks: f64| centers[(ticks as usize).min(centers.len() - 1)];
                let center = at(ticks).lerp(at(ticks + 1.0), ticks.fract());
                fit(Rect::centered(center, vec2(FOLLOW_HEIGHT * 0.75, FOLLOW_HEIGHT)), frame)
            }
            Self::Directed(track) => fit(track.between(ticks).bounds(frame.max.x / frame.max.y), frame),
        }
    }
}
