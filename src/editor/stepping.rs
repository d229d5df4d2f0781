//! What one press of a key goes to: the next number, point or choice.

use crate::base::geometry::{Vec2, snap, tidy};

/// Steps. Going this far before snapping always reaches the next multiple, and never the one after.
const OVER_HALF_A_STEP: f64 = 0.501;

/// The next multiple of `step` in a direction. A value between two goes to the nearer one that way.
pub(crate) fn next_multiple(value: f64, step: f64, direction: f64) -> f64 {
    if direction == 0.0 { value } else { tidy(snap(value + direction * step * OVER_HALF_A_STEP, step)) }
}

/// A point moved by one key press: by `step`, or to the next grid line when snapping.
pub(crate) fn nudged(point: Vec2, direction: Vec2, step: f64, grid: Option<f64>) -> Vec2 {
    match grid {
        Some(grid) => {
            Vec2::new(next_multiple(point.x, grid, direction.x), next_multiple(point.y, grid, direction.y))
        }
        None => {
            // The axis that doesn't move keeps every digit that it has.
            let axis = |value: f64, direction: f64| {
                if direction == 0.0 { value } else { tidy(value + direction * step) }
            };
            Vec2::new(axis(point.x, direction.x), axis(point.y, direction.y))
        }
    }
}

/// The choice after `now`, or the one before it if `direction` is negative.
pub(super) fn next_choice<T: Copy + PartialEq>(choices: &[T], now: Option<T>, direction: f64) -> T {
    let index = choices.iter().position(|choice| Some(*choice) == now);
    choices[cycled(index, direction.signum() as isize, choices.len())]
}

/// The index that is `by` on from `now` in a list of `count`, wrapping round. It is 0 for an empty list.
pub(crate) fn cycled(now: Option<usize>, by: isize, count: usize) -> usize {
    let unwrapped = match now {
        Some(now) => now as isize + by,
        // With nothing selected, forward goes to the first and backward counts from the end.
        None => by.min(0),
    };
    unwrapped.rem_euclid(count.max(1) as isize) as usize
}
