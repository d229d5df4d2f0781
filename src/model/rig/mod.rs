//! The stickman: its proportions, its poses, two-bone IK, and holding a prop.

mod arm;
mod bearing;
mod bone;
mod carry;
mod costume;
mod demeanour;
mod face;
mod facing;
mod figure;
mod fit;
mod hold;
mod ik;
pub(crate) mod lints;
mod mood;
mod per_side;
mod pose;
mod read;

pub(crate) use arm::{ArmAngles, ArmDegrees};
pub(crate) use bearing::Bearing;
pub use bone::Bone;
pub(crate) use carry::{Carrying, Framing, Wielding};
pub(crate) use costume::{BoneName, Costume, Worn};
pub(crate) use demeanour::{Demeanour, Showing};
pub(crate) use face::Face;
pub use facing::Facing;
pub(crate) use facing::outward;
pub(crate) use figure::{Figure, MAX_LENGTH};
pub(crate) use hold::{Holding, Reach, SWEEP_SECONDS, Sweep, choose_grip, in_hand, second_grip};
pub use mood::Mood;
pub(crate) use per_side::PerSide;
pub(crate) use pose::{Pose, Stoop};
