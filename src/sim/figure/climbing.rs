//! The pose of a climb: reaching for a ledge, pulling up over it, and standing up.
//!
//! While it pulls, the shoulders go round the hands, so the hands never leave the ledge. Angles are those
//! of the shoulders from the hands, for a figure that faces right: 90° is below them and 270° above.

use super::controls::Ledge;
use super::foot::Foot;
use super::leaping::handhold;
use crate::base::geometry::{Vec2, curve, smoothstep, vec2};
use crate::model::prop::Hand::{self, Left, Right};
use crate::model::rig::{Bone, Figure, PerSide, Pose};
use crate::sim::hash::hash_fields;
use crate::sim::physics::World;

const REACH_TICKS: u32 = 18;
/// In place of the reach, when the ledge was caught in a leap.
const CATCH_TICKS: u32 = 8;
const PULL_TICKS_PER_DEGREE: f64 = 0.22;
const STAND_TICKS: u32 = 24;
/// A step up the wall, and one over the edge.
const SCRAMBLE_TICKS: u32 = 10;
const STEP_OVER_TICKS: u32 = 17;

/// Where the pull ends.
const OVER_THE_EDGE: f64 = 287.0;
/// By angle: the distance of the shoulders from the hands in arm lengths, and the lean in degrees.
const DISTANCE: &[(f64, f64)] = &[(110.0, 0.92), (180.0, 0.54), (240.0, 0.66), (OVER_THE_EDGE, 0.97)];
const LEAN: &[(f64, f64)] = &[(110.0, 2.0), (180.0, 8.0), (250.0, 30.0), (OVER_THE_EDGE, 54.0)];

/// The hip and the lean, which decide where the shoulders are.
#[derive(Clone, Copy)]
struct Trunk {
    hip: Vec2,
    /// Degrees forward.
    lean: f64,
}

hash_fields!(Trunk { hip, lean });

impl Trunk {
    fn toward(self, other: Self, share: f64) -> Self {
        Self { hip: self.hip.lerp(other.hip, share), lean: self.lean + (other.lean - self.lean) * share }
    }
}

#[derive(Clone)]
pub(super) struct Climbing {
    pub ledge: Ledge,
    tick: u32,
    reach_ticks: u32,
    pull_ticks: u32,
    /// Where the feet were at first.
    foot_of_wall: Vec2,
    first: Trunk,
    /// The shoulders from the hands when the pull begins: their angle, and their distance in pixels.
    first_angle: f64,
    first_distance: f64,
    feet: PerSide<Foot>,
    /// Which feet hang free.
    dangling: PerSide<bool>,
    /// A foot that hangs stays above this, clear of the ground.
    lowest_y: f64,
}

hash_fields!(Climbing {
    ledge,
    tick,
    reach_ticks,
    pull_ticks,
    foot_of_wall,
    first,
    first_angle,
    first_distance,
    feet,
    dangling,
    lowest_y
});

impl Climbing {
    /// `velocity` is in pixels a tick, for a ledge that is caught in a leap.
    pub fn new(ledge: Ledge, figure: &Figure, pose: &Pose, feet: Vec2, velocity: Option<Vec2>) -> Self {
        let facing = ledge.facing;
        let is_caught = velocity.is_some();
        let ankle_y = feet.y - figure.line_width / 2.0;
        let first = Trunk { hip: pose.hip, lean: facing.flip(pose[Bone::Torso]).degrees() + 90.0 };
        let from_hands = |shoulder: Vec2| facing.flip(shoulder - handhold(&ledge, figure, Right));
        let angle_of = |offset: Vec2| offset.degrees().rem_euclid(360.0).clamp(100.0, OVER_THE_EDGE - 10.0);
        // It sinks a little before it pulls.
        let sunk = pose.hip + velocity.map_or(vec2(0.0, figure.leg() * 0.08), |velocity| velocity * 1.5);
        let lean = curve(LEAN, angle_of(from_hands(pose.shoulder(figure))));
        let shoulder = from_hands(sunk + facing.flip(Vec2::from_degrees(lean - 90.0)) * figure.torso);
        let first_angle = angle_of(shoulder);
        let mut climbing = Self {
            ledge,
            tick: 0,
            reach_ticks: if is_caught { CATCH_TICKS } else { REACH_TICKS },
            pull_ticks: STEP_OVER_TICKS + 3 + ((OVER_THE_EDGE - first_angle) * PULL_TICKS_PER_DEGREE) as u32,
            foot_of_wall: feet,
            first,
            first_angle,
            first_distance: shoulder.length().min(figure.arm() * 0.92),
            feet: pose.ankles(figure).map(Foot::at),
            dangling: PerSide::both(is_caught),
            lowest_y: if is_caught { ankle_y + figure.leg() } else { ankle_y - 1.0 },
        };
        if !is_caught {
            for foot in climbing.feet.iter_mut() {
                // A foot that is still in its last step comes down.
                let down = vec2(foot.ankle.x, foot.ankle.y.max(ankle_y));
                foot.step_to(down, foot.ankle.lerp(down, 0.5), CATCH_TICKS);
            }
        }
        climbing
    }

    fn ticks_to_top(&self) -> u32 {
        self.reach_ticks + self.pull_ticks
    }

    pub fn has_hands_on_ledge(&self) -> bool {
        self.tick <= self.ticks_to_top()
    }

    pub fn is_over(&self) -> bool {
        self.tick >= self.ticks_to_top() + STAND_TICKS
    }

    /// Whether the ledge is still there. That of a prop may not be.
    pub fn has_hold(&self, world: &World, figure: &Figure) -> bool {
        let slack = figure.leg() * 0.15;
        world.below(self.ledge.top - vec2(0.0, slack), 2.0 * slack, |_| true).is_some()
    }

    /// Where the solid body is: it goes up beside the wall, and then across.
    pub fn feet(&self) -> Vec2 {
        let share = |from: u32, ticks: u32| {
            smoothstep((f64::from(self.tick.saturating_sub(from)) / f64::from(ticks)).min(1.0))
        };
        let up = share(self.reach_ticks, self.pull_ticks);
        let across = share(self.ticks_to_top(), STAND_TICKS);
        let beside = vec2(self.foot_of_wall.x, self.ledge.corner.y);
        self.foot_of_wall.lerp(beside, up).lerp(self.ledge.top, across)
    }

    /// At a share of the pull.
    fn pulling(&self, share: f64, figure: &Figure) -> Trunk {
        let facing = self.ledge.facing;
        let angle = self.first_angle + (OVER_THE_EDGE - self.first_angle) * share;
        let spare = self.first_distance - curve(DISTANCE, self.first_angle) * figure.arm();
        let distance = curve(DISTANCE, angle) * figure.arm() + spare * (1.0 - share) * (1.0 - share);
        let shoulder =
            handhold(&self.ledge, figure, Right) + facing.flip(Vec2::from_degrees(angle)) * distance;
        let lean = curve(LEAN, angle);
        Trunk { hip: shoulder - facing.flip(Vec2::from_degrees(lean - 90.0)) * figure.torso, lean }
    }

    fn trunk(&self, tick: u32, figure: &Figure) -> Trunk {
        let share = |from: u32, ticks: u32| smoothstep((f64::from(tick - from) / f64::from(ticks)).min(1.0));
        if tick <= self.reach_ticks {
            return self.first.toward(self.pulling(0.0, figure), share(0, self.reach_ticks));
        }
        if tick <= self.ticks_to_top() {
            return self.pulling(share(self.reach_ticks, self.pull_ticks), figure);
        }
        let standing =
            Trunk { hip: self.ledge.top + Pose::standing(figure, self.ledge.facing).hip, lean: 0.0 };
        let crouched = self.pulling(1.0, figure);
        let risen = share(self.ticks_to_top(), STAND_TICKS);
        // The weight comes over the foot before the back straightens.
        let late = crouched.toward(standing, risen * risen.sqrt());
        Trunk { hip: vec2(crouched.toward(standing, risen).hip.x, late.hip.y), ..late }
    }

    pub fn advance(&mut self, world: &World, figure: &Figure) -> Pose {
        self.tick += 1;
        let facing = self.ledge.facing;
        let Trunk { hip, lean } = self.trunk(self.tick, figure);
        let mut pose = Pose { hip, ..Pose::standing(figure, facing) };
        pose.set_lean(facing, lean, 0.5);
        for side in [Right, Left] {
            self.move_foot(side, hip, world, figure);
            pose.place_foot(figure, side, self.feet[side].ankle, facing);
            // A foot that the leg can't reach starts its next step from where it is seen.
            self.feet[side].ankle = pose.ankle(figure, side);
            if self.has_hands_on_ledge() {
                pose = pose.reaching(figure, side, facing, handhold(&self.ledge, figure, side));
            }
        }
        pose
    }

    /// The right foot comes over the edge first, and the left steps past it.
    fn move_foot(&mut self, side: Hand, hip: Vec2, world: &World, figure: &Figure) {
        let leg = figure.leg();
        let facing = self.ledge.facing;
        let leaves_wall =
            if side == Right { self.ticks_to_top() - STEP_OVER_TICKS } else { self.ticks_to_top() + 3 };
        let foot = self.feet[side];
        if self.tick == leaves_wall {
            let via = self.ledge.corner + facing.flip(vec2(-0.32, -0.3)) * leg;
            let spot = self.spot_on_top(side, world, figure);
            self.feet[side].step_to(spot, via, STEP_OVER_TICKS);
            self.dangling[side] = false;
        } else if self.tick < leaves_wall && !foot.is_stepping() {
            let is_out_of_reach = self.trunk(self.tick + 1, figure).hip.distance(foot.ankle) > leg * 0.97;
            let is_left_behind = is_out_of_reach && self.tick > self.reach_ticks;
            let is_first_step = side == Right && self.tick + 4 == self.reach_ticks;
            let is_due = self.dangling[side] || is_first_step || is_left_behind;
            let has_time = self.tick + SCRAMBLE_TICKS <= leaves_wall;
            let hold = if is_due && has_time { self.foothold(side, world, figure) } else { None };
            match hold {
                Some(hold) => {
                    let via = foot.ankle.lerp(hold, 0.5) - facing.flip(vec2(leg * 0.15, 0.0));
                    self.feet[side].step_to(hold, via, SCRAMBLE_TICKS);
                    self.dangling[side] = false;
                }
                None => self.dangling[side] |= is_left_behind,
            }
        }
        if self.dangling[side] {
            let hanging = if side == Right { vec2(0.12, 0.72) } else { vec2(-0.12, 0.9) };
            let mut ankle = foot.ankle.lerp(hip + facing.flip(hanging) * leg, 0.15);
            ankle.y = ankle.y.min(self.lowest_y);
            self.feet[side].ankle = ankle;
        }
        self.feet[side].advance();
    }

    /// A place on the wall that suits a foot by the time that it gets there, if there is any wall.
    fn foothold(&self, side: Hand, world: &World, figure: &Figure) -> Option<Vec2> {
        let leg = figure.leg();
        let facing = self.ledge.facing;
        let hip = self.trunk(self.tick + SCRAMBLE_TICKS, figure).hip;
        let y = hip.y + leg * if side == Right { 0.5 } else { 0.62 };
        if y < self.ledge.corner.y + leg * 0.2 {
            return None;
        }
        let wall = world.solid_along(vec2(hip.x, y), facing.flip(vec2(1.0, 0.0)), leg * 0.75)?;
        Some(vec2(hip.x + facing.sign() * (wall.distance - figure.line_width / 2.0), y))
    }

    fn spot_on_top(&self, side: Hand, world: &World, figure: &Figure) -> Vec2 {
        let Ledge { corner, top, facing } = self.ledge;
        let stance = Pose::standing(figure, facing).ankle(figure, side);
        let x = top.x + stance.x.clamp(-(top.x - corner.x).abs(), (top.x - corner.x).abs());
        let slack = figure.leg() * 0.3;
        let ground = world.below(vec2(x, top.y - slack), 2.0 * slack, |hit| hit.distance > 0.0);
        vec2(x, ground.map_or(top.y, |hit| top.y - slack + hit.distance) + stance.y)
    }
}
