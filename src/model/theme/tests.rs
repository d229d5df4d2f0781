use serde_json::json;

use super::*;
use crate::base::words::Keyword;
use crate::json::Diagnostic;

fn read(theme: &Value) -> (Theme, Vec<Diagnostic>) {
    let reading = Theme::read_at(&Document::new(theme.to_string()), Path::new(""), &Roots::on_disk());
    (reading.value.unwrap(), reading.diagnostics)
}

#[test]
fn the_bundled_themes_are_clean_and_an_empty_theme_is_the_default() {
    for bundled in Bundled::ALL {
        assert_eq!(read(&serde_json::from_str(bundled.text()).unwrap()).1, []);
    }
    let (empty, found) = read(&json!({}));
    assert_eq!((&empty.tree, found), (&Bundled::Dark.theme().tree, vec![]));
    assert_eq!(empty.tree["overlays"]["completed_path_alpha"], 0.2);
    assert_eq!(empty.tree["chrome"]["timestamp_badge"]["text_color"], "#F5F7FA");
}

#[test]
fn each_level_overrides_the_ones_below() {
    let mut theme = json!({});
    let radius = |theme: &Value| read(theme).0.tree["popups"]["action_menu"]["corner_radius"].clone();
    assert_eq!(radius(&theme), 12);
    theme["global"]["corner_radius"] = json!(1);
    assert_eq!(radius(&theme), 1);
    theme["popups"]["style_defaults"]["corner_radius"] = json!(2);
    assert_eq!(radius(&theme), 2);
    theme["popups"]["action_menu"]["corner_radius"] = json!(3);
    assert_eq!(radius(&theme), 3);
    assert_eq!(read(&theme).0.tree["popups"]["dialog"]["corner_radius"], 2);
}

#[test]
fn version_1_keys_apply_unless_their_version_2_key_is_there() {
    let (theme, found) = read(&json!({
        "version": "1.0",
        "mode_colors": {"edit_accent": "#111111", "play_accent": "#222222", "play": "#333333", "guide_line": "#444444"},
        "fonts": {"tooltip_font_size": 31, "badge_bold": false, "action_popup": {"size": 32, "italic": true}},
    }));
    assert_eq!(found, []);
    for (path, value) in [
        ("mode_colors.edit", json!("#111111")),
        ("mode_colors.play", json!("#333333")),
        ("mode_colors.guide", json!("#444444")),
        ("fonts.sizes.tooltip", json!(31)),
        ("fonts.sizes.action_popup", json!(32)),
        ("fonts.flags.action_popup_italic", json!(true)),
        ("fonts.flags.badge_bold", json!(false)),
    ] {
        assert_eq!(theme.resolved(path), Some(&value), "{path}");
    }
}

#[test]
fn each_bad_key_warns_once_and_falls_back_alone() {
    let (theme, found) = read(&json!({
        "version": "3.0",
        "global": {"font_size": "big", "padding": 3, "text_color": "white"},
        "fonts": {"ui_font": "missing.ttf", "emoji_font": "Cargo.toml"},
        "palette": {"card_size": [1, 2, 3]},
        "widgets": {"swatches": ["#123", 4, 5], "size_presets": [{"id": "tiny", "value": 9}], "emoji": []},
        "future": {"kept": [1]},
    }));
    assert_eq!(found.len(), 7, "{found:#?}");
    assert_eq!((theme.global.font_size, theme.global.padding), (18.0, 3.0));
    assert_eq!(theme.tree["palette"]["card_size"], json!([96, 94]));
    assert_eq!(theme.tree["widgets"]["swatches"], json!(["#123"]));
    assert_eq!(theme.tree["widgets"]["size_presets"][1]["value"], 28);
    assert_eq!(theme.tree["widgets"]["emoji"].as_array().unwrap().len(), 8);
    assert_eq!(theme.tree["future"], json!({"kept": [1]}));
}

#[test]
fn an_unknown_object_under_global_is_kept_without_a_warning() {
    let (theme, found) = read(&json!({"global": {"mine": {"note": 1}}}));
    assert_eq!(found, []);
    assert_eq!(theme.tree["global"]["mine"], json!({"note": 1}));
}

#[test]
fn fonts_fall_back_from_the_component_to_the_embedded_one() {
    use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, UBUNTU_LIGHT};
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = [("a", UBUNTU_LIGHT), ("b", EMOJI_ICON)].map(|(name, bytes)| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    });
    let first = |theme: &Value| {
        let (theme, _) = read(theme);
        theme.font(&theme.stage.style, None).0[0].tables.data().len()
    };
    let mut theme = json!({"global": {"font_preset": "comic"}});
    assert_eq!(first(&theme), HACK_REGULAR.len());
    theme["fonts"]["ui_font"] = json!(a);
    assert_eq!(first(&theme), UBUNTU_LIGHT.len());
    theme["fonts"]["presets"]["comic"]["path"] = json!(b);
    assert_eq!(first(&theme), EMOJI_ICON.len());
    theme["stage"]["font_preset"] = json!("no such preset");
    assert_eq!(first(&theme), UBUNTU_LIGHT.len());
    theme["stage"]["font_path"] = json!(b);
    assert_eq!(first(&theme), EMOJI_ICON.len());
}

#[test]
fn any_value_under_any_known_key_leaves_a_complete_theme() {
    fn keys(tree: &Value, path: &[String], paths: &mut Vec<Vec<String>>) {
        for (key, value) in tree.as_object().into_iter().flatten() {
            paths.push([path, std::slice::from_ref(key)].concat());
            keys(value, &paths.last().unwrap().clone(), paths);
        }
    }
    let mut paths = Vec::new();
    keys(&serde_json::from_str(Bundled::Dark.text()).unwrap(), &[], &mut paths);
    let values =
        [json!(null), json!(-1), json!(7), json!("x"), json!([]), json!({}), json!({"x": {}}), json!(true)];
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let mut theme = json!({});
        for _ in 0..25 {
            // Often, move a key to somewhere that it doesn't belong.
            let mut path = rng.choice(&paths).unwrap().clone();
            match rng.u8(..4) {
                0 => path.push(rng.choice(&paths).unwrap().last().unwrap().clone()),
                1 => *path.last_mut().unwrap() = rng.choice(&paths).unwrap().last().unwrap().clone(),
                _ => {}
            }
            let slot = path.iter().fold(&mut theme, |value, key| {
                *value = if value.is_object() { value.take() } else { json!({}) };
                &mut value[key]
            });
            *slot = rng.choice(&values).unwrap().clone();
        }
        assert!(read(&theme).0.global.font_size >= 1.0);
    }
}
