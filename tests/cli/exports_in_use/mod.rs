//! Exports, tried in the programs that they are for. `.ci/run` installs those, and runs these tests.

mod browser;
mod generator;
mod godot;

use std::process::Command;

use crate::support::{Output, Picture, Sandbox, finish};

/// Scenes with ticks that show bubbles of each style, a beam, a hand-over, an impact, scenery, ropes, a shot, moods,
/// costumes and a caption.
const MOMENTS: [(&str, &[u32]); 6] = [
    ("wake_up_call", &[0, 200, 625, 700]),
    ("sparring", &[60, 160, 280, 490]),
    ("special_delivery", &[0, 340, 560, 680, 800, 830, 1000]),
    ("night_watch", &[140, 290]),
    ("greeting", &[170, 240, 300, 500]),
    ("hammer_time", &[150, 470]),
];

/// A program that would go on for ever after an error is stopped.
fn run(sandbox: &Sandbox, program: &[&str], args: &str) -> Output {
    let mut command = Command::new("timeout");
    command.arg("300").args(program).args(args.split_whitespace()).current_dir(sandbox.path(""));
    for name in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
        command.env(name, sandbox.path(".home"));
    }
    finish(&mut command, b"").exits(0)
}

/// Our own frame of a bundled scene, at 1280 × 720.
fn our_frame(sandbox: &Sandbox, scene: &str, tick: u32) -> Picture {
    let seconds = f64::from(tick) / 60.0;
    sandbox.run(&format!("simulate scenes/{scene}.scene --record ours/ --fps 1 --from {seconds}")).exits(0);
    sandbox.image("ours/frame_000000.png")
}

/// Godot has no anti-aliasing, so blocks of 4 × 4 pixels are compared. Returns the mean difference of a channel,
/// and the share of blocks that are plainly different.
fn difference(ours: &Picture, theirs: &Picture) -> (f64, f64) {
    assert_eq!([ours.width, ours.height], [theirs.width, theirs.height]);
    let of_block = |(left, top): (usize, usize)| {
        let sum = |picture: &Picture, channel: usize| {
            (0..16).map(|at| f64::from(picture.at(left + at % 4, top + at / 4)[channel])).sum::<f64>()
        };
        (0..3).map(|channel| (sum(ours, channel) - sum(theirs, channel)).abs() / 16.0).fold(0.0, f64::max)
    };
    let corners =
        (0..ours.height).step_by(4).flat_map(|top| (0..ours.width).step_by(4).map(move |left| (left, top)));
    let blocks: Vec<_> = corners.map(of_block).collect();
    let count = blocks.len() as f64;
    (blocks.iter().sum::<f64>() / count, blocks.iter().filter(|block| **block > 64.0).count() as f64 / count)
}

#[track_caller]
fn assert_alike(sandbox: &Sandbox, scene: &str, tick: u32, picture: &str) {
    let (mean, share) = difference(&our_frame(sandbox, scene, tick), &sandbox.image(picture));
    println!("{scene} at tick {tick}: off by {mean:.2} of 255, and plainly in {:.3}%", share * 100.0);
    // Godot rounds flat colours a level differently, which is most of the mean.
    assert!(mean < 2.0 && share < 0.004, "{scene} at tick {tick}: {mean}, {share}");
}
