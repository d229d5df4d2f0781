use serde_json::{Value, json};

use crate::support::{Output, Sandbox, anchor, bar, column, pretty};

fn merge(versions: [&str; 3], options: &str) -> (Output, String) {
    let sandbox = Sandbox::new();
    for (name, text) in ["base", "ours", "theirs"].into_iter().zip(versions) {
        sandbox.write(name, text);
    }
    (sandbox.run(&format!("merge base ours theirs {options}")), sandbox.text("ours"))
}

/// The file as it is once every conflict is settled for one side.
fn settled(marked: &str, side: &str) -> Value {
    let (mut inside, mut kept) = (None, String::new());
    for line in marked.lines() {
        match line {
            "<<<<<<< ours" => inside = Some("ours"),
            "=======" => inside = Some("theirs"),
            ">>>>>>> theirs" => inside = None,
            _ if inside.is_none_or(|inside| inside == side) => kept += line,
            _ => {}
        }
    }
    serde_json::from_str(&kept).unwrap_or_else(|error| panic!("{error}:\n{marked}"))
}

/// A repository with one prop, which git merges with stickstage.
fn with_driver() -> Sandbox {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    sandbox.write(".gitattributes", "*.prop merge=stickstage\n").commit();
    let binary = env!("CARGO_BIN_EXE_stickstage").replace('\\', "/");
    let driver =
        format!("[merge \"stickstage\"]\ndriver = '{binary}' merge %O %A %B --name %P --marker-size %L\n");
    sandbox.write(".git/config", sandbox.text(".git/config") + &driver);
    sandbox
}

#[test]
fn git_merges_two_branches_that_each_add_an_anchor() {
    let sandbox = with_driver();
    let (ours, theirs) = ("anchor add sword.prop charm --at 0,63", "anchor add sword.prop notch --at 0,-9");

    sandbox.git("switch -c other");
    sandbox.run(theirs).exits(0);
    sandbox.commit().git("switch main");
    sandbox.run(ours).exits(0);
    sandbox.commit().git("merge other -m merged");

    let in_turn = Sandbox::with(&["props/sword.prop"]);
    in_turn.run(ours).exits(0);
    in_turn.run(theirs).exits(0);
    assert_eq!(sandbox.text("sword.prop"), in_turn.text("sword.prop"));
}

#[test]
fn our_layout_is_kept_whatever_theirs_is() {
    let base = r#"{"version": "1.0", "metadata": {"a": 1}}"#;
    let ours = "\u{feff}{\r\n\t\"version\": \"1.0\",\r\n\t\"metadata\": {\r\n\t\t\"a\": 1.50\r\n\t}\r\n}";
    let theirs = "{\n  \"metadata\": {\n    \"a\": 1.0,\n    \"b\": {\n      \"c\": 2\n    }\n  },\n  \"version\": \"1.0\"\n}\n";
    let (output, merged) = merge([base, ours, theirs], "");
    output.exits(0);
    assert_eq!(merged, ours.replace("1.50", "1.50,\r\n\t\t\"b\": {\r\n\t\t\t\"c\": 2\r\n\t\t}"));
}

#[test]
fn a_conflict_is_named_and_both_sides_can_be_had() {
    let version = |x, name: &str| {
        let mut prop = bar(json!({"tip": anchor("impact", x, 0.0, 0.0)}));
        prop["prop_name"] = json!(name);
        prop
    };
    let texts = [version(1.0, "Bar"), version(2.0, "Bar"), version(3.0, "Rod")].map(|prop| pretty(&prop));
    let versions = [0, 1, 2].map(|index| texts[index].as_str());
    let (output, marked) = merge(versions, "--name props/bar.prop");
    output.exits(1).complains(
        "props/bar.prop: conflict in `x` of anchor `tip`: it was 1.0; ours is 2.0, and theirs is 3.0",
    );
    assert_eq!(
        [settled(&marked, "ours"), settled(&marked, "theirs")],
        [version(2.0, "Rod"), version(3.0, "Rod")]
    );
    let (output, preferred) = merge(versions, "--prefer theirs");
    assert_eq!((output.code, preferred), (0, pretty(&version(3.0, "Rod"))));
}

#[test]
fn a_side_that_is_not_json_is_merged_by_lines_with_markers_of_the_given_size() {
    let prop = |name: &str| format!("{{\n\"prop_name\": \"{name}\",\n\"version\": \"1.0\"\n}}\n");
    let broken = prop("Rod").replace(',', "");
    let (output, marked) = merge([&prop("Bar"), &prop("Pole"), &broken], "--marker-size 9");
    output.exits(1).complains("theirs");
    let clash =
        "<<<<<<<<< ours\n\"prop_name\": \"Pole\",\n=========\n\"prop_name\": \"Rod\"\n>>>>>>>>> theirs\n";
    assert_eq!(marked, format!("{{\n{clash}\"version\": \"1.0\"\n}}\n"));
}

#[test]
fn a_criss_cross_merge_in_git_shows_both_branches() {
    let sandbox = with_driver();
    let rename = |name: &str| sandbox.run(&format!("set sword.prop --name {name}")).exits(0);
    sandbox.git("branch other");
    rename("Ours");
    sandbox.commit().git("tag first");
    sandbox.git("switch other");
    rename("Theirs");
    sandbox.commit().git("tag second");
    // Each branch merges the other, and settles the conflict its own way.
    for (branch, merged) in [("other", "first"), ("main", "second")] {
        sandbox.git(&format!("switch {branch}"));
        sandbox.git(&format!("merge -s ours {merged} -m crossed"));
    }
    sandbox.try_git("merge other").exits(1);
    let marked = sandbox.text("sword.prop");
    assert_eq!(["ours", "theirs"].map(|side| settled(&marked, side)["prop_name"].take()), ["Ours", "Theirs"]);
}

#[test]
fn a_pairing_or_a_place_that_would_be_a_guess_is_a_conflict() {
    let sandbox = Sandbox::with(&["tests/fixtures/merging"]);
    for (case, extension) in [("yell", "scene"), ("typo", "scene"), ("moved", "prop")] {
        let [base, ours, theirs] = ["base", "ours", "theirs"]
            .map(|side| sandbox.text(&format!("merging/{case}-{side}.{extension}")));
        for [first, second] in [[&ours, &theirs], [&theirs, &ours]] {
            let (output, marked) = merge([&base, first, second], "");
            assert_eq!(output.code, 1, "{case}: {marked}");
            let whole = |text: &str| serde_json::from_str::<Value>(text).unwrap();
            assert_eq!([settled(&marked, "ours"), settled(&marked, "theirs")], [whole(first), whole(second)]);
        }
    }
}

#[test]
fn waypoints_that_may_each_have_moved_on_by_one_are_not_guessed_at() {
    let walking = |xs: &[i32]| {
        let walk = |x| json!({"type": "walk_to", "target": {"x": x, "y": 0}});
        let mut scene = scene(&["a"], json!([]));
        scene["objects"][0]["action_queue"] = xs.iter().map(walk).collect();
        pretty(&scene)
    };
    let base = walking(&[100, 200, 300]);
    for theirs in [&[100, 250, 300][..], &[100, 300], &[100, 200, 900, 300]] {
        for ours in [[200, 300, 400], [0, 100, 200]] {
            merge([&base, &walking(&ours), &walking(theirs)], "").0.exits(1);
        }
    }
    let (output, merged) = merge([&base, &walking(&[200, 300]), &walking(&[100, 200, 350])], "");
    assert_eq!((output.code, merged), (0, walking(&[200, 350])));
}

#[test]
fn an_anchor_added_while_the_whole_prop_moved_is_a_conflict() {
    let version = |command: &str| {
        let sandbox = Sandbox::with(&["props/sword.prop"]);
        sandbox.run(&command.replace("{}", "sword.prop")).exits(0);
        sandbox.text("sword.prop")
    };
    let base = version("validate {}");
    let added = version("anchor add {} charm --at 3,63");
    for transform in ["--scale 2", "--rotate 90", "--mirror x", "--origin 0,40"] {
        let moved = version(&format!("transform {{}} {transform}"));
        merge([&base, &added, &moved], "").0.exits(1).complains("moves the whole prop");
        merge([&base, &version("set {} --material wood"), &moved], "").0.exits(0);
    }
}

#[test]
fn two_shots_added_at_one_time_are_a_conflict() {
    let filmed = |shots: Value| {
        let mut scene = scene(&["a", "b"], json!([]));
        scene["camera"] = shots;
        pretty(&scene)
    };
    let [ours, theirs] = ["a", "b"].map(|id| filmed(json!([{"at": 2, "follow": [id]}])));
    merge([&filmed(json!([])), &ours, &theirs], "").0.exits(1);
    let both = filmed(json!([{"at": 2, "follow": ["a"]}, {"at": 2, "follow": ["b"]}]));
    Sandbox::new().write("a.scene", both).run("validate --strict").exits(1).says("simultaneous-shots");
}

fn scene(objects: &[&str], rules: Value) -> Value {
    let object = |id| json!({"id": id, "type": "stickman", "position": {"x": 0, "y": 0}, "action_queue": []});
    json!({"version": "1.0", "objects": Vec::from_iter(objects.iter().map(object)), "rules": rules})
}

#[test]
fn changes_that_only_clash_in_meaning_are_conflicts() {
    let base = scene(&["a", "b"], json!([]));
    let rule = json!({"id": "r", "trigger": {"type": "action_finished", "source_id": "b"},
        "actions": [{"type": "ragdoll", "target_id": "a"}]});
    let queued = |action: &str| {
        let mut scene = base.clone();
        scene["objects"][0]["action_queue"] = json!([{"type": action}]);
        scene
    };
    for (ours, theirs, place) in [
        (scene(&["a"], json!([])), scene(&["a", "b"], json!([rule])), "line "),
        (queued("ragdoll"), queued("recover"), "`action_queue` of object `a`"),
        (queued("ragdoll"), scene(&["b"], json!([])), "object `a`"),
    ] {
        let (output, _) = merge([&pretty(&base), &pretty(&ours), &pretty(&theirs)], "--format json");
        let report = output.exits(1).json();
        let places = column(&report["conflicts"], "place");
        assert!(places.len() == 1 && places[0].as_str().unwrap().starts_with(place), "{report}");
    }
}

/// Makes one edit, and gives the number that marks it, which is nowhere else in any version.
fn edit(file: &mut Value, mark: u32, random: &mut fastrand::Rng) -> Option<u32> {
    let keys = if file["objects"].is_array() { ["objects", "metadata"] } else { ["shapes", "anchors"] };
    match &mut file[random.choice(keys).unwrap()] {
        Value::Array(items) => {
            let index = random.usize(..items.len());
            match random.u8(..5) {
                0 => items.insert(index, json!({"id": format!("new{mark}"), "type": "area"})),
                1 if !items[index].to_string().contains("7770") => return (items.remove(index), None).1,
                2 => {
                    let moved = items.remove(index);
                    items.insert(random.usize(..=items.len()), moved);
                    return None;
                }
                _ => return set_once(&mut items[index][random.choice(["u", "v"]).unwrap()], mark),
            }
        }
        table => {
            let entry = &mut table[random.choice(["tip", "primary_grip", "one", "two"]).unwrap()];
            return set_once(&mut entry[random.choice(["x", "y"]).unwrap()], mark);
        }
    }
    Some(mark)
}

fn set_once(value: &mut Value, mark: u32) -> Option<u32> {
    (!value.to_string().contains("7770")).then(|| *value = json!(mark)).map(|()| mark)
}

#[test]
fn no_edit_of_a_seeded_pair_is_dropped() {
    let samples = Sandbox::with(&["props/sword.prop", "scenes/bonk.scene"]);
    let mut clean = 0;
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let base = samples.json(random.choice(["sword.prop", "bonk.scene"]).unwrap());
        let [(ours, our_marks), (theirs, their_marks)] = [777_000, 777_050].map(|first| {
            let mut file = base.clone();
            let count = random.u32(1..4);
            let marks: Vec<_> =
                (first..first + count).filter_map(|it| edit(&mut file, it, &mut random)).collect();
            (file, marks)
        });
        let (output, merged) = merge([&pretty(&base), &pretty(&ours), &theirs.to_string()], "");
        clean += usize::from(output.code == 0);
        assert!(output.code == 1 || (output.code == 0 && !merged.contains("<<<")), "seed {seed}");
        for (side, marks) in [("ours", our_marks), ("theirs", their_marks)] {
            let text = settled(&merged, side).to_string();
            for mark in marks {
                assert_eq!(
                    text.matches(&mark.to_string()).count(),
                    1,
                    "seed {seed}: {mark} of {side}\n{merged}"
                );
            }
        }
    }
    assert!((100..200).contains(&clean), "{clean} merged cleanly");
}
