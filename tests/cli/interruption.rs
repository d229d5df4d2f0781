//! Whatever stops a rewrite, each file is whole: old or new.
#![cfg(unix)]

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::support::{Sandbox, bar, finish, pretty};

/// A prop of about 20 KB before and after `normalize`.
fn old_and_new(sandbox: &Sandbox) -> (String, String) {
    let mut prop = bar(json!({"Grip": {"role": "GRIP", "rotation_deg": 450}}));
    prop["notes"] = json!("long ".repeat(4000));
    let old = pretty(&prop);
    let new = finish(&mut sandbox.command("normalize -"), old.as_bytes()).exits(0).stdout;
    assert_ne!(old, new);
    (old, new)
}

#[test]
fn a_killed_normalize_leaves_every_file_whole() {
    let kills: usize = std::env::var("STICKSTAGE_KILLS").map_or(10, |kills| kills.parse().unwrap());
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let (old, new) = old_and_new(&sandbox);
    let names: Vec<_> = (0..200).map(|index| format!("props/{index:05}.prop")).collect();
    let mut repaired: Vec<_> = names.iter().collect();
    let (mut attempts, mut cut_short) = (0, 0);
    // Only a kill that lands between the first write and the last shows anything.
    while cut_short < kills {
        attempts += 1;
        assert!(attempts <= kills * 30, "only {cut_short} of {attempts} kills landed part-way");
        for name in &repaired {
            sandbox.write(name, &old);
        }
        let mut child = sandbox.command("normalize props").stdout(Stdio::null()).spawn().unwrap();
        let watched = &names[rng.usize(..names.len() / 4)];
        while sandbox.text(watched) == old && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(rng.u64(..500)));
        }
        child.kill().unwrap();
        let was_killed = child.wait().unwrap().code().is_none();
        repaired = names.iter().filter(|name| sandbox.text(name) != old).collect();
        assert!(repaired.iter().all(|name| sandbox.text(name) == new));
        if was_killed && (1..names.len()).contains(&repaired.len()) {
            cut_short += 1;
        }
    }
    // Nothing that a killed run left behind is taken for a prop.
    let report = sandbox.run("normalize props --format json").exits(0).json();
    assert_eq!(report.as_array().unwrap().len(), names.len());
    assert!(names.iter().all(|name| sandbox.text(name) == new));
}

#[test]
fn a_write_that_fails_part_way_says_so_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let (old, _) = old_and_new(&sandbox);
    sandbox.write("big.prop", &old).write("small.prop", r#"{"version": "1.0"}"#).write("a.png", "");
    for (args, file) in [("normalize", "big.prop"), ("preview big.prop -o a.png", "a.png")] {
        let mut limited = Command::new("sh");
        limited.args(["-c", &format!("ulimit -f 4; exec \"$0\" {args}"), env!("CARGO_BIN_EXE_stickstage")]);
        finish(limited.current_dir(sandbox.path("")), b"").exits(2).complains(file).complains("too large");
    }
    assert_eq!([sandbox.text("big.prop"), sandbox.text("a.png")], [old, String::new()]);
    assert!(sandbox.text("small.prop").contains("origin"));
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 3);
}
