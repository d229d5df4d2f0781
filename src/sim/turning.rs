//! A figure turns over several frames, although its facing changes in one tick. This is only drawn.

use super::figure::Body;
use super::physics::World;
use crate::base::geometry::vec2;
use crate::model::rig::{Bearing, PerSide, Pose};

/// Ticks from one side to the other. The head leads, and the feet follow.
const HEAD_TICKS: f64 = 10.0;
const FEET_TICKS: f64 = 12.0;

/// Each is as [`Bearing::head_turn`].
#[derive(Clone, Copy)]
pub(super) struct Turning {
    head: f64,
    feet: f64,
}

impl Turning {
    pub fn of(body: &Body) -> Self {
        Self { head: body.facing.turn(), feet: body.facing_of_legs().turn() }
    }

    pub fn follow(&mut self, body: &Body) {
        let goal = Self::of(body);
        let nearer = |now: f64, goal: f64, ticks: f64| goal.clamp(now - 2.0 / ticks, now + 2.0 / ticks);
        self.head = nearer(self.head, goal.head, HEAD_TICKS);
        self.feet = nearer(self.feet, goal.feet, FEET_TICKS);
    }

    /// `pose` is the one that is drawn.
    pub fn bearing(&self, body: &Body, pose: &Pose, world: &World) -> Bearing {
        let figure = &body.figure;
        let foot = figure.foot();
        let free =
            Bearing { head_turn: self.head, feet_turn: self.feet, toe_room: PerSide::both(foot), wind: 0.0 };
        let room = |side| {
            let sole_y = pose.ankle(figure, side).y + figure.line_width / 2.0;
            // A toe rests on a slope, and not on a step that it is pressed against.
            let rise = 0.7 * foot;
            let above = vec2(free.toe(pose, figure, side).x, sole_y - rise);
            let ground = world.below(above, rise + foot, |hit| !world.is_passable(hit, body.object));
            ground.map_or(foot, |hit| if hit.distance > 0.0 { hit.distance - rise } else { 0.0 })
        };
        Bearing { toe_room: PerSide::from_fn(room), ..free }
    }
}
