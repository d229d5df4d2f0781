//! A foot that is planted, or on a timed step to a known place.

use crate::base::geometry::{Vec2, smoothstep};
use crate::sim::hash::hash_fields;

#[derive(Clone, Copy)]
struct Step {
    from: Vec2,
    /// The way bends towards this point.
    via: Vec2,
    to: Vec2,
    tick: u32,
    ticks: u32,
}

hash_fields!(Step { from, via, to, tick, ticks });

#[derive(Clone, Copy)]
pub(super) struct Foot {
    pub ankle: Vec2,
    step: Option<Step>,
}

hash_fields!(Foot { ankle, step });

impl Foot {
    pub fn at(ankle: Vec2) -> Self {
        Self { ankle, step: None }
    }

    pub fn is_stepping(&self) -> bool {
        self.step.is_some()
    }

    pub fn step_to(&mut self, to: Vec2, via: Vec2, ticks: u32) {
        self.step = Some(Step { from: self.ankle, via, to, tick: 0, ticks });
    }

    pub fn advance(&mut self) {
        let Some(step) = &mut self.step else { return };
        step.tick += 1;
        let share = smoothstep(f64::from(step.tick) / f64::from(step.ticks));
        self.ankle = step.from.lerp(step.via, share).lerp(step.via.lerp(step.to, share), share);
        if step.tick == step.ticks {
            self.step = None;
        }
    }
}
