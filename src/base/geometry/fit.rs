//! Fitting one rectangle into another.

use super::{Rect, Transform, vec2};

/// The view that centres `subject` in `frame`, as large as fits.
pub(crate) fn fit(subject: Rect, frame: Rect) -> Transform {
    let size = subject.size();
    let room = frame.size();
    let zoom = (room.x / size.x.max(1e-6)).min(room.y / size.y.max(1e-6));
    Transform::new(frame.center() - subject.center() * zoom, 0.0, vec2(zoom, zoom))
}
