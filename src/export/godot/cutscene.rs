//! A run as one animation, which needs no physics.

use serde_json::json;

use super::animation::{Animation, Keys, Track, Update, add_player};
use super::layers::LayerWriter;
use super::links::Links;
use super::sound;
use super::tscn::{ROOT, Tscn, Version};
use super::value::{self, Names, float};
use crate::drawing::Group;
use crate::export::bake::{Figures, Layer, Quality, Reel};
use crate::picture::Sequence;
use crate::sound::Track as SoundTrack;

/// A hand is at the end of five curves, whose errors together stay under half a pixel.
pub(super) const QUALITY: Quality = Quality { tolerance: 0.06, figures: Figures::Rigged, keeps_clear: false };
/// Godot's number for not blending between physics ticks, which would blur a cut.
const INTERPOLATION_OFF: u8 = 2;
const MAX_Z_INDEX: usize = 4096;

pub(super) fn cutscene(
    name: &str,
    sequence: &mut Sequence<'_>,
    sound: Option<&SoundTrack>,
    links: &mut Links<'_>,
) -> String {
    let reel = Reel::bake(sequence, QUALITY);
    let mut scene = Tscn::new(Version::Four, name, "Cutscene", "Node2D");
    let mut taken = Names::default();
    let names = layer_names(&reel.layers, &mut taken);
    let [sky, camera, player, titles] =
        ["Sky", "Camera2D", "AnimationPlayer", "Titles"].map(|name| taken.take(name));

    let stream =
        sound.filter(|track| !track.is_silent()).map(|track| links.sound(sound::stream(track).into()));

    let mut writer = LayerWriter { scene: &mut scene, links: Some(links), tracks: Vec::new() };
    writer.add_sky(&sky, reel.sky.first());
    if reel.layers.iter().any(|layer| layer.group.is_on_screen()) {
        writer.scene.node(ROOT, &titles, "CanvasLayer");
        // A card would cover the game before the cutscene is played.
        writer.scene.set("visible", false);
    }
    let stacking = Stacking::of(&reel);
    for &index in &stacking.tree_order {
        let layer = &reel.layers[index];
        let parent = if layer.group.is_on_screen() { &titles } else { ROOT };
        let node = writer.begin_in(parent, &names[index], layer);
        if stacking.is_painted[index] {
            writer.animate(
                &node,
                "z_index",
                Keys::steps(&layer.slot.map(|serial| stacking.z_of_slot[serial])),
                "0",
            );
        }
        writer.add_content(&node, layer);
    }
    writer.scene.node(ROOT, &camera, "Camera2D");
    // An enabled camera would take over a game that has none, before the cutscene is played.
    writer.scene.set("enabled", false);
    writer.animate(&camera, "position", Keys::vectors(&reel.center), "");
    let zooms = Keys::of(&reel.zoom, |zoom, decimals| value::call("Vector2", &[zoom[0]; 2], decimals));
    writer.animate(&camera, "zoom", zooms.clone(), "");

    let mut tracks = writer.tracks;
    tracks.retain(|track| !track.keys.is_constant());
    let ticks = reel.run_ticks.keys().iter().map(|key| (key.tick, float(key.values[0], 2)));
    tracks.push(Track {
        path: ".:tick".into(),
        keys: Keys { update: Update::Continuous, values: ticks.collect() },
    });
    tracks.push(Track { path: ".:zoom".into(), keys: zooms.clone() });
    let mut animation = Animation::of_ticks("run", tracks, reel.length);
    if let Some(path) = stream {
        let speaker = scene.node(ROOT, &taken.take("Sound"), "AudioStreamPlayer");
        animation.play_from_start(&speaker, &scene.external("AudioStream", path));
    }
    add_player(&mut scene, &player, &[animation]);

    let source = include_str!("scripts/cutscene.gd")
        .replace("$Camera2D", &format!("${camera}"))
        .replace("^\"Titles\"", &format!("^\"{titles}\""))
        .replace("$AnimationPlayer", &format!("${player}"));
    let script = scene.script(&source);
    scene.set_on_root("physics_interpolation_mode", INTERPOLATION_OFF);
    scene.set_on_root("script", script);
    scene.set_on_root("frame_size", value::call("Vector2", &reel.size.map(f64::from), 0));
    scene.set_on_root("zoom", zooms.first().unwrap_or_default());
    let events: Vec<_> = reel.events.iter().map(|(_, event)| value::json(&json!(event))).collect();
    scene.set_on_root("metadata/events", format!("[{}]", events.join(",\n")));
    scene.finish()
}

/// The objects have the first choice.
fn layer_names(layers: &[Layer], taken: &mut Names) -> Vec<String> {
    let objects: Vec<_> = layers.iter().filter(|layer| layer.object_id.is_some()).collect();
    let ids: Vec<_> = objects.iter().filter_map(|layer| layer.object_id.as_deref()).collect();
    let named: std::collections::BTreeMap<_, _> =
        objects.iter().map(|layer| layer.group).zip(taken.take_all(&ids)).collect();
    let of = |id, what: &str| format!("{}{what}", named.get(&Group::Entity(id)).map_or("", String::as_str));
    let name = |layer: &Layer| match layer.group {
        Group::Entity(id) => of(id, ""),
        Group::Shadow(id) => taken.take(&of(id, "Shadow")),
        Group::Glow(id) => taken.take(&of(id, "Glow")),
        Group::Spray(id) => taken.take(&of(id, "Spray")),
        Group::Joint(id) => taken.take(&format!("Joint{}", id.0)),
        Group::Bubble(id) => taken.take(&of(id, "Bubble")),
        Group::Label(id) => taken.take(&of(id, "Label")),
        Group::Decoration(index) => taken.take(&format!("Scenery{index}")),
        Group::Impacts(tick) => taken.take(&format!("Impact{tick}")),
        Group::Wall => taken.take("Wall"),
        Group::Fade => taken.take("Fade"),
        Group::Title(index) => taken.take(&format!("Title{index}")),
        _ => taken.take("Overlay"),
    };
    layers.iter().map(name).collect()
}

/// Godot paints in the order of the tree, within each `z_index`. That is raised only where a layer changes depth.
struct Stacking {
    tree_order: Vec<usize>,
    /// By layer.
    is_painted: Vec<bool>,
    /// By serial number.
    z_of_slot: Vec<usize>,
}

impl Stacking {
    fn of(reel: &Reel) -> Self {
        let mut places = vec![None; reel.layers.len()];
        let mut tree_order = Vec::new();
        let mut z_of_slot = vec![0; reel.slots.len()];
        let mut z = 0;
        let mut last_place = 0;
        for slot in &reel.slots {
            let place = *places[slot.layer].get_or_insert_with(|| {
                tree_order.push(slot.layer);
                tree_order.len() - 1
            });
            z += usize::from(place < last_place);
            last_place = place;
            z_of_slot[slot.serial] = z.min(MAX_Z_INDEX);
        }
        tree_order.extend((0..places.len()).filter(|layer| places[*layer].is_none()));
        Self { tree_order, is_painted: places.iter().map(Option::is_some).collect(), z_of_slot }
    }
}
