//! Where a figure can stand to put a hand on something.

use super::floors::FloorId;
use super::map::Map;
use super::solids::SolidKind;
use super::spot::Spot;
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::model::rig::Facing;
use crate::sim::figure::Stoops;
use crate::sim::hash::hash_fields;

/// Places to each side of a thing at which a floor is tried.
const SAMPLES: i8 = 16;
/// In arm lengths: how far from a thing a figure likes to stand.
const STAND_OFF: f64 = 0.58;
/// A place that takes this much more effort than the best one on its floor is as good.
const SPARE_EFFORT: f64 = 0.11;
/// As effort: each arm length that it stands farther off than it likes.
const DISTANCE_EFFORT: f64 = 0.5;
/// Pixels that a grip may have sunk into the ground.
const MAX_SINKING: f64 = 2.0;
/// In leg lengths: how far from the end of a floor it stands.
const MARGIN: f64 = 0.04;

/// A point of a prop that a hand is to get to.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) struct Handle {
    pub point: Vec2,
    /// An anchor may lie outside its art, and so under the floor. Then it is enough that the way here is free.
    pub origin: Vec2,
}

hash_fields!(Handle { point, origin });

impl Handle {
    /// `is_open` says whether nothing lies between two places.
    pub fn has_way(&self, shoulder: Vec2, is_open: impl Fn(Vec2, Vec2) -> bool) -> bool {
        [self.point, self.origin].into_iter().any(|end| {
            let short_of_end = end + (shoulder - end).direction().unwrap_or_default() * MAX_SINKING;
            is_open(shoulder, short_of_end)
        })
    }

    /// An arm goes through another prop only if it can't get there otherwise.
    pub(super) fn spots(&self, map: &Map, from: Vec2) -> Vec<Spot> {
        let stoops = Stoops::of(&map.build);
        let spots = |solid: &[SolidKind]| {
            let floors = map.floors_meeting(self.window(map)).into_iter();
            floors.filter_map(|floor| self.spot(map, floor, &stoops, solid, from)).collect::<Vec<_>>()
        };
        let past_props = spots(&[SolidKind::Terrain, SolidKind::Prop]);
        if past_props.is_empty() { spots(&[SolidKind::Terrain]) } else { past_props }
    }

    /// All the places for the feet from which it might be reached.
    fn window(&self, map: &Map) -> Rect {
        let build = &map.build;
        let across = build.arm + build.torso;
        Rect { min: self.point - vec2(across, across), max: self.point + vec2(across, build.leg + across) }
    }

    fn spot(
        &self,
        map: &Map,
        floor: FloorId,
        stoops: &Stoops,
        solid: &[SolidKind],
        from: Vec2,
    ) -> Option<Spot> {
        let build = &map.build;
        let is_open = |from, to| !map.solids.is_any_between(solid, from, to);
        let effort = |feet: Vec2| {
            let facing = Facing::along(self.point.x - feet.x);
            let has_way = |shoulder| self.has_way(shoulder, is_open);
            let stretch = stoops.reaching(feet, facing, self.point, is_open, has_way)?;
            let farther = ((self.point.x - feet.x).abs() / build.arm - STAND_OFF).max(0.0);
            Some(stretch.effort + DISTANCE_EFFORT * farther)
        };
        let spacing = (build.arm + build.torso) / f64::from(SAMPLES);
        let across = (-SAMPLES..=SAMPLES).map(|sample| self.point.x + spacing * f64::from(sample));
        let mut places: Vec<_> = across.map(|x| map.floor(floor).within(x, MARGIN * build.leg)).collect();
        places.dedup();
        let efforts: Vec<_> = places.iter().map(|feet| effort(*feet)).collect();
        // Right under a thing is easiest, but nobody stands there, so that doesn't set the standard.
        let is_aside = |feet: &Vec2| (feet.x - self.point.x).abs() >= STAND_OFF * build.arm - spacing;
        let aside = places.iter().zip(&efforts).filter(|(feet, _)| is_aside(feet)).filter_map(|(_, it)| *it);
        let least = aside.reduce(f64::min).or(efforts.iter().flatten().copied().reduce(f64::min))?;
        let is_good = efforts.iter().map(|effort| effort.is_some_and(|it| it <= least + SPARE_EFFORT));
        Spot::nearest_stretch(floor, places.iter().map(|feet| feet.x).zip(is_good), from.x)
    }
}
