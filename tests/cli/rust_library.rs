//! The library gives a program the same results as the command line gives a user.

use std::fs;

use serde_json::{Value, json};
use stickstage::{
    Action, ActionKind, Bone, Camera, Color, Edit, Facing, Files, Film, Geometry, Hand, Outcome, Pace,
    Posture, Prop, Rule, Run, Scene, Status, Take, Theme, Trigger, TriggerKind, Vec2,
};

use crate::support::{Sandbox, files_under, repository};

const PLACE: Vec2 = Vec2 { x: 300.0, y: 0.0 };

fn yard_text() -> String {
    let objects = json!([
        {"id": "ground", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 60}, "scale": {"x": 10, "y": 2}},
        {"id": "sam", "type": "stickman", "position": {"x": -80, "y": 0}},
        {"id": "ann", "type": "stickman", "position": {"x": -400, "y": 0}},
        {"id": "sword", "type": "prop", "asset_id": "props/sword.prop", "position": {"x": 80, "y": -20}},
    ]);
    json!({"version": "1.0", "objects": objects}).to_string()
}

fn paused_yard() -> Run {
    let (scene, diagnostics) = Scene::parse(&yard_text(), repository().join("yard.scene")).unwrap();
    assert_eq!(diagnostics, []);
    let mut run = Run::start(&scene);
    run.pause();
    run
}

fn append(run: &mut Run, action: Action) {
    run.submit(Edit::Append { actor: "sam", action: &action }).unwrap();
}

fn play_out(run: &mut Run) {
    while !run.is_idle() {
        run.step();
    }
}

fn kinds(run: &Run, actor: &str) -> Vec<ActionKind> {
    run.figure(actor).unwrap().queue().iter().filter_map(|entry| entry.kind).collect()
}

#[test]
fn validate_finds_what_the_command_finds() {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&repository().join("tests/fixtures/faulty"), "faulty");
    sandbox
        .write("faulty/cut.prop", "{\"version\": ")
        .write("faulty/marked.prop", "\u{feff}{\"version\": 1,}");
    let mut total = 0;
    for name in files_under(&sandbox.path("faulty")) {
        let path = sandbox.path(&format!("faulty/{name}"));
        // The library takes text, and one fixture is in another encoding.
        let Ok(text) = fs::read_to_string(&path) else { continue };
        let found = stickstage::validate(&text, &path);
        let report = sandbox.run(&format!("validate --no-config --format json faulty/{name}")).json();
        let printed = report["diagnostics"].as_array().unwrap();
        let place = |found: &Value| json!([found["rule"], found["line"], found["column"]]);
        let ours: Vec<_> =
            found.iter().map(|found| json!([found.rule(), found.line, found.column])).collect();
        assert_eq!(ours, printed.iter().map(place).collect::<Vec<_>>(), "{name}");
        total += found.len();
    }
    assert!(total > 20);
}

#[test]
fn a_prop_gives_its_shapes_and_its_collider() {
    let corners =
        [[0, 0], [10, 0], [10, 30], [40, 30], [40, 40], [0, 40]].map(|[x, y]| json!({"x": x, "y": y}));
    let shape = json!({"type": "polygon", "points": corners, "fill_color": "#102030"});
    let parse = |collision: &str| {
        let text = json!({"version": "1.0", "collision": collision, "shapes": [shape]}).to_string();
        Prop::parse(&text).unwrap().0
    };
    let prop = parse("hull");
    assert!(matches!(&prop.shapes()[0].geometry, Geometry::Polygon(points) if points.len() == 6));
    assert_eq!(prop.shapes()[0].fill, Some(Color { r: 0x10, g: 0x20, b: 0x30, a: 0xff }));
    let collider = prop.collider().unwrap();
    assert_eq!((collider.hull().len(), collider.parts().len()), (5, 1));
    assert!(parse("outline").collider().unwrap().parts().len() > 1);
}

#[test]
fn a_point_is_the_same_however_it_is_spelled() {
    for point in [
        r#"{"x": 3, "y": -4}"#,
        r#"{"y": -4, "x": 3}"#,
        r#"{"\u0078": 0.3e1, "\u0079": -4.0}"#,
        r#"{"x": 9, "y": -4, "x": 3}"#,
        r#"{"x": 3, "y": -4, "\"x": 9}"#,
        r#"{"x": 3, "y": -4,}"#,
    ] {
        let shape = format!(r#"{{"type": "polygon", "points": [{point}, {point}, {point}]}}"#);
        let (prop, _) = Prop::parse(&format!(r#"{{"version": "1.0", "shapes": [{shape}]}}"#)).unwrap();
        let Geometry::Polygon(points) = &prop.shapes()[0].geometry else { panic!("{point}") };
        assert_eq!(points, &[Vec2 { x: 3.0, y: -4.0 }; 3], "{point}");
    }
}

#[test]
fn each_typed_action_is_the_same_as_its_json() {
    let place = json!({"x": 300, "y": 0});
    let red = Color { r: 255, g: 0, b: 0, a: 255 };
    let cases = [
        (Action::walk_to(PLACE).pace(Pace::Run), json!({"type": "walk_to", "target": place, "pace": "run"})),
        (Action::go_to(PLACE).at(2.0), json!({"type": "go_to", "target": place, "at": 2})),
        (Action::go_to_object("ann"), json!({"type": "go_to", "object_id": "ann"})),
        (Action::jump(), json!({"type": "jump"})),
        (Action::jump().target(PLACE), json!({"type": "jump", "target": place})),
        (Action::face(Facing::Left), json!({"type": "face", "facing": "left"})),
        (Action::face_object("ann"), json!({"type": "face", "object_id": "ann"})),
        (
            Action::speak("Hi")
                .duration(3.0)
                .bubble_style("whisper")
                .font_preset("ui")
                .size_preset("large")
                .color(red),
            json!({"type": "speak", "text": "Hi", "duration": 3, "visual":
                {"bubble_style": "whisper", "font_preset": "ui", "size_preset": "large", "color": "#f00"}}),
        ),
        (Action::wait(0.5), json!({"type": "wait", "duration": 0.5})),
        (
            Action::wait_for(Trigger::new(TriggerKind::Arrived).source_id("ann").position(PLACE))
                .timeout(1.0),
            json!({"type": "wait_for", "event": {"type": "arrived", "source_id": "ann", "position": place}, "timeout": 1}),
        ),
        (Action::play("wave"), json!({"type": "play", "clip": "wave"})),
        (Action::ragdoll(), json!({"type": "ragdoll"})),
        (Action::recover(), json!({"type": "recover"})),
        (
            Action::equip("sword").hand(Hand::Left).grip("primary_grip"),
            json!({"type": "equip", "prop_id": "sword", "hand": "left", "grip": "primary_grip"}),
        ),
        (Action::drop_prop(), json!({"type": "drop"})),
        (Action::throw(PLACE), json!({"type": "throw", "target": place})),
        (Action::aim(PLACE), json!({"type": "aim", "target": place})),
        (Action::use_prop().anchor("muzzle"), json!({"type": "use", "anchor": "muzzle"})),
        (
            Action::swing().object_id("ann").strength(1.0),
            json!({"type": "swing", "object_id": "ann", "strength": 1}),
        ),
        (Action::give("ann"), json!({"type": "give", "to_id": "ann"})),
    ];
    for (action, written) in cases {
        let (mut typed, mut untyped) = (paused_yard(), paused_yard());
        append(&mut typed, action);
        untyped.edit(&json!({"op": "append", "actor": "sam", "action": written}).to_string()).unwrap();
        assert_eq!(typed.state_hash(), untyped.state_hash(), "{written}");
        assert_ne!(typed.state_hash(), paused_yard().state_hash(), "{written}");
    }
}

#[test]
fn edits_rearrange_a_queue() {
    use ActionKind::{Jump, Ragdoll, Speak, Wait};
    let mut run = paused_yard();
    append(&mut run, Action::wait(1.0));
    append(&mut run, Action::jump());
    let actor = "sam";
    let steps: [(Edit, &[ActionKind]); 5] = [
        (Edit::Insert { actor, index: 1, action: &Action::speak("Hi") }, &[Wait, Speak, Jump]),
        (Edit::Move { actor, index: 2, to: 0 }, &[Jump, Wait, Speak]),
        (Edit::Replace { actor, index: 1, action: &Action::ragdoll() }, &[Jump, Ragdoll, Speak]),
        (Edit::Remove { actor, index: 0 }, &[Ragdoll, Speak]),
        (Edit::Clear { actor }, &[]),
    ];
    for (edit, expected) in steps {
        run.submit(edit).unwrap();
        assert_eq!(kinds(&run, actor), expected);
    }
}

#[test]
fn a_typed_rule_fires_until_it_is_replaced_or_removed() {
    let trigger = Trigger::new(TriggerKind::ActionFinished).source_id("sam").action_type(ActionKind::Wait);
    let rule = |action| Rule::new("react", trigger.clone()).action("ann", action).once();
    let ann_after = |edits: &[Edit]| {
        let mut run = paused_yard();
        append(&mut run, Action::wait(0.1));
        for edit in edits {
            run.submit(*edit).unwrap();
        }
        play_out(&mut run);
        let ann = run.figure("ann").unwrap();
        (ann.posture(), ann.facing() == Facing::Left)
    };
    let (fall, turn) = (rule(Action::ragdoll()), rule(Action::face(Facing::Left)));
    assert_eq!(ann_after(&[Edit::AddRule(&fall)]), (Posture::Ragdoll, false));
    assert_eq!(ann_after(&[Edit::AddRule(&fall), Edit::ReplaceRule(&turn)]), (Posture::Animated, true));
    assert_eq!(ann_after(&[Edit::AddRule(&fall), Edit::RemoveRule("react")]), (Posture::Animated, false));
}

#[test]
fn a_mistaken_edit_is_refused_with_its_cause_and_changes_nothing() {
    let mut run = paused_yard();
    let before = run.state_hash();
    for (action, cause) in [
        (Action::speak("Hi").pace(Pace::Run), "speak takes no `pace`"),
        (Action::swing().strength(f64::NAN), "`strength` is not a finite number"),
        (Action::walk_to(Vec2 { x: f64::INFINITY, y: 0.0 }), "`x` is not a finite number"),
        (
            Action::wait_for(Trigger::new(TriggerKind::FellOut).position(PLACE)),
            "fell_out takes no `position`",
        ),
        (Action::equip("spoon"), "spoon"),
    ] {
        let refusal = run.submit(Edit::Append { actor: "sam", action: &action }).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let timed = Rule::new("late", Trigger::new(TriggerKind::Landed)).action("sam", Action::jump().at(1.0));
    assert_eq!(run.submit(Edit::AddRule(&timed)).unwrap_err().to_string(), "a rule's action takes no `at`");
    run.resume();
    assert!(run.submit(Edit::Clear { actor: "sam" }).unwrap_err().to_string().contains("pause it first"));
    assert_eq!(run.state_hash(), before);
}

#[test]
fn a_figure_shows_its_queue_and_holds_its_prop_at_its_wrist() {
    let mut run = paused_yard();
    append(&mut run, Action::drop_prop());
    append(&mut run, Action::equip("sword").hand(Hand::Left));
    assert_eq!(run.figure("sam").unwrap().queue()[0].status, Status::NotStarted);
    assert!(run.figure("sam").unwrap().held().is_none());
    assert!(run.figure("sword").is_none());
    play_out(&mut run);

    let sam = run.figure("sam").unwrap();
    let outcomes: Vec<_> = sam.queue().iter().map(|entry| entry.outcome).collect();
    assert_eq!(outcomes, [Some(Outcome::Failed), Some(Outcome::Done)]);
    assert_eq!(sam.queue()[1].summary, "equip sword");
    let held = sam.held().unwrap();
    assert_eq!((held.id, held.prop.name(), held.hand), ("sword", "Sword", Hand::Left));
    let grip = held.transform.apply(held.grip.position);
    let (_, wrist) = sam.bone(Bone::Forearm(Hand::Left));
    assert!((grip.x - wrist.x).abs() + (grip.y - wrist.y).abs() < 0.1, "{grip:?} is not at {wrist:?}");
}

#[test]
fn a_picture_has_the_given_theme_and_camera() {
    let run = paused_yard();
    let sam = run.figure("sam").unwrap();
    let (_, head) = sam.bone(Bone::Head);
    let (theme, diagnostics) = Theme::parse(r##"{"stage": {"bg_color": "#123456"}}"##, "mine.json").unwrap();
    assert_eq!(diagnostics, []);
    let camera = Camera::new(head, 0.5);
    let image = stickstage::draw(&run, &theme, &camera, 200, 100);
    let is_background = |place: Vec2| {
        let pixel = camera.view(200, 100).apply(place);
        let start = 4 * (pixel.y as usize * 200 + pixel.x as usize);
        image.rgba()[start..start + 4] == [0x12, 0x34, 0x56, 0xff]
    };
    assert_eq!(camera.view(200, 100).apply(head), Vec2 { x: 100.0, y: 50.0 });
    assert!(!is_background(Vec2 { y: head.y - sam.head_radius() + 3.0, ..head }));
    assert!(is_background(Vec2 { y: head.y - sam.head_radius() - 20.0, ..head }));
}

#[test]
fn any_camera_gives_a_picture() {
    let (mut run, theme) = (paused_yard(), Theme::default());
    append(&mut run, Action::speak("Hi"));
    run.step();
    for far in [0.0, 1e9, -1e300, f64::NAN] {
        for zoom in [0.0, -1.0, 1e300, f64::NAN] {
            let image = stickstage::draw(&run, &theme, &Camera::new(Vec2 { x: far, y: far }, zoom), 0, 32);
            assert_eq!((image.width(), image.height()), (1, 32));
        }
    }
}

#[test]
fn a_scene_from_memory_plays_and_is_checked_as_it_is_from_disk() {
    let mut files = Files::new();
    for folder in ["props", "scenes"] {
        for name in files_under(&repository().join(folder)) {
            files.add(
                format!("pack/{folder}/{name}"),
                fs::read(repository().join(folder).join(&name)).unwrap(),
            );
        }
    }
    let hash_at_rest = |(scene, findings): (Scene, Vec<_>)| {
        assert_eq!(findings, []);
        let mut run = Run::start(&scene);
        play_out(&mut run);
        run.state_hash()
    };
    for name in ["greeting.scene", "special_delivery.scene"] {
        let on_disk = Scene::load(repository().join("scenes").join(name)).unwrap();
        assert_eq!(hash_at_rest(files.scene(format!("pack/scenes/{name}")).unwrap()), hash_at_rest(on_disk));
    }
    let rules = |asset: &str| {
        let findings = files.validate(&crate::support::scene_of(&[asset]), "pack/scenes/new.scene");
        Vec::from_iter(findings.iter().map(|found| found.rule()))
    };
    assert_eq!(rules("res://props/sword.prop"), [""; 0]);
    assert_eq!(rules("../props/Sword.prop"), ["missing-prop", "wrong-case-path"]);
    assert_eq!(rules(repository().join("props/sword.prop").to_str().unwrap()), ["missing-prop"]);
}

#[test]
fn a_take_from_memory_replays_to_its_hash_and_films_as_the_command_does() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    let play = "simulate scenes/special_delivery.scene --size 160";
    let paused =
        sandbox.run(&format!("{play} --pause-at 3 --save-take a.take --format json")).exits(0).json();
    let (take, _) = Take::parse(&sandbox.text("a.take")).unwrap();
    let run = take.replay();
    assert_eq!((run.tick(), run.is_paused(), take.expected_hash()), (180, true, paused["hash"].as_str()));
    assert_eq!(run.state_hash(), paused["hash"]);

    sandbox.run(&format!("{play} --record frames --fps 1.6 --no-timestamp")).exits(0);
    let mut film = Film::of_take(&take, &Theme::default(), 160, 90);
    assert_eq!(files_under(&sandbox.path("frames")).len(), (film.seconds() * 1.6).ceil() as usize + 1);
    for frame in [9, 1, 20] {
        let recorded = sandbox.image(&format!("frames/frame_{frame:06}.png"));
        assert!(film.frame(f64::from(frame) * 0.625).rgba() == recorded.rgba, "frame {frame}");
    }
}
