//! How a thing sits in the hand, once the place and the way of holding it are chosen.

use super::candidates::UP;
use super::measures::symmetry;
use super::ranking::Choice;
use super::silhouette::{Silhouette, end_of, mean, nearest_to, principal_axis};
use crate::base::geometry::{Vec2, edges, snap, vec2};
use crate::project::things::{End, Hold};

/// Degrees from a shaft to the forearm that holds it. A fist holds a shaft leaning a little forward.
const SHAFT_TO_FOREARM: f64 = 75.0;
/// Degrees from the way to a guitar's body to the forearm. The neck points ahead and a little up.
const NECK_TO_FOREARM: f64 = -155.0;
/// Art is mostly drawn square or at 45°, so a direction within this many degrees of those is taken to be so.
const SQUARE_WITHIN: f64 = 4.0;
/// Art with more symmetry than this about its shaft has no side that must face forward.
const SYMMETRICAL: f64 = 0.88;
/// Centimetres between two hands.
const HAND_SPACING: f64 = 20.0;

/// A point on the art, and the way that it points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spot {
    pub place: Vec2,
    pub heading: Vec2,
}

/// In the picture's cells.
pub(super) struct Carry {
    /// The degrees from `reference` to the forearm. They are the prop's, so they stay so if the picture is mirrored.
    pub turn_deg: f64,
    pub reference: Vec2,
    /// The far end of a long thing.
    pub tip: Option<Vec2>,
    /// Where it strikes or emits.
    pub working: Spot,
    /// A direction in the art that should be clockwise of `reference`: the side with the edge, or the underside.
    pub clockwise: Option<Vec2>,
    pub second_hand: Vec2,
}

fn squared(direction: Vec2, step_deg: f64, within_deg: f64) -> Vec2 {
    let degrees = direction.degrees();
    let square = snap(degrees, step_deg);
    if (degrees - square).abs() <= within_deg { Vec2::from_degrees(square) } else { direction }
}

struct Holder<'a> {
    art: &'a Silhouette,
    choice: &'a Choice<'a>,
    hand: Vec2,
    /// Cells between two hands.
    spacing: f64,
}

impl Holder<'_> {
    /// Along the handle, more finely than a candidate has it.
    fn along(&self) -> Vec2 {
        let rough = self.choice.scored.candidate.onward;
        let to_weight = (self.art.centroid - self.hand).direction().unwrap_or(rough);
        let is_off_centre = self.hand.distance(self.art.centroid) > 0.2 * self.art.length;
        // In a crook or on a ring, the handle doesn't point at the rest.
        if is_off_centre && rough.dot(to_weight) < 0.85 {
            return squared(to_weight, 45.0, 2.0 * SQUARE_WITHIN);
        }
        let sight = |offset: i32| {
            let ray = Vec2::from_degrees(rough.degrees() + f64::from(offset));
            let chord = self.art.solid.reach(self.hand, ray) + self.art.solid.reach(self.hand, -ray);
            ray * (chord * chord)
        };
        let (axis, _) = principal_axis((-12..=12).map(sight));
        squared(if axis.dot(rough) < 0.0 { -axis } else { axis }, 45.0, SQUARE_WITHIN)
    }

    /// Level, from the hand towards the rest.
    fn level(&self) -> Vec2 {
        vec2(if self.art.bounds.center().x < self.hand.x { -1.0 } else { 1.0 }, 0.0)
    }

    fn end(&self, heading: Vec2) -> Spot {
        Spot { place: self.art.end(heading), heading }
    }

    /// The point of the art's rim that is farthest in a direction, among those that pass a test.
    fn end_among(&self, heading: Vec2, is_among: impl Fn(Vec2) -> bool) -> Spot {
        let among: Vec<_> = self.art.rim.iter().copied().filter(|point| is_among(*point)).collect();
        Spot { place: end_of(&among, heading).unwrap_or_else(|| self.art.end(heading)), heading }
    }

    /// The place on the art that is nearest to some way from the hand.
    fn second_hand(&self, offset: Vec2) -> Vec2 {
        let goal = self.hand + offset;
        let inner = self.art.solid.members().filter(|cell| self.art.depth[*cell] > 1.0);
        let inner: Vec<_> = inner.map(|cell| self.art.solid.center(cell)).collect();
        if self.art.solid.has(goal) { goal } else { nearest_to(goal, &inner).unwrap_or(goal) }
    }

    /// With the forearm along `heading`.
    fn pointing(&self, heading: Vec2) -> Carry {
        let working = self.end(heading);
        let room = 0.4 * (working.place - self.hand).dot(heading);
        Carry {
            turn_deg: 0.0,
            reference: heading,
            tip: Some(working.place),
            working,
            clockwise: None,
            second_hand: self.second_hand(heading * room.min(self.spacing)),
        }
    }

    fn shaft(&self, end: End) -> Carry {
        let along = self.along();
        let mut carry = Carry { turn_deg: SHAFT_TO_FOREARM, ..self.pointing(along) };
        if end == End::Blade {
            // Ahead of the hand is the blade, so the other goes behind it.
            let room = 0.8 * self.art.solid.reach(self.hand, -along);
            carry.second_hand = self.second_hand(-along * room.min(self.spacing / 2.0));
        }
        let scored = self.choice.scored;
        let Some(odds) = scored.verdict.works_on_heavy_side(end) else { return carry };
        let across = along.perpendicular();
        let side = if (across.dot(scored.heavy_side) > 0.0) == (odds > 0.0) { across } else { -across };
        let middle = self.hand.lerp(carry.working.place, 0.5).dot(along);
        let is_in_head = |point: Vec2| point.dot(along) > middle;
        if symmetry(self.art, self.hand, across) < SYMMETRICAL {
            carry.clockwise = Some(side);
        }
        if end != End::Blade {
            let forward = across * self.art.picture.to_prop.handedness();
            carry.working = self.end_among(carry.clockwise.unwrap_or(forward), is_in_head);
        }
        carry
    }

    fn pointer(&self) -> Carry {
        let along = self.along();
        let is_lopsided = symmetry(self.art, self.hand, along.perpendicular()) < SYMMETRICAL;
        Carry { clockwise: (is_lopsided && along.x.abs() > 0.5).then_some(-UP), ..self.pointing(along) }
    }

    fn pistol(&self) -> Carry {
        let level = self.level();
        // A barrel is level, unless the art is long or has a long top, and that is clearly tilted.
        let long_top = edges(&self.art.hull)
            .filter(|(a, b)| a.distance(*b) > 0.55 * self.art.length && (*b - *a).x > 0.0)
            .find_map(|(a, b)| (b - a).direction());
        let barrel = match long_top {
            _ if self.art.elongation > 2.5 => squared(self.art.axis, 180.0, 14.0),
            Some(top) => squared(top, 180.0, 28.0),
            None => level,
        };
        let ahead = if barrel.dot(self.art.bounds.center() - self.hand) < 0.0 { -barrel } else { barrel };
        Carry { clockwise: Some(-UP), ..self.pointing(squared(ahead, 45.0, SQUARE_WITHIN)) }
    }

    /// A spout is in the upper part, on the side that `heading` points to.
    fn spout(&self, heading: Vec2, share_of_height: f64) -> Spot {
        let bounds = self.art.bounds;
        self.end_among(heading, |point| point.y < bounds.min.y + share_of_height * bounds.size().y)
    }

    fn level_by_its_side(&self) -> Carry {
        let level = self.level();
        Carry { tip: None, working: self.spout(level, 0.7), clockwise: Some(-UP), ..self.pointing(level) }
    }

    /// Whichever side sticks out more, in the upper part.
    fn nozzle(&self, share_of_height: f64) -> Spot {
        let [left, right] = [-1.0, 1.0].map(|side| self.spout(vec2(side, 0.0), share_of_height));
        let middle = self.art.centroid.x;
        let lean = match &self.art.loose[..] {
            [] => left.place.x.midpoint(right.place.x) - middle,
            spray => mean(spray).x - middle,
        };
        if lean < -2.0 { left } else { right }
    }

    fn hanging(&self) -> Carry {
        let onward = self.choice.scored.candidate.onward;
        let down = if onward.y > 0.3 { squared(onward, 90.0, 25.0) } else { -UP };
        Carry { tip: None, working: self.nozzle(0.7), ..self.pointing(down) }
    }

    fn upright(&self) -> Carry {
        let Silhouette { axis, elongation, .. } = *self.art;
        let is_tilted = elongation > 1.4 && axis.x.abs().min(axis.y.abs()) > 0.25;
        let top = if axis.y > 0.0 { -axis } else { axis };
        let up = if is_tilted { squared(top, 45.0, SQUARE_WITHIN) } else { UP };
        let second_hand = self.second_hand(-up * self.spacing.min(0.25 * self.art.length));
        Carry { turn_deg: 90.0, tip: None, working: self.nozzle(0.3), second_hand, ..self.pointing(up) }
    }

    fn by_its_neck(&self) -> Carry {
        let along = self.along();
        let tip = self.art.end(along);
        let body = self.second_hand(along * (0.7 * (tip - self.hand).dot(along)));
        Carry { turn_deg: NECK_TO_FOREARM, second_hand: body, ..self.pointing(along) }
    }
}

impl Carry {
    pub fn of(art: &Silhouette, choice: &Choice<'_>, length_cm: f64) -> Self {
        let hand = choice.scored.candidate.place;
        let holder = Holder { art, choice, hand, spacing: art.length * HAND_SPACING / length_cm };
        match choice.way.hold {
            Hold::Shaft => holder.shaft(choice.way.end.unwrap_or(End::Head)),
            Hold::Pointer => holder.pointer(),
            Hold::Pistol => holder.pistol(),
            Hold::Pan => Self { tip: Some(art.end(holder.level())), ..holder.level_by_its_side() },
            Hold::Side => holder.level_by_its_side(),
            Hold::Top => holder.hanging(),
            Hold::Body => holder.upright(),
            Hold::Neck => holder.by_its_neck(),
        }
    }
}
