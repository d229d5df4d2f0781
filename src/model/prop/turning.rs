//! Keeping a prop the right way up in the hand when its art is mirrored.
//!
//! A mirrored grip turns the prop over about the forearm. That suits a pistol or a case, which is in line with the
//! forearm. An axe lies across it, and would go head down, so it is turned over about its shaft instead.

use super::{Anchor, PRIMARY_GRIP, Prop, Role};
use crate::base::geometry::{Vec2, centroid, convex_hull, edges, tidy, wrap_degrees};

/// As a share of the art's size: a centre of mass this near to the grip is in no direction from it.
const BALANCED: f64 = 0.08;
/// Degrees from the forearm to the centre of mass: within the first a thing has no up or down, within the second it
/// is in line with the forearm, and beyond the third it is behind the hand, as a guitar is.
const EVEN: f64 = 6.0;
const IN_LINE: f64 = 25.0;
const BEHIND: f64 = 135.0;
/// A thing lies across the forearm if it reaches this many times as far that way as it does ahead.
const ACROSS: f64 = 0.9;
/// A rod is at least this many times as long as it is wide.
const ROD: f64 = 1.8;
/// The share of a shaft's length that is its butt.
const BUTT: f64 = 0.04;
/// The cosine of the widest angle by which one look at the butt may correct a shaft, and how many looks there are.
const SHAFT_AGREEMENT: f64 = 0.85;
const SHAFT_PASSES: u8 = 4;
/// Degrees from the forearm. A prop is aimed if an emitter points within the first, and lies within the second.
const AIMED_HEADING: f64 = 30.0;
const AIMED_BEARING: f64 = 55.0;
/// Degrees from +X. A grip that points farther round holds level art upside down.
const BACKWARDS: f64 = 150.0;

/// The hull of all of a prop's art, lines too.
struct Silhouette {
    hull: Vec<Vec2>,
    middle: Vec2,
}

impl Silhouette {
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

    /// From the middle of the butt to the grip. `onward` is roughly that, and is given back if the butt tells no better.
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
            from_butt.dot(onward) > (BALANCED * length).max(SHAFT_AGREEMENT * from_butt.length());
        if is_telling { from_butt * (1.0 / from_butt.length()) } else { onward }
    }

    /// Degrees from a grip's forearm to the centre of mass. `None` if the grip is about there.
    fn weight_deg(&self, grip: &Anchor) -> Option<f64> {
        let forearm = Vec2::from_degrees(grip.rotation_deg);
        let to_middle = self.middle - grip.position;
        let size = self.extent(forearm).max(self.extent(forearm.perpendicular()));
        (to_middle.length() >= BALANCED * size).then(|| wrap_degrees(to_middle.degrees() - grip.rotation_deg))
    }

    /// The degrees to add to a mirrored grip, so that the prop has been turned over about its shaft if it has one.
    fn turn_over(&self, grip: &Anchor) -> f64 {
        let forearm = Vec2::from_degrees(grip.rotation_deg);
        let Some(weight_deg) = self.weight_deg(grip) else {
            return if self.slenderness(forearm) < ROD { 180.0 } else { 0.0 };
        };
        let across = forearm.perpendicular() * weight_deg.signum();
        let reach = |direction: Vec2| {
            self.hull.iter().map(|it| (*it - grip.position).dot(direction)).fold(0.0, f64::max)
        };
        let about_deg = if weight_deg.abs() > BEHIND {
            weight_deg
        } else if weight_deg.abs() > IN_LINE && reach(across) > ACROSS * reach(forearm) {
            let shaft = (0..SHAFT_PASSES).fold(across, |rough, _| self.shaft(grip.position, rough));
            wrap_degrees(shaft.degrees() - grip.rotation_deg)
        } else {
            0.0
        };
        2.0 * about_deg.round()
    }
}

/// What to do with a level thing, such as a mug, that mirroring has left upside down in the hand.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Inverted {
    /// It is turned upright, and so points back at its holder.
    Righted,
    /// It is left, so that turning over twice changes nothing.
    Kept,
}

impl Prop {
    /// For a prop whose art and anchors have just been mirrored. Grips that are parallel to `leading` follow it.
    pub(crate) fn right_grips(&mut self, leading: Option<&str>, inverted: Inverted) {
        let grips = || self.anchors.iter().filter(|anchor| anchor.role == Role::Grip);
        let leading = leading.unwrap_or(PRIMARY_GRIP);
        let Some(leader) = grips().min_by_key(|grip| grip.id != leading) else { return };
        let Some(silhouette) = Silhouette::of(self) else { return };
        let turn = |grip: &Anchor| self.righting_turn(grip, &silhouette, inverted);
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

    /// The degrees to add to one mirrored grip.
    fn righting_turn(&self, grip: &Anchor, silhouette: &Silhouette, inverted: Inverted) -> f64 {
        let emitters = || self.anchors.iter().filter(|anchor| anchor.role == Role::Emitter);
        let is_ahead = |degrees: f64, within: f64| wrap_degrees(degrees - grip.rotation_deg).abs() < within;
        let is_aimed = emitters().any(|emitter| {
            is_ahead(emitter.rotation_deg, AIMED_HEADING)
                && is_ahead((emitter.position - grip.position).degrees(), AIMED_BEARING)
        });
        let is_bow = emitters().any(|emitter| emitter.position == grip.position);
        let turn = if is_aimed || is_bow { 0.0 } else { silhouette.turn_over(grip) };
        let is_even_rod = silhouette.slenderness(Vec2::from_degrees(grip.rotation_deg)) >= ROD
            && silhouette.weight_deg(grip).is_none_or(|degrees| degrees.abs() < EVEN);
        let is_inverted =
            turn == 0.0 && wrap_degrees(grip.rotation_deg).abs() > BACKWARDS && !is_even_rod && !is_bow;
        if is_inverted && inverted == Inverted::Righted { 180.0 } else { turn }
    }
}
