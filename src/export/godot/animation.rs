//! Tracks, and the `AnimationPlayer` that holds them.

use super::tscn::{Property, ROOT, Tscn, property};
use super::value::{self, float, node_path, string};
use crate::export::bake::{Curve, Steps, decimal};
use crate::model::scene::time::TICK;

/// Of a time in seconds. At 3,000 px a second, rounding is then 0.015 px.
const TIME_DECIMALS: usize = 5;

/// Godot's numbers for how a track goes from key to key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Update {
    Continuous = 0,
    Discrete = 1,
}

/// The values of one property, each with its time in ticks.
#[derive(Clone, PartialEq)]
pub(super) struct Keys {
    pub update: Update,
    pub values: Vec<(f64, String)>,
}

impl Keys {
    /// `write` is given a key's numbers, and the decimals that they need.
    pub fn of(curve: &Curve, write: impl Fn(&[f64], usize) -> String) -> Self {
        let values = curve.keys().iter().map(|key| (key.tick, write(&key.values, curve.decimals())));
        Self { update: Update::Continuous, values: values.collect() }
    }

    pub fn vectors(curve: &Curve) -> Self {
        Self::of(curve, |values, decimals| value::call("Vector2", values, decimals))
    }

    /// The curve is in degrees.
    pub fn radians(curve: &Curve) -> Self {
        Self::of(curve, |degrees, decimals| float(degrees[0].to_radians(), decimals + 2))
    }

    pub fn steps<T: Copy + PartialEq + ToString>(steps: &Steps<T>) -> Self {
        Self {
            update: Update::Discrete,
            values: steps.keys().map(|(tick, value)| (tick, value.to_string())).collect(),
        }
    }

    pub fn first(&self) -> Option<&str> {
        self.values.first().map(|(_, value)| value.as_str())
    }

    pub fn is_constant(&self) -> bool {
        self.values.iter().all(|(_, value)| Some(value.as_str()) == self.first())
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Track {
    /// As `node:property`.
    pub path: String,
    pub keys: Keys,
}

pub(super) struct Animation {
    pub name: String,
    pub tracks: Vec<Track>,
    pub seconds: f64,
    /// What a tick of its keys lasts.
    pub seconds_per_tick: f64,
    /// Any others that it has.
    pub properties: Vec<Property>,
}

impl Animation {
    pub fn of_ticks(name: &str, tracks: Vec<Track>, ticks: u32) -> Self {
        let seconds = f64::from(ticks.max(1)) * TICK;
        Self { name: name.into(), tracks, seconds, seconds_per_tick: TICK, properties: Vec::new() }
    }

    /// Adds a track that has an audio player play a stream, and seek and stop with the animation. It must come last.
    pub fn play_from_start(&mut self, player: &str, stream: &str) {
        let clip = format!("{{\n\"end_offset\": 0.0,\n\"start_offset\": 0.0,\n\"stream\": {stream}\n}}");
        let keys = format!("{{\n\"clips\": [{clip}],\n\"times\": PackedFloat32Array(0)\n}}");
        let track = [
            ("type", string("audio")),
            ("path", node_path(player)),
            ("keys", keys),
            ("use_blend", "true".into()),
        ];
        let index = self.tracks.len();
        self.properties.extend(track.map(|(key, value)| (format!("tracks/{index}/{key}"), value)));
    }

    fn properties(&self) -> Vec<Property> {
        let mut properties = vec![
            property("resource_name", string(&self.name)),
            property("length", float(self.seconds, TIME_DECIMALS)),
        ];
        for (index, Track { path, keys }) in self.tracks.iter().enumerate() {
            let list = |write: &dyn Fn(&(f64, String)) -> String| {
                Vec::from_iter(keys.values.iter().map(write)).join(",")
            };
            let times = list(&|(tick, _)| decimal(tick * self.seconds_per_tick, TIME_DECIMALS));
            let transitions = list(&|_| "1".into());
            let values = list(&|(_, value)| value.clone());
            let update = keys.update as u8;
            let keys = format!(
                "{{\n\"times\": PackedFloat32Array({times}),\n\"transitions\": PackedFloat32Array({transitions}),\n\
                 \"update\": {update},\n\"values\": [{values}]\n}}"
            );
            for (key, value) in [("type", string("value")), ("path", node_path(path)), ("keys", keys)] {
                properties.push((format!("tracks/{index}/{key}"), value));
            }
        }
        properties.extend_from_slice(&self.properties);
        properties
    }
}

/// Begins a child of the root that plays the animations.
pub(super) fn add_player(scene: &mut Tscn, name: &str, animations: &[Animation]) {
    let mut entry = |animation: &Animation| {
        format!("&{}: {}", string(&animation.name), scene.resource("Animation", &animation.properties()))
    };
    let entries: Vec<_> = animations.iter().map(&mut entry).collect();
    let library =
        scene.resource("AnimationLibrary", &[property("_data", format!("{{\n{}\n}}", entries.join(",\n")))]);
    scene.node(ROOT, name, "AnimationPlayer");
    scene.set("libraries", format!("{{\n&\"\": {library}\n}}"));
}
