//! Keeping a prop the right way up in the hand when its art is mirrored.
//!
//! A mirrored grip turns the prop over about the forearm. That suits a pistol or a case, which is in line with the
//! forearm. An axe lies across it, and would go head down, so it is turned over about its shaft instead.

use super::{Anchor, Prop, Role};
use crate::base::geometry::{Vec2, centroid, convex_hull, edges, tidy, wrap_degrees};

/// As a share of the art's size: a centre of mass this near to the grip is in no direction from it.
const BALANCED: f64 = 0.08;
/// Degrees between the forearm and the centre of mass of a thing that lies across it.
const ACROSS: std::ops::Range<f64> = 50.0..130.0;
/// A shaft with its head is at least this many times as long as it is wide, and a rod [`ROD`] times.
const SHAFT: f64 = 1.15;
const ROD: f64 = 1.8;
/// The share of a shaft's length that is its butt.
const BUTT: f64 = 0.04;

/// The hull of all of a prop's art, lines too.
struct Outline {
    hull: Vec<Vec2>,
    middle: Vec2,
}

impl Outline {
    fn of(prop: &Prop) -> Option<Self> {
        let hull =
            convex_hull(prop.shapes.iter().flat_map(|it| it.geometry.points().into_owned()).collect())?;
        Some(Self { middle: centroid(&hull), hull })
    }

    fn extent(&self, direction: Vec2) -> f64 {
        let along = || self.hull.iter().map(|point| point.dot(direction));
        along().fold(f64::MIN, f64::max) - along().fold(f64::MAX, f64::min)
    }

    fn slenderness(&self, direction: Vec2) -> f64 {
        self.extent(direction) / self.extent(direction.perpendicular())
    }

    /// From the middle of the butt to the grip, which is truer than `onward`, the way to a lopsided head.
    fn shaft(&self, grip: Vec2, onward: Vec2) -> Vec2 {
        let length = self.extent(onward);
        let end = self.hull.iter().map(|point| point.dot(onward)).fold(f64::MAX, f64::min);
        let cut = end + BUTT * length;
        let crossing = |(a, b): (Vec2, Vec2)| {
            let share = (cut - a.dot(onward)) / (b - a).dot(onward);
            (0.0..1.0).contains(&share).then(|| a.lerp(b, share))
        };
        let [one, other] = edges(&self.hull).filter_map(crossing).collect::<Vec<_>>()[..] else {
            return onward;
        };
        let from_butt = grip - one.lerp(other, 0.5);
        let is_telling =
            from_butt.dot(onward) > BALANCED * length && from_butt.dot(onward) > 0.92 * from_butt.length();
        if is_telling { from_butt } else { onward }
    }

    /// The degrees to add to a mirrored grip, so that the prop has been turned over about its shaft if it has one.
    fn turn_over(&self, grip: &Anchor, is_aimed: bool) -> f64 {
        let forearm = Vec2::from_degrees(grip.rotation_deg);
        let to_middle = self.middle - grip.position;
        let size = self.extent(forearm).max(self.extent(forearm.perpendicular()));
        if to_middle.length() < BALANCED * size {
            return if self.slenderness(forearm) < ROD { 180.0 } else { 0.0 };
        }
        let onward = to_middle * (1.0 / to_middle.length());
        let from_forearm = |direction: Vec2| wrap_degrees(direction.degrees() - grip.rotation_deg);
        let is_shaft = ACROSS.contains(&from_forearm(onward).abs()) && self.slenderness(onward) > SHAFT;
        if is_shaft && !is_aimed {
            2.0 * from_forearm(self.shaft(grip.position, onward)).round()
        } else {
            0.0
        }
    }
}

/// What to do with a level thing, such as a mug, that mirroring has left upside down in the hand.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Inverted {
    /// It is turned upright, and so points back at its holder.
    Righted,
    /// It is left, so that turning over twice changes nothing.
    Left,
}

impl Prop {
    /// For a prop whose art and anchors have just been mirrored. Grips that are parallel to `leading` follow it.
    pub(crate) fn right_grips(&mut self, leading: Option<&str>, inverted: Inverted) {
        let grips = || self.anchors.iter().filter(|anchor| anchor.role == Role::Grip);
        let leading = leading.unwrap_or("primary_grip");
        let Some(leader) = grips().min_by_key(|grip| grip.id != leading) else { return };
        let Some(outline) = Outline::of(self) else { return };
        let turn = |grip: &Anchor| {
            let points_ahead =
                |anchor: &Anchor| wrap_degrees(anchor.rotation_deg - grip.rotation_deg).abs() < 30.0;
            let is_aimed = self.anchors.iter().any(|it| it.role == Role::Emitter && points_ahead(it));
            let turn = outline.turn_over(grip, is_aimed);
            let is_rod = outline.slenderness(Vec2::from_degrees(grip.rotation_deg)) >= ROD;
            let is_inverted = turn == 0.0 && wrap_degrees(grip.rotation_deg).abs() > 150.0 && !is_rod;
            if is_inverted && inverted == Inverted::Righted { 180.0 } else { turn }
        };
        let leaders_turn = turn(leader);
        let turn_of = |anchor: &Anchor| match anchor.role {
            Role::Grip if anchor.rotation_deg == leader.rotation_deg => leaders_turn,
            Role::Grip => turn(anchor),
            _ => 0.0,
        };
        let turns: Vec<_> = self.anchors.iter().map(turn_of).collect();
        for (anchor, turn) in self.anchors.iter_mut().zip(turns).filter(|(_, turn)| *turn != 0.0) {
            anchor.rotation_deg = tidy(wrap_degrees(anchor.rotation_deg + turn));
        }
    }
}
