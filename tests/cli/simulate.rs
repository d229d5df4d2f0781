use std::io::Cursor;

use serde_json::{Value, json};

use crate::support::{Sandbox, column};

fn samples() -> Sandbox {
    Sandbox::with(&["scenes", "props"])
}

fn simulate(sandbox: &Sandbox, args: &str) -> Value {
    sandbox.run(&format!("simulate --format json {args}")).exits(0).json()
}

#[test]
fn the_samples_are_clean_and_always_end_the_same_way() {
    let sandbox = samples();
    sandbox.run("validate --strict scenes").exits(0);
    let ending = |name| {
        let report = simulate(&sandbox, &format!("scenes/{name}.scene"));
        format!("{name} {} {}\n", report["tick"], report["hash"])
    };
    insta::assert_snapshot!(
        [
            "bonk",
            "follow_the_leader",
            "greeting",
            "hammer_time",
            "moving_day",
            "night_watch",
            "over_the_hill"
        ]
        .map(ending)
        .concat()
    );
}

#[test]
fn a_pause_reports_places_statuses_and_events() {
    let sandbox = samples();
    let report = simulate(&sandbox, "scenes/greeting.scene --pause-at 3.26");
    assert_eq!((&report["tick"], &report["timestamp"]), (&json!(196), &json!("00:03.26")));
    let sam = &report["objects"]["sam"];
    assert_eq!([&sam["x"], &sam["y"], &sam["posture"]], [&json!(700.0), &json!(650.0), &json!("animated")]);
    assert_eq!(column(&sam["queue"], "status")[..3], ["completed", "active", "pending"]);
    let entered =
        report["events"].as_array().unwrap().iter().find(|event| event["type"] == "entered_area").unwrap();
    assert_eq!([&entered["source_id"], &entered["target_id"]], ["sam", "gate"]);
    assert_eq!(
        simulate(&sandbox, "scenes/greeting.scene --pause-at 0")["objects"]["sam"]["queue"][0]["status"],
        "not_started"
    );
    sandbox
        .run("simulate scenes/greeting.scene --limit 1")
        .exits(0)
        .says("active       walk_to (700, 650)")
        .complains("--limit");
    sandbox.run("simulate scenes/greeting.scene --pause-at 3601").exits(2).complains("one simulated hour");
}

#[test]
fn a_take_resumes_in_another_process_without_its_files() {
    let sandbox = samples();
    let edits = "--edits scenes/greeting.edits.json";
    let unbroken = simulate(&sandbox, &format!("scenes/greeting.scene {edits}"));
    simulate(&sandbox, &format!("scenes/greeting.scene {edits} --pause-at 4.25 --save-take a.take"));
    assert_eq!(simulate(&sandbox, &format!("a.take {edits}")), unbroken);
    std::fs::remove_dir_all(sandbox.path("props")).unwrap();
    std::fs::remove_dir_all(sandbox.path("scenes")).unwrap();
    assert_eq!(sandbox.run("simulate a.take").exits(0).stderr, "");
    assert_eq!(simulate(&sandbox, "a.take"), unbroken);

    sandbox.write("past.json", r#"[{"at": 1, "op": "clear", "actor": "sam"}]"#);
    sandbox.run("simulate a.take --edits past.json").exits(1).complains("already played to 00:04.25");
    sandbox.write("b.take", sandbox.text("a.take").replace("\"tick\": 255", "\"tick\": 256"));
    sandbox.run("simulate b.take").exits(0).complains("may not be the one that was saved");
    sandbox.write("c.take", sandbox.text("a.take").replacen("\"1.0\"", "\"7.0\"", 1));
    sandbox.run("simulate c.take").exits(1).complains("take version \"7.0\"");
}

#[test]
fn a_saved_scene_differs_only_by_the_edits() {
    let sandbox = samples();
    let before = sandbox.text("scenes/greeting.scene");
    sandbox.write("e.json", r#"[{"at": 1, "op": "replace", "actor": "sam", "index": 2, "action": {"type": "wait", "duration": 7}}]"#);
    simulate(&sandbox, "scenes/greeting.scene --pause-at 2 --edits e.json --save-scene scenes/b.scene");
    assert_eq!(sandbox.text("scenes/b.scene"), before.replace(r#""duration": 2}"#, r#""duration": 7}"#));

    simulate(&sandbox, "scenes/greeting.scene --pause-at 0 --save-scene far/away/c.scene");
    sandbox.run("validate --strict far").exits(0);
}

#[test]
fn a_refused_edit_says_why_and_the_run_goes_on() {
    let sandbox = samples();
    sandbox.write(
        "e.json",
        r#"[{"at": 4, "op": "replace", "actor": "sam", "index": 0, "action": {"type": "ragdoll"}}]"#,
    );
    sandbox
        .run("simulate scenes/greeting.scene --edits e.json")
        .exits(1)
        .complains("00:04.00 is refused: action 0 is already completed")
        .says("At rest");
    sandbox.write("e.json", r#"[{"at": 4, "op": "clear", "actor": "smam"}]"#);
    sandbox
        .run("simulate scenes/greeting.scene --edits e.json")
        .exits(1)
        .complains("e.json:1:36")
        .complains("\"sam\"");
}

#[test]
fn verify_names_the_first_tick_that_differs() {
    let sandbox = samples();
    simulate(&sandbox, "scenes/greeting.scene --pause-at 6 --trace t.jsonl");
    let lines: Vec<Value> = sandbox.text("t.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines.iter().filter(|line| line["hash"].is_string()).count(), 361);
    sandbox.run("simulate scenes/greeting.scene --verify t.jsonl").exits(0).complains("matches to tick 360");
    sandbox
        .run("simulate scenes/greeting.scene --verify t.jsonl --edits scenes/greeting.edits.json")
        .exits(1)
        .complains("tick 255 ");
}

#[test]
fn a_missing_prop_is_a_placeholder_until_it_is_back() {
    let sandbox = samples();
    let briefcase = sandbox.bytes("props/briefcase.prop");
    let play =
        "simulate scenes/greeting.scene --edits scenes/greeting.edits.json --save-scene scenes/b.scene";
    std::fs::remove_file(sandbox.path("props/briefcase.prop")).unwrap();
    sandbox.run("validate scenes/greeting.scene").exits(1).says("missing-prop");
    assert!(!sandbox.run(play).exits(0).complains("placeholder").stdout.contains("rule_fired found"));
    assert_eq!(sandbox.text("scenes/b.scene").matches("briefcase").count(), 4);

    sandbox.write("elsewhere/props/briefcase.prop", briefcase);
    sandbox.run(&format!("{play} --root elsewhere")).exits(0).says("rule_fired found");
}

#[test]
fn faults_are_reported_and_skipped_and_kept() {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty.scene"]);
    let not_found = std::io::Error::from_raw_os_error(2).to_string();
    insta::assert_snapshot!(sandbox.run("validate --format short").exits(1).stdout.replace(&not_found, "…"));
    let report = simulate(&sandbox, "faulty.scene --save-scene saved.scene");
    assert_eq!(report["objects"]["sam"]["x"], 40.0);
    assert_eq!(column(&report["objects"]["sam"]["queue"], "type"), ["dance", "wait", "walk_to"]);
    assert_eq!(sandbox.text("saved.scene"), sandbox.text("faulty.scene"));
}

#[test]
fn a_run_is_recorded_as_gif_apng_or_frames() {
    let sandbox = samples();
    let record = |options: &str| {
        simulate(&sandbox, &format!("scenes/greeting.scene --pause-at 1 --fps 10 --size 160x90 {options}"))
    };
    record("--record frames --png last.png --follow sam");
    assert_eq!(std::fs::read_dir(sandbox.path("frames")).unwrap().count(), 11);
    assert_eq!(sandbox.bytes("frames/frame_000010.png"), sandbox.bytes("last.png"));
    record("--record a.gif");
    assert_eq!(
        gif::DecodeOptions::new().read_info(Cursor::new(sandbox.bytes("a.gif"))).unwrap().into_iter().count(),
        11
    );
    record("--record a.apng --png plain.png");
    assert_eq!(
        png::Decoder::new(Cursor::new(sandbox.bytes("a.apng")))
            .read_info()
            .unwrap()
            .info()
            .animation_control
            .unwrap()
            .num_frames,
        11
    );
    record("--png overlay.png --overlay");
    assert!(sandbox.image("plain.png") != sandbox.image("overlay.png"));
    sandbox.run("simulate scenes/greeting.scene --record a.mov").exits(2).complains(".gif");
}

#[test]
fn an_unknown_bubble_style_is_drawn_as_the_standard_one() {
    let sandbox = samples();
    let frame = |style: &str| {
        sandbox.write("scenes/b.scene", sandbox.text("scenes/greeting.scene").replace("thought", style));
        simulate(&sandbox, "scenes/b.scene --pause-at 2 --size 320 --png a.png");
        sandbox.bytes("a.png")
    };
    let [standard, unknown, yell] = ["standard", "sparkly", "yell"].map(frame);
    assert!(standard == unknown && standard != yell);
}

#[test]
fn an_output_never_destroys_an_input_or_another_kind_of_asset() {
    let sandbox = samples();
    let before = sandbox.text("scenes/bonk.scene");
    simulate(&sandbox, "scenes/bonk.scene --pause-at 1 --trace t.jsonl --save-take a.take");
    for options in [
        "--trace scenes/bonk.scene",
        "--save-take scenes/bonk.scene",
        "--save-scene props/sword.prop",
        "--verify t.jsonl --trace ./t.jsonl",
    ] {
        sandbox.run(&format!("simulate scenes/bonk.scene {options}")).exits(2).complains("give a");
    }
    assert_eq!(sandbox.text("scenes/bonk.scene"), before);
    sandbox
        .run("simulate a.take --save-take a.take --save-scene b.scene")
        .exits(0)
        .complains("\"cast/sprout.stk\" is not found from there");
}
