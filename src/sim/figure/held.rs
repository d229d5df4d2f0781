//! A prop that a figure holds, and where that puts it.

use crate::base::geometry::{Rect, Transform, Vec2, bases, distance_to_polygon, vec2, wrap_degrees};
use crate::base::words::keywords;
use crate::model::prop::{Anchor, Hand};
use crate::model::rig::{Facing, Figure, Pose, in_hand};
use crate::model::scene::{AnchorIndex, EntityId, Object};
use crate::sim::hash::hash_fields;

/// Pixels that a prop may be from its own mirror image, to pass for it. That is about the handle of a mug.
const LOPSIDEDNESS: f64 = 16.0;
/// The most mass of joined props that one hand carries. More is towed.
const HEAVIEST_CARRY: f64 = 12.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Held {
    pub prop: EntityId,
    /// The origin, if it has no grip.
    pub grip: AnchorIndex,
    pub hand: Hand,
    /// For a prop that has no grip, or that has a joint.
    pub cradle: Option<Cradle>,
}

// The grip's index depends on the order of the file's keys. Where it puts the prop is hashed with the props.
hash_fields!(Held { prop, hand, cradle } except { grip });

keywords! {
    pub(crate) enum Hold {
        BothArms = "both_arms",
        /// By its grip, and kept level.
        OneHand = "one_hand",
        /// By its grip, and pulled or pushed along, since it is joined to something heavy.
        Towing = "towing",
    }
}

/// How a prop is held that doesn't turn with the forearm. It shows the same side whichever way the figure faces.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Cradle {
    /// Where the hands are, in the prop's own pixels.
    center: Vec2,
    /// The rotation at which it is level.
    pub level_deg: f64,
    /// -1 if it is mirrored, and otherwise 1.
    pub handedness: f64,
    pub hold: Hold,
}

hash_fields!(Cradle { center, level_deg, handedness, hold });

impl Cradle {
    /// It keeps down the side that is nearest to being so.
    pub fn of(prop: &Object, placed: &Transform) -> Self {
        let handedness = placed.handedness();
        let now_deg = placed.rotation_deg();
        let sides = bases(&prop.placed(&prop.turned(0.0, handedness)));
        let turns =
            sides.iter().filter(|base| base.is_steady()).map(|base| wrap_degrees(base.turn_deg - now_deg));
        let turn = turns.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
        let center = Rect::around(prop.outline()).unwrap_or_default().center();
        Self { center, level_deg: now_deg + turn, handedness, hold: Hold::BothArms }
    }

    /// For a jointed prop. `mass` is that of all the loose props that it is joined to, and its own.
    pub fn by_grip(grip: &Anchor, placed: &Transform, mass: f64) -> Self {
        let now_deg = placed.rotation_deg();
        let hold = if mass > HEAVIEST_CARRY { Hold::Towing } else { Hold::OneHand };
        Self {
            center: grip.position,
            level_deg: now_deg - wrap_degrees(now_deg),
            handedness: placed.handedness(),
            hold,
        }
    }

    /// Its size in the scene.
    pub fn size(&self, prop: &Object) -> Vec2 {
        prop.bounds_at(&prop.turned(self.level_deg, self.handedness)).size()
    }
}

impl Held {
    pub fn takes_both_arms(&self) -> bool {
        self.cradle.is_some_and(|cradle| cradle.hold == Hold::BothArms)
    }

    pub fn anchor<'a>(&self, prop: &'a Object) -> &'a Anchor {
        &prop.prop().expect("a placeholder can't be held").anchors[self.grip]
    }

    /// Where the hand is, in the prop's own pixels.
    pub fn point(&self, prop: &Object) -> Vec2 {
        self.cradle.map_or(self.anchor(prop).position, |cradle| cradle.center)
    }

    /// `twist` is the degrees that it is turned by in the hand, or from level if it is cradled.
    pub fn placed(
        &self,
        prop: &Object,
        pose: &Pose,
        figure: &Figure,
        facing: Facing,
        twist: f64,
    ) -> Transform {
        let Some(Cradle { center, level_deg, handedness, .. }) = self.cradle else {
            return in_hand(pose, figure, facing, (self.anchor(prop), self.hand), prop.scale, twist);
        };
        let turned = prop.turned(level_deg + facing.sign() * twist, handedness);
        Transform { origin: pose.wrist(figure, self.hand) - turned.turn(center), ..turned }
    }

    /// For a prop that is placed so, in degrees as those of an arm: where its grip points, or how far it is from level.
    pub fn heading(&self, prop: &Object, placed: &Transform, facing: Facing) -> f64 {
        match self.cradle {
            Some(cradle) => facing.sign() * wrap_degrees(placed.rotation_deg() - cradle.level_deg),
            None => facing.flip(self.anchor(prop).heading(placed)).degrees(),
        }
    }

    /// The heading at which it is as it was drawn, or level.
    pub fn level_heading(&self, prop: &Object) -> f64 {
        if self.cradle.is_some() { 0.0 } else { self.anchor(prop).rotation_deg }
    }

    /// The heading at which a point of the prop lies in some direction from the hand.
    pub fn heading_to_point(&self, prop: &Object, point: Vec2, degrees: f64) -> f64 {
        let offset = point - self.point(prop);
        let own_deg = vec2(offset.x * prop.scale.x.abs(), offset.y * prop.scale.y.abs()).degrees();
        degrees - wrap_degrees(own_deg - self.level_heading(prop))
    }

    /// The prop as a figure takes it. One that lies the wrong way round for that figure, and looks much the same from
    /// both sides, changes sides at once. Any other has to be turned over in the hand.
    pub fn as_taken(&self, prop: &Object, placed: &Transform, facing: Facing) -> Transform {
        let turned_over = placed.after(&Transform::MIRROR);
        let outline = prop.placed(placed);
        let is_near = |corner: &Vec2| distance_to_polygon(*corner, &outline) <= LOPSIDEDNESS;
        let is_wrong_way = self.cradle.is_none() && placed.handedness() != facing.sign();
        if is_wrong_way && prop.placed(&turned_over).iter().all(is_near) { turned_over } else { *placed }
    }

    /// The end of a prop that is far longer than it is wide, such as a sword or a staff, in its own pixels.
    pub fn tip(&self, prop: &Object) -> Option<Vec2> {
        /// Its width, as a share of its length, at most.
        const SLENDER: f64 = 0.63;
        let grip = self.point(prop);
        let outline = prop.outline();
        let farthest = *outline.iter().max_by(|a, b| a.distance(grip).total_cmp(&b.distance(grip)))?;
        let middle = Rect::around(outline.iter().copied())?.center();
        // The middle gives the line of a hammer's shaft better than a corner of its head does.
        let is_held_by_an_end = middle.distance(grip) > 0.2 * farthest.distance(grip);
        let along = (if is_held_by_an_end { middle } else { farthest } - grip).direction()?;
        let extent =
            Rect::around(outline.iter().map(|it| vec2((*it - grip).dot(along), along.cross(*it - grip))))?;
        let is_slender = extent.size().y <= SLENDER * extent.size().x;
        (is_slender && self.cradle.is_none()).then(|| grip + along * extent.max.x)
    }
}
