//! Seeded scenes: a level, props, figures, actions and rules. Nothing starts inside anything else.

use fastrand::Rng;

use super::*;
use crate::base::geometry::Rect;
use crate::base::words::Keyword;
use crate::model::clip::BundledClip;
use crate::model::rig::Facing;
use crate::model::scene::{ActionKind, Pace, Part, SwingStyle, TriggerKind};

/// The level spans this far to each side of the origin.
const HALF_WIDTH: f64 = 1200.0;
const HELD: [&str; 4] = ["hammer", "halberd", "flashlight", "umbrella"];
const MATERIALS: [&str; 4] = ["wood", "metal", "rubber", "cardboard"];

pub(super) struct Generated {
    pub objects: Vec<Value>,
    pub rules: Vec<Value>,
    rng: Rng,
    /// The bounds of all that has been placed above the floor.
    taken: Vec<Rect>,
    /// The IDs of the props that can be held.
    holdable: Vec<String>,
    figures: usize,
}

impl Generated {
    pub fn new(seed: u64) -> Self {
        let rng = Rng::with_seed(seed);
        let mut scene = Self {
            objects: Vec::new(),
            rules: Vec::new(),
            rng,
            taken: Vec::new(),
            holdable: Vec::new(),
            figures: 0,
        };
        scene.add_floor();
        for _ in 0..scene.rng.u8(..6) {
            scene.add_obstacle();
        }
        for _ in 0..scene.rng.u8(..9) {
            scene.add_prop();
        }
        let figures = scene.rng.usize(1..5);
        scene.figures = figures;
        for number in 0..figures {
            scene.add_figure(number);
        }
        let x = scene.anywhere();
        scene.objects.push(area("zone", x));
        for number in 0..scene.rng.u8(..4) {
            scene.add_rule(number, figures);
        }
        scene
    }

    fn between(&mut self, min: f64, max: f64) -> f64 {
        (min + self.rng.f64() * (max - min)).round()
    }

    fn anywhere(&mut self) -> f64 {
        self.between(-0.7 * HALF_WIDTH, 0.7 * HALF_WIDTH)
    }

    fn add_terrain(&mut self, template: &str, bounds: Rect, mirror: f64) {
        let unit = if template == "ramp" { vec2(240.0, 120.0) } else { vec2(240.0, 60.0) };
        let center = bounds.center();
        let size = bounds.size();
        let id = format!("t{}", self.objects.len());
        self.objects.push(terrain(
            &id,
            template,
            [center.x, center.y],
            [mirror * size.x / unit.x, size.y / unit.y],
        ));
    }

    /// One slab, even tiles or tiles of different depths, between two walls.
    fn add_floor(&mut self) {
        let style = self.rng.u8(..3);
        let width = if style == 0 { 2.0 * HALF_WIDTH } else { 240.0 };
        for tile in 0..(2.0 * HALF_WIDTH / width) as u8 {
            let depth = if style == 2 { self.between(20.0, 120.0) } else { 60.0 };
            self.add_terrain(
                "ground",
                Rect::sized(vec2(f64::from(tile) * width - HALF_WIDTH, 0.0), vec2(width, depth)),
                1.0,
            );
        }
        for x in [-HALF_WIDTH, HALF_WIDTH - 30.0] {
            self.add_terrain("ground", Rect::sized(vec2(x, -6000.0), vec2(30.0, 6000.0)), 1.0);
        }
    }

    /// A step, a ramp, a thin wall, a low roof or a shelf.
    fn add_obstacle(&mut self) {
        let (template, width, height, lift) = match self.rng.u8(..5) {
            0 => ("ground", self.between(100.0, 400.0), self.between(10.0, 90.0), 0.0),
            1 => ("ramp", self.between(150.0, 400.0), self.between(30.0, 160.0), 0.0),
            2 => ("ground", self.between(10.0, 40.0), self.between(100.0, 900.0), 0.0),
            3 => ("ground", self.between(200.0, 600.0), self.between(15.0, 60.0), self.between(290.0, 380.0)),
            _ => ("ground", self.between(100.0, 400.0), self.between(12.0, 40.0), self.between(100.0, 700.0)),
        };
        let bounds = Rect::sized(vec2(self.anywhere() - width / 2.0, -height - lift), vec2(width, height));
        let mirror = if self.rng.bool() { 1.0 } else { -1.0 };
        self.add_terrain(template, bounds, mirror);
        self.taken.push(bounds);
    }

    /// The middle of the bottom of a free box, at `lift` above the floor or as little more as is needed.
    fn free_place(&mut self, size: Vec2, lift: f64) -> Vec2 {
        let mut bounds = Rect::sized(vec2(self.anywhere() - size.x / 2.0, -lift - size.y), size);
        while let Some(other) = self.taken.iter().find(|other| other.grown(0.5).overlaps(bounds)) {
            bounds = Rect::sized(vec2(bounds.min.x, other.min.y - size.y - 1.0), size);
        }
        self.taken.push(bounds);
        vec2(bounds.center().x, bounds.max.y)
    }

    fn add_prop(&mut self) {
        let id = format!("p{}", self.objects.len());
        let (asset, scale, size) = match self.rng.u8(..6) {
            0 | 1 => ("crate".into(), self.between(3.0, 14.0) / 10.0, 140.0),
            2 => ("ball".into(), self.between(1.0, 12.0) / 10.0, 100.0),
            3 => ("plank".into(), self.between(5.0, 12.0) / 10.0, 260.0),
            _ => {
                self.holdable.push(id.clone());
                let name = self.rng.choice(HELD).unwrap();
                (format!("props/{name}.prop"), 1.0, if name == "halberd" { 560.0 } else { 320.0 })
            }
        };
        let lift = if self.rng.u8(..4) == 0 { self.between(0.0, 3500.0) } else { 0.0 };
        let bottom = self.free_place(Vec2::ONE * size * scale, lift);
        let mut object =
            prop(&id, &asset, self.rng.choice(MATERIALS).unwrap(), bottom.x, bottom.y - size * scale / 2.0);
        object["scale"] = at(scale, scale);
        object["rotation_deg"] = json!(if self.rng.bool() { 0.0 } else { self.between(-180.0, 180.0) });
        if ["crate", "ball", "plank"].contains(&asset.as_str())
            && object["material_preset"] != "metal"
            && scale <= 1.0
        {
            self.holdable.push(id);
        }
        self.objects.push(object);
    }

    /// Any kind of action, so that a new kind fails to compile until it is made here.
    pub fn action(&mut self) -> Value {
        let target = at(self.between(-HALF_WIDTH, HALF_WIDTH), self.between(-900.0, 0.0));
        let someone = format!("f{}", self.rng.usize(..self.figures));
        let Some(held) = self.rng.choice(&self.holdable).cloned() else {
            return walk(self.between(-HALF_WIDTH, HALF_WIDTH));
        };
        let thing = if self.rng.bool() { someone.clone() } else { held.clone() };
        let pace = self.rng.choice(Pace::NAMES);
        let is_first_form = self.rng.bool();
        let kind = *self.rng.choice(ActionKind::ALL).unwrap();
        let mut action = match kind {
            ActionKind::WalkTo => {
                json!({"target": at(self.between(-HALF_WIDTH, HALF_WIDTH), 0.0), "pace": pace})
            }
            ActionKind::Speak => json!({"text": "Hello", "duration": 0.5, "background": is_first_form}),
            ActionKind::Wait => json!({"duration": self.between(0.0, 10.0) / 10.0}),
            ActionKind::Ragdoll | ActionKind::Recover | ActionKind::Drop | ActionKind::Use => json!({}),
            ActionKind::Emote => json!({"mood": "angry"}),
            ActionKind::Crouch | ActionKind::Stand => json!({}),
            ActionKind::Sit | ActionKind::Lie | ActionKind::Put if is_first_form => json!({}),
            ActionKind::Sit | ActionKind::Lie | ActionKind::Put => {
                let solids: Vec<_> = self
                    .objects
                    .iter()
                    .filter(|it| it["type"] == "prop" || it["type"] == "terrain")
                    .collect();
                json!({"object_id": self.rng.choice(solids).unwrap()["id"]})
            }
            ActionKind::Equip => json!({"prop_id": held}),
            ActionKind::Catch => json!({"prop_id": held, "timeout": 2}),
            ActionKind::Throw | ActionKind::Aim if is_first_form => json!({"target": target}),
            ActionKind::Throw | ActionKind::Aim => {
                json!({"object_id": thing, "part": self.rng.choice(Part::NAMES)})
            }
            ActionKind::Block | ActionKind::Dodge => json!({"object_id": someone, "timeout": 2}),
            ActionKind::Swing | ActionKind::Jump if is_first_form => json!({}),
            ActionKind::Swing => {
                json!({"object_id": thing, "strength": self.rng.choice([0.5, 1.0]), "style": self.rng.choice(SwingStyle::NAMES)})
            }
            ActionKind::Jump => json!({"target": target}),
            ActionKind::Give => json!({"to_id": someone}),
            ActionKind::GoTo if is_first_form => json!({"target": at(self.anywhere(), 0.0), "pace": pace}),
            ActionKind::GoTo => json!({"object_id": thing, "pace": pace}),
            ActionKind::Face if is_first_form => json!({"facing": self.rng.choice(Facing::NAMES)}),
            ActionKind::Face => json!({"object_id": thing}),
            ActionKind::Play if is_first_form => {
                json!({"clip": self.rng.choice(BundledClip::NAMES), "background": self.rng.bool()})
            }
            ActionKind::Play => {
                json!({"clip": self.rng.choice(["punch", "kick", "point"]), "object_id": thing})
            }
            ActionKind::WaitFor => {
                let event = match self.rng.choice(TriggerKind::ALL) {
                    Some(TriggerKind::Time) => json!({"type": "time", "at": 2}),
                    kind => json!({"type": kind}),
                };
                json!({"event": event, "timeout": 1})
            }
        };
        action["type"] = json!(kind);
        action
    }

    fn add_figure(&mut self, number: usize) {
        let scale = self.rng.choice([0.6, 1.0, 1.0, 1.0, 1.3]).unwrap();
        let lift = if self.rng.u8(..6) == 0 { self.between(0.0, 1500.0) } else { 0.0 };
        let build = if self.rng.bool() { "" } else { self.rng.choice(BUILDS).unwrap() };
        let height = if build.contains("giant") { 560.0 } else { 370.0 };
        let feet = self.free_place(vec2(130.0, height) * scale, lift);
        let mut object = figure(&format!("f{number}"), feet.x, feet.y, &[]);
        object["asset_id"] = json!(build);
        object["scale"] = at(scale, scale);
        object["facing"] = json!(self.rng.choice(["left", "right", "forward"]));
        if self.rng.bool() {
            let id = format!("held{number}");
            let name = self.rng.choice(HELD).unwrap();
            object["holding"] = json!({"prop_id": id});
            self.objects.push(prop(&id, &format!("props/{name}.prop"), "wood", feet.x, feet.y - 100.0));
            self.holdable.push(id);
        }
        object["action_queue"] = (0..self.rng.u8(..7)).map(|_| self.action()).collect();
        self.objects.push(object);
    }

    fn add_rule(&mut self, number: u8, figures: usize) {
        let triggers =
            ["arrived", "action_finished", "speech_finished", "entered_area", "collided", "impact"];
        let trigger = json!({"type": self.rng.choice(triggers)});
        let actions: Vec<_> = (0..self.rng.u8(1..3))
            .map(|_| if self.rng.bool() { say("Oh", 0.4) } else { self.action() })
            .collect();
        let mut rule = rule(&format!("r{number}"), trigger, &actions);
        rule["once"] = json!(true);
        for action in rule["actions"].as_array_mut().unwrap() {
            action["target_id"] = json!(format!("f{}", self.rng.usize(..figures)));
        }
        self.rules.push(rule);
    }
}
