//! What can be asked about a body.

use super::{Base, Body};
use crate::base::geometry::{Rect, Vec2, distance_to_path, ray_to_line, vec2};
use crate::model::prop::Hand;
use crate::model::rig::{Bone, Pose};
use crate::model::scene::time::TICK;
use crate::model::scene::{EntityId, Part, Posture, Reason};
use crate::sim::figure::controls::{DefenceKind, Quarry};
use crate::sim::figure::held::Held;
use crate::sim::figure::locomotion::Locomotion;
use crate::sim::figure::transition::Style;
use crate::sim::physics::World;

impl Body {
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The pose of the tick before.
    pub(in crate::sim) fn previous_pose(&self) -> &Pose {
        &self.previous
    }

    pub fn held(&self) -> Option<Held> {
        self.layers.arms.held
    }

    pub fn posture(&self) -> Posture {
        match self.base {
            Base::Animated(_) => Posture::Animated,
            Base::Ragdoll(_) => Posture::Ragdoll,
            Base::Recovering(..) => Posture::Recovering,
            Base::Gone(posture) => posture,
        }
    }

    pub fn bounds(&self) -> Rect {
        self.pose.bounds(&self.figure, |_| true)
    }

    /// Whether a blow or a ray in an area has to be tested against its pose. The world has the limbs of a ragdoll.
    pub(in crate::sim) fn is_posed_near(&self, area: Rect) -> bool {
        let is_near = Rect::at(self.pose.hip).grown(2.0 * self.figure.height()).overlaps(area);
        is_near && self.posture() != Posture::Ragdoll && !self.has_fallen_out()
    }

    /// Pixels from a point to the nearest part of it. Zero or less on it.
    pub fn distance_to(&self, point: Vec2) -> f64 {
        let to_stroke = |(ends, radius): ([Vec2; 2], f64)| distance_to_path(point, &ends) - radius;
        self.strokes(Bone::ALL).map(to_stroke).fold(f64::INFINITY, f64::min)
    }

    /// Its head and some of its bones, as lines with their half widths.
    pub fn strokes(&self, bones: impl IntoIterator<Item = Bone>) -> impl Iterator<Item = ([Vec2; 2], f64)> {
        let figure = &self.figure;
        let line =
            |bone| ([self.pose.start(figure, bone), self.pose.end(figure, bone)], figure.line_width / 2.0);
        bones.into_iter().map(line).chain([([self.pose.end(figure, Bone::Head); 2], figure.head_radius)])
    }

    /// How far along a ray its head or one of some bones is.
    pub fn depth_along(&self, from: Vec2, along: Vec2, bones: impl IntoIterator<Item = Bone>) -> Option<f64> {
        self.strokes(bones)
            .filter_map(|(ends, radius)| ray_to_line(from, along, ends, radius))
            .reduce(f64::min)
    }

    pub fn place_of(&self, part: Part) -> Vec2 {
        match part {
            Part::Head => self.pose.end(&self.figure, Bone::Head),
            Part::Chest => self.pose.hip.lerp(self.shoulder(), 0.65),
            Part::Legs => self.pose.end(&self.figure, Bone::Thigh(Hand::Right)),
        }
    }

    /// Pixels to the right that it will go in some time, if it keeps its pace and stops where it means to.
    pub fn way_ahead(&self, seconds: f64) -> f64 {
        match (self.destination_x, self.legs()) {
            (Some(x), Some(legs)) if !self.is_airborne() => {
                (x - self.feet().x).clamp(-legs.speed() * seconds, legs.speed() * seconds)
            }
            _ if self.has_footing() => 0.0,
            _ => (self.pose.hip.x - self.previous.hip.x) / TICK * seconds,
        }
    }

    /// How it defends itself against a figure in this tick.
    pub(in crate::sim) fn defence_against(&self, attacker: EntityId) -> Option<DefenceKind> {
        self.defence.filter(|defence| defence.against == attacker).map(|defence| defence.kind)
    }

    pub fn is_aiming(&self) -> bool {
        self.layers.arms.is_aiming()
    }

    /// What it is aiming at, if that is an object.
    pub(in crate::sim) fn quarry(&self) -> Option<Quarry> {
        if self.is_aiming() { self.quarry } else { None }
    }

    /// How many blows and thrown things have hit it.
    pub fn wounds(&self) -> u32 {
        self.wounds
    }

    pub fn shoulder(&self) -> Vec2 {
        self.pose.shoulder(&self.figure)
    }

    /// Where it stands. Off its feet, that is under its hip and level with its lowest part.
    pub fn feet(&self) -> Vec2 {
        match &self.base {
            Base::Animated(legs) => legs.walker.feet,
            _ => vec2(self.pose.hip.x, self.bounds().max.y),
        }
    }

    /// How far its torso is from upright, in degrees clockwise, when it is off its feet.
    pub fn lean_deg(&self) -> f64 {
        if self.posture() == Posture::Animated {
            0.0
        } else {
            self.pose[Bone::Torso].perpendicular().degrees()
        }
    }

    pub(super) fn legs(&self) -> Option<&Locomotion> {
        match &self.base {
            Base::Animated(legs) | Base::Recovering(legs, _) => Some(legs),
            Base::Ragdoll(_) | Base::Gone(_) => None,
        }
    }

    /// The object that it stands on.
    pub fn ground(&self) -> Option<EntityId> {
        self.legs()?.walker.ground()
    }

    pub(in crate::sim) fn obstacle_ahead(&self, toward_x: f64, world: &World) -> Option<EntityId> {
        self.legs()?.walker.obstacle_ahead(toward_x, world)
    }

    pub fn is_airborne(&self) -> bool {
        self.legs().is_some_and(|legs| legs.walker.ground().is_none())
    }

    pub fn is_landing(&self) -> bool {
        self.legs().is_some_and(Locomotion::is_landing)
    }

    /// Where a leap or a climb that is under way will end.
    pub fn bound_for(&self) -> Option<Vec2> {
        self.legs()?.bound_for()
    }

    /// Whether a leap has begun, and could still be called off.
    pub fn is_about_to_leap(&self) -> bool {
        self.legs().is_some_and(Locomotion::is_about_to_leap)
    }

    pub fn is_climbing(&self) -> bool {
        matches!(self.style(), Style::Gripping | Style::Rising)
    }

    pub(super) fn style(&self) -> Style {
        self.legs().map_or(Style::Walking, Locomotion::style)
    }

    /// Whether it is up and on the ground, and is not being moved by a blow.
    pub fn has_footing(&self) -> bool {
        matches!(self.base, Base::Animated(_)) && !self.is_airborne() && !self.is_staggering()
    }

    /// Whether it has its footing and is done with any run, leap or climb, so that it could turn.
    pub fn is_standing(&self) -> bool {
        self.has_footing() && self.may_turn()
    }

    /// Whether it stands, or has settled in another stance.
    pub fn is_steady(&self) -> bool {
        self.is_standing() || (self.is_settled_in_stance() && self.is_on_the_spot())
    }

    /// Like [`Body::is_steady`], whatever a clip does to its legs.
    pub fn is_on_the_spot(&self) -> bool {
        let is_between_stances = self.is_resting() && !self.is_settled_in_stance();
        let is_bent = is_between_stances || self.layers.is_stooping();
        self.has_footing() && self.legs().is_some_and(Locomotion::may_turn) && !is_bent
    }

    /// Not in a run, a leap or a climb, nor while its knees are bent for something else.
    pub(super) fn may_turn(&self) -> bool {
        self.legs().is_some_and(Locomotion::may_turn) && !self.are_legs_busy() && !self.layers.is_stooping()
    }

    /// Whether it can't set off yet: it is not on its feet, or a clip moves its legs, even as that fades out.
    pub fn are_legs_busy(&self) -> bool {
        self.is_resting() || self.layers.gestures.moves_legs()
    }

    /// Whether its legs are still, and point the way that it faces.
    pub fn are_feet_settled(&self) -> bool {
        self.is_standing() && !self.is_turning() && self.legs().is_some_and(Locomotion::has_feet_down)
    }

    pub fn is_out_of_clip(&self) -> bool {
        self.layers.gestures.is_settled()
    }

    /// Whether it stands, and its own action asks nothing of its body.
    pub fn is_unoccupied(&self) -> bool {
        self.is_unoccupied && self.has_footing() && (self.is_steady() || self.giver.is_some())
    }

    /// Whether it stands still, with nothing to do and nothing to aim at.
    pub fn is_at_ease(&self) -> bool {
        self.is_unoccupied() && self.giver.is_none() && !self.is_aiming() && self.layers.is_settled()
    }

    /// Whether it is on its way somewhere at a walk, and does nothing else with its body.
    pub fn is_walking(&self) -> bool {
        let is_under_way = self.destination_x.is_some() && self.style() == Style::Walking;
        is_under_way
            && self.has_footing()
            && self.is_out_of_clip()
            && !self.is_aiming()
            && !self.layers.is_stooping()
    }

    pub fn is_hand_free(&self, hand: Hand) -> bool {
        self.layers.arms.is_free(hand)
    }

    pub fn is_turning(&self) -> bool {
        self.layers.is_turning() || self.layers.facing != self.facing
    }

    /// Pixels before a take-off at which it has to begin its crouch.
    pub fn run_up(&self) -> f64 {
        self.legs().map_or(0.0, Locomotion::run_up)
    }

    /// Where its eyes go, from -1 to 1 on each axis.
    pub fn look(&self) -> Vec2 {
        self.layers.gestures.look()
    }

    pub fn has_fallen_out(&self) -> bool {
        matches!(self.base, Base::Gone(_))
    }

    pub fn is_staggering(&self) -> bool {
        self.stagger.is_some()
    }

    /// Why it can't get to its feet, if it can't. It only finds that it has no room once it is asked to get up.
    pub(in crate::sim) fn why_it_cannot_stand(&self) -> Option<Reason> {
        if self.has_fallen_out() {
            Some(Reason::FellOut)
        } else if self.is_trapped {
            Some(Reason::NoRoom)
        } else {
            None
        }
    }

    pub fn are_arms_settled(&self) -> bool {
        self.layers.arms.is_settled()
    }

    pub fn is_still(&self) -> bool {
        match &self.base {
            Base::Animated(legs) => {
                let is_down_or_up = self.rest.is_none_or(|rest| rest.is_settled());
                is_down_or_up && legs.is_still() && self.layers.is_settled() && self.stagger.is_none()
            }
            Base::Ragdoll(ragdoll) => ragdoll.is_at_rest(),
            Base::Recovering(..) => false,
            Base::Gone(_) => true,
        }
    }

    /// How far apart the two sides of its worst joint are, in pixels.
    #[cfg(test)]
    pub(in crate::sim) fn joint_gap(&self, world: &World) -> f64 {
        if let Base::Ragdoll(ragdoll) = &self.base { ragdoll.joint_gap(world, &self.figure) } else { 0.0 }
    }
}
