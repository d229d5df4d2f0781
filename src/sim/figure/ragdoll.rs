//! A limp figure: ten bodies and nine limited joints.

use super::bracing::Fall;
use crate::base::geometry::{Vec2, vec2, wrap_degrees};
use crate::model::prop::Hand;
use crate::model::rig::{Bone, Facing, Figure, Pose};
use crate::model::scene::EntityId;
use crate::model::scene::time::TICK;
use crate::sim::hash::hash_fields;
use crate::sim::physics::{BodyId, Hinge, LIMB_TICKS, LINEAR_DAMPING, Limb, Shape, World};

/// Radians per second about its feet given to a figure that stands still, which would otherwise
/// sink into a squat and balance there.
const TOPPLE: f64 = 0.5;
/// How far up a torso of unit length points, if the figure has far enough to fall to brace itself.
const UPRIGHT: f64 = 0.5;
/// Radians per second. A pose that was mid-turn must not set a limb whirling.
const MAX_SPIN: f64 = 12.0;
/// A body whose joints all stay within this many pixels for this many ticks is at rest.
const REST_DISTANCE: f64 = 1.5;
const REST_TICKS: u32 = LIMB_TICKS;
/// Once the torso has stayed below this many pixels per second, the limbs are damped hard. A
/// dangling arm would otherwise swing for half a minute.
const LYING_SPEED: f64 = 30.0;
const DANGLING_DAMPING: f32 = 7.0;
/// A body that keeps moving while its hip stays within this many pixels for this many ticks is wedged
/// and shaking, and is damped hard all over.
const LINGERING_DISTANCE: f64 = 30.0;
const LINGERING_TICKS: u32 = 240;

#[derive(Clone, Copy, PartialEq)]
enum Damping {
    Usual,
    Limbs,
    Whole,
}

#[derive(Clone)]
pub(super) struct Ragdoll {
    /// In the order of [`Bone::ALL`].
    bodies: [BodyId; 10],
    /// The pose that it has stayed close to, and for how many ticks.
    resting_pose: Pose,
    resting_ticks: u32,
    /// Ticks that the torso has been slow for.
    slow_ticks: u32,
    /// Where the hip has stayed close to without the body coming to rest, and for how many ticks.
    lingering_at: Vec2,
    lingering_ticks: u32,
    /// Until its joints go slack.
    fall: Option<Fall>,
}

// The world hashes the bodies.
hash_fields!(Ragdoll { resting_pose, resting_ticks, slow_ticks, lingering_at, lingering_ticks, fall } except { bodies });

/// The bone that a bone is jointed to, and how far it may turn from that one, in degrees clockwise.
fn joint(bone: Bone, facing: Facing) -> Option<(Bone, [f64; 2])> {
    let forward = facing == Facing::Forward;
    // Written for a figure that faces right, or for the side of a forward one that is on our right.
    let (parent, side, [min, max]) = match bone {
        Bone::Torso => return None,
        Bone::Head => (Bone::Torso, Hand::Left, [-35.0, 35.0]),
        Bone::UpperArm(side) => (Bone::Torso, side, [15.0, if forward { 215.0 } else { 255.0 }]),
        Bone::Forearm(side) => (Bone::UpperArm(side), side, [-140.0, if forward { 140.0 } else { 0.0 }]),
        Bone::Thigh(side) => (Bone::Torso, side, if forward { [115.0, 205.0] } else { [70.0, 215.0] }),
        Bone::Shin(side) => (Bone::Thigh(side), side, [0.0, 130.0]),
    };
    Some((parent, if facing.mirrors(side) { [-max, -min] } else { [min, max] }))
}

/// The pose with no bone through terrain. An arm or a stooping back is not solid while the figure is on
/// its feet, and would be caught on the far side of a wall.
pub(super) fn untangled(world: &World, figure: &Figure, pose: &Pose) -> Pose {
    let mut pose = *pose;
    for bone in Bone::ALL {
        let start = pose.start(figure, bone);
        let degrees = pose[bone].degrees();
        let length = figure.length(bone) + if bone == Bone::Head { figure.head_radius / 2.0 } else { 0.0 };
        let is_free = |direction: &Vec2| world.wall_between(start, start + *direction * length).is_none();
        if !is_free(&pose[bone]) {
            let turns = (1..=18).flat_map(|steps| [10.0, -10.0].map(|turn| turn * f64::from(steps)));
            pose[bone] =
                turns.map(|turn| Vec2::from_degrees(degrees + turn)).find(is_free).unwrap_or(pose[bone]);
        }
    }
    pose
}

impl Ragdoll {
    /// Takes its place from `pose`, and its velocity from how far that moved since `previous`.
    pub fn new(
        world: &mut World,
        owner: EntityId,
        figure: &Figure,
        facing: Facing,
        pose: &Pose,
        previous: &Pose,
    ) -> Self {
        let feet = vec2(pose.hip.x, pose.bounds(figure, |_| true).max.y);
        let is_standing = pose.hip.distance(previous.hip) < 0.5 && pose[Bone::Torso].y < -0.9;
        let topple = if !is_standing {
            0.0
        } else if facing == Facing::Left {
            -TOPPLE
        } else {
            TOPPLE
        };
        let bodies = Bone::ALL.map(|bone| {
            let length = figure.length(bone);
            let (shape, middle) = match bone {
                Bone::Head => (Shape::disc(figure.head_radius), length),
                _ => (
                    Shape::capsule(length, (figure.line_width / 2.0).max(figure.height() / 100.0)),
                    length / 2.0,
                ),
            };
            let center = |pose: &Pose| pose.start(figure, bone) + pose[bone] * middle;
            let spin = (previous[bone].cross(pose[bone]) / TICK).clamp(-MAX_SPIN, MAX_SPIN) + topple;
            let velocity =
                (center(pose) - center(previous)) / TICK + (center(pose) - feet).perpendicular() * topple;
            let start = pose.start(figure, bone);
            world.add_limb(owner, Limb { start, direction: pose[bone], shape, middle, velocity, spin })
        });
        world.admit_limbs(&bodies, pose.bounds(figure, |_| true));
        let head_x = |pose: &Pose| pose.end(figure, Bone::Head).x;
        let direction = if is_standing { topple } else { head_x(pose) - head_x(previous) };
        let fall = (pose[Bone::Torso].y < -UPRIGHT).then(|| Fall::new(direction, facing));
        for bone in Bone::ALL {
            let Some((parent, [min, max])) = joint(bone, facing) else { continue };
            // Limits are measured from the middle of the range, and widened to admit the present pose.
            let middle = min.midpoint(max);
            let now = wrap_degrees(pose[bone].degrees() - pose[parent].degrees() - middle);
            world.add_hinge(Hinge {
                parent: bodies[parent.index()],
                child: bodies[bone.index()],
                along: bone.follows().map_or(0.0, |parent| figure.length(parent)),
                middle,
                limits: [(min - middle).min(now), (max - middle).max(now)],
            });
        }
        Self {
            bodies,
            resting_pose: *pose,
            resting_ticks: 0,
            slow_ticks: 0,
            lingering_at: pose.hip,
            lingering_ticks: 0,
            fall,
        }
    }

    /// Reads the pose from the bodies, after a tick.
    pub fn observe(&mut self, world: &mut World, figure: &Figure) -> Pose {
        self.damp(world);
        self.pull_muscles(world);
        let mut pose = Pose { hip: world.place(self.bodies[0]).0, ..self.resting_pose };
        for bone in Bone::ALL {
            let (_, direction) = world.place(self.bodies[bone.index()]);
            pose[bone] = direction;
        }
        let stayed = Bone::ALL
            .into_iter()
            .all(|bone| pose.end(figure, bone).distance(self.resting_pose.end(figure, bone)) < REST_DISTANCE);
        if stayed {
            self.resting_ticks = (self.resting_ticks + 1).min(REST_TICKS);
        } else {
            self.resting_pose = pose;
            self.resting_ticks = 0;
        }
        pose
    }

    fn pull_muscles(&mut self, world: &mut World) {
        let Some(before) = self.fall else { return };
        self.fall = before.advanced();
        let tone = self.fall.map_or(0.0, Fall::tone);
        for bone in Bone::ALL {
            if let Some((_, [min, max])) = joint(bone, before.facing) {
                world.pull_muscle(self.bodies[bone.index()], before.degrees(bone) - min.midpoint(max), tone);
            }
        }
    }

    fn damping(&self) -> Damping {
        match self {
            Self { lingering_ticks: LINGERING_TICKS, .. } => Damping::Whole,
            Self { slow_ticks: REST_TICKS, .. } => Damping::Limbs,
            _ => Damping::Usual,
        }
    }

    fn damp(&mut self, world: &mut World) {
        let torso = self.bodies[0];
        let before = self.damping();
        let is_slow = world.velocity(torso).length() < LYING_SPEED;
        self.slow_ticks = if is_slow { (self.slow_ticks + 1).min(REST_TICKS) } else { 0 };
        let (hip, _) = world.place(torso);
        if hip.distance(self.lingering_at) < LINGERING_DISTANCE && !self.is_at_rest() {
            self.lingering_ticks = (self.lingering_ticks + 1).min(LINGERING_TICKS);
        } else {
            self.lingering_at = hip;
            self.lingering_ticks = 0;
        }
        let now = self.damping();
        if now == before {
            return;
        }
        for (bone, body) in Bone::ALL.into_iter().zip(self.bodies) {
            let is_trunk = matches!(bone, Bone::Torso | Bone::Head);
            let is_damped = now == Damping::Whole || (now == Damping::Limbs && !is_trunk);
            world.set_damping(body, if is_damped { DANGLING_DAMPING } else { LINEAR_DAMPING });
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.resting_ticks >= REST_TICKS
    }

    pub fn wake_neighbours(&self, world: &mut World) {
        for body in self.bodies {
            world.wake_neighbours(body);
        }
    }

    pub fn remove(&self, world: &mut World) {
        for body in self.bodies {
            world.remove(body);
        }
    }

    /// How far apart the two sides of its worst joint are, in pixels.
    #[cfg(test)]
    pub fn joint_gap(&self, world: &World, figure: &Figure) -> f64 {
        let gap = |bone: Bone| {
            let (start, along) = world.place(self.bodies[bone.follows().unwrap_or(Bone::Torso).index()]);
            let joint = start + along * bone.follows().map_or(0.0, |parent| figure.length(parent));
            joint.distance(world.place(self.bodies[bone.index()]).0)
        };
        Bone::ALL.into_iter().map(gap).fold(0.0, f64::max)
    }
}
