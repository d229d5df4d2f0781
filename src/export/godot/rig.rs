//! A figure as a rig that a game can drive.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::animation::{Animation, Keys, Track, add_player};
use super::cutscene::QUALITY;
use super::cycles::{self, Movement, Sample};
use super::layers::LayerWriter;
use super::tscn::{ROOT, Tscn, Version, property};
use super::value::{float, string};
use crate::base::escape::is_unsafe;
use crate::base::geometry::Transform;
use crate::base::words::Keyword;
use crate::drawing::{Drawing, Stickman};
use crate::export::bake::{Baker, Quality};
use crate::model::clip::{BundledClip, Clip};
use crate::model::rig::{Face, Facing, Figure};
use crate::model::theme::Theme;

pub(super) const PLAYER: &str = "AnimationPlayer";
pub(super) const IDLE_FORWARD: &str = "idle_forward";
const IDLE: &str = "idle";
/// Godot blends every animation from the one with this name.
const RESET: &str = "RESET";
const LOOP_LINEAR: u8 = 1;

/// It faces right. Each of `clips` has its name, and takes the place of a built-in animation with that name.
pub(super) fn rig(figure: &Figure, clips: &[(String, Arc<Clip>)], theme: &Theme) -> String {
    let movements = movements(figure, clips);
    let mut scene = Tscn::new(Version::Four, &figure.name, "Stickman", "Node2D");
    let resting = Movement {
        samples: movements[IDLE].samples[..1].into(),
        loops: false,
        facts: Vec::new(),
        ..movements[IDLE]
    };
    let rest = tracks(&mut scene, figure, &resting, theme);
    // Every movement has the same nodes, so they are kept only the once.
    let mut spare = Tscn::new(Version::Four, "", "", "");
    let mut animations: Vec<_> = movements
        .iter()
        .map(|(name, movement)| animation(name, movement, tracks(&mut spare, figure, movement, theme)))
        .collect();
    animations.push(Animation::of_ticks(RESET, rest.clone(), 0));

    // Each sets whatever any of them changes, so that none leaves something behind.
    let is_at_rest = |keys: &Keys, rest: &Track| keys.is_constant() && keys.first() == rest.keys.first();
    let is_changed = |rest: &&Track| {
        let mut same_property =
            animations.iter().flat_map(|it| &it.tracks).filter(|track| track.path == rest.path);
        same_property.any(|track| !is_at_rest(&track.keys, rest))
    };
    let changed: Vec<_> = rest.iter().filter(is_changed).map(|track| track.path.clone()).collect();
    for animation in &mut animations {
        animation.tracks.retain(|track| changed.contains(&track.path));
    }
    add_player(&mut scene, PLAYER, &animations);
    scene.set("autoplay", string(IDLE));

    scene.set_on_root("metadata/height", float(figure.height(), 2));
    for pace in ["walk", "run"] {
        if let Some((_, speed)) = movements[pace].facts.first() {
            scene.set_on_root(&format!("metadata/{pace}_speed"), float(*speed, 2));
        }
    }
    scene.finish()
}

fn movements(figure: &Figure, clips: &[(String, Arc<Clip>)]) -> BTreeMap<String, Movement> {
    let [jump, jump_in_place] = cycles::jumps(figure);
    let own = [
        (IDLE, cycles::idle(figure, Facing::Right)),
        (IDLE_FORWARD, cycles::idle(figure, Facing::Forward)),
        ("walk", cycles::stride(figure, "walk")),
        ("run", cycles::stride(figure, "run")),
        ("jump", jump),
        ("jump_in_place", jump_in_place),
    ];
    let bundled =
        BundledClip::ALL.iter().map(|bundled| (bundled.name(), cycles::clip(figure, &bundled.clip())));
    let mut movements: BTreeMap<_, _> =
        own.into_iter().chain(bundled).map(|(name, movement)| (name.to_owned(), movement)).collect();
    for (name, clip) in clips {
        let allowed = name.replace(|c: char| is_unsafe(c) || "/:,[".contains(c), "_");
        let name = if allowed == RESET { format!("{allowed}_") } else { allowed };
        let loops = movements.get(&name).is_some_and(|replaced| replaced.loops);
        movements.insert(name, Movement { loops, ..cycles::clip(figure, clip) });
    }
    movements
}

/// Adds the figure's nodes to a scene, and returns a track for each of their properties.
fn tracks(scene: &mut Tscn, figure: &Figure, movement: &Movement, theme: &Theme) -> Vec<Track> {
    // Every movement must have the same nodes.
    let mut baker = Baker::new(Quality { keeps_clear: true, ..QUALITY });
    for (step, Sample { pose, look, mood }) in (0..).zip(&movement.samples) {
        let mut drawing = Drawing::new([1, 1]);
        let face = Face::of(mood.unwrap_or(figure.mood));
        Stickman { look: *look, face, ..Stickman::posed(figure, pose, movement.facing) }.draw(
            &mut drawing,
            &Transform::IDENTITY,
            theme,
            None,
        );
        baker.add_plain(step, &drawing);
    }
    let mut writer = LayerWriter { scene, links: None, tracks: Vec::new() };
    for layer in &baker.finish().0 {
        writer.add_content(ROOT, layer);
    }
    writer.tracks
}

fn animation(name: &str, movement: &Movement, tracks: Vec<Track>) -> Animation {
    let facts = movement.facts.iter().map(|(key, value)| (format!("metadata/{key}"), float(*value, 2)));
    let looping = movement.loops.then(|| property("loop_mode", LOOP_LINEAR));
    Animation {
        name: name.into(),
        tracks,
        seconds: movement.seconds,
        seconds_per_tick: movement.seconds / (movement.samples.len() - 1).max(1) as f64,
        properties: looping.into_iter().chain(facts).collect(),
    }
}
