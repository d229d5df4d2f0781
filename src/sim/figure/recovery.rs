//! Getting up: a blend from where the body lies, through a crouch, to standing.

use super::walker::body_shape;
use crate::base::geometry::{Vec2, smoothstep, vec2};
use crate::model::rig::{Bone, Facing, Figure, Pose};
use crate::model::scene::EntityId;
use crate::sim::hash::hash_fields;
use crate::sim::physics::World;

const RECOVERY_TICKS: u32 = 60;
/// The share of the time that goes to reaching the crouch.
const CROUCH_SHARE: f64 = 0.55;
/// Pixels a tick. A body that drops faster must touch the ground before it gets up. A slower one may
/// be lying on other ragdolls, and gets up from the ground under them.
const FALLING_SPEED: f64 = 1.5;

#[derive(Clone)]
pub(super) struct Recovery {
    /// Relative to the feet, so that the blend follows them if they move.
    from: Pose,
    /// The height of the feet at first.
    first_y: f64,
    ticks: u32,
}

hash_fields!(Recovery { from, first_y, ticks });

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StandingPlace {
    At(Vec2),
    InMidAir,
    /// A roof is too low.
    NoRoom,
}

/// Where a lying figure can stand: as near to its hip as there is ground and room.
pub(super) fn standing_place(
    world: &World,
    owner: EntityId,
    figure: &Figure,
    pose: &Pose,
    previous: &Pose,
    even_in_mid_air: bool,
) -> StandingPlace {
    let is_slow = (pose.hip.y - previous.hip.y).abs() < FALLING_SPEED;
    let reach = if is_slow { figure.leg() } else { 1.0 };
    let shape = body_shape(figure);
    let bottom = pose.bounds(figure, |_| true).max.y;
    let ground = |aside: f64| {
        let from = pose.hip + vec2(aside, -figure.line_width);
        world
            .below(from, bottom - from.y + reach, |hit| hit.distance > 0.0 && !world.is_passable(hit, owner))
            .map(|hit| from + vec2(0.0, hit.distance))
    };
    // To each side in turn, as far as half its height.
    let offsets =
        (0..=20u8).flat_map(|steps| [1.0, -1.0].map(|side| side * f64::from(steps) * figure.height() / 40.0));
    // The search stops at a wall, so that nobody gets up on its far side.
    let above_hip = pose.hip - vec2(0.0, figure.line_width);
    let near = offsets.filter(|aside| world.wall_between(pose.hip, above_hip + vec2(*aside, 0.0)).is_none());
    let mut places: Vec<_> = near.filter_map(ground).collect();
    if places.is_empty() && !even_in_mid_air {
        return StandingPlace::InMidAir;
    }
    if even_in_mid_air {
        places.push(pose.hip);
    }
    let has_headroom = |feet: &Vec2| {
        world.wall_between(*feet - vec2(0.0, 1.0), *feet - vec2(0.0, figure.height())).is_none()
    };
    places.retain(has_headroom);
    let clear = places.iter().find(|feet| world.is_clear(&shape, **feet));
    let among_props = || places.iter().find(|feet| world.is_clear_of_terrain(&shape, **feet, vec2(1.0, 0.0)));
    clear
        .or_else(among_props)
        .or(places.first())
        .map_or(StandingPlace::NoRoom, |feet| StandingPlace::At(*feet))
}

impl Recovery {
    pub fn new(pose: &Pose, feet: Vec2) -> Self {
        Self { from: pose.moved(-feet), first_y: feet.y, ticks: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.ticks >= RECOVERY_TICKS
    }

    /// The next pose, on the way to `standing` with its feet at `feet`.
    pub fn advance(&mut self, figure: &Figure, facing: Facing, standing: &Pose, feet: Vec2) -> Pose {
        self.ticks += 1;
        let time = f64::from(self.ticks) / f64::from(RECOVERY_TICKS);
        let standing = standing.moved(-feet);
        let crouch = crouch(figure, facing, &standing);
        let pose = match time < CROUCH_SHARE {
            true => self.from.blended(&crouch, smoothstep(time / CROUCH_SHARE)),
            false => crouch.blended(&standing, smoothstep((time - CROUCH_SHARE) / (1.0 - CROUCH_SHARE))),
        };
        // Whatever part is lowest stays on the ground, so the figure neither floats nor sinks.
        let bottom = |pose: &Pose| pose.bounds(figure, |_| true).max.y;
        // A part that lay lower than the feet does not follow them down, as when a prop slips from under them.
        let lay = bottom(&self.from).min((bottom(&self.from) + self.first_y - feet.y).max(0.0));
        let ground = lay + (bottom(&standing) - lay) * smoothstep(time);
        pose.moved(feet + vec2(0.0, ground - bottom(&pose)))
    }
}

fn crouch(figure: &Figure, facing: Facing, standing: &Pose) -> Pose {
    let ahead = facing.sign();
    let lean = if facing == Facing::Forward { 0.0 } else { ahead };
    let mut pose = Pose { hip: vec2(-lean * figure.leg() * 0.15, -figure.leg() * 0.4), ..*standing };
    pose[Bone::Torso] = Vec2::from_degrees(lean * 48.0 - 90.0);
    pose[Bone::Head] = Vec2::from_degrees(lean * 40.0 - 90.0);
    pose.place_feet(figure, standing.ankles(figure), facing);
    pose
}
