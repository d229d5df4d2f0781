//! `test`.

use serde_json::{Value, json};
use usvg::roxmltree::Document;

use crate::support::{Output, Sandbox, column, pretty, repository};

/// Sam walks for two seconds, into an area.
fn scene(expect: Value) -> Sandbox {
    let objects = json!([
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 9, "y": 1}},
        {"id": "goal", "type": "area", "position": {"x": 400, "y": -50}, "size": {"x": 100, "y": 100}},
        {"id": "box", "type": "prop", "position": {"x": -300, "y": -48}},
        {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
         "action_queue": [{"type": "walk_to", "target": {"x": 400, "y": 0}}]},
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", pretty(&json!({"version": "1.0", "objects": objects, "expect": expect})));
    sandbox
}

fn test(expectation: Value) -> Output {
    scene(json!([expectation])).run("test")
}

#[test]
fn every_bundled_scene_has_expectations_that_hold_without_luck() {
    let scenes = Sandbox::with(&["props", "scenes"]).run("test --jitter 1 --format json").exits(0).json();
    let passed = column(&scenes, "passed");
    assert!(passed.len() > 10 && passed.iter().all(|it| **it == true), "{scenes}");
    assert!(column(&scenes, "expectations").iter().all(|count| count.as_u64() >= Some(3)));
}

#[test]
fn expectations_that_hold_pass() {
    let sandbox = scene(json!([
        {"event": {"type": "arrived", "source_id": "sam"}, "after": 2, "before": 2, "count": 1},
        {"event": {"type": "entered_area", "source_id": "sam", "target_id": "goal"}},
        {"never": {"type": "collided", "source_id": "sam", "target_id": "box"}},
        {"never": {"type": "arrived"}, "before": 1.9},
        {"object": "sam", "at": 0, "near": {"x": 0, "y": 0}, "within": 0},
        {"object": "sam", "at": 1, "near": {"x": 200, "y": 0}, "within": 1, "posture": "animated"},
        {"object": "sam", "inside": "goal", "holding": null, "facing": "right"},
        {"object": "box", "at": 30, "near": {"x": -300, "y": -48}},
    ]));
    sandbox.run("test").exits(0).says("a.scene: 8 expectations");
}

#[test]
fn a_failure_says_what_was_expected_and_the_nearest_thing_that_happened() {
    for (expectation, message) in [
        (
            json!({"event": {"type": "arrived"}, "before": 1}),
            "expected `arrived` before 1.0 s, but `arrived` came at 2.0 s",
        ),
        (
            json!({"event": {"type": "arrived"}, "count": 2}),
            "expected `arrived` 2 times, but it came 1 time, first at 2.0 s",
        ),
        (json!({"event": {"type": "impact"}}), "no `impact` came at all"),
        (
            json!({"event": {"type": "entered_area", "source_id": "box"}}),
            "the nearest is that `entered_area` came at",
        ),
        (json!({"never": {"type": "arrived"}}), "expected no `arrived`, but `arrived` came at 2.0 s"),
        (json!({"object": "sam", "at": 1, "near": {"x": 400, "y": 0}}), "it was at (200, 0), 200.0 px away"),
        (json!({"object": "sam", "posture": "ragdoll"}), "to be `ragdoll` at rest, but it was `animated`"),
        (json!({"object": "sam", "holding": "box"}), "but it was holding nothing"),
        (json!({"object": "box", "inside": "goal"}), "650.0 px outside"),
    ] {
        test(expectation).exits(1).says(message);
    }
}

#[test]
fn a_slip_in_an_expectation_fails_whatever_the_settings_allow() {
    for (expectation, message) in [
        (json!({"never": {"type": "arived"}}), "\"arrived\""),
        (json!({"never": {"type": "arrived", "source_id": "sma"}}), "\"sam\""),
        (json!({"never": {"type": "arrived", "source_id": "floor"}}), "floor"),
        (json!({"never": {"type": "blocked", "sorce_id": "sam"}}), "\"source_id\""),
        (json!({"never": {"type": "rule_fired", "rule_id": "trip"}}), "no rule has that ID"),
        (json!({"nevr": {"type": "blocked"}}), "\"never\""),
        (json!({"never": {"type": "blocked"}, "after": 3, "before": 1}), "no earlier than"),
        (json!({"object": "sam"}), "expects nothing"),
    ] {
        let sandbox = scene(json!([expectation]));
        sandbox.run("validate --strict").exits(1);
        sandbox.write("stickstage.toml", "[rules]\ndangling-reference = 'allow'\ninvalid-value = 'allow'");
        sandbox.run("test").exits(1).says(message);
        sandbox.run("simulate a.scene").exits(0);
    }
}

#[test]
fn a_misspelt_list_is_not_taken_for_a_pass() {
    let sandbox = scene(json!([{"event": {"type": "impact"}}]));
    sandbox.replace("a.scene", "\"expect\"", "\"expects\"");
    sandbox.run("test").exits(1).says("\"expect\"");
}

#[test]
fn each_format_gives_the_line() {
    let sandbox = scene(json!([{"event": {"type": "arrived"}}, {"never": {"type": "arrived"}}]));
    let line = sandbox.text("a.scene").lines().position(|line| line.contains("never")).unwrap();
    let json = sandbox.run("test --format json").exits(1).json();
    assert_eq!([&json[0]["path"], &json[0]["passed"]], [&json!("a.scene"), &json!(false)]);
    assert_eq!([&json[0]["failures"][0]["index"], &json[0]["failures"][0]["line"]], [1, line]);
    sandbox.run("test").says(&format!("a.scene:{line}: expected no"));
    sandbox.run("test --format github").exits(1).says(&format!("::error file=a.scene,line={line},"));
    let text = sandbox.run("test --format junit").exits(1).stdout;
    let xml = Document::parse(&text).unwrap();
    let failure = xml.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains(&format!("a.scene:{line}: ")));
}

#[test]
fn scenes_that_figures_once_got_wrong_pass_with_jitter() {
    let sandbox = Sandbox::with(&["props"]);
    sandbox.copy_in(&repository().join("scenes/cast"), "scenes/cast");
    sandbox.copy_in(&repository().join("tests/fixtures/acting"), "tests/fixtures/acting");
    sandbox.run("test tests --jitter 3").exits(0).says("12 scenes: 12 passed").lacks("no expectations");
}

#[test]
fn jitter_shows_what_works_only_by_luck() {
    let sandbox = scene(json!([]));
    sandbox.edit("a.scene", |scene| {
        // One ball balances on another.
        for (id, y) in [("base", -36), ("ball", -108)] {
            let ball = json!({"id": id, "type": "prop", "asset_id": "ball", "position": {"x": -600, "y": y}});
            scene["objects"].as_array_mut().unwrap().push(ball);
        }
        scene["expect"] = json!([{"object": "ball", "at": 4, "near": {"x": -600, "y": -108}}]);
    });
    sandbox.run("test").exits(0);
    let output =
        sandbox.run("test --jitter 6").exits(1).says("with jitter this fails in ").says(" of 6 runs");
    assert_eq!(output.stdout, sandbox.run("test --jitter 6 --jobs 1").stdout);

    let failure = &sandbox.run("test --jitter 6 --format json").json()[0]["failures"][0];
    let run = &failure["jitter_runs"][0];
    output.says(&format!("first in run {run}: ")).says(&format!("simulate a.scene --jitter-run {run}"));
    let ball = |options: &str| {
        let state =
            sandbox.run(&format!("simulate a.scene --pause-at 4 --format json {options}")).exits(0).json();
        ["x", "y"].map(|axis| state["objects"]["ball"][axis].as_f64().unwrap())
    };
    assert_eq!(ball("").map(f64::round), [-600.0, -108.0]);
    let [x, y] = ball(&format!("--jitter-run {run}"));
    assert!(
        failure["message"].as_str().unwrap().contains(&format!("({x:.1}, {y:.0})")),
        "{failure}: {x}, {y}"
    );
    sandbox.run("simulate a.scene --jitter-run 1 --save-take a.take").exits(2);
}

#[test]
fn what_follows_a_long_wait_or_a_late_time_is_tested() {
    let wait = json!({"type": "wait", "duration": 35});
    for queue in [json!([wait, wait, {"type": "drop"}]), json!([{"type": "drop", "at": 70}])] {
        let sandbox = scene(json!([{"never": {"type": "action_failed"}}]));
        sandbox.edit("a.scene", |scene| scene["objects"][3]["action_queue"] = queue.clone());
        sandbox.run("test").exits(1).says("came at 70");
        sandbox.run("test --limit 60").exits(0);
    }
}

#[test]
fn what_follows_a_long_walk_is_tested() {
    let walk = |x: i32| json!({"type": "walk_to", "target": {"x": x, "y": 0}});
    let mut queue = Vec::from_iter([400, 0].repeat(16).into_iter().map(walk));
    queue.push(json!({"type": "drop"}));
    let sandbox = scene(json!([{"never": {"type": "action_failed"}}]));
    sandbox.edit("a.scene", |scene| scene["objects"][3]["action_queue"] = json!(queue));
    sandbox.run("test").exits(1).says("expected no `action_failed`");
    sandbox.run("test --limit 60").exits(0);
}

#[test]
fn a_queue_that_waits_for_an_event_does_not_keep_a_restless_scene_playing() {
    let sandbox = scene(json!([{"object": "sam", "posture": "animated"}]));
    sandbox.edit("a.scene", |scene| {
        let never = json!({"type": "wait_for", "event": {"type": "fell_out"}});
        scene["objects"][3]["action_queue"] = json!([never, {"type": "drop"}]);
        let axle = json!({"x": -300, "y": -400});
        scene["objects"][2]["position"] = axle.clone();
        scene["joints"] = json!([
            {"id": "fan", "type": "hinge", "a": {"object_id": "box"}, "b": {"position": axle}, "motor": {"speed": 90}},
        ]);
    });
    sandbox.run("test").exits(1).says("still moves at 60.0 s");
}
