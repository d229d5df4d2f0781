//! Seeded levels of platforms, with gaps, walls and drops of up to 300 px for the built-in figure.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{at, figure, prop, terrain};
use crate::base::geometry::{Vec2, vec2};

/// Each figure's file and scale, and how far it must be able to go beside the built-in one.
pub(super) const FIGURES: [(&str, f64, f64); 6] = [
    ("", 1.0, 1.0),
    ("scenes/cast/sprout.stk", 1.0, 0.75),
    ("scenes/cast/beanpole.stk", 1.0, 1.17),
    ("", 1.0, 1.0),
    ("", 0.5, 0.5),
    ("", 2.0, 2.0),
];

pub(super) struct Level {
    /// The terrain and props. The first platform has its middle at the origin.
    pub objects: Vec<Value>,
    /// The middle of each platform.
    pub platforms: Vec<Vec2>,
    cast: (&'static str, f64),
}

/// A block with these sides, and its top at `top`.
pub(super) fn block(id: &str, [left, right]: [f64; 2], top: f64, depth: f64) -> Value {
    terrain(
        id,
        "ground",
        [(left + right) / 2.0, top + depth / 2.0],
        [(right - left).abs() / 240.0, depth / 60.0],
    )
}

impl Level {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (asset, scale, size) = FIGURES[rng.usize(..FIGURES.len())];
        let direction = if rng.bool() { 1.0 } else { -1.0 };
        let mut level = Self { objects: Vec::new(), platforms: Vec::new(), cast: (asset, scale) };
        let mut x = -100.0 * size * direction;
        let mut y = 0.0;
        for index in 0..rng.usize(3..8) {
            let width = size
                * if index == 0 {
                    200.0
                } else {
                    [60.0, 120.0, 240.0, 600.0][rng.usize(..4)] + rng.f64() * 60.0
                };
            let depth = size * if rng.usize(..3) == 0 { 30.0 } else { 900.0 };
            let tiles = rng.u8(1..4);
            for tile in 0..tiles {
                let sides =
                    [tile, tile + 1].map(|side| x + direction * width * f64::from(side) / f64::from(tiles));
                level.objects.push(block(&format!("platform_{index}_{tile}"), sides, y, depth));
            }
            level.platforms.push(vec2(x + direction * width / 2.0, y));
            if width > 600.0 * size && size >= 1.0 && rng.bool() {
                let place = x + direction * width * 0.27;
                let (asset, height) = [("crate", 48.0), ("ball", 36.0), ("triangle", 48.0)][rng.usize(..3)];
                level.objects.push(prop(&format!("prop_{index}"), asset, "metal", place, y - height));
            }
            x += direction * width;
            if rng.usize(..4) == 0 {
                let run = size * (150.0 + rng.f64() * 200.0);
                let rise = size * (rng.f64() - 0.5) * 240.0;
                let scale = [direction * -rise.signum() * run / 240.0, rise.abs().max(1.0) / 120.0];
                level.objects.push(terrain(
                    &format!("ramp_{index}"),
                    "ramp",
                    [x + direction * run / 2.0, y + rise / 2.0],
                    scale,
                ));
                x += direction * run;
                y += rise;
            }
            let mut up_to_300 = || {
                size * [0.0, 300.0, rng.f64() * 300.0, rng.f64() * 300.0, rng.f64() * 60.0][rng.usize(..5)]
            };
            x += direction * up_to_300();
            let step = up_to_300();
            y += if rng.bool() { step } else { -step };
        }
        level
    }

    /// The level's own figure, on the first platform.
    pub fn figure(&self, id: &str, queue: &[Value]) -> Value {
        let mut figure = figure(id, 0.0, 0.0, queue);
        figure["asset_id"] = json!(self.cast.0);
        figure["scale"] = at(self.cast.1, self.cast.1);
        figure
    }
}

pub(super) fn go_to(place: Vec2, pace: &str) -> Value {
    json!({"type": "go_to", "target": at(place.x, place.y), "pace": pace})
}
