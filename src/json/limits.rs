//! The largest inputs that are accepted. They bound the time and memory that one file can cost.

use super::{Finding, Span, lints};
use crate::base::words::grouped;

pub(crate) const FILE_BYTES: u64 = 16 * 1024 * 1024;
pub(crate) const SOUND_FILE_BYTES: u64 = 64 * 1024 * 1024;
/// Of a sound file, and of a film that has sound. Each minute takes 23 MB while it is mixed.
pub(crate) const SOUND_MINUTES: u32 = 20;
/// Lists and objects in one file. Each may take some hundreds of bytes while it is parsed.
pub(super) const CONTAINERS: usize = 1_000_000;
pub(crate) const PROP_POINTS: usize = 200_000;
pub(crate) const PROP_ANCHORS: usize = 1_000;
/// On one figure.
pub(crate) const WORN_PROPS: usize = 64;
pub(crate) const CLIP_KEYS: usize = 10_000;
/// Shots in a scene, and as many titles, fades and sound cues.
pub(crate) const SHOTS: usize = 1_000;
pub(crate) const EXPECTATIONS: usize = 5_000;
pub(crate) const SKIT_BYTES: usize = 256 * 1024;
/// Each of those that `while` joins counts.
pub(crate) const SKIT_BEATS: usize = 2_000;
pub(crate) const SKIT_MEMBERS: usize = 100;
pub(crate) const SCENE_OBJECTS: usize = 20_000;
pub(crate) const JOINTS: usize = 10_000;
/// Projectiles that are in a run at once, and that one run fires in all.
pub(crate) const LIVE_PROJECTILES: usize = 200;
pub(crate) const PROJECTILES: usize = 2_000;
/// Figures that may go limp in one run. Each takes about 90 KB while it is.
pub(crate) const RAGDOLLS: usize = 8_000;
/// Pairs of objects, or of their convex parts, that overlap at the start of a scene.
pub(crate) const OVERLAPS: usize = 200_000;
/// The same, at any later time. A scene that starts at the limit has room to settle.
pub(crate) const OVERLAPS_IN_A_RUN: usize = 230_000;
/// Pixels from the origin, on either axis.
pub(crate) const COORDINATE: f64 = 1_000_000.0;
/// Pixels along one side of an image.
pub(crate) const IMAGE_SIDE: u32 = 8_192;
/// Findings kept for one file, besides those that come with a repair.
pub(super) const FINDINGS: usize = 200_000;

pub(super) fn file_too_large() -> Finding {
    lints::LIMIT_EXCEEDED.at(
        0..0,
        "the file is larger than the limit of 16 MiB",
        "make it smaller or split it",
    )
}

/// Refuses a count that is over its limit. `things` completes "more than 1,000 …".
pub(crate) fn count(count: usize, limit: usize, things: &str, span: Span) -> Result<(), Finding> {
    if count <= limit {
        return Ok(());
    }
    let problem = format!("there are more than the limit of {} {things}", grouped(limit));
    Err(lints::LIMIT_EXCEEDED.at(span, problem, "remove some, or split the file"))
}

/// Refuses a coordinate or length that is too far out.
pub(crate) fn coordinate(value: f64, span: Span) -> Result<f64, Finding> {
    if value.abs() <= COORDINATE {
        return Ok(value);
    }
    let problem = "this is outside the coordinate limit of ±1,000,000 px";
    Err(lints::LIMIT_EXCEEDED.at(span, problem, "move it closer to the origin, or scale it down"))
}
