//! Hearing a figure move: its steps, its landings, its falls and the swish of its blows.
//!
//! All are found in its poses, so they suit any gait or clip.

use super::collisions::strength_of;
use super::cue::Cue;
use super::effects::{Effect, Stuff};
use crate::base::geometry::Vec2;
use crate::model::prop::Hand::{Left, Right};
use crate::model::rig::{Bone, Facing, Figure, Pose};
use crate::model::scene::time::TICK;
use crate::model::scene::{Action, Posture};
use crate::sim::{Actor, Body, Run};

/// In leg lengths. An ankle that moves less in a tick is planted, one that has come less far has only shuffled, and
/// one that is farther above the ground is not on it.
const PLANTED: f64 = 0.004;
const SHORTEST_STEP: f64 = 0.15;
const OFF_THE_GROUND: f64 = 0.3;
/// Pixels a second at which steps are at full strength. Those on the spot have `SOFTEST_STEP` of it.
const RUNNING_SPEED: f64 = 600.0;
const SOFTEST_STEP: f64 = 0.3;
/// Pixels a second: the slowest fall that ends in a landing, and the least that a limp body is stopped by with a thud.
const SLOWEST_LANDING: f64 = 150.0;
const FAINTEST_THUD: f64 = 170.0;
/// What the trunk of the built-in figure sounds as heavy as. Its head has a quarter of that.
const TRUNK_MASS: f64 = 20.0;
/// Pixels a second, for the built-in figure: the slowest blow that is heard, and one at full strength.
const SLOWEST_SWISH: f64 = 900.0;
const FASTEST_SWISH: f64 = 2600.0;
/// Ticks after a thud in which a figure makes no other.
const THUD_TICKS: u32 = 6;
/// Of swishes within so many ticks, only the fastest is the blow. The others wind up for it, or draw back.
const SWISH_TICKS: u32 = 40;

/// A figure in one tick.
#[derive(Clone, Copy)]
struct Sighting {
    pose: Pose,
    posture: Posture,
    facing: Facing,
    is_airborne: bool,
    feet: Vec2,
    /// The corner of the held prop that is farthest from its origin.
    tip: Option<Vec2>,
}

impl Sighting {
    fn of(body: &Body, run: &Run) -> Self {
        let tip = body.held().and_then(|held| {
            let outline = run.entities()[held.prop].outline();
            let corner = outline.into_iter().max_by(|a, b| a.length().total_cmp(&b.length()))?;
            Some(run.transform(held.prop).apply(corner))
        });
        Self {
            pose: *body.pose(),
            posture: body.posture(),
            facing: body.facing,
            is_airborne: body.is_airborne(),
            feet: body.feet(),
            tip,
        }
    }
}

/// The fastest part of a figure that attacks.
#[derive(Clone, Copy)]
struct Sweep {
    place: Vec2,
    /// Pixels a second, as if it were the built-in figure's.
    speed: f64,
    /// Pixels from the shoulder.
    length: f64,
}

pub(super) struct FigureEar {
    /// The last three ticks, the latest first.
    past: [Sighting; 3],
    /// Pixels that each ankle has come since it was planted.
    strides: [f64; 2],
    sweep: Option<Sweep>,
    next_thud: u32,
    /// The place of its latest among the cues, and how fast that was.
    swish: Option<(usize, f64)>,
}

impl FigureEar {
    pub fn new(actor: &Actor, run: &Run) -> Self {
        let past = [Sighting::of(&actor.body, run); 3];
        Self { past, strides: [0.0; 2], sweep: None, next_thud: 0, swish: None }
    }

    pub fn hear(&mut self, actor: &Actor, run: &Run, cues: &mut Vec<Cue>) {
        let body = &actor.body;
        let now = Sighting::of(body, run);
        if !body.has_fallen_out() {
            cues.extend(self.footfall(&now, body, run));
            cues.extend(self.thud(&now, body, run.tick()));
            self.hear_swish(&now, actor, run.tick(), cues);
        }
        self.past = [now, self.past[0], self.past[1]];
    }

    /// A step, or a landing on both feet.
    fn footfall(&mut self, now: &Sighting, body: &Body, run: &Run) -> Option<Cue> {
        let [last, before_last, _] = &self.past;
        let figure = &*body.figure;
        let (Posture::Animated, Some(ground)) = (now.posture, body.ground()) else {
            self.strides = [0.0; 2];
            return None;
        };
        let ground = Stuff::of(ground, run);
        let size = size_of(figure);
        let cue = |effect, strength| Some(Cue { tick: run.tick(), place: now.feet, effect, strength });
        let fall = (last.feet.y - before_last.feet.y) / TICK;
        if last.is_airborne && fall > SLOWEST_LANDING {
            return cue(Effect::Landing { ground, size }, strength_of(fall).max(SOFTEST_STEP));
        }
        let mut has_stepped = false;
        for (side, stride) in [Left, Right].into_iter().zip(&mut self.strides) {
            let ankle = now.pose.ankle(figure, side);
            let moved = ankle.distance(last.pose.ankle(figure, side));
            if moved > PLANTED * figure.leg() {
                *stride += moved;
                continue;
            }
            let is_down = now.feet.y - ankle.y < OFF_THE_GROUND * figure.leg();
            has_stepped |= std::mem::take(stride) > SHORTEST_STEP * figure.leg() && is_down;
        }
        if !has_stepped {
            return None;
        }
        let pace = ((now.feet.x - last.feet.x).abs() / TICK / RUNNING_SPEED).min(1.0);
        let step = cue(Effect::Step { ground, size }, SOFTEST_STEP + (1.0 - SOFTEST_STEP) * pace)?;
        // A foot is seen to be still in the tick after it came down.
        Some(Cue { tick: step.tick - 1, ..step })
    }

    /// The trunk or the head of a limp figure is stopped.
    fn thud(&mut self, now: &Sighting, body: &Body, tick: u32) -> Option<Cue> {
        if tick < self.next_thud || self.past.iter().chain([now]).any(|it| it.posture != Posture::Ragdoll) {
            return None;
        }
        let figure = &*body.figure;
        let stop_of = |place_in: &dyn Fn(&Pose) -> Vec2, mass: f64| {
            let [last, before_last, first] = self.past.map(|sighting| place_in(&sighting.pose));
            let place = place_in(&now.pose);
            let jolt = (before_last.distance(first) - place.distance(last)) / TICK;
            let effect = Effect::Knock { stuff: Stuff::Body, mass: mass * size_of(figure) };
            (jolt > FAINTEST_THUD).then_some(Cue { tick, place, effect, strength: strength_of(1.5 * jolt) })
        };
        let cue = stop_of(&|pose| pose.hip, TRUNK_MASS)
            .or_else(|| stop_of(&|pose| pose.shoulder(figure), TRUNK_MASS))
            .or_else(|| stop_of(&|pose| pose.end(figure, Bone::Head), TRUNK_MASS / 4.0))?;
        self.next_thud = tick + THUD_TICKS;
        Some(cue)
    }

    /// It is heard once the blow has passed its greatest speed.
    fn hear_swish(&mut self, now: &Sighting, actor: &Actor, tick: u32, cues: &mut Vec<Cue>) {
        let sweep = self.sweep_of(now, actor);
        let Some(Sweep { place, speed, length }) = std::mem::replace(&mut self.sweep, sweep) else { return };
        if speed < SLOWEST_SWISH || sweep.is_some_and(|later| later.speed >= speed) {
            return;
        }
        let strength = (speed / FASTEST_SWISH).min(1.0);
        let cue = Cue { tick: tick - 1, place, effect: Effect::Swish { length }, strength };
        match self.swish.filter(|(index, _)| tick - cues[*index].tick < SWISH_TICKS) {
            Some((_, faster)) if faster >= speed => {}
            Some((index, _)) => {
                cues[index] = cue;
                self.swish = Some((index, speed));
            }
            None => {
                self.swish = Some((cues.len(), speed));
                cues.push(cue);
            }
        }
    }

    fn sweep_of(&self, now: &Sighting, actor: &Actor) -> Option<Sweep> {
        let last = &self.past[0];
        let figure = &*actor.body.figure;
        let limbs = match actor.doing()? {
            Action::Swing(_) | Action::Throw(_) => &[Bone::Forearm(Left), Bone::Forearm(Right)][..],
            Action::Play(play) if play.clip.clip.as_ref().is_some_and(|clip| clip.strike.is_some()) => {
                &[Bone::Forearm(Left), Bone::Forearm(Right), Bone::Shin(Left), Bone::Shin(Right)]
            }
            _ => return None,
        };
        // Limbs jump in a turn, and swing on the way to a target.
        if now.facing != last.facing
            || actor.body.is_turning()
            || !actor.body.has_footing()
            || now.feet != last.feet
        {
            return None;
        }
        let ends = limbs.iter().map(|bone| (last.pose.end(figure, *bone), now.pose.end(figure, *bone)));
        let sweeps = ends.chain(last.tip.zip(now.tip)).map(|(from, place)| Sweep {
            place,
            speed: place.distance(from) / TICK / size_of(figure),
            length: place.distance(now.pose.shoulder(figure)),
        });
        sweeps.max_by(|a, b| a.speed.total_cmp(&b.speed))
    }
}

/// Its height over the built-in figure's, within what the ear can follow.
pub(super) fn size_of(figure: &Figure) -> f64 {
    (figure.height() / Figure::BUILT_IN.height()).clamp(0.2, 5.0)
}
