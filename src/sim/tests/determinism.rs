//! Pauses, copies, takes and edits change nothing that has been played.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::sim::Status;

const TICKS: u32 = 560;

/// Walks, speaks, pushes a ball, falls off a ledge, lands, ragdolls and recovers.
fn eventful() -> Run {
    let queue = [walk(260.0), say("Oof", 0.4), walk(420.0), plain("ragdoll"), plain("recover"), walk(0.0)];
    let objects = [
        floor(),
        terrain("ledge", "ground", [0.0, -150.0], [1.0, 1.0]),
        area("gate", 330.0),
        prop("ball", "ball", "rubber", 400.0, -300.0),
        figure("a", 0.0, -180.0, &queue),
    ];
    start(&objects, &[rule("r", json!({"type": "entered_area", "source_id": "a"}), &[say("Gate", 0.3)])])
}

fn random_edit(rng: &mut Rng, serial: u32) -> Value {
    // Every action is unlike any other, so that a replay would show.
    let unique = f64::from(serial);
    let action = [
        walk(unique % 500.0 + unique / 1e3),
        say(&format!("{serial}"), 0.2),
        plain("ragdoll"),
        plain("recover"),
    ][rng.usize(..4)]
    .clone();
    let index = rng.usize(..6);
    let to = rng.usize(..6);
    match rng.u8(..16) {
        0 => json!({"op": "clear"}),
        1 => {
            json!({"op": "add_rule", "rule": rule(&format!("r{serial}"), json!({"type": "arrived"}), &[wait(0.1)])})
        }
        2..5 => json!({"op": "remove", "index": index}),
        5..7 => json!({"op": "move", "index": index, "to": to}),
        7..10 => json!({"op": "replace", "index": index, "action": action}),
        10..13 => json!({"op": "insert", "index": index, "action": action}),
        _ => json!({"op": "append", "action": action}),
    }
}

#[test]
fn pauses_copies_and_takes_change_nothing() {
    let mut interrupted_while = BTreeSet::new();
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let mut unbroken = eventful();
        let mut broken = eventful();
        for tick in 0..TICKS {
            if seed >= 2 && rng.u8(..40) == 0 {
                let edit = random_edit(&mut rng, tick);
                assert_eq!(unbroken.direct(edit.clone()), broken.direct(edit));
            }
            match rng.u16(..200) {
                0 => broken = through_a_take(broken),
                1..40 => broken = broken.clone(),
                40..80 => {
                    broken.pause();
                    assert_eq!((broken.advance(), broken.tick()), (vec![], tick));
                }
                _ => {}
            }
            let actor = broken.a();
            let landing = broken.a().body.is_landing();
            interrupted_while.insert((
                actor.body.posture(),
                actor.body.is_airborne(),
                landing,
                actor.speech().is_some(),
            ));
            broken.resume();
            assert_eq!(broken.advance(), unbroken.step(), "seed {seed}, tick {tick}");
            assert_eq!(broken.state_hash(), unbroken.state_hash(), "seed {seed}, tick {tick}");
        }
    }
    use Posture::{Animated, Ragdoll, Recovering};
    for state in [
        (Animated, true, false, false),
        (Animated, false, true, false),
        (Animated, false, false, true),
        (Ragdoll, false, false, false),
        (Recovering, false, false, false),
    ] {
        assert!(interrupted_while.contains(&state), "{state:?}");
    }
}

#[test]
fn under_random_edits_nothing_consumed_is_played_again() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut run = eventful();
        let mut consumed = BTreeSet::new();
        let mut finished = BTreeSet::new();
        for tick in 0..TICKS {
            if rng.u8(..12) == 0 {
                let _ = run.direct(random_edit(&mut rng, tick));
            }
            for action in actions_of(&run.step(), "action_finished").into_iter().filter(|action| {
                action.starts_with(['s', 'w']) && !action.starts_with("wait") && !action.contains("Gate")
            }) {
                assert!(finished.insert(action), "seed {seed}");
            }
            let entries = run.a().queue.entries();
            assert!(entries.iter().all(|entry| entry.status.is_consumed() || !consumed.contains(&entry.id)));
            assert!(
                entries
                    .is_sorted_by_key(|entry| (!entry.status.is_consumed(), entry.status == Status::Pending))
            );
            consumed.extend(entries.iter().filter(|entry| entry.status.is_consumed()).map(|entry| entry.id));
        }
        let actions = |run: &Run| {
            run.a().queue.entries().iter().map(|entry| entry.step.action.clone()).collect::<Vec<_>>()
        };
        let edited = actions(&run);
        let rules = run.rules().len();
        run.reset();
        assert_eq!((actions(&run), run.rules().len()), (edited, rules));
    }
}
