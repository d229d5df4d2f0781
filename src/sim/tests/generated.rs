//! Generated scenes, checked against the invariants.
//!
//! `STICKSTAGE_SEEDS=0..5000` checks more of them than the quick slice, and `STICKSTAGE_KEEP=DIR` saves
//! each one that fails.

use std::collections::BTreeMap;

use fastrand::Rng;
use rayon::prelude::*;

use super::generator::Generated;
use super::invariants::{Invariant, Watch};
use super::*;

const LAST_TICK: u32 = 7200;

fn check(seed: u64) -> Watch {
    let scene = Generated::new(seed);
    let mut rng = Rng::with_seed(seed);
    let mut run = start(&scene.objects, &scene.rules);
    let mut watch = Watch::new(&run);
    let stop = rng.u32(1..300);
    let mut checkpoint = run.clone();
    while run.tick() == 0 || (!run.is_idle() && run.tick() < LAST_TICK) {
        let events = run.step();
        watch.after_tick(&run, &events);
        if run.tick() == stop {
            checkpoint = run.clone();
            run.pause();
            assert_eq!(run.advance(), []);
            run.resume();
        }
    }
    watch.at_end(&run);

    let mut rewound = if seed.is_multiple_of(2) { through_a_take(checkpoint) } else { checkpoint };
    rewound.play_to(run.tick());
    watch.require(rewound.state_hash() == run.state_hash(), Invariant::Repeatable, &run, String::new);

    if !watch.breaches.is_empty() {
        keep(&run, &seed.to_string());
    }
    watch
}

#[test]
fn every_invariant_holds_in_generated_scenes() {
    let watches: Vec<_> = seeds(40).into_par_iter().map(|seed| (seed, check(seed))).collect();
    let mut counts = BTreeMap::<_, u32>::new();
    for (seed, watch) in watches {
        for (invariant, detail) in watch.breaches {
            println!("{invariant:?} in seed {seed}, {detail}");
            *counts.entry(invariant).or_default() += 1;
        }
    }
    assert_eq!(counts, BTreeMap::new());
}
