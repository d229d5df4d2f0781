//! Every token of a theme changes something that is drawn.

use serde_json::json;

use super::*;
use crate::film::Overlay;
use crate::json::Document;
use crate::model::scene::{Assets, Scene};
use crate::picture::{Clock, Filming};
use crate::sim::Player;
use crate::tui::display::Protocol;

/// Tokens, by the start of their paths, that size the widgets of a windowed editor or name its font files.
/// `docs/reference/themes.md` lists them.
const WITHOUT_EFFECT: &[&str] = &[
    "/global/font_size",
    "/global/spacing",
    "/fonts/ui_font_bold",
    "/fonts/ui_font_italic",
    "/fonts/sizes/action_",
    "/fonts/sizes/asset_label",
    "/fonts/sizes/assignment_badge",
    "/fonts/sizes/panel_",
    "/fonts/sizes/queue_panel",
    "/fonts/sizes/rule_",
    "/fonts/sizes/status_pill",
    "/fonts/sizes/tooltip",
    "/chrome/top_bar/height",
    "/chrome/status_bar/height",
    "/chrome/mode_switcher",
    "/chrome/mode_frame",
    "/chrome/mode_badge/corner_radius",
    "/chrome/mode_badge/padding",
    "/chrome/tooltip/border_width",
    "/popups/style_defaults/corner_radius",
    "/popups/style_defaults/padding",
    "/popups/action_menu/font_size",
    "/palette/style_defaults/corner_radius",
    "/palette/style_defaults/padding",
    "/palette/dock_width",
    "/palette/card_size",
    "/palette/icon_size",
    "/palette/selected_border_width",
];

/// Columns that leave some of the screen beside the selector.
const WIDTH: u16 = 130;

/// A file, the keys to press in it, and whether its pictures are pixels.
const VIEWS: &[(&str, &str, bool)] = &[
    ("all.scene", "g 1 v right right", false),
    ("all.scene", "d a", false),
    ("all.scene", "d a s", false),
    ("all.scene", "d r space", false),
    ("all.scene", "d r", false),
    ("all.scene", "5", false),
    ("all.scene", "g s 1 up v right right right right right right", true),
    ("all.scene", "1 down enter", true),
    ("all.scene", "1 enter v", true),
    ("all.scene", "d right right", true),
    ("all.prop", "c", true),
    ("all.prop", "1", false),
];

fn write_files(session: &Session) {
    let at = |x: i32, y: i32| json!({"x": x, "y": y});
    let mut prop: Value = session.file("props/sword.prop").parse().unwrap();
    for (id, role) in
        [("secondary_grip", "grip"), ("muzzle", "emitter"), ("hook", "mount"), ("spot", "custom")]
    {
        prop["anchors"][id] =
            json!({"role": role, "position": at(20, 10 * id.len() as i32 - 90), "rotation_deg": 0});
    }
    fs::write(session.path("all.prop"), prop.to_string()).unwrap();

    let figure = |id: &str, x, queue| json!({"id": id, "type": "stickman", "position": at(x, 0), "action_queue": queue});
    let says = |style, size, font| {
        let visual = json!({"bubble_style": style, "size_preset": size, "font_preset": font});
        json!([{"type": "speak", "text": "Hi", "duration": 5, "visual": visual}])
    };
    let mut gunner = figure("gunner", 450, json!([{"type": "use", "duration": 5}]));
    gunner["holding"] = json!({"prop_id": "gun"});
    let objects = json!([
        {"id": "floor", "type": "terrain", "template": "ground", "position": at(0, 30), "scale": {"x": 6, "y": 1}},
        figure("walker", -600, json!([{"type": "walk_to", "target": at(-500, 0)}, {"type": "walk_to", "target": at(400, 0)}])),
        figure("plain", -300, json!([{"type": "speak", "text": "Hi", "duration": 5}])),
        figure("loud", -100, says("yell", "huge", "comic")),
        figure("dreamy", 100, says("thought", "small", "pixel")),
        figure("shy", 300, says("whisper", "medium", "scary")),
        gunner,
        {"id": "gun", "type": "prop", "asset_id": "all.prop", "position": at(450, -50)},
        {"id": "lost", "type": "prop", "asset_id": "none.prop", "position": at(600, -50)},
        {"id": "gate", "type": "area", "position": at(-400, -100), "size": at(60, 200)},
    ]);
    let rules = json!([{"id": "cue", "trigger": {"type": "impact"}, "actions": []}, {"id": "next", "trigger": {"type": "impact"}, "actions": []}]);
    fs::write(
        session.path("all.scene"),
        json!({"version": "1.0", "objects": objects, "rules": rules}).to_string(),
    )
    .unwrap();
}

/// What a theme draws in one of the views. After them come a tooltip with a dragged card, and a filmed frame.
fn drawn(folder: &Rc<TempDir>, theme: &Theme, view: usize) -> Vec<u8> {
    let open = |path, in_pixels: bool| {
        let _ = fs::remove_dir_all(folder.path().join(".state"));
        let protocol = in_pixels.then_some(Protocol::Iterm2);
        let display = Display { protocol, glyphs: Glyphs::Octants, depth: Depth::TrueColor, cell: [6, 12] };
        Session::styled(folder.clone(), path, theme.clone(), display)
    };
    if let Some(&(path, keys, in_pixels)) = VIEWS.get(view) {
        let mut session = open(path, in_pixels);
        session.resize(WIDTH, 24);
        // Drawing after every key would take most of the test's time.
        for name in keys.split_whitespace() {
            session.app.handle(&key(name));
        }
        session.pass(0.0);
        return format!("{:?}", session.frame).into_bytes();
    }
    if view == VIEWS.len() {
        let mut session = open("all.scene", false);
        let (x, y) = session.find("Area");
        session.drag((x, y), (x + 2, y)).mouse(MouseEventKind::Moved, (x, y));
        return format!("{:?}", session.frame).into_bytes();
    }
    let path = folder.path().join("all.scene");
    let assets = Assets::beside(Workspace::in_folder(folder.path().join(".state")).roots.locator(&path));
    let scene = Scene::read(&Document::new(fs::read_to_string(&path).unwrap()), assets).value.unwrap();
    let filming = Filming::fitted(Player::new(&scene), 120, theme, [640, 360], Overlay::Shown);
    Filming { clock: Clock::Shown, ..filming }.shoot(120).rgba().to_vec()
}

/// Each value that is not a list or an object, with its JSON pointer.
fn tokens(value: &Value, pointer: String, found: &mut Vec<(String, Value)>) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, value)| tokens(value, format!("{pointer}/{key}"), found))
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, value)| tokens(value, format!("{pointer}/{index}"), found)),
        _ => found.push((pointer, value.clone())),
    }
}

/// A theme with one token changed. A list is given whole.
fn changed(defaults: &Value, pointer: &str, value: &Value) -> Theme {
    let mut all = defaults.clone();
    *all.pointer_mut(pointer).unwrap() = match value {
        Value::Bool(flag) => json!(!flag),
        Value::Number(number) if pointer.ends_with("alpha") => json!(1.0 - number.as_f64().unwrap() / 4.0),
        Value::Number(number) => json!(number.as_f64().unwrap() * 2.0 + 1.0),
        _ if pointer.ends_with("geometry") => json!(if value == "burst" { "cloud" } else { "burst" }),
        _ if pointer.ends_with("size_preset") => json!("huge"),
        Value::String(text) if text.starts_with('#') => json!("#8A2BE2"),
        _ => json!("Other"),
    };
    let is_key = |key: &&str| key.parse::<usize>().is_err();
    let keys: Vec<_> = pointer.split('/').skip(1).take_while(is_key).collect();
    let mut theme = json!({"version": "2.0"});
    *keys.iter().fold(&mut theme, |place, key| &mut place[key]) =
        keys.iter().fold(&all, |place, key| &place[key]).clone();
    let read =
        Theme::read_at(&Document::new(theme.to_string()), "".as_ref(), &crate::sources::Roots::on_disk());
    read.value.unwrap()
}

#[test]
fn changing_each_token_changes_something_that_is_drawn() {
    let session = Session::open("props");
    write_files(&session);
    let defaults: Value = include_str!("../../../themes/dark.json").parse().unwrap();
    let mut all = Vec::new();
    tokens(&defaults, String::new(), &mut all);
    // Fonts need files, and have tests of their own. An ID is how a preset is named, and is not drawn.
    let is_name = |pointer: &str| {
        ["/version", "_font", "/path", "/font_preset", "/id"].iter().any(|end| pointer.ends_with(end))
    };
    all.retain(|(pointer, _)| {
        !is_name(pointer) && !WITHOUT_EFFECT.iter().any(|start| pointer.starts_with(start))
    });

    let usual: Vec<_> =
        (0..VIEWS.len() + 2).map(|view| drawn(&session.folder, &Bundled::Dark.theme(), view)).collect();
    assert!((0..usual.len()).all(|view| drawn(&session.folder, &Bundled::Dark.theme(), view) == usual[view]));
    let mut views: Vec<_> = (0..usual.len()).collect();
    let mut ignored = Vec::new();
    for (pointer, value) in all {
        let theme = changed(&defaults, &pointer, &value);
        match views.iter().position(|view| drawn(&session.folder, &theme, *view) != usual[*view]) {
            // Neighbouring tokens mostly show in the same views, so this one is tried first next time.
            Some(place) => views[..=place].rotate_right(1),
            None => ignored.push(pointer),
        }
    }
    assert_eq!(ignored, [""; 0]);
}
