use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Sandbox, anchor, bar, pretty};

#[test]
fn unusable_files_are_named_and_untouched_and_the_batch_goes_on() {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty"]);
    let many: Value = (0..1000).map(|index| (format!("a{index}"), json!({}))).collect();
    let points = vec![r#"{"x":0,"y":0}"#; 200_001].join(",");
    sandbox
        .write("faulty/huge.prop", vec![b' '; 16 * 1024 * 1024 + 1])
        .write("faulty/deep.prop", "[".repeat(99_999));
    sandbox.write("faulty/many.prop", bar(many).to_string()).write("faulty/list.prop", "[]");
    sandbox.write(
        "faulty/points.prop",
        format!(r#"{{"version":1,"shapes":[{{"type":"line","points":[{points}]}}]}}"#),
    );
    sandbox.write("faulty/far.prop", pretty(&bar(json!({}))).replace("-100", "-1e99999"));
    let causes = [
        ("deep", "nested deeper"),
        ("empty", "is empty"),
        ("far", "±1,000,000"),
        ("future", "version \"2.0\""),
        ("huge", "16 MiB"),
        ("latin1", "not valid UTF-8"),
        ("list", "one JSON object"),
        ("many", "1,000 anchors"),
        ("points", "200,000 points"),
        ("truncated", "ends before"),
    ];
    let contents = || causes.map(|(name, _)| sandbox.bytes(&format!("faulty/{name}.prop")));
    let before = contents();
    for args in ["normalize faulty", "preset tool faulty --force", "thumbnail faulty -o out"] {
        let stderr = sandbox.run(args).exits(1).stderr;
        for (name, cause) in causes {
            let named = stderr
                .lines()
                .any(|line| line.contains(&format!("faulty/{name}.prop:")) && line.contains(cause));
            assert!(named, "{args} doesn't give the cause for {name}:\n{stderr}");
        }
    }
    assert!(contents() == before);
    assert!(sandbox.text("faulty/legacy.prop").contains("emitter"));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_code() {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty/anchors.prop"]);
    for (args, code) in [("validate", 1), ("normalize --check", 1), ("list", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(code), Vec::new()), "{args}");
    }
}

#[test]
fn a_heap_of_objects_is_refused_by_name_and_the_same_objects_in_a_row_play() {
    let sandbox = Sandbox::new();
    for (name, gap) in [("heap.scene", 0), ("row.scene", 100)] {
        let crates = (0..700)
            .map(|at| json!({"id": format!("c{at}"), "type": "prop", "position": {"x": at * gap, "y": 0}}));
        sandbox.write(name, pretty(&json!({"version": "1.0", "objects": crates.collect::<Value>()})));
    }
    sandbox
        .run("simulate heap.scene")
        .exits(1)
        .complains("heap.scene:5060:5")
        .complains("\"c632\", more than the limit of 200,000 pairs");
    sandbox.run("validate heap.scene").exits(0).says("crowded-scene");
    sandbox.run("simulate row.scene --pause-at 0.1").exits(0);
}

#[test]
fn a_prop_that_is_held_by_an_absurdly_distant_grip_still_has_a_place() {
    let (sandbox, place) = (Sandbox::new(), json!({"x": 0, "y": 0}));
    let scene = json!({"version": "1.0", "objects": [
        {"id": "bar", "type": "prop", "asset_id": "bar.prop", "position": place},
        {"id": "sam", "type": "stickman", "position": place, "holding": {"prop_id": "bar"},
         "action_queue": [{"type": "wait", "duration": 0.1}, {"type": "drop"}]},
    ]});
    sandbox
        .write("bar.prop", pretty(&bar(json!({"grip": anchor("grip", 0.0, -1e308, 0.0)}))))
        .write("a.scene", pretty(&scene));
    for time in ["0", "1"] {
        let bar = &sandbox.run(&format!("simulate a.scene --pause-at {time} --format json")).exits(0).json()
            ["objects"]["bar"];
        assert!(bar["y"].as_f64().is_some_and(|y| (9e5..1.1e6).contains(&y)), "{bar}");
    }
}
