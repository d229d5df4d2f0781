//! The stage's modes, its clock, and the policy for paused edits.

use serde_json::json;

use super::*;

fn types(queue: &Value) -> Vec<&str> {
    queue.as_array().unwrap().iter().map(|action| action["type"].as_str().unwrap()).collect()
}

#[test]
fn each_mode_and_dialog_is_pinned() {
    let mut session = Session::open(GREETING);
    session
        .keys("tab tab")
        .snapshot("stage_edit")
        .keys("4")
        .snapshot("prop_selector")
        .keys("esc 5")
        .snapshot("figure_selector")
        .keys("esc space");
    session.pass(3.51);
    session
        .snapshot("stage_play")
        .keys("space")
        .snapshot("stage_direct")
        .keys("a")
        .snapshot("action_menu")
        .keys("s")
        .snapshot("speak");
    session
        .keys("esc X")
        .snapshot("clear_all")
        .keys("esc E")
        .snapshot("events")
        .keys("esc r")
        .snapshot("rules")
        .keys("enter")
        .snapshot("rule_editor");
}

#[test]
fn the_clock_runs_only_in_play_and_only_edit_resets_it() {
    let mut session = Session::open(GREETING);
    session.play_for(1.5).shows("00:01.50").shows("DIRECT · PAUSED");
    assert!(!session.pass(5.0));
    session
        .keys("esc esc")
        .shows("00:01.50")
        .keys(">")
        .play_for(0.5)
        .shows("00:02.50")
        .keys("< <")
        .play_for(0.5)
        .shows("00:02.75");
    session
        .keys("left , ,")
        .shows("00:01.71")
        .keys("]")
        .shows("00:02.")
        .keys("home")
        .shows("00:00.00")
        .keys("end")
        .shows("00:02.75");
    session
        .keys("t")
        .typing("0:04.25")
        .keys("enter")
        .shows("00:04.25")
        .click_on("Reset")
        .shows("00:00.00")
        .shows("EDIT");
}

#[test]
fn pausing_and_scrubbing_leave_the_run_as_it_was() {
    let mut unbroken = Session::open("scenes/bonk.scene");
    let mut broken = Session::open("scenes/bonk.scene");
    unbroken.play_for(6.0);
    for half_seconds in 1..=12 {
        let time = (f64::from(half_seconds) / 2.0).to_string();
        broken.play_for(0.5).keys("left").drag((50, 14), (42, 14)).go_to(&time);
    }
    assert_eq!(broken.keys("0").screen(), unbroken.keys("0").screen());
    assert_eq!(broken.take_hash(), unbroken.take_hash());
}

#[test]
fn the_queue_panel_follows_the_paused_edit_policy() {
    let mut session = Session::open(GREETING);
    let authored = session.saved(GREETING)["objects"][3]["position"].clone();
    session.play_for(3.5);
    for (keys, reason) in [
        ("enter", "already completed; w rewinds"),
        ("i", "already completed"),
        ("I", "already completed"),
        ("J", "only pending"),
        ("down i", "already active"),
        ("down K", "already active"),
    ] {
        session.keys(keys).shows(reason);
    }
    session
        .keys("J I r up up up enter ctrl-u")
        .typing("Changed")
        .keys("down down right down right right down down down space enter up x a t enter");
    let sam = session.saved(GREETING)["objects"][3].clone();
    assert_eq!(types(&sam["action_queue"]), ["speak", "speak", "wait", "ragdoll", "wait", "walk_to", "wait"]);
    assert_eq!(
        sam["action_queue"][0],
        json!({"type": "speak", "text": "Changed😀", "duration": 1.5, "visual": {"bubble_style": "standard", "color": "#111111FF"}, "at": 3.5})
    );
    assert_eq!(sam["position"], authored);

    session.play_for(0.5).shows("Changed");
    let hash = session.take_hash();
    session.resize(200, 50).shows(&hash);
    session.keys("e d").shows("6 wait 1 s");
    Session::within(session.folder, "a.take")
        .shows("00:04.00")
        .shows("Changed")
        .keys("T enter r")
        .resize(200, 50)
        .shows(&hash);
}

#[test]
fn a_waypoint_has_the_same_menu_under_the_same_policy() {
    let mut session = Session::open(GREETING);
    session.resize(140, 40).play_for(3.5);
    let waypoint = |session: &Session, number| {
        session
            .screen()
            .lines()
            .zip(0u16..)
            .skip(2)
            .find_map(|(line, row)| Some((line.chars().take(100).position(|c| c == number)? as u16, row)))
            .unwrap()
    };
    session.click(waypoint(&session, '0')).shows("(completed)").lacks("Insert").keys("esc");
    let (x, y) = waypoint(&session, '5');
    session
        .click((x, y))
        .shows("Rule faint")
        .keys("e")
        .shows("Pick where")
        .keys("space")
        .shows("finish this first")
        .click((x + 10, y));
    assert_eq!(waypoint(&session, '5'), (x + 10, y));
}

#[test]
fn a_limb_selects_its_ragdoll_and_nothing_moves_in_direct() {
    let mut session = Session::open("scenes/bonk.scene");
    session.resize(160, 50).keys("d t").typing("3").keys("enter tab").shows("] sprout");
    let before = session.file("scenes/bonk.scene");
    let limb = (24..40)
        .rev()
        .flat_map(|y| (5..39).map(move |x| (x * 3, y)))
        .find(|at| session.click(*at).keys("esc").screen().contains("] sam"))
        .unwrap();
    session.drag(limb, (limb.0 + 9, limb.1)).shows("only be changed in Edit").keys("ctrl-s");
    assert_eq!(session.file("scenes/bonk.scene"), before);
}

#[test]
fn a_scene_is_built_and_directed_from_nothing_by_keys() {
    let mut session = Session::open("new.scene");
    session
        .keys("1 enter enter enter 5 enter")
        .keys(&"left ".repeat(20))
        .keys("enter 6 up up")
        .keys(&"right ".repeat(8))
        .keys("enter esc d");
    session
        .keys("a w")
        .keys(&"right ".repeat(15))
        .keys("enter r a enter e down down enter enter a r o")
        .shows("→ stickman_1 ragdoll");
    let scene = session.saved("new.scene");
    assert_eq!(types(&scene["objects"]), ["terrain", "terrain", "terrain", "stickman", "area"]);
    let trigger = json!({"type": "entered_area", "source_id": "stickman_1", "target_id": "area_1"});
    assert_eq!(
        scene["rules"],
        json!([{"id": "rule_1", "trigger": trigger, "actions": [{"type": "ragdoll", "target_id": "stickman_1"}]}])
    );
    session.play_for(2.0).keys("r").shows("ragdoll").shows("interrupted");
}

#[test]
fn a_dragged_card_places_one_and_a_clicked_card_places_many() {
    let mut session = Session::open("new.scene");
    let count = |session: &mut Session| session.saved("new.scene")["objects"].as_array().unwrap().len();
    let card = session.find("Prop");
    session.drag(card, (20, 10)).click((30, 5)).drag(card, (70, 18));
    assert_eq!(count(&mut session), 1);
    session
        .click_on("Area")
        .click((10, 5))
        .click((40, 5))
        .mouse(MouseEventKind::Down(MouseButton::Right), (5, 5))
        .click((30, 3));
    assert_eq!(count(&mut session), 3);
}

#[test]
fn the_selector_pages_and_stays_open_on_a_bad_file() {
    let mut session = Session::open(GREETING);
    let [bad, good] =
        ["themes/dark.json", "props/sword.prop"].map(|name| session.path(name).display().to_string());
    session
        .keys("4")
        .shows("Page 1 of 5")
        .keys("] ]")
        .shows("Watering Can")
        .keys("b")
        .typing(&bad)
        .keys("enter")
        .shows("\"2.0\"")
        .shows("Browse");
    session.keys("ctrl-u").typing(&good).keys("enter enter esc");
    assert_eq!(session.saved(GREETING)["objects"][5]["asset_id"], "../props/sword.prop");

    session.keys("o").shows("Holding Preview").keys("q").shows("Palette");
    fs::remove_file(good).unwrap();
    session.send(Event::Key(KeyCode::F(5).into())).resize(160, 50).shows("missing ../props/sword.prop");
}

#[test]
fn a_paused_edit_is_autosaved_with_authored_places() {
    let mut session = Session::open(GREETING);
    session.play_for(2.0).keys("a r space").pass(1.1);
    let autosave = fs::read_dir(session.path(".state/autosave")).unwrap().next().unwrap().unwrap().path();
    let expected = session.file(GREETING).replace(
        "{\"x\": 300, \"y\": 650}}\n",
        "{\"x\": 300, \"y\": 650}},\n        {\"type\": \"ragdoll\"}\n",
    );
    assert_eq!(fs::read_to_string(autosave).unwrap(), expected);
}

#[test]
fn a_prop_is_equipped_swung_and_thrown_by_keys_and_deleting_it_cleans_up() {
    let mut session = Session::open(GREETING);
    session
        .keys("d X up enter a e tab enter")
        .shows("Equip briefcase")
        .keys("right enter a g a h right right enter");
    let queue = |session: &mut Session| {
        session.saved(GREETING)["objects"]
            .as_array()
            .unwrap()
            .iter()
            .find(|object| object["id"] == "sam")
            .unwrap()["action_queue"]
            .clone()
    };
    assert_eq!(types(&queue(&mut session)), ["equip", "swing", "throw"]);
    assert_eq!(queue(&mut session)[0], json!({"type": "equip", "prop_id": "briefcase", "hand": "left"}));
    session
        .keys("t ctrl-u")
        .typing("12")
        .keys("enter E")
        .shows("sam equipped briefcase")
        .shows("sam released briefcase");
    session.keys("esc e esc tab tab x");
    assert_eq!(types(&queue(&mut session)), ["swing", "throw"]);
}

#[test]
fn an_empty_file_opens_as_a_new_one_and_is_written_only_when_saved() {
    for (name, key) in [("blank.scene", "objects"), ("blank.prop", "shapes")] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), "").unwrap();
        let mut session = Session::within(folder, name);
        assert_eq!(session.file(name), "");
        assert!(session.saved(name)[key].is_array());
    }
}

#[test]
fn fitting_the_view_leaves_out_what_has_fallen_off_the_stage() {
    let folder = tempfile::tempdir().unwrap();
    let objects = json!([
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}},
        {"id": "lost", "type": "prop", "position": {"x": 300, "y": 0}},
    ]);
    fs::write(folder.path().join("a.scene"), json!({"version": "1.0", "objects": objects}).to_string())
        .unwrap();
    let screen = Session::within(folder, "a.scene").keys("d").go_to("9").keys("0").screen();
    let floor_cells = screen.chars().filter(|sign| ('⠁'..='⣿').contains(sign)).count();
    assert!(floor_cells >= 8, "{screen}");
}

#[test]
fn a_run_that_is_overcrowded_says_so_and_not_that_it_is_at_rest() {
    let folder = tempfile::tempdir().unwrap();
    let floor = json!({"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30},
        "scale": {"x": 9, "y": 1}});
    // Two crowds, which are within the limit until they meet.
    let walk = json!([{"type": "walk_to", "target": {"x": 0, "y": 0}}]);
    let mut objects = vec![floor];
    for index in 0..700 {
        let x = if index % 2 == 0 { -45 } else { 45 };
        let id = format!("f{index}");
        objects
            .push(json!({"id": id, "type": "stickman", "position": {"x": x, "y": 0}, "action_queue": walk}));
    }
    let scene = json!({"version": "1.0", "objects": objects});
    fs::write(folder.path().join("a.scene"), scene.to_string()).unwrap();

    let mut session = Session::within(folder, "a.scene");
    session.keys("space").pass(1.0);
    session.shows("Here more than the limit of 230,000 pairs").lacks("All is at rest");
}
