//! What a finder reports.

use crate::base::geometry::Vec2;
use crate::base::words::keywords;

keywords! {
    pub(crate) enum HandleKind {
        Shaft = "shaft",
        Loop = "loop",
        Pistol = "pistol",
        Body = "body",
    }
}

/// Places are in the silhouette's cells.
pub(super) struct Candidate {
    pub kind: HandleKind,
    pub score: f64,
    pub grip: Vec2,
    /// The direction of the forearm.
    pub forearm_deg: f64,
    pub tip: Option<Vec2>,
    /// Whether it has a top side, which a figure who faces right would turn downward.
    pub faces_left: bool,
}

/// 0 at `none` and beyond, 1 at `full` and beyond, and even between them. Either may be the larger.
pub(super) fn ramp(value: f64, none: f64, full: f64) -> f64 {
    ((value - none) / (full - none)).clamp(0.0, 1.0)
}

/// A factor for a score: 1 for a test that is met in full, and `least` for one that is not met at all.
pub(super) fn factor(met: f64, least: f64) -> f64 {
    least + (1.0 - least) * met
}

/// The forearm for something that is held as level as it is drawn, with its weight to one side of the hand.
pub(super) fn level_towards(across: f64) -> f64 {
    if across < 0.0 { 180.0 } else { 0.0 }
}
