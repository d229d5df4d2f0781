//! In Godot 4, which must be on the `PATH` as `godot4`. Any error or warning of Godot's fails a test.

use serde_json::{Value, json};
use stickstage::Hand::{Left, Right};
use stickstage::{Bone, Run, Scene, Vec2};

use super::{MOMENTS, assert_alike, generator, run};
use crate::support::{Sandbox, files_under, pretty, repository};

const HEADLESS: &[&str] = &["godot4", "--headless", "--fixed-fps", "60"];
const WINDOWED: &[&str] = &[
    "xvfb-run",
    "-a",
    "-s",
    "-screen 0 1280x720x24",
    "godot4",
    "--rendering-driver",
    "opengl3",
    "--audio-driver",
    "Dummy",
    "--resolution",
    "1280x720",
];
/// It is about the virtual screen, and comes before any scene is loaded.
const NO_VSYNC: &str = "WARNING: Could not set V-Sync mode";

/// With the bundled assets, and a Godot project in `game`.
fn project() -> Sandbox {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    sandbox.copy_in(&repository().join("tests/godot"), "game");
    sandbox.write("game/project.godot", "config_version=5\n").write("stickstage.toml", "");
    sandbox
}

/// Returns its standard output.
#[track_caller]
fn godot(sandbox: &Sandbox, program: &[&str], args: &str) -> String {
    let output = run(sandbox, program, &format!("--path game {args}"));
    let all = output.stderr.replace(NO_VSYNC, "") + &output.stdout;
    assert!(!all.contains("ERROR") && !all.contains("WARNING"), "{all}");
    output.stdout
}

/// What a script prints last.
#[track_caller]
fn report(sandbox: &Sandbox, args: &str) -> Value {
    serde_json::from_str(godot(sandbox, HEADLESS, &format!("-s {args}")).lines().last().unwrap()).unwrap()
}

/// Makes every mood neutral, since a mood's stance is only drawn.
fn calm(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(calm),
        Value::Object(members) => {
            members.entry("mood").and_modify(|mood| *mood = json!("neutral"));
            members.values_mut().for_each(calm);
        }
        _ => {}
    }
}

/// The bundled scenes, each of them without its breathing and its moods, and generated ones. None has its extension.
fn all_scenes(sandbox: &Sandbox, generated: u64) -> Vec<String> {
    let stems = files_under(&sandbox.path("scenes"))
        .into_iter()
        .filter_map(|name| Some(name.strip_suffix(".scene")?.to_owned()));
    let mut names = Vec::new();
    for stem in stems {
        let mut scene = sandbox.json(&format!("scenes/{stem}.scene"));
        // Without slow motion, a tick of the film is a tick of the run.
        for shot in scene.get_mut("camera").and_then(Value::as_array_mut).into_iter().flatten() {
            shot["speed"] = json!(1);
        }
        sandbox.write(&format!("scenes/{stem}.scene"), pretty(&scene));
        scene["lively"] = json!(false);
        calm(&mut scene);
        sandbox.write(&format!("scenes/{stem}_still.scene"), pretty(&scene));
        names.extend([format!("scenes/{stem}"), format!("scenes/{stem}_still")]);
    }
    for seed in 0..generated {
        sandbox.write(&format!("seed_{seed}.scene"), pretty(&generator::scene(seed)));
        names.push(format!("seed_{seed}"));
    }
    names
}

fn listed(names: &[String], extension: &str) -> String {
    names.iter().map(|name| format!(" {name}.{extension}")).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// `placed` has a node's origin, and then its point (100, -100).
fn distance(placed: &Value, first: usize, to: Vec2) -> f64 {
    let [x, y] = [number(&placed[first]) - to.x, number(&placed[first + 1]) - to.y];
    (x * x + y * y).sqrt()
}

fn joint(run: &Run, id: &str, name: &str) -> Vec2 {
    let bone = |bone| run.figure(id).unwrap().bone(bone);
    let hand = if name.starts_with("Left") { Left } else { Right };
    match name.trim_start_matches("Left").trim_start_matches("Right") {
        "Hip" => bone(Bone::Torso).0,
        "Neck" => bone(Bone::Head).0,
        "Head" => bone(Bone::Head).1,
        "Forearm" => bone(Bone::Forearm(hand)).0,
        "Hand" => bone(Bone::Forearm(hand)).1,
        "Shin" => bone(Bone::Shin(hand)).0,
        _ => bone(Bone::Shin(hand)).1,
    }
}

/// Returns the greatest distance between something in Godot and the same in the simulation.
fn compare_cutscene(sandbox: &Sandbox, name: &str) -> f64 {
    let (scene, _) = Scene::load(sandbox.path(&format!("{name}.scene"))).unwrap();
    let written = sandbox.json(&format!("{name}.scene"));
    let is_prop = |id: &str| {
        written["objects"].as_array().unwrap().iter().any(|it| it["id"] == id && it["type"] == "prop")
    };
    let played = sandbox.json(&format!("game/{name}.tscn.json"));
    let nodes: Vec<_> =
        played["nodes"].as_array().unwrap().iter().map(|node| node.as_str().unwrap()).collect();
    assert!(scene.object_ids().all(|id| nodes.contains(&id)), "{name}: {nodes:?}");

    let mut run = Run::start(&scene);
    let mut events = Vec::new();
    let mut worst = 0.0_f64;
    for (tick, placed) in played["ticks"].as_array().unwrap().iter().enumerate() {
        if tick > 0 {
            events.extend(run.step().into_iter().map(|event| json!({"heard": tick, "event": event})));
        }
        for (node, placed) in nodes.iter().zip(placed.as_array().unwrap()) {
            let off = match (node.split_once('/'), run.transform_of(node)) {
                (Some((id, part)), _) if written["lively"] == false => {
                    distance(placed, 0, joint(&run, id, part))
                }
                (None, Some(at)) if is_prop(node) => distance(placed, 0, at.origin)
                    .max(distance(placed, 2, at.apply(Vec2 { x: 100.0, y: -100.0 })) / 2.0),
                (None, Some(at)) => distance(placed, 0, at.origin),
                _ => continue,
            };
            assert!(off < 0.5, "{name}: {node} is {off} px off at tick {tick}");
            worst = worst.max(off);
        }
    }
    assert_eq!(played["events"], json!(events), "{name}");
    worst
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_cutscene_follows_the_simulation_at_every_tick_and_signals_each_event() {
    let sandbox = project();
    let names = all_scenes(&sandbox, 50);
    sandbox.run(&format!("export godot{} -o game --limit 20 --mute", listed(&names, "scene"))).exits(0);
    godot(&sandbox, HEADLESS, &format!("-s cutscenes.gd --{}", listed(&names, "tscn")));
    let worst = names.iter().map(|name| compare_cutscene(&sandbox, name)).fold(0.0, f64::max);
    println!("Nothing is more than {worst:.3} px off");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_cutscene_ends_once_however_it_is_skipped_and_has_the_camera_only_while_it_plays() {
    let sandbox = project();
    all_scenes(&sandbox, 0);
    sandbox.run("export godot scenes/greeting.scene -o game").exits(0);
    let run = sandbox.run("simulate scenes/greeting.scene --format json").exits(0).json();
    let expected = json!({
        "has_camera_before": false,
        "has_camera_after": false,
        "events": run["events"].as_array().unwrap().len(),
        "endings": 1,
        "takes_over": true,
        "gives_back_when_freed": true,
    });
    assert_eq!(report(&sandbox, "control.gd"), expected);
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_cutscene_looks_like_our_own_frames() {
    let sandbox = project();
    for (scene, ticks) in MOMENTS {
        sandbox.run(&format!("export godot scenes/{scene}.scene -o game")).exits(0);
        let listed: String = ticks.iter().map(|tick| format!(" {tick}")).collect();
        godot(&sandbox, WINDOWED, &format!("-s frames.gd -- {scene}.tscn res://frame{listed}"));
        for tick in ticks {
            assert_alike(&sandbox, scene, *tick, &format!("game/frame{tick}.png"));
        }
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_cutscene_plays_its_sound_in_step() {
    let sandbox = project();
    let cues = json!({"cues": [{"at": 1, "sound": "bonk"}]});
    sandbox.edit("scenes/bonk.scene", |scene| {
        *scene = json!({"version": "1.0", "duration": 2, "sound": cues, "objects": [scene["objects"][0]]})
    });
    sandbox.run("export godot scenes/bonk.scene -o game").exits(0);
    godot(&sandbox, WINDOWED, "--write-movie film.png --fixed-fps 10 -s whole.gd -- bonk.tscn");
    // Godot writes a header of 44 bytes, and then two channels of 32 bits at 48 kHz.
    let wav = sandbox.bytes("game/film.wav");
    let is_loud = |sample: &[u8; 4]| i32::from_le_bytes(*sample).unsigned_abs() > 1 << 26;
    let onset = wav[44..].as_chunks().0.iter().position(is_loud).unwrap() as f64 / 96_000.0;
    assert!((onset - 1.0).abs() < 0.01, "{onset}");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_level_starts_as_its_scene_does_and_stays_whole() {
    let sandbox = project();
    let mut names = all_scenes(&sandbox, 12);
    names.retain(|name| !name.starts_with("scenes/") || name.ends_with("_still"));
    sandbox.run(&format!("export godot{} -o game --as level", listed(&names, "scene"))).exits(0);
    let levels = report(&sandbox, &format!("level.gd --{}", listed(&names, "tscn")));
    for (name, level) in names.iter().zip(levels.as_array().unwrap()) {
        let run = Run::start(&Scene::load(sandbox.path(&format!("{name}.scene"))).unwrap().0);
        for object in sandbox.json(&format!("{name}.scene"))["objects"].as_array().unwrap() {
            let id = object["id"].as_str().unwrap();
            let [start, end] = ["start", "end"].map(|time| &level[time][id]);
            let placed = run.transform_of(id).unwrap();
            assert!(distance(&start["at"], 0, placed.origin) < 0.01, "{name}: {id} is at {start}");
            let class = match object["type"].as_str().unwrap() {
                "terrain" => "StaticBody2D",
                "area" => "Area2D",
                "prop" => "RigidBody2D",
                _ => "Node2D",
            };
            assert_eq!(start["class"], class, "{name}: {id}");
            if let Some(held) = object["holding"]["prop_id"].as_str() {
                assert!(level["end"][held]["parent"].as_str().unwrap().ends_with("Hand"), "{name}: {held}");
            }
            if class == "RigidBody2D" {
                let corner = placed.apply(Vec2 { x: 100.0, y: -100.0 });
                assert!(distance(&start["at"], 2, corner) < 0.01, "{name}: {id} is turned as {start}");
                let origin = Vec2 { x: number(&end["at"][0]), y: number(&end["at"][1]) };
                let size = distance(&start["at"], 2, placed.origin);
                assert!(
                    (distance(&end["at"], 2, origin) / size - 1.0).abs() < 0.01,
                    "{name}: {id} has changed size"
                );
            }
        }
    }
    let moving_day = &levels[names.iter().position(|name| name.contains("moving_day")).unwrap()];
    for (id, start) in moving_day["start"].as_object().unwrap() {
        assert!(
            (number(&moving_day["end"][id]["at"][1]) - number(&start["at"][1])).abs() < 10.0,
            "{id} has fallen"
        );
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn the_joints_of_a_level_hold_as_ours_do() {
    let sandbox = project();
    let at = |x: f64, y: f64| json!({"x": x, "y": y});
    let prop = |id, asset, x, y| json!({"id": id, "type": "prop", "asset_id": asset, "position": at(x, y), "drag": 2});
    let joint = |kind, id: &str, x, y| json!({"id": format!("{id}_joint"), "type": kind, "a": {"object_id": id}, "b": {"position": at(x, y)}});
    let mut scene = json!({"version": "1.0",
    "objects": [
        prop("flap", "ball", 40.0, 120.0),
        prop("sign", "plank", 700.0, 0.0),
        prop("lift", "crate", 1200.0, 0.0),
        prop("bob", "ball", 1600.0, 200.0),
    ],
    "joints": [
        joint("hinge", "flap", 0.0, 0.0),
        joint("weld", "sign", 600.0, 0.0),
        joint("slider", "lift", 1200.0, 0.0),
        joint("spring", "bob", 1600.0, 0.0),
    ]});
    scene["joints"][0]["a"]["offset"] = at(-40.0, -120.0);
    scene["joints"][2]["axis_deg"] = json!(60);
    scene["joints"][2]["limits"] = json!({"min": -20, "max": 150});
    sandbox
        .write("joints.scene", pretty(&scene))
        .run("export godot joints.scene -o game --as level")
        .exits(0);
    let level = &report(&sandbox, "level.gd -- joints.tscn")[0]["end"];
    let mut run = Run::start(&Scene::load(sandbox.path("joints.scene")).unwrap().0);
    while run.tick() < 300 {
        run.step();
    }
    for id in ["flap", "sign", "lift", "bob"] {
        let (ours, theirs) = (run.transform_of(id).unwrap(), &level[id]["at"]);
        let corner = ours.apply(Vec2 { x: 100.0, y: -100.0 });
        let off = distance(theirs, 0, ours.origin).max(distance(theirs, 2, corner));
        assert!(off < 12.0, "{id} is at {theirs}, and ours at {:?} and {corner:?}", ours.origin);
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn the_helper_holds_a_prop_without_its_colliding_and_lets_it_go_as_it_is() {
    let sandbox = project();
    sandbox.edit("game/axe.prop", |axe| {
        axe["anchors"]["primary_grip"]["z_index_offset"] = json!(3);
        axe["metadata"] = json!({"damage": 7, "a b": ["\"\\\n"]});
    });
    sandbox.run("export godot game/axe.prop -o game --helper").exits(0);
    let found = report(&sandbox, "helper.gd");
    for key in ["holder_moved", "moved_when_dropped", "off_the_hand"] {
        assert!(number(&found[key]) < 0.05, "{key}: {found}");
    }
    assert!(
        (number(&found["lowest"]) - 400.0).abs() < 1.0
            && (number(&found["times_heavier"]) - 4.0).abs() < 0.01,
        "{found}"
    );
    assert!(number(&found["inertia"]) > 1000.0, "{found}");
    let exact = json!({
        "held_z_index": 3, "free_z_index": 0, "pickups": [true], "names": ["Axe", "Axe2", "Axe"], "accepted": [],
        "damage": 7, "metadata": {"damage": 7, "a b": ["\"\\\n"]},
    });
    for (key, value) in exact.as_object().unwrap() {
        assert_eq!(found[key], *value, "{key}");
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_rig_of_any_build_loops_cleanly_on_planted_feet() {
    let sandbox = project();
    sandbox.write(
        "giant.stk",
        r#"{"version": "1.0", "proportions": {"thigh": 260, "shin": 200, "torso": 300}}"#,
    );
    sandbox.copy_in(&sandbox.path("scenes/clips/nod.clip"), "my:nod.clip");
    sandbox.run("export godot stickman giant.stk scenes/cast my:nod.clip -o game").exits(0);
    let rigs = report(
        &sandbox,
        "rig.gd -- stickman.tscn giant.tscn scenes/cast/sprout.tscn scenes/cast/beanpole.tscn",
    );
    for rig in rigs.as_array().unwrap() {
        for name in ["idle", "walk", "run", "jump", "wave", "kick", "my_nod"] {
            assert!(rig["animations"].as_array().unwrap().contains(&json!(name)), "{name}");
        }
        let height = number(&rig["height"]);
        for cycle in [&rig["idle"], &rig["walk"], &rig["run"]] {
            assert!(
                cycle["loops"] == true
                    && number(&cycle["seam"]) < 0.3
                    && number(&cycle["slide"]) < height / 100.0,
                "{rig}"
            );
        }
        assert!(rig["walk"]["speed"] == 200.0 && number(&rig["run"]["speed"]) >= 300.0, "{rig}");
        assert!(number(&rig["jump"]) > height && number(&rig["jump_in_place"]) < height, "{rig}");
        let [right, left] = [0, 1].map(|side| number(&rig["points"][side]));
        assert!(right > 50.0 && (right + left).abs() < 0.01, "{rig}");
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn an_export_that_the_editor_has_saved_again_is_still_ours() {
    let sandbox = project();
    sandbox.write("odd.scene", pretty(&generator::scene(3)));
    let exports = [
        "export godot props scenes/night_watch.scene scenes/special_delivery.scene odd.scene stickman ball -o game",
        "export godot scenes/special_delivery.scene odd.scene --as level -o game/levels --assets game",
    ];
    for export in exports {
        sandbox.run(export).exits(0);
    }
    let plugin =
        "[plugin]\nname=\"a\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"save_again.gd\"\n";
    sandbox
        .write("game/addons/a/plugin.cfg", plugin)
        .copy_in(&sandbox.path("game/save_again.gd"), "game/addons/a/save_again.gd");
    sandbox.write(
        "game/project.godot",
        "config_version=5\n[editor_plugins]\nenabled=PackedStringArray(\"res://addons/a/plugin.cfg\")\n",
    );
    let scenes = files_under(&sandbox.path("game")).into_iter().filter(|name| name.ends_with(".tscn"));
    let listed: String = scenes.map(|name| format!(" res://{name}")).collect();
    let printed = godot(&sandbox, &["godot4", "--headless", "--editor"], &format!("--{listed}"));
    assert!(printed.contains("scrubbed res://scenes/special_delivery.tscn: true"), "{printed}");
    let saved = sandbox.text("game/props/sword.tscn");
    assert!(!saved.contains("; Exported") && saved.contains("uid://"));

    for export in exports {
        sandbox.run(&format!("{export} --check")).exits(0);
        sandbox.run(export).exits(0);
    }
    assert_eq!(sandbox.text("game/props/sword.tscn"), saved);
    sandbox.replace("game/props/hammer.tscn", "mass = ", "mass = 1");
    sandbox.run("transform props/sword.prop --scale 2").exits(0);
    sandbox
        .run("export godot props -o game/props")
        .exits(2)
        .complains("hammer.tscn: can't write it: it has been edited");
    let uid = |text: &str| text.split("uid://").nth(1).unwrap()[..10].to_owned();
    let renewed = sandbox.text("game/props/sword.tscn");
    assert!(renewed != saved && uid(&renewed) == uid(&saved));
    sandbox.run("export godot props/sword.prop -o game/props --check").exits(0);
}

#[test]
#[ignore = "it needs Godot 4"]
fn the_game_in_the_guide_can_be_played() {
    let guide = std::fs::read_to_string(repository().join("docs/guides/godot.md")).unwrap();
    let block = |language: &str| {
        guide.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
    };
    let sandbox = Sandbox::new();
    for command in block("sh").lines() {
        sandbox.run(command.strip_prefix("stickstage ").unwrap()).exits(0);
    }
    sandbox.write("game/project.godot", "config_version=5\n").write("game/main.gd", block("gdscript"));
    sandbox.copy_in(&repository().join("tests/godot/guide.gd"), "game/guide.gd");
    let printed = godot(&sandbox, HEADLESS, "-s guide.gd");
    assert!(printed.contains("sprout speech_finished"), "{printed}");
    let found: Value = serde_json::from_str(printed.lines().last().unwrap()).unwrap();
    assert!(found["animations"].as_array().unwrap().contains(&json!("walk")), "{found}");
    assert_eq!(
        [&found["holder"], &found["camera"], &found["is_over"]],
        [&json!("RightHand"), &json!("Stickman"), &json!(true)]
    );
}

#[test]
#[ignore = "it needs Godot 4"]
fn the_game_in_the_tutorial_can_be_played() {
    let sandbox = crate::tutorial::follow("tutorial.md");
    sandbox.write("game/project.godot", "config_version=5\n");
    sandbox.copy_in(&repository().join("tests/godot/tutorial.gd"), "game/tutorial.gd");
    let found = report(&sandbox, "tutorial.gd");
    assert!(found["holder"] == "RightHand" && (number(&found["x"]) - 500.0).abs() < 10.0, "{found}");
}

#[test]
#[ignore = "it needs Godot 4"]
fn user_paths_lead_where_they_do_in_godot() {
    let sandbox = project();
    sandbox.write(
        "game/where.gd",
        "extends SceneTree\nfunc _initialize():\n\tprint(OS.get_user_data_dir())\n\tquit()\n",
    );
    let object =
        json!({"id": "a", "type": "prop", "asset_id": "user://a.prop", "position": {"x": 0, "y": 0}});
    sandbox.write("game/a.scene", pretty(&json!({"version": "1.0", "objects": [object]})));
    for (settings, overrides) in [
        ("config/name=\"Wait: what...\"", ""),
        ("config/name=\".\"", ""),
        ("config/name=\"A\"\nconfig/name.linux=\"B\"\nconfig/name.windows=\"C\"", ""),
        ("config/name=\"D\"", "config/name=\"E\""),
        ("config/description=\"x\n[y]\nconfig/name=1\"\nconfig/name=\"F\" ; G", ""),
        ("config/name=\"H\"\nconfig/use_custom_user_dir=true\nconfig/custom_user_dir_name=\"I./J?.\"", ""),
    ] {
        sandbox.write("game/project.godot", format!("config_version=5\n[application]\n{settings}\n"));
        sandbox.write("game/override.cfg", format!("[application]\n{overrides}\n"));
        let folder = godot(&sandbox, HEADLESS, "-s where.gd").lines().last().unwrap().to_owned();
        sandbox.copy_in(&sandbox.path("props/sword.prop"), &format!("{folder}/a.prop"));
        let mut validate = sandbox.command("validate game/a.scene");
        crate::support::finish(validate.env("XDG_DATA_HOME", sandbox.path(".home")), b"")
            .exits(0)
            .lacks("missing-prop");
    }
}
