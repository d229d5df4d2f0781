//! Seeded mechanisms: props that hang from pins and from each other by every kind of joint, with guns that fire at them.
//!
//! `STICKSTAGE_SEEDS=0..500` checks more of them, and `STICKSTAGE_KEEP=DIR` saves each one that fails.

use fastrand::Rng;

use super::*;
use crate::base::words::Keyword;
use crate::sim::physics::GRAVITY;

const TICKS: u32 = 360;
/// Pixels that a joint may open, and that everything may be lifted by nothing.
const JOINT_GAP: f64 = 2.0;
const FREE_LIFT: f64 = 4.0;

#[derive(Default)]
struct Mechanism {
    objects: Vec<Value>,
    joints: Vec<Value>,
    rules: Vec<Value>,
    /// Whether a motor or an emitter puts energy in.
    is_driven: bool,
}

impl Mechanism {
    fn new(rng: &mut Rng) -> Self {
        let mut mechanism = Self { objects: vec![floor()], is_driven: rng.bool(), ..Self::default() };
        for string in 0..rng.u8(1..4) {
            mechanism.add_string(vec2(f64::from(string) * 700.0 - 700.0, between(rng, -1300.0, -950.0)), rng);
        }
        if mechanism.is_driven {
            let asset =
                format!("kit://{}", rng.choice(["pistol", "bow", "extinguisher", "flashlight"]).unwrap());
            let place = at(-1300.0, between(rng, -800.0, -200.0));
            let degrees = between(rng, -30.0, 10.0);
            let gun = json!({"id": "gun", "type": "prop", "asset_id": asset, "position": place, "rotation_deg": degrees, "fixed": true});
            mechanism.objects.push(gun);
            mechanism.rules.extend([0.3, 1.5, 3.0].map(|seconds| timed(seconds, "use", "gun", json!({}))));
        }
        mechanism
    }

    /// Props one below another, the first of them joined to a pin.
    fn add_string(&mut self, pin: Vec2, rng: &mut Rng) {
        let mut above = pinned(pin.x, pin.y);
        let mut place_above = pin;
        for _ in 0..rng.u8(1..6) {
            let id = format!("p{}", self.objects.len());
            let place = place_above + vec2(between(rng, -60.0, 60.0), between(rng, 120.0, 170.0));
            let asset = rng.choice(["crate", "ball", "triangle"]).unwrap();
            let keys =
                json!({"mass": between(rng, 1.0, 30.0), "velocity": at(between(rng, -100.0, 100.0), 0.0)});
            self.objects.push(with(prop(&id, asset, "wood", place.x, place.y), keys));
            let kind = *rng.choice(JointKind::ALL).unwrap();
            let mut end = on(&id);
            if kind == JointKind::Hinge {
                end["offset"] = at(place_above.x - place.x, place_above.y - place.y);
            }
            let joint_id = format!("j{}", self.joints.len());
            self.joints.push(with(joint(&joint_id, kind.name(), end, above), self.options(kind, rng)));
            if rng.u8(..8) == 0 {
                self.rules.push(timed(between(rng, 1.0, 4.0), "release", &joint_id, json!({})));
            }
            above = on(&id);
            place_above = place;
        }
    }

    fn options(&self, kind: JointKind, rng: &mut Rng) -> Value {
        let mut keys = json!({});
        if kind == JointKind::Slider || (kind == JointKind::Hinge && rng.bool()) {
            keys["limits"] = json!({"min": between(rng, -40.0, 0.0), "max": between(rng, 10.0, 80.0)});
        }
        if kind.can_be_driven() && self.is_driven && rng.bool() {
            keys["motor"] = json!({"speed": between(rng, -120.0, 120.0)});
        }
        if kind == JointKind::Rope && rng.bool() {
            keys["length"] = json!(between(rng, 185.0, 260.0));
        }
        if rng.u8(..8) == 0 {
            keys["break_force"] = json!(between(rng, 10.0, 200.0) * GRAVITY);
        }
        keys
    }
}

/// With what springs have stored.
fn energy_and_mass(run: &Run) -> (f64, f64) {
    let (energy, mass) = run.world.energy_and_mass();
    let joints = run.joints().map(|(id, [a, b])| (run.scene().joint(id), a.distance(b)));
    let springs = joints.filter(|(joint, _)| joint.kind == JointKind::Spring);
    let stored = springs
        .map(|(spring, length)| spring.stiffness * (length - spring.length) * (length - spring.length) / 2.0);
    (energy + stored.sum::<f64>(), mass)
}

fn check(run: &mut Run, is_driven: bool) -> Result<(), String> {
    let (first_energy, mass) = energy_and_mass(run);
    let mut checkpoint = run.clone();
    while run.tick() < TICKS {
        run.step();
        if run.widest_joint_gap() >= JOINT_GAP {
            return Err(format!("tick {}: a joint is open by {:.1} px", run.tick(), run.widest_joint_gap()));
        }
        let lift = (energy_and_mass(run).0 - first_energy) / (mass * GRAVITY);
        if !is_driven && lift > FREE_LIFT {
            return Err(format!("tick {}: there is new energy to lift it all {lift:.1} px", run.tick()));
        }
        if run.tick() == 100 {
            checkpoint = run.clone();
        }
    }
    for mut other in [checkpoint.clone(), through_a_take(checkpoint)] {
        other.play_to(TICKS);
        if other.state_hash() != run.state_hash() {
            return Err("a checkpoint or a take plays differently".into());
        }
    }
    Ok(())
}

#[test]
fn joints_hold_and_nothing_gains_energy_without_a_motor() {
    assert_faultless(seeds(30), |seed| {
        let mechanism = Mechanism::new(&mut Rng::with_seed(seed));
        let mut run = start_jointed(&mechanism.objects, &mechanism.joints, &mechanism.rules);
        check(&mut run, mechanism.is_driven).inspect_err(|_| keep(&run, &format!("mechanism{seed}")))
    });
}
