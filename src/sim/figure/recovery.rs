//! Getting up: finding a place to stand, and going there from however the body lies.

use super::rising::{FIRST_POSE_AT, Lying, SEAT_BEHIND};
use super::walker::body_shape;
use crate::base::geometry::{Vec2, smoothstep, vec2, wrap_degrees};
use crate::model::rig::{Bone, Facing, Figure, Pose};
use crate::model::scene::EntityId;
use crate::sim::hash::hash_fields;
use crate::sim::physics::World;

const RECOVERY_TICKS: u32 = 60;
/// The share of the time after which it blends into the pose that it will stand in.
const LAST_POSE_AT: f64 = 0.84;
/// The share of the time that a body takes to come to the first pose, if a limb has to turn about half way round.
const LONGEST_GATHERING: f64 = 0.33;
/// Pixels a tick. A body that drops faster must touch the ground before it gets up. A slower one may
/// be lying on other ragdolls, and gets up from the ground under them.
const FALLING_SPEED: f64 = 1.5;

#[derive(Clone)]
pub(super) struct Recovery {
    /// Relative to the feet, so that the blend follows them if they move.
    from: Pose,
    /// The height of the feet at first.
    first_y: f64,
    lying: Lying,
    /// The side that it gets up facing.
    way: Facing,
    /// The share of the time that it takes to gather itself into the first pose.
    gathering: f64,
    ticks: u32,
}

hash_fields!(Recovery { from, first_y, lying, way, gathering, ticks });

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
    facing: Facing,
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
    // One that lies on its back gets up where it can draw its feet in to, if the ground is as high there.
    let (lying, way) = how_it_lies(pose, facing);
    let ahead = way.sign() * SEAT_BEHIND * figure.leg();
    let is_level = |(here, there): (Vec2, Vec2)| (here.y - there.y).abs() < 0.2 * figure.leg();
    let at_its_feet =
        (lying == Lying::OnBack && ground(0.0).zip(ground(ahead)).is_some_and(is_level)).then_some(ahead);
    let offsets = at_its_feet.into_iter().chain(offsets);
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

/// Also says which way it will face. One that faces the viewer rolls onto its front.
fn how_it_lies(pose: &Pose, facing: Facing) -> (Lying, Facing) {
    let way = if facing == Facing::Forward { Facing::along(pose[Bone::Torso].x) } else { facing };
    let is_on_front = way.flip(pose[Bone::Torso]).x > 0.5;
    (if is_on_front { Lying::OnFront } else { Lying::OnBack }, way)
}

impl Recovery {
    pub fn new(pose: &Pose, feet: Vec2, facing: Facing, figure: &Figure) -> Self {
        let (lying, way) = how_it_lies(pose, facing);
        let from = pose.moved(-feet);
        let first = lying.pose(FIRST_POSE_AT, figure, |_| 0.0);
        let first = if way == Facing::Left { first.mirrored() } else { first };
        let turn = |bone| wrap_degrees(first[bone].degrees() - from[bone].degrees()).abs();
        let widest = Bone::ALL.into_iter().map(turn).fold(0.0, f64::max);
        let gathering = (LONGEST_GATHERING * widest / 150.0).clamp(FIRST_POSE_AT, LONGEST_GATHERING);
        Self { from, first_y: feet.y, lying, way, gathering, ticks: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.ticks >= RECOVERY_TICKS
    }

    /// The next pose, on the way to `standing` with its feet at `feet`. `ground_y` gives the ground's height.
    pub fn advance(
        &mut self,
        figure: &Figure,
        standing: &Pose,
        feet: Vec2,
        ground_y: impl Fn(f64) -> f64,
    ) -> Pose {
        self.ticks += 1;
        let elapsed = f64::from(self.ticks) / f64::from(RECOVERY_TICKS);
        let time = if elapsed < self.gathering {
            FIRST_POSE_AT * elapsed / self.gathering
        } else {
            1.0 - (1.0 - FIRST_POSE_AT) * (1.0 - elapsed) / (1.0 - self.gathering)
        };
        let ground = |ahead: f64| ground_y(feet.x + self.way.sign() * ahead) - feet.y;
        let rising = self.lying.pose(time.max(FIRST_POSE_AT), figure, ground);
        let rising = if self.way == Facing::Left { rising.mirrored() } else { rising };
        let bottom = |pose: &Pose| pose.bounds(figure, |_| true).max.y;
        if time >= FIRST_POSE_AT {
            let share = ((time - LAST_POSE_AT) / (1.0 - LAST_POSE_AT)).max(0.0);
            let pose = rising.moved(feet).blended(standing, smoothstep(share));
            // A knee straightens to bend the other way, and the hip rises for that.
            let lowest = bottom(&rising.moved(feet)).max(bottom(standing));
            return pose.moved(vec2(0.0, (lowest - bottom(&pose)).min(0.0)));
        }
        let share = smoothstep(time / FIRST_POSE_AT);
        // A part that lay lower than the feet does not follow them down, as when a prop slips from under them.
        let lay = bottom(&self.from).min((bottom(&self.from) + self.first_y - feet.y).max(0.0));
        let floor = lay + (bottom(&rising) - lay) * share;
        let mut pose = self.from.blended(&rising, share);
        for bone in Bone::ALL {
            pose[bone] = swept_over(self.from[bone], rising[bone], share).unwrap_or(pose[bone]);
        }
        // Whatever part is lowest stays on the ground, so the figure neither floats nor sinks.
        pose.moved(feet + vec2(0.0, floor - bottom(&pose)))
    }
}

/// A direction on its way over the top, if the short way is a wide sweep through the ground.
fn swept_over(from: Vec2, to: Vec2, share: f64) -> Option<Vec2> {
    let [from, to] = [from, to].map(|direction| wrap_degrees(direction.degrees() + 90.0));
    let over_the_top = (to - from).abs();
    (180.0..260.0).contains(&over_the_top).then(|| Vec2::from_degrees(from + (to - from) * share - 90.0))
}
