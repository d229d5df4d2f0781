//! The camera's track, and the layout of speech.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::bubble::Bubble;
use super::shaping::Shaper;
use super::*;
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::film::{Camera, Film, Overlay, Rehearsal, Track, crown};
use crate::json::Document;
use crate::model::scene::{Assets, ObjectRole, Scene, Speech};
use crate::model::theme::{Bundled, Theme};
use crate::sim::{Player, Until};
use crate::sources::Roots;

const ASPECT: f64 = 16.0 / 9.0;

/// A bundled scene with another camera, its track, and its last tick.
fn filmed(name: &str, camera: Value, aspect: f64, theme: &Theme) -> (Player, Track, u32) {
    let path = std::path::PathBuf::from(format!("scenes/{name}.scene"));
    let mut json = Document::open(&path).unwrap().to_value().unwrap();
    json["camera"] = camera;
    let reading =
        Scene::read(&Document::new(json.to_string()), Assets::beside(Roots::on_disk().locator(&path)));
    let player = Player::new(&reading.value.unwrap());
    let mut whole = player.clone();
    whole.play(Until::Rest { limit: 3600 }, |_| {});
    let Camera::Directed(track) =
        Rehearsal::film(&player, whole.run.tick(), aspect, theme, Overlay::Hidden).camera
    else {
        panic!("it has no shots");
    };
    (player, track, whole.run.tick())
}

#[test]
fn the_automatic_camera_holds_each_speaker_with_room_above_and_jerks_only_to_cut() {
    let theme = Bundled::Dark.theme();
    for (name, aspect) in [
        ("special_delivery", ASPECT),
        ("greeting", 9.0 / 16.0),
        ("hammer_time", ASPECT),
        ("follow_the_leader", 1.0),
    ] {
        let (mut player, track, last_tick) = filmed(name, json!("auto"), aspect, &theme);
        player.play(Until::Tick(last_tick), |moment| {
            let run = moment.run;
            let tick = moment.run.tick();
            let shown = track.at(tick).bounds(aspect);
            for (actor, speech) in run.actors().iter().filter_map(|actor| Some((actor, actor.speech()?))) {
                let zoom = crate::film::bubble_zoom(720.0 / shown.size().y, vec2(720.0 * aspect, 720.0));
                let scale = (zoom * shown.size().y / 720.0).min(1.0);
                let top = Bubble::new(speech, crown(actor), scale, &theme).bounds().min.y;
                let needed = run.steady_bounds(actor.object()).union(Rect::at(vec2(crown(actor).x, top)));
                assert_eq!(shown.union(needed), shown, "{name} at {tick}");
            }
            let [before, now, next] = [tick.saturating_sub(1), tick, tick + 1].map(|tick| track.at(tick));
            let turn = (next.center - now.center * 2.0 + before.center).length()
                + (next.height - 2.0 * now.height + before.height).abs();
            let is_at_cut = track.cuts_at(tick) || track.cuts_at(tick + 1);
            assert!(is_at_cut || tick == last_tick || turn < 0.002 * now.height, "{name} at {tick}: {turn}");
        });
    }
}

#[test]
fn a_shot_cuts_in_its_tick_or_eases_over_its_move() {
    let place = |at: f64, x: f64, seconds: f64| json!({"at": at, "position": {"x": x, "y": 0}, "zoom": 2, "move": seconds});
    let follow = json!({"at": 5, "follow": ["sprout"], "zoom": 1});
    let shots = json!([place(2.0, 600.0, 1.0), place(0.0, 0.0, 0.0), place(1.0, 100.0, 0.0), follow]);
    let (player, track, _) = filmed("greeting", shots, ASPECT, &Bundled::Dark.theme());
    assert_eq!((track.at(0).center, track.at(0).height), (Vec2::ZERO, 360.0));
    assert_eq!(
        [59, 60, 119, 121, 150, 180].map(|tick| track.at(tick).center.x.round()),
        [0.0, 100.0, 100.0, 102.0, 356.0, 600.0]
    );
    // It holds still on all the places that the figure sways through.
    assert!((track.at(300).center.x - player.run.transform_of("sprout").unwrap().origin.x).abs() < 10.0);
}

fn speech(text: &str) -> Speech {
    Speech {
        mood: None,
        audio: None,
        is_background: false,
        text: text.into(),
        ticks: 1,
        visual: Default::default(),
        stop_current: false,
    }
}

#[test]
fn bubbles_stay_in_the_frame_and_off_each_other_and_off_faces() {
    let theme = Bundled::Dark.theme();
    let frame = Rect::sized(Vec2::ZERO, vec2(1280.0, 720.0));
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let heads: Vec<_> = (0..4).map(|_| vec2(rng.f64() * 1280.0, rng.f64() * 500.0)).collect();
        let faces: Vec<_> = heads.iter().map(|head| Rect::at(*head + vec2(0.0, 25.0)).grown(25.0)).collect();
        let mut placed = Vec::<Rect>::new();
        for head in heads {
            let mut bubble =
                Bubble::fitting(&speech(&"so it goes ".repeat(rng.usize(1..6))), head, 1.0, frame, &theme);
            bubble.place(&placed, &faces, frame);
            let bounds = bubble.bounds().grown(-1e-6);
            assert!(
                frame.union(bounds) == frame && !placed.iter().chain(&faces).any(|it| it.overlaps(bounds)),
                "seed {seed}"
            );
            placed.push(bounds);
        }
    }
    let small = Rect::sized(Vec2::ZERO, vec2(160.0, 90.0));
    let size =
        Bubble::fitting(&speech(&"long ".repeat(60)), small.center(), 1.0, small, &theme).bounds().size();
    assert!(size.x <= 160.0 && size.y <= 90.0);
}

#[test]
fn the_embedded_fonts_have_latin_with_vietnamese_greek_and_cyrillic() {
    let theme = Bundled::Dark.theme();
    let fonts = theme.font(&theme.stage.style, None);
    let letters = ['\u{c0}'..='\u{24f}', '\u{1ea0}'..='\u{1ef9}', 'Α'..='Ρ', 'ά'..='ώ', 'Ѐ'..='ӹ'];
    assert_eq!(letters.into_iter().flatten().filter(|c| fonts.lacks(*c)).collect::<String>(), "");
    let shaper = Shaper::new(fonts, 20.0);
    let glyphs =
        |text| shaper.line(text).glyphs.iter().map(|glyph| (glyph.font, glyph.id)).collect::<Vec<_>>();
    assert_eq!(glyphs("Việt"), glyphs("Vie\u{323}\u{302}t"));
    assert!(glyphs("Việt").iter().all(|(_, id)| id.to_u32() > 0));
    // Right-to-left words go from the right, and brackets are mirrored there.
    assert_eq!(glyphs("\u{200f}1 א (2)")[..3], glyphs("(2)")[..]);
}

#[test]
fn japanese_breaks_between_characters_and_never_before_a_comma() {
    let theme = Bundled::Dark.theme();
    let face = Typeface::new(theme.font(&theme.stage.style, None), 20.0);
    let text = "こんにちは、世界。これは長い文です、どうぞ。";
    for room in (30..200).step_by(6) {
        let lines: Vec<_> =
            face.wrapped(text, room.into(), 99).iter().map(|line| line.replace('\u{200e}', "")).collect();
        assert!(
            lines.concat() == text && !lines.iter().any(|line| line.starts_with(['、', '。'])),
            "{lines:?}"
        );
    }
}

#[test]
fn each_node_of_a_frame_has_an_id_of_its_own_which_the_next_frame_keeps() {
    let theme = Bundled::Dark.theme();
    let (scene, _) = Scene::load("scenes/special_delivery.scene").unwrap();
    let mut film =
        Film::new(Player::new(&scene), Camera::Fixed(Rect::at(Vec2::ZERO).grown(3000.0)), Overlay::Shown);
    let mut art_by_id = BTreeMap::new();
    for tick in (0..900).step_by(7) {
        let frame = film.frame(f64::from(tick) + 0.5, [640, 360]);
        let drawing = Stage::new(&frame.still, &theme, frame.view, Overlay::Shown).compose([640, 360]);
        let ids: BTreeSet<_> = drawing.nodes().iter().map(|node| node.id).collect();
        assert_eq!(ids.len(), drawing.nodes().len(), "at {tick}");
        for node in drawing.nodes() {
            let art = match &node.content {
                Content::Prop(prop) => prop.name.clone(),
                Content::Figure(art) => format!("{:?}", art.figure),
                _ => continue,
            };
            assert_eq!(*art_by_id.entry(node.id).or_insert_with(|| art.clone()), art);
        }
    }
    let things =
        scene.objects().iter().filter(|it| matches!(it.role(), ObjectRole::Prop | ObjectRole::Stickman));
    assert_eq!(art_by_id.len(), things.count() + scene.contents().scenery.decorations.len());
}
