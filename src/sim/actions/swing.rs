//! `swing`: an overhead blow with the held prop. Given an object, the figure first steps into reach of it.

use super::attack::Attack;
use super::context::{ActionContext, Ending, Performer};
use super::pursuit::{Pursuit, height_error};
use crate::base::geometry::{Vec2, vec2};
use crate::model::rig::{ArmAngles, ArmDegrees, Facing, Pose, Stoop, in_hand};
use crate::model::scene::action::Swing as Request;
use crate::model::scene::{EntityId, Reason};
use crate::sim::figure::{EASE_TICKS, Held, Keyframe, ReachSequence, ReachStep};
use crate::sim::hash::hash_fields;
use crate::sim::strikes::{Intent, striking_points};

const WIND_UP: Keyframe =
    Keyframe { ticks: 20, arm: ArmDegrees { upper: -70.0, fore: -125.0 }, stoop: Stoop::to_depth(0.0) };
const BLOW: Keyframe =
    Keyframe { ticks: 14, arm: ArmDegrees { upper: 78.0, fore: 82.0 }, stoop: Stoop::to_depth(0.55) };
/// How far a blow may stoop, the usual one first.
const STOOPS: [f64; 3] = [BLOW.stoop.depth, 0.8, 1.0];
/// The share of a blow that is fast enough to be counted on, and how finely that is searched.
const FAST_PART: f64 = 0.96;
const SAMPLES: u8 = 48;
/// Pixels that a blow is aimed into its target.
const AIM_DEPTH: f64 = 8.0;
/// In pixels of height error: the cost of each pixel short of full reach, and of each pixel of extra stoop.
const SHORTFALL_COST: f64 = 2.5;
const STOOP_COST: f64 = 4.0;

/// A blow that will land.
#[derive(Clone, Copy)]
struct Aimed {
    stoop: f64,
    /// Where the prop meets the target, from the feet of a figure that faces right.
    contact: Vec2,
}

hash_fields!(Aimed { stoop, contact });

#[derive(Clone)]
pub(super) struct Swing {
    request: Request,
    pursuit: Pursuit,
    aimed: Option<Aimed>,
    /// Ticks since the wind-up began.
    swung: u32,
    attack: Attack,
}

// The request is hashed with the action.
hash_fields!(Swing { pursuit, aimed, swung, attack } except { request });

impl Swing {
    pub fn new(request: Request) -> Self {
        Self { request, pursuit: Pursuit::default(), aimed: None, swung: 0, attack: Attack::default() }
    }

    /// Returns whether the figure stands where its blow will land.
    fn step_into_reach(
        &mut self,
        object: EntityId,
        held: Held,
        cx: &mut ActionContext<'_, '_>,
    ) -> Result<bool, Reason> {
        Attack::check_target(object, cx)?;
        let blows = blows(held, cx);
        let reach = blows.iter().map(|blow| blow.contact.x).fold(cx.body.figure.arm(), f64::max);
        if !self.pursuit.come_near(object, reach, cx)? {
            return Ok(false);
        }
        let feet = cx.body.feet();
        let target = cx.bounds_of(object);
        let rated = blows.into_iter().filter_map(|blow| {
            // It swings at full stretch, and stoops deeper only if it must.
            let shortfall = reach - blow.contact.x;
            let stooping = (blow.stoop - BLOW.stoop.depth) * target.size().y;
            Some((
                height_error(blow.contact, feet, target)?
                    + SHORTFALL_COST * shortfall
                    + STOOP_COST * stooping,
                blow,
            ))
        });
        let (_, aimed) = rated.min_by(|(a, _), (b, _)| a.total_cmp(b)).ok_or(Reason::OutOfReach)?;
        self.aimed = Some(aimed);
        let is_lined_up = self.pursuit.line_up(object, aimed.contact, cx);
        Ok(is_lined_up && !cx.body.is_turning())
    }

    fn swing(&mut self, held: Held, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        let target = self.request.object.as_ref().map(|object| object.index);
        let moves = ReachSequence([
            WIND_UP,
            Keyframe { stoop: self.aimed.map_or(BLOW.stoop, |it| Stoop::to_depth(it.stoop)), ..BLOW },
        ]);
        if self.swung > 0 {
            self.attack.follow(held.prop, target, cx);
        }
        let ending = self.attack.ending(target.is_some());
        if let Some(ticks) = self.attack.recoil_ticks() {
            return (ticks + 1 >= EASE_TICKS).then_some(ending);
        }
        if self.attack.stop.is_some() {
            cx.controls.reach = Some(ReachStep::held_still(held.hand));
            return None;
        }
        // It keeps up with a target that moves.
        if let (Some(object), Some(aimed)) = (target, self.aimed)
            && self.attack.is_under_way()
            && (1..moves.ticks()).contains(&self.swung)
        {
            self.pursuit.line_up(object, aimed.contact, cx);
        }
        cx.body.turn_side_on();
        cx.controls.reach = moves.step(held.hand, self.swung);
        if (WIND_UP.ticks..moves.ticks()).contains(&self.swung) {
            let intent = Intent::new(target, self.request.strength);
            cx.strikes.swing(held.prop, cx.body.object, intent, cx.around);
        }
        self.swung += 1;
        (self.swung >= moves.ticks() + EASE_TICKS).then_some(ending)
    }
}

impl Performer for Swing {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.with_held_prop(|cx, held| {
            if let Some(object) = self.request.object.as_ref()
                && self.swung == 0
            {
                match self.step_into_reach(object.index, held, cx) {
                    Ok(true) => {}
                    Ok(false) => return None,
                    Err(reason) => return Some(Ending::Failed(reason)),
                }
            }
            self.swing(held, cx)
        })
    }

    /// A swing at an object may have to climb to get there, so it doesn't wait for a climb to end.
    fn needs_hands(&self) -> bool {
        self.request.object.is_none()
    }
}

/// Every place ahead of the figure that the prop passes in a blow.
fn blows(held: Held, cx: &ActionContext<'_, '_>) -> Vec<Aimed> {
    let figure = &cx.body.figure;
    let object = &cx.around.log.entities[held.prop];
    let grip = &cx.around.props.anchors(held.prop)[held.grip];
    let points = striking_points(object, grip.position);
    let farthest = points
        .iter()
        .map(|point| point.position)
        .max_by(|a, b| a.distance(grip.position).total_cmp(&b.distance(grip.position)));
    let standing = Pose::standing(figure, Facing::Right);
    let wound_up = ArmAngles { hand: held.hand, degrees: WIND_UP.arm };
    let mut blows = Vec::new();
    for stoop in STOOPS {
        for share in (1..=SAMPLES).map(|sample| FAST_PART * f64::from(sample) / f64::from(SAMPLES)) {
            let mut pose = standing.stooped(figure, Facing::Right, Stoop::to_depth(stoop * share));
            wound_up.toward(BLOW.arm, share).write(&mut pose, Facing::Right);
            let placed = in_hand(&pose, figure, Facing::Right, (grip, held.hand), object.scale, 0.0);
            // What the head can't get to is hit with the grip.
            for point in farthest.into_iter().chain([grip.position]) {
                let contact = placed.apply(point) - vec2(AIM_DEPTH, 0.0);
                if contact.x > figure.arm() * 0.4 {
                    blows.push(Aimed { stoop, contact });
                }
            }
        }
    }
    blows
}
