//! Bending to bring something within an arm's reach. Routes and actions ask the same question here, so a figure is only
//! sent to where it can reach.

use super::build::Build;
use crate::base::geometry::Vec2;
use crate::model::rig::{Facing, Stoop};

/// An arm is stretched further than this share of its length only if no stoop would help.
const EASY_REACH: f64 = 0.92;
const FULL_REACH: f64 = 0.99;
const DEPTH_STEPS: u8 = 10;
/// Degrees that the back is bent by at most, besides what the knees add.
const LEANS: [f64; 7] = [0.0, 10.0, 20.0, 30.0, 40.0, 50.0, 62.0];
/// Degrees from upright beyond which a figure would fall on its face.
const STEEPEST_BACK: f64 = 108.0;
/// As effort, where a full crouch is 1: a degree of lean, and an arm at full stretch.
const LEAN_EFFORT: f64 = 1.0 / 50.0;
const STRETCH_EFFORT: f64 = 3.0;

/// One way to reach a point.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Stretch {
    pub stoop: Stoop,
    pub effort: f64,
}

/// Every stoop of one build, the easiest first.
pub(in crate::sim) struct Stoops {
    /// Each with the shoulders, from the feet of a figure that faces right.
    all: Vec<(Stretch, Vec2)>,
    build: Build,
}

impl Stoops {
    pub fn of(build: &Build) -> Self {
        let mut all = Vec::new();
        for depth in (0..=DEPTH_STEPS).map(|step| f64::from(step) / f64::from(DEPTH_STEPS)) {
            let stoops = LEANS.map(|lean| Stoop { lean, ..Stoop::to_depth(depth) });
            for stoop in stoops.into_iter().filter(|stoop| stoop.back_degrees() <= STEEPEST_BACK) {
                let hip = build.hip + stoop.hip_offset() * build.leg;
                let shoulder = hip + Vec2::from_degrees(stoop.back_degrees() - 90.0) * build.torso;
                all.push((Stretch { stoop, effort: depth + stoop.lean * LEAN_EFFORT }, shoulder));
            }
        }
        all.sort_by(|(a, _), (b, _)| a.effort.total_cmp(&b.effort));
        Self { all, build: *build }
    }

    /// For a figure whose hip stays where it is, as on a seat. `hip` is from its feet, and `back` is the direction of
    /// its torso.
    pub fn from_the_hip(build: &Build, hip: Vec2, back: Vec2) -> Self {
        let stretch = |lean: f64| {
            let shoulder = hip + Vec2::from_degrees(back.degrees() + lean) * build.torso;
            (Stretch { stoop: Stoop { lean, ..Stoop::default() }, effort: lean * LEAN_EFFORT }, shoulder)
        };
        Self { all: LEANS.map(stretch).into(), build: *build }
    }

    /// Each with where it puts the shoulders.
    pub fn shoulders(&self, feet: Vec2, facing: Facing) -> impl Iterator<Item = (Stoop, Vec2)> {
        self.all.iter().map(move |(stretch, shoulder)| (stretch.stoop, feet + facing.flip(*shoulder)))
    }

    /// The easiest way to put a hand on `point`. `is_open` says whether the back may lie between two places, and
    /// `has_way` whether an arm gets to the point from a shoulder.
    pub fn reaching(
        &self,
        feet: Vec2,
        facing: Facing,
        point: Vec2,
        is_open: impl Fn(Vec2, Vec2) -> bool,
        has_way: impl Fn(Vec2) -> bool,
    ) -> Option<Stretch> {
        let easiest_within = |share: f64| {
            self.all.iter().find_map(|(stretch, shoulder)| {
                let shoulder = feet + facing.flip(*shoulder);
                // This is on the figure's own side of every wall.
                let chest = Vec2::new(feet.x, shoulder.y.min(feet.y - self.build.step_height));
                let is_in_reach = shoulder.distance(point) <= share * self.build.arm;
                (is_in_reach && is_open(chest, shoulder) && has_way(shoulder)).then_some(*stretch)
            })
        };
        let strained = |stretch: Stretch| Stretch { effort: stretch.effort + STRETCH_EFFORT, ..stretch };
        easiest_within(EASY_REACH).or_else(|| easiest_within(FULL_REACH).map(strained))
    }
}
