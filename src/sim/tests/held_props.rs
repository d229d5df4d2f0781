//! Fetching, holding, throwing, aiming and swinging props.

use fastrand::Rng;

use super::*;
use crate::model::prop::{Hand, Prop};
use crate::model::rig::{Bone, Facing};
use crate::model::theme::Bundled;
use crate::picture::Preview;

/// A bundled prop, with the ID `it`.
fn sample(name: &str, x: f64, y: f64) -> Value {
    json!({"id": "it", "type": "prop", "asset_id": format!("props/{name}.prop"), "position": at(x, y)})
}

fn equip() -> Value {
    json!({"type": "equip", "prop_id": "it"})
}

fn toward(kind: &str, x: f64, y: f64) -> Value {
    json!({"type": kind, "target": at(x, y)})
}

/// The figure `a` at the origin, with `it` in its hand.
fn holder(queue: &[Value]) -> Value {
    let mut holder = figure("a", 0.0, 0.0, queue);
    holder["holding"] = json!({"prop_id": "it"});
    holder
}

fn holding(name: &str, queue: &[Value]) -> Run {
    start(&[floor(), sample(name, 0.0, -100.0), holder(queue)], &[])
}

fn failures(events: &[Event]) -> Vec<String> {
    events.iter().filter_map(|event| event.reason).map(|reason| reason.to_string()).collect()
}

impl Run {
    fn it(&self) -> (&Prop, crate::base::geometry::Transform) {
        let index = self.scene().find("it").unwrap();
        (self.scene().objects()[index].prop().unwrap(), self.transform(index))
    }

    fn anchor_at(&self, id: &str) -> Vec2 {
        let (prop, placed) = self.it();
        placed.apply(prop.anchor(id).unwrap().position)
    }

    fn wrist(&self, hand: Hand) -> Vec2 {
        self.a().body.pose().wrist(&self.a().body.figure, hand)
    }
}

#[test]
fn the_grip_is_on_the_wrist_on_every_tick_in_both_facings() {
    for (name, side) in [("hammer", 1.0), ("halberd", -1.0), ("briefcase", 1.0), ("flashlight", -1.0)] {
        let queue = [
            equip(),
            walk(-side * 100.0),
            plain("swing"),
            toward("aim", side * 400.0, -500.0),
            walk(side * 50.0),
        ];
        let mut run = start(
            &[
                floor(),
                sample(name, side * 300.0, -170.0),
                figure("a", 0.0, 0.0, &[&[wait(2.0)], &queue[..]].concat()),
            ],
            &[],
        );
        let mut facings = Vec::new();
        while !run.is_idle() {
            assert_eq!(failures(&run.step()), [""; 0], "{name}");
            let Some(held) = run.a().body.held() else { continue };
            let (prop, placed) = run.it();
            assert!(
                placed.apply(prop.anchors[held.grip].position).distance(run.wrist(held.hand)) < 0.01,
                "{name}"
            );
            assert!(
                run.a().body.is_turning()
                    || (placed.handedness() < 0.0) == (run.a().body.facing == Facing::Left)
            );
            facings.push(run.a().body.facing);
        }
        assert!(
            [Facing::Left, Facing::Right].iter().all(|facing| facings
                .iter()
                .filter(|it| *it == facing)
                .count()
                > 40)
        );
    }
}

#[test]
fn the_hand_is_on_the_grip_when_it_takes_it() {
    let mut run =
        start(&[floor(), sample("sword", 250.0, -120.0), figure("a", 0.0, 0.0, &[wait(2.0), equip()])], &[]);
    let mut lying_at = Vec2::ZERO;
    while run.a().body.held().is_none() {
        lying_at = run.anchor_at("primary_grip");
        assert!(!run.is_idle());
        run.step();
    }
    assert!(lying_at.y > -40.0 && run.anchor_at("primary_grip").distance(lying_at) < 12.0, "{lying_at:?}");
}

#[test]
fn a_held_prop_is_posed_as_the_preview_shows_it_with_two_hands_where_they_fit() {
    let theme = Bundled::Dark.theme();
    for (name, second) in
        [("megaphone", None), ("halberd", Some("secondary_grip")), ("guitar", Some("secondary_grip"))]
    {
        for (x, facing) in [(100.0, Facing::Right), (-100.0, Facing::Left)] {
            let mut run = holding(name, &[walk(x)]);
            run.play_out();
            let ((prop, placed), actor) = (run.it(), run.a());
            let held = actor.body.held().unwrap();
            let grip = Some((&prop.anchors[held.grip], held.hand));
            let preview =
                Preview { grip, facing, two_hands: true, ..Preview::new(prop, &actor.body.figure, &theme) };
            let shown = preview.holding().unwrap();
            assert_eq!(preview.second_grip(&shown).map(|grip| grip.id.as_str()), second);
            assert!(placed.origin.distance(shown.prop.origin + actor.body.feet()) < 0.1, "{name}");
            assert!(
                placed.x_axis.distance(shown.prop.x_axis) < 1e-6
                    && placed.y_axis.distance(shown.prop.y_axis) < 1e-6
            );
            for bone in [Hand::Left, Hand::Right].map(Bone::Forearm) {
                assert!(actor.body.pose()[bone].distance(shown.pose[bone]) < 1e-3, "{name}");
            }
            assert!(second.is_none_or(|id| run.anchor_at(id).distance(run.wrist(held.hand.other())) < 0.01));
        }
    }
}

#[test]
fn a_throw_passes_through_its_target_spinning() {
    for (x, y) in [(600.0, -60.0), (-900.0, -60.0), (300.0, -500.0), (2000.0, -60.0)] {
        let mut run = holding("flashlight", &[toward("throw", x, y)]);
        let mut nearest = f64::MAX;
        let mut turned = 0.0;
        while !run.is_idle() {
            let before = run.it().1;
            run.step();
            nearest = nearest.min(crate::base::geometry::distance_to_path(
                vec2(x, y),
                &[before.origin, run.it().1.origin],
            ));
            turned += before.x_axis.cross(run.it().1.x_axis)
                * f64::from(u8::from(nearest > 30.0 && run.a().body.held().is_none()));
        }
        assert!(nearest < 12.0 && turned * x.signum() > 2.0, "({x}, {y}): {nearest} px off, turned {turned}");
    }
}

#[test]
fn a_prop_is_a_body_again_when_it_is_dropped_or_its_holder_goes_limp() {
    for action in ["drop", "ragdoll"] {
        let mut run = holding("briefcase", &[walk(100.0), plain(action)]);
        run.play_to(30);
        let in_hand = run.it().1.origin;
        let events = run.play_to(31);
        assert_eq!((ticks_of(&events, "released"), run.a().body.held().is_none()), (vec![31], true));
        assert!((1.0..8.0).contains(&(run.it().1.origin.x - in_hand.x)), "it keeps the hand's speed");
        run.play_out();
        assert!(run.it().1.origin.y > -70.0, "{action}");
    }
}

#[test]
fn what_cannot_be_done_ends_with_the_reason() {
    let grab = |id: &str| json!({"type": "equip", "prop_id": id});
    let mut lamp = sample("lantern", 0.0, 0.0);
    (lamp["id"], lamp["mounted_on"]) = (json!("lamp"), json!({"prop_id": "it"}));
    let mut high = sample("sword", 0.0, -700.0);
    high["id"] = json!("high");
    let mut other = holder(&[plain("use")]);
    (other["id"], other["position"]) = (json!("b"), at(-500.0, 0.0));
    let queue = [wait(0.1), plain("swing"), grab("box"), equip(), grab("lamp"), grab("high")];
    let objects = [
        floor(),
        terrain("shelf", "ground", [0.0, -550.0], [2.0, 1.0]),
        prop("box", "crate", "metal", 900.0, -48.0),
        sample("briefcase", 0.0, 0.0),
        lamp,
        high,
        figure("a", 0.0, 0.0, &queue),
        other,
    ];
    let (mut run, warnings) = start_with_findings(&objects, &[]);
    assert_eq!(warnings, ["unholdable-prop"; 2]);
    assert_eq!(
        failures(&run.play_out()),
        ["no_emitter", "nothing_held", "too_heavy", "already_held", "mounted", "out_of_reach"]
    );
}

#[test]
fn an_aimed_beam_meets_the_first_thing_in_its_way_and_sets_off_a_rule() {
    for side in [1.0, -1.0] {
        let queue = [toward("aim", side * 500.0, -48.0), json!({"type": "use", "duration": 0.5})];
        let objects = [
            floor(),
            prop("near", "crate", "wood", side * 500.0, -48.0),
            prop("far", "crate", "wood", side * 620.0, -48.0),
            sample("flashlight", 0.0, 0.0),
            holder(&queue),
        ];
        let mut run = start(
            &objects,
            &[rule(
                "r",
                json!({"type": "emitter_hit", "source_id": "it", "target_id": "near"}),
                &[say("Found", 0.1)],
            )],
        );
        let events = run.play_to(30);
        let hits: Vec<_> = events.iter().filter(|event| event.name() == "emitter_hit").collect();
        assert_eq!(hits.iter().map(|hit| hit.target_id()).collect::<Vec<_>>(), [Some("near")]);
        let (_, light) = run.glows().next().unwrap();
        let from = light.from;
        let middle = light.ends[light.ends.len() / 2];
        assert!(from.distance(run.anchor_at("lens")) < 1e-9);
        assert!((middle - from).direction().unwrap().cross(vec2(side * 500.0, -48.0) - from).abs() < 0.1);
        assert_eq!(ticks_of(&events, "rule_fired"), [hits[0].tick()]);
        run.play_out();
        assert!(run.glows().next().is_none());
    }
}

#[test]
fn a_swing_pushes_what_it_hits_and_a_throw_strikes_too() {
    let impacts = |run: &mut Run| -> Vec<_> {
        let events = run.play_out().into_iter();
        events
            .filter(|event| event.name() == "impact" && event.target_id() == Some("box"))
            .filter_map(|event| event.contact)
            .collect()
    };
    let scene = |name, x, action| {
        let pedestal = terrain("pedestal", "ground", [x, -60.0], [0.4, 2.0]);
        start(
            &[
                floor(),
                pedestal,
                prop("box", "crate", "wood", x, -168.0),
                sample(name, 0.0, 0.0),
                holder(&[action]),
            ],
            &[],
        )
    };
    let mut swung = scene("hammer", 190.0, plain("swing"));
    let [hit] = &impacts(&mut swung)[..] else { panic!("one swing hits a thing once") };
    assert!(
        hit.anchor == "face" && hit.speed > Some(500.0) && hit.point.distance(vec2(190.0, -168.0)) < 85.0
    );
    assert!(swung.transform_of("box").unwrap().origin.x > 260.0);
    assert_eq!(impacts(&mut scene("shield", 500.0, toward("throw", 500.0, -190.0))).len(), 1);
    assert_eq!(
        impacts(&mut scene("hammer", 190.0, walk(100.0))),
        [],
        "carrying it into something is no blow"
    );
}

#[test]
fn a_mounted_prop_travels_with_its_host_in_the_hand_and_out_of_it() {
    let lamp = json!({"id": "lamp", "type": "prop", "asset_id": "ball", "position": at(900.0, 900.0), "mounted_on": {"prop_id": "it", "anchor": "tag"}});
    let mut run = start(
        &[
            floor(),
            lamp,
            sample("briefcase", 0.0, 0.0),
            holder(&[walk(-100.0), toward("throw", 400.0, -50.0)]),
        ],
        &[],
    );
    while !run.is_idle() {
        assert!(
            run.transform_of("lamp").unwrap().origin.distance(run.anchor_at("tag")) < 1e-6,
            "tick {}",
            run.tick()
        );
        run.step();
    }
    assert!(run.transform_of("lamp").unwrap().origin.x > 300.0);
}

#[test]
fn pauses_copies_and_takes_change_nothing_mid_reach_swing_or_throw() {
    let queue = [equip(), plain("swing"), toward("throw", -300.0, -50.0), wait(0.8)];
    let objects = [
        floor(),
        sample("hammer", 90.0, -40.0),
        prop("box", "crate", "cardboard", 210.0, -48.0),
        figure("a", 0.0, 0.0, &queue),
    ];
    let mut unbroken = start(&objects, &[]);
    let mut broken = start(&objects, &[]);
    let mut rng = Rng::with_seed(3);
    let mut events = Vec::new();
    while !unbroken.is_idle() {
        // A take in every twelfth tick falls within each part of each gesture.
        broken = if broken.tick().is_multiple_of(12) { through_a_take(broken) } else { broken.clone() };
        if rng.bool() {
            broken.pause();
            assert_eq!(broken.advance(), []);
        }
        broken.resume();
        let expected = unbroken.step();
        assert_eq!((broken.advance(), broken.state_hash()), (expected.clone(), unbroken.state_hash()));
        events.extend(expected);
    }
    assert!(["equipped", "impact", "released"].iter().all(|name| !ticks_of(&events, name).is_empty()));
}

#[test]
fn an_action_that_is_removed_halfway_leaves_the_figure_at_rest() {
    for (action, still_held) in
        [(plain("swing"), true), (toward("throw", 400.0, 0.0), true), (plain("use"), true), (equip(), false)]
    {
        let mut run = match still_held {
            true => holding("staff", &[action]),
            false => {
                start(&[floor(), sample("flashlight", 70.0, -20.0), figure("a", 0.0, 0.0, &[action])], &[])
            }
        };
        let at_ease = *run.a().body.pose();
        run.play_to(14);
        run.direct(json!({"op": "remove", "index": 0})).unwrap();
        run.play_out();
        assert_eq!((run.a().body.held().is_some(), run.glows().next().is_none()), (still_held, true));
        assert!(Bone::ALL.iter().all(|bone| run.a().body.pose()[*bone].distance(at_ease[*bone]) < 0.02));
    }
}

#[test]
fn every_bundled_prop_is_fetched_however_it_has_landed() {
    for entry in std::fs::read_dir("props").unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        for degrees in [-100.0, 100.0] {
            let mut lying = sample(&name, 300.0, -170.0);
            lying["rotation_deg"] = json!(degrees);
            let mut run = start(&[floor(), lying, figure("a", 0.0, 0.0, &[wait(2.5), equip()])], &[]);
            assert_eq!(
                (failures(&run.play_out()), run.a().body.feet().y.abs() < 0.1),
                (vec![], true),
                "{name} at {degrees}"
            );
            let soles = [Hand::Left, Hand::Right]
                .map(|side| run.a().body.pose().end(&run.a().body.figure, Bone::Shin(side)).y);
            assert!(soles.iter().all(|y| *y > -6.0), "{name} at {degrees} leaves a foot in the air");
        }
    }
}

#[test]
fn a_swing_reaches_a_crate_on_the_ground() {
    for (name, x) in [("hammer", 170.0), ("sword", 200.0), ("frying_pan", 160.0), ("halberd", 220.0)] {
        let mut run = start(
            &[
                floor(),
                prop("box", "crate", "wood", x, -48.0),
                sample(name, 0.0, 0.0),
                holder(&[plain("swing")]),
            ],
            &[],
        );
        run.play_out();
        assert!(run.transform_of("box").unwrap().origin.x > x + 30.0, "{name}");
    }
}

#[test]
fn nothing_is_dropped_struck_or_lit_through_a_wall() {
    for (name, action) in [("hammer", "swing"), ("staff", "use")] {
        let objects = [
            floor(),
            terrain("wall", "ground", [45.0, -300.0], [0.1, 10.0]),
            sample(name, 0.0, 0.0),
            holder(&[plain(action), plain("drop")]),
            figure("b", 170.0, 0.0, &[]),
        ];
        let mut run = start(&objects, &[]);
        assert!(run.play_out().iter().all(|event| event.target_id() != Some("b")), "{name}");
        assert!(run.transform_of("it").unwrap().origin.x < 33.0, "{name}");
    }
}
