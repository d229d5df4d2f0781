//! The room that speech takes, which the camera must allow for.

use crate::base::geometry::{Rect, Vec2, vec2};
use crate::model::rig::Bone;
use crate::model::scene::Speech;
use crate::sim::Actor;

/// Bubbles shrink with the scene, but not below this share of their size, so that they stay readable.
const MIN_BUBBLE_ZOOM: f64 = 0.4;
/// The short sides of the pictures in which a bubble of the theme's size is as large, and as small, as it should look.
const SIDE_FOR_LARGEST: f64 = 480.0;
const SIDE_FOR_SMALLEST: f64 = 800.0;

/// The most that bubbles grow in a picture of a size, however close the camera is.
pub(super) fn bubble_zoom_limit(picture: Vec2) -> f64 {
    picture.x.min(picture.y) / SIDE_FOR_LARGEST
}

/// How large bubbles are in a picture of a size, which shows the scene at `zoom`.
pub(crate) fn bubble_zoom(zoom: f64, picture: Vec2) -> f64 {
    let least = (picture.x.min(picture.y) / SIDE_FOR_SMALLEST).max(MIN_BUBBLE_ZOOM);
    zoom.min(bubble_zoom_limit(picture)).max(least)
}

/// Whatever draws the bubbles.
pub(crate) trait BubbleSizes {
    /// In scene pixels, for a head whose top is at the origin.
    fn bubble_bounds(&self, speech: &Speech) -> Rect;
}

/// The point just above a figure's head, or its hat.
pub(crate) fn crown(actor: &Actor) -> Vec2 {
    actor.body.pose().end(&actor.body.figure, Bone::Head) - vec2(0.0, actor.body.figure.headroom())
}

/// Measures one figure's bubble tick after tick, and lays it out only when the speech changes.
#[derive(Clone, Default)]
pub(super) struct BubbleMeasurer {
    /// With its bubble's bounds about the head.
    last: Option<(Speech, Rect)>,
}

impl BubbleMeasurer {
    pub fn bounds(&mut self, speech: &Speech, head: Vec2, sizes: &dyn BubbleSizes) -> Rect {
        let about_head = match &self.last {
            Some((last, bounds)) if last == speech => *bounds,
            _ => {
                let bounds = sizes.bubble_bounds(speech);
                self.last = Some((speech.clone(), bounds));
                bounds
            }
        };
        Rect::sized(about_head.min + head, about_head.size())
    }
}
