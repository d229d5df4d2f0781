//! `validate --baseline`.

use serde_json::json;

use crate::support::{Sandbox, anchor, bar, column, finish, pretty};

fn old_library() -> Sandbox {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty", "tests/fixtures/faulty.scene"]);
    sandbox.write("lib/a.prop", pretty(&bar(json!({"tip": anchor("impakt", 0.0, 0.0, 0.0)}))));
    sandbox.run("validate --strict").exits(1);
    sandbox.run("validate --write-baseline known.json").exits(0);
    sandbox
}

#[test]
fn known_findings_are_hidden_and_counted_from_any_folder() {
    let sandbox = old_library();
    let all = sandbox.run("validate --format json").json()["diagnostics"].as_array().unwrap().len();
    let json = sandbox.run("validate --strict --baseline known.json --format json").exits(0).json();
    assert_eq!(
        [&json["baselined"], &json["diagnostics"], &json["stale"]],
        [&json!(all), &json!([]), &json!([])]
    );
    let mut command = sandbox.command("validate --strict --baseline ../known.json");
    finish(command.current_dir(sandbox.path("lib")), b"").exits(0).says("1 finding known");
}

#[test]
fn they_stay_known_through_reformatting_and_moved_lines() {
    let sandbox = old_library();
    for file in ["lib/a.prop", "faulty.scene"] {
        let mut json = sandbox.json(file);
        json.sort_all_objects();
        sandbox.write(file, format!("\n\n{json}"));
    }
    sandbox.run("anchor add lib/a.prop first --role grip --at 0,0");
    sandbox.edit("faulty.scene", |scene| {
        let floor =
            json!({"id": "added", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 9000}});
        scene["objects"].as_array_mut().unwrap().insert(0, floor);
    });
    sandbox.run("validate --strict --baseline known.json").exits(0);
}

#[test]
fn a_new_finding_of_a_known_kind_fails() {
    let sandbox = old_library();
    sandbox.edit("lib/a.prop", |prop| prop["anchors"]["butt"] = anchor("impakt", 0.0, 0.0, 0.0));
    let json = sandbox.run("validate --strict --baseline known.json --format json").exits(1).json();
    assert_eq!(column(&json["diagnostics"], "pointer"), ["/anchors/butt/role"]);
}

#[test]
fn a_mended_finding_is_reported_and_then_forgotten() {
    let sandbox = old_library();
    sandbox.replace("lib/a.prop", "impakt", "impact");
    let output = sandbox.run("validate --strict --baseline known.json").exits(0);
    output.complains("no longer occurs at lib/a.prop/anchors/tip/role");
    assert_eq!(sandbox.run("validate faulty --baseline known.json").exits(0).stderr, "");
    sandbox.run("validate lib --write-baseline known.json").exits(0);
    assert_eq!(sandbox.run("validate --strict --baseline known.json").exits(0).stderr, "");
}

#[test]
fn a_baseline_that_is_missing_or_damaged_exits_2() {
    let sandbox = old_library();
    sandbox.run("validate --baseline none.json").exits(2).complains("--write-baseline");
    sandbox.replace("known.json", "\"count\"", "<<<<<<<");
    sandbox.run("validate --baseline known.json").exits(2).complains("known.json").complains("line 4");
}
