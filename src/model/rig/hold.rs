//! A figure holding a prop by one grip.

use super::ik::{self, Bend};
use super::{Bone, Facing, Figure, Pose, outward};
use crate::base::escape::excerpt;
use crate::base::geometry::{Transform, Vec2, vec2, wrap_degrees};
use crate::base::words::{Keyword, advice, keywords};
use crate::model::prop::{Anchor, Hand, PRIMARY_GRIP, Prop, Role};

/// The arm sweep goes out and comes back in this time.
pub(crate) const SWEEP_SECONDS: f64 = 3.0;
/// How far the sweep takes the hand outward and up, in pixels.
const SWEEP_DISTANCE: f64 = 120.0;
/// Degrees that the outward sweep lifts the upper arm, and tilts the forearm.
const OUTWARD_LIFT: f64 = 48.0;
const OUTWARD_TILT: f64 = 14.0;

keywords! {
    pub(crate) enum Sweep {
        /// The hand rises to shoulder height, and the prop turns with the forearm.
        Up = "up",
        /// The arm lifts to the side, and the prop stays about upright.
        Outward = "outward",
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum GripRefusal {
    #[error("there is no grip \"{id}\"; {advice}")]
    Unknown { id: String, advice: String },
    #[error("grip \"{id}\" is {allowed}, so the {hand} hand can't hold it")]
    Forbidden { id: String, allowed: &'static str, hand: Hand },
}

fn grips(prop: &Prop) -> impl Iterator<Item = &Anchor> + Clone {
    prop.anchors.iter().filter(|anchor| anchor.role == Role::Grip)
}

fn named_grip<'a>(prop: &'a Prop, id: &str) -> Result<&'a Anchor, GripRefusal> {
    if let Some(grip) = grips(prop).find(|grip| grip.id == id) {
        return Ok(grip);
    }
    let advice = match prop.anchor(id) {
        Some(other) => format!("that anchor's role is {}", other.role),
        None if grips(prop).next().is_none() => "this prop has none".into(),
        None => advice(id, grips(prop).map(|grip| grip.id.as_str())),
    };
    Err(GripRefusal::Unknown { id: excerpt(id), advice })
}

/// Settles the grip and the hand, either of which may be asked for. Otherwise `primary_grip` and the
/// right hand are preferred. `None` if the prop has no grip.
pub(crate) fn choose_grip<'a>(
    prop: &'a Prop,
    id: Option<&str>,
    hand: Option<Hand>,
) -> Result<Option<(&'a Anchor, Hand)>, GripRefusal> {
    let suits = |grip: &Anchor| hand.is_none_or(|hand| grip.is_grip_for(hand));
    let grip = match id {
        None => grips(prop).min_by_key(|grip| (!suits(grip), grip.id != PRIMARY_GRIP)),
        Some(id) => Some(named_grip(prop, id)?),
    };
    let Some(grip) = grip else { return Ok(None) };
    match hand.unwrap_or(if grip.is_grip_for(Hand::Right) { Hand::Right } else { Hand::Left }) {
        hand if grip.is_grip_for(hand) => Ok(Some((grip, hand))),
        hand => Err(GripRefusal::Forbidden { id: grip.id.clone(), allowed: grip.allowed_hands.name(), hand }),
    }
}

/// The prop's transform with its grip on the wrist and its +X along the forearm, plus `twist`.
pub(crate) fn in_hand(
    pose: &Pose,
    figure: &Figure,
    facing: Facing,
    (grip, hand): (&Anchor, Hand),
    scale: Vec2,
    twist: f64,
) -> Transform {
    let placed = grip.solve(
        facing.flip(pose.wrist(figure, hand)),
        facing.flip(pose[Bone::Forearm(hand)]).degrees() + twist,
        scale,
    );
    if facing == Facing::Left { Transform::MIRROR.after(&placed) } else { placed }
}

/// Another grip that suits the free hand, and that it can reach with the prop where it is.
pub(crate) fn second_grip<'a>(
    prop: &'a Prop,
    (grip, hand): (&Anchor, Hand),
    placed: &Transform,
    pose: &Pose,
    figure: &Figure,
) -> Option<&'a Anchor> {
    let reach = (figure.upper_arm - figure.forearm).abs()..=figure.upper_arm + figure.forearm;
    let in_reach =
        |other: &Anchor| reach.contains(&placed.apply(other.position).distance(pose.shoulder(figure)));
    prop.anchors
        .iter()
        .find(|other| other.id != grip.id && other.is_grip_for(hand.other()) && in_reach(other))
}

/// Where the holding hand goes. Points are relative to the shoulder, before any mirroring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reach {
    /// A comfortable pose that shows the prop as upright as it is drawn.
    Carry,
    To(Vec2),
    /// This many seconds into a sweep. Unless given a point, it starts from the resting hand if it goes up,
    /// and otherwise from the carry.
    Sweep {
        path: Sweep,
        seconds: f64,
        from: Option<Vec2>,
    },
}

/// A standing figure with one arm posed, its feet at (0, 0).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Holding {
    pub pose: Pose,
    /// Where the hand was sent, after clamping.
    pub target: Vec2,
    /// Places the prop's own art, so it mirrors when the figure faces left.
    pub prop: Transform,
}

impl Holding {
    pub fn new(figure: &Figure, grip: &Anchor, hand: Hand, facing: Facing, reach: Reach) -> Self {
        let mut pose = Pose::standing(figure, facing.unmirrored());
        let shoulder = pose.shoulder(figure);
        let arm = Arm {
            bones: [figure.upper_arm, figure.forearm],
            rest: pose.wrist(figure, hand) - shoulder,
            hand,
            facing,
        };
        let start = |from: Option<Vec2>| arm.aim(from.unwrap_or_else(|| arm.carrying(grip.rotation_deg)));
        let (target, bend) = match reach {
            Reach::Carry => start(None),
            Reach::To(target) => start(Some(target)),
            Reach::Sweep { path: Sweep::Up, seconds, from } => arm.sweep(from.unwrap_or(arm.rest), seconds),
            Reach::Sweep { path: Sweep::Outward, seconds, from } => arm.lift(start(from), seconds),
        };
        [pose[Bone::UpperArm(hand)], pose[Bone::Forearm(hand)]] = ik::solve(arm.bones, target, bend);
        let pose = if facing == Facing::Left { pose.mirrored() } else { pose };
        let prop = in_hand(&pose, figure, facing, (grip, hand), Vec2::ONE, 0.0);
        Self { pose, target: facing.flip(shoulder + target), prop }
    }
}

/// How far out a sweep is, from 0 to 1.
fn swept(seconds: f64) -> f64 {
    (1.0 - Vec2::from_degrees(360.0 * seconds / SWEEP_SECONDS).x) / 2.0
}

struct Arm {
    /// The lengths of the upper arm and the forearm.
    bones: [f64; 2],
    /// Where the hand hangs, from the shoulder.
    rest: Vec2,
    hand: Hand,
    facing: Facing,
}

impl Arm {
    /// From the shoulder, given the direction of each bone.
    fn wrist(&self, upper_arm: Vec2, forearm: Vec2) -> Vec2 {
        let [upper_arm_length, forearm_length] = self.bones;
        upper_arm * upper_arm_length + forearm * forearm_length
    }

    fn clamped(&self, target: Vec2) -> Vec2 {
        ik::clamp_to_ring(self.bones, target, self.rest)
    }

    /// The clamped target, and the way that an elbow bends to reach it.
    fn aim(&self, target: Vec2) -> (Vec2, Bend) {
        let target = self.clamped(target);
        if self.facing != Facing::Forward {
            return (target, Bend::Clockwise);
        }
        // Seen from the front, the elbow hangs below the hand's line. Only when the hand is nearly
        // straight down does it point outward instead.
        let hanging = target.x.abs() < target.y * 0.6;
        let to_the_right = if hanging || target.x == 0.0 {
            (self.hand == Hand::Right) == (target.y > 0.0)
        } else {
            target.x > 0.0
        };
        (target, if to_the_right { Bend::Clockwise } else { Bend::Anticlockwise })
    }

    /// The elbow keeps one bend throughout, so that it never jumps.
    fn sweep(&self, from: Vec2, seconds: f64) -> (Vec2, Bend) {
        let (far, bend) = self.aim(from + vec2(outward(self.hand), -1.0) * SWEEP_DISTANCE);
        (self.clamped(self.clamped(from).lerp(far, swept(seconds))), bend)
    }

    fn lift(&self, (from, bend): (Vec2, Bend), seconds: f64) -> (Vec2, Bend) {
        let side = if self.facing == Facing::Forward { outward(self.hand) } else { 1.0 };
        let [upper, forearm] = ik::solve(self.bones, from, bend).map(Vec2::degrees);
        let raised = |degrees: f64, by: f64| Vec2::from_degrees(degrees - side * by * swept(seconds));
        let target = self.wrist(raised(upper, OUTWARD_LIFT), raised(forearm, OUTWARD_TILT));
        (self.clamped(target), bend)
    }

    /// The target that best turns the forearm to `forearm_deg` while the upper arm stays relaxed.
    fn carrying(&self, forearm_deg: f64) -> Vec2 {
        let relaxed_deg =
            if self.facing == Facing::Forward { 90.0 - 20.0 * outward(self.hand) } else { 68.0 };
        let strain = |target: Vec2| {
            let (target, bend) = self.aim(target);
            let [upper, forearm] = ik::solve(self.bones, target, bend).map(Vec2::degrees);
            let lean = wrap_degrees(upper - relaxed_deg);
            let tilt = wrap_degrees(forearm - forearm_deg);
            // A grip that points backwards can't be shown upright, and mustn't twist the arm trying.
            lean * lean + 12.0 * tilt.abs() * tilt.abs().min(20.0)
        };
        let forearm = Vec2::from_degrees(forearm_deg.clamp(-45.0, 135.0));
        let upper_arms = (40..=140).step_by(2).map(|degrees| Vec2::from_degrees(f64::from(degrees)));
        let targets = upper_arms.map(|upper_arm| self.wrist(upper_arm, forearm));
        targets
            .map(|target| (strain(target), target))
            .min_by(|(a, _), (b, _)| a.total_cmp(b))
            .map_or(self.rest, |(_, target)| target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grip_is_on_the_wrist_along_the_forearm_and_the_other_arm_rests() {
        let mut rng = fastrand::Rng::with_seed(6);
        let figure = Figure::default();
        for _ in 0..600 {
            let [x, y, deg, to_x, to_y] = [(); 5].map(|()| rng.f64() * 360.0 - 180.0);
            let grip = Anchor { position: vec2(x, y), rotation_deg: deg, ..Anchor::new("grip") };
            let hand = *rng.choice(Hand::ALL).unwrap();
            let facing = *rng.choice(Facing::ALL).unwrap();
            let reaches = [
                Reach::Carry,
                Reach::To(vec2(to_x, to_y)),
                Reach::Sweep { path: *rng.choice(Sweep::ALL).unwrap(), seconds: x, from: None },
            ];
            let Holding { pose, target, prop } =
                Holding::new(&figure, &grip, hand, facing, reaches[rng.usize(..3)]);

            assert!(prop.apply(grip.position).distance(pose.wrist(&figure, hand)) < 1e-9);
            assert!(prop.turn(Vec2::from_degrees(deg)).distance(pose[Bone::Forearm(hand)]) < 1e-9);
            assert!(target.distance(pose.wrist(&figure, hand)) < 1e-9);
            assert!((11.999..116.001).contains(&target.distance(pose.shoulder(&figure))));
            assert_eq!(prop.x_axis.cross(prop.y_axis) < 0.0, facing == Facing::Left);
            let mut others = Bone::ALL
                .into_iter()
                .filter(|bone| ![Bone::UpperArm(hand), Bone::Forearm(hand)].contains(bone));
            assert!(others.all(|bone| pose[bone] == Pose::standing(&figure, facing)[bone]));
        }
    }

    #[test]
    fn the_sweep_goes_outward_and_up_and_back_without_a_jump() {
        let figure = Figure::default();
        for (hand, facing) in
            [(Hand::Left, Facing::Forward), (Hand::Right, Facing::Forward), (Hand::Left, Facing::Right)]
        {
            let at = |seconds| {
                Holding::new(
                    &figure,
                    &Anchor::new("grip"),
                    hand,
                    facing,
                    Reach::Sweep { path: Sweep::Up, seconds, from: None },
                )
            };
            let moved = at(1.5).target - at(0.0).target;
            assert!(moved.x * outward(hand) > 60.0 && moved.y < -100.0, "{moved:?}");
            assert_eq!(at(3.0), at(0.0));
            let elbow = |step: u8| at(f64::from(step) / 50.0).pose.end(&figure, Bone::UpperArm(hand));
            assert!((0..150).all(|step| elbow(step).distance(elbow(step + 1)) < 5.0));
        }
    }

    #[test]
    fn a_hand_held_out_has_its_elbow_below_it() {
        let figure = Figure::default();
        for (hand, facing, x) in [
            (Hand::Right, Facing::Right, 80.0),
            (Hand::Right, Facing::Forward, -80.0),
            (Hand::Left, Facing::Forward, 80.0),
        ] {
            let held = Holding::new(&figure, &Anchor::new("grip"), hand, facing, Reach::To(vec2(x, 0.0)));
            assert!(held.pose[Bone::UpperArm(hand)].y > 0.5);
        }
    }
}
