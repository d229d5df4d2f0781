//! The steps by which both editors turn things.

use crossterm::event::{KeyModifiers, MouseEvent};

use crate::base::geometry::{snap, wrap_degrees};

/// Degrees.
pub(super) const SNAP_ANGLE: f64 = 15.0;

/// Whole degrees, or multiples of [`SNAP_ANGLE`] while snapping is on or Ctrl is held.
pub(super) fn dragged_angle(degrees: f64, mouse: MouseEvent, grid: Option<f64>) -> f64 {
    let is_coarse = grid.is_some() || mouse.modifiers.contains(KeyModifiers::CONTROL);
    wrap_degrees(snap(degrees, if is_coarse { SNAP_ANGLE } else { 1.0 }))
}
