//! The shapes of joints: where a rope hangs, how a spring coils, and how far a hinge or a slider goes.

use crate::base::geometry::{Transform, Vec2, vec2};
use crate::model::scene::{End, Joint, JointId, JointKind};
use crate::sim::Run;

/// Straight pieces of a rope, and of the arc that shows a hinge's limits.
const PIECES: u8 = 16;
/// Pixels: how long one turn of a spring is at rest, how far it swings to each side, and each straight end.
const COIL_PITCH: f64 = 22.0;
const COIL_RADIUS: f64 = 13.0;
const COIL_LEAD: f64 = 14.0;
const MAX_COILS: f64 = 40.0;
/// Pixels: the radius of the arc of a hinge's limits, and how far a slider with no limits is shown to each side.
const ARC_RADIUS: f64 = 70.0;
const OPEN_TRAVEL: f64 = 200.0;
/// Pixels by which a rope is short of its length and still counts as taut. The solver leaves it a little loose.
const TAUT_WITHIN: f64 = 0.5;

#[derive(Clone)]
pub(crate) struct Link {
    pub id: JointId,
    pub kind: JointKind,
    pub ends: [Vec2; 2],
    /// Whether each end is at a fixed place.
    pub is_fixed: [bool; 2],
    /// The rope, the coil, the rail, or the sector that a hinge turns in. One joint always has as many points.
    pub line: Vec<Vec2>,
}

impl Link {
    pub(super) fn all_of(run: &Run) -> Vec<Self> {
        run.joints().map(|(id, ends)| Self::of(id, ends, run)).collect()
    }

    fn of(id: JointId, ends: [Vec2; 2], run: &Run) -> Self {
        let joint = run.scene().joint(id);
        let line = match joint.kind {
            JointKind::Rope => rope(ends, joint.length, run),
            JointKind::Spring => coil(ends, joint.length),
            JointKind::Slider => rail(joint, ends[1], run),
            JointKind::Hinge => {
                joint.limits.map(|limits| sector(joint, limits, ends[1], run)).unwrap_or_default()
            }
            JointKind::Weld => ends.into(),
        };
        Self { id, kind: joint.kind, ends, is_fixed: joint.ends.map(|end| end.prop.is_none()), line }
    }
}

fn shares() -> impl Iterator<Item = f64> {
    (0..=PIECES).map(|piece| f64::from(piece) / f64::from(PIECES))
}

/// A parabola of about the rope's length, which lies on any terrain that it would sink into.
fn rope([a, b]: [Vec2; 2], length: f64, run: &Run) -> Vec<Vec2> {
    let gap = a.distance(b);
    let slack = (length - TAUT_WITHIN - gap).max(0.0);
    let sag = (slack * (3.0 * gap / 8.0 + slack / 4.0)).sqrt();
    // Straight down, the sag of an upright rope would not show.
    let steepness = (b - a).direction().map_or(0.0, |along| along.y * along.y);
    let belly = vec2(0.6 * steepness, 1.0 - 0.6 * steepness) * sag;
    let point = |share: f64| {
        let taut = a.lerp(b, share);
        let hung = taut + belly * (4.0 * share * (1.0 - share));
        let above = vec2(hung.x, taut.y);
        (hung.y > taut.y).then(|| run.terrain_below(above, hung.y - taut.y)).flatten().unwrap_or(hung)
    };
    shares().map(point).collect()
}

fn coil([a, b]: [Vec2; 2], rest_length: f64) -> Vec<Vec2> {
    let along = (b - a).direction().unwrap_or(vec2(0.0, 1.0));
    let lead = along * COIL_LEAD.min(a.distance(b) / 4.0);
    let bends = 2 * (rest_length / COIL_PITCH).clamp(3.0, MAX_COILS) as u32;
    let bend = |index: u32| {
        let side = if index.is_multiple_of(2) { COIL_RADIUS } else { -COIL_RADIUS };
        (a + lead).lerp(b - lead, (f64::from(index) + 0.5) / f64::from(bends)) + along.perpendicular() * side
    };
    [a, a + lead].into_iter().chain((0..bends).map(bend)).chain([b - lead, b]).collect()
}

/// Degrees that the prop at an end has turned by since the start.
fn turn_of(end: End, run: &Run) -> f64 {
    let heading = |placed: Transform| placed.x_axis.degrees();
    end.prop
        .map_or(0.0, |prop| heading(run.transform(prop)) - heading(run.scene().objects()[prop].transform()))
}

fn rail(joint: &Joint, zero: Vec2, run: &Run) -> Vec<Vec2> {
    let along = Vec2::from_degrees(joint.axis.degrees() + turn_of(joint.ends[1], run));
    let [min, max] = joint.limits.unwrap_or([-OPEN_TRAVEL, OPEN_TRAVEL]);
    let drawn = |limit: f64| {
        if limit.abs() < crate::json::limits::COORDINATE { limit } else { OPEN_TRAVEL.copysign(limit) }
    };
    vec![zero + along * drawn(min), zero + along * drawn(max)]
}

/// What the line from the hinge to the origin of its `a` can sweep.
fn sector(joint: &Joint, [min, max]: [f64; 2], pivot: Vec2, run: &Run) -> Vec<Vec2> {
    let objects = run.scene().objects();
    let start = joint.ends[1].place(|prop| objects[prop].transform());
    let arm = (objects[joint.subject()].position - start).direction().map_or(0.0, Vec2::degrees);
    let [min, max] = if joint.ends[0].prop.is_some() { [min, max] } else { [-max, -min] };
    let zero = arm + joint.ends[0].prop.map_or(0.0, |_| turn_of(joint.ends[1], run));
    let rim = shares().map(|share| pivot + Vec2::from_degrees(zero + min + (max - min) * share) * ARC_RADIUS);
    [pivot].into_iter().chain(rim).chain([pivot]).collect()
}
