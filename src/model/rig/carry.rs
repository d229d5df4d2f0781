//! The choices for how a preview holds a prop, and the natural hold.

use super::hold::Reach;
use super::{Facing, Figure, outward};
use crate::base::geometry::{Vec2, centroid, vec2, wrap_degrees};
use crate::base::words::keywords;
use crate::model::prop::{Anchor, Hand, Prop};

keywords! {
    pub(crate) enum Carrying {
        /// Out to the side or hanging, clear of the body.
        Natural = "natural",
        /// As upright as the prop is drawn, even if the arm must cross the body.
        Upright = "upright",
    }
}

keywords! {
    #[derive(Default)]
    pub(crate) enum Framing {
        #[default]
        Upper = "upper",
        Full = "full",
    }
}

/// Degrees from straight down to the upper arm, when the forearm is level and when it hangs. An elbow never locks,
/// so a hanging load is held a little away from the legs.
const RELAXED: f64 = 22.0;
const HANGING: f64 = 42.0;
/// As a share of a prop's size: a centre of mass this near to the grip pulls in no direction.
const BALANCED: f64 = 0.08;
/// A prop hangs if its grip points down, and its centre of mass is within this many degrees of that line.
const HANGING_SPREAD: f64 = 40.0;

/// Who holds a prop, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wielding {
    pub hand: Hand,
    pub facing: Facing,
    pub reach: Reach,
}

impl Wielding {
    /// A hand or a facing that is left open is chosen to suit the prop.
    pub fn natural(
        prop: &Prop,
        grip: &Anchor,
        figure: &Figure,
        hand: Option<Hand>,
        facing: Option<Facing>,
    ) -> Self {
        let size = prop.bounds().unwrap_or_default().longest_side();
        let to_center = prop.hull().map(|hull| centroid(&hull) - grip.position);
        // The direction of the centre of mass, from the way that the grip points.
        let weight_deg = to_center
            .filter(|offset| offset.length() > BALANCED * size)
            .map(|offset| wrap_degrees(offset.degrees() - grip.rotation_deg));
        let points_down = (45.0..=135.0).contains(&grip.rotation_deg);
        let points_left = grip.rotation_deg.abs() > 135.0;
        let hangs = points_down && weight_deg.is_some_and(|degrees| degrees.abs() < HANGING_SPREAD);
        // Art that is drawn facing left stays the right way up only on that side.
        let faces_left = points_left && weight_deg.is_none_or(|degrees| degrees > -50.0);
        let outer_hand = if faces_left { Hand::Right } else { Hand::Left };

        let is_in_profile = facing.is_some_and(|facing| facing != Facing::Forward);
        let preferred = if is_in_profile { Hand::Right } else { outer_hand };
        let hand = hand.unwrap_or(if grip.is_grip_for(preferred) { preferred } else { preferred.other() });
        let is_clear_of_body = hangs || hand == outer_hand;
        let facing = facing.unwrap_or(if is_clear_of_body { Facing::Forward } else { Facing::Right });
        if facing == Facing::Forward && !is_clear_of_body {
            return Self { hand, facing, reach: Reach::Carry };
        }
        let side = if facing == Facing::Forward { outward(hand) } else { 1.0 };
        let (upper_deg, forearm_deg) = if hangs { (90.0 - HANGING, 90.0) } else { (90.0 - RELAXED, 0.0) };
        let target = Vec2::from_degrees(upper_deg) * figure.upper_arm
            + Vec2::from_degrees(forearm_deg) * figure.forearm;
        // In profile the elbow is behind the hand, so a hanging arm hangs straight.
        let reach = if hangs && facing != Facing::Forward {
            Reach::Carry
        } else {
            Reach::To(vec2(target.x * side, target.y))
        };
        Self { hand, facing, reach }
    }
}
