//! Blinking, looking, wincing and being out cold.

use super::*;
use crate::model::rig::{Face, Mood};

/// The face of the figure `a` after each of some ticks.
fn faces(mut run: Run, ticks: u32) -> Vec<Face> {
    let id = run.scene().find("a").unwrap();
    let next = |_| {
        run.step();
        run.actor(id).unwrap().face("a", run.tick())
    };
    (0..ticks).map(next).collect()
}

fn is_shut(face: &Face) -> bool {
    face.eye_height < 0.02
}

fn facing(side: &str, mut figure: Value) -> Value {
    figure["facing"] = json!(side);
    figure
}

#[test]
fn a_figure_blinks_briefly_every_few_seconds() {
    let faces = faces(solo(&[wait(40.0)]), 2100);
    let blinks = Vec::from_iter(faces.chunk_by(|a, b| is_shut(a) == is_shut(b)).filter(|it| is_shut(&it[0])));
    assert_eq!(blinks.len(), 10);
    assert!(blinks.iter().all(|blink| blink.len() <= 4));
}

#[test]
fn a_figure_looks_at_who_speaks_even_behind_it_and_then_ahead_again() {
    for side in [-1.0, 1.0] {
        let listener = facing("right", figure("a", 0.0, 0.0, &[]));
        let speaker = figure("b", 300.0 * side, 0.0, &[say("Over here", 1.0)]);
        let faces = faces(start(&[floor(), listener, speaker], &[]), 150);
        assert!(faces[50].gaze_x * side > 0.9, "{:?}", faces[50]);
        assert_eq!(faces[50].turn < -1.0, side < 0.0);
        assert!(faces[149].gaze().length() < 0.01 && faces[149].turn.abs() < 0.01);
    }
}

#[test]
fn a_figure_looks_down_at_what_it_picks_up() {
    let taker = figure("a", 0.0, 0.0, &[json!({"type": "equip", "prop_id": "mug"})]);
    let faces = faces(start(&[floor(), kit("mug", "mug", 150.0), taker], &[]), 20);
    assert!(faces[19].gaze_y > 0.5, "{:?}", faces[19]);
}

#[test]
fn a_figure_winces_when_it_is_hit_and_then_has_its_mood_again() {
    let punch = json!({"type": "play", "clip": "punch", "object_id": "a", "strength": 0.1});
    let faces =
        faces(start(&[floor(), figure("a", 0.0, 0.0, &[]), figure("b", 150.0, 0.0, &[punch])], &[]), 300);
    let wincing = faces.iter().filter(|face| face.teeth > 0.9 && is_shut(face)).count();
    assert!((30..=45).contains(&wincing), "{wincing}");
    assert!(faces[299].teeth < 0.01);
}

#[test]
fn its_eyes_are_shut_for_as_long_as_it_is_down() {
    let faces = faces(solo(&[plain("ragdoll"), wait(3.0), plain("recover")]), 600);
    assert!(faces[20..200].iter().all(is_shut));
    assert!(faces[560..].iter().any(|face| face.eye_height > 0.25));
}

#[test]
fn a_lines_mood_ends_with_it_and_an_emotes_lasts() {
    let mut line = say("...", 1.0);
    line["mood"] = json!("angry");
    let faces = faces(solo(&[json!({"type": "emote", "mood": "sad"}), line]), 120);
    assert!((faces[50].vein - Face::of(Mood::Angry).vein).abs() < 0.01 && faces[50].tear < 0.01);
    assert!(faces[119].vein < 0.01 && faces[119].tear > 0.99);
}
