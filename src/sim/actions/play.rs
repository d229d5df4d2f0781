//! `play`: a clip. Given an object, the figure turns to it, and points at it or steps up and hits it.

use std::sync::Arc;

use super::attack::Attack;
use super::context::{ActionContext, Ending, Performer};
use super::pursuit::{Pursuit, height_error};
use crate::base::geometry::{Vec2, wrap_degrees};
use crate::model::clip::{Aim, Clip, Gesture, Limb, PartialPose, Playback};
use crate::model::rig::{Facing, Figure, Mood, Pose};
use crate::model::scene::action::Play as Request;
use crate::model::scene::{Action, EntityId, Reason, time};
use crate::sim::figure::{Body, GestureStep, Motion};
use crate::sim::hash::hash_fields;
use crate::sim::strikes::Intent;

/// The ways that a blow is bent to land: degrees that the limb is lowered by, and how far the figure stoops.
const LOWERINGS: [f64; 9] = [0.0, 15.0, -15.0, 30.0, -30.0, 45.0, 60.0, 75.0, 85.0];
const STOOPS: [f64; 4] = [0.0, 0.35, 0.7, 1.0];
/// Pixels that a blow is aimed into its target.
const AIM_DEPTH: f64 = 4.0;
/// Seconds: how long before its farthest a blow lands, and how long after that it still keeps a defender away.
const EARLY: f64 = 0.04;
const LINGERING: f64 = 0.15;
/// Degrees above or below level that an arm points at most, and that it follows a moving thing by in a tick.
const STEEPEST_POINT: f64 = 88.0;
const FASTEST_POINT: f64 = 5.0;
/// In degrees of lowering: the cost of a full stoop, and of a height error as tall as the target.
const STOOP_COST: f64 = 60.0;
const HEIGHT_ERROR_COST: f64 = 40.0;

#[derive(Clone)]
pub(super) struct Play {
    request: Request,
    /// The clip as it is played, once it has begun. It may have changed hands.
    clip: Option<Arc<Clip>>,
    /// A pose of the clip that it blends into, as that was when the release began.
    next: Option<PartialPose>,
    pursuit: Pursuit,
    aim: Aim,
    /// Where a blow meets its target, from the feet of a figure that faces right.
    contact: Option<Vec2>,
    /// Ticks since the clip began.
    played: u32,
    attack: Attack,
}

// The request is hashed with the action, and the clip follows from it and the hand that holds a prop.
hash_fields!(Play { next, pursuit, aim, contact, played, attack } except { request, clip });

impl Play {
    pub fn new(request: Request) -> Self {
        let pursuit = Pursuit::default();
        Self {
            request,
            clip: None,
            next: None,
            pursuit,
            aim: Aim::default(),
            contact: None,
            played: 0,
            attack: Attack::default(),
        }
    }

    fn object(&self) -> Option<EntityId> {
        self.request.object.as_ref().map(|object| object.index)
    }

    fn playback<'a>(&self, clip: &'a Clip) -> Playback<'a> {
        Playback::new(clip, time::seconds(ticks_of(&self.request, clip)))
    }

    /// Gets the figure up, turned and into place. Returns the clip once it can begin.
    fn prepare(&mut self, cx: &mut ActionContext<'_, '_>) -> Result<Option<Arc<Clip>>, Reason> {
        let written = self.request.clip.clip.as_ref().ok_or(Reason::Missing)?;
        let clip = fitted(written, cx.body);
        cx.controls.motion = Motion::Stand;
        let is_ready = match (self.object(), clip.limb.zip(self.playback(&clip).end_of_strike())) {
            (Some(object), Some((limb, seconds))) => {
                let blow = self.playback(&clip).gesture(seconds, Facing::Right);
                self.step_into_reach(object, limb, blow, cx)?
            }
            _ if cx.body.is_resting() && clip.limb.is_some_and(|limb| !limb.is_hand()) => {
                cx.body.rise();
                false
            }
            // A clip that needs no turn can take over from another.
            (None, _) if !clip.is_side_on || cx.body.facing != Facing::Forward => cx.body.is_on_the_spot(),
            _ if !cx.body.is_steady() => false,
            (Some(object), None) => {
                cx.body.face(cx.bounds_of(object).center().x);
                true
            }
            (None, _) => {
                cx.body.turn_side_on();
                true
            }
        };
        Ok((is_ready && !cx.body.is_turning()).then_some(clip))
    }

    fn step_into_reach(
        &mut self,
        object: EntityId,
        limb: Limb,
        blow: Gesture,
        cx: &mut ActionContext<'_, '_>,
    ) -> Result<bool, Reason> {
        Attack::check_target(object, cx)?;
        let figure = cx.body.figure.clone();
        let reach = contact(&figure, blow, limb, Aim::default()).x.max(figure.arm() * 0.5);
        if !self.pursuit.come_near(object, reach, cx)? {
            return Ok(false);
        }
        let feet = cx.body.feet();
        let target = cx.bounds_of(object);
        let stoops = if limb.is_hand() { &STOOPS[..] } else { &STOOPS[..1] };
        let aims = stoops.iter().flat_map(|stoop| LOWERINGS.map(|lowered| Aim { lowered, stoop: *stoop }));
        let rated = aims.filter_map(|aim| {
            let contact = contact(&figure, blow, limb, aim);
            // The clip is bent no more than it has to be.
            let bending = aim.lowered.abs() + STOOP_COST * aim.stoop;
            let missing = HEIGHT_ERROR_COST * height_error(contact, feet, target)? / target.size().y.max(1.0);
            Some((bending + missing, aim, contact))
        });
        let (_, aim, contact) = rated.min_by(|(a, ..), (b, ..)| a.total_cmp(b)).ok_or(Reason::OutOfReach)?;
        self.aim = aim;
        self.contact = Some(contact);
        Ok(self.pursuit.line_up(object, contact, cx))
    }

    fn point_at(&mut self, object: EntityId, cx: &ActionContext<'_, '_>) {
        let bounds = cx.bounds_of(object);
        let mut at = bounds.center();
        at.y = at.y.min(bounds.min.y + cx.body.figure.torso);
        let degrees = wrap_degrees(cx.body.facing.flip(at - cx.body.shoulder()).degrees());
        let goal = degrees.clamp(-STEEPEST_POINT, STEEPEST_POINT);
        let most = if self.played == 0 { f64::INFINITY } else { FASTEST_POINT };
        self.aim.lowered += (goal - self.aim.lowered).clamp(-most, most);
    }

    /// Lets others see a blow coming, `seconds` into its clip.
    fn threaten(&self, clip: &Clip, seconds: f64, cx: &mut ActionContext<'_, '_>) {
        let playback = self.playback(clip);
        let (Some(limb), Some(end)) = (clip.limb, playback.end_of_strike()) else { return };
        if self.attack.is_under_way() && seconds < end + LINGERING {
            let blow = playback.gesture(end, Facing::Right);
            let contact = contact(&cx.body.figure, blow, limb, self.aim);
            let ticks_left = time::ticks(end - EARLY - seconds).unwrap_or(0);
            Attack::threaten(self.object(), contact, Vec2::new(1.0, 0.0), ticks_left, cx);
        }
    }

    fn play(&mut self, clip: &Clip, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        let playback = self.playback(clip);
        if self.played > 0 && clip.strike.is_some() {
            self.attack.follow(cx.body.object, self.object(), cx);
        }
        let ending = self.attack.ending(self.contact.is_some());
        if let (Some(stop), Some(limb)) = (self.attack.stop, clip.limb) {
            if self.attack.recoil_ticks().is_some() {
                return cx.body.is_out_of_clip().then_some(ending);
            }
            let seconds = time::seconds(self.played - 1) + stop.share * time::TICK;
            let gesture = playback.gesture(seconds, cx.body.facing).aimed(limb, self.aim);
            cx.controls.gesture = Some(GestureStep { gesture, is_first: false, has_turned: false });
            return None;
        }
        let [from, to] = [self.played, self.played + 1].map(time::seconds);
        let is_closing_in = self.played > 0
            && self.attack.is_under_way()
            && playback.end_of_strike().is_some_and(|end| from < end);
        match (self.object(), self.contact) {
            (Some(object), Some(contact)) if is_closing_in && Attack::may_follow(object, cx) => {
                self.pursuit.line_up(object, contact, cx);
            }
            (Some(object), None) if clip.limb.is_some_and(Limb::is_hand) => self.point_at(object, cx),
            _ => {}
        }
        self.threaten(clip, from, cx);
        if playback.has_keys_left(from) {
            self.next = following_pose(cx);
        }
        let mut gesture = match &self.next {
            Some(next) => playback.gesture_before(next, to, cx.body.facing),
            None => playback.gesture(to, cx.body.facing),
        };
        if let Some(limb) = clip.limb {
            gesture = gesture.aimed(limb, self.aim);
            if playback.strikes_between(from, to) {
                cx.strikes.blow(
                    cx.body.object,
                    limb,
                    Intent::new(self.object(), self.request.strength),
                    cx.around,
                );
            }
        }
        cx.controls.gesture = Some(GestureStep { gesture, is_first: self.played == 0, has_turned: false });
        self.played += 1;
        (self.played >= ticks_of(&self.request, clip)).then_some(ending)
    }
}

impl Performer for Play {
    fn mood(&self, facing: Facing) -> Option<Mood> {
        self.playback(self.clip.as_ref()?).mood(time::seconds(self.played), facing)
    }

    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        if let Some(reason) = cx.body.why_it_cannot_stand() {
            return Some(Ending::Failed(reason));
        }
        if self.clip.is_none() {
            match self.prepare(cx) {
                Ok(clip) => self.clip = clip,
                Err(reason) => return Some(Ending::Failed(reason)),
            }
        }
        let clip = self.clip.clone()?;
        self.play(&clip, cx)
    }

    fn needs_feet(&self) -> bool {
        true
    }
}

/// A clip for a figure with whatever it holds.
pub(super) fn fitted(clip: &Arc<Clip>, body: &Body) -> Arc<Clip> {
    body.held().map_or_else(|| clip.clone(), |held| Arc::new(clip.with_prop_in(held.hand)))
}

pub(super) fn ticks_of(request: &Request, clip: &Clip) -> u32 {
    request.ticks.or(time::ticks(clip.duration)).unwrap_or_default().max(1)
}

/// The first pose of the next action's clip, if that can begin without a step or a turn.
fn following_pose(cx: &ActionContext<'_, '_>) -> Option<PartialPose> {
    let Some(Action::Play(Request { clip, object: None, is_background: false, .. })) = cx.next else {
        return None;
    };
    let clip = clip.clip.as_ref().filter(|clip| !clip.is_side_on || cx.body.facing != Facing::Forward)?;
    Some(Playback::new(clip, clip.duration).gesture(0.0, cx.body.facing).pose)
}

/// Where a limb is at the end of a blow, from the feet of a figure that faces right.
fn contact(figure: &Figure, blow: Gesture, limb: Limb, aim: Aim) -> Vec2 {
    let aimed = blow.aimed(limb, aim);
    let pose = aimed.apply(&aimed, &Pose::standing(figure, Facing::Right), figure, Facing::Right);
    let mut contact = pose.end(figure, limb.bone());
    contact.x -= AIM_DEPTH;
    contact
}
