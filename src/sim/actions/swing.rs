//! `swing`: a blow with the held prop. Given an object, the figure first steps into reach of it.

use super::attack::Attack;
use super::context::{ActionContext, Ending, Performer};
use super::pursuit::{Pursuit, height_error};
use super::strokes::{BLOW_TICK, Landing, Stroke};
use crate::base::geometry::Rect;
use crate::model::scene::action::Swing as Request;
use crate::model::scene::{EntityId, Reason, SwingStyle};
use crate::sim::figure::{EASE_TICKS, Held, ReachStep};
use crate::sim::hash::hash_fields;
use crate::sim::strikes::Intent;

/// In pixels of height error: the cost of each pixel short of full reach, and of each pixel of extra stoop.
const SHORTFALL_COST: f64 = 2.5;
const STOOP_COST: f64 = 4.0;
/// In leg lengths: how far ahead the ground must be free for a lunge.
const LUNGE_ROOM: f64 = 0.8;
/// In leg lengths: how much too near it may stand, and still lunge.
const TOO_NEAR: f64 = 0.25;
/// The share of a figure's height, from the top, that a thrust or a sweep is not meant for.
const ABOVE_THE_CHEST: f64 = 0.2;

#[derive(Clone)]
pub(super) struct Swing {
    request: Request,
    pursuit: Pursuit,
    /// It gives that up if it has no room, or if its target moves.
    lunges: bool,
    aimed: Option<Landing>,
    /// Ticks since the wind-up began.
    swung: u32,
    attack: Attack,
}

// The request is hashed with the action.
hash_fields!(Swing { pursuit, lunges, aimed, swung, attack } except { request });

impl Swing {
    pub fn new(request: Request) -> Self {
        Self {
            request,
            pursuit: Pursuit::default(),
            lunges: true,
            aimed: None,
            swung: 0,
            attack: Attack::default(),
        }
    }

    fn landings(&self, held: Held, cx: &ActionContext<'_, '_>) -> Vec<Landing> {
        self.plain_stroke().landings(held, &cx.around.log.entities[held.prop], &cx.body.figure)
    }

    fn plain_stroke(&self) -> Stroke {
        Stroke::plain(self.request.style.unwrap_or_default(), self.lunges)
    }

    /// Returns whether the figure stands where its blow will land.
    fn step_into_reach(
        &mut self,
        object: EntityId,
        held: Held,
        cx: &mut ActionContext<'_, '_>,
    ) -> Result<bool, Reason> {
        Attack::check_target(object, cx)?;
        let landings = self.landings(held, cx);
        let reach = landings.iter().map(|it| it.contact.x).fold(cx.body.figure.arm(), f64::max);
        if !self.pursuit.come_near(object, reach, cx)? {
            return Ok(false);
        }
        let feet = cx.body.feet();
        let target = self.bounds_to_hit(object, cx);
        let rated = landings.into_iter().filter_map(|landing| {
            // It swings at full stretch, and stoops deeper only if it must.
            let shortfall = SHORTFALL_COST * (reach - landing.contact.x);
            let stooping = STOOP_COST * landing.stroke.extra_stoop * target.size().y;
            Some((height_error(landing.contact, feet, target)? + shortfall + stooping, landing))
        });
        let (_, aimed) = rated.min_by(|(a, _), (b, _)| a.total_cmp(b)).ok_or(Reason::OutOfReach)?;
        self.aimed = Some(aimed);
        if !self.pursuit.line_up(object, aimed.contact, cx) || cx.body.is_turning() {
            return Ok(false);
        }
        let apart = (target.center().x - feet.x).abs();
        let is_too_near = apart < aimed.contact.x - TOO_NEAR * cx.body.figure.leg();
        let is_moving = cx.others.body(object).is_some_and(|body| body.way_ahead(1.0) != 0.0);
        if self.lunges && (is_too_near || is_moving || !has_room_to_lunge(cx)) {
            self.lunges = false;
            return Ok(false);
        }
        Ok(true)
    }

    fn bounds_to_hit(&self, object: EntityId, cx: &ActionContext<'_, '_>) -> Rect {
        let mut bounds = cx.bounds_of(object);
        if cx.others.body(object).is_some() && self.plain_stroke().style != SwingStyle::Overhead {
            bounds.min.y += ABOVE_THE_CHEST * bounds.size().y;
        }
        bounds
    }

    /// For a swing at no object, which is seen to land at its farthest.
    fn stand_ready(&mut self, held: Held, cx: &mut ActionContext<'_, '_>) {
        cx.body.turn_side_on();
        self.lunges = false;
        let usual = self.landings(held, cx).into_iter().filter(|it| it.stroke.is_plain());
        self.aimed = usual.max_by(|a, b| a.contact.x.total_cmp(&b.contact.x));
    }

    fn swing(&mut self, held: Held, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        let target = self.request.object.as_ref().map(|object| object.index);
        let stroke = self.aimed.map_or(self.plain_stroke(), |aimed| aimed.stroke);
        let moves = stroke.moves(held, &cx.around.log.entities[held.prop]);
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
        if let Some(aimed) = self.aimed
            && self.attack.is_under_way()
            && self.swung < moves.ticks()
        {
            let ticks_left = aimed.tick(&moves).saturating_sub(self.swung);
            Attack::threaten(target, aimed.contact, stroke.direction(), ticks_left, cx);
            if let Some(object) = target.filter(|object| self.swung > 0 && Attack::may_follow(*object, cx)) {
                self.pursuit.line_up(object, aimed.contact, cx);
            }
        }
        cx.controls.reach = moves.step(held.hand, self.swung);
        if (BLOW_TICK..moves.ticks()).contains(&self.swung) {
            let intent = Intent::new(target, self.request.strength);
            cx.strikes.swing(held.prop, cx.body.object, intent, cx.around);
        }
        self.swung += 1;
        (self.swung >= moves.ticks() + EASE_TICKS).then_some(ending)
    }
}

fn has_room_to_lunge(cx: &ActionContext<'_, '_>) -> bool {
    cx.has_level_ground(cx.body.facing.sign() * LUNGE_ROOM * cx.body.figure.leg())
}

impl Performer for Swing {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.with_held_prop(|cx, held| {
            match &self.request.object {
                _ if self.swung > 0 => {}
                None => self.stand_ready(held, cx),
                Some(object) => match self.step_into_reach(object.index, held, cx) {
                    Ok(true) => {}
                    Ok(false) => return None,
                    Err(reason) => return Some(Ending::Failed(reason)),
                },
            }
            self.swing(held, cx)
        })
    }

    /// A swing at an object may have to climb to get there, so it doesn't wait for a climb to end.
    fn needs_hands(&self) -> bool {
        self.request.object.is_none()
    }
}
