//! The way that a prop is carried, which suits its form and its weight.

use super::held::{Held, Hold};
use crate::base::geometry::{Vec2, vec2};
use crate::model::prop::Role;
use crate::model::rig::{ArmAngles, ArmDegrees, Facing, Figure, Holding, Pose, Reach};
use crate::model::scene::Object;

/// The arm that carries a weapon, and the degrees below level that the weapon points if the ground allows.
const LOWERED_ARM: ArmDegrees = ArmDegrees { upper: 94.0, fore: 64.0 };
const LOWERED_TIP: f64 = 27.0;
/// The arms that hold a jointed prop: ahead, or at the side to tow it.
const LEVEL_ARM: ArmDegrees = ArmDegrees { upper: 72.0, fore: 10.0 };
const TOWING_ARM: ArmDegrees = ArmDegrees { upper: 112.0, fore: 108.0 };
/// Degrees, for an arm that a prop hangs from.
const HANGING_UPPER_ARM: f64 = 92.0;
/// The arm that something very heavy has pulled straight.
const STRAINED_ARM: ArmDegrees = ArmDegrees { upper: 84.0, fore: 66.0 };
/// The masses at which a prop begins to show its weight, and shows it fully: in one hand, and in both arms.
const HEAVY_IN_HAND: [f64; 2] = [8.0, 28.0];
const HEAVY_IN_ARMS: [f64; 2] = [3.0, 16.0];
/// The share of a free arm's swing that a hanging one has, and its degrees at most.
const SWING_SHARE: f64 = 0.4;
const WIDEST_SWING: f64 = 13.0;

#[derive(Clone, Copy)]
enum Style {
    /// It stays as upright as it is drawn, like a mug.
    Level,
    /// From a straight arm, like a case.
    Hanging,
    /// Point down, like a sword. `length` is pixels from the hand, and `heading` is that at which it is level.
    Lowered { length: f64, heading: f64 },
    /// It keeps its own tilt, like a crate in both arms.
    Cradled,
}

/// It depends only on the prop, the figure and its facing.
#[derive(Clone, Copy)]
pub(super) struct Carry {
    pub facing: Facing,
    style: Style,
    arm: ArmDegrees,
    /// The arm that shows the prop upright, with no turn of the wrist.
    upright_arm: ArmDegrees,
    /// The same forearm, held out.
    pub aiming_arm: ArmDegrees,
    /// How much it weighs on the figure, from 0 to 1.
    pub burden: f64,
}

/// An arm, and the degrees that its prop is turned by.
pub(super) struct Grasp {
    pub arm: ArmDegrees,
    pub twist: f64,
}

fn share_of(mass: f64, [least, most]: [f64; 2]) -> f64 {
    ((mass - least) / (most - least)).clamp(0.0, 1.0)
}

impl Carry {
    pub fn of(held: Held, prop: &Object, figure: &Figure, facing: Facing) -> Self {
        if let Some(cradle) = held.cradle {
            let burden = share_of(prop.mass(), HEAVY_IN_ARMS);
            let (arm, burden) = match cradle.hold {
                Hold::BothArms => (cradling_arm(cradle.size(prop), burden, held, figure), burden),
                Hold::OneHand => (LEVEL_ARM, 0.0),
                Hold::Towing => (TOWING_ARM, 0.0),
            };
            return Self { facing, style: Style::Cradled, arm, upright_arm: arm, aiming_arm: arm, burden };
        }
        let grip = held.anchor(prop);
        let upright = Holding::new(figure, grip, held.hand, facing, Reach::Carry).pose;
        let upright_arm = ArmAngles::of(&upright, held.hand, facing).degrees;
        let anchors = prop.prop().map_or(&[][..], |prop| &prop.anchors);
        let count = |role| anchors.iter().filter(|anchor| anchor.role == role).count();
        let is_weapon = count(Role::Impact) > 0;
        let is_lowered = is_weapon && count(Role::Grip) == 1 && count(Role::Emitter) == 0;
        let burden = if is_weapon { 0.0 } else { share_of(prop.mass(), HEAVY_IN_HAND) };
        let (style, arm) = match held.tip(prop) {
            _ if (45.0..=135.0).contains(&grip.rotation_deg) => {
                let drop = prop
                    .outline()
                    .iter()
                    .map(|it| (it.y - grip.position.y) * prop.scale.y.abs())
                    .fold(0.0, f64::max);
                let clears_ground = drop + figure.arm() < 0.95 * (figure.leg() + figure.torso);
                let straight = ArmDegrees { upper: HANGING_UPPER_ARM, fore: upright_arm.fore };
                (
                    Style::Hanging,
                    if clears_ground && facing != Facing::Forward { straight } else { upright_arm },
                )
            }
            Some(tip) if is_lowered => {
                let length = prop.transform().turn(tip - grip.position).length();
                (Style::Lowered { length, heading: held.heading_to_point(prop, tip, 0.0) }, LOWERED_ARM)
            }
            _ => (Style::Level, upright_arm.toward(STRAINED_ARM, burden)),
        };
        let shoots = prop.prop().is_some_and(|it| it.emitters.iter().any(|it| it.projectile().is_some()));
        let aiming_arm =
            if shoots { ArmDegrees { upper: upright_arm.fore + 14.0, ..upright_arm } } else { upright_arm };
        Self { facing, style, arm, upright_arm, aiming_arm, burden }
    }

    /// `swing` is the degrees that the gait has swung the arm by, and `shoulder_height` is pixels above the ground.
    pub fn grasp(&self, swing: f64, shoulder_height: f64, figure: &Figure) -> Grasp {
        let swung = self.arm.turned((SWING_SHARE * swing).clamp(-WIDEST_SWING, WIDEST_SWING));
        match self.style {
            Style::Cradled => Grasp { arm: self.arm, twist: 0.0 },
            Style::Level => Grasp { arm: self.arm, twist: self.upright_arm.fore - self.arm.fore },
            Style::Hanging => Grasp { arm: swung, twist: 0.0 },
            Style::Lowered { length, heading } => {
                let hand_drop = Vec2::from_degrees(swung.upper).y * figure.upper_arm
                    + Vec2::from_degrees(swung.fore).y * figure.forearm;
                // A hammer's head needs room too.
                let room = (shoulder_height - hand_drop) / length.max(1.0) - 0.35;
                let tip = libm::asin(room.clamp(-0.8, 1.0)).to_degrees().min(LOWERED_TIP);
                Grasp { arm: swung, twist: heading + tip - swung.fore }
            }
        }
    }
}

/// The prop rests against the belly, and lower if it is heavy.
fn cradling_arm(size: Vec2, burden: f64, held: Held, figure: &Figure) -> ArmDegrees {
    let arm = figure.arm();
    let ahead = (size.x / 2.0 + figure.line_width + 0.14 * arm * burden).clamp(0.35 * arm, 0.62 * arm);
    let down = (size.y / 2.0).clamp(0.52 * arm, 0.6 * arm) + 0.14 * arm * burden;
    let standing = Pose::standing(figure, Facing::Right);
    let wrist = standing.shoulder(figure) + vec2(ahead, down);
    ArmAngles::of(&standing.reaching(figure, held.hand, Facing::Right, wrist), held.hand, Facing::Right)
        .degrees
}
