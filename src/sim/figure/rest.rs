//! Sitting, crouching and lying. Each is a way down from standing that can be stopped or turned back at any point.
//!
//! The walker stays where the figure stood, or goes with a seat that is ridden, and
//! the pose is laid over that of its gait. How far down it is goes from 0
//! for standing, through 1 for sitting or crouching, to 2 for lying.

use crate::base::geometry::{Vec2, curve, smoothstep, vec2};
use crate::model::prop::Hand::{Left, Right};
use crate::model::rig::{ArmAngles, ArmDegrees, Bone, Facing, Figure, PerSide, Pose};
use crate::model::scene::{EntityId, Seat, Stance};
use crate::sim::hash::hash_fields;

/// Ticks from standing to sitting, and as many again to lying. A crouch goes faster by a factor.
const TICKS_DOWN: u32 = 42;
const CROUCH_SPEED: u32 = 2;
/// In leg lengths from the feet: a crouching hip. It leans by these degrees.
const CROUCHED_HIP: Vec2 = vec2(-0.17, -0.44);
const CROUCHED_LEAN: f64 = 32.0;
const SEATED_LEAN: f64 = 3.0;
/// The share of its length that a leg stretches to, before its foot leaves the floor.
const FARTHEST_FOOT: f64 = 0.94;
const LYING_ARMS: PerSide<ArmDegrees> =
    PerSide { left: ArmDegrees { upper: -4.0, fore: -32.0 }, right: ArmDegrees { upper: 0.0, fore: -4.0 } };
/// In leg lengths from the hip: where each foot lies. One knee is up a little.
const LYING_FEET: PerSide<f64> = PerSide { left: 0.86, right: 0.99 };
/// In arm lengths: the nearest that a resting hand comes to its shoulder.
const NEAREST_HAND: f64 = 0.86;

/// A prop that bears a figure.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) struct Support {
    pub object: EntityId,
    /// Where the figure sits, in the prop's own pixels.
    pub point: Vec2,
    /// If the figure goes wherever the prop does: how far under the seat its feet are, unless the floor is nearer.
    pub ridden_height: Option<f64>,
}

hash_fields!(Support { object, point, ridden_height });

#[derive(Clone, Copy)]
pub(in crate::sim) struct Rest {
    /// What it is in, or on its way to.
    pub stance: Stance,
    pub support: Option<Support>,
    /// The way that its legs point. Above the hip it may turn the other way.
    pub facing: Facing,
    /// From the feet, for a figure that faces right: the surface under the hip as it sits and as it lies.
    /// `None` for a crouch.
    surfaces: Option<[Vec2; 2]>,
    /// How far down it is, in ticks.
    ticks_down: u32,
}

hash_fields!(Rest { stance, support, facing, surfaces, ticks_down });

impl Rest {
    pub fn crouch(facing: Facing) -> Self {
        Self { stance: Stance::Crouching, support: None, facing, surfaces: None, ticks_down: 0 }
    }

    pub fn on(seat: &Seat, stance: Stance, support: Option<Support>, feet: Vec2) -> Self {
        let surfaces = Some([seat.surface, seat.lying_at].map(|place| seat.facing.flip(place - feet)));
        Self { stance, support, facing: seat.facing, surfaces, ticks_down: 0 }
    }

    /// Whether it can change to a stance on this object, or on the ground, without standing up first.
    pub fn leads_to(&self, stance: Stance, object: Option<EntityId>) -> bool {
        let is_crouch = self.surfaces.is_none();
        is_crouch == (stance == Stance::Crouching) && self.support.map(|it| it.object) == object
    }

    pub fn seat(&self, feet: Vec2) -> Option<Seat> {
        let [surface, lying_at] = self.surfaces?.map(|place| feet + self.facing.flip(place));
        Some(Seat { surface, lying_at, facing: self.facing, stand_x: feet.x })
    }

    /// Raises or lowers the seat, as seen from the feet.
    pub fn shift_seat(&mut self, down: f64) {
        self.surfaces = self.surfaces.map(|surfaces| surfaces.map(|surface| surface + vec2(0.0, down)));
    }

    fn goal(&self) -> u32 {
        match self.stance {
            Stance::Standing => 0,
            Stance::Sitting | Stance::Crouching => TICKS_DOWN,
            Stance::Lying => 2 * TICKS_DOWN,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.ticks_down == self.goal()
    }

    pub fn settled(self) -> Self {
        Self { ticks_down: self.goal(), ..self }
    }

    pub fn advance(&mut self) {
        let step = if self.surfaces.is_none() { CROUCH_SPEED } else { 1 };
        self.ticks_down = self.goal().clamp(self.ticks_down.saturating_sub(step), self.ticks_down + step);
    }

    fn depth(&self) -> f64 {
        f64::from(self.ticks_down) / f64::from(TICKS_DOWN)
    }

    /// How far it has lain back, from 0 to 1.
    pub fn recline(&self) -> f64 {
        smoothstep((self.depth() - 1.0).max(0.0))
    }

    /// `standing` is the gait's pose, for a figure whose feet are at `feet`.
    pub fn pose(&self, standing: &Pose, feet: Vec2, figure: &Figure) -> Pose {
        let mirrored = |pose: Pose| if self.facing == Facing::Left { pose.mirrored() } else { pose };
        let standing = mirrored(standing.moved(-feet));
        let pose = match self.surfaces {
            Some(surfaces) => self.seated(surfaces, &standing, figure),
            None => self.crouched(&standing, figure),
        };
        mirrored(pose).moved(feet)
    }

    fn crouched(&self, standing: &Pose, figure: &Figure) -> Pose {
        let share = smoothstep(self.depth());
        let facing = self.facing.unmirrored();
        let profile = if facing == Facing::Forward { 0.0 } else { 1.0 };
        let hip = vec2(CROUCHED_HIP.x * profile, CROUCHED_HIP.y) * figure.leg();
        let mut pose = Pose { hip: standing.hip.lerp(hip, share), ..*standing };
        pose.set_lean(facing, CROUCHED_LEAN * profile * share, 0.3);
        pose.place_feet(figure, standing.ankles(figure), facing);
        for (side, upper) in [(Left, 52.0), (Right, 64.0)] {
            let outward = facing.of_limbs(side);
            let on_knee =
                ArmDegrees { upper, fore: if facing == Facing::Forward { 112.0 } else { upper - 42.0 } };
            ArmAngles::unwrapped(standing, side, outward).toward(on_knee, share).write(&mut pose, outward);
        }
        pose
    }

    fn seated(&self, surfaces: [Vec2; 2], standing: &Pose, figure: &Figure) -> Pose {
        let depth = self.depth();
        let leg = figure.leg();
        let [seat, bed] = surfaces.map(|surface| surface - vec2(0.0, figure.line_width / 2.0));
        let from = standing.hip;
        // From 0 for a seat as high as the hip to 1 for the ground. The lower it goes, the more it leans to stay over
        // its feet. It hops up onto a higher one.
        let lowness = ((seat.y - from.y) / -from.y).clamp(0.0, 1.0);
        let halfway_y =
            if seat.y < from.y + 0.1 * leg { seat.y - 0.04 * leg } else { from.y + 0.68 * (seat.y - from.y) };
        let halfway_x = from.x + (0.62 - 0.22 * lowness) * (seat.x - from.x);
        let along =
            |keys: [f64; 4]| curve(&[(0.0, keys[0]), (0.55, keys[1]), (1.0, keys[2]), (2.0, keys[3])], depth);
        let hip =
            vec2(along([from.x, halfway_x, seat.x, seat.x]), along([from.y, halfway_y, seat.y, seat.y]));
        let recline = self.recline();
        let mut pose = Pose { hip: hip + (bed - seat) * recline, ..*standing };
        let lean = along([0.0, 20.0 + 32.0 * lowness, SEATED_LEAN, SEATED_LEAN]);
        pose.set_lean(Facing::Right, lean * (1.0 - recline) - 90.0 * recline, 0.45);
        // The head rests on the surface too, so the neck is bent.
        let pillow =
            ((figure.head_radius - figure.line_width / 2.0) / figure.length(Bone::Head)).clamp(0.0, 1.0);
        let head =
            0.45 * lean * (1.0 - recline) + (libm::asin(pillow).to_degrees() - 90.0) * recline * recline;
        pose[Bone::Head] = Vec2::from_degrees(head - 90.0);

        let planted = standing.ankles(figure);
        let is_dangling = planted.iter().any(|ankle| ankle.distance(seat) > FARTHEST_FOOT * leg);
        let ankles = PerSide::from_fn(|side| {
            let swing = if side == Left { 0.12 } else { -0.06 };
            let hanging = seat
                + vec2(0.96 * figure.thigh + swing * figure.shin, 0.2 * figure.thigh + 0.96 * figure.shin);
            let off_floor =
                if is_dangling { smoothstep(((depth - 0.25) / 0.75).clamp(0.0, 1.0)) } else { 0.0 };
            let mut sitting = planted[side].lerp(hanging, off_floor);
            sitting.y = sitting.y.min(planted[side].y - 0.05 * leg * off_floor);
            let lift = 0.4 * leg * recline * (1.0 - recline);
            sitting.lerp(bed + vec2(LYING_FEET[side] * leg, 0.0), recline) - vec2(0.0, lift)
        });
        pose.place_feet(figure, ankles, Facing::Right);

        for (side, along_thigh) in [(Left, 0.9), (Right, 0.68)] {
            let thigh = pose.hip + pose[Bone::Thigh(side)] * (along_thigh * figure.thigh);
            let lap = clear_of_shoulder(thigh - vec2(0.0, figure.hand_radius()), &pose, figure);
            let on_lap =
                ArmAngles::unwrapped(&pose.reaching(figure, side, Facing::Right, lap), side, Facing::Right);
            // On the way down they go ahead, for balance.
            let ahead = along([0.0, 1.0, 0.0, 0.0]) * (14.0 + 34.0 * lowness);
            let mut arm = ArmAngles::unwrapped(standing, side, Facing::Right)
                .toward(on_lap.degrees, smoothstep(depth.min(1.0)));
            arm.degrees = arm.degrees.turned(-ahead).toward(LYING_ARMS[side], recline);
            arm.write(&mut pose, Facing::Right);
        }
        pose
    }
}

/// Moves a hand ahead, so that with its knees drawn up a figure lays its arms over them.
fn clear_of_shoulder(hand: Vec2, pose: &Pose, figure: &Figure) -> Vec2 {
    let shoulder = pose.shoulder(figure);
    let nearest = NEAREST_HAND * figure.arm();
    let drop = hand.y - shoulder.y;
    let ahead = (nearest * nearest - drop * drop).max(0.0).sqrt();
    vec2(hand.x.max(shoulder.x + ahead), hand.y)
}
