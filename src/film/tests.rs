use serde_json::{Value, json};

use super::*;
use crate::base::geometry::Vec2;
use crate::model::scene::Scene;
use crate::model::theme::Bundled;
use crate::sim::Player;

const SIZE: [u32; 2] = [1280, 720];

/// A figure who runs for four seconds with a hammer.
fn runner(camera: Value) -> Film {
    let at = |x: i32, y: i32| json!({"x": x, "y": y});
    let scene = json!({"version": "1.0", "camera": camera, "shadows": true, "objects": [
        {"id": "floor", "type": "terrain", "template": "ground", "position": at(1500, 30), "scale": at(20, 1)},
        {"id": "hammer", "type": "prop", "asset_id": "props/hammer.prop", "position": at(0, 0)},
        {"id": "a", "type": "stickman", "position": at(0, 0), "holding": {"prop_id": "hammer"},
         "action_queue": [{"type": "walk_to", "pace": "run", "target": at(3400, 0)}]},
    ]});
    let player = Player::new(&Scene::parse(&scene.to_string(), "a.scene").unwrap().0);
    let camera = Camera::of_scene(&player, 300, aspect(SIZE), &Bundled::Dark.theme(), Overlay::Hidden);
    Film::new(player, camera, Overlay::Hidden)
}

fn spread(values: &[f64]) -> f64 {
    let steps = || values.windows(2).map(|pair| pair[1] - pair[0]);
    steps().fold(f64::MIN, f64::max) - steps().fold(f64::MAX, f64::min)
}

#[test]
fn a_steady_pan_and_a_steady_run_move_in_even_steps_at_any_rate() {
    for fps in [24.0, 25.0, 50.0, 24_000.0 / 1001.0] {
        let mut film = runner(json!([{"follow": ["a"], "zoom": 1}]));
        let frames: Vec<_> =
            (0..20).map(|frame| film.frame(120.0 + f64::from(frame) * 60.0 / fps, SIZE)).collect();
        let pans: Vec<_> = frames.iter().map(|frame| frame.view.origin.x).collect();
        let feet: Vec<_> = frames.iter().map(|frame| frame.still.entities[1].transform.origin.x).collect();
        assert!(pans[0] - pans[1] > 5.0 && spread(&pans) < 0.01 && spread(&feet) < 0.01, "{fps}: {pans:?}");
    }
}

#[test]
fn a_held_prop_stays_in_the_hand_between_ticks() {
    let mut film = runner(json!("auto"));
    for ticks in (0..200).map(|step| f64::from(step) * 1.3) {
        let still = film.frame(ticks, SIZE).still;
        let Entity { art: Art::Prop { prop, .. }, transform, .. } = &still.entities[0] else { panic!() };
        let (_, figure) = still.figures().next().unwrap();
        let grip = transform.apply(prop.anchor("primary_grip").unwrap().position);
        let gap = grip.distance(figure.pose.wrist(&figure.figure, crate::Hand::Right));
        assert!(gap < 1.5, "{gap} px at {ticks}");
    }
}

#[test]
fn no_frame_shows_a_place_between_the_two_sides_of_a_cut() {
    let shot = |at: f64, x: f64| json!({"at": at, "position": {"x": x, "y": 0}, "zoom": 1});
    let mut film = runner(json!([shot(0.0, 0.0), shot(1.0, 5000.0)]));
    let middle = Vec2::new(640.0, 360.0);
    let centers = [59.0, 59.5, 59.99, 60.0, 60.5]
        .map(|ticks| film.frame(ticks, SIZE).view.inverse().apply(middle).x.round());
    assert_eq!(centers, [0.0, 0.0, 0.0, 5000.0, 5000.0]);
}

#[test]
fn going_back_gives_the_same_frame_again() {
    let mut film = runner(json!("auto"));
    let places = [40.25, 200.0, 40.25].map(|ticks| film.frame(ticks, SIZE).still.entities[0].transform);
    assert!(places[0] == places[2] && places[0] != places[1]);
}
