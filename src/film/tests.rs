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
    Rehearsal::film(&player, 300, aspect(SIZE), &Bundled::Dark.theme(), Overlay::Hidden)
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

/// Two figures who stand apart and take turns to speak, for two seconds each.
fn dialogue(gap: f64, camera: Value, aspect: f64) -> Track {
    let say = json!({"type": "speak", "text": "Is this the way to the station?", "duration": 2});
    let wait = json!({"type": "wait", "duration": 2});
    let figure = |id, x, queue| json!({"id": id, "type": "stickman", "position": {"x": x, "y": 0}, "action_queue": queue});
    let scene = json!({"version": "1.0", "camera": camera, "objects": [
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 20, "y": 1}},
        figure("a", 0.0, json!([say, wait, say])),
        figure("b", gap, json!([wait, say])),
    ]});
    let player = Player::new(&Scene::parse(&scene.to_string(), "a.scene").unwrap().0);
    let film = Rehearsal::film(&player, 360, aspect, &Bundled::Dark.theme(), Overlay::Hidden);
    let Camera::Directed(track) = film.camera else { panic!("it has no shots") };
    track
}

#[test]
fn in_still_dialogue_the_camera_holds_large_figures_and_moves_only_by_cuts() {
    let stature = crate::model::rig::Figure::default().height();
    let mut rng = fastrand::Rng::with_seed(1);
    for aspect in [9.0 / 16.0, 1.0, 16.0 / 9.0].repeat(4) {
        let gap = 120.0 + rng.f64() * 1500.0;
        let track = dialogue(gap, json!("auto"), aspect);
        for tick in 1..=360 {
            let [before, now] = [tick - 1, tick].map(|tick| track.at(tick));
            let moved = now.center.distance(before.center) + (now.height - before.height).abs();
            assert!(track.cuts_at(tick) || moved < 1e-6, "{gap} px apart at {aspect}: tick {tick}");
            assert!(stature / now.height > 0.36, "{gap} px apart at {aspect}: {now:?}");
        }
    }
}

#[test]
fn it_cuts_between_speakers_only_if_one_picture_cannot_hold_both() {
    let cuts = |aspect| {
        Vec::from_iter((1..=360).filter({
            let track = dialogue(500.0, json!("auto"), aspect);
            move |tick| track.cuts_at(*tick)
        }))
    };
    assert_eq!(cuts(9.0 / 16.0), [121, 241]);
    assert!(cuts(16.0 / 9.0).is_empty());
}

#[test]
fn each_size_of_shot_shows_more_than_the_one_before_and_keeps_the_head() {
    let crown = -crate::model::rig::Figure::default().height();
    for aspect in [9.0 / 16.0, 16.0 / 9.0] {
        let shown = ["close", "medium", "full", "wide"].map(|size| {
            dialogue(500.0, json!([{"follow": "b", "framing": size}]), aspect).at(60).bounds(aspect)
        });
        assert!(shown.is_sorted_by(|a, b| a.size().y < b.size().y), "{shown:?}");
        assert!(shown.iter().all(|it| it.min.y < crown && (it.center().x - 500.0).abs() < 15.0), "{shown:?}");
        assert!(shown[0].max.y < -50.0 && shown[2].max.y > 0.0, "{shown:?}");
    }
}

#[test]
fn a_tempo_never_goes_back_and_its_two_clocks_are_inverses() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let speeds: Vec<_> =
            (0..8).map(|step| (step * 40 + rng.u32(..=40), 0.05 + rng.f64() * 4.0)).collect();
        let tempo = Tempo::of(speeds.into_iter());
        for ticks in (0..400).map(f64::from) {
            assert!(tempo.film_ticks(ticks + 1.0) > tempo.film_ticks(ticks));
            assert!((tempo.run_ticks(tempo.film_ticks(ticks)) - ticks).abs() < 1e-9);
        }
    }
}

#[test]
fn renaming_or_removing_an_object_mends_what_waits_for_its_events() {
    let when = json!({"type": "landed", "source_id": "a"});
    let text = json!({"version": "1.0",
        "camera": [{"when": when, "follow": "a"}], "titles": [{"when": when, "text": "a"}], "fades": [{"when": when}],
        "objects": [{"id": "a", "type": "stickman", "position": {"x": 0, "y": 0}}]});
    let (scene, _) = Scene::parse(&text.to_string(), "a.scene").unwrap();
    let figure = &scene.objects()[scene.find("a").unwrap()];
    let patched = |patch| scene.contents().document.patched(&patch).to_value().unwrap();
    let renamed = patched(scene.renaming(figure, "b"));
    let removed = patched(scene.removing(figure));
    for list in ["camera", "titles", "fades"] {
        assert_eq!(renamed[list][0]["when"]["source_id"], "b");
        assert_eq!(removed[list], json!([]));
    }
}
