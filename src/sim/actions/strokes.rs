//! The keyframes of each style of swing, and where each brings the prop.

use crate::base::geometry::{Vec2, smoothstep, vec2};
use crate::model::rig::{ArmAngles, ArmDegrees, Facing, Figure, Pose, Stoop};
use crate::model::scene::{Object, SwingStyle};
use crate::sim::figure::{Held, Keyframe, ReachSequence};
use crate::sim::hash::hash_fields;
use crate::sim::strikes::striking_points;

/// Ticks of drawing back, and of holding that while the front foot steps.
const WIND_UP_TICKS: u32 = 15;
const STEP_TICKS: u32 = 9;
/// The tick in which the blow itself begins.
pub(super) const BLOW_TICK: u32 = WIND_UP_TICKS + STEP_TICKS;
/// How much deeper than usual a blow may stoop.
const EXTRA_STOOPS: [f64; 3] = [0.0, 0.25, 0.45];
/// Degrees below level that a thrust may go at.
const THRUST_TILTS: [f64; 8] = [0.0, -12.0, 12.0, -25.0, 25.0, 40.0, 55.0, 70.0];
/// The share of a blow that is fast enough to be counted on, and how finely that is searched.
const FAST_PART: f64 = 0.96;
const SAMPLES: u8 = 48;
/// The share of a thrust at which it is meant to land.
const THRUST_LANDS_AT: f64 = 0.88;
/// Pixels that a blow is aimed into its target.
const AIM_DEPTH: f64 = 8.0;

/// One way to swing.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub style: SwingStyle,
    pub lunges: bool,
    pub extra_stoop: f64,
    /// Degrees below level, for a thrust.
    tilt: f64,
}

hash_fields!(Stroke { style, lunges, extra_stoop, tilt });

/// A stroke, and a place that the prop passes in it.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub stroke: Stroke,
    /// From the feet of a figure that faces right.
    pub contact: Vec2,
    /// How much of the blow is over by then, from 0 to 1.
    share: f64,
}

hash_fields!(Landing { stroke, contact, share });

const fn arm(upper: f64, fore: f64) -> ArmDegrees {
    ArmDegrees { upper, fore }
}

impl Stroke {
    pub fn plain(style: SwingStyle, lunges: bool) -> Self {
        Self { style, lunges, extra_stoop: 0.0, tilt: 0.0 }
    }

    pub fn is_plain(&self) -> bool {
        self.extra_stoop == 0.0 && self.tilt == 0.0
    }

    /// The way that the prop goes as it lands, for a figure that faces right.
    pub fn direction(&self) -> Vec2 {
        Vec2::from_degrees(match self.style {
            SwingStyle::Overhead => 65.0,
            SwingStyle::Thrust => self.tilt,
            SwingStyle::Sweep => -35.0,
        })
    }

    pub fn moves(&self, held: Held, prop: &Object) -> ReachSequence {
        let tip = held.tip(prop);
        // A prop with no long end stays level.
        let pointing =
            |degrees| tip.map_or(held.level_heading(prop), |tip| held.heading_to_point(prop, tip, degrees));
        // Or it turns with the forearm.
        let chopping = |degrees, forearm| if tip.is_some() { pointing(degrees) } else { forearm };
        let key = |ticks, arm, heading, [depth, lean]: [f64; 2]| Keyframe {
            ticks,
            arm,
            heading,
            stoop: Stoop { depth, lean, lunge: 0.0 },
        };
        let tilt = self.tilt;
        let [wind_up, mut step, mut blow] = match self.style {
            SwingStyle::Overhead => [
                key(WIND_UP_TICKS, arm(-62.0, -112.0), chopping(-162.0, -112.0), [0.0, -9.0]),
                key(STEP_TICKS, arm(-74.0, -130.0), chopping(-178.0, -130.0), [0.0, -5.0]),
                key(14, arm(70.0, 64.0), chopping(14.0, 64.0), [if self.lunges { 0.4 } else { 0.55 }, 0.0]),
            ],
            SwingStyle::Thrust => [
                key(WIND_UP_TICKS, arm(150.0, 12.0), pointing(tilt / 2.0), [0.1, -13.0]),
                key(STEP_TICKS, arm(162.0, 16.0), pointing(tilt / 2.0), [0.1, -9.0]),
                key(9, arm(tilt + 22.0, tilt + 2.0), pointing(tilt), [0.1, 13.0]),
            ],
            SwingStyle::Sweep => [
                key(WIND_UP_TICKS, arm(146.0, 40.0), pointing(165.0), [0.05, 4.0]),
                key(STEP_TICKS, arm(160.0, 46.0), pointing(182.0), [0.05, 6.0]),
                key(14, arm(-22.0, -46.0), pointing(-62.0), [0.05, 6.0]),
            ],
        };
        blow.stoop.depth = (blow.stoop.depth + self.extra_stoop).min(1.0);
        if self.lunges {
            step.stoop.lunge = Stoop::FOOT_DOWN;
            blow.stoop.lunge = 1.0;
        }
        ReachSequence([wind_up, step, blow])
    }

    /// Every place ahead of the figure that the prop passes, in this stroke and in those that are bent from it.
    pub fn landings(self, held: Held, prop: &Object, figure: &Figure) -> Vec<Landing> {
        let grip = held.point(prop);
        let points = striking_points(prop, grip).into_iter().map(|point| point.position);
        let farthest = points.max_by(|a, b| a.distance(grip).total_cmp(&b.distance(grip)));
        let is_thrust = self.style == SwingStyle::Thrust;
        let tilts = if is_thrust { &THRUST_TILTS[..] } else { &[0.0] };
        let samples = (1..=SAMPLES).map(|sample| FAST_PART * f64::from(sample) / f64::from(SAMPLES));
        let shares = if is_thrust { vec![THRUST_LANDS_AT] } else { samples.collect() };
        let standing = Pose::standing(figure, Facing::Right);
        let mut landings = Vec::new();
        for (extra_stoop, &tilt) in
            EXTRA_STOOPS.iter().flat_map(|it| tilts.iter().map(move |tilt| (*it, tilt)))
        {
            let stroke = Self { extra_stoop, tilt, ..self };
            let ReachSequence([_, from, to]) = stroke.moves(held, prop);
            for &share in &shares {
                let mut pose = standing.stooped(figure, Facing::Right, from.stoop.toward(to.stoop, share));
                let degrees = from.arm.toward(to.arm, share);
                ArmAngles { hand: held.hand, degrees }.write(&mut pose, Facing::Right);
                let heading = from.heading + (to.heading - from.heading) * share;
                let twist = if held.cradle.is_some() { heading } else { heading - degrees.fore };
                let placed = held.placed(prop, &pose, figure, Facing::Right, twist);
                // What the head can't get to is hit with the grip.
                for point in farthest.into_iter().chain([grip]) {
                    let contact = placed.apply(point) - vec2(AIM_DEPTH, 0.0);
                    if contact.x > figure.arm() * 0.4 {
                        landings.push(Landing { stroke, contact, share });
                    }
                }
            }
        }
        landings
    }
}

impl Landing {
    /// Since the wind-up began.
    pub fn tick(&self, moves: &ReachSequence) -> u32 {
        let ticks = moves.ticks() - BLOW_TICK;
        let is_there = |tick: &u32| smoothstep(f64::from(tick + 1) / f64::from(ticks)) >= self.share;
        BLOW_TICK + (0..ticks).find(is_there).unwrap_or(ticks)
    }
}
