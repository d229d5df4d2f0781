//! What can be asked of a body for one tick.

use super::reaching::ReachStep;
use crate::base::geometry::{Vec2, vec2};
use crate::base::words::keywords;
use crate::model::clip::Gesture;
use crate::model::rig::Facing;
use crate::model::scene::time::TICK;
use crate::model::scene::{EntityId, Part};
use crate::sim::hash::hash_fields;
use crate::sim::physics::GRAVITY;

#[derive(Clone, Copy, Default)]
pub(in crate::sim) struct Controls {
    pub motion: Motion,
    pub reach: Option<ReachStep>,
    pub gesture: Option<GestureStep>,
    pub defence: Option<Defence>,
}

impl Controls {
    pub(super) fn are_idle(&self) -> bool {
        self.motion == Motion::Stay && self.reach.is_none() && self.gesture.is_none()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::sim) enum Motion {
    #[default]
    Stay,
    Stand,
    Walk {
        toward_x: f64,
    },
    Run {
        toward_x: f64,
        /// Whether it slows down to stop there.
        brakes: bool,
    },
    /// Walk without turning round.
    Step {
        toward_x: f64,
    },
    /// Like a step, at so many pixels a second.
    Dart {
        toward_x: f64,
        speed: f64,
    },
    /// It must be asked for in each tick until the feet leave the ground. After that it can't be stopped.
    Leap(Leap),
    /// Once it has begun, it can't be stopped.
    Climb(Ledge),
    Collapse,
}

impl Motion {
    /// Whether a figure that is limp gets up for it.
    pub(super) fn needs_feet(self) -> bool {
        !matches!(self, Self::Stay | Self::Collapse)
    }

    /// Whether it takes a figure from the spot.
    pub(super) fn sets_off(self) -> bool {
        !matches!(self, Self::Stay | Self::Stand | Self::Collapse)
    }

    /// Where it goes on foot.
    pub(super) fn goal_x(self) -> Option<f64> {
        match self {
            Self::Walk { toward_x }
            | Self::Run { toward_x, .. }
            | Self::Step { toward_x }
            | Self::Dart { toward_x, .. } => Some(toward_x),
            _ => None,
        }
    }

    /// The way that a figure at `x` has to face for it.
    pub(super) fn heading(self, x: f64) -> Option<Facing> {
        let distance = match self {
            Self::Walk { toward_x } | Self::Run { toward_x, .. } => toward_x - x,
            Self::Leap(Leap { ledge: Some(ledge), .. }) | Self::Climb(ledge) => return Some(ledge.facing),
            Self::Leap(leap) => leap.to.x - leap.from.x,
            Self::Stay | Self::Stand | Self::Step { .. } | Self::Dart { .. } | Self::Collapse => 0.0,
        };
        (distance != 0.0).then(|| Facing::along(distance))
    }
}

/// The edge of something to climb onto.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) struct Ledge {
    pub corner: Vec2,
    /// Where the figure stands afterwards.
    pub top: Vec2,
    /// The way that it faces to climb.
    pub facing: Facing,
}

hash_fields!(Ledge { corner, top, facing });

/// The way that the feet take through the air.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) struct Leap {
    pub from: Vec2,
    pub to: Vec2,
    /// Pixels above the higher of the two.
    pub height: f64,
    /// What the hands catch when the feet are at `to`.
    pub ledge: Option<Ledge>,
}

hash_fields!(Leap { from, to, height, ledge });

impl Leap {
    /// Where the figure stands afterwards.
    pub fn end(&self) -> Vec2 {
        self.ledge.map_or(self.to, |ledge| ledge.top)
    }

    pub fn ticks(&self) -> u32 {
        let peak_y = self.from.y.min(self.to.y) - self.height;
        let seconds = |y: f64| (2.0 * (y - peak_y) / GRAVITY).sqrt();
        ((seconds(self.from.y) + seconds(self.to.y)) / TICK).ceil().max(2.0) as u32
    }

    /// The velocity that brings the feet to `to` in a whole number of ticks. Gravity acts before each move.
    pub fn velocity(&self) -> Vec2 {
        let seconds = f64::from(self.ticks()) * TICK;
        (self.to - self.from) / seconds - vec2(0.0, GRAVITY * (seconds + TICK) / 2.0)
    }

    /// The arc, as some straight pieces.
    pub fn path(&self, pieces: u8) -> impl Iterator<Item = Vec2> + use<> {
        let from = self.from;
        let velocity = self.velocity();
        let whole = f64::from(self.ticks()) * TICK;
        (0..=pieces).map(move |piece| {
            let seconds = whole * f64::from(piece) / f64::from(pieces);
            from + velocity * seconds + vec2(0.0, GRAVITY * seconds * (seconds + TICK) / 2.0)
        })
    }
}

/// One tick of a clip.
#[derive(Clone, Copy)]
pub(in crate::sim) struct GestureStep {
    pub gesture: Gesture,
    pub is_first: bool,
    /// Whether the figure has turned since the last step. A clip may have other keys for the front.
    pub has_turned: bool,
}

/// A prop that another figure holds out. A figure that has nothing else to do turns to it and reaches.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Offer {
    pub giver: EntityId,
    pub facing: Facing,
    pub reach: Option<ReachStep>,
}

hash_fields!(Offer { giver, facing, reach });

keywords! {
    pub(in crate::sim) enum DefenceKind {
        /// Whatever reaches the figure is parried.
        Guard = "guard",
        /// Whatever would reach the figure goes by.
        Evasion = "evasion",
    }
}

/// It holds for one tick, against one attacker.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) struct Defence {
    pub against: EntityId,
    pub kind: DefenceKind,
}

hash_fields!(Defence { against, kind });

/// An object that is aimed at.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Quarry {
    pub object: EntityId,
    pub part: Part,
}

hash_fields!(Quarry { object, part });
