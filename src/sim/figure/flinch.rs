//! The layer of a pose for being hit: the body gives where the blow lands, and comes back.

use crate::base::geometry::{Vec2, curve, vec2};
use crate::base::words::keywords;
use crate::model::prop::Hand::{Left, Right};
use crate::model::rig::{ArmAngles, Bone, Facing, Figure, Pose};
use crate::sim::hash::hash_fields;

const TICKS: u32 = 30;
/// How far it has given, by tick: at once, and back slowly.
const GIVE: &[(f64, f64)] = &[(-2.0, 0.0), (4.0, 1.0), (9.0, 0.9), (TICKS as f64, 0.0)];
/// The arms are left behind at first.
const ARMS: &[(f64, f64)] = &[(0.0, 0.0), (7.0, 1.0), (TICKS as f64, 0.0)];

keywords! {
    enum Part {
        Head = "head",
        Trunk = "trunk",
        Legs = "legs",
    }
}

/// At its farthest, for a blow that goes to the right. Angles are in degrees clockwise.
struct Give {
    torso: f64,
    head: f64,
    arms: f64,
    /// In leg lengths.
    hip: Vec2,
}

impl Part {
    fn give(self) -> Give {
        match self {
            Self::Head => Give { torso: 17.0, head: 50.0, arms: 30.0, hip: vec2(0.02, 0.07) },
            // It folds round the blow.
            Self::Trunk => Give { torso: -27.0, head: -44.0, arms: 34.0, hip: vec2(0.2, 0.1) },
            Self::Legs => Give { torso: -18.0, head: -26.0, arms: -24.0, hip: vec2(0.08, 0.24) },
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Flinch {
    part: Part,
    /// 1 for a usual blow that goes to the right, and -1 for one to the left.
    force: f64,
    tick: u32,
}

hash_fields!(Flinch { part, force, tick });

impl Flinch {
    pub fn new(point: Vec2, force: f64, pose: &Pose, figure: &Figure) -> Self {
        // From 0 at the hip to 1 at the shoulders.
        let height = (point - pose.hip).dot(pose[Bone::Torso]) / figure.torso;
        let part = match height {
            0.62.. => Part::Head,
            -0.2.. => Part::Trunk,
            _ => Part::Legs,
        };
        Self { part, force, tick: 0 }
    }

    pub fn is_over(&self) -> bool {
        self.tick >= TICKS
    }

    pub fn apply(&mut self, pose: &mut Pose, figure: &Figure, facing: Facing, is_on_foot: bool) {
        self.tick += 1;
        let give = self.part.give();
        let amount = self.force * curve(GIVE, f64::from(self.tick));
        let flung = self.force * curve(ARMS, f64::from(self.tick)) * give.arms;
        let mut turn =
            |bone: Bone, degrees: f64| pose[bone] = Vec2::from_degrees(pose[bone].degrees() + degrees);
        turn(Bone::Torso, give.torso * amount);
        turn(Bone::Head, give.head * amount);
        for bone in [Left, Right].into_iter().flat_map(ArmAngles::bones) {
            turn(bone, flung);
        }
        let ankles = pose.ankles(figure);
        // A hip that is low already, as on a seat, stays where it is.
        let height = (ankles.left.y.max(ankles.right.y) - pose.hip.y) / figure.leg();
        let freedom = ((height - 0.6) / 0.3).clamp(0.0, 1.0);
        if freedom > 0.0 && is_on_foot {
            pose.hip += vec2(give.hip.x * amount, give.hip.y * amount.abs()) * (figure.leg() * freedom);
            pose.lower_hip_to_reach(figure, ankles);
            pose.place_feet(figure, ankles, facing);
        }
    }
}
