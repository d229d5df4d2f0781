//! Joints between props, and the pull of a hand on a prop that has some.

use rapier2d::prelude::*;

use super::shape::{frame, point, vector};
use super::world::{BodyId, GRAVITY, World};
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::model::scene::time::TICK;
use crate::model::scene::{Joint, JointKind};

/// How closely a motor keeps to its speed, as far as its strength allows.
const MOTOR_FACTOR: f32 = 1e5;
/// A hand's force at most, which lifts three wooden crates, and its torque.
const HAND_FORCE: f64 = 36.0 * GRAVITY;
const HAND_TORQUE: f64 = 500.0 * GRAVITY;
/// A hand's acceleration for each pixel or radian that the prop is off, and for each that it moves in a second.
const HAND_STIFFNESS: f32 = 40_000.0;
const HAND_DAMPING: f32 = 400.0;
/// A towed prop's pixels a second for each pixel that it lags by.
const TOWING_RATE: f64 = 12.0;
/// The share of a prop's mass that a hand at one end of it feels.
const LIFTED_SHARE: f64 = 0.2;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) struct JointHandle(ImpulseJointHandle);

/// One end of a joint.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Fastening {
    /// `None` for a fixed place.
    pub body: Option<BodyId>,
    /// In the scene, as things are now.
    pub place: Vec2,
}

fn driven_axis(kind: JointKind) -> JointAxis {
    if kind == JointKind::Hinge { JointAxis::AngX } else { JointAxis::LinX }
}

/// Degrees become radians, and pixels stay as they are.
fn in_solver_units(kind: JointKind, amount: f64) -> f32 {
    (if kind == JointKind::Hinge { amount.to_radians() } else { amount }) as f32
}

fn drive(data: &mut GenericJoint, joint: &Joint, speed: f64) {
    let axis = driven_axis(joint.kind);
    data.set_motor_velocity(axis, in_solver_units(joint.kind, speed), MOTOR_FACTOR);
    data.set_motor_max_force(axis, joint.motor_strength as f32);
}

impl World {
    /// A body that never moves, with the scene's own axes.
    fn bedrock(&mut self) -> BodyId {
        *self.bedrock.get_or_insert_with(|| BodyId(self.physics.insert_body(RigidBodyBuilder::fixed())))
    }

    /// A place and a direction of the scene, as a body has them.
    fn local_frame(&self, body: BodyId, place: Vec2, along: Vec2) -> Pose {
        let (origin, x_axis) = self.place(body);
        let inverse = Transform { origin, x_axis, y_axis: x_axis.perpendicular() }.inverse();
        frame(inverse.apply(place), inverse.turn(along))
    }

    pub fn add_joint(&mut self, joint: &Joint, [a, b]: [Fastening; 2]) -> JointHandle {
        let length = joint.length as f32;
        let mut data = match joint.kind {
            JointKind::Hinge => GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES),
            JointKind::Weld => GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES),
            JointKind::Slider => GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES),
            JointKind::Rope => RopeJoint::new(length).data,
            JointKind::Spring => {
                SpringJoint::new(length, joint.stiffness as f32, joint.damping() as f32).data
            }
        };
        let [a_body, b_body] = [a, b].map(|end| end.body.unwrap_or_else(|| self.bedrock()));
        // The solver measures its second body from its first.
        data.local_frame1 = self.local_frame(b_body, b.place, joint.axis);
        data.local_frame2 = self.local_frame(a_body, a.place, joint.axis);
        data.contacts_enabled = joint.kind.is_flexible();
        if let Some(limits) = joint.limits {
            data.set_limits(driven_axis(joint.kind), limits.map(|limit| in_solver_units(joint.kind, limit)));
        }
        if let Some(speed) = joint.motor_speed {
            drive(&mut data, joint, speed);
        }
        JointHandle(self.physics.insert_impulse_joint(b_body.0, a_body.0, data))
    }

    pub fn has_joint(&self, body: BodyId) -> bool {
        self.physics.impulse_joints.attached_joints(body.0).next().is_some()
    }

    /// A joint that is not active holds nothing, and keeps its frames and its limits.
    pub fn set_joint_active(&mut self, handle: JointHandle, is_active: bool) {
        if let Some(solved) = self.physics.impulse_joints.get_mut(handle.0, true) {
            solved.data.set_enabled(is_active);
        }
    }

    pub fn remove_joint(&mut self, handle: JointHandle) {
        self.physics.remove_impulse_joint(handle.0);
    }

    pub fn set_motor_speed(&mut self, handle: JointHandle, joint: &Joint, speed: f64) {
        if let Some(solved) = self.physics.impulse_joints.get_mut(handle.0, true) {
            drive(&mut solved.data, joint, speed);
        }
    }

    /// The force that held its ends together at the end of the last step, which had so many substeps.
    pub fn joint_force(&self, handle: JointHandle, kind: JointKind, substeps: usize) -> f64 {
        let Some(solved) = self.physics.impulse_joints.get(handle.0) else { return 0.0 };
        let along = JointAxis::LinX as usize;
        let impulse = match kind {
            JointKind::Rope => solved.data.limits[along].impulse.abs(),
            JointKind::Spring => solved.data.motors[along].impulse.abs(),
            JointKind::Slider => Vector::new(solved.data.limits[along].impulse, solved.impulses[1]).length(),
            JointKind::Hinge | JointKind::Weld => {
                Vector::new(solved.impulses[0], solved.impulses[1]).length()
            }
        };
        f64::from(impulse) * substeps as f64 / TICK
    }

    /// The mean force in the last step that neither gravity nor a contact explains. `before` is the body's velocity
    /// ahead of that step. A jerk is over within one substep, and only shows here.
    pub fn unexplained_force(&self, body: BodyId, before: Vec2) -> f64 {
        let solved = &self.physics.bodies[body.0];
        if !solved.is_dynamic() || solved.is_sleeping() || !solved.is_enabled() {
            return 0.0;
        }
        let fallen = vec2(0.0, GRAVITY * TICK * f64::from(solved.gravity_scale()));
        let expected = (before + fallen) / (1.0 + f64::from(solved.linear_damping()) * TICK);
        let mut impulse = (self.velocity(body) - expected) * self.mass(body);
        let mut friction = 0.0;
        let collider = solved.colliders()[0];
        for pair in self.physics.narrow_phase.contact_pairs_with(collider) {
            let push = point(pair.total_impulse());
            impulse += if pair.collider1 == collider { push } else { -push };
            friction += push.length() * f64::from(self.physics.colliders[collider].friction());
        }
        (impulse.length() - friction).max(0.0) / TICK
    }

    /// Adds a hand that pulls one point of a prop along as hard as it can, and keeps the prop's +X along `level`.
    pub fn add_hand(&mut self, prop: BodyId, grip: Vec2, level: Vec2) -> BodyId {
        let hand =
            self.physics.insert_body(RigidBodyBuilder::kinematic_position_based().translation(vector(grip)));
        let mut pull = GenericJoint::new(JointAxesMask::empty());
        pull.local_frame1 = frame(Vec2::ZERO, level);
        pull.local_frame2 = self.local_frame(prop, grip, self.place(prop).1);
        for (axis, most) in
            [(JointAxis::LinX, HAND_FORCE), (JointAxis::LinY, HAND_FORCE), (JointAxis::AngX, HAND_TORQUE)]
        {
            pull.set_motor_position(axis, 0.0, HAND_STIFFNESS, HAND_DAMPING)
                .set_motor_max_force(axis, most as f32);
        }
        self.physics.insert_impulse_joint(hand, prop.0, pull);
        BodyId(hand)
    }

    /// One tick of towing a prop whose `grip` should be at `goal`. It is pulled along at its middle, so that it
    /// doesn't tip, and is lifted only if the grip is too low. `pace` is the figure's velocity. Without any, the prop may come to rest.
    pub fn tow(&mut self, prop: BodyId, grip: Vec2, goal: Vec2, pace: Vec2) {
        let wakes = pace != Vec2::ZERO;
        let wanted = (goal - grip) * TOWING_RATE + vec2(pace.x, 0.0);
        let shortfall = (wanted - self.velocity_at(prop, grip)) * self.mass(prop);
        let most = HAND_FORCE * TICK;
        let body = &mut self.physics.bodies[prop.0];
        if body.is_sleeping() && !wakes {
            return;
        }
        body.apply_impulse(vector(vec2(shortfall.x.clamp(-most, most), 0.0)), wakes);
        if goal.y < grip.y {
            let lift = vec2(0.0, (shortfall.y * LIFTED_SHARE).clamp(-most, 0.0));
            body.apply_impulse_at_point(vector(lift), vector(grip), wakes);
        }
    }

    pub fn move_hand(&mut self, hand: BodyId, prop: BodyId, to: Vec2) {
        if self.physics.bodies[hand.0].translation() != vector(to) {
            self.physics.bodies[hand.0].set_next_kinematic_translation(vector(to));
            self.physics.wake_up(prop.0, true);
        }
    }
}
