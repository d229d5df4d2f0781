//! What a figure's arms do over its gait: reaching, carrying, aiming and scripted gestures.
//!
//! Angles here are for a figure that faces right, and are mirrored on the way into a pose.

use serde::Serialize;

use super::props::Props;
use super::world::World;
use crate::geometry::{Transform, Vec2, tidy, vec2, wrap_degrees};
use crate::prop::{Anchor, Hand, Role};
use crate::rig::{Bone, Facing, Figure, Holding, Pose, Reach, in_hand, second_grip};
use crate::scene::Scene;

/// Ticks that an arm takes to come to its carrying, aiming or resting pose.
pub(super) const EASE_TICKS: u32 = 18;

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Held {
    pub prop: usize,
    /// A place in the prop's anchors.
    pub grip: usize,
    pub hand: Hand,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) enum ArmGoal {
    /// The directions of the upper arm and the forearm.
    Degrees([f64; 2]),
    /// Where the wrist goes.
    Point(Vec2),
}

/// What an action asks of an arm for one tick.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) struct Gesture {
    pub hand: Hand,
    pub goal: ArmGoal,
    /// How far to stoop, from 0 to 1.
    pub stoop: f64,
    /// How much of the way there to go now.
    pub share: f64,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Beam {
    pub from: Vec2,
    pub to: Vec2,
    pub hit: Option<usize>,
}

#[derive(Clone, Default, PartialEq, Serialize)]
pub(crate) struct Hands {
    pub held: Option<Held>,
    pub beam: Option<Beam>,
    pub(super) gesture: Option<Gesture>,
    /// Where the held prop points, until the figure does something else with its body.
    aim: Option<Vec2>,
    /// The arm that is not left to the gait.
    arm: Option<(Hand, [f64; 2])>,
    stoop: f64,
    /// Degrees that a prop which has just been picked up has still to turn in the hand.
    twist: f64,
    /// How far the other hand has come to a second grip, from 0 to 1.
    second: f64,
    /// Ticks left of easing. At zero the arm is exactly where it should be.
    easing: u32,
    /// The facing that the arm was last posed for, mirrored or not.
    posed_forward: bool,
}

impl Hands {
    pub(super) fn is_settled(&self) -> bool {
        self.easing == 0 && self.beam.is_none() && (self.second == 0.0 || self.second == 1.0)
    }

    /// Holds a prop, which turns from how it lies as the arm comes up. `None` has it in hand at once.
    pub(super) fn take(&mut self, held: Held, twist: Option<f64>) {
        (self.held, self.twist, self.aim) = (Some(held), twist.unwrap_or(0.0), None);
        (self.easing, self.second) = if twist.is_some() { (EASE_TICKS, 0.0) } else { (0, 1.0) };
    }

    pub(super) fn let_go(&mut self) -> Option<Held> {
        (self.aim, self.second, self.twist, self.easing) =
            (None, 0.0, 0.0, if self.arm.is_some() { EASE_TICKS } else { 0 });
        self.held.take()
    }

    pub(super) fn aim_at(&mut self, target: Option<Vec2>) {
        if std::mem::replace(&mut self.aim, target) != target {
            self.easing = EASE_TICKS;
        }
    }

    /// Poses the arms over the gait's pose, and puts the held prop in the hand.
    pub(super) fn pose(
        &mut self,
        gait: Pose,
        figure: &Figure,
        facing: Facing,
        scene: &Scene,
        props: &mut Props,
        world: &mut World,
    ) -> Pose {
        let gesture = self.gesture.take();
        let Some(hand) =
            gesture.map(|it| it.hand).or(self.held.map(|it| it.hand)).or(self.arm.map(|(hand, _)| hand))
        else {
            return gait;
        };
        let turned = std::mem::replace(&mut self.posed_forward, facing == Facing::Forward)
            != self.posed_forward
            && self.arm.is_some();
        let easing = if gesture.is_some() || turned { EASE_TICKS } else { self.easing };
        let share = gesture.map_or(1.0 / f64::from(easing.max(1)), |gesture| gesture.share);
        self.easing = easing.saturating_sub(gesture.is_none().into());
        self.stoop += (gesture.map_or(0.0, |gesture| gesture.stoop) - self.stoop) * share;
        self.twist -= self.twist * share;

        let mut pose = gait.stooped(figure, facing, self.stoop);
        let bones = [Bone::UpperArm(hand), Bone::Forearm(hand)];
        let degrees_of = |pose: &Pose| bones.map(|bone| facing.flip(pose[bone]).degrees());
        let held = self.held.and_then(|held| {
            Some((held, scene.objects()[held.prop].prop()?, scene.objects()[held.prop].scale))
        });
        let goal = match (gesture.map(|gesture| gesture.goal), held) {
            (Some(ArmGoal::Degrees(degrees)), _) => degrees,
            (Some(ArmGoal::Point(point)), _) => degrees_of(&pose.reaching(figure, hand, facing, point)),
            (None, None) => degrees_of(&gait),
            (None, Some((held, prop, scale))) => {
                let grip = &prop.anchors[held.grip];
                let carrying = Holding::new(figure, grip, hand, facing, Reach::Carry).pose;
                bones.into_iter().for_each(|bone| pose[bone] = carrying[bone]);
                let placed = in_hand(&pose, figure, facing, (grip, hand), scale, 0.0);
                let turn = self.aim.map_or(0.0, |target| {
                    turn_to_aim(
                        pose.shoulder(figure),
                        pointer(&placed, &prop.anchors, grip, &scene.objects()[held.prop].outline()),
                        target,
                    )
                });
                degrees_of(&pose).map(|degrees| degrees + facing.sign() * turn)
            }
        };
        let from = self
            .arm
            .filter(|(posed, _)| *posed == hand)
            .map_or_else(|| degrees_of(&gait), |(_, degrees)| degrees);
        let now = [0, 1].map(|index| from[index] + (goal[index] - from[index]) * share);
        bones
            .into_iter()
            .zip(now)
            .for_each(|(bone, degrees)| pose[bone] = facing.flip(Vec2::from_degrees(degrees)));
        self.arm = Some((hand, now));

        let Some((held, prop, scale)) = held else {
            if self.easing == 0 {
                *self = Self::default();
            }
            return pose;
        };
        let grip = &prop.anchors[held.grip];
        let placed = in_hand(&pose, figure, facing, (grip, hand), scale, self.twist);
        props.place(held.prop, placed, world);
        let second = second_grip(prop, (grip, hand), &placed, &pose, figure);
        self.second = if second.is_some() { tidy(self.second + 0.125).min(1.0) } else { 0.0 };
        let both = second.map_or(pose, |second| {
            pose.reaching(figure, hand.other(), facing, placed.apply(second.position))
        });
        let blend = if self.second < 1.0 { pose.blended(&both, self.second) } else { both };
        [Bone::UpperArm(hand.other()), Bone::Forearm(hand.other())]
            .into_iter()
            .for_each(|bone| pose[bone] = blend[bone]);
        pose
    }
}

/// Where a prop points from, and which way: its emitter, or else from its grip to its far end.
fn pointer(placed: &Transform, anchors: &[Anchor], grip: &Anchor, hull: &[Vec2]) -> (Vec2, Vec2) {
    let far_end = || {
        hull.iter()
            .map(|corner| *corner - grip.position)
            .max_by(|a, b| a.length().total_cmp(&b.length()))
            .unwrap_or_default()
    };
    let emitter = anchors.iter().find(|anchor| anchor.role == Role::Emitter);
    let (from, along) = emitter.map_or_else(
        || (grip.position, far_end()),
        |emitter| (emitter.position, Vec2::from_degrees(emitter.rotation_deg)),
    );
    (placed.apply(from), placed.turn(along).direction().unwrap_or(vec2(1.0, 0.0)))
}

/// How far to turn a ray about the shoulder so that it passes through the target.
fn turn_to_aim(shoulder: Vec2, (from, along): (Vec2, Vec2), target: Vec2) -> f64 {
    let sine = along.cross(from - shoulder) / target.distance(shoulder).max(1e-9);
    wrap_degrees(
        (target - shoulder).degrees() - libm::asin(sine.clamp(-1.0, 1.0)).to_degrees() - along.degrees(),
    )
}
