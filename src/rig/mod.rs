//! The stickman: its proportions, its poses, two-bone IK, and holding a prop.

mod arm;
mod carry;
mod figure;
mod hold;
mod ik;
mod pose;
pub(crate) mod rules;

pub(crate) use arm::ArmAngles;
pub(crate) use carry::{Carrying, Framing, Stance};
pub(crate) use figure::{Figure, MAX_LENGTH};
pub(crate) use hold::{Holding, Reach, SWEEP_SECONDS, Sweep, choose_grip, in_hand, second_grip};
pub(crate) use pose::{Bone, Facing, Pose};
