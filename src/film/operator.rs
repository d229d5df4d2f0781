//! Working the camera through one shot: where it cuts, where it holds still, and how it moves in between.
//!
//! To move, it follows the middle of its subject, averaged over the ticks around each one. The room that the subject
//! needs about that point is widened over those ticks and then averaged over no more than them. That keeps the subject
//! in the picture, moves early, and has no sudden change of speed.

use std::ops::Range;

use super::composition::{COMFORTABLE, Composer, Framing};
use super::watcher::{Focus, Interest};
use crate::base::geometry::{Rect, Vec2, vec2};

/// Ticks to each side that one pass of averaging covers. There are two passes.
const SMOOTHING_TICKS: usize = 18;
/// Ticks to each side over which the camera eases to a stop when it meets the bottom of the ground.
const EASING_TICKS: usize = 5;
/// What takes fewer ticks than this is not worth a cut, unless it is speech.
const SHORTEST_CUT: usize = 40;
/// What moves for fewer ticks than this, as a figure does when it turns, is not worth a move.
const SHORTEST_MOVE: usize = 20;
/// A cut looks like a stumble unless the picture moves by this share of its width, or its size changes by this factor.
const SMALLEST_SHIFT: f64 = 0.3;
const SMALLEST_RESIZE: f64 = 1.4;

pub(super) struct Operator {
    pub composer: Composer,
    /// Of the picture, if the shot fixes it.
    pub height: Option<f64>,
}

impl Operator {
    /// The stretches between its cuts, each with a framing for every tick. `focuses` has one for each tick.
    pub fn shoot(&self, focuses: &[Focus]) -> Vec<Vec<Framing>> {
        let mut focuses = focuses.to_vec();
        // It opens on whatever happens first.
        if let Some(first) = focuses.iter().position(|focus| focus.lead.is_some()) {
            let opening = Focus { is_moving: false, ..focuses[first] };
            focuses[..first].fill(opening);
        }
        for stretch in self.stretches(&focuses) {
            if stretch.len() >= SHORTEST_CUT || focuses[stretch.clone()].iter().any(Focus::is_speech) {
                continue;
            }
            let neighbour = stretch.start.checked_sub(1).unwrap_or(stretch.end);
            if let Some(&neighbour) = focuses.get(neighbour) {
                focuses[stretch].fill(Focus { is_moving: false, ..neighbour });
            }
        }
        self.stretches(&focuses).into_iter().map(|stretch| self.framings(&focuses[stretch])).collect()
    }

    fn stretches(&self, focuses: &[Focus]) -> Vec<Range<usize>> {
        let mut start = 0;
        let range_of = |stretch: &[Focus]| {
            start += stretch.len();
            start - stretch.len()..start
        };
        focuses.chunk_by(|before, after| !self.is_cut(before, after)).map(range_of).collect()
    }

    /// It cuts when another figure takes over, or a line begins or ends, if one picture can't hold both at a good size.
    fn is_cut(&self, before: &Focus, after: &Focus) -> bool {
        let (Some((old_lead, _)), Some((new_lead, interest))) = (before.lead, after.lead) else {
            return false;
        };
        let is_new_beat = old_lead != new_lead || before.is_speech() != after.is_speech();
        if !is_new_beat
            || interest == Interest::Flying
            || self.composer.fits(before.bounds.union(after.bounds), COMFORTABLE)
        {
            return false;
        }
        let old_height = self.height_for(before.bounds);
        let new_height = self.height_for(after.bounds);
        let shift = before.bounds.center().distance(after.bounds.center());
        shift > SMALLEST_SHIFT * new_height * self.composer.aspect
            || old_height.max(new_height) > SMALLEST_RESIZE * old_height.min(new_height)
    }

    fn height_for(&self, subject: Rect) -> f64 {
        self.height.unwrap_or_else(|| self.composer.height_for(self.composer.padded(subject).size()))
    }

    fn framings(&self, focuses: &[Focus]) -> Vec<Framing> {
        let subjects: Vec<_> = held_still(focuses).into_iter().map(|it| self.composer.padded(it)).collect();
        let xs = averaged(&Vec::from_iter(subjects.iter().map(|subject| subject.center().x)));
        let ys = averaged(&Vec::from_iter(subjects.iter().map(|subject| subject.center().y)));
        let middles: Vec<_> = xs.into_iter().zip(ys).map(|(x, y)| vec2(x, y)).collect();
        let room = |((subject, focus), middle): ((&Rect, &Focus), &Vec2)| {
            // A picture that can't grow lets a fast subject slip.
            if self.height.is_some() {
                return subject.size();
            }
            let essential = self.composer.padded(focus.essential);
            let lag = essential.center() - *middle;
            let about_middle = essential.size() + vec2(lag.x.abs(), lag.y.abs()) * 2.0;
            vec2(subject.size().x.max(about_middle.x), subject.size().y.max(about_middle.y))
        };
        let rooms: Vec<_> = subjects.iter().zip(focuses).zip(&middles).map(room).collect();
        let subject_heights = upper_envelope(&Vec::from_iter(rooms.iter().map(|room| room.y)));
        let needed = rooms.iter().map(|room| self.height.unwrap_or_else(|| self.composer.height_for(*room)));
        let heights = upper_envelope(&needed.collect::<Vec<_>>());
        let framing = |tick: usize| {
            let subject = Rect::centered(middles[tick], vec2(rooms[tick].x, subject_heights[tick]));
            self.composer.framing(subject, heights[tick])
        };
        let framings: Vec<_> = (0..subjects.len()).map(framing).collect();
        let levels = filtered(&Vec::from_iter(framings.iter().map(|it| it.center.y)), EASING_TICKS, mean);
        framings.iter().zip(levels).map(|(it, y)| Framing { center: vec2(it.center.x, y), ..*it }).collect()
    }
}

/// The bounds for each tick. While nothing travels they are the same, and hold all that happens meanwhile.
fn held_still(focuses: &[Focus]) -> Vec<Rect> {
    let mut focuses = focuses.to_vec();
    for stretch in focuses.chunk_by_mut(|a, b| a.is_moving == b.is_moving) {
        if stretch.len() < SHORTEST_MOVE {
            stretch.iter_mut().for_each(|focus| focus.is_moving = false);
        }
    }
    let mut bounds = Vec::new();
    // A line that follows a throw is framed for itself, and not for where the prop went.
    let is_held = |a: &Focus, b: &Focus| {
        let follows_a_flight = matches!(a.lead, Some((_, Interest::Flying))) && b.is_speech();
        !a.is_moving && !b.is_moving && !follows_a_flight
    };
    for stretch in focuses.chunk_by(is_held) {
        let all = stretch.iter().map(|focus| focus.bounds).reduce(Rect::union).unwrap_or_default();
        bounds.extend(std::iter::repeat_n(all, stretch.len()));
    }
    bounds
}

/// Each value becomes what `of` makes of those within `reach` of it. The ends are repeated.
fn filtered(values: &[f64], reach: usize, of: impl Fn(&[f64]) -> f64) -> Vec<f64> {
    let padded: Vec<_> = (0..values.len() + 2 * reach)
        .map(|at| values[at.saturating_sub(reach).min(values.len() - 1)])
        .collect();
    padded.windows(2 * reach + 1).map(of).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn averaged(values: &[f64]) -> Vec<f64> {
    filtered(&filtered(values, SMOOTHING_TICKS, mean), SMOOTHING_TICKS, mean)
}

/// A smooth series that is nowhere below this one.
fn upper_envelope(values: &[f64]) -> Vec<f64> {
    averaged(&filtered(values, 2 * SMOOTHING_TICKS, |window| window.iter().copied().fold(f64::MIN, f64::max)))
}
